// What a worker decodes from one chunk. Its strings, ids and labels are the batch's own.
#pragma once

#include <stdatomic.h>

#include "base/map.h"
#include "read/local_strings.h"
#include "read/reader.h"

enum field {
    FIELD_PHASE = 1,
    FIELD_NAME,
    FIELD_CATEGORY,
    FIELD_PROCESS,
    FIELD_THREAD,
    FIELD_TIME,
    FIELD_DURATION,
    FIELD_THREAD_DURATION,
    FIELD_ID,
    FIELD_SCOPED_ID,
    FIELD_LOCAL_ID,
    FIELD_GLOBAL_ID,
    FIELD_BINDING_POINT,
    FIELD_SCOPE,
    FIELD_BIND_ID,
    FIELD_FLOW_IN,
    FIELD_FLOW_OUT,
    FIELD_ARGUMENTS,
    FIELD_CORRELATION,
    FIELD_STREAM,
    FIELD_DEVICE,
    FIELD_INPUT_SHAPES,
    FIELD_CLANG_AVERAGE,
    FIELD_BYTES,
    FIELD_ADDRESS,
    FIELD_TOTAL_ALLOCATED,
    FIELD_TOTAL_RESERVED,
    FIELD_DEVICE_TYPE,
    FIELD_DEVICE_ID,
    FIELD_KIND,
    FIELD_ROLE,
    FIELD_CACHE,
    FIELD_UNFINISHED,
    FIELD_HITS,
    FIELD_DEVICE_NAME,
    FIELD_INPUT_TYPES,
    FIELD_INPUT_VALUES,
    FIELD_SEQUENCE,
    FIELD_FORWARD_THREAD,
    FIELD_CALL_STACK,
    FIELD_LAUNCHED_KERNEL,
    FIELD_COPIED_BYTES,
    FIELD_AWAITED_STREAM,
    FIELD_RECORDING_CALL,
    FIELD_COLLECTIVE,
    FIELD_GROUP,
    FIELD_GROUP_RANKS,
    FIELD_COUNT,
};

// What a producer's conventions make of the events with some name and category.
enum convention {
    ORDINARY,
    WHOLE_RECORDING, // a span around everything, which only says how long the recording was
    LATE_MARKER,     // an instant whose time means nothing
    ALLOCATOR_EVENT,
    CLANG_TOTAL, // perhaps: see is_clang_total
    INCLUDE,     // written as async from clang 19 on, though it runs on its thread
    LAUNCH_FLOW,
    AUTOGRAD_FLOW,
};

struct local_label {
    struct label label;
    enum convention convention;
    bool is_on_stream; // its events have the arguments of device work
    // Both are false until `has_subject`.
    bool has_subject, concerns_wait, operates_collective;
    uint32_t in_trace; // NO_INDEX until first committed
};

enum event_type {
    EVENT_SPAN,
    EVENT_BEGIN,
    EVENT_END,
    EVENT_INSTANT,
    EVENT_HITS,
    EVENT_FLOW,
    EVENT_SAMPLE,
    EVENT_ALLOCATION,
    EVENT_RECORDING,
    EVENT_METADATA,
};

// Whose track an event is on.
enum instant_scope {
    SCOPE_THREAD,
    SCOPE_PROCESS,
    SCOPE_TRACE,
    SCOPE_GLOBAL_ID,
    SCOPE_LOCAL_ID,
};

enum metadata_kind {
    PROCESS_NAME,
    PROCESS_LABELS,
    PROCESS_SORT_INDEX,
    THREAD_NAME,
    THREAD_SORT_INDEX,
};

struct json_event {
    int64_t time_ns;
    union {
        int64_t duration_ns; // of a span
        double value;        // of a sample
        int64_t sort_index;  // of metadata
        int64_t hit_count;
    };
    event_id process, thread;
    event_id id;             // of a flow or an async lane; otherwise a correlation or NO_ID
    uint32_t label;          // for a sample or metadata, a string instead
    uint32_t argument_count; // the next in the batch's arguments
    uint8_t type;            // enum event_type
    uint8_t scope;           // enum instant_scope
    uint8_t variety;         // enum flow_phase or enum metadata_kind
    bool binds_to_next, has_local_id; // of a flow
    bool is_unfinished;               // an export says that the span's end is a lower bound
};

struct batch {
    const struct argument_choice *wanted_arguments;
    const atomic_bool *ignores_launch_flows;

    ARRAY(struct json_event) events;
    ARRAY(struct argument) arguments;
    ARRAY(struct allocation) allocations; // one for each such event
    struct health health;
    bool has_correlation, has_tensor_shapes;

    // These outlive the events, since the next chunk probably has the same names.
    struct local_strings strings;
    ARRAY(struct local_label) labels;
    struct map label_indices;
    index_array latest_label_of_name;
    string_id field_keys[FIELD_COUNT]; // empty until first needed
    struct strings array_spellings;    // as the file has them
    index_array respaced_arrays;       // the string for each of those
    struct buffer name_scratch, text_scratch;
};

extern const struct json_field trace_event_fields[FIELD_COUNT];

void batch_decode(void *batch, const struct json_record *record, int64_t offset);

// Finds or creates the label of an event.
uint32_t batch_label(struct batch *batch, const struct json_record *record);

// Adds the wanted members of an event's arguments to the batch, and returns how many they are.
uint32_t batch_decode_arguments(struct batch *batch, const struct json_record *record,
                                uint32_t label);

static inline void batch_report(struct batch *batch, enum issue issue, int64_t offset) {
    health_add(&batch->health, issue, (struct issue_tally){1, .first_offset = offset});
}
