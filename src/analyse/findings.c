#include "analyse/findings.h"

#include <inttypes.h>

#include "analyse/finder.h"
#include "base/display.h"
#include "base/units.h"

// What is too small to be worth a reader's attention. docs/commands.md states these.
#define LEAST_LOST_SHARE 0.10
#define LEAST_HOT_SHARE 0.05
#define LEAST_SLOW_STEP_RATIO 1.5
#define LEAST_OUTLIER_SHARE 0.02

enum {
    LEAST_OUTLIER_RATIO = 10,
    FEWEST_FOR_OUTLIER = 5,
    FEWEST_FOR_SLOW_STEP = 3,
};

static unsigned time_of(enum side side) {
    return RESTS_ON(side == SIDE_HOST ? EVIDENCE_HOST_TIME : EVIDENCE_DEVICE_TIME);
}

static void find_damage(struct finder *finder) {
    const struct health *health = &finder->summary->trace->health;
    for (enum issue issue = 0; issue <= ISSUE_KERNEL_ENCLOSES_KERNEL; issue++) {
        if (health->issues[issue].count > 0) {
            buffer_append(&finder->message, TEXT("The trace has "));
            health_describe_issue(health, issue, &finder->message);
            buffer_printf(&finder->message, ". %s", issue_types[issue].message);
            finder_begin_command(finder, "check");
            finder_add(finder, "damaged_trace", 0, NULL, WHOLE_TRACE);
            return;
        }
    }
}

// Most of its idle time is where steps are on the host before its first work or after its last.
static bool idles_at_ends(const struct device_time *device) {
    return device->steps.outside_ns > device->time.idle_ns;
}

static double idle_share(const struct device_time *device) {
    return idles_at_ends(device) ? share_of(device->steps.outside_ns, device->steps.length_ns)
                                 : 1 - device->time.busy_share;
}

static double exposed_share(const struct device_time *device) {
    return share_of(device->time.exposed_comm_ns, device->time.span_ns);
}

// The device that loses the largest share of its time in that way, if the share is worth a word.
static const struct device_time *find_worst_device(const struct finder *finder,
                                                   double (*lost)(const struct device_time *)) {
    const struct device_time *worst = NULL;
    double most = LEAST_LOST_SHARE;
    for (size_t index = 0; index < finder->summary->gpu.devices.count; index++) {
        const struct device_time *device = &finder->summary->gpu.devices.items[index];
        if (lost(device) >= most) {
            most = lost(device);
            worst = device;
        }
    }
    return worst;
}

static void suggest_gpu_command(struct finder *finder) {
    const struct gpu_filter *filter = &finder->summary->gpu_filter;
    finder_begin_command(finder, "gpu");
    finder_repeat_filter(finder);
    buffer_append(&finder->command, filter->is_launched_only ? TEXT(" --launched-only") : TEXT(""));
    for (size_t index = 0; index < filter->communication_count; index++) {
        buffer_append(&finder->command, TEXT(" --comm "));
        display_append_shell_word(&finder->command, text_of(filter->communication[index]));
    }
}

static void say_idle_cause(struct finder *finder, const struct device_time *device) {
    static const char *const phrases[] = {[IDLE_HOST] = "waiting for the host",
                                          [IDLE_STREAM] = "waiting for other streams",
                                          [IDLE_QUEUE] = "between queued kernels",
                                          [IDLE_UNKNOWN] =
                                              "for a cause that the trace does not show"};
    enum idle_cause cause = idle_main_cause(device->idle_cause_ns);
    bool is_most = device->idle_cause_ns[cause] > device->time.idle_ns / 2;
    buffer_printf(&finder->message, ", %s %s", is_most ? "mostly" : "partly", phrases[cause]);
    if (cause == IDLE_HOST && device->host_activity.bytes) {
        buffer_printf(&finder->message, " (%s of it in ",
                      units_duration(device->host_activity_ns).text);
        finder_say_name(finder, device->host_activity);
        buffer_append_byte(&finder->message, ')');
    }
}

static void find_idle_device(struct finder *finder) {
    const struct device_time *device = find_worst_device(finder, idle_share);
    bool lacks_work = finder->summary->trace->health.issues[ISSUE_MISSING_GPU_WORK].count > 0;
    if (!device || (lacks_work && idle_main_cause(device->idle_cause_ns) == IDLE_UNKNOWN)) {
        return;
    }
    finder_say_name(finder, device->device);
    buffer_printf(&finder->message, " was idle for %s of ", units_share(idle_share(device)).text);
    if (idles_at_ends(device)) {
        buffer_printf(&finder->message, "the steps' %s, before its first work and after its last",
                      units_duration(device->steps.length_ns).text);
    } else {
        buffer_printf(&finder->message, "its %s", units_duration(device->time.span_ns).text);
        say_idle_cause(finder, device);
    }
    buffer_append_byte(&finder->message, '.');
    suggest_gpu_command(finder);
    struct gap gap = device->longest_gap;
    finder_add(finder, "device_idle", RESTS_ON(EVIDENCE_DEVICE_TIME), NULL,
               device->has_own_clock || idles_at_ends(device)
                   ? WHOLE_TRACE
                   : (struct interval){gap.start_ns, gap.start_ns + gap.duration_ns});
}

