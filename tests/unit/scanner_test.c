// The vector scanner on several threads against its plain, serial twin.
#include "io/chunks.h"
#include "io/json/number.h"
#include "io/json/shapes.h"
#include "io/json/vector.h"
#include "read/trace_event/batch.h"
#include "support/testing.h"

enum {
    SEEDS = 150
};

static void append_space(struct random *random, struct buffer *out) {
    static const char *const spaces[] = {"", "", "", " ", " ", "\n  ", "\r\n\t"};
    buffer_printf(out, "%s", RANDOM_CHOICE(random, spaces));
}

static void append_number(struct random *random, struct buffer *out) {
    static const char *const endings[] = {"", "", "", ".5", ".047", ".0005", ".123456789", "e1"};
    buffer_printf(out, "%u%s", random_below(random, 300), RANDOM_CHOICE(random, endings));
}

// Among them are strings and arguments that look like the start of a record, to mislead a guess.
static const char *const names[] = {
    "\"step\"",
    "\"ProfilerStep#3\"",
    "\"a name that is longer than two vectors of thirty-two bytes each, and then some\"",
    "\"caf\\u00e9 \\\"quoted\\\" \\\\\"",
    "\"日本語\"",
    "\"}, {\\\"ph\\\": \\\"X\\\", \\\"ts\\\": 1}, {\"",
    "\"thread_name\"",
};

static const char *const arguments[] = {
    "{}",
    "null",
    "{\"correlation\": 7, \"stream\": 7}",
    "{\"correlation\":8}",
    "{\"name\": \"worker\", \"v\": -2.5e3}",
    "{\"list\": [1, {\"ph\": \"X\", \"ts\": 5, \"dur\": 1}, {\"ph\": \"X\", \"ts\": 6}, []]}",
    "{\"nested\": {\"deep\": [[true], [false, null]], \"id\": 18446744073709551615}}",
    "{\"a key that is too long for one step of the scanner to hold, by a good many bytes\": 1}",
};

static void append_member(struct random *random, unsigned member, struct buffer *out) {
    static const char *const keys[] = {"ph",  "ts",  "dur", "name", "cat",
                                       "pid", "tid", "id",  "args"};
    static const char *const categories[] = {"\"cpu_op\"", "\"kernel\"", "\"ac2g\"", "\"\""};
    static const char *const ids[] = {"0", "1", "\"1\"", "\"0x1\"", "-1", "\"main\""};
    buffer_printf(out, "\"%s\":", keys[member]);
    append_space(random, out);
    if (member == 0) {
        buffer_printf(out, "\"%c\"", "XXXXXBEbeisfCMP"[random_below(random, 15)]);
    } else if (member <= 2) {
        append_number(random, out);
    } else {
        buffer_printf(out, "%s",
                      member == 3   ? RANDOM_CHOICE(random, names)
                      : member == 4 ? RANDOM_CHOICE(random, categories)
                      : member <= 7 ? RANDOM_CHOICE(random, ids)
                                    : RANDOM_CHOICE(random, arguments));
    }
}

static void append_event(struct random *random, struct buffer *out) {
    enum {
        MEMBERS = 9
    };
    unsigned first = random_below(random, 4) == 0 ? random_below(random, MEMBERS) : 0;
    for (unsigned member = 0; member < MEMBERS; member++) {
        buffer_append_byte(out, member == 0 ? '{' : ',');
        append_space(random, out);
        append_member(random, (first + member) % MEMBERS, out);
    }
    append_space(random, out);
    buffer_append_byte(out, '}');
}

static struct buffer generate_trace(struct random *random) {
    static const struct {
        const char *opening, *separator, *closing;
    } layouts[] = {
        {"{\"meta\": [{\"a\": 1}, {\"ph\": \"X\", \"ts\": 1}], \"traceEvents\": [", ",\n",
         "], \"baseTimeNanoseconds\": 1000}"},
        {"[", ", ", "]"},
        {"", "\n", "\n"},
    };
    unsigned layout = random_below(random, COUNT_OF(layouts));
    struct buffer trace = {0};
    buffer_printf(&trace, "%s", layouts[layout].opening);
    for (unsigned left = 1 + random_below(random, 25); left > 0; left--) {
        append_event(random, &trace);
        buffer_printf(&trace, "%s", left > 1 ? layouts[layout].separator : layouts[layout].closing);
    }
    return trace;
}

static void damage(struct random *random, struct buffer *trace) {
    static const char bytes[] = "\"\"\\{}[],: N\x01\xFF";
    for (unsigned left = 1 + random_below(random, 4); left > 0; left--) {
        trace->bytes[random_below(random, trace->length)] = RANDOM_CHOICE(random, bytes);
    }
    if (random_below(random, 3) == 0) {
        trace->length = 1 + random_below(random, trace->length);
    }
}

