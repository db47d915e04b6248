#include "questions/gpu/scope.h"

#include <fnmatch.h>

#include "base/decimal.h"

bool gpu_filter_names_communication(const struct gpu_filter *filter, struct text name) {
    for (size_t index = 0; index < filter->communication_count; index++) {
        const char *pattern = filter->communication[index];
        if (text_contains_ignoring_case(name, text_of(pattern)) ||
            fnmatch(pattern, name.bytes, FNM_CASEFOLD) == 0) {
            return true;
        }
    }
    return false;
}

static enum work_class classify(const struct gpu_filter *filter, const struct trace *trace,
                                const struct label *label) {
    if (!span_kind_is_device_work(label->kind)) {
        return WORK_COMPUTE;
    }
    bool communicates = label->traits & TRAIT_COMMUNICATES ||
                        gpu_filter_names_communication(filter, trace_text(trace, label->name));
    return label->traits & TRAIT_COPIES ? WORK_COPY
           : communicates               ? WORK_COMMUNICATION
                                        : WORK_COMPUTE;
}

void gpu_filter_mark_trace(const struct gpu_filter *filter, struct trace *trace) {
    trace->omits_unlaunched_work = filter->is_launched_only;
    ARRAY_EACH (struct label, label, trace->labels) {
        if (classify(filter, trace, label) == WORK_COMMUNICATION) {
            label->traits |= TRAIT_COMMUNICATES;
        }
    }
}

static bool *choose_tracks(const struct selection *selection, const char *thread) {
    struct filter filter = NO_FILTER;
    filter.thread = thread;
    filter.ignore_case = selection->filter.ignore_case;
    bool *is_chosen = memory_allocate(selection->trace->tracks.count, sizeof *is_chosen);
    selection_choose_tracks(selection->trace, &filter, is_chosen);
    return is_chosen;
}

static uint32_t *index_zones(const struct trace *trace) {
    uint32_t *zone_of_span = memory_allocate(trace->spans.count, sizeof *zone_of_span);
    for (uint32_t zone = 0; zone < trace->gpu.zones.count; zone++) {
        if (trace->gpu.zones.items[zone].span != NO_INDEX) {
            zone_of_span[trace->gpu.zones.items[zone].span] = zone;
        }
    }
    return zone_of_span;
}

struct gpu_scope gpu_scope_create(const struct selection *selection, struct gpu_filter filter) {
    const struct trace *trace = selection->trace;
    filter.is_launched_only |= trace->omits_unlaunched_work;
    struct gpu_scope scope = {
        .selection = selection,
        .trace = trace,
        .filter = filter,
        .is_chosen_track = filter.thread ? choose_tracks(selection, filter.thread) : NULL,
        .class_of_label = memory_allocate(trace->labels.count, sizeof(uint8_t)),
        .zone_of_span = trace->gpu.zones.count > 0 ? index_zones(trace) : NULL,
    };
    for (size_t index = 0; index < trace->labels.count; index++) {
        scope.class_of_label[index] =
            (uint8_t)classify(&filter, trace, &trace->labels.items[index]);
    }
    return scope;
}

bool gpu_scope_knows_thread(const struct gpu_scope *scope) {
    bool is_known = !scope->filter.thread || scope->trace->gpu.contexts.count > 0;
    for (size_t track = 0; track < scope->trace->tracks.count && !is_known; track++) {
        is_known = scope->is_chosen_track[track];
    }
    return is_known;
}

bool gpu_scope_has_context(const struct gpu_scope *scope, uint32_t id) {
    return scope->filter.context == UNKNOWN || scope->filter.context == id;
}

bool gpu_scope_has_thread(const struct gpu_scope *scope, uint64_t id, uint32_t track) {
    uint64_t wanted;
    if (!scope->filter.thread) {
        return true;
    }
    if (decimal_parse_unsigned(text_of(scope->filter.thread), &wanted)) {
        return id == wanted;
    }
    return track != NO_INDEX && scope->is_chosen_track[track];
}

bool gpu_scope_has_range(const struct gpu_scope *scope, struct time_range range) {
    struct interval window = scope->filter.window;
    return (range.last_ns == 0 || range.last_ns >= window.start_ns) &&
           (range.first_ns == 0 || range.first_ns <= window.end_ns);
}

bool gpu_scope_has_zone(const struct gpu_scope *scope, const struct gpu_zone *zone) {
    const struct gpu_tables *tables = &scope->trace->gpu;
    const struct gpu_thread *thread = &tables->threads.items[zone->thread];
    struct time_range range = {zone->cpu_ns[0], zone->cpu_ns[zone->flags & GPU_ZONE_HAS_END]};
    return gpu_scope_has_context(scope, tables->contexts.items[zone->context].id) &&
           gpu_scope_has_thread(scope, thread->id, thread->track) &&
           gpu_scope_has_range(scope, range);
}

