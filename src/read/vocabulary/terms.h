// Tables of phrases, and what a name that has one means. Private to this folder.
#pragma once

#include "model/trace.h"

// Where in a name a phrase is looked for.
enum term_place {
    ANYWHERE,
    AT_START,
    IN_FUNCTION, // in a C++ signature, outside its template arguments and parameters
};

// The first term that fits a name decides, so exceptions come before their rules.
struct term {
    const char *phrase; // as base/words.h takes it
    enum term_place place;
    uint32_t meaning; // a set of traits, unless its table says otherwise
    const char *also; // a second phrase that the name must have, or NULL
};

// The meaning of the first term that fits, or else 0.
uint32_t terms_look_up(const struct term *terms, size_t count, struct text name);

#define LOOK_UP(terms, name) terms_look_up(terms, COUNT_OF(terms), name)
