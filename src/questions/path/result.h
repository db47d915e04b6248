// What `weft path` answers.
#pragma once

#include "questions/path/path.h"
#include "questions/question.h"

struct followed_path {
    struct path_step step;
    struct text overview, caveats; // sentences
    path_segments segments;
    struct table rows, steps, described_segments;
};

extern const struct table_type path_type, path_step_type, path_row_type, path_section_type;

// Describes the segments, which it borrows, with their names and places.
struct table path_table_of_segments(const struct trace *trace, const path_segments *segments);

// The step's length and parts.
struct text path_describe(const struct path_step *step, const path_segments *segments);

// What the path may have missed; or empty. `ranks` may be NULL.
struct text path_describe_caveats(const struct path_step *step, const struct ranks *ranks);

struct table path_make_section(const struct page *page);

void path_write_text(const struct answer *answer, const struct terminal *terminal);