static bool take_zone(const struct gpu_scope *scope, struct gpu_work *work) {
    const struct trace *trace = scope->trace;
    const struct gpu_zone *zone = &trace->gpu.zones.items[scope->zone_of_span[work->span]];
    int64_t origin_ns =
        trace->sources.items[trace_track_process(trace, work->track)->source].origin_ns;
    work->host = (struct interval){zone->cpu_ns[0] - origin_ns,
                                   larger(zone->cpu_ns[0], zone->cpu_ns[1]) - origin_ns};
    work->host_track = trace->gpu.threads.items[zone->thread].track;
    return gpu_scope_has_zone(scope, zone);
}

static uint32_t find_host_track(struct work_cursor *cursor, uint32_t launch) {
    const struct trace *trace = cursor->scope->trace;
    const struct track *latest = &trace->tracks.items[cursor->host_track];
    if (launch - latest->first_span >= latest->span_count) {
        cursor->host_track = trace_span_track(trace, launch);
    }
    return cursor->host_track;
}

static bool passes_filters(const struct gpu_scope *scope, const struct gpu_work *work) {
    const struct trace *trace = scope->trace;
    const struct process *device = trace_track_process(trace, work->track);
    const bool *is_chosen = scope->is_chosen_track;
    struct interval when = work->host_track == NO_INDEX ? work->device : work->host;
    int64_t origin_ns = trace->sources.items[device->source].origin_ns;
    return (!is_chosen || is_chosen[work->track] ||
            (work->host_track != NO_INDEX && is_chosen[work->host_track])) &&
           (scope->filter.context == UNKNOWN || scope->filter.context == device->number) &&
           add_saturating(when.end_ns, origin_ns) >= scope->filter.window.start_ns &&
           add_saturating(when.start_ns, origin_ns) <= scope->filter.window.end_ns;
}

static bool take_launched(struct work_cursor *cursor, struct gpu_work *work) {
    const struct gpu_scope *scope = cursor->scope;
    uint32_t launch = scope->trace->spans.launch[work->span];
    if (launch != NO_INDEX) {
        work->host = interval_of_span(scope->trace, launch);
        work->host_track = find_host_track(cursor, launch);
    }
    if (!passes_filters(scope, work)) {
        return false;
    }
    if (launch == NO_INDEX && !work->is_nested) {
        cursor->unlaunched++;
        cursor->unlaunched_ns =
            add_saturating(cursor->unlaunched_ns, work->device.end_ns - work->device.start_ns);
    }
    return launch != NO_INDEX || !scope->filter.is_launched_only;
}

static bool take_span(struct work_cursor *cursor, uint32_t track, uint32_t span,
                      struct gpu_work *work) {
    const struct gpu_scope *scope = cursor->scope;
    const struct trace *trace = scope->trace;
    uint32_t label = trace->spans.label[span];
    uint32_t parent = trace->spans.parent[span];
    *work = (struct gpu_work){
        .host = {UNKNOWN, UNKNOWN},
        .span = span,
        .track = track,
        .host_track = NO_INDEX,
        .class = scope->class_of_label[label],
        .is_nested =
            parent != NO_INDEX && trace_span_label(trace, parent)->kind == SPAN_DEVICE_ZONE,
    };
    if (!span_kind_is_device_work(trace->labels.items[label].kind) ||
        !label_is_work(&trace->labels.items[label]) ||
        !selection_clip(scope->selection, track, span, &work->device)) {
        return false;
    }
    return trace->spans.flags[span] & SPAN_FROM_GPU_ZONE ? take_zone(scope, work)
                                                         : take_launched(cursor, work);
}

bool gpu_next_work(struct work_cursor *cursor, struct gpu_work *work) {
    const struct trace *trace = cursor->scope->trace;
    const struct process *process = &trace->processes.items[cursor->process];
    for (; process->side == SIDE_DEVICE && cursor->track_offset < process->track_count;
         cursor->track_offset++, cursor->span_offset = 0) {
        uint32_t track = process->first_track + cursor->track_offset;
        const struct track *stream = &trace->tracks.items[track];
        while (cursor->scope->selection->has_track[track] &&
               cursor->span_offset < stream->span_count) {
            if (take_span(cursor, track, stream->first_span + cursor->span_offset++, work)) {
                return true;
            }
        }
    }
    return false;
}

void gpu_scope_free(struct gpu_scope *scope) {
    memory_free(scope->is_chosen_track);
    memory_free(scope->class_of_label);
    memory_free(scope->zone_of_span);
}

struct gpu_filter request_gpu_filter(const struct request *request) {
    word_array patterns = request_all_texts(request, "comm");
    struct gpu_filter filter = NO_GPU_FILTER;
    filter.is_launched_only = request_has(request, "launched-only");
    filter.communication = patterns.items;
    filter.communication_count = patterns.count;
    return filter;
}
