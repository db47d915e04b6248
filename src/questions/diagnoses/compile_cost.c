#include "questions/diagnoses/compile_cost.h"

// Of the build's time. With less to gain, a finding is minor.
#define LEAST_PRESSING_GAIN 0.05

const struct build *build_to_diagnose(const struct finding_writer *writer) {
    const struct selection *selection = writer->selection;
    return selection->is_timed || selection->filter.thread ? NULL : writer->build;
}

struct compile_cost compile_cost_begin(const struct finding_writer *writer, enum build_part part,
                                       const struct build_cost *cost) {
    struct compile_cost found = {
        .cost = cost,
        .saved_ns = memory_allocate(writer->trace->processes.count, sizeof *found.saved_ns)};
    uint32_t process = NO_INDEX;
    ARRAY_EACH (const struct build_use, use, writer->build->uses[part]) {
        if (use->name == cost->name_id) {
            found.unit_count += use->process != process;
            process = use->process;
            if (!found.longest || use->added_ns > found.longest->added_ns) {
                found.longest = use;
            }
        }
    }
    return found;
}

void compile_cost_say(const struct compile_cost *found, struct finding_writer *writer) {
    const struct build *build = writer->build;
    buffer_printf(&writer->message, " takes %s", units_duration(found->cost->total_ns).text);
    if (build->unit_count > 1) {
        buffer_printf(&writer->message, " in %s of %s units", units_count(found->unit_count).text,
                      units_count(build->unit_count).text);
    }
    buffer_printf(&writer->message, ", %s of all compile time.",
                  units_share(share_of(found->cost->total_ns, build->total_ns)).text);
}

// A command that left no compiler's trace is no shorter afterwards, and the build lasts as long.
static int64_t find_longest_other_command(const struct finding_writer *writer) {
    int64_t longest_ns = 0;
    ARRAY_EACH (const struct build_job, job, writer->build->schedule->jobs) {
        if (job->span != NO_INDEX && label_is_work(trace_span_label(writer->trace, job->span))) {
            longest_ns = larger(longest_ns, job->time.end_ns - job->time.start_ns);
        }
    }
    return longest_ns;
}

static int64_t estimate_gain(const struct compile_cost *found,
                             const struct finding_writer *writer) {
    const struct build *build = writer->build;
    if (!found->has_estimate || !build->compilers || !build->schedule) {
        return UNKNOWN;
    }
    int64_t shorter_ns = schedule_replay(build->compilers, found->saved_ns);
    int64_t gain_ns = shorter_ns - found->added_ns;
    // Where all units run at once, the new work costs what it saves. Doing without the header would
    // still gain, but nothing says how many units can.
    if (share_of(shorter_ns, build->schedule->elapsed_ns) >= LEAST_PRESSING_GAIN &&
        share_of(gain_ns, build->schedule->elapsed_ns) < LEAST_PRESSING_GAIN) {
        return UNKNOWN;
    }
    int64_t most_ns = build->schedule->elapsed_ns - find_longest_other_command(writer);
    return larger(smaller(gain_ns, most_ns), 0);
}

void compile_cost_add_finding(struct compile_cost *found, struct finding_writer *writer,
                              const char *code) {
    const struct trace *trace = writer->trace;
    int64_t saved_ns = -found->added_ns, gain_ns = estimate_gain(found, writer);
    for (size_t process = 0; process < trace->processes.count; process++) {
        accumulate(&saved_ns, found->saved_ns[process]);
    }
    memory_free(found->saved_ns);
    if (found->has_estimate) {
        buffer_printf(&writer->advice, " That saves about %s of compile time%s.",
                      units_duration(saved_ns).text,
                      gain_ns == UNKNOWN ? ", but less elapsed time in a parallel build"
                      : writer->build->schedule->width > 1 ? ", spread over parallel jobs"
                                                           : "");
    }
    buffer_append(&writer->where, found->cost->name);
    finding_add_figure(writer, "compile_ns", cell_of_integer(found->cost->total_ns));
    finding_add_figure(writer, "compile_share",
                       cell_of_real(share_of(found->cost->total_ns, writer->build->total_ns)));
    finding_add_figure(writer, "compile_saving_ns",
                       found->has_estimate ? cell_of_integer(saved_ns) : NULL_CELL);
    finding_add_figure(writer, "unit_count", cell_of_integer(found->unit_count));
    struct text phase = trace_text(trace, trace_span_label(trace, found->longest->span)->name);
    finding_begin_command(writer, "top");
    finding_match_name(writer, phase);
    buffer_append(&writer->command, TEXT(" --group arg:" BUILD_DETAIL_ARGUMENT " --sort total"));
    struct finding *finding = finding_add(writer, code, RESTS_ON(EVIDENCE_HOST_TIME));
    finding->urgency = URGENCY_DIAGNOSIS;
    finding->span = found->longest->span;
    finding->when = interval_of_span(trace, finding->span);
    if (gain_ns != UNKNOWN) {
        finding_set_gain(finding, gain_ns, writer->build->schedule->elapsed_ns, "run");
        if (share_of(gain_ns, finding->whole_ns) < LEAST_PRESSING_GAIN) {
            finding->urgency = URGENCY_MINOR;
        }
    }
}
