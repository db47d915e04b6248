// A command, and what it is given to work with.
#pragma once

#include <stdio.h>

#include "cli/options.h"
#include "io/folder.h"
#include "questions/common/grouping.h"
#include "questions/frames/frames.h"
#include "questions/gpu/scope.h"
#include "read/reader.h"
#include "table/table.h"

enum exit_status {
    EXIT_DONE,
    EXIT_CHECK_FAILED,
    EXIT_UNUSABLE,
    EXIT_UNDECIDED,
};

// Every command's list of formats starts with these.
enum output_format {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_CSV,
};

#define TABLE_FORMATS "text", "json", "csv"
#define SPAN_GROUPS "name", "category", "track", "arg:KEY"
#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

enum strictness {
    STRICT_NEVER,
    STRICT_ON_LOSS,
    STRICT_ON_NOTES,
};

typedef ARRAY(const char *) word_array;

struct given_option {
    enum option_id id;
    size_t traces_before; // how many operands came before it
};

// A command line, understood.
struct request {
    const struct command *command;
    word_array traces;
    const char *query; // of SQL, or NULL
    ARRAY(struct given_option) given;
    word_array communication;         // the pattern of every --comm
    const char *values[OPTION_COUNT]; // the last given: NULL if absent, and empty for a flag
    unsigned choices[OPTION_COUNT];   // indices into the command's choices
    int64_t max_report_bytes;
    int64_t max_memory_bytes; // 0 if absent
    size_t limit, depth;      // the depth is 0 if absent
    struct filter filter;
    struct frame_options framing;
    enum strictness strictness;
    struct read_options reading;
    struct buffer default_output;
};

struct job {
    const struct request *request;
    const struct selection *selection;
    struct terminal terminal; // its buffer takes the result, in any format
    enum output_format format;
    FILE *file;    // where the result goes; one too large for the buffer is written here instead
    bool is_shown; // the result goes to a terminal
    unsigned jobs;
    struct error *error; // set it to refuse the request, and no result is written
    // The file's name until it is whole; NULL if it is no ordinary file.
    const char *unfinished_path;
};

struct command {
    const char *name, *purpose, *description;
    option_set options;
    const char *const *choices[OPTION_COUNT]; // up to a NULL; the first is the default
    size_t default_limit;
    bool compares_ranks; // it needs their clocks aligned, however little they differ
    // Checks and completes the request before any trace is read. May be NULL.
    bool (*prepare)(struct request *request, struct error *error);
    void (*run)(const struct job *job);
    void (*finish)(const struct request *request); // once the result is in place; may be NULL
    // Replaces all of the above for a command whose operands are not traces, and gives the exit
    // status. If it sets the error, that is printed.
    int (*take_over)(struct request *request, struct error *error);
    const char *operands; // as its usage shows them, if they are not traces
};

extern const struct command summary_command, check_command, top_command, tree_command, gpu_command,
    frames_command, memory_command, values_command, waves_command, ranks_command, path_command,
    diff_command, sql_command, view_command, serve_command, convert_command, dump_command,
    record_command;

// Up to a NULL. The first is the default.
extern const struct command *const commands[];

// The request must be freed either way.
bool request_parse(struct request *request, int count, char **arguments, struct error *error);
void request_free(struct request *request);

// Leaves the result as it is if the option is absent.
bool request_parse_whole(const struct request *request, enum option_id id, int64_t least,
                         int64_t *result, struct error *error);

// The word chosen for an option that has choices.
const char *request_choice(const struct request *request, enum option_id id);

// Lets all work pass, and says which kernels communicate. It borrows from the request.
struct gpu_filter request_gpu_filter(const struct request *request);

// Whether --strict fails on it.
bool request_rejects_health(const struct request *request, const struct health *health);

// For commands whose groups are SPAN_GROUPS.
struct group_key request_group_key(const struct request *request);

// Appends the traces as a shell would take them, for the commands that findings suggest.
void request_repeat_traces(const struct request *request, struct buffer *arguments);

// These three are for a command that takes over. The check fails if no trace is given. Listing
// fails if a path holds nothing, or the output would replace an input.
bool request_check_traces(const struct request *request, struct error *error);
bool request_list_inputs(const struct request *request, word_array paths, struct file_list *files,
                         struct error *error);
bool request_load(struct request *request, const struct file_list *files, struct trace *trace,
                  struct error *error);

// Loads the files, and puts the ranks among them on one clock.
bool request_load_aligned(const struct request *request, const struct file_list *files,
                          struct trace *trace, struct error *error);

// Reads traces, runs the command and delivers its result.
enum exit_status request_run(struct request *request, struct error *error);
