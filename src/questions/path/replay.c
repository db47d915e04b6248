// Plays a network forward, and times its steps. Times are doubles here, which no factor overflows.
#include "questions/path/network.h"

// A replay that has been played.
struct playing {
    const struct replay *replay;
    const struct replay_network *network;
    float *factors;
    double *times_ns;  // by moment
    uint32_t *holders; // by moment, the link that held it up
    size_t first_step;
    bool counts_gaps; // between steps
};

// What the steps of one host take.
struct pace {
    const struct host *host;
    double step_ns; // the mean, from the end of one to the end of the next
    double own_ns;  // of that, the host's own work, however far ahead it runs
    size_t count;
};

static void make_network(void *context) {
    struct network_maker *maker = context;
    network_add_moment(maker->network, 0);
    network_list_laps(maker);
    network_list_jobs(maker);
    network_cut_hosts(maker);
    network_add_jobs(maker);
    network_link_parts(maker);
    network_settle(maker->network);
}

struct replay *replay_create(const struct path_graph *graph, path_steps steps) {
    struct replay *replay = memory_allocate(1, sizeof *replay);
    struct replay_network *network = memory_allocate(1, sizeof *network);
    *replay = (struct replay){.trace = graph->trace, .steps = steps, .network = network};
    struct network_maker maker = {
        .graph = graph, .trace = graph->trace, .replay = replay, .network = network};
    struct handle *working_memory = scope_run_inner(make_network, &maker);
    memory_adopt(replay->parts.items);
    memory_adopt(network->recorded_ns.items);
    memory_adopt(network->links.items);
    memory_adopt(network->hosts.items);
    memory_adopt(network->laps.items);
    handle_close(working_memory);
    return replay;
}

float *replay_unchanged(const struct replay *replay) {
    float *factors = memory_allocate(replay->parts.count + 1, sizeof *factors);
    for (size_t part = 0; part < replay->parts.count; part++) {
        factors[part] = 1;
    }
    return factors;
}

size_t replay_count_hosts(const struct replay *replay) {
    size_t count = replay->network->hosts.count;
    return count - (count > 1 && array_last(replay->network->hosts).process == NO_INDEX);
}

// A removed wait counts as one nanosecond, since its length says only how full the queue was.
bool replay_is_steady(const struct replay *replay, const float *factors) {
    size_t count = replay->steps.count;
    double *changes_ns = memory_allocate(count, sizeof *changes_ns);
    double total_ns = 0;
    for (size_t index = 0; index < replay->parts.count; index++) {
        const struct replay_part *part = &replay->parts.items[index];
        if (factors[index] != 1 && part->step != NO_INDEX) {
            double change_ns = part->kind == PART_WAIT
                                   ? factors[index] == 0
                                   : fabs(1 - (double)factors[index]) *
                                         (double)(part->duration_ns - part->waiting_ns);
            changes_ns[part->step] += change_ns;
            total_ns += change_ns;
        }
    }
    size_t usual_count = 0;
    for (size_t step = 0; step < count; step++) {
        usual_count += changes_ns[step] > total_ns / (double)count / 2;
    }
    memory_free(changes_ns);
    return count > 1 && usual_count >= count - count / 5;
}

static double length_of(const struct playing *playing, const struct moment_link *link) {
    return link->scaled_ns == 0 ? 0
                                : (double)link->scaled_ns * (double)playing->factors[link->part];
}

// Work that is gone takes the gap before it along.
static double lag_of(const struct playing *playing, const struct moment_link *link) {
    bool is_gone =
        link->kind == LINK_QUEUE && link->part != NO_INDEX && playing->factors[link->part] == 0;
    return is_gone ? 0 : (double)link->lag_ns;
}

// A loop's gain is that of its own steps, so older work that a step waits for does not add to it.
static struct playing play(const struct replay *replay, const float *factors, bool is_of_loop) {
    const struct replay_network *network = replay->network;
    struct playing playing = {
        .replay = replay,
        .network = network,
        .factors = replay_unchanged(replay),
        .times_ns = memory_allocate(network->recorded_ns.count, sizeof(double)),
        .holders = memory_allocate(network->recorded_ns.count, sizeof(uint32_t)),
        .first_step = replay_is_steady(replay, factors),
        .counts_gaps = is_of_loop};
    for (size_t index = 0; index < replay->parts.count; index++) {
        const struct replay_part *part = &replay->parts.items[index];
        if ((part->step != NO_INDEX || !is_of_loop) &&
            (part->kind != PART_WAIT || factors[index] == 0)) {
            playing.factors[index] = factors[index];
        }
    }
    for (size_t moment = ORIGIN + 1; moment < network->recorded_ns.count; moment++) {
        playing.times_ns[moment] = -(double)INFINITY;
    }
    for (uint32_t index = 0; index < network->links.count; index++) {
        const struct moment_link *link = &network->links.items[index];
        double time_ns =
            playing.times_ns[link->from] + length_of(&playing, link) + lag_of(&playing, link);
        if (time_ns > playing.times_ns[link->to] &&
            (link->kind != LINK_SYNC || playing.factors[link->part] != 0)) {
            playing.times_ns[link->to] = time_ns;
            playing.holders[link->to] = index;
        }
    }
    return playing;
}

