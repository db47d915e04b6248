// A question, and its answer. Each question is a folder here and a line in session/questions.c.
//
// A question runs in a scope of its own, which lasts as long as its answer. So what the answer
// points to is never freed by hand, and only large working memory is worth freeing early.
#pragma once

#include "questions/page.h"
#include "table/row_stream.h"
#include "weft/analysis.h"

// Every way out renders this one result, so they cannot disagree.
struct answer {
    const struct request *request;
    // Its health, strings and unit are those of the answer. A question that reads its own inputs
    // sets it; otherwise it is the selection's. Failing while it is NULL means that the input was
    // bad, and failing later that the input lacks what was asked about.
    const struct trace *trace;
    const struct selection *selection;

    // The question fills these in. The first two start as the question's own.
    const char *schema;
    const struct table_type *type;
    const void *result;      // one row of that type, which holds the tables
    struct table main_table; // the one that CSV prints
    // Whatever it leaves unset here is taken from the trace's health.
    struct weft_verdict verdict;
};

// Where an answer is written.
struct destination {
    struct terminal terminal; // what is left in its buffer goes to the file
    FILE *file;
    const char *path; // of the file, if it is an ordinary one; or NULL
    const char *name; // for messages; may be NULL
};

struct question {
    struct usage usage;
    const char *schema;            // the first key of its JSON, such as "weft.top/1"
    const struct table_type *type; // describes the keys that follow the schema and the health
    // Any others that options make it answer with, up to a NULL. May be NULL.
    const struct table_type *const *other_types;
    bool reads_own_inputs; // as a question must if its traces need not fit in memory at once

    struct argument_choice arguments; // which of the spans' arguments to keep

    // Checks the request before anything is read, and may change how it is read. May be NULL.
    bool (*prepare)(struct request *request, struct error *error);
    bool (*answer)(struct answer *answer, struct error *error);
    // Only for rows that may be too many to hold: makes them as they are written, in place of a
    // result. Its `write_text` may then be NULL, and otherwise writes what follows the rows.
    bool (*stream)(const struct answer *answer, struct row_stream *rows, struct error *error);
    void (*write_text)(const struct answer *answer, const struct terminal *terminal);
    // Writes the question's own formats, if it has any.
    bool (*write)(const struct answer *answer, const struct destination *destination,
                  struct error *error);
    const struct page_section *page_sections; // up to one without a name; may be NULL
};

// Makes a copy of the struct the answer's result, and returns that copy.
#define answer_keep(answer, ...)                                                                   \
    (void *)((answer)->result = memory_copy(__VA_ARGS__, 1, sizeof *(__VA_ARGS__)))

// For a question that read several traces in turn: makes the answer's trace one that holds only
// their joint health, and returns it.
struct trace *answer_with_health(struct answer *answer, const struct health *health,
                                 const struct strings *strings);

// The result, as a table with one row.
struct table answer_as_table(const struct answer *answer);

// Checks that there is a trace, and prepares the request.
bool question_prepare(const struct question *question, struct request *request,
                      struct error *error);

// `trace` is NULL for a question that reads its own inputs.
bool question_answer(const struct question *question, const struct request *request,
                     const struct trace *trace, struct answer *answer, struct error *error);

// In the request's format.
bool question_write(const struct question *question, const struct answer *answer,
                    struct destination destination, struct error *error);

// For a question that streams its rows: makes them all, as the answer's table "rows".
bool question_tabulate(const struct question *question, struct answer *answer, struct error *error);

// Fills in what is unset. If the output does not hold the health, that becomes the note.
struct weft_verdict verdict_complete(struct weft_verdict verdict, const struct health *health,
                                     bool is_health_written);

// The result of a question that has only one table.
struct listing {
    struct table rows;
};

// NOLINTBEGIN(bugprone-macro-parentheses): a path of members cannot be in parentheses.
#define OMITTED_ROWS_COLUMN(tag, table)                                                            \
    NAMED_COLUMN("omitted_rows", tag, table.omitted_rows, "rows left out by --top", AS_COUNT)
// NOLINTEND(bugprone-macro-parentheses)

#define LISTING_COLUMNS(row_type, meaning)                                                         \
    COLUMN_OF(listing, rows, meaning, AS_TABLE(row_type)), OMITTED_ROWS_COLUMN(listing, rows)

void answer_with_listing(struct answer *answer, struct table rows);

// A `write_text` for those.
void listing_write_rows_as_text(const struct answer *answer, const struct terminal *terminal);

// Ends a text with the verdict on the trace, if it has any issue.
void answer_write_health(const struct answer *answer, const struct terminal *terminal);
