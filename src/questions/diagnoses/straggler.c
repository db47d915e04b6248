// The rank that `weft ranks` names, what it does longer, and what the others would gain without it.
#include <inttypes.h>

#include "base/display.h"
#include "questions/diagnoses/diagnoses.h"
#include "questions/diagnoses/exchanges.h"

// `weft ranks` names no rank that costs less.
#define LEAST_PRESSING_DELAY 0.02
#define NAME_WIDTH 60

// Where one file has several ranks, a host is the rank's if it launches for no other's device.
static bool *find_processes(const struct replay *replay, const struct rank_row *row) {
    const struct trace *trace = replay->trace;
    uint32_t device = row->own->device;
    bool *is_own = memory_allocate(trace->processes.count, sizeof *is_own);
    for (uint32_t process = 0; process < trace->processes.count; process++) {
        is_own[process] = device == NO_INDEX
                              ? trace->processes.items[process].source == row->own->source
                              : process == device;
    }
    for (int pass = 0; pass < 2 && device != NO_INDEX; pass++) {
        ARRAY_EACH (const struct replay_part, part, replay->parts) {
            uint32_t launch = part->kind == PART_WORK ? trace->spans.launch[part->span] : NO_INDEX;
            bool is_of_device = trace->tracks.items[part->track].process == device;
            if (launch != NO_INDEX && is_of_device == (pass == 0)) {
                is_own[trace->tracks.items[trace_span_track(trace, launch)].process] = is_of_device;
            }
        }
    }
    return is_own;
}

// A stage becomes as fast as the median one. Any other rank need only be no longer last, which is
// the same to the others as its taking no time.
static void hurry(const struct workload *workload, const struct rank_row *row, float *factors) {
    const struct replay *replay = workload->replay;
    const struct straggler *straggler = &workload->ranks->straggler;
    double factor = straggler->is_stage
                        ? share_of(straggler->typical_work_ns,
                                   add_saturating(straggler->typical_work_ns, row->extra_work_ns))
                        : 0;
    bool *is_own = find_processes(replay, row);
    for (size_t index = 0; index < replay->parts.count; index++) {
        const struct replay_part *part = &replay->parts.items[index];
        if (is_own[replay->trace->tracks.items[part->track].process] &&
            (part->kind != PART_WAIT || part->is_absence) &&
            !replay_part_communicates(replay, part)) {
            factors[index] = (float)fmax(factor, 0);
        }
    }
    memory_free(is_own);
}

float *workload_hurry_straggler(const struct workload *workload) {
    const struct straggler *straggler = workload->ranks ? &workload->ranks->straggler : NULL;
    if (!straggler || !straggler->row) {
        return NULL;
    }
    float *factors = replay_unchanged(workload->replay);
    hurry(workload, straggler->row, factors);
    if (straggler->runner_up) {
        hurry(workload, straggler->runner_up, factors);
    }
    return factors;
}

// The sums of a comparison of ranks are over all the trace's steps.
static int64_t for_one_step(const struct ranks *ranks, int64_t sum_ns) {
    return sum_ns / larger(ranks->straggler.row->own->step_count, 1);
}

static void say_delay(struct finding_writer *writer, const struct ranks *ranks) {
    const struct straggler *straggler = &ranks->straggler;
    const struct rank_row *row = straggler->row;
    struct figure delay = units_duration(for_one_step(ranks, straggler->delay_ns));
    const char *each = workload_each(writer->workload);
    if (straggler->is_stage) {
        buffer_printf(&writer->message,
                      "Rank %" PRId64 " is the pipeline's slowest stage, and holds the others up "
                      "by %s%s.",
                      row->rank, delay.text, each);
    } else {
        buffer_printf(&writer->message,
                      "Rank %" PRId64 " is the straggler: it comes last to %s of %s collective%s, "
                      "and holds the others up by %s%s.",
                      row->rank, units_count(row->last_count).text,
                      units_count(row->matched_count).text, units_plural(row->matched_count),
                      delay.text, each);
    }
    if (straggler->runner_up) {
        buffer_printf(&writer->message, " Rank %" PRId64 " is late too.",
                      straggler->runner_up->rank);
    }
}

