// Collects events as readers give them. The stages that make a trace of them are in draft.h.
#include "base/secret_text.h"
#include "build/draft.h"
#include "model/merge.h"

struct builder *builder_create(bool keeps_arguments) {
    struct builder *builder = memory_allocate(1, sizeof *builder);
    builder->keeps_arguments = keeps_arguments;
    builder->first_ns = INT64_MAX;
    builder->last_ns = INT64_MIN;
    builder->most_tracks = MOST_TRACKS;
    array_push(builder->trace.argument_list_ends, 0);
    array_push(builder->span_of_handle, NO_INDEX);
    return builder;
}

string_id builder_string(struct builder *builder, struct text text) {
    string_id id = strings_find(&builder->trace.strings, text);
    if (id != NO_INDEX) {
        return id;
    }
    struct buffer clean = {0};
    bool has_secret = secret_text_withhold(text, &clean);
    builder->has_withheld_texts |= has_secret;
    id = strings_intern(&builder->trace.strings, has_secret ? buffer_text(&clean) : text);
    buffer_free(&clean);
    return id;
}

string_id builder_take_spelling(struct builder *builder) {
    struct text text = buffer_text(&builder->spelling);
    builder->spelling.length = 0;
    return builder_string(builder, text);
}

string_id builder_printf(struct builder *builder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&builder->spelling, format, arguments);
    va_end(arguments);
    return builder_take_spelling(builder);
}

struct text builder_text(const struct builder *builder, string_id id) {
    return trace_text(&builder->trace, id);
}

uint32_t builder_label(struct builder *builder, struct label label) {
    return trace_intern_label(&builder->trace, &builder->labels, label);
}

string_id builder_label_name(const struct builder *builder, uint32_t label) {
    return builder->trace.labels.items[label].name;
}

struct strings *builder_id_texts(struct builder *builder) {
    return &builder->id_texts;
}

struct health *builder_health(struct builder *builder) {
    return &builder->trace.health;
}

struct wave_tables *builder_waves(struct builder *builder) {
    return &builder->trace.waves;
}

void builder_report(struct builder *builder, enum issue issue, int64_t count, int64_t offset) {
    health_add(&builder->trace.health, issue,
               (struct issue_tally){
                   .count = count, .file = builder_source(builder)->path, .first_offset = offset});
}

uint32_t builder_process(struct builder *builder, event_id id) {
    uint32_t index = map_intern(&builder->process_ids, id, 0, builder->processes.count);
    array_extend(
        builder->processes, index + 1,
        (struct process_draft){.id = id, .own_zero_ns = LATEST_TIME_NS, .device_half = NO_INDEX});
    return index;
}

// Tracks are equal if their scopes and ids are.
static uint32_t find_track(struct builder *builder, uint64_t scope, struct track_draft track) {
    uint32_t *index = map_at(&builder->track_ids, scope, track.id);
    if (*index == NO_INDEX) {
        if (builder->tracks.count == builder->most_tracks) {
            scope_stop(STOP_TRACK_LIMIT);
        }
        *index = (uint32_t)builder->tracks.count;
        track.has_own_clock = builder->processes.items[track.process].naming.has_own_clock;
        array_push(builder->tracks, track);
    }
    return *index;
}

uint32_t builder_thread(struct builder *builder, uint32_t process, event_id id) {
    return find_track(builder, map_pack(process, NO_INDEX),
                      (struct track_draft){.id = id, .process = process, .kind = TRACK_THREAD});
}

uint32_t builder_marks(struct builder *builder, uint32_t process) {
    return find_track(builder, map_pack(process, NO_INDEX),
                      (struct track_draft){.id = NO_ID, .process = process, .kind = TRACK_MARKS});
}

uint32_t builder_async_lane(struct builder *builder, uint32_t process, string_id category,
                            event_id id, bool is_local) {
    struct track_draft lane = {
        .naming.name = category, .id = id, .process = process, .kind = TRACK_ASYNC};
    return find_track(builder, map_pack(is_local ? process : NO_INDEX, category), lane);
}

