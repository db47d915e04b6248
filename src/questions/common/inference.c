#include "questions/common/inference.h"

#include "questions/common/spread.h"
#include "questions/common/steps.h"
#include "read/vocabulary/inference.h"

const char *const batch_stage_names[BATCH_STAGE_COUNT] = {[STAGE_PREFILL] = "prefill",
                                                          [STAGE_DECODE] = "decode",
                                                          [STAGE_MIXED] = "mixed",
                                                          [STAGE_IDLE] = "idle"};

static const struct column stage_columns[] = {
    COLUMN_OF(stage_row, stage, "prefill, decode, mixed, idle or all", AS_WORD, HEADED("stage", 0)),
    COLUMN_OF(stage_row, step_count, "of the source with the most", AS_COUNT, HEADED("steps", 0)),
    COLUMN_OF(stage_row, duration_ns, "of those steps; for all, with the time between them",
              AS_DURATION, HEADED("took", 0)),
    COLUMN_OF(stage_row, median_step_ns, "of one step", AS_DURATION, HEADED("median step", 1)),
    COLUMN_OF(stage_row, median_batch, "of requests", AS_COUNT, HEADED("median batch", 2)),
    COLUMN_OF(stage_row, tokens, "if every step says", AS_COUNT, OR_NULL, HEADED("tokens", 0)),
    COLUMN_OF(stage_row, tokens_per_second, "over that duration", AS_REAL, OR_NULL),
    NAMED_COLUMN(NULL, stage_row, shown_rate, NULL, AS_COUNT, OR_NULL, HEADED("tokens/s", 0)),
};

const struct table_type stage_row_type =
    TABLE_TYPE(stage_row, "inference_stage", stage_columns, "an engine's steps of one stage");

static double rate_of(int64_t tokens, int64_t duration_ns) {
    return tokens == UNKNOWN || duration_ns <= 0
               ? (double)NAN
               : (double)tokens * (double)SECOND / (double)duration_ns;
}

static int64_t round_rate(double rate) {
    return isnan(rate) ? UNKNOWN : llround(fmin(rate, 9e18));
}

struct step_load inference_load(const struct trace *trace, uint32_t span, int64_t step_ns) {
    struct inference_batch batch =
        span == NO_INDEX ? NO_BATCH
                         : vocabulary_batch(trace_text(trace, trace_span_label(trace, span)->name));
    double rate = rate_of(batch.tokens, step_ns);
    return (struct step_load){
        .batch = batch, .tokens_per_second = rate, .shown_rate = round_rate(rate)};
}

struct stage_tally {
    ARRAY(int64_t) durations_ns, requests;
    int64_t duration_ns, tokens;
};

static void tally_step(struct stage_tally *tally, struct inference_batch batch, int64_t step_ns) {
    array_push(tally->durations_ns, step_ns);
    array_push(tally->requests, batch.requests);
    tally->duration_ns = add_saturating(tally->duration_ns, step_ns);
    tally->tokens = tally->tokens == UNKNOWN || batch.tokens == UNKNOWN
                        ? UNKNOWN
                        : add_saturating(tally->tokens, batch.tokens);
}

static void add_row(stage_rows *rows, const char *stage, struct stage_tally *tally) {
    size_t count = tally->durations_ns.count;
    if (count == 0) {
        return;
    }
    double rate = rate_of(tally->tokens, tally->duration_ns);
    array_push(*rows, (struct stage_row){
                          .stage = stage,
                          .step_count = (int64_t)count,
                          .duration_ns = tally->duration_ns,
                          .median_step_ns = spread_measure(tally->durations_ns.items, count).p50_ns,
                          .median_batch = spread_measure(tally->requests.items, count).p50_ns,
                          .tokens = tally->tokens,
                          .tokens_per_second = rate,
                          .shown_rate = round_rate(rate)});
    array_free(tally->durations_ns);
    array_free(tally->requests);
}

// An unfinished step's time is only a lower bound.
static bool is_measured(const struct selection *selection, const struct step *step) {
    const struct trace *trace = selection->trace;
    return inference_load(trace, step->span, UNKNOWN).batch.requests != UNKNOWN &&
           !(trace->spans.flags[step->span] & SPAN_UNFINISHED) &&
           selection->has_track[trace_span_track(trace, step->span)] &&
           selection_has_time(selection, step->source, trace->spans.start_ns[step->span]);
}

// NO_INDEX if none has a step to measure.
static uint32_t find_busiest_source(const struct selection *selection) {
    uint32_t busiest = NO_INDEX, source = NO_INDEX;
    size_t most = 0, count = 0;
    ARRAY_EACH (const struct step, step, selection->trace->steps) {
        count = (step->source == source ? count : 0) + is_measured(selection, step);
        source = step->source;
        if (count > most) {
            most = count;
            busiest = source;
        }
    }
    return busiest;
}

stage_rows inference_measure(const struct selection *selection) {
    stage_rows rows = {0};
    uint32_t source = find_busiest_source(selection);
    if (source == NO_INDEX) {
        return rows;
    }
    struct stage_tally stages[BATCH_STAGE_COUNT] = {0}, all = {0};
    struct interval whole = {INT64_MAX, INT64_MIN};
    step_time_array times = step_times(selection->trace);
    ARRAY_EACH (const struct step_time, time, times) {
        if (time->step.source != source || !is_measured(selection, &time->step)) {
            continue;
        }
        struct step_load load = inference_load(selection->trace, time->step.span, UNKNOWN);
        if (load.batch.stage != STAGE_UNKNOWN) {
            tally_step(&stages[load.batch.stage], load.batch, time->duration_ns);
        }
        tally_step(&all, load.batch, time->duration_ns);
        whole = (struct interval){smaller(whole.start_ns, time->paced.start_ns),
                                  larger(whole.end_ns, time->paced.end_ns)};
    }
    array_free(times);
    for (size_t stage = 0; stage < BATCH_STAGE_COUNT; stage++) {
        add_row(&rows, batch_stage_names[stage], &stages[stage]);
    }
    all.duration_ns = whole.end_ns - whole.start_ns;
    add_row(&rows, "all", &all);
    return rows;
}

void inference_describe(stage_rows rows, struct buffer *words) {
    for (size_t index = 0; index + 1 < rows.count; index++) {
        const struct stage_row *row = &rows.items[index];
        buffer_printf(words, "%s%s %s step%s (%sbatch %s", index == 0 ? "Inference: " : ", ",
                      units_count(row->step_count).text, row->stage, units_plural(row->step_count),
                      row->step_count > 1 ? "median " : "", units_count(row->median_batch).text);
        if (row->tokens > 0 && row->shown_rate != UNKNOWN) {
            buffer_printf(words, ", %s tokens a second", units_count(row->shown_rate).text);
        }
        buffer_append(words, index + 2 == rows.count ? TEXT(").") : TEXT(")"));
    }
}
