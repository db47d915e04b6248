#include <stdlib.h>

#include "base/decimal.h"
#include "base/display.h"
#include "base/sort.h"
#include "support/testing.h"

// The low half of a value is its place before sorting, so a stable sort by the high half alone
// must agree with any sort of whole values.
static bool has_lower_key(const void *left, const void *right) {
    return *(const int64_t *)left >> 32 < *(const int64_t *)right >> 32;
}

static int compare_values(const void *left, const void *right) {
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

TEST(both_sorts_agree_with_qsort) {
    enum {
        MOST = 2000
    };
    static int64_t expected[MOST], merged[MOST], by_radix[MOST];
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct random random = {seed};
        size_t count = random_below(&random, MOST);
        size_t disorder = (size_t)1 << random_below(&random, 30);
        for (size_t index = 0; index < count; index++) {
            size_t key = index / 4 % 100 + random_below(&random, disorder);
            expected[index] = merged[index] = by_radix[index] = (int64_t)(key << 32 | index);
        }
        qsort(expected, count, sizeof *expected, compare_values);
        sort_stable(merged, count, sizeof *merged, has_lower_key);
        sort_integers(by_radix, count);
        assert_memory_equal(merged, expected, count * sizeof *expected);
        assert_memory_equal(by_radix, expected, count * sizeof *expected);
    }
}

TEST(decimals_are_exact_and_round_half_up) {
    static const struct {
        const char *text;
        int64_t thousandths;
    } cases[] = {
        {"1712195495519689.047", 1712195495519689047},
        {"0.0005", 1},
        {"0.00049999", 0},
        {"1.5e3", 1500000},
        {"15E-4", 2},
        {"-2.25", -2250},
    };
    int64_t value;
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_int_equal(decimal_parse(text_of(cases[index].text), 3, &value), DECIMAL_OK);
        assert_int_equal(value, cases[index].thousandths);
    }
    assert_int_equal(decimal_parse(TEXT("1e16"), 3, &value), DECIMAL_TOO_LARGE);
    assert_int_equal(decimal_parse(TEXT("1x"), 3, &value), DECIMAL_NOT_A_NUMBER);
    assert_int_equal(decimal_parse(TEXT(""), 3, &value), DECIMAL_NOT_A_NUMBER);
}

TEST(figures_read_well_at_their_edges) {
    assert_string_equal(units_duration(999).text, "999 ns");
    assert_string_equal(units_duration(999499).text, "999 µs");
    assert_string_equal(units_duration(999500).text, "1.00 ms");
    assert_string_equal(units_duration(UNKNOWN).text, "unknown");
    assert_string_equal(units_exact_time(0).text, "0ms");
    assert_string_equal(units_exact_time(10 * SECOND + 20).text, "10.00000002s");
    assert_string_equal(units_count(-123456).text, "-123,456");
    assert_string_equal(units_share(0.0001).text, "<0.1%");
}

static void check_display(const char *text, size_t width, const char *expected) {
    struct buffer shown = {0};
    assert_true(display_append(&shown, text_of(text), width) <= width);
    assert_string_equal(shown.bytes, expected);
    buffer_free(&shown);
}

TEST(displayed_text_is_escaped_and_shortened_by_columns) {
    check_display("a\033[2J\n", 80, "a\\x1b[2J\\x0a");
    check_display("abcdefghijklmnop", 10, "abcdef…nop");
    check_display("日本語日本語日本語", 10, "日本語…語");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_sorts_agree_with_qsort),
        cmocka_unit_test(decimals_are_exact_and_round_half_up),
        cmocka_unit_test(figures_read_well_at_their_edges),
        cmocka_unit_test(displayed_text_is_escaped_and_shortened_by_columns),
    };
    return RUN_TESTS(tests);
}
