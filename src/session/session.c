// Open, ask, cancel and close.
#include "session/session.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "base/platform.h"
#include "questions/inputs.h"

// With more, the one thread that commits events is the limit.
#define DEFAULT_MAX_JOBS 16

unsigned session_choose_jobs(int64_t wanted) {
    return (unsigned)(wanted > 0 ? smaller(wanted, PARALLEL_MAX_JOBS)
                                 : smaller(platform_processor_count(), DEFAULT_MAX_JOBS));
}

struct weft_error session_explain_stop(enum stop_cause cause) {
    static const struct weft_error stops[] = {
        [STOP_OUT_OF_MEMORY] =
            {WEFT_OUT_OF_MEMORY,
             "out of memory; read fewer files at once, or use a larger machine."},
        [STOP_MEMORY_LIMIT] = {WEFT_MEMORY_LIMIT, "this needs more memory than the limit allows; "
                                                  "raise it, or read fewer files at once."},
        [STOP_ROW_LIMIT] = {WEFT_TOO_LARGE,
                            "the trace is over the limit of 4,294,967,294 events of one kind; read "
                            "fewer files at once, or record less."},
        [STOP_TRACK_LIMIT] = {WEFT_TOO_LARGE,
                              "the trace is over the limit of 10,000,000 tracks; read fewer files "
                              "at once, or record fewer threads and async ids."},
        [STOP_CANCELLED] = {WEFT_CANCELLED, "the question was cancelled."},
    };
    return stops[cause];
}

struct session_call {
    session_task *task;
    void *context;
    enum weft_status status;
    struct error error;
};

static void make_call(void *context) {
    struct session_call *call = context;
    scope_check();
    call->status = call->task(call->context, &call->error);
    scope_check(); // a library may have turned a stop into a failure of its own
}

bool session_run(struct weft_session *session, struct scope *scope, session_task *task,
                 void *context, struct weft_error *error) {
    struct session_call call = {.task = task, .context = context};
    struct weft_error outcome = {0};
    if (!scope) {
        outcome = session_explain_stop(STOP_OUT_OF_MEMORY);
    } else if (!scope_run(scope, make_call, &call)) {
        outcome = session_explain_stop(atomic_exchange(&session->budget.stop, STOP_NONE));
    } else if (call.status != WEFT_OK) {
        outcome.status = call.status;
        snprintf(outcome.message, sizeof outcome.message, "%s", call.error.message);
    }
    if (error) {
        *error = outcome;
    }
    return outcome.status == WEFT_OK;
}

// A NULL follows the copies, and is not counted.
static word_array copy_words(const char *const *words) {
    word_array copies = {0};
    for (; words && *words; words++) {
        array_push(copies, memory_copy(*words, strlen(*words) + 1, 1));
    }
    array_push(copies, NULL);
    copies.count--;
    return copies;
}

static void report_progress(void *context, int64_t read_bytes, int64_t total_bytes) {
    const struct weft_settings *settings = context;
    settings->report_progress(
        settings->context,
        (struct weft_progress){.read_bytes = read_bytes, .total_bytes = total_bytes});
}

// Replaces the caller's paths with copies.
static enum weft_status keep_paths(void *context, struct error *error) {
    (void)error;
    struct weft_session *session = context;
    session->paths = copy_words(session->paths).items;
    return WEFT_OK;
}

weft_session *weft_session_open(const char *const *paths, const struct weft_settings *settings,
                                struct weft_error *error) {
    struct weft_session *session = calloc(1, sizeof *session);
    if (session) {
        session->scope = scope_create(&session->budget);
        session->paths = paths;
    }
    if (!session_run(session, session ? session->scope : NULL, keep_paths, session, error)) {
        weft_session_close(session);
        return NULL;
    }
    session->settings = settings ? *settings : (struct weft_settings){0};
    session->settings.jobs = session_choose_jobs(session->settings.jobs);
    session->budget.limit_bytes = larger(session->settings.max_memory_bytes, 0);
    session->budget.report_progress = session->settings.report_progress ? report_progress : NULL;
    session->budget.progress_context = &session->settings;
    return session;
}

static void release_trace(struct loaded_trace *loaded) {
    if (loaded && --loaded->user_count == 0) {
        scope_destroy(loaded->scope);
    }
}

struct asking {
    struct weft_session *session;
    const char *question;
    const char *const *words;
    struct scope *answer_scope, *trace_scope;
    struct weft_answer *answer;
    bool can_share_latest; // the trace that was read last is the one that it needs
};

