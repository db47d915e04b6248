// Findings about the time that a device loses.

#include "base/display.h"
#include "questions/gpu/gpu.h"

// Less is not worth a reader's attention. docs/commands.md states this.
#define LEAST_LOST_SHARE 0.10

// Most of its idle time is where steps are on the host before its first work or after its last.
static bool idles_at_ends(const struct device_time *device) {
    return device->steps.outside_ns > device->time.idle_ns;
}

// A device that its steps keep busy loses nothing by resting between them.
static double idle_share(const struct device_time *device) {
    if (device->steps.busy_share > 1 - LEAST_LOST_SHARE) {
        return 0;
    }
    return idles_at_ends(device) ? share_of(device->steps.outside_ns, device->steps.length_ns)
                                 : 1 - device->time.busy_share;
}

// The device that loses the largest share of its time in that way, if the share is worth a word.
static const struct device_time *find_worst_device(const struct finding_writer *writer,
                                                   double (*lost)(const struct device_time *)) {
    const struct device_time *worst = NULL;
    double most = LEAST_LOST_SHARE;
    ARRAY_EACH (const struct device_time, device, writer->devices->devices) {
        if (lost(device) >= most) {
            most = lost(device);
            worst = device;
        }
    }
    return worst;
}

void finding_repeat_gpu_options(struct finding_writer *writer) {
    const struct gpu_filter *filter = writer->gpu_filter;
    buffer_append(&writer->command, filter->is_launched_only ? TEXT(" --launched-only") : TEXT(""));
    for (size_t index = 0; index < filter->communication_count; index++) {
        buffer_append(&writer->command, TEXT(" --comm "));
        display_append_shell_word(&writer->command, text_of(filter->communication[index]));
    }
}

static void suggest_gpu_command(struct finding_writer *writer) {
    finding_begin_command(writer, "gpu");
    finding_repeat_filter(writer);
    finding_repeat_gpu_options(writer);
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

void find_idle_device(struct finding_writer *writer) {
    const struct device_time *device = find_worst_device(writer, idle_share);
    bool lacks_work = writer->trace->health.issues[ISSUE_MISSING_GPU_WORK].count > 0;
    if (!device || (lacks_work && idle_main_cause(device->idle_cause_ns) == IDLE_UNKNOWN)) {
        return;
    }
    if (findings_best_gain_share(writer) >= idle_share(device) / 3) {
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
    buffer_append(&writer->where, device->device);
    finding_add_figure(writer, "idle_share", cell_of_real(idle_share(device)));
    finding_add_figure(
        writer, "idle_ns",
        cell_of_integer(idles_at_ends(device) ? device->steps.outside_ns : device->time.idle_ns));
    struct finding *finding = finding_add(writer, "device_idle", RESTS_ON(EVIDENCE_DEVICE_TIME));
    if (!device->has_own_clock && !idles_at_ends(device)) {
        struct gap gap = device->longest_gap;
        finding->when = (struct interval){gap.start_ns, gap.start_ns + gap.duration_ns};
    }
}
