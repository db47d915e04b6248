// What each part depends on: both what held it up, and what would have if it had come sooner.
#include "base/search.h"
#include "questions/path/network.h"

// Only so many of a source's streams are searched for what did not hold a part up.
#define MOST_SEARCHED_LANES 64
// A library's thread that begins a transfer this soon after the last had it in its queue.
#define LONGEST_HANDOVER_NS (100 * MICROSECOND)

static struct replay_part *part_of(const struct network_maker *maker, const struct job *job) {
    return &maker->replay->parts.items[job->part];
}

static uint32_t start_of(const struct network_maker *maker, const struct job *job) {
    return maker->start_of_part.items[job->part];
}

static uint32_t end_of(const struct network_maker *maker, const struct job *job) {
    return start_of(maker, job) + 1;
}

static bool communicates(const struct network_maker *maker, const struct job *job) {
    return maker->graph->scope.class_of_label[maker->trace->spans.label[job->span]] ==
           WORK_COMMUNICATION;
}

static void link_run(struct network_maker *maker, uint32_t from, uint32_t part, int64_t length_ns) {
    array_push(maker->network->links,
               (struct moment_link){.from = from,
                                    .to = maker->start_of_part.items[part] + 1,
                                    .part = part,
                                    .kind = LINK_PART,
                                    .scaled_ns = length_ns});
}

static lane_array lanes_beside(const struct network_maker *maker, uint32_t track) {
    lane_array lanes = maker->lanes_of_source[trace_track_process(maker->trace, track)->source];
    lanes.count = (size_t)smaller((int64_t)lanes.count, MOST_SEARCHED_LANES);
    return lanes;
}

// The lane's last job to be queued by the time, if it had ended by `ended_ns`; or NULL.
static const struct job *find_ended(const struct network_maker *maker, const struct job_lane *lane,
                                    int64_t queued_ns, int64_t ended_ns) {
    const struct job *jobs = maker->jobs.items;
    uint32_t next;
    SEARCH_FIRST(next, lane->first_job, lane->end_job, jobs[next].queued_ns > queued_ns);
    return next > lane->first_job && part_end_ns(part_of(maker, &jobs[next - 1])) <= ended_ns
               ? &jobs[next - 1]
               : NULL;
}

static void link_sync(struct network_maker *maker, const struct job *job, uint32_t wait) {
    network_link(maker->network, LINK_SYNC, end_of(maker, job),
                 maker->start_of_part.items[wait] + 1);
    array_last(maker->network->links).part = wait;
}

static void link_wait(struct network_maker *maker, const struct hold *hold) {
    struct replay_part *wait = &maker->replay->parts.items[hold->part];
    link_run(maker, maker->start_of_part.items[hold->part], hold->part, hold->own_ns);
    if (hold->job != NO_INDEX) {
        wait->awaited = maker->jobs.items[hold->job].part;
        link_sync(maker, &maker->jobs.items[hold->job], hold->part);
    }
    if (wait->span == NO_INDEX ||
        !(trace_span_label(maker->trace, wait->span)->traits & TRAIT_WAITS_FOR_DEVICE)) {
        return;
    }
    lane_array lanes = lanes_beside(maker, wait->track);
    ARRAY_EACH (const struct job_lane, lane, lanes) {
        const struct job *job = find_ended(maker, lane, wait->start_ns, part_end_ns(wait));
        if (job && job->part != wait->awaited && job->host == hold->host &&
            part_of(maker, job)->kind == PART_WORK &&
            waits_call_may_need(&maker->graph->waits, wait->track, wait->span,
                                &(struct ended_work){.span = job->span,
                                                     .track = job->track,
                                                     .host_process = NO_INDEX})) {
            link_sync(maker, job, hold->part);
        }
    }
}

// A launch keeps its place in the host's part of that time, whichever thread made it.
static void link_launch(struct network_maker *maker, const struct job *job, int64_t time_ns) {
    const struct host *host = &maker->network->hosts.items[job->host];
    const struct replay_part *parts = maker->replay->parts.items;
    uint32_t index;
    SEARCH_FIRST(index, host->first_part, host->end_part, part_end_ns(&parts[index]) >= time_ns);
    if (host->first_part == host->end_part) {
        return;
    }
    index -= index == host->end_part;
    struct moment_link link = {.from = maker->start_of_part.items[index],
                               .to = start_of(maker, job),
                               .part = NO_INDEX,
                               .kind = LINK_LAUNCH};
    if (time_ns >= part_end_ns(&parts[index])) {
        link.from++;
    } else if (parts[index].kind == PART_HOST) {
        link.part = index;
        link.scaled_ns = larger(time_ns - parts[index].start_ns, 0);
    }
    array_push(maker->network->links, link);
}