static void say_difference(struct finding_writer *writer, const struct ranks *ranks,
                           const struct rank_difference *chief) {
    const struct straggler *straggler = &ranks->straggler;
    if (chief->is_before_trace) {
        buffer_printf(
            &writer->message,
            " %s of that (%s) lies before its trace began, and may be the profiler's own start.",
            chief->extra_ns > straggler->delay_ns / 2 ? "Most" : "Some",
            units_duration(chief->extra_ns).text);
        return;
    }
    buffer_printf(&writer->message, " It spends %s%s more than rank %" PRId64 " %s",
                  units_duration(for_one_step(ranks, chief->extra_ns)).text,
                  workload_each(writer->workload), straggler->median->rank,
                  chief->is_span ? "in " : "outside any recorded span");
    if (chief->is_span) {
        finding_say_name(writer, chief->name);
        buffer_append(&writer->where, TEXT(": "));
        display_append(&writer->where, chief->name, NAME_WIDTH);
    }
    buffer_append_byte(&writer->message, '.');
}

static const char *choose_advice(const struct straggler *straggler,
                                 const struct rank_difference *chief) {
    if (chief && chief->is_before_trace) {
        return "Record several steps, to see whether it stays late and why. The gain is that of "
               "all ranks starting together.";
    }
    if (straggler->is_stage) {
        return "Move work from that stage to the others, until they take equally long.";
    }
    if (!chief || !chief->is_span) {
        return "Record with with_stack=True to see what it does meanwhile, and check what else "
               "runs on its machine.";
    }
    return chief->side == SIDE_DEVICE
               ? "Give every rank batches of equal size. If they are equal, check that GPU's "
                 "clocks, temperature and other users."
               : "Share that work evenly or take it out of the step, and check that rank's input "
                 "and what else runs on its machine.";
}

static void add_figures(struct finding_writer *writer, const struct ranks *ranks,
                        const rank_differences *differences) {
    const struct straggler *straggler = &ranks->straggler;
    int64_t before_ns = 0;
    ARRAY_EACH (const struct rank_difference, difference, *differences) {
        before_ns = difference->is_before_trace ? difference->extra_ns : before_ns;
    }
    const struct rank_difference *chief = differences->count > 0 ? differences->items : NULL;
    finding_add_figure(writer, "rank", cell_of_integer(straggler->row->rank));
    finding_add_figure(writer, "is_stage", cell_of_flag(straggler->is_stage));
    finding_add_figure(writer, "delay_ns",
                       cell_of_integer(for_one_step(ranks, straggler->delay_ns)));
    finding_add_figure(writer, "before_trace_ns", cell_of_integer(before_ns));
    finding_add_figure(writer, "median_rank", cell_of_integer(straggler->median->rank));
    finding_add_figure(writer, "longer_in", chief ? cell_of_text(chief->name) : NULL_CELL);
    finding_add_figure(writer, "extra_ns",
                       chief ? cell_of_integer(for_one_step(ranks, chief->extra_ns)) : NULL_CELL);
}

static const struct replay_part *find_longest_wait(const struct replay *replay) {
    const struct replay_part *longest = NULL;
    ARRAY_EACH (const struct replay_part, part, replay->parts) {
        longest = part->waiting_ns > (longest ? longest->waiting_ns : 0) ? part : longest;
    }
    return longest;
}

// Other ranks mostly begin nearly as late as the last, so a late start is mended for all at once.
static int64_t estimate_gain(const struct workload *workload, const struct rank_difference *chief) {
    const struct replay *replay = workload->replay;
    const struct straggler *straggler = &workload->ranks->straggler;
    float *factors = memory_copy(workload->hurried_factors, replay->parts.count, sizeof *factors);
    for (size_t part = 0; part < replay->parts.count && chief && chief->is_before_trace; part++) {
        factors[part] = replay->parts.items[part].is_absence ? 0 : factors[part];
    }
    int64_t saving_ns = replay_saving_ns(replay, factors);
    memory_free(factors);
    bool is_habit =
        straggler->is_stage || straggler->row->last_count >= straggler->row->matched_count / 2;
    return is_habit ? saving_ns : (int64_t)((double)saving_ns * workload->rarity);
}

