#include "questions/gpu/occurrences.h"

#include "base/sort.h"

static const char *const event_kinds[] = {
    [GPU_CONTEXT] = "context",       [GPU_CONTEXT_NAME] = "context-name",
    [GPU_ZONE_BEGIN] = "zone-begin", [GPU_ZONE_END] = "zone-end",
    [GPU_RESULT] = "gpu-time",       [GPU_CALIBRATION] = "calibration",
    [GPU_SYNC] = "time-sync",        [GPU_ANNOTATION_NAME] = "annotation-name",
    [GPU_ANNOTATION] = "annotation",
};

static bool precedes(const void *left_item, const void *right_item) {
    const struct gpu_occurrence *left = left_item;
    const struct gpu_occurrence *right = right_item;
    size_t key = 0;
    while (key < COUNT_OF(left->keys) - 1 && left->keys[key] == right->keys[key]) {
        key++;
    }
    return left->keys[key] < right->keys[key];
}

static uint64_t time_key(int64_t time_ns) {
    return (uint64_t)time_ns - (uint64_t)INT64_MIN;
}

static void order_by_time(struct gpu_occurrence *occurrence, uint64_t sequence,
                          enum gpu_order order) {
    uint64_t reversal = order == GPU_ORDER_LAST ? UINT64_MAX : 0;
    occurrence->keys[0] = time_key(occurrence->time_ns) ^ reversal;
    occurrence->keys[1] = sequence ^ reversal;
}

static bool has_event(const struct gpu_scope *scope, const struct gpu_event *event) {
    struct interval window = scope->filter.window;
    int64_t origin_ns = scope->trace->sources.items[event->source].origin_ns;
    return gpu_scope_has_context(scope, event->context) &&
           gpu_scope_has_thread(scope, event->thread, NO_INDEX) &&
           event->time_ns >= window.start_ns && event->time_ns <= window.end_ns &&
           (!scope->selection->is_timed ||
            selection_has_time(scope->selection, event->source,
                               add_saturating(event->time_ns, -origin_ns))) &&
           (!scope->selection->filter.match ||
            selection_matches(scope->selection, text_of(event_kinds[event->kind])) ||
            selection_matches(scope->selection, trace_text(scope->trace, event->name)));
}

static void offer_events(const struct gpu_scope *scope, enum gpu_order order, size_t limit,
                         gpu_occurrences *list) {
    for (size_t index = 0; index < scope->trace->gpu.events.count; index++) {
        const struct gpu_event *event = &scope->trace->gpu.events.items[index];
        if (has_event(scope, event)) {
            struct gpu_occurrence occurrence = {event_kinds[event->kind], event->time_ns, event};
            order_by_time(&occurrence, event->sequence, order);
            array_offer(*list, limit, occurrence, precedes);
        }
    }
}

static const char *kind_of(const struct trace *trace, const struct gpu_item *item) {
    enum span_kind kind = item->zone ? SPAN_DEVICE_ZONE : trace_span_label(trace, item->span)->kind;
    return kind == SPAN_KERNEL   ? "kernel"
           : kind == SPAN_COPY   ? "copy"
           : kind == SPAN_MEMSET ? "memset"
                                 : "zone";
}

static void offer_items(const struct gpu_scope *scope, struct gpu_row_options options, size_t limit,
                        gpu_occurrences *list) {
    bool is_tail = gpu_order_is_tail(options.order);
    enum gpu_clock_side side = options.order == GPU_ORDER_CPU_TAIL ? ON_CPU : ON_GPU;
    struct item_cursor cursor = gpu_items_begin(scope);
    for (struct gpu_item item; gpu_next_item(&cursor, &item);) {
        if (!item.is_completed || (item.zone && !is_tail) || !gpu_item_matches(scope, &item) ||
            gpu_item_duration(&item, ON_GPU) < options.least_gpu_ns) {
            continue;
        }
        int64_t time_ns = item.times[ON_CPU].end_ns;
        struct gpu_occurrence occurrence = {kind_of(scope->trace, &item), time_ns, .item = item,
                                            .keys = {item.samples[side] != SAMPLE_VALID,
                                                     ~gpu_item_duration(&item, side),
                                                     time_key(time_ns)}};
        if (!is_tail) {
            order_by_time(&occurrence, time_key(item.times[ON_GPU].start_ns), options.order);
        }
        array_offer(*list, limit, occurrence, precedes);
    }
}

gpu_occurrences gpu_occurrences_compute(const struct gpu_scope *scope,
                                        struct gpu_row_options options, size_t limit) {
    gpu_occurrences list = {0};
    if (limit > 0) {
        if (!gpu_order_is_tail(options.order)) {
            offer_events(scope, options.order, limit, &list);
        }
        offer_items(scope, options, limit, &list);
        array_keep_first(list, limit, precedes);
    }
    return list;
}
