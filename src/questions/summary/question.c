#include "questions/summary/summary.h"

static bool answer_summary(struct answer *answer, struct error *error) {
    (void)error;
    const struct request *request = answer->request;
    struct summary summary = summary_compute(
        answer->selection,
        (struct summary_options){.arguments = request_repeat_traces(request),
                                 .limit = request->limit,
                                 .lists_minor_findings = request_has(request, "all"),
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
                "Says what bounds the run, how far the trace can be trusted, why it is slow, what "
                "to change and what that would gain. --all also lists the minor findings.",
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
