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
#define ISSUE(constant, ...) constant,
#include "model/issue_types.h"
#undef ISSUE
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

#define NOUN(singular) singular, singular "s" // with its regular plural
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

extern const char *const severity_names[SEVERITY_ERROR + 1];
extern const char *const level_names[LEVEL_UNAVAILABLE + 1];
