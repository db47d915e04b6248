// Joins device spans to the host calls that launched them, by correlation id. Ids mostly rise with
// time, so sorting both sides and merging them is cheaper than a hash table.
#include "base/parallel.h"
#include "base/sort.h"
#include "model/draft.h"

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
    bool has_work;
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
static struct timed_span *choose_call(const timed_span_array *calls, int64_t start_ns) {
    size_t low = 0;
    for (size_t high = calls->count - 1; low < high;) {
        size_t middle = (low + high + 1) / 2;
        if (calls->items[middle].start_ns <= start_ns) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return &calls->items[low];
}

// Times decide nothing if another process, which was still running, had just used the id too.
static bool is_ambiguous(const struct trace *trace, const timed_span_array *calls) {
    for (size_t index = 1; index < calls->count; index++) {
        const struct timed_span *call = &calls->items[index];
        if (!call->has_work || call[-1].has_work) {
            continue;
        }
        const struct track *own = &trace->tracks.items[trace_span_track(trace, call->span)];
        const struct track *other = &trace->tracks.items[trace_span_track(trace, call[-1].span)];
        uint32_t last = other->first_span + other->span_count - 1;
        if (own->process != other->process && trace_span_end_ns(trace, last) > call->start_ns) {
            return true;
        }
    }
    return false;
}

static void unlink_work(struct trace *trace, const struct correlated *work, size_t count) {
    for (size_t index = 0; index < count; index++) {
        trace->spans.launch[work[index].span] = NO_INDEX;
    }
    health_add(&trace->health, ISSUE_AMBIGUOUS_LAUNCH,
               (struct issue_tally){.count = (int64_t)count,
                                    .file = trace->sources.items[work->source].path,
                                    .first_offset = UNKNOWN});
}

void link_launches(struct trace *trace, correlated_array sides[SIDE_COUNT], unsigned jobs) {
    parallel_for(jobs, SIDE_COUNT, sort_side, sides);
    timed_span_array calls = {0};
    size_t next_host = 0;
    const struct correlated *work = sides[SIDE_DEVICE].items;
    for (size_t first = 0, end = 0; first < sides[SIDE_DEVICE].count; first = end) {
        next_host = take_calls(trace, &sides[SIDE_HOST], next_host, &work[first], &calls);
        for (; end < sides[SIDE_DEVICE].count && !has_lower_id(&work[first], &work[end]); end++) {
            if (calls.count > 0) {
                struct timed_span *call =
                    choose_call(&calls, trace->spans.start_ns[work[end].span]);
                call->has_work = true;
                trace->spans.launch[work[end].span] = call->span;
            }
        }
        if (is_ambiguous(trace, &calls)) {
            unlink_work(trace, &work[first], end - first);
        }
    }
    array_free(calls);
}
