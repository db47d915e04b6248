// Whose bytes were live at the peak, and what they were for.
#pragma once

#include "model/owners.h"
#include "questions/memory/rows.h"

// Of a place in a sentence.
#define MEMORY_PLACE_WIDTH 60

enum memory_owner {
    MEMORY_BY_MODULE,
    MEMORY_BY_INSTANCE,
    MEMORY_BY_FUNCTION,
    MEMORY_BY_PLACE, // see memory_name_place; it has no table
};

enum memory_use {
    USE_OTHER,
    USE_PARAMETER,
    USE_GRADIENT,
    USE_OPTIMIZER,
    USE_ACTIVATION,
    USE_COUNT,
};

// A file that states what a block is for does so in these words.
#define PARAMETER_CATEGORY "parameter"
#define GRADIENT_CATEGORY "gradient"
#define OPTIMIZER_CATEGORY "optimizer"
#define ACTIVATION_CATEGORY "activation"

// What has no recorded allocation has a row of its own, most of whose figures are UNKNOWN.
struct memory_owner_row {
    struct memory_group group;
    struct text label;
    int64_t use_bytes[USE_COUNT]; // at the peak
    uint32_t device;
    bool is_itemised;
};

typedef ARRAY(struct memory_owner_row) memory_owner_rows;

extern const struct table_type memory_owner_types[]; // by enum memory_owner

// A row for each device and owner. Those with most at the peak come first. `peaks` has the moment
// to take for each device; NULL stands for the peak of all together.
memory_owner_rows memory_group_by_owner(const struct memory_replay *memory,
                                        struct owner_index *index, enum memory_owner owner,
                                        const struct peak *peaks);

struct memory_uses {
    int64_t bytes[USE_COUNT];
    int64_t unknown_bytes;  // without a recorded allocation, or any other sign of their use
    int64_t inferred_bytes; // parameters from before the recording, known by their gradients
};

struct memory_uses memory_sum_uses(const memory_owner_rows *rows);

// Appends the uses that have any bytes, as in "3.15 MB of parameters and 2.10 MB of gradients".
// Returns false, and appends nothing, if no use could be told.
bool memory_say_uses(const struct memory_uses *uses, struct buffer *words);

// The outermost operator around the span, which is the one that the program called; or NO_INDEX.
uint32_t memory_find_operator(const struct trace *trace, uint32_t span);

// The best name for where a span ran: its function, or else its module, operator or own name. It is
// empty for NO_INDEX.
struct text memory_name_place(const struct trace *trace, struct owner_index *index, uint32_t span);
