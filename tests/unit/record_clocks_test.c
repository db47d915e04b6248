// Ticks become the right nanoseconds: the host's, and those of a simulated GPU whose truth is
// known.
#include <stdlib.h>
#include <unistd.h>

#include <weft/weft.h>

#include "read/weft/timebase.h"
#include "record/clock.h"
#include "support/recordings.h"

enum {
    VALID_BITS = 36,
    ZONES = 40,
    ZONE_NS = 700000,
};

static struct device {
    double period_ns; // as the driver states it
    double drift;     // how much faster it really ticks
    int64_t wraps_ns; // after the start
    bool is_calibrated;
    int64_t zero_ns;
} device;

static uint64_t ticks_at(int64_t time_ns) {
    double since_wrap_ns = (double)(time_ns - device.zero_ns - device.wraps_ns);
    int64_t ticks = llround(since_wrap_ns * (1 + device.drift) / device.period_ns);
    return (uint64_t)ticks & ((UINT64_C(1) << VALID_BITS) - 1);
}

// Each zone's truth goes on a track of its own, as a span with given times.
static void simulate_device(void) {
    device.zero_ns = weft_now();
    uint32_t context =
        weft_gpu_context("simulated", "", device.period_ns, VALID_BITS, 0, WEFT_UNKNOWN);
    for (int zone = 0; zone < ZONES; zone++) {
        int64_t now_ns = weft_now();
        if (zone % 30 == 0 && device.is_calibrated) {
            WEFT_GPU_CALIBRATE(context, ticks_at(now_ns), now_ns);
        }
        WEFT_GPU_BEGIN(context, 0, "zone");
        WEFT_GPU_END(context, 1);
        int64_t start_ns = weft_now() + 50000;
        WEFT_SPAN("truth", "truth", start_ns, start_ns + ZONE_NS);
        usleep(6000);
        WEFT_GPU_RESULT(context, 0, ticks_at(start_ns));
        WEFT_GPU_RESULT(context, 1, ticks_at(start_ns + ZONE_NS));
    }
}

static void check_device(struct device simulated, int64_t tolerance_ns) {
    device = simulated;
    struct buffer bytes = record_in_memory(simulate_device);
    struct trace trace = load_text(buffer_text(&bytes));
    assert_false(health_has_issues(&trace.health));
    assert_int_equal(trace.spans.count, 2 * ZONES);
    uint32_t truths = find_span(&trace, "truth");
    uint32_t zones = find_span(&trace, "zone");
    bool has_own_clock =
        trace_track_process(&trace, trace_span_track(&trace, zones))->has_own_clock;
    assert_int_equal(has_own_clock, !device.is_calibrated);
    int64_t offset_ns = has_own_clock ? trace.spans.start_ns[truths] : 0;
    for (uint32_t index = 0; index < ZONES; index++) {
        int64_t start_ns = trace.spans.start_ns[zones + index] + offset_ns;
        assert_in_range(llabs(start_ns - trace.spans.start_ns[truths + index]), 0, tolerance_ns);
        assert_in_range(llabs(trace.spans.duration_ns[zones + index] - ZONE_NS), 0, tolerance_ns);
    }
    trace_free(&trace);
    buffer_free(&bytes);
}

// Left uncorrected, this drift would put the last zones over 100 µs out.
TEST(drift_offset_and_a_wrap_are_undone) {
    check_device((struct device){1, 500e-6, 400000, true}, 4);
    check_device((struct device){52.083, -500e-6, 70 * MILLISECOND, true}, 110);
}

TEST(a_counter_may_wrap_twice_between_calibrations) {
    check_device((struct device){0.0012, 100e-6, 0, true}, 4); // every 82 ms
}

TEST(without_a_calibration_only_the_offset_is_unknown) {
    check_device((struct device){1, 0, 70 * MILLISECOND, false}, 1);
}

TEST(host_ticks_are_interpolated_between_moments) {
    struct timebase timebase = {0};
    // Three ticks a nanosecond for a second, and then two. The last moment is a damaged one.
    const struct moment moments[] = {
        {3000001000, 2 * SECOND}, {1000, SECOND}, {5000001000, 3 * SECOND}, {6000000000, 5}};
    for (size_t index = 0; index < COUNT_OF(moments); index++) {
        timebase_add(&timebase, moments[index]);
    }
    timebase_settle(&timebase);
    assert_in_range(timebase_convert(&timebase, 1300), SECOND + 99, SECOND + 100);
    assert_int_equal(timebase_convert(&timebase, 3000001200), 2 * SECOND + 100);
    assert_int_equal(timebase_convert(&timebase, 5000001250), 3 * SECOND + 100);
    assert_int_equal(timebase_convert(&timebase, 750), SECOND - 100);
    array_free(timebase.moments);
}

TEST(only_an_invariant_counter_is_trusted) {
    assert_true(weft_clock_trusts_counter(true, "kvm-clock tsc acpi_pm \n"));
    assert_true(weft_clock_trusts_counter(true, ""));
    assert_false(weft_clock_trusts_counter(false, "tsc hpet \n"));
    assert_false(weft_clock_trusts_counter(true, "hpet acpi_pm \n"));
    assert_false(weft_clock_trusts_counter(true, "hyperv_clocksource_tsc_page \n"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drift_offset_and_a_wrap_are_undone),
        cmocka_unit_test(a_counter_may_wrap_twice_between_calibrations),
        cmocka_unit_test(without_a_calibration_only_the_offset_is_unknown),
        cmocka_unit_test(host_ticks_are_interpolated_between_moments),
        cmocka_unit_test(only_an_invariant_counter_is_trusted),
    };
    return RUN_TESTS(tests);
}
