// libweft-analysis: asks the questions of the `weft` program from inside your own.
//
//     struct weft_error error;
//     const char *paths[] = {"trace.json", NULL}, *options[] = {"--top=5", NULL};
//     weft_session *session = weft_session_open(paths, NULL, &error);
//     weft_answer *answer = session ? weft_session_ask(session, "top", options, &error) : NULL;
//     const struct weft_table *rows = answer ? weft_answer_table(answer, "rows", &error) : NULL;
//     ...
//     weft_session_close(session);
//
// The library never exits, prints or installs a signal handler, and it keeps no state outside a
// session. A call that fails has released all that it took, and the session can be used again.
//
// Threads: different sessions may be used at the same time. One session, with its answers, may be
// used by one thread at a time, except that any thread may call weft_session_progress and
// weft_session_cancel while it is open. A question may start threads, which end before it returns.
//
// Every `error` parameter may be NULL. Otherwise it is always filled in, with WEFT_OK on success.
#ifndef WEFT_ANALYSIS_H
#define WEFT_ANALYSIS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WEFT_ANALYSIS_API __attribute__((visibility("default")))

// Errors ------------------------------------------------------------------------------------------

enum weft_status {
    WEFT_OK = 0,
    WEFT_BAD_REQUEST = 1,   // no such question, option or table, or a value that it does not take
    WEFT_BAD_INPUT = 2,     // a file cannot be read, or holds no usable trace
    WEFT_CANNOT_ANSWER = 3, // the trace lacks what was asked about, such as that step
    WEFT_OUT_OF_MEMORY = 4, // the system refused an allocation
    WEFT_MEMORY_LIMIT = 5,  // the session's max_memory_bytes would have been passed
    WEFT_TOO_LARGE = 6,     // the trace has more events or tracks than weft can number
    WEFT_CANCELLED = 7,
    WEFT_CANNOT_WRITE = 8,
};

struct weft_error {
    enum weft_status status;
    char message[1024]; // a sentence for the user, or empty. It may quote a file's name or text.
};

// Sessions ----------------------------------------------------------------------------------------

// Some traces, and the memory that holds them and their answers.
typedef struct weft_session weft_session;

// What one question found. It belongs to its session.
typedef struct weft_answer weft_answer;

// How much of the files has been read. The total leaves out pipes, so it may be the smaller.
struct weft_progress {
    int64_t read_bytes, total_bytes;
};

// Zero stands for each member's default.
struct weft_settings {
    // The most threads that a question uses. By default, one for each processor, up to 16. Answers
    // are the same for any number.
    unsigned jobs;
    // Bounds what the session holds at once. By default there is no limit. The working memory of
    // SQLite and of decompressors is not counted.
    int64_t max_memory_bytes;
    // Called often while files are read, from any of the question's threads, and from several at
    // once. It may call weft_session_cancel, and nothing else of this session.
    void (*report_progress)(void *context, struct weft_progress progress);
    void *context;
};

// Opens a session on some traces. Nothing is read yet, because the question decides what to keep.
//
// `paths` ends with NULL, and is copied. Each is a file, a folder, an archive, or "-" for standard
// input, which can be read only once. NULL stands for no paths, and for the default `settings`.
//
// Returns NULL only if there is no memory. Release the session with weft_session_close.
WEFT_ANALYSIS_API weft_session *weft_session_open(const char *const *paths,
                                                  const struct weft_settings *settings,
                                                  struct weft_error *error);

// Answers a question, such as "summary", "top" or "sql". The traces are read unless the last
// question read them in the same way; files that have changed since then are not noticed.
//
// `words` ends with NULL, and is what would follow the traces on the program's command line:
// {"--sort", "total", NULL}, or {"select count(*) from spans", NULL}. It is copied, and may be
// NULL. `weft QUESTION --help` lists the options. -o, --strict, --jobs and --max-memory are the
// program's.
//
// Returns NULL on failure. The answer lasts until weft_answer_free or weft_session_close.
WEFT_ANALYSIS_API weft_answer *weft_session_ask(weft_session *session, const char *question,
                                                const char *const *words, struct weft_error *error);

// Of the reading that is under way, or else of the last one.
WEFT_ANALYSIS_API struct weft_progress weft_session_progress(const weft_session *session);

