#include "questions/gpu/call_costs.h"

#include "base/map.h"
#include "model/operators.h"
#include "model/owners.h"

// Kernels that are known to multiply take all of a call's cost if they have this much of the time
// of those that may. With less, the one that does the work probably has a name that says nothing.
#define LEAST_MAIN_SHARE 0.25

// What is learnt of a call from its work.
struct call_draft {
    enum number_type type;
    uint32_t process;
    double weights[MULTIPLYING_COUNT];
    bool uses_tensor_cores, leaves_device;
};

struct cost_finder {
    const struct trace *trace;
    struct call_costs *result;
    struct owner_index *owners; // NULL if no operator can have a cost
    string_id keys[OPERATOR_KEY_COUNT];
    ARRAY(struct call_draft) drafts; // one for each call
    struct map calls;                // by their owners' number, and device
    ARRAY(struct operator_cost) known_costs;
    struct map known_indices;
};

static uint32_t find_text(const struct cost_finder *finder, uint32_t list, enum operator_key key) {
    return trace_find_argument_text(finder->trace, list, finder->keys[key]);
}

// Calls are many, but few differ in their inputs.
static const struct operator_cost *find_cost(struct cost_finder *finder,
                                             const struct owners *owners) {
    uint32_t label = owners->operator_label, list = owners->operator_arguments;
    uint32_t shapes = find_text(finder, list, OPERATOR_SHAPES);
    // A compiler may state an operator's cost in place of its shapes.
    bool is_stated = shapes == EMPTY_STRING && owners->operator_span == NO_INDEX;
    uint32_t index = map_intern(&finder->known_indices, map_pack(label, shapes),
                                is_stated ? map_pack(NO_INDEX, list)
                                          : map_pack(find_text(finder, list, OPERATOR_TYPES),
                                                     find_text(finder, list, OPERATOR_VALUES)),
                                finder->known_costs.count);
    array_extend(finder->known_costs, (size_t)index + 1,
                 operator_cost_of(finder->trace, label, list));
    return &finder->known_costs.items[index];
}

static uint32_t add_call(struct cost_finder *finder, struct call_cost call,
                         struct call_draft draft) {
    array_push(finder->result->calls, call);
    array_push(finder->drafts, draft);
    return (uint32_t)finder->drafts.count - 1;
}

static struct text name_of_span(const struct trace *trace, uint32_t span) {
    return trace_text(trace, trace_span_label(trace, span)->name);
}

static bool leaves_device(const struct trace *trace, uint32_t span) {
    return trace_span_label(trace, span)->traits & TRAIT_COPIES &&
           !copy_stays_on_device(name_of_span(trace, span));
}

// These two give an index among the calls, or NO_INDEX.
static uint32_t find_operator_call(struct cost_finder *finder, uint32_t process, uint32_t span) {
    struct owners owners = owners_of(finder->owners, span);
    if (owners.operator_label == NO_INDEX || owners.kind == KIND_COMMUNICATION) {
        return NO_INDEX;
    }
    struct operator_cost cost = *find_cost(finder, &owners);
    if (cost.untyped_elements > 0) {
        int element_bytes = kernel_element_bytes(name_of_span(finder->trace, span));
        cost.bytes = element_bytes > 0 ? cost.untyped_elements * element_bytes : (double)NAN;
    }
    // An operator that only moves its bytes off the device is not limited by the device's memory.
    if (isnan(cost.flops) && (isnan(cost.bytes) || leaves_device(finder->trace, span))) {
        return NO_INDEX;
    }
    uint32_t *call = map_at(&finder->calls, owners.call, process);
    if (*call == NO_INDEX) {
        finder->result->has_operators = true;
        *call =
            add_call(finder,
                     (struct call_cost){.flops = cost.flops,
                                        .bytes = cost.bytes,
                                        .is_operator = true,
                                        .is_matrix_work = cost.is_matrix_work,
                                        .is_recomputation = owners.phase == PHASE_RECOMPUTATION},
                     (struct call_draft){.type = cost.type, .process = process});
    }
    return *call;
}

// Within a device, a copy both reads and writes each byte.
static uint32_t find_copy_call(struct cost_finder *finder, uint32_t process, uint32_t span) {
    const struct trace *trace = finder->trace;
    const struct label *label = trace_span_label(trace, span);
    const struct argument *size =
        trace_find_argument(trace, trace_span_argument_list(trace, span), finder->keys[COPY_BYTES]);
    if (!size || size->type != ARGUMENT_INTEGER || size->value < 0 ||
        !(label->kind == SPAN_MEMSET || label->traits & TRAIT_COPIES)) {
        return NO_INDEX;
    }
    bool leaves = leaves_device(trace, span);
    double passes = label->kind == SPAN_MEMSET || leaves ? 1 : 2;
    return add_call(finder, (struct call_cost){.flops = NAN, .bytes = passes * (double)size->value},
                    (struct call_draft){.process = process, .leaves_device = leaves});
}

enum multiplying judge_multiplying(const struct label *label) {
    if (label->work_kind == KIND_MATMUL || label->work_kind == KIND_CONVOLUTION ||
        label->work_kind == KIND_ATTENTION) {
        return MULTIPLIES_SURELY;
    }
    return label->work_kind == KIND_OTHER && label->kind == SPAN_KERNEL ? MULTIPLIES_PERHAPS
                                                                        : MULTIPLIES_NOT;
}

