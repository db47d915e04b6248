// Sessions and answers, as the public header promises them.
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "support.h"

#define TRACE "tests/fixtures/misread/merged-ranks.json"

static void assert_refused(const char *const *paths, const char *question, const char *const *words,
                           enum weft_status expected, const char *phrase) {
    struct weft_error error;
    weft_session *session = weft_session_open(paths, NULL, &error);
    assert_int_equal(error.status, WEFT_OK);
    assert_null(weft_session_ask(session, question, words, &error));
    assert_int_equal(error.status, expected);
    assert_non_null(strstr(error.message, phrase));
    assert_null(weft_session_ask(session, question, words, NULL));
    weft_session_close(session);
}

TEST(each_kind_of_failure_has_its_status) {
    assert_refused(WORDS(TRACE), "why", NULL, WEFT_BAD_REQUEST, "why");
    assert_refused(WORDS(TRACE), "top", WORDS("--colour"), WEFT_BAD_REQUEST, "--colour");
    assert_refused(WORDS(TRACE), "top", WORDS("--sort=size"), WEFT_BAD_REQUEST, "size");
    assert_refused(WORDS(TRACE), "top", WORDS("--jobs=2"), WEFT_BAD_REQUEST, "--jobs");
    assert_refused(WORDS(TRACE), "sql", WORDS("select 1 from nil"), WEFT_BAD_REQUEST, "nil");
    assert_refused(NULL, "top", NULL, WEFT_BAD_REQUEST, "needs a trace");
    assert_refused(WORDS("absent.json"), "top", NULL, WEFT_BAD_INPUT, "absent.json");
    assert_refused(WORDS("LICENSE"), "top", NULL, WEFT_BAD_INPUT, "LICENSE");
    assert_refused(WORDS("absent.json"), "ranks", NULL, WEFT_BAD_INPUT, "absent.json");
    assert_refused(WORDS(TRACE), "top", WORDS("--step=77"), WEFT_CANNOT_ANSWER, "has no steps");
}

TEST(a_full_disk_is_a_failure_to_write) {
    const char *questions[] = {"top", "dump"};
    weft_session *session = weft_session_open(WORDS(TRACE), NULL, NULL);
    for (size_t index = 0; index < 2; index++) {
        struct weft_error error;
        struct weft_output output = {.file = fopen("/dev/full", "w")};
        weft_answer *answer = weft_session_ask(session, questions[index], NULL, NULL);
        assert_false(weft_answer_write(answer, &output, &error));
        assert_int_equal(error.status, WEFT_CANNOT_WRITE);
        fclose(output.file);
    }
    weft_session_close(session);
}

TEST(a_table_has_units_and_counts_what_it_leaves_out) {
    struct weft_error error;
    weft_session *session = weft_session_open(WORDS(TRACE), NULL, NULL);
    weft_answer *all = weft_session_ask(session, "top", WORDS("--all"), NULL);
    weft_answer *first = weft_session_ask(session, "top", WORDS("--top", "1"), NULL);
    assert_null(weft_answer_table(first, "columns", &error));
    assert_int_equal(error.status, WEFT_BAD_REQUEST);

    const struct weft_table *rows = weft_answer_table(first, "rows", &error);
    assert_int_equal(error.status, WEFT_OK);
    assert_string_equal(error.message, "");
    assert_int_equal(rows->row_count, 1);
    assert_int_equal(rows->omitted_rows, weft_answer_table(all, "rows", NULL)->row_count - 1);
    size_t self = 0;
    while (strcmp(rows->columns[self].name, "self_ns") != 0) {
        self++;
    }
    assert_int_equal(rows->columns[self].unit, WEFT_UNIT_NANOSECONDS);
    assert_true(strlen(rows->columns[self].meaning) > 0);
    assert_int_equal(rows->cells[self].type, WEFT_CELL_INTEGER);
    assert_int_equal(rows->cells[self].integer, 1600000);
    weft_session_close(session);
}

