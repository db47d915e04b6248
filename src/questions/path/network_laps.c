// The hosts of a replay, and the steps of each.
#include "base/sort.h"
#include "questions/path/network.h"

static void add_lap(struct replay_network *network, struct step_member member, size_t step) {
    array_push(network->laps, (struct lap){.member = member, .step = (uint32_t)step});
}

// Its track is the one that ends last, or NO_INDEX if none of the threads is followed.
static struct step_member find_whole_member(const struct path_graph *graph, uint32_t process,
                                            const struct path_step *step) {
    const struct trace *trace = graph->trace;
    const struct process *host = &trace->processes.items[process];
    struct step_member member = {.host = {INT64_MAX, UNKNOWN},
                                 .start_ns = step->start_ns,
                                 .process = process,
                                 .track = NO_INDEX};
    uint32_t end = host->first_track + host->track_count, busiest = host->first_track;
    bool has_launchers = false;
    for (uint32_t track = host->first_track; track < end; track++) {
        const struct track *thread = &trace->tracks.items[track];
        has_launchers |= graph->waits.is_launcher[track];
        if (thread->kind == TRACK_THREAD &&
            thread->span_count > trace->tracks.items[busiest].span_count) {
            busiest = track;
        }
    }
    for (uint32_t track = host->first_track; track < end; track++) {
        const struct track *thread = &trace->tracks.items[track];
        bool is_followed = thread->kind == TRACK_THREAD &&
                           (has_launchers ? graph->waits.is_launcher[track] : track == busiest);
        for (uint32_t span = thread->first_span;
             is_followed && span < thread->first_span + thread->span_count; span++) {
            member.host.start_ns = smaller(member.host.start_ns, trace->spans.start_ns[span]);
            if (trace_span_end_ns(trace, span) > member.host.end_ns) {
                member.host.end_ns = trace_span_end_ns(trace, span);
                member.track = track;
            }
        }
    }
    member.host.start_ns = larger(member.host.start_ns, step->start_ns);
    member.host.end_ns = smaller(member.host.end_ns, step->start_ns + step->length_ns);
    return member;
}

// Where some processes launch work or communicate, the others only look on.
static void add_whole_run(struct network_maker *maker, const struct path_step *step) {
    const struct path_graph *graph = maker->graph;
    const struct trace *trace = maker->trace;
    bool has_launchers = memchr(graph->is_launcher, true, trace->tracks.count) != NULL;
    for (uint32_t process = 0; process < trace->processes.count; process++) {
        if (trace->processes.items[process].side == SIDE_HOST &&
            (!has_launchers || graph->launchers_of_process[process].count > 0)) {
            struct step_member member = find_whole_member(graph, process, step);
            if (member.track != NO_INDEX && member.host.start_ns < member.host.end_ns) {
                add_lap(maker->network, member, 0);
            }
        }
    }
    add_lap(maker->network,
            (struct step_member){.host = {step->start_ns, step->start_ns},
                                 .start_ns = step->start_ns,
                                 .process = NO_INDEX},
            0);
}

ORDER_BY(lap_precedes, lap, RISING(member.process) RISING(member.host.start_ns))

void network_list_laps(struct network_maker *maker) {
    struct replay_network *network = maker->network;
    const path_steps *steps = &maker->replay->steps;
    for (size_t step = 0; step < steps->count; step++) {
        for (size_t index = 0; index < steps->items[step].member_count; index++) {
            add_lap(network, steps->items[step].members[index], step);
        }
    }
    if (network->laps.count == 0) {
        add_whole_run(maker, steps->items);
    }
    array_sort(network->laps, lap_precedes);
    size_t process_count = maker->trace->processes.count;
    maker->host_of_process = memory_allocate(process_count, sizeof(uint32_t));
    memset(maker->host_of_process, 0xFF, process_count * sizeof(uint32_t));
    for (uint32_t index = 0; index < network->laps.count; index++) {
        struct lap *lap = &network->laps.items[index];
        struct step_member *member = &lap->member;
        if (index > 0 && lap[-1].member.process == member->process) {
            // A host does one thing at a time, even if its steps overlap.
            member->host.start_ns = larger(member->host.start_ns, lap[-1].member.host.end_ns);
            member->host.end_ns = larger(member->host.end_ns, member->host.start_ns);
        } else {
            if (member->process != NO_INDEX) {
                maker->host_of_process[member->process] = (uint32_t)network->hosts.count;
            }
            array_push(network->hosts,
                       (struct host){.process = member->process, .first_lap = index});
        }
        array_last(network->hosts).end_lap = index + 1;
    }
}