static void link_streams(struct network_maker *maker, const struct job *from,
                         const struct job *to) {
    if (from && from->track != to->track) {
        network_link(maker->network, LINK_STREAM, end_of(maker, from), start_of(maker, to));
    }
}

static void link_recorded_waits(struct network_maker *maker, const struct job *job,
                                const struct job *previous) {
    const recorded_waits *all = &maker->graph->waits.waits_of_stream[job->track];
    int64_t since_ns = previous ? previous->queued_ns : UNKNOWN;
    lane_array lanes = lanes_beside(maker, job->track);
    size_t index;
    SEARCH_FIRST(index, 0, all->count, all->items[index].issued_ns > since_ns);
    for (; index < all->count && all->items[index].issued_ns <= job->queued_ns; index++) {
        struct stream_point point = all->items[index].awaited;
        ARRAY_EACH (const struct job_lane, lane, lanes) {
            if (lane->track == point.track) {
                link_streams(maker,
                             find_ended(maker, lane, point.time_ns, part_of(maker, job)->start_ns),
                             job);
            }
        }
    }
}

// Where the trace does not say, communication needs the compute that was launched before it, and a
// step's first compute needs the communication of the step before.
static void link_likely_waits(struct network_maker *maker, const struct job *job,
                              const struct job *previous) {
    const struct track *tracks = maker->trace->tracks.items;
    if (!communicates(maker, job) && (!previous || previous->lap == job->lap)) {
        return;
    }
    lane_array lanes = lanes_beside(maker, job->track);
    ARRAY_EACH (const struct job_lane, lane, lanes) {
        const struct job *other =
            tracks[lane->track].process == tracks[job->track].process
                ? find_ended(maker, lane, job->queued_ns, part_of(maker, job)->start_ns)
                : NULL;
        if (other && communicates(maker, other) != communicates(maker, job)) {
            link_streams(maker, other, job);
        }
    }
}

static void link_work(struct network_maker *maker, const struct job *job,
                      const struct job *previous) {
    const struct trace *trace = maker->trace;
    int64_t start_ns = part_of(maker, job)->start_ns;
    int64_t ready_ns = maker->network->laps.items[job->lap].member.host.start_ns;
    uint32_t launch = trace->spans.launch[job->span];
    if (launch != NO_INDEX) {
        // A graph's first kernels, and a copy that blocks, start before their call returns.
        struct interval call = interval_of_span(trace, launch);
        ready_ns = call.end_ns <= start_ns ? call.end_ns : call.start_ns;
        link_launch(maker, job, ready_ns);
    }
    if (previous) {
        network_link(maker->network, LINK_QUEUE, end_of(maker, previous), start_of(maker, job));
        array_last(maker->network->links).part = job->part;
        ready_ns = larger(ready_ns, part_end_ns(part_of(maker, previous)));
    }
    const struct ended_work *holder = waits_find_for_work(
        &maker->graph->waits, (struct held_work){.span = job->span,
                                                 .track = job->track,
                                                 .previous = previous ? previous->span : NO_INDEX,
                                                 .delay = {ready_ns, start_ns}});
    uint32_t held_by = holder ? network_find_job(maker, holder->span) : NO_INDEX;
    link_streams(maker, held_by == NO_INDEX ? NULL : &maker->jobs.items[held_by], job);
    if (maker->graph->waits.waits_of_stream[job->track].count > 0) {
        link_recorded_waits(maker, job, previous);
    } else {
        link_likely_waits(maker, job, previous);
    }
}

static void link_transfer(struct network_maker *maker, const struct job *job,
                          const struct job *previous) {
    int64_t start_ns = part_of(maker, job)->start_ns;
    int64_t gap_ns = previous ? start_ns - part_end_ns(part_of(maker, previous)) : -1;
    if (gap_ns >= 0) {
        network_link(maker->network, LINK_QUEUE, end_of(maker, previous), start_of(maker, job));
    }
    if (gap_ns < 0 || gap_ns > LONGEST_HANDOVER_NS ||
        job->track == maker->network->laps.items[job->lap].member.track) {
        link_launch(maker, job, start_ns);
    }
}

