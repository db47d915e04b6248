#include <inttypes.h>

#include "base/sort.h"
#include "questions/frames/result.h"

enum frame_order {
    FRAMES_BY_TIME,
    FRAMES_BY_WORK,
};

typedef const struct frame_row *row_pointer;

ORDER_IF(has_more_work, row_pointer, (*left)->work_ns > (*right)->work_ns)

static bool is_worse(const void *left, const void *right) {
    bool is_left_bad = verdict_is_bad((*(const row_pointer *)left)->verdict);
    bool is_right_bad = verdict_is_bad((*(const row_pointer *)right)->verdict);
    return is_left_bad != is_right_bad ? is_left_bad : has_more_work(left, right);
}

ORDER_IF(is_earlier, row_pointer, *left < *right)

// In time order, these are the frames with a bad verdict, and then those with the most work.
static void list_worst(struct frames_result *result, size_t limit, enum frame_order order) {
    const struct frames *frames = &result->frames;
    ARRAY(row_pointer) chosen = {0};
    sort_precedes *precedes = order == FRAMES_BY_WORK ? has_more_work : is_worse;
    for (size_t index = 0; index < frames->rows.count; index++) {
        row_pointer row = &frames->rows.items[index];
        array_offer(chosen, limit, row, precedes);
    }
    array_keep_first(chosen, limit, precedes);
    if (order == FRAMES_BY_TIME) {
        array_sort(chosen, is_earlier);
    }
    for (size_t index = 0; index < chosen.count; index++) {
        array_push(result->rows, frame_describe(frames->trace, chosen.items[index]));
    }
}

static bool answer_frames(struct answer *answer, struct error *error) {
    const struct request *request = answer->request;
    struct frames_result *result = answer_keep(answer, &(struct frames_result){0});
    result->frames = frames_judge(answer->selection, request_framing(request));
    frame_rows all = result->frames.rows;
    if (all.count == 0) {
        return frames_explain_absence(answer->selection, request_framing(request), error);
    }
    frames_measure(&result->frames);
    if (!request_has(request, "frame-span")) {
        result->inference = inference_measure(answer->selection);
    }
    int64_t number = request_number(request, "frame", UNKNOWN);
    if (number == UNKNOWN) {
        list_worst(result, request->limit, request_choice(request, "sort"));
        answer->main_table = table_of_array(frame_line_type, result->rows);
    } else if (frames_explain_one(result, number, request->jobs)) {
        answer->main_table = result->span_changes =
            table_limited(result->span_changes, request->limit);
    } else {
        return error_set(error,
                         "there is no frame %" PRId64 "; the first is %" PRId64
                         " and the last %" PRId64 ".",
                         number, all.items[0].number, array_last(all).number);
    }
    result->omitted_rows = all.count - result->rows.count;
    return true;
}

static const struct option_type frames_options[] = {
    FORMAT_OPTION(TABLE_FORMATS),
    LIMIT_OPTIONS(20),
    SORT_OPTION([FRAMES_BY_TIME] = "time", [FRAMES_BY_WORK] = "work"),
    RANGE_OPTIONS,
    THREAD_OPTION,
    IGNORE_CASE_OPTION,
    SHORT_NAMES_OPTION,
    BUDGET_OPTION,
    VALUED_OPTION("frame", TAKES_WHOLE, "N", "explain this frame against a typical one"),
    FRAME_SPAN_OPTION,
    {0},
};

const struct question frames_question = {
    .usage =
        {
            .name = "frames",
            .purpose = "frames and steps, and why one was slow",
            .description = "Gives the pacing and work of a program's frames, or of a training "
                           "run's steps, and lists the worst with a verdict and its reason. Work "
                           "leaves out the wait for the display.",
            .options = frames_options,
        },
    .schema = "weft.frames/1",
    .type = &frames_result_type,
    .arguments.key = CPU_TIME_ARGUMENT,
    .answer = answer_frames,
    .write_text = frames_write_text,
    .page_sections = frames_page_sections,
};
