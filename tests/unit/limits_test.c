// The limits that a file would have to be gigabytes long to reach.
#include "build/draft.h"
#include "support/testing.h"

static jmp_buf escape;
static enum exhaustion cause;

static void leave(enum exhaustion found) {
    cause = found;
    longjmp(escape, 1);
}

static void assert_exhausts(void (*act)(struct builder *), struct builder *builder,
                            enum exhaustion expected) {
    memory_set_exhaustion_handler(leave);
    if (setjmp(escape) == 0) {
        act(builder);
        fail();
    }
    memory_set_exhaustion_handler(NULL);
    assert_int_equal(cause, expected);
}

static struct builder *begin(void) {
    struct builder *builder = builder_create(true);
    builder_begin_source(builder, EMPTY_STRING, "test");
    builder_process(builder, 1);
    return builder;
}

static void end(struct builder *builder) {
    builder_end_source(builder);
    struct trace trace = builder_finish(builder, 1);
    trace_free(&trace);
}

static void add_third_thread(struct builder *builder) {
    builder_thread(builder, 0, 3);
}

TEST(a_track_past_the_limit_stops_the_reading) {
    struct builder *builder = begin();
    assert_int_equal(builder->most_tracks, 10000000);
    builder->most_tracks = 2;
    assert_int_equal(builder_thread(builder, 0, 1), 0);
    assert_int_equal(builder_thread(builder, 0, 2), 1);
    assert_int_equal(builder_thread(builder, 0, 1), 0);
    assert_exhausts(add_third_thread, builder, EXHAUSTED_TRACKS);
    end(builder);
}

static void end_too_many_arguments(struct builder *builder) {
    builder->trace.arguments.count = UINT32_MAX;
    builder_end_arguments(builder);
}

TEST(a_row_without_an_index_stops_the_reading) {
    struct builder *builder = begin();
    assert_exhausts(end_too_many_arguments, builder, EXHAUSTED_ROWS);
    builder->trace.arguments.count = 0;
    end(builder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_track_past_the_limit_stops_the_reading),
        cmocka_unit_test(a_row_without_an_index_stops_the_reading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