struct naming *builder_process_naming(struct builder *builder, uint32_t process) {
    return &builder->processes.items[process].naming;
}

struct naming *builder_track_naming(struct builder *builder, uint32_t track) {
    return &builder->tracks.items[track].naming;
}

void builder_nest_ties_outwards(struct builder *builder, uint32_t track) {
    builder->tracks.items[track].nests_ties_outwards = true;
}

void builder_mark_step(struct builder *builder, uint32_t label, int64_t number) {
    array_extend(builder->step_of_label, label + 1, NO_INDEX);
    uint32_t *step = &builder->step_of_label.items[label];
    // A stored trace gives the number of each span, but those of a counted label all differ.
    if (*step == NO_INDEX || builder->steps.items[*step] != UNKNOWN) {
        *step = (uint32_t)builder->steps.count;
        array_push(builder->steps, number);
    }
}

void builder_add_argument(struct builder *builder, struct argument argument) {
    array_push(builder->trace.arguments, argument);
}

enum {
    RECENT_LIST_BITS = 14
};

void builder_share_arguments(struct builder *builder) {
    builder->recent_lists = memory_allocate(1 << RECENT_LIST_BITS, sizeof *builder->recent_lists);
}

// The recent list that equals the open one. If there is none, the open one takes its place.
static uint32_t find_equal_list(struct builder *builder) {
    const struct trace *trace = &builder->trace;
    size_t first = array_last(trace->argument_list_ends), count = trace->arguments.count - first;
    const struct argument *open = &trace->arguments.items[first];
    uint64_t hash = 0;
    for (size_t index = 0; index < count; index++) {
        hash = (hash + (uint64_t)open[index].value) * 0x9E3779B97F4A7C15U;
    }
    uint32_t *recent = &builder->recent_lists[hash >> (64 - RECENT_LIST_BITS)];
    struct argument_list known = trace_arguments(trace, *recent);
    if (known.count == count && memcmp(known.items, open, count * sizeof *open) == 0) {
        return *recent;
    }
    *recent = (uint32_t)trace->argument_list_ends.count;
    return NO_ARGUMENTS;
}

uint32_t builder_end_arguments(struct builder *builder) {
    struct trace *trace = &builder->trace;
    if (trace->arguments.count == array_last(trace->argument_list_ends)) {
        return NO_ARGUMENTS;
    }
    uint32_t equal = builder->recent_lists ? find_equal_list(builder) : NO_ARGUMENTS;
    if (equal != NO_ARGUMENTS) {
        trace->arguments.count = array_last(trace->argument_list_ends);
        return equal;
    }
    if (trace->arguments.count >= NO_INDEX) {
        scope_stop(STOP_ROW_LIMIT);
    }
    array_push(trace->argument_list_ends, (uint32_t)trace->arguments.count);
    return (uint32_t)trace->argument_list_ends.count - 1;
}

void builder_cover_time(struct builder *builder, int64_t time_ns) {
    builder->first_ns = smaller(builder->first_ns, time_ns);
    builder->last_ns = larger(builder->last_ns, time_ns);
}

void builder_cover_event(struct builder *builder, int64_t time_ns) {
    builder_cover_time(builder, time_ns);
    builder->has_events = true;
}

static void use_track(struct builder *builder, uint32_t track, int64_t time_ns) {
    builder_cover_event(builder, time_ns);
    builder->tracks.items[track].is_used = true;
}

uint32_t builder_span_handle(struct builder *builder) {
    array_push(builder->span_of_handle, NO_INDEX);
    return (uint32_t)builder->span_of_handle.count - 1;
}

