// Findings about an interactive program's frames.
#include <inttypes.h>

#include "questions/frames/result.h"

#define LEAST_NEEDLESS_SHARE 0.25

// How far the frame missed its budget, or 0.
static int64_t miss_ns(const struct frame_row *row) {
    return row->verdict == VERDICT_SLOW      ? row->work_ns - row->budget_ns
           : row->verdict == VERDICT_LATE    ? row->start_ns - row->input_ns - row->budget_ns
           : row->verdict == VERDICT_BLOCKED ? row->gap_ns - row->budget_ns
                                             : 0;
}

static void find_missed_frames(struct finding_writer *writer, const struct frames *frames) {
    const struct frame_row *worst = frames->rows.items;
    int64_t missed = 0;
    for (const struct frame_row *row = worst; row <= &array_last(frames->rows); row++) {
        missed += miss_ns(row) > 0;
        worst = miss_ns(row) > miss_ns(worst) ? row : worst;
    }
    if (missed == 0) {
        return;
    }
    buffer_printf(&writer->message,
                  "%s of %s frames missed the budget of %s. The worst, %" PRId64 ", was %s: %s.",
                  units_count(missed).text, units_count((int64_t)frames->rows.count).text,
                  units_duration(worst->budget_ns).text, worst->number,
                  verdict_name(worst->verdict), frame_reason(frames->trace, worst).bytes);
    finding_begin_command(writer, "frames");
    buffer_printf(&writer->command, " --frame %" PRId64, worst->number);
    finding_add_figure(writer, "missed_count", cell_of_integer(missed));
    finding_add_figure(writer, "budget_ns", cell_of_integer(worst->budget_ns));
    finding_add_figure(writer, "worst_frame", cell_of_integer(worst->number));
    finding_add_figure(writer, "worst_miss_ns", cell_of_integer(miss_ns(worst)));
    buffer_printf(&writer->where, "frame %" PRId64, worst->number);
    finding_add(writer, "missed_frames", RESTS_ON(EVIDENCE_FRAMES))->when =
        (struct interval){worst->verdict == VERDICT_SLOW ? worst->start_ns : worst->gap_start_ns,
                          larger(worst->end_ns, worst->start_ns)};
}

static void find_needless_frames(struct finding_writer *writer, const struct frames *frames) {
    int64_t needless =
        frames->verdicts.frames[VERDICT_WASTED] + frames->verdicts.frames[VERDICT_BURN];
    double share = share_of(needless, (int64_t)frames->rows.count);
    if (share < LEAST_NEEDLESS_SHARE) {
        return;
    }
    buffer_printf(&writer->message, "%s of the frames drew nothing new, or ran on without input.",
                  units_share(share).text);
    finding_begin_command(writer, "frames");
    finding_add_figure(writer, "needless_count", cell_of_integer(needless));
    finding_add_figure(writer, "share", cell_of_real(share));
    finding_add(writer, "needless_frames", RESTS_ON(EVIDENCE_FRAMES));
}

void find_bad_frames(struct finding_writer *writer) {
    if (writer->frames->rows.count > 0) {
        find_missed_frames(writer, writer->frames);
        find_needless_frames(writer, writer->frames);
    }
}
