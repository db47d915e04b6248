// A critical path as tables, JSON and text.
#pragma once

#include "questions/path/path.h"
#include "table/table.h"

struct table path_table_of_steps(const path_steps *steps);
struct table path_table_of_rows(const path_rows *rows);

// An array of the segments, each with its place.
void path_write_segments_json(struct json_writer *json, const struct trace *trace,
                              const path_segments *segments);

// The step's length and parts, and where its path lies.
void path_write_overview(const struct terminal *terminal, const struct trace *trace,
                         const struct path_step *step, const path_segments *segments);
