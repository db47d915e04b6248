// What a training loop's host does besides launching work: loading, compiling, collecting garbage,
// allocating, copying and profiling. Private to this folder.
#pragma once

#include "model/trace.h"

// May give the label a purpose.
void chores_mark_label(struct label *label, struct text name);
