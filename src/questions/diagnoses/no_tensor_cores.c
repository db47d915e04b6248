// Products and convolutions in plain fp32. The gain is that of mixed precision, which also speeds
// up the rest of a model that is all in fp32.
#include "questions/diagnoses/diagnoses.h"
#include "questions/diagnoses/products.h"
#include "read/vocabulary/methods.h"

// Of a device's work. docs/diagnoses.md states these figures.
#define LEAST_PLAIN_SHARE 0.10
#define LEAST_SAVED_SHARE 0.05

// Without shapes, kernels gain these shares of the ratio between the GPU's two peaks.
#define MATMUL_REACH 0.8
#define CONVOLUTION_REACH 0.42
#define USUAL_PEAK_RATIO 10.0
#define LEAST_SPEEDUP 1.5

// What other work takes under mixed precision. A convolutional network's activations all shrink,
// while other models keep their sums and norms in fp32 and gain casts.
#define TF32_FACTOR 0.55
#define ATTENTION_FACTOR 0.15
#define CONVOLUTIONAL_MEMORY_FACTOR 0.6
#define OTHER_MEMORY_FACTOR 0.9

static double find_usual_factor(const struct product *product) {
    const double *peaks = product->peaks.flops_per_second;
    double ratio = peaks[NUMBER_FP32] > 0 && peaks[NUMBER_FP16] > 0
                       ? peaks[NUMBER_FP16] / peaks[NUMBER_FP32]
                       : USUAL_PEAK_RATIO;
    double reach = product->kind == KIND_MATMUL ? MATMUL_REACH : CONVOLUTION_REACH;
    return 1 / fmax(ratio * reach, LEAST_SPEEDUP);
}

// A problem that was far from the roofline in fp32 will not come near it in 16 bits.
static double find_factor(const struct product *product) {
    double usual = find_usual_factor(product);
    double fast_ns = product_fast_ns(product, NUMBER_FP16, product->cost.bytes / 2);
    if (isnan(fast_ns) || (product->traits & TRAIT_TENSOR_CORES)) {
        return usual;
    }
    return fmax(fast_ns / fmax((double)product->duration_ns, 1), usual * 0.7);
}

// Returns the peaks of the GPU on which they ran.
static struct gpu_peaks mend_products(struct remedy *remedy) {
    const struct workload *workload = remedy->workload;
    struct gpu_peaks peaks = {0};
    for (struct product_walk walk = {.workload = workload}; product_walk_next(&walk);) {
        const struct product *product = &walk.product;
        const struct trace *trace = workload->replay->trace;
        if (!(product->traits & TRAIT_PLAIN_FP32) ||
            gpu_lacks_tensor_cores(trace_text(trace, trace->processes.items[walk.device].detail))) {
            continue;
        }
        double factor = find_factor(product);
        for (size_t part = product->parts.first; part < product->parts.end; part++) {
            if (!(product->traits & TRAIT_TENSOR_CORES) ||
                (part_label(workload, part)->traits & TRAIT_PLAIN_FP32)) {
                remedy_mend(remedy, part, factor);
            }
        }
        peaks = product->peaks;
    }
    return peaks;
}

static double find_side_factor(const struct workload *workload, size_t part, double memory_factor) {
    const struct owners *owners = &workload->owners[part];
    const struct label *label = part_label(workload, part);
    if (label->kind != SPAN_KERNEL || owners->phase == PHASE_OPTIMIZER ||
        owners->kind == KIND_OPTIMIZER || owners->kind == KIND_COMMUNICATION ||
        owners->kind == KIND_OTHER) {
        return 1;
    }
    if (label->purpose == PURPOSE_MULTIPLIES_TF32) {
        return owners->kind == KIND_ATTENTION ? ATTENTION_FACTOR : TF32_FACTOR;
    }
    return memory_factor;
}

