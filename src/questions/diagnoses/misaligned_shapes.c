// Products and convolutions that run on slow kernels, because a size or an address is not a
// multiple of the 16 bytes that the fast ones read at a time.
#include <inttypes.h>

#include "questions/diagnoses/diagnoses.h"
#include "questions/diagnoses/products.h"
#include "questions/diagnoses/unfused.h"

// Of a device's work. docs/diagnoses.md states these figures.
#define LEAST_SAVED_SHARE 0.04

// Where its name does not give a kernel away, it must be large and this much slower than it could.
#define LEAST_SLOWDOWN 2.5
#define LEAST_TELLING_NS (50 * MICROSECOND)

// The slowest kernels are not slower than this, so the rest of such a gap has other causes.
#define MOST_SLOWDOWN 10.0

enum {
    // Nobody chooses a smaller size, such as an image's three colours.
    SMALLEST_SIZE = 16,
    // A large size is best padded to whole tiles.
    TILE = 64,
    LARGE_SIZE = 1024,
    // In a step, for the first convolution of a network: both passes, and their padding.
    MOST_STEM_KERNELS = 8,
};

struct odd_size {
    int64_t size; // UNKNOWN without shapes, and 0 if every size is a multiple
    int64_t multiple;
};

// Sizes come in the order in which they are likely to be the one that lies along memory.
static struct odd_size choose_odd(const int64_t *sizes, size_t count, int64_t multiple) {
    struct odd_size odd = {.multiple = multiple};
    for (size_t index = 0; index < count && odd.size < SMALLEST_SIZE; index++) {
        odd.size = sizes[index] % multiple != 0 ? sizes[index] : odd.size;
    }
    return odd;
}

static struct odd_size find_odd_size(const struct workload *workload,
                                     const struct product *product) {
    const struct operator_cost *cost = &product->cost;
    int64_t multiple = cost->type == NUMBER_FP32                               ? 4
                       : cost->type == NUMBER_FP8 || cost->type == NUMBER_INT8 ? 16
                                                                               : 8;
    if (product->kind == KIND_MATMUL && cost->n > 0) {
        return choose_odd((int64_t[]){cost->n, cost->k, cost->m}, 3, multiple);
    }
    struct operator_inputs inputs;
    if (product->kind == KIND_CONVOLUTION &&
        operator_inputs_parse(workload->replay->trace,
                              workload->owners[product->parts.first].operator_arguments, &inputs)) {
        // The weights come after the images, and start with the two counts of channels.
        for (size_t index = inputs.count; index-- > 1;) {
            if (inputs.items[index].form == INPUT_TENSOR && inputs.items[index].rank > 2) {
                return choose_odd(inputs.items[index].sizes, 2, multiple);
            }
        }
    }
    return (struct odd_size){UNKNOWN, multiple};
}

// NaN if the shapes do not tell. Convolutions fall short of the roofline for too many reasons.
static double find_aligned_ns(const struct product *product) {
    enum number_type type = product->cost.type == NUMBER_FP32 ? NUMBER_TF32 : product->cost.type;
    return product->kind == KIND_MATMUL ? product_fast_ns(product, type, product->cost.bytes)
                                        : (double)NAN;
}

static bool is_telling(const struct label *kernel) {
    return (kernel->traits & TRAIT_MISALIGNED) || kernel->purpose == PURPOSE_PADS_CHANNELS;
}

static bool is_suspect(const struct workload *workload, const struct product *product) {
    for (size_t part = product->parts.first; part < product->parts.end; part++) {
        if (is_telling(part_label(workload, part))) {
            return true;
        }
    }
    return false;
}

// Without shapes, a few slow convolutions are taken for the one that reads the image's colours.
static bool has_only_odd_stem(const struct workload *workload) {
    int64_t count = 0;
    for (size_t part = 0; part < workload->replay->parts.count; part++) {
        count += part_is_work(workload, part) && workload->owners[part].kind != KIND_MATMUL &&
                 is_telling(part_label(workload, part));
    }
    return workload_per_step(workload, count) <= MOST_STEM_KERNELS;
}

static bool is_slow_for_its_size(const struct product *product) {
    double aligned_ns = find_aligned_ns(product);
    return (product->cost.type == NUMBER_FP16 || product->cost.type == NUMBER_BF16) &&
           aligned_ns >= (double)LEAST_TELLING_NS &&
           (double)product->duration_ns >= aligned_ns * LEAST_SLOWDOWN;
}

static void mend_product(struct remedy *remedy, const struct product *product) {
    double modelled = find_aligned_ns(product) / fmax((double)product->duration_ns, 1);
    for (size_t part = product->parts.first; part < product->parts.end; part++) {
        const struct label *label = part_label(remedy->workload, part);
        if (!isnan(modelled)) {
            remedy_mend(remedy, part, fmax(modelled, 1 / MOST_SLOWDOWN));
        } else if (label->purpose == PURPOSE_PADS_CHANNELS) {
            remedy_mend(remedy, part, 0);
        } else if (label->traits & TRAIT_MISALIGNED) {
            remedy_mend(remedy, part, misaligned_kernel_factor(label, &product->peaks));
        }
    }
}

