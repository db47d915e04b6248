// Frames come from the trace's own table, from its steps, or from the spans that a pattern chooses.
#include "base/map.h"
#include "base/sort.h"
#include "questions/common/frame_span.h"
#include "questions/common/steps.h"
#include "questions/frames/parts.h"

static struct frame_row blank_row(const struct trace *trace, uint32_t track, int64_t number) {
    return (struct frame_row){
        .number = number,
        .present_ns = UNKNOWN,
        .render_ns = UNKNOWN,
        .wait_ns = UNKNOWN,
        .budget_ns = UNKNOWN,
        .input_ns = UNKNOWN,
        .asleep_ns = UNKNOWN,
        .paced_end_ns = UNKNOWN,
        .source = trace_track_process(trace, track)->source,
        .track = track,
        .frame = NO_INDEX,
        .span = NO_INDEX,
    };
}

static void add_span(struct frames *frames, uint32_t track, uint32_t span, int64_t number) {
    const struct trace *trace = frames->trace;
    struct frame_row row = blank_row(trace, track, number);
    row.span = span;
    row.start_ns = trace->spans.start_ns[span];
    row.end_ns =
        trace->spans.flags[span] & SPAN_UNFINISHED ? UNKNOWN : trace_span_end_ns(trace, span);
    array_push(frames->rows, row);
}

// Of the sets that fit the pattern: the one without a name, or else the one with the most frames.
static string_id find_main_set(const struct trace *trace, const char *pattern) {
    const struct frame_tables *tables = &trace->framing;
    struct map counts = {0};
    string_id largest = NO_INDEX;
    uint32_t most = 0;
    for (size_t index = 0; index < tables->frames.count && largest != EMPTY_STRING; index++) {
        string_id set = tables->frames.items[index].set;
        if (pattern && !frame_span_fits(text_of(pattern), trace_text(trace, set))) {
            continue;
        }
        uint32_t *count = map_at(&counts, set, 0);
        *count = *count == NO_INDEX ? 1 : *count + 1;
        if (*count > most || set == EMPTY_STRING) {
            most = *count;
            largest = set;
        }
    }
    map_free(&counts);
    return largest;
}

static void take_set(struct frames *frames, const struct selection *selection, string_id set) {
    const struct trace *trace = frames->trace;
    frames->origin = FROM_FRAMES;
    for (uint32_t index = 0; index < trace->framing.frames.count; index++) {
        const struct frame *frame = &trace->framing.frames.items[index];
        if (frame->set != set || !selection->has_track[frame->track]) {
            continue;
        }
        struct frame_row row = blank_row(trace, frame->track, frame->number);
        row.frame = index;
        row.start_ns = frame->start_ns;
        row.end_ns = frame->end_ns;
        row.present_ns = frame->present_ns;
        row.render_ns = frame->render_ns;
        row.wait_ns = frame->wait_ns;
        row.budget_ns = frame->budget_ns > 0 ? frame->budget_ns : UNKNOWN;
        row.is_unchanged = frame->change == FRAME_UNCHANGED;
        array_push(frames->rows, row);
    }
}

// `has_label` may be NULL, for all steps.
static void take_steps(struct frames *frames, const struct selection *selection,
                       const bool *has_label) {
    const struct trace *trace = frames->trace;
    frames->origin = FROM_STEPS;
    ARRAY_EACH (const struct step, step, trace->steps) {
        uint32_t track = trace_span_track(trace, step->span);
        if (selection->has_track[track] &&
            (!has_label || has_label[trace->spans.label[step->span]])) {
            add_span(frames, track, step->span, step->number);
        }
    }
}

ORDER_BY(row_precedes, frame_row, RISING(source) RISING(start_ns))

