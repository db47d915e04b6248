#include "questions/diagnoses/products.h"

// The shares of the roofline that libraries reach on large problems.
#define MATMUL_EFFICIENCY 0.65
#define CONVOLUTION_EFFICIENCY 0.55
#define SHORTEST_PRODUCT_NS (4 * MICROSECOND)

// From Hopper on, only aligned kernels can use the instructions that reach the peak.
#define HOPPER_FLOPS_PER_SECOND 700e12

static bool is_product(const struct workload *workload, size_t part) {
    if (!part_is_work(workload, part)) {
        return false;
    }
    enum work_kind kind = workload->owners[part].kind;
    return kind == KIND_MATMUL || kind == KIND_CONVOLUTION ||
           part_label(workload, part)->purpose == PURPOSE_PADS_CHANNELS;
}

static struct operator_cost find_cost(struct product_walk *walk, const struct owners *owners) {
    if (owners->operator_label == NO_INDEX || owners->operator_arguments == NO_ARGUMENTS) {
        return (struct operator_cost){.flops = NAN, .bytes = NAN};
    }
    uint32_t index = map_intern(&walk->cost_of_call, owners->operator_label,
                                owners->operator_arguments, walk->costs.count);
    if (index == walk->costs.count) {
        array_push(walk->costs,
                   operator_cost_of(walk->workload->replay->trace, owners->operator_label,
                                    owners->operator_arguments));
    }
    return walk->costs.items[index];
}

static void find_peaks(struct product_walk *walk, size_t part) {
    const struct replay *replay = walk->workload->replay;
    const struct trace *trace = replay->trace;
    uint32_t device = trace->tracks.items[replay->parts.items[part].track].process;
    if (!walk->has_device || walk->device != device) {
        walk->product.peaks =
            gpu_peaks_of(trace_text(trace, trace->processes.items[device].detail));
        walk->device = device;
        walk->has_device = true;
    }
}

static bool continues_call(const struct workload *workload, size_t first, size_t part) {
    const struct owners *owners = workload->owners;
    return parts_share_stream(workload, first, part) && owners[first].operator_label != NO_INDEX &&
           owners[part].call == owners[first].call &&
           (is_product(workload, part) || part_label(workload, part)->kind == SPAN_MEMSET);
}

bool product_walk_next(struct product_walk *walk) {
    const struct workload *workload = walk->workload;
    struct product *product = &walk->product;
    size_t first = product->parts.end;
    while (first < workload->replay->parts.count && !is_product(workload, first)) {
        first++;
    }
    if (first == workload->replay->parts.count) {
        map_free(&walk->cost_of_call);
        array_free(walk->costs);
        return false;
    }
    product->parts = (struct stretch){first, first};
    product->traits = 0;
    do {
        product->traits |= part_label(workload, product->parts.end++)->traits;
    } while (continues_call(workload, first, product->parts.end));
    product->kind = workload->owners[first].kind == KIND_MATMUL ? KIND_MATMUL : KIND_CONVOLUTION;
    product->duration_ns = stretch_ns(workload, product->parts);
    product->cost = find_cost(walk, &workload->owners[first]);
    find_peaks(walk, first);
    return true;
}

double product_fast_ns(const struct product *product, enum number_type type, double bytes) {
    const struct gpu_peaks *peaks = &product->peaks;
    if (isnan(product->cost.flops) || isnan(bytes) || peaks->flops_per_second[type] == 0 ||
        peaks->bytes_per_second == 0) {
        return (double)NAN;
    }
    double seconds =
        fmax(product->cost.flops / peaks->flops_per_second[type], bytes / peaks->bytes_per_second);
    double efficiency = product->kind == KIND_MATMUL ? MATMUL_EFFICIENCY : CONVOLUTION_EFFICIENCY;
    return fmax(seconds / efficiency * (double)SECOND, (double)SHORTEST_PRODUCT_NS);
}

struct product_times products_measure(const struct workload *workload) {
    struct product_times times = {0};
    for (size_t part = 0; part < workload->replay->parts.count; part++) {
        if (!is_product(workload, part)) {
            continue;
        }
        const struct label *label = part_label(workload, part);
        double *sum_ns = label->traits & TRAIT_PLAIN_FP32            ? &times.plain_ns
                         : label->purpose == PURPOSE_MULTIPLIES_TF32 ? &times.tf32_ns
                         : label->traits & TRAIT_TENSOR_CORES        ? &times.narrow_ns
                                                                     : NULL;
        if (sum_ns) {
            double time_ns = (double)part_ns(workload, part);
            *sum_ns += time_ns;
            times.convolution_ns += workload->owners[part].kind == KIND_CONVOLUTION ? time_ns : 0;
        }
    }
    return times;
}

// Narrow products are some ten times as fast, so a little of their time is much of the work.
bool products_are_all_single(struct product_times times) {
    return times.narrow_ns < (times.plain_ns + times.tf32_ns) / 50;
}

double misaligned_kernel_factor(const struct label *kernel, const struct gpu_peaks *peaks) {
    // By whether the GPU is that recent, and whether the kernel reads one element at a time.
    static const double slowdowns[2][2] = {{1.5, 3.2}, {2.3, 5.5}};
    bool is_recent = peaks->flops_per_second[NUMBER_FP16] >= HOPPER_FLOPS_PER_SECOND;
    return 1 / slowdowns[is_recent][kernel->purpose == PURPOSE_READS_SINGLY];
}
