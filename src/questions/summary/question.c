#include "questions/summary/summary.h"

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

const struct question summary_question = {
    .usage =
        {
            .name = "summary",
            .purpose = "health, where the time went, and the few findings worth acting on",
            .description =
                "Says what the trace is, how far it can be trusted, which names have the most "
                "self time on the host and on the device, and what to look at next.",
            .options = OPTIONS(FORMAT_OPTION(TABLE_FORMATS), LIMIT_OPTIONS(5), FILTER_OPTIONS,
                               GPU_OPTIONS, SHORT_NAMES_OPTION),
        },
    .schema = SUMMARY_SCHEMA,
    .type = &summary_type,
    .arguments = {WORKLOAD_ARGUMENTS, .keeps_build_details = true},
    .answer = answer_summary,
    .write_text = summary_write_text,
    .page_sections = summary_page_sections,
};
