// The interpolating clock, against a simulated device whose true times are known.
#include "build/gpu_clock.h"

#include "support/testing.h"

enum {
    VALID_BITS = 36,
    CALIBRATIONS = 40,
};

#define PERIOD_NS 1.25
#define CALIBRATION_GAP_NS (7 * SECOND)

// It runs 50 parts in a million fast, starts near the end of its range, and so wraps four times.
static int64_t ticks_at(int64_t host_ns) {
    int64_t first = ((int64_t)1 << VALID_BITS) - 1000;
    return (first + (int64_t)((double)host_ns / PERIOD_NS * 1.00005)) % ((int64_t)1 << VALID_BITS);
}

TEST(drift_offset_and_wraps_are_undone) {
    struct gpu_clock clock = GPU_CLOCK_UNDECLARED;
    gpu_clock_declare(&clock, GPU_CLOCK_INTERPOLATED, PERIOD_NS, VALID_BITS);
    for (int64_t index = 1; index <= CALIBRATIONS; index++) {
        int64_t host_ns = index * CALIBRATION_GAP_NS;
        gpu_clock_calibrate(&clock, ticks_at(host_ns), host_ns, UNKNOWN);
    }
    // From before the first calibration to after the last, in no order.
    for (int64_t index = 0; index < 1000; index++) {
        int64_t true_ns = index * 997 % 1000 * (CALIBRATIONS + 1) * CALIBRATION_GAP_NS / 1000;
        int64_t converted_ns = gpu_clock_convert(&clock, ticks_at(true_ns), true_ns - MILLISECOND);
        assert_in_range(converted_ns - true_ns + 4, 0, 8);
    }
    assert_int_equal(clock.guessed_wraps, 0);
    array_free(clock.pairs);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(drift_offset_and_wraps_are_undone)};
    return RUN_TESTS(tests);
}
