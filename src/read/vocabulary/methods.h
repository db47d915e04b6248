// How a kernel goes about its work, as far as its name says: on which units it multiplies, in which
// layout, and whether it does only one operator's pass over memory. Private to this folder.
#pragma once

#include "model/trace.h"

// Adds to the traits of a kernel's or an operator's label, and may give it a purpose.
void methods_mark_label(struct label *label, struct text name);
