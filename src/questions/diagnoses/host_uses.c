// Gives each part its use. Purposes decide first. Of the rest, a long stretch without a launch is
// other code, a sync is one if it lies between launches of its step, and what remains is launching.
#include "questions/common/spread.h"
#include "questions/diagnoses/host_time.h"
#include "questions/waits/waits.h"

// A stretch without a launch is long if it is this many times the usual one, within these limits.
#define LULL_RATIO 10
#define SHORTEST_LULL_NS (200 * MICROSECOND)
#define SURE_LULL_NS MILLISECOND
// The framework's own code stalls if one stretch of it takes this part of a step.
#define STALL_SHARE 0.05

// Shorter copies cost little but their sync. Whoever downloads mostly needs the result at once, so
// there the copy must be longer to be the cause.
#define SHORTEST_UPLOAD_NS (30 * MICROSECOND)
#define SHORTEST_DOWNLOAD_NS MILLISECOND

// Between two syncs of a loop that reads values one by one, there are only a few brief kernels.
#define MOST_LAUNCHES_FOR_VALUE 6
#define LONGEST_WORK_FOR_VALUE_NS (20 * MICROSECOND)

// The host's parts of one process, or of one step of it.
struct part_range {
    size_t first, end;
};

static enum host_use use_of_purpose(enum purpose purpose) {
    switch (purpose) {
    case PURPOSE_LOADS_DATA:
    case PURPOSE_LOADS_IN_PROCESS:
    case PURPOSE_AWAITS_WORKERS:
        return USE_LOADING;
    case PURPOSE_COMPILES:
        return USE_COMPILING;
    case PURPOSE_COLLECTS_GARBAGE:
    case PURPOSE_CALLS_COLLECTOR:
        return USE_COLLECTING;
    case PURPOSE_ALLOCATES:
    case PURPOSE_FREES:
    case PURPOSE_EMPTIES_CACHE:
        return USE_ALLOCATING;
    case PURPOSE_PROFILES:
        return USE_PROFILING;
    default:
        return USE_NONE;
    }
}

// The call that may block around a part of the host, or NO_INDEX.
static uint32_t blocking_call(const struct host_time *host, size_t part) {
    return waits_find_call(host->trace, host->parts[part].span);
}

// The first work that the part's call queued, or NO_INDEX.
static uint32_t work_of(const struct host_time *host, size_t part) {
    const struct label *label = host_part_label(host, part);
    if (!label || label->kind == SPAN_OPERATOR) {
        return NO_INDEX;
    }
    uint32_t work = map_get(&host->work_of_call, host->parts[part].span, 0);
    return work != NO_INDEX ? work : map_get(&host->work_of_call, blocking_call(host, part), 0);
}

static bool launches(const struct host_time *host, size_t part) {
    return host_part_has(host, part, TRAIT_LAUNCHES_KERNEL | TRAIT_LAUNCHES_GRAPH) ||
           work_of(host, part) != NO_INDEX;
}

bool host_part_syncs(const struct host_time *host, size_t part) {
    uint32_t call = blocking_call(host, part);
    if (call == NO_INDEX) {
        return host->parts[part].kind == PART_WAIT && host_part_has(host, part, TRAIT_POLLS_DEVICE);
    }
    uint32_t work = work_of(host, part);
    return trace_span_label(host->trace, call)->traits & TRAIT_WAITS_FOR_DEVICE ||
           (work != NO_INDEX && host_part_purpose(host, work) == PURPOSE_PAGEABLE_DOWNLOAD);
}

static enum host_use use_of_work(const struct host_time *host, size_t part) {
    enum purpose purpose = host_part_purpose(host, part);
    int64_t duration_ns = host->parts[part].duration_ns;
    if (host->workload->purposes[part] == PURPOSE_COMPILES) {
        return USE_COMPILING;
    }
    return (purpose == PURPOSE_PAGEABLE_UPLOAD && duration_ns >= SHORTEST_UPLOAD_NS) ||
                   (purpose == PURPOSE_PAGEABLE_DOWNLOAD && duration_ns >= SHORTEST_DOWNLOAD_NS)
               ? USE_COPYING
               : USE_NONE;
}

static enum host_use use_of_host(const struct host_time *host, size_t part) {
    if (host->parts[part].kind == PART_TRANSFER || host->parts[part].is_backpressure) {
        return USE_NONE;
    }
    enum host_use outer = use_of_purpose(host->workload->purposes[part]);
    enum host_use own = use_of_purpose(host_part_purpose(host, part));
    // A loader that also copies its batch may only be waiting for the step before.
    if (outer != USE_NONE && (outer != USE_LOADING || blocking_call(host, part) == NO_INDEX)) {
        return outer == USE_LOADING && own != USE_NONE ? own : outer;
    }
    if (own != USE_NONE) {
        return own;
    }
    if (host->parts[part].kind == PART_WAIT) {
        // On an idle device, an asynchronous copy may end within its call without blocking it.
        return host_part_has(host, part, TRAIT_REQUESTS_COPY) && !host_part_syncs(host, part)
                   ? USE_LAUNCHING
                   : USE_NONE;
    }
    // A call into the runtime that takes this long is setting something up.
    const struct label *label = host_part_label(host, part);
    bool is_slow_call =
        label && label->kind == SPAN_RUNTIME_CALL && host->parts[part].duration_ns >= SURE_LULL_NS;
    return is_slow_call || host_part_syncs(host, part) ||
                   host_part_has(host, part, TRAIT_LAUNCHES_GRAPH)
               ? USE_NONE
               : USE_LAUNCHING;
}