static void compare_scanners(struct random *random, struct text trace) {
    struct buffer expected = {0};
    describe_load(trace, (struct json_series_options){.jobs = 1, .is_plain = true}, &expected);
    size_t chunk_sizes[] = {1, 2 + random_below(random, 30), 32 + random_below(random, 200),
                            200 + random_below(random, 800), 0};
    for (size_t index = 0; index < COUNT_OF(chunk_sizes); index++) {
        // Threads that hand single bytes to each other take long and show nothing more.
        unsigned jobs = index < 2 ? 1 : 1 + random_below(random, 4);
        struct buffer actual = {0};
        describe_load(trace, (struct json_series_options){jobs, .chunk_size = chunk_sizes[index]},
                      &actual);
        if (!text_equal(buffer_text(&actual), buffer_text(&expected))) {
            fail_msg("chunks of %zu on %u threads differ from the plain scanner on:\n%.*s",
                     chunk_sizes[index], jobs, (int)trace.length, trace.bytes);
        }
        buffer_free(&actual);
    }
    buffer_free(&expected);
}

static void compare_on_seeds(bool is_damaged) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct random random = {seed + (is_damaged ? SEEDS : 0)};
        struct buffer trace = generate_trace(&random);
        if (is_damaged) {
            damage(&random, &trace);
        }
        compare_scanners(&random, buffer_text(&trace));
        buffer_free(&trace);
    }
}

TEST(agrees_on_valid_traces) {
    compare_on_seeds(false);
}

TEST(agrees_on_damaged_traces) {
    compare_on_seeds(true);
}

// Long runs of one form, as in real times, then a byte that changes the form or breaks the number.
static void append_steady_number(struct random *random, unsigned whole_digits, unsigned places,
                                 struct buffer *out) {
    size_t start = out->length;
    for (unsigned index = 0; index < whole_digits + places; index++) {
        buffer_printf(out, "%s%u", index == whole_digits ? "." : "",
                      index == 0 ? 1 + random_below(random, 9) : random_below(random, 10));
    }
    if (random_below(random, 40) == 0) {
        static const char near_misses[] = "00.e-/:, 7";
        if (random_below(random, 2) == 0) {
            buffer_append_byte(out, '1');
        }
        out->bytes[start + random_below(random, out->length - start)] =
            RANDOM_CHOICE(random, near_misses);
    }
}

TEST(agrees_on_numbers_that_nearly_keep_their_form) {
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        struct random random = {seed};
        unsigned whole_digits = 1 + random_below(&random, 18);
        unsigned places = random_below(&random, 18);
        struct buffer trace = {0};
        for (int event = 0; event < 100; event++) {
            buffer_printf(&trace, "%s{\"ph\": \"X\", \"ts\": ", event == 0 ? "[" : ",\n");
            append_steady_number(&random, whole_digits, places, &trace);
            buffer_printf(&trace, ", \"dur\": ");
            append_steady_number(&random, 1 + seed % 2, seed % 5, &trace);
            buffer_append_byte(&trace, '}');
        }
        trace.length -= random_below(&random, 30);
        compare_scanners(&random, buffer_text(&trace));
        buffer_free(&trace);
    }
}

static bool scan_padded(struct json_shapes *shapes, struct text text) {
    char padded[256 + CHUNK_PADDING] = {0};
    memcpy(padded, text.bytes, text.length);
    struct json_record record;
    return json_shapes_scan(shapes, (struct text){padded, text.length}, &record);
}

// Falling back gives the right answer slowly, so no comparison of results would notice it.
TEST(stays_on_the_fast_path_after_any_cut) {
    struct json_schema schema = {trace_event_fields, FIELD_COUNT};
    struct text record = TEXT("{\n \"ph\": \"X\", \"ts\":  1.5, \"args\": { \"grid\": [1, 2] }\n}");
    if (!vector_is_supported()) {
        skip();
    }
    for (size_t length = 1; length < record.length; length++) {
        struct json_shapes *shapes = json_shapes_create(&schema);
        assert_false(scan_padded(shapes, (struct text){record.bytes, length}));
        assert_true(scan_padded(shapes, TEXT("{\n \"ph\":\"X\", \"ts\":1}")));
        assert_true(scan_padded(shapes, record));
        memory_free(shapes);
    }
}

#ifdef VECTOR_SIZE
static VECTOR_TARGET void compare_operations(const char *left, const char *right) {
    uint32_t equal = 0;
    uint32_t digits = 0;
    uint32_t stops = 0;
    unsigned first_digit = VECTOR_SIZE;
    for (unsigned index = VECTOR_SIZE; index-- > 0;) {
        unsigned char byte = (unsigned char)left[index];
        equal = equal << 1 | (left[index] == right[index]);
        digits = digits << 1 | (byte >= '0' && byte <= '9');
        stops = stops << 1 | (byte == '"' || byte == '\\' || byte < ' ' || byte > 127);
        first_digit = digits & 1 ? index : first_digit;
    }
    assert_int_equal(vector_equal_bits(left, right), equal);
    assert_int_equal(vector_digit_bits(left), digits);
    assert_int_equal(vector_string_stop_bits(left), stops);
    assert_int_equal(vector_first_bit(digits), first_digit);
}
#endif

