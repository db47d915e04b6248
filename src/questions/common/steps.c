#include "questions/common/steps.h"

#include "questions/common/spread.h"

static uint32_t find_first_launched(const struct trace *trace, const struct track *stream) {
    for (uint32_t span = stream->first_span; span < stream->first_span + stream->span_count;
         span++) {
        if (trace->spans.launch[span] != NO_INDEX &&
            span_kind_is_leaf(trace_span_label(trace, span)->kind)) {
            return span;
        }
    }
    return NO_INDEX;
}

// A stream runs in order, so what precedes the first work that the first step put on it is older
// than the recording. Of other streams that is known only until the device's first launched work.
static void find_device_backlogs(const struct trace *trace, const struct process *device,
                                 int64_t *backlogs_ns) {
    size_t step = trace_first_step_after(trace, &trace->steps, device->source, INT64_MIN);
    int64_t step_end_ns =
        step < trace->steps.count ? trace_span_end_ns(trace, trace->steps.items[step].span) : 0;
    uint32_t end = device->first_track + device->track_count;
    int64_t earliest_ns = INT64_MAX;
    for (uint32_t track = device->first_track; track < end; track++) {
        uint32_t span = find_first_launched(trace, &trace->tracks.items[track]);
        if (span != NO_INDEX) {
            bool is_early = trace->spans.start_ns[trace->spans.launch[span]] < step_end_ns;
            backlogs_ns[track] = is_early ? trace->spans.start_ns[span] : 0;
            earliest_ns = smaller(earliest_ns, trace->spans.start_ns[span]);
        }
    }
    for (uint32_t track = device->first_track; track < end && earliest_ns < step_end_ns; track++) {
        backlogs_ns[track] = larger(backlogs_ns[track], earliest_ns);
    }
}

int64_t *steps_find_backlogs(const struct trace *trace) {
    int64_t *backlogs_ns = memory_allocate(trace->tracks.count, sizeof *backlogs_ns);
    for (size_t index = 0; index < trace->processes.count && trace->steps.count > 0; index++) {
        if (trace->processes.items[index].side == SIDE_DEVICE) {
            find_device_backlogs(trace, &trace->processes.items[index], backlogs_ns);
        }
    }
    return backlogs_ns;
}

// An annotation has no launch of its own, so it takes that of the first work inside it.
int64_t steps_launch_time(const struct trace *trace, uint32_t span, int64_t backlog_ns) {
    const struct spans *spans = &trace->spans;
    while (spans->launch[span] == NO_INDEX && span + 1 < spans->count &&
           spans->parent[span + 1] == span) {
        span++;
    }
    if (spans->launch[span] != NO_INDEX) {
        return spans->start_ns[spans->launch[span]];
    }
    return spans->start_ns[span] < backlog_ns ? UNKNOWN : spans->start_ns[span];
}

uint32_t steps_find(const struct trace *trace, uint32_t source, int64_t time_ns) {
    size_t index = trace_first_step_after(trace, &trace->steps, source, time_ns);
    return time_ns != UNKNOWN && index < trace->steps.count &&
                   trace->steps.items[index].source == source &&
                   trace->spans.start_ns[trace->steps.items[index].span] <= time_ns
               ? (uint32_t)index
               : NO_INDEX;
}

// What held up a step's first work.
struct lead_in {
    int64_t launch_ns;
    int64_t earlier_end_ns; // of the work before it on its stream, or UNKNOWN
};

static void add_stream(const struct trace *trace, uint32_t track, int64_t backlog_ns,
                       struct step_time *times, struct lead_in *lead_ins) {
    const struct track *stream = &trace->tracks.items[track];
    uint32_t source = trace_track_process(trace, track)->source;
    uint32_t step = NO_INDEX;
    int64_t busy_until_ns = UNKNOWN;
    for (uint32_t span = stream->first_span; span < stream->first_span + stream->span_count;
         span++) {
        const struct label *label = trace_span_label(trace, span);
        if (!span_kind_is_device_work(label->kind) || !label_is_work(label)) {
            continue;
        }
        struct interval work = interval_of_span(trace, span);
        int64_t launch_ns = steps_launch_time(trace, span, backlog_ns);
        if (step == NO_INDEX || launch_ns < times[step].host.start_ns ||
            launch_ns >= times[step].host.end_ns) {
            step = steps_find(trace, source, launch_ns);
        }
        if (step != NO_INDEX) {
            struct interval *device = &times[step].device;
            if (device->start_ns == UNKNOWN || work.start_ns < device->start_ns) {
                device->start_ns = work.start_ns;
                lead_ins[step] =
                    (struct lead_in){.launch_ns = launch_ns, .earlier_end_ns = busy_until_ns};
            }
            device->end_ns = larger(device->end_ns, work.end_ns);
        }
        busy_until_ns = larger(busy_until_ns, work.end_ns);
    }
}

