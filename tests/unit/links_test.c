// What flows and correlation ids join.
#include "support/testing.h"

#define SPAN(name, category, thread, start, arguments)                                             \
    "{\"ph\":\"X\",\"name\":\"" name "\",\"cat\":\"" category "\",\"pid\":1,\"tid\":" #thread      \
    ",\"ts\":" #start ",\"dur\":10," arguments "}\n"
#define PLAIN(name, thread, start) SPAN(name, "", thread, start, "\"args\":{}")
#define CORRELATION(id) "\"args\":{\"correlation\":" #id "}"
#define FLOW(phase, category, thread, time, rest)                                                  \
    "{\"ph\":\"" phase "\",\"cat\":\"" category "\",\"pid\":1,\"tid\":" #thread ",\"ts\":" #time   \
    "," rest "}\n"

static void append_link(const struct trace *trace, uint32_t from, const char *arrow, uint32_t to,
                        struct buffer *links) {
    buffer_printf(links, "%s%s%s ", trace_text(trace, trace_span_label(trace, from)->name).bytes,
                  arrow, trace_text(trace, trace_span_label(trace, to)->name).bytes);
}

// `expected` has "a>b " for each flow, and then "a=>b " for each launch.
static void check_links(const char *text, const char *expected, int64_t unmatched) {
    struct trace trace = load_text(text_of(text));
    struct buffer links = {0};
    for (size_t index = 0; index < trace.flows.count; index++) {
        append_link(&trace, trace.flows.items[index].from.span, ">",
                    trace.flows.items[index].to.span, &links);
    }
    for (uint32_t span = 0; span < trace.spans.count; span++) {
        if (trace.spans.launch[span] != NO_INDEX) {
            append_link(&trace, trace.spans.launch[span], "=>", span, &links);
        }
    }
    assert_string_equal(buffer_text(&links).bytes, expected);
    assert_int_equal(trace.health.issues[ISSUE_UNMATCHED_FLOW].count, unmatched);
    buffer_free(&links);
    trace_free(&trace);
}

// clang-format off
TEST(a_reused_id_starts_a_new_flow_and_ids_are_compared_whole) {
    check_links(PLAIN("send1", 1, 0)  FLOW("s", "q", 1, 5, "\"id\":9")
                PLAIN("recv1", 2, 20) FLOW("f", "q", 2, 21, "\"id\":\"9\",\"bp\":\"e\"")
                PLAIN("send2", 1, 40) FLOW("s", "q", 1, 45, "\"id\":9")
                PLAIN("recv2", 2, 60) FLOW("f", "q", 2, 61, "\"id\":9,\"bp\":\"e\"")
                FLOW("s", "q", 1, 5, "\"id\":18446744073709551615")
                FLOW("f", "q", 2, 21, "\"id\":18446744073709551614"),
                "send1>recv1 send2>recv2 ", 2);
}

TEST(steps_chain_and_an_end_binds_to_the_next_span) {
    check_links(PLAIN("a", 1, 0) PLAIN("b", 2, 20) PLAIN("running", 3, 30) PLAIN("next", 3, 50)
                FLOW("f", "q", 3, 35, "\"id\":0")
                FLOW("t", "q", 2, 25, "\"id\":0")
                FLOW("s", "q", 1, 5, "\"id\":0"),
                "a>b b>next ", 0);
}

TEST(a_span_can_carry_its_own_flow) {
    check_links(SPAN("a", "x", 1, 0, "\"bind_id\":\"0x5\",\"flow_out\":true")
                SPAN("b", "y", 2, 20, "\"bind_id\":\"0x5\",\"flow_in\":true"),
                "a>b ", 0);
}

TEST(one_launch_owns_every_kernel_with_its_correlation) {
    check_links(SPAN("k1", "kernel", 7, 20, CORRELATION(0))
                SPAN("k2", "kernel", 7, 30, CORRELATION(0))
                SPAN("orphan", "kernel", 7, 40, CORRELATION(4))
                SPAN("graph", "cuda_runtime", 1, 1, CORRELATION(0))
                FLOW("f", "ac2g", 7, 40, "\"id\":4,\"bp\":\"e\""),
                "graph=>k1 graph=>k2 ", 0);
}

TEST(a_repeated_correlation_means_the_latest_launch) {
    check_links(SPAN("first", "cuda_runtime", 1, 1, CORRELATION(3))
                SPAN("second", "cuda_runtime", 2, 100, CORRELATION(3))
                SPAN("k1", "kernel", 7, 20, CORRELATION(3))
                SPAN("k2", "kernel", 7, 120, CORRELATION(3)),
                "first=>k1 second=>k2 ", 0);
}

TEST(without_correlations_a_flow_finds_the_launch) {
    check_links(SPAN("call", "cuda_runtime", 1, 1, "\"args\":{}") FLOW("s", "ac2g", 1, 1, "\"id\":2")
                SPAN("k", "kernel", 7, 20, "\"args\":{}") FLOW("f", "ac2g", 7, 20, "\"id\":2,\"bp\":\"e\""),
                "call=>k ", 0);
}
// clang-format on

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reused_id_starts_a_new_flow_and_ids_are_compared_whole),
        cmocka_unit_test(steps_chain_and_an_end_binds_to_the_next_span),
        cmocka_unit_test(a_span_can_carry_its_own_flow),
        cmocka_unit_test(one_launch_owns_every_kernel_with_its_correlation),
        cmocka_unit_test(a_repeated_correlation_means_the_latest_launch),
        cmocka_unit_test(without_correlations_a_flow_finds_the_launch),
    };
    return RUN_TESTS(tests);
}
