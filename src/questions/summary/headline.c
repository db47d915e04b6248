// The one sentence on what bounds a run.
#include "base/display.h"
#include "model/purposes.h"
#include "questions/common/sums.h"
#include "questions/diagnoses/workload.h"
#include "questions/summary/summary.h"

// A side with this much of the critical path sets the pace by itself.
#define LEAST_DECIDING_SHARE 0.75
// A thread or a device that is busy for less than half of the time does not bound the run.
#define LEAST_BUSY_SHARE 0.5
// A device that is this busy would gain nothing from a faster host.
#define LEAST_SATURATED_SHARE 0.95
// Ranks that start apart make the whole job's step this much longer than the median rank's.
#define LEAST_STAGGERED_RATIO 1.1
#define NAME_WIDTH 40

const char *const bound_names[] = {[BOUND_UNKNOWN] = NULL,
                                   [BOUND_HOST] = "host",
                                   [BOUND_DEVICE] = "device",
                                   [BOUND_COMMUNICATION] = "communication",
                                   [BOUND_MIXED] = "mixed"};

static bool has_launches(const struct devices *gpu) {
    ARRAY_EACH (const struct device_time, device, gpu->devices) {
        if (device->unlaunched_count < device->work_count && !device->has_own_clock) {
            return true;
        }
    }
    return false;
}

static struct headline judge_path(const struct summary *summary, const struct workload *workload) {
    float *factors = replay_unchanged(workload->replay);
    struct replay_outcome path = replay_run(workload->replay, factors, NULL);
    memory_free(factors);
    double host = share_of(path.part_ns[PATH_HOST], path.step_ns);
    double device = share_of(path.part_ns[PATH_KERNEL], path.step_ns);
    double communication = share_of(path.part_ns[PATH_COMMUNICATION], path.step_ns);
    double waiting = share_of(path.part_ns[PATH_WAITING], path.step_ns);
    bool is_staggered =
        workload->ranks && workload->has_steps &&
        share_of(workload->step_ns, summary->steps.median_ns) >= LEAST_STAGGERED_RATIO;
    const char *whole =
        text_printf("%s %s %s%s", workload->has_steps ? "each" : "the",
                    units_duration(workload->step_ns).text, workload->has_steps ? "step" : "run",
                    is_staggered ? " (timed over all ranks)" : "")
            .bytes;
    if (communication >= fmax(fmax(host, device), waiting)) {
        return (struct headline){BOUND_COMMUNICATION,
                                 text_printf("Communication sets the pace: it holds up %s of %s.",
                                             units_share(communication).text, whole)};
    }
    if (!has_launches(&summary->gpu)) {
        return (struct headline){0};
    }
    if (waiting >= fmax(host, device)) {
        return (struct headline){
            BOUND_UNKNOWN,
            text_printf("The trace does not show what sets the pace: %s of %s is waiting that no "
                        "recorded work explains.",
                        units_share(waiting).text, whole)};
    }
    const char *noun = devices_noun(&summary->gpu);
    double busy = fmin(share_of(workload->busy_ns, workload->step_ns), 1);
    if (host >= LEAST_DECIDING_SHARE * (1 - waiting) && busy >= LEAST_SATURATED_SHARE) {
        return (struct headline){
            BOUND_MIXED, text_printf("No one side sets the pace: the %s has work for %s of %s, and "
                                     "the host is never far ahead of it.",
                                     noun, units_share(busy).text, whole)};
    }
    if (host >= LEAST_DECIDING_SHARE * (1 - waiting)) {
        return (struct headline){
            BOUND_HOST, text_printf("The host sets the pace: the %s has work for %s of %s.", noun,
                                    units_share(busy).text, whole)};
    }
    if (device >= LEAST_DECIDING_SHARE * (1 - waiting)) {
        return (struct headline){BOUND_DEVICE,
                                 text_printf("The %s sets the pace: its work holds up %s of %s.",
                                             noun, units_share(device).text, whole)};
    }
    const char *third =
        communication >= (1 - LEAST_DECIDING_SHARE) / 5
            ? text_printf(", communication %s", units_share(communication).text).bytes
            : "";
    return (struct headline){
        BOUND_MIXED,
        text_printf("No one side sets the pace: the host holds up %s of %s%s and the "
                    "%s %s.",
                    units_share(host).text, whole, third, noun, units_share(device).text)};
}

// Without launches, nothing says who waits for whom, but a device that never rests is the bound.
static struct headline judge_devices(const struct summary *summary) {
    int64_t whole_ns = selection_duration_ns(summary->selection);
    int64_t busy_ns = 0;
    ARRAY_EACH (const struct device_time, device, summary->gpu.devices) {
        busy_ns = larger(busy_ns, device->has_own_clock ? 0 : device->time.busy_ns);
    }
    double share = share_of(busy_ns, whole_ns);
    return share >= LEAST_DECIDING_SHARE
               ? (struct headline){BOUND_DEVICE,
                                   text_printf(
                                       "The %s sets the pace: it works for %s of the %s run.",
                                       devices_noun(&summary->gpu),
                                       units_share(fmin(share, 1)).text,
                                       units_duration(whole_ns).text)}
               : (struct headline){0};
}

// How long the thread is in spans, and how much of that it sleeps or is blocked on a device.
struct thread_time {
    uint32_t track;
    int64_t covered_ns, sleeping_ns, blocked_ns;
};

