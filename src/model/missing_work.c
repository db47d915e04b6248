#include "model/missing_work.h"

#include "base/search.h"
#include "base/sort.h"

// When a recording stops, work of about this age may not have reached the profiler yet.
#define LONGEST_FLUSH_NS 10000000
// Work that starts this long after its launch stood in a queue.
#define SHORTEST_QUEUE_NS 1000000

#define LAUNCHES (TRAIT_LAUNCHES_KERNEL | TRAIT_LAUNCHES_GRAPH)
#define OF_INTEREST (LAUNCHES | TRAIT_BEGINS_CAPTURE | TRAIT_ENDS_CAPTURE)

struct timed_call {
    int64_t start_ns;
    uint32_t traits;
};

struct launch_search {
    const struct trace *trace;
    bool *has_work; // by span
    lost_launches lost;
    // These describe the source that is being searched.
    int64_t device_end_ns;
    ARRAY(uint32_t) last_works;      // of each stream, among work that has a launch
    ARRAY(struct timed_call) strays; // kernels that have none, and are not older than the recording
    ARRAY(struct timed_call) calls;  // of one process: its launches without work, and its captures
};

// The times of one process's last calls of each kind.
struct ending {
    int64_t launch_ns, launch_with_work_ns;
};

ORDER_BY(call_precedes, timed_call, RISING(start_ns))

ORDER_BY(launch_precedes, lost_launch, RISING(source) RISING(start_ns))

static void see_stream(struct launch_search *search, const struct track *stream) {
    const struct trace *trace = search->trace;
    size_t stray_count = search->strays.count;
    uint32_t last = NO_INDEX;
    bool has_launched_kernel = false;
    for (uint32_t span = stream->first_span; span < stream->first_span + stream->span_count;
         span++) {
        enum span_kind kind = trace_span_label(trace, span)->kind;
        uint32_t launch = trace->spans.launch[span];
        if (launch != NO_INDEX && span_kind_is_device_work(kind)) {
            search->has_work[launch] = true;
            last = span;
            if (kind == SPAN_KERNEL && !has_launched_kernel) {
                has_launched_kernel = true;
                search->strays.count = stray_count;
            }
        } else if (kind == SPAN_KERNEL) {
            array_push(search->strays,
                       (struct timed_call){.start_ns = trace->spans.start_ns[span]});
        }
    }
    if (last != NO_INDEX) {
        array_push(search->last_works, last);
        search->device_end_ns = larger(search->device_end_ns, trace_span_end_ns(trace, last));
    }
}

// A runtime's launch may hold the driver's, and the work names only one of the two.
static bool has_work_within(const struct launch_search *search, uint32_t launch, uint32_t end) {
    const struct spans *spans = &search->trace->spans;
    bool has_work = search->has_work[launch];
    for (uint32_t span = launch + 1; !has_work && span < end && spans->parent[span] != NO_INDEX &&
                                     spans->parent[span] >= launch;
         span++) {
        has_work = search->has_work[span];
    }
    return has_work;
}

static bool is_inside_launch(const struct trace *trace, uint32_t span) {
    uint32_t parent = trace->spans.parent[span];
    return parent != NO_INDEX && trace_span_label(trace, parent)->traits & LAUNCHES;
}

static void see_thread(struct launch_search *search, const struct track *thread,
                       struct ending *ending) {
    const struct trace *trace = search->trace;
    uint32_t end = thread->first_span + thread->span_count;
    for (uint32_t span = thread->first_span; span < end; span++) {
        uint32_t traits = trace_span_label(trace, span)->traits;
        if (!(traits & OF_INTEREST) && !search->has_work[span]) {
            continue;
        }
        int64_t start_ns = trace->spans.start_ns[span];
        if (has_work_within(search, span, end)) {
            ending->launch_with_work_ns = larger(ending->launch_with_work_ns, start_ns);
        } else if (!is_inside_launch(trace, span)) {
            array_push(search->calls, (struct timed_call){.start_ns = start_ns, .traits = traits});
        }
        if (traits & LAUNCHES) {
            ending->launch_ns = larger(ending->launch_ns, start_ns);
        }
    }
}

// The start of the process's last wait for the device that was over by that time, or UNKNOWN.
static int64_t find_last_wait(const struct trace *trace, const struct process *process,
                              int64_t time_ns) {
    int64_t last_ns = UNKNOWN;
    for (uint32_t track = process->first_track; track < process->first_track + process->track_count;
         track++) {
        uint32_t first = trace->tracks.items[track].first_span;
        for (uint32_t span = trace_first_span_from(trace, track, time_ns); span-- > first;) {
            if (trace_span_label(trace, span)->traits & TRAIT_WAITS_FOR_DEVICE &&
                trace_span_end_ns(trace, span) <= time_ns) {
                last_ns = larger(last_ns, trace->spans.start_ns[span]);
                break;
            }
        }
    }
    return last_ns;
}

