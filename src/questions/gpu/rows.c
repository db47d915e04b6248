#include <inttypes.h>
#include <stdio.h>

#include "questions/gpu/tally.h"

// Part of each row's key, so that rows of different kinds never share one.
enum key_kind {
    KEY_NAME = 1,
    KEY_CONTEXT,
    KEY_DEVICE,
    KEY_THREAD,
    KEY_TRACK,
    KEY_SERIES,
};

#define KEY(kind) ((uint64_t)(kind) << 32)

static struct gpu_row *add_row(struct row_tally *tally) {
    array_push(tally->result.rows,
               (struct gpu_row){.longest_span = NO_INDEX,
                                .owner_span = NO_INDEX,
                                .values = {.min = NAN, .max = NAN, .last = NAN}});
    return &array_last(tally->result.rows);
}

struct gpu_row *tally_row(struct row_tally *tally, uint64_t first_key, uint64_t second_key) {
    uint32_t *index = map_at(&tally->row_keys, first_key, second_key);
    if (*index == NO_INDEX) {
        *index = (uint32_t)tally->result.rows.count;
        add_row(tally);
    }
    return &tally->result.rows.items[*index];
}

void tally_add_sample(struct row_tally *tally, struct gpu_row *row, enum gpu_clock_side side,
                      uint64_t duration_ns) {
    struct clock_figures *clock = &row->clocks[side];
    clock->samples++;
    clock->sum_ns = (int64_t)add_unsigned_saturating((uint64_t)clock->sum_ns, duration_ns);
    array_push(tally->samples[side],
               (struct row_sample){duration_ns, (uint32_t)(row - tally->result.rows.items)});
}

bool tally_note_item(struct row_tally *tally, struct gpu_row *row, const struct gpu_item *item) {
    const struct trace *trace = tally->scope->trace;
    tally->result.accepted_items++;
    if (row->items++ == 0) {
        row->context = gpu_item_context(trace, item);
        row->thread =
            tally->options.group == GPU_BY_CONTEXT ? NULL_CELL : gpu_item_thread(trace, item);
    }
    if (!row->whole_context) {
        time_range_add(&row->range, item->times[ON_CPU].start_ns);
        time_range_add(&row->range, item->times[ON_CPU].end_ns);
        row->annotations += item->zone ? item->zone->annotations : 0;
    }
    efficiency_add(&row->efficiency, tally->scope->costs, item->span,
                   gpu_item_duration(item, ON_GPU));
    const int64_t *durations_ns = trace->spans.duration_ns;
    bool is_longest =
        item->span != NO_INDEX && (row->longest_span == NO_INDEX ||
                                   durations_ns[item->span] > durations_ns[row->longest_span]);
    row->longest_span = is_longest ? item->span : row->longest_span;
    return is_longest;
}

static void add_item(struct row_tally *tally, struct gpu_row *row, const struct gpu_item *item) {
    tally_note_item(tally, row, item);
    row->count++;
    row->completed += item->is_completed;
    for (enum gpu_clock_side side = 0; side < CLOCK_SIDE_COUNT; side++) {
        row->clocks[side].regressions += item->samples[side] == SAMPLE_REVERSED;
        if (item->samples[side] == SAMPLE_VALID) {
            tally_add_sample(tally, row, side, gpu_item_duration(item, side));
        }
    }
}

static struct gpu_row *find_thread_row(struct row_tally *tally, const struct gpu_item *item) {
    const struct trace *trace = tally->scope->trace;
    uint64_t id = item->zone ? trace->gpu.threads.items[item->zone->thread].id : item->host_track;
    struct gpu_row *row = tally_row(tally, KEY(item->zone ? KEY_THREAD : KEY_TRACK), id);
    if (row->label.bytes) {
        return row;
    }
    struct buffer label = {0};
    if (item->zone) {
        buffer_printf(&label, "thread %" PRIu64, id);
    } else if (item->host_track == NO_INDEX) {
        buffer_append(&label, TEXT("(no launch)"));
    } else if (trace->sources.count > 1) {
        trace_describe_track(trace, item->host_track, &label);
    } else {
        buffer_printf(&label, "thread %s", trace_text(trace, trace->tracks.items[id].id).bytes);
    }
    row->label = buffer_text(&label);
    return row;
}

static struct gpu_row *find_row(struct row_tally *tally, const struct gpu_item *item) {
    const struct trace *trace = tally->scope->trace;
    if (tally->options.group == GPU_BY_THREAD) {
        return find_thread_row(tally, item);
    }
    bool is_by_device = tally->options.group == GPU_BY_CONTEXT;
    struct gpu_row *row = is_by_device ? tally_row(tally, KEY(KEY_DEVICE), item->process)
                          : tally->options.group == GPU_BY_NAME
                              ? tally_row(tally, KEY(KEY_NAME), item->name)
                              : add_row(tally);
    row->label =
        trace_text(trace, is_by_device ? trace->processes.items[item->process].name : item->name);
    return row;
}

static void tally_items(struct row_tally *tally) {
    enum gpu_group group = tally->options.group;
    struct item_cursor cursor = gpu_items_begin(tally->scope);
    for (struct gpu_item item; gpu_next_item(&cursor, &item);) {
        if ((group == GPU_BY_CONTEXT && item.zone) || !gpu_item_matches(tally->scope, &item) ||
            gpu_item_duration(&item, ON_GPU) < tally->options.least_gpu_ns) {
            continue;
        }
        struct gpu_row *row = find_row(tally, &item);
        add_item(tally, row, &item);
        if (group == GPU_BY_NOTHING) {
            row->range =
                (struct time_range){item.times[ON_CPU].start_ns, item.times[ON_CPU].end_ns};
        }
    }
}

