// Each source is judged by crossing what it promises with what it holds. The trace gets the weakest
// level of the sources that have or promise the evidence, and then no better than its health.
#include "analyse/coverage.h"

#include "base/map.h"

enum recorder {
    PYTORCH,
    LIBWEFT,
    CANDLE_GRAPH,
    NSIGHT,
    ROCPROF,
    OTHER_RECORDER,
    RECORDER_COUNT,
};

#define IN_PYTORCH_CPU "In PyTorch, add ProfilerActivity.CPU to the activities."
#define RECORD_EVENTS(kind) "Have candle-graph record " kind " events."

static const struct evidence_type {
    const char *kind;
    const char *if_present, *if_absent;
    const char *remedies[RECORDER_COUNT];
    bool needs_promise; // without one, nothing shows that some was not left out
} evidence_types[EVIDENCE_COUNT] = {
    [EVIDENCE_HOST_TIME] = {"host_time",
                            "Spans were recorded on the host.",
                            "The trace has no spans on the host.",
                            {IN_PYTORCH_CPU, "With libweft, use WEFT_ZONE.",
                             RECORD_EVENTS("span_start and span_end")}},
    [EVIDENCE_DEVICE_TIME] = {"device_time",
                              "Work was timed on the device.",
                              "The trace has no kernels, copies or GPU zones.",
                              {"In PyTorch, add ProfilerActivity.CUDA to the activities.",
                               "With libweft, record GPU zones, or use weft record --cuda.",
                               RECORD_EVENTS("device_interval"), "Give nsys profile --trace=cuda.",
                               "Give rocprofv3 --kernel-trace.",
                               "Turn on GPU tracing in the profiler that wrote it, or use weft "
                               "record --cuda."}},
    [EVIDENCE_OPERATIONS] = {"operations",
                             "A framework's operators were recorded.",
                             "The trace has no framework operators.",
                             {IN_PYTORCH_CPU, "With libweft, use WEFT_OPERATION.",
                              RECORD_EVENTS("op")}},
    [EVIDENCE_TENSORS] = {"tensors",
                          "Tensors were recorded, with their shapes and identities.",
                          "The trace describes no tensors.",
                          {"In PyTorch, pass record_shapes=True.",
                           "With libweft, use WEFT_READS and WEFT_WRITES.",
                           RECORD_EVENTS("tensor")},
                          true},
    [EVIDENCE_LOGICAL_MEMORY] = {"logical_memory",
                                 "Allocations and frees were recorded.",
                                 "The trace has no allocations.",
                                 {"In PyTorch, pass profile_memory=True.",
                                  "With libweft, use WEFT_ALLOCATE and WEFT_FREE.",
                                  RECORD_EVENTS("memory")}},
    [EVIDENCE_PHYSICAL_MEMORY] = {"physical_memory",
                                  "Physical memory was sampled.",
                                  "The trace has no samples of physical memory.",
                                  {NULL, "With libweft, use WEFT_PHYSICAL_MEMORY.",
                                   RECORD_EVENTS("device_memory")},
                                  true},
    [EVIDENCE_GRADIENTS] = {"gradients",
                            "The state of each gradient was recorded.",
                            "The trace has no gradient states.",
                            {NULL, "With libweft, use WEFT_GRADIENT.", RECORD_EVENTS("gradient")},
                            true},
    [EVIDENCE_FRAMES] = {"frames",
                         "Frames or steps were marked.",
                         "The trace has no frames or steps.",
                         {"In PyTorch, give the profiler a schedule and call its step().",
                          "With libweft, use WEFT_FRAME_BEGIN.", "Mark one span as measured."}},
};

struct holdings {
    bool has[EVIDENCE_COUNT];
    bool has_tensor_identities;
    bool missed_allocations, has_unseen_allocations, lacks_totals; // of some allocator
};

enum level level_weaker(enum level left, enum level right) {
    static const int strengths[] = {
        [LEVEL_INVALID] = 0, [LEVEL_UNAVAILABLE] = 1, [LEVEL_PARTIAL] = 2, [LEVEL_COMPLETE] = 3};
    return strengths[right] < strengths[left] ? right : left;
}

static void find_spans(const struct trace *trace, struct holdings *sources) {
    for (uint32_t index = 0; index < trace->tracks.count; index++) {
        const struct track *track = &trace->tracks.items[index];
        bool has_kind[SPAN_DEVICE_MARKER + 1] = {0};
        for (uint32_t span = 0; span < track->span_count; span++) {
            has_kind[trace_span_label(trace, track->first_span + span)->kind] = true;
        }
        bool *has = sources[trace_track_process(trace, index)->source].has;
        for (enum span_kind kind = 0; kind < COUNT_OF(has_kind); kind++) {
            has[EVIDENCE_HOST_TIME] |= has_kind[kind] && span_kind_side(kind) == SIDE_HOST;
            has[EVIDENCE_DEVICE_TIME] |= has_kind[kind] && span_kind_is_device_work(kind);
        }
        has[EVIDENCE_OPERATIONS] |= has_kind[SPAN_OPERATOR];
    }
}