static void write_headline(struct finding *finding, const struct workload *workload) {
    int64_t rank = workload->ranks->straggler.row->rank;
    finding->headline = text_printf(
        "Rank %" PRId64 " sets the pace: waiting for it costs the others %s of %s %s %s.", rank,
        units_share(share_of(finding->saving_ns, finding->whole_ns)).text,
        workload->has_steps ? "each" : "the", units_duration(finding->whole_ns).text, finding->per);
    finding->headline_clause = text_printf("the other ranks wait for rank %" PRId64, rank);
}

static void report_named(struct finding_writer *writer) {
    const struct workload *workload = writer->workload;
    const struct ranks *ranks = workload->ranks;
    rank_differences differences =
        ranks_explain(ranks, writer->trace, writer->trace, *writer->gpu_filter);
    const struct rank_difference *chief = differences.count > 0 ? differences.items : NULL;
    buffer_printf(&writer->where, "rank %" PRId64, ranks->straggler.row->rank);
    say_delay(writer, ranks);
    if (chief) {
        say_difference(writer, ranks, chief);
    }
    buffer_append(&writer->advice, text_of(choose_advice(&ranks->straggler, chief)));
    add_figures(writer, ranks, &differences);
    finding_begin_command(writer, "ranks");
    finding_repeat_gpu_options(writer);
    struct estimate estimate = {.saving_ns = estimate_gain(workload, chief)};
    struct finding *finding =
        workload_add_finding(writer, "straggler", estimate, find_longest_wait(workload->replay));
    // The example shows where the others waited, but the finding is about no one kernel.
    finding->name = (struct text){0};
    finding->side = SIDE_COUNT;
    finding->has_place_in_message = true;
    if (share_of(estimate.saving_ns, workload->step_ns) >= LEAST_PRESSING_DELAY) {
        finding->urgency = URGENCY_DIAGNOSIS;
        write_headline(finding, workload);
    }
}

// The first step, or else the first call, also waits for the other ranks' profilers to start.
static void report_unrecorded(struct finding_writer *writer) {
    const struct workload *workload = writer->workload;
    const struct replay *replay = workload->replay;
    exchanges all = exchanges_list(workload);
    float *factors = replay_unchanged(replay);
    const struct exchange *longest = NULL;
    ARRAY_EACH (const struct exchange, call, all) {
        const struct replay_part *part = &replay->parts.items[call->part];
        if (!call->is_matched && call->waiting_ns > 0 &&
            (replay->steps.count > 1 ? part->step > 0 : call != all.items)) {
            factors[call->part] = (float)(1 - share_of(call->waiting_ns, part->duration_ns));
            longest = !longest || call->waiting_ns > longest->waiting_ns ? call : longest;
        }
    }
    struct estimate estimate =
        longest ? workload_estimate(workload, factors) : (struct estimate){0};
    memory_free(factors);
    if (!longest || !estimate.is_worth_saying) {
        return;
    }
    const struct replay_part *part = &replay->parts.items[longest->part];
    buffer_printf(&writer->message, "This rank seems to wait for a slower one: a %s ",
                  units_bytes(longest->bytes).text);
    finding_say_name(writer, longest->name);
    buffer_printf(&writer->message, " took %s, where other calls show that %s is enough.",
                  units_duration(part->duration_ns).text,
                  units_duration(part->duration_ns - longest->waiting_ns).text);
    buffer_append(&writer->where, TEXT("a rank whose trace is not given"));
    buffer_append(&writer->advice, TEXT("Record every rank, and give weft their folder, to learn "
                                        "which is late and why."));
    finding_add_figure(writer, "rank", NULL_CELL);
    finding_add_figure(writer, "longest_wait_ns", cell_of_integer(longest->waiting_ns));
    finding_begin_command(writer, "path");
    finding_repeat_gpu_options(writer);
    workload_add_finding(writer, "straggler", estimate, part);
}

void diagnose_straggler(struct finding_writer *writer) {
    if (writer->workload) {
        (writer->workload->hurried_factors ? report_named : report_unrecorded)(writer);
    }
}
