// The makers' figures for their GPUs. All are dense, so half of those given "with sparsity". Those
// of 16 and 8 bits are with sums in fp32, and that of fp64 is on the matrix units where there are
// any.
#include <ctype.h>
#include <strings.h>

#include "read/texts.h"
#include "read/vocabulary/costs.h"

// In TFLOP/s. 0 stands for a type that the GPU lacks, or that its maker does not rate.
struct rated_speeds {
    double fp64, fp32, tf32, fp16, bf16, fp8, int8, fp4;
};

#define A100_SPEEDS                                                                                \
    { 19.5, 19.5, 156, 312, 312, 0, 624 }
#define HOPPER_SXM_SPEEDS                                                                          \
    { 66.9, 66.9, 494.7, 989.4, 989.4, 1978.9, 1978.9 }
#define HOPPER_NVL_SPEEDS                                                                          \
    { 60, 60, 417.5, 835.5, 835.5, 1670.5, 1670.5 }
#define MI300X_SPEEDS                                                                              \
    { 163.4, 163.4, 653.7, 1307.4, 1307.4, 2614.9, 2614.9 }

#define V100_SHEET "NVIDIA V100 Tensor Core GPU datasheet"
#define A100_SHEET "NVIDIA A100 Tensor Core GPU datasheet"
#define H100_PAPER "NVIDIA H100 Tensor Core GPU Architecture whitepaper"
#define H200_SHEET "NVIDIA H200 Tensor Core GPU datasheet"
#define GH200_SHEET "NVIDIA GH200 Grace Hopper Superchip datasheet"
#define GA102_PAPER "NVIDIA Ampere GA102 GPU Architecture whitepaper"
#define MI200_SHEET "AMD Instinct MI200 Series datasheet"

// The first row decides for which a model's name has all the words of one spelling.
static const struct rated_gpu {
    const char *name;
    const char *spellings; // divided by commas
    struct rated_speeds speeds;
    double gigabytes_per_second;
    const char *source;
} rated_gpus[] = {
    // A part of a GPU, slower or faster relatives of those below, and a name that two GPUs share.
    {NULL, "MIG,Laptop,Ti,D,HBM2e,H800 PCIe,H800 NVL,MI250X MI250"},

    {"V100S", "V100S", {8.2, 16.4, 0, 130}, 1134, V100_SHEET},
    {"V100 PCIe", "V100 PCIe", {7, 14, 0, 112}, 900, V100_SHEET},
    {"V100 SXM", "V100 SXM,V100 SXM2,V100 DGXS", {7.8, 15.7, 0, 125}, 900, V100_SHEET},
    {"T4", "T4", {0, 8.1, 0, 65, 0, 0, 130}, 320, "NVIDIA Turing GPU Architecture whitepaper"},
    {"A100 PCIe 80GB", "A100 PCIe 80GB,A800 PCIe 80GB", A100_SPEEDS, 1935, A100_SHEET},
    {"A100 SXM 80GB", "A100 80GB,A800 80GB,PG509 210", A100_SPEEDS, 2039, A100_SHEET},
    {"A100 40GB", "A100 40GB,A800 40GB,PG509 200", A100_SPEEDS, 1555, A100_SHEET},
    {"A30", "A30", {10.3, 10.3, 82, 165, 165, 0, 330}, 933, "NVIDIA A30 datasheet"},
    {"A10", "A10", {0, 31.2, 62.5, 125, 125, 0, 250}, 600, "NVIDIA A10 datasheet"},
    {"A40", "A40", {0, 37.4, 74.8, 149.7, 149.7, 0, 299.3}, 696, GA102_PAPER},
    {"RTX A6000", "A6000", {0, 38.7, 77.4, 154.8, 154.8, 0, 309.7}, 768, GA102_PAPER},
    {"RTX 3090", "RTX 3090", {0, 35.6, 35.6, 71, 71, 0, 284}, 936, GA102_PAPER},
    {"L4", "L4", {0, 30.3, 60, 121, 121, 242.5, 242.5}, 300, "NVIDIA L4 datasheet"},
    {"L40", "L40", {0, 90.5, 90.5, 181, 181, 362, 362}, 864, "NVIDIA L40 datasheet"},
    {"L40S", "L40S", {0, 91.6, 183, 362, 362, 733, 733}, 864, "NVIDIA L40S datasheet"},
    {"RTX 4090",
     "RTX 4090",
     {0, 82.6, 82.6, 165.2, 165.2, 330.3, 660.6},
     1008,
     "NVIDIA Ada GPU Architecture whitepaper"},
    {"GH200 HBM3e", "GH200 HBM3e", HOPPER_SXM_SPEEDS, 4900, GH200_SHEET},
    {"GH200", "GH200", HOPPER_SXM_SPEEDS, 4000, GH200_SHEET},
    {"H100 PCIe", "H100 PCIe", {51.2, 51.2, 378, 756, 756, 1513, 1513}, 2000, H100_PAPER},
    {"H100 NVL", "H100 NVL", HOPPER_NVL_SPEEDS, 3900, "NVIDIA H100 Tensor Core GPU datasheet"},
    {"H100 SXM", "H100 HBM3,H100 SXM,H100 SXM5", HOPPER_SXM_SPEEDS, 3350, H100_PAPER},
    {"H800",
     "H800",
     {0, 66.9, 494.7, 989.4, 989.4, 1978.9, 1978.9},
     3350,
     "NVIDIA H800 Tensor Core GPU datasheet"},
    {"H200 NVL", "H200 NVL", HOPPER_NVL_SPEEDS, 4800, H200_SHEET},
    {"H200 SXM", "H200", HOPPER_SXM_SPEEDS, 4800, H200_SHEET},
    {"B200",
     "B200",
     {37, 75, 1125, 2250, 2250, 4500, 4500, 9000},
     7700,
     "NVIDIA Blackwell datasheet, for one GPU of an HGX B200"},
    {"GB200",
     "GB200",
     {40, 80, 1250, 2500, 2500, 5000, 5000, 10000},
     8000,
     "NVIDIA GB200 NVL72 specifications, for one GPU"},
    {"RTX 5090",
     "RTX 5090",
     {0, 104.8, 104.8, 209.5, 209.5, 419, 838, 1676},
     1792,
     "NVIDIA RTX Blackwell GPU Architecture whitepaper"},

    {"MI100", "MI100", {11.5, 46.1, 0, 184.6, 92.3, 0, 184.6}, 1229, "AMD Instinct MI100 brochure"},
    {"MI210", "MI210", {45.3, 45.3, 0, 181, 181, 0, 181}, 1638, "AMD Instinct MI210 brochure"},
    // Each of a card's two dies is a device, and has half of its figures.
    {"MI250X, one die", "MI250X", {47.9, 47.9, 0, 191.5, 191.5, 0, 191.5}, 1638, MI200_SHEET},
    {"MI250, one die", "MI250", {45.3, 45.3, 0, 181, 181, 0, 181}, 1638, MI200_SHEET},
    {"MI300A",
     "MI300A",
     {122.6, 122.6, 490.3, 980.6, 980.6, 1961.2, 1961.2},
     5300,
     "AMD Instinct MI300A data sheet"},
    {"MI300X", "MI300X", MI300X_SPEEDS, 5300, "AMD Instinct MI300X data sheet"},
    {"MI325X", "MI325X", MI300X_SPEEDS, 6000, "AMD Instinct MI325X data sheet"},
    {"MI350X",
     "MI350X",
     {72.1, 144.2, 0, 2309.6, 2309.6, 4614, 4614, 9227},
     8000,
     "AMD Instinct MI350X brochure"},
    {"MI355X",
     "MI355X",
     {78.6, 157.3, 0, 2516.6, 2516.6, 5033.2, 5033.2, 10066.3},
     8000,
     "AMD Instinct MI355X brochure"},
};