// An operation that stopped too often would only send records to the plain scanner, unnoticed.
TEST(has_vector_operations_that_equal_loops_over_bytes) {
    if (!vector_is_supported()) {
        skip();
    }
#ifdef VECTOR_SIZE
    struct random random = {2};
    for (int round = 0; round < 20000; round++) {
        char left[VECTOR_SIZE];
        char right[VECTOR_SIZE];
        for (size_t index = 0; index < VECTOR_SIZE; index++) {
            left[index] = (char)random_bits(&random);
            right[index] = (char)(left[index] ^ (1 << random_below(&random, 16)));
        }
        compare_operations(left, right);
    }
#endif
}

#ifdef VECTOR_SIZE
static VECTOR_TARGET void compare_ranges(struct random *random) {
    char bytes[VECTOR_SIZE];
    char lowest[VECTOR_SIZE];
    char spread[VECTOR_SIZE];
    bool is_within = true;
    for (size_t index = 0; index < VECTOR_SIZE; index++) {
        unsigned allowed = random_below(random, 255);
        bool is_beyond = random_below(random, VECTOR_SIZE) == 0;
        lowest[index] = (char)random_bits(random);
        spread[index] = (char)allowed;
        unsigned above = is_beyond ? allowed + 1 : random_below(random, allowed + 1);
        bytes[index] = (char)(lowest[index] + (int)above);
        is_within &= !is_beyond;
    }
    assert_int_equal(vector_is_within(bytes, lowest, spread), is_within);
}
#endif

TEST(finds_the_one_byte_that_is_out_of_its_range) {
    if (!vector_is_supported()) {
        skip();
    }
#ifdef VECTOR_SIZE
    struct random random = {3};
    for (int round = 0; round < 20000; round++) {
        compare_ranges(&random);
    }
#endif
}

// The plain scanner itself takes a string eight bytes at a time.
TEST(notices_any_byte_at_any_place_in_a_string) {
    for (int byte = 0; byte <= UINT8_MAX; byte++) {
        for (size_t place = 1; place < 25; place++) {
            char input[] = "\"~~~~~~~~~~~~~~~~~~~~~~~~~\"       ";
            input[place] = (char)byte;
            struct json_scanner scanner = {input, input + sizeof input - 1, .is_final = true};
            struct json_value value;
            assert_true(json_scan_value(&scanner, ']', &value));
            assert_int_equal(value.length, byte == '"' ? place - 1 : 25);
            assert_int_equal(scanner.repairs[JSON_CONTROL_CHARACTER], byte < ' ');
            assert_int_equal(scanner.repairs[JSON_INVALID_ESCAPE], byte == '\\');
            assert_int_equal(scanner.repairs[JSON_INVALID_UTF8], byte > 127);
        }
    }
}

TEST(converts_measured_digits_as_the_plain_parser_does) {
    struct random random = {1};
    for (int round = 0; round < 100000; round++) {
        char digits[48] = {0};
        unsigned whole = 1 + random_below(&random, JSON_FAST_DIGITS);
        unsigned places = random_below(&random, 10);
        unsigned length = whole + (places > 0 ? places + 1 : 0);
        for (unsigned index = 0; index < length; index++) {
            digits[index] = (char)(index == whole ? '.' : '0' + random_below(&random, 10));
        }
        struct json_value value = {digits, length, JSON_NUMBER, .whole_digits = (uint8_t)whole};
        int64_t fast, plain;
        assert_int_equal(json_thousandths(&value, &fast),
                         decimal_parse(text_of(digits), 3, &plain));
        assert_int_equal(fast, plain);
    }
}

TEST(keeps_exactly_the_whole_events_of_a_file_cut_anywhere) {
    struct text whole =
        TEXT("{\"traceEvents\": [{\"ph\": \"X\", \"name\": \"a\", \"ts\": 1, \"dur\": 10},"
             "{\"ph\": \"X\", \"name\": \"b\\\"\", \"ts\": 20, \"dur\": 100},"
             "{\"ph\": \"X\", \"name\": \"c\", \"ts\": 200, \"dur\": 1000}]}");
    size_t events = 0;
    for (size_t length = 1; length < whole.length; length++) {
        events += whole.bytes[length - 1] == '}';
        if (events > 0) {
            struct trace trace = load_text((struct text){whole.bytes, length});
            assert_int_equal(trace.spans.count, events);
            assert_int_equal(trace.health.issues[ISSUE_TRUNCATED_FILE].count, 1);
            assert_int_equal(trace.health.issues[ISSUE_MALFORMED_EVENT].count, 0);
            trace_free(&trace);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_on_valid_traces),
        cmocka_unit_test(agrees_on_damaged_traces),
        cmocka_unit_test(agrees_on_numbers_that_nearly_keep_their_form),
        cmocka_unit_test(stays_on_the_fast_path_after_any_cut),
        cmocka_unit_test(has_vector_operations_that_equal_loops_over_bytes),
        cmocka_unit_test(finds_the_one_byte_that_is_out_of_its_range),
        cmocka_unit_test(notices_any_byte_at_any_place_in_a_string),
        cmocka_unit_test(converts_measured_digits_as_the_plain_parser_does),
        cmocka_unit_test(keeps_exactly_the_whole_events_of_a_file_cut_anywhere),
    };
    return RUN_TESTS(tests);
}
