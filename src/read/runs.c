#include "read/runs.h"

#include "base/map.h"
#include "base/numbers.h"
#include "base/sort.h"
#include "base/units.h"
#include "io/folder.h"

// Hosts' clocks differ by less, and so does a build's log from its compilers' clocks.
#define CLOCK_SLACK_NS (2 * SECOND)

// Processes that are started together, each with a recording of its own, begin within this.
#define LAUNCH_SLACK_NS (SECOND / 4)

// Not even a clock that is set to local time is so far from the others.
#define LARGEST_CLOCK_ERROR_NS (SECOND * 3600 * 15)

// A build may link or generate code for minutes with no compiler running, and a program of which
// nothing is known may rest as long between its files.
#define LONGEST_PAUSE_NS (600 * SECOND)

struct chooser {
    const struct run_identity *all, *end;
    struct run_file *files;
    struct error *error;
};

typedef const struct run_identity *identity;
typedef ARRAY(identity) identity_list;

static bool is_kept(const struct chooser *chooser, identity source) {
    return chooser->files[source->file].verdict == RUN_KEPT;
}

static bool refuse(const struct chooser *chooser, identity one, identity other, const char *why) {
    return error_set(chooser->error, "%s and %s %s; give weft the files of one run.",
                     chooser->files[smaller(one->file, other->file)].name,
                     chooser->files[larger(one->file, other->file)].name, why);
}

static identity end_of_file(const struct chooser *chooser, identity first) {
    identity end = first;
    while (end < chooser->end && end->file == first->file) {
        end++;
    }
    return end;
}

// Counts the file's sources among those that offer each key, or takes them out of the count.
static void count_offers(const struct chooser *chooser, struct map *offers, identity first,
                         int change) {
    for (identity source = first, end = end_of_file(chooser, first); source < end; source++) {
        for (size_t index = 0; index < MOST_RUN_KEYS && source->offers.items[index]; index++) {
            uint32_t *count = map_at(offers, source->offers.items[index], 0);
            *count = (*count == NO_INDEX ? 0 : *count) + (uint32_t)change;
        }
    }
}

// A key that the source needs and is offered, or 0.
static uint64_t find_offer(const struct map *offers, identity source) {
    for (size_t index = 0; index < MOST_RUN_KEYS && source->needs.items[index]; index++) {
        uint32_t count = map_get(offers, source->needs.items[index], 0);
        if (count != NO_INDEX && count > 0) {
            return source->needs.items[index];
        }
    }
    return 0;
}

// Of two files that hold the same, the original is kept, or else the first.
static bool goes_sooner(const void *left, const void *right) {
    identity one = *(const identity *)left, other = *(const identity *)right;
    if (one->is_merged != other->is_merged) {
        return one->is_merged;
    }
    return one->is_converted != other->is_converted ? one->is_converted : one->file > other->file;
}

static identity find_offerer(const struct chooser *chooser, identity needer, uint64_t key) {
    for (identity source = chooser->all; source < chooser->end; source++) {
        for (size_t index = 0; index < MOST_RUN_KEYS; index++) {
            if (source->offers.items[index] == key && source->file != needer->file &&
                is_kept(chooser, source)) {
                return source;
            }
        }
    }
    return needer;
}

// A file goes if others hold all of its sources. Returns a source that they hold if it stays.
static identity judge_repeat(const struct chooser *chooser, struct map *offers, identity first) {
    identity held = NULL;
    bool is_all_held = true;
    count_offers(chooser, offers, first, -1);
    for (identity source = first, end = end_of_file(chooser, first); source < end; source++) {
        uint64_t key = find_offer(offers, source);
        is_all_held &= key != 0;
        held = key ? source : held;
    }
    if (is_all_held) {
        chooser->files[first->file].verdict = RUN_REPEATED;
        return NULL;
    }
    count_offers(chooser, offers, first, 1);
    return held;
}

static bool drop_repeats(const struct chooser *chooser) {
    struct map offers = {0};
    identity_list firsts = {0};
    for (identity first = chooser->all; first < chooser->end; first = end_of_file(chooser, first)) {
        array_push(firsts, first);
        count_offers(chooser, &offers, first, 1);
    }
    array_sort(firsts, goes_sooner);
    for (size_t index = 0; index < firsts.count; index++) {
        judge_repeat(chooser, &offers, firsts.items[index]);
    }
    bool is_clear = true;
    for (size_t index = 0; index < firsts.count && is_clear; index++) {
        identity first = firsts.items[index];
        identity held = is_kept(chooser, first) ? judge_repeat(chooser, &offers, first) : NULL;
        if (held) {
            count_offers(chooser, &offers, first, -1);
            is_clear = refuse(chooser, held, find_offerer(chooser, held, find_offer(&offers, held)),
                              "repeat each other in part");
        }
    }
    array_free(firsts);
    map_free(&offers);
    return is_clear;
}

