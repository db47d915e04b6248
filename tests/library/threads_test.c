// Sessions side by side, and questions on several threads. CI also runs it under ThreadSanitizer.
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "support.h"

enum {
    RANK_COUNT = 6,
    SHORT_STEPS = 40,
    LONG_STEPS = 8000, // enough for the file to be scanned in several chunks
    JOBS = 4,
};

static char folder[] = "/tmp/weft-threads-XXXXXX";

static void name_rank(char path[64], int rank) {
    snprintf(path, 64, "%s/rank%d.json", folder, rank);
}

static void write_rank(FILE *file, int rank) {
    fprintf(file, "{\"distributedInfo\": {\"rank\": %d}, \"traceEvents\": [\n", rank);
    for (int step = 0; step < (rank == 0 ? LONG_STEPS : SHORT_STEPS); step++) {
        int start = 1000 * step;
        fprintf(
            file,
            "%s{\"ph\": \"X\", \"name\": \"op %d\", \"pid\": 1, \"tid\": 1, \"ts\": %d, "
            "\"dur\": 900},\n"
            "{\"ph\": \"X\", \"name\": \"cudaLaunchKernel\", \"cat\": \"cuda_runtime\", "
            "\"pid\": 1, \"tid\": 1, \"ts\": %d, \"dur\": 5, \"args\": {\"correlation\": %d}},\n"
            "{\"ph\": \"X\", \"name\": \"ncclKernel_AllReduce\", \"cat\": \"kernel\", "
            "\"pid\": 0, \"tid\": 7, \"ts\": %d, \"dur\": %d, \"args\": {\"correlation\": %d}}",
            step > 0 ? ",\n" : "", step % 7, start, start + 1, step + 1, start + 10 + rank,
            500 - rank, step + 1);
    }
    fputs("]}\n", file);
}

static int write_folder(void **state) {
    (void)state;
    assert_non_null(mkdtemp(folder));
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        char path[64];
        name_rank(path, rank);
        FILE *file = fopen(path, "w");
        write_rank(file, rank);
        fclose(file);
    }
    return 0;
}

static int remove_folder(void **state) {
    (void)state;
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        char path[64];
        name_rank(path, rank);
        unlink(path);
    }
    return rmdir(folder);
}

struct errand {
    const char *path, *question, *word;
    unsigned jobs;
    char *text;
};

static void *run_errand(void *context) {
    struct errand *errand = context;
    errand->text = ask_once(errand->path, errand->jobs, errand->question,
                            WORDS("--format=json", errand->word));
    return NULL;
}

// Two sessions at once, each with several jobs, must both give what one does on one thread.
static void assert_threads_agree(const char *path, const char *question, const char *word) {
    struct errand alone = {.path = path, .question = question, .word = word, .jobs = 1};
    struct errand errands[] = {alone, alone};
    run_errand(&alone);
    assert_non_null(alone.text);
    pthread_t threads[2];
    for (size_t index = 0; index < 2; index++) {
        errands[index].jobs = JOBS;
        assert_int_equal(pthread_create(&threads[index], NULL, run_errand, &errands[index]), 0);
    }
    for (size_t index = 0; index < 2; index++) {
        pthread_join(threads[index], NULL);
    }
    for (size_t index = 0; index < 2; index++) {
        assert_non_null(errands[index].text);
        assert_string_equal(errands[index].text, alone.text);
        free(errands[index].text);
    }
    free(alone.text);
}

TEST(two_sessions_read_a_job_on_several_threads) {
    assert_threads_agree(folder, "summary", NULL);
    assert_threads_agree(folder, "ranks", NULL);
    assert_threads_agree(folder, "sql", "select name, sum(self_ns) from spans group by 1");
}

TEST(two_sessions_read_a_folder_of_several_formats) {
    const char *questions[] = {"summary", "check", "top", "tree", "gpu", "dump"};
    for (size_t index = 0; index < sizeof questions / sizeof *questions; index++) {
        assert_threads_agree("tests/fixtures", questions[index], NULL);
    }
}

struct canceller {
    weft_session *session;
    atomic_int reports_left;
};

static void cancel_in_time(void *context, struct weft_progress progress) {
    (void)progress;
    struct canceller *canceller = context;
    if (atomic_fetch_sub(&canceller->reports_left, 1) == 1) {
        weft_session_cancel(canceller->session);
    }
}

TEST(a_cancel_or_a_limit_stops_every_thread) {
    int descriptors = count_descriptors();
    struct weft_error error;
    struct canceller canceller = {0};
    struct weft_settings settings = {
        .jobs = JOBS, .report_progress = cancel_in_time, .context = &canceller};
    canceller.session = weft_session_open(WORDS(folder), &settings, NULL);
    for (int reports = 1; reports <= 2 * RANK_COUNT; reports++) {
        canceller.reports_left = reports;
        assert_null(weft_session_ask(canceller.session, "top", NULL, &error));
        assert_int_equal(error.status, WEFT_CANCELLED);
        assert_int_equal(count_descriptors(), descriptors);
    }
    assert_non_null(weft_session_ask(canceller.session, "top", NULL, NULL));
    weft_session_close(canceller.session);

    settings = (struct weft_settings){.jobs = JOBS, .max_memory_bytes = 1 << 16};
    for (bool is_answered = false; !is_answered; settings.max_memory_bytes *= 2) {
        weft_session *session = weft_session_open(WORDS(folder), &settings, NULL);
        is_answered = weft_session_ask(session, "top", NULL, &error) != NULL;
        assert_int_equal(error.status, is_answered ? WEFT_OK : WEFT_MEMORY_LIMIT);
        assert_int_equal(count_descriptors(), descriptors);
        weft_session_close(session);
    }
}

static void *cancel_soon(void *session) {
    usleep(200000);
    weft_session_cancel(session);
    return NULL;
}

TEST(another_thread_can_cancel_a_query_that_never_ends) {
    static const char query[] = "with recursive n(i) as (select 1 union all select i + 1 from n) "
                                "select count(*) from n";
    weft_session *session = weft_session_open(WORDS("tests/fixtures/weft"), NULL, NULL);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, cancel_soon, session), 0);
    struct weft_error error;
    assert_null(ask_for_text(session, "sql", WORDS(query), &error));
    assert_int_equal(error.status, WEFT_CANCELLED);
    pthread_join(thread, NULL);
    weft_session_close(session);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_sessions_read_a_job_on_several_threads),
        cmocka_unit_test(two_sessions_read_a_folder_of_several_formats),
        cmocka_unit_test(a_cancel_or_a_limit_stops_every_thread),
        cmocka_unit_test(another_thread_can_cancel_a_query_that_never_ends),
    };
    return cmocka_run_group_tests(tests, write_folder, remove_folder);
}
