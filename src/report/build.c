// The section "build": the summary of a build, with longer lists than the Overview's.
#include "questions/summary/build.h"

#include "report/payload.h"

#define MOST_ROWS 2000

struct build_section {
    const struct build *build;
};

static const struct column section_columns[] = {
    COLUMN_OF(build_section, build, "for the traces of a build", AS_POINTER(build_type), OR_NULL),
};

static const struct table_type section_type =
    TABLE_TYPE(build_section, "build_section", section_columns, "what the Build view shows");

void payload_write_build(struct payload *payload) {
    struct buffer text = {0};
    struct json_writer json = section_begin(&text);
    const struct build *build = build_limited(payload->summary->build, MOST_ROWS);
    struct table section = table_create(&section_type, &(struct build_section){build}, 1);
    table_write_json_members(&section, &json, 0);
    section_finish(payload, "build", &json);
}
