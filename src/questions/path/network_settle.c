// Puts the links in an order in which one pass plays them, and gives each its lag.
#include "base/sort.h"
#include "questions/common/steps.h"
#include "questions/path/network.h"

#define SETTLED UINT32_MAX

struct timed_moment {
    int64_t time_ns;
    uint32_t moment;
};

struct link_sorter {
    struct replay_network *network;
    uint32_t *first_link, *next_link; // lists of the links that leave each moment
    uint32_t *open_count;             // by moment: its links that are not yet placed, or SETTLED
    index_array ready;
    ARRAY(struct timed_moment) by_time; // made only if there is a cycle
    size_t earliest;
};

ORDER_BY(is_earlier, timed_moment, RISING(time_ns))

// Clocks that disagree can make a cycle. The earliest moment that is left can be waiting only for
// later ones, so its remaining links are the ones to drop.
static uint32_t break_cycle(struct link_sorter *sorter) {
    const struct replay_network *network = sorter->network;
    if (sorter->by_time.count == 0) {
        for (uint32_t moment = 0; moment < network->recorded_ns.count; moment++) {
            array_push(sorter->by_time,
                       (struct timed_moment){network->recorded_ns.items[moment], moment});
        }
        array_sort(sorter->by_time, is_earlier);
    }
    while (sorter->open_count[sorter->by_time.items[sorter->earliest].moment] == SETTLED) {
        sorter->earliest++;
    }
    return sorter->by_time.items[sorter->earliest].moment;
}

static void index_links(struct link_sorter *sorter) {
    const struct replay_network *network = sorter->network;
    size_t moment_count = network->recorded_ns.count;
    sorter->first_link = memory_allocate(moment_count, sizeof(uint32_t));
    sorter->next_link = memory_allocate(network->links.count, sizeof(uint32_t));
    sorter->open_count = memory_allocate(moment_count, sizeof(uint32_t));
    memset(sorter->first_link, 0xFF, moment_count * sizeof(uint32_t));
    for (uint32_t index = 0; index < network->links.count; index++) {
        const struct moment_link *link = &network->links.items[index];
        sorter->next_link[index] = sorter->first_link[link->from];
        sorter->first_link[link->from] = index;
        sorter->open_count[link->to]++;
    }
    for (uint32_t moment = 0; moment < moment_count; moment++) {
        if (sorter->open_count[moment] == 0) {
            array_push(sorter->ready, moment);
        }
    }
}

// A moment that no link leads to gets one from the origin, and so keeps its time.
static void sort_links(struct replay_network *network) {
    struct link_sorter sorter = {.network = network};
    index_links(&sorter);
    struct moment_link *unsorted = network->links.items;
    size_t moment_count = network->recorded_ns.count;
    bool *is_reached = memory_allocate(moment_count, sizeof *is_reached);
    network->links.items = memory_allocate(network->links.capacity + 1, sizeof *unsorted);
    network->links.count = 0;
    for (size_t done = 0; done < moment_count; done++) {
        uint32_t moment = sorter.ready.count > 0 ? sorter.ready.items[--sorter.ready.count]
                                                 : break_cycle(&sorter);
        sorter.open_count[moment] = SETTLED;
        if (!is_reached[moment] && moment != ORIGIN) {
            network_link(network, LINK_FIXED, ORIGIN, moment);
        }
        for (uint32_t at = sorter.first_link[moment]; at != NO_INDEX; at = sorter.next_link[at]) {
            uint32_t to = unsorted[at].to;
            if (sorter.open_count[to] != SETTLED) {
                array_push(network->links, unsorted[at]);
                is_reached[to] = true;
                if (--sorter.open_count[to] == 0) {
                    array_push(sorter.ready, to);
                }
            }
        }
    }
    memory_free(unsorted);
}

static int64_t slack_of(const struct replay_network *network, const struct moment_link *link) {
    const int64_t *recorded_ns = network->recorded_ns.items;
    return recorded_ns[link->to] - recorded_ns[link->from] - link->scaled_ns;
}

// How much longer than it must the link took. A part that did not fill its time was held by
// something else.
static int64_t excess_of(const struct replay_network *network, const struct moment_link *link,
                         const int64_t *usual_ns) {
    int64_t slack_ns = slack_of(network, link);
    if (link->kind == LINK_PART) {
        return slack_ns == 0 ? INT64_MIN : INT64_MAX;
    }
    return slack_ns - usual_ns[link->kind];
}

// Sets, for each moment, the link that held it up.
static void find_holders(const struct replay_network *network, const int64_t *usual_ns,
                         uint32_t *holders) {
    memset(holders, 0xFF, network->recorded_ns.count * sizeof *holders);
    const struct moment_link *links = network->links.items;
    for (uint32_t index = 0; index < network->links.count; index++) {
        uint32_t *holder = &holders[links[index].to];
        if (*holder == NO_INDEX || excess_of(network, &links[index], usual_ns) <
                                       excess_of(network, &links[*holder], usual_ns)) {
            *holder = index;
        }
    }
}

// The usual latency of a kind is the median of those that held something up.
static void measure_latencies(const struct replay_network *network, const uint32_t *holders,
                              int64_t *usual_ns) {
    ARRAY(int64_t) lags_ns[LINK_KIND_COUNT] = {0};
    for (size_t moment = ORIGIN + 1; moment < network->recorded_ns.count; moment++) {
        const struct moment_link *link = &network->links.items[holders[moment]];
        if (link->kind >= LINK_LAUNCH) {
            array_push(lags_ns[link->kind], larger(slack_of(network, link), 0));
        }
    }
    for (enum link_kind kind = LINK_LAUNCH; kind < LINK_KIND_COUNT; kind++) {
        sort_integers(lags_ns[kind].items, lags_ns[kind].count);
        if (lags_ns[kind].count > 0) {
            usual_ns[kind] = smaller(lags_ns[kind].items[(lags_ns[kind].count - 1) / 2],
                                     kind == LINK_QUEUE ? USUAL_GAP_NS / 4 : USUAL_GAP_NS);
        }
        array_free(lags_ns[kind]);
    }
}

void network_settle(struct replay_network *network) {
    sort_links(network);
    int64_t usual_ns[LINK_KIND_COUNT] = {0};
    uint32_t *holders = memory_allocate(network->recorded_ns.count, sizeof *holders);
    find_holders(network, usual_ns, holders);
    measure_latencies(network, holders, usual_ns);
    find_holders(network, usual_ns, holders);
    for (uint32_t index = 0; index < network->links.count; index++) {
        struct moment_link *link = &network->links.items[index];
        int64_t slack_ns = slack_of(network, link);
        link->lag_ns =
            holders[link->to] == index ? slack_ns : smaller(slack_ns, usual_ns[link->kind]);
    }
    memory_free(holders);
}
