// The host takes longer to launch kernels than the device takes to run them.
#include "questions/common/sums.h"
#include "questions/diagnoses/diagnoses.h"
#include "questions/diagnoses/host_time.h"

// Of a step as recorded.
#define LEAST_SHARE 0.10
// With fewer launches in a step, a graph has nothing to save.
#define FEWEST_LAUNCHES 10
// If a launch takes the host longer on average, launching is not what it is busy with.
#define LONGEST_LAUNCH_NS MILLISECOND
// The profiler is mentioned if it explains this much of the recorded gain.
#define NOTABLE_OVERHEAD_SHARE 0.15
// Even with stacks and shapes, the profiler does not make the host this many times slower.
#define MOST_PROFILED_SLOWDOWN 3

struct launching {
    int64_t count, host_ns, work_ns; // of all steps
    const struct replay_part *most_starved;
    struct places places;
};

// Of single launches: the kernels of a graph cost the host nothing.
static struct launching sum_launches(const struct host_time *host) {
    struct launching sum = {0};
    for (size_t part = 0; part < host->part_count; part++) {
        const struct replay_part *item = &host->parts[part];
        if (item->kind != PART_WORK) {
            accumulate(&sum.host_ns, host->uses[part] == USE_LAUNCHING ? item->duration_ns : 0);
            continue;
        }
        uint32_t launch = host->trace->spans.launch[item->span];
        if (launch == NO_INDEX || host->uses[part] != USE_NONE ||
            trace_span_label(host->trace, launch)->traits & TRAIT_LAUNCHES_GRAPH ||
            host_part_has(host, part, TRAIT_COMMUNICATES)) {
            continue;
        }
        sum.count++;
        accumulate(&sum.work_ns, item->duration_ns);
        if (!sum.most_starved || item->starved_ns > sum.most_starved->starved_ns) {
            sum.most_starved = item;
        }
        const struct owners *owners = &host->workload->owners[part];
        struct text module = owners_text(host->workload->index, owners->module);
        places_add(
            &sum.places,
            module.length > 0 ? module : owners_text(host->workload->index, owners->function), 1);
    }
    return sum;
}

// What graphs would gain once every other cause on the host is mended. Until then faster launches
// would only make up for those. It takes the factors that the run starts from, and frees them.
static int64_t gain_of_graphs(const struct host_time *host, float *factors) {
    for (enum host_use use = USE_LAUNCHING + 1; use < HOST_USE_COUNT; use++) {
        host_time_mend(host, use, factors);
    }
    int64_t saving_ns = host_time_gain_ns(host, factors, USE_LAUNCHING);
    memory_free(factors);
    return saving_ns;
}

// An optimizer that launches for each tensor has a cure of its own.
static bool outlasts_optimizer(const struct host_time *host) {
    float *factors = replay_unchanged(host->workload->replay);
    for (size_t part = 0; part < host->part_count; part++) {
        if (host->uses[part] == USE_LAUNCHING &&
            host->workload->owners[part].phase == PHASE_OPTIMIZER) {
            factors[part] = 0;
        }
    }
    return share_of(gain_of_graphs(host, factors), host->workload->step_ns) >= LEAST_SHARE;
}

// What the profiler is estimated to have added to a step's launches, and what that explains.
struct overhead {
    int64_t time_ns;
    bool is_notable, may_be_all;
};

static void say_overhead(struct finding_writer *writer, const struct host_time *host,
                         struct overhead overhead) {
    bool is_rich = host->has_stacks || host->trace->allocations.count > 0 ||
                   host->trace->sources.items[0].has_tensor_shapes;
    if (overhead.is_notable || overhead.may_be_all) {
        buffer_printf(&writer->message, " The profiler itself adds about %s%s, which %s.",
                      units_duration(overhead.time_ns).text, workload_each(host->workload),
                      overhead.may_be_all ? "may be the whole cause" : "the gain leaves out");
    } else if (is_rich) {
        buffer_append(&writer->message, TEXT(" The profiler's overhead may be part of the cause."));
    } else {
        return;
    }
    buffer_append(&writer->advice,
                  is_rich ? TEXT(" To be sure, record again without stacks, shapes and memory.")
                          : TEXT(" To be sure, time a step without the profiler."));
}

static void say_launches(struct finding_writer *writer, struct launching *sum) {
    const struct workload *workload = writer->workload;
    int64_t count = workload_per_step(workload, sum->count);
    buffer_printf(&writer->message,
                  "The host cannot keep the GPU fed: it takes %s for each of %s launches%s, whose "
                  "work lasts %s on average.",
                  units_duration(sum->host_ns / sum->count).text, units_count(count).text,
                  workload_each(workload), units_duration(sum->work_ns / sum->count).text);
    buffer_append(
        &writer->advice,
        TEXT("Capture the work in CUDA graphs, as torch.compile(mode=\"reduce-overhead\") "
             "does, or use larger batches."));
    places_say(&sum->places, &writer->where);
    finding_add_figure(writer, "launches", cell_of_integer(count));
    finding_add_figure(writer, "host_ns",
                       cell_of_integer(workload_per_step(workload, sum->host_ns)));
    finding_add_figure(writer, "work_ns",
                       cell_of_integer(workload_per_step(workload, sum->work_ns)));
}

void diagnose_launch_bound(struct finding_writer *writer) {
    const struct host_time *host = host_time_of(writer);
    // Where work is missing from the trace, an idle device may not have been idle.
    if (!host || !host->has_launches ||
        host->trace->health.issues[ISSUE_MISSING_GPU_WORK].count > 0) {
        return;
    }
    const struct workload *workload = host->workload;
    struct launching sum = sum_launches(host);
    if (workload_per_step(workload, sum.count) < FEWEST_LAUNCHES ||
        sum.host_ns / sum.count > LONGEST_LAUNCH_NS || !outlasts_optimizer(host)) {
        return;
    }
    int64_t recorded_ns = gain_of_graphs(host, replay_unchanged(workload->replay));
    int64_t saving_ns = gain_of_graphs(host, host_time_copy_baseline(host));
    int64_t overhead_ns = workload_per_step(workload, host->overhead_ns[USE_LAUNCHING]);
    struct overhead overhead = {.time_ns = overhead_ns,
                                .is_notable = share_of(recorded_ns - saving_ns, recorded_ns) >=
                                              NOTABLE_OVERHEAD_SHARE,
                                .may_be_all = saving_ns < overhead_ns / 2 &&
                                              sum.host_ns / MOST_PROFILED_SLOWDOWN < sum.work_ns};
    say_launches(writer, &sum);
    say_overhead(writer, host, overhead);
    finding_add_figure(writer, "profiler_overhead_ns", cell_of_integer(overhead_ns));
    finding_add_figure(writer, "recorded_saving_ns", cell_of_integer(recorded_ns));
    finding_begin_command(writer, "gpu");
    finding_repeat_filter(writer);
    struct finding *finding = workload_add_finding(
        writer, "launch_bound", (struct estimate){.saving_ns = saving_ns, .is_worth_saying = true},
        sum.most_starved);
    // The example shows where the device starved, but the finding is about no one kernel.
    finding->name = (struct text){0};
    finding->side = SIDE_COUNT;
    finding->urgency = overhead.may_be_all ? URGENCY_MINOR : finding->urgency;
}