static void speed_up_rest(struct remedy *remedy, struct product_times times) {
    const struct workload *workload = remedy->workload;
    bool is_convolutional = times.convolution_ns > (times.plain_ns + times.tf32_ns) / 2;
    double memory_factor = is_convolutional ? CONVOLUTIONAL_MEMORY_FACTOR : OTHER_MEMORY_FACTOR;
    for (size_t part = 0; part < workload->replay->parts.count; part++) {
        if (part_is_work(workload, part) && !remedy->is_cause[part]) {
            remedy_speed_up(remedy, part, find_side_factor(workload, part, memory_factor));
        }
    }
}

static const char *name_causes(const struct remedy *remedy) {
    double convolution_ns = 0;
    for (size_t part = 0; part < remedy->workload->replay->parts.count; part++) {
        if (remedy->is_cause[part] && remedy->workload->owners[part].kind != KIND_MATMUL) {
            convolution_ns += (double)part_ns(remedy->workload, part);
        }
    }
    double share = convolution_ns / (double)remedy->cause_ns;
    return share > 0.9   ? "Convolutions"
           : share < 0.1 ? "Matrix products"
                         : "Convolutions and matrix products";
}

static void advise(struct finding_writer *writer, const struct gpu_peaks *peaks,
                   bool is_all_single) {
    struct buffer *advice = &writer->advice;
    bool lacks_bf16 = peaks->name && peaks->flops_per_second[NUMBER_BF16] == 0;
    if (workload_runs_pytorch(writer->workload)) {
        buffer_printf(advice, "%s under torch.autocast with %s.",
                      is_all_single ? "Use mixed precision: run the model"
                                    : "Bring these, like the rest of the model,",
                      lacks_bf16 ? "float16 and a GradScaler" : "bfloat16");
    } else {
        buffer_printf(advice, "Multiply in %s, if that is precise enough.",
                      lacks_bf16 ? "float16" : "bfloat16");
    }
    if (peaks->flops_per_second[NUMBER_TF32] > peaks->flops_per_second[NUMBER_FP32]) {
        buffer_append(advice, TEXT(" If fp32 must stay, allowing TF32 gains part of this."));
    }
}

static void report(struct finding_writer *writer, const struct remedy *remedy,
                   struct estimate estimate, const struct gpu_peaks *peaks, bool is_all_single) {
    buffer_printf(&writer->message, "%s in plain fp32 take ", name_causes(remedy));
    remedy_say_cost(remedy, &writer->message);
    const double *speeds = peaks->flops_per_second;
    double ratio =
        speeds[NUMBER_FP32] > 0 ? speeds[NUMBER_FP16] / speeds[NUMBER_FP32] : (double)NAN;
    if (isnan(ratio)) {
        buffer_append(&writer->message, TEXT(", without the speed of tensor cores."));
    } else {
        buffer_printf(&writer->message, "; this GPU's %s cores are %.0f times as fast in 16 bits.",
                      peaks->has_fp32_matrix_units ? "matrix" : "tensor", ratio);
    }
    advise(writer, peaks, is_all_single);
    remedy_say_place(remedy, writer);
    finding_add_figure(writer, "peak_ratio", cell_of_real(ratio));
    finding_add_figure(writer, "is_all_fp32", cell_of_flag(is_all_single));
    remedy_add_finding(remedy, writer, "no_tensor_cores", estimate, "op --shapes");
}

void diagnose_no_tensor_cores(struct finding_writer *writer) {
    const struct workload *workload = writer->workload;
    if (!workload || !workload->has_devices) {
        return;
    }
    struct remedy remedy = remedy_begin(workload);
    struct gpu_peaks peaks = mend_products(&remedy);
    if (share_of(workload_per_step(workload, remedy.cause_ns), workload->busy_ns) >=
        LEAST_PLAIN_SHARE) {
        struct product_times times = products_measure(workload);
        bool is_all_single = products_are_all_single(times);
        if (is_all_single) {
            speed_up_rest(&remedy, times);
        }
        struct estimate estimate = remedy_estimate(&remedy, LEAST_SAVED_SHARE);
        if (estimate.is_worth_saying) {
            report(writer, &remedy, estimate, &peaks, is_all_single);
        }
    }
    remedy_free(&remedy);
}
