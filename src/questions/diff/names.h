// Names as they are matched from run to run.
#pragma once

#include "base/text.h"

// Appends the name without what differs between runs of one program: "ProfilerStep#12" becomes
// "ProfilerStep#N", "epoch 3" becomes "epoch N", and an address becomes "0xN". Other digits, as in
// "layer2" or "gemm_128x64", tell code apart, and stay.
void diff_append_stable_name(struct buffer *out, struct text name);
