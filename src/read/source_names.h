// Where a trace has several sources, each process has its rank or file before its name.
#pragma once

#include "model/trace.h"

void source_names_add(struct trace *trace);

// For a trace that was stored with them, since it may now be read beside other sources.
void source_names_remove(struct trace *trace);
