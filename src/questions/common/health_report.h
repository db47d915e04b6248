// A trace's health and identity, as every question shows them.
#pragma once

#include "questions/common/coverage.h"
#include "table/table.h"

// An issue, or in the CSV of `weft check` also a kind of evidence.
struct health_entry {
    const char *section, *code, *severity, *message, *remedy;
    int64_t count, first_offset;
    struct text file;
    struct found_issue issue;
};

typedef ARRAY(struct health_entry) health_entries;

extern const struct table_type heading_type;
extern const struct table_type identity_type; // of the model's facts

// The trace's issues, the gravest first.
health_entries health_list_issues(const struct trace *trace);

// A row for each issue and each kind of evidence.
struct table health_table_with_coverage(const struct trace *trace, const struct coverage *coverage);

// One row of heading_type, which lasts as long as the scope.
struct table health_table_of_heading(const char *schema, const struct trace *trace);

// Opens an answer's object, and writes the `schema` and `health` that all of them start with.
void health_open_json(struct json_writer *json, const char *schema, const struct trace *trace);

// Writes the level's name in its colour, and returns its width.
size_t health_write_level(const struct terminal *terminal, enum level level);

// The level and the sentence, as a paragraph.
void health_write_verdict(const struct terminal *terminal, const struct health *health);
