// A trace as viewers want it: in lanes, with numbers for ids, and with whatever their formats have
// no words for turned into arguments and instants (see model/exchange.h).
#pragma once

#include "export/batches.h"
#include "export/lanes.h"
#include "io/append.h"
#include "table/spelling.h"

// An instant, a cache hit, a frame or an allocation.
struct mark {
    int64_t time_ns;
    int64_t end_ns; // of a frame; otherwise UNKNOWN
    uint32_t track; // NO_INDEX for a total of cache hits, which is of the whole trace
    string_id name, category;
    uint32_t arguments;                // a list of the trace's
    uint32_t first_added, added_count; // in the plan's `added`
};

static inline struct label mark_label(const struct mark *mark) {
    return (struct label){.name = mark->name, .category = mark->category};
}

// What a string is used as, and what it looks like.
enum string_trait {
    USED_AS_NAME = 1,
    USED_AS_CATEGORY = 2,
    USED_AS_KEY = 4,
    USED_AS_TEXT = 8,
    USED_AS_LITERAL = 16,
    NEEDS_ESCAPES = 32, // in JSON
    // Of a key, by the values that it has anywhere:
    HAS_INTEGERS = 64,
    HAS_FRACTIONS = 128,
    HAS_WORDS = 256, // or integers that a double cannot hold
    // Of a literal; with neither, it is not valid JSON:
    IS_NUMBER = 512, // that a double can hold
    IS_OTHER_JSON = 1024,
    IS_REPEATED = 2048, // some list has this key twice
};

struct plan_options {
    uint32_t max_depth;   // see lanes_create
    bool has_arguments;   // and marks
    bool has_allocations; // as PyTorch's instants
    bool has_hit_totals;
    bool has_unique_threads; // no two threads may share a number, and nothing may have number 0
};

struct added_run {
    uint32_t first, count;
};

struct export_plan {
    const struct trace *trace;
    struct export_target target;
    struct lanes lanes;
    uint32_t *process_numbers, *thread_numbers; // by process, and by lane

    struct strings own_strings; // their ids follow the trace's: see plan_text
    uint16_t *traits;           // by string
    ARRAY(struct mark) marks;   // sorted by track, then time
    ARRAY(struct argument) added;
    struct added_run *added_to_label;

    // Where the recorded correlations would not link the same spans when read back, each launch
    // gets a new one. Otherwise this is NULL.
    bool *is_launch;
    string_id correlation_key, recorded_correlation_key;
    struct argument unfinished;
};

struct export_plan plan_create(const struct trace *trace, struct export_target target,
                               struct plan_options options);

static inline struct text plan_text(const struct export_plan *plan, string_id id) {
    size_t shared = strings_count(&plan->trace->strings);
    return id < shared ? trace_text(plan->trace, id)
                       : strings_text(&plan->own_strings, (string_id)(id - shared + 1));
}

static inline size_t plan_string_count(const struct export_plan *plan) {
    return strings_count(&plan->trace->strings) + plan->own_strings.texts.count;
}

// These two append a JSON string.
static inline void append_quoted(struct buffer *out, struct text text) {
    append_json_string(out, text, true);
}

static inline void append_string(struct buffer *out, const struct export_plan *plan, string_id id) {
    struct text text = plan_text(plan, id);
    if (plan->traits[id] & NEEDS_ESCAPES) {
        append_quoted(out, text);
        return;
    }
    char *at = append_room(out, text.length + 2);
    at[0] = at[text.length + 1] = '"';
    memcpy(at + 1, text.bytes, text.length);
    out->length += text.length + 2;
}

// No key comes twice in these. They last until the batch is used again.
struct argument_list plan_span_arguments(const struct export_plan *plan, uint32_t span,
                                         struct export_batch *batch);
struct argument_list plan_mark_arguments(const struct export_plan *plan, const struct mark *mark,
                                         struct export_batch *batch);

// Counts what an export with arguments, marks and counters leaves out, unless its bit is in `held`.
struct export_account plan_account(const struct export_plan *plan, unsigned held);

// Several units of a build, once merged, are no longer one.
static inline bool plan_is_build_unit(const struct export_plan *plan) {
    return plan->trace->sources.count == 1 && plan->trace->sources.items[0].is_build_unit;
}

// The name of the first file that was read, without its folder.
struct text plan_title(const struct export_plan *plan);

// The trace's start on the Unix clock, or UNKNOWN if its clock is plainly another.
int64_t plan_wall_start_ns(const struct export_plan *plan);

// The steps of plan_create, in this order.
string_id plan_string(struct export_plan *plan, const char *string);
void plan_label_arguments(struct export_plan *plan);
void plan_correlations(struct export_plan *plan);
void plan_marks(struct export_plan *plan, struct plan_options options);
void plan_survey_strings(struct export_plan *plan, bool has_arguments);
