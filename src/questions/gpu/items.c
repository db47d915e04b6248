#include "questions/gpu/items.h"

static struct cell cell_of_id(int64_t number) {
    return number == UNKNOWN ? NULL_CELL : cell_of_unsigned((uint64_t)number);
}

struct cell gpu_item_context(const struct trace *trace, const struct gpu_item *item) {
    return item->zone ? cell_of_unsigned(trace->gpu.contexts.items[item->zone->context].id)
                      : cell_of_id(trace->processes.items[item->process].number);
}

struct cell gpu_item_thread(const struct trace *trace, const struct gpu_item *item) {
    if (item->zone) {
        return cell_of_unsigned(trace->gpu.threads.items[item->zone->thread].id);
    }
    return item->host_track == NO_INDEX ? NULL_CELL
                                        : cell_of_id(trace->tracks.items[item->host_track].number);
}

bool gpu_item_matches(const struct gpu_scope *scope, const struct gpu_item *item) {
    const struct selection *selection = scope->selection;
    const struct trace *trace = scope->trace;
    if (!selection->filter.match) {
        return true;
    }
    if (!item->zone) {
        return selection->has_label[trace->spans.label[item->span]];
    }
    const struct gpu_site *site = &trace->gpu.sites.items[item->zone->site];
    return selection_matches(selection, trace_text(trace, site->name)) ||
           selection_matches(selection, trace_text(trace, site->function)) ||
           selection_matches(selection, trace_text(trace, site->file));
}

static uint8_t state_of(struct interval time) {
    return time.end_ns >= time.start_ns ? SAMPLE_VALID : SAMPLE_REVERSED;
}

struct gpu_item gpu_item_of_zone(const struct trace *trace, const struct gpu_zone *zone) {
    struct gpu_item item = {
        .times = {{zone->gpu_ns[0], zone->gpu_ns[1]},
                  {zone->cpu_ns[0], zone->cpu_ns[zone->flags & GPU_ZONE_HAS_END]}},
        .is_completed = gpu_zone_is_completed(zone),
        .is_nested = zone->span != NO_INDEX && trace->spans.parent[zone->span] != NO_INDEX,
        .name = trace->gpu.sites.items[zone->site].name,
        .source = trace->gpu.contexts.items[zone->context].source,
        .span = zone->span,
        .zone = zone,
    };
    if (item.is_completed) {
        item.samples[ON_GPU] = state_of(item.times[ON_GPU]);
        item.samples[ON_CPU] = state_of(item.times[ON_CPU]);
    }
    return item;
}

// A zone that is no span on the host's clock is placed by when it was recorded.
static bool clip_zone(const struct selection *selection, struct gpu_item *item) {
    const struct trace *trace = selection->trace;
    int64_t origin_ns = trace->sources.items[item->source].origin_ns;
    uint32_t track = item->span == NO_INDEX ? NO_INDEX : trace_span_track(trace, item->span);
    if (track == NO_INDEX || trace_track_process(trace, track)->has_own_clock) {
        return selection_has_time(selection, item->source,
                                  item->times[ON_CPU].start_ns - origin_ns);
    }
    struct interval part;
    bool is_selected = selection_clip(selection, track, item->span, &part);
    item->times[ON_GPU] =
        (struct interval){part.start_ns + origin_ns, add_saturating(part.end_ns, origin_ns)};
    return is_selected;
}

static bool next_zone(struct item_cursor *cursor, struct gpu_item *item) {
    const struct gpu_scope *scope = cursor->scope;
    while (cursor->zone < scope->trace->gpu.zones.count) {
        const struct gpu_zone *zone = &scope->trace->gpu.zones.items[cursor->zone++];
        *item = gpu_item_of_zone(scope->trace, zone);
        if (gpu_scope_has_zone(scope, zone) &&
            (!scope->selection->is_timed || clip_zone(scope->selection, item))) {
            return true;
        }
    }
    return false;
}

static struct gpu_item item_of_work(struct item_cursor *cursor, const struct gpu_work *work) {
    const struct trace *trace = cursor->scope->trace;
    uint32_t process = cursor->work.process;
    uint32_t source = trace->processes.items[process].source;
    int64_t origin_ns = trace->sources.items[source].origin_ns;
    uint32_t launch = trace->spans.launch[work->span];
    struct interval host = launch == NO_INDEX ? work->device : work->host;
    struct gpu_item item = {
        .times = {{work->device.start_ns + origin_ns, work->device.end_ns + origin_ns},
                  {host.start_ns + origin_ns, host.end_ns + origin_ns}},
        .is_completed = !(trace->spans.flags[work->span] & SPAN_UNFINISHED),
        .is_nested = work->is_nested,
        .name = trace_span_label(trace, work->span)->name,
        .source = source,
        .span = work->span,
        .process = process,
        .host_track = work->host_track,
    };
    item.samples[ON_GPU] = item.is_completed ? SAMPLE_VALID : SAMPLE_ABSENT;
    if (item.is_completed && launch != NO_INDEX && !cursor->is_launch_counted[launch]) {
        cursor->is_launch_counted[launch] = true;
        item.samples[ON_CPU] = SAMPLE_VALID;
    }
    return item;
}

static bool next_other_work(struct item_cursor *cursor, struct gpu_item *item) {
    const struct trace *trace = cursor->scope->trace;
    while (cursor->work.process < trace->processes.count) {
        struct gpu_work work;
        if (!gpu_next_work(&cursor->work, &work)) {
            cursor->work =
                (struct work_cursor){.scope = cursor->scope, .process = cursor->work.process + 1};
        } else if (!(trace->spans.flags[work.span] & SPAN_FROM_GPU_ZONE)) {
            *item = item_of_work(cursor, &work);
            return true;
        }
    }
    return false;
}

struct item_cursor gpu_items_begin(const struct gpu_scope *scope) {
    return (struct item_cursor){.scope = scope,
                                .work = {.scope = scope},
                                .is_launch_counted =
                                    memory_allocate(scope->trace->spans.count, sizeof(bool))};
}

bool gpu_next_item(struct item_cursor *cursor, struct gpu_item *item) {
    if (next_zone(cursor, item) || next_other_work(cursor, item)) {
        return true;
    }
    memory_free(cursor->is_launch_counted);
    return false;
}
