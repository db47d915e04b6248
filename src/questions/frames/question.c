#include <inttypes.h>

#include "questions/common/health_report.h"
#include "questions/frames/text.h"
#include "questions/legacy.h"

enum {
    SORT_BY_WORK = 1
};

static bool prepare(struct request *request, struct error *error) {
    request->reading.arguments.key = CPU_TIME_ARGUMENT;
    (void)error;
    return true;
}

static void write_json(const struct job *job, const struct frames *frames,
                       const struct frame_lines *lines,
                       const struct frame_explanation *explanation) {
    struct json_writer json = result_json(job);
    health_open_json(&json, "weft.frames/1", frames->trace);
    frames_write_figures_json(&json, frames);
    struct table table = frames_table_of_lines(lines);
    if (explanation) {
        json_open_object(&json, "typical");
        table_write_json_row(&table, &json, table_row(&table, --table.row_count));
        json_close_object(&json);
        struct table changes = frames_table_of_changes(explanation);
        result_limit_rows(job, &changes);
        table_write_json(&changes, &json, "span_changes");
        changes = frames_table_of_counter_changes(explanation);
        table_write_json(&changes, &json, "counter_changes");
    }
    table_write_json(&table, &json, "rows");
    json_write_integer(&json, "omitted_rows", (int64_t)(frames->rows.count - table.row_count));
    json_close_object(&json);
}

static void list_frames(const struct job *job, const struct frames *frames) {
    struct frame_lines worst = frame_lines_of_worst(
        frames, job->request->limit, request_choice(job->request, "sort") == SORT_BY_WORK);
    if (job->format == FORMAT_TEXT) {
        frames_write_text(&job->terminal, frames, &worst);
        result_write_health(job);
    } else if (job->format == FORMAT_JSON) {
        write_json(job, frames, &worst, NULL);
    } else {
        struct table table = frames_table_of_lines(&worst);
        table_write_csv(&table, &job->terminal);
    }
    frame_lines_free(&worst);
}

static void explain_frame(const struct job *job, const struct frames *frames) {
    int64_t number = request_number(job->request, "frame", UNKNOWN);
    struct frame_explanation explanation = frame_explain(frames, number, job->jobs);
    if (!explanation.frame) {
        error_set(job->error,
                  "there is no frame %" PRId64 "; the first is %" PRId64 " and the last %" PRId64
                  ".",
                  number, frames->rows.items[0].number, array_last(frames->rows).number);
        return;
    }
    struct frame_lines pair = {0};
    frame_lines_add(&pair, frames, explanation.frame);
    frame_lines_add(&pair, frames, explanation.typical);
    if (job->format == FORMAT_TEXT) {
        frames_write_explanation(&job->terminal, &explanation, &pair, job->request->limit);
        result_write_health(job);
    } else if (job->format == FORMAT_JSON) {
        write_json(job, frames, &pair, &explanation);
    } else {
        struct table table = frames_table_of_changes(&explanation);
        result_limit_rows(job, &table);
        table_write_csv(&table, &job->terminal);
    }
    frame_lines_free(&pair);
    frame_explanation_free(&explanation);
}

static void run(const struct job *job) {
    struct frames frames = frames_judge(job->selection, request_framing(job->request));
    frames_measure(&frames);
    if (frames.rows.count == 0) {
        frames_explain_absence(job->selection, request_framing(job->request), job->error);
    } else if (request_has(job->request, "frame")) {
        explain_frame(job, &frames);
    } else {
        list_frames(job, &frames);
    }
    frames_free(&frames);
}

static const struct option_type frames_options[] = {
    FORMAT_OPTION(TABLE_FORMATS),
    LIMIT_OPTIONS(20),
    SORT_OPTION("time", "work"),
    RANGE_OPTIONS,
    THREAD_OPTION,
    IGNORE_CASE_OPTION,
    SHORT_NAMES_OPTION,
    BUDGET_OPTION,
    VALUED_OPTION("frame", TAKES_WHOLE, "N", "explain this frame against a typical one"),
    FRAME_SPAN_OPTION,
    {0},
};

LEGACY_WRITE(run)

const struct question frames_question = {
    .usage =
        {
            .name = "frames",
            .purpose = "frames and steps, and why one was slow",
            .description = "Gives the pacing and work of a program's frames, or of a training "
                           "run's steps, and "
                           "lists the worst with a verdict and its reason. Work leaves out the "
                           "wait for the display.",
            .options = frames_options,
        },
    .schema = "weft.frames/1",
    .prepare = prepare,
    .answer = legacy_answer,
    .write = legacy_write,
};
