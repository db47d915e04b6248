// Each scenario is a small program that uses the recorder. It takes the words after its name.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include <weft/weft.h>

#define REQUIRE(condition) ((condition) ? (void)0 : fail(#condition, __FILE__, __LINE__))

_Noreturn void fail(const char *condition, const char *file, int line);
long number_of(const char *word);
void record_leaves(long count);
void spin_for(int64_t duration_ns);

typedef void scenario(char **words);

scenario run_until_killed, hang_in_zone, fill_disk;
scenario fork_children, close_descriptors, end_main_thread, fail_to_start;
scenario record_then_exec, launch_worker;
scenario run_short_threads, run_many_threads, race_with_stop, race_with_snapshots;
