// Attention and optimizers have fused kernels of their own, so other diagnoses leave their kernels
// to them.
#pragma once

#include "questions/diagnoses/remedy.h"

// Returns the part of the longest forward softmax among the causes, or NO_INDEX.
size_t fuse_attention(struct remedy *remedy);

// Returns how many of the causes work on lists of tensors.
int64_t fuse_optimizer(struct remedy *remedy);
