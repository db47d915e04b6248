#include "base/array.h"
#include "base/secret_text.h"
#include "support/testing.h"

// Each text has a block of its exact size, so that a sanitizer sees any step outside it.
TEST(jumbled_punctuation_is_searched_within_its_bounds) {
    static const char *const pieces[] = {"token", "env",   "environ", "--", "-",  "password", "=",
                                         ":",     " ",     "\"",      "'",  "\\", "{",        "}",
                                         "[",     "]",     "(",       ")",  ",",  "x",        "://",
                                         "@",     "value", "\\u003d", ".",  "\\n"};
    struct buffer text = {0}, clean = {0};
    uint64_t seed = 1;
    for (int round = 0; round < 200000; round++) {
        text.length = 0;
        for (int count = 0; count <= round % 12; count++) {
            seed = seed * 6364136223846793005U + 1;
            buffer_append(&text, text_of(pieces[(seed >> 33) % COUNT_OF(pieces)]));
        }
        char *exact = memcpy(memory_allocate(text.length, 1), text.bytes, text.length);
        if (secret_text_withhold((struct text){exact, text.length}, &clean)) {
            assert_non_null(text_find(buffer_text(&clean), TEXT(WITHHELD)));
        }
        memory_free(exact);
    }
    buffer_free(&text);
    buffer_free(&clean);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jumbled_punctuation_is_searched_within_its_bounds),
    };
    return RUN_TESTS(tests);
}