// A snapshot copies a ring, so it repeats any later copy of that ring whose time overlaps its own.
static void drop_snapshots(const struct chooser *chooser) {
    for (identity source = chooser->all; source < chooser->end; source++) {
        for (identity later = chooser->all; later < chooser->end && source->ring; later++) {
            if (later->ring == source->ring && later->file != source->file &&
                is_kept(chooser, later) && is_dated(later) && later->first_ns <= source->last_ns &&
                source->last_ns <= later->last_ns) {
                chooser->files[source->file].verdict = RUN_REPEATED;
            }
        }
    }
}

static bool is_outdated_by(identity source, identity leader) {
    if (source->is_converted) {
        return true; // or it would have been a repeat
    }
    if (source->recording && leader->recording) {
        return source->recording < leader->recording;
    }
    return is_dated(source) && source->last_ns < leader->first_ns;
}

static void drop_outdated(const struct chooser *chooser) {
    struct map names = {0};
    for (identity source = chooser->all; source < chooser->end; source++) {
        if (source->name && is_kept(chooser, source)) {
            *map_at(&names, source->name, 0) = (uint32_t)(source - chooser->all);
        }
    }
    for (identity source = chooser->all; source < chooser->end; source++) {
        uint32_t leader = map_get(&names, source->follows, 0);
        if (leader != NO_INDEX && is_kept(chooser, source) &&
            is_outdated_by(source, &chooser->all[leader])) {
            chooser->files[source->file].verdict = RUN_EARLIER;
        }
    }
    map_free(&names);
}

// The time between two runs of a job: from the last end of a trace that a later one of its rank
// replaces, to the first start of such a later one.
struct divide {
    identity before, after;
};

static bool find_divide(const struct chooser *chooser, struct divide *divide) {
    struct map latest = {0};
    for (identity source = chooser->all; source < chooser->end; source++) {
        if (source->rank != UNKNOWN && is_kept(chooser, source)) {
            uint32_t *index = map_at(&latest, source->format, (uint64_t)source->rank);
            if (*index == NO_INDEX || source->first_ns > chooser->all[*index].first_ns) {
                *index = (uint32_t)(source - chooser->all);
            }
        }
    }
    bool is_clear = true;
    for (identity source = chooser->all; source < chooser->end && is_clear; source++) {
        if (source->rank == UNKNOWN || !is_kept(chooser, source)) {
            continue;
        }
        identity later = &chooser->all[map_get(&latest, source->format, (uint64_t)source->rank)];
        if (later->file == source->file) {
            continue;
        }
        is_clear = (is_dated(source) && source->last_ns < later->first_ns) ||
                   refuse(chooser, source, later,
                          "are different traces of one rank, and neither is clearly the later");
        if (!divide->before || source->last_ns > divide->before->last_ns) {
            divide->before = source;
        }
        if (!divide->after || later->first_ns < divide->after->first_ns) {
            divide->after = later;
        }
    }
    map_free(&latest);
    return is_clear;
}

// A rank that only the earlier job had goes with it.
static bool drop_earlier_jobs(const struct chooser *chooser) {
    struct divide divide = {0};
    if (!find_divide(chooser, &divide)) {
        return false;
    }
    for (identity source = chooser->all; source < chooser->end && divide.before; source++) {
        if (source->rank == UNKNOWN || !is_kept(chooser, source)) {
            continue;
        }
        bool is_before = source->first_ns <= divide.before->last_ns;
        if (!is_dated(source) || is_before == (source->last_ns >= divide.after->first_ns)) {
            return refuse(chooser, divide.before, divide.after,
                          "are of different runs, and it is not clear which the others are of");
        }
        chooser->files[source->file].verdict = is_before ? RUN_EARLIER : RUN_KEPT;
    }
    return true;
}

// Whatever ended before a build's log began was not compiled by that build.
static void drop_stale_units(const struct chooser *chooser, identity log, bool *is_logged) {
    const char *name = chooser->files[log->file].name;
    struct text folder = text_between(name, path_base_name(name));
    for (identity unit = chooser->all; unit < chooser->end; unit++) {
        struct run_file *file = &chooser->files[unit->file];
        if (unit->part == RUN_PART_BUILD_UNIT && !unit->is_converted && is_dated(unit) &&
            is_kept(chooser, unit) && text_starts_with(text_of(file->name), folder)) {
            is_logged[unit - chooser->all] = true;
            file->verdict = unit->last_ns < log->first_ns - CLOCK_SLACK_NS ? RUN_EARLIER : RUN_KEPT;
        }
    }
}

static bool starts_earlier(const void *left, const void *right) {
    identity one = *(const identity *)left, other = *(const identity *)right;
    return one->part != other->part ? one->part < other->part : one->started_ns < other->started_ns;
}