static int64_t working_ns(struct thread_time time) {
    return time.covered_ns - time.sleeping_ns - time.blocked_ns;
}

static struct thread_time measure_thread(const struct selection *selection, uint32_t track) {
    const struct trace *trace = selection->trace;
    const struct track *thread = &trace->tracks.items[track];
    struct thread_time time = {.track = track};
    struct cover covered = {0}, waited = {0};
    for (uint32_t span = thread->first_span; span < thread->first_span + thread->span_count;
         span++) {
        const struct label *label = trace_span_label(trace, span);
        struct interval part;
        if (!label_is_work(label) || !selection_clip(selection, track, span, &part)) {
            continue;
        }
        time.covered_ns += cover_add(&covered, part);
        if (label->purpose == PURPOSE_SLEEPS) {
            time.sleeping_ns += cover_add(&waited, part);
        } else if (label->traits & TRAIT_WAITS_FOR_DEVICE) {
            time.blocked_ns += cover_add(&waited, part);
        }
    }
    return time;
}

static struct headline judge_threads(const struct selection *selection) {
    const struct trace *trace = selection->trace;
    struct thread_time busiest = {.track = NO_INDEX};
    int64_t blocked_ns = 0, all_ns = 0, whole_ns = selection_duration_ns(selection);
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        if (trace->tracks.items[track].kind == TRACK_THREAD && selection->has_track[track]) {
            struct thread_time time = measure_thread(selection, track);
            busiest = working_ns(time) > working_ns(busiest) ? time : busiest;
            blocked_ns = larger(blocked_ns, time.blocked_ns);
            all_ns = add_saturating(all_ns, working_ns(time));
        }
    }
    struct figure whole = trace_spell_duration(trace, whole_ns);
    if (blocked_ns > working_ns(busiest) && share_of(blocked_ns, whole_ns) >= LEAST_BUSY_SHARE) {
        return (struct headline){
            BOUND_DEVICE,
            text_printf("The GPU sets the pace: the host waits for it for %s of the %s run.",
                        units_share(share_of(blocked_ns, whole_ns)).text, whole.text)};
    }
    if (busiest.track == NO_INDEX) {
        return (struct headline){0};
    }
    struct figure share = units_share(fmin(share_of(working_ns(busiest), whole_ns), 1));
    struct buffer name = {0};
    display_append(&name, trace_text(trace, trace->tracks.items[busiest.track].name), NAME_WIDTH);
    if (share_of(working_ns(busiest), whole_ns) < LEAST_BUSY_SHARE) {
        return (struct headline){
            BOUND_UNKNOWN,
            text_printf("The trace does not show what sets the pace: its busiest thread, %s, works "
                        "for %s of the %s run.",
                        name.bytes, share.text, whole.text)};
    }
    // A thread that is in a span may be waiting for another, unless the others do next to nothing.
    if (share_of(working_ns(busiest), all_ns) < LEAST_DECIDING_SHARE) {
        return (struct headline){
            BOUND_UNKNOWN, text_printf("The trace does not show which of its threads sets the "
                                       "pace: the busiest, %s, is in spans for %s of the %s run.",
                                       name.bytes, share.text, whole.text)};
    }
    return (struct headline){
        BOUND_HOST, text_printf("One thread sets the pace: %s is in spans for %s of the %s run.",
                                name.bytes, share.text, whole.text)};
}

static struct headline judge_frames(const struct frames *frames) {
    struct figure median = units_duration(frames->work.p50_ns);
    struct figure budget = units_duration(frames->budget_ns);
    if (frames->budget_ns == UNKNOWN) {
        return (struct headline){
            BOUND_UNKNOWN, text_printf("The median frame works for %s, and the longest for %s.",
                                       median.text, units_duration(frames->work.max_ns).text)};
    }
    if (frames->work.p50_ns > frames->budget_ns) {
        return (struct headline){
            BOUND_HOST,
            text_printf(
                "The frames' own work sets the pace: the median takes %s, and the budget is %s.",
                median.text, budget.text)};
    }
    return (struct headline){BOUND_UNKNOWN,
                             text_printf("Most frames have time to spare: the median works for %s "
                                         "of its %s budget, and the longest for %s.",
                                         median.text, budget.text,
                                         units_duration(frames->work.max_ns).text)};
}

struct headline summary_judge(const struct summary *summary, const struct workload *workload) {
    if (summary->build) {
        return (struct headline){BOUND_HOST,
                                 build_judge(summary->build, summary->selection->trace)};
    }
    if (summary->frames.work.count > 0) {
        return judge_frames(&summary->frames);
    }
    struct headline headline = workload ? judge_path(summary, workload) : (struct headline){0};
    headline = headline.sentence.bytes ? headline : judge_devices(summary);
    return headline.sentence.bytes ? headline : judge_threads(summary->selection);
}

void summary_revise_headline(struct summary *summary) {
    struct text *sentence = &summary->headline.sentence;
    ARRAY_EACH (const struct finding, finding, summary->findings) {
        if (finding->headline.bytes &&
            (finding == summary->findings.items || sentence->length == 0)) {
            *sentence = finding->headline;
            return;
        }
        if (finding->headline_clause.bytes) {
            *sentence = text_printf("%.*s, and %s.", (int)sentence->length - 1, sentence->bytes,
                                    finding->headline_clause.bytes);
        }
    }
}
