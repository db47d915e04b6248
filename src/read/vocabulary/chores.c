#include "read/vocabulary/chores.h"

#include <ctype.h>

#include "base/words.h"
#include "model/purposes.h"
#include "read/texts.h"
#include "read/vocabulary/owners.h"
#include "read/vocabulary/terms.h"

// The meaning of these terms is an enum purpose.
static const struct term driver_calls[] = {
    // These take from a pool, in the order of a stream.
    {"async", ANYWHERE, PURPOSE_NONE},
    {"cuda malloc", AT_START, PURPOSE_ALLOCATES},
    {"cuda host alloc", AT_START, PURPOSE_ALLOCATES},
    {"cu mem alloc", AT_START, PURPOSE_ALLOCATES},
    {"cu mem host alloc", AT_START, PURPOSE_ALLOCATES},
    {"cu mem create", AT_START, PURPOSE_ALLOCATES},
    {"cu mem map", AT_START, PURPOSE_ALLOCATES},
    {"cu mem set access", AT_START, PURPOSE_ALLOCATES},
    {"hip malloc", AT_START, PURPOSE_ALLOCATES},
    {"hip host malloc", AT_START, PURPOSE_ALLOCATES},
    {"cuda free", AT_START, PURPOSE_FREES},
    {"cu mem free", AT_START, PURPOSE_FREES},
    {"cu mem unmap", AT_START, PURPOSE_FREES},
    {"cu mem release", AT_START, PURPOSE_FREES},
    {"hip free", AT_START, PURPOSE_FREES},
    {"hip host free", AT_START, PURPOSE_FREES},
    {"cu module load", AT_START, PURPOSE_COMPILES},
    {"hip module load", AT_START, PURPOSE_COMPILES},
};

// What people call their own ranges. Only a whole name counts, since "dataloader_loop" may be all
// of the training.
static const struct term own_ranges[] = {
    {"data", AT_START, PURPOSE_LOADS_DATA},
    {"data load", AT_START, PURPOSE_LOADS_DATA},
    {"data loader", AT_START, PURPOSE_LOADS_DATA},
    {"data loading", AT_START, PURPOSE_LOADS_DATA},
    {"load data", AT_START, PURPOSE_LOADS_DATA},
    {"load batch", AT_START, PURPOSE_LOADS_DATA},
    {"get batch", AT_START, PURPOSE_LOADS_DATA},
    {"next batch", AT_START, PURPOSE_LOADS_DATA},
    {"fetch batch", AT_START, PURPOSE_LOADS_DATA},
    {"batch generator", AT_START, PURPOSE_LOADS_DATA},
    {"gc", AT_START, PURPOSE_COLLECTS_GARBAGE},
    {"garbage collection", AT_START, PURPOSE_COLLECTS_GARBAGE},
    {"gc collect", AT_START, PURPOSE_CALLS_COLLECTOR},
};

enum {
    LONGEST_OWN_RANGE = 32,
};

static size_t count_letters(struct text text) {
    size_t count = 0;
    for (size_t offset = 0; offset < text.length; offset++) {
        count += isalpha((unsigned char)text.bytes[offset]) != 0;
    }
    return count;
}

static enum purpose purpose_of_own_range(struct text name) {
    while (name.length > 0 && !isalpha((unsigned char)name.bytes[0])) {
        name = text_from(name, 1);
    }
    for (const struct term *term = own_ranges; term < own_ranges + COUNT_OF(own_ranges); term++) {
        if (words_match_at(name, 0, term->phrase) &&
            count_letters(name) == count_letters(text_of(term->phrase))) {
            return (enum purpose)term->meaning;
        }
    }
    return PURPOSE_NONE;
}

// PyTorch writes "path.py(12): name", and JAX "$file.py:12 name".
static enum purpose purpose_of_frame(struct text name) {
    struct text function = after_last(name, ' ');
    if (HOLDS_ANY(name, "torch/profiler/profiler.py(")) {
        return PURPOSE_PROFILES;
    }
    if (EQUALS_ANY(function, "_compile", "compile", "_bench", "backend_compile",
                   "backend_compile_and_load", "compile_or_get_cached", "trace_to_jaxpr_dynamic",
                   "lower_sharding_computation") &&
        HOLDS_ANY(name, "torch/_dynamo/convert_frame.py", "triton/compiler/", "triton/runtime/",
                  "$compiler.py", "$pxla.py", "$partial_eval.py")) {
        return PURPOSE_COMPILES;
    }
    struct text path = path_in_package(name);
    bool helps = EQUALS_ANY(function, "<listcomp>", "<genexpr>", "<dictcomp>", "<setcomp>") ||
                 STARTS_WITH_ANY(path, "numpy/", "scipy/", "pandas/", "sklearn/", "PIL/", "cv2/",
                                 "skimage/", "albumentations/", "librosa/",
                                 "torchvision/transforms/", "transformers/tokenization_", "tqdm/");
    return helps ? PURPOSE_HELPS_CALLER : PURPOSE_NONE;
}