// A collective transfers once its last rank has come. A sender, or the root of a broadcast, may be
// gone by then, and did not wait.
static void link_meetings(struct network_maker *maker, const struct ranks *ranks) {
    struct replay_network *network = maker->network;
    uint32_t *meetings = memory_allocate(ranks->collectives.count, sizeof *meetings);
    for (int pass = 0; pass < 2; pass++) {
        ARRAY_EACH (const struct attendance, own, ranks->attendances) {
            uint32_t index =
                network_find_job(maker, rank_call(&ranks->rows.items[own->row], own->call)->span);
            if (index == NO_INDEX) {
                continue;
            }
            const struct job *job = &maker->jobs.items[index];
            struct replay_part *part = part_of(maker, job);
            uint32_t *meeting = &meetings[own->collective];
            if (*meeting == ORIGIN) {
                uint32_t last = ranks->collectives.items[own->collective].last_span;
                *meeting = network_add_moment(network, maker->trace->spans.start_ns[last]);
            }
            int64_t *met_ns = &network->recorded_ns.items[*meeting];
            if (pass == 0) {
                *met_ns = larger(*met_ns, part->start_ns);
                network_link(network, LINK_JOIN, start_of(maker, job), *meeting);
            } else if (*met_ns < part_end_ns(part)) {
                part->waiting_ns = *met_ns - part->start_ns;
                link_run(maker, *meeting, job->part, part->duration_ns - part->waiting_ns);
            }
        }
    }
    memory_free(meetings);
}

// The first step may begin only once the device has done older work.
static void link_beginnings(struct network_maker *maker) {
    struct replay_network *network = maker->network;
    ARRAY_EACH (struct host, host, network->hosts) {
        const struct lap *lap = &network->laps.items[host->first_lap];
        host->begin = network_add_moment(network, lap->member.start_ns);
        if (lap->member.start_ns >= lap->member.host.start_ns) {
            network_link(network, LINK_JOIN, lap->start, host->begin);
        }
    }
    ARRAY_EACH (const struct job, job, maker->jobs) {
        uint32_t begin = network->hosts.items[job->host].begin;
        if (job->lap == NO_INDEX &&
            part_end_ns(part_of(maker, job)) <= network->recorded_ns.items[begin]) {
            network_link(network, LINK_JOIN, end_of(maker, job), begin);
        }
    }
}

// A step is done when its host is, and all that it and the steps before it launched.
static void link_laps(struct network_maker *maker) {
    struct replay_network *network = maker->network;
    ARRAY_EACH (struct lap, lap, network->laps) {
        lap->done = network_add_moment(network, lap->member.host.end_ns);
        network_link(network, LINK_JOIN, lap->end, lap->done);
    }
    ARRAY_EACH (const struct job, job, maker->jobs) {
        if (job->lap != NO_INDEX) {
            uint32_t done = network->laps.items[job->lap].done;
            int64_t *done_ns = &network->recorded_ns.items[done];
            *done_ns = larger(*done_ns, part_end_ns(part_of(maker, job)));
            network_link(network, LINK_JOIN, end_of(maker, job), done);
        }
    }
}

void network_link_parts(struct network_maker *maker) {
    if (maker->graph->ranks) {
        link_meetings(maker, maker->graph->ranks);
    }
    for (uint32_t index = 0; index < maker->replay->parts.count; index++) {
        const struct replay_part *part = &maker->replay->parts.items[index];
        if (part->kind != PART_WAIT) {
            link_run(maker, maker->start_of_part.items[index], index,
                     part->duration_ns - part->waiting_ns);
        }
    }
    ARRAY_EACH (const struct hold, hold, maker->holds) {
        link_wait(maker, hold);
    }
    ARRAY_EACH (const struct job, job, maker->jobs) {
        const struct job *previous =
            job > maker->jobs.items && job[-1].track == job->track ? job - 1 : NULL;
        if (job->lap != NO_INDEX) {
            (part_of(maker, job)->kind == PART_WORK ? link_work : link_transfer)(maker, job,
                                                                                 previous);
        } else if (previous && previous->lap == NO_INDEX) {
            network_link(maker->network, LINK_QUEUE, end_of(maker, previous), start_of(maker, job));
        }
    }
    link_beginnings(maker);
    link_laps(maker);
}
