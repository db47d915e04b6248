// The finding that the host spent its time waiting for a device.
#include "questions/common/sums.h"
#include "questions/gpu/devices.h"
#include "questions/top/top.h"
#include "questions/waits/waits.h"

// Less is not worth a reader's attention. docs/commands.md states this.
#define LEAST_WAITING_SHARE 0.10

// The waits in calls of one name.
struct waiting {
    const struct top_row *row;
    int64_t time_ns, count;
    struct interval longest;
};

struct wait_tally {
    const struct selection *selection;
    ARRAY(struct waiting) names;
    struct map index_of_name;
    uint32_t first_track; // that waited, or NO_INDEX
    bool has_several_tracks;
};

// Returns whether the calls could add up to a finding. The time between polls is in no call.
static bool list_names(struct wait_tally *tally, const struct top *top) {
    double share = 0;
    ARRAY_EACH (const struct top_row, row, top->rows) {
        if (row->longest_span == NO_INDEX) {
            continue;
        }
        const struct label *label = trace_span_label(tally->selection->trace, row->longest_span);
        if (label_may_block(label) || label->traits & TRAIT_POLLS_DEVICE) {
            *map_at(&tally->index_of_name, label->name, 0) = (uint32_t)tally->names.count;
            array_push(tally->names, (struct waiting){.row = row});
            share += label_may_block(label) ? row->share : 1;
        }
    }
    return share >= LEAST_WAITING_SHARE;
}

static void add_wait(struct wait_tally *tally, uint32_t track, uint32_t first, uint32_t last,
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

static void add_waits(void *context) {
    struct wait_tally *tally = context;
    const struct trace *trace = tally->selection->trace;
    // A call may wait for work outside the selected time and threads.
    struct selection everything = selection_of_everything(trace);
    struct gpu_scope scope = gpu_scope_create(&everything, NO_GPU_FILTER);
    struct waits waits = waits_create(&scope);
    for (uint32_t span = 0; span < trace->spans.count; span++) {
        if (label_may_block(trace_span_label(trace, span)) &&
            waits_find_call(trace, span) == span) {
            uint32_t track = trace_span_track(trace, span);
            if (waits_is_for_unrecorded(&waits, track, span) ||
                waits_find_for_call(&waits, track, span, interval_of_span(trace, span))) {
                add_wait(tally, track, span, span, 1);
            }
        }
    }
    ARRAY_EACH (const struct poll_run, run, waits.poll_runs) {
        add_wait(tally, trace_span_track(trace, run->last), run->first, run->last, run->count);
    }
}

static void report(struct finding_writer *writer, const struct waiting *most, int64_t all_ns,
                   bool is_sum) {
    buffer_printf(&writer->message, "The host waited %s for the %s%s, ",
                  units_duration(all_ns).text, devices_noun(writer->devices),
                  is_sum ? " (summed over threads)" : "");
    if (strcmp(units_duration(most->time_ns).text, units_duration(all_ns).text) != 0) {
        buffer_printf(&writer->message, "%s of it ", units_duration(most->time_ns).text);
    }
    bool polls = !label_may_block(trace_span_label(writer->trace, most->row->longest_span));
    buffer_printf(&writer->message, "%s %s call%s of ", polls ? "polling with" : "in",
                  units_count(most->count).text, units_plural(most->count));
    finding_say_name(writer, most->row->name);
    buffer_append_byte(&writer->message, '.');
    finding_begin_command(writer, "tree");
    buffer_append(&writer->command, TEXT(" --inverted"));
    finding_match_name(writer, most->row->name);
    buffer_append(&writer->where, most->row->name);
    finding_add_figure(writer, "wait_ns", cell_of_integer(all_ns));
    finding_add_figure(writer, "call_count", cell_of_integer(most->count));
    struct finding *finding = finding_add(writer, "host_waits", RESTS_ON(EVIDENCE_HOST_TIME));
    finding->name = most->row->name;
    finding->side = most->row->side;
    finding->when = most->longest;
}

void find_host_waits(struct finding_writer *writer) {
    const struct top *top = writer->top;
    struct wait_tally tally = {.selection = writer->selection, .first_track = NO_INDEX};
    if (list_names(&tally, top)) {
        handle_close(scope_run_inner(add_waits, &tally));
    }
    const struct waiting *most = NULL;
    int64_t all_ns = 0;
    ARRAY_EACH (const struct waiting, waiting, tally.names) {
        accumulate(&all_ns, waiting->time_ns);
        most = !most || waiting->time_ns > most->time_ns ? waiting : most;
    }
    if (most && !findings_explain(writer, most->row->name, (struct interval){0}) &&
        share_of(all_ns, top->self_ns[SIDE_HOST]) >= LEAST_WAITING_SHARE) {
        report(writer, most, all_ns, tally.has_several_tracks);
    }
}
