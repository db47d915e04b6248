// How a question declares its options, and those that several questions share. Parsing, help, the
// man page and the shells' completions all come from these declarations.
#pragma once

#include "table/table.h"

enum option_kind {
    TAKES_NOTHING,
    TAKES_TEXT,
    TAKES_CHOICE,   // its number is the index of the choice
    TAKES_WHOLE,    // at least `least`
    TAKES_UNSIGNED, // up to 2^64 - 1; cast its number
    TAKES_TIME,     // its number is in nanoseconds
    TAKES_SIZE,     // its number is in bytes
    TAKES_ITS_WORD, // nothing, or its placeholder after "="
};

struct option_type {
    const char *name;
    char letter; // or 0
    enum option_kind kind;
    const char *placeholder, *help;
    // Up to a NULL. The first is the default, and one such as "arg:KEY" stands for any value with
    // that prefix.
    const char *const *choices;
    bool is_list; // it takes several choices, joined by commas; its number is the first's
    int64_t least;
    int64_t preset; // its number when it is not given; help states it unless it is 0
};

// What a question or a command is called, and what it takes.
struct usage {
    const char *name, *purpose, *description;
    const char *operands;              // as help shows them, if they are not just traces
    const struct option_type *options; // up to one without a name
};

#define OPTIONS(...) ((const struct option_type[]){__VA_ARGS__, {0}})

#define FLAG_OPTION(key, text)                                                                     \
    { .name = (key), .help = (text) }
#define VALUED_OPTION(key, value_kind, shown, ...)                                                 \
    { .name = (key), .kind = (value_kind), .placeholder = (shown), .help = __VA_ARGS__ }
// The choices may be designated by an enum's values, but must leave no gap.
#define CHOICE_OPTION(key, shown, text, ...)                                                       \
    VALUED_OPTION(key, TAKES_CHOICE, shown, text,                                                  \
                  .choices = (const char *const[]){__VA_ARGS__, NULL})

#define TABLE_FORMATS "text", "json", "csv"
#define FORMAT_OPTION(...) CHOICE_OPTION("format", "FORMAT", "how to print the result", __VA_ARGS__)
#define SORT_OPTION(...) CHOICE_OPTION("sort", "KEY", "what orders the rows", __VA_ARGS__)
#define GROUP_OPTION(...) CHOICE_OPTION("group", "KEY", "what makes a row", __VA_ARGS__)

#define LIMIT_OPTIONS(rows)                                                                        \
    VALUED_OPTION("top", TAKES_WHOLE, "N", "show N rows", .preset = (rows)),                       \
        FLAG_OPTION("all", "show every row")

#define RANGE_OPTIONS                                                                              \
    VALUED_OPTION("since", TAKES_TIME, "TIME", "from this time in the trace: 1.5s, 200ms, 40us"),  \
        VALUED_OPTION("until", TAKES_TIME, "TIME", "up to this time in the trace")
#define STEP_OPTION                                                                                \
    VALUED_OPTION("step", TAKES_WHOLE, "N", "only step N, with the GPU work that it launched")
#define THREAD_OPTION                                                                              \
    VALUED_OPTION("thread", TAKES_TEXT, "ID|TEXT", "only tracks with this id, or text in the name")
#define IGNORE_CASE_OPTION                                                                         \
    { .name = "ignore-case", .letter = 'i', .help = "match text in either case" }
#define MATCH_OPTIONS                                                                              \
    VALUED_OPTION("match", TAKES_TEXT, "TEXT", "only names that contain the text"),                \
        IGNORE_CASE_OPTION
#define FILTER_OPTIONS RANGE_OPTIONS, STEP_OPTION, THREAD_OPTION, MATCH_OPTIONS

#define LAUNCHED_ONLY_OPTION                                                                       \
    FLAG_OPTION("launched-only", "leave out work whose launch is not in the file")
#define COMM_OPTION                                                                                \
    VALUED_OPTION("comm", TAKES_TEXT, "PATTERN",                                                   \
                  "also count as communication the kernels whose names contain or match this, or " \
                  "spans on a rank without any; may be repeated")
#define GPU_OPTIONS LAUNCHED_ONLY_OPTION, COMM_OPTION

#define SOURCE_ROOT_OPTION                                                                         \
    VALUED_OPTION("source-root", TAKES_TEXT, "DIR", "where to find the sources of a thread trace")
#define SHORT_NAMES_OPTION                                                                         \
    FLAG_OPTION("short-names", "cut names at their first ( or {, and merge them")
#define BUDGET_OPTION                                                                              \
    VALUED_OPTION("budget", TAKES_TIME, "TIME", "the time that a frame may take, such as 16.7ms")
#define FRAME_SPAN_OPTION                                                                          \
    VALUED_OPTION("frame-span", TAKES_TEXT, "PATTERN",                                             \
                  "the name of the spans, or the set, that are the frames; * and ? are wildcards")
#define MAX_SIZE_OPTION                                                                            \
    VALUED_OPTION("max-size", TAKES_SIZE, "SIZE",                                                  \
                  "leave out the timeline's finest detail to stay within this (32MB by default)")
