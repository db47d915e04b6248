// The words of a question, understood.
#pragma once

#include "questions/common/selection.h"
#include "questions/options.h"
#include "read/reader.h"

typedef ARRAY(const char *) word_array;

struct given_option {
    const struct option_type *type;
    const char *text; // empty for a flag
    int64_t number;
    size_t traces_before; // how many operands came before it
};

struct file_list;
struct request;

// Reduces each file of a job's ranks to a digest. See questions/ranks/reading.h.
struct rank_digester {
    struct digest *(*digest)(void *context, const struct request *request,
                             const struct file_list *files);
    void *context;
};

// It borrows the words, and its arrays last as long as the scope.
struct request {
    const struct usage *usage;
    word_array traces;
    ARRAY(struct given_option) given;
    unsigned jobs;
    const struct rank_digester *digest_ranks; // spreads that work over other machines; or NULL
    // These follow from the shared options. A question's `prepare` may change them.
    unsigned format; // an enum output_format, or one of the question's own
    size_t limit;    // of rows
    struct filter filter;
    struct read_options reading;
    bool shortens_names;
    bool compares_ranks; // it needs their clocks aligned, however little they differ
    const char *query;   // of SQL, or NULL
};

// Adds the words, which end with NULL, to a request that has its usage, its jobs and any traces.
// Abbreviations are refused, since a later option could make one ambiguous.
bool request_parse(struct request *request, const char *const *words, struct error *error);

// The option's declaration, or NULL.
const struct option_type *usage_find_option(const struct usage *usage, const char *name);

// These go by the last time that the option was given. Its text is NULL if it never was.
const char *request_text(const struct request *request, const char *name);
int64_t request_number(const struct request *request, const char *name, int64_t absent);

static inline bool request_has(const struct request *request, const char *name) {
    return request_text(request, name) != NULL;
}

static inline unsigned request_choice(const struct request *request, const char *name) {
    return (unsigned)request_number(request, name, 0);
}

// Of an option that takes a list, in the order given. It is empty if the option never was.
index_array request_all_choices(const struct request *request, const char *name);

// The choice as it is declared.
const char *request_chosen_word(const struct request *request, const char *name);

// The text of every time that it was given.
word_array request_all_texts(const struct request *request, const char *name);

// The traces as a shell would take them, for the commands that findings suggest.
const char *request_repeat_traces(const struct request *request);