// The time that a first step's work spent in a queue is that of older work, recorded or not. If the
// next step overlaps this one, then its own time before the launch overlapped that older work too.
static struct interval pace_first(const struct step_time *time, struct lead_in lead_in,
                                  bool is_overlapped) {
    if (time->device.end_ns <= time->host.end_ns) {
        return time->host;
    }
    int64_t start_ns = time->device.start_ns;
    if (lead_in.earlier_end_ns > time->host.start_ns) {
        start_ns = smaller(start_ns, lead_in.earlier_end_ns);
    } else if (!is_overlapped) {
        int64_t queued_ns = start_ns - lead_in.launch_ns;
        start_ns = time->host.start_ns + (queued_ns > LONGEST_LAUNCH_LATENCY_NS ? queued_ns : 0);
    }
    int64_t host_start_ns = time->device.end_ns - (time->host.end_ns - time->host.start_ns);
    return (struct interval){larger(smaller(start_ns, host_start_ns), time->host.start_ns),
                             time->device.end_ns};
}

static bool follows(const struct step_time *earlier, const struct step_time *later) {
    return earlier->step.source == later->step.source &&
           earlier->host.end_ns <= later->host.start_ns;
}

step_time_array step_times(const struct trace *trace) {
    step_time_array times = {0};
    ARRAY_EACH (const struct step, step, trace->steps) {
        array_push(times, (struct step_time){.step = *step,
                                             .host = interval_of_span(trace, step->span),
                                             .device = {UNKNOWN, UNKNOWN}});
    }
    int64_t *backlogs_ns = steps_find_backlogs(trace);
    struct lead_in *lead_ins = memory_allocate(times.count, sizeof *lead_ins);
    for (uint32_t track = 0; track < trace->tracks.count && times.count > 0; track++) {
        const struct process *process = trace_track_process(trace, track);
        if (process->side == SIDE_DEVICE && !process->has_own_clock) {
            add_stream(trace, track, backlogs_ns[track], times.items, lead_ins);
        }
    }
    int64_t done_ns = UNKNOWN;
    for (size_t index = 0; index < times.count; index++) {
        struct step_time *time = &times.items[index];
        int64_t end_ns = larger(time->host.end_ns, time->device.end_ns);
        if (index == 0 || !follows(time - 1, time)) {
            bool is_overlapped = index + 1 < times.count && follows(time, time + 1) &&
                                 time[1].host.start_ns < end_ns;
            time->paced = pace_first(time, lead_ins[index], is_overlapped);
            done_ns = UNKNOWN;
        } else {
            // A step that is over before the one before it has only the host's time.
            time->paced = done_ns < end_ns
                              ? (struct interval){larger(done_ns, time->host.start_ns), end_ns}
                              : time->host;
        }
        done_ns = larger(done_ns, end_ns);
        time->duration_ns = time->paced.end_ns - time->paced.start_ns;
    }
    memory_free(lead_ins);
    memory_free(backlogs_ns);
    return times;
}

struct step_figures steps_measure(const struct trace *trace) {
    struct step_figures steps = {.times = step_times(trace)};
    int64_t *durations_ns = memory_allocate(steps.times.count, sizeof *durations_ns);
    int64_t in_source = 0;
    for (size_t index = 0; index < steps.times.count; index++) {
        const struct step_time *time = &steps.times.items[index];
        durations_ns[index] = time->duration_ns;
        in_source = index > 0 && time[-1].step.source == time->step.source ? in_source + 1 : 1;
        steps.count = larger(steps.count, in_source);
    }
    steps.median_ns = spread_measure(durations_ns, steps.times.count).p50_ns;
    return steps;
}