// The call of a pageable copy, and the sync that comes straight after it.
static void mark_copies(struct host_time *host, struct part_range range) {
    int64_t copied_ns = UNKNOWN;
    uint32_t sync = NO_INDEX;
    for (size_t part = range.first; part < range.end; part++) {
        const struct replay_part *item = &host->parts[part];
        uint32_t work = work_of(host, part);
        if (work != NO_INDEX) {
            bool copies = host->uses[work] == USE_COPYING;
            copied_ns = copies ? item->start_ns + item->duration_ns : UNKNOWN;
            host->uses[part] = copies ? USE_COPYING : host->uses[part];
        } else if (host->uses[part] == USE_NONE && host_part_syncs(host, part)) {
            if (copied_ns != UNKNOWN && item->start_ns - copied_ns < SHORTEST_LULL_NS) {
                sync = blocking_call(host, part);
            }
            copied_ns = UNKNOWN;
            if (sync != NO_INDEX && sync == blocking_call(host, part)) {
                host->uses[part] = USE_COPYING;
            }
        }
    }
}

// Where the model runs on the host, its operators stand for launches.
static bool ends_lull(const struct host_time *host, size_t part) {
    return host->has_launches ? launches(host, part)
                              : host->workload->owners[part].operator_span != NO_INDEX;
}

// Whether a forward pass lies closer around the span than any function of the user's.
static bool is_in_framework_pass(const struct trace *trace, uint32_t span) {
    for (int layer = 0; span != NO_INDEX && layer < MOST_CLIMBED_LAYERS;
         layer++, span = trace->spans.parent[span]) {
        const struct label *label = trace_span_label(trace, span);
        if (label->traits & TRAIT_USER_CODE || label->phase == PHASE_FORWARD) {
            return !(label->traits & TRAIT_USER_CODE);
        }
    }
    return false;
}

// A thread that stands still in the backward pass mostly waits for another.
static bool stalls(const struct host_time *host, size_t part) {
    int64_t duration_ns = host->parts[part].duration_ns;
    return duration_ns >= SURE_LULL_NS &&
           share_of(duration_ns, host->workload->step_ns) >= STALL_SHARE &&
           (host->workload->owners[part].phase != PHASE_BACKWARD ||
            host_part_has(host, part, TRAIT_USER_CODE) ||
            host_part_purpose(host, part) == PURPOSE_SLEEPS);
}

// Whether the part would be other code if it lay in a long lull. The framework also has lulls,
// as when an optimizer gathers its tensors, and those count only if they stall.
static bool may_be_other_code(const struct host_time *host, const struct map *launching_operators,
                              size_t part) {
    const struct owners *owners = &host->workload->owners[part];
    const struct label *label = host_part_label(host, part);
    if (host->uses[part] != USE_LAUNCHING || host->parts[part].kind != PART_HOST ||
        owners->phase == PHASE_COMMUNICATION || (label && label->kind == SPAN_RUNTIME_CALL) ||
        host_part_has(host, part, TRAIT_HOST_COLLECTIVE | TRAIT_SENDS | TRAIT_RECEIVES)) {
        return false;
    }
    bool is_framework = (owners->phase != PHASE_OTHER && owners->phase != PHASE_FORWARD) ||
                        map_get(launching_operators, owners->operator_span, 0) != NO_INDEX ||
                        is_in_framework_pass(host->trace, host->parts[part].span);
    return !is_framework || stalls(host, part);
}

static int64_t find_shortest_lull(const struct host_time *host, struct part_range range) {
    ARRAY(int64_t) gaps_ns = {0};
    int64_t gap_ns = 0;
    for (size_t part = range.first; part < range.end; part++) {
        if (!ends_lull(host, part)) {
            gap_ns += host->uses[part] == USE_LAUNCHING ? host->parts[part].duration_ns : 0;
        } else if (gap_ns > 0) {
            array_push(gaps_ns, gap_ns);
            gap_ns = 0;
        }
    }
    int64_t usual_ns = gaps_ns.count > 0 && host->has_launches
                           ? spread_measure(gaps_ns.items, gaps_ns.count).p50_ns
                           : SURE_LULL_NS;
    array_free(gaps_ns);
    return larger(smaller(usual_ns, SURE_LULL_NS / LULL_RATIO) * LULL_RATIO, SHORTEST_LULL_NS);
}

