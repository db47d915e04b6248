// The work and the transfers that a replay's steps launch or meet.
#include "base/sort.h"
#include "questions/common/steps.h"
#include "questions/path/network.h"

// What a source's hosts have in common.
struct host_extent {
    int64_t start_ns, end_ns;
    uint32_t host; // which is taken to have launched the work that has no launch
};

static struct host_extent *find_extents(const struct network_maker *maker) {
    const struct replay_network *network = maker->network;
    const struct trace *trace = maker->trace;
    struct host_extent *extents = memory_allocate(trace->sources.count, sizeof *extents);
    bool is_whole = array_last(network->hosts).process == NO_INDEX;
    for (size_t source = 0; source < trace->sources.count; source++) {
        extents[source] =
            is_whole ? (struct host_extent){UNKNOWN, INT64_MAX, (uint32_t)network->hosts.count - 1}
                     : (struct host_extent){INT64_MAX, UNKNOWN, NO_INDEX};
    }
    for (uint32_t index = (uint32_t)network->hosts.count - is_whole; index-- > 0;) {
        const struct host *host = &network->hosts.items[index];
        struct host_extent *extent = &extents[trace->processes.items[host->process].source];
        const struct lap *laps = network->laps.items;
        extent->start_ns = smaller(extent->start_ns, laps[host->first_lap].member.host.start_ns);
        extent->end_ns = larger(extent->end_ns, laps[host->end_lap - 1].member.host.end_ns);
        extent->host = index;
    }
    return extents;
}

// What is launched between two steps is for the second. What is launched after the last is left
// out.
static void add_job(struct network_maker *maker, struct job job) {
    const struct replay_network *network = maker->network;
    const struct host *host = &network->hosts.items[job.host];
    const struct lap *laps = network->laps.items;
    if (array_last(network->hosts).process == NO_INDEX) {
        job.lap = host->first_lap;
    } else if (job.queued_ns < laps[host->first_lap].member.host.start_ns) {
        job.lap = NO_INDEX;
    } else {
        SEARCH_FIRST(job.lap, host->first_lap, host->end_lap,
                     laps[job.lap].member.host.end_ns > job.queued_ns);
    }
    if (job.lap != host->end_lap) {
        array_push(maker->jobs, job);
    }
}

static void list_work(struct network_maker *maker, const ended_work_array *all,
                      struct host_extent extent, const int64_t *backlogs_ns) {
    size_t first;
    SEARCH_FIRST(first, 0, all->count, all->items[first].end_ns > extent.start_ns);
    for (size_t index = first; index < all->count && extent.host != NO_INDEX; index++) {
        const struct ended_work *work = &all->items[index];
        uint32_t host =
            work->host_process == NO_INDEX ? NO_INDEX : maker->host_of_process[work->host_process];
        add_job(maker, (struct job){.span = work->span,
                                    .track = work->track,
                                    .host = host == NO_INDEX ? extent.host : host,
                                    .queued_ns = steps_launch_time(maker->trace, work->span,
                                                                   backlogs_ns[work->track])});
    }
}

// A collective inside another is part of that one, but several messages may be under way at once.
static void list_transfers(struct network_maker *maker, uint32_t track, uint32_t host,
                           struct host_extent extent) {
    const struct trace *trace = maker->trace;
    uint32_t end = trace_first_span_from(trace, track, extent.end_ns);
    int64_t free_ns = UNKNOWN;
    for (uint32_t span = trace_first_span_from(trace, track, extent.start_ns); span < end; span++) {
        if (maker->is_transfer[trace->spans.label[span]] &&
            trace_span_end_ns(trace, span) > free_ns &&
            !(trace->spans.flags[span] & SPAN_UNFINISHED)) {
            if (!(trace_span_label(trace, span)->traits & (TRAIT_SENDS | TRAIT_RECEIVES))) {
                free_ns = trace_span_end_ns(trace, span);
            }
            add_job(maker, (struct job){.span = span,
                                        .track = track,
                                        .host = host,
                                        .queued_ns = trace->spans.start_ns[span]});
        }
    }
}

// Where a device communicates, the host's spans of the same collectives only launch them.
static void list_all_transfers(struct network_maker *maker, const struct host_extent *extents) {
    const struct trace *trace = maker->trace;
    const struct gpu_scope *scope = &maker->graph->scope;
    maker->is_transfer = memory_allocate(trace->labels.count, sizeof(bool));
    bool has_transfers = false;
    for (size_t label = 0; label < trace->labels.count; label++) {
        if (scope->class_of_label[label] == WORK_COMMUNICATION) {
            memset(maker->is_transfer, false, label);
            return;
        }
        maker->is_transfer[label] =
            label_is_host_call(trace, &trace->labels.items[label], &scope->filter);
        has_transfers |= maker->is_transfer[label];
    }
    for (uint32_t track = 0; track < trace->tracks.count && has_transfers; track++) {
        uint32_t host = maker->host_of_process[trace->tracks.items[track].process];
        if (host != NO_INDEX && trace->tracks.items[track].kind == TRACK_THREAD) {
            list_transfers(maker, track, host, extents[trace_track_process(trace, track)->source]);
        }
    }
}

