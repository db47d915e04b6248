// The list of questions, and what lies behind the types of weft/analysis.h.
#pragma once

#include "questions/question.h"

// Up to a NULL. The first is the one that the program asks by default.
extern const struct question *const questions[];

// NULL if there is none.
const struct question *questions_find(const char *name);

// The traces as one question read them. Later questions that read in the same way share it.
struct loaded_trace {
    struct scope *scope; // owns this struct too
    size_t user_count;   // the answers that point into it, and the session while it is the latest
    struct request request; // its traces and its way of reading
    struct trace trace;
};

struct weft_answer {
    struct weft_session *session;
    struct weft_answer *next; // of the same session
    struct scope *scope;      // owns this struct too
    const struct question *question;
    struct request request;
    struct loaded_trace *loaded; // or NULL
    struct answer answer;
    struct scope *tables_scope; // NULL until the tables are asked for
    const struct weft_table *tables;
    size_t table_count;
};

struct weft_session {
    struct budget budget;
    struct weft_settings settings;
    struct scope *scope;                      // owns the paths
    const char *const *paths;                 // up to a NULL
    const struct rank_digester *digest_ranks; // see struct request
    struct loaded_trace *latest;              // or NULL
    struct weft_answer *answers;
};

// It returns WEFT_OK, or another status after setting the error.
typedef enum weft_status session_task(void *context, struct error *error);

// Runs a task in one of the session's scopes, turns a stop into an error, and leaves the session
// ready for the next call. A NULL scope is one that there was no memory for.
bool session_run(struct weft_session *session, struct scope *scope, session_task *task,
                 void *context, struct weft_error *error);

// The status and the sentence for work that was stopped.
struct weft_error session_explain_stop(enum stop_cause cause);

// How many threads to use when asked for that many, or for 0.
unsigned session_choose_jobs(int64_t wanted);
