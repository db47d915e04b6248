#include "sql/dump.h"

#include "questions/legacy.h"

static bool prepare(struct request *request, struct error *error) {
    (void)error;
    request->reading.arguments.keeps_all = true;
    return true;
}

// The text is for grep and its kin, so it holds nothing but events.
static bool answer_dump(struct answer *answer, struct error *error) {
    (void)error;
    answer->verdict = verdict_complete(answer->verdict, &answer->trace->health,
                                       answer->request->format == FORMAT_JSON);
    return true;
}

static void run(const struct job *job) {
    const struct trace *trace = job->selection->trace;
    struct sql_model model = {trace, request_framing(job->request)};
    struct row_stream stream = result_stream(job);
    dump_write(&model, job->selection, &stream);
    row_stream_end(&stream);
    row_stream_flush(&stream);
    row_stream_free(&stream);
    sql_model_free(&model);
}

static const struct option_type dump_options[] = {
    FORMAT_OPTION(TABLE_FORMATS),
    FILTER_OPTIONS,
    SHORT_NAMES_OPTION,
    {0},
};

LEGACY_WRITE(run)

const struct question dump_question = {
    .usage =
        {
            .name = "dump",
            .purpose = "every event, a line each",
            .description =
                "Prints every event in order of time: its time, duration, type, track, name, "
                "category and arguments. A + marks a span that never ended. A span is printed "
                "whole if any of it passes the filters.",
            .options = dump_options,
        },
    .schema = "weft.dump/1",
    .prepare = prepare,
    .answer = answer_dump,
    .write = legacy_write,
};
