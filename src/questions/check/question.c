#include <inttypes.h>

#include "questions/check/ranges.h"
#include "questions/common/health_report.h"
#include "questions/question.h"

enum {
    INDENT = 7,
    KIND_WIDTH = 17,
    LEVEL_WIDTH = 13,
};

struct check {
    struct coverage coverage;
    struct table nvtx_ranges, identity;
};

static const struct column result_columns[] = {
    COLUMNS_OF(check, coverage, AS_RECORD(coverage_type)),
    COLUMN_OF(check, nvtx_ranges, "those that do not match first", AS_TABLE(range_match_type)),
    COLUMN_OF(check, identity, "what the run says of itself", AS_TABLE(identity_type)),
};

static const struct table_type result_type =
    TABLE_TYPE(check, "check", result_columns, "how far a trace can be trusted");

static bool answer_check(struct answer *answer, struct error *error) {
    (void)error;
    const struct trace *trace = answer->trace;
    struct range_matches matches = ranges_match(trace);
    struct check check = {.coverage = coverage_compute(trace),
                          .nvtx_ranges = table_of_array(range_match_type, matches.rows),
                          .identity = table_of_array(identity_type, trace->measurements.facts)};
    check.identity.strings = &trace->strings;
    answer_keep(answer, &check);
    answer->main_table = health_table_with_coverage(trace, &check.coverage);
    return true;
}

static void write_issue(const struct terminal *terminal, const struct health_entry *entry) {
    static const enum style styles[] = {[SEVERITY_NOTE] = STYLE_PLAIN,
                                        [SEVERITY_LOSS] = STYLE_WARNING,
                                        [SEVERITY_ERROR] = STYLE_BAD};
    buffer_append_byte(terminal->out, '\n');
    size_t width =
        terminal_write(terminal, styles[entry->issue.type->severity], text_of(entry->severity));
    buffer_printf(terminal->out, "%*s", (int)(INDENT - width), "");
    struct buffer words = {0};
    health_describe_issue(entry->issue, &words);
    buffer_printf(&words, " (%s), %sin %s", entry->code, entry->count > 1 ? "first " : "",
                  entry->file.bytes);
    if (entry->first_offset != UNKNOWN) {
        buffer_printf(&words, " at byte %" PRId64, entry->first_offset);
    }
    terminal_write_paragraph(terminal, INDENT, &words);
    buffer_printf(terminal->out, "%*s", INDENT, "");
    buffer_printf(&words, "%s %s", entry->message, entry->remedy);
    terminal_write_paragraph(terminal, INDENT, &words);
}

static void write_evidence(const struct terminal *terminal, enum evidence kind,
                           const struct evidence_coverage *evidence) {
    buffer_printf(terminal->out, "%-*s", KIND_WIDTH, evidence_name(kind));
    size_t width = health_write_level(terminal, evidence->level);
    buffer_printf(terminal->out, "%*s", (int)(LEVEL_WIDTH - width), "");
    struct buffer words = {0};
    buffer_printf(&words, "%s %s", evidence->reason, evidence->remedy ? evidence->remedy : "");
    terminal_write_paragraph(terminal, KIND_WIDTH + LEVEL_WIDTH, &words);
}

static void write_text(const struct answer *answer, const struct terminal *terminal) {
    const struct check *check = answer->result;
    health_write_verdict(terminal, &answer->trace->health);
    health_entries issues = health_list_issues(answer->trace);
    for (size_t index = 0; index < issues.count; index++) {
        write_issue(terminal, &issues.items[index]);
    }
    section_write_title(terminal, "Coverage");
    for (enum evidence kind = 0; kind < EVIDENCE_COUNT; kind++) {
        write_evidence(terminal, kind, &check->coverage.kinds[kind]);
    }
    section_write_table(terminal, "NVTX ranges, matched to spans by name", check->nvtx_ranges);
    section_write_table(terminal, "Identity", check->identity);
}

const struct question check_question = {
    .usage =
        {
            .name = "check",
            .purpose = "health and coverage",
            .description =
                "Lists what was lost, repaired or passed over in the trace, and which kinds of "
                "evidence it holds, each with what to do about it.",
            .options = OPTIONS(FORMAT_OPTION(TABLE_FORMATS)),
        },
    .schema = "weft.check/1",
    .type = &result_type,
    // To say how many secrets a report would withhold, and whether graphs line up with captures.
    .arguments = {.keeps_secrets = true, .keeps_operators = true},
    .answer = answer_check,
    .write_text = write_text,
};
