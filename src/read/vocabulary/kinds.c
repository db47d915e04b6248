// What operators and kernels compute, by their names.
#include "read/texts.h"
#include "read/vocabulary/owners.h"
#include "read/vocabulary/terms.h"

// ATen's operators, without what their in-place, private and backward forms add.
static const struct {
    enum work_kind kind;
    const char *names;
} aten_operators[] = {
    {KIND_MATMUL,
     " mm addmm bmm baddbmm addbmm matmul linear mv addmv dot vdot addr einsum tensordot "
     "bilinear trilinear addmm_activation scaled_mm scaled_mm_v2 grouped_mm "
     "scaled_grouped_mm int_mm sparse_mm sparse_addmm cslt_sparse_mm weight_int4pack_mm "
     "weight_int8pack_mm mkldnn_linear "},
    {KIND_NORMALISATION,
     " softmax log_softmax safe_softmax masked_softmax weight_norm weight_norm_interface "
     "renorm "},
    {KIND_REDUCTION,
     " sum nansum mean nanmean prod max min amax amin aminmax argmax argmin all any var std "
     "var_mean std_mean norm linalg_vector_norm linalg_norm frobenius_norm logsumexp "
     "count_nonzero median nanmedian mode cumsum cumprod cummax cummin logcumsumexp nll_loss "
     "nll_loss2d nll_loss_nd cross_entropy_loss embedding_bag embedding_bag_forward_only "
     "embedding_bag_dense segment_reduce bincount histc trace equal foreach_norm foreach_max "},
    {KIND_COPY,
     " copy to to_copy clone contiguous cat concat stack hstack vstack chunk_cat "
     "split_with_sizes_copy repeat repeat_interleave roll flip constant_pad_nd pad "
     "reflection_pad1d reflection_pad2d reflection_pad3d replication_pad1d replication_pad2d "
     "replication_pad3d index index_select index_copy index_put index_put_impl unsafe_index "
     "gather scatter take masked_select masked_scatter embedding embedding_dense "
     "slice_scatter select_scatter im2col col2im pixel_shuffle pixel_unshuffle "
     "local_scalar_dense item pin_memory foreach_copy "},
    {KIND_ELEMENTWISE,
     " add sub rsub mul div true_divide floor_divide remainder fmod neg abs sign sgn "
     "reciprocal pow square sqrt rsqrt exp exp2 expm1 log log2 log10 log1p logit logaddexp "
     "xlogy sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh erf erfc "
     "erfinv lgamma digamma floor ceil round trunc frac addcmul addcdiv lerp clamp clamp_min "
     "clamp_max clip maximum minimum fmax fmin hypot copysign nan_to_num where masked_fill "
     "eq ne lt le gt ge isnan isinf isfinite logical_and logical_or logical_not logical_xor "
     "bitwise_and bitwise_or bitwise_not bitwise_xor bitwise_left_shift bitwise_right_shift "
     "and or xor lshift rshift relu relu6 leaky_relu prelu prelu_kernel rrelu_with_noise elu "
     "selu celu gelu silu mish glu sigmoid log_sigmoid hardsigmoid hardswish hardtanh "
     "hardshrink softshrink softplus threshold dropout native_dropout fused_dropout "
     "masked_scale fill zero zeros ones full arange linspace eye tril triu uniform normal "
     "bernoulli exponential random rand randn randint mse_loss l1_loss smooth_l1_loss "
     "huber_loss binary_cross_entropy binary_cross_entropy_with_logits complex polar "
     "conj_physical angle thnn_fused_lstm_cell thnn_fused_gru_cell "},
};

// The meaning of these and the next is an enum work_kind.
static const struct term aten_families[] = {
    {"attention", ANYWHERE, KIND_ATTENTION},
    {"convolution", ANYWHERE, KIND_CONVOLUTION},
    {"conv", ANYWHERE, KIND_CONVOLUTION},
    {"batch norm", ANYWHERE, KIND_NORMALISATION},
    {"layer norm", ANYWHERE, KIND_NORMALISATION},
    {"group norm", ANYWHERE, KIND_NORMALISATION},
    {"instance norm", ANYWHERE, KIND_NORMALISATION},
    {"rms norm", ANYWHERE, KIND_NORMALISATION},
    {"pool", ANYWHERE, KIND_REDUCTION},
    {"foreach", AT_START, KIND_OPTIMIZER},
    {"amp foreach", AT_START, KIND_OPTIMIZER},
    {"amp update scale", AT_START, KIND_OPTIMIZER},
    {"fused adam*", AT_START, KIND_OPTIMIZER},
    {"fused sgd", AT_START, KIND_OPTIMIZER},
    {"fused adagrad", AT_START, KIND_OPTIMIZER},
};

