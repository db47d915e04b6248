// The views of spans, of their arguments, and of steps.
#include <stdlib.h>

#include "base/decimal.h"
#include "questions/common/inference.h"
#include "questions/common/walk.h"
#include "sql/views.h"

static inline void keep_depth(void *model, uint32_t track, struct visit *visit) {
    (void)track;
    ((struct sql_model *)model)->depths[visit->span] = visit->depth - 1;
}

static inline void keep_self_time(void *model, uint32_t track, struct visit *visit) {
    (void)track;
    ((struct sql_model *)model)->self_ns[visit->span] = visit->self_ns;
}

static struct sql_model *measure_spans(const struct table *table) {
    struct sql_model *model = sql_model_of(table);
    if (model->self_ns) {
        return model;
    }
    const struct trace *trace = model->trace;
    model->self_ns = memory_allocate(trace->spans.count, sizeof *model->self_ns);
    model->depths = memory_allocate(trace->spans.count, sizeof *model->depths);
    struct selection everything = selection_of_everything(trace);
    walk_stack stack = {0};
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        walk_track(&everything, track, &stack, keep_depth, keep_self_time, model);
    }
    model->sets_async_apart = walk_sets_async_apart(&everything);
    return model;
}

static const struct label *label_at(const struct table *table, size_t label) {
    return &((const struct trace *)table->context)->labels.items[label];
}

// Unlike other texts, it is not null when it is empty.
static struct cell give_name(const struct table *table, size_t label) {
    return cell_of_text(trace_text(table->context, label_at(table, label)->name));
}

static struct cell give_side(const struct table *table, size_t label) {
    return cell_of_word(side_name(span_kind_side(label_at(table, label)->kind)));
}

static struct cell give_cache(const struct table *table, size_t label) {
    static const char *const words[] = {[CACHE_HIT] = "hit", [CACHE_MISS] = "miss"};
    return cell_of_word(words[label_at(table, label)->cache]);
}

static struct cell give_end(const struct table *table, size_t span) {
    return cell_of_integer(trace_span_end_ns(table->context, (uint32_t)span));
}

static struct cell give_self_time(const struct table *table, size_t span) {
    return cell_of_integer(measure_spans(table)->self_ns[span]);
}

static struct cell give_depth(const struct table *table, size_t span) {
    return cell_of_integer(measure_spans(table)->depths[span]);
}

static struct cell give_parent(const struct table *table, size_t span) {
    return cell_of_index(((const struct trace *)table->context)->spans.parent[span]);
}

static struct cell give_is_work(const struct table *table, size_t span) {
    const struct trace *trace = table->context;
    bool is_apart = measure_spans(table)->sets_async_apart &&
                    track_is_host_async(trace, trace_span_track(trace, (uint32_t)span));
    return cell_of_flag(!is_apart && label_is_work(trace_span_label(trace, (uint32_t)span)));
}

static const struct column spans[] = {
    COMPUTED_COLUMN("name", give_name, "as the file gives it", AS_TEXT, .path = "label"),
    SHOWN("label.category"),
    SHOWN("label.kind"),
    COMPUTED_COLUMN("side", give_side, "host or device", AS_WORD, .path = "label"),
    SHOWN_IN_ORDER("start_ns"),
    SHOWN("duration_ns"),
    COMPUTED_COLUMN("end_ns", give_end, "when it ended", AS_TIME),
    COMPUTED_COLUMN("self_ns", give_self_time, "its time outside its children", AS_DURATION),
    COMPUTED_COLUMN("depth", give_depth, "0 without a parent", AS_NUMBER),
    COMPUTED_COLUMN("parent_id", give_parent, "the span that it lies in", AS_ROW(TABLE_SPANS)),
    OWNER_COLUMN("track_id", TABLE_TRACKS, track, first_span),
    SHOWN("launch"),
    SHOWN("is_unfinished"),
    SHOWN("label.role"),
    COMPUTED_COLUMN("cache", give_cache, "hit or miss", AS_WORD, .path = "label"),
    COMPUTED_COLUMN("is_work", give_is_work, "it enters shares of time", AS_FLAG),
    COMPUTED_COLUMN("operator", sql_give_operator, "the innermost around it or its launch",
                    AS_TEXT),
    COMPUTED_COLUMN("operator_id", sql_give_operator_span, "that operator, if it ran in this trace",
                    AS_ROW(TABLE_SPANS)),
    COMPUTED_COLUMN("module", sql_give_module, "the innermost module's class", AS_TEXT),
    COMPUTED_COLUMN("instance", sql_give_instance, "that module's place in the model", AS_TEXT),
    COMPUTED_COLUMN("function", sql_give_function, "the user's innermost Python function", AS_TEXT),
    COMPUTED_COLUMN("annotation", sql_give_annotation,
                    "the innermost, or the one that waits for it", AS_TEXT),
    COMPUTED_COLUMN("phase", sql_give_phase, "the part of a training step", AS_WORD),
    COMPUTED_COLUMN("work_kind", sql_give_work_kind, "what a device's work or an operator computes",
                    AS_WORD),
    COMPUTED_COLUMN("step", sql_give_step, "the number of the step that began or launched it",
                    AS_NUMBER),
};

