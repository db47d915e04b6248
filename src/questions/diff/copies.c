// Whether two operands hold one run.
#include "io/folder.h"
#include "questions/diff/digest.h"

// Two measurements do not agree by chance in this many different durations.
#define LEAST_TELLING_VARIETY 24

// As run.json and run.weft both are to run.json.gz.
static bool is_named_alike(struct text path, struct text other) {
    const char *dot = strrchr(path_base_name(path.bytes), '.');
    return dot && text_starts_with(other, text_between(path.bytes, dot + 1));
}

// Counts of instructions may well agree, so for those the names must too.
bool runs_are_copies(const struct compared_run *one, const struct compared_run *other) {
    if (one->likeness.hash != other->likeness.hash || one->lone_rank != other->lone_rank) {
        return false;
    }
    bool is_telling = !one->counts_instructions &&
                      __builtin_popcountll(one->likeness.variety) >= LEAST_TELLING_VARIETY;
    return is_telling || path_is_same_file(one->path.bytes, other->path.bytes) ||
           is_named_alike(one->path, other->path) || is_named_alike(other->path, one->path);
}
