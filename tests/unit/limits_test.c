// The limits that a file would have to be gigabytes long to reach.
#include "build/draft.h"
#include "support/testing.h"

static void assert_exhausts(scope_task *act, struct builder *builder, enum stop_cause expected) {
    struct budget budget = {0};
    struct scope *scope = scope_create(&budget);
    assert_false(scope_run(scope, act, builder));
    assert_int_equal(budget.stop, expected);
    scope_destroy(scope);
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

static void add_third_thread(void *builder) {
    builder_thread(builder, 0, 3);
}

TEST(a_track_past_the_limit_stops_the_reading) {
    struct builder *builder = begin();
    assert_int_equal(builder->most_tracks, 10000000);
    builder->most_tracks = 2;
    assert_int_equal(builder_thread(builder, 0, 1), 0);
    assert_int_equal(builder_thread(builder, 0, 2), 1);
    assert_int_equal(builder_thread(builder, 0, 1), 0);
    assert_exhausts(add_third_thread, builder, STOP_TRACK_LIMIT);
    end(builder);
}

static void end_too_many_arguments(void *context) {
    struct builder *builder = context;
    builder->trace.arguments.count = UINT32_MAX;
    builder_end_arguments(builder);
}

TEST(a_row_without_an_index_stops_the_reading) {
    struct builder *builder = begin();
    assert_exhausts(end_too_many_arguments, builder, STOP_ROW_LIMIT);
    builder->trace.arguments.count = 0;
    end(builder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_track_past_the_limit_stops_the_reading),
        cmocka_unit_test(a_row_without_an_index_stops_the_reading),
    };
    return RUN_TESTS(tests);
}
