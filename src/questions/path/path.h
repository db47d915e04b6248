// The critical path of a step: going back from its end, what each thing was last waiting for. It
// follows what happened, so its segments tile the step exactly.
#pragma once

#include "questions/question.h"
#include "questions/ranks/ranks.h"

enum path_part {
    PATH_HOST,
    PATH_KERNEL, // any work on a device but communication
    PATH_COMMUNICATION,
    PATH_WAITING,
    PATH_PART_COUNT,
};

extern const char *const path_part_names[PATH_PART_COUNT];

enum path_build {
    NOT_A_BUILD, // or one run of a compiler, which is followed like any program
    BUILD_CHAIN_RECORDED,
    BUILD_CHAIN_INFERRED,
    BUILD_CHAIN_UNKNOWN, // compilers' traces alone, which have no path
};

struct path_segment {
    int64_t start_ns, duration_ns;
    enum path_part part;
    uint32_t track;
    uint32_t span;     // the innermost that was running; NO_INDEX if none, or if it is waiting
    const char *cause; // what to call it without a span
};

// One rank's part of a step.
struct step_member {
    int64_t number;
    struct interval host;
    int64_t start_ns, end_ns; // on whichever side sets the pace
    uint32_t process, track, last_work;
};

// The steps of one number on all ranks. It lasts from the first one's start until the last of them
// has ended, and with it the last work that they launched. Where the host runs ahead, a rank's step
// starts only once its device has done the one before.
struct path_step {
    int64_t number; // UNKNOWN for a whole trace
    int64_t start_ns, length_ns;
    int64_t host_length_ns; // until the last has ended on the host; UNKNOWN for a whole trace
    int64_t part_ns[PATH_PART_COUNT]; // set by following it
    uint32_t last_track;
    uint32_t last_work; // or NO_INDEX if it ends on the host
    enum path_build build;
    const struct step_member *members; // none for a whole trace or a build
    size_t member_count;
};

typedef ARRAY(struct path_segment) path_segments;
typedef ARRAY(struct path_step) path_steps;

// Indexes a trace for following paths. With `ranks`, which may be NULL, the trace must be on their
// aligned clock.
struct path_graph *path_graph_create(const struct trace *trace, const struct ranks *ranks,
                                     struct gpu_filter filter);

// In order of time. With a name, the host's spans of that name are the steps, numbered from 1.
// Without one, a trace that has no steps is one.
path_steps path_list_steps(const struct path_graph *graph, const char *span_name);

// Replaces the segments with the step's, in order of time.
void path_follow(const struct path_graph *graph, struct path_step *step, path_segments *segments);

// The step of median length. There must be one.
struct path_step *path_typical_step(const path_steps *steps);

// The path's time in one name and part, or in one process. Lists of them are longest first.
struct path_row {
    struct text name;
    enum path_part part;
    int64_t segment_count, time_ns;
    double share;
    uint32_t longest_segment;
};

typedef ARRAY(struct path_row) path_rows;

path_rows path_sum_by_name(const struct trace *trace, const path_segments *segments,
                           int64_t length_ns);

path_rows path_sum_by_process(const struct trace *trace, const path_segments *segments,
                              int64_t length_ns);

struct text path_segment_name(const struct trace *trace, const struct path_segment *segment);

// What `weft path` answers.
struct followed_path {
    struct path_step step;
    struct text overview, caveats; // sentences
    path_segments segments;
    struct table rows, steps, described_segments;
};

extern const struct table_type path_type, path_step_type, path_row_type, path_section_type;

// Describes the segments, which it borrows, with their names and places.
struct table path_table_of_segments(const struct trace *trace, const path_segments *segments);

// Appends ": host 1 ms (10.0%), kernel ...".
void path_say_parts(const int64_t *part_ns, int64_t length_ns, struct buffer *words);

// The step's length and parts.
struct text path_describe(const struct path_step *step, const path_segments *segments);

// What the path may have missed; or empty. `ranks` may be NULL.
struct text path_describe_caveats(const struct path_step *step, const struct ranks *ranks);

struct table path_make_section(const struct page *page);

void path_write_text(const struct answer *answer, const struct terminal *terminal);
