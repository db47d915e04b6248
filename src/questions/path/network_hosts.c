// Cuts each host's time into parts, and tells those in which it waited from those in which it
// worked.
#include "base/sort.h"
#include "model/purposes.h"
#include "questions/path/network.h"

// A driver's queue holds about a thousand pieces of work. With fewer than this it is not full.
#define LEAST_FULL_QUEUE 256
// A thread that goes on sooner than this was not asleep.
#define SHORTEST_SLEEP_NS (50 * MICROSECOND)
#define LONGEST_WAKING_NS MILLISECOND

struct job_ending {
    int64_t end_ns;
    uint32_t job;
};

typedef ARRAY(struct job_ending) endings;
typedef ARRAY(int64_t) time_array;

// The jobs of one host, in order of time.
struct job_queue {
    endings work, transfers;
    time_array launches_ns;
};

struct host_cutter {
    struct network_maker *maker;
    const struct trace *trace;
    uint32_t host, step;
    int64_t earliest_ns;    // when the first host begins
    size_t first_open_part; // those before it are of another step, and cannot be merged
    struct job_queue queue;
    path_segments segments;
};

static size_t count_ended(const endings *all, int64_t time_ns) {
    size_t count;
    SEARCH_FIRST(count, 0, all->count, all->items[count].end_ns > time_ns);
    return count;
}

// The last to end within the part, or NULL.
static const struct job_ending *find_ending(const endings *all, const struct replay_part *part) {
    size_t count = count_ended(all, part_end_ns(part));
    return count > 0 && all->items[count - 1].end_ns > part->start_ns ? &all->items[count - 1]
                                                                      : NULL;
}

static void add_part(struct host_cutter *cutter, struct replay_part part) {
    array_push(cutter->maker->replay->parts, part);
}

// The wait takes the place of the parts since `since_ns`.
static void add_wait(struct host_cutter *cutter, struct replay_part part, int64_t since_ns,
                     uint32_t job) {
    struct network_maker *maker = cutter->maker;
    struct replay *replay = maker->replay;
    int64_t end_ns = part_end_ns(&part);
    while (replay->parts.count > cutter->first_open_part &&
           array_last(replay->parts).start_ns >= since_ns) {
        maker->holds.count -= array_last(replay->parts).kind == PART_WAIT;
        part.start_ns = replay->parts.items[--replay->parts.count].start_ns;
    }
    part.kind = PART_WAIT;
    part.duration_ns = end_ns - part.start_ns;
    int64_t freed_ns = job == NO_INDEX
                           ? part.start_ns
                           : trace_span_end_ns(cutter->trace, maker->jobs.items[job].span);
    array_push(maker->holds,
               (struct hold){.part = (uint32_t)replay->parts.count,
                             .host = cutter->host,
                             .job = job,
                             .own_ns = larger(end_ns - larger(freed_ns, part.start_ns), 0)});
    add_part(cutter, part);
}

// On an idle device, a short copy may end before its call returns without having blocked it.
static bool has_blocked(const struct trace *trace, uint32_t call, uint32_t copy) {
    enum purpose purpose = trace_span_label(trace, copy)->purpose;
    return purpose == PURPOSE_PAGEABLE_UPLOAD || purpose == PURPOSE_PAGEABLE_DOWNLOAD ||
           trace->spans.duration_ns[call] >= SHORTEST_SLEEP_NS;
}

static bool add_wait_for_device(struct host_cutter *cutter, struct replay_part part) {
    const struct trace *trace = cutter->trace;
    const struct waits *waits = &cutter->maker->graph->waits;
    const struct poll_run *polling = waits_find_polling(waits, part.span);
    if (polling) {
        add_wait(cutter, part, trace->spans.start_ns[polling->first],
                 network_find_job(cutter->maker, polling->work->span));
        return true;
    }
    uint32_t call = waits_find_call(trace, part.span);
    if (call == NO_INDEX || part_end_ns(&part) < trace_span_end_ns(trace, call)) {
        return false;
    }
    struct interval time = interval_of_span(trace, call);
    const struct ended_work *work = waits_find_for_call(waits, part.track, call, time);
    if (!(trace_span_label(trace, call)->traits & TRAIT_WAITS_FOR_DEVICE) &&
        !(work && has_blocked(trace, call, work->span))) {
        return false;
    }
    part.span = call;
    add_wait(cutter, part, time.start_ns,
             work ? network_find_job(cutter->maker, work->span) : NO_INDEX);
    return true;
}

