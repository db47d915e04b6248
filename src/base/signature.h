// The signatures of C++ functions, as demanglers and profilers spell them, cut down for display.
#pragma once

#include "base/text.h"

// Appends the function's own name, its class, and the template arguments that say what it does.
// Returns false, and appends nothing, if the text is not a signature.
bool signature_append_brief(struct buffer *out, struct text signature);
