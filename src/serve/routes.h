// What weft serve answers, apart from HTTP. Everything comes from memory: no path names a file.
#pragma once

#include "serve/lookups.h"

// An edition is the payload of one reading of the trace. They are numbered from 1.
struct served_site {
    void *context;
    // Reads a growing trace again if that is due, and returns the latest edition's number.
    int64_t (*refresh)(void *context);
    // NULL if the edition is gone.
    const struct payload *(*edition)(void *context, int64_t number);
    bool is_following;
};

struct reply {
    unsigned status; // as in HTTP
    const char *type;
    struct buffer body; // may be borrowed from an edition
};

struct reply reply_refusal(unsigned status, const char *reason);

// `path` is what follows the token and its slash. It runs in a scope of its own, and frees nothing.
struct reply route(const struct served_site *site, const char *path, struct parameters parameters);
