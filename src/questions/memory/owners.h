// Whose bytes were live at the peak, and what they were for.
#pragma once

#include "questions/memory/rows.h"

enum memory_owner {
    MEMORY_BY_MODULE,
    MEMORY_BY_INSTANCE,
    MEMORY_BY_FUNCTION,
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

struct memory_owner_row {
    struct memory_group group;
    struct text label;
    int64_t use_bytes[USE_COUNT]; // at the peak
};

extern const struct table_type memory_owner_types[]; // by enum memory_owner

// A row for each device and owner. Those with most at the peak come first.
struct table memory_group_by_owner(const struct memory_replay *memory, enum memory_owner owner);
