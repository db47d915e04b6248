// Attention written by hand: a softmax between batched products, with the passes that scale, mask,
// cast and drop its scores. Each reads and writes a score for every pair of positions.
#include "questions/diagnoses/diagnoses.h"
#include "questions/diagnoses/products.h"
#include "questions/diagnoses/unfused.h"

// Of a device's work. docs/diagnoses.md states these figures.
#define LEAST_SAVED_SHARE 0.03

// A fused kernel takes these shares of the time of the products that it replaces. Products in fp32
// within a 16-bit model were widened only for the softmax's sake.
#define FUSED_FACTOR 0.6
#define MISALIGNED_FACTOR 0.25
#define WIDENED_FACTOR 0.12
#define SINGLE_FACTOR 0.9

enum {
    // Between a softmax and a product.
    MOST_PASSES = 40,
    // Of operands that a product needs laid out otherwise.
    MOST_COPIES = 2,
};

// Without operators, any product may be a batched one.
static bool is_batched_product(const struct workload *workload, size_t part) {
    return workload->owners[part].kind != KIND_CONVOLUTION &&
           part_label(workload, part)->work_kind == KIND_MATMUL &&
           !part_has_purpose(workload, part, PURPOSE_SINGLE_PRODUCT);
}

// Where operators say that the products are batched, a position's bias may be looked up between
// them, or a constant be uploaded. Otherwise such work would be the sign of a router or a loss.
static bool may_lie_within(const struct workload *workload, size_t part) {
    const struct owners *owners = &workload->owners[part];
    return part_is_eager(workload, part) ||
           (owners->operator_span != NO_INDEX &&
            (owners->kind == KIND_COPY || owners->kind == KIND_ELEMENTWISE) &&
            part_label(workload, part)->purpose == PURPOSE_NONE) ||
           part_label(workload, part)->purpose == PURPOSE_PAGEABLE_UPLOAD;
}

// These three go from a part along its stream, forward or back.
static size_t neighbour(size_t part, bool goes_forward) {
    return goes_forward ? part + 1 : part - 1;
}

// The product that only such work divides from the part; or NO_INDEX.
static size_t find_product(const struct remedy *remedy, size_t from, bool goes_forward) {
    size_t part = neighbour(from, goes_forward);
    for (int count = 0; count <= MOST_PASSES && parts_share_stream(remedy->workload, from, part) &&
                        !remedy->is_cause[part];
         count++, part = neighbour(part, goes_forward)) {
        if (!may_lie_within(remedy->workload, part)) {
            return is_batched_product(remedy->workload, part) ? part : NO_INDEX;
        }
    }
    return NO_INDEX;
}

// The last of the copies beside the part, or the part itself.
static size_t pass_copies(const struct remedy *remedy, size_t part, bool goes_forward) {
    for (int count = 0; count < MOST_COPIES; count++) {
        size_t next = neighbour(part, goes_forward);
        if (!parts_share_stream(remedy->workload, part, next) || remedy->is_cause[next] ||
            !part_only_moves(remedy->workload, next)) {
            break;
        }
        part = next;
    }
    return part;
}

// The backward pass has two products on each side of the softmax, and the forward pass one.
static size_t find_edge(const struct remedy *remedy, size_t softmax, bool goes_forward) {
    size_t edge = find_product(remedy, softmax, goes_forward);
    if (edge == NO_INDEX) {
        return NO_INDEX;
    }
    if (part_label(remedy->workload, softmax)->purpose == PURPOSE_SOFTMAX_BACKWARD) {
        size_t second = find_product(remedy, edge, goes_forward);
        edge = second == NO_INDEX ? edge : second;
    }
    return pass_copies(remedy, edge, goes_forward);
}

static double find_fused_ns(const struct workload *workload, struct stretch stretch,
                            bool is_all_single) {
    double fused_ns = 0;
    for (size_t part = stretch.first; part < stretch.end; part++) {
        const struct label *label = part_label(workload, part);
        double factor = label->traits & TRAIT_PLAIN_FP32
                            ? (is_all_single ? SINGLE_FACTOR : WIDENED_FACTOR)
                        : label->traits & TRAIT_MISALIGNED ? MISALIGNED_FACTOR
                                                           : FUSED_FACTOR;
        fused_ns += label->work_kind == KIND_MATMUL ? factor * (double)part_ns(workload, part) : 0;
    }
    return fused_ns;
}

size_t fuse_attention(struct remedy *remedy) {
    const struct workload *workload = remedy->workload;
    bool is_all_single = products_are_all_single(products_measure(workload));
    size_t longest = NO_INDEX;
    for (size_t part = 0; part < workload->replay->parts.count; part++) {
        enum purpose purpose =
            part_is_work(workload, part) ? part_label(workload, part)->purpose : PURPOSE_NONE;
        if (purpose != PURPOSE_SOFTMAX && purpose != PURPOSE_SOFTMAX_BACKWARD) {
            continue;
        }
        size_t first = find_edge(remedy, part, false), last = find_edge(remedy, part, true);
        if (first == NO_INDEX || last == NO_INDEX) {
            continue;
        }
        struct stretch stretch = {first, last + 1};
        remedy_fuse(remedy, stretch, find_fused_ns(workload, stretch, is_all_single));
        if (purpose == PURPOSE_SOFTMAX &&
            (longest == NO_INDEX || part_ns(workload, part) > part_ns(workload, longest))) {
            longest = part;
        }
    }
    return longest;
}

// Whether the fused operator was called, and fell back on separate kernels.
static bool fell_back(const struct workload *workload, size_t softmax) {
    const struct trace *trace = workload->replay->trace;
    for (uint32_t span = workload->owners[softmax].operator_span; span != NO_INDEX;
         span = trace->spans.parent[span]) {
        const struct label *label = trace_span_label(trace, span);
        if (label->kind == SPAN_OPERATOR && label->work_kind == KIND_ATTENTION) {
            return true;
        }
    }
    return false;
}

void diagnose_unfused_attention(struct finding_writer *writer) {
    const struct workload *workload = writer->workload;
    if (!workload || !workload->has_devices) {
        return;
    }
    struct remedy remedy = remedy_begin(workload);
    size_t softmax = fuse_attention(&remedy);
    struct estimate estimate = remedy_estimate(&remedy, LEAST_SAVED_SHARE);
    if (estimate.is_worth_saying && softmax != NO_INDEX) {
        buffer_append(&writer->message, TEXT("Attention takes "));
        remedy_say_cost(&remedy, &writer->message);
        buffer_append(&writer->message, TEXT(" as separate products, softmax and other passes, "
                                             "which each move all its scores through memory."));
        buffer_append(&writer->advice,
                      fell_back(workload, softmax)
                          ? TEXT("scaled_dot_product_attention fell back on its math backend: "
                                 "allow the fused ones, and call it under "
                                 "sdpa_kernel(SDPBackend.FLASH_ATTENTION) to see why they refuse.")
                          : TEXT("Call torch.nn.functional.scaled_dot_product_attention, or "
                                 "another fused attention."));
        remedy_say_place(&remedy, writer);
        remedy_say_shapes(&remedy, softmax, writer);
        remedy_add_finding(&remedy, writer, "unfused_attention", estimate, "op --shapes");
    }
    remedy_free(&remedy);
}
