// The cost of work that memory limits: elementwise operators, normalisations, reductions and
// copies.
#include "read/texts.h"
#include "read/vocabulary/cost_models.h"

// Any tensor after the operands is where the result goes.
static const struct elementwise_signature {
    const char *names; // each may also end in _, and then overwrites its first operand
    uint8_t operand_count;
    bool gives_truth;
} elementwise_signatures[] = {
    {"abs neg sign sgn reciprocal sqrt rsqrt square exp exp2 expm1 log log2 log10 log1p sin cos "
     "tan "
     "asin acos atan sinh cosh tanh erf erfc erfinv floor ceil round trunc frac sigmoid logit relu "
     "gelu silu mish elu leaky_relu hardtanh hardswish hardsigmoid softplus threshold bitwise_not "
     "nan_to_num tril triu",
     .operand_count = 1},
    {"add sub rsub mul div true_divide floor_divide remainder fmod pow atan2 maximum minimum "
     "bitwise_and bitwise_or bitwise_xor masked_fill _prelu_kernel threshold_backward "
     "gelu_backward "
     "silu_backward mish_backward sigmoid_backward tanh_backward leaky_relu_backward "
     "hardtanh_backward hardswish_backward hardsigmoid_backward softplus_backward "
     "native_dropout_backward",
     .operand_count = 2},
    {"where addcmul addcdiv lerp", .operand_count = 3},
    // Their bounds are nearly always numbers, and then their result may be the second tensor.
    {"clamp clamp_min clamp_max", .operand_count = 1},
    {"logical_not isnan", .operand_count = 1, .gives_truth = true},
    {"eq ne lt le gt ge logical_and logical_or logical_xor", .operand_count = 2,
     .gives_truth = true},
};

// The result has the type of the operand that is highest in this order.
static int rank_in_promotion(const struct operator_input *operand) {
    enum {
        FRACTION = 32,
        HAS_DIMENSIONS = 64
    };
    bool is_whole = operand->type == NUMBER_OTHER || operand->type == NUMBER_INT8;
    return operand->element_bytes + (is_whole ? 0 : FRACTION) +
           (operand->rank > 0 ? HAS_DIMENSIONS : 0);
}

// Shapes are aligned at their ends, and a size of 1 stretches.
static double count_broadcast_elements(const struct operator_inputs *inputs, size_t count) {
    double elements = 1;
    for (size_t from_end = 1; from_end <= MOST_DIMENSIONS; from_end++) {
        int64_t size = 1;
        for (size_t place = 1; place <= count; place++) {
            const struct operator_input *operand = input_at(inputs, place);
            int64_t own = operand->rank >= from_end ? operand->sizes[operand->rank - from_end] : 1;
            size = own == 1 ? size : own;
        }
        elements *= (double)size;
    }
    return elements;
}

static struct operator_cost cost_elementwise(const struct elementwise_signature *signature,
                                             const struct operator_inputs *inputs,
                                             bool is_in_place) {
    const struct operator_input *typical = NULL;
    double bytes = 0;
    for (size_t place = 1; place <= signature->operand_count; place++) {
        const struct operator_input *operand = input_at(inputs, place);
        bytes += input_bytes(operand);
        if (operand->form == INPUT_TENSOR &&
            (!typical ||
             (!is_in_place && rank_in_promotion(operand) > rank_in_promotion(typical)))) {
            typical = operand;
        }
    }
    if (!typical || isnan(bytes)) {
        return UNKNOWN_COST;
    }
    double results = count_broadcast_elements(inputs, signature->operand_count);
    int result_bytes = signature->gives_truth && !is_in_place ? 1 : typical->element_bytes;
    return (struct operator_cost){
        .flops = results, .bytes = bytes + results * result_bytes, .type = typical->type};
}

bool model_elementwise(struct text name, const struct operator_inputs *inputs,
                       struct operator_cost *cost) {
    struct text stem = without_suffix(name, TEXT("_"));
    for (size_t index = 0; index < COUNT_OF(elementwise_signatures); index++) {
        if (names_include(elementwise_signatures[index].names, stem)) {
            *cost =
                cost_elementwise(&elementwise_signatures[index], inputs, stem.length < name.length);
            return true;
        }
    }
    return false;
}

