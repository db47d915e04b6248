// What the models of operators' costs share. Private to this folder.
//
// Their tables give an input by its place, counted from 1, so that 0 stands for none.
#pragma once

#include "read/vocabulary/costs.h"

#define UNKNOWN_COST ((struct operator_cost){.flops = NAN, .bytes = NAN})

// An empty input if there is no such place.
const struct operator_input *input_at(const struct operator_inputs *inputs, size_t place);

// A whole number or a truth value, or that item of a list of them; or UNKNOWN. One value stands for
// every item, as one stride does for every dimension.
int64_t input_number(const struct operator_input *input, size_t index);

// Those of a tensor, which are NaN if its type or shape is not known; or else 0.
static inline double input_bytes(const struct operator_input *input) {
    if (input->form != INPUT_TENSOR) {
        return input->form == INPUT_UNREADABLE ? (double)NAN : 0;
    }
    return input->element_bytes > 0 ? input->elements * input->element_bytes : (double)NAN;
}

// Whether the name is among those, which spaces divide.
bool names_include(const char *names, struct text name);

// Each is false if the operator is not of its kind. The name has no "aten::".
typedef bool cost_model(struct text name, const struct operator_inputs *inputs,
                        struct operator_cost *cost);

cost_model model_product, model_convolution, model_attention, model_elementwise, model_pass;
