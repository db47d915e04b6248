// Puts a question to a session, and delivers the answer. It goes through weft/analysis.h, except
// for two things that the library lacks: the page of --format html, and spreading ranks over MPI.
#include <signal.h>
#include <strings.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/console.h"
#include "report/report.h"
#include "session/session.h"

// One question on its way from the command line to the output.
struct errand {
    const struct request *request;
    const struct question *question;
    const char *format; // or NULL for the default
    weft_answer *answer;
    struct output output;
};

static bool offers_format(const struct usage *usage, const char *format) {
    const char *const *choice = usage_find_option(usage, "format")->choices;
    while (*choice && strcmp(*choice, format) != 0) {
        choice++;
    }
    return *choice != NULL;
}

// The format that the output's name implies, if the question has it; or NULL.
static const char *implied_format(const struct request *request) {
    static const struct {
        const char *ending, *format;
    } endings[] = {
        {".html", "html"}, {".sqlite", "sqlite"}, {".sqlite3", "sqlite"}, {".db", "sqlite"}};
    const char *path = request_text(request, "output");
    const char *ending = path ? strrchr(path, '.') : NULL;
    for (size_t index = 0; ending && index < COUNT_OF(endings); index++) {
        if (strcasecmp(ending, endings[index].ending) == 0 &&
            offers_format(request->usage, endings[index].format)) {
            return endings[index].format;
        }
    }
    return NULL;
}

static bool is_format(const char *format, const char *name) {
    return format && strcmp(format, name) == 0;
}

static const char *spell_option(const char *name, const char *value) {
    return text_printf("--%s%s%s", name, value ? "=" : "", value ? value : "").bytes;
}

// The question's own options, up to a NULL. If its operands are more than a list of traces, they
// are among the words, each in its place.
static word_array list_words(const struct errand *errand) {
    const struct usage *own = &errand->question->usage;
    const struct request *request = errand->request;
    word_array words = {0};
    size_t operand = own->operands ? 0 : request->traces.count;
    if (errand->format) {
        array_push(words, spell_option("format", errand->format));
    }
    ARRAY_EACH (const struct given_option, given, request->given) {
        for (; operand < given->traces_before; operand++) {
            array_push(words, request->traces.items[operand]);
        }
        if (usage_find_option(own, given->type->name)) {
            array_push(words,
                       spell_option(given->type->name,
                                    given->type->kind == TAKES_NOTHING ? NULL : given->text));
        }
    }
    array_push(words, "--");
    for (; operand < request->traces.count; operand++) {
        array_push(words, request->traces.items[operand]);
    }
    array_push(words, NULL);
    return words;
}

// The page is not part of the library, which builds without it.
static enum weft_status write_page(void *context, struct error *error) {
    struct errand *errand = context;
    return report_write_of_answer(errand->output.file, &errand->answer->answer, error)
               ? WEFT_OK
               : WEFT_CANNOT_ANSWER;
}

// A failure to write is left for output_close, which knows the file's name. From now on, a pipe
// that closes ends the answer and not the program.
static bool write_answer(struct errand *errand, struct weft_error *failure) {
    weft_answer *answer = errand->answer;
    FILE *file = errand->output.file;
    if (is_format(errand->format, "html")) {
        return session_run(answer->session, answer->scope, write_page, errand, failure);
    }
    if (errand->question->stream) {
        signal(SIGPIPE, SIG_IGN);
    }
    struct terminal terminal = console_terminal(file, NULL);
    struct weft_output output = {.file = file,
                                 .width = (unsigned)terminal.width,
                                 .has_colour = terminal.has_colour,
                                 .is_terminal = isatty(fileno(file)),
                                 .path = errand->output.unfinished.bytes,
                                 .name = errand->output.path};
    return weft_answer_write(answer, &output, failure) || failure->status == WEFT_CANNOT_WRITE;
}

// Returns NULL on failure.
static weft_session *open_session(const struct errand *errand, struct weft_error *failure) {
    const struct request *request = errand->request;
    word_array paths = {0};
    for (size_t index = 0; index < request->traces.count && !errand->question->usage.operands;
         index++) {
        array_push(paths, request->traces.items[index]);
    }
    array_push(paths, NULL);
    struct weft_settings settings = {.jobs = request->jobs,
                                     .max_memory_bytes = request_number(request, "max-memory", 0),
                                     .report_progress = progress_report};
    return weft_session_open(paths.items, &settings, failure);
}

static bool open_output(struct errand *errand, struct error *error) {
    const struct request *request = errand->request;
    const char *implied = implied_format(request), *given = request_text(request, "format");
    const char *path = request_text(request, "output");
    errand->format = given ? given : implied;
    if (is_format(implied, "sqlite") && !is_format(errand->format, implied)) {
        return error_set(error, "%s will be a database, so --format has no meaning.", path);
    }
    const char *page = text_printf("%s.html", request->usage->name).bytes;
    return (!is_format(errand->format, "sqlite") || output_check_database(path, error)) &&
           command_open_output(request, is_format(errand->format, "html") ? page : NULL,
                               &errand->output, error);
}

int command_ask_with(struct request *request, const struct rank_digester *digest_ranks,
                     struct error *error) {
    const char *name = request->usage->name;
    struct errand errand = {.request = request, .question = questions_find(name)};
    if (!open_output(&errand, error)) {
        return EXIT_UNUSABLE;
    }
    struct weft_error failure;
    weft_session *session = open_session(&errand, &failure);
    if (session) {
        session->digest_ranks = digest_ranks;
        errand.answer = weft_session_ask(session, name, list_words(&errand).items, &failure);
        progress_end();
    }
    enum exit_status status = EXIT_UNUSABLE;
    if (!errand.answer || !write_answer(&errand, &failure)) {
        output_discard(&errand.output);
        command_fail(failure, error);
    } else if (output_close(&errand.output, error)) {
        status = command_judge(request, weft_answer_verdict(errand.answer));
    }
    weft_session_close(session);
    return (int)status;
}
