// The finding that the host spent its time waiting for a device.
#include "analyse/finder.h"
#include "analyse/sums.h"
#include "analyse/waits/waits.h"
#include "base/units.h"

// Less is not worth a reader's attention. docs/commands.md states this.
#define LEAST_WAITING_SHARE 0.10

// The waits in calls of one name.
struct waiting {
    const struct top_row *row;
    int64_t time_ns, count;
    struct interval longest;
};

struct tally {
    const struct selection *selection;
    ARRAY(struct waiting) names;
    struct map index_of_name;
    uint32_t first_track; // that waited, or NO_INDEX
    bool has_several_tracks;
};

static bool may_wait(const struct label *label) {
    return label_may_block(label) || label->traits & TRAIT_POLLS_DEVICE;
}

// Returns whether the calls could add up to a finding. The time between polls is in no call.
static bool list_names(struct tally *tally, const struct top *top) {
    double share = 0;
    for (size_t index = 0; index < top->rows.count; index++) {
        const struct top_row *row = &top->rows.items[index];
        const struct label *label =
            row->longest_span == NO_INDEX
                ? NULL
                : trace_span_label(tally->selection->trace, row->longest_span);
        if (label && may_wait(label)) {
            *map_at(&tally->index_of_name, label->name, 0) = (uint32_t)tally->names.count;
            array_push(tally->names, (struct waiting){.row = row});
            share += label_may_block(label) ? row->share : 1;
        }
    }
    return share >= LEAST_WAITING_SHARE;
}

static void add_wait(struct tally *tally, uint32_t track, uint32_t first, uint32_t last,
                     int64_t count) {
    const struct selection *selection = tally->selection;
    const struct trace *trace = selection->trace;
    uint32_t index = map_get(&tally->index_of_name, trace_span_label(trace, last)->name, 0);
    struct interval window = selection_window(selection);
    struct interval time = {larger(trace->spans.start_ns[first], window.start_ns),
                            smaller(trace_span_end_ns(trace, last), window.end_ns)};
    if (index != NO_INDEX && selection->has_track[track] && time.start_ns < time.end_ns) {
        struct waiting *waiting = &tally->names.items[index];
        accumulate(&waiting->time_ns, time.end_ns - time.start_ns);
        waiting->count += count;
        tally->first_track = tally->first_track == NO_INDEX ? track : tally->first_track;
        tally->has_several_tracks |= track != tally->first_track;
        if (time.end_ns - time.start_ns > waiting->longest.end_ns - waiting->longest.start_ns) {
            waiting->longest = time;
        }
    }
}

static void add_waits(struct tally *tally, const struct waits *waits) {
    const struct trace *trace = waits->trace;
    for (uint32_t span = 0; span < trace->spans.count; span++) {
        if (label_may_block(trace_span_label(trace, span)) &&
            waits_find_call(trace, span) == span) {
            uint32_t track = trace_span_track(trace, span);
            if (waits_is_for_unrecorded(waits, track, span) ||
                waits_find_for_call(waits, track, span, interval_of_span(trace, span))) {
                add_wait(tally, track, span, span, 1);
            }
        }
    }
    for (size_t index = 0; index < waits->poll_runs.count; index++) {
        const struct poll_run *run = &waits->poll_runs.items[index];
        add_wait(tally, trace_span_track(trace, run->last), run->first, run->last, run->count);
    }
}

static void report(struct finder *finder, const struct waiting *most, int64_t all_ns, bool is_sum) {
    buffer_printf(&finder->message, "The host waited %s for the GPU%s, ",
                  units_duration(all_ns).text, is_sum ? " (summed over threads)" : "");
    if (strcmp(units_duration(most->time_ns).text, units_duration(all_ns).text) != 0) {
        buffer_printf(&finder->message, "%s of it ", units_duration(most->time_ns).text);
    }
    bool polls =
        !label_may_block(trace_span_label(finder->summary->trace, most->row->longest_span));
    buffer_printf(&finder->message, "%s %s call%s of ", polls ? "polling with" : "in",
                  units_count(most->count).text, units_plural(most->count));
    finder_say_name(finder, most->row->name);
    buffer_append_byte(&finder->message, '.');
    finder_begin_command(finder, "tree");
    buffer_append(&finder->command, TEXT(" --inverted"));
    finder_match_name(finder, most->row->name);
    finder_add(finder, "host_waits", RESTS_ON(EVIDENCE_HOST_TIME), most->row, most->longest);
    finder->waiting_row = most->row;
}

void find_host_waits(struct finder *finder) {
    const struct top *top = &finder->summary->top;
    struct tally tally = {.selection = finder->selection, .first_track = NO_INDEX};
    if (list_names(&tally, top)) {
        // A call may wait for work outside the selected time and threads.
        struct selection everything = selection_of_everything(finder->summary->trace);
        struct gpu_scope scope = gpu_scope_create(&everything, NO_GPU_FILTER);
        struct waits waits = waits_create(&scope);
        add_waits(&tally, &waits);
        waits_free(&waits);
        gpu_scope_free(&scope);
        selection_free(&everything);
    }
    const struct waiting *most = NULL;
    int64_t all_ns = 0;
    for (size_t index = 0; index < tally.names.count; index++) {
        const struct waiting *waiting = &tally.names.items[index];
        accumulate(&all_ns, waiting->time_ns);
        most = !most || waiting->time_ns > most->time_ns ? waiting : most;
    }
    if (most && share_of(all_ns, top->self_ns[SIDE_HOST]) >= LEAST_WAITING_SHARE) {
        report(finder, most, all_ns, tally.has_several_tracks);
    }
    array_free(tally.names);
    map_free(&tally.index_of_name);
}
