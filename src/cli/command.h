// The program's commands: one for each question, and a few that are not questions.
#pragma once

#include "cli/output.h"
#include "questions/question.h"

enum exit_status {
    EXIT_DONE,
    EXIT_CHECK_FAILED,
    EXIT_UNUSABLE,
    EXIT_UNDECIDED,
};

#define OUTPUT_OPTION                                                                              \
    VALUED_OPTION("output", TAKES_TEXT, "FILE", "write to the file, whole or not at all",          \
                  .letter = 'o')
#define STRICT_OPTION                                                                              \
    VALUED_OPTION("strict", TAKES_ITS_WORD, "notes",                                               \
                  "exit with 1 if data was lost, or with =notes on any issue")
#define HELP_OPTION                                                                                \
    { .name = "help", .letter = 'h', .help = "print this help" }
#define OPEN_OPTION FLAG_OPTION("open", "open the page in the browser")
#define PROCESS_OPTIONS                                                                            \
    VALUED_OPTION("jobs", TAKES_WHOLE, "N", "use N threads; the result is the same",               \
                  .letter = 'j', .least = 1),                                                      \
        VALUED_OPTION("max-memory", TAKES_SIZE, "SIZE",                                            \
                      "stop rather than take more memory than this, such as 8GB"),                 \
        HELP_OPTION, FLAG_OPTION("version", "print weft's version")

// What the program adds to the options of every question.
#define PROGRAM_OPTIONS OUTPUT_OPTION, STRICT_OPTION, PROCESS_OPTIONS

struct command {
    struct usage usage;
    // Gives the exit status. If it sets the error, that is printed.
    int (*run)(struct request *request, struct error *error);
};

extern const struct command view_command, serve_command, convert_command, record_command;

// They last as long as the scope. The first is the default, and one without a name ends them.
const struct command *commands_list(void);

// Runs a question's command, through a session. The digester may be NULL.
int command_ask_with(struct request *request, const struct rank_digester *digest_ranks,
                     struct error *error);

// `weft` and `weft-mpi` each have their own, which calls the function above.
int command_ask(struct request *request, struct error *error);

// Opens the file that -o names, or else the one that weft chose, unless that is NULL too. It is
// called before the traces are read, so that a bad path is found at once. It refuses an input.
bool command_open_output(const struct request *request, const char *chosen_path,
                         struct output *output, struct error *error);

// Writes a selected trace to the file. Returns false if it refuses to.
typedef bool trace_writer(const struct request *request, const struct selection *selection,
                          FILE *file, struct error *error);

// Reads the traces, writes them to the output, and gives the exit status.
enum exit_status command_write_trace(const struct request *request, const char *chosen_path,
                                     trace_writer *write, struct error *error);

// Says the verdict's note, and why --strict fails if it does. Gives the exit status.
enum exit_status command_judge(const struct request *request, struct weft_verdict verdict);

// Sets the error to the library's, in the words of the command line. Always returns EXIT_UNUSABLE.
enum exit_status command_fail(struct weft_error failure, struct error *error);

// Counts SQLite's memory against the limit. Call it before SQLite is used and any thread starts.
void database_count_memory(void);
