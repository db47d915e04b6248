// The life of a source in the builder, and the finishing of the whole trace.
#include "build/draft.h"
#include "model/schema.h"
#include "model/withholding.h"

void builder_begin_source(struct builder *builder, string_id path, const char *format) {
    array_push(builder->trace.sources,
               (struct source){path, format, .rank = UNKNOWN, .world_size = UNKNOWN});
    array_push(builder->sources,
               (struct source_draft){.first_ns = INT64_MAX,
                                     .last_ns = INT64_MIN,
                                     .first_process = (uint32_t)builder->processes.count,
                                     .first_track = (uint32_t)builder->tracks.count});
}

struct source *builder_source(struct builder *builder) {
    return &array_last(builder->trace.sources);
}

int64_t builder_first_time(const struct builder *builder) {
    const struct source_draft *source = &array_last(builder->sources);
    return source->first_ns <= source->last_ns ? source->first_ns : UNKNOWN;
}

bool builder_set_clock_base(struct builder *builder, int64_t base_ns) {
    struct source_draft *source = &array_last(builder->sources);
    if (base_ns < 0 || add_saturating(source->last_ns, base_ns) > LATEST_TIME_NS) {
        return false;
    }
    source->shift_ns = base_ns;
    return true;
}

bool builder_set_unit(struct builder *builder, bool counts_instructions) {
    if (builder->sources.count > 1 && builder->trace.counts_instructions != counts_instructions) {
        return false;
    }
    builder->trace.counts_instructions = counts_instructions;
    builder_report(builder, ISSUE_COUNTS_INSTRUCTIONS, counts_instructions, UNKNOWN);
    return true;
}

void builder_keep_source(struct builder *builder) {
    array_last(builder->sources).has_events = true;
}

static void drop_facts(struct builder *builder) {
    struct measurement_tables *tables = &builder->trace.measurements;
    while (tables->facts.count > 0 &&
           array_last(tables->facts).source == draft_current_source(builder)) {
        tables->facts.count--;
    }
}

bool builder_end_source(struct builder *builder) {
    struct source_draft source = array_last(builder->sources);
    for (size_t track = source.first_track; track < builder->tracks.count; track++) {
        pair_edges(builder, &builder->tracks.items[track]);
    }
    fold_overlaps(builder);
    decide_sides(builder);
    count_allocations(builder);
    map_free(&builder->process_ids);
    map_free(&builder->track_ids);
    map_free(&builder->counter_names);
    if (source.has_events && source.first_ns > source.last_ns) {
        builder_cover_time(builder, 0); // none of its events has a time on the host
    }
    if (!source.has_events) {
        drop_facts(builder);
        builder->processes.count = source.first_process;
        builder->tracks.count = source.first_track;
        builder->sources.count--;
        builder->trace.sources.count--;
    }
    return source.has_events;
}

// Makes each source's shift lead to times from the trace's start.
static void settle_clocks(struct builder *builder) {
    int64_t first_ns = INT64_MAX;
    int64_t last_ns = INT64_MIN;
    for (size_t index = 0; index < builder->sources.count; index++) {
        const struct source_draft *source = &builder->sources.items[index];
        first_ns = smaller(first_ns, source->first_ns + source->shift_ns);
        last_ns = larger(last_ns, source->last_ns + source->shift_ns);
    }
    for (size_t index = 0; index < builder->sources.count; index++) {
        builder->sources.items[index].shift_ns -= first_ns;
        builder->trace.sources.items[index].origin_ns = -builder->sources.items[index].shift_ns;
        builder->trace.origin_ns = first_ns;
        builder->trace.duration_ns = last_ns - first_ns;
    }
}

static void free_builder(struct builder *builder) {
    strings_free(&builder->id_texts);
    map_free(&builder->labels);
    map_free(&builder->step_numbers);
    map_free(&builder->tensor_ids);
    map_free(&builder->family_names);
    map_free(&builder->frame_numbers);
    array_free(builder->span_of_handle);
    array_free(builder->steps);
    array_free(builder->sources);
    array_free(builder->processes);
    array_free(builder->tracks);
    array_free(builder->counters);
    array_free(builder->flow_points);
    array_free(builder->latest_open);
    array_free(builder->track_order);
    memory_free(builder);
}

struct trace builder_finish(struct builder *builder, unsigned jobs) {
    settle_clocks(builder);
    lay_out(builder);
    place_folded_lanes(builder);
    place_spans(builder, jobs);
    place_events(builder);
    place_gpu_zones(builder);
    place_frames(builder);
    place_measurements(builder);
    link_flows(builder, jobs);
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        schema_sort(&builder->trace, table);
    }
    trace_withhold_secrets(&builder->trace, builder->has_withheld_texts);
    struct trace trace = builder->trace;
    free_builder(builder);
    return trace;
}
