#include "questions/diagnoses/laps.h"

#include "base/sort.h"
#include "questions/frames/frames.h"

static bool is_optimizer_call(const struct label *label) {
    return label->phase == PHASE_OPTIMIZER && !(label->traits & TRAIT_PYTHON_FRAME);
}

static bool is_module_call(const struct label *label) {
    return label->traits & TRAIT_MODULE;
}

// The calls with the label of the track's first such call, which is an outermost one.
static void add_calls(const struct trace *trace, const struct track *track,
                      bool (*is_wanted)(const struct label *label), struct laps *laps) {
    uint32_t label = NO_INDEX;
    for (uint32_t span = track->first_span; span < track->first_span + track->span_count; span++) {
        if (label == NO_INDEX && is_wanted(trace_span_label(trace, span))) {
            label = trace->spans.label[span];
        }
        if (trace->spans.label[span] == label) {
            array_push(laps->marks, interval_of_span(trace, span));
        }
    }
}

// For the sources that have no marks yet.
static void infer(const struct trace *trace, bool (*is_wanted)(const struct label *label),
                  struct laps kind, struct laps *all) {
    ARRAY_EACH (const struct track, track, trace->tracks) {
        struct laps *laps = &all[trace->processes.items[track->process].source];
        if (track->kind == TRACK_THREAD && laps->marks.count == 0) {
            *laps = kind;
            add_calls(trace, track, is_wanted, laps);
        }
    }
}

// For the sources that have no steps.
static void add_frames(const struct selection *selection, struct laps *all) {
    struct frames frames = frames_judge(selection, (struct frame_options){.budget_ns = UNKNOWN});
    ARRAY_EACH (const struct frame_row, row, frames.rows) {
        struct laps *laps = &all[row->source];
        laps->word = laps->word ? laps->word : "frame";
        if (strcmp(laps->word, "frame") == 0 && row->end_ns != UNKNOWN) {
            array_push(laps->marks, (struct interval){row->start_ns, row->end_ns});
        }
    }
    array_free(frames.rows);
}

ORDER_BY(starts_earlier, interval, RISING(start_ns))

// Rounds that overlap cannot be told apart, so the later is left out.
static void keep_selected(struct laps *laps, struct interval window) {
    array_sort(laps->marks, starts_earlier);
    size_t count = 0;
    ARRAY_EACH (const struct interval, mark, laps->marks) {
        if (mark->start_ns >= window.start_ns && mark->end_ns <= window.end_ns) {
            window.start_ns = mark->end_ns;
            laps->marks.items[count++] = *mark;
        }
    }
    laps->marks.count = count;
}

struct laps *laps_find(const struct selection *selection) {
    const struct trace *trace = selection->trace;
    struct laps *all = memory_allocate(trace->sources.count, sizeof *all);
    ARRAY_EACH (const struct step, step, trace->steps) {
        all[step->source].word = "step";
        array_push(all[step->source].marks, interval_of_span(trace, step->span));
    }
    if (trace->framing.frames.count > 0) {
        add_frames(selection, all);
    }
    infer(trace, is_optimizer_call, (struct laps){.word = "step"}, all);
    infer(trace, is_module_call, (struct laps){.word = "call of the model", .may_be_parts = true},
          all);
    for (size_t source = 0; source < trace->sources.count; source++) {
        keep_selected(&all[source], selection_window(selection));
    }
    return all;
}
