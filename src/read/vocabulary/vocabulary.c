#include "read/vocabulary/vocabulary.h"

#include <ctype.h>
#include <strings.h>

#include "model/nesting.h"
#include "model/purposes.h"
#include "read/texts.h"
#include "read/vocabulary/chores.h"
#include "read/vocabulary/methods.h"
#include "read/vocabulary/owners.h"
#include "read/vocabulary/terms.h"
#include "read/vocabulary/xla.h"

#define NO_TRAITS 0

static const struct term device_work[] = {
    {"memory copy", AT_START, TRAIT_COPIES},
    {"amd rocclr copy buffer", IN_FUNCTION, TRAIT_COPIES},
    // Inductor names a fused kernel after its neighbours in the graph, collectives among them.
    {"triton", AT_START, NO_TRAITS, .also = "fused"},
    // These reduce among the threads of one GPU.
    {"block all reduce", IN_FUNCTION, NO_TRAITS},
    {"warp all reduce", IN_FUNCTION, NO_TRAITS},

    {"send recv", IN_FUNCTION, TRAIT_COMMUNICATES | TRAIT_SENDS | TRAIT_RECEIVES},
    // Libraries, all of whose kernels communicate. Some say so only in a parameter's type.
    {"nccl*", ANYWHERE, TRAIT_COMMUNICATES},
    {"rccl*", ANYWHERE, TRAIT_COMMUNICATES},
    {"msccl*", ANYWHERE, TRAIT_COMMUNICATES},
    {"nvshmem*", ANYWHERE, TRAIT_COMMUNICATES},
    {"rocshmem*", ANYWHERE, TRAIT_COMMUNICATES},
    {"oneccl", IN_FUNCTION, TRAIT_COMMUNICATES},
    {"hccl", IN_FUNCTION, TRAIT_COMMUNICATES},
    {"hcom", AT_START, TRAIT_COMMUNICATES},
    {"deep ep", IN_FUNCTION, TRAIT_COMMUNICATES},
    {"dpsk ep", IN_FUNCTION, TRAIT_COMMUNICATES},
    {"mori moe", IN_FUNCTION, TRAIT_COMMUNICATES},
    {"symmetric memory", IN_FUNCTION, TRAIT_COMMUNICATES},
    {"symm mem", IN_FUNCTION, TRAIT_COMMUNICATES},
    {"multimem", IN_FUNCTION, TRAIT_COMMUNICATES},
    {"userbuffers", IN_FUNCTION, TRAIT_COMMUNICATES},
    {"kuserbuffers", IN_FUNCTION, TRAIT_COMMUNICATES},
    {"quick reduce", IN_FUNCTION, TRAIT_COMMUNICATES},
    // Operations. FlashInfer, vLLM and TensorRT-LLM also compute, so their names alone say nothing.
    {"all reduce", IN_FUNCTION, TRAIT_COMMUNICATES},
    {"all gather", IN_FUNCTION, TRAIT_COMMUNICATES},
    {"all gatherv", IN_FUNCTION, TRAIT_COMMUNICATES},
    {"reduce scatter", IN_FUNCTION, TRAIT_COMMUNICATES},
    {"all to all", IN_FUNCTION, TRAIT_COMMUNICATES},
    {"all to allv", IN_FUNCTION, TRAIT_COMMUNICATES},
    {"all2allv", IN_FUNCTION, TRAIT_COMMUNICATES},
    {"all2all", IN_FUNCTION, TRAIT_COMMUNICATES},
    {"moe a2a", IN_FUNCTION, TRAIT_COMMUNICATES},
    {"cross device reduce", IN_FUNCTION, TRAIT_COMMUNICATES},
    {"on stream kernel", IN_FUNCTION, TRAIT_COMMUNICATES}, // NVSHMEM's collectives
};

