// The builder's state, and the stages that turn it into a trace. Private to this folder.
#pragma once

#include "base/map.h"
#include "build/builder.h"
#include "model/nesting.h"

// The begin or end of a span that is recorded as two events.
struct edge {
    int64_t time_ns;
    uint32_t span; // of a begin; NO_INDEX for an end
    string_id name;
    uint32_t arguments;
    uint32_t position; // among the track's edges, in the file
};

struct track_draft {
    ARRAY(struct span_draft) spans;
    ARRAY(struct edge) edges;
    struct naming naming;
    event_id id;
    uint32_t process;
    enum track_kind kind;
    bool has_side[SIDE_COUNT];
    bool has_own_clock, nests_ties_outwards;
    bool is_used;         // by more than metadata
    uint32_t final_index; // in the trace, once laid out
};

struct process_draft {
    struct naming naming;
    event_id id;
    uint32_t source;
    enum side side;
    int64_t own_zero_ns; // its first start, if it has a clock of its own
    bool has_host_spans;
    bool is_used;
    uint32_t device_half; // the process that took its device spans, or NO_INDEX
    uint32_t final_index;
};

struct counter_draft {
    struct counter counter;
    ARRAY(struct sample) samples;
};

struct source_draft {
    int64_t first_ns, last_ns; // on its own clock
    int64_t shift_ns;          // from its clock to the common one, and at last to the trace's
    uint32_t first_process, first_track;
    bool has_events;
};

struct flow_point_draft {
    struct flow_point point;
    uint32_t source;
    uint32_t process; // if its id is local, and otherwise NO_INDEX
};

// A span that carries a correlation id.
struct correlated {
    event_id id;
    uint32_t source, span;
};

typedef ARRAY(struct correlated) correlated_array;

// An export's extra lane, whose spans have gone back to their track.
struct folded_lane {
    uint32_t lane, home;
};

struct builder {
    struct trace trace; // its instants and allocations refer to drafts until it is finished
    bool keeps_arguments, may_have_open_spans;
    bool has_withheld_texts;
    struct strings id_texts;
    struct map labels;
    struct map step_numbers; // a label's index in `steps`
    ARRAY(int64_t) steps;

    ARRAY(struct source_draft) sources;
    ARRAY(struct process_draft) processes;
    ARRAY(struct track_draft) tracks;
    size_t most_tracks;
    ARRAY(struct counter_draft) counters;
    ARRAY(struct flow_point_draft) flow_points;
    ARRAY(struct folded_lane) folded_lanes;
    struct map process_ids, track_ids, counter_names; // of the current source
    struct map tensor_ids, family_names, frame_numbers;
    index_array span_of_handle; // NO_INDEX until placed

    index_array latest_open; // by name, while pairing; otherwise all NO_INDEX
    index_array track_order; // the draft of each of the trace's tracks
};

static inline const struct source_draft *draft_source_of(const struct builder *builder,
                                                         uint32_t track) {
    uint32_t process = builder->tracks.items[track].process;
    return &builder->sources.items[builder->processes.items[process].source];
}

static inline uint32_t draft_current_source(const struct builder *builder) {
    return (uint32_t)builder->sources.count - 1;
}

static inline uint32_t draft_span_of_handle(const struct builder *builder, uint32_t handle) {
    return builder->span_of_handle.items[handle];
}

// Counts an issue that was found in a source after it was read.
void draft_report(struct builder *builder, uint32_t source, enum issue issue, int64_t count);

// For each track of a source that has ended:
void pair_edges(struct builder *builder, struct track_draft *track);

// For a source that has ended:
void fold_overlaps(struct builder *builder);
void decide_sides(struct builder *builder);
void count_allocations(struct builder *builder);

// For the whole trace, in this order:
void lay_out(struct builder *builder);
void place_folded_lanes(struct builder *builder);
void place_spans(struct builder *builder, unsigned jobs);
void place_events(struct builder *builder);
void place_gpu_zones(struct builder *builder);
void place_frames(struct builder *builder);
void place_measurements(struct builder *builder);
void link_flows(struct builder *builder, unsigned jobs);

// Sorts both arrays, and sets the launch of each device span that has one.
void link_launches(struct trace *trace, correlated_array sides[SIDE_COUNT], unsigned jobs);
