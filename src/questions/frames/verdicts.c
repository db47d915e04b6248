#include "base/search.h"
#include "base/units.h"
#include "questions/common/spread.h"
#include "questions/frames/parts.h"

// docs/frames.md states these.
#define LEAST_WAITED_NS (2 * MILLISECOND)
#define LONGEST_BURN_PACING_NS (100 * MILLISECOND)
#define FEWEST_BURN_FRAMES 30

// The frames of one source, and what its file records.
struct frame_run {
    const struct trace *trace;
    struct frame_row *first, *end;
    const struct loop_event *events;
    size_t event_count;
    bool has_loop, has_inputs;
};

static void read_gap(const struct frame_run *run, struct frame_row *row) {
    int64_t asleep_since_ns = UNKNOWN;
    int64_t asleep_ns = 0;
    size_t index;
    SEARCH_FIRST(index, 0, run->event_count, run->events[index].time_ns >= row->gap_start_ns);
    for (; index < run->event_count && run->events[index].time_ns < row->start_ns; index++) {
        const struct loop_event *event = &run->events[index];
        if (event->kind == LOOP_INPUT && row->input_ns == UNKNOWN) {
            row->input_ns = event->time_ns;
        } else if (event->kind == LOOP_SLEEP) {
            row->has_slept = true;
            row->has_slept_on_input |= row->input_ns != UNKNOWN;
            asleep_since_ns = asleep_since_ns == UNKNOWN ? event->time_ns : asleep_since_ns;
        } else if (event->kind == LOOP_WAKE && asleep_since_ns != UNKNOWN) {
            asleep_ns += event->time_ns - asleep_since_ns;
            asleep_since_ns = UNKNOWN;
        }
    }
    asleep_ns += asleep_since_ns == UNKNOWN ? 0 : row->start_ns - asleep_since_ns;
    row->asleep_ns = run->has_loop ? asleep_ns : UNKNOWN;
}

static void read_cpu_time(const struct trace *trace, struct frame_row *row, string_id key) {
    struct span_range range = frame_spans(trace, row, row->start_ns, frame_end_ns(trace, row));
    for (uint32_t span = range.first; span < range.end; span++) {
        const struct argument *cpu =
            frame_span_is_outermost(trace, row, span, range)
                ? trace_find_argument(trace, trace->spans.arguments[span], key)
                : NULL;
        if (cpu && cpu->type == ARGUMENT_INTEGER && cpu->value >= 0) {
            row->wall_ns = add_saturating(row->wall_ns, trace->spans.duration_ns[span]);
            row->cpu_ns = add_saturating(row->cpu_ns, cpu->value);
        }
    }
}

static bool was_asked_for(const struct trace *trace, const struct frame_row *row) {
    struct note_range notes = frame_notes(trace, row);
    for (const struct frame_note *note = notes.first; note != notes.end; note++) {
        if (note->is_input) {
            return true;
        }
    }
    return row->input_ns != UNKNOWN;
}

static void close_burn(struct frame_row *first, struct frame_row *end) {
    for (struct frame_row *row = first; row < end && end - first >= FEWEST_BURN_FRAMES; row++) {
        row->burn_position = (uint32_t)(row - first + 1);
        row->burn_length = (uint32_t)(end - first);
    }
}

// Without a record of inputs, a run of frames may just as well have been asked for.
static void find_burns(const struct frame_run *run) {
    bool has_inputs = run->has_inputs;
    for (const struct frame_row *row = run->first; row < run->end && !has_inputs; row++) {
        has_inputs = was_asked_for(run->trace, row);
    }
    struct frame_row *first = run->first;
    for (struct frame_row *row = first; row < run->end && has_inputs; row++) {
        bool is_asked_for = was_asked_for(run->trace, row);
        if (is_asked_for || row->pacing_ns > LONGEST_BURN_PACING_NS) {
            close_burn(first, row);
            first = row + is_asked_for;
        }
    }
    close_burn(first, has_inputs ? run->end : first);
}

