// One line of a candle-graph trace, as a worker decodes it.
#pragma once

#include "read/local_strings.h"
#include "read/reader.h"

// Numbered after enum issue, so that this reader can hold either kind in one integer.
enum candle_issue {
    BEFORE_CANDLE_ISSUES = ISSUE_COUNT,
#define ISSUE(constant, ...) constant,
#include "read/candle/issue_types.h"
#undef ISSUE
};

const struct issue_type *candle_issue_type(int issue);

// Each key is a field named after it.
// clang-format off
#define CANDLE_KEYS(KEY)                                                                           \
    KEY(kind) KEY(id) KEY(parent_id) KEY(name) KEY(start_ns) KEY(span_kind) KEY(measured)          \
    KEY(step) KEY(duration_ns) KEY(span_id) KEY(op_name) KEY(inputs) KEY(output) KEY(shape)        \
    KEY(dtype) KEY(device) KEY(timestamp_ns) KEY(output_dense_bytes) KEY(tensor_id) KEY(label)     \
    KEY(requires_grad) KEY(dense_bytes) KEY(category) KEY(elements) KEY(non_finite) KEY(rms)       \
    KEY(abs_max) KEY(mean) KEY(storage_id) KEY(bytes) KEY(action) KEY(used_bytes) KEY(free_bytes)  \
    KEY(reserved_bytes) KEY(capacity_bytes) KEY(stream_id) KEY(clock_id) KEY(backend)              \
    KEY(event_id) KEY(root) KEY(key) KEY(state) KEY(norm) KEY(edge_kind) KEY(from_span)            \
    KEY(to_span) KEY(host_duration_ns) KEY(from_tensor) KEY(to_tensor) KEY(outcome) KEY(reason)
// clang-format on

#define CANDLE_FIELD(key) FIELD_##key,

enum field {
    FIELD_OTHER,
    CANDLE_KEYS(CANDLE_FIELD) FIELD_COUNT
};

extern const struct json_schema candle_schema;

enum line_kind {
    LINE_SPAN_START,
    LINE_SPAN_END,
    LINE_OPERATION,
    LINE_TENSOR,
    LINE_STATISTICS,
    LINE_MEMORY,
    LINE_MEMORY_SAMPLE,
    LINE_INTERVAL,
    LINE_GRADIENT,
    LINE_EDGE,
    LINE_TERMINAL,
    LINE_META,
    LINE_KIND_COUNT,
};

enum pass {
    PASS_FORWARD,
    PASS_BACKWARD,
    PASS_OPTIMIZER,
    PASS_NONE,
};

extern const char *const candle_pass_names[PASS_NONE];

#define LINE_STRING_COUNT 8

// What a line lacks is empty or UNKNOWN.
struct candle_line {
    int64_t offset, time_ns, duration_ns;
    union {
        int64_t bytes; // allocated, or dense
        struct {
            int64_t elements, non_finite;
            double mean, rms, abs_max;
        };
        int64_t sampled_bytes[4]; // used, free, reserved and capacity
        double norm;              // NaN if absent
    };
    union {
        string_id strings[LINE_STRING_COUNT];
        struct {
            string_id id;    // of its span, of a gradient, or where an edge starts
            string_id other; // a parent, storage, stream or root, or where an edge ends
            string_id name;  // or a label, key, back end or reason
            union {
                string_id tensor, clock;
            };
            string_id shape, type, device, category;
        };
    };
    uint32_t first_input, input_count;
    uint8_t kind;    // enum line_kind
    uint8_t variety; // enum pass or enum gradient_state
    union {
        bool is_measured, requires_gradient, is_free, is_data_edge, has_failed;
    };
};

typedef ARRAY(struct candle_line) line_array;

struct candle_batch {
    line_array lines;
    index_array inputs; // the ids of operations' tensors
    struct health health;
    struct local_strings strings;
    struct buffer scratch;
    ARRAY(int64_t) sizes;
};

void candle_decode(void *batch, const struct json_record *record, int64_t offset);

// The position of a string among the words, or their count.
size_t candle_find_word(const struct json_value *value, const char *const *words, size_t count);
