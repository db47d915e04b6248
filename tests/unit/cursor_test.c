// The JSON cursor's fast path for integers, against its plain twin.
#include <inttypes.h>

#include "io/json/cursor.h"
#include "support/testing.h"

static void describe(const struct buffer *document, bool is_plain, struct buffer *out) {
    struct json_cursor cursor =
        json_cursor_open((struct text){document->bytes, document->length}, is_plain);
    for (struct json_level rows = json_enter(&cursor, '['); json_step(&cursor, &rows);) {
        int64_t values[4];
        size_t count = json_take_integers(&cursor, values, COUNT_OF(values));
        for (size_t index = 0; index < count; index++) {
            buffer_printf(out, "%" PRId64 " ", values[index]);
        }
        buffer_append_byte(out, ';');
    }
    struct json_faults faults = json_cursor_faults(&cursor);
    for (int fault = 0; fault < JSON_FAULT_COUNT; fault++) {
        if (faults.count[fault] > 0) {
            buffer_printf(out, " fault %d: %" PRIu64, fault, faults.count[fault]);
        }
    }
}

static void pad(struct buffer *document) {
    memset(buffer_reserve(document, JSON_CURSOR_PADDING), 0, JSON_CURSOR_PADDING);
}

TEST(rows_give_their_leading_integers) {
    struct buffer document = {0}, found = {0};
    buffer_printf(&document, "[[1, 123456789012345], null, [1,2,3,4,5], [7,\"x\",8], [-3]]");
    pad(&document);
    describe(&document, false, &found);
    assert_string_equal(found.bytes, "1 123456789012345 ;;1 2 3 4 ;7 ;-3 ;");
    buffer_free(&document);
    buffer_free(&found);
}

static void append_row(struct buffer *document, struct random *random) {
    static const char *const spaces[] = {"", "", "", " ", "\r\n\t "};
    buffer_printf(document, "%s[", RANDOM_CHOICE(random, spaces));
    for (uint32_t left = random_below(random, 6); left > 0; left--) {
        buffer_printf(document, "%s%" PRIu64, RANDOM_CHOICE(random, spaces),
                      random_bits(random) >> random_below(random, 64));
        buffer_printf(document, "%s%s", RANDOM_CHOICE(random, spaces), left > 1 ? "," : "");
    }
    buffer_append_byte(document, ']');
}

TEST(the_fast_path_agrees_with_the_plain_one) {
    static const char damage[] = "0,[]-.e\" /:\x80\xBA\xFF";
    struct random random = {6};
    for (int trial = 0; trial < 20000; trial++) {
        struct buffer document = {0}, fast = {0}, plain = {0};
        for (int row = 0; row < 4; row++) {
            buffer_append_byte(&document, row == 0 ? '[' : ',');
            append_row(&document, &random);
        }
        buffer_append_byte(&document, ']');
        if (trial % 3 == 1) {
            char byte = RANDOM_CHOICE(&random, damage);
            document.bytes[random_below(&random, document.length)] = byte;
        } else if (trial % 3 == 2) {
            document.length = random_below(&random, document.length);
        }
        pad(&document);
        describe(&document, false, &fast);
        describe(&document, true, &plain);
        assert_string_equal(buffer_text(&fast).bytes, buffer_text(&plain).bytes);
        buffer_free(&document);
        buffer_free(&fast);
        buffer_free(&plain);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_give_their_leading_integers),
        cmocka_unit_test(the_fast_path_agrees_with_the_plain_one),
    };
    return RUN_TESTS(tests);
}
