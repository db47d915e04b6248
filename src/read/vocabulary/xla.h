// What XLA's names mean: those of its operations, and the scopes that JAX and TensorFlow give them.
#pragma once

#include "read/vocabulary/costs.h"

// The category of an operation's label is this, and then the sort of operation if that is known.
#define XLA_CATEGORY "hlo"
#define XLA_PYTHON_CATEGORY "python"

// The compiler's estimates for one run of an operation, which a TPU's profile has.
#define XLA_FLOPS_ARGUMENT "flops"
#define XLA_BYTES_ARGUMENT "bytes_accessed"

// What a path such as "jit(step)/transpose(jvp(Model))/Dense_0/dot_general" says.
struct xla_scope {
    struct text primitive;  // "dot_general"
    struct text module;     // "Dense"; empty if no part of the path is the user's own
    struct buffer instance; // "Model/Dense_0"; the caller frees it
    enum phase phase;
};

struct xla_scope xla_parse_scope(struct text path);

// The sort of an operation, from the compiler's category and the primitive. Either may be empty.
struct text xla_sort_of(struct text category, struct text primitive);

// Whether the operation only runs others, which have events of their own, as a loop does.
bool xla_is_control_flow(struct text name);

// The label must have been through mark_owner.
void xla_mark_label(struct label *label, struct text name, struct text category);

// False if the label is not that of an XLA operation.
bool xla_find_cost(const struct trace *trace, uint32_t label, uint32_t arguments,
                   struct operator_cost *cost);