static void take_spans(struct frames *frames, const struct selection *selection,
                       const bool *has_label) {
    frames->origin = FROM_SPANS;
    for (enum side side = 0; side < SIDE_COUNT && frames->rows.count == 0; side++) {
        index_array spans = frame_span_list(frames->trace, has_label, side, false);
        ARRAY_EACH (const uint32_t, span, spans) {
            uint32_t track = trace_span_track(frames->trace, *span);
            if (selection->has_track[track]) {
                add_span(frames, track, *span, 0);
            }
        }
        array_free(spans);
    }
    array_sort(frames->rows, row_precedes);
    for (size_t index = 0; index < frames->rows.count; index++) {
        struct frame_row *row = &frames->rows.items[index];
        row->number = index > 0 && row[-1].source == row->source ? row[-1].number + 1 : 1;
    }
}

static void derive_times(struct frame_row *row, const struct frame_row *previous) {
    row->is_first = !previous || previous->source != row->source;
    row->core_ns = row->end_ns == UNKNOWN ? UNKNOWN : larger(row->end_ns - row->start_ns, 0);
    row->work_ns = row->core_ns == UNKNOWN ? UNKNOWN : row->core_ns + larger(row->render_ns, 0);
    int64_t previous_end_ns = row->is_first ? 0 : larger(previous->end_ns, previous->start_ns);
    row->gap_start_ns = smaller(previous_end_ns, row->start_ns);
    row->gap_ns = row->start_ns - row->gap_start_ns;
    row->pacing_ns = row->is_first || row->start_ns < previous->start_ns
                         ? UNKNOWN
                         : row->start_ns - previous->start_ns;
}

// A row keeps its place on the host, where its phases are, but the device may set its pace.
static void pace_steps(struct frames *frames) {
    step_time_array times = step_times(frames->trace);
    const struct step_time *time = times.items, *previous = NULL;
    ARRAY_EACH (struct frame_row, row, frames->rows) {
        while (time->step.span != row->span) {
            time++;
        }
        if (row->work_ns != UNKNOWN) {
            row->core_ns = row->work_ns = time->duration_ns;
        }
        if (previous && row->pacing_ns != UNKNOWN) {
            row->pacing_ns = larger(time->paced.start_ns - previous->paced.start_ns, 0);
        }
        row->paced_end_ns = time->paced.end_ns;
        previous = time;
    }
    array_free(times);
}

void frames_collect(struct frames *frames, const struct selection *selection,
                    struct frame_options options) {
    const struct trace *trace = frames->trace;
    if (options.span_name) {
        take_set(frames, selection, strings_find(&trace->strings, text_of(options.span_name)));
    }
    if (frames->rows.count == 0) {
        take_set(frames, selection, find_main_set(trace, options.span_name));
    }
    if (frames->rows.count == 0 && !options.span_name) {
        take_steps(frames, selection, NULL);
    } else if (frames->rows.count == 0) {
        bool *has_label = frame_span_choose_labels(trace, options.span_name);
        (frame_span_chooses_steps(trace, has_label) ? take_steps : take_spans)(frames, selection,
                                                                               has_label);
        memory_free(has_label);
    }
    for (size_t index = 0; index < frames->rows.count; index++) {
        struct frame_row *row = &frames->rows.items[index];
        derive_times(row, index > 0 ? row - 1 : NULL);
        row->budget_ns = options.budget_ns == UNKNOWN ? row->budget_ns : options.budget_ns;
    }
    if (frames->origin == FROM_STEPS) {
        pace_steps(frames);
    }
}

bool frames_explain_absence(const struct selection *selection, struct frame_options options,
                            struct error *error) {
    const struct trace *trace = selection->trace;
    if (options.span_name) {
        return error_set(error,
                         "no selected span is named \"%s\"; `weft top` lists the names, and * "
                         "stands for any part of one.",
                         options.span_name);
    }
    return error_set(
        error,
        trace->framing.frames.count + trace->steps.count > 0
            ? "no frame starts in the selected time and threads."
            : "the trace has no frames or steps; name the span that is a frame with --frame-span.");
}
