// Whether a replay is of a captured graph. ROCm's launches name their kernels. CUDA's do not, so
// there the counts must agree, and the operators must not contradict the kernels.
#include "read/graphs/parts.h"

// A kind that is read from a name may be wrong, so one contradiction in this many is borne.
#define KERNELS_FOR_A_CONTRADICTION 10

struct lining_up {
    const struct trace *trace; // of the replay
    const struct map *kernel_names;
    const struct graph_recording *recording;
    const index_array *kernels, *launches;
    int64_t *effort;
};

// It has no bytes if the launch does not say.
static struct text find_stated_name(const struct graph_recording *recording, uint32_t launch) {
    const struct trace *trace = recording->trace;
    const struct argument *name =
        trace_find_argument(trace, trace_span_argument_list(trace, launch), recording->kernel_key);
    return name && name->type == ARGUMENT_STRING ? trace_text(trace, (string_id)name->value)
                                                 : TEXT("");
}

static bool is_heavy(enum work_kind kind) {
    return kind == KIND_MATMUL || kind == KIND_CONVOLUTION || kind == KIND_ATTENTION;
}

static bool is_light(enum work_kind kind) {
    return kind == KIND_ELEMENTWISE || kind == KIND_NORMALISATION || kind == KIND_REDUCTION ||
           kind == KIND_COPY;
}

// A compiler gives a fused operator and its kernel one name.
static bool is_named_for_kernel(const struct lining_up *lining, struct text name) {
    string_id id = strings_find(&lining->trace->strings, name);
    return map_get(lining->kernel_names, id, 0) != NO_INDEX;
}

// What the kernels of launches without a name say against their operators.
struct kind_check {
    size_t checked, contradictions;
    uint32_t heavy_call; // the latest call of a heavy operator, if it has had only light kernels
};

static void finish_call(struct kind_check *check) {
    check->contradictions += check->heavy_call != NO_INDEX;
    check->heavy_call = NO_INDEX;
}

// A light operator launches no heavy kernel, and a heavy one does not launch only light ones.
static void check_kinds(struct kind_check *check, enum work_kind operator_kind,
                        enum work_kind kernel_kind, uint32_t call, bool starts_call) {
    if (starts_call) {
        finish_call(check);
        check->heavy_call = is_heavy(operator_kind) ? call : NO_INDEX;
        check->checked += is_heavy(operator_kind);
    }
    check->heavy_call = is_light(kernel_kind) ? check->heavy_call : NO_INDEX;
    check->contradictions += is_light(operator_kind) && is_heavy(kernel_kind);
}

static bool agrees_in_order(const struct lining_up *lining) {
    const struct trace *captured = lining->recording->trace;
    struct kind_check check = {.heavy_call = NO_INDEX};
    uint32_t call = NO_INDEX;
    for (size_t index = 0; index < lining->kernels->count; index++, ++*lining->effort) {
        const struct label *kernel = trace_span_label(lining->trace, lining->kernels->items[index]);
        struct text name = trace_text(lining->trace, kernel->name);
        uint32_t launch = lining->launches->items[index];
        struct text expected = find_stated_name(lining->recording, launch);
        uint32_t span = expected.length > 0
                            ? NO_INDEX
                            : owners_of(lining->recording->owners, launch).operator_span;
        if (span != NO_INDEX) {
            const struct label *label = trace_span_label(captured, span);
            if (is_named_for_kernel(lining, trace_text(captured, label->name))) {
                expected = trace_text(captured, label->name);
            } else {
                check_kinds(&check, label->work_kind, kernel->work_kind, span, span != call);
                call = span;
            }
        }
        if (expected.length > 0 && !text_equal(expected, name)) {
            return false;
        }
    }
    finish_call(&check);
    return check.contradictions * KERNELS_FOR_A_CONTRADICTION <= check.checked;
}

// Branches may run in any order, so each kernel takes the first launch of its name that is left.
static bool pair_by_name(const struct lining_up *lining, index_array *paired) {
    size_t count = lining->launches->count;
    struct map first_of_name = {0};
    uint32_t *next = memory_allocate(count, sizeof *next);
    for (size_t index = count; index-- > 0;) {
        struct text name = find_stated_name(lining->recording, lining->launches->items[index]);
        uint32_t *first = map_at(&first_of_name, strings_find(&lining->trace->strings, name), 0);
        next[index] = *first;
        *first = (uint32_t)index;
    }
    ARRAY_EACH (const uint32_t, kernel, *lining->kernels) {
        uint32_t *first = map_at(&first_of_name, trace_span_label(lining->trace, *kernel)->name, 0);
        if (*first == NO_INDEX) {
            break;
        }
        array_push(*paired, lining->launches->items[*first]);
        *first = next[*first];
    }
    *lining->effort += (int64_t)count;
    map_free(&first_of_name);
    memory_free(next);
    return paired->count == count;
}

bool graph_line_up(const struct trace *trace, const struct map *kernel_names,
                   const struct graph_replay *replay, const struct captured_graph *graph,
                   struct graph_nodes *launches, int64_t *effort) {
    struct lining_up lining = {.trace = trace,
                               .kernel_names = kernel_names,
                               .recording = graph->recording,
                               .kernels = &replay->nodes.spans[NODE_KERNEL],
                               .launches = &graph->nodes.spans[NODE_KERNEL]};
    lining.effort = effort;
    launches->spans[NODE_KERNEL].count = launches->spans[NODE_TRANSFER].count = 0;
    if (lining.kernels->count != lining.launches->count) {
        return false;
    }
    if (replay->has_branches) {
        return pair_by_name(&lining, &launches->spans[NODE_KERNEL]);
    }
    if (!agrees_in_order(&lining)) {
        return false;
    }
    for (enum node_class group = 0; group < NODE_CLASS_COUNT; group++) {
        const index_array *captured = &graph->nodes.spans[group];
        if (captured->count == replay->nodes.spans[group].count) {
            array_append(launches->spans[group], captured->items, captured->count);
        }
    }
    return true;
}
