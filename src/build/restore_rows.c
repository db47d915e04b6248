#include "build/restore_rows.h"

static bool restore_whole(struct restoring *restoring, const struct trace_row *whole) {
    if (restoring->counts[TABLE_TRACE] > 0 ||
        whole->duration_ns > LATEST_TIME_NS - whole->origin_ns) {
        return false;
    }
    struct builder *builder = restoring->builder;
    restoring->whole = *whole;
    builder->trace.counts_instructions = whole->counts_instructions;
    builder->trace.gpu.faults = whole->gpu_faults;
    builder->base_ns = whole->origin_ns;
    builder_cover_event(builder, 0);
    builder_cover_time(builder, whole->duration_ns);
    return true;
}

// Its sources are never ended: they have nothing left to pair or to derive.
static bool restore_source(struct restoring *restoring, const struct source *source) {
    struct builder *builder = restoring->builder;
    const struct trace_row *whole = &restoring->whole;
    if (restoring->counts[TABLE_TRACE] == 0 || source->origin_ns > whole->origin_ns ||
        source->origin_ns < whole->origin_ns - LATEST_TIME_NS) {
        return false;
    }
    array_push(builder->trace.sources, *source);
    return true;
}

// An issue that only a later release knows still lowers the level as it should.
static void restore_issue(struct restoring *restoring, const struct health_row *row) {
    static const enum issue stand_ins[] = {[SEVERITY_NOTE] = ISSUE_UNUSED_SECTION,
                                           [SEVERITY_LOSS] = ISSUE_UNREADABLE_FILE,
                                           [SEVERITY_ERROR] = ISSUE_CORRUPT_DATA};
    const struct issue_type *type = restoring->find_issue_type(text_of(row->code));
    type = type ? type : &issue_types[stand_ins[row->severity]];
    bool is_found_again = type == &issue_types[ISSUE_PARTIAL_OVERLAP] ||
                          type == &issue_types[ISSUE_KERNEL_ENCLOSES_KERNEL];
    if (!is_found_again) {
        health_add_found(builder_health(restoring->builder),
                         (struct found_issue){type, row->tally});
    }
}

static event_id restore_id(struct builder *builder, string_id id) {
    return id == EMPTY_STRING ? NO_ID : id_of_text(&builder->id_texts, builder_text(builder, id));
}

static void restore_process(struct restoring *restoring, const struct process *process) {
    string_id name = process->name;
    struct process_draft draft = {
        .naming = {name, process->detail, name, process->detail, restoring->counts[TABLE_PROCESSES],
                   process->has_own_clock},
        .id = restore_id(restoring->builder, process->id),
        .source = process->source,
        .side = process->side,
        .own_zero_ns = 0,
        .is_used = true,
        .device_half = NO_INDEX,
    };
    array_push(restoring->builder->processes, draft);
}

// It becomes a stream with its first span on a device.
static void restore_track(struct restoring *restoring, const struct track *track) {
    struct builder *builder = restoring->builder;
    const struct process_draft *process = &builder->processes.items[track->process];
    struct track_draft draft = {
        .naming = {.name = track->name, .sort_index = restoring->counts[TABLE_TRACKS]},
        .id = restore_id(builder, track->id),
        .process = track->process,
        .kind = track->kind == TRACK_STREAM ? TRACK_THREAD : track->kind,
        .has_own_clock = process->naming.has_own_clock,
        .keeps_order = true,
        .is_used = true,
    };
    array_push(builder->tracks, draft);
}

static bool is_on_side(const struct restoring *restoring, uint32_t handle, enum side side) {
    uint32_t track;
    restore_find_span(restoring, handle, &track);
    return (restoring->builder->tracks.items[track].kind == TRACK_STREAM) == (side == SIDE_DEVICE);
}

static bool restore_step(struct restoring *restoring, const struct step *step) {
    if (!is_on_side(restoring, step->span, SIDE_HOST)) {
        return false;
    }
    uint32_t track;
    builder_mark_step(restoring->builder, restore_find_span(restoring, step->span, &track)->label,
                      step->number);
    return true;
}

