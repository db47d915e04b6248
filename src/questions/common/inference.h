// The batches of an inference engine's steps, and how fast their tokens went.
#pragma once

#include "model/batches.h"
#include "questions/common/selection.h"
#include "table/table.h"

struct step_load {
    struct inference_batch batch;
    double tokens_per_second; // or NaN
    int64_t shown_rate;       // the same in whole tokens, for text
};

// Of the step that the span marks, if it took that long. Either may be absent: NO_INDEX, UNKNOWN.
struct step_load inference_load(const struct trace *trace, uint32_t span, int64_t step_ns);

extern const char *const batch_stage_names[BATCH_STAGE_COUNT];

// For a row with a `struct step_load load`.
#define STEP_LOAD_COLUMNS(tag)                                                                     \
    NAMED_COLUMN("stage", tag, load.batch.stage, "of an inference step",                           \
                 AS_CHOICE(batch_stage_names), OR_NULL, HEADED("stage", 0)),                       \
        NAMED_COLUMN("batch", tag, load.batch.requests, "the requests in it", AS_COUNT, OR_NULL,   \
                     HEADED("batch", 0)),                                                          \
        NAMED_COLUMN("tokens", tag, load.batch.tokens, "that it put through the model", AS_COUNT,  \
                     OR_NULL, HEADED("tokens", 0)),                                                \
        NAMED_COLUMN("tokens_per_second", tag, load.tokens_per_second, "over the step's time",     \
                     AS_REAL, OR_NULL),                                                            \
        NAMED_COLUMN(NULL, tag, load.shown_rate, NULL, AS_COUNT, OR_NULL, HEADED("tokens/s", 0))

// The steps of one stage, or of all.
struct stage_row {
    const char *stage;
    int64_t step_count, duration_ns, median_step_ns;
    int64_t median_batch;
    int64_t tokens; // UNKNOWN unless every step says
    double tokens_per_second;
    int64_t shown_rate;
};

typedef ARRAY(struct stage_row) stage_rows;

extern const struct table_type stage_row_type;

#define STAGE_ROWS_COLUMN(tag)                                                                     \
    COLUMN_OF(tag, inference, "an engine's steps by stage, then all; empty without such steps",    \
              AS_ARRAY(stage_row_type))

// A row for each stage among the steps that start in the selection, and then one for all of them,
// whose time includes that between the steps. Ranks may share their tokens, so only the source with
// the most steps counts.
stage_rows inference_measure(const struct selection *selection);

// Appends a sentence, unless there are no rows.
void inference_describe(stage_rows rows, struct buffer *words);