struct culprit {
    struct odd_size odd;
    size_t part; // of a product with that size
    double saved_ns;
};

// Returns the size that costs most. A fused attention takes any length, so that is the better cure
// for the products of attention by hand.
static struct culprit mend_products(struct remedy *remedy, const struct remedy *attention) {
    ARRAY(struct culprit) culprits = {0};
    struct map culprit_of_size = {0};
    struct culprit worst = {.odd.size = UNKNOWN};
    bool spares_stem = has_only_odd_stem(remedy->workload);
    for (struct product_walk walk = {.workload = remedy->workload}; product_walk_next(&walk);) {
        const struct product *product = &walk.product;
        bool is_named = is_suspect(remedy->workload, product);
        if (attention->is_cause[product->parts.end - 1] ||
            (!is_named && !is_slow_for_its_size(product))) {
            continue;
        }
        struct odd_size odd = find_odd_size(remedy->workload, product);
        bool is_stem = odd.size == UNKNOWN ? product->kind == KIND_CONVOLUTION && spares_stem
                                           : odd.size > 0 && odd.size < SMALLEST_SIZE;
        if (is_stem || (odd.size <= 0 && !is_named)) {
            continue;
        }
        uint32_t index = map_intern(&culprit_of_size, (uint64_t)odd.size, 0, culprits.count);
        array_extend(culprits, (size_t)index + 1, (struct culprit){odd, product->parts.first, 0});
        double before_ns = remedy->saved_ns;
        mend_product(remedy, product);
        culprits.items[index].saved_ns += remedy->saved_ns - before_ns;
        worst = culprits.items[index].saved_ns > worst.saved_ns ? culprits.items[index] : worst;
    }
    array_free(culprits);
    map_free(&culprit_of_size);
    return worst;
}

static int64_t pad(struct odd_size odd) {
    int64_t multiple = odd.size >= LARGE_SIZE ? TILE : odd.multiple;
    return odd.size > 0 ? add_saturating(odd.size, multiple - odd.size % multiple) : UNKNOWN;
}

static void explain(struct finding_writer *writer, struct odd_size odd) {
    if (odd.size > 0) {
        buffer_printf(&writer->message, ", because the size %" PRId64 " is no multiple of %" PRId64,
                      odd.size, odd.multiple);
        buffer_printf(&writer->advice,
                      "Pad %" PRId64 " to %" PRId64 ", or to any other multiple of %" PRId64 ".",
                      odd.size, pad(odd), odd.multiple);
    } else if (odd.size == 0) {
        buffer_append(&writer->message, TEXT(", though their sizes are aligned"));
        buffer_append(&writer->advice,
                      TEXT("Look for an operand that is a slice of a larger tensor, and make its "
                           "offset and strides multiples of 16 bytes."));
    } else {
        buffer_append(&writer->message, TEXT(", which libraries use for a size that is no "
                                             "multiple of 8"));
        buffer_append(
            &writer->advice,
            TEXT("Pad the odd size, often a vocabulary or a width, to a multiple of 64."));
        // Compiled code and graphs hide their products' operators, and so the shapes.
        buffer_append(&writer->advice,
                      writer->trace->sources.items[0].has_tensor_shapes
                          ? TEXT(" A trace of the model without compiling or graphs names it.")
                          : TEXT(" A trace with record_shapes=True names it."));
    }
    buffer_append_byte(&writer->message, '.');
}

void diagnose_misaligned_shapes(struct finding_writer *writer) {
    const struct workload *workload = writer->workload;
    if (!workload || !workload->has_devices) {
        return;
    }
    struct remedy remedy = remedy_begin(workload), attention = remedy_begin(workload);
    fuse_attention(&attention);
    struct culprit culprit = mend_products(&remedy, &attention);
    remedy_free(&attention);
    struct estimate estimate = remedy_estimate(&remedy, LEAST_SAVED_SHARE);
    if (estimate.is_worth_saying) {
        bool is_matmul = workload->owners[culprit.part].kind == KIND_MATMUL;
        buffer_printf(&writer->message, "%s take ", is_matmul ? "Matrix products" : "Convolutions");
        remedy_say_cost(&remedy, &writer->message);
        buffer_append(&writer->message, TEXT(" on slow kernels"));
        explain(writer, culprit.odd);
        remedy_say_place(&remedy, writer);
        remedy_say_shapes(&remedy, culprit.part, writer);
        finding_add_figure(writer, "size",
                           cell_of_figure(culprit.odd.size > 0 ? culprit.odd.size : UNKNOWN));
        finding_add_figure(writer, "padded_size", cell_of_figure(pad(culprit.odd)));
        remedy_add_finding(&remedy, writer, "misaligned_shapes", estimate, "op --shapes");
    }
    remedy_free(&remedy);
}