static const struct term runtime_calls[] = {
    {"graph launch", ANYWHERE, TRAIT_LAUNCHES_GRAPH},
    {"launch kernel", ANYWHERE, TRAIT_LAUNCHES_KERNEL},
    {"launch cooperative kernel", ANYWHERE, TRAIT_LAUNCHES_KERNEL},
    {"kernel launch", ANYWHERE, TRAIT_LAUNCHES_KERNEL},
    {"enqueue nd range kernel", ANYWHERE, TRAIT_LAUNCHES_KERNEL},
    {"begin capture", ANYWHERE, TRAIT_BEGINS_CAPTURE},
    {"end capture", ANYWHERE, TRAIT_ENDS_CAPTURE},
    {"graph", ANYWHERE, NO_TRAITS}, // such as cudaGraphAddMemcpyNode, which only describes a copy

    {"memcpy", ANYWHERE, TRAIT_REQUESTS_COPY, .also = "async"},
    {"memcpy", ANYWHERE, TRAIT_REQUESTS_COPY, .also = "enqueue"},
    {"memcpy", ANYWHERE, TRAIT_REQUESTS_COPY | TRAIT_WAITS_FOR_DEVICE},
    // Freeing memory waits for all of the device's work, unless it is queued on a stream.
    {"free async", ANYWHERE, NO_TRAITS},
    {"cuda free", AT_START, TRAIT_WAITS_FOR_DEVICE},
    {"cu mem free", AT_START, TRAIT_WAITS_FOR_DEVICE},
    {"hip free", AT_START, TRAIT_WAITS_FOR_DEVICE},
    {"hip host free", AT_START, TRAIT_WAITS_FOR_DEVICE},
    {"synchronize", ANYWHERE, TRAIT_WAITS_FOR_DEVICE},
    {"ur event wait", AT_START, TRAIT_WAITS_FOR_DEVICE},
    {"ur queue finish", AT_START, TRAIT_WAITS_FOR_DEVICE},
    {"pi events wait", AT_START, TRAIT_WAITS_FOR_DEVICE},
    {"pi queue finish", AT_START, TRAIT_WAITS_FOR_DEVICE},
    {"cl wait for events", AT_START, TRAIT_WAITS_FOR_DEVICE},
    {"cl finish", AT_START, TRAIT_WAITS_FOR_DEVICE},
    {"hsa signal wait", AT_START, TRAIT_WAITS_FOR_DEVICE},

    {"event query", ANYWHERE, TRAIT_POLLS_DEVICE},
    {"stream query", ANYWHERE, TRAIT_POLLS_DEVICE},
};

static const struct term device_markers[] = {
    {"stream wait event", AT_START, TRAIT_STREAM_WAITS},
    {"event wait", AT_START, TRAIT_STREAM_WAITS},
    {"stream sync", AT_START, TRAIT_HOST_SYNCS},
};

static const struct term host_spans[] = {
    {"gloo all*", AT_START, TRAIT_HOST_COLLECTIVE},
    {"gloo barrier", AT_START, TRAIT_HOST_COLLECTIVE},
    {"gloo reduce scatter", AT_START, TRAIT_HOST_COLLECTIVE},
    {"mpi all reduce", AT_START, TRAIT_HOST_COLLECTIVE},
    {"mpi all gather*", AT_START, TRAIT_HOST_COLLECTIVE},
    {"mpi all to all*", AT_START, TRAIT_HOST_COLLECTIVE},
    {"mpi barrier", AT_START, TRAIT_HOST_COLLECTIVE},
    {"mpi reduce scatter", AT_START, TRAIT_HOST_COLLECTIVE},
    // These last until the message has gone or come, unlike those that only queue it.
    {"gloo send", AT_START, TRAIT_SENDS},
    {"gloo recv", AT_START, TRAIT_RECEIVES},
    {"mpi send init", AT_START, NO_TRAITS},
    {"mpi recv init", AT_START, NO_TRAITS},
    {"mpi send recv", AT_START, TRAIT_SENDS | TRAIT_RECEIVES},
    {"mpi send", AT_START, TRAIT_SENDS},
    {"mpi ssend", AT_START, TRAIT_SENDS},
    {"mpi recv", AT_START, TRAIT_RECEIVES},
};