static void mark_lulls(struct host_time *host, const struct map *launching_operators,
                       struct part_range range) {
    int64_t shortest_ns = find_shortest_lull(host, range);
    int64_t lull_ns = 0;
    index_array lull = {0};
    for (size_t part = range.first; part <= range.end; part++) {
        if (part == range.end || ends_lull(host, part)) {
            for (size_t index = 0; index < lull.count && lull_ns >= shortest_ns; index++) {
                host->uses[lull.items[index]] = USE_OTHER_CODE;
            }
            lull.count = 0;
            lull_ns = 0;
        } else if (may_be_other_code(host, launching_operators, part)) {
            array_push(lull, (uint32_t)part);
            lull_ns += host->parts[part].duration_ns;
        }
    }
    array_free(lull);
}

// Marks the syncs after the step's first launch and before its last. The last may be a copy that
// is itself a sync.
static void mark_syncs_of_step(struct host_time *host, struct part_range step) {
    while (step.first < step.end && !launches(host, step.first)) {
        step.first++;
    }
    while (step.first < step.end && !launches(host, step.end - 1)) {
        step.end--;
    }
    for (size_t part = step.first; part + 1 < step.end; part++) {
        if (host->uses[part] == USE_NONE && host_part_syncs(host, part)) {
            host->uses[part] = USE_SYNCING;
        }
    }
}

static void mark_syncs(struct host_time *host, struct part_range range) {
    for (size_t first = range.first, end = first; first < range.end; first = end) {
        while (end < range.end && host->parts[end].step == host->parts[first].step) {
            end++;
        }
        mark_syncs_of_step(host, (struct part_range){first, end});
    }
}

static void mark_value(struct host_time *host, struct part_range between) {
    const struct owners *owners = host->workload->owners;
    for (size_t part = between.first; part < between.end; part++) {
        if (host->uses[part] == USE_LAUNCHING &&
            owners[part].function == owners[between.end].function) {
            uint32_t work = work_of(host, part);
            host->uses[part] = USE_SYNCING;
            if (work != NO_INDEX && host->parts[work].duration_ns <= LONGEST_WORK_FOR_VALUE_NS &&
                !host_part_has(host, work, TRAIT_COMMUNICATES)) {
                host->uses[work] = USE_SYNCING;
            }
        }
    }
}

// A loop that reads values one by one launches on an empty queue. Mending the loop takes those
// launches away too, so they are the syncs' fault.
static void mark_values(struct host_time *host, struct part_range range) {
    size_t after_sync = SIZE_MAX;
    int64_t launch_count = 0;
    for (size_t part = range.first; part < range.end; part++) {
        if (host->uses[part] == USE_SYNCING) {
            if (after_sync != SIZE_MAX && launch_count <= MOST_LAUNCHES_FOR_VALUE &&
                host->parts[after_sync].step == host->parts[part].step) {
                mark_value(host, (struct part_range){after_sync, part});
            }
            after_sync = part + 1;
            launch_count = 0;
        } else {
            launch_count += launches(host, part);
        }
    }
}

static void mark_work(struct host_time *host, struct map *launching_operators) {
    for (size_t part = 0; part < host->part_count; part++) {
        if (host->parts[part].kind != PART_WORK) {
            continue;
        }
        uint32_t span = host->parts[part].span;
        uint32_t launch = host->trace->spans.launch[span];
        host->uses[part] = (uint8_t)use_of_work(host, part);
        if (launch != NO_INDEX && span_kind_is_leaf(trace_span_label(host->trace, span)->kind)) {
            host->has_launches = true;
            map_intern(&host->work_of_call, launch, 0, part);
        }
        if (host->workload->owners[part].operator_span != NO_INDEX) {
            *map_at(launching_operators, host->workload->owners[part].operator_span, 0) = 0;
        }
    }
}

static bool are_of_one_host(const struct host_time *host, size_t first, size_t second) {
    const struct track *tracks = host->trace->tracks.items;
    const struct replay_part *parts = host->parts;
    return parts[first].kind != PART_WORK && parts[second].kind != PART_WORK &&
           tracks[parts[first].track].process == tracks[parts[second].track].process;
}

static void mark_host(struct host_time *host, const struct map *launching_operators,
                      struct part_range range) {
    for (size_t part = range.first; part < range.end; part++) {
        host->uses[part] = (uint8_t)use_of_host(host, part);
        host->has_operators |= host->workload->owners[part].operator_span != NO_INDEX;
        host->has_stacks |= host_part_has(host, part, TRAIT_PYTHON_FRAME);
    }
    mark_copies(host, range);
    mark_lulls(host, launching_operators, range);
    mark_syncs(host, range);
    mark_values(host, range);
}

void host_time_find_uses(struct host_time *host) {
    struct map launching_operators = {0};
    mark_work(host, &launching_operators);
    for (size_t first = 0, end = 0; first < host->part_count; first = end) {
        do {
            end++;
        } while (end < host->part_count && are_of_one_host(host, first, end));
        if (host->parts[first].kind != PART_WORK) {
            mark_host(host, &launching_operators, (struct part_range){first, end});
        }
    }
    map_free(&launching_operators);
}
