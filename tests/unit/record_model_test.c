// Every call of tests/record/everything.c reaches the model: from a new recording, and from the
// version 1 file that every release must go on reading.
#include "base/scope.h"
#include "record/everything.h"
#include "support/recordings.h"

static struct trace trace;

#define assert_text(id, expected) assert_string_equal(trace_text(&trace, id).bytes, expected)

static const struct argument *find_argument(uint32_t span, const char *key) {
    const struct argument *argument = trace_find_argument(
        &trace, trace.spans.arguments[span], strings_find(&trace.strings, text_of(key)));
    assert_non_null(argument);
    return argument;
}

static const struct sample *find_samples(const char *name, uint32_t count) {
    const struct counter *counter = trace.counters.items;
    while (!text_is(trace_text(&trace, counter->name), name)) {
        assert_true(++counter < trace.counters.items + trace.counters.count);
    }
    assert_int_equal(counter->sample_count, count);
    return &trace.samples.items[counter->first_sample];
}

TEST(nothing_is_lost) {
    assert_false(health_has_issues(&trace.health));
    assert_int_equal(trace.spans.count, 10);
    assert_true(trace.origin_ns > INT64_C(1700000000) * SECOND);
}

TEST(zones_have_their_details) {
    uint32_t load = find_span(&trace, "load level 3");
    assert_int_equal(trace.spans.parent[load], find_span(&trace, "record_zones"));
    assert_text(trace_span_label(&trace, load)->category, "io");
    assert_text(trace.tracks.items[trace_span_track(&trace, load)].name, "everything");
    assert_int_equal(find_argument(load, "bytes")->value, -7);
    assert_text((string_id)find_argument(load, "ratio")->value, "0.1");
    assert_text((string_id)find_argument(load, "is_cold")->value, "true");
    assert_text((string_id)find_argument(load, "path")->value, "l\xC3\xA9vel <3>");
    assert_text((string_id)find_argument(load, "source.function")->value, "record_zones");
    assert_int_equal(find_argument(load, "source.line")->value, 11);
    assert_int_equal(trace_span_label(&trace, find_span(&trace, "lookup"))->cache, CACHE_HIT);
    assert_int_equal(trace_span_label(&trace, find_span(&trace, "fill"))->cache, CACHE_MISS);
    uint32_t timed = find_span(&trace, "timed");
    assert_in_range(find_argument(timed, "cpu_time_ns")->value, 1,
                    trace.spans.duration_ns[timed] + MILLISECOND);
}

TEST(spans_marks_gauges_and_flows_arrive) {
    uint32_t read = find_span(&trace, "read");
    assert_int_equal(trace.spans.duration_ns[read], 1500);
    assert_text(trace.tracks.items[trace_span_track(&trace, read)].name, "disk");
    const char *instants[] = {"checkpoint", "3 of four", "input key", "sleep", "wake timer"};
    assert_int_equal(trace.instants.count, COUNT_OF(instants));
    for (size_t index = 0; index < COUNT_OF(instants); index++) {
        assert_text(trace.labels.items[trace.instants.items[index].label].name, instants[index]);
    }
    assert_true(find_samples("temperature", 1)->value == 36.5);
    assert_true(find_samples("draws", 3)[2].value == 15);
    assert_int_equal(trace.flows.count, 2);
    assert_int_equal(trace.flows.items[0].from.span, find_span(&trace, "load level 3"));
    assert_int_equal(trace.flows.items[1].from.span, find_span(&trace, "lookup"));
    assert_int_equal(trace.flows.items[1].to.span, find_span(&trace, "fill"));
    assert_text(array_last(trace.measurements.facts).value, "abc123");
}

TEST(frames_have_causes_counts_and_presents) {
    const struct frame *frames = trace.framing.frames.items;
    assert_int_equal(trace.framing.frames.count, 2);
    assert_int_equal(frames[0].number, 41);
    assert_int_equal(frames[0].budget_ns, 16 * MILLISECOND);
    assert_in_range(frames[0].end_ns, frames[0].start_ns, frames[1].start_ns);
    assert_true(frames[0].present_ns >= frames[1].end_ns && frames[1].present_ns == UNKNOWN);
    assert_true(frames[0].render_ns == 700 && frames[0].wait_ns == UNKNOWN);
    assert_true(frames[0].change == FRAME_CHANGE_UNKNOWN && frames[1].change == FRAME_UNCHANGED);
    const char *names[] = {"key", "draws", "timer", "draws"};
    const double values[] = {0, 5, 0, 10};
    assert_int_equal(trace.framing.notes.count, COUNT_OF(names));
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        struct frame_note note = trace.framing.notes.items[index];
        assert_text(note.name, names[index]);
        assert_true(note.frame == index / 2 && note.value == values[index]);
        assert_int_equal(trace.framing.loop_events.items[index % 3].kind, LOOP_INPUT + index % 3);
    }
}

