#include "read/vocabulary/xla.h"

#include "base/words.h"
#include "model/purposes.h"
#include "read/texts.h"
#include "read/vocabulary/terms.h"

// Their meaning is an enum work_kind. A fusion is named after the operations in it.
static const struct term operations[] = {
    {"all reduce", ANYWHERE, KIND_COMMUNICATION},
    {"all gather", ANYWHERE, KIND_COMMUNICATION},
    {"all to all", ANYWHERE, KIND_COMMUNICATION},
    {"reduce scatter", ANYWHERE, KIND_COMMUNICATION},
    {"collective", AT_START, KIND_COMMUNICATION},
    {"attention", ANYWHERE, KIND_ATTENTION},
    {"mha", ANYWHERE, KIND_ATTENTION},
    {"fmha", ANYWHERE, KIND_ATTENTION},
    {"dot", ANYWHERE, KIND_MATMUL},
    {"gemm", ANYWHERE, KIND_MATMUL},
    {"mat mul", ANYWHERE, KIND_MATMUL},
    {"conv", ANYWHERE, KIND_CONVOLUTION},
    {"convolution", ANYWHERE, KIND_CONVOLUTION},
    {"softmax", ANYWHERE, KIND_NORMALISATION},
    {"norm", ANYWHERE, KIND_NORMALISATION},
    {"reduce precision", ANYWHERE, KIND_ELEMENTWISE},
    {"reduce", ANYWHERE, KIND_REDUCTION},
    {"select and scatter", ANYWHERE, KIND_REDUCTION},
    {"copy", ANYWHERE, KIND_COPY},
    {"data formatting", ANYWHERE, KIND_COPY},
    {"transpose", ANYWHERE, KIND_COPY},
    {"concatenate", ANYWHERE, KIND_COPY},
    {"slice", ANYWHERE, KIND_COPY},
    {"gather", ANYWHERE, KIND_COPY},
    {"scatter", ANYWHERE, KIND_COPY},
    {"pad", AT_START, KIND_COPY},
    {"reshape", AT_START, KIND_COPY},
    {"loop", AT_START, KIND_ELEMENTWISE, .also = "fusion"},
    {"elementwise", ANYWHERE, KIND_ELEMENTWISE},
    {"broadcast", AT_START, KIND_ELEMENTWISE},
    {"convert", AT_START, KIND_ELEMENTWISE},
    {"iota", AT_START, KIND_ELEMENTWISE},
};

void xla_mark_label(struct label *label, struct text name, struct text category) {
    if (text_is(category, XLA_PYTHON_CATEGORY) && text_starts_with(name, TEXT("$"))) {
        // Such a frame has its file's name without the folder, which would tell whose code it is.
        label->traits |= TRAIT_PYTHON_FRAME;
        label->owner_name = label->name;
        if (text_starts_with(name, TEXT("$profiler.py:")) &&
            ENDS_WITH_ANY(name, " start_trace", " stop_trace")) {
            label->purpose = PURPOSE_PROFILES;
        }
    } else if (text_is(take_until(&category, ' '), XLA_CATEGORY) && label_is_work(label)) {
        uint32_t kind = LOOK_UP(operations, category);
        kind = kind == KIND_OTHER ? LOOK_UP(operations, name) : kind;
        label->work_kind = kind == KIND_OTHER ? label->work_kind : (uint8_t)kind;
        bool is_device_work = span_kind_is_device_work(label->kind);
        label->traits |= is_device_work && kind == KIND_COMMUNICATION ? TRAIT_COMMUNICATES : 0;
        // Such a copy is a transfer between memories, which the core only starts and waits for.
        bool is_transfer = STARTS_WITH_ANY(name, "copy-start", "copy-done");
        label->traits |= is_device_work && is_transfer ? TRAIT_COPIES : 0;
    }
}

static double find_estimate(const struct trace *trace, uint32_t arguments, struct text key) {
    int64_t count = trace_find_argument_count(trace, arguments, strings_find(&trace->strings, key));
    return count == UNKNOWN ? (double)NAN : (double)count;
}

bool xla_find_cost(const struct trace *trace, uint32_t label, uint32_t arguments,
                   struct operator_cost *cost) {
    const struct label *operation = &trace->labels.items[label];
    struct text category = trace_text(trace, operation->category);
    if (!text_is(take_until(&category, ' '), XLA_CATEGORY)) {
        return false;
    }
    // Both halves of an asynchronous operation state all of its cost, and neither lasts its time.
    bool is_half = HOLDS_ANY(trace_text(trace, operation->name), "-start", "-done");
    *cost = (struct operator_cost){
        .flops = is_half ? NAN : find_estimate(trace, arguments, TEXT(XLA_FLOPS_ARGUMENT)),
        .bytes = is_half ? NAN : find_estimate(trace, arguments, TEXT(XLA_BYTES_ARGUMENT)),
        .is_matrix_work =
            operation->work_kind == KIND_MATMUL || operation->work_kind == KIND_CONVOLUTION};
    return true;
}

