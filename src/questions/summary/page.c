// The section "build": the summary of a build, with longer lists than the Overview's.
#include "questions/summary/examples.h"
#include "questions/summary/summary.h"

#define MOST_ROWS 2000

struct build_section {
    const struct build *build;
};

static const struct column section_columns[] = {
    COLUMN_OF(build_section, build, "for the traces of a build", AS_POINTER(build_type), OR_NULL),
};

static const struct table_type section_type =
    TABLE_TYPE(build_section, "build_section", section_columns, "what the Build view shows");

static struct table make_section(const struct page *page) {
    struct build_section section = {.build = build_limited(page->summary->build, MOST_ROWS)};
    return page_keep(section_type, &section);
}

const struct page_section summary_page_sections[] = {
    {.name = "build", .type = &section_type, .make = make_section},
    {.name = "examples", .type = &finding_examples_type, .make = finding_examples_make},
    {0},
};
