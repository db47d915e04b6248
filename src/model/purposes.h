// What a span is for, where that makes it a cause of slowness or the sign of one. Like traits,
// purposes come from the vocabulary and are not stored. A label has at most one.
#pragma once

enum purpose {
    PURPOSE_NONE,

    // Of any thread.
    PURPOSE_SLEEPS, // it only sleeps, joins or waits for another thread

    // Of the host's side of a training loop.
    PURPOSE_LOADS_DATA,       // by means that its name does not tell
    PURPOSE_LOADS_IN_PROCESS, // a loader without workers
    PURPOSE_AWAITS_WORKERS,   // a loader with them
    PURPOSE_COMPILES,         // a model or a kernel, just in time
    PURPOSE_COLLECTS_GARBAGE, // the interpreter chose to
    PURPOSE_CALLS_COLLECTOR,  // the program chose to
    PURPOSE_ALLOCATES,        // device or pinned memory, from the driver
    PURPOSE_FREES,
    PURPOSE_EMPTIES_CACHE, // a framework gives its spare blocks back to the driver
    PURPOSE_PROFILES,      // the profiler's own work

    // A frame that is a poor name for a place, such as a comprehension or NumPy's own. It does not
    // count as the purpose of what runs inside it.
    PURPOSE_HELPS_CALLER,

    // Of copies to and from a device, whose host memory is not pinned.
    PURPOSE_PAGEABLE_UPLOAD,
    PURPOSE_PAGEABLE_DOWNLOAD,

    // Of operators and kernels.
    PURPOSE_CONVERTS_LAYOUT, // between channels first and channels last
    PURPOSE_CHANNELS_FIRST,  // it normalises or pools, and its twin for channels last is faster
    PURPOSE_PADS_CHANNELS,   // to a multiple that tensor cores can read
    PURPOSE_MULTIPLIES_TF32, // on tensor cores, from 32-bit operands
    PURPOSE_READS_SINGLY,    // the slowest of misaligned kernels, which load one element at a time
    PURPOSE_SINGLE_PRODUCT,  // an operator that multiplies two matrices, and not a batch of them
    PURPOSE_SOFTMAX,         // as a kernel of its own
    PURPOSE_SOFTMAX_BACKWARD,
    PURPOSE_EAGER_PASS,      // a framework's general kernel for one elementwise operator or sum
    PURPOSE_EAGER_COPY,      // the same, where it only casts, copies or fills
    PURPOSE_PASS_OVER_LIST,  // one elementwise operator on many tensors
    PURPOSE_DIVIDES_MOMENTS, // the pass that ends an unfused update by Adam or its kin
    PURPOSE_FUSED_UPDATE,    // an optimizer's whole update in one pass

    // Of memory.
    PURPOSE_OUT_OF_MEMORY,
    PURPOSE_MAKES_PARAMETERS, // it builds a module, or moves one to a device
};