// The recording, to be timed as the playing is.
static struct playing as_recorded(struct playing playing) {
    playing.factors = NULL;
    playing.times_ns = NULL;
    return playing;
}

static void stop_playing(struct playing *playing) {
    memory_free(playing->factors);
    memory_free(playing->times_ns);
    memory_free(playing->holders);
}

static double time_of(const struct playing *playing, uint32_t moment) {
    return playing->times_ns ? playing->times_ns[moment]
                             : (double)playing->network->recorded_ns.items[moment];
}

// As for a step_time: a lap begins once the one before is done, unless it ends before that.
static double find_start(const struct playing *playing, const struct host *host,
                         const struct lap *lap) {
    if (lap == &playing->network->laps.items[host->first_lap]) {
        return fmin(time_of(playing, host->begin), time_of(playing, lap->done));
    }
    double before_ns = time_of(playing, lap[-1].done), start_ns = time_of(playing, lap->start);
    if (playing->counts_gaps) {
        return before_ns;
    }
    return before_ns < time_of(playing, lap->done) ? fmax(before_ns, start_ns) : start_ns;
}

static double find_own_time(const struct playing *playing, uint32_t index) {
    const struct replay_part *part = &playing->replay->parts.items[index];
    double factor = playing->factors ? (double)playing->factors[index] : 1;
    return part->kind == PART_HOST ? (double)part->duration_ns * factor : 0;
}

// The first of the host's laps that enters the means.
static uint32_t first_counted_lap(const struct playing *playing, const struct host *host) {
    return host->first_lap +
           (playing->network->laps.items[host->first_lap].step < playing->first_step);
}

static struct pace measure_host(const struct playing *playing, const struct host *host) {
    struct pace pace = {.host = host};
    for (uint32_t index = first_counted_lap(playing, host); index < host->end_lap; index++) {
        const struct lap *lap = &playing->network->laps.items[index];
        pace.count++;
        pace.step_ns += time_of(playing, lap->done) - find_start(playing, host, lap);
        for (uint32_t part = playing->counts_gaps ? lap->first_part : lap->first_own_part;
             part < lap->end_part; part++) {
            pace.own_ns += find_own_time(playing, part);
        }
    }
    pace.step_ns /= fmax((double)pace.count, 1);
    pace.own_ns /= fmax((double)pace.count, 1);
    return pace;
}

// A host that is ahead lets a few steps pass faster than it can launch them, but not for ever. So
// a step takes at least the host's own time, less any that the recording itself got away with.
static struct pace measure(const struct playing *playing) {
    struct playing recording = as_recorded(*playing);
    struct pace slowest = {0};
    ARRAY_EACH (const struct host, host, playing->network->hosts) {
        struct pace pace = measure_host(playing, host), recorded = measure_host(&recording, host);
        pace.own_ns -= fmax(recorded.own_ns - recorded.step_ns, 0);
        pace.step_ns = fmax(pace.step_ns, pace.own_ns);
        slowest = !slowest.host || pace.step_ns > slowest.step_ns ? pace : slowest;
    }
    return slowest;
}

static int64_t whole_ns(double time_ns) {
    return llround(fmax(fmin(time_ns, (double)LATEST_TIME_NS), 0));
}

static struct path_segment describe_part(const struct replay *replay, uint32_t index) {
    const struct replay_part *part = &replay->parts.items[index];
    if (part->is_absence) {
        return (struct path_segment){
            .part = PATH_WAITING, .track = part->track, .span = NO_INDEX, .cause = NOT_RECORDED};
    }
    return (struct path_segment){.part = replay_part_communicates(replay, part) ? PATH_COMMUNICATION
                                         : part->kind == PART_WORK              ? PATH_KERNEL
                                                                                : PATH_HOST,
                                 .track = part->track,
                                 .span = part->span,
                                 .cause = BETWEEN_SPANS};
}

