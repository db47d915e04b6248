// What `weft memory` says.
#pragma once

#include "questions/common/findings.h"
#include "questions/memory/owners.h"
#include "questions/memory/physical.h"
#include "questions/memory/rows.h"
#include "questions/question.h"

// What makes a row.
enum memory_rows {
    ROW_PER_ALLOCATION,
    ROW_PER_SPAN,
    ROW_PER_CATEGORY,
    ROW_PER_MOMENT,
    ROW_PER_MODULE,
    ROW_PER_INSTANCE,
    ROW_PER_FUNCTION,
};

struct device_curve {
    const struct memory_device *device;
    struct curve curve;
};

// One category of one device at one time.
struct moment_row {
    int64_t time_ns, live_bytes, category_bytes;
    struct text device, category;
};

struct logical_memory {
    enum level level;
    struct memory_replay replay;
    ARRAY(struct device_curve) devices;
    struct table categories;
    struct block_list live_at_peak, never_freed;
};

struct memory_answer {
    const struct logical_memory *logical; // NULL if none is selected, as is the next
    const struct physical_memory *physical;
    finding_array findings;
    struct table rows;
    struct memory_uses uses; // of rows of owners
    const char *owners_note; // or NULL
    struct coverage coverage;
};

extern const struct table_type memory_answer_types[]; // by enum memory_rows
extern const struct table_type memory_device_type, memory_peak_type, memory_curve_type,
    memory_moment_type, memory_samples_type;
extern const struct page_section memory_page_sections[];

void memory_write_text(const struct answer *answer, const struct terminal *terminal);
