#include <inttypes.h>

#include "base/sort.h"
#include "build/gpu_matching.h"

#define QUERIES_A_PAGE 8

struct gpu_matcher *gpu_matcher_create(struct builder *builder,
                                       struct gpu_matcher_options options) {
    struct gpu_matcher *matcher = memory_allocate(1, sizeof *matcher);
    *matcher =
        (struct gpu_matcher){.builder = builder, .tables = &builder->trace.gpu, .options = options};
    return matcher;
}

static uint32_t find_context(struct gpu_matcher *matcher, uint32_t id) {
    uint32_t index = map_intern(&matcher->context_ids, id, 0, matcher->states.count);
    array_extend(matcher->tables->contexts, index + 1, (struct gpu_context){.id = id});
    array_extend(matcher->states, index + 1, (struct context_state){.clock = GPU_CLOCK_UNDECLARED});
    return index;
}

static uint32_t find_thread(struct gpu_matcher *matcher, uint64_t id) {
    struct builder *builder = matcher->builder;
    uint32_t track =
        builder_thread(builder, matcher->options.process, id_of_number(&builder->id_texts, id));
    uint32_t index = map_intern(&matcher->thread_ids, id, 0, matcher->tables->threads.count);
    array_extend(matcher->tables->threads, index + 1,
                 (struct gpu_thread){.id = id, .track = track});
    return index;
}

static uint32_t find_lane(struct gpu_matcher *matcher, const struct gpu_event *event) {
    uint32_t index =
        map_intern(&matcher->lane_ids, event->context, event->thread, matcher->lanes.count);
    array_extend(matcher->lanes, index + 1,
                 (struct zone_lane){.context = find_context(matcher, event->context),
                                    .thread = find_thread(matcher, event->thread),
                                    .track = NO_INDEX});
    return index;
}

static uint32_t find_site(struct gpu_matcher *matcher, struct gpu_site site) {
    uint32_t index = map_intern(&matcher->site_ids, map_pack(site.name, site.function), site.file,
                                matcher->tables->sites.count);
    array_extend(matcher->tables->sites, index + 1, site);
    return index;
}

static bool is_answered(const struct gpu_matcher *matcher, const struct binding *binding) {
    return matcher->tables->zones.items[binding->zone].flags &
           ((uint32_t)GPU_ZONE_HAS_FIRST_RESULT << binding->end);
}

// Programs number their queries in runs, so bindings are kept in pages to spare the map.
static struct binding *binding_at(struct gpu_matcher *matcher, const struct gpu_event *event) {
    size_t page = map_intern(&matcher->queries, event->context, event->query / QUERIES_A_PAGE,
                             matcher->bindings.count / QUERIES_A_PAGE);
    array_extend(matcher->bindings, (page + 1) * QUERIES_A_PAGE,
                 (struct binding){.zone = NO_INDEX});
    return &matcher->bindings.items[page * QUERIES_A_PAGE + event->query % QUERIES_A_PAGE];
}

static void bind_query(struct gpu_matcher *matcher, struct gpu_event *event, uint32_t zone,
                       uint8_t end) {
    matcher->tables->zones.items[zone].queries[end] = event->query;
    struct binding *binding = binding_at(matcher, event);
    bool is_reuse = binding->zone != NO_INDEX;
    if (!is_reuse || is_answered(matcher, binding)) {
        *binding = (struct binding){.zone = zone,
                                    .event = (uint32_t)matcher->tables->events.count,
                                    .end = end,
                                    .is_reuse = is_reuse};
    } else {
        matcher->tables->faults.duplicate_queries++;
        event->flags |= GPU_DUPLICATE_QUERY;
    }
}

// Each of these returns the context whose time range the event extends, or NO_INDEX.