static bool has_context(const struct gpu_scope *scope, const struct gpu_context *context) {
    const struct selection *selection = scope->selection;
    char id[16];
    snprintf(id, sizeof id, "%" PRIu32, context->id);
    return gpu_scope_has_context(scope, context->id) &&
           gpu_scope_has_range(scope, context->range) &&
           (selection_matches(selection, trace_text(scope->trace, context->name)) ||
            selection_matches(selection, trace_text(scope->trace, context->api)) ||
            selection_matches(selection, text_of(id)));
}

static void add_context_row(struct row_tally *tally, uint32_t index) {
    const struct trace *trace = tally->scope->trace;
    const struct gpu_context *context = &trace->gpu.contexts.items[index];
    struct buffer label = {0};
    buffer_printf(&label, "context %" PRIu32 "%s", context->id, context->name ? " " : "");
    buffer_append(&label, trace_text(trace, context->name));
    struct gpu_row *row = tally_row(tally, KEY(KEY_CONTEXT), index);
    row->label = buffer_text(&label);
    row->whole_context = context;
    row->context = cell_of_unsigned(context->id);
    row->annotations = context->annotations;
    row->range = context->range;
}

// A context that passes has all its zones, whatever the filters say of them.
static void tally_contexts(struct row_tally *tally) {
    const struct trace *trace = tally->scope->trace;
    for (uint32_t index = 0; index < trace->gpu.contexts.count; index++) {
        if (has_context(tally->scope, &trace->gpu.contexts.items[index])) {
            add_context_row(tally, index);
        } else {
            tally->result.rejected_groups++;
        }
    }
    for (size_t index = 0; index < trace->gpu.zones.count; index++) {
        struct gpu_item item = gpu_item_of_zone(trace, &trace->gpu.zones.items[index]);
        uint32_t row = map_get(&tally->row_keys, KEY(KEY_CONTEXT), item.zone->context);
        if (row != NO_INDEX) {
            add_item(tally, &tally->result.rows.items[row], &item);
        }
    }
}

static void tally_series(struct row_tally *tally) {
    const struct gpu_scope *scope = tally->scope;
    const struct gpu_tables *tables = &scope->trace->gpu;
    for (uint32_t index = 0; index < tables->series.count; index++) {
        const struct gpu_series *series = &tables->series.items[index];
        struct text label = trace_text(scope->trace, series->label);
        uint32_t context = tables->contexts.items[series->context].id;
        if (!gpu_scope_has_context(scope, context) || !gpu_scope_has_range(scope, series->range) ||
            !selection_matches(scope->selection, label)) {
            tally->result.rejected_groups++;
            continue;
        }
        struct gpu_row *row = tally_row(tally, KEY(KEY_SERIES), index);
        row->label = label;
        row->series = series;
        row->values.min = series->min;
        row->values.max = series->max;
        row->values.last = series->last;
        row->count = row->annotations = series->count;
        row->context = cell_of_unsigned(context);
        row->range = series->range;
    }
}

// Returns the samples, sorted within each row.
static int64_t *measure_rows(struct row_tally *tally, enum gpu_clock_side side) {
    struct gpu_rows *result = &tally->result;
    int64_t *samples_ns = memory_allocate(tally->samples[side].count, sizeof *samples_ns);
    size_t *ends = memory_allocate(result->rows.count, sizeof *ends);
    for (size_t row = 1; row < result->rows.count; row++) {
        ends[row] = ends[row - 1] + (size_t)result->rows.items[row - 1].clocks[side].samples;
    }
    ARRAY_EACH (const struct row_sample, sample, tally->samples[side]) {
        samples_ns[ends[sample->row]++] = (int64_t)sample->duration_ns;
    }
    for (size_t index = 0; index < result->rows.count; index++) {
        struct gpu_row *row = &result->rows.items[index];
        struct clock_figures *clock = &row->clocks[side];
        size_t first = ends[index] - (size_t)clock->samples;
        clock->spread = spread_measure(samples_ns + first, (size_t)clock->samples);
        clock->sum_ns = clock->samples > 0 ? clock->sum_ns : UNKNOWN;
        row->sorted_gpu_ns = side == ON_GPU ? samples_ns + first : row->sorted_gpu_ns;
    }
    memory_free(ends);
    array_free(tally->samples[side]);
    return samples_ns;
}

static void share_out(struct gpu_rows *rows) {
    double whole = 0;
    for (size_t index = 0; index < rows->rows.count; index++) {
        const struct clock_figures *clock = &rows->rows.items[index].clocks[ON_GPU];
        whole += clock->samples > 0 ? (double)(uint64_t)clock->sum_ns : 0;
    }
    ARRAY_EACH (struct gpu_row, row, rows->rows) {
        efficiency_finish(&row->efficiency);
        bool has_share = row->clocks[ON_GPU].samples > 0 && whole > 0;
        row->gpu_share =
            has_share ? (double)(uint64_t)row->clocks[ON_GPU].sum_ns / whole : (double)NAN;
    }
}

struct gpu_rows gpu_rows_compute(const struct gpu_scope *scope, struct gpu_options options) {
    struct row_tally tally = {.scope = scope, .options = options};
    if (options.group == GPU_BY_CONTEXT) {
        tally_contexts(&tally);
    } else if (options.group == GPU_BY_ANNOTATION && options.more_group_count == 0) {
        tally_series(&tally);
    }
    if (gpu_options_have_owners(&options)) {
        tally_owners(&tally);
    } else {
        tally_items(&tally);
    }
    map_free(&tally.row_keys);
    tally.result.gpu_samples_ns = measure_rows(&tally, ON_GPU);
    memory_free(measure_rows(&tally, ON_CPU));
    share_out(&tally.result);
    gpu_rows_order(&tally.result, options.order, options.row_limit);
    return tally.result;
}
