// Strings that a worker interns on its own, and that reach the builder only if its batch is
// committed. They do so in the order of the file, so the trace is the same for any number of jobs.
#pragma once

#include "build/builder.h"

// A batch forgets its strings past this many, so that workers do not each hold them all.
#define MAX_LOCAL_STRINGS (1 << 16)

struct local_strings {
    struct strings strings;
    index_array in_trace; // by local id; NO_INDEX until first needed
};

static inline string_id local_intern(struct local_strings *local, struct text text) {
    return strings_intern(&local->strings, text);
}

static inline struct text local_text(const struct local_strings *local, string_id id) {
    return strings_text(&local->strings, id);
}

static inline string_id local_commit(struct local_strings *local, struct builder *builder,
                                     string_id id) {
    array_extend(local->in_trace, (size_t)id + 1, NO_INDEX);
    if (local->in_trace.items[id] == NO_INDEX) {
        local->in_trace.items[id] = builder_string(builder, local_text(local, id));
    }
    return local->in_trace.items[id];
}

static inline event_id local_commit_id(const struct local_strings *local, struct builder *builder,
                                       event_id id) {
    if (!id_is_text(id)) {
        return id;
    }
    return ID_TEXT_BIT |
           strings_intern(builder_id_texts(builder), local_text(local, (string_id)id));
}

static inline void local_strings_free(struct local_strings *local) {
    strings_free(&local->strings);
    array_free(local->in_trace);
}