static uint32_t begin_zone(struct gpu_matcher *matcher, struct gpu_record *record) {
    struct gpu_event *event = &record->event;
    if (!(event->flags & GPU_HAS_NAME)) {
        event->name = builder_string(matcher->builder, TEXT("<gpu>"));
        event->flags |= GPU_HAS_NAME;
    }
    uint32_t site = find_site(
        matcher,
        (struct gpu_site){.name = event->name, .function = record->function, .file = record->file});
    uint32_t lane_index = find_lane(matcher, event);
    struct zone_lane *lane = &matcher->lanes.items[lane_index];
    uint32_t zone = (uint32_t)matcher->tables->zones.count;
    array_push(matcher->tables->zones, (struct gpu_zone){.cpu_ns = {event->time_ns},
                                                         .context = lane->context,
                                                         .thread = lane->thread,
                                                         .site = site});
    array_push(matcher->lane_of_zone, lane_index);
    array_push(lane->open_zones, zone);
    bind_query(matcher, event, zone, 0);
    return lane->context;
}

static uint32_t end_zone(struct gpu_matcher *matcher, struct gpu_event *event) {
    uint32_t lane_index = map_get(&matcher->lane_ids, event->context, event->thread);
    struct zone_lane *lane = lane_index == NO_INDEX ? NULL : &matcher->lanes.items[lane_index];
    if (!lane || lane->open_zones.count == 0) {
        matcher->tables->faults.unmatched_ends++;
        event->flags |= GPU_UNMATCHED;
        return NO_INDEX;
    }
    uint32_t zone = lane->open_zones.items[--lane->open_zones.count];
    matcher->tables->zones.items[zone].cpu_ns[1] = event->time_ns;
    matcher->tables->zones.items[zone].flags |= GPU_ZONE_HAS_END;
    bind_query(matcher, event, zone, 1);
    return lane->context;
}

static uint32_t take_result(struct gpu_matcher *matcher, struct gpu_event *event) {
    uint32_t context = find_context(matcher, event->context);
    struct context_state *state = &matcher->states.items[context];
    matcher->tables->contexts.items[context].results++;
    const struct binding *binding = binding_at(matcher, event);
    bool is_bound = binding->zone != NO_INDEX;
    if (!is_bound || is_answered(matcher, binding)) {
        // A stray value must not teach the clock anything, so a copy converts it.
        struct gpu_clock clock = state->clock;
        event->converted_ns = gpu_clock_convert(&clock, event->ticks, event->time_ns);
        ++*(is_bound ? &matcher->tables->faults.duplicate_results
                     : &matcher->tables->faults.unmatched_results);
        event->flags |= is_bound ? GPU_DUPLICATE_RESULT : GPU_UNMATCHED;
        return context;
    }
    struct gpu_zone *zone = &matcher->tables->zones.items[binding->zone];
    event->converted_ns =
        gpu_clock_convert(&state->clock, event->ticks, zone->cpu_ns[binding->end]);
    zone->gpu_ns[binding->end] = event->converted_ns;
    zone->flags |= (uint32_t)GPU_ZONE_HAS_FIRST_RESULT << binding->end;
    state->was_unaligned |= !state->clock.is_aligned;
    return context;
}

static void set_clock(struct gpu_matcher *matcher, const struct gpu_record *record) {
    const struct gpu_event *event = &record->event;
    uint32_t context = find_context(matcher, event->context);
    struct gpu_clock *clock = &matcher->states.items[context].clock;
    if (event->kind == GPU_CALIBRATION) {
        gpu_clock_calibrate(clock, event->ticks, event->time_ns, record->elapsed_ns);
    } else if (event->kind == GPU_SYNC) {
        gpu_clock_sync(clock, event->ticks, event->time_ns);
    } else {
        gpu_clock_declare(clock, record->policy, record->period_ns, record->valid_bits);
        if ((event->flags & GPU_HAS_TICKS) || record->policy != GPU_CLOCK_INTERPOLATED) {
            gpu_clock_anchor(clock, event->ticks, event->time_ns);
            clock->is_aligned = event->flags & GPU_HAS_TICKS;
        }
    }
}

