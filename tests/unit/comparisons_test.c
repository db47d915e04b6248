// What diff, ranks and path give a program that uses the library.
#include <stdlib.h>
#include <unistd.h>

#include "support/testing.h"
#include "weft/analysis.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum {
    RANKS = 3,
    SLOW_RANK = 1,
    COLLECTIVES = 20,
};

struct job_files {
    char folder[32];
    char paths[RANKS][64];
};

// Each rank computes and then joins a collective, which all leave together.
static void write_rank(FILE *file, int rank) {
    int work_us = rank == SLOW_RANK ? 800 : 100;
    fprintf(file, "{\"distributedInfo\":{\"rank\":%d,\"world_size\":%d},\"traceEvents\":[", rank,
            RANKS);
    for (int index = 0; index < COLLECTIVES; index++) {
        const char *kernel = "{\"ph\":\"X\",\"cat\":\"kernel\",\"pid\":0,\"tid\":7";
        fprintf(file, "%s%s,\"name\":\"gemm\",\"ts\":%d,\"dur\":%d},", index > 0 ? "," : "", kernel,
                1000 * (index + 1), work_us);
        fprintf(file, "%s,\"name\":\"ncclKernel_AllReduce\",\"ts\":%d,\"dur\":%d}", kernel,
                1000 * (index + 1) + work_us, 900 - work_us);
    }
    fputs("]}", file);
}

static int write_job(void **state) {
    struct job_files *job = *state = test_calloc(1, sizeof *job);
    const char *folder = mkdtemp(strcpy(job->folder, "/tmp/weft-job-XXXXXX"));
    assert_non_null(folder);
    for (int rank = 0; rank < RANKS; rank++) {
        snprintf(job->paths[rank], sizeof job->paths[rank], "%s/%d.json", folder, rank);
        FILE *file = fopen(job->paths[rank], "w");
        assert_non_null(file);
        write_rank(file, rank);
        fclose(file);
    }
    return 0;
}

static int remove_job(void **state) {
    struct job_files *job = *state;
    for (int rank = 0; rank < RANKS; rank++) {
        unlink(job->paths[rank]);
    }
    int status = rmdir(job->folder);
    test_free(job);
    return status;
}

static enum weft_status status_of(const char *question, const char *const *words) {
    struct weft_error error;
    weft_session *session = weft_session_open(NULL, NULL, NULL);
    weft_session_ask(session, question, words, &error);
    weft_session_close(session);
    return error.status;
}

static struct weft_cell first_cell(weft_answer *answer, const char *table_name, const char *name) {
    const struct weft_table *table = weft_answer_table(answer, table_name, NULL);
    assert_non_null(table);
    assert_true(table->row_count > 0);
    size_t column = 0;
    while (column + 1 < table->column_count && strcmp(table->columns[column].name, name) != 0) {
        column++;
    }
    assert_string_equal(table->columns[column].name, name);
    return table->cells[column];
}

static void failures_say_what_is_at_fault(void **state) {
    const char *job = ((const struct job_files *)*state)->folder;
    assert_int_equal(status_of("diff", WORDS(job)), WEFT_BAD_REQUEST);
    assert_int_equal(status_of("diff", WORDS("-", "-")), WEFT_BAD_REQUEST);
    assert_int_equal(status_of("diff", WORDS(job, "absent.json")), WEFT_BAD_INPUT);
    assert_int_equal(status_of("diff", WORDS(job, job, "--frame-span=x")), WEFT_CANNOT_ANSWER);
    assert_int_equal(status_of("ranks", NULL), WEFT_BAD_REQUEST);
    assert_int_equal(status_of("ranks", WORDS("absent.json")), WEFT_BAD_INPUT);
    assert_int_equal(status_of("path", WORDS(job, "--step=3")), WEFT_CANNOT_ANSWER);
}

static void conclusions_are_in_tables_and_verdicts(void **state) {
    const char *job = ((const struct job_files *)*state)->folder;
    weft_session *session = weft_session_open(NULL, NULL, NULL);

    weft_answer *ranks = weft_session_ask(session, "ranks", WORDS(job, "--top=5"), NULL);
    assert_non_null(ranks);
    assert_string_equal(first_cell(ranks, "answer", "verdict").text, "straggler");
    assert_int_equal(first_cell(ranks, "answer", "straggler").integer, SLOW_RANK);
    assert_string_equal(first_cell(ranks, "differences", "name").text, "gemm");
    assert_int_equal(weft_answer_table(ranks, "collectives", NULL)->omitted_rows, COLLECTIVES - 5);
    assert_non_null(strstr(weft_answer_verdict(ranks).conclusion, "Rank 1 is the straggler."));

    weft_answer *path = weft_session_ask(session, "path", WORDS(job), NULL);
    assert_non_null(path);
    assert_string_equal(first_cell(path, "rows", "name").text, "gemm");
    assert_int_equal(first_cell(path, "segments", "rank").integer, SLOW_RANK);
    assert_non_null(strstr(weft_answer_verdict(path).conclusion, "critical path"));

    weft_answer *diff = weft_session_ask(session, "diff", WORDS(job, job, "--fail-over=5%"), NULL);
    assert_non_null(diff);
    assert_int_equal(weft_answer_verdict(diff).gate, WEFT_GATE_UNDECIDED);
    assert_string_equal(first_cell(diff, "reasons", "code").text, "too_few_runs");
    assert_int_equal(first_cell(diff, "totals.before_samples_ns", "value").integer,
                     first_cell(diff, "totals", "after_ns").integer);
    weft_session_close(session);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(failures_say_what_is_at_fault),
                                       cmocka_unit_test(conclusions_are_in_tables_and_verdicts)};
    return cmocka_run_group_tests(tests, write_job, remove_job);
}
