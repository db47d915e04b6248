// Every selected event, a line each.
#pragma once

#include "questions/common/selection.h"
#include "sql/model.h"
#include "table/row_stream.h"

// Does not end the stream. Text has no headings, and is never cut to fit.
void dump_write(struct sql_model *model, const struct selection *selection,
                struct row_stream *stream);
