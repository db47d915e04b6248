// A selection as a trace of its own.
#include "questions/common/selection.h"

#include "model/cut.h"

static bool has_time(const void *selection, uint32_t source, int64_t time_ns) {
    return selection_has_time(selection, source, time_ns);
}

static bool has_name(const void *selection, struct text name) {
    return selection_matches(selection, name);
}

static bool is_chosen(const struct selection *selection, uint32_t track, uint32_t span) {
    const struct spans *spans = &selection->trace->spans;
    struct interval part;
    uint32_t launch = spans->launch[span];
    return selection->has_label[spans->label[span]] &&
           (selection_clip(selection, track, span, &part) ||
            (launch != NO_INDEX &&
             selection_has_time(selection, trace_track_process(selection->trace, track)->source,
                                spans->start_ns[launch])));
}

// A zone whose clock is not the host's is placed by when it was recorded.
static void choose_unaligned_zones(const struct selection *selection, bool *has_span) {
    const struct trace *trace = selection->trace;
    ARRAY_EACH (const struct gpu_zone, zone, trace->gpu.zones) {
        if (zone->span != NO_INDEX && trace_span_has_own_clock(trace, zone->span)) {
            uint32_t source = trace->gpu.contexts.items[zone->context].source;
            has_span[zone->span] =
                selection->has_track[trace_span_track(trace, zone->span)] &&
                selection->has_label[trace->spans.label[zone->span]] &&
                selection_has_time(selection, source,
                                   zone->cpu_ns[0] - trace->sources.items[source].origin_ns);
        }
    }
}

struct trace excerpt_create(const struct selection *selection) {
    const struct trace *trace = selection->trace;
    bool *has_span = memory_allocate(trace->spans.count, sizeof *has_span);
    for (uint32_t index = 0; index < trace->tracks.count; index++) {
        const struct track *track = &trace->tracks.items[index];
        uint32_t end = track->first_span + (selection->has_track[index] ? track->span_count : 0);
        for (uint32_t span = track->first_span; span < end; span++) {
            has_span[span] = is_chosen(selection, index, span);
        }
    }
    choose_unaligned_zones(selection, has_span);
    for (uint32_t span = 0; span < trace->spans.count; span++) {
        if (has_span[span] && trace->spans.launch[span] != NO_INDEX) {
            has_span[trace->spans.launch[span]] = true;
        }
    }
    struct cut_choice choice = {.has_span = has_span,
                                .has_track = selection->has_track,
                                .has_time = has_time,
                                .has_name = has_name,
                                .context = selection,
                                .is_timed = selection->is_timed,
                                .has_all_tracks = !selection->filter.thread};
    struct trace excerpt = trace_cut(trace, &choice);
    memory_free(has_span);
    return excerpt;
}
