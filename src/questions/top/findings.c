
#include <inttypes.h>

#include "questions/builds/build.h"
#include "questions/top/top.h"
#include "questions/waits/waits.h"

// Less is not worth a reader's attention. docs/commands.md states these.
#define LEAST_HOT_SHARE 0.05
#define LEAST_SLOW_STEP_RATIO 1.5
#define LEAST_OUTLIER_SHARE 0.02
#define LEAST_STALL_SHARE 0.25
#define LEAST_OUTLIER_RATIO 10
#define FEWEST_FOR_OUTLIER 5
#define FEWEST_FOR_SLOW_STEP 3

static struct finding *add_about_row(struct finding_writer *writer, const char *code,
                                     const struct top_row *row) {
    finding_match_name(writer, row->name);
    buffer_append(&writer->where, row->name);
    finding_add_figure(writer, "count", cell_of_integer(row->count));
    finding_add_figure(writer, "self_ns", cell_of_integer(row->self_ns));
    finding_add_figure(writer, "self_share", cell_of_real(row->self_share));
    finding_add_figure(writer, "median_ns", cell_of_figure(row->spread.p50_ns));
    finding_add_figure(writer, "longest_ns", cell_of_figure(row->spread.max_ns));
    struct finding *finding = finding_add(
        writer, code, RESTS_ON(row->side == SIDE_HOST ? EVIDENCE_HOST_TIME : EVIDENCE_DEVICE_TIME));
    finding->name = row->name;
    finding->side = row->side;
    finding->span = row->longest_span;
    return finding;
}

static bool is_explained(const struct finding_writer *writer, const struct top_row *row) {
    ARRAY_EACH (const struct finding, earlier, writer->findings) {
        if (earlier->side == row->side && text_equal(earlier->name, row->name)) {
            return true;
        }
    }
    return false;
}

static void find_hot_spot(struct finding_writer *writer, enum side side) {
    // A build's own tables say more than the name of a compiler's phase does.
    if (writer->build && writer->build->names_costs) {
        return;
    }
    top_rows highest = {0};
    top_take_side(writer->top, side, 1, &highest);
    const struct top_row *row = highest.items;
    if (!row || is_explained(writer, row) || !(row->self_share >= LEAST_HOT_SHARE)) {
        return;
    }
    finding_say_name(writer, row->name);
    buffer_printf(&writer->message, " takes %s of %s %s itself: %s in %s span%s.",
                  units_share(row->self_share).text, side_name(side),
                  writer->trace->counts_instructions ? "instructions" : "time",
                  trace_spell_duration(writer->trace, row->self_ns).text,
                  units_count(row->count).text, units_plural(row->count));
    finding_begin_command(writer, side == SIDE_HOST ? "tree" : "top");
    buffer_printf(&writer->command, side == SIDE_HOST ? " --inverted" : " --worst");
    add_about_row(writer, "hot_spot", row);
}

void find_device_hot_spot(struct finding_writer *writer) {
    find_hot_spot(writer, SIDE_DEVICE);
}

void find_host_hot_spot(struct finding_writer *writer) {
    find_hot_spot(writer, SIDE_HOST);
}

// The slowest of the steps that the selected time touches, or NULL.
static const struct step_time *find_slowest_step(const struct finding_writer *writer) {
    const struct step_time *slowest = NULL;
    ARRAY_EACH (const struct step_time, time, writer->steps->times) {
        uint32_t span = time->step.span;
        struct interval part;
        if ((!slowest || time->duration_ns > slowest->duration_ns) &&
            selection_clip(writer->selection, trace_span_track(writer->trace, span), span, &part)) {
            slowest = time;
        }
    }
    return slowest;
}

