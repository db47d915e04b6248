// The arguments with which PyTorch describes a collective, on its kernel or on an operator around
// the kernel's launch.
#pragma once

enum collective_key {
    COLLECTIVE_NAME,
    COLLECTIVE_GROUP,
    COLLECTIVE_GROUP_RANKS,
    COLLECTIVE_GROUP_SIZE,
    COLLECTIVE_ELEMENTS_IN,
    COLLECTIVE_ELEMENTS_OUT,
    COLLECTIVE_ELEMENT_TYPE,
    COLLECTIVE_SENDER,
    COLLECTIVE_RECEIVER,
    COLLECTIVE_INPUTS, // of an operator that sends or receives, with the peer among them
    COLLECTIVE_KEY_COUNT,
};

// What one communication does.
enum operation {
    OPERATION_UNKNOWN,
    OPERATION_SEND,
    OPERATION_RECEIVE,
    OPERATION_EXCHANGE, // any number of sends and receives, of which a collective may be made too
    OPERATION_ALL_REDUCE,
    OPERATION_SHARES, // each rank gives or gets a share: a gather, a scatter or an all-to-all
    OPERATION_ROOTED, // the whole message goes from or to one rank: a broadcast or a reduce
};

#define COLLECTIVE_NAME_ARGUMENT "Collective name"

static inline const char *collective_key_name(enum collective_key key) {
    static const char *const names[] = {COLLECTIVE_NAME_ARGUMENT,
                                        "Process Group Name",
                                        "Process Group Ranks",
                                        "Group size",
                                        "In msg nelems",
                                        "Out msg nelems",
                                        "dtype",
                                        "Src Rank",
                                        "Dst Rank",
                                        "Concrete Inputs"};
    return names[key];
}