// Makes the call that is under way fail with WEFT_CANCELLED, and returns at once. If there is none,
// or it is too nearly done to notice, the next call fails instead. It is safe in a signal handler.
// A read that is blocked on a pipe is not interrupted.
WEFT_ANALYSIS_API void weft_session_cancel(weft_session *session);

// Frees the session and its answers. No other call on them may be under way. NULL is ignored.
WEFT_ANALYSIS_API void weft_session_close(weft_session *session);

// Answers -----------------------------------------------------------------------------------------

enum weft_unit {
    WEFT_UNIT_NONE = 0,
    WEFT_UNIT_ITEMS = 1,
    WEFT_UNIT_SHARE = 2, // 0.125 is 12.5%
    WEFT_UNIT_BYTES = 3,
    WEFT_UNIT_NANOSECONDS = 4,
    WEFT_UNIT_CYCLES = 5,
    WEFT_UNIT_INSTRUCTIONS = 6,
};

struct weft_column {
    const char *name;    // its key in JSON; the keys of nested objects are joined with dots
    const char *meaning; // a line of documentation, which may be empty
    enum weft_unit unit;
};

enum weft_cell_type {
    WEFT_CELL_NULL = 0, // what was not recorded is never given as zero
    WEFT_CELL_INTEGER = 1,
    WEFT_CELL_UNSIGNED = 2,
    WEFT_CELL_FLAG = 3, // `integer` is 0 or 1
    WEFT_CELL_REAL = 4,
    WEFT_CELL_TEXT = 5,
};

struct weft_cell {
    enum weft_cell_type type;
    size_t length; // of a text, in bytes
    union {
        int64_t integer;
        uint64_t unsigned_integer;
        double real;
        const char *text; // UTF-8, followed by a NUL; it may also hold NULs
    };
};

struct weft_table {
    const char *name;
    const struct weft_column *columns;
    size_t column_count, row_count;
    size_t omitted_rows;           // left out by --top
    const struct weft_cell *cells; // row by row: cells[row * column_count + column]
};

// Lists the answer's tables, which hold all that its JSON does. The first is "answer", with one row
// for the values that are in no array. Each array is a table named by its keys, such as "rows" or
// "build.units". If it lies inside another array, its first column, "parent_row", says where.
//
// Sets `count`, and returns NULL on failure. The tables last as long as the answer.
WEFT_ANALYSIS_API const struct weft_table *weft_answer_tables(weft_answer *answer, size_t *count,
                                                              struct weft_error *error);

// The one with that name. What a question concludes is in "findings", if it concludes anything.
// Fails with WEFT_BAD_REQUEST if there is no such table.
WEFT_ANALYSIS_API const struct weft_table *weft_answer_table(weft_answer *answer, const char *name,
                                                             struct weft_error *error);

enum weft_gate {
    WEFT_GATE_NONE = 0, // the question was not asked to judge
    WEFT_GATE_PASSED = 1,
    WEFT_GATE_FAILED = 2,
    WEFT_GATE_UNDECIDED = 3,
};

// How far an answer can be trusted. The texts last as long as the answer, and are never NULL.
struct weft_verdict {
    bool has_loss;      // data was lost, so figures are lower bounds or worse
    bool has_issues;    // something was lost, repaired or passed over
    const char *health; // a sentence on those two
    enum weft_gate gate;
    const char *conclusion; // a sentence on the gate, or empty
    const char *note;       // what the chosen format has no place for, or empty
};

WEFT_ANALYSIS_API struct weft_verdict weft_answer_verdict(const weft_answer *answer);

struct weft_output {
    FILE *file;
    unsigned width;   // of text, in columns; 120 by default
    bool has_colour;  // text may use a terminal's styles
    bool is_terminal; // CSV then escapes control characters, as text always does
    const char *path; // of `file`, which only --format=sqlite needs
    const char *name; // what messages call that database, if not its path
};

// Writes the answer as the program prints it, in the --format that it was asked with. The file is
// not closed. Returns false on failure, when part of the answer may have been written.
WEFT_ANALYSIS_API bool weft_answer_write(weft_answer *answer, const struct weft_output *output,
                                         struct weft_error *error);

// Frees an answer before its session is closed. NULL is ignored.
WEFT_ANALYSIS_API void weft_answer_free(weft_answer *answer);

#ifdef __cplusplus
}
#endif

#endif
