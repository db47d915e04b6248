// The run as it would go once warm, and without a profiler.
#include "base/sort.h"
#include "questions/common/sums.h"
#include "questions/diagnoses/host_time.h"

// What PyTorch's profiler adds for one span. A call into the runtime is taken to cost as much as an
// operator. They vary with the processor, so no more than a share of any use is put down to them.
#define OPERATOR_OVERHEAD_NS 1500
#define SHAPED_OPERATOR_OVERHEAD_NS 2400
#define FRAME_OVERHEAD_NS 500
#define MOST_OVERHEAD_SHARE 0.6

// Steps count from 0 or from 1.
#define LAST_WARM_UP_STEP 1
// A use is still warming up if it takes this many times as long as it does later.
#define WARM_UP_RATIO 3

// A run without steps is taken to start up and end within this part of its launches on each side,
// and a use recurs if enough of its time lies in between.
#define EDGE_SHARE 0.125
#define LEAST_MIDDLE_SHARE 0.25

// CUDA blocks a launch once about this many are waiting.
#define QUEUE_DEPTH 1024

struct use_times {
    int64_t early_ns, later_ns; // in the warm-up or at the edges, and in the rest
    int64_t host_ns;            // without waits or work
};

static int64_t overhead_of(const struct host_time *host, size_t part) {
    const struct label *label = host_part_label(host, part);
    const struct replay_part *item = &host->parts[part];
    if (!label || item->kind == PART_WORK ||
        item->start_ns != host->trace->spans.start_ns[item->span]) {
        return 0;
    }
    if (label->kind == SPAN_OPERATOR && host->trace->sources.items[0].has_tensor_shapes) {
        return SHAPED_OPERATOR_OVERHEAD_NS;
    }
    return label->kind == SPAN_OPERATOR || label->kind == SPAN_RUNTIME_CALL ? OPERATOR_OVERHEAD_NS
           : label->traits & (TRAIT_PYTHON_FRAME | TRAIT_MODULE)            ? FRAME_OVERHEAD_NS
                                                                            : 0;
}

static size_t count_warm_up_steps(const struct host_time *host) {
    const path_steps *steps = &host->workload->replay->steps;
    size_t count = 0;
    while (host->workload->has_steps && count < steps->count &&
           steps->items[count].number <= LAST_WARM_UP_STEP) {
        count++;
    }
    return count;
}

static bool makes_progress(const struct host_time *host, size_t part) {
    return host->has_launches
               ? host_part_has(host, part, TRAIT_LAUNCHES_KERNEL | TRAIT_LAUNCHES_GRAPH)
               : host->uses[part] == USE_LAUNCHING;
}

// From the first to the last moment of a run that are neither start-up nor end.
static struct interval find_middle(const struct host_time *host) {
    ARRAY(int64_t) times_ns = {0};
    for (size_t part = 0; part < host->part_count; part++) {
        if (makes_progress(host, part)) {
            array_push(times_ns, host->parts[part].start_ns);
        }
    }
    struct interval middle = {0};
    if (times_ns.count > 0) {
        size_t edge = (size_t)((double)times_ns.count * EDGE_SHARE);
        sort_integers(times_ns.items, times_ns.count);
        middle = (struct interval){times_ns.items[edge], times_ns.items[times_ns.count - 1 - edge]};
    }
    array_free(times_ns);
    return middle;
}

static void measure_uses(struct host_time *host, size_t warm_up_steps, struct use_times *times) {
    bool has_steps = host->workload->has_steps;
    struct interval middle = has_steps ? (struct interval){0} : find_middle(host);
    for (size_t part = 0; part < host->part_count; part++) {
        const struct replay_part *item = &host->parts[part];
        struct use_times *time = &times[host->uses[part]];
        bool is_early = has_steps
                            ? item->step < warm_up_steps
                            : item->start_ns < middle.start_ns || item->start_ns > middle.end_ns;
        accumulate(is_early ? &time->early_ns : &time->later_ns, item->duration_ns);
        accumulate(&time->host_ns, item->kind == PART_HOST ? item->duration_ns : 0);
        host->overhead_ns[host->uses[part]] += overhead_of(host, part);
    }
}

