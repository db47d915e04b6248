// A trace's health and coverage, as every command shows them.
#pragma once

#include "questions/common/coverage.h"
#include "table/table.h"

extern const struct table_type heading_type;

// One row of that type, which lasts as long as the scope.
struct table health_table_of_heading(const char *schema, const struct trace *trace);

// Opens a command's object, and writes the `schema` and `health` that all of them start with.
void health_open_json(struct json_writer *json, const char *schema, const struct trace *trace);

void health_write_coverage_json(struct json_writer *json, const struct coverage *coverage);

// The level and the sentence, as a paragraph.
void health_write_verdict(const struct terminal *terminal, const struct health *health);

// The verdict, then each issue and each kind of evidence with what to do about it.
void health_write_text(const struct terminal *terminal, const struct trace *trace,
                       const struct coverage *coverage);

// A line for each issue and each kind of evidence.
void health_write_csv(const struct terminal *terminal, const struct trace *trace,
                      const struct coverage *coverage);