// Work shorter than its file's clock can tell must still take its call's cost.
static double weigh(const struct trace *trace, uint32_t span) {
    return (double)larger(trace->spans.duration_ns[span], 1);
}

static void add_span(struct cost_finder *finder, uint32_t process, uint32_t span) {
    uint32_t call = finder->owners ? find_operator_call(finder, process, span) : NO_INDEX;
    call = call == NO_INDEX ? find_copy_call(finder, process, span) : call;
    if (call != NO_INDEX) {
        const struct label *label = trace_span_label(finder->trace, span);
        struct call_draft *draft = &finder->drafts.items[call];
        finder->result->call_of_span[span] = call + 1;
        draft->weights[judge_multiplying(label)] += weigh(finder->trace, span);
        draft->uses_tensor_cores |= (label->traits & TRAIT_TENSOR_CORES) != 0;
    }
}

static double time_at(double amount, double per_second) {
    return per_second > 0 ? amount / per_second * (double)SECOND : (double)NAN;
}

// Operators in fp32 may run as tf32. The kernel's name tells, or else a speed that fp32 rules out.
static double find_compute_ns(const struct call_cost *call, const struct call_draft *draft,
                              const struct gpu_peaks *peaks) {
    double own_ns = time_at(call->flops, peaks->flops_per_second[draft->type]);
    double tf32_ns = time_at(call->flops, peaks->flops_per_second[NUMBER_TF32]);
    bool is_tf32 =
        draft->type == NUMBER_FP32 && !isnan(tf32_ns) &&
        ((draft->uses_tensor_cores && !peaks->has_fp32_matrix_units) || own_ns > call->weight);
    return is_tf32 ? tf32_ns : own_ns;
}

static void choose_takers(struct call_cost *call, const double *weights) {
    double possible = weights[MULTIPLIES_PERHAPS] + weights[MULTIPLIES_SURELY];
    if (!call->is_matrix_work || possible == 0) {
        call->least_multiplying = MULTIPLIES_NOT;
        call->weight = possible + weights[MULTIPLIES_NOT];
    } else if (weights[MULTIPLIES_SURELY] < LEAST_MAIN_SHARE * possible) {
        call->least_multiplying = MULTIPLIES_PERHAPS;
        call->weight = possible;
    } else {
        call->least_multiplying = MULTIPLIES_SURELY;
        call->weight = weights[MULTIPLIES_SURELY];
    }
}

static void finish_call(struct call_cost *call, const struct call_draft *draft,
                        const struct gpu_peaks *peaks) {
    choose_takers(call, draft->weights);
    call->compute_ns = call->is_matrix_work ? find_compute_ns(call, draft, peaks) : 0;
    call->memory_ns =
        draft->leaves_device ? (double)NAN : time_at(call->bytes, peaks->bytes_per_second);
}

static void add_streams(struct cost_finder *finder) {
    const struct trace *trace = finder->trace;
    ARRAY_EACH (const struct track, track, trace->tracks) {
        bool is_on_device = trace->processes.items[track->process].side == SIDE_DEVICE;
        for (uint32_t span = track->first_span;
             is_on_device && span < track->first_span + track->span_count; span++) {
            const struct label *label = trace_span_label(trace, span);
            if (span_kind_is_leaf(label->kind) && label_is_work(label) &&
                !(trace->spans.flags[span] & SPAN_UNFINISHED)) {
                add_span(finder, track->process, span);
            }
        }
    }
}

const struct call_costs *call_costs_create(const struct trace *trace,
                                           const struct peak_overrides *overrides) {
    struct call_costs *result = memory_allocate(1, sizeof *result);
    *result = (struct call_costs){
        .trace = trace,
        .peaks = memory_allocate(trace->processes.count, sizeof *result->peaks),
        .call_of_span = memory_allocate(trace->spans.count, sizeof *result->call_of_span)};
    for (size_t index = 0; index < trace->processes.count; index++) {
        const struct process *process = &trace->processes.items[index];
        if (process->side == SIDE_DEVICE) {
            result->peaks[index] = peaks_find(trace_text(trace, process->detail), overrides);
        }
    }
    struct cost_finder finder = {.trace = trace, .result = result};
    for (enum operator_key key = 0; key < OPERATOR_KEY_COUNT; key++) {
        finder.keys[key] = strings_find(&trace->strings, text_of(operator_key_name(key)));
    }
    bool may_have_costs =
        finder.keys[OPERATOR_SHAPES] != NO_INDEX || trace->stated_owners.count > 0;
    finder.owners = may_have_costs ? owners_create(trace) : NULL;
    add_streams(&finder);
    for (size_t index = 0; index < finder.drafts.count; index++) {
        const struct call_draft *draft = &finder.drafts.items[index];
        finish_call(&result->calls.items[index], draft, &result->peaks[draft->process]);
    }
    if (finder.owners) {
        owners_release(finder.owners);
    }
    array_free(finder.drafts);
    array_free(finder.known_costs);
    map_free(&finder.calls);
    map_free(&finder.known_indices);
    return result;
}

double call_costs_part(const struct call_costs *costs, uint32_t span, int64_t duration_ns) {
    const struct call_cost *call = call_costs_find(costs, span);
    if (judge_multiplying(trace_span_label(costs->trace, span)) < call->least_multiplying) {
        return 0;
    }
    return (double)larger(duration_ns, 1) / call->weight;
}