static void find_exposed_communication(struct finder *finder) {
    const struct device_time *device = find_worst_device(finder, exposed_share);
    if (!device) {
        return;
    }
    struct breakdown time = device->time;
    finder_say_name(finder, device->device);
    buffer_printf(&finder->message, " spent %s of its %s on communication that no compute hid.",
                  units_share(exposed_share(device)).text, units_duration(time.span_ns).text);
    suggest_gpu_command(finder);
    finder_add(finder, "exposed_communication", RESTS_ON(EVIDENCE_DEVICE_TIME), NULL, WHOLE_TRACE);
}

static void find_hot_spot(struct finder *finder, enum side side) {
    const struct top *top = &finder->summary->top;
    const struct top_row *row = top->rows.items;
    const struct top_row *end = top->rows.items + top->rows.count;
    while (row < end && row->side != side) {
        row++;
    }
    if (row == end || row == finder->waiting_row || !(row->self_share >= LEAST_HOT_SHARE)) {
        return;
    }
    finder_say_name(finder, row->name);
    buffer_printf(&finder->message, " takes %s of %s %s itself: %s in %s span%s.",
                  units_share(row->self_share).text, side_name(side),
                  units_are_instructions() ? "instructions" : "time",
                  units_duration(row->self_ns).text, units_count(row->count).text,
                  units_plural(row->count));
    finder_begin_command(finder, side == SIDE_HOST ? "tree" : "top");
    buffer_printf(&finder->command, side == SIDE_HOST ? " --inverted" : " --worst");
    finder_match_name(finder, row->name);
    finder_add(finder, "hot_spot", time_of(side), row, WHOLE_TRACE);
}

// Of those that the selected time touches; or NULL.
static const struct step_time *find_slowest_step(const struct finder *finder) {
    const struct summary *summary = finder->summary;
    const struct step_time *slowest = NULL;
    for (size_t index = 0; index < summary->steps.count; index++) {
        const struct step_time *time = &summary->steps.items[index];
        uint32_t span = time->step.span;
        struct interval part;
        if ((!slowest || time->duration_ns > slowest->duration_ns) &&
            selection_clip(finder->selection, trace_span_track(summary->trace, span), span,
                           &part)) {
            slowest = time;
        }
    }
    return slowest;
}

static void find_slow_step(struct finder *finder) {
    const struct summary *summary = finder->summary;
    if (summary->step_count < FEWEST_FOR_SLOW_STEP || finder->selection->filter.step != UNKNOWN) {
        return;
    }
    const struct step_time *slowest = find_slowest_step(finder);
    if (!slowest) {
        return;
    }
    int64_t duration_ns = slowest->duration_ns;
    double ratio = share_of(duration_ns, summary->median_step_ns);
    if (ratio >= LEAST_SLOW_STEP_RATIO) {
        buffer_printf(&finder->message, "Step %" PRId64 " took %s, %.1f times the median step.",
                      slowest->step.number, units_duration(duration_ns).text, ratio);
        finder_begin_command(finder, "top");
        buffer_printf(&finder->command, " --step %" PRId64, slowest->step.number);
        finder_add(finder, "slow_step", RESTS_ON(EVIDENCE_HOST_TIME) | RESTS_ON(EVIDENCE_FRAMES),
                   NULL, slowest->paced);
    }
}

// A name that mostly wraps others varies with what it wraps, which is no news.
static bool has_outlier(const struct finder *finder, const struct top_row *row) {
    return row->count >= FEWEST_FOR_OUTLIER && row->self_ns >= row->total_ns / 2 &&
           row->unfinished == 0 && row->spread.max_ns / LEAST_OUTLIER_RATIO >= row->spread.p50_ns &&
           share_of(row->spread.max_ns, finder->wall_ns) >= LEAST_OUTLIER_SHARE;
}

static void find_outlier(struct finder *finder) {
    const struct top *top = &finder->summary->top;
    const struct top_row *worst = NULL;
    for (size_t index = 0; index < top->rows.count; index++) {
        const struct top_row *row = &top->rows.items[index];
        if (has_outlier(finder, row) && (!worst || row->spread.max_ns > worst->spread.max_ns)) {
            worst = row;
        }
    }
    if (worst) {
        buffer_append(&finder->message, TEXT("One "));
        finder_say_name(finder, worst->name);
        buffer_printf(&finder->message, " took %s; the median of %s is %s.",
                      units_duration(worst->spread.max_ns).text, units_count(worst->count).text,
                      units_duration(worst->spread.p50_ns).text);
        finder_begin_command(finder, "top");
        buffer_append(&finder->command, TEXT(" --worst"));
        finder_match_name(finder, worst->name);
        finder_add(finder, "outlier", time_of(worst->side), worst,
                   interval_of_span(finder->summary->trace, worst->longest_span));
    }
}

void findings_add(struct summary *summary, const struct selection *selection,
                  struct text arguments) {
    struct finder finder = {summary, selection, arguments, selection_duration_ns(selection)};
    find_damage(&finder);
    find_bad_frames(&finder);
    find_unhealthy_values(&finder);
    find_unmatched_ranges(&finder);
    find_idle_device(&finder);
    find_exposed_communication(&finder);
    find_host_waits(&finder);
    find_slow_step(&finder);
    find_hot_spot(&finder, SIDE_DEVICE);
    find_hot_spot(&finder, SIDE_HOST);
    find_outlier(&finder);
    find_largest_total(&finder);
    find_memory_peak(&finder);
    find_wave_limits(&finder);
    buffer_free(&finder.message);
    buffer_free(&finder.command);
}
