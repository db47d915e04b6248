// Libraries pack a kernel's types and tile sizes into its name, digits and all, so these tests look
// for bytes and not for words.
#include "read/vocabulary/methods.h"

#include "model/purposes.h"
#include "read/texts.h"

// In how many elements at a time CUTLASS or cuBLAS reads its operands; or UNKNOWN.
static int64_t stated_alignment(struct text name) {
    if (HOLDS_ANY(name, "_aligna2_")) { // in bytes
        return 1;
    }
    const char *found = text_find(name, TEXT("_align"));
    return found
               ? parse_count(leading_digits(text_between(found + strlen("_align"), text_end(name))))
               : UNKNOWN;
}

static bool names_half_type(struct text name) {
    return HOLDS_ANY(name, "f16", "fp16", "half", "Half", "bfloat", "BFloat", "hgemm");
}

// Tensile names a kernel after its operands' indices, and then their type.
static bool is_tensile_single(struct text name) {
    return HOLDS_ANY(name, "Cijk_") && HOLDS_ANY(name, "k_S_", "k_SB_");
}

// These GPUs have no tensor cores to miss.
static bool is_for_old_gpu(struct text name) {
    return HOLDS_ANY(name, "maxwell_", "pascal_", "kepler_");
}

static bool runs_on_plain_units(struct text name) {
    if (is_tensile_single(name)) {
        return !HOLDS_ANY(name, "_MX_"); // which is TF32
    }
    return HOLDS_ANY(name, "sgemm", "_scudnn", "_ffma", "_f32f32_f32f32_", "_gcgemm", "_cgemm",
                     "dgrad_engine", "dgrad2d_alg1", "wgrad_alg0_engine", "wgrad_alg1_engine",
                     "implicit_convolveNd", "convolveNd_", "winograd_nonfused", "fft2d_", "gemmSN_",
                     "simt_s", "convolve_common_engine_float", "miopenSp3AsmConv") ||
           (HOLDS_ANY(name, "igemm_") && HOLDS_ANY(name, "_fp32_"));
}

static bool runs_on_tensor_cores(struct text name) {
    if (HOLDS_ANY(name, "Cijk_")) {
        return HOLDS_ANY(name, "_MI16", "_MI32", "_MI4");
    }
    return HOLDS_ANY(name, "tensorop", "TensorOp", "wmma", "xmma_", "nvjet", "gmma", "GMMA", "s884",
                     "h884", "s1688", "h1688", "s16816", "h16816", "i8816", "i16832", "xdl", "Xdl",
                     "igemm_", "ImplicitGemmMultistage", "fmha_cutlass");
}

// Whether a kernel for tensor cores takes 32-bit operands, which it rounds to TF32.
static bool takes_single_precision(struct text name) {
    return HOLDS_ANY(name, "tf32", "tfloat32", "nvjet_sss", "_sss_", "fmha_cutlassF_f32",
                     "fmha_cutlassB_f32") ||
           is_tensile_single(name) || (HOLDS_ANY(name, "tensorop_s1688") && !names_half_type(name));
}

// The fast kernels read 16 bytes at a time.
static void mark_tensor_cores(struct label *label, struct text name) {
    bool is_single = takes_single_precision(name);
    int64_t alignment = HOLDS_ANY(name, "_d884") ? UNKNOWN : stated_alignment(name); // fp64
    label->traits |= TRAIT_TENSOR_CORES;
    if (alignment != UNKNOWN && alignment < (is_single ? 4 : 8)) {
        label->traits |= TRAIT_MISALIGNED;
    }
    if (is_single) {
        label->purpose = PURPOSE_MULTIPLIES_TF32;
    } else if (alignment == 1) {
        label->purpose = PURPOSE_READS_SINGLY;
    }
}

static void mark_plain_units(struct label *label, struct text name) {
    if (!names_half_type(name)) {
        label->traits |= TRAIT_PLAIN_FP32;
    } else if (HOLDS_ANY(name, "16_sgemm")) {
        // What cuBLAS falls back on for halves that its tensor-core kernels cannot read.
        label->traits |= TRAIT_MISALIGNED;
        label->purpose = PURPOSE_READS_SINGLY;
    }
}

// PyTorch's general kernels, each of which does one operator.
static enum purpose purpose_of_eager_kernel(struct text name) {
    if (HOLDS_ANY(name, "batch_norm")) {
        return PURPOSE_NONE;
    }
    if (HOLDS_ANY(name, "addcdiv")) {
        return PURPOSE_DIVIDES_MOMENTS;
    }
    return HOLDS_ANY(name, "copy_kernel", "FillFunctor") ? PURPOSE_EAGER_COPY : PURPOSE_EAGER_PASS;
}

