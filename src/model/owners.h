// Whose work a span is. A piece of device work has one chain of owners: its launch, operator,
// module, Python function, annotation and phase. A host span has those that it runs in.
//
// Work of the backward pass belongs to the forward operator's module and function, and to the
// annotation that waits for it.
#pragma once

#include "model/trace.h"

// What comes between a module and one inside it, in the text of an instance.
#define INSTANCE_SEPARATOR '/'

// What stands for a module in that text. The last word of its span's name tells it from the others
// of its class.
static inline struct text owners_instance_word(struct text name) {
    const char *space = text_find_last(name, ' ');
    return space ? text_between(space + 1, text_end(name)) : name;
}

// Where a profiler records operators as ranges, the vocabulary gives those labels an owner's name.
static inline bool label_is_operator(const struct label *label) {
    return label->kind == SPAN_OPERATOR ||
           (label->kind == SPAN_ANNOTATION && label->owner_name != EMPTY_STRING &&
            !(label->traits & (TRAIT_MODULE | TRAIT_PYTHON_FRAME)));
}

struct owners {
    // Of the innermost operator; NO_INDEX if there is none. The span is also NO_INDEX where the
    // operator is only stated, and never ran in this trace.
    uint32_t operator_label, operator_span;
    uint32_t operator_arguments; // its shapes and types, for trace_find_argument
    uint32_t call;               // the same for all work of one call of that operator
    // Texts of owners_text. Each is empty if there is no such owner.
    string_id module;         // the innermost module's class, such as "Linear"
    string_id instance;       // that module, by its place in the model: "Net_0/Linear_2"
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

// Frees most of it before its scope does. Its texts stay.
void owners_release(struct owner_index *index);

struct owners owners_of(struct owner_index *index, uint32_t span);

struct text owners_text(const struct owner_index *index, string_id id);

// Whether an operator of the backward pass starts between the two times, in the track's process.
bool owners_run_backward(const struct owner_index *index, uint32_t track, int64_t after_ns,
                         int64_t before_ns);
