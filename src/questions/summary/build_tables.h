// The summary of a build.
#pragma once

#include "questions/summary/build.h"
#include "table/table.h"

// The member `build` of an object that is open: null for a trace that is not of one.
void build_write_json(struct json_writer *json, const struct build *build, size_t limit);

void build_write_text(const struct terminal *terminal, const struct build *build, size_t limit);
