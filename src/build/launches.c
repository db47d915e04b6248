// Joins device spans to the host calls that launched them, by correlation id. Ids mostly rise with
// time, so sorting both sides and merging them is cheaper than a hash table.
#include "base/parallel.h"
#include "base/sort.h"
#include "build/draft.h"

static bool has_lower_id(const void *left_item, const void *right_item) {
    const struct correlated *left = left_item;
    const struct correlated *right = right_item;
    return left->source != right->source ? left->source < right->source : left->id < right->id;
}

static void sort_side(void *sides, size_t side, unsigned worker) {
    (void)worker;
    array_sort(((correlated_array *)sides)[side], has_lower_id);
}

struct timed_span {
    int64_t start_ns;
    uint32_t span;
};

typedef ARRAY(struct timed_span) timed_span_array;

static bool starts_earlier(const void *left, const void *right) {
    return ((const struct timed_span *)left)->start_ns <
           ((const struct timed_span *)right)->start_ns;
}

// Moves past the calls up to those with the id of `device`, and puts these in time order.
static size_t take_calls(const struct trace *trace, const correlated_array *hosts, size_t next,
                         const struct correlated *device, timed_span_array *calls) {
    calls->count = 0;
    for (; next < hosts->count && !has_lower_id(device, &hosts->items[next]); next++) {
        uint32_t span = hosts->items[next].span;
        if (!has_lower_id(&hosts->items[next], device)) {
            array_push(*calls, (struct timed_span){trace->spans.start_ns[span], span});
        }
    }
    array_sort(*calls, starts_earlier);
    return next;
}

// Ids repeat when recordings are joined. The launch is then the latest call that is not too late.
static uint32_t choose_call(const timed_span_array *calls, int64_t start_ns) {
    size_t low = 0;
    for (size_t high = calls->count - 1; low < high;) {
        size_t middle = (low + high + 1) / 2;
        if (calls->items[middle].start_ns <= start_ns) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return calls->items[low].span;
}

void link_launches(struct trace *trace, correlated_array sides[SIDE_COUNT], unsigned jobs) {
    parallel_for(jobs, SIDE_COUNT, sort_side, sides);
    timed_span_array calls = {0};
    size_t next_host = 0;
    for (size_t index = 0; index < sides[SIDE_DEVICE].count; index++) {
        const struct correlated *device = &sides[SIDE_DEVICE].items[index];
        if (index == 0 || has_lower_id(device - 1, device)) {
            next_host = take_calls(trace, &sides[SIDE_HOST], next_host, device, &calls);
        }
        if (calls.count > 0) {
            trace->spans.launch[device->span] =
                choose_call(&calls, trace->spans.start_ns[device->span]);
        }
    }
    array_free(calls);
}
