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

// The issues that any format may have. A format's descriptor may bring more types.
enum issue {
    ISSUE_CORRUPT_DATA,
    ISSUE_SEQUENCE_REGRESSION,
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
    int rank; // reports list the lowest first; errors rank before losses, and those before notes
    const char *singular, *plural; // what is counted
    const char *message, *remedy;
    bool concerns_gradients;
};

#define FIX_THE_WRITER "Report it to the program that wrote the trace."

extern const struct issue_type issue_types[ISSUE_COUNT];

struct issue_tally {
    int64_t count;
    string_id file;       // of the first occurrence
    int64_t first_offset; // in that file after decompression, or UNKNOWN
};

struct found_issue {
    const struct issue_type *type;
    struct issue_tally tally;
};

typedef ARRAY(struct found_issue) issue_array;

// A zeroed one has no issues.
struct health {
    struct issue_tally issues[ISSUE_COUNT];
    issue_array own_issues; // of the types that formats bring; the scope frees it
};

// Every issue that was found, of either kind, gravest first.
issue_array health_list(const struct health *health);

// The length of that list, and one of its items.
size_t health_count_all(const struct health *health);
struct found_issue health_issue_at(const struct health *health, size_t index);

// The place is kept if it is the issue's first, or earlier in the same file.
void health_add(struct health *health, enum issue issue, struct issue_tally tally);
void health_add_found(struct health *health, struct found_issue found);

// Adds every issue of `other`, as found in `file`.
void health_merge(struct health *health, const struct health *other, string_id file);

// Adds every issue of `other`, and copies the names of its files from its strings into ours.
void health_import(struct health *health, struct strings *strings, const struct health *other,
                   const struct strings *other_strings);

enum level health_level(const struct health *health);
bool health_has_issues(const struct health *health);
size_t health_count_types(const struct health *health, enum severity severity);

// Appends "3 unclosed spans".
void health_describe_issue(struct found_issue found, struct buffer *phrase);

// Appends one sentence on how far the trace can be trusted.
void health_describe(const struct health *health, struct buffer *sentence);

extern const char *const level_names[LEVEL_UNAVAILABLE + 1];

const char *severity_name(enum severity severity);
const char *level_name(enum level level);
