#include "questions/gpu/devices.h"

#include "base/sort.h"
#include "questions/common/steps.h"
#include "questions/common/sums.h"
#include "read/vocabulary/vocabulary.h"

struct busy_tally {
    int64_t start_ns; // UNKNOWN before the first work
    int64_t idle_before_ns;
    struct cover all, by_class[WORK_CLASS_COUNT], without_copies;
};

struct device_sweep {
    const struct gpu_scope *scope;
    struct devices *result;
    size_t gap_limit;
    ARRAY(struct gpu_work) work;
    ARRAY(int64_t) delays_ns;
    ARRAY(struct busy_tally) step_tallies;
    step_time_array step_times;
    int64_t *backlogs_ns;
    lost_launches lost;
};

static void tally_add(struct busy_tally *tally, const struct gpu_work *work) {
    tally->start_ns = tally->start_ns == UNKNOWN ? work->device.start_ns : tally->start_ns;
    cover_add(&tally->all, work->device);
    cover_add(&tally->by_class[work->class], work->device);
    if (work->class != WORK_COPY) {
        cover_add(&tally->without_copies, work->device);
    }
}

static struct breakdown break_down(const struct busy_tally *tally) {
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

ORDER_BY(starts_earlier, gpu_work, RISING(device.start_ns))

ORDER_BY(is_longer, gap, FALLING(duration_ns))

static void collect_work(struct device_sweep *sweep, struct device_time *device) {
    struct work_cursor cursor = {.scope = sweep->scope, .process = device->process};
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

static void add_gap(struct device_sweep *sweep, struct device_time *device, struct gap gap) {
    for (enum idle_cause cause = 0; cause < IDLE_CAUSE_COUNT; cause++) {
        device->idle_cause_ns[cause] += gap.cause_ns[cause];
    }
    device->longest_gap = is_longer(&gap, &device->longest_gap) ? gap : device->longest_gap;
    array_offer(sweep->result->gaps, sweep->gap_limit, gap, is_longer);
}

static void measure_time(struct device_sweep *sweep, struct device_time *device) {
    struct busy_tally tally = {.start_ns = UNKNOWN};
    struct gap_judge judge = {
        .trace = sweep->scope->trace, .process = device->process, .lost = &sweep->lost};
    struct blame blame = {.trace = sweep->scope->trace};
    const struct gpu_work *last_to_end = sweep->work.items;
    ARRAY_EACH (const struct gpu_work, work, sweep->work) {
        gap_judge_see(&judge, work);
        if (work->device.start_ns > last_to_end->device.end_ns) {
            struct gap gap = gap_judge_explain(&judge, last_to_end, work);
            blame_see(&blame, &gap);
            add_gap(sweep, device, gap);
        }
        last_to_end = work->device.end_ns >= last_to_end->device.end_ns ? work : last_to_end;
        tally_add(&tally, work);
    }
    device->time = break_down(&tally);
    activity_rows *activities = &sweep->result->activities;
    size_t chief = activities->count;
    blame_finish(&blame, device->device, device->time.idle_ns, activities);
    if (chief < activities->count) {
        device->host_activity = activities->items[chief].name;
        device->host_activity_ns = activities->items[chief].idle_ns;
    }
}

static void measure_delays(struct device_sweep *sweep, struct device_time *device) {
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

// The selected part of a step's time.
static struct interval clip_step(const struct selection *selection, const struct step_time *time) {
    int64_t start_ns = larger(time->paced.start_ns, selection->range.start_ns);
    bool is_chosen =
        selection->filter.step == UNKNOWN || selection->filter.step == time->step.number;
    int64_t end_ns = is_chosen ? smaller(time->paced.end_ns, selection->range.end_ns) : start_ns;
    return (struct interval){start_ns, larger(start_ns, end_ns)};
}

static void measure_over_steps(const struct device_sweep *sweep, struct device_time *device,
                               const struct step_time *times, size_t count, int64_t busy_ns) {
    int64_t first_ns = device->time.start_ns, last_ns = first_ns + device->time.span_ns;
    struct cover all = {0}, within = {0};
    for (size_t index = 0; index < count; index++) {
        struct interval part = clip_step(sweep->scope->selection, &times[index]);
        if (part.end_ns > part.start_ns) {
            cover_add(&all, part);
            cover_add(&within, (struct interval){larger(part.start_ns, first_ns),
                                                 smaller(part.end_ns, last_ns)});
        }
    }
    device->steps.length_ns = all.length_ns;
    device->steps.outside_ns = all.length_ns - within.length_ns;
    device->steps.busy_ns = smaller(busy_ns, all.length_ns);
    device->steps.busy_share = share_of(device->steps.busy_ns, all.length_ns);
}

// Work belongs to the step that launched it.
static void measure_steps(struct device_sweep *sweep, struct device_time *device) {
    const struct trace *trace = sweep->scope->trace;
    uint32_t source = trace->processes.items[device->process].source;
    size_t first = trace_first_step_after(trace, &trace->steps, source, INT64_MIN);
    size_t count = trace_first_step_after(trace, &trace->steps, source, INT64_MAX) - first;
    sweep->step_tallies.count = 0;
    array_extend(sweep->step_tallies, count, (struct busy_tally){.start_ns = UNKNOWN});
    struct cover in_steps = {0};
    int64_t busy_until_ns = 0;
    for (size_t index = 0; index < sweep->work.count && count > 0; index++) {
        const struct gpu_work *work = &sweep->work.items[index];
        uint32_t step =
            steps_find(trace, source,
                       work->host.start_ns == UNKNOWN
                           ? steps_launch_time(trace, work->span, sweep->backlogs_ns[work->track])
                           : work->host.start_ns);
        if (step != NO_INDEX) {
            struct busy_tally *tally = &sweep->step_tallies.items[step - first];
            if (tally->start_ns == UNKNOWN) {
                tally->idle_before_ns =
                    index == 0 ? UNKNOWN : larger(work->device.start_ns - busy_until_ns, 0);
            }
            tally_add(tally, work);
            cover_add(&in_steps, work->device);
        }
        busy_until_ns = larger(busy_until_ns, work->device.end_ns);
    }
    for (size_t index = 0; index < count; index++) {
        const struct busy_tally *tally = &sweep->step_tallies.items[index];
        const struct step_time *time = &sweep->step_times.items[first + index];
        if (tally->start_ns != UNKNOWN) {
            array_push(sweep->result->steps,
                       (struct device_step){
                           .device = device->device,
                           .process = device->process,
                           .index = (uint32_t)(first + index),
                           .number = time->step.number,
                           .step_ns = time->duration_ns,
                           .load = inference_load(trace, time->step.span, time->duration_ns),
                           .step_busy_share = share_of(
                               smaller(tally->all.length_ns, time->duration_ns), time->duration_ns),
                           .time = break_down(tally),
                           .flops = UNKNOWN,
                           .mfu = NAN,
                           .hfu = NAN,
                           .modelled_share = NAN,
                           .idle_before_ns = tally->idle_before_ns});
        }
    }
    // --since-ns and its kin choose whole kernels by their launches, so the chosen work may lie
    // outside the window, and a share of the steps would mean nothing.
    struct interval window = sweep->scope->filter.window;
    if (in_steps.length_ns > 0 && window.start_ns == INT64_MIN && window.end_ns == INT64_MAX) {
        measure_over_steps(sweep, device, &sweep->step_times.items[first], count,
                           in_steps.length_ns);
    }
}

static void measure_device(struct device_sweep *sweep, uint32_t index) {
    const struct trace *trace = sweep->scope->trace;
    const struct process *process = &trace->processes.items[index];
    struct device_time device = {
        .device = trace_text(trace, process->name),
        .model = trace_text(trace, process->detail),
        .process = index,
        .has_own_clock = process->has_own_clock,
        .steps = {
            .length_ns = UNKNOWN, .busy_ns = UNKNOWN, .outside_ns = UNKNOWN, .busy_share = NAN}};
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
    struct device_sweep sweep = {.scope = scope,
                                 .result = &result,
                                 .gap_limit = gap_limit,
                                 .step_times = step_times(trace),
                                 .backlogs_ns = steps_find_backlogs(trace)};
    if (trace->health.issues[ISSUE_MISSING_GPU_WORK].count > 0) {
        sweep.lost = missing_work_find(trace);
    }
    for (uint32_t process = 0; process < trace->processes.count; process++) {
        measure_device(&sweep, process);
    }
    array_keep_first(result.gaps, gap_limit, is_longer);
    ARRAY_EACH (struct gap, gap, result.gaps) {
        gap->cause = idle_main_cause(gap->cause_ns);
        gap->device = trace_text(trace, trace->processes.items[gap->process].name);
        gap->next_work = name_of_span(trace, gap->next_span);
        gap->host_activity = name_of_span(trace, gap->host_span);
    }
    array_free(sweep.work);
    array_free(sweep.delays_ns);
    array_free(sweep.step_tallies);
    array_free(sweep.step_times);
    array_free(sweep.lost);
    memory_free(sweep.backlogs_ns);
    return result;
}

void devices_free(struct devices *devices) {
    array_free(devices->devices);
    array_free(devices->steps);
    array_free(devices->gaps);
    array_free(devices->activities);
}

const char *devices_noun(const struct devices *devices) {
    return vocabulary_device_noun(devices->devices.count > 0 ? devices->devices.items->device
                                                             : TEXT(""));
}
