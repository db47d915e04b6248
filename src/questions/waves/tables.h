// The result of `weft waves`.
#pragma once

#include "questions/waves/engines.h"
#include "questions/waves/rows.h"
#include "table/table.h"

struct wave_result {
    const struct wave_profile *profile;
    const struct wave_rows *rows, *waits;
    const struct wave_engines *engines;
};

// `columns` is where the table's columns are kept.
struct table waves_table_of_rows(const struct wave_result *result, const struct wave_rows *rows,
                                 struct column columns[TABLE_MAX_COLUMNS]);

// These write members of an object that is open.
void waves_write_json(struct json_writer *json, const struct wave_result *result);
void waves_write_dispatch_json(struct json_writer *json, const struct trace *trace,
                               const struct dispatch_profile *dispatch);
void waves_write_engines_json(struct json_writer *json, const struct wave_engines *engines);

void waves_write_text(const struct terminal *terminal, const struct wave_result *result);

// Each in lower case: "idle", and so on.
extern const char *const wave_state_keys[WAVE_STATE_COUNT];
