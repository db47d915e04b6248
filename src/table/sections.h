// Text that is several tables, each under a title.
#pragma once

#include "table/table.h"

// A blank line comes before any but the first. Nothing is written for a table that has no rows and
// left none out.
void section_write_table(const struct terminal *terminal, const char *title, struct table table,
                         size_t omitted_rows);

void section_write_title(const struct terminal *terminal, const char *title);