static const struct term kernels[] = {
    // Inductor names a kernel after its sort, and then the operators in it and beside it.
    {"triton poi", AT_START, KIND_ELEMENTWISE},
    {"triton for", AT_START, KIND_OPTIMIZER},
    {"triton tem", AT_START, KIND_ATTENTION, .also = "attention"},
    {"triton tem", AT_START, KIND_CONVOLUTION, .also = "convolution"},
    {"triton tem", AT_START, KIND_MATMUL},
    {"triton mm", AT_START, KIND_MATMUL},
    {"triton bmm", AT_START, KIND_MATMUL},
    {"triton red", AT_START, KIND_NORMALISATION, .also = "norm"},
    {"triton per", AT_START, KIND_NORMALISATION, .also = "norm"},
    {"triton red", AT_START, KIND_NORMALISATION, .also = "softmax"},
    {"triton per", AT_START, KIND_NORMALISATION, .also = "softmax"},
    {"triton red", AT_START, KIND_REDUCTION},
    {"triton per", AT_START, KIND_REDUCTION},
    {"triton spl", AT_START, KIND_REDUCTION},
    // ATen's templates, whose arguments may mention anything.
    {"index elementwise", IN_FUNCTION, KIND_COPY},
    {"elementwise kernel", IN_FUNCTION, KIND_ELEMENTWISE},
    {"scatter gather", IN_FUNCTION, KIND_COPY},
    {"cat array", IN_FUNCTION, KIND_COPY},
    {"multi tensor apply", IN_FUNCTION, KIND_REDUCTION, .also = "lp norm"},
    {"multi tensor apply", IN_FUNCTION, KIND_OPTIMIZER},
    // The cache is written by kernels that have attention's names.
    {"reshape and cache", IN_FUNCTION, KIND_COPY},
    {"concat and cache", IN_FUNCTION, KIND_COPY},
    {"store kvcache", IN_FUNCTION, KIND_COPY},
    {"kv indices", IN_FUNCTION, KIND_COPY},
    {"attention", IN_FUNCTION, KIND_ATTENTION},
    {"attn", IN_FUNCTION, KIND_ATTENTION},
    {"flash fwd", IN_FUNCTION, KIND_ATTENTION},
    {"flash bwd", IN_FUNCTION, KIND_ATTENTION},
    {"sdpa", IN_FUNCTION, KIND_ATTENTION},
    {"mha", IN_FUNCTION, KIND_ATTENTION},
    {"mla", IN_FUNCTION, KIND_ATTENTION},
    {"batch prefill", IN_FUNCTION, KIND_ATTENTION},
    {"batch decode", IN_FUNCTION, KIND_ATTENTION},
    {"single prefill", IN_FUNCTION, KIND_ATTENTION},
    {"single decode", IN_FUNCTION, KIND_ATTENTION},
    {"merge states", IN_FUNCTION, KIND_ATTENTION},
    {"fmha*", ANYWHERE, KIND_ATTENTION},
    {"flash attn*", ANYWHERE, KIND_ATTENTION},
    {"flash fwd", ANYWHERE, KIND_ATTENTION},
    {"flash bwd", ANYWHERE, KIND_ATTENTION},
    // Convolutions are often products too, so they come first.
    {"bn fw", IN_FUNCTION, KIND_NORMALISATION},
    {"bn bw", IN_FUNCTION, KIND_NORMALISATION},
    {"batch norm*", IN_FUNCTION, KIND_NORMALISATION},
    {"pool", IN_FUNCTION, KIND_REDUCTION},
    {"pooling", IN_FUNCTION, KIND_REDUCTION},
    {"nchw to nhwc", IN_FUNCTION, KIND_COPY},
    {"nhwc to nchw", IN_FUNCTION, KIND_COPY},
    {"batched transpose", IN_FUNCTION, KIND_COPY},
    {"transpose nchw", IN_FUNCTION, KIND_COPY},
    {"transpose cnhw", IN_FUNCTION, KIND_COPY},
    {"fprop", ANYWHERE, KIND_CONVOLUTION},
    {"dgrad", ANYWHERE, KIND_CONVOLUTION},
    {"wgrad", ANYWHERE, KIND_CONVOLUTION},
    {"implicit gemm", ANYWHERE, KIND_CONVOLUTION},
    {"winograd*", ANYWHERE, KIND_CONVOLUTION},
    {"scudnn", ANYWHERE, KIND_CONVOLUTION},
    {"hcudnn", ANYWHERE, KIND_CONVOLUTION},
    {"convolution", ANYWHERE, KIND_CONVOLUTION},
    {"convolve", ANYWHERE, KIND_CONVOLUTION},
    {"grouped conv", ANYWHERE, KIND_CONVOLUTION},
    {"igemm fwd", AT_START, KIND_CONVOLUTION},
    {"igemm bwd", AT_START, KIND_CONVOLUTION},
    {"igemm wrw", AT_START, KIND_CONVOLUTION},
    {"conv", IN_FUNCTION, KIND_CONVOLUTION},
    {"im2col*", IN_FUNCTION, KIND_CONVOLUTION},
    {"im2d2col", IN_FUNCTION, KIND_CONVOLUTION},
    {"col2im*", IN_FUNCTION, KIND_CONVOLUTION},
    {"cask cudnn", IN_FUNCTION, KIND_CONVOLUTION},
    // cuBLAS, CUTLASS, Tensile, Composable Kernel and those of inference.
    {"nvjet", AT_START, KIND_MATMUL},
    {"cijk", AT_START, KIND_MATMUL},
    {"custom cijk", AT_START, KIND_MATMUL},
    {"bmm", AT_START, KIND_MATMUL},
    {"gemv*", IN_FUNCTION, KIND_MATMUL},
    {"matmul", IN_FUNCTION, KIND_MATMUL},
    {"split kreduce", IN_FUNCTION, KIND_MATMUL},
    {"split k reduce", IN_FUNCTION, KIND_MATMUL},
    {"wv split k", IN_FUNCTION, KIND_MATMUL},
    {"marlin", IN_FUNCTION, KIND_MATMUL},
    {"machete", IN_FUNCTION, KIND_MATMUL},
    {"scaled mm", IN_FUNCTION, KIND_MATMUL},
    {"fused moe kernel", IN_FUNCTION, KIND_MATMUL},
    {"fmoe", IN_FUNCTION, KIND_MATMUL},
    {"cublas*", IN_FUNCTION, KIND_MATMUL},
    {"gemm*", ANYWHERE, KIND_MATMUL},
    {"sgemm*", ANYWHERE, KIND_MATMUL},
    {"dgemm*", ANYWHERE, KIND_MATMUL},
    {"hgemm*", ANYWHERE, KIND_MATMUL},
    {"cgemm*", ANYWHERE, KIND_MATMUL},
    {"zgemm*", ANYWHERE, KIND_MATMUL},
    {"igemm*", ANYWHERE, KIND_MATMUL},
    {"bgemm*", ANYWHERE, KIND_MATMUL},
    {"gcgemm*", ANYWHERE, KIND_MATMUL},
    {"cublas gemv*", ANYWHERE, KIND_MATMUL},
    {"layer norm*", ANYWHERE, KIND_NORMALISATION},
    {"rms norm*", ANYWHERE, KIND_NORMALISATION},
    {"group norm*", ANYWHERE, KIND_NORMALISATION},
    {"instance norm*", ANYWHERE, KIND_NORMALISATION},
    {"soft max", IN_FUNCTION, KIND_NORMALISATION},
    {"rowwise moments", IN_FUNCTION, KIND_NORMALISATION},
    {"gamma beta backward", IN_FUNCTION, KIND_NORMALISATION},
    {"ln fwd", IN_FUNCTION, KIND_NORMALISATION},
    {"ln bwd", IN_FUNCTION, KIND_NORMALISATION},
    {"adam*", IN_FUNCTION, KIND_OPTIMIZER},
    {"sgd", IN_FUNCTION, KIND_OPTIMIZER},
    {"lamb", IN_FUNCTION, KIND_OPTIMIZER},
    {"adagrad", IN_FUNCTION, KIND_OPTIMIZER},
    {"optimizer", IN_FUNCTION, KIND_OPTIMIZER},
    // XLA names a fusion after its emitter and its root.
    {"input reduce", AT_START, KIND_REDUCTION},
    {"loop reduce", AT_START, KIND_REDUCTION},
    {"input transpose", AT_START, KIND_COPY},
    {"loop transpose", AT_START, KIND_COPY},
    {"input concatenate", AT_START, KIND_COPY},
    {"loop concatenate", AT_START, KIND_COPY},
    {"loop", AT_START, KIND_ELEMENTWISE, .also = "fusion"},
    {"reduce", IN_FUNCTION, KIND_REDUCTION},
    {"reduction", IN_FUNCTION, KIND_REDUCTION},
    {"device scan*", IN_FUNCTION, KIND_REDUCTION},
    {"scan", IN_FUNCTION, KIND_REDUCTION},
    {"nll loss", IN_FUNCTION, KIND_REDUCTION},
    {"class nll*", IN_FUNCTION, KIND_REDUCTION},
    {"cross entropy", IN_FUNCTION, KIND_REDUCTION},
    {"embedding bag", IN_FUNCTION, KIND_REDUCTION},
    {"copy", IN_FUNCTION, KIND_COPY},
    {"memcpy", IN_FUNCTION, KIND_COPY},
    {"memset", IN_FUNCTION, KIND_COPY},
    {"fill buffer", IN_FUNCTION, KIND_COPY},
    {"transpose", IN_FUNCTION, KIND_COPY},
    {"gather", IN_FUNCTION, KIND_COPY},
    {"scatter", IN_FUNCTION, KIND_COPY},
    {"index select", IN_FUNCTION, KIND_COPY},
    {"indexing backward", IN_FUNCTION, KIND_COPY},
    {"embedding backward", IN_FUNCTION, KIND_COPY},
    {"concatenate", IN_FUNCTION, KIND_COPY},
    {"elementwise", IN_FUNCTION, KIND_ELEMENTWISE},
    {"pointwise", IN_FUNCTION, KIND_ELEMENTWISE},
    {"act and mul", IN_FUNCTION, KIND_ELEMENTWISE},
    {"silu", IN_FUNCTION, KIND_ELEMENTWISE},
    {"gelu", IN_FUNCTION, KIND_ELEMENTWISE},
    {"relu", IN_FUNCTION, KIND_ELEMENTWISE},
    {"swiglu", IN_FUNCTION, KIND_ELEMENTWISE},
    {"rotary", IN_FUNCTION, KIND_ELEMENTWISE},
    {"rope", IN_FUNCTION, KIND_ELEMENTWISE},
    {"dropout", IN_FUNCTION, KIND_ELEMENTWISE},
    {"quant", IN_FUNCTION, KIND_ELEMENTWISE},
    {"quantize", IN_FUNCTION, KIND_ELEMENTWISE},
    {"sub tensor op", IN_FUNCTION, KIND_ELEMENTWISE},
    {"op tensor", IN_FUNCTION, KIND_ELEMENTWISE},
    {"wrapped", AT_START, KIND_ELEMENTWISE},
};