// Their meaning is an enum operation.
static const struct term operations[] = {
    {"all reduce", IN_FUNCTION, OPERATION_ALL_REDUCE},
    {"all to all*", IN_FUNCTION, OPERATION_SHARES},
    {"all gather*", IN_FUNCTION, OPERATION_SHARES},
    {"reduce scatter*", IN_FUNCTION, OPERATION_SHARES},
    {"gather", IN_FUNCTION, OPERATION_SHARES},
    {"scatter", IN_FUNCTION, OPERATION_SHARES},
    {"broadcast", IN_FUNCTION, OPERATION_ROOTED},
    {"reduce", IN_FUNCTION, OPERATION_ROOTED},
    {"send recv", IN_FUNCTION, OPERATION_EXCHANGE},
    {"send", IN_FUNCTION, OPERATION_EXCHANGE, .also = "recv"},
    {"send", IN_FUNCTION, OPERATION_SEND},
    {"ssend", IN_FUNCTION, OPERATION_SEND},
    {"recv", IN_FUNCTION, OPERATION_RECEIVE},
};

static const struct term operators[] = {
    {"autograd engine", AT_START, TRAIT_RUNS_BACKWARD},
    {"backward*", ANYWHERE, TRAIT_RUNS_BACKWARD},
    {"accumulate grad", ANYWHERE, TRAIT_RUNS_BACKWARD},
};

uint32_t vocabulary_traits(struct text name, enum span_kind kind) {
    switch (kind) {
    case SPAN_COPY:
        return TRAIT_COPIES;
    case SPAN_MEMSET:
        return NO_TRAITS;
    case SPAN_KERNEL:
    case SPAN_DEVICE_ZONE:
        return LOOK_UP(device_work, name);
    case SPAN_DEVICE_MARKER:
        return LOOK_UP(device_markers, name);
    case SPAN_RUNTIME_CALL:
        return LOOK_UP(runtime_calls, name) | LOOK_UP(host_spans, name);
    case SPAN_OPERATOR:
        return LOOK_UP(operators, name) | LOOK_UP(host_spans, name);
    default:
        return LOOK_UP(host_spans, name);
    }
}

static void mark_inputs(struct trace *trace) {
    ARRAY_EACH (struct frame_note, note, trace->framing.notes) {
        note->is_input = note->kind == FRAME_CAUSE &&
                         EQUALS_ANY(trace_text(trace, note->name), "input", "pointerMove",
                                    "pointerLeave", "button", "wheel", "key", "modifiers", "text",
                                    "preedit", "access", "fileDrag", "files", "menu");
    }
}

static const struct {
    const char *category;
    enum span_kind kind;
} categories[] = {
    {"cpu_op", SPAN_OPERATOR},
    {"Operator", SPAN_OPERATOR},
    {"user_annotation", SPAN_ANNOTATION},
    {"cuda_runtime", SPAN_RUNTIME_CALL},
    {"cuda_driver", SPAN_RUNTIME_CALL},
    {"Runtime", SPAN_RUNTIME_CALL},
    {"mtia_runtime", SPAN_RUNTIME_CALL},
    {"xpu_runtime", SPAN_RUNTIME_CALL},
    {"privateuse1_runtime", SPAN_RUNTIME_CALL},
    {"privateuse1_driver", SPAN_RUNTIME_CALL},
    {"kernel", SPAN_KERNEL},
    {"Kernel", SPAN_KERNEL},
    {"kernel_dispatch", SPAN_KERNEL},
    {"mtia_ccp_events", SPAN_KERNEL},
    {"memory_copy", SPAN_COPY},
    {"gpu_memcpy", SPAN_COPY},
    {"Memcpy", SPAN_COPY},
    {"gpu_memset", SPAN_MEMSET},
    {"Memset", SPAN_MEMSET},
    {"gpu_user_annotation", SPAN_DEVICE_MARKER},
    {"cuda_sync", SPAN_DEVICE_MARKER},
    {"cuda_event", SPAN_DEVICE_MARKER},
    {"cuda_profiler_range", SPAN_DEVICE_MARKER},
    {"graph_host_node", SPAN_DEVICE_MARKER},
    {"graph_event_node", SPAN_DEVICE_MARKER},
};

enum span_kind vocabulary_kind_of_category(struct text name, struct text category) {
    if (text_is(category, "Operator") && text_starts_with(name, TEXT(STEP_PREFIX))) {
        return SPAN_ANNOTATION;
    }
    if (text_is(category, "mtia_ccp_events") && text_starts_with(name, TEXT("event_"))) {
        return SPAN_DEVICE_MARKER;
    }
    if (text_is(category, "mtia_ccp_events") && text_is(name, "dma_request")) {
        return SPAN_COPY;
    }
    for (size_t index = 0; index < COUNT_OF(categories); index++) {
        if (text_is(category, categories[index].category)) {
            return categories[index].kind;
        }
    }
    return SPAN_PLAIN;
}

