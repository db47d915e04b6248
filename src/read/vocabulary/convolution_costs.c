// The cost of a convolution, as the direct method has it. The forward operators do not record the
// size of their result, so it follows from their strides and padding.
#include "read/vocabulary/cost_models.h"

static const struct convolution_signature {
    const char *names;
    uint8_t bias, stride, padding, dilation;
    uint8_t transposed, output_padding, groups;
    bool is_transposed; // whatever its inputs say
} signatures[] = {
    {"convolution _convolution convolution_overrideable", .bias = 3, .stride = 4, .padding = 5,
     .dilation = 6, .transposed = 7, .output_padding = 8, .groups = 9},
    {"cudnn_convolution", .padding = 3, .stride = 4, .dilation = 5},
    {"cudnn_convolution_transpose", .padding = 3, .output_padding = 4, .stride = 5, .dilation = 6,
     .groups = 7, .is_transposed = true},
    {"cudnn_convolution_relu miopen_convolution_relu", .bias = 3, .stride = 4, .padding = 5,
     .dilation = 6},
    {"cudnn_convolution_add_relu miopen_convolution_add_relu", .bias = 5, .stride = 6, .padding = 7,
     .dilation = 8},
    {"miopen_convolution miopen_depthwise_convolution", .bias = 3, .padding = 4, .stride = 5,
     .dilation = 6},
    {"miopen_convolution_transpose", .bias = 3, .padding = 4, .output_padding = 5, .stride = 6,
     .dilation = 7, .groups = 8, .is_transposed = true},
    {"_conv_depthwise2d conv_depthwise3d", .bias = 4, .stride = 5, .padding = 6, .dilation = 7},
};

// NaN unless it was recorded, and is at least `least`.
static double find_setting(const struct operator_inputs *inputs, size_t place, size_t dimension,
                           int64_t least) {
    int64_t number = input_number(input_at(inputs, place), dimension);
    return number >= least ? (double)number : (double)NAN;
}

static double count_results(const struct convolution_signature *signature,
                            const struct operator_inputs *inputs, bool is_transposed) {
    const struct operator_input *input = input_at(inputs, 1), *weight = input_at(inputs, 2);
    double channels = is_transposed
                          ? (double)weight->sizes[1] * find_setting(inputs, signature->groups, 0, 1)
                          : (double)weight->sizes[0];
    double results = (double)input->sizes[0] * channels;
    for (size_t dimension = 0; dimension + 2 < input->rank; dimension++) {
        double size = (double)input->sizes[dimension + 2];
        double stride = find_setting(inputs, signature->stride, dimension, 1);
        double overhang = find_setting(inputs, signature->dilation, dimension, 1) *
                              (double)(weight->sizes[dimension + 2] - 1) -
                          2 * find_setting(inputs, signature->padding, dimension, 0);
        double length = is_transposed
                            ? (size - 1) * stride + overhang + 1 +
                                  find_setting(inputs, signature->output_padding, dimension, 0)
                            : floor((size - overhang - 1) / stride) + 1;
        results *= length > 0 ? length : (double)NAN;
    }
    return results;
}

static bool fit_together(const struct operator_input *input, const struct operator_input *weight) {
    return input->rank >= 3 && weight->rank == input->rank && weight->elements > 0;
}

// The weight has a filter for each channel of the result, or if it is transposed, of the input.
static struct operator_cost cost_convolution(const struct operator_input *input,
                                             const struct operator_input *weight, double results,
                                             bool is_transposed) {
    double filter_elements = weight->elements / (double)weight->sizes[0];
    return (struct operator_cost){
        .flops = 2 * (is_transposed ? input->elements : results) * filter_elements,
        .bytes = input_bytes(input) + input_bytes(weight) + results * input->element_bytes,
        .type = input->type,
        .is_matrix_work = true,
    };
}

static struct operator_cost cost_forward(const struct convolution_signature *signature,
                                         const struct operator_inputs *inputs) {
    const struct operator_input *input = input_at(inputs, 1), *weight = input_at(inputs, 2);
    const struct operator_input *bias = input_at(inputs, signature->bias);
    bool is_transposed =
        signature->is_transposed || input_number(input_at(inputs, signature->transposed), 0) == 1;
    double results =
        fit_together(input, weight) ? count_results(signature, inputs, is_transposed) : (double)NAN;
    if (isnan(results)) {
        return UNKNOWN_COST;
    }
    struct operator_cost cost = cost_convolution(input, weight, results, is_transposed);
    cost.flops += bias->form == INPUT_TENSOR ? results : 0;
    cost.bytes += input_bytes(bias);
    return cost;
}

// The gradients of the input and of the weight are each a convolution as large as the forward one.
// That of the bias is summed by an operator of its own.
static struct operator_cost cost_backward(const struct operator_inputs *inputs, size_t transposed,
                                          size_t mask) {
    const struct operator_input *gradient = input_at(inputs, 1), *input = input_at(inputs, 2);
    const struct operator_input *weight = input_at(inputs, 3);
    double count = find_setting(inputs, mask, 0, 0) + find_setting(inputs, mask, 1, 0);
    if (!fit_together(input, weight) || gradient->rank != input->rank || !(count <= 2)) {
        return UNKNOWN_COST;
    }
    struct operator_cost cost = cost_convolution(
        input, weight, gradient->elements, input_number(input_at(inputs, transposed), 0) == 1);
    cost.flops *= count;
    cost.bytes *= count;
    return cost;
}

bool model_convolution(struct text name, const struct operator_inputs *inputs,
                       struct operator_cost *cost) {
    for (size_t index = 0; index < COUNT_OF(signatures); index++) {
        if (names_include(signatures[index].names, name)) {
            *cost = cost_forward(&signatures[index], inputs);
            return true;
        }
    }
    if (text_is(name, "convolution_backward")) {
        *cost = cost_backward(inputs, 8, 11);
    } else if (text_is(name, "convolution_backward_overrideable")) {
        *cost = cost_backward(inputs, 7, 10);
    } else {
        return false;
    }
    return true;
}
