// What a span is for, where that makes it a cause of slowness or the sign of one. Like traits,
// purposes come from the vocabulary and are not stored. A label has at most one.
#pragma once

enum purpose {
    PURPOSE_NONE,

    // Of any thread.
    PURPOSE_SLEEPS, // it only sleeps, joins or waits for another thread

    // Of the host's side of a training loop.
    PURPOSE_LOADS_DATA,

    // Of operators and kernels.
    PURPOSE_CONVERTS_LAYOUT,

    // Of memory.
    PURPOSE_OUT_OF_MEMORY,
};
