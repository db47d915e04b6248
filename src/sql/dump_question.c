#include "sql/dump.h"

#include "cli/console.h"
#include "cli/result.h"

static bool prepare(struct request *request, struct error *error) {
    (void)error;
    request->reading.arguments.keeps_all = true;
    return true;
}

static void run(const struct job *job) {
    const struct trace *trace = job->selection->trace;
    struct sql_model model = {trace, job->request->framing};
    struct row_stream stream = result_stream(job);
    dump_write(&model, job->selection, &stream);
    row_stream_end(&stream);
    row_stream_flush(&stream);
    // The text is for grep and its kin, so it holds nothing but events.
    if (job->format == FORMAT_TEXT && !stream.has_ended && health_has_issues(&trace->health)) {
        console_say_health("", &trace->health);
    }
    row_stream_free(&stream);
    sql_model_free(&model);
}

const struct command dump_command = {
    .name = "dump",
    .purpose = "every event, a line each",
    .description = "Prints every event in order of time: its time, duration, type, track, name, "
                   "category and arguments. A + marks a span that never ended. A span is printed "
                   "whole if any of it passes the filters.",
    .options = OPTION_BIT(OPTION_FORMAT) | FILTER_OPTIONS | OPTION_BIT(OPTION_SHORT_NAMES) |
               COMMON_OPTIONS,
    .choices = {[OPTION_FORMAT] = CHOICES(TABLE_FORMATS)},
    .prepare = prepare,
    .run = run,
};
