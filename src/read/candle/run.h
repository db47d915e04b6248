// A whole candle-graph trace, and the stages that check it and give it to the builder. Its lines
// may come in any order, so all are read before any stage runs.
#pragma once

#include "base/map.h"
#include "build/builder_measurements.h"
#include "read/candle/line.h"

// A span, or an operation.
struct node {
    const struct candle_line *line;
    int64_t start_ns, end_ns; // an open span ends with the run
    uint32_t parent;          // or NO_INDEX
    uint32_t handle, track;
    bool is_open;
};

struct candle_run {
    const struct reading *reading;
    struct builder *builder;
    struct buffer meta_line;
    struct json_value meta; // absent if the file has lost its first line
    line_array lines[LINE_KIND_COUNT];
    index_array inputs;
    struct buffer scratch;

    int64_t capture_step; // or UNKNOWN
    bool is_training;
    bool is_complete; // it neither failed nor was cut short
    bool is_cut;
    int64_t end_ns;

    uint32_t process, main_track;
    ARRAY(struct node) nodes; // the spans, and then the operations
    size_t span_count;
    struct map span_ids;
};

// An issue, here and below, is an enum issue or an enum candle_issue.
static inline void run_count(struct candle_run *run, int issue, int64_t count, int64_t offset) {
    struct issue_tally tally = {.count = count, .file = run->reading->path, .first_offset = offset};
    health_add_found(builder_health(run->builder),
                     (struct found_issue){candle_issue_type(issue), tally});
}

static inline void run_report(struct candle_run *run, int issue, const struct candle_line *line) {
    run_count(run, issue, 1, line ? line->offset : UNKNOWN);
}

// What a line refers to may be in the part of the file that a crash cut off.
static inline void run_report_unknown(struct candle_run *run, int issue,
                                      const struct candle_line *line) {
    run_report(run, run->is_cut ? ISSUE_DANGLING_REFERENCE : issue, line);
}

static inline bool run_is_blank(const struct candle_run *run, string_id id) {
    return text_trim(builder_text(run->builder, id)).length == 0;
}

// The string of a member of an object in the first line; empty if it has none.
string_id run_member_string(struct candle_run *run, const struct json_value *object,
                            const char *key);

// The member of the capture contract.
struct json_value run_contract_member(const struct candle_run *run, const char *key);

// The span that a line names. If there is none, that is counted and the result is NULL.
const struct node *run_find_span(struct candle_run *run, const struct candle_line *line);

// Whether the times are within the span, as far as its ends are known.
static inline bool node_contains(const struct node *span, int64_t start_ns, int64_t end_ns) {
    return start_ns >= span->start_ns && (span->is_open || end_ns <= span->end_ns);
}

// In this order:
void run_read_meta(struct candle_run *run);
void run_add_spans(struct candle_run *run);
void run_check_labels(struct candle_run *run);
void run_add_tensors(struct candle_run *run);
void run_add_memory(struct candle_run *run);
void run_add_intervals(struct candle_run *run);
void run_add_gradients(struct candle_run *run);

// Gives each node a track on which nesting by time finds its parent, or else finds none. Returns
// the nodes with parents first. Release with array_free.
index_array run_choose_tracks(struct candle_run *run);
