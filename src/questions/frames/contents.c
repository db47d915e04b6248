// The spans and notes of one frame.
#include "base/search.h"
#include "questions/frames/parts.h"

struct span_range frame_spans(const struct trace *trace, const struct frame_row *row,
                              int64_t start_ns, int64_t end_ns) {
    struct span_range range = {trace_first_span_from(trace, row->track, start_ns)};
    const struct track *track = &trace->tracks.items[row->track];
    range.end = range.first;
    while (range.end < track->first_span + track->span_count &&
           trace->spans.start_ns[range.end] < end_ns) {
        range.end++;
    }
    return range;
}

struct note_range frame_notes(const struct trace *trace, const struct frame_row *row) {
    const struct frame_note *notes = trace->framing.notes.items;
    size_t count = row->frame == NO_INDEX ? 0 : trace->framing.notes.count;
    size_t first;
    SEARCH_FIRST(first, 0, count, notes[first].frame >= row->frame);
    size_t end = first;
    while (end < count && notes[end].frame == row->frame) {
        end++;
    }
    return count == 0 ? (struct note_range){0} : (struct note_range){notes + first, notes + end};
}

bool frame_span_is_phase(const struct trace *trace, const struct frame_row *row, uint32_t span,
                         struct span_range range) {
    if (!trace->sources.items[row->source].has_toolkit_phases || row->span != NO_INDEX) {
        return trace->spans.start_ns[span] >= row->start_ns &&
               frame_span_is_outermost(trace, row, span, range);
    }
    return trace_span_label(trace, span)->traits & TRAIT_TOOLKIT_PHASE;
}
