// The beginning and end of a file's source, and the finishing of its trace.
#include "build/draft.h"
#include "model/withholding.h"

void builder_begin_source(struct builder *builder, string_id path, const char *format) {
    array_push(
        builder->trace.sources,
        (struct source){.path = path, .format = format, .rank = UNKNOWN, .world_size = UNKNOWN});
}

struct source *builder_source(struct builder *builder) {
    return &array_last(builder->trace.sources);
}

int64_t builder_first_time(const struct builder *builder) {
    return builder->first_ns <= builder->last_ns ? builder->first_ns : UNKNOWN;
}

bool builder_set_clock_base(struct builder *builder, int64_t base_ns) {
    if (base_ns < 0 || add_saturating(builder->last_ns, base_ns) > LATEST_TIME_NS) {
        return false;
    }
    builder->base_ns = base_ns;
    return true;
}

void builder_set_unit(struct builder *builder, bool counts_instructions) {
    builder->trace.counts_instructions = counts_instructions;
    builder_report(builder, ISSUE_COUNTS_INSTRUCTIONS, counts_instructions, UNKNOWN);
}

void builder_keep_source(struct builder *builder) {
    builder->has_events = true;
}

bool builder_end_source(struct builder *builder) {
    for (size_t track = 0; track < builder->tracks.count; track++) {
        pair_edges(builder, &builder->tracks.items[track]);
    }
    fold_overlaps(builder);
    decide_sides(builder);
    count_allocations(builder);
    map_free(&builder->track_ids); // it may be as large as the spans
    builder->trace.sources.count -= !builder->has_events;
    return builder->has_events;
}

static void settle_clock(struct builder *builder) {
    if (builder_first_time(builder) == UNKNOWN) {
        builder_cover_time(builder, 0); // no event has a time on the host
    }
    struct trace *trace = &builder->trace;
    trace->origin_ns = builder->first_ns + builder->base_ns;
    trace->duration_ns = builder->last_ns - builder->first_ns;
    for (size_t index = 0; index < trace->sources.count; index++) {
        trace->sources.items[index].origin_ns += builder->first_ns;
    }
}

struct trace builder_finish(struct builder *builder, unsigned jobs) {
    settle_clock(builder);
    lay_out(builder);
    place_spans(builder, jobs);
    place_rows(builder);
    place_counters(builder);
    find_steps(builder);
    link_gpu_zones(builder);
    link_measurements(builder);
    link_flows(builder, jobs);
    trace_withhold_secrets(&builder->trace, builder->has_withheld_texts);
    return builder->trace;
}