// Here a word has digits too, so that A10 is not found in A100, nor H200 in GH200.
static bool has_word(struct text model, struct text word) {
    for (size_t start = 0, end = 0; start < model.length; start = ++end) {
        while (end < model.length && isalnum((unsigned char)model.bytes[end])) {
            end++;
        }
        if (end - start == word.length &&
            strncasecmp(model.bytes + start, word.bytes, word.length) == 0) {
            return true;
        }
    }
    return false;
}

static bool has_any_spelling(struct text model, struct text spellings) {
    bool has_all = false;
    while (!has_all && spellings.length > 0) {
        has_all = true;
        for (struct text words = take_until(&spellings, ','); has_all && words.length > 0;) {
            has_all = has_word(model, take_until(&words, ' '));
        }
    }
    return has_all;
}

static struct gpu_peaks peaks_of_row(const struct rated_gpu *gpu) {
    const double tera = 1e12, giga = 1e9;
    struct rated_speeds speeds = gpu->speeds;
    return (struct gpu_peaks){
        .name = gpu->name,
        .source = gpu->source,
        .flops_per_second = {[NUMBER_FP64] = speeds.fp64 * tera,
                             [NUMBER_FP32] = speeds.fp32 * tera,
                             [NUMBER_TF32] = speeds.tf32 * tera,
                             [NUMBER_FP16] = speeds.fp16 * tera,
                             [NUMBER_BF16] = speeds.bf16 * tera,
                             [NUMBER_FP8] = speeds.fp8 * tera,
                             [NUMBER_INT8] = speeds.int8 * tera,
                             [NUMBER_FP4] = speeds.fp4 * tera},
        .bytes_per_second = gpu->gigabytes_per_second * giga,
        .has_fp32_matrix_units = gpu->name && text_starts_with(text_of(gpu->name), TEXT("MI")),
    };
}

struct gpu_peaks gpu_peaks_of(struct text model) {
    for (size_t index = 0; index < COUNT_OF(rated_gpus); index++) {
        if (has_any_spelling(model, text_of(rated_gpus[index].spellings))) {
            return peaks_of_row(&rated_gpus[index]);
        }
    }
    return (struct gpu_peaks){0};
}