TEST(memory_is_itemised) {
    const struct allocation *blocks = trace.allocations.items;
    assert_int_equal(trace.allocations.count, 3);
    assert_true(blocks[0].address == 4096 && blocks[0].bytes == 128);
    assert_true(blocks[1].allocated_bytes == 144 && blocks[2].allocated_bytes == 128);
    assert_int_equal(blocks[2].bytes, -16);
    assert_text(blocks[2].category, "activation");
    assert_text(blocks[2].device, "GPU 0");
    struct memory_sample sample = trace.measurements.memory_samples.items[0];
    assert_true(sample.used_bytes == 1000 && sample.free_bytes == UNKNOWN);
    assert_true(sample.reserved_bytes == 2000 && sample.capacity_bytes == 8000);
}

TEST(operations_have_tensors) {
    const struct measurement_tables *tables = &trace.measurements;
    uint32_t matmul = find_span(&trace, "matmul");
    assert_int_equal(trace_span_label(&trace, matmul)->kind, SPAN_OPERATOR);
    assert_true(tables->tensors.count == 2 && tables->tensor_uses.count == 2);
    for (uint32_t index = 0; index < 2; index++) {
        struct tensor_use use = tables->tensor_uses.items[index];
        assert_true(use.span == matmul && use.tensor == index && use.is_output == (index == 1));
    }
    assert_text(tables->tensors.items[0].shape, "[4, 8]");
    assert_int_equal(tables->tensors.items[0].place.span, find_span(&trace, "step"));
    assert_text(tables->tensors.items[1].category, "activation");
    assert_int_equal(tables->tensors.items[1].dense_bytes, 16);
}

TEST(measurements_and_promises_arrive) {
    const struct measurement_tables *tables = &trace.measurements;
    const struct observation *seen = tables->observations.items;
    assert_int_equal(tables->observations.count, 3);
    assert_true(seen[0].is_scalar && seen[0].mean == 0.25 && seen[0].non_finite == 0);
    assert_true(isnan(seen[1].mean) && seen[1].non_finite == 1);
    assert_true(seen[2].elements == 32 && seen[2].mean == -0.5 && seen[2].rms == 2);
    const enum gradient_state states[] = {GRADIENT_PRESENT, GRADIENT_ZERO, GRADIENT_NON_FINITE,
                                          GRADIENT_MISSING};
    for (size_t index = 0; index < COUNT_OF(states); index++) {
        assert_int_equal(tables->gradients.items[index].state, states[index]);
    }
    assert_true(tables->families.count == 1 && tables->families.items[0].min_present == 1);
    assert_int_equal(tables->family_members.count, 1);
    assert_text(tables->family_members.items[0].key, "weights");
    assert_int_equal(trace.sources.items[0].promises[EVIDENCE_GRADIENTS], PROMISE_COMPLETE);
    assert_int_equal(trace.sources.items[0].promises[EVIDENCE_TENSORS], PROMISE_PARTIAL);
}

TEST(a_gpu_zone_is_on_its_device) {
    uint32_t shadows = find_span(&trace, "shadows");
    assert_int_equal(trace.spans.duration_ns[shadows], 600);
    assert_int_equal(trace.spans.launch[shadows], find_span(&trace, "submit"));
    assert_int_equal(trace.gpu.zones.items[0].annotations, 1);
    assert_text(trace.gpu.contexts.items[0].api, "custom");
    assert_true(find_samples("triangles", 1)->value == 12);
}

static int check_recording(const char *name, struct buffer bytes) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_is_lost),
        cmocka_unit_test(zones_have_their_details),
        cmocka_unit_test(spans_marks_gauges_and_flows_arrive),
        cmocka_unit_test(frames_have_causes_counts_and_presents),
        cmocka_unit_test(memory_is_itemised),
        cmocka_unit_test(operations_have_tensors),
        cmocka_unit_test(measurements_and_promises_arrive),
        cmocka_unit_test(a_gpu_zone_is_on_its_device),
    };
    trace = load_text(buffer_text(&bytes));
    int failures = cmocka_run_group_tests_name(name, tests, NULL, NULL);
    trace_free(&trace);
    buffer_free(&bytes);
    return failures;
}

static void check_recordings(void *failures) {
    *(int *)failures = check_recording("new", record_in_memory(record_everything)) +
                       check_recording("version 1", read_whole_file(VERSION_1_FIXTURE));
}

// A reader leaves its working memory to the scope that it runs in.
int main(void) {
    struct budget budget = {0};
    struct scope *scope = scope_create(&budget);
    int failures = 0;
    bool has_finished = scope_run(scope, check_recordings, &failures);
    scope_destroy(scope);
    return has_finished ? failures : 1;
}
