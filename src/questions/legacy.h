// TRANSITIONAL: lets a question that does not return a described result yet compute and print in
// its `write`. Delete this file once no question uses it.
#pragma once

#include "questions/common/health_report.h"
#include "questions/frames/frames.h"
#include "questions/gpu/scope.h"
#include "questions/question.h"
#include "table/row_stream.h"

struct job {
    const struct request *request;
    const struct selection *selection;
    struct terminal terminal;
    enum output_format format;
    FILE *file;
    bool is_shown;
    unsigned jobs;
    struct error *error;
    const char *unfinished_path;
};

static inline bool legacy_answer(struct answer *answer, struct error *error) {
    (void)answer, (void)error;
    return true;
}

#define LEGACY_WRITE(run)                                                                          \
    static bool legacy_write(const struct answer *answer, const struct destination *destination,   \
                             struct error *error) {                                                \
        run(&(struct job){answer->request, answer->selection, destination->terminal,               \
                          answer->request->format, destination->file,                              \
                          destination->terminal.is_shown, answer->request->jobs, error,            \
                          destination->path});                                                     \
        return !error->message[0];                                                                 \
    }

static inline struct json_writer result_json(const struct job *job) {
    return (struct json_writer){job->terminal.out, .indented_levels = 2,
                                .duration_unit = job->terminal.duration_unit};
}

static inline void result_write_health(const struct job *job) {
    answer_write_health(&(struct answer){.trace = job->selection->trace}, &job->terminal);
}

static inline size_t result_limit_rows(const struct job *job, struct table *table) {
    return table_limit(table, job->request->limit);
}

static inline struct row_stream result_stream(const struct job *job) {
    return (struct row_stream){job->terminal, job->file, (enum row_format)job->format};
}
