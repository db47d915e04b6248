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
    bool keeps_order;     // it is restored, so its sort index decides even for an async lane
    bool is_used;         // by more than metadata
    uint32_t final_index; // in the trace once laid out, or NO_INDEX if it is not used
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
    struct text name; // set only to sort them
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
    // Until it is finished, its rows refer to the drafts of tracks and processes, and to spans by
    // their handles, and their times are on the file's clock.
    struct trace trace;
    int64_t first_ns, last_ns; // the times that the file covers
    int64_t base_ns;           // from the file's clock to the one that files share
    bool has_events;
    bool keeps_arguments, may_have_open_spans;
    uint32_t *recent_lists; // of arguments, by their hash; NULL unless lists are shared
    bool has_withheld_texts;
    struct strings id_texts;
    struct buffer spelling; // a name that is being put together
    struct map labels;
    index_array step_of_label; // its index in `steps`, or NO_INDEX
    ARRAY(int64_t) steps;

    ARRAY(struct process_draft) processes;
    ARRAY(struct track_draft) tracks;
    size_t most_tracks;
    ARRAY(struct counter_draft) counters;
    ARRAY(struct flow_point_draft) flow_points;
    ARRAY(struct folded_lane) folded_lanes;
    struct map process_ids, track_ids, counter_names;
    struct map tensor_ids, family_names, frame_numbers;
    index_array span_of_handle; // NO_INDEX until placed

    index_array latest_open; // by name, while pairing; otherwise all NO_INDEX
    index_array track_order; // the draft of each of the trace's tracks
};

static inline uint32_t draft_span_of_handle(const struct builder *builder, uint32_t handle) {
    return builder->span_of_handle.items[handle];
}

// Interns what is in `spelling`, and empties it. builder_printf adds to it and then does the same.
string_id builder_take_spelling(struct builder *builder);

// The stages of builder_end_source, in their order.
void pair_edges(struct builder *builder, struct track_draft *track);
void fold_overlaps(struct builder *builder);
void decide_sides(struct builder *builder);
void count_allocations(struct builder *builder);

// The stages of builder_finish, in their order.
void lay_out(struct builder *builder);
void place_spans(struct builder *builder, unsigned jobs);
void place_rows(struct builder *builder);
void place_counters(struct builder *builder);
void find_steps(struct builder *builder);
void link_gpu_zones(struct builder *builder);
void link_measurements(struct builder *builder);
void link_flows(struct builder *builder, unsigned jobs);

// Sorts both arrays, and sets the launch of each device span that has one.
void link_launches(struct trace *trace, correlated_array sides[SIDE_COUNT], unsigned jobs);
