// What the unit tests share.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "read/load.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)

// Runs an array of tests in a scope, which owns what they leave, and returns how many failed.
#define RUN_TESTS(tests) run_tests_in_scope(__FILE__, tests, COUNT_OF(tests))
int run_tests_in_scope(const char *name, const struct CMUnitTest *tests, size_t count);

// The same numbers on every machine.
struct random {
    uint64_t state;
};

uint64_t random_bits(struct random *random);
uint32_t random_below(struct random *random, size_t limit);

#define RANDOM_CHOICE(random, choices) ((choices)[random_below(random, COUNT_OF(choices))])

// Loads with all arguments kept, and fails the test if the text is refused.
struct trace load_text(struct text text);

// Appends everything that a load gives, or its error, so that two loads can be compared.
void describe_load(struct text text, struct json_series_options scanning, struct buffer *out);
