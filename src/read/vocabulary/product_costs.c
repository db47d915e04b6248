// The cost of a product of matrices.
#include "read/vocabulary/cost_models.h"

static const struct product_signature {
    const char *names;
    uint8_t left, right, addend;
    uint8_t addend_factor; // the addend is not read if this is 0
    uint8_t result_type;
    uint8_t result_bytes; // of an element, where they differ from those of the inputs
    bool is_right_transposed;
    bool sums_batch;  // the products of a batch are added together
    bool needs_batch; // of right matrices, since a lone one is divided in a way not recorded
} signatures[] = {
    {"mm bmm mv dot vdot", .left = 1, .right = 2},
    {"addmm addmm_ baddbmm baddbmm_ addmv addmv_ _addmm_activation", .left = 2, .right = 3,
     .addend = 1, .addend_factor = 4},
    {"addbmm addbmm_", .left = 2, .right = 3, .addend = 1, .addend_factor = 4, .sums_batch = true},
    {"_int_mm", .left = 1, .right = 2, .result_bytes = 4},
    {"_scaled_mm", .left = 1, .right = 2, .addend = 5, .result_type = 7, .result_bytes = 2},
    {"_scaled_mm_v2", .left = 1, .right = 2, .addend = 9, .result_type = 10, .result_bytes = 2},
    {"_grouped_mm", .left = 1, .right = 2, .needs_batch = true},
    {"_scaled_grouped_mm", .left = 1, .right = 2, .result_bytes = 2, .needs_batch = true},
    {"linear vllm::rocm_unquantized_gemm aiter::gemm_a16w16", .left = 1, .right = 2, .addend = 3,
     .is_right_transposed = true},
    {"_C::cutlass_scaled_mm", .left = 2, .right = 3, .addend = 6, .result_bytes = 2},
};

static int find_result_bytes(const struct product_signature *signature,
                             const struct operator_inputs *inputs) {
    // As c10::ScalarType numbers them.
    enum {
        TYPE_FLOAT = 6,
        FIRST_FLOAT8 = 23,
        LAST_FLOAT8 = 26
    };
    int64_t type = input_number(input_at(inputs, signature->result_type), 0);
    if (type == TYPE_FLOAT || (type >= FIRST_FLOAT8 && type <= LAST_FLOAT8)) {
        return type == TYPE_FLOAT ? 4 : 1;
    }
    return signature->result_bytes ? signature->result_bytes
                                   : input_at(inputs, signature->left)->element_bytes;
}

// Before PyTorch 2.5, _scaled_mm had its scales where it now has its addend. They have one element.
static const struct operator_input *find_addend(const struct product_signature *signature,
                                                const struct operator_inputs *inputs) {
    const struct operator_input *addend = input_at(inputs, signature->addend);
    bool is_unread = addend->form != INPUT_TENSOR ||
                     input_number(input_at(inputs, signature->addend_factor), 0) == 0 ||
                     (signature->result_type && addend->elements == 1);
    return is_unread ? NULL : addend;
}

static struct operator_cost cost_product(const struct product_signature *signature,
                                         const struct operator_inputs *inputs) {
    const struct operator_input *left = input_at(inputs, signature->left);
    const struct operator_input *right = input_at(inputs, signature->right);
    if (left->rank == 0 || right->rank == 0 || (signature->needs_batch && right->rank < 3)) {
        return UNKNOWN_COST;
    }
    const int64_t vector[] = {right->sizes[0], 1};
    const int64_t *matrix = right->rank == 1 ? vector : &right->sizes[right->rank - 2];
    bool is_transposed = signature->is_right_transposed && right->rank > 1;
    int64_t k = matrix[is_transposed], n = matrix[!is_transposed];
    if (k == 0 || k != left->sizes[left->rank - 1] || left->elements > 0x1p60) {
        return UNKNOWN_COST;
    }
    int64_t rows = (int64_t)(left->elements / (double)k);
    int64_t batch = left->rank == 3 && right->rank == 3 ? larger(left->sizes[0], 1) : 1;
    int64_t m = rows / batch;
    k *= left->type == NUMBER_FP4 && k < INT32_MAX ? 2 : 1;
    double results = (double)(signature->sums_batch ? m : rows) * (double)n;
    const struct operator_input *addend = find_addend(signature, inputs);
    return (struct operator_cost){
        .flops = 2 * (double)rows * (double)n * (double)k + (addend ? results : 0),
        .bytes = input_bytes(left) + input_bytes(right) + (addend ? input_bytes(addend) : 0) +
                 results * find_result_bytes(signature, inputs),
        .type = left->type,
        .is_matrix_work = true,
        .batch = batch,
        .m = m,
        .n = n,
        .k = k,
    };
}

bool model_product(struct text name, const struct operator_inputs *inputs,
                   struct operator_cost *cost) {
    for (size_t index = 0; index < COUNT_OF(signatures); index++) {
        if (names_include(signatures[index].names, name)) {
            *cost = cost_product(&signatures[index], inputs);
            return true;
        }
    }
    return false;
}
