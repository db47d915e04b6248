// Each source is judged by crossing what it promises with what it holds. The trace gets the weakest
// level of the sources that have or promise the evidence, and then no better than its health.
#include "questions/common/coverage.h"

#include "base/map.h"
#include "read/formats.h"

static const struct evidence_type {
    const char *if_present, *if_absent;
    bool needs_promise; // without one, nothing shows that some was not left out
} evidence_types[EVIDENCE_COUNT] = {
    [EVIDENCE_HOST_TIME] = {"Spans were recorded on the host.",
                            "The trace has no spans on the host."},
    [EVIDENCE_DEVICE_TIME] = {"Work was timed on the device.",
                              "The trace has no kernels, copies or GPU zones."},
    [EVIDENCE_OPERATIONS] = {"A framework's operators were recorded.",
                             "The trace has no framework operators."},
    [EVIDENCE_TENSORS] = {"Tensors were recorded, with their shapes and identities.",
                          "The trace describes no tensors.", true},
    [EVIDENCE_LOGICAL_MEMORY] = {"Allocations and frees were recorded.",
                                 "The trace has no allocations."},
    [EVIDENCE_PHYSICAL_MEMORY] = {"Physical memory was sampled.",
                                  "The trace has no samples of physical memory.", true},
    [EVIDENCE_GRADIENTS] = {"The state of each gradient was recorded.",
                            "The trace has no gradient states.", true},
    [EVIDENCE_FRAMES] = {"Frames or steps were marked.", "The trace has no frames or steps."},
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
        bool has_kind[SPAN_KIND_COUNT] = {0};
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
    ARRAY_EACH (const struct allocation, event, trace->allocations) {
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
}

static struct holdings *find_holdings(const struct trace *trace) {
    const struct measurement_tables *tables = &trace->measurements;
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

static struct evidence_coverage partial(const char *reason, const char *remedy) {
    return (struct evidence_coverage){.level = LEVEL_PARTIAL, .reason = reason, .remedy = remedy};
}

static struct evidence_coverage invalid(const char *reason, const char *remedy) {
    return (struct evidence_coverage){.level = LEVEL_INVALID, .reason = reason, .remedy = remedy};
}

static struct evidence_coverage judge_present(const struct holdings *source, enum evidence kind,
                                              enum promise promise, const struct format *recorder) {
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
    if (promise == PROMISE_UNSTATED && kind == EVIDENCE_LOGICAL_MEMORY && source->lacks_totals) {
        return partial("What was allocated before the recording is unknown.",
                       recorder->how_to_promise);
    }
    if (promise == PROMISE_PARTIAL || (promise == PROMISE_UNSTATED && type->needs_promise)) {
        return partial("Some was recorded, but the program does not promise that it is all.",
                       recorder->how_to_promise);
    }
    return (struct evidence_coverage){.level = LEVEL_COMPLETE, .reason = type->if_present};
}

static bool has_gradient_issue(const struct health *health) {
    for (size_t index = 0; index < health->own_issues.count; index++) {
        if (health->own_issues.items[index].type->concerns_gradients) {
            return true;
        }
    }
    return false;
}

static struct evidence_coverage judge_sources(const struct trace *trace,
                                              const struct holdings *sources, enum evidence kind) {
    const struct evidence_type *type = &evidence_types[kind];
    const struct format *recorder = format_of_recorder(trace);
    const char *remedy = format_remedy(recorder, kind);
    struct evidence_coverage weakest = {
        .level = LEVEL_UNAVAILABLE, .reason = type->if_absent, .remedy = remedy};
    for (size_t index = 0; index < trace->sources.count; index++) {
        enum promise promise = trace->sources.items[index].promises[kind];
        if (!sources[index].has[kind] && promise != PROMISE_COMPLETE) {
            continue;
        }
        struct evidence_coverage own =
            sources[index].has[kind]
                ? judge_present(&sources[index], kind, promise, recorder)
                : invalid("The program promised all of it, but none was recorded.", remedy);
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
    if (health->issues[ISSUE_CORRUPT_DATA].count > 0 ||
        health->issues[ISSUE_SEQUENCE_REGRESSION].count > 0) {
        fault = "It was recorded, but the file is corrupt.";
    } else if (kind == EVIDENCE_GRADIENTS && has_gradient_issue(health)) {
        fault = "The gradients break the run's contract.";
    } else if (kind != EVIDENCE_PHYSICAL_MEMORY && health_level(health) == LEVEL_INVALID) {
        fault = "It was recorded, but the run breaks the rules of its format.";
    }
    if (fault) {
        return invalid(fault, remedy);
    }
    if (health_count_types(health, SEVERITY_LOSS) > 0) {
        return partial(health->issues[ISSUE_CAPTURE_FAILED].count > 0
                           ? "It was recorded only until the run failed."
                           : "It was recorded, but the trace has lost data.",
                       remedy);
    }
    return coverage;
}

struct coverage coverage_compute(const struct trace *trace) {
    struct coverage coverage = {.trace = trace};
    struct holdings *sources = find_holdings(trace);
    for (enum evidence kind = 0; kind < EVIDENCE_COUNT; kind++) {
        coverage.kinds[kind] =
            apply_health(&trace->health, kind, judge_sources(trace, sources, kind));
    }
    return coverage;
}
