// The section "path" of the page: the critical paths of the steps, as the timeline draws them.
#include "base/sort.h"
#include "questions/path/path.h"

enum {
    MOST_ROWS = 30,
    MOST_STEPS = 200,
    MOST_RUNS = 100000, // in all steps together
    NUMBERS_IN_RUN = 3,
};

struct drawn_row {
    struct path_row row;
    struct path_segment longest;
};

struct drawn_path {
    struct path_step step;
    ARRAY(struct drawn_row) rows;
    ARRAY(int64_t) runs;
};

struct path_section {
    int64_t step_count;
    ARRAY(struct drawn_path) steps;
};

#define LONGEST(key, member, ...) NAMED_COLUMN(key, drawn_row, longest.member, __VA_ARGS__)

static const struct column row_columns[] = {
    COLUMNS_OF(drawn_row, row, AS_RECORD(path_row_type)),
    LONGEST("longest_start_ns", start_ns, "of its longest segment", AS_TIME),
    LONGEST("longest_ns", duration_ns, "that segment's length", AS_DURATION),
    LONGEST("event", span, "that segment's span", AS_EVENT),
};

static const struct table_type row_type =
    TABLE_TYPE(drawn_row, "drawn_path_row", row_columns, "a row, and where to find it");

static const struct column step_columns[] = {
    COLUMNS_OF(drawn_path, step, AS_RECORD(path_step_type)),
    COLUMN_OF(drawn_path, rows, "the longest", AS_ARRAY(row_type)),
    COLUMN_OF(drawn_path, runs, "each one's length, part and first row of its track",
              AS_ARRAY(bare_integer_type)),
};

static const struct table_type step_type =
    TABLE_TYPE(drawn_path, "drawn_path", step_columns, "the path of one step");

static const struct column section_columns[] = {
    COLUMN_OF(path_section, step_count, "in the trace", AS_COUNT),
    COLUMN_OF(path_section, steps, "the typical one, and then the longest", AS_ARRAY(step_type)),
};

const struct table_type path_section_type =
    TABLE_TYPE(path_section, "path_section", section_columns, "the paths that the page draws");

// A run is neighbouring segments of one part on one track.
static struct drawn_path draw(const struct page *page, struct path_step step,
                              const path_segments *segments) {
    struct drawn_path path = {.step = step};
    path_rows rows = path_sum_by_name(page->trace, segments, step.length_ns);
    for (size_t index = 0; index < rows.count && index < MOST_ROWS; index++) {
        struct path_row row = rows.items[index];
        array_push(path.rows, (struct drawn_row){row, segments->items[row.longest_segment]});
    }
    array_free(rows);
    int64_t length_ns = 0;
    for (size_t index = 0; index < segments->count; index++) {
        const struct path_segment *segment = &segments->items[index];
        length_ns += segment->duration_ns;
        if (index + 1 == segments->count || segment[1].part != segment->part ||
            segment[1].track != segment->track) {
            array_push(path.runs, length_ns);
            array_push(path.runs, segment->part);
            array_push(path.runs, page->first_row_of_track[segment->track]);
            length_ns = 0;
        }
    }
    return path;
}

ORDER_BY(is_longer, path_step, FALLING(length_ns))

static bool has_device_work(const struct trace *trace) {
    for (size_t index = 0; index < trace->labels.count; index++) {
        if (span_kind_is_leaf(trace->labels.items[index].kind)) {
            return true;
        }
    }
    return false;
}

// The typical step comes first, and then the longest for as long as there is room.
struct table path_make_section(const struct page *page) {
    // On the threads of one rank alone, a path would only repeat the thread.
    if (!page->ranks && !has_device_work(page->trace)) {
        return (struct table){0};
    }
    struct path_graph *graph = path_graph_create(page->trace, page->ranks, NO_GPU_FILTER);
    path_steps steps = path_list_steps(graph, NULL);
    array_sort(steps, is_longer);
    if (steps.count > 0) {
        struct path_step *typical = path_typical_step(&steps), moved = *typical;
        memmove(steps.items + 1, steps.items, (size_t)(typical - steps.items) * sizeof moved);
        steps.items[0] = moved;
    }
    struct path_section section = {.step_count = (int64_t)steps.count};
    path_segments segments = {0};
    for (size_t index = 0, runs = 0; index < steps.count && index < MOST_STEPS && runs < MOST_RUNS;
         index++) {
        path_follow(graph, &steps.items[index], &segments);
        array_push(section.steps, draw(page, steps.items[index], &segments));
        runs += array_last(section.steps).runs.count / NUMBERS_IN_RUN;
    }
    return page_keep(path_section_type, &section);
}