// An allocator's first event tells whether it was empty before, and a later total that is
// above the sum of its events tells of allocations that were not recorded.
static void find_allocations(const struct trace *trace, struct holdings *sources) {
    struct map seen = {0};
    ARRAY(int64_t) sums = {0};
    for (size_t index = 0; index < trace->allocations.count; index++) {
        const struct allocation *event = &trace->allocations.items[index];
        uint32_t process = trace->tracks.items[event->track].process;
        uint32_t *first = map_at(&seen, process, event->device);
        struct holdings *source = &sources[trace->processes.items[process].source];
        if (*first == NO_INDEX) {
            source->has[EVIDENCE_LOGICAL_MEMORY] = true;
            source->lacks_totals |= event->allocated_bytes == UNKNOWN;
            source->missed_allocations |=
                event->allocated_bytes != UNKNOWN && event->allocated_bytes != event->bytes;
            *first = (uint32_t)sums.count;
            array_push(sums, 0);
        }
        sums.items[*first] = add_saturating(sums.items[*first], event->bytes);
        source->has_unseen_allocations |= event->allocated_bytes > sums.items[*first];
    }
    array_free(sums);
    map_free(&seen);
}

static struct holdings *find_holdings(const struct trace *trace) {
    const struct evidence_tables *tables = &trace->evidence;
    struct holdings *sources = memory_allocate(trace->sources.count, sizeof *sources);
    find_spans(trace, sources);
    find_allocations(trace, sources);
    for (size_t index = 0; index < trace->sources.count; index++) {
        sources[index].has[EVIDENCE_TENSORS] = trace->sources.items[index].has_tensor_shapes;
    }
    for (size_t index = 0; index < tables->tensors.count; index++) {
        sources[tables->tensors.items[index].place.source].has_tensor_identities = true;
    }
    for (size_t index = 0; index < tables->memory_samples.count; index++) {
        sources[tables->memory_samples.items[index].source].has[EVIDENCE_PHYSICAL_MEMORY] = true;
    }
    for (size_t index = 0; index < tables->gradients.count; index++) {
        sources[tables->gradients.items[index].place.source].has[EVIDENCE_GRADIENTS] = true;
    }
    sources[0].has[EVIDENCE_FRAMES] = trace->steps.count + trace->framing.frames.count > 0;
    return sources;
}

// Where its recorder has no remedy, a program is told how libweft does it.
static enum recorder find_recorder(const struct trace *trace) {
    enum recorder recorder = OTHER_RECORDER;
    for (size_t index = 0; index < trace->sources.count; index++) {
        const char *format = trace->sources.items[index].format;
        if (strstr(format, "candle-graph") || strstr(format, "weft")) {
            return strstr(format, "weft") ? LIBWEFT : CANDLE_GRAPH;
        }
        recorder = strstr(format, "PyTorch")  ? PYTORCH
                   : strstr(format, "Nsight") ? NSIGHT
                   : strstr(format, "rocpd")  ? ROCPROF
                                              : recorder;
    }
    // A file that was cut or converted may have lost PyTorch's members, but not its operators.
    for (size_t index = 0; index < trace->labels.count && recorder == OTHER_RECORDER; index++) {
        recorder = trace->labels.items[index].kind == SPAN_OPERATOR ? PYTORCH : recorder;
    }
    return recorder;
}

static struct evidence_coverage partial(const char *reason, const char *remedy) {
    return (struct evidence_coverage){NULL, LEVEL_PARTIAL, reason, remedy};
}

static struct evidence_coverage judge_present(const struct holdings *source, enum evidence kind,
                                              enum promise promise, enum recorder recorder) {
    const struct evidence_type *type = &evidence_types[kind];
    if (kind == EVIDENCE_TENSORS && !source->has_tensor_identities) {
        return partial("Operators have input shapes, but no outputs or identities.", NULL);
    }
    if (kind == EVIDENCE_LOGICAL_MEMORY && source->missed_allocations) {
        return partial("What was allocated before the recording is not itemised.",
                       "Start recording before the model is loaded.");
    }
    if (kind == EVIDENCE_LOGICAL_MEMORY && source->has_unseen_allocations) {
        return partial("Some allocations appear only in the allocator's totals.",
                       "Record every thread that allocates.");
    }
    const char *how_to_promise =
        recorder == CANDLE_GRAPH
            ? "If it is all there, declare it complete in the capture contract."
        : recorder == LIBWEFT ? "If it is all there, say so with weft_promise."
                              : NULL;
    if (promise == PROMISE_UNSTATED && kind == EVIDENCE_LOGICAL_MEMORY && source->lacks_totals) {
        return partial("What was allocated before the recording is unknown.", how_to_promise);
    }
    if (promise == PROMISE_PARTIAL || (promise == PROMISE_UNSTATED && type->needs_promise)) {
        return partial("Some was recorded, but the program does not promise that it is all.",
                       how_to_promise);
    }
    return (struct evidence_coverage){NULL, LEVEL_COMPLETE, type->if_present};
}

