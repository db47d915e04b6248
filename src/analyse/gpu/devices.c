#include "analyse/gpu/devices.h"

#include "analyse/sums.h"
#include "base/map.h"
#include "base/sort.h"

struct tally {
    int64_t start_ns; // UNKNOWN before the first work
    int64_t idle_before_ns;
    struct cover all, by_class[WORK_COPY + 1], without_copies;
};

struct sweep {
    const struct gpu_scope *scope;
    struct devices *result;
    size_t gap_limit;
    ARRAY(struct gap) gaps;
    ARRAY(struct gpu_work) work;
    ARRAY(int64_t) delays_ns;
    ARRAY(struct tally) step_tallies;
    struct map activity_names;
    ARRAY(int64_t) idle_ns_of_activity;
};

static void tally_add(struct tally *tally, const struct gpu_work *work) {
    tally->start_ns = tally->start_ns == UNKNOWN ? work->device.start_ns : tally->start_ns;
    cover_add(&tally->all, work->device);
    cover_add(&tally->by_class[work->class], work->device);
    if (work->class != WORK_COPY) {
        cover_add(&tally->without_copies, work->device);
    }
}

static struct breakdown break_down(const struct tally *tally) {
    int64_t span_ns = tally->all.until_ns - tally->start_ns;
    return (struct breakdown){
        .start_ns = tally->start_ns,
        .span_ns = span_ns,
        .busy_ns = tally->all.length_ns,
        .idle_ns = span_ns - tally->all.length_ns,
        .compute_ns = tally->by_class[WORK_COMPUTE].length_ns,
        .comm_ns = tally->by_class[WORK_COMMUNICATION].length_ns,
        .copy_ns = tally->by_class[WORK_COPY].length_ns,
        .exposed_comm_ns =
            tally->without_copies.length_ns - tally->by_class[WORK_COMPUTE].length_ns,
        .exposed_copy_ns = tally->all.length_ns - tally->without_copies.length_ns,
        .busy_share = share_of(tally->all.length_ns, span_ns),
    };
}

static bool starts_earlier(const void *left, const void *right) {
    return ((const struct gpu_work *)left)->device.start_ns <
           ((const struct gpu_work *)right)->device.start_ns;
}

static bool is_longer(const void *left, const void *right) {
    return ((const struct gap *)left)->duration_ns > ((const struct gap *)right)->duration_ns;
}

static void collect_work(struct sweep *sweep, struct device_time *device) {
    struct work_cursor cursor = {sweep->scope, device->process};
    sweep->work.count = 0;
    for (struct gpu_work work; gpu_next_work(&cursor, &work);) {
        if (!work.is_nested) {
            array_push(sweep->work, work);
        }
    }
    array_sort(sweep->work, starts_earlier);
    device->work_count = (int64_t)sweep->work.count;
    device->unlaunched_count = cursor.unlaunched;
    device->unlaunched_ns = cursor.unlaunched_ns;
    sweep->result->unlaunched_count += cursor.unlaunched;
    sweep->result->unlaunched_ns =
        add_saturating(sweep->result->unlaunched_ns, cursor.unlaunched_ns);
}

static void blame_activity(struct sweep *sweep, struct device_time *device, const struct gap *gap) {
    const struct trace *trace = sweep->scope->trace;
    string_id name = trace_span_label(trace, gap->host_span)->name;
    uint32_t *index = map_at(&sweep->activity_names, name, device->process);
    if (*index == NO_INDEX) {
        *index = (uint32_t)sweep->idle_ns_of_activity.count;
        array_push(sweep->idle_ns_of_activity, 0);
    }
    int64_t idle_ns = sweep->idle_ns_of_activity.items[*index] += gap->cause_ns[IDLE_HOST];
    if (idle_ns > device->host_activity_ns) {
        device->host_activity = trace_text(trace, name);
        device->host_activity_ns = idle_ns;
    }
}

static void add_gap(struct sweep *sweep, struct device_time *device, struct gap gap) {
    for (enum idle_cause cause = 0; cause < IDLE_CAUSE_COUNT; cause++) {
        device->idle_cause_ns[cause] += gap.cause_ns[cause];
    }
    if (gap.cause_ns[IDLE_HOST] > 0 && gap.host_span != NO_INDEX) {
        blame_activity(sweep, device, &gap);
    }
    device->longest_gap = is_longer(&gap, &device->longest_gap) ? gap : device->longest_gap;
    array_offer(sweep->gaps, sweep->gap_limit, gap, is_longer);
}

static void measure_time(struct sweep *sweep, struct device_time *device) {
    struct tally tally = {UNKNOWN};
    struct gap_judge judge = {sweep->scope->trace, device->process};
    const struct gpu_work *last_to_end = sweep->work.items;
    for (size_t index = 0; index < sweep->work.count; index++) {
        const struct gpu_work *work = &sweep->work.items[index];
        gap_judge_see(&judge, work);
        if (work->device.start_ns > last_to_end->device.end_ns) {
            add_gap(sweep, device, gap_judge_explain(&judge, last_to_end, work));
        }
        last_to_end = work->device.end_ns >= last_to_end->device.end_ns ? work : last_to_end;
        tally_add(&tally, work);
    }
    device->time = break_down(&tally);
}

