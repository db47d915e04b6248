// Tensor cores convolve images whose channels come last, so a library transposes those whose
// channels come first before each convolution, and back after it.
#include "questions/diagnoses/diagnoses.h"
#include "questions/diagnoses/products.h"

// Of a device's work. docs/diagnoses.md states these figures.
#define LEAST_CONVERTING_SHARE 0.01
#define LEAST_SAVED_SHARE 0.03

// What normalisation and pooling take with channels last. In fp32 they gain little.
#define NARROW_FACTOR 0.6
#define SINGLE_FACTOR 0.9

static void mend_parts(struct remedy *remedy, enum purpose purpose, double factor,
                       void (*change)(struct remedy *, size_t, double)) {
    const struct workload *workload = remedy->workload;
    for (size_t part = 0; part < workload->replay->parts.count; part++) {
        if (part_is_work(workload, part) && part_label(workload, part)->purpose == purpose) {
            change(remedy, part, factor);
        }
    }
}

static void report(struct finding_writer *writer, const struct remedy *remedy,
                   struct estimate estimate) {
    double converting_ns = (double)remedy->cause_ns;
    buffer_append(&writer->message, TEXT("Converting between NCHW and NHWC around convolutions "
                                         "takes "));
    remedy_say_cost(remedy, &writer->message);
    if (remedy->saved_ns - converting_ns > converting_ns / 4) {
        buffer_append(&writer->message, TEXT(", and the kernels between them are slower in NCHW"));
    }
    buffer_append_byte(&writer->message, '.');
    buffer_append(&writer->advice, workload_runs_pytorch(remedy->workload)
                                       ? TEXT("Convert the model and its inputs once, with "
                                              ".to(memory_format=torch.channels_last).")
                                       : TEXT("Keep images and filters in NHWC throughout."));
    remedy_say_place(remedy, writer);
    remedy_add_finding(remedy, writer, "layout_conversion", estimate, "op,name");
}

void diagnose_layout_conversion(struct finding_writer *writer) {
    const struct workload *workload = writer->workload;
    if (!workload || !workload->has_devices) {
        return;
    }
    struct remedy remedy = remedy_begin(workload);
    mend_parts(&remedy, PURPOSE_CONVERTS_LAYOUT, 0, remedy_mend);
    // Plain fp32 kernels want channels first, so conversions for them go the other way.
    struct product_times times = products_measure(workload);
    if (remedy_saved_share(&remedy) >= LEAST_CONVERTING_SHARE && times.convolution_ns > 0 &&
        times.plain_ns < times.tf32_ns + times.narrow_ns) {
        mend_parts(&remedy, PURPOSE_CHANNELS_FIRST,
                   products_are_all_single(times) ? SINGLE_FACTOR : NARROW_FACTOR, remedy_speed_up);
        struct estimate estimate = remedy_estimate(&remedy, LEAST_SAVED_SHARE);
        if (estimate.is_worth_saying) {
            report(writer, &remedy, estimate);
        }
    }
    remedy_free(&remedy);
}
