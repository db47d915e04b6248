// The matrix products and convolutions of a workload, and how long they would take on a GPU's fast
// kernels.
#pragma once

#include "questions/diagnoses/remedy.h"
#include "read/vocabulary/costs.h"

// One call of an operator, with the kernels that help it; or one kernel, if no operator is known.
struct product {
    struct stretch parts;
    enum work_kind kind;
    uint32_t traits; // those of all its kernels
    int64_t duration_ns;
    struct operator_cost cost;
    struct gpu_peaks peaks;
};

// A zeroed one, with its workload, stands before the first product.
struct product_walk {
    const struct workload *workload;
    struct product product;
    uint32_t device; // whose peaks the product has, if `has_device`
    bool has_device;
    struct map cost_of_call;
    ARRAY(struct operator_cost) costs;
};

// Moves to the next product. Returns false, and frees the walk, if there is none.
bool product_walk_next(struct product_walk *walk);

// What a good kernel takes for so many operations of that type and bytes. NaN if they or the GPU's
// peaks are unknown.
double product_fast_ns(const struct product *product, enum number_type type, double bytes);

// The time of the kernels that multiply, by how they do it.
struct product_times {
    double plain_ns, tf32_ns, narrow_ns; // the last is on tensor cores, in 16 bits or fewer
    double convolution_ns;               // of those three
};

struct product_times products_measure(const struct workload *workload);

// Whether hardly any product is narrower than fp32, so that the model's activations are fp32 too.
bool products_are_all_single(struct product_times times);

// The share of a misaligned kernel's time that its aligned twin takes, where shapes do not tell.
double misaligned_kernel_factor(const struct label *kernel, const struct gpu_peaks *peaks);