static bool has_issue_between(const struct health *health, enum issue first, enum issue last) {
    for (enum issue issue = first; issue <= last; issue++) {
        if (health->issues[issue].count > 0) {
            return true;
        }
    }
    return false;
}

static struct evidence_coverage judge_sources(const struct trace *trace,
                                              const struct holdings *sources, enum evidence kind) {
    const struct evidence_type *type = &evidence_types[kind];
    enum recorder recorder = find_recorder(trace);
    const char *remedy = type->remedies[type->remedies[recorder] ? recorder : LIBWEFT];
    struct evidence_coverage weakest = {NULL, LEVEL_UNAVAILABLE, type->if_absent, remedy};
    for (size_t index = 0; index < trace->sources.count; index++) {
        enum promise promise = trace->sources.items[index].promises[kind];
        if (!sources[index].has[kind] && promise != PROMISE_COMPLETE) {
            continue;
        }
        struct evidence_coverage own =
            sources[index].has[kind]
                ? judge_present(&sources[index], kind, promise, recorder)
                : (struct evidence_coverage){
                      NULL, LEVEL_INVALID, "The program promised all of it, but none was recorded.",
                      remedy};
        if (weakest.level == LEVEL_UNAVAILABLE ||
            level_weaker(weakest.level, own.level) != weakest.level) {
            weakest = own;
        }
    }
    return weakest;
}

// Physical samples belong to no span, so a broken structure leaves them standing.
static struct evidence_coverage apply_health(const struct health *health, enum evidence kind,
                                             struct evidence_coverage coverage) {
    const char *remedy = "Follow the remedies of the trace's issues.";
    if (coverage.level == LEVEL_UNAVAILABLE && kind == EVIDENCE_DEVICE_TIME &&
        health->issues[ISSUE_UNKNOWN_DEVICE].count > 0) {
        coverage.reason = "The trace has a device whose rows weft does not understand.";
        coverage.remedy = issue_types[ISSUE_UNKNOWN_DEVICE].remedy;
    } else if (coverage.level == LEVEL_UNAVAILABLE && kind == EVIDENCE_DEVICE_TIME &&
               health->issues[ISSUE_TRUNCATED_FILE].count > 0) {
        coverage.reason = "There is no GPU work before the cut, but there may have been after it.";
        coverage.remedy = issue_types[ISSUE_TRUNCATED_FILE].remedy;
    }
    if (coverage.level == LEVEL_UNAVAILABLE || coverage.level == LEVEL_INVALID) {
        return coverage;
    }
    const char *fault = NULL;
    if (has_issue_between(health, ISSUE_CORRUPT_DATA, ISSUE_SEQUENCE_REGRESSION)) {
        fault = "It was recorded, but the file is corrupt.";
    } else if (kind == EVIDENCE_GRADIENTS &&
               has_issue_between(health, ISSUE_GRADIENT_STATE_NORM_INCONSISTENT,
                                 ISSUE_GRADIENT_CONDITIONAL_FAMILY_BELOW_MINIMUM)) {
        fault = "The gradients break the run's contract.";
    } else if (kind != EVIDENCE_PHYSICAL_MEMORY && health_level(health) == LEVEL_INVALID) {
        fault = "It was recorded, but the run breaks the rules of its format.";
    }
    if (fault) {
        return (struct evidence_coverage){NULL, LEVEL_INVALID, fault, remedy};
    }
    if (has_issue_between(health, ISSUE_CAPTURE_FAILED, ISSUE_KERNEL_ENCLOSES_KERNEL - 1)) {
        return partial(health->issues[ISSUE_CAPTURE_FAILED].count > 0
                           ? "It was recorded only until the run failed."
                           : "It was recorded, but the trace has lost data.",
                       remedy);
    }
    return coverage;
}

struct coverage coverage_compute(const struct trace *trace) {
    const struct evidence_tables *tables = &trace->evidence;
    struct coverage coverage = {
        .counts = {(int64_t)tables->tensors.count, (int64_t)tables->tensor_uses.count,
                   (int64_t)trace->allocations.count, (int64_t)tables->memory_samples.count,
                   (int64_t)tables->observations.count, (int64_t)tables->gradients.count,
                   (int64_t)tables->families.count, (int64_t)tables->totals.count}};
    struct holdings *sources = find_holdings(trace);
    for (enum evidence kind = 0; kind < EVIDENCE_COUNT; kind++) {
        coverage.kinds[kind] =
            apply_health(&trace->health, kind, judge_sources(trace, sources, kind));
        coverage.kinds[kind].kind = evidence_types[kind].kind;
    }
    memory_free(sources);
    return coverage;
}
