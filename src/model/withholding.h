// Keeps secrets out of a trace, whichever reader built it. Those inside a text go as the text is
// interned, in builder_string. Those that only their key gives away go here.
#pragma once

#include "model/trace.h"

// Withholds the values of arguments and facts whose keys name a secret, forgets their texts, and
// counts all that the trace now lacks. `has_withheld_texts` says whether builder_string found any.
void trace_withhold_secrets(struct trace *trace, bool has_withheld_texts);
