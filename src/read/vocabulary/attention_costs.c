// The cost of fused attention: its products, over those pairs of a query and a key that its mask
// leaves.
#include "read/vocabulary/cost_models.h"

enum mask_form {
    CAUSAL_FROM_START, // a truth value; the first query sees only the first key
    CAUSAL_FROM_END,   // a truth value; the last query sees every key
    CAUSAL_BY_NUMBER,  // 0 for no mask, or else one more than one of those two
};

// The keys and the values follow the queries. A backward operator has a gradient before them.
static const struct attention_signature {
    const char *names;
    uint8_t causal;
    enum mask_form mask_form;
    uint8_t left_window, right_window; // how many keys a query sees on each side
    uint8_t offsets;                   // of the sequences, if they are packed together
    uint8_t longest;                   // of the queries' sequences; that of the keys' follows
    bool has_heads_first, is_backward;
} signatures[] = {
    {"_flash_attention_forward", .causal = 9, CAUSAL_FROM_END, .left_window = 12,
     .right_window = 13, .offsets = 4, .longest = 6},
    {"_flash_attention_backward", .causal = 12, CAUSAL_FROM_END, .left_window = 16,
     .right_window = 17, .offsets = 7, .longest = 9, .is_backward = true},
    {"_efficient_attention_forward", .causal = 10, CAUSAL_BY_NUMBER, .left_window = 14,
     .offsets = 5, .longest = 7},
    {"_efficient_attention_backward", .causal = 15, CAUSAL_BY_NUMBER, .left_window = 19,
     .offsets = 7, .longest = 9, .is_backward = true},
    {"_cudnn_attention_forward", .causal = 11, .offsets = 5, .longest = 7, .has_heads_first = true},
    {"_cudnn_attention_backward _scaled_dot_product_cudnn_attention_backward", .causal = 15,
     .offsets = 10, .longest = 12, .has_heads_first = true, .is_backward = true},
    {"_scaled_dot_product_flash_attention", .causal = 5, .has_heads_first = true},
    {"_scaled_dot_product_efficient_attention _scaled_dot_product_cudnn_attention", .causal = 7,
     .has_heads_first = true},
    {"_scaled_dot_product_flash_attention_backward "
     "_scaled_dot_product_efficient_attention_backward",
     .causal = 12, .has_heads_first = true, .is_backward = true},
    {"scaled_dot_product_attention _scaled_dot_product_fused_attention_overrideable", .causal = 6,
     .has_heads_first = true},
    {"_scaled_dot_product_fused_attention_overrideable_backward", .causal = 14,
     .has_heads_first = true, .is_backward = true},
    {"flash_attn::_flash_attn_forward", .causal = 6, CAUSAL_FROM_END, .left_window = 7,
     .right_window = 8},
    {"flash_attn::_flash_attn_backward", .causal = 12, CAUSAL_FROM_END, .left_window = 13,
     .right_window = 14, .is_backward = true},
};

// Of one sequence.
struct attention_lengths {
    double queries, keys;
};

// Packed sequences have known lengths only if all are as long as the longest.
static bool find_lengths(const struct attention_signature *signature,
                         const struct operator_inputs *inputs, const struct operator_input *query,
                         struct attention_lengths *lengths) {
    const struct operator_input *key = query + 1, *offsets = input_at(inputs, signature->offsets);
    size_t axis = query->rank == 3 ? 0 : signature->has_heads_first ? 2 : 1;
    *lengths = (struct attention_lengths){(double)query->sizes[axis], (double)key->sizes[axis]};
    if (offsets->rank != 1 || offsets->elements < 2) {
        return query->rank == 4;
    }
    lengths->queries /= offsets->elements - 1;
    lengths->keys /= offsets->elements - 1;
    return lengths->queries == (double)input_number(input_at(inputs, signature->longest), 0) &&
           lengths->keys == (double)input_number(input_at(inputs, signature->longest + 1U), 0);
}

static double triangle(double side) {
    return side > 0 ? side * side / 2 : 0;
}

// The area of the pairs whose key is at most `lead` places after their query.
static double count_pairs_up_to(struct attention_lengths lengths, double lead) {
    lead = fmin(lead, lengths.keys);
    return triangle(lead + lengths.queries) - triangle(lead) -
           triangle(lead + lengths.queries - lengths.keys);
}

static double find_window(const struct operator_inputs *inputs, size_t place, int64_t least) {
    int64_t window = input_number(input_at(inputs, place), 0);
    return window >= least ? (double)window : HUGE_VAL;
}

// It is an area, so a causal mask over a square leaves exactly half. NaN if the mask is not known.
static double count_pairs(const struct attention_signature *signature,
                          const struct operator_inputs *inputs, struct attention_lengths lengths) {
    const struct operator_input *causal = input_at(inputs, signature->causal);
    int64_t mask = input_number(causal, 0);
    bool is_truth = text_is(causal->value, "True") || text_is(causal->value, "False");
    // An input of the wrong sort means a release with another signature.
    if (mask < 0 || is_truth == (signature->mask_form == CAUSAL_BY_NUMBER)) {
        return NAN;
    }
    bool is_from_end = signature->mask_form == CAUSAL_FROM_END || mask == 1 + CAUSAL_FROM_END;
    double diagonal = is_from_end ? lengths.keys - lengths.queries : 0;
    double right = mask > 0 ? 0 : find_window(inputs, signature->right_window, 0);
    double left = find_window(inputs, signature->left_window, 1);
    return count_pairs_up_to(lengths, diagonal + right) -
           count_pairs_up_to(lengths, diagonal - left);
}

static struct operator_cost cost_attention(const struct attention_signature *signature,
                                           const struct operator_inputs *inputs) {
    size_t first = signature->is_backward ? 2 : 1;
    const struct operator_input *query = input_at(inputs, first);
    const struct operator_input *key = input_at(inputs, first + 1);
    const struct operator_input *value = input_at(inputs, first + 2);
    struct attention_lengths lengths;
    if (query->rank < 3 || key->rank != query->rank || value->rank != query->rank ||
        query->elements == 0 || !find_lengths(signature, inputs, query, &lengths)) {
        return UNKNOWN_COST;
    }
    // Keys and values may have fewer heads than the queries, which saves bytes but no operations.
    double key_width = (double)query->sizes[query->rank - 1];
    double value_width = (double)value->sizes[value->rank - 1];
    double rows = query->elements / key_width;
    double pairs = rows / lengths.queries * count_pairs(signature, inputs, lengths);
    if (!(pairs >= 0)) {
        return UNKNOWN_COST;
    }
    double bytes = input_bytes(query) + input_bytes(key) + input_bytes(value) +
                   rows * value_width * query->element_bytes;
    // The backward pass computes the scores again, and two gradients for each product.
    return (struct operator_cost){
        .flops =
            2 * pairs *
            (signature->is_backward ? 3 * key_width + 2 * value_width : key_width + value_width),
        .bytes = signature->is_backward ? 2 * bytes : bytes,
        .type = query->type,
        .is_matrix_work = true,
    };
}

bool model_attention(struct text name, const struct operator_inputs *inputs,
                     struct operator_cost *cost) {
    for (size_t index = 0; index < COUNT_OF(signatures); index++) {
        if (names_include(signatures[index].names, name)) {
            *cost = cost_attention(&signatures[index], inputs);
            return true;
        }
    }
    return false;
}
