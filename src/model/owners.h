// Whose work a span is. A piece of device work has one chain of owners: its launch, operator,
// module, Python function, annotation and phase. A host span has those that it runs in.
//
// Work of the backward pass belongs to the forward operator's module and function, and to the
// annotation that waits for it.
#pragma once

#include "model/trace.h"

struct owners {
    // Of the innermost operator; NO_INDEX if there is none. The span is also NO_INDEX where the
    // operator is only stated, and never ran in this trace.
    uint32_t operator_label, operator_span;
    uint32_t operator_arguments; // its shapes and types, for trace_find_argument
    uint32_t call;               // the same for all work of one call of that operator
    // Texts of owners_text. Each is empty if there is no such owner.
    string_id module;         // the innermost module's class, such as "Linear"
    string_id instance;       // that module, by its place in the model
    string_id function;       // the innermost frame of the user's code: "train.py(82): train_step"
    uint32_t annotation_span; // or NO_INDEX
    enum phase phase;
    enum work_kind kind; // of device work
};

// It works out only what it is asked, and remembers that, so only one thread may use it. Its memory
// is that of the current scope.
struct owner_index;

// Without the trace's operator arguments, backward work is linked only by the flows that it has.
struct owner_index *owners_create(const struct trace *trace);

struct owners owners_of(struct owner_index *index, uint32_t span);

struct text owners_text(const struct owner_index *index, string_id id);