static bool sets_clock(const struct gpu_event *event) {
    return event->kind == GPU_CONTEXT || event->kind == GPU_CALIBRATION || event->kind == GPU_SYNC;
}

static uint32_t describe_context(struct gpu_matcher *matcher, const struct gpu_record *record) {
    uint32_t index = find_context(matcher, record->event.context);
    struct gpu_context *context = &matcher->tables->contexts.items[index];
    enum gpu_event_kind kind = record->event.kind;
    context->name = gpu_kind_names_context(kind) ? record->event.name : context->name;
    context->api = kind == GPU_CONTEXT ? record->api : context->api;
    context->calibrations += kind == GPU_CALIBRATION;
    context->syncs += kind == GPU_SYNC;
    return index;
}

// A series keeps the label that it had at its first value.
static struct gpu_series *find_series(struct gpu_matcher *matcher, const struct gpu_event *event) {
    uint32_t *index = map_at(&matcher->series_ids, event->context, (uint64_t)event->annotation);
    if (*index == NO_INDEX) {
        string_id label =
            event->flags & GPU_HAS_NAME
                ? event->name
                : builder_printf(matcher->builder, "context %" PRIu32 " annotation %" PRId64,
                                 event->context, event->annotation);
        *index = (uint32_t)matcher->tables->series.count;
        array_push(matcher->tables->series,
                   (struct gpu_series){.context = find_context(matcher, event->context),
                                       .label = label,
                                       .id = event->annotation,
                                       .min = event->value,
                                       .max = event->value});
    }
    return &matcher->tables->series.items[*index];
}

static void annotate(struct gpu_matcher *matcher, struct gpu_event *event) {
    string_id name =
        map_get(&matcher->annotation_names, event->context, (uint64_t)event->annotation);
    event->name = name == NO_INDEX ? EMPTY_STRING : name;
    event->flags = (event->flags & GPU_HAS_QUERY) | (name == NO_INDEX ? 0 : GPU_HAS_NAME);
    struct gpu_series *series = find_series(matcher, event);
    series->count++;
    series->min = fmin(series->min, event->value);
    series->max = fmax(series->max, event->value);
    series->last = event->value;
    time_range_add(&series->range, event->time_ns);
    matcher->tables->contexts.items[series->context].annotations++;

    const struct binding *binding = binding_at(matcher, event);
    if (binding->zone != NO_INDEX && (event->flags & GPU_HAS_QUERY)) {
        matcher->tables->zones.items[binding->zone].annotations++;
    }
    if (isfinite(event->value)) {
        uint32_t counter =
            builder_counter(matcher->builder, gpu_matcher_device(matcher, series->context),
                            series->label, UNIT_NUMBER);
        builder_add_sample(matcher->builder, counter,
                           (struct sample){event->time_ns, event->value});
    }
}

static uint32_t dispatch(struct gpu_matcher *matcher, struct gpu_record *record) {
    struct gpu_event *event = &record->event;
    switch ((enum gpu_event_kind)event->kind) {
    case GPU_ZONE_BEGIN:
        return begin_zone(matcher, record);
    case GPU_ZONE_END:
        return end_zone(matcher, event);
    case GPU_RESULT:
        return take_result(matcher, event);
    case GPU_ANNOTATION_NAME:
        *map_at(&matcher->annotation_names, event->context, (uint64_t)event->annotation) =
            event->name;
        return NO_INDEX;
    case GPU_ANNOTATION:
        annotate(matcher, event);
        return NO_INDEX;
    default:
        return describe_context(matcher, record);
    }
}

static void match(struct gpu_matcher *matcher, struct gpu_record record) {
    uint32_t context = dispatch(matcher, &record);
    if (context != NO_INDEX) {
        time_range_add(&matcher->tables->contexts.items[context].range, record.event.time_ns);
    }
    if (matcher->options.keeps_events) {
        array_push(matcher->tables->events, record.event);
    }
}

