// Everything that can be wrong with a trace, and how often each thing was.
#pragma once

#include "base/strings.h"

enum severity {
    SEVERITY_NOTE,  // nothing was lost
    SEVERITY_LOSS,  // figures are lower bounds
    SEVERITY_ERROR, // figures cannot be trusted
};

// Of a whole trace, or of one kind of evidence in it. Only evidence can be unavailable.
enum level {
    LEVEL_COMPLETE,
    LEVEL_PARTIAL,
    LEVEL_INVALID,
    LEVEL_UNAVAILABLE,
};

// Reports list issues in this order, which is gravest first.
enum issue {
    ISSUE_CORRUPT_DATA,
    ISSUE_SEQUENCE_REGRESSION,
    // A run that breaks its own contract:
    ISSUE_RUN_PROVENANCE_INVALID,
    ISSUE_ROOT_COUNT,
    ISSUE_MEASUREMENT_COUNT,
    ISSUE_OPEN_SPAN,
    ISSUE_DUPLICATE_SPAN_ID,
    ISSUE_UNKNOWN_PARENT,
    ISSUE_SPAN_CYCLE,
    ISSUE_CHILD_OUTSIDE_PARENT,
    ISSUE_UNKNOWN_SPAN,
    ISSUE_OPERATION_OUTSIDE_SPAN,
    ISSUE_MEMORY_OUTSIDE_SPAN,
    ISSUE_EMPTY_DEVICE_INTERVAL,
    ISSUE_EMPTY_DEVICE_MEMORY_SAMPLE,
    ISSUE_UNKNOWN_CALL_EDGE_SPAN,
    ISSUE_CALL_EDGE_HIERARCHY_MISMATCH,
    ISSUE_CALL_EDGE_DURATION_MISMATCH,
    ISSUE_EMPTY_DATA_EDGE_ENDPOINT,
    ISSUE_UNKNOWN_DATA_EDGE_TENSOR,
    ISSUE_ALLOCATION_SIZE_MISMATCH,
    ISSUE_DUPLICATE_ALLOCATION,
    ISSUE_UNPAIRED_FREE,
    ISSUE_REQUIRED_SEMANTIC_LABEL_CARDINALITY,
    ISSUE_EMPTY_REQUIRED_SEMANTIC_LABEL,
    ISSUE_DUPLICATE_REQUIRED_SEMANTIC_LABEL,
    ISSUE_EMPTY_SEMANTIC_LABEL_CLASSIFICATION,
    ISSUE_DUPLICATE_SEMANTIC_LABEL_CLASSIFICATION,
    ISSUE_UNREQUIRED_SEMANTIC_LABEL_CLASSIFICATION,
    ISSUE_OVERLAPPING_SEMANTIC_LABEL_CLASSIFICATION,
    ISSUE_INCOMPLETE_SEMANTIC_LABEL_PARTITION,
    ISSUE_COMPLETE_WITH_FAILURE_REASON,
    ISSUE_FAILED_WITHOUT_REASON,
    ISSUE_TERMINAL_PRECEDES_EVIDENCE,
    ISSUE_GRADIENT_STATE_NORM_INCONSISTENT,
    ISSUE_EMPTY_GRADIENT_EVENT_ID,
    ISSUE_DUPLICATE_GRADIENT_EVENT_ID,
    ISSUE_EMPTY_GRADIENT_PARAMETER_KEY,
    ISSUE_GRADIENT_CONTRACT_MISSING,
    ISSUE_GRADIENT_CONTRACT_WITHOUT_COMPLETE_COVERAGE,
    ISSUE_GRADIENT_CONTRACT_INVALID,
    ISSUE_GRADIENT_MANIFEST_DUPLICATE_KEY,
    ISSUE_GRADIENT_MANIFEST_UNDECLARED_KEY,
    ISSUE_GRADIENT_MANIFEST_MISSING_KEY,
    ISSUE_GRADIENT_FAMILY_NON_FINITE,
    ISSUE_GRADIENT_ACTIVE_FAMILY_BELOW_MINIMUM,
    ISSUE_GRADIENT_INACTIVE_FAMILY_LEAKAGE,
    ISSUE_GRADIENT_CONDITIONAL_FAMILY_BELOW_MINIMUM,

