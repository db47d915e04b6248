// The page's questions that would read every event. In a file its worker answers them, in
// viewer/src/payload/; over HTTP that would fetch the whole trace, so they are answered here.
#pragma once

#include "report/payload.h"

// A question's parameters, by name. NULL if absent.
struct parameters {
    const char *(*find)(void *context, const char *name);
    void *context;
};

// Fills the columns of the answer. Returns false if there is no such question, or its parameters
// are wrong.
bool lookup_answer(const struct payload *payload, const char *name, struct parameters parameters,
                   struct buffer *block);