// Whether most of the units from `pause` on were also compiled before it.
static bool is_rebuild(const identity *sources, size_t pause, size_t count) {
    struct map earlier = {0};
    size_t repeated = 0;
    for (size_t index = 0; index < count; index++) {
        uint64_t unit = sources[index]->unit;
        if (unit && index < pause) {
            *map_at(&earlier, unit, 0) = 0;
        } else {
            repeated += map_get(&earlier, unit, 0) != NO_INDEX;
        }
    }
    map_free(&earlier);
    return repeated * 2 > count - pause;
}

// No pause parts the ranks of a job, whose hosts' clocks may be far apart, nor the processes of a
// recording, nor the sources of a file.
static uint32_t *group_of(struct map *groups, identity source) {
    if (source->rank != UNKNOWN) {
        return map_at(groups, 0, NO_INDEX);
    }
    return map_at(groups, source->recording, source->recording ? 0 : source->file);
}

// The sources are all of one part, in order of their starts.
static void drop_before_last_pause(const struct chooser *chooser, const identity *sources,
                                   size_t count) {
    struct map last_of_group = {0};
    for (uint32_t index = 0; index < count; index++) {
        *group_of(&last_of_group, sources[index]) = index;
    }
    size_t first_kept = 0;
    int64_t end_ns = sources[0]->last_ns, tied_until = 0;
    for (uint32_t index = 0; index < count; index++) {
        identity source = sources[index];
        int64_t pause_ns = source->started_ns - end_ns;
        bool is_tied = index <= tied_until && (source->rank == UNKNOWN || source->is_merged ||
                                               pause_ns <= LARGEST_CLOCK_ERROR_NS);
        int64_t slack_ns = source->recording && sources[index - (index > 0)]->recording &&
                                   !source->is_named_for_rank
                               ? LAUNCH_SLACK_NS
                               : CLOCK_SLACK_NS;
        if (!is_tied && pause_ns > slack_ns &&
            (source->part == RUN_PART_SESSION || pause_ns > LONGEST_PAUSE_NS ||
             is_rebuild(sources, index, count))) {
            first_kept = index;
        }
        end_ns = larger(end_ns, source->last_ns);
        tied_until = larger(tied_until, *group_of(&last_of_group, source));
    }
    for (size_t index = 0; index < first_kept; index++) {
        chooser->files[sources[index]->file].verdict = RUN_EARLIER;
    }
    map_free(&last_of_group);
}

static void drop_earlier_sessions(const struct chooser *chooser) {
    bool *is_logged = memory_allocate((size_t)(chooser->end - chooser->all), sizeof *is_logged);
    for (identity log = chooser->all; log < chooser->end; log++) {
        if (log->part == RUN_PART_BUILD_LOG && is_dated(log) && is_kept(chooser, log)) {
            drop_stale_units(chooser, log, is_logged);
        }
    }
    identity_list sources = {0};
    for (identity source = chooser->all; source < chooser->end; source++) {
        if (source->part != RUN_PART_BUILD_LOG && is_dated(source) && is_kept(chooser, source) &&
            !is_logged[source - chooser->all]) {
            array_push(sources, source);
        }
    }
    array_sort(sources, starts_earlier);
    for (size_t first = 0, end = 0; first < sources.count; first = end) {
        while (end < sources.count && sources.items[end]->part == sources.items[first]->part) {
            end++;
        }
        drop_before_last_pause(chooser, &sources.items[first], end - first);
    }
    array_free(sources);
    memory_free(is_logged);
}

// What is left must not contradict itself.
static bool check_agreement(const struct chooser *chooser) {
    struct map sessions = {0};
    identity sized = NULL;
    bool is_clear = true;
    for (identity source = chooser->all; source < chooser->end && is_clear; source++) {
        if (source->session && chooser->files[source->file].verdict != RUN_REPEATED) {
            uint32_t *first = map_at(&sessions, source->session, 0);
            *first = *first == NO_INDEX ? (uint32_t)(source - chooser->all) : *first;
            is_clear = !is_kept(chooser, source) || chooser->all[*first].format == source->format ||
                       refuse(chooser, &chooser->all[*first], source,
                              "are named for one run, but have different kernels");
        }
        if (is_clear && source->world_size != UNKNOWN && is_kept(chooser, source)) {
            sized = sized ? sized : source;
            is_clear =
                sized->world_size == source->world_size || sized->file == source->file ||
                refuse(chooser, sized, source, "are of jobs with different numbers of ranks");
        }
    }
    map_free(&sessions);
    return is_clear;
}

bool runs_choose(identity_array identities, struct run_file *files, struct error *error) {
    if (identities.count == 0) {
        return true;
    }
    struct chooser chooser = {identities.items, identities.items + identities.count, files, error};
    if (!drop_repeats(&chooser)) {
        return false;
    }
    drop_snapshots(&chooser);
    drop_outdated(&chooser);
    if (!drop_earlier_jobs(&chooser)) {
        return false;
    }
    drop_earlier_sessions(&chooser);
    return check_agreement(&chooser);
}