static bool is_sound_end(const struct restoring *restoring, struct flow_end end) {
    uint32_t track = end.track;
    if (end.span != NO_HANDLE) {
        restore_find_span(restoring, end.span, &track);
    }
    return track == end.track;
}

static bool is_sound_zone(const struct restoring *restoring, const struct gpu_zone *zone) {
    const struct builder *builder = restoring->builder;
    if (zone->span == NO_HANDLE) {
        return true;
    }
    uint32_t track;
    uint32_t label = restore_find_span(restoring, zone->span, &track)->label;
    return gpu_zone_is_completed(zone) &&
           builder->trace.labels.items[label].kind == SPAN_DEVICE_ZONE &&
           builder->tracks.items[track].process ==
               builder->trace.gpu.contexts.items[zone->context].process;
}

static void restore_gpu_event(struct trace *trace, const struct gpu_event_row *row) {
    struct gpu_event event = row->event;
    if (event.kind == GPU_ANNOTATION || event.kind == GPU_ANNOTATION_NAME) {
        event.annotation = row->annotation;
        event.value = row->value;
    } else {
        event.ticks = row->ticks;
        event.converted_ns = row->converted_ns;
    }
    array_push(trace->gpu.events, event);
}

static bool restore_sample(struct builder *builder, const struct sample_row *row) {
    if (isfinite(row->sample.value)) {
        array_push(builder->counters.items[row->counter].samples, row->sample);
    }
    return isfinite(row->sample.value);
}

static bool restore_dispatch(struct wave_tables *tables, const struct wave_dispatch *dispatch) {
    if (!wave_dispatch_is_sound(tables, dispatch)) {
        return false;
    }
    tables->wave_count += dispatch->waves.count;
    tables->line_count += dispatch->lines.count;
    return true;
}

// For the tables whose rows the builder keeps as they are.
static bool prepare_plain_row(struct restoring *restoring, void *row) {
    struct builder *builder = restoring->builder;
    const struct cache_hits *hits = row;
    const struct flow *flow = row;
    const struct frame *frame = row;
    switch (restoring->table) {
    case TABLE_CACHE_HITS:
        return (hits->track == NO_INDEX) == (hits->time_ns == UNKNOWN);
    case TABLE_FLOWS:
        return is_sound_end(restoring, flow->from) && is_sound_end(restoring, flow->to);
    case TABLE_FRAMES:
        return frame->end_ns == UNKNOWN || frame->end_ns >= frame->start_ns;
    case TABLE_CALLS:
        return is_on_side(restoring, ((struct call *)row)->callee, SIDE_HOST);
    case TABLE_GPU_ZONES:
        return is_sound_zone(restoring, row);
    case TABLE_WAVE_DISPATCHES:
        return restore_dispatch(&builder->trace.waves, row);
    default:
        return true;
    }
}

bool restore_row(struct restoring *restoring, void *row) {
    struct builder *builder = restoring->builder;
    const struct instruction_row *instruction = row;
    switch (restoring->table) {
    case TABLE_TRACE:
        return restore_whole(restoring, row);
    case TABLE_SOURCES:
        return restore_source(restoring, row);
    case TABLE_HEALTH:
        restore_issue(restoring, row);
        return true;
    case TABLE_PROCESSES:
        restore_process(restoring, row);
        return true;
    case TABLE_TRACKS:
        restore_track(restoring, row);
        return true;
    case TABLE_LABELS:
        array_push(restoring->labels, builder_label(builder, *(struct label *)row));
        return true;
    case TABLE_STEPS:
        return restore_step(restoring, row);
    case TABLE_COUNTERS:
        array_push(builder->counters, (struct counter_draft){*(struct counter *)row});
        return true;
    case TABLE_SAMPLES:
        return restore_sample(builder, row);
    case TABLE_GPU_EVENTS:
        restore_gpu_event(&builder->trace, row);
        return true;
    case TABLE_WAVE_INSTRUCTIONS:
        array_push(builder->trace.waves.instructions, instruction->instruction);
        array_push(builder->trace.waves.types, instruction->type);
        return true;
    default:
        if (!prepare_plain_row(restoring, row)) {
            return false;
        }
        schema_append(&builder->trace, restoring->table, row, 1);
        return true;
    }
}
