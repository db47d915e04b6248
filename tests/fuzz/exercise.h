// What the fuzzer and its replay both do with some bytes.
#pragma once

#include "base/error.h"
#include "model/trace.h"

// Reads on one thread, and keeps all that any command would. Call it in a scope.
bool load_bytes(struct text bytes, struct trace *trace, struct error *error);

// Reads them as a trace of any format, and if they are one, runs the analyses behind the report.
void exercise(struct text bytes);

// Only reads them.
void exercise_reader(struct text bytes);