// A TPU multiplies matrices by convolving them.
struct text xla_sort_of(struct text category, struct text primitive) {
    bool is_product = HOLDS_ANY(primitive, "dot_general", "MatMul", "Einsum");
    return is_product && HOLDS_ANY(category, "convolution", "output fusion") ? TEXT("dot")
                                                                             : category;
}

bool xla_is_control_flow(struct text name) {
    return EQUALS_ANY(take_until(&name, '.'), "while", "conditional", "cond", "call");
}

// Takes all up to the next slash that is outside brackets.
static struct text take_part(struct text *path) {
    size_t length = 0;
    for (size_t depth = 0; length < path->length && (depth > 0 || path->bytes[length] != '/');
         length++) {
        char byte = path->bytes[length];
        depth += byte == '(' || byte == '[';
        depth -= depth > 0 && (byte == ')' || byte == ']');
    }
    struct text part = {path->bytes, length};
    *path = text_from(*path, length + (length < path->length));
    return part;
}

static void raise_phase(struct xla_scope *scope, enum phase phase) {
    static const int precedence[PHASE_COUNT] = {[PHASE_OPTIMIZER] = 1,
                                                [PHASE_FORWARD] = 2,
                                                [PHASE_BACKWARD] = 3,
                                                [PHASE_RECOMPUTATION] = 4};
    scope->phase = precedence[phase] > precedence[scope->phase] ? phase : scope->phase;
}

// JAX wraps a scope in the transformations that were applied to it. A compiled function's name is
// no scope, and gives nothing.
static struct text unwrap(struct text part, struct xla_scope *scope) {
    while (text_ends_with(part, TEXT(")"))) {
        struct text inside = {part.bytes, part.length - 1};
        struct text wrapper = take_until(&inside, '(');
        if (EQUALS_ANY(wrapper, "jit", "pjit", "pmap", "xmap", "xla_computation", "shmap")) {
            return TEXT("");
        }
        if (text_is(wrapper, "transpose")) {
            raise_phase(scope, PHASE_BACKWARD);
        } else if (text_is(wrapper, "jvp")) {
            raise_phase(scope, PHASE_FORWARD);
        } else if (!EQUALS_ANY(wrapper, "vmap", "remat", "checkpoint", "named")) {
            break;
        }
        part = inside;
    }
    return part;
}

// Whether the framework added the part, as for a loop, and not the user.
static bool is_structure(struct text part, struct xla_scope *scope) {
    if (text_is(part, "rematted_computation")) {
        raise_phase(scope, PHASE_RECOMPUTATION);
        return true;
    }
    if (EQUALS_ANY(part, "gradient_tape", "gradients")) {
        raise_phase(scope, PHASE_BACKWARD);
        return true;
    }
    return part.length == 0 || text_holds(part, TEXT("->")) ||
           (text_starts_with(part, TEXT("branch_")) && text_ends_with(part, TEXT("_fun"))) ||
           STARTS_WITH_ANY(part, "custom_jvp_call", "custom_vjp_call", "StatefulPartitionedCall") ||
           EQUALS_ANY(part, "while", "body", "cond", "body_pred", "scan", "checkpoint", "remat",
                      "remat2", "pjit", "shard_map", "closed_call", "core_call", "eval_jaxpr");
}

static bool names_optimizer(struct text part) {
    return words_contain(part, "optimizer") || words_contain(part, "optimiser") ||
           words_contain(part, "apply gradients") || words_contain(part, "apply updates") ||
           words_contain(part, "adam") || words_contain(part, "adamw") ||
           words_contain(part, "sgd");
}

// Flax and Keras number the modules of a class, and Flax may add a method: "Block_3.attend".
static struct text class_of(struct text part) {
    struct text name = after_last(part, '/');
    bool may_have_method = name.length > 0 && name.bytes[0] >= 'A' && name.bytes[0] <= 'Z';
    name = may_have_method ? take_until(&name, '.') : name;
    struct text number = after_last(name, '_');
    bool is_numbered = number.length > 0 && number.length + 1 < name.length &&
                       leading_digits(number).length == number.length;
    name.length -= is_numbered ? number.length + 1 : 0;
    return name;
}

struct xla_scope xla_parse_scope(struct text path) {
    struct xla_scope scope = {.module = TEXT(""), .primitive = take_part(&path)};
    while (path.length > 0) {
        struct text part = unwrap(scope.primitive, &scope);
        scope.primitive = take_part(&path);
        if (!is_structure(part, &scope)) {
            raise_phase(&scope, names_optimizer(part) ? PHASE_OPTIMIZER : PHASE_OTHER);
            buffer_append(&scope.instance, scope.instance.length > 0 ? TEXT("/") : TEXT(""));
            buffer_append(&scope.instance, part);
            scope.module = class_of(part);
        }
    }
    // Older releases put a primitive's parameters after it.
    scope.primitive = take_until(&scope.primitive, '[');
    return scope;
}
