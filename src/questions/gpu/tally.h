// Rows while they are being filled. Private to this folder.
#pragma once

#include "base/map.h"
#include "questions/gpu/rows.h"

struct row_sample {
    uint64_t duration_ns;
    uint32_t row;
};

struct row_tally {
    const struct gpu_scope *scope;
    struct gpu_options options;
    struct gpu_rows result;
    struct map row_keys;
    ARRAY(struct row_sample) samples[2];
};

// The row with that key. A new one has no label yet.
struct gpu_row *tally_row(struct row_tally *tally, uint64_t first_key, uint64_t second_key);

void tally_add_sample(struct row_tally *tally, struct gpu_row *row, enum gpu_clock_side side,
                      uint64_t duration_ns);

// Takes what a row keeps of an item beside its counts and samples. Returns whether the item is the
// longest so far.
bool tally_note_item(struct row_tally *tally, struct gpu_row *row, const struct gpu_item *item);

// Makes a row for each owner of work, or each combination of owners.
void tally_owners(struct row_tally *tally);