// No trace says that a thread waits for a transfer. One that is in no operator is taken to, if it
// goes on soon after the transfer has ended.
static bool add_wait_for_transfer(struct host_cutter *cutter, struct replay_part part) {
    const struct job_ending *ending = find_ending(&cutter->queue.transfers, &part);
    if (!ending) {
        return false;
    }
    const struct label *label =
        part.span == NO_INDEX ? NULL : trace_span_label(cutter->trace, part.span);
    bool is_inside = label && cutter->maker->is_transfer[cutter->trace->spans.label[part.span]];
    bool may_sleep = !label || path_may_be_idle(cutter->trace, part.span) ||
                     label->work_kind == KIND_COMMUNICATION;
    struct replay_part rest = part;
    rest.start_ns = ending->end_ns;
    rest.duration_ns = part_end_ns(&part) - ending->end_ns;
    part.duration_ns -= rest.duration_ns;
    if (!is_inside && (!may_sleep || part.duration_ns < SHORTEST_SLEEP_NS ||
                       rest.duration_ns > larger(part.duration_ns, LONGEST_WAKING_NS))) {
        return false;
    }
    part.is_for_transfer = true;
    add_wait(cutter, part, INT64_MAX, ending->job);
    if (rest.duration_ns > 0) {
        add_part(cutter, rest);
    }
    return true;
}

static void cut(struct host_cutter *cutter, uint32_t track, struct interval time) {
    cutter->first_open_part = cutter->maker->replay->parts.count;
    path_follow_host(cutter->maker->graph, track, time, &cutter->segments);
    ARRAY_EACH (const struct path_segment, segment, cutter->segments) {
        struct replay_part part = {.start_ns = segment->start_ns,
                                   .duration_ns = segment->duration_ns,
                                   .span = segment->span,
                                   .track = segment->track,
                                   .step = cutter->step,
                                   .kind = PART_HOST,
                                   .awaited = NO_INDEX};
        if (!add_wait_for_device(cutter, part) && !add_wait_for_transfer(cutter, part)) {
            add_part(cutter, part);
        }
    }
}

static int64_t count_queued(const struct job_queue *queue, int64_t time_ns) {
    size_t launched;
    SEARCH_FIRST(launched, 0, queue->launches_ns.count,
                 queue->launches_ns.items[launched] >= time_ns);
    return (int64_t)launched - (int64_t)count_ended(&queue->work, time_ns);
}

// A call into the runtime.
struct runtime_call {
    uint32_t label, part;
    int64_t duration_ns, queued_count;
    bool may_be_blocked;
};

ORDER_BY(call_precedes, runtime_call, RISING(label) RISING(may_be_blocked) RISING(duration_ns))

typedef ARRAY(struct runtime_call) call_array;

// A graph's launch waits for room as soon as an earlier one is under way.
static call_array list_calls(const struct host_cutter *cutter, const struct host *host) {
    const struct trace *trace = cutter->trace;
    call_array calls = {0};
    int64_t most_queued = 0;
    for (uint32_t index = host->first_part; index < host->end_part; index++) {
        const struct replay_part *part = &cutter->maker->replay->parts.items[index];
        if (part->kind == PART_HOST && part->span != NO_INDEX &&
            trace_span_label(trace, part->span)->kind == SPAN_RUNTIME_CALL) {
            array_push(calls, (struct runtime_call){
                                  .label = trace->spans.label[part->span],
                                  .part = index,
                                  .duration_ns = part->duration_ns,
                                  .queued_count = count_queued(&cutter->queue, part->start_ns)});
            most_queued = larger(most_queued, array_last(calls).queued_count);
        }
    }
    ARRAY_EACH (struct runtime_call, call, calls) {
        bool is_graph = trace->labels.items[call->label].traits & TRAIT_LAUNCHES_GRAPH;
        call->may_be_blocked =
            call->queued_count >= (is_graph ? 1 : larger(LEAST_FULL_QUEUE, most_queued / 4 * 3));
    }
    array_sort(calls, call_precedes);
    return calls;
}

static void mark_if_blocked(struct host_cutter *cutter, const struct runtime_call *call,
                            int64_t usual_ns) {
    struct replay_part *part = &cutter->maker->replay->parts.items[call->part];
    const struct job_ending *ending = find_ending(&cutter->queue.work, part);
    if (ending && call->duration_ns - usual_ns > larger(usual_ns, USUAL_GAP_NS)) {
        part->kind = PART_WAIT;
        part->is_backpressure = true;
        array_push(cutter->maker->holds, (struct hold){.part = call->part,
                                                       .host = cutter->host,
                                                       .job = ending->job,
                                                       .own_ns = usual_ns});
    }
}

