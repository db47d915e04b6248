#include "questions/legacy.h"
#include "questions/summary/tables.h"
#include "questions/summary/text.h"

static bool prepare(struct request *request, struct error *error) {
    (void)error;
    request->reading.arguments.keeps_build_details = true;
    return true;
}

static void run(const struct job *job) {
    struct summary summary = summary_compute(
        job->selection, (struct summary_options){request_repeat_traces(job->request), job->jobs,
                                                 request_gpu_filter(job->request)});
    size_t limit = job->request->limit;
    if (job->format == FORMAT_TEXT) {
        summary_write_text(&job->terminal, &summary, limit);
    } else if (job->format == FORMAT_CSV) {
        summary_write_csv(&job->terminal, &summary, limit);
    } else {
        struct json_writer json = result_json(job);
        summary_open_json(&json, &summary, limit);
        json_close_object(&json);
    }
    summary_free(&summary);
}

static const struct option_type summary_options[] = {
    FORMAT_OPTION(TABLE_FORMATS),
    LIMIT_OPTIONS(5),
    FILTER_OPTIONS,
    GPU_OPTIONS,
    SHORT_NAMES_OPTION,
    {0},
};

LEGACY_WRITE(run)

const struct question summary_question = {
    .usage =
        {
            .name = "summary",
            .purpose = "health, where the time went, and the few findings worth acting on",
            .description =
                "Says what the trace is, how far it can be trusted, which names have the most "
                "self time on the host and on the device, and what to look at next.",
            .options = summary_options,
        },
    .schema = "weft.summary/1",
    .prepare = prepare,
    .answer = legacy_answer,
    .write = legacy_write,
};
