// What tells whether two sources are one run, parts of one run, or different runs. It holds only
// numbers, so that it can outlive its trace and be sent to another process.
#pragma once

#include <stdbool.h>

#include "base/array.h"

#define MOST_RUN_KEYS 8

// Hashes, of which 0 is none.
struct run_keys {
    uint64_t items[MOST_RUN_KEYS];
};

enum run_part {
    RUN_PART_OTHER,      // nothing is known of how its producer divides a run into files
    RUN_PART_SESSION,    // a profiler's file, which overlaps in time the others of its run
    RUN_PART_BUILD_UNIT, // one run of a compiler
    RUN_PART_BUILD_LOG,
};

struct run_identity {
    uint32_t file; // the caller's number for it, which several sources may share
    enum run_part part;
    // A source repeats another if it needs any key that the other offers.
    struct run_keys offers, needs;
    bool is_converted;
    bool is_merged;            // its file holds other sources too
    int64_t first_ns, last_ns; // on the clock that files share; UNKNOWN without spans
    int64_t rank, world_size;  // or UNKNOWN
    uint64_t format;
    uint64_t recording; // shared by the processes of one recording, and larger for a later; or 0
    uint64_t ring;      // shared by a recording and its snapshots, or 0
    int64_t started_ns; // when it began to be recorded, which may be long before its first span
    bool is_named_for_rank;
    // A source is outdated by one whose `name` is its `follows`, unless they are of one run:
    // run.PID.weft by run.weft, and a conversion by the file that it was made from.
    uint64_t name, follows;
    uint64_t unit;    // shared by all compilations of one crate, or 0
    uint64_t session; // shared by a database and the report of kernels that is named for it, or 0
};

typedef ARRAY(struct run_identity) identity_array;

// A clock that reads less than Unix time did in 2001 counts from a boot or from its own start.
static inline bool is_dated(const struct run_identity *identity) {
    return identity->first_ns >= INT64_C(1000000000000000000);
}
