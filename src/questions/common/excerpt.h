// A selection as a trace of its own.
#pragma once

#include "questions/common/selection.h"

// Spans that the selection touches are kept whole. Work on a device brings its launch with it, and
// a launch that starts in the selected time brings its work. The result must be freed.
struct trace excerpt_create(const struct selection *selection);
