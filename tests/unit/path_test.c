// A path is the same with the shortcuts for deep and crowded traces as without them.
#include "questions/path/graph.h"
#include "support/testing.h"

enum {
    THREADS = 6,
    CALLS = 60,
    LENGTH_US = 400,
};

static void add_span(struct buffer *text, const char *category, unsigned process, unsigned thread,
                     unsigned start, unsigned duration, unsigned correlation) {
    buffer_printf(text,
                  "{\"ph\":\"X\",\"name\":\"%s\",\"cat\":\"%s\",\"pid\":%u,\"tid\":%u,\"ts\":%u,"
                  "\"dur\":%u,\"args\":{\"correlation\":%u}}\n",
                  category, category, process, thread, start + 1, duration, correlation);
}

// Times are few, so that many are equal.
static struct trace make_trace(struct random *random) {
    struct buffer text = {0};
    for (unsigned call = 1; call <= CALLS; call++) {
        unsigned thread = random_below(random, THREADS);
        unsigned start = random_below(random, LENGTH_US / 4) * 4;
        unsigned levels = random_below(random, 12);
        for (unsigned level = 0; level < levels; level++) {
            add_span(&text, level % 3 ? "python" : "cpu_op", 1, thread, start + level / 2,
                     2 * (levels - level), 0);
        }
        if (call % 4 == 0) {
            add_span(&text, "cuda_runtime", 1, thread, start + levels / 2, 1, call);
            add_span(&text, "kernel", 0, 7, start + levels + 2, 1, call);
        }
    }
    struct trace trace = load_text(buffer_text(&text));
    buffer_free(&text);
    return trace;
}

static void describe_path(const struct path_graph *graph, struct buffer *out) {
    path_steps steps = path_list_steps(graph, NULL);
    path_segments segments = {0};
    path_follow(graph, &steps.items[0], &segments);
    assert_true(segments.count > 10);
    for (size_t index = 0; index < segments.count; index++) {
        const struct path_segment *segment = &segments.items[index];
        buffer_printf(out, "%lld %d %u %u\n", (long long)segment->start_ns, segment->part,
                      segment->track, segment->span);
    }
}

static void compare_paths(void *seed) {
    struct random random = {*(uint64_t *)seed};
    struct trace trace = make_trace(&random);
    struct path_graph *graph = path_graph_create(&trace, NULL, NO_GPU_FILTER);
    for (uint32_t span = 0; span < trace.spans.count; span += 17) {
        *map_at(&graph->last_arrival, span, 0) = span; // as if it were a collective
    }
    struct buffer plain = {0}, quick = {0};
    assert_null(graph->far_ancestor);
    describe_path(graph, &plain);
    path_graph_index_ancestors(graph);
    for (uint32_t process = 0; process < trace.processes.count; process++) {
        assert_null(graph->crowd_of_process[process]);
        path_graph_index_crowd(graph, process);
    }
    describe_path(graph, &quick);
    assert_string_equal(plain.bytes, quick.bytes);
}

TEST(shortcuts_change_no_path) {
    for (uint64_t seed = 1; seed <= 200; seed++) {
        struct budget budget = {0};
        struct scope *scope = scope_create(&budget);
        assert_true(scope_run(scope, compare_paths, &seed));
        scope_destroy(scope);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(shortcuts_change_no_path)};
    return RUN_TESTS(tests);
}
