// Draws GPU zones as spans: a device for each context, and on it a track for each recording thread.
#include <inttypes.h>
#include <stdio.h>

#include "build/gpu_matching.h"

uint32_t gpu_matcher_device(struct gpu_matcher *matcher, uint32_t context) {
    char title[32];
    snprintf(title, sizeof title, "context %" PRIu32, matcher->tables->contexts.items[context].id);
    uint32_t device =
        builder_process(matcher->builder, id_of_text(&matcher->builder->id_texts, text_of(title)));
    matcher->builder->processes.items[device].side = SIDE_DEVICE;
    return device;
}

static void name_devices(struct gpu_matcher *matcher) {
    struct builder *builder = matcher->builder;
    for (size_t index = 0; index < matcher->tables->contexts.count; index++) {
        struct gpu_context *context = &matcher->tables->contexts.items[index];
        context->process = gpu_matcher_device(matcher, (uint32_t)index);
        struct naming *naming = builder_process_naming(builder, context->process);
        buffer_printf(&builder->spelling, "GPU context %" PRIu32 "%s", context->id,
                      context->name ? " " : "");
        buffer_append(&builder->spelling, builder_text(builder, context->name));
        naming->device_name = builder_take_spelling(builder);
        naming->device_model = context->api;
        naming->sort_index = context->id;
        naming->has_own_clock = matcher->states.items[index].was_unaligned;
    }
}

static uint32_t find_track(struct gpu_matcher *matcher, struct zone_lane *lane) {
    if (lane->track == NO_INDEX) {
        struct builder *builder = matcher->builder;
        struct gpu_thread thread = matcher->tables->threads.items[lane->thread];
        lane->track = builder_thread(builder, gpu_matcher_device(matcher, lane->context),
                                     id_of_number(&builder->id_texts, thread.id));
        string_id thread_name = builder_track_naming(builder, thread.track)->name;
        builder_track_naming(builder, lane->track)->name =
            thread_name != EMPTY_STRING
                ? builder_printf(builder, "from %s", builder_text(builder, thread_name).bytes)
                : builder_printf(builder, "from thread %" PRIu64, thread.id);
    }
    return lane->track;
}

// Why a completed zone can be no span, or ISSUE_COUNT.
static enum issue find_fault(const struct gpu_zone *zone) {
    if (zone->gpu_ns[1] < zone->gpu_ns[0]) {
        return ISSUE_NEGATIVE_DURATION;
    }
    if ((uint64_t)zone->gpu_ns[1] - (uint64_t)zone->gpu_ns[0] > LONGEST_DURATION_NS) {
        return ISSUE_DURATION_OUT_OF_RANGE;
    }
    bool is_in_range = zone->gpu_ns[0] >= EARLIEST_TIME_NS && zone->gpu_ns[1] <= LATEST_TIME_NS;
    return is_in_range ? ISSUE_COUNT : ISSUE_TIME_OUT_OF_RANGE;
}

static void add_span(struct gpu_matcher *matcher, struct gpu_zone *zone, struct zone_lane *lane) {
    struct builder *builder = matcher->builder;
    if (zone->cpu_ns[1] < zone->cpu_ns[0]) {
        builder_report(builder, ISSUE_NEGATIVE_DURATION, 1, UNKNOWN);
    }
    enum issue fault = find_fault(zone);
    if (fault != ISSUE_COUNT) {
        builder_report(builder, fault, 1, UNKNOWN);
        return;
    }
    struct label label = {.name = matcher->tables->sites.items[zone->site].name,
                          .kind = SPAN_DEVICE_ZONE};
    zone->span = builder_span_handle(builder);
    builder_add_span(builder, find_track(matcher, lane),
                     (struct span_draft){.start_ns = zone->gpu_ns[0],
                                         .duration_ns = zone->gpu_ns[1] - zone->gpu_ns[0],
                                         .correlation = handle_as_correlation(zone->span),
                                         .label = builder_label(builder, label)});
}

void gpu_matcher_add_spans(struct gpu_matcher *matcher) {
    name_devices(matcher);
    for (size_t index = 0; index < matcher->lane_of_zone.count; index++) {
        struct gpu_zone *zone = &matcher->tables->zones.items[index];
        if (gpu_zone_is_completed(zone)) {
            add_span(matcher, zone, &matcher->lanes.items[matcher->lane_of_zone.items[index]]);
        }
    }
}

void link_gpu_zones(struct builder *builder) {
    struct trace *trace = &builder->trace;
    ARRAY_EACH (const struct gpu_zone, zone, trace->gpu.zones) {
        if (zone->span == NO_INDEX) {
            continue;
        }
        trace->spans.flags[zone->span] |= SPAN_FROM_GPU_ZONE;
        uint32_t track = trace->gpu.threads.items[zone->thread].track;
        if (track != NO_INDEX) {
            int64_t origin_ns =
                trace->sources.items[trace->gpu.contexts.items[zone->context].source].origin_ns;
            trace->spans.launch[zone->span] =
                trace_span_at(trace, track, zone->cpu_ns[0] - origin_ns);
        }
    }
}
