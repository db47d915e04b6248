// Stages that wait for one another while a pipeline fills and drains. Every stage loses the bubble,
// and the faster ones also wait for the slowest. So the bubble is what the busiest stage waits.
#include <inttypes.h>

#include "base/sort.h"
#include "questions/common/sums.h"
#include "questions/diagnoses/diagnoses.h"
#include "questions/diagnoses/exchanges.h"

// Of a step. A pipeline always has some bubble.
#define LEAST_BUBBLE 0.05

// Of the stages' waiting. With less, they are ranks that also exchange a few messages.
#define LEAST_MESSAGE_SHARE 0.25

// Where a stage begins or ceases to wait for another, or to compute.
struct stage_edge {
    int64_t time_ns;
    uint32_t place;
    int8_t waiting, computing; // the change in how many parts do
};

typedef ARRAY(struct stage_edge) stage_edges;

ORDER_BY(edge_precedes, stage_edge, RISING(place) RISING(time_ns))

struct bubble {
    int64_t least_ns, most_ns; // that a stage waits in a step
    int64_t stage_count;
    const struct replay_part *longest;
    bool is_matched;
    int64_t message_wait_ns, all_wait_ns;
};

static void add_edges(stage_edges *edges, struct stage_edge edge, int64_t length_ns) {
    array_push(*edges, edge);
    array_push(*edges, (struct stage_edge){.time_ns = edge.time_ns + length_ns,
                                           .place = edge.place,
                                           .waiting = (int8_t)-edge.waiting,
                                           .computing = (int8_t)-edge.computing});
}

// The first of several steps also waits for the other ranks' profilers to start.
static uint32_t first_counted_step(const struct replay *replay) {
    return replay->steps.count > 1;
}

// A stage that is done first waits in the collective that ends the step. One without a device
// computes on its host.
static stage_edges list_edges(const struct workload *workload, const exchanges *calls,
                              struct bubble *bubble) {
    const struct replay *replay = workload->replay;
    bool *is_stage = memory_allocate(replay->trace->processes.count, sizeof *is_stage);
    stage_edges edges = {0};
    int64_t longest_ns = -1;
    ARRAY_EACH (const struct exchange, call, *calls) {
        is_stage[call->place] |= call->is_message;
    }
    ARRAY_EACH (const struct exchange, call, *calls) {
        const struct replay_part *part = &replay->parts.items[call->part];
        int64_t waiting_ns = call->is_matched ? part->waiting_ns : part->duration_ns;
        if (!is_stage[call->place]) {
            continue;
        }
        add_edges(
            &edges,
            (struct stage_edge){.time_ns = part->start_ns, .place = call->place, .waiting = 1},
            waiting_ns);
        accumulate(&bubble->all_wait_ns, waiting_ns);
        accumulate(&bubble->message_wait_ns, call->is_message ? waiting_ns : 0);
        bubble->is_matched |= call->is_matched && call->is_message;
        bubble->longest = waiting_ns > longest_ns ? part : bubble->longest;
        longest_ns = larger(longest_ns, waiting_ns);
    }
    ARRAY_EACH (const struct replay_part, part, replay->parts) {
        uint32_t place = replay->trace->tracks.items[part->track].process;
        if (is_stage[place] && part->kind != PART_WAIT && !replay_part_communicates(replay, part)) {
            add_edges(
                &edges,
                (struct stage_edge){.time_ns = part->start_ns, .place = place, .computing = 1},
                part->duration_ns);
        }
    }
    memory_free(is_stage);
    array_sort(edges, edge_precedes);
    return edges;
}

static struct bubble measure_bubble(const struct workload *workload, const exchanges *calls) {
    struct bubble bubble = {.least_ns = INT64_MAX};
    stage_edges edges = list_edges(workload, calls, &bubble);
    int64_t step_count =
        (int64_t)workload->replay->steps.count - first_counted_step(workload->replay);
    int64_t waiting_count = 0, computing_count = 0, idle_ns = 0;
    ARRAY_EACH (const struct stage_edge, edge, edges) {
        if (waiting_count > 0 && computing_count == 0) {
            idle_ns += edge->time_ns - edge[-1].time_ns;
        }
        waiting_count += edge->waiting;
        computing_count += edge->computing;
        if (edge == &array_last(edges) || edge[1].place != edge->place) {
            bubble.stage_count++;
            bubble.least_ns = smaller(bubble.least_ns, idle_ns / step_count);
            bubble.most_ns = larger(bubble.most_ns, idle_ns / step_count);
            idle_ns = 0;
        }
    }
    array_free(edges);
    return bubble;
}

static void say_bubble(struct finding_writer *writer, const struct bubble *bubble) {
    const struct workload *workload = writer->workload;
    if (bubble->is_matched) {
        buffer_printf(&writer->where, "%" PRId64 " stages", bubble->stage_count);
        buffer_printf(&writer->message, "Each of the pipeline's %" PRId64 " stages waits at least",
                      bubble->stage_count);
    } else {
        buffer_append(&writer->where, TEXT("this rank's sends and receives"));
        buffer_append(&writer->message, TEXT("This stage of a pipeline waits"));
    }
    buffer_printf(&writer->message, " %s%s (%s) for its neighbours, with nothing to compute.",
                  units_duration(bubble->least_ns).text, workload_each(workload),
                  units_share(share_of(bubble->least_ns, workload->step_ns)).text);
    buffer_append(&writer->advice, TEXT("Split the batch into more microbatches, or use an "
                                        "interleaved or zero-bubble schedule."));
    if (!bubble->is_matched) {
        buffer_append(&writer->advice, TEXT(" It may instead be waiting for a slower stage: give "
                                            "a trace of each."));
    }
    finding_add_figure(writer, "bubble_ns", cell_of_integer(bubble->least_ns));
    finding_add_figure(writer, "bubble_share",
                       cell_of_real(share_of(bubble->least_ns, workload->step_ns)));
    finding_add_figure(writer, "longest_wait_ns", cell_of_integer(bubble->most_ns));
    finding_add_figure(writer, "stages",
                       bubble->is_matched ? cell_of_integer(bubble->stage_count) : NULL_CELL);
    finding_begin_command(writer, bubble->is_matched ? "ranks" : "path");
    finding_repeat_gpu_options(writer);
}

void diagnose_pipeline_bubble(struct finding_writer *writer) {
    const struct workload *workload = writer->workload;
    exchanges calls = workload ? exchanges_list(workload) : (exchanges){0};
    ARRAY_KEEP(const struct exchange, exchange, calls,
               (exchange->is_message || exchange->is_matched) &&
                   workload->replay->parts.items[exchange->part].step >=
                       first_counted_step(workload->replay));
    bool has_messages = false;
    ARRAY_EACH (const struct exchange, call, calls) {
        has_messages |= call->is_message;
    }
    if (!has_messages) {
        return;
    }
    struct bubble bubble = measure_bubble(workload, &calls);
    if (share_of(bubble.least_ns, workload->step_ns) >= LEAST_BUBBLE &&
        share_of(bubble.message_wait_ns, bubble.all_wait_ns) >= LEAST_MESSAGE_SHARE) {
        say_bubble(writer, &bubble);
        workload_add_finding(
            writer, "pipeline_bubble",
            (struct estimate){.saving_ns = smaller(bubble.least_ns, workload->step_ns)},
            bubble.longest);
    }
}
