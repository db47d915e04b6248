// A replayed graph is one launch for all its kernels. What each kernel was for is known only from
// the graph's capture, in which the same launches were made, in the same order, and ran nothing.
#pragma once

#include "read/load_file.h"

// Takes out the traces that only describe the graphs that others replay, and returns them. Their
// outcomes become a note. Call it before the run is chosen, since a capture precedes its replays.
outcome_array graphs_take_descriptions(outcome_array outcomes);

// Gives the work of every replay the owners that it had when it was captured, in a description or
// in its own trace, and counts the replays that line up with no capture. The traces must have been
// read with their operators' arguments.
void graphs_state_owners(outcome_array outcomes, outcome_array descriptions);