    ISSUE_CAPTURE_FAILED,
    ISSUE_EXPANSION_LIMIT,
    ISSUE_MEMBER_LIMIT,
    ISSUE_EVENT_LIMIT,
    ISSUE_ROW_LIMIT,
    ISSUE_PART_LIMIT,
    ISSUE_UNREADABLE_FILE,
    ISSUE_TRUNCATED_FILE,
    ISSUE_MALFORMED_EVENT,
    ISSUE_UNCLOSED_SPAN,
    ISSUE_UNMATCHED_END,
    ISSUE_NEGATIVE_DURATION,
    ISSUE_DURATION_OUT_OF_RANGE,
    ISSUE_TIME_OUT_OF_RANGE,
    ISSUE_ZERO_TIMESTAMP,
    ISSUE_DAMAGED_CHUNK,
    ISSUE_UNFINISHED_RECORDING,
    ISSUE_MISSING_START,
    ISSUE_SEQUENCE_GAP,
    ISSUE_DROPPED_EVENT,
    ISSUE_OVERWRITTEN_EVENT,
    ISSUE_DANGLING_REFERENCE,
    ISSUE_DAMAGED_PACKET,
    ISSUE_LOST_PACKETS,
    ISSUE_LOST_CONTEXT,
    ISSUE_UNRELATED_CLOCK,
    ISSUE_MISSING_GPU_WORK,
    ISSUE_AMBIGUOUS_LAUNCH,
    ISSUE_MISSING_GPU_RESULT,
    ISSUE_UNKNOWN_DEVICE,
    ISSUE_UNMATCHED_GPU_RESULT,
    ISSUE_DUPLICATE_GPU_QUERY,
    ISSUE_UNREAD_TABLE,
    ISSUE_MISSING_WAVE,
    ISSUE_UNSAFE_PATH,
    ISSUE_ROUNDED_NUMBER,

    ISSUE_KERNEL_ENCLOSES_KERNEL,
    ISSUE_PARTIAL_OVERLAP,
    ISSUE_UNMATCHED_FLOW,
    ISSUE_INVALID_UTF8,
    ISSUE_INVALID_ESCAPE,
    ISSUE_UNESCAPED_QUOTE,
    ISSUE_CONTROL_CHARACTER,
    ISSUE_NON_FINITE_NUMBER,
    ISSUE_UNQUOTED_VALUE,
    ISSUE_MISPLACED_COMMA,
    ISSUE_MALFORMED_METADATA,
    ISSUE_TRAILING_DATA,
    ISSUE_DUPLICATE_GPU_RESULT,
    ISSUE_GUESSED_COUNTER_WIDTH,
    ISSUE_UNSEQUENCED_EVENT,
    ISSUE_IRREGULAR_LIFECYCLE,
    ISSUE_MISSING_WAVE_PART,
    ISSUE_WAVE_TOTALS_DIFFER,
    ISSUE_COUNTS_INSTRUCTIONS,
    ISSUE_RETAINED_ALLOCATIONS,
    ISSUE_FORWARD_ABSENT,
    ISSUE_BACKWARD_ABSENT,
    ISSUE_OPTIMIZER_ABSENT,
    ISSUE_WITHHELD_SECRET,
    ISSUE_UNUSED_VALUE,
    ISSUE_UNUSED_EVENT_KIND,
    ISSUE_UNUSED_FIELD,
    ISSUE_REPEATED_RUN,
    ISSUE_UNUSED_SECTION,
    ISSUE_EARLIER_RUN,
    ISSUE_SKIPPED_FILE,
    ISSUE_COUNT,
};

struct issue_type {
    const char *code;
    enum severity severity;
    const char *singular, *plural; // what is counted
    const char *message, *remedy;
};

extern const struct issue_type issue_types[ISSUE_COUNT];

struct issue_tally {
    int64_t count;
    string_id file;       // of the first occurrence
    int64_t first_offset; // in that file after decompression, or UNKNOWN
};

// A zeroed one has no issues.
struct health {
    struct issue_tally issues[ISSUE_COUNT];
};

// The place is kept if it is the issue's first, or earlier in the same file.
void health_add(struct health *health, enum issue issue, struct issue_tally tally);

// Adds every issue of `other`, as found in `file`.
void health_merge(struct health *health, const struct health *other, string_id file);

// Adds every issue of `other`, and copies the names of its files from its strings into ours.
void health_import(struct health *health, struct strings *strings, const struct health *other,
                   const struct strings *other_strings);

enum level health_level(const struct health *health);
bool health_has_issues(const struct health *health);

// Appends "3 unclosed spans".
void health_describe_issue(const struct health *health, enum issue issue, struct buffer *phrase);

// Appends one sentence on how far the trace can be trusted.
void health_describe(const struct health *health, struct buffer *sentence);

extern const char *const level_names[LEVEL_UNAVAILABLE + 1];

const char *severity_name(enum severity severity);
const char *level_name(enum level level);