static void add_segment(path_segments *segments, struct path_segment segment, double length_ns) {
    segment.duration_ns = whole_ns(length_ns);
    if (segment.duration_ns > 0) {
        array_push(*segments, segment);
    }
}

static void follow_lap(const struct playing *playing, const struct lap *lap, double start_ns,
                       path_segments *segments) {
    const char *const causes[LINK_KIND_COUNT] = {
        [LINK_PART] = UNKNOWN_CAUSE,    [LINK_JOIN] = NOT_RECORDED, [LINK_FIXED] = NOT_RECORDED,
        [LINK_LAUNCH] = LAUNCH_LATENCY, [LINK_QUEUE] = QUEUE_GAP,   [LINK_STREAM] = STREAM_GAP,
        [LINK_SYNC] = SYNC_LATENCY};
    double time_ns = playing->times_ns[lap->done];
    for (uint32_t moment = lap->done; moment != ORIGIN && time_ns > start_ns;) {
        const struct moment_link *link = &playing->network->links.items[playing->holders[moment]];
        double from_ns = fmin(fmax(playing->times_ns[link->from], start_ns), time_ns);
        double lag_ns = fmin(fmax((double)link->lag_ns, 0), time_ns - from_ns);
        add_segment(segments,
                    (struct path_segment){
                        .part = PATH_WAITING, .span = NO_INDEX, .cause = causes[link->kind]},
                    lag_ns);
        if (link->scaled_ns > 0) {
            add_segment(segments, describe_part(playing->replay, link->part),
                        time_ns - from_ns - lag_ns);
        }
        time_ns = from_ns;
        moment = link->from;
    }
}

static void follow(const struct playing *playing, struct pace pace, path_segments *segments) {
    for (uint32_t index = first_counted_lap(playing, pace.host); index < pace.host->end_lap;
         index++) {
        const struct lap *lap = &playing->network->laps.items[index];
        if (pace.own_ns < pace.step_ns) {
            follow_lap(playing, lap, find_start(playing, pace.host, lap), segments);
            continue;
        }
        for (uint32_t part = lap->first_own_part; part < lap->end_part; part++) {
            add_segment(segments, describe_part(playing->replay, part),
                        find_own_time(playing, part));
        }
    }
}

struct replay_outcome replay_run(const struct replay *replay, const float *factors,
                                 path_segments *segments) {
    struct playing playing = play(replay, factors, false), recording = as_recorded(playing);
    struct pace pace = measure(&playing);
    struct replay_outcome outcome = {.recorded_ns = whole_ns(measure(&recording).step_ns),
                                     .step_ns = whole_ns(pace.step_ns),
                                     .first_step = playing.first_step,
                                     .step_count = pace.count};
    path_segments path = {0};
    follow(&playing, pace, &path);
    ARRAY_EACH (const struct path_segment, segment, path) {
        outcome.part_ns[segment->part] =
            add_saturating(outcome.part_ns[segment->part], segment->duration_ns);
    }
    for (enum path_part part = 0; part < PATH_PART_COUNT; part++) {
        outcome.part_ns[part] /= larger((int64_t)pace.count, 1);
    }
    if (segments) {
        *segments = path;
    } else {
        array_free(path);
    }
    stop_playing(&playing);
    return outcome;
}

int64_t replay_period_ns(const struct replay *replay) {
    struct playing recording = {.replay = replay, .network = replay->network, .counts_gaps = true};
    return whole_ns(measure(&recording).step_ns);
}

int64_t replay_saving_ns(const struct replay *replay, const float *factors) {
    struct playing playing = play(replay, factors, true);
    struct playing recording = as_recorded(playing);
    int64_t saving_ns = whole_ns(measure(&recording).step_ns - measure(&playing).step_ns);
    stop_playing(&playing);
    return saving_ns;
}

static double time_steps(const struct replay *replay, const float *factors, size_t first_step) {
    struct playing playing = play(replay, factors, true);
    playing.first_step = first_step;
    double step_ns = measure(&playing).step_ns;
    stop_playing(&playing);
    return step_ns;
}

int64_t replay_further_saving_ns(const struct replay *replay, const float *base,
                                 const float *factors) {
    size_t first_step = replay_is_steady(replay, factors);
    float *both = replay_unchanged(replay);
    for (size_t part = 0; part < replay->parts.count; part++) {
        both[part] = base[part] * factors[part];
    }
    double saving_ns = time_steps(replay, base, first_step) - time_steps(replay, both, first_step);
    memory_free(both);
    return whole_ns(saving_ns);
}
