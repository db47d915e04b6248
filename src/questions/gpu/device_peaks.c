// The peaks that `weft gpu` has used, as a table and in words.
#include "questions/gpu/call_costs.h"
#include "questions/gpu/efficiency.h"

#define PEAK(type)                                                                                 \
    NAMED_COLUMN(#type "_flops_per_second", device_peaks, type, "dense", AS_REAL, OR_NULL)

static const struct column peak_columns[] = {
    COLUMN_OF(device_peaks, device, "its name", AS_TEXT),
    COLUMN_OF(device_peaks, gpu, "its row in weft's table of GPUs", AS_WORD, OR_NULL),
    COLUMN_OF(device_peaks, source, "where its maker gives that row", AS_WORD, OR_NULL),
    PEAK(fp64),
    PEAK(fp32),
    PEAK(tf32),
    PEAK(fp16),
    PEAK(bf16),
    PEAK(fp8),
    PEAK(fp4),
    PEAK(int8),
    COLUMN_OF(device_peaks, bytes_per_second, "of its memory", AS_REAL, OR_NULL),
};

const struct table_type device_peaks_type = TABLE_TYPE(
    device_peaks, "device_peaks", peak_columns, "the limits of one device, after any options");

static double if_rated(double rate) {
    return rate > 0 ? rate : (double)NAN;
}

device_peaks_array efficiency_list_peaks(const struct call_costs *costs,
                                         const struct devices *devices) {
    device_peaks_array list = {0};
    ARRAY_EACH (const struct device_time, device, devices->devices) {
        const struct gpu_peaks *peaks = &costs->peaks[device->process];
        const double *rates = peaks->flops_per_second;
        array_push(list,
                   (struct device_peaks){.device = device->device,
                                         .model = device->model,
                                         .gpu = peaks->name,
                                         .source = peaks->source,
                                         .fp64 = if_rated(rates[NUMBER_FP64]),
                                         .fp32 = if_rated(rates[NUMBER_FP32]),
                                         .tf32 = if_rated(rates[NUMBER_TF32]),
                                         .fp16 = if_rated(rates[NUMBER_FP16]),
                                         .bf16 = if_rated(rates[NUMBER_BF16]),
                                         .fp8 = if_rated(rates[NUMBER_FP8]),
                                         .fp4 = if_rated(rates[NUMBER_FP4]),
                                         .int8 = if_rated(rates[NUMBER_INT8]),
                                         .bytes_per_second = if_rated(peaks->bytes_per_second)});
    }
    return list;
}

static void say_rate(struct buffer *words, double rate, enum number_type type) {
    if (!isnan(rate)) {
        buffer_printf(words, "%.4g TFLOP/s in %s, ", rate / 1e12, number_type_names[type]);
    }
}

static void say_peaks(struct buffer *words, const struct device_peaks *peaks) {
    if (isnan(peaks->bytes_per_second)) {
        buffer_printf(words,
                      "The peaks of %s are not known: give --gpu-model, or --peak-flops and "
                      "--peak-bandwidth. ",
                      peaks->model.length > 0 ? peaks->model.bytes : "a GPU without a name");
        return;
    }
    bool has_bf16 = !isnan(peaks->bf16);
    buffer_printf(words, "Peaks of %s: ", peaks->gpu ? peaks->gpu : "the GPU");
    say_rate(words, has_bf16 ? peaks->bf16 : peaks->fp16, has_bf16 ? NUMBER_BF16 : NUMBER_FP16);
    say_rate(words, peaks->fp32, NUMBER_FP32);
    buffer_printf(words, "%s/s. ", units_bytes(llround(peaks->bytes_per_second)).text);
}

void efficiency_write_peaks(const struct terminal *terminal, const struct call_costs *costs,
                            const device_peaks_array *peaks) {
    struct buffer words = {0};
    struct strings models = {0};
    ARRAY_EACH (const struct device_peaks, device, *peaks) {
        bool is_new = device == peaks->items || strings_find(&models, device->model) == NO_INDEX;
        strings_intern(&models, device->model);
        if (costs->has_operators && is_new) {
            say_peaks(&words, device);
        }
    }
    if (words.length > 0) {
        buffer_append_byte(terminal->out, '\n');
        terminal_write_paragraph(terminal, 0, &words);
    }
}