TEST(a_verdict_tells_of_loss) {
    weft_session *session =
        weft_session_open(WORDS("tests/fixtures/damaged/truncated-mid-event.json"), NULL, NULL);
    struct weft_verdict verdict = weft_answer_verdict(weft_session_ask(session, "top", NULL, NULL));
    assert_true(verdict.has_loss && verdict.has_issues);
    assert_true(strlen(verdict.health) > 0);
    assert_int_equal(verdict.gate, WEFT_GATE_NONE);
    assert_string_equal(verdict.conclusion, "");
    weft_session_close(session);
}

static void count_report(void *context, struct weft_progress progress) {
    (void)progress;
    ++*(int *)context;
}

TEST(a_trace_is_read_once_and_an_answer_outlives_the_next_reading) {
    int reports = 0;
    struct weft_settings settings = {
        .jobs = 1, .report_progress = count_report, .context = &reports};
    weft_session *session = weft_session_open(WORDS(TRACE), &settings, NULL);
    weft_answer *earlier = weft_session_ask(session, "top", NULL, NULL);
    struct stat status;
    assert_int_equal(stat(TRACE, &status), 0);
    assert_int_equal(weft_session_progress(session).total_bytes, status.st_size);
    assert_int_equal(weft_session_progress(session).read_bytes, status.st_size);

    reports = 0;
    weft_answer_free(weft_session_ask(session, "top", WORDS("--sort=total"), NULL));
    assert_int_equal(reports, 0);
    weft_answer_free(weft_session_ask(session, "dump", NULL, NULL)); // which needs every argument
    assert_true(reports > 0);
    assert_string_equal(weft_answer_table(earlier, "rows", NULL)->cells[0].text, "conv");
    weft_session_close(session);
}

TEST(a_cancel_between_calls_fails_the_next_one_only) {
    struct weft_error error;
    weft_session *session = weft_session_open(WORDS(TRACE), NULL, NULL);
    weft_session_cancel(session);
    assert_null(weft_session_ask(session, "top", NULL, &error));
    assert_int_equal(error.status, WEFT_CANCELLED);

    weft_answer *answer = weft_session_ask(session, "top", NULL, &error);
    assert_int_equal(error.status, WEFT_OK);
    weft_session_cancel(session);
    assert_null(weft_answer_table(answer, "rows", &error));
    assert_int_equal(error.status, WEFT_CANCELLED);
    assert_non_null(weft_answer_table(answer, "rows", &error));
    weft_session_close(session);
}

TEST(tables_that_pass_the_limit_give_their_memory_back) {
    static const char query[] = "with recursive n(i) as (select 1 union all select i + 1 from n "
                                "limit 10000000) select i from n";
    struct weft_error error;
    weft_session *session = weft_session_open(
        WORDS(TRACE), &(struct weft_settings){.max_memory_bytes = 16 << 20}, NULL);
    for (int round = 0; round < 10; round++) {
        weft_answer *answer = weft_session_ask(session, "sql", WORDS(query), &error);
        assert_int_equal(error.status, WEFT_OK);
        assert_null(weft_answer_table(answer, "rows", &error));
        assert_int_equal(error.status, WEFT_MEMORY_LIMIT);
    }
    assert_non_null(weft_answer_table(weft_session_ask(session, "top", NULL, NULL), "rows", NULL));
    weft_session_close(session);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_failure_has_its_status),
        cmocka_unit_test(a_full_disk_is_a_failure_to_write),
        cmocka_unit_test(a_table_has_units_and_counts_what_it_leaves_out),
        cmocka_unit_test(a_verdict_tells_of_loss),
        cmocka_unit_test(a_trace_is_read_once_and_an_answer_outlives_the_next_reading),
        cmocka_unit_test(a_cancel_between_calls_fails_the_next_one_only),
        cmocka_unit_test(tables_that_pass_the_limit_give_their_memory_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
