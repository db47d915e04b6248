#include "questions/gpu/idle.h"

#include "questions/common/steps.h"

// Threads are kept with the latest launcher first.
void gap_judge_see(struct gap_judge *judge, const struct gpu_work *work) {
    struct launcher *launchers = judge->launchers;
    if (work->host_track == NO_INDEX) {
        return;
    }
    size_t place = 0;
    while (place < judge->launcher_count && launchers[place].track != work->host_track) {
        place++;
    }
    if (place == judge->launcher_count) {
        judge->launcher_count += judge->launcher_count < COUNT_OF(judge->launchers);
        place = judge->launcher_count - 1;
        launchers[place] = (struct launcher){
            work->host_track, judge->trace->tracks.items[work->host_track].first_span};
    }
    struct launcher latest = launchers[place];
    memmove(launchers + 1, launchers, place * sizeof latest);
    launchers[0] = latest;
}

// Gaps come in time order, so each search gallops on from the one before.
static void advance(const struct trace *trace, struct launcher *launcher, int64_t time_ns) {
    const struct track *track = &trace->tracks.items[launcher->track];
    uint64_t end = (uint64_t)track->first_span + track->span_count;
    for (uint32_t stride = 1; stride > 0;) {
        uint64_t next = (uint64_t)launcher->span + stride;
        bool has_started = next < end && trace->spans.start_ns[next] <= time_ns;
        launcher->span = has_started ? (uint32_t)next : launcher->span;
        stride = has_started ? stride * 2 : stride / 2;
    }
}

// The innermost span that covers at least half of the time, and therefore its middle.
static uint32_t find_covering(const struct trace *trace, struct launcher *launcher,
                              struct interval time) {
    if (trace->tracks.items[launcher->track].span_count == 0) {
        return NO_INDEX;
    }
    int64_t half_ns = (time.end_ns - time.start_ns + 1) / 2;
    advance(trace, launcher, time.end_ns - half_ns);
    uint32_t span = launcher->span;
    while (span != NO_INDEX && smaller(trace_span_end_ns(trace, span), time.end_ns) -
                                       larger(trace->spans.start_ns[span], time.start_ns) <
                                   half_ns) {
        span = trace->spans.parent[span];
    }
    return span;
}

// The thread that ended the gap comes first. If it was in no span, another was holding it up.
static uint32_t find_host_span(struct gap_judge *judge, struct interval time) {
    uint32_t span = NO_INDEX;
    for (size_t index = 0; index < judge->launcher_count && span == NO_INDEX; index++) {
        span = find_covering(judge->trace, &judge->launchers[index], time);
    }
    return span;
}

static bool follows_wait(const struct trace *trace, const struct gpu_work *work) {
    for (uint32_t span = work->span; span-- > trace->tracks.items[work->track].first_span;) {
        const struct label *label = trace_span_label(trace, span);
        if (label->traits & TRAIT_STREAM_WAITS || span_kind_is_device_work(label->kind)) {
            return label->traits & TRAIT_STREAM_WAITS;
        }
    }
    return false;
}

// Work that the trace lacks may have filled the gap, if it was launched between its neighbours.
static bool may_hide_work(const struct gap_judge *judge, const struct gpu_work *previous,
                          const struct gpu_work *next) {
    int64_t first_ns = smaller(previous->host.start_ns, next->host.start_ns);
    return missing_work_is_between(judge->lost,
                                   judge->trace->processes.items[judge->process].source, first_ns,
                                   next->host.start_ns);
}

struct gap gap_judge_explain(struct gap_judge *judge, const struct gpu_work *previous,
                             const struct gpu_work *next) {
    struct interval time = {previous->device.end_ns, next->device.start_ns};
    struct gap gap = {.start_ns = time.start_ns,
                      .duration_ns = time.end_ns - time.start_ns,
                      .next_span = next->span,
                      .process = judge->process};
    bool has_own_clock = judge->trace->processes.items[judge->process].has_own_clock;
    gap.host_span = has_own_clock ? NO_INDEX : find_host_span(judge, time);
    if (has_own_clock || next->host.start_ns == UNKNOWN || may_hide_work(judge, previous, next)) {
        gap.cause_ns[IDLE_UNKNOWN] = gap.duration_ns;
        return gap;
    }
    // A launch that blocks is mostly held up by the device, but not by one that has long been idle.
    bool is_late =
        next->host.start_ns >= time.start_ns ||
        (gap.duration_ns > LONGEST_LAUNCH_LATENCY_NS && next->host.end_ns > time.start_ns);
    gap.cause_ns[IDLE_HOST] = is_late ? smaller(next->host.end_ns, time.end_ns) - time.start_ns : 0;
    int64_t rest_ns = gap.duration_ns - gap.cause_ns[IDLE_HOST];
    enum idle_cause cause = follows_wait(judge->trace, next)             ? IDLE_STREAM
                            : rest_ns > LONGEST_LAUNCH_LATENCY_NS        ? IDLE_UNKNOWN
                            : !is_late && previous->track != next->track ? IDLE_STREAM
                                                                         : IDLE_QUEUE;
    gap.cause_ns[cause] = rest_ns;
    return gap;
}

enum idle_cause idle_main_cause(const int64_t cause_ns[IDLE_CAUSE_COUNT]) {
    enum idle_cause largest = 0;
    for (enum idle_cause cause = 0; cause < IDLE_CAUSE_COUNT; cause++) {
        largest = cause_ns[cause] > cause_ns[largest] ? cause : largest;
    }
    return largest;
}
