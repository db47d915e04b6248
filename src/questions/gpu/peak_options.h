// The options that name a GPU or give its peaks, in place of those of the vocabulary's table.
#pragma once

#include "questions/request.h"
#include "read/vocabulary/costs.h"

#define PEAK_OPTIONS                                                                               \
    VALUED_OPTION("gpu-model", TAKES_TEXT, "NAME", "take the peaks of this GPU, such as MI300X"),  \
        VALUED_OPTION("peak-flops", TAKES_TEXT, "[TYPE=]RATE",                                     \
                      "the peak FLOP/s, such as 989T or fp8=1.98P; may be repeated"),              \
        VALUED_OPTION("peak-bandwidth", TAKES_TEXT, "RATE",                                        \
                      "the bandwidth of the GPU's memory, such as 3.35TB/s")

// A zeroed one changes nothing.
struct peak_overrides {
    const char *model;
    double flops_per_second[NUMBER_TYPE_COUNT];
    double bytes_per_second;
};

bool peak_overrides_parse(const struct request *request, struct peak_overrides *overrides,
                          struct error *error);

struct gpu_peaks peaks_find(struct text model, const struct peak_overrides *overrides);
