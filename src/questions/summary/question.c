#include "questions/question.h"
#include "questions/summary/summary.h"

static bool prepare(struct request *request, struct error *error) {
    (void)error;
    request->reading.arguments.keeps_build_details = true;
    return true;
}

static bool answer_summary(struct answer *answer, struct error *error) {
    (void)error;
    const struct request *request = answer->request;
    struct summary summary = summary_compute(
        answer->selection, (struct summary_options){.arguments = request_repeat_traces(request),
                                                    .limit = request->limit,
                                                    .jobs = request->jobs,
                                                    .gpu = request_gpu_filter(request)});
    answer_keep(answer, &summary);
    answer->main_table = summary.rows;
    return true;
}

static void write_text(const struct answer *answer, const struct terminal *terminal) {
    summary_write_text(answer->result, terminal);
}

static const struct option_type summary_options[] = {
    FORMAT_OPTION(TABLE_FORMATS),
    LIMIT_OPTIONS(5),
    FILTER_OPTIONS,
    GPU_OPTIONS,
    SHORT_NAMES_OPTION,
    {0},
};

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
    .schema = SUMMARY_SCHEMA,
    .type = &summary_type,
    .prepare = prepare,
    .answer = answer_summary,
    .write_text = write_text,
    .page_sections = summary_page_sections,
};