void builder_add_span_members(struct builder *builder, uint32_t track, int64_t start_ns,
                              int64_t duration_ns, event_id correlation, uint32_t label,
                              uint32_t arguments) {
    struct track_draft *draft = &builder->tracks.items[track];
    draft->is_used = builder->has_events = true;
    if (!draft->has_own_clock) {
        builder_cover_time(builder, start_ns);
        builder_cover_time(builder, start_ns + larger(duration_ns, 0));
    }
    enum side side = span_kind_side(builder->trace.labels.items[label].kind);
    draft->has_side[SIDE_HOST] |= side == SIDE_HOST;
    draft->has_side[SIDE_DEVICE] |= side == SIDE_DEVICE;
    builder->may_have_open_spans |= duration_ns == DURATION_OPEN;
    array_push(draft->spans, (struct span_draft){.start_ns = start_ns,
                                                 .duration_ns = duration_ns,
                                                 .correlation = correlation,
                                                 .label = label,
                                                 .arguments = arguments});
}

static void add_edge(struct track_draft *track, struct edge edge) {
    edge.position = (uint32_t)track->edges.count;
    array_push(track->edges, edge);
}

void builder_begin_span(struct builder *builder, uint32_t track, struct span_draft span) {
    struct track_draft *draft = &builder->tracks.items[track];
    add_edge(draft, (struct edge){.time_ns = span.start_ns,
                                  .span = (uint32_t)draft->spans.count,
                                  .name = builder->trace.labels.items[span.label].name});
    span.duration_ns = span.duration_ns == DURATION_AT_LEAST(0) ? span.duration_ns : DURATION_OPEN;
    builder_add_span(builder, track, span);
}

void builder_end_span(struct builder *builder, uint32_t track, int64_t time_ns, string_id name,
                      uint32_t arguments) {
    builder_cover_time(builder, time_ns);
    add_edge(
        &builder->tracks.items[track],
        (struct edge){.time_ns = time_ns, .span = NO_INDEX, .name = name, .arguments = arguments});
}

void builder_add_row(struct builder *builder, enum table_id table, const void *row) {
    const struct table_type *type = schema_table(table);
    for (const struct column *column = type->columns; column < type->columns + type->column_count;
         column++) {
        if (column->unit == UNIT_TIME && !column_is_none(column, column_get(column, row))) {
            builder_cover_time(builder, column_get(column, row));
        } else if (column->type == COLUMN_ROW && column->target == TABLE_TRACKS &&
                   !column->is_optional) {
            builder->tracks.items[column_get(column, row)].is_used = true;
        }
    }
    builder->has_events = true;
    schema_append(&builder->trace, table, row);
}

void builder_add_instant(struct builder *builder, struct instant instant) {
    use_track(builder, instant.track, instant.time_ns);
    array_push(builder->trace.instants, instant);
}

void builder_add_hits(struct builder *builder, struct cache_hits hits) {
    builder_keep_source(builder);
    if (hits.track != NO_INDEX) {
        use_track(builder, hits.track, hits.time_ns);
    }
    array_push(builder->trace.hits, hits);
}

uint32_t builder_counter(struct builder *builder, uint32_t process, string_id name,
                         enum unit unit) {
    uint32_t index = map_intern(&builder->counter_names, process, name, builder->counters.count);
    array_extend(
        builder->counters, index + 1,
        (struct counter_draft){.counter = {.process = process, .name = name, .unit = unit}});
    return index;
}

void builder_add_sample(struct builder *builder, uint32_t counter, struct sample sample) {
    struct counter_draft *draft = &builder->counters.items[counter];
    builder_cover_event(builder, sample.time_ns);
    builder->processes.items[draft->counter.process].is_used = true;
    array_push(draft->samples, sample);
}

void builder_add_flow_point(struct builder *builder, struct flow_point point) {
    use_track(builder, point.track, point.time_ns);
    uint32_t process = point.is_local ? builder->tracks.items[point.track].process : NO_INDEX;
    array_push(builder->flow_points, (struct flow_point_draft){.point = point, .process = process});
}