void find_slow_step(struct finding_writer *writer) {
    if (writer->steps->count < FEWEST_FOR_SLOW_STEP || writer->selection->filter.step != UNKNOWN) {
        return;
    }
    const struct step_time *slowest = find_slowest_step(writer);
    if (!slowest) {
        return;
    }
    int64_t duration_ns = slowest->duration_ns;
    double ratio = share_of(duration_ns, writer->steps->median_ns);
    if (ratio >= LEAST_SLOW_STEP_RATIO &&
        !findings_explain(writer, (struct text){0}, slowest->paced)) {
        buffer_printf(&writer->message, "Step %" PRId64 " took %s, %.1f times the median step.",
                      slowest->step.number, trace_spell_duration(writer->trace, duration_ns).text,
                      ratio);
        finding_begin_command(writer, "top");
        buffer_printf(&writer->command, " --step %" PRId64, slowest->step.number);
        buffer_printf(&writer->where, "step %" PRId64, slowest->step.number);
        finding_add_figure(writer, "step", cell_of_integer(slowest->step.number));
        finding_add_figure(writer, "step_ns", cell_of_integer(duration_ns));
        finding_add_figure(writer, "median_step_ns", cell_of_integer(writer->steps->median_ns));
        finding_add(writer, "slow_step", RESTS_ON(EVIDENCE_HOST_TIME) | RESTS_ON(EVIDENCE_FRAMES))
            ->when = slowest->paced;
    }
}

// A name that mostly wraps others varies with what it wraps, and a sync with what it waits for.
static bool has_outlier(const struct trace *trace, const struct top_row *row) {
    return row->count >= FEWEST_FOR_OUTLIER && row->longest_span != NO_INDEX &&
           !label_may_block(trace_span_label(trace, row->longest_span)) &&
           row->self_ns >= row->total_ns / 2 && row->unfinished == 0 &&
           row->spread.max_ns / LEAST_OUTLIER_RATIO >= row->spread.p50_ns;
}

static bool is_first_of_name(const struct trace *trace, uint32_t sought) {
    string_id name = trace_span_label(trace, sought)->name;
    for (uint32_t span = 0; span < trace->spans.count; span++) {
        if (trace->spans.start_ns[span] < trace->spans.start_ns[sought] &&
            trace_span_label(trace, span)->name == name) {
            return false;
        }
    }
    return true;
}

// Reports the longest outlier, if its share of the selected time lies within those limits.
static void report_outlier(struct finding_writer *writer, double least_share, double most_share) {
    // A compiler runs each phase on inputs of every size.
    if (writer->build) {
        return;
    }
    const struct top_row *worst = NULL;
    ARRAY_EACH (const struct top_row, row, writer->top->rows) {
        if (has_outlier(writer->trace, row) &&
            (!worst || row->spread.max_ns > worst->spread.max_ns)) {
            worst = row;
        }
    }
    double share =
        worst ? share_of(worst->spread.max_ns, selection_duration_ns(writer->selection)) : 0;
    if (!worst || !(share >= least_share && share < most_share) ||
        findings_explain(writer, worst->name,
                         interval_of_span(writer->trace, worst->longest_span))) {
        return;
    }
    buffer_append(&writer->message, TEXT("One "));
    finding_say_name(writer, worst->name);
    buffer_printf(&writer->message, " took %s; the median of %s is %s.",
                  trace_spell_duration(writer->trace, worst->spread.max_ns).text,
                  units_count(worst->count).text,
                  trace_spell_duration(writer->trace, worst->spread.p50_ns).text);
    if (is_first_of_name(writer->trace, worst->longest_span)) {
        buffer_append(&writer->message, TEXT(" It is the first, so this may be start-up."));
    }
    finding_begin_command(writer, "top");
    buffer_append(&writer->command, TEXT(" --worst"));
    add_about_row(writer, "outlier", worst)->when =
        interval_of_span(writer->trace, worst->longest_span);
}

void find_stall(struct finding_writer *writer) {
    report_outlier(writer, LEAST_STALL_SHARE, INFINITY);
}

void find_outlier(struct finding_writer *writer) {
    report_outlier(writer, LEAST_OUTLIER_SHARE, LEAST_STALL_SHARE);
}
