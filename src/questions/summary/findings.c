#include "questions/summary/findings.h"

#include <inttypes.h>

#include "base/display.h"
#include "base/units.h"
#include "questions/common/finding_writer.h"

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

static void find_damage(struct finding_writer *writer) {
    const struct health *health = &writer->summary->trace->health;
    for (enum issue issue = 0; issue <= ISSUE_KERNEL_ENCLOSES_KERNEL; issue++) {
        if (health->issues[issue].count > 0) {
            buffer_append(&writer->message, TEXT("The trace has "));
            health_describe_issue(health, issue, &writer->message);
            buffer_printf(&writer->message, ". %s", issue_types[issue].message);
            finding_begin_command(writer, "check");
            finding_add(writer, "damaged_trace", 0, NULL, WHOLE_TRACE);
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
static const struct device_time *find_worst_device(const struct finding_writer *writer,
                                                   double (*lost)(const struct device_time *)) {
    const struct device_time *worst = NULL;
    double most = LEAST_LOST_SHARE;
    for (size_t index = 0; index < writer->summary->gpu.devices.count; index++) {
        const struct device_time *device = &writer->summary->gpu.devices.items[index];
        if (lost(device) >= most) {
            most = lost(device);
            worst = device;
        }
    }
    return worst;
}

static void suggest_gpu_command(struct finding_writer *writer) {
    const struct gpu_filter *filter = &writer->summary->gpu_filter;
    finding_begin_command(writer, "gpu");
    finding_repeat_filter(writer);
    buffer_append(&writer->command, filter->is_launched_only ? TEXT(" --launched-only") : TEXT(""));
    for (size_t index = 0; index < filter->communication_count; index++) {
        buffer_append(&writer->command, TEXT(" --comm "));
        display_append_shell_word(&writer->command, text_of(filter->communication[index]));
    }
}

static void say_idle_cause(struct finding_writer *writer, const struct device_time *device) {
    static const char *const phrases[] = {[IDLE_HOST] = "waiting for the host",
                                          [IDLE_STREAM] = "waiting for other streams",
                                          [IDLE_QUEUE] = "between queued kernels",
                                          [IDLE_UNKNOWN] =
                                              "for a cause that the trace does not show"};
    enum idle_cause cause = idle_main_cause(device->idle_cause_ns);
    bool is_most = device->idle_cause_ns[cause] > device->time.idle_ns / 2;
    buffer_printf(&writer->message, ", %s %s", is_most ? "mostly" : "partly", phrases[cause]);
    if (cause == IDLE_HOST && device->host_activity.bytes) {
        buffer_printf(&writer->message, " (%s of it in ",
                      units_duration(device->host_activity_ns).text);
        finding_say_name(writer, device->host_activity);
        buffer_append_byte(&writer->message, ')');
    }
}

static void find_idle_device(struct finding_writer *writer) {
    const struct device_time *device = find_worst_device(writer, idle_share);
    bool lacks_work = writer->summary->trace->health.issues[ISSUE_MISSING_GPU_WORK].count > 0;
    if (!device || (lacks_work && idle_main_cause(device->idle_cause_ns) == IDLE_UNKNOWN)) {
        return;
    }
    finding_say_name(writer, device->device);
    buffer_printf(&writer->message, " was idle for %s of ", units_share(idle_share(device)).text);
    if (idles_at_ends(device)) {
        buffer_printf(&writer->message, "the steps' %s, before its first work and after its last",
                      units_duration(device->steps.length_ns).text);
    } else {
        buffer_printf(&writer->message, "its %s", units_duration(device->time.span_ns).text);
        say_idle_cause(writer, device);
    }
    buffer_append_byte(&writer->message, '.');
    suggest_gpu_command(writer);
    struct gap gap = device->longest_gap;
    finding_add(writer, "device_idle", RESTS_ON(EVIDENCE_DEVICE_TIME), NULL,
                device->has_own_clock || idles_at_ends(device)
                    ? WHOLE_TRACE
                    : (struct interval){gap.start_ns, gap.start_ns + gap.duration_ns});
}

static void find_exposed_communication(struct finding_writer *writer) {
    const struct device_time *device = find_worst_device(writer, exposed_share);
    if (!device) {
        return;
    }
    struct breakdown time = device->time;
    finding_say_name(writer, device->device);
    buffer_printf(&writer->message, " spent %s of its %s on communication that no compute hid.",
                  units_share(exposed_share(device)).text, units_duration(time.span_ns).text);
    suggest_gpu_command(writer);
    finding_add(writer, "exposed_communication", RESTS_ON(EVIDENCE_DEVICE_TIME), NULL, WHOLE_TRACE);
}

static void find_hot_spot(struct finding_writer *writer, enum side side) {
    const struct top *top = &writer->summary->top;
    const struct top_row *row = top->rows.items;
    const struct top_row *end = top->rows.items + top->rows.count;
    while (row < end && row->side != side) {
        row++;
    }
    if (row == end || row == writer->waiting_row || !(row->self_share >= LEAST_HOT_SHARE)) {
        return;
    }
    finding_say_name(writer, row->name);
    buffer_printf(&writer->message, " takes %s of %s %s itself: %s in %s span%s.",
                  units_share(row->self_share).text, side_name(side),
                  writer->summary->trace->counts_instructions ? "instructions" : "time",
                  trace_spell_duration(writer->summary->trace, row->self_ns).text,
                  units_count(row->count).text, units_plural(row->count));
    finding_begin_command(writer, side == SIDE_HOST ? "tree" : "top");
    buffer_printf(&writer->command, side == SIDE_HOST ? " --inverted" : " --worst");
    finding_match_name(writer, row->name);
    finding_add(writer, "hot_spot", time_of(side), row, WHOLE_TRACE);
}

// Of those that the selected time touches; or NULL.
static const struct step_time *find_slowest_step(const struct finding_writer *writer) {
    const struct summary *summary = writer->summary;
    const struct step_time *slowest = NULL;
    for (size_t index = 0; index < summary->steps.count; index++) {
        const struct step_time *time = &summary->steps.items[index];
        uint32_t span = time->step.span;
        struct interval part;
        if ((!slowest || time->duration_ns > slowest->duration_ns) &&
            selection_clip(writer->selection, trace_span_track(summary->trace, span), span,
                           &part)) {
            slowest = time;
        }
    }
    return slowest;
}

static void find_slow_step(struct finding_writer *writer) {
    const struct summary *summary = writer->summary;
    if (summary->step_count < FEWEST_FOR_SLOW_STEP || writer->selection->filter.step != UNKNOWN) {
        return;
    }
    const struct step_time *slowest = find_slowest_step(writer);
    if (!slowest) {
        return;
    }
    int64_t duration_ns = slowest->duration_ns;
    double ratio = share_of(duration_ns, summary->median_step_ns);
    if (ratio >= LEAST_SLOW_STEP_RATIO) {
        buffer_printf(&writer->message, "Step %" PRId64 " took %s, %.1f times the median step.",
                      slowest->step.number,
                      trace_spell_duration(writer->summary->trace, duration_ns).text, ratio);
        finding_begin_command(writer, "top");
        buffer_printf(&writer->command, " --step %" PRId64, slowest->step.number);
        finding_add(writer, "slow_step", RESTS_ON(EVIDENCE_HOST_TIME) | RESTS_ON(EVIDENCE_FRAMES),
                    NULL, slowest->paced);
    }
}

// A name that mostly wraps others varies with what it wraps, which is no news.
static bool has_outlier(const struct finding_writer *writer, const struct top_row *row) {
    return row->count >= FEWEST_FOR_OUTLIER && row->self_ns >= row->total_ns / 2 &&
           row->unfinished == 0 && row->spread.max_ns / LEAST_OUTLIER_RATIO >= row->spread.p50_ns &&
           share_of(row->spread.max_ns, writer->wall_ns) >= LEAST_OUTLIER_SHARE;
}

static void find_outlier(struct finding_writer *writer) {
    const struct top *top = &writer->summary->top;
    const struct top_row *worst = NULL;
    for (size_t index = 0; index < top->rows.count; index++) {
        const struct top_row *row = &top->rows.items[index];
        if (has_outlier(writer, row) && (!worst || row->spread.max_ns > worst->spread.max_ns)) {
            worst = row;
        }
    }
    if (worst) {
        buffer_append(&writer->message, TEXT("One "));
        finding_say_name(writer, worst->name);
        buffer_printf(&writer->message, " took %s; the median of %s is %s.",
                      trace_spell_duration(writer->summary->trace, worst->spread.max_ns).text,
                      units_count(worst->count).text,
                      trace_spell_duration(writer->summary->trace, worst->spread.p50_ns).text);
        finding_begin_command(writer, "top");
        buffer_append(&writer->command, TEXT(" --worst"));
        finding_match_name(writer, worst->name);
        finding_add(writer, "outlier", time_of(worst->side), worst,
                    interval_of_span(writer->summary->trace, worst->longest_span));
    }
}

void findings_add(struct summary *summary, const struct selection *selection,
                  struct text arguments) {
    struct finding_writer writer = {summary, selection, arguments,
                                    selection_duration_ns(selection)};
    find_damage(&writer);
    find_bad_frames(&writer);
    find_unhealthy_values(&writer);
    find_unmatched_ranges(&writer);
    find_idle_device(&writer);
    find_exposed_communication(&writer);
    find_host_waits(&writer);
    find_slow_step(&writer);
    find_hot_spot(&writer, SIDE_DEVICE);
    find_hot_spot(&writer, SIDE_HOST);
    find_outlier(&writer);
    find_largest_total(&writer);
    find_memory_peak(&writer);
    find_wave_limits(&writer);
    buffer_free(&writer.message);
    buffer_free(&writer.command);
}