static void measure_delays(struct sweep *sweep, struct device_time *device) {
    sweep->delays_ns.count = 0;
    for (size_t index = 0; index < sweep->work.count && !device->has_own_clock; index++) {
        const struct gpu_work *work = &sweep->work.items[index];
        if (work->host.start_ns == UNKNOWN) {
            continue;
        }
        int64_t delay_ns = sweep->scope->trace->spans.start_ns[work->span] - work->host.start_ns;
        if (delay_ns < 0) {
            device->early_count++;
        } else {
            array_push(sweep->delays_ns, delay_ns);
        }
    }
    device->launch_delay = spread_measure(sweep->delays_ns.items, sweep->delays_ns.count);
}

// Work belongs to the step that launched it. Work without a launch is placed by its own start.
static void measure_steps(struct sweep *sweep, const struct device_time *device) {
    const struct trace *trace = sweep->scope->trace;
    uint32_t source = trace->processes.items[device->process].source;
    size_t first = trace_first_step_after(trace, &trace->steps, source, INT64_MIN);
    size_t count = trace_first_step_after(trace, &trace->steps, source, INT64_MAX) - first;
    sweep->step_tallies.count = 0;
    array_extend(sweep->step_tallies, count, (struct tally){UNKNOWN});
    struct interval time = {0};
    size_t step = 0;
    int64_t busy_until_ns = 0;
    for (size_t index = 0; index < sweep->work.count && count > 0; index++) {
        const struct gpu_work *work = &sweep->work.items[index];
        int64_t time_ns = work->host.start_ns == UNKNOWN ? trace->spans.start_ns[work->span]
                                                         : work->host.start_ns;
        if (time_ns < time.start_ns || time_ns >= time.end_ns) {
            step = trace_first_step_after(trace, &trace->steps, source, time_ns) - first;
            time = step < count ? interval_of_span(trace, trace->steps.items[first + step].span)
                                : (struct interval){0};
        }
        if (time_ns >= time.start_ns && time_ns < time.end_ns) {
            struct tally *tally = &sweep->step_tallies.items[step];
            if (tally->start_ns == UNKNOWN) {
                tally->idle_before_ns =
                    index == 0 ? UNKNOWN : larger(work->device.start_ns - busy_until_ns, 0);
            }
            tally_add(tally, work);
        }
        busy_until_ns = larger(busy_until_ns, work->device.end_ns);
    }
    for (size_t index = 0; index < count; index++) {
        if (sweep->step_tallies.items[index].start_ns != UNKNOWN) {
            array_push(sweep->result->steps,
                       (struct device_step){device->device, device->process,
                                            trace->steps.items[first + index].number,
                                            break_down(&sweep->step_tallies.items[index]),
                                            sweep->step_tallies.items[index].idle_before_ns});
        }
    }
}

static void measure_device(struct sweep *sweep, uint32_t index) {
    const struct trace *trace = sweep->scope->trace;
    const struct process *process = &trace->processes.items[index];
    struct device_time device = {trace_text(trace, process->name),
                                 trace_text(trace, process->detail), index, process->has_own_clock};
    collect_work(sweep, &device);
    if (sweep->work.count > 0) {
        measure_time(sweep, &device);
        measure_delays(sweep, &device);
        if (!device.has_own_clock) {
            measure_steps(sweep, &device);
        }
        array_push(sweep->result->devices, device);
    }
}

static struct text name_of_span(const struct trace *trace, uint32_t span) {
    return span == NO_INDEX ? (struct text){0}
                            : trace_text(trace, trace_span_label(trace, span)->name);
}

struct devices devices_compute(const struct gpu_scope *scope, size_t gap_limit) {
    const struct trace *trace = scope->trace;
    struct devices result = {0};
    struct sweep sweep = {scope, &result, gap_limit};
    for (uint32_t process = 0; process < trace->processes.count; process++) {
        measure_device(&sweep, process);
    }
    array_keep_first(sweep.gaps, gap_limit, is_longer);
    for (size_t index = 0; index < sweep.gaps.count; index++) {
        struct gap gap = sweep.gaps.items[index];
        array_push(
            result.gaps,
            (struct gap_row){gap, trace_text(trace, trace->processes.items[gap.process].name),
                             name_of_span(trace, gap.next_span), name_of_span(trace, gap.host_span),
                             idle_cause_name(idle_main_cause(gap.cause_ns))});
    }
    array_free(sweep.gaps);
    array_free(sweep.work);
    array_free(sweep.delays_ns);
    array_free(sweep.step_tallies);
    array_free(sweep.idle_ns_of_activity);
    map_free(&sweep.activity_names);
    return result;
}

void devices_free(struct devices *devices) {
    array_free(devices->devices);
    array_free(devices->steps);
    array_free(devices->gaps);
}