// The spans of compilers and toolkits, which have exact names. NULL stands for any.
static const struct {
    const char *category, *name;
    uint32_t traits;
    bool is_prefix; // of the name
} exact_terms[] = {
    {BUILD_COMMAND_CATEGORY, NULL, TRAIT_BUILD_COMMAND},
    // Bazel
    {"action processing", NULL, TRAIT_BUILD_ACTION},
    {"critical path component", NULL, TRAIT_ON_BUILD_CHAIN},
    // clang
    {NULL, INCLUDE_CATEGORY, TRAIT_PARSES_HEADER},
    {NULL, "InstantiateClass", TRAIT_INSTANTIATES},
    {NULL, "InstantiateFunction", TRAIT_INSTANTIATES},
    {NULL, "OptFunction", TRAIT_COMPILES_FUNCTION},
    {NULL, "CodeGen Function", TRAIT_COMPILES_FUNCTION},
    {NULL, "PassManager<Function>", TRAIT_COMPILES_FUNCTION},
    {NULL, "PassManager<llvm::Function>", TRAIT_COMPILES_FUNCTION},
    {NULL, "DebugType", TRAIT_DESCRIBES_TYPE},
    {NULL, "Backend", TRAIT_BACK_END},
    // rustc, from code generation to linking
    {"GenericActivity", "LLVM_", TRAIT_BACK_END, .is_prefix = true},
    {"GenericActivity", "codegen_module", TRAIT_BACK_END, .is_prefix = true},
    {"GenericActivity", "finish_ongoing_codegen", TRAIT_BACK_END, .is_prefix = true},
    {"GenericActivity", "link", TRAIT_BACK_END, .is_prefix = true},
    {"GenericActivity", "run_linker", TRAIT_BACK_END, .is_prefix = true},
    {"LLVM Pass", NULL, TRAIT_BACK_END},
    // kui
    {NULL, "handler", TRAIT_HANDLES_EVENT},
    {"kui", "build", TRAIT_TOOLKIT_PHASE},
    {"kui", "layout", TRAIT_TOOLKIT_PHASE},
    {"kui", "emit", TRAIT_TOOLKIT_PHASE},
    {"kui", "devtools", TRAIT_TOOLKIT_PHASE},
};

static uint32_t look_up_exactly(struct text name, struct text category) {
    for (size_t index = 0; index < COUNT_OF(exact_terms); index++) {
        const char *term = exact_terms[index].name;
        if ((!exact_terms[index].category || text_is(category, exact_terms[index].category)) &&
            (!term || (exact_terms[index].is_prefix ? text_starts_with(name, text_of(term))
                                                    : text_is(name, term)))) {
            return exact_terms[index].traits;
        }
    }
    return NO_TRAITS;
}

void vocabulary_mark_labels(struct trace *trace) {
    ARRAY_EACH (struct label, label, trace->labels) {
        struct text name = trace_text(trace, label->name);
        label->traits = vocabulary_traits(name, label->kind) |
                        look_up_exactly(name, trace_text(trace, label->category));
        mark_owner(trace, label);
        methods_mark_label(label, name);
        chores_mark_label(label, name);
        xla_mark_label(label, name, trace_text(trace, label->category));
        if (label->purpose == PURPOSE_NONE && vocabulary_sleeps(name, label->kind)) {
            label->purpose = PURPOSE_SLEEPS;
        }
    }
    // Files spell ids as "7", "GPU 7" or "stream 7".
    ARRAY_EACH (struct process, process, trace->processes) {
        process->number = parse_count(after_last(trace_text(trace, process->id), ' '));
    }
    ARRAY_EACH (struct track, track, trace->tracks) {
        track->number = parse_count(after_last(trace_text(trace, track->id), ' '));
    }
    mark_inputs(trace);
    mark_call_stacks(trace);
}

const char *vocabulary_device_noun(struct text device) {
    static const char *const nouns[] = {"TPU", "MTIA", "NPU", "XPU"};
    for (size_t index = 0; index < COUNT_OF(nouns); index++) {
        if (text_find(device, text_of(nouns[index]))) {
            return nouns[index];
        }
    }
    return "GPU";
}

