// The exporters' fast paths against plain ones, and lanes against their definition.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "export/export.h"
#include "export/lanes.h"
#include "io/protobuf_writer.h"
#include "support/testing.h"

static void assert_spelt(struct buffer *out, const char *expected) {
    buffer_append_byte(out, '\0');
    assert_string_equal(out->bytes, expected);
    out->length = 0;
}

TEST(numbers_are_spelt_as_printf_spells_them) {
    struct random random = {1};
    struct buffer out = {0};
    char expected[64];
    for (int round = 0; round < 100000; round++) {
        int64_t value = (int64_t)(random_bits(&random) >> random_below(&random, 64));
        value = round == 0 ? INT64_MIN : value;
        snprintf(expected, sizeof expected, "%" PRId64, value);
        append_integer(&out, value);
        assert_spelt(&out, expected);

        value &= INT64_MAX;
        snprintf(expected, sizeof expected, "%" PRId64 ".%03" PRId64, value / 1000, value % 1000);
        expected[value % 1000 ? strlen(expected) : strcspn(expected, ".")] = '\0';
        append_thousandths(&out, value);
        assert_spelt(&out, expected);

        snprintf(expected, sizeof expected, "%" PRId64 ".%06" PRId64, value / 1000000,
                 value % 1000000);
        expected[value % 1000000 ? strlen(expected) : strcspn(expected, ".")] = '\0';
        append_millionths(&out, value);
        assert_spelt(&out, expected);

        double real = (double)value / (1 + random_below(&random, 9));
        append_double(&out, real);
        buffer_append_byte(&out, '\0');
        assert_true(strtod(out.bytes, NULL) == real);
        out.length = 0;
    }
    buffer_free(&out);
}

TEST(a_nested_message_is_its_bytes_with_their_length) {
    static const size_t lengths[] = {0, 1, 127, 128, 16383, 16384, 2097151, 2097152};
    for (size_t index = 0; index < COUNT_OF(lengths); index++) {
        struct buffer body = {0}, nested = {0}, plain = {0};
        while (body.length < lengths[index]) {
            buffer_append_byte(&body, (char)(body.length % 251));
        }
        size_t start = protobuf_open(&nested, 60);
        append_text(&nested, buffer_text(&body));
        protobuf_close(&nested, start);
        protobuf_write_text(&plain, 60, buffer_text(&body));
        assert_true(text_equal(buffer_text(&nested), buffer_text(&plain)));
        buffer_free(&body);
        buffer_free(&nested);
        buffer_free(&plain);
    }
}

// Few distinct times, so that ties, overlaps and spans of no length are common.
static struct trace generate_trace(struct random *random) {
    static const char *const categories[] = {"cpu_op", "kernel", "gpu_user_annotation"};
    struct buffer text = {0};
    for (unsigned left = 1 + random_below(random, 60); left > 0; left--) {
        buffer_printf(&text, "{\"ph\":\"X\",\"name\":\"%u\",\"cat\":\"%s\",\"ts\":%u,\"dur\":%u}\n",
                      left, RANDOM_CHOICE(random, categories), 1 + random_below(random, 20),
                      random_below(random, 10));
    }
    struct trace trace = load_text(buffer_text(&text));
    buffer_free(&text);
    return trace;
}

static bool encloses(const struct lanes *lanes, const struct trace *trace, uint32_t outer,
                     uint32_t span) {
    while (span != NO_INDEX && span != outer) {
        span = lanes_enclosing(lanes, trace, span);
    }
    return span == outer;
}

TEST(spans_of_a_lane_are_nested_or_apart) {
    struct random random = {2};
    for (int round = 0; round < 500; round++) {
        struct trace trace = generate_trace(&random);
        struct lanes lanes = lanes_create(&trace, 2 + random_below(&random, 8), 1);
        for (uint32_t span = 0; span < trace.spans.count; span++) {
            assert_int_equal(lanes.list.items[lanes.of_span[span]].track,
                             trace_span_track(&trace, span));
            for (uint32_t earlier = 0; earlier < span; earlier++) {
                assert_true(lanes.of_span[earlier] != lanes.of_span[span] ||
                            encloses(&lanes, &trace, earlier, span) ||
                            trace_span_end_ns(&trace, earlier) <= trace.spans.start_ns[span]);
            }
        }
        trace_free(&trace);
    }
}

static struct text name_of(const struct trace *trace, uint32_t span) {
    return span == NO_INDEX ? TEXT("") : trace_text(trace, trace_span_label(trace, span)->name);
}

// Kernels with equal bounds may change places, so spans are found by their names.
TEST(an_export_reads_back_with_the_same_parents) {
    struct random random = {3};
    for (int round = 0; round < 4000; round++) {
        struct trace trace = generate_trace(&random);
        char *bytes;
        size_t length;
        FILE *file = open_memstream(&bytes, &length);
        (round % 2 ? export_chrome : export_perfetto)(&trace,
                                                      (struct export_target){file, 1, "test"});
        fclose(file);
        struct trace again = load_text((struct text){bytes, length});
        assert_int_equal(again.tracks.count, trace.tracks.count);
        assert_int_equal(again.spans.count, trace.spans.count);
        for (uint32_t span = 0; span < trace.spans.count; span++) {
            uint32_t twin = 0;
            while (!text_equal(name_of(&again, twin), name_of(&trace, span))) {
                assert_true(++twin < again.spans.count);
            }
            assert_true(text_equal(name_of(&again, again.spans.parent[twin]),
                                   name_of(&trace, trace.spans.parent[span])));
        }
        free(bytes);
        trace_free(&again);
        trace_free(&trace);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_spelt_as_printf_spells_them),
        cmocka_unit_test(a_nested_message_is_its_bytes_with_their_length),
        cmocka_unit_test(spans_of_a_lane_are_nested_or_apart),
        cmocka_unit_test(an_export_reads_back_with_the_same_parents),
    };
    return RUN_TESTS(tests);
}
