#include "base/decimal.h"
#include "questions/diff/diff.h"

enum {
    FORMAT_MARKDOWN = FIRST_OWN_FORMAT,
    FORMAT_HTML,
};

// A bare 0.05 could mean 5% or 0.05%, so it is refused.
static bool parse_threshold(const struct request *request, double *threshold, struct error *error) {
    enum {
        PLACES = 6,
        ONE_PERCENT = 1000000,
    };
    const char *value = request_text(request, "fail-over");
    *threshold = (double)NAN;
    if (!value) {
        return true;
    }
    struct text number = text_of(value);
    bool has_sign = text_ends_with(number, TEXT("%"));
    number.length -= has_sign;
    int64_t scaled = 0;
    bool is_valid = decimal_parse(text_trim(number), PLACES, &scaled) == DECIMAL_OK &&
                    (scaled == 0 || scaled >= (has_sign ? 0 : ONE_PERCENT));
    *threshold = (double)scaled / ONE_PERCENT / 100;
    return is_valid ||
           error_set(error, "--fail-over takes a percentage, such as 5%%, not \"%s\".", value);
}

static bool prepare(struct request *request, struct error *error) {
    request->reading.arguments.keeps_all = request->format == FORMAT_HTML;
    enum diff_group group = request_choice(request, "group");
    request->reading.arguments.keeps_operators = group != DIFF_BY_NAME;
    if (request_has(request, "shapes") && group != DIFF_BY_OPERATOR) {
        return error_set(error, "--shapes splits operators, so it needs --group op.");
    }
    return parse_threshold(request, &(double){0}, error) && diff_check_operands(request, error);
}

static struct weft_verdict judge(const struct diff *diff, unsigned format) {
    struct buffer words = {0};
    buffer_printf(&words, "%s.", diff->title.bytes);
    ARRAY_EACH (const struct text, paragraph, diff->paragraphs) {
        buffer_printf(&words, "%s%s", paragraph->length > 0 ? " " : "", paragraph->bytes);
    }
    // CSV has no place for a verdict, and a page is not seen in a job's log.
    bool is_alarming = diff->gate == WEFT_GATE_FAILED || diff->reasons.count > 0;
    bool needs_note = format == FORMAT_HTML || (format == FORMAT_CSV && is_alarming);
    return (struct weft_verdict){
        .gate = diff->gate, .conclusion = words.bytes, .note = needs_note ? words.bytes : ""};
}

static bool answer_diff(struct answer *answer, struct error *error) {
    const struct request *request = answer->request;
    struct digests *digests = memory_allocate(1, sizeof *digests);
    digests->group = request_choice(request, "group");
    digests->splits_by_shapes = request_has(request, "shapes");
    struct diff *diff =
        answer_keep(answer, &(struct diff){.digests = digests, .group = digests->group});
    struct trace *last_run = memory_allocate(1, sizeof *last_run);
    if (!parse_threshold(request, &diff->threshold, error) ||
        !diff_read_runs(answer, digests, last_run, error)) {
        return false;
    }
    diff_compute(diff, answer->selection, request->jobs);
    if (request->format != FORMAT_HTML) { // only a page shows the last run itself
        trace_free(last_run);
        answer->selection = NULL;
    }
    answer->main_table = diff_tabulate(diff, request->limit);
    answer->verdict = judge(diff, request->format);
    return true;
}

// The page is not part of the library.
static bool write_markdown(const struct answer *answer, const struct destination *destination,
                           struct error *error) {
    if (answer->request->format != FORMAT_MARKDOWN) {
        return error_set(error, "only the weft program writes a page.");
    }
    diff_write_markdown(destination->terminal.out, answer->result, answer->request->limit);
    return true;
}

static const struct option_type diff_options[] = {
    FORMAT_OPTION(TABLE_FORMATS, "markdown", "html"),
    LIMIT_OPTIONS(20),
    CHOICE_OPTION("group", "KEY", "compare span names, or GPU time by this owner",
                  DIFF_GROUP_WORDS),
    FLAG_OPTION("shapes", "with --group op, split operators by their input shapes"),
    RANGE_OPTIONS,
    THREAD_OPTION,
    MATCH_OPTIONS,
    GPU_OPTIONS,
    SHORT_NAMES_OPTION,
    FRAME_SPAN_OPTION,
    MAX_SIZE_OPTION,
    FLAG_OPTION("before", "the traces that follow are runs before the change"),
    FLAG_OPTION("after", "the traces that follow are runs after it"),
    VALUED_OPTION(
        "fail-over", TAKES_TEXT, "SHARE",
        "exit with 1 if slower by more than this, such as 5%, or with 3 if that cannot be told"),
    {0},
};

const struct question diff_question = {
    .usage =
        {
            .name = "diff",
            .purpose = "compare runs, and gate CI",
            .description =
                "Says what became slower or faster, and whether by more than noise. Give two "
                "traces, or five or more runs on each side, with one trace a run. With --fail-over "
                "it is a gate, which needs the repeated runs to decide. -o diff.html writes a "
                "report with a differential flame graph.",
            .operands = "A B | --before A... --after B...",
            .options = diff_options,
        },
    .schema = "weft.diff/1",
    .type = &diff_type,
    .reads_own_inputs = true,
    .prepare = prepare,
    .answer = answer_diff,
    .write_text = diff_write_text,
    .write = write_markdown,
    .page_sections = PAGE_SECTIONS({.name = "diff",
                                    .type = &diff_section_type,
                                    .make = diff_make_section,
                                    .may_be_absent = true}),
};
