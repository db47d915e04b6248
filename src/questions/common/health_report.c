#include "questions/common/health_report.h"

#define ISSUE_COLUMNS                                                                              \
    COLUMN_OF(health_entry, code, "its name, which never changes", AS_WORD),                       \
        COLUMN_OF(health_entry, severity, "note, loss or error", AS_WORD),                         \
        COLUMN_OF(health_entry, count, "how often it was found", AS_COUNT),                        \
        COLUMN_OF(health_entry, message, "what it means", AS_WORD),                                \
        COLUMN_OF(health_entry, remedy, "what to do about it", AS_WORD),                           \
        COLUMN_OF(health_entry, first_offset, "where it was first found, after decompression",     \
                  AS_NUMBER, OR_NULL),                                                             \
        COLUMN_OF(health_entry, file, "in which it was first found", AS_TEXT)

static const struct column issue_columns[] = {ISSUE_COLUMNS};
static const struct column entry_columns[] = {
    ISSUE_COLUMNS, COLUMN_OF(health_entry, section, "issue or coverage", AS_WORD)};

static const struct table_type issue_type = TABLE_TYPE(
    health_entry, "issue", issue_columns, "something that was lost, repaired or passed over");
static const struct table_type entry_type =
    TABLE_TYPE(health_entry, "health_entry", entry_columns, "an issue, or a kind of evidence");

struct health_report {
    enum level level;
    struct text sentence;
    health_entries issues;
};

static const struct column report_columns[] = {
    COLUMN_OF(health_report, level, "complete, partial or invalid", AS_CHOICE(level_names)),
    COLUMN_OF(health_report, sentence, "how far the trace can be trusted", AS_TEXT),
    COLUMN_OF(health_report, issues, "gravest first", AS_ARRAY(issue_type)),
};

static const struct table_type report_type =
    TABLE_TYPE(health_report, "health", report_columns, "the state of a trace");

static const struct column fact_columns[] = {
    COLUMN_OF(fact, source, "the index of the source that states it", AS_NUMBER),
    COLUMN_OF(fact, key, "such as the entry point or the device", AS_STRING, HEADED("key", 0)),
    COLUMN_OF(fact, value, "as the trace has it", AS_STRING, HEADED("value", 0)),
};

const struct table_type identity_type =
    TABLE_TYPE(fact, "identity_fact", fact_columns, "something that a run says of itself");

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

health_entries health_list_issues(const struct trace *trace) {
    health_entries entries = {0};
    issue_array found = health_list(&trace->health);
    for (size_t index = 0; index < found.count; index++) {
        const struct issue_type *type = found.items[index].type;
        const struct issue_tally *tally = &found.items[index].tally;
        array_push(entries, (struct health_entry){.section = "issue",
                                                  .code = type->code,
                                                  .severity = severity_names[type->severity],
                                                  .message = type->message,
                                                  .remedy = type->remedy,
                                                  .count = tally->count,
                                                  .first_offset = tally->first_offset,
                                                  .file = trace_text(trace, tally->file),
                                                  .issue = found.items[index]});
    }
    return entries;
}

struct table health_table_of_heading(const char *schema, const struct trace *trace) {
    struct buffer sentence = {0};
    health_describe(&trace->health, &sentence);
    struct heading heading = {.schema = schema,
                              .health = {.level = health_level(&trace->health),
                                         .sentence = buffer_text(&sentence),
                                         .issues = health_list_issues(trace)}};
    return table_create(&heading_type, memory_copy(&heading, 1, sizeof heading), 1);
}

void health_open_json(struct json_writer *json, const char *schema, const struct trace *trace) {
    struct table heading = health_table_of_heading(schema, trace);
    json_open_object(json, NULL);
    table_write_json_members(&heading, json, 0);
}

struct table health_table_with_coverage(const struct trace *trace,
                                        const struct coverage *coverage) {
    health_entries entries = health_list_issues(trace);
    for (enum evidence kind = 0; kind < EVIDENCE_COUNT; kind++) {
        const struct evidence_coverage *evidence = &coverage->kinds[kind];
        array_push(entries, (struct health_entry){.section = "coverage",
                                                  .code = evidence_name(kind),
                                                  .severity = level_names[evidence->level],
                                                  .message = evidence->reason,
                                                  .remedy = evidence->remedy,
                                                  .count = UNKNOWN,
                                                  .first_offset = UNKNOWN});
    }
    return table_of_array(entry_type, entries);
}

size_t health_write_level(const struct terminal *terminal, enum level level) {
    static const enum style styles[] = {[LEVEL_COMPLETE] = STYLE_GOOD,
                                        [LEVEL_PARTIAL] = STYLE_WARNING,
                                        [LEVEL_INVALID] = STYLE_BAD,
                                        [LEVEL_UNAVAILABLE] = STYLE_FAINT};
    return terminal_write(terminal, styles[level], text_of(level_names[level]));
}

void health_write_verdict(const struct terminal *terminal, const struct health *health) {
    size_t column = terminal_write(terminal, STYLE_BOLD, TEXT("Health: "));
    column += health_write_level(terminal, health_level(health));
    buffer_append(terminal->out, TEXT(". "));
    struct buffer sentence = {0};
    health_describe(health, &sentence);
    terminal_write_paragraph(terminal, column + 2, &sentence);
}