// The request gets copies of the words, in the current scope.
static bool make_request(const struct asking *asking, const struct question *question,
                         struct request *request, struct error *error) {
    *request = (struct request){.usage = &question->usage,
                                .traces = copy_words(asking->session->paths),
                                .jobs = asking->session->settings.jobs,
                                .digest_ranks = asking->session->digest_ranks};
    return request_parse(request, copy_words(asking->words).items, error) &&
           question_prepare(question, request, error);
}

static enum weft_status understand(void *context, struct error *error) {
    struct asking *asking = context;
    const struct question *question = questions_find(asking->question);
    if (!question) {
        error_set(error, "there is no question \"%s\"; `weft --help` lists them.",
                  asking->question);
        return WEFT_BAD_REQUEST;
    }
    struct weft_answer *answer = asking->answer = memory_allocate(1, sizeof *answer);
    *answer = (struct weft_answer){
        .session = asking->session, .scope = asking->answer_scope, .question = question};
    if (!make_request(asking, question, &answer->request, error)) {
        return WEFT_BAD_REQUEST;
    }
    const struct loaded_trace *latest = asking->session->latest;
    asking->can_share_latest = latest && inputs_are_read_alike(&latest->request, &answer->request);
    return WEFT_OK;
}

static enum weft_status read_traces(void *context, struct error *error) {
    struct asking *asking = context;
    struct loaded_trace *loaded = memory_allocate(1, sizeof *loaded);
    *loaded = (struct loaded_trace){.scope = asking->trace_scope, .user_count = 1};
    // It may outlive this answer, so it needs a request of its own.
    if (!make_request(asking, asking->answer->question, &loaded->request, error) ||
        !inputs_read(&loaded->request, &loaded->trace, error)) {
        return WEFT_BAD_INPUT;
    }
    asking->answer->loaded = loaded;
    return WEFT_OK;
}

// The trace that was read last is let go first, so that two need not fit in memory.
static bool find_trace(struct asking *asking, struct weft_error *error) {
    struct weft_session *session = asking->session;
    struct weft_answer *answer = asking->answer;
    if (!asking->can_share_latest) {
        release_trace(session->latest);
        session->latest = NULL;
        asking->trace_scope = scope_create(&session->budget);
        if (!session_run(session, asking->trace_scope, read_traces, asking, error)) {
            scope_destroy(asking->trace_scope);
            answer->loaded = NULL;
            return false;
        }
        session->latest = answer->loaded;
    }
    answer->loaded = session->latest;
    answer->loaded->user_count++;
    return true;
}

static enum weft_status compute(void *context, struct error *error) {
    struct weft_answer *answer = context;
    const struct trace *trace = answer->loaded ? &answer->loaded->trace : NULL;
    if (question_answer(answer->question, &answer->request, trace, &answer->answer, error)) {
        return WEFT_OK;
    }
    return answer->answer.trace ? WEFT_CANNOT_ANSWER : WEFT_BAD_INPUT;
}

weft_answer *weft_session_ask(weft_session *session, const char *question, const char *const *words,
                              struct weft_error *error) {
    struct asking asking = {.session = session,
                            .question = question,
                            .words = words,
                            .answer_scope = scope_create(&session->budget)};
    if (!session_run(session, asking.answer_scope, understand, &asking, error)) {
        scope_destroy(asking.answer_scope);
        return NULL;
    }
    struct weft_answer *answer = asking.answer;
    answer->next = session->answers;
    session->answers = answer;
    if ((!answer->question->reads_own_inputs && !find_trace(&asking, error)) ||
        !session_run(session, answer->scope, compute, answer, error)) {
        weft_answer_free(answer);
        return NULL;
    }
    return answer;
}

struct weft_progress weft_session_progress(const weft_session *session) {
    return (struct weft_progress){.read_bytes = session->budget.read_bytes,
                                  .total_bytes = session->budget.total_bytes};
}

void weft_session_cancel(weft_session *session) {
    budget_stop(&session->budget, STOP_CANCELLED);
}

void weft_answer_free(weft_answer *answer) {
    if (!answer) {
        return;
    }
    struct weft_answer **link = &answer->session->answers;
    while (*link != answer) {
        link = &(*link)->next;
    }
    *link = answer->next;
    struct loaded_trace *loaded = answer->loaded;
    scope_destroy(answer->tables_scope);
    scope_destroy(answer->scope);
    release_trace(loaded);
}

void weft_session_close(weft_session *session) {
    if (!session) {
        return;
    }
    while (session->answers) {
        weft_answer_free(session->answers);
    }
    release_trace(session->latest);
    scope_destroy(session->scope);
    free(session);
}