const struct table_type spans_view = {.columns = spans, .column_count = COUNT_OF(spans)};

bool sql_follows_operators(const char *column) {
    for (const struct column *own = spans; own < spans + COUNT_OF(spans); own++) {
        if (own->name && strcmp(own->name, column) == 0) {
            return own->compute == sql_give_module || own->compute == sql_give_instance ||
                   own->compute == sql_give_function || own->compute == sql_give_phase;
        }
    }
    return false;
}

// A whole number that is too large for 64 bits stays text, which keeps all of its digits.
// Syntax: JSON.
static struct cell read_literal(struct text text) {
    if (is_digit(text.bytes[text.bytes[0] == '-']) && strpbrk(text.bytes, ".eE")) {
        char *end;
        double real = strtod(text.bytes, &end);
        if (end == text_end(text) && isfinite(real)) {
            return cell_of_real(real);
        }
    }
    if (text_equal(text, TEXT("true")) || text_equal(text, TEXT("false"))) {
        return cell_of_flag(text.bytes[0] == 't');
    }
    return text_equal(text, TEXT("null")) ? NULL_CELL : cell_of_text(text);
}

struct cell sql_argument_value(const struct trace *trace, const struct argument *argument) {
    if (argument->type == ARGUMENT_INTEGER) {
        return cell_of_integer(argument->value);
    }
    struct text text = trace_text(trace, (string_id)argument->value);
    return argument->type == ARGUMENT_STRING ? cell_of_text(text) : read_literal(text);
}

static const struct argument *argument_at(const struct table *table, size_t row) {
    struct sql_model *model = sql_model_of(table);
    return &model->trace->arguments
                .items[sql_rows_find_stored(&model->tables[TABLE_ARGUMENTS], (uint32_t)row)];
}

static struct cell give_key(const struct table *table, size_t row) {
    return cell_of_text(trace_text(table->context, argument_at(table, row)->key));
}

static struct cell give_value(const struct table *table, size_t row) {
    return sql_argument_value(table->context, argument_at(table, row));
}

#define CARRIER_COLUMN(key, table)                                                                 \
    { .name = (key), .meaning = "what carries it", AS_ROW(table), .is_owner = true }

static const struct column arguments[] = {
    COMPUTED_COLUMN("key", give_key, "nested keys are joined with dots", AS_TEXT),
    COMPUTED_COLUMN("value", give_value, "a number or a text", AS_CELL),
    CARRIER_COLUMN("span_id", TABLE_SPANS),
    CARRIER_COLUMN("instant_id", TABLE_INSTANTS),
    CARRIER_COLUMN("cache_hit_id", TABLE_CACHE_HITS),
};

const struct table_type arguments_view =
    TABLE_TYPE(argument, "arguments", arguments, "what spans, instants and cache hits carry");

static struct cell give_step_time(const struct table *table, size_t step) {
    struct sql_model *model = sql_model_of(table);
    if (model->steps.count == 0) {
        model->steps = step_times(model->trace);
    }
    return cell_of_integer(model->steps.items[step].duration_ns);
}

static struct step_load load_of_step(const struct table *table, size_t step) {
    const struct trace *trace = table->context;
    return inference_load(trace, trace->steps.items[step].span, UNKNOWN);
}

static struct cell give_stage(const struct table *table, size_t step) {
    enum batch_stage stage = load_of_step(table, step).batch.stage;
    return cell_of_word(stage == STAGE_UNKNOWN ? NULL : batch_stage_names[stage]);
}

static struct cell give_batch(const struct table *table, size_t step) {
    return cell_of_figure(load_of_step(table, step).batch.requests);
}

static struct cell give_tokens(const struct table *table, size_t step) {
    return cell_of_figure(load_of_step(table, step).batch.tokens);
}

static struct cell give_token_rate(const struct table *table, size_t step) {
    const struct trace *trace = table->context;
    int64_t step_ns = give_step_time(table, step).integer;
    return cell_of_real(
        inference_load(trace, trace->steps.items[step].span, step_ns).tokens_per_second);
}

static const struct column steps[] = {
    SHOWN("number"),
    SHOWN("span.start_ns"),
    SHOWN("span.duration_ns"),
    SHOWN("span"),
    SHOWN("source"),
    COMPUTED_COLUMN("step_ns", give_step_time, "its time, with its work on devices", AS_DURATION),
    COMPUTED_COLUMN("stage", give_stage, "of inference: prefill, decode, mixed or idle", AS_WORD),
    COMPUTED_COLUMN("batch", give_batch, "the requests in it", AS_COUNT),
    COMPUTED_COLUMN("tokens", give_tokens, "that it put through the model", AS_COUNT),
    COMPUTED_COLUMN("tokens_per_second", give_token_rate, "over its time", AS_REAL),
};

const struct table_type steps_view = {.columns = steps, .column_count = COUNT_OF(steps)};
