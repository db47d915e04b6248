// What a replay is made of: moments, and links that say how soon one moment can follow another.
//
// A moment comes as soon as all its links allow. The link that held it up in the recording keeps
// the lag that it had, and the others get the usual latency of their kind, or less if they had
// less. So a replay in which nothing changes gives every moment its recorded time.
#pragma once

#include "questions/path/graph.h"
#include "questions/path/replay.h"

// The moment that never moves.
#define ORIGIN ((uint32_t)0)

enum link_kind {
    // These have no latency.
    LINK_PART,  // a part runs
    LINK_JOIN,  // the last of several moments
    LINK_FIXED, // from the origin, to what nothing recorded explains

    LINK_LAUNCH, // from the host to the start of work
    LINK_QUEUE,  // from the work before it on its stream
    LINK_STREAM, // from work on another stream
    LINK_SYNC,   // from work to the end of a wait; the wait's factor of 0 removes it
    LINK_KIND_COUNT,
};

struct moment_link {
    uint32_t from, to;
    uint32_t part; // whose factor applies to `scaled_ns`; or NO_INDEX
    enum link_kind kind;
    int64_t scaled_ns, lag_ns;
};

// One step of one host.
struct lap {
    struct step_member member;
    uint32_t step;
    uint32_t first_part, first_own_part, end_part; // the host's, from the end of the lap before
    uint32_t start, end;                           // moments on the host
    uint32_t done;                                 // the moment when its work has ended too
};

struct host {
    uint32_t process; // NO_INDEX for the one that stands in for hosts that were not recorded
    uint32_t first_lap, end_lap;
    uint32_t first_part, end_part;
    uint32_t begin; // the moment at which its first lap starts, on whichever side sets the pace
};

struct replay_network {
    ARRAY(int64_t) recorded_ns;      // by moment
    ARRAY(struct moment_link) links; // in the end, each comes after all that lead to its `from`
    ARRAY(struct host) hosts;
    ARRAY(struct lap) laps; // by host, then time
};

// Work and transfers, before they are parts.
struct job {
    uint32_t span, track;
    uint32_t host;     // or NO_INDEX
    uint32_t lap;      // or NO_INDEX if it is older than them all
    int64_t queued_ns; // when it was launched, or else began; it never falls along a track
    uint32_t part;
};

// The jobs of one track.
struct job_lane {
    uint32_t track;
    uint32_t first_job, end_job;
};

typedef ARRAY(struct job_lane) lane_array;

// A wait, and the job that it waited for.
struct hold {
    uint32_t part, host;
    uint32_t job;   // or NO_INDEX
    int64_t own_ns; // what it takes when it need not wait
};

struct network_maker {
    const struct path_graph *graph;
    const struct trace *trace;
    struct replay *replay;
    struct replay_network *network;
    uint32_t *host_of_process;
    bool *is_transfer;      // by label
    ARRAY(struct job) jobs; // by span
    lane_array *lanes_of_source;
    ARRAY(struct hold) holds;
    index_array start_of_part; // a moment; the next moment is the part's end
};

static inline uint32_t network_add_moment(struct replay_network *network, int64_t recorded_ns) {
    array_push(network->recorded_ns, recorded_ns);
    return (uint32_t)network->recorded_ns.count - 1;
}

static inline void network_link(struct replay_network *network, enum link_kind kind, uint32_t from,
                                uint32_t to) {
    array_push(network->links,
               (struct moment_link){.from = from, .to = to, .part = NO_INDEX, .kind = kind});
}

static inline int64_t part_end_ns(const struct replay_part *part) {
    return part->start_ns + part->duration_ns;
}

// The stages, in their order.
void network_list_laps(struct network_maker *maker);
void network_list_jobs(struct network_maker *maker);
void network_cut_hosts(struct network_maker *maker);
void network_add_jobs(struct network_maker *maker);
void network_link_parts(struct network_maker *maker);
void network_settle(struct replay_network *network);

// The job of a span, or NO_INDEX.
uint32_t network_find_job(const struct network_maker *maker, uint32_t span);
