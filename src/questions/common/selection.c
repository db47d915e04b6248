#include "questions/common/selection.h"

#include <inttypes.h>

#include "base/readable.h"
#include "questions/common/steps.h"

static bool contains(const struct filter *filter, struct text text, const char *part) {
    return filter->ignore_case ? text_contains_ignoring_case(text, text_of(part))
                               : text_find(text, text_of(part)) != NULL;
}

bool selection_matches(const struct selection *selection, struct text name) {
    const struct filter *filter = &selection->filter;
    return !filter->match || readable_contains(name, text_of(filter->match), filter->ignore_case);
}

// An id takes precedence, so that thread 7 does not bring "thread 1277" with it.
bool selection_choose_tracks(const struct trace *trace, const struct filter *filter,
                             bool *has_track) {
    bool is_id = false;
    for (size_t index = 0; index < trace->tracks.count && filter->thread; index++) {
        const struct track *track = &trace->tracks.items[index];
        is_id |=
            track->kind != TRACK_ASYNC && text_is(trace_text(trace, track->id), filter->thread);
    }
    bool has_any = false;
    struct buffer description = {0};
    for (uint32_t index = 0; index < trace->tracks.count; index++) {
        const struct track *track = &trace->tracks.items[index];
        bool is_selected = !(track->kind == TRACK_ASYNC && (filter->omits_async || is_id));
        if (is_id) {
            is_selected &= text_is(trace_text(trace, track->id), filter->thread);
        } else if (filter->thread) {
            description.length = 0;
            trace_describe_track(trace, index, &description);
            is_selected &= contains(filter, buffer_text(&description), filter->thread);
        }
        has_any |= has_track[index] = is_selected;
    }
    buffer_free(&description);
    return has_any || !filter->thread;
}

bool selection_explain_unknown_thread(const char *thread, struct error *error) {
    return error_set(
        error, "no track has the id or name \"%s\"; `weft top --group track` lists them.", thread);
}

static bool select_steps(struct selection *selection, struct error *error) {
    const struct trace *trace = selection->trace;
    int64_t lowest = INT64_MAX;
    int64_t highest = INT64_MIN;
    ARRAY_EACH (const struct step, step, trace->steps) {
        lowest = smaller(lowest, step->number);
        highest = larger(highest, step->number);
        if (step->number == selection->filter.step) {
            array_push(selection->steps, *step);
        }
    }
    selection->backlogs_ns = steps_find_backlogs(trace);
    if (trace->steps.count == 0) {
        return error_set(error, "the trace has no steps; use --since and --until instead.");
    }
    return selection->steps.count > 0 ||
           error_set(error,
                     "the trace has no step %" PRId64 "; its steps run from %" PRId64 " to %" PRId64
                     ".",
                     selection->filter.step, lowest, highest);
}

bool selection_create(struct selection *selection, const struct trace *trace, struct filter filter,
                      struct error *error) {
    *selection = (struct selection){
        .trace = trace,
        .filter = filter,
        .is_timed = filter.since_ns != UNKNOWN || filter.until_ns != UNKNOWN ||
                    filter.step != UNKNOWN || filter.omits_device_markers ||
                    filter.omits_unlaunched_work,
        .range = {filter.since_ns, filter.until_ns == UNKNOWN ? INT64_MAX : filter.until_ns},
        .has_track = memory_allocate(trace->tracks.count, sizeof(bool)),
        .has_label = memory_allocate(trace->labels.count, sizeof(bool)),
    };
    for (size_t label = 0; label < trace->labels.count; label++) {
        selection->has_label[label] =
            selection_matches(selection, trace_text(trace, trace->labels.items[label].name));
    }
    if (!selection_choose_tracks(trace, &filter, selection->has_track)) {
        return selection_explain_unknown_thread(filter.thread, error);
    }
    if (filter.since_ns > trace->duration_ns) {
        return error_set(error, "--since is after the trace's end; it lasts %s.",
                         trace_spell_duration(trace, trace->duration_ns).text);
    }
    return filter.step == UNKNOWN || select_steps(selection, error);
}

struct selection selection_of_everything(const struct trace *trace) {
    struct selection selection;
    struct error unused;
    selection_create(&selection, trace, NO_FILTER, &unused);
    return selection;
}

struct interval selection_window(const struct selection *selection) {
    struct interval window = selection->range;
    struct interval steps = {INT64_MAX, INT64_MIN};
    for (size_t index = 0; index < selection->steps.count; index++) {
        struct interval step =
            interval_of_span(selection->trace, selection->steps.items[index].span);
        steps = (struct interval){smaller(steps.start_ns, step.start_ns),
                                  larger(steps.end_ns, step.end_ns)};
    }
    if (selection->steps.count > 0) {
        window = (struct interval){larger(window.start_ns, steps.start_ns),
                                   smaller(window.end_ns, steps.end_ns)};
    }
    window.start_ns = larger(window.start_ns, 0);
    return window;
}

int64_t selection_duration_ns(const struct selection *selection) {
    struct interval window = selection_window(selection);
    return larger(smaller(window.end_ns, selection->trace->duration_ns) - window.start_ns, 0);
}

// A span that only touches the window is outside it, unless it has no length and is at its start.
static bool clip(struct interval *part, struct interval window) {
    bool is_inside = part->start_ns < window.end_ns &&
                     (part->end_ns > window.start_ns || part->start_ns == window.start_ns);
    part->start_ns = larger(part->start_ns, window.start_ns);
    part->end_ns = smaller(part->end_ns, window.end_ns);
    return is_inside;
}

// Clips to the source's first selected step that ends after the part starts.
static bool clip_to_step(const struct selection *selection, uint32_t source,
                         struct interval *part) {
    const struct step *steps = selection->steps.items;
    size_t low =
        trace_first_step_after(selection->trace, &selection->steps, source, part->start_ns);
    return low < selection->steps.count && steps[low].source == source &&
           clip(part, interval_of_span(selection->trace, steps[low].span));
}

bool selection_has_time(const struct selection *selection, uint32_t source, int64_t time_ns) {
    struct interval moment = {time_ns, time_ns};
    return (selection->steps.count == 0 || clip_to_step(selection, source, &moment)) &&
           clip(&moment, selection->range);
}

bool selection_clip_timed(const struct selection *selection, uint32_t track, uint32_t span,
                          struct interval *part) {
    const struct trace *trace = selection->trace;
    if (selection->filter.omits_device_markers && !label_is_work(trace_span_label(trace, span))) {
        return false;
    }
    if (selection->filter.omits_unlaunched_work && trace->spans.launch[span] == NO_INDEX &&
        span_kind_is_leaf(trace_span_label(trace, span)->kind)) {
        return false;
    }
    const struct process *process = trace_track_process(trace, track);
    if (process->has_own_clock) { // it has no place in the host's time
        const struct filter *filter = &selection->filter;
        return filter->since_ns == UNKNOWN && filter->until_ns == UNKNOWN &&
               filter->step == UNKNOWN;
    }
    if (selection->steps.count > 0) {
        struct interval launch = {0};
        if (process->side == SIDE_DEVICE) {
            launch.start_ns = launch.end_ns =
                steps_launch_time(trace, span, selection->backlogs_ns[track]);
        }
        if (!clip_to_step(selection, process->source,
                          process->side == SIDE_DEVICE ? &launch : part)) {
            return false;
        }
    }
    return clip(part, selection->range);
}

void selection_free(struct selection *selection) {
    memory_free(selection->has_track);
    memory_free(selection->has_label);
    memory_free(selection->backlogs_ns);
    array_free(selection->steps);
}
