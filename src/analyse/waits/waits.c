#include "analyse/waits/parts.h"
#include "base/sort.h"

// A call on a thread, or work on a stream.
struct waiter {
    const struct waits *waits;
    uint32_t track, span;
};

typedef bool work_test(const struct waiter *waiter, const struct ended_work *work);

static bool ends_earlier(const void *left, const void *right) {
    return ((const struct ended_work *)left)->end_ns < ((const struct ended_work *)right)->end_ns;
}

static void index_device(struct waits *waits, const struct gpu_scope *scope, uint32_t process) {
    const struct trace *trace = waits->trace;
    ended_work_array *all = &waits->work_of_source[trace->processes.items[process].source];
    struct work_cursor cursor = {.scope = scope, .process = process};
    for (struct gpu_work work; gpu_next_work(&cursor, &work);) {
        uint32_t host = NO_INDEX;
        if (work.host_track != NO_INDEX) {
            host = trace->tracks.items[work.host_track].process;
            waits->is_launcher[work.host_track] = true;
        }
        if (!work.is_nested) {
            array_push(*all, (struct ended_work){work.device.end_ns, work.span, work.track, host});
        }
    }
}

struct waits waits_create(const struct gpu_scope *scope) {
    const struct trace *trace = scope->trace;
    struct waits waits = {
        .trace = trace,
        .work_of_source = memory_allocate(trace->sources.count, sizeof(ended_work_array)),
        .is_launcher = memory_allocate(trace->tracks.count, sizeof(bool)),
        .waits_of_stream = memory_allocate(trace->tracks.count, sizeof(recorded_waits)),
    };
    for (uint32_t process = 0; process < trace->processes.count; process++) {
        if (!trace->processes.items[process].has_own_clock) {
            index_device(&waits, scope, process);
        }
    }
    for (size_t source = 0; source < trace->sources.count; source++) {
        array_sort(waits.work_of_source[source], ends_earlier);
    }
    waits_index_records(&waits);
    waits_index_polls(&waits);
    return waits;
}

void waits_free(struct waits *waits) {
    for (size_t source = 0; source < waits->trace->sources.count; source++) {
        array_free(waits->work_of_source[source]);
    }
    for (size_t track = 0; track < waits->trace->tracks.count; track++) {
        array_free(waits->waits_of_stream[track]);
    }
    memory_free(waits->work_of_source);
    memory_free(waits->waits_of_stream);
    memory_free(waits->is_launcher);
    array_free(waits->syncs);
    array_free(waits->poll_runs);
    map_free(&waits->sync_of_call);
}

static const ended_work_array *work_beside(const struct waits *waits, uint32_t track) {
    return &waits->work_of_source[trace_track_process(waits->trace, track)->source];
}