// Operators that go once over some of their tensors. Small results, such as means, are left out.
static const struct pass_signature {
    const char *names;
    uint8_t tensor_count; // so many of the first inputs are read or written
    uint8_t result_count; // further results that are as large as the first input
    bool writes_mask;
} pass_signatures[] = {
    {"copy_", .tensor_count = 2},
    {"fill_ zero_ normal_ uniform_ bernoulli_", .tensor_count = 1},
    {"sum mean prod amax amin argmax argmin all any norm linalg_vector_norm var std var_mean",
     .tensor_count = 1},
    {"_softmax _log_softmax cumsum flip roll", .tensor_count = 1, .result_count = 1},
    {"_softmax_backward_data _log_softmax_backward_data", .tensor_count = 2, .result_count = 1},
    {"native_dropout _fused_dropout", .tensor_count = 1, .result_count = 1, .writes_mask = true},
    {"native_layer_norm native_group_norm _fused_rms_norm native_batch_norm cudnn_batch_norm "
     "miopen_batch_norm _native_batch_norm_legit _native_batch_norm_legit_no_training "
     "_batch_norm_with_update batch_norm_elemt",
     .tensor_count = 5, .result_count = 1},
    {"native_layer_norm_backward native_group_norm_backward _fused_rms_norm_backward "
     "native_batch_norm_backward cudnn_batch_norm_backward miopen_batch_norm_backward "
     "batch_norm_backward batch_norm_backward_elemt",
     .tensor_count = 7, .result_count = 1},
    // Those of vLLM, SGLang and AITER are given their results' tensors.
    {"_C::rms_norm _C::silu_and_mul _C::gelu_and_mul _C::gelu_tanh_and_mul "
     "_C::static_scaled_fp8_quant sgl_kernel::rmsnorm sgl_kernel::silu_and_mul "
     "sgl_kernel::gelu_and_mul aiter::rmsnorm aiter::add_rmsnorm aiter::silu_and_mul",
     .tensor_count = MOST_INPUTS},
    {"_C::fused_add_rms_norm sgl_kernel::fused_add_rmsnorm", .tensor_count = 3, .result_count = 2},
};

static struct operator_cost cost_pass(const struct pass_signature *signature,
                                      const struct operator_inputs *inputs) {
    const struct operator_input *first = input_at(inputs, 1);
    if (first->form != INPUT_TENSOR) {
        return UNKNOWN_COST;
    }
    double bytes =
        signature->result_count * input_bytes(first) + signature->writes_mask * first->elements;
    for (size_t place = 1; place <= signature->tensor_count; place++) {
        bytes += input_bytes(input_at(inputs, place));
    }
    return (struct operator_cost){.flops = NAN, .bytes = bytes, .type = first->type};
}

// A name such as triton_poi_fused_0 lists no operators, so any integers may be a table's indices.
static bool may_look_up_rows(struct text name, const struct operator_inputs *inputs) {
    const char *last_word = text_find_last(name, '_');
    if (!text_ends_with(text_between(name.bytes, last_word), TEXT("_fused"))) {
        return HOLDS_ANY(name, "embedding", "index", "gather", "scatter", "slice", "select",
                         "nll_loss");
    }
    for (size_t place = 1; place <= inputs->count; place++) {
        const struct operator_input *input = input_at(inputs, place);
        if (input->form == INPUT_TENSOR && input->type == NUMBER_OTHER) {
            return true;
        }
    }
    return false;
}

// Inductor lists all that a kernel reads or writes. One that looks rows up touches only some.
static bool is_whole_fused_pass(struct text name, const struct operator_inputs *inputs) {
    return STARTS_WITH_ANY(name, "triton_poi_fused", "triton_red_fused", "triton_per_fused") &&
           inputs->count < MOST_INPUTS && !may_look_up_rows(name, inputs);
}

bool model_pass(struct text name, const struct operator_inputs *inputs,
                struct operator_cost *cost) {
    for (size_t index = 0; index < COUNT_OF(pass_signatures); index++) {
        if (names_include(pass_signatures[index].names, name)) {
            *cost = cost_pass(&pass_signatures[index], inputs);
            return true;
        }
    }
    if (is_whole_fused_pass(name, inputs)) {
        *cost = cost_pass(&(struct pass_signature){.tensor_count = MOST_INPUTS}, inputs);
    } else if (text_is(name, "cat") && inputs->items[0].form == INPUT_TENSOR_LIST) {
        cost->untyped_elements = 2 * inputs->items[0].elements;
    } else {
        return false;
    }
    return true;
}
