// A frame's verdict, in words.
#include <inttypes.h>

#include "base/map.h"
#include "base/readable.h"
#include "base/units.h"
#include "questions/frames/parts.h"
#include "questions/frames/result.h"

#define NAME_WIDTH 40

struct largest_part {
    struct text name;
    int64_t duration_ns;
};

static struct largest_part find_largest_phase(const struct trace *trace,
                                              const struct frame_row *row) {
    struct largest_part largest = {TEXT("render"), larger(row->render_ns, 0)};
    struct span_range range = frame_spans(trace, row, row->gap_start_ns, row->end_ns);
    struct map phases = {0};
    ARRAY(int64_t) sums_ns = {0};
    for (uint32_t span = range.first; span < range.end; span++) {
        if (!frame_span_is_phase(trace, row, span, range)) {
            continue;
        }
        string_id name = trace_span_label(trace, span)->name;
        uint32_t *phase = map_at(&phases, name, 0);
        *phase = *phase == NO_INDEX ? (uint32_t)sums_ns.count : *phase;
        array_extend(sums_ns, (size_t)*phase + 1, 0);
        sums_ns.items[*phase] =
            add_saturating(sums_ns.items[*phase], trace->spans.duration_ns[span]);
        if (sums_ns.items[*phase] > largest.duration_ns) {
            largest = (struct largest_part){trace_text(trace, name), sums_ns.items[*phase]};
        }
    }
    map_free(&phases);
    array_free(sums_ns);
    return largest;
}

static struct largest_part find_most_self_time(const struct trace *trace,
                                               const struct frame_row *row) {
    struct span_range range = frame_spans(trace, row, row->start_ns, row->end_ns);
    range.first = row->span == NO_INDEX ? range.first : (uint32_t)smaller(row->span, range.end);
    int64_t *children_ns = memory_allocate(range.end - range.first, sizeof *children_ns);
    struct largest_part largest = {TEXT("")};
    for (uint32_t span = range.end; span-- > range.first;) {
        uint32_t parent = trace->spans.parent[span];
        int64_t self_ns = trace->spans.duration_ns[span] - children_ns[span - range.first];
        if (self_ns >= largest.duration_ns) {
            largest = (struct largest_part){trace_text(trace, trace_span_label(trace, span)->name),
                                            self_ns};
        }
        if (parent != NO_INDEX && parent >= range.first) {
            children_ns[parent - range.first] =
                add_saturating(children_ns[parent - range.first], trace->spans.duration_ns[span]);
        }
    }
    memory_free(children_ns);
    return largest;
}

static void say_largest(struct buffer *reason, const char *opening, struct largest_part largest) {
    if (largest.duration_ns > 0) {
        buffer_append(reason, text_of(opening));
        readable_append(reason, largest.name, NAME_WIDTH);
        buffer_printf(reason, " (%s)", units_duration(largest.duration_ns).text);
    }
}

static struct text explain_slowness(const struct trace *trace, const struct frame_row *row) {
    struct largest_part phase = find_largest_phase(trace, row),
                        span = find_most_self_time(trace, row);
    struct buffer reason = {0};
    buffer_printf(&reason, "%s over", units_duration(row->work_ns - row->budget_ns).text);
    say_largest(&reason, "; largest phase ", phase);
    if (phase.duration_ns == 0 || !text_equal(phase.name, span.name)) {
        say_largest(&reason, "; most self time in ", span);
    }
    return buffer_text(&reason);
}

static int64_t find_unaccounted_ns(const struct trace *trace, const struct frame_row *row) {
    struct span_range range = frame_spans(trace, row, row->gap_start_ns, row->start_ns);
    int64_t unaccounted_ns = row->gap_ns;
    for (uint32_t span = range.first; span < range.end && unaccounted_ns > 0; span++) {
        if (frame_span_is_outermost(trace, row, span, range)) {
            unaccounted_ns -= smaller(trace_span_end_ns(trace, span), row->start_ns) -
                              trace->spans.start_ns[span];
        }
    }
    return larger(unaccounted_ns, 0);
}

struct text frame_reason(const struct trace *trace, const struct frame_row *row) {
    switch (row->verdict) {
    case VERDICT_LATE:
        return text_printf("an input waited %s for it%s",
                           units_duration(row->start_ns - row->input_ns).text,
                           row->has_slept_on_input ? ", and the loop went to sleep meanwhile" : "");
    case VERDICT_BLOCKED:
        return text_printf("the loop was awake for the %s before it, %s of that in no span",
                           units_duration(row->gap_ns).text,
                           units_duration(find_unaccounted_ns(trace, row)).text);
    case VERDICT_SLOW:
        return explain_slowness(trace, row);
    case VERDICT_WAITED:
        return text_printf("its spans took %s, but only %s of CPU time",
                           units_duration(row->wall_ns).text, units_duration(row->cpu_ns).text);
    case VERDICT_WASTED:
        return TEXT("it drew nothing new");
    case VERDICT_BURN:
        return text_printf("%" PRIu32 " of %" PRIu32 " frames in a row without input",
                           row->burn_position, row->burn_length);
    case VERDICT_FINE:
        return text_printf("%s of the budget",
                           units_share(share_of(row->work_ns, row->budget_ns)).text);
    default:
        return (struct text){0};
    }
}

static struct text list_notes(const struct trace *trace, const struct frame_row *row,
                              enum frame_note_kind kind) {
    struct note_range notes = frame_notes(trace, row);
    struct buffer list = {0};
    struct text separator = TEXT("");
    for (const struct frame_note *note = notes.first; note != notes.end; note++) {
        if (note->kind == kind) {
            buffer_append(&list, separator);
            buffer_append(&list, trace_text(trace, note->name));
            separator = TEXT(", ");
        }
    }
    return list.length > 0 ? buffer_text(&list) : (struct text){0};
}

struct frame_line frame_describe(const struct trace *trace, const struct frame_row *row) {
    string_id process = trace_track_process(trace, row->track)->name;
    return (struct frame_line){
        .row = *row,
        .load = inference_load(trace, row->span, frame_step_ns(row)),
        .reason = frame_reason(trace, row),
        .causes = list_notes(trace, row, FRAME_CAUSE),
        .holders = list_notes(trace, row, FRAME_HOLDER),
        .process = trace->sources.count > 1 ? trace_text(trace, process) : (struct text){0},
    };
}
