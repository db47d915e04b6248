// What `weft frames` says.
#pragma once

#include "questions/common/findings.h"
#include "questions/common/inference.h"
#include "questions/frames/frames.h"
#include "questions/question.h"

// A frame with its words.
struct frame_line {
    struct frame_row row;
    struct step_load load;
    struct text reason, causes, holders, process; // with no bytes if there are none
};

// Self time in each frame and its gap.
struct span_change {
    struct text name;
    enum side side;
    int64_t count, typical_count;
    int64_t self_ns, typical_self_ns, change_ns;
};

struct counter_change {
    struct text name;
    double value, typical_value; // NaN if unknown
};

struct frames_result {
    struct frames frames;
    ARRAY(struct frame_line) rows;
    size_t omitted_rows;
    stage_rows inference;
    // With --frame, there is one row, and these set it beside the frame of its source whose work is
    // the median. If no other frame has finished, it is its own typical one.
    const struct frame_line *typical;
    bool is_own_typical;
    struct table span_changes, counter_changes;
};

extern const struct table_type frame_line_type, named_spread_type, burn_type, frame_counter_type,
    span_change_type, counter_change_type, frames_type, frames_result_type;
extern const struct page_section frames_page_sections[];

struct frame_line frame_describe(const struct trace *trace, const struct frame_row *row);

// Why the frame got its verdict. The text has no bytes if it got none.
struct text frame_reason(const struct trace *trace, const struct frame_row *row);

// Of several frames with that number, as on several ranks, it takes the one with the most work.
// Returns false if there is none.
bool frames_explain_one(struct frames_result *result, int64_t number, unsigned jobs);

void frames_write_text(const struct answer *answer, const struct terminal *terminal);

// Findings about an interactive program's frames.
diagnosis find_bad_frames;