enum work_kind kind_of_kernel(struct text name) {
    return (enum work_kind)LOOK_UP(kernels, name);
}

bool is_listed(const char *list, struct text word) {
    struct text rest = text_of(list);
    while (word.length > 0 && word.bytes[0] != ' ') {
        const char *found = text_find(rest, word);
        if (!found || (found[-1] == ' ' && found[word.length] == ' ')) {
            return found != NULL;
        }
        rest = text_between(found + 1, text_end(rest));
    }
    return false;
}

static struct text plain_form(struct text name) {
    name = take_until(&name, '.'); // an overload
    while (text_starts_with(name, TEXT("_"))) {
        name = text_from(name, 1);
    }
    static const char *const endings[] = {"_", "_", "_data", "_backward", "_forward"};
    for (size_t index = 0; index < COUNT_OF(endings); index++) {
        name = without_suffix(name, text_of(endings[index]));
    }
    return name;
}

static enum work_kind kind_in_aten(struct text name) {
    struct text plain = plain_form(name);
    for (size_t index = 0; index < COUNT_OF(aten_operators); index++) {
        if (is_listed(aten_operators[index].names, plain)) {
            return aten_operators[index].kind;
        }
    }
    return (enum work_kind)LOOK_UP(aten_families, plain);
}

// An extension names its operators as it does its kernels. A name without a namespace is a class of
// the user's, such as LayerNormLinear, which may launch work of several kinds.
enum work_kind kind_of_operator(struct text name) {
    if (STARTS_WITH_ANY(name, "aten::", "prims::")) {
        return kind_in_aten(after_last(name, ':'));
    }
    if (STARTS_WITH_ANY(name, "c10d::", "_c10d_functional::", "symm_mem::", "record_param_comms")) {
        return KIND_COMMUNICATION;
    }
    bool is_extension = text_holds(name, TEXT("::")) || text_starts_with(name, TEXT("triton_"));
    return is_extension ? kind_of_kernel(after_last(name, ':')) : KIND_OTHER;
}
