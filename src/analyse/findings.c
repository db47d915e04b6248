#include "analyse/findings.h"

#include <inttypes.h>

#include "analyse/finder.h"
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

static int64_t idle_time(const struct device_time *device) {
    return device->time.idle_ns;
}

static int64_t exposed_time(const struct device_time *device) {
    return device->time.exposed_comm_ns;
}

// The device that loses the largest share of its span in that way, if the share is worth a word.
static const struct device_time *find_worst_device(const struct finder *finder,
                                                   int64_t (*lost_ns)(const struct device_time *)) {
    const struct device_time *worst = NULL;
    double most = LEAST_LOST_SHARE;
    for (size_t index = 0; index < finder->summary->gpu.devices.count; index++) {
        const struct device_time *device = &finder->summary->gpu.devices.items[index];
        if (share_of(lost_ns(device), device->time.span_ns) >= most) {
            most = share_of(lost_ns(device), device->time.span_ns);
            worst = device;
        }
    }
    return worst;
}

static void say_idle_cause(struct finder *finder, const struct device_time *device) {
    static const char *const phrases[] = {[IDLE_HOST] = "waiting for the host",
                                          [IDLE_STREAM] = "waiting for other streams",
                                          [IDLE_QUEUE] = "between queued kernels"};
    enum idle_cause cause = idle_main_cause(device->idle_cause_ns);
    if (cause == IDLE_UNKNOWN) {
        return;
    }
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
    const struct device_time *device = find_worst_device(finder, idle_time);
    if (!device) {
        return;
    }
    finder_say_name(finder, device->device);
    buffer_printf(&finder->message, " was idle for %s of its %s",
                  units_share(1 - device->time.busy_share).text,
                  units_duration(device->time.span_ns).text);
    say_idle_cause(finder, device);
    buffer_append_byte(&finder->message, '.');
    finder_begin_command(finder, "gpu");
    finder_repeat_filter(finder);
    struct gap gap = device->longest_gap;
    finder_add(finder, "device_idle", RESTS_ON(EVIDENCE_DEVICE_TIME), NULL,
               device->has_own_clock
                   ? WHOLE_TRACE
                   : (struct interval){gap.start_ns, gap.start_ns + gap.duration_ns});
}

static void find_exposed_communication(struct finder *finder) {
    const struct device_time *device = find_worst_device(finder, exposed_time);
    if (!device) {
        return;
    }
    struct breakdown time = device->time;
    finder_say_name(finder, device->device);
    buffer_printf(&finder->message, " spent %s of its %s on communication that no compute hid.",
                  units_share(share_of(time.exposed_comm_ns, time.span_ns)).text,
                  units_duration(time.span_ns).text);
    finder_begin_command(finder, "gpu");
    finder_repeat_filter(finder);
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
static const struct step *find_slowest_step(const struct selection *selection) {
    const struct trace *trace = selection->trace;
    const int64_t *durations_ns = trace->spans.duration_ns;
    const struct step *slowest = NULL;
    for (size_t index = 0; index < trace->steps.count; index++) {
        const struct step *step = &trace->steps.items[index];
        struct interval part;
        if ((!slowest || durations_ns[step->span] > durations_ns[slowest->span]) &&
            selection_clip(selection, trace_span_track(trace, step->span), step->span, &part)) {
            slowest = step;
        }
    }
    return slowest;
}

static void find_slow_step(struct finder *finder) {
    const struct summary *summary = finder->summary;
    const struct trace *trace = summary->trace;
    if (summary->step_count < FEWEST_FOR_SLOW_STEP || finder->selection->filter.step != UNKNOWN) {
        return;
    }
    const struct step *slowest = find_slowest_step(finder->selection);
    if (!slowest) {
        return;
    }
    int64_t duration_ns = trace->spans.duration_ns[slowest->span];
    double ratio = share_of(duration_ns, summary->median_step_ns);
    if (ratio >= LEAST_SLOW_STEP_RATIO) {
        buffer_printf(&finder->message, "Step %" PRId64 " took %s, %.1f times the median step.",
                      slowest->number, units_duration(duration_ns).text, ratio);
        finder_begin_command(finder, "top");
        buffer_printf(&finder->command, " --step %" PRId64, slowest->number);
        finder_add(finder, "slow_step", RESTS_ON(EVIDENCE_HOST_TIME) | RESTS_ON(EVIDENCE_FRAMES),
                   NULL, interval_of_span(trace, slowest->span));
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