// The last work to end within the time, give or take the slack, that passes the test; or NULL.
static const struct ended_work *find_latest(struct waiter waiter, struct interval time,
                                            int64_t slack_ns, work_test *passes) {
    const ended_work_array *all = work_beside(waiter.waits, waiter.track);
    size_t low = 0;
    for (size_t high = all->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (all->items[middle].end_ns <= add_saturating(time.end_ns, slack_ns)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; low > 0 && all->items[low - 1].end_ns > time.start_ns; low--) {
        const struct ended_work *work = &all->items[low - 1];
        if (waiter.waits->trace->spans.start_ns[work->span] < time.end_ns &&
            passes(&waiter, work)) {
            return work;
        }
    }
    return NULL;
}

uint32_t waits_find_call(const struct trace *trace, uint32_t span) {
    enum {
        MOST_LAYERS = 4, // a runtime calls its driver, and may be called by a library
    };
    uint32_t call = NO_INDEX;
    for (int layer = 0; layer < MOST_LAYERS && span != NO_INDEX &&
                        trace_span_label(trace, span)->kind == SPAN_RUNTIME_CALL;
         layer++, span = trace->spans.parent[span]) {
        call = label_may_block(trace_span_label(trace, span)) ? span : call;
    }
    return call;
}

static bool is_own_copy(const struct waiter *waiter, const struct ended_work *work) {
    const struct trace *trace = waiter->waits->trace;
    uint32_t launch = trace->spans.launch[work->span];
    return launch != NO_INDEX &&
           (launch == waiter->span || trace->spans.parent[launch] == waiter->span);
}

static bool can_block_call(const struct waiter *waiter, const struct ended_work *work) {
    const struct waits *waits = waiter->waits;
    const struct trace *trace = waits->trace;
    uint32_t sync = map_get(&waits->sync_of_call, waiter->span, 0);
    return launch_time_of(trace, work->span) <= trace->spans.start_ns[waiter->span] &&
           (work->host_process == NO_INDEX ||
            work->host_process == trace->tracks.items[waiter->track].process) &&
           (sync == NO_INDEX || waits_point_needs(waits, waits->syncs.items[sync].awaited, work));
}

// The clocks may disagree by more than usual. Then the awaited work seems to outlast a long call
// by a little, and nothing else ends near the call's return.
const struct ended_work *waits_find_earlier_work(const struct waits *waits, uint32_t track,
                                                 uint32_t call, struct interval time) {
    struct waiter waiter = {waits, track, call};
    const struct ended_work *work = find_latest(waiter, time, CLOCK_SLACK_NS, can_block_call);
    int64_t slack_ns = smaller((time.end_ns - time.start_ns) / 10, MOST_CLOCK_SLACK_NS);
    bool is_near = work && work->end_ns >= time.end_ns - MOST_CLOCK_SLACK_NS;
    return is_near || slack_ns <= CLOCK_SLACK_NS
               ? work
               : find_latest(waiter, time, slack_ns, can_block_call);
}

// A copy that blocks may return before it is done, once the work ahead of it has ended.
const struct ended_work *waits_find_for_call(const struct waits *waits, uint32_t track,
                                             uint32_t call, struct interval time) {
    uint32_t traits = trace_span_label(waits->trace, call)->traits;
    const struct ended_work *work =
        traits & TRAIT_REQUESTS_COPY
            ? find_latest((struct waiter){waits, track, call}, time, CLOCK_SLACK_NS, is_own_copy)
            : NULL;
    return work || !(traits & TRAIT_WAITS_FOR_DEVICE)
               ? work
               : waits_find_earlier_work(waits, track, call, time);
}

bool waits_is_for_unrecorded(const struct waits *waits, uint32_t track, uint32_t call) {
    const struct trace *trace = waits->trace;
    return trace_span_label(trace, call)->traits & TRAIT_WAITS_FOR_DEVICE &&
           (work_beside(waits, track)->count == 0 ||
            trace->health.issues[ISSUE_MISSING_GPU_WORK].count > 0);
}

static int64_t queued_time_of(const struct trace *trace, uint32_t span) {
    int64_t launch_ns = launch_time_of(trace, span);
    return launch_ns == UNKNOWN ? trace->spans.start_ns[span] : launch_ns;
}

static bool is_recorded_holder(const struct waiter *waiter, const struct ended_work *work) {
    struct stream_point point = {waiter->track, queued_time_of(waiter->waits->trace, waiter->span)};
    return work->track != waiter->track && waits_point_needs(waiter->waits, point, work);
}

static bool can_block_work(const struct waiter *waiter, const struct ended_work *work) {
    const struct trace *trace = waiter->waits->trace;
    return work->track != waiter->track &&
           trace->tracks.items[work->track].process == trace->tracks.items[waiter->track].process &&
           launch_time_of(trace, work->span) <= queued_time_of(trace, waiter->span);
}

// Where the trace does not say, another stream is blamed if its work was launched first and lasted
// through most of the delay. It never says what the kernels of one graph wait for among themselves.
const struct ended_work *waits_find_for_work(const struct waits *waits, struct held_work held) {
    const struct trace *trace = waits->trace;
    struct waiter waiter = {waits, held.track, held.span};
    size_t issued = waits_count_issued(
        waits, (struct stream_point){held.track, queued_time_of(trace, held.span)});
    int64_t previous_ns =
        held.previous == NO_INDEX ? UNKNOWN : queued_time_of(trace, held.previous);
    if (issued > 0 &&
        waits->waits_of_stream[held.track].items[issued - 1].issued_ns > previous_ns) {
        return find_latest(waiter, held.delay, CLOCK_SLACK_NS, is_recorded_holder);
    }
    int64_t delay_ns = held.delay.end_ns - held.delay.start_ns;
    struct interval later_half = {held.delay.end_ns - delay_ns / 2, held.delay.end_ns};
    return delay_ns > USUAL_GAP_NS ? find_latest(waiter, later_half, 0, can_block_work) : NULL;
}
