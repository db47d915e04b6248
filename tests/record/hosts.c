// Programs that are awkward to be a guest in.
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scenarios.h"

static void await_success(pid_t child) {
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}

static _Atomic bool is_done;

static void *take_the_lock_often(void *unused) {
    while (!is_done) {
        weft_describe("busy", "yes");
    }
    return unused;
}

// FILE: each of 8 children records 100 leaves, and 8 more only run another program.
void fork_children(char **words) {
    REQUIRE(weft_start(words[0]) == 0);
    pthread_t thread;
    pthread_create(&thread, NULL, take_the_lock_often, NULL);
    for (int index = 0; index < 16; index++) {
        pid_t child;
        {
            WEFT_ZONE("fork");
            child = fork();
        }
        if (child == 0 && index % 2) {
            execlp("true", "true", NULL);
        } else if (child == 0) {
            record_leaves(100);
            _exit(weft_stop());
        }
        await_success(child);
    }
    is_done = true;
    pthread_join(thread, NULL);
}

// FILE OWN_FILE: does as a daemon does, so that the recorder's descriptor becomes the host's.
void close_descriptors(char **words) {
    REQUIRE(weft_start(words[0]) == 0);
    record_leaves(1);
    int own = open(words[1], O_RDWR | O_CREAT, 0600);
    for (int descriptor = 3; descriptor < own; descriptor++) {
        dup2(own, descriptor);
    }
    record_leaves(99999);
    REQUIRE(weft_stop() == EBADF);
    struct stat status;
    REQUIRE(fstat(3, &status) == 0 && status.st_size == 0);
}

static void *outlive_main(void *unused) {
    usleep(150000);
    record_leaves(5);
    return unused;
}

// FILE
void end_main_thread(char **words) {
    REQUIRE(weft_start(words[0]) == 0);
    pthread_t thread;
    pthread_create(&thread, NULL, outlive_main, NULL);
    pthread_detach(thread);
    pthread_exit(NULL);
}

// PATH: prints why.
void fail_to_start(char **words) {
    errno = EILSEQ;
    int error = weft_start(words[0]);
    record_leaves(10);
    REQUIRE(!WEFT_IS_RECORDING() && weft_stop() == 0 && errno == EILSEQ);
    printf("%d\n", error);
}

// FILE LEAVES [PROGRAM ARGUMENT...]: without a program, it ends as abruptly.
void record_then_exec(char **words) {
    REQUIRE(weft_start(words[0]) == 0);
    record_leaves(number_of(words[1]));
    if (words[2]) {
        execvp(words[2], words + 2);
    }
    _exit(words[2] != NULL);
}

// FILE: a child records 100 leaves, and only then its parent 1.
void launch_worker(char **words) {
    REQUIRE(weft_start(words[0]) == 0);
    pid_t child = fork();
    if (child == 0) {
        record_leaves(100);
        _exit(weft_stop());
    }
    await_success(child);
    record_leaves(1);
}
