// The section "ranks", which is what `weft ranks` says, and the section "path", which has the
// critical paths of the steps as the timeline draws them.
#include "questions/ranks/tables.h"

#include "base/sort.h"
#include "questions/path/tables.h"
#include "report/payload.h"

enum {
    MOST_COLLECTIVES = 200,
    MOST_PATH_ROWS = 30,
    MOST_PATHS = 200,
    MOST_RUNS = 100000, // in all paths together
};

static void write_ranks(struct payload *payload) {
    struct buffer text = {0};
    struct json_writer json = section_begin(&text);
    ranks_write_json(&json, payload->ranks, MOST_COLLECTIVES);
    section_finish(payload, "ranks", &json);
}

// A run is segments of one part on one track, as three numbers: its length, its part, and the first
// row of its track. Returns how many there are.
static size_t write_runs(const struct payload *payload, struct json_writer *json,
                         const path_segments *segments) {
    const struct layout *layout = payload->layout;
    size_t count = 0;
    int64_t length_ns = 0;
    json_open_array(json, "runs");
    for (size_t index = 0; index < segments->count; index++) {
        const struct path_segment *segment = &segments->items[index];
        length_ns += segment->duration_ns;
        if (index + 1 == segments->count || segment[1].part != segment->part ||
            segment[1].track != segment->track) {
            json_write_integer(json, NULL, length_ns);
            json_write_integer(json, NULL, segment->part);
            json_write_integer(
                json, NULL, layout->bands.items[layout->band_of_track[segment->track]].first_row);
            length_ns = 0;
            count++;
        }
    }
    json_close_array(json);
    return count;
}

static void write_path_rows(const struct payload *payload, struct json_writer *json,
                            const path_segments *segments) {
    path_rows rows = path_sum_by_name(payload->trace, segments);
    struct table table = path_table_of_rows(&rows);
    json_open_array(json, "rows");
    for (size_t index = 0; index < rows.count && index < MOST_PATH_ROWS; index++) {
        const struct path_segment *longest = &segments->items[rows.items[index].longest_segment];
        json_open_object(json, NULL);
        table_write_json_row(&table, json, &rows.items[index]);
        json_write_integer(json, "longest_start_ns", longest->start_ns);
        json_write_integer(json, "longest_ns", longest->duration_ns);
        section_write_event(payload, json, "event", longest->span);
        json_close_object(json);
    }
    json_close_array(json);
    array_free(rows);
}

static bool is_longer(const void *left, const void *right) {
    return ((const struct path_step *)left)->length_ns >
           ((const struct path_step *)right)->length_ns;
}

// The typical step comes first, and then the longest for as long as there is room.
static void write_paths(struct payload *payload) {
    struct path_graph *graph = path_graph_create(payload->trace, payload->ranks, NO_GPU_FILTER);
    path_steps steps = path_list_steps(graph, NULL);
    array_sort(steps, is_longer);
    if (steps.count > 0) {
        struct path_step *typical = path_typical_step(&steps), moved = *typical;
        memmove(steps.items + 1, steps.items, (size_t)(typical - steps.items) * sizeof moved);
        steps.items[0] = moved;
    }
    struct table table = path_table_of_steps(&steps);
    path_segments segments = {0};
    struct buffer text = {0};
    struct json_writer json = section_begin(&text);
    json_write_integer(&json, "step_count", (int64_t)steps.count);
    json_open_array(&json, "steps");
    for (size_t index = 0, runs = 0; index < steps.count && index < MOST_PATHS && runs < MOST_RUNS;
         index++) {
        path_follow(graph, &steps.items[index], &segments);
        json_open_object(&json, NULL);
        table_write_json_row(&table, &json, &steps.items[index]);
        write_path_rows(payload, &json, &segments);
        runs += write_runs(payload, &json, &segments);
        json_close_object(&json);
    }
    json_close_array(&json);
    section_finish(payload, "path", &json);
    array_free(segments);
    array_free(steps);
    path_graph_free(graph);
}

// On the threads of one rank alone, a path would only repeat the thread.
bool payload_has_path(const struct trace *trace, const struct ranks *ranks) {
    for (size_t index = 0; index < trace->labels.count; index++) {
        if (span_kind_is_leaf(trace->labels.items[index].kind)) {
            return true;
        }
    }
    return ranks != NULL;
}

void payload_write_ranks(struct payload *payload) {
    if (payload->ranks) {
        write_ranks(payload);
    }
    if (payload_has_path(payload->trace, payload->ranks)) {
        write_paths(payload);
    }
}
