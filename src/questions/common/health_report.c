#include "questions/common/health_report.h"

#include <inttypes.h>

// An issue, or in CSV also a kind of evidence.
struct entry {
    const char *section, *code, *severity, *message, *remedy;
    int64_t count, first_offset;
    struct text file;
    enum issue issue;
};

typedef ARRAY(struct entry) entry_array;

static const struct column entry_columns[] = {
    COLUMN(struct entry, code, "code", NULL, COLUMN_WORD, 0),
    COLUMN(struct entry, severity, "severity", NULL, COLUMN_WORD, 0),
    COLUMN(struct entry, count, "count", NULL, COLUMN_COUNT, 0),
    COLUMN(struct entry, message, "message", NULL, COLUMN_WORD, 0),
    COLUMN(struct entry, remedy, "remedy", NULL, COLUMN_WORD, 0),
    COLUMN(struct entry, first_offset, "first_offset", NULL, COLUMN_NUMBER, 0),
    COLUMN(struct entry, file, "file", NULL, COLUMN_TEXT, 0),
    COLUMN(struct entry, section, "section", NULL, COLUMN_WORD, 0),
};

static entry_array list_issues(const struct trace *trace) {
    entry_array entries = {0};
    for (enum issue issue = 0; issue < ISSUE_COUNT; issue++) {
        const struct issue_type *type = &issue_types[issue];
        const struct issue_tally *tally = &trace->health.issues[issue];
        if (tally->count > 0) {
            array_push(entries,
                       (struct entry){"issue", type->code, severity_name(type->severity),
                                      type->message, type->remedy, tally->count,
                                      tally->first_offset, trace_text(trace, tally->file), issue});
        }
    }
    return entries;
}

void health_open_json(struct json_writer *json, const char *schema, const struct trace *trace) {
    json_open_object(json, NULL);
    json_write_string(json, "schema", schema);
    json_open_object(json, "health");
    json_write_string(json, "level", level_name(health_level(&trace->health)));
    struct buffer sentence = {0};
    health_describe(&trace->health, &sentence);
    json_write_text(json, "sentence", buffer_text(&sentence));
    buffer_free(&sentence);

    entry_array issues = list_issues(trace);
    struct table table = TABLE_OF(entry_columns, issues);
    table.column_count--; // all are of one section
    table_write_json(&table, json, "issues");
    array_free(issues);
    json_close_object(json);
}

#define COUNT_COLUMN(member) COLUMN(struct evidence_counts, member, #member, NULL, COLUMN_COUNT, 0)

static void write_counts(struct json_writer *json, const struct evidence_counts *counts) {
    static const struct column columns[] = {
        COUNT_COLUMN(tensors),           COUNT_COLUMN(tensor_uses),
        COUNT_COLUMN(allocation_events), COUNT_COLUMN(memory_samples),
        COUNT_COLUMN(observations),      COUNT_COLUMN(gradients),
        COUNT_COLUMN(gradient_families), COUNT_COLUMN(reported_totals)};
    json_open_object(json, "evidence_counts");
    table_write_json_members(&(struct table){columns, COUNT_OF(columns)}, json, counts);
    json_close_object(json);
}

void health_write_coverage_json(struct json_writer *json, const struct coverage *coverage) {
    json_open_object(json, "coverage");
    for (enum evidence kind = 0; kind < EVIDENCE_COUNT; kind++) {
        const struct evidence_coverage *evidence = &coverage->kinds[kind];
        json_open_object(json, evidence->kind);
        json_write_string(json, "level", level_name(evidence->level));
        json_write_string(json, "reason", evidence->reason);
        json_write_string(json, "remedy", evidence->remedy);
        json_close_object(json);
    }
    json_close_object(json);
    write_counts(json, &coverage->counts);
}

void health_write_csv(struct buffer *out, const struct trace *trace,
                      const struct coverage *coverage, bool is_shown) {
    entry_array entries = list_issues(trace);
    for (enum evidence kind = 0; kind < EVIDENCE_COUNT; kind++) {
        const struct evidence_coverage *evidence = &coverage->kinds[kind];
        array_push(entries, (struct entry){"coverage", evidence->kind, level_name(evidence->level),
                                           evidence->reason, evidence->remedy, UNKNOWN,
                                           .first_offset = UNKNOWN});
    }
    table_write_csv(&TABLE_OF(entry_columns, entries), out, is_shown);
    array_free(entries);
}

static size_t write_level(const struct terminal *terminal, enum level level) {
    static const enum style styles[] = {STYLE_GOOD, STYLE_WARNING, STYLE_BAD, STYLE_FAINT};
    return terminal_write(terminal, styles[level], text_of(level_name(level)));
}

void health_write_verdict(const struct terminal *terminal, const struct health *health) {
    size_t column = terminal_write(terminal, STYLE_BOLD, TEXT("Health: "));
    column += write_level(terminal, health_level(health));
    buffer_append(terminal->out, TEXT(". "));
    struct buffer sentence = {0};
    health_describe(health, &sentence);
    terminal_write_paragraph(terminal, column + 2, &sentence);
}

static void write_issue(const struct terminal *terminal, const struct trace *trace,
                        const struct entry *entry) {
    static const enum style styles[] = {STYLE_PLAIN, STYLE_WARNING, STYLE_BAD};
    enum {
        INDENT = 7
    };
    buffer_append_byte(terminal->out, '\n');
    size_t width = terminal_write(terminal, styles[issue_types[entry->issue].severity],
                                  text_of(entry->severity));
    buffer_printf(terminal->out, "%*s", (int)(INDENT - width), "");
    struct buffer words = {0};
    health_describe_issue(&trace->health, entry->issue, &words);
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

static void write_evidence(const struct terminal *terminal,
                           const struct evidence_coverage *evidence) {
    enum {
        KIND_WIDTH = 17,
        LEVEL_WIDTH = 13
    };
    buffer_printf(terminal->out, "%-*s", KIND_WIDTH, evidence->kind);
    size_t width = write_level(terminal, evidence->level);
    buffer_printf(terminal->out, "%*s", (int)(LEVEL_WIDTH - width), "");
    struct buffer words = {0};
    buffer_printf(&words, "%s %s", evidence->reason, evidence->remedy ? evidence->remedy : "");
    terminal_write_paragraph(terminal, KIND_WIDTH + LEVEL_WIDTH, &words);
}

void health_write_text(const struct terminal *terminal, const struct trace *trace,
                       const struct coverage *coverage) {
    health_write_verdict(terminal, &trace->health);
    entry_array issues = list_issues(trace);
    for (size_t index = 0; index < issues.count; index++) {
        write_issue(terminal, trace, &issues.items[index]);
    }
    array_free(issues);
    buffer_append_byte(terminal->out, '\n');
    terminal_write(terminal, STYLE_BOLD, TEXT("Coverage"));
    buffer_append_byte(terminal->out, '\n');
    for (enum evidence kind = 0; kind < EVIDENCE_COUNT; kind++) {
        write_evidence(terminal, &coverage->kinds[kind]);
    }
}