static enum verdict judge(const struct frame_run *run, const struct frame_row *row) {
    bool has_budget = row->budget_ns != UNKNOWN;
    int64_t off_cpu_ns = row->wall_ns - row->cpu_ns;
    if (has_budget && row->input_ns != UNKNOWN && row->start_ns - row->input_ns > row->budget_ns) {
        return VERDICT_LATE;
    }
    if (has_budget && run->has_loop && !row->is_first && !row->has_slept &&
        row->gap_ns - row->budget_ns > row->budget_ns) {
        return VERDICT_BLOCKED;
    }
    if (has_budget && row->work_ns > row->budget_ns) {
        return VERDICT_SLOW;
    }
    if (row->work_ns == UNKNOWN) {
        return VERDICT_NONE;
    }
    if (off_cpu_ns > LEAST_WAITED_NS && off_cpu_ns > row->wall_ns / 3) {
        return VERDICT_WAITED;
    }
    if (row->is_unchanged || row->burn_length > 0) {
        return row->is_unchanged ? VERDICT_WASTED : VERDICT_BURN;
    }
    return has_budget ? VERDICT_FINE : VERDICT_NONE;
}

// The frames of the source that `first` is of, and that source's events.
static struct frame_run find_run(const struct frames *frames, struct frame_row *first) {
    const struct trace *trace = frames->trace;
    struct frame_run run = {.trace = trace,
                            .first = first,
                            .end = first,
                            .has_inputs = trace->sources.items[first->source].has_toolkit_phases};
    while (run.end <= &array_last(frames->rows) && run.end->source == first->source) {
        run.end++;
    }
    const struct loop_event *events = trace->framing.loop_events.items;
    size_t count = trace->framing.loop_events.count, index;
    SEARCH_FIRST(index, 0, count, events[index].source >= first->source);
    run.events = index < count ? &events[index] : NULL;
    for (; index < count && events[index].source == first->source; index++) {
        run.event_count++;
        *(events[index].kind == LOOP_INPUT ? &run.has_inputs : &run.has_loop) = true;
    }
    return run;
}

static void judge_run(const struct frame_run *run) {
    const struct trace *trace = run->trace;
    string_id cpu_key = strings_find(&trace->strings, TEXT(CPU_TIME_ARGUMENT));
    for (struct frame_row *row = run->first; row < run->end; row++) {
        read_gap(run, row);
        if (cpu_key != NO_INDEX && trace->spans.arguments) {
            read_cpu_time(trace, row, cpu_key);
        }
    }
    find_burns(run);
    for (struct frame_row *row = run->first; row < run->end; row++) {
        row->verdict = judge(run, row);
    }
}

struct frame_spread frame_spread_measure(int64_t *durations_ns, size_t count) {
    struct spread spread = spread_measure(durations_ns, count);
    int64_t p95_ns = count > 0 ? durations_ns[(95 * (count - 1) + 50) / 100] : UNKNOWN;
    return (struct frame_spread){.count = (int64_t)count,
                                 .mean_ns = spread.mean_ns,
                                 .p50_ns = spread.p50_ns,
                                 .p95_ns = p95_ns,
                                 .max_ns = spread.max_ns};
}

static void sum_up(struct frames *frames) {
    ARRAY(int64_t) work_ns = {0}, pacing_ns = {0};
    ARRAY_EACH (const struct frame_row, row, frames->rows) {
        frames->verdicts.frames[row->verdict]++;
        if (row->budget_ns != UNKNOWN) {
            frames->budget_ns = row->budget_ns;
            frames->over_budget = larger(frames->over_budget, 0) + (row->work_ns > row->budget_ns);
        }
        if (row->work_ns != UNKNOWN) {
            array_push(work_ns, row->work_ns);
        }
        if (row->pacing_ns != UNKNOWN) {
            array_push(pacing_ns, row->pacing_ns);
        }
    }
    frames->work = frame_spread_measure(work_ns.items, work_ns.count);
    frames->pacing = frame_spread_measure(pacing_ns.items, pacing_ns.count);
    frames->per_second = share_of(SECOND, frames->pacing.mean_ns);
    array_free(work_ns);
    array_free(pacing_ns);
}

// Frames are chosen last, so that a burn or a gap at the edge of the range is seen whole.
struct frames frames_judge(const struct selection *selection, struct frame_options options) {
    const struct trace *trace = selection->trace;
    struct frames frames = {
        .trace = trace,
        .range = {larger(selection->range.start_ns, 0), selection->range.end_ns},
        .budget_ns = UNKNOWN,
        .over_budget = UNKNOWN};
    frames_collect(&frames, selection, options);
    for (size_t first = 0; first < frames.rows.count;) {
        struct frame_run run = find_run(&frames, &frames.rows.items[first]);
        judge_run(&run);
        first += (size_t)(run.end - run.first);
    }
    ARRAY_KEEP(struct frame_row, row, frames.rows,
               selection_has_time(selection, row->source, row->start_ns));
    sum_up(&frames);
    return frames;
}
