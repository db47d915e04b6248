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
    TRAIT_BACK_END = 1 << 19, // from code generation to linking
    // Of a build tool's own profile, in which actions stand where a log has commands.
    TRAIT_BUILD_ACTION = 1 << 20,
    TRAIT_ON_BUILD_CHAIN = 1 << 21, // the tool lists it as part of the critical path
};
