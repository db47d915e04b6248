// Files whose times are not on the clock that the others share.
#pragma once

#include "model/trace.h"

// Call it on traces that are about to be merged. One that is not on the shared clock is moved to
// the start of the first that is, so that it does not lengthen the whole.
void clocks_reconcile(struct trace *const *traces, size_t count);
