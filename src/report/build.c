// The section "build": the summary of a build, with longer lists than the Overview's.
#include "questions/summary/build_tables.h"

#include "report/payload.h"

#define MOST_ROWS 2000

void payload_write_build(struct payload *payload) {
    struct buffer text = {0};
    struct json_writer json = section_begin(&text);
    build_write_json(&json, &payload->summary->build, MOST_ROWS);
    section_finish(payload, "build", &json);
}