// A call that takes far longer than usual while the queue is full is waiting for room in it. Its
// usual time is the median with a shorter queue, or else the least.
static void find_backpressure(struct host_cutter *cutter, const struct host *host) {
    call_array calls = list_calls(cutter, host);
    for (size_t first = 0, end = 0; first < calls.count; first = end) {
        size_t free_count = 0;
        for (; end < calls.count && calls.items[end].label == calls.items[first].label; end++) {
            free_count += !calls.items[end].may_be_blocked;
        }
        for (size_t index = first + free_count; index < end; index++) {
            mark_if_blocked(cutter, &calls.items[index],
                            calls.items[first + free_count / 2].duration_ns);
        }
    }
    array_free(calls);
}

ORDER_BY(ends_earlier, job_ending, RISING(end_ns))
ORDER_IF(is_earlier, int64_t, *left < *right)

static struct job_queue *list_queues(const struct network_maker *maker) {
    struct job_queue *queues = memory_allocate(maker->network->hosts.count, sizeof *queues);
    for (uint32_t index = 0; index < maker->jobs.count; index++) {
        const struct job *job = &maker->jobs.items[index];
        struct job_queue *queue = &queues[job->host];
        struct job_ending ending = {trace_span_end_ns(maker->trace, job->span), index};
        if (maker->is_transfer[maker->trace->spans.label[job->span]]) {
            array_push(queue->transfers, ending);
        } else {
            array_push(queue->work, ending);
            array_push(queue->launches_ns, job->queued_ns);
        }
    }
    for (size_t host = 0; host < maker->network->hosts.count; host++) {
        array_sort(queues[host].work, ends_earlier);
        array_sort(queues[host].transfers, ends_earlier);
        array_sort(queues[host].launches_ns, is_earlier);
    }
    return queues;
}

// Returns the moment at which the last of them ends.
static uint32_t add_moments(struct network_maker *maker) {
    struct replay_network *network = maker->network;
    for (size_t part = maker->start_of_part.count; part < maker->replay->parts.count; part++) {
        array_push(maker->start_of_part, (uint32_t)network->recorded_ns.count - 1);
        network_add_moment(network, part_end_ns(&maker->replay->parts.items[part]));
    }
    return (uint32_t)network->recorded_ns.count - 1;
}

static void cut_host(struct host_cutter *cutter, struct host *host) {
    struct network_maker *maker = cutter->maker;
    struct lap *laps = maker->network->laps.items;
    int64_t time_ns = laps[host->first_lap].member.host.start_ns;
    int64_t absent_ns =
        maker->graph->ranks && host->process != NO_INDEX ? time_ns - cutter->earliest_ns : 0;
    network_add_moment(maker->network, time_ns - absent_ns);
    host->first_part = (uint32_t)maker->replay->parts.count;
    if (absent_ns > 0) {
        add_wait(cutter,
                 (struct replay_part){.start_ns = cutter->earliest_ns,
                                      .duration_ns = absent_ns,
                                      .span = NO_INDEX,
                                      .track = laps[host->first_lap].member.track,
                                      .step = laps[host->first_lap].step,
                                      .awaited = NO_INDEX,
                                      .is_absence = true},
                 INT64_MAX, NO_INDEX);
    }
    for (struct lap *lap = &laps[host->first_lap]; lap < &laps[host->end_lap]; lap++) {
        cutter->step = lap->step;
        lap->first_part = (uint32_t)maker->replay->parts.count;
        cut(cutter, lap->member.track, (struct interval){time_ns, lap->member.host.start_ns});
        lap->start = add_moments(maker);
        lap->first_own_part = (uint32_t)maker->replay->parts.count;
        cut(cutter, lap->member.track, lap->member.host);
        lap->end = add_moments(maker);
        host->end_part = lap->end_part = (uint32_t)maker->replay->parts.count;
        time_ns = lap->member.host.end_ns;
    }
    find_backpressure(cutter, host);
}

void network_cut_hosts(struct network_maker *maker) {
    struct job_queue *queues = list_queues(maker);
    struct host_cutter cutter = {.maker = maker, .trace = maker->trace, .earliest_ns = INT64_MAX};
    ARRAY_EACH (const struct lap, lap, maker->network->laps) {
        cutter.earliest_ns = smaller(cutter.earliest_ns, lap->member.host.start_ns);
    }
    for (; cutter.host < maker->network->hosts.count; cutter.host++) {
        cutter.queue = queues[cutter.host];
        cut_host(&cutter, &maker->network->hosts.items[cutter.host]);
    }
    array_free(cutter.segments);
}
