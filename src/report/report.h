// The offline HTML report: the page, followed by everything that it can show of one trace.
// docs/report.md describes the payload.
#pragma once

#include "questions/frames/frames.h"
#include "questions/gpu/scope.h"
#include "questions/question.h"

struct diff;
struct ranks;

struct report_options {
    const struct request *request;
    struct frame_options framing;
    unsigned jobs;
    const struct diff *diff;   // of which the trace is a run after the change; or NULL
    const struct ranks *ranks; // on whose aligned clock the trace is; or NULL
    const char *arguments;     // that repeat the traces in a command, as in summary_options
    struct gpu_filter gpu;     // which GPU work the summary counts
    bool is_served;            // by a server that answers questions too
    int64_t max_bytes;
    const struct interval *spared; // a time that must keep its full detail; or NULL
    struct buffer *note;           // takes a sentence if detail was left out; may be NULL
};

// The options that the request gives.
struct report_options report_options_of(const struct request *request);

// The page for an answer to `diff`.
bool report_write_of_answer(FILE *file, const struct answer *answer, struct error *error);

// Writes the whole file into the empty `page`, or fails if it cannot be made to fit. The bytes are
// the same for any number of jobs.
bool report_write(struct buffer *page, const struct trace *trace, struct report_options options,
                  struct error *error);
