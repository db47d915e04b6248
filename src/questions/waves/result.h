// What `weft waves` says.
#pragma once

#include "questions/common/findings.h"
#include "questions/question.h"
#include "questions/waves/engines.h"
#include "questions/waves/rows.h"

struct dispatch_summary {
    int64_t number;
    string_id kernel, path;
    const char *layout, *totals_from;
    int64_t clock_hz, listing_lines;
    struct wave_totals totals;
    bool is_from_listing;
};

// The page has this much, as its section "waves".
struct wave_overview {
    ARRAY(struct dispatch_summary) dispatches;
    struct wave_engines engines;
};

struct waves_result {
    enum wave_group group;
    struct wave_totals totals;
    struct wave_overview overview;
    struct table rows, waits;
};

extern const struct table_type waves_result_type, wave_overview_type, counter_total_type;

// Each in lower case: "idle", and so on.
extern const char *const wave_state_names[WAVE_STATE_COUNT];

// The first rows in that order, with the columns of their group.
struct table waves_table_of_rows(const struct wave_profile *profile, enum wave_group group,
                                 enum wave_order order, size_t limit);

void waves_write_text(const struct answer *answer, const struct terminal *terminal);

// Findings about what bounds a kernel.
diagnosis find_wave_limits;
