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
    const struct trace_row *whole = &restoring->whole;
    if (restoring->counts[TABLE_TRACE] == 0 || source->origin_ns > whole->origin_ns ||
        source->origin_ns < whole->origin_ns - LATEST_TIME_NS) {
        return false;
    }
    array_push(restoring->builder->trace.sources, *source);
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
        .naming = {.name = name,
                   .detail = process->detail,
                   .device_name = name,
                   .device_model = process->detail,
                   .sort_index = restoring->counts[TABLE_PROCESSES],
                   .has_own_clock = process->has_own_clock},
        .id = restore_id(restoring->builder, process->id),
        .source = process->source,
        .side = process->side,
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

static bool restore_step(struct restoring *restoring, const struct step *step) {
    if (!restore_is_on_host(restoring, step->span)) {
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

static bool restore_dispatch(struct wave_tables *tables, const struct wave_dispatch *dispatch) {
    if (!wave_dispatch_is_sound(tables, dispatch)) {
        return false;
    }
    tables->wave_count += dispatch->waves.count;
    tables->line_count += dispatch->lines.count;
    return true;
}

// The rules that need other tables than the row's own.
static bool fits_with_others(struct restoring *restoring, const void *row) {
    const struct flow *flow = row;
    switch (restoring->table) {
    case TABLE_FLOWS:
        return is_sound_end(restoring, flow->from) && is_sound_end(restoring, flow->to);
    case TABLE_CALLS:
        return restore_is_on_host(restoring, ((const struct call *)row)->callee);
    case TABLE_GPU_ZONES:
        return is_sound_zone(restoring, row);
    case TABLE_WAVE_DISPATCHES:
        return restore_dispatch(&restoring->builder->trace.waves, row);
    default:
        return true;
    }
}

// Only the tables that the builder holds as drafts have a case here.
bool restore_row(struct restoring *restoring, void *row) {
    struct builder *builder = restoring->builder;
    const struct model_table *table = model_table(restoring->table);
    const struct sample_row *sample = row;
    if ((table->is_sound && !table->is_sound(row)) || !fits_with_others(restoring, row)) {
        return false;
    }
    switch (restoring->table) {
    case TABLE_TRACE:
        return restore_whole(restoring, row);
    case TABLE_SOURCES:
        return restore_source(restoring, row);
    case TABLE_STEPS:
        return restore_step(restoring, row);
    case TABLE_HEALTH:
        restore_issue(restoring, row);
        break;
    case TABLE_PROCESSES:
        restore_process(restoring, row);
        break;
    case TABLE_TRACKS:
        restore_track(restoring, row);
        break;
    case TABLE_LABELS:
        array_push(restoring->labels, builder_label(builder, *(struct label *)row));
        break;
    case TABLE_COUNTERS:
        array_push(builder->counters, (struct counter_draft){.counter = *(struct counter *)row});
        break;
    case TABLE_SAMPLES:
        array_push(builder->counters.items[sample->counter].samples, sample->sample);
        break;
    default:
        schema_append(&builder->trace, restoring->table, row);
    }
    return true;
}
