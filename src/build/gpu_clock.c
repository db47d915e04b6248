#include "build/gpu_clock.h"

#include "base/numbers.h"
#include "base/search.h"
#include "base/units.h"

enum {
    // No real counter is narrower, so a smaller step back is a fault and not a wrap.
    NARROWEST_GUESS = 32,
    WIDEST_GUESS = 62,
};

// Over less than this, the jitter of two pairs outweighs the drift between them.
#define SHORTEST_DRIFT_BASE_NS (100 * MILLISECOND)

static gpu_ticks floor_wide(double value) {
    return (gpu_ticks)floor(fmax(fmin(value, 0x1p100), -0x1p100));
}

static gpu_ticks expected_ticks(const struct gpu_clock *clock, struct clock_pair near,
                                int64_t host_ns) {
    return near.ticks + floor_wide(((double)host_ns - (double)near.host_ns) / clock->period_ns);
}

// The device runs behind the host, so a reading is likelier to be late than early.
static gpu_ticks unwrap_near(int64_t ticks, unsigned bits, gpu_ticks expected) {
    gpu_ticks modulus = (gpu_ticks)1 << bits;
    gpu_ticks lowest = expected - modulus / 4;
    return lowest + ((ticks - lowest) & (modulus - 1));
}

// The width that explains a step back as a wrap, or 0. Either the step is most of the counter's
// range, or the host's clock says that about that much has passed.
static unsigned guess_width(const struct gpu_clock *clock, int64_t ticks, gpu_ticks expected) {
    gpu_ticks before = clock->latest.ticks;
    if (ticks < 0 || ticks >= before || before >> WIDEST_GUESS) {
        return 0;
    }
    unsigned bits = NARROWEST_GUESS;
    while (before >> bits) {
        bits++;
    }
    gpu_ticks modulus = (gpu_ticks)1 << bits;
    gpu_ticks miss = ticks + modulus - expected;
    bool is_on_time = miss > -modulus / 8 && miss < modulus / 8;
    return before - ticks > modulus / 2 || is_on_time ? bits : 0;
}

static gpu_ticks unwrap(struct gpu_clock *clock, int64_t ticks, int64_t host_ns) {
    if (!clock->is_width_stated && ticks >> clock->valid_bits) {
        clock->valid_bits = 0; // the guess was wrong
    }
    gpu_ticks unwrapped = ticks;
    if (clock->has_latest && (clock->valid_bits || ticks < clock->latest.ticks)) {
        gpu_ticks expected = expected_ticks(clock, clock->latest, host_ns);
        if (!clock->valid_bits && !clock->is_width_stated) {
            clock->valid_bits = guess_width(clock, ticks, expected);
            clock->guessed_wraps += clock->valid_bits != 0;
        }
        unwrapped = clock->valid_bits ? unwrap_near(ticks, clock->valid_bits, expected) : ticks;
    }
    clock->latest = (struct clock_pair){unwrapped, host_ns};
    clock->has_latest = true;
    return unwrapped;
}

void gpu_clock_declare(struct gpu_clock *clock, enum gpu_clock_policy policy, double period_ns,
                       unsigned valid_bits) {
    clock->policy = policy;
    clock->period_ns = period_ns > 0 && isfinite(period_ns) ? period_ns : clock->period_ns;
    clock->slope = 1;
    clock->valid_bits = valid_bits <= 64 ? valid_bits : 64;
    clock->is_width_stated = valid_bits != 0;
    clock->has_latest = false;
}

static void add_pair(struct gpu_clock *clock, int64_t ticks, int64_t host_ns) {
    struct clock_pair pair = {unwrap(clock, ticks, host_ns), host_ns};
    if (clock->pairs.count == 0 || (pair.ticks > array_last(clock->pairs).ticks &&
                                    host_ns > array_last(clock->pairs).host_ns)) {
        array_push(clock->pairs, pair);
    }
}

void gpu_clock_anchor(struct gpu_clock *clock, int64_t ticks, int64_t host_ns) {
    clock->is_aligned = true;
    if (clock->policy == GPU_CLOCK_INTERPOLATED) {
        add_pair(clock, ticks, host_ns);
    } else {
        clock->anchor = clock->latest = (struct clock_pair){ticks, host_ns};
        clock->has_latest = true;
    }
}

void gpu_clock_sync(struct gpu_clock *clock, int64_t ticks, int64_t host_ns) {
    if (clock->policy != GPU_CLOCK_CALIBRATED) {
        gpu_clock_anchor(clock, ticks, host_ns);
    }
}

void gpu_clock_calibrate(struct gpu_clock *clock, int64_t ticks, int64_t host_ns,
                         int64_t elapsed_ns) {
    if (clock->policy == GPU_CLOCK_INTERPOLATED) {
        gpu_clock_anchor(clock, ticks, host_ns);
    }
    if (clock->policy != GPU_CLOCK_CALIBRATED) {
        return;
    }
    struct clock_pair pair = {unwrap(clock, ticks, host_ns), host_ns};
    if (pair.ticks != clock->anchor.ticks) {
        double elapsed =
            (double)(elapsed_ns == UNKNOWN ? host_ns - clock->anchor.host_ns : elapsed_ns);
        double slope = elapsed / ((double)(pair.ticks - clock->anchor.ticks) * clock->period_ns);
        clock->slope = slope > 0 && isfinite(slope) ? slope : clock->slope;
        clock->anchor = pair;
    }
}

static int64_t project(struct clock_pair from, gpu_ticks ticks, double period_ns, double slope) {
    gpu_ticks distance = ticks - from.ticks;
    if (period_ns != 1 || slope != 1) {
        distance = floor_wide((double)distance * period_ns * slope);
    }
    gpu_ticks host_ns = from.host_ns + distance;
    return host_ns > INT64_MAX ? INT64_MAX : host_ns < INT64_MIN ? INT64_MIN : (int64_t)host_ns;
}

static double period_between(struct clock_pair first, struct clock_pair last) {
    return (double)(last.host_ns - first.host_ns) / (double)(last.ticks - first.ticks);
}

// Beyond the first and last pair, the period is the one measured over the whole recording.
static int64_t interpolate(struct gpu_clock *clock, int64_t ticks, int64_t issued_ns) {
    const struct clock_pair *pairs = clock->pairs.items;
    size_t next;
    SEARCH_FIRST(next, 1, clock->pairs.count, pairs[next].host_ns > issued_ns);
    clock->latest = pairs[next - 1];
    gpu_ticks unwrapped = unwrap(clock, ticks, issued_ns);
    SEARCH_FIRST(next, 1, clock->pairs.count, pairs[next].ticks > unwrapped);
    size_t before = next - 1, last = clock->pairs.count - 1;
    double period_ns = clock->period_ns;
    if (before < last && unwrapped >= pairs[before].ticks) {
        period_ns = period_between(pairs[before], pairs[before + 1]);
    } else if (pairs[last].host_ns - pairs[0].host_ns >= SHORTEST_DRIFT_BASE_NS) {
        period_ns = period_between(pairs[0], pairs[last]);
    }
    return project(pairs[before], unwrapped, period_ns, 1);
}

int64_t gpu_clock_convert(struct gpu_clock *clock, int64_t ticks, int64_t issued_ns) {
    if (clock->policy == GPU_CLOCK_INTERPOLATED && clock->pairs.count > 0) {
        return interpolate(clock, ticks, issued_ns);
    }
    return project(clock->anchor, unwrap(clock, ticks, issued_ns), clock->period_ns, clock->slope);
}