void gpu_matcher_add(struct gpu_matcher *matcher, const struct gpu_record *record) {
    if (record->event.time_ns != 0) {
        builder_cover_event(matcher->builder, record->event.time_ns);
    }
    if (matcher->options.is_deferred) {
        array_push(matcher->deferred, *record);
        return;
    }
    if (sets_clock(&record->event)) {
        set_clock(matcher, record);
    }
    match(matcher, *record);
}

ORDER_BY(is_earlier, gpu_record, RISING(event.time_ns))

// Contexts come first whatever their times, since a flight recorder restates them late.
static void match_deferred(struct gpu_matcher *matcher) {
    array_sort(matcher->deferred, is_earlier);
    const struct gpu_record *records = matcher->deferred.items;
    for (size_t index = 0; index < matcher->deferred.count; index++) {
        if (records[index].event.kind == GPU_CONTEXT) {
            struct gpu_record declaration = records[index];
            declaration.event.flags = 0;
            set_clock(matcher, &declaration);
        }
    }
    for (size_t index = 0; index < matcher->deferred.count; index++) {
        const struct gpu_event *event = &records[index].event;
        if (sets_clock(event) && (event->kind != GPU_CONTEXT || (event->flags & GPU_HAS_TICKS))) {
            uint32_t context = find_context(matcher, event->context);
            gpu_clock_anchor(&matcher->states.items[context].clock, event->ticks, event->time_ns);
        }
    }
    for (size_t index = 0; index < matcher->deferred.count; index++) {
        match(matcher, records[index]);
    }
    array_free(matcher->deferred);
}

static void count_unanswered_reuses(struct gpu_matcher *matcher) {
    ARRAY_EACH (const struct binding, binding, matcher->bindings) {
        if (binding->is_reuse && !is_answered(matcher, binding)) {
            matcher->tables->faults.duplicate_queries++;
            if (matcher->options.keeps_events) {
                matcher->tables->events.items[binding->event].flags |= GPU_DUPLICATE_QUERY;
            }
        }
    }
}

static int64_t report_faults(struct gpu_matcher *matcher) {
    struct builder *builder = matcher->builder;
    struct gpu_faults faults = matcher->tables->faults;
    int64_t incomplete = 0;
    for (size_t zone = 0; zone < matcher->tables->zones.count; zone++) {
        incomplete += !gpu_zone_is_completed(&matcher->tables->zones.items[zone]);
    }
    builder_report(builder, ISSUE_MISSING_GPU_RESULT, incomplete, UNKNOWN);
    builder_report(builder, ISSUE_UNMATCHED_END, faults.unmatched_ends, UNKNOWN);
    builder_report(builder, ISSUE_UNMATCHED_GPU_RESULT, faults.unmatched_results, UNKNOWN);
    builder_report(builder, ISSUE_DUPLICATE_GPU_QUERY, faults.duplicate_queries, UNKNOWN);
    builder_report(builder, ISSUE_DUPLICATE_GPU_RESULT, faults.duplicate_results, UNKNOWN);
    ARRAY_EACH (const struct context_state, state, matcher->states) {
        builder_report(builder, ISSUE_GUESSED_COUNTER_WIDTH, state->clock.guessed_wraps, UNKNOWN);
    }
    return incomplete + faults.unmatched_ends + faults.unmatched_results;
}

int64_t gpu_matcher_finish(struct gpu_matcher *matcher) {
    match_deferred(matcher);
    count_unanswered_reuses(matcher);
    gpu_matcher_add_spans(matcher);
    // These grow with the zones. The scope frees the rest.
    array_free(matcher->bindings);
    array_free(matcher->lane_of_zone);
    map_free(&matcher->queries);
    return report_faults(matcher);
}
