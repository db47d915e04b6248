// The rounds of each file's loop, for comparing one with the next. They are its steps or its
// frames. A run that marks neither still calls its optimizer, or its model, once a round.
#pragma once

#include "questions/common/selection.h"

struct laps {
    ARRAY(struct interval) marks; // one in each round, in order, all within the selected time
    const char *word;             // "step", "frame" or "call of the model"
    bool may_be_parts;            // several could make up one step, as micro-batches do
};

// By source.
struct laps *laps_find(const struct selection *selection);
