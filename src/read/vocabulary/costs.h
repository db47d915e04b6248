// What one call of an operator must compute and move, from its name and the shapes and types of its
// inputs, and how fast a GPU could do that at best. docs/efficiency.md has the conventions.
#pragma once

#include "model/trace.h"

enum number_type {
    NUMBER_UNKNOWN,
    NUMBER_FP64,
    NUMBER_FP32,
    NUMBER_TF32, // never that of a tensor: only a kernel's traits tell that fp32 ran as it
    NUMBER_FP16,
    NUMBER_BF16,
    NUMBER_FP8,
    NUMBER_FP4,
    NUMBER_INT8,
    NUMBER_OTHER, // wider integers, truth values and complex numbers
    NUMBER_TYPE_COUNT,
};

// "fp32", "bf16" and so on.
extern const char *const number_type_names[NUMBER_TYPE_COUNT];

enum {
    MOST_DIMENSIONS = 12,
    MOST_INPUTS = 32, // later ones are left out
};

enum input_form {
    INPUT_OTHER,      // none, a string, or a list of numbers
    INPUT_UNREADABLE, // its shape is not one that a tensor can have
    INPUT_SCALAR,
    INPUT_TENSOR,
    INPUT_TENSOR_LIST,
};

struct operator_input {
    enum input_form form;
    size_t rank;
    int64_t sizes[MOST_DIMENSIONS]; // none is negative
    double elements;                // in all of a list; NaN if that was not recorded
    enum number_type type;
    int element_bytes; // 0 if the type is not known
    struct text value; // of what is no tensor, such as "True" or "[1, 1]"; may be empty
};

struct operator_inputs {
    size_t count;
    struct operator_input items[MOST_INPUTS];
};

// `arguments` is an operator's list, read with `keeps_operators`. False if it has no shapes.
bool operator_inputs_parse(const struct trace *trace, uint32_t arguments,
                           struct operator_inputs *inputs);

struct operator_cost {
    double flops, bytes;    // each is NaN where it is not known
    enum number_type type;  // what it computes in
    bool is_matrix_work;    // a product, a convolution or attention, which tensor cores can do
    int64_t batch, m, n, k; // of a product of m×k by k×n; otherwise 0
    // It moves so many elements, of a type that was not recorded. See kernel_element_bytes.
    double untyped_elements;
};

// It parses texts, so callers with many calls should remember it by label and arguments.
struct operator_cost operator_cost_of(const struct trace *trace, uint32_t label,
                                      uint32_t arguments);

// How large the elements are that a kernel which only moves them was compiled for; or 0.
int kernel_element_bytes(struct text name);

// Whether a copy's name says that it goes from a device's memory to the same device's.
bool copy_stays_on_device(struct text name);

// A maker's figures for one GPU, without sparsity.
struct gpu_peaks {
    const char *name, *source; // NULL for a GPU that is not in the table
    // Each is 0 where it is not known. That of fp32 is without tf32.
    double flops_per_second[NUMBER_TYPE_COUNT];
    double bytes_per_second;
    bool has_fp32_matrix_units; // so a kernel that uses them in fp32 need not be using tf32
};

// `model` is the `detail` of a device's process.
struct gpu_peaks gpu_peaks_of(struct text model);
