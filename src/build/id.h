// The id of a process, thread, flow or the like, whether a file gives it as a number or as text.
// Equal ids have equal values: a number stands for itself, and anything else is interned.
#pragma once

#include "base/strings.h"

typedef uint64_t event_id;

#define ID_TEXT_BIT ((event_id)1 << 63)
#define NO_ID UINT64_MAX

static inline bool id_is_text(event_id id) {
    return id >= ID_TEXT_BIT && id != NO_ID;
}

event_id id_of_number(struct strings *texts, uint64_t number);

// "7", "0x7" and 7 are one id.
event_id id_of_text(struct strings *texts, struct text text);

void id_append(const struct strings *texts, event_id id, struct buffer *out);

// Numbers come first, in order, and then texts.
int id_compare(const struct strings *texts, event_id left, event_id right);
