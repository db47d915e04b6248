// What a label means, whoever named it. The vocabulary gives labels their traits once, when a trace
// is loaded, so that no question needs to know a vendor's names. They are not stored in files.
#pragma once

enum trait {
    // Of work on a device.
    TRAIT_COMMUNICATES = 1 << 0,
    TRAIT_COPIES = 1 << 1, // a copy, or a kernel that stands for one

    // Of communication, on a device or on the host. One kernel may both send and receive.
    TRAIT_SENDS = 1 << 2,
    TRAIT_RECEIVES = 1 << 3,
    // A host span of a collective that no rank can leave before all have come.
    TRAIT_HOST_COLLECTIVE = 1 << 4,

    // An operator of the backward pass, which a thread runs for another that waits.
    TRAIT_RUNS_BACKWARD = 1 << 14,

    // Of the frames of a Python program.
    TRAIT_MODULE = 1 << 22,       // a call of one of a model's modules
    TRAIT_PYTHON_FRAME = 1 << 23, // a function, whether Python's, a framework's or the user's
    TRAIT_USER_CODE = 1 << 24,    // such a function that is neither Python's nor the framework's

    // Of kernels that multiply matrices or convolve.
    TRAIT_PLAIN_FP32 = 1 << 27,   // it is known to use no tensor cores
    TRAIT_TENSOR_CORES = 1 << 28, // it is known to use them
    TRAIT_MISALIGNED = 1 << 29,   // a library picks it where a size rules out its fast kernels

    // Of an interactive program's spans.
    TRAIT_HANDLES_EVENT = 1 << 25, // the program's own callback
    TRAIT_TOOLKIT_PHASE = 1 << 26, // a part of a frame that the toolkit itself marks

    // Of calls into a GPU's runtime or driver.
    TRAIT_LAUNCHES_KERNEL = 1 << 5,
    TRAIT_LAUNCHES_GRAPH = 1 << 6,
    TRAIT_BEGINS_CAPTURE = 1 << 7, // until the capture ends, launches only describe a graph
    TRAIT_ENDS_CAPTURE = 1 << 8,
    TRAIT_REQUESTS_COPY = 1 << 9, // even an asynchronous one may block until the copy is done
    TRAIT_WAITS_FOR_DEVICE =
        1 << 10,                  // it cannot return before earlier work on the device has ended
    TRAIT_POLLS_DEVICE = 1 << 11, // it asks whether work has ended, and returns at once

    // Of marks on a stream.
    TRAIT_STREAM_WAITS = 1 << 12, // the stream waits for an event
    TRAIT_HOST_SYNCS = 1 << 13,   // the host waits for this stream

    // Of a build. A header, template or function is named in BUILD_DETAIL_ARGUMENT.
    TRAIT_BUILD_COMMAND = 1 << 15,
    TRAIT_PARSES_HEADER = 1 << 16,
    TRAIT_INSTANTIATES = 1 << 17, // a template
    TRAIT_COMPILES_FUNCTION = 1 << 18,
    TRAIT_DESCRIBES_TYPE = 1 << 30, // for a debugger
    TRAIT_BACK_END = 1 << 19,       // from code generation to linking
    // Of a build tool's own profile, in which actions stand where a log has commands.
    TRAIT_BUILD_ACTION = 1 << 20,
    TRAIT_ON_BUILD_CHAIN = 1 << 21, // the tool lists it as part of the critical path
};

// What an operator or a kernel computes.
enum work_kind {
    KIND_OTHER,
    KIND_MATMUL,
    KIND_CONVOLUTION,
    KIND_ATTENTION,
    KIND_NORMALISATION,
    KIND_ELEMENTWISE,
    KIND_REDUCTION,
    KIND_COPY,
    KIND_COMMUNICATION,
    KIND_OPTIMIZER,
    WORK_KIND_COUNT,
};

// The part of a training step that work belongs to.
enum phase {
    PHASE_OTHER,
    PHASE_FORWARD,
    PHASE_BACKWARD,
    PHASE_RECOMPUTATION,
    PHASE_OPTIMIZER,
    PHASE_COMMUNICATION,
    PHASE_COUNT,
};

extern const char *const work_kind_names[WORK_KIND_COUNT];
extern const char *const phase_names[PHASE_COUNT];
