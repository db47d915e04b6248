// Usage: sweep PATH QUESTION [WORD...]
// Asks under ever larger memory limits, and then cancels at each report of progress in turn. Every
// failure must have the right status, leave no descriptor open, and leave the session as good as
// new. Other leaks are for the sanitizers to find. Prints how many failures there were of each
// kind.
#include <stdlib.h>
#include <string.h>

#include "support.h"

struct sweep {
    const char *path, *question;
    const char *const *words;
    char *expected; // NULL if the question is refused
    enum weft_status expected_status;
    int descriptors;
    weft_session *session;
    int reports_left; // until the cancel
};

static void require(bool condition, const char *complaint, const struct weft_error *error) {
    if (!condition) {
        fprintf(stderr, "%s (status %d: %s)\n", complaint, error->status, error->message);
        exit(1);
    }
}

static void cancel_in_time(void *context, struct weft_progress progress) {
    (void)progress;
    struct sweep *sweep = context;
    if (--sweep->reports_left == 0) {
        weft_session_cancel(sweep->session);
    }
}

// With one job, the same allocations and reads come in the same order every time.
static void reopen(struct sweep *sweep, int64_t limit_bytes) {
    weft_session_close(sweep->session);
    struct weft_settings settings = {.jobs = 1,
                                     .max_memory_bytes = limit_bytes,
                                     .report_progress = cancel_in_time,
                                     .context = sweep};
    sweep->session = weft_session_open(WORDS(sweep->path), &settings, NULL);
}

// Returns whether the question was stopped with that status. Otherwise it must have gone as usual.
static bool is_stopped(struct sweep *sweep, enum weft_status stop) {
    struct weft_error error;
    char *text = ask_for_text(sweep->session, sweep->question, sweep->words, &error);
    require(count_descriptors() == sweep->descriptors, "a descriptor was left open", &error);
    require(error.status == stop || error.status == sweep->expected_status, "wrong status", &error);
    require(!text || strcmp(text, sweep->expected) == 0, "the answer differs", &error);
    free(text);
    return error.status == stop;
}

int main(int count, char **arguments) {
    if (count < 3) {
        return 2;
    }
    struct sweep sweep = {.path = arguments[1],
                          .question = arguments[2],
                          .words = (const char *const *)arguments + 3,
                          .descriptors = count_descriptors()};
    struct weft_error error;
    reopen(&sweep, 0);
    sweep.expected = ask_for_text(sweep.session, sweep.question, sweep.words, &error);
    sweep.expected_status = error.status;

    int limited = 0, cancelled = 0;
    int64_t limit_bytes = 1;
    for (reopen(&sweep, limit_bytes); is_stopped(&sweep, WEFT_MEMORY_LIMIT); limited++) {
        require(is_stopped(&sweep, WEFT_MEMORY_LIMIT), "a second try went otherwise", &error);
        limit_bytes += 256 + limit_bytes / 16;
        reopen(&sweep, limit_bytes);
    }
    // The limit is now only just enough, so what a cancel kept would soon be missed.
    reopen(&sweep, limit_bytes);
    for (sweep.reports_left = 1; is_stopped(&sweep, WEFT_CANCELLED);) {
        sweep.reports_left = ++cancelled + 1;
    }
    weft_session_close(sweep.session);
    free(sweep.expected);
    printf("%d %d\n", limited, cancelled);
    return 0;
}