static void list_lanes(struct network_maker *maker) {
    maker->lanes_of_source = memory_allocate(maker->trace->sources.count, sizeof(lane_array));
    for (uint32_t index = 0; index < maker->jobs.count; index++) {
        struct job *job = &maker->jobs.items[index];
        lane_array *lanes =
            &maker->lanes_of_source[trace_track_process(maker->trace, job->track)->source];
        if (index == 0 || job[-1].track != job->track) {
            array_push(*lanes, (struct job_lane){.track = job->track, .first_job = index});
        } else {
            job->queued_ns = larger(job->queued_ns, job[-1].queued_ns);
        }
        array_last(*lanes).end_job = index + 1;
    }
}

ORDER_BY(has_lower_span, job, RISING(span))

void network_list_jobs(struct network_maker *maker) {
    struct host_extent *extents = find_extents(maker);
    int64_t *backlogs_ns = steps_find_backlogs(maker->trace);
    for (size_t source = 0; source < maker->trace->sources.count; source++) {
        list_work(maker, &maker->graph->waits.work_of_source[source], extents[source], backlogs_ns);
    }
    list_all_transfers(maker, extents);
    array_sort(maker->jobs, has_lower_span);
    list_lanes(maker);
}

uint32_t network_find_job(const struct network_maker *maker, uint32_t span) {
    uint32_t job;
    SEARCH_FIRST(job, 0, maker->jobs.count, maker->jobs.items[job].span >= span);
    return job < maker->jobs.count && maker->jobs.items[job].span == span ? job : NO_INDEX;
}

struct work_start {
    uint32_t device, job;
    int64_t start_ns;
};

ORDER_BY(arrives_earlier, work_start, RISING(device) RISING(start_ns))

static int64_t find_starvation(const struct trace *trace, const struct replay_part *work,
                               int64_t idle_since_ns) {
    uint32_t launch = trace->spans.launch[work->span];
    if (launch == NO_INDEX || work->start_ns <= idle_since_ns) {
        return 0;
    }
    int64_t launched_ns = trace_span_end_ns(trace, launch);
    if (launched_ns <= idle_since_ns) {
        return 0;
    }
    bool was_held = work->start_ns - launched_ns > LONGEST_LAUNCH_LATENCY_NS;
    return (was_held ? launched_ns : work->start_ns) - idle_since_ns;
}

static void measure_starvation(struct network_maker *maker) {
    const struct replay_network *network = maker->network;
    struct replay_part *parts = maker->replay->parts.items;
    ARRAY(struct work_start) arrivals = {0};
    for (uint32_t index = 0; index < maker->jobs.count; index++) {
        const struct job *job = &maker->jobs.items[index];
        if (parts[job->part].kind == PART_WORK) {
            array_push(arrivals, (struct work_start){maker->trace->tracks.items[job->track].process,
                                                     index, parts[job->part].start_ns});
        }
    }
    array_sort(arrivals, arrives_earlier);
    int64_t busy_until_ns = 0;
    ARRAY_EACH (const struct work_start, arrival, arrivals) {
        const struct job *job = &maker->jobs.items[arrival->job];
        if (arrival == arrivals.items || arrival[-1].device != arrival->device) {
            uint32_t first_lap = network->hosts.items[job->host].first_lap;
            busy_until_ns = network->laps.items[first_lap].member.host.start_ns;
        }
        struct replay_part *work = &parts[job->part];
        work->starved_ns = find_starvation(maker->trace, work, busy_until_ns);
        busy_until_ns = larger(busy_until_ns, part_end_ns(work));
    }
    array_free(arrivals);
}

void network_add_jobs(struct network_maker *maker) {
    const struct trace *trace = maker->trace;
    struct replay_network *network = maker->network;
    ARRAY_EACH (struct job, job, maker->jobs) {
        struct replay_part part = {
            .start_ns = trace->spans.start_ns[job->span],
            .duration_ns = trace->spans.duration_ns[job->span],
            .span = job->span,
            .track = job->track,
            .step = job->lap == NO_INDEX ? NO_INDEX : network->laps.items[job->lap].step,
            .kind = maker->is_transfer[trace->spans.label[job->span]] ? PART_TRANSFER : PART_WORK,
            .awaited = NO_INDEX};
        job->part = (uint32_t)maker->replay->parts.count;
        array_push(maker->replay->parts, part);
        array_push(maker->start_of_part, network_add_moment(network, part.start_ns));
        network_add_moment(network, part_end_ns(&part));
    }
    measure_starvation(maker);
}
