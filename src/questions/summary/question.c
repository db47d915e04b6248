#include "cli/result.h"
#include "questions/summary/tables.h"
#include "questions/summary/text.h"

static bool prepare(struct request *request, struct error *error) {
    (void)error;
    request->reading.arguments.keeps_build_details = true;
    return true;
}

static void run(const struct job *job) {
    struct buffer arguments = {0};
    request_repeat_traces(job->request, &arguments);
    struct summary summary =
        summary_compute(job->selection, (struct summary_options){arguments.bytes, job->jobs,
                                                                 request_gpu_filter(job->request)});
    size_t limit = job->request->limit;
    if (job->format == FORMAT_TEXT) {
        summary_write_text(&job->terminal, &summary, limit);
    } else if (job->format == FORMAT_CSV) {
        summary_write_csv(job->terminal.out, &summary, limit, job->is_shown);
    } else {
        struct json_writer json = result_json(job);
        summary_open_json(&json, &summary, limit);
        json_close_object(&json);
    }
    summary_free(&summary);
    buffer_free(&arguments);
}

const struct command summary_command = {
    .name = "summary",
    .purpose = "health, where the time went, and the few findings worth acting on",
    .description = "Says what the trace is, how far it can be trusted, which names have the most "
                   "self time on the host and on the device, and what to look at next.",
    .options = OPTION_BIT(OPTION_SHORT_NAMES) | COMMON_OPTIONS | ROW_OPTIONS | FILTER_OPTIONS |
               GPU_OPTIONS,
    .choices = {[OPTION_FORMAT] = CHOICES(TABLE_FORMATS)},
    .default_limit = 5,
    .prepare = prepare,
    .run = run,
};
