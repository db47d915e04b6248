// The summary for programs: `weft summary` as JSON or CSV, and the report's Overview.
#pragma once

#include "questions/summary/summary.h"
#include "table/table.h"

// Writes one object, with at most `rows_per_side` rows for the host and as many for the device.
// Leaves the object open.
void summary_open_json(struct json_writer *json, const struct summary *summary,
                       size_t rows_per_side);

// The rows alone.
void summary_write_csv(const struct terminal *terminal, const struct summary *summary,
                       size_t rows_per_side);