// What brings a use's time in the warm-up down to that of later steps. A collection is no warm-up,
// since it comes when it will.
static float warm_factor(const struct host_time *host, enum host_use use, struct use_times time,
                         size_t warm_up_steps) {
    size_t later_steps = host->workload->replay->steps.count - warm_up_steps;
    if (use == USE_NONE || use == USE_COLLECTING || later_steps == 0 || time.early_ns == 0) {
        return 1;
    }
    double factor =
        share_of(time.later_ns, time.early_ns) * (double)warm_up_steps / (double)later_steps;
    return factor * WARM_UP_RATIO < 1 ? (float)factor : 1;
}

void host_time_find_baseline(struct host_time *host) {
    size_t warm_up_steps = count_warm_up_steps(host);
    struct use_times times[HOST_USE_COUNT] = {0};
    float warm[HOST_USE_COUNT];
    float unprofiled[HOST_USE_COUNT];
    measure_uses(host, warm_up_steps, times);
    for (enum host_use use = 0; use < HOST_USE_COUNT; use++) {
        struct use_times time = times[use];
        double overhead = fmin(share_of(host->overhead_ns[use], time.host_ns), MOST_OVERHEAD_SHARE);
        host->overhead_ns[use] = (int64_t)(overhead * (double)time.host_ns);
        host->recurs[use] =
            host->workload->has_steps
                ? time.later_ns > 0
                : share_of(time.later_ns, add_saturating(time.early_ns, time.later_ns)) >=
                      LEAST_MIDDLE_SHARE;
        warm[use] = warm_factor(host, use, time, warm_up_steps);
        unprofiled[use] = (float)(1 - overhead);
    }
    host->baseline = replay_unchanged(host->workload->replay);
    for (size_t part = 0; part < host->part_count; part++) {
        const struct replay_part *item = &host->parts[part];
        enum host_use use = host->uses[part];
        host->baseline[part] = use == USE_PROFILING
                                   ? 0
                                   : (item->step < warm_up_steps ? warm[use] : 1) *
                                         (item->kind == PART_HOST ? unprofiled[use] : 1);
    }
}

// How far a host was ahead of its device.
struct leads {
    int64_t first_ns, pause_ns,
        last_ns; // at its first launch, at a use's first pause, and at the end
    const struct replay_part *pause;
};

// Returns false if the host ever waits for the device to catch up, and launches again.
static bool measure_leads(const struct host_time *host, const struct host_cause *cause,
                          struct leads *leads) {
    bool has_synced = false;
    int64_t done_ns = UNKNOWN;
    for (size_t part = 0; part < host->part_count && host->parts[part].kind != PART_WORK; part++) {
        const struct replay_part *item = &host->parts[part];
        uint32_t work = map_get(&host->work_of_call, item->span, 0);
        if (work != NO_INDEX) {
            if (has_synced) {
                return false;
            }
            int64_t start_ns = host->parts[work].start_ns;
            leads->first_ns = done_ns == UNKNOWN ? start_ns - item->start_ns : leads->first_ns;
            done_ns = larger(done_ns, start_ns + host->parts[work].duration_ns);
            leads->last_ns = done_ns - item->start_ns;
        }
        has_synced |= done_ns != UNKNOWN && host_part_syncs(host, part);
        if (!leads->pause && host->uses[part] == cause->use &&
            item->duration_ns >= cause->longest->duration_ns / 2) {
            leads->pause = item;
            leads->pause_ns = larger(done_ns, item->start_ns) - item->start_ns;
        }
    }
    return leads->pause != NULL;
}

void host_cause_give_head_start(const struct host_time *host, const struct host_cause *cause,
                                float *factors) {
    enum host_use use = cause->use;
    const struct workload *workload = host->workload;
    struct leads leads = {0};
    if (!host->has_launches || replay_count_hosts(workload->replay) > 1 ||
        !measure_leads(host, cause, &leads)) {
        return;
    }
    int64_t launches = larger(workload_per_step(workload, (int64_t)host->work_of_call.count), 1);
    double full_ns = (double)workload->busy_ns * QUEUE_DEPTH / (double)launches;
    double hidden_ns =
        fmin((double)leads.last_ns - (double)leads.first_ns, full_ns - (double)leads.pause_ns);
    double pause_ns = 0;
    for (size_t part = 0; part < host->part_count; part++) {
        if (host->uses[part] == use && host->parts[part].step == leads.pause->step) {
            pause_ns += (double)host->parts[part].duration_ns * (double)factors[part];
        }
    }
    for (size_t part = 0; part < host->part_count && hidden_ns > 0; part++) {
        if (host->uses[part] == use && host->parts[part].step == leads.pause->step) {
            factors[part] *= (float)fmax(1 - hidden_ns / pause_ns, 0);
        }
    }
}