enum operation vocabulary_operation(struct text name) {
    return (enum operation)LOOK_UP(operations, name);
}

struct text vocabulary_collective_of_kernel(struct text name) {
    const char *marker = text_find(name, TEXT("Kernel_"));
    const char *start = marker ? marker + strlen("Kernel_") : name.bytes;
    const char *unnamed = text_find(name, TEXT("(anonymous namespace)::"));
    if (!marker && unnamed && unnamed == start + strcspn(start, "(<")) {
        start = unnamed + strlen("(anonymous namespace)::");
    }
    start += strncmp(start, "void ", strlen("void ")) == 0 ? strlen("void ") : 0;
    size_t length = strcspn(start, marker ? "_(<" : "(<");
    return length > 0 ? (struct text){start, length} : name;
}

// The tensors and the group come first, and are recorded as empty.
int64_t vocabulary_peer(struct text name, struct text inputs) {
    struct text before = TEXT("[\"\", \"\", \"");
    if ((!text_is(name, "c10d::send") && !text_is(name, "c10d::recv_")) ||
        !text_starts_with(inputs, before)) {
        return UNKNOWN;
    }
    struct text rest = text_from(inputs, before.length);
    const char *end = text_find(rest, TEXT("\""));
    return end ? parse_count(text_between(rest.bytes, end)) : UNKNOWN;
}

int64_t vocabulary_element_size(struct text type) {
    static const struct {
        const char *name;
        int64_t size;
    } types[] = {{"Float", 4}, {"BFloat16", 2}, {"Half", 2},         {"Double", 8},
                 {"Long", 8},  {"Int", 4},      {"Short", 2},        {"Byte", 1},
                 {"Char", 1},  {"Bool", 1},     {"ComplexFloat", 8}, {"ComplexDouble", 16}};
    for (size_t index = 0; index < COUNT_OF(types); index++) {
        if (text_is(type, types[index].name)) {
            return types[index].size;
        }
    }
    return text_starts_with(type, TEXT("Float8")) ? 1 : 0;
}

bool vocabulary_is_system_header(struct text path) {
    return HOLDS_ANY(path, "/usr/include/", "/usr/lib/", "/usr/local/include/", "/Program Files",
                     "/include/c++/", ".sdk/");
}

bool vocabulary_announces_counter(struct text start) {
    static const char *const words[] = {"step",  "iter",  "iteration", "epoch",
                                        "frame", "batch", "seq",       "op_id"};
    size_t end = start.length;
    while (end > 0 && start.bytes[end - 1] && strchr(" _-=:([", start.bytes[end - 1])) {
        end--;
    }
    for (size_t index = 0; index < COUNT_OF(words); index++) {
        size_t length = strlen(words[index]);
        const char *word = start.bytes + end - (length <= end ? length : 0);
        if (length <= end && strncasecmp(word, words[index], length) == 0 &&
            (length == end || !isalpha((unsigned char)word[-1]) || isupper((unsigned char)*word))) {
            return true;
        }
    }
    return false;
}

static int64_t element_bytes(struct text type) {
    static const struct {
        int64_t bytes;
        const char *names[10];
    } sizes[] = {
        {1, {"u8", "i8", "bool", "f8", "signed char", "unsigned char"}},
        {2, {"u16", "i16", "f16", "bf16", "short int", "c10::Half", "c10::BFloat16"}},
        {4, {"u32", "i32", "f32", "int", "float"}},
        {8, {"u64", "i64", "f64", "long", "long int", "double"}},
    };
    type = text_trim(type);
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
        for (const char *const *name = sizes[size].names; *name; name++) {
            if (strlen(*name) == type.length && strncasecmp(*name, type.bytes, type.length) == 0) {
                return sizes[size].bytes;
            }
        }
    }
    return UNKNOWN;
}

int64_t tensor_dense_bytes(const int64_t *sizes, size_t count, struct text type) {
    int64_t bytes = element_bytes(type);
    for (size_t index = 0; index < count && bytes != UNKNOWN; index++) {
        if (sizes[index] < 0 || __builtin_mul_overflow(bytes, sizes[index], &bytes)) {
            return UNKNOWN;
        }
    }
    return bytes;
}
