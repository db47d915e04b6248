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

#define ISSUE_COLUMNS                                                                              \
    COLUMN_OF(entry, code, "its name, which never changes", AS_WORD),                              \
        COLUMN_OF(entry, severity, "note, loss or error", AS_WORD),                                \
        COLUMN_OF(entry, count, "how often it was found", AS_COUNT),                               \
        COLUMN_OF(entry, message, "what it means", AS_WORD),                                       \
        COLUMN_OF(entry, remedy, "what to do about it", AS_WORD),                                  \
        COLUMN_OF(entry, first_offset, "where it was first found, after decompression", AS_NUMBER, \
                  OR_NULL),                                                                        \
        COLUMN_OF(entry, file, "in which it was first found", AS_TEXT)

static const struct column issue_columns[] = {ISSUE_COLUMNS};
static const struct column entry_columns[] = {
    ISSUE_COLUMNS, COLUMN_OF(entry, section, "issue or coverage", AS_WORD)};

static const struct table_type issue_type =
    TABLE_TYPE(entry, "issue", issue_columns, "something that was lost, repaired or passed over");

struct health_report {
    const char *level;
    struct text sentence;
    entry_array issues;
};

static const struct column report_columns[] = {
    COLUMN_OF(health_report, level, "complete, partial or invalid", AS_WORD),
    COLUMN_OF(health_report, sentence, "how far the trace can be trusted", AS_TEXT),
    COLUMN_OF(health_report, issues, "gravest first", AS_ARRAY(issue_type)),
};

static const struct table_type report_type =
    TABLE_TYPE(health_report, "health", report_columns, "the state of a trace");

struct heading {
    const char *schema;
    struct health_report health;
};

static const struct column heading_columns[] = {
    COLUMN_OF(heading, schema, "names the keys that follow, and their version", AS_WORD),
    COLUMN_OF(heading, health, "how far the answer can be trusted", AS_RECORD(report_type)),
};

const struct table_type heading_type =
    TABLE_TYPE(heading, "heading", heading_columns, "what every answer starts with");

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

struct table health_table_of_heading(const char *schema, const struct trace *trace) {
    struct buffer sentence = {0};
    health_describe(&trace->health, &sentence);
    struct heading heading = {.schema = schema,
                              .health = {.level = level_name(health_level(&trace->health)),
                                         .sentence = buffer_text(&sentence),
                                         .issues = list_issues(trace)}};
    return table_create(&heading_type, memory_copy(&heading, 1, sizeof heading), 1);
}

void health_open_json(struct json_writer *json, const char *schema, const struct trace *trace) {
    struct table heading = health_table_of_heading(schema, trace);
    json_open_object(json, NULL);
    table_write_json_members(&heading, json, 0);
}

#define COUNT_COLUMN(member) COLUMN(struct evidence_counts, member, #member, NULL, COLUMN_COUNT, 0)

static void write_counts(struct json_writer *json, const struct evidence_counts *counts) {
    static const struct column columns[] = {
        COUNT_COLUMN(tensors),           COUNT_COLUMN(tensor_uses),
        COUNT_COLUMN(allocation_events), COUNT_COLUMN(memory_samples),
        COUNT_COLUMN(observations),      COUNT_COLUMN(gradients),
        COUNT_COLUMN(gradient_families), COUNT_COLUMN(reported_totals)};
    json_open_object(json, "evidence_counts");
    table_write_json_row(&(struct table){columns, COUNT_OF(columns)}, json, counts);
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

void health_write_csv(const struct terminal *terminal, const struct trace *trace,
                      const struct coverage *coverage) {
    entry_array entries = list_issues(trace);
    for (enum evidence kind = 0; kind < EVIDENCE_COUNT; kind++) {
        const struct evidence_coverage *evidence = &coverage->kinds[kind];
        array_push(entries, (struct entry){"coverage", evidence->kind, level_name(evidence->level),
                                           evidence->reason, evidence->remedy, UNKNOWN,
                                           .first_offset = UNKNOWN});
    }
    table_write_csv(&TABLE_OF(entry_columns, entries), terminal);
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
