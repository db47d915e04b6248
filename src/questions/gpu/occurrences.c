// Lists single GPU events or pieces of work, in the order that suits the sort of the rows.
#include "base/sort.h"
#include "questions/gpu/gpu.h"

static const char *const event_kinds[] = {
    [GPU_CONTEXT] = "context",       [GPU_CONTEXT_NAME] = "context-name",
    [GPU_ZONE_BEGIN] = "zone-begin", [GPU_ZONE_END] = "zone-end",
    [GPU_RESULT] = "gpu-time",       [GPU_CALIBRATION] = "calibration",
    [GPU_SYNC] = "time-sync",        [GPU_ANNOTATION_NAME] = "annotation-name",
    [GPU_ANNOTATION] = "annotation",
};

struct ranked_occurrence {
    const struct gpu_event *event; // or NULL for an item
    struct gpu_item item;
    uint64_t keys[3]; // smaller first
};

typedef ARRAY(struct ranked_occurrence) occurrence_ranking;

ORDER_BY(precedes, ranked_occurrence, RISING(keys[0]) RISING(keys[1]) RISING(keys[2]))

static uint64_t time_key(int64_t time_ns) {
    return (uint64_t)time_ns - (uint64_t)INT64_MIN;
}

static void order_by_time(struct ranked_occurrence *occurrence, int64_t time_ns, uint64_t sequence,
                          enum gpu_order order) {
    uint64_t reversal = order == GPU_ORDER_LAST ? UINT64_MAX : 0;
    occurrence->keys[0] = time_key(time_ns) ^ reversal;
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

static void offer_events(const struct gpu_scope *scope, struct gpu_options options,
                         occurrence_ranking *list) {
    ARRAY_EACH (const struct gpu_event, event, scope->trace->gpu.events) {
        if (has_event(scope, event)) {
            struct ranked_occurrence occurrence = {.event = event};
            order_by_time(&occurrence, event->time_ns, event->sequence, options.order);
            array_offer(*list, options.occurrence_limit, occurrence, precedes);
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

static void offer_items(const struct gpu_scope *scope, struct gpu_options options,
                        occurrence_ranking *list) {
    bool is_tail = gpu_order_is_tail(options.order);
    enum gpu_clock_side side = options.order == GPU_ORDER_CPU_TAIL ? ON_CPU : ON_GPU;
    struct item_cursor cursor = gpu_items_begin(scope);
    for (struct gpu_item item; gpu_next_item(&cursor, &item);) {
        if (!item.is_completed || (item.zone && !is_tail) || !gpu_item_matches(scope, &item) ||
            gpu_item_duration(&item, ON_GPU) < options.least_gpu_ns) {
            continue;
        }
        int64_t time_ns = item.times[ON_CPU].end_ns;
        struct ranked_occurrence occurrence = {.item = item,
                                               .keys = {item.samples[side] != SAMPLE_VALID,
                                                        ~gpu_item_duration(&item, side),
                                                        time_key(time_ns)}};
        if (!is_tail) {
            order_by_time(&occurrence, time_ns, time_key(item.times[ON_GPU].start_ns),
                          options.order);
        }
        array_offer(*list, options.occurrence_limit, occurrence, precedes);
    }
}

static struct cell only_if(bool applies, struct cell cell) {
    return applies ? cell : NULL_CELL;
}

static struct cell unsigned_if(bool applies, uint64_t number) {
    return only_if(applies, cell_of_unsigned(number));
}

static struct cell time_if(bool applies, int64_t time_ns, int64_t zero_ns) {
    return only_if(applies, cell_of_integer(add_saturating(time_ns, -zero_ns)));
}

static struct gpu_occurrence describe_event(const struct trace *trace,
                                            const struct gpu_event *event, int64_t zero_ns) {
    enum gpu_event_kind kind = event->kind;
    bool is_value = kind == GPU_ANNOTATION;
    bool has_query = gpu_kind_has_query(kind) || (is_value && event->flags & GPU_HAS_QUERY);
    bool has_name =
        event->flags & GPU_HAS_NAME &&
        (gpu_kind_names_context(kind) || kind == GPU_ZONE_BEGIN || gpu_kind_is_annotation(kind));
    bool has_ticks =
        event->flags & GPU_HAS_TICKS && (kind == GPU_CONTEXT || gpu_kind_reads_clock(kind));
    return (struct gpu_occurrence){
        .kind = event_kinds[kind],
        .time_ns = time_if(true, event->time_ns, zero_ns),
        .context = cell_of_integer(event->context),
        .query = unsigned_if(has_query, event->query),
        .thread = unsigned_if(event->thread != 0, event->thread),
        .name = has_name ? cell_of_text(trace_text(trace, event->name)) : NULL_CELL,
        .gpu_time = only_if(has_ticks, cell_of_integer(event->ticks)),
        .gpu_ns = time_if(kind == GPU_RESULT, event->converted_ns, zero_ns),
        .annotation_id = only_if(gpu_kind_is_annotation(kind), cell_of_integer(event->annotation)),
        .value = only_if(is_value, (struct cell){.type = CELL_REAL, .real = event->value}),
        .unmatched = only_if(event->flags & GPU_UNMATCHED, cell_of_flag(true)),
        .duplicate_query = only_if(event->flags & GPU_DUPLICATE_QUERY, cell_of_flag(true)),
        .duplicate_time = only_if(event->flags & GPU_DUPLICATE_RESULT, cell_of_flag(true)),
    };
}

static struct gpu_occurrence describe_item(const struct trace *trace, const struct gpu_item *item,
                                           int64_t zero_ns) {
    struct cell thread = gpu_item_thread(trace, item);
    bool has_launch = item->zone || item->host_track != NO_INDEX;
    bool has_gpu = item->samples[ON_GPU] == SAMPLE_VALID;
    bool has_cpu = item->samples[ON_CPU] == SAMPLE_VALID;
    return (struct gpu_occurrence){
        .kind = kind_of(trace, item),
        .time_ns = time_if(true, item->times[ON_CPU].end_ns, zero_ns),
        .context = gpu_item_context(trace, item),
        .query = item->zone ? cell_of_integer(item->zone->queries[0]) : NULL_CELL,
        .thread = only_if(thread.integer != 0, thread),
        .name = cell_of_text(trace_text(trace, item->name)),
        .end_query = item->zone ? cell_of_integer(item->zone->queries[1]) : NULL_CELL,
        .cpu_start_ns = time_if(has_launch, item->times[ON_CPU].start_ns, zero_ns),
        .cpu_end_ns = time_if(has_launch, item->times[ON_CPU].end_ns, zero_ns),
        .gpu_start_ns = time_if(true, item->times[ON_GPU].start_ns, zero_ns),
        .gpu_end_ns = time_if(true, item->times[ON_GPU].end_ns, zero_ns),
        .gpu_duration_ns = unsigned_if(has_gpu, gpu_item_duration(item, ON_GPU)),
        .cpu_duration_ns = unsigned_if(has_cpu, gpu_item_duration(item, ON_CPU)),
        .gpu_duration_valid = cell_of_flag(has_gpu),
        .cpu_duration_valid = cell_of_flag(has_cpu),
    };
}

gpu_occurrences gpu_occurrences_compute(const struct gpu_scope *scope, struct gpu_options options) {
    const struct trace *trace = scope->trace;
    occurrence_ranking ranking = {0};
    if (options.occurrence_limit > 0) {
        if (!gpu_order_is_tail(options.order)) {
            offer_events(scope, options, &ranking);
        }
        offer_items(scope, options, &ranking);
        array_keep_first(ranking, options.occurrence_limit, precedes);
    }
    gpu_occurrences list = {0};
    ARRAY_EACH (const struct ranked_occurrence, ranked, ranking) {
        uint32_t source = ranked->event ? ranked->event->source : ranked->item.source;
        int64_t zero_ns = options.is_on_file_clock ? 0 : trace->sources.items[source].origin_ns;
        array_push(list, ranked->event ? describe_event(trace, ranked->event, zero_ns)
                                       : describe_item(trace, &ranked->item, zero_ns));
    }
    return list;
}