// The names that frameworks and profilers give. Most names fail at their first byte.
static enum purpose purpose_of_known_span(struct text name) {
    static const struct {
        struct text start;
        enum purpose purpose;
    } spans[] = {
#define SPAN(start, purpose) {{start, sizeof(start) - 1}, purpose}
        SPAN("enumerate(DataLoader)#_SingleProcess", PURPOSE_LOADS_IN_PROCESS),
        SPAN("enumerate(DataLoader)#_MultiProcessing", PURPOSE_AWAITS_WORKERS),
        SPAN("enumerate(DataLoader)#_StatefulSingleProcess", PURPOSE_LOADS_IN_PROCESS),
        SPAN("enumerate(DataLoader)#_StatefulMultiProcessing", PURPOSE_AWAITS_WORKERS),
        SPAN("enumerate(DataLoader)", PURPOSE_LOADS_DATA),
        SPAN("enumerate(DataPipe)", PURPOSE_LOADS_DATA),
        SPAN("IteratorGetNext", PURPOSE_LOADS_DATA),
        SPAN("Python GC", PURPOSE_COLLECTS_GARBAGE),
        SPAN("<built-in function collect>", PURPOSE_CALLS_COLLECTOR),
        SPAN("<built-in function _cuda_emptyCache>", PURPOSE_EMPTIES_CACHE),
        SPAN("<built-in function _accelerator_emptyCache>", PURPOSE_EMPTIES_CACHE),
        SPAN("entire_frame_compile", PURPOSE_COMPILES),
        SPAN("backend_compile", PURPOSE_COMPILES),
        SPAN("XlaCompile", PURPOSE_COMPILES),
        SPAN("PJRT_Client_Compile", PURPOSE_COMPILES),
        SPAN("Activity Buffer Request", PURPOSE_PROFILES),
        SPAN("Buffer Flush", PURPOSE_PROFILES),
        SPAN("CUPTI ", PURPOSE_PROFILES),
        SPAN("CUDA profiling ", PURPOSE_PROFILES),
#undef SPAN
    };
    for (size_t index = 0; index < COUNT_OF(spans); index++) {
        if (name.bytes[0] == spans[index].start.bytes[0] &&
            text_starts_with(name, spans[index].start)) {
            return spans[index].purpose;
        }
    }
    return text_ends_with(name, TEXT("_dataloader_next")) ? PURPOSE_LOADS_DATA : PURPOSE_NONE;
}

static enum purpose purpose_of_host_span(const struct label *label, struct text name) {
    enum purpose purpose = purpose_of_known_span(name);
    if (purpose != PURPOSE_NONE) {
        return purpose;
    }
    if (text_is(name, "[OutOfMemory]")) {
        return PURPOSE_OUT_OF_MEMORY;
    }
    if (label->kind == SPAN_PLAIN) {
        return text_holds(name, TEXT(".py")) ? purpose_of_frame(name) : PURPOSE_NONE;
    }
    // Nsight's ranges go on with an id after a comma.
    if (text_is(name, "dynamo") || text_holds(name, TEXT(" (dynamo_timed)"))) {
        return PURPOSE_COMPILES;
    }
    return label->kind == SPAN_ANNOTATION && name.length <= LONGEST_OWN_RANGE
               ? purpose_of_own_range(name)
               : PURPOSE_NONE;
}

static enum purpose purpose_of_chore(const struct label *label, struct text name) {
    switch (label->kind) {
    case SPAN_COPY:
        return HOLDS_ANY(name, "(Pageable -> Device")    ? PURPOSE_PAGEABLE_UPLOAD
               : HOLDS_ANY(name, "(Device -> Pageable)") ? PURPOSE_PAGEABLE_DOWNLOAD
                                                         : PURPOSE_NONE;
    case SPAN_RUNTIME_CALL:
        return (enum purpose)LOOK_UP(driver_calls, name);
    case SPAN_PLAIN:
    case SPAN_OPERATOR:
    case SPAN_ANNOTATION:
        return purpose_of_host_span(label, name);
    default:
        return PURPOSE_NONE;
    }
}

void chores_mark_label(struct label *label, struct text name) {
    enum purpose purpose = name.length > 0 ? purpose_of_chore(label, name) : PURPOSE_NONE;
    if (purpose != PURPOSE_NONE) {
        label->purpose = (uint8_t)purpose;
    }
}
