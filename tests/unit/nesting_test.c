// Nesting and the sums of `top` against their definitions, worked out the slow way.
#include "analyse/top.h"
#include "analyse/tree.h"
#include "support/testing.h"

enum {
    LATEST_US = 60
};

// Few distinct times, so that ties, overlaps and spans of no length are common.
static struct trace generate_trace(struct random *random) {
    static const char *const categories[] = {"cpu_op", "kernel", "gpu_user_annotation"};
    struct buffer text = {0};
    for (unsigned left = 1 + random_below(random, 40); left > 0; left--) {
        buffer_printf(
            &text,
            "{\"ph\":\"X\",\"name\":\"%c\",\"cat\":\"%s\",\"tid\":%u,\"ts\":%u,\"dur\":%u}\n",
            'a' + random_below(random, 3), RANDOM_CHOICE(random, categories),
            random_below(random, 2), 1 + random_below(random, LATEST_US / 2),
            random_below(random, LATEST_US / 2));
    }
    struct trace trace = load_text(buffer_text(&text));
    buffer_free(&text);
    return trace;
}

static uint32_t parent_by_definition(const struct trace *trace, uint32_t span) {
    uint32_t first = trace->tracks.items[trace_span_track(trace, span)].first_span;
    for (uint32_t earlier = span; earlier-- > first;) {
        assert_true(trace->spans.start_ns[earlier] <= trace->spans.start_ns[span]);
        if (!span_kind_is_leaf(trace_span_label(trace, earlier)->kind) &&
            trace_span_end_ns(trace, earlier) >= trace_span_end_ns(trace, span)) {
            return earlier;
        }
    }
    return NO_INDEX;
}

static bool runs_at(const struct trace *trace, uint32_t span, int64_t time_ns) {
    return trace->spans.start_ns[span] <= time_ns && time_ns < trace_span_end_ns(trace, span);
}

static bool is_of_row(const struct trace *trace, uint32_t span, const struct top_row *row) {
    const struct label *label = trace_span_label(trace, span);
    return span_kind_side(label->kind) == row->side && label_is_work(label) == row->is_work &&
           text_equal(trace_text(trace, label->name), row->name);
}

// Adds one microsecond of a span to whichever sums it belongs in.
static void count_moment(const struct trace *trace, uint32_t span, int64_t time_ns,
                         struct top_row *sums) {
    bool is_self = true;
    for (uint32_t child = 0; child < trace->spans.count; child++) {
        is_self &= !(trace->spans.parent[child] == span && runs_at(trace, child, time_ns));
    }
    bool is_outer = true;
    for (uint32_t up = trace->spans.parent[span]; up != NO_INDEX; up = trace->spans.parent[up]) {
        is_outer &= !is_of_row(trace, up, sums);
    }
    sums->total_ns += MICROSECOND;
    sums->self_ns += is_self ? MICROSECOND : 0;
    sums->outer_ns += is_outer ? MICROSECOND : 0;
}

static void check_row(const struct trace *trace, struct filter filter, const struct top_row *row) {
    struct top_row sums = {.name = row->name, .side = row->side, .is_work = row->is_work};
    for (uint32_t span = 0; span < trace->spans.count; span++) {
        for (int64_t time_ns = filter.since_ns; time_ns < filter.until_ns; time_ns += MICROSECOND) {
            if (is_of_row(trace, span, row) && runs_at(trace, span, time_ns)) {
                count_moment(trace, span, time_ns, &sums);
            }
        }
    }
    assert_int_equal(row->total_ns, sums.total_ns);
    assert_int_equal(row->self_ns, sums.self_ns);
    assert_int_equal(row->outer_ns, sums.outer_ns);
    assert_false(row->share > 1);
}

// The roots of the inverted tree are the rows of `top`, reached by another route.
static void check_inverted_tree(const struct selection *selection, const struct top *top) {
    struct tree tree =
        tree_compute(selection, (struct tree_options){.is_inverted = true, .limit = SIZE_MAX});
    size_t matched = 0;
    for (size_t index = 0; index < tree.nodes.count; index++) {
        const struct tree_node *node = &tree.nodes.items[index];
        for (size_t row = 0; row < top->rows.count && node->depth == 0; row++) {
            const struct top_row *sums = &top->rows.items[row];
            matched += sums->group == node->group && sums->count == node->count &&
                       sums->self_ns == node->self_ns && sums->total_ns == node->total_ns;
        }
    }
    assert_int_equal(matched, top->rows.count);
    tree_free(&tree);
}

static void check_sums(const struct trace *trace, struct filter filter) {
    struct selection selection;
    struct error error;
    assert_true(selection_create(&selection, trace, filter, &error));
    struct top top = top_compute(&selection, (struct top_options){.limit = SIZE_MAX, .jobs = 2});
    for (size_t row = 0; row < top.rows.count; row++) {
        check_row(trace, filter, &top.rows.items[row]);
    }
    check_inverted_tree(&selection, &top);
    top_free(&top);
    selection_free(&selection);
}

TEST(parents_and_sums_follow_their_definitions) {
    for (uint64_t seed = 0; seed < 500; seed++) {
        struct random random = {seed};
        struct trace trace = generate_trace(&random);
        for (uint32_t span = 0; span < trace.spans.count; span++) {
            assert_int_equal(trace.spans.parent[span], parent_by_definition(&trace, span));
        }
        struct filter filter = NO_FILTER;
        filter.since_ns = 0;
        filter.until_ns = LATEST_US * MICROSECOND;
        check_sums(&trace, filter);
        filter.since_ns = trace.duration_ns / MICROSECOND / 3 * MICROSECOND;
        filter.until_ns = filter.since_ns + 10 * MICROSECOND;
        check_sums(&trace, filter);
        trace_free(&trace);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(parents_and_sums_follow_their_definitions)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
