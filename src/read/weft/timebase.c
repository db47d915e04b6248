#include "read/weft/timebase.h"

#include "base/search.h"
#include "base/sort.h"
#include "build/builder.h"

// Over less than this, the jitter of two readings would show as a change of speed.
#define LEAST_SPACING_NS (10 * MILLISECOND)
// Only a damaged file reaches this far from its first moment.
static const double furthest_ns = (double)LONGEST_DURATION_NS / 4;

void timebase_add(struct timebase *timebase, struct moment moment) {
    if (moment.time_ns >= 0 && moment.time_ns < LATEST_TIME_NS / 2 && moment.ticks <= INT64_MAX) {
        array_push(timebase->moments, moment);
    }
}

ORDER_BY(has_fewer_ticks, moment, RISING(ticks))

// The last moment kept gives way to each later one until it is far enough from the one before.
void timebase_settle(struct timebase *timebase) {
    array_extend(timebase->moments, 1, (struct moment){0});
    array_sort(timebase->moments, has_fewer_ticks);
    struct moment *moments = timebase->moments.items;
    size_t last = 0;
    for (size_t index = 1; index < timebase->moments.count; index++) {
        struct moment next = moments[index];
        if (next.ticks > moments[last].ticks && next.time_ns > moments[last].time_ns &&
            (double)(next.time_ns - moments[0].time_ns) < furthest_ns) {
            last +=
                last == 0 || moments[last].time_ns - moments[last - 1].time_ns >= LEAST_SPACING_NS;
            moments[last] = next;
        }
    }
    if (last > 1 && moments[last].time_ns - moments[last - 1].time_ns < LEAST_SPACING_NS) {
        moments[last - 1] = moments[last];
        last--;
    }
    timebase->moments.count = last + 1;
}

static double period_between(struct moment first, struct moment last) {
    return (double)(last.time_ns - first.time_ns) / (double)(last.ticks - first.ticks);
}

// Beyond the first and last moments, the period is that of the whole recording.
static int64_t extrapolate(const struct timebase *timebase, struct moment from, uint64_t ticks) {
    const struct moment *moments = timebase->moments.items;
    size_t last = timebase->moments.count - 1;
    double period_ns = last > 0 ? period_between(moments[0], moments[last]) : 1;
    double distance_ns = (double)(int64_t)(ticks - from.ticks) * period_ns;
    return from.time_ns + (int64_t)fmax(fmin(distance_ns, furthest_ns), -furthest_ns);
}

int64_t timebase_search(struct timebase *timebase, uint64_t ticks) {
    const struct moment *moments = timebase->moments.items;
    size_t last = timebase->moments.count - 1, later;
    if (ticks < moments[0].ticks || ticks >= moments[last].ticks) {
        return extrapolate(timebase, moments[ticks < moments[0].ticks ? 0 : last], ticks);
    }
    SEARCH_FIRST(later, 1, last, moments[later].ticks > ticks);
    timebase->from = moments[later - 1];
    timebase->width = moments[later].ticks - timebase->from.ticks;
    timebase->period_ns = period_between(timebase->from, moments[later]);
    return timebase_convert(timebase, ticks);
}