static enum purpose purpose_of_list_kernel(struct text name) {
    if (HOLDS_ANY(name, "Fused", "AdamFunctor", "SGDFunctor", "LAMB", "AdamCapturable")) {
        return PURPOSE_FUSED_UPDATE;
    }
    return HOLDS_ANY(name, "PointwiseOp") && HOLDS_ANY(name, "divides") ? PURPOSE_DIVIDES_MOMENTS
                                                                        : PURPOSE_PASS_OVER_LIST;
}

static enum purpose purpose_of_kernel(struct text name) {
    if (HOLDS_ANY(name, "nchwToNhwc", "nhwcToNchw", "ncdhwToNdhwc", "ndhwcToNcdhw",
                  "transpose_NCHW2CNHW", "transpose_CNHW2NCHW") ||
        STARTS_WITH_ANY(name, "batched_transpose_")) {
        return PURPOSE_CONVERTS_LAYOUT;
    }
    if (HOLDS_ANY(name, "AddPaddingKernel")) {
        return PURPOSE_PADS_CHANNELS;
    }
    if (HOLDS_ANY(name, "bn_fw_tr_1C11", "bn_bw_1C11", "batch_norm_collect_statistics_kernel",
                  "batch_norm_transform_input_kernel", "batch_norm_backward_kernel",
                  "batch_norm_backward_reduce_kernel", "batch_norm_backward_elemt_kernel",
                  "max_pool_backward_nchw", "conv_depthwise2d_")) {
        return PURPOSE_CHANNELS_FIRST;
    }
    if (HOLDS_ANY(name, "softmax_warp_", "cunn_SoftMax") && !HOLDS_ANY(name, "LogSoftMax")) {
        return HOLDS_ANY(name, "warp_backward", "SoftMaxBackward") ? PURPOSE_SOFTMAX_BACKWARD
                                                                   : PURPOSE_SOFTMAX;
    }
    if (HOLDS_ANY(name, "multi_tensor_apply_kernel")) {
        return purpose_of_list_kernel(name);
    }
    if (HOLDS_ANY(name, "elementwise_kernel", "CatArrayBatchedCopy", "fused_dropout_kernel",
                  "native::reduce_kernel", "native13reduce_kernel", "triu_tril_kernel",
                  "distribution_elementwise") ||
        text_is(name, "reduce_kernel")) {
        return purpose_of_eager_kernel(name);
    }
    return PURPOSE_NONE;
}

static void mark_kernel(struct label *label, struct text name) {
    // A compiler names its kernels after the operators that it fused.
    if (STARTS_WITH_ANY(name, "triton_") || (label->traits & TRAIT_COMMUNICATES)) {
        return;
    }
    enum purpose purpose = purpose_of_kernel(name);
    if (purpose != PURPOSE_NONE) {
        label->purpose = (uint8_t)purpose;
    } else if (is_for_old_gpu(name)) {
        return;
    } else if (runs_on_plain_units(name)) {
        mark_plain_units(label, name);
    } else if (runs_on_tensor_cores(name)) {
        mark_tensor_cores(label, name);
    }
}

void methods_mark_label(struct label *label, struct text name) {
    if (label->kind == SPAN_KERNEL) {
        mark_kernel(label, name);
    } else if (label->kind == SPAN_OPERATOR) {
        if (EQUALS_ANY(name, "aten::mm", "aten::addmm")) {
            label->purpose = PURPOSE_SINGLE_PRODUCT;
        } else if (STARTS_WITH_ANY(name, "aten::addcdiv", "aten::_foreach_addcdiv")) {
            label->purpose = PURPOSE_DIVIDES_MOMENTS;
        } else if (STARTS_WITH_ANY(name, "aten::_fused_adam", "aten::_fused_sgd",
                                   "aten::_fused_adagrad")) {
            label->purpose = PURPOSE_FUSED_UPDATE;
        }
    }
}

bool gpu_lacks_tensor_cores(struct text model) {
    return HOLDS_ANY(model, "GTX", "Tesla K", "Tesla M", "Tesla P", "Quadro K", "Quadro M",
                     "Quadro P", "TITAN X", "MI25 ", "MI50", "MI60", "Radeon VII", "Radeon RX 5",
                     "Radeon RX 6");
}
