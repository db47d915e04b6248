// How weft's exports say what their formats have no words for. The exporters and the readers both
// go by this, so that an export reads back to the same figures.
#pragma once

#include "model/trace.h"

// A span that cannot nest on its track moves to a lane named "HOME (overlap N)". Its home is the
// latest track before it, in the same process, with that name.
#define OVERLAP_PREFIX " (overlap "

// Arguments. The first three take the words below.
#define OWN_ARGUMENT_PREFIX "weft."
#define KIND_ARGUMENT "weft.kind"
#define ROLE_ARGUMENT "weft.role"
#define CACHE_ARGUMENT "weft.cache"
#define UNFINISHED_ARGUMENT "weft.unfinished"
#define HITS_ARGUMENT "weft.hits"     // an instant that stands for so many cache hits
#define DEVICE_ARGUMENT "weft.device" // of an allocation, where PyTorch has no number for it
#define CORRELATION_ARGUMENT "correlation"

// Of counters that only repeat the file's allocations, for viewers to draw.
#define DERIVED_CATEGORY "weft.derived"

enum allocation_quantity {
    QUANTITY_ALLOCATED,
    QUANTITY_RESERVED,
    QUANTITY_SINCE_START,
    QUANTITY_COUNT,
};

// Appends the name of such a counter: "GPU 0 reserved".
void exchange_name_counter(struct text device, enum allocation_quantity quantity,
                           struct buffer *name);

extern const char *const span_kind_words[SPAN_KIND_COUNT];
extern const char *const span_role_words[ROLE_COUNT];
extern const char *const cache_outcome_words[CACHE_OUTCOME_COUNT];

// The values of an event's first three arguments above. Any of them may be empty.
struct label_words {
    struct text kind, role, cache;
};

#define NO_LABEL_WORDS ((struct label_words){TEXT(""), TEXT(""), TEXT("")})

// Words that this release does not know change nothing.
struct label exchange_restate(struct label label, struct label_words words);