// What was launched before this time had run when the recording stopped: later work is there, or
// the host waited for the device and went on, or the device had long been silent.
static int64_t find_horizon(const struct launch_search *search, const struct process *process,
                            struct ending ending) {
    const struct spans *spans = &search->trace->spans;
    int64_t horizon_ns = ending.launch_with_work_ns;
    ARRAY_EACH (const uint32_t, work, search->last_works) {
        int64_t launch_ns = spans->start_ns[spans->launch[*work]];
        bool is_backed_up = spans->start_ns[*work] - launch_ns > SHORTEST_QUEUE_NS &&
                            trace_span_end_ns(search->trace, *work) + SHORTEST_QUEUE_NS >
                                ending.launch_with_work_ns;
        horizon_ns = is_backed_up ? smaller(horizon_ns, launch_ns) : horizon_ns;
    }
    if (ending.launch_ns > search->device_end_ns + LONGEST_FLUSH_NS) {
        horizon_ns = larger(horizon_ns, ending.launch_ns - LONGEST_FLUSH_NS);
    }
    return larger(horizon_ns, find_last_wait(search->trace, process, ending.launch_ns));
}

// Any thread may launch into a capture. A stray kernel is taken for the work of an earlier launch.
static void judge_calls(struct launch_search *search, uint32_t source, int64_t horizon_ns) {
    size_t count_before = search->lost.count;
    size_t captures = 0, stray = 0;
    array_sort(search->calls, call_precedes);
    ARRAY_EACH (const struct timed_call, call, search->calls) {
        while (stray < search->strays.count && call_precedes(&search->strays.items[stray], call)) {
            stray++;
        }
        if (call->traits & TRAIT_BEGINS_CAPTURE) {
            captures++;
        } else if (call->traits & TRAIT_ENDS_CAPTURE && captures > 0) {
            captures--;
        } else if (call->traits & TRAIT_ENDS_CAPTURE) { // it began before the recording
            search->lost.count = count_before;
        } else if (captures == 0 && stray < search->strays.count) {
            stray++;
        } else if (captures == 0 && call->start_ns < horizon_ns) {
            array_push(search->lost,
                       (struct lost_launch){.source = source, .start_ns = call->start_ns});
        }
    }
}

static void see_host(struct launch_search *search, const struct process *process) {
    struct ending ending = {.launch_ns = UNKNOWN, .launch_with_work_ns = UNKNOWN};
    search->calls.count = 0;
    for (uint32_t track = 0; track < process->track_count; track++) {
        see_thread(search, &search->trace->tracks.items[process->first_track + track], &ending);
    }
    if (search->calls.count > 0 && ending.launch_ns != UNKNOWN) {
        judge_calls(search, process->source, find_horizon(search, process, ending));
    }
}

static void see_source(struct launch_search *search, uint32_t source) {
    const struct trace *trace = search->trace;
    search->device_end_ns = 0;
    search->last_works.count = search->strays.count = 0;
    ARRAY_EACH (const struct process, process, trace->processes) {
        bool is_device = process->source == source && process->side == SIDE_DEVICE;
        for (uint32_t track = 0; is_device && track < process->track_count; track++) {
            see_stream(search, &trace->tracks.items[process->first_track + track]);
        }
    }
    array_sort(search->strays, call_precedes);
    // Without any work that names its launch, the device was not recorded, or nothing can be told.
    for (size_t index = 0; index < trace->processes.count && search->last_works.count > 0;
         index++) {
        const struct process *process = &trace->processes.items[index];
        if (process->source == source && process->side == SIDE_HOST) {
            see_host(search, process);
        }
    }
}

lost_launches missing_work_find(const struct trace *trace) {
    uint32_t traits = 0;
    for (size_t label = 0; label < trace->labels.count; label++) {
        traits |= trace->labels.items[label].traits;
    }
    if (!(traits & LAUNCHES)) {
        return (lost_launches){0};
    }
    struct launch_search search = {.trace = trace,
                                   .has_work = memory_allocate(trace->spans.count, sizeof(bool))};
    for (uint32_t source = 0; source < trace->sources.count; source++) {
        see_source(&search, source);
    }
    array_sort(search.lost, launch_precedes);
    memory_free(search.has_work);
    array_free(search.strays);
    array_free(search.calls);
    return search.lost;
}

bool missing_work_is_between(const lost_launches *launches, uint32_t source, int64_t first_ns,
                             int64_t last_ns) {
    struct lost_launch first = {.source = source, .start_ns = first_ns};
    size_t next;
    SEARCH_FIRST(next, 0, launches->count, !launch_precedes(&launches->items[next], &first));
    return next < launches->count && launches->items[next].source == source &&
           launches->items[next].start_ns <= last_ns;
}

void missing_work_report(struct trace *trace) {
    lost_launches lost = missing_work_find(trace);
    int64_t count = (int64_t)lost.count - trace->health.issues[ISSUE_MISSING_GPU_WORK].count;
    if (count > 0) {
        trace_report(trace, lost.items[0].source, ISSUE_MISSING_GPU_WORK, count);
    }
    array_free(lost);
}
