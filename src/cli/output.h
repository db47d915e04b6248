// Where results go: standard output, or a file that appears whole or not at all.
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "base/text.h"

struct output {
    FILE *file;
    const char *path;          // as the user gave it
    struct buffer destination; // the path with links followed
    struct buffer unfinished;  // where it is written first; empty for a descriptor, pipe or device
    bool is_copied; // into the file that is there, which a new one could not stand in for
};

// NULL or "-" is standard output, and a name like /dev/fd/3 is that descriptor, as it stands.
// One output may be open at a time.
bool output_open(struct output *output, const char *path, struct error *error);

// Puts the file in place, or removes it if any write failed.
bool output_close(struct output *output, struct error *error);

void output_discard(struct output *output);

// Removes the file being written, and says whether there was one. Safe in a signal handler.
bool output_abandon(void);

// Follows the links that the path ends in, even to a file that does not exist yet. Returns whether
// they lead to some process's open descriptor, and then stops at its name.
bool output_follow_links(const char *path, struct buffer *destination);

// Fails for a file that is write-protected, even if the user has the power to ignore that.
bool output_check_writable(const char *path, struct error *error);

// Fails if an earlier database's journal lies beside the path, since SQLite would apply it to the
// new one and ruin it. The path may be NULL.
bool output_check_database(const char *path, struct error *error);
