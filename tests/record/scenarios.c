// Usage: scenarios NAME [WORD...]
#include "scenarios.h"

#include <errno.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "everything.h"

void fail(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: %s is false\n", file, line, condition);
    _exit(99);
}

long number_of(const char *word) {
    return strtol(word, NULL, 10);
}

void record_leaves(long count) {
    for (; count > 0; count--) {
        WEFT_ZONE("leaf");
    }
}

void spin_for(int64_t duration_ns) {
    for (int64_t end_ns = weft_now() + duration_ns; weft_now() < end_ns;) {
    }
}

// FILE
static void make_every_call(char **words) {
    REQUIRE(weft_start(words[0]) == 0);
    record_everything();
    REQUIRE(weft_stop() == 0);
}

// COUNT STATUS: leaves the start to the environment, and the stop to the exit.
static void exit_with(char **words) {
    record_leaves(number_of(words[0]));
    puts("the program's own output");
    exit((int)number_of(words[1]));
}

// FILE: prints the bounds that the monotonic clock puts on a zone.
static void time_a_sleep(char **words) {
    REQUIRE(weft_start(words[0]) == 0);
    int64_t before_ns = weft_now();
    WEFT_BEGIN("sleep");
    int64_t start_ns = weft_now();
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    int64_t end_ns = weft_now();
    WEFT_END();
    printf("[%ld, %ld]\n", (long)(end_ns - start_ns), (long)(weft_now() - before_ns));
}

// FILE WHEN_FULL SNAPSHOT
static void fill_ring(char **words) {
    REQUIRE(weft_start_flight(words[0], 256 << 10, (enum weft_when_full)number_of(words[1])) == 0);
    weft_name_thread("pilot");
    WEFT_ZONE("whole run");
    { WEFT_ZONE("first"); }
    record_leaves(300000);
    REQUIRE(weft_snapshot(words[2]) == 0);
    WEFT_ZONE("last");
}

// FILE
static void run_slow_frames(char **words) {
    REQUIRE(weft_start_flight(words[0], 0, WEFT_OVERWRITE_OLDEST) == 0);
    weft_snapshot_slow_frames(2);
    for (int frame = 0; frame < 10; frame++) {
        bool is_slow = frame % 3 == 2;
        weft_set_frame_budget(is_slow ? 100000 : 60000000000);
        WEFT_FRAME_BEGIN(frame);
        WEFT_BEGIN("work");
        spin_for(is_slow ? 200000 : 0);
        WEFT_END();
        WEFT_FRAME_END();
    }
}

// FIRST SECOND
static void record_twice(char **words) {
    int evaluated = 0;
    WEFT_GAUGE("unseen", evaluated++);
    REQUIRE(evaluated == 0 && weft_stop() == 0 && weft_snapshot(words[0]) == ENOTSUP);
    {
        WEFT_ZONE("before both");
        REQUIRE(weft_start(words[0]) == 0 && weft_start(words[1]) == EALREADY);
        WEFT_ZONE("across the stop");
        record_leaves(2);
        REQUIRE(weft_stop() == 0 && weft_start(words[1]) == 0);
        record_leaves(3);
    }
    record_leaves(1);
}

// FILE
static void give_odd_input(char **words) {
    static char long_name[30001];
    for (size_t index = 0; index + 3 < sizeof long_name; index += 3) {
        memcpy(long_name + index, "\xE2\x82\xAC", 4);
    }
    REQUIRE(weft_start(words[0]) == 0);
    const char *names[] = {long_name, "bad \xFF byte", NULL};
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        WEFT_ZONE("unnamed");
        WEFT_NAME(names[index]);
        WEFT_TEXT("note", "bad \xFE value");
    }
    WEFT_END();
    WEFT_INTEGER("outside", 1);
    WEFT_SPAN(NULL, "backwards", weft_now() + 1000000000, weft_now());
    WEFT_SPAN(NULL, "endless", 0, INT64_MAX);
    WEFT_TENSOR(NULL);
    WEFT_FREE("CPU", 1234);
    WEFT_GAUGE("ratio", __builtin_nan(""));
}

// FILE DEPTH
static void nest_deeply(char **words) {
    REQUIRE(weft_start(words[0]) == 0);
    for (long depth = number_of(words[1]); depth > 0; depth--) {
        WEFT_BEGIN("level");
    }
    for (long depth = number_of(words[1]); depth > 0; depth--) {
        WEFT_END();
    }
}

int main(int count, char **words) {
    static const struct {
        const char *name;
        scenario *run;
    } scenarios[] = {
        {"everything", make_every_call},
        {"exit", exit_with},
        {"sleep", time_a_sleep},
        {"ring", fill_ring},
        {"slow-frames", run_slow_frames},
        {"twice", record_twice},
        {"odd-input", give_odd_input},
        {"deep", nest_deeply},
        {"until-killed", run_until_killed},
        {"hang", hang_in_zone},
        {"fill-disk", fill_disk},
        {"fork", fork_children},
        {"close-descriptors", close_descriptors},
        {"end-main-thread", end_main_thread},
        {"fail-to-start", fail_to_start},
        {"exec", record_then_exec},
        {"launch", launch_worker},
        {"short-threads", run_short_threads},
        {"many-threads", run_many_threads},
        {"race-stop", race_with_stop},
        {"race-snapshots", race_with_snapshots},
    };
    for (size_t index = 0; count > 1 && index < sizeof scenarios / sizeof *scenarios; index++) {
        if (strcmp(words[1], scenarios[index].name) == 0) {
            scenarios[index].run(words + 2);
            return 0;
        }
    }
    return 2;
}
