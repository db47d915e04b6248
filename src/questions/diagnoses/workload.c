#include "questions/diagnoses/workload.h"

#include "base/readable.h"
#include "base/sort.h"
#include "model/purposes.h"
#include "questions/common/sums.h"
#include "questions/diagnoses/host_time.h"

// A replay of this many spans is quick beside reading them.
#define MOST_REPLAYED_SPANS 100000
#define FEWEST_REPLAYED_STEPS 3

// Shares of a step. docs/diagnoses.md states these.
#define LEAST_GAIN 0.01
#define LEAST_PRESSING_GAIN 0.05

enum {
    MOST_PLACES = 3,
    PLACE_WIDTH = 60,
};

// Other programs have no loop that these diagnoses would know.
static bool has_loop(const struct trace *trace) {
    bool is_known = trace->steps.count > 0;
    ARRAY_EACH (const struct label, label, trace->labels) {
        is_known |= label->kind == SPAN_OPERATOR || span_kind_is_device_work(label->kind);
    }
    return is_known && !trace->counts_instructions;
}

// A step is selected if most of it is, or if it holds all the selected time.
static bool is_selected(const struct selection *selection, const struct path_step *step) {
    const struct filter *filter = &selection->filter;
    int64_t since_ns = larger(filter->since_ns, step->start_ns);
    int64_t until_ns = smaller(filter->until_ns == UNKNOWN ? INT64_MAX : filter->until_ns,
                               step->start_ns + step->length_ns);
    bool holds_all = since_ns == filter->since_ns && until_ns == filter->until_ns;
    return (filter->step == UNKNOWN || filter->step == step->number) && since_ns <= until_ns &&
           (until_ns - since_ns >= step->length_ns / 2 || (holds_all && step->member_count > 0));
}

// The mean time by which the steps pass the usual length.
static double mean_excess(const struct path_step *steps, size_t count, int64_t usual_ns) {
    double sum_ns = 0;
    for (size_t index = 0; index < count; index++) {
        sum_ns += (double)larger(steps[index].length_ns - usual_ns, 0);
    }
    return sum_ns / (double)count;
}

// Keeps those around the slowest. The first is often slow only because it is the first.
static void keep_few_steps(struct workload *workload, const struct trace *trace, path_steps *steps,
                           size_t all_count) {
    size_t count = (size_t)larger((int64_t)(MOST_REPLAYED_SPANS * all_count / trace->spans.count),
                                  FEWEST_REPLAYED_STEPS);
    if (count >= steps->count) {
        return;
    }
    size_t slowest = 1;
    for (size_t index = 1; index < steps->count; index++) {
        slowest = steps->items[index].length_ns > steps->items[slowest].length_ns ? index : slowest;
    }
    size_t first = (size_t)smaller(larger((int64_t)slowest - (int64_t)count / 2, 0),
                                   (int64_t)(steps->count - count));
    int64_t usual_ns = path_typical_step(steps)->length_ns;
    double in_all = mean_excess(steps->items, steps->count, usual_ns);
    double in_kept = mean_excess(steps->items + first, count, usual_ns);
    workload->rarity = in_kept > in_all ? in_all / in_kept : 1;
    memmove(steps->items, steps->items + first, count * sizeof *steps->items);
    steps->count = count;
}

// Returns the outermost span with a purpose among the span and those around it, or NO_INDEX.
// `known` has, for each span that was asked about, 1 for none or else 2 more than the answer.
static uint32_t find_purpose(const struct trace *trace, uint32_t span, uint32_t *known,
                             index_array *unknown) {
    for (; span != NO_INDEX && known[span] == 0; span = trace->spans.parent[span]) {
        array_push(*unknown, span);
    }
    uint32_t found = span == NO_INDEX ? NO_INDEX : known[span] - 2;
    while (unknown->count > 0) {
        span = unknown->items[--unknown->count];
        enum purpose purpose = trace_span_label(trace, span)->purpose;
        if (found == NO_INDEX && purpose != PURPOSE_NONE && purpose != PURPOSE_HELPS_CALLER) {
            found = span;
        }
        known[span] = found + 2;
    }
    return found;
}

static void find_purposes(struct workload *workload) {
    const struct replay *replay = workload->replay;
    const struct trace *trace = replay->trace;
    uint8_t *purposes = memory_allocate(replay->parts.count, sizeof *purposes);
    uint32_t *spans = memory_allocate(replay->parts.count, sizeof *spans);
    uint32_t *known = memory_allocate(trace->spans.count, sizeof *known);
    index_array unknown = {0};
    for (size_t index = 0; index < replay->parts.count; index++) {
        uint32_t span = replay->parts.items[index].span;
        if (replay->parts.items[index].kind != PART_WORK) {
            span = find_purpose(trace, span, known, &unknown);
        } else if (trace_span_label(trace, span)->purpose == PURPOSE_NONE) {
            span = find_purpose(trace, trace->spans.launch[span], known, &unknown);
        }
        spans[index] = span;
        purposes[index] = span == NO_INDEX ? PURPOSE_NONE : trace_span_label(trace, span)->purpose;
    }
    memory_free(known);
    workload->purposes = purposes;
    workload->purpose_spans = spans;
}

static void find_owners(struct workload *workload) {
    const struct replay *replay = workload->replay;
    workload->index = owners_create(replay->trace);
    struct owners *owners = memory_allocate(replay->parts.count, sizeof *owners);
    for (size_t index = 0; index < replay->parts.count; index++) {
        uint32_t span = replay->parts.items[index].span;
        owners[index] = span != NO_INDEX ? owners_of(workload->index, span)
                                         : (struct owners){.operator_label = NO_INDEX,
                                                           .operator_span = NO_INDEX,
                                                           .call = NO_INDEX,
                                                           .annotation_span = NO_INDEX};
    }
    workload->owners = owners;
}

struct busy_time {
    uint32_t device;
    struct interval time;
};

ORDER_BY(starts_earlier, busy_time, RISING(device) RISING(time.start_ns))

static void measure_devices(struct workload *workload) {
    const struct replay *replay = workload->replay;
    ARRAY(struct busy_time) all = {0};
    ARRAY_EACH (const struct replay_part, part, replay->parts) {
        if (part->kind == PART_WORK && part->step != NO_INDEX) {
            array_push(all, (struct busy_time){replay->trace->tracks.items[part->track].process,
                                               interval_of_span(replay->trace, part->span)});
        }
    }
    array_sort(all, starts_earlier);
    int64_t device_count = 0, busy_ns = 0;
    struct cover cover = {0};
    ARRAY_EACH (const struct busy_time, busy, all) {
        if (busy == all.items || busy[-1].device != busy->device) {
            device_count++;
            cover = (struct cover){.until_ns = busy->time.start_ns};
        }
        busy_ns = add_saturating(busy_ns, cover_add(&cover, busy->time));
    }
    workload->has_devices = device_count > 0;
    workload->busy_ns = busy_ns / larger(device_count, 1) / (int64_t)replay->steps.count;
    array_free(all);
}

const struct workload *workload_create(const struct finding_writer *writer) {
    const struct trace *trace = writer->trace;
    if (!has_loop(trace)) {
        return NULL;
    }
    struct workload workload = {.ranks = ranks_of_trace(trace, *writer->gpu_filter), .rarity = 1};
    const struct path_graph *graph = path_graph_create(trace, workload.ranks, *writer->gpu_filter);
    path_steps steps = path_list_steps(graph, NULL);
    size_t all_count = steps.count;
    ARRAY_KEEP(const struct path_step, step, steps,
               step->build == NOT_A_BUILD && is_selected(writer->selection, step));
    if (steps.count == 0) {
        return NULL;
    }
    keep_few_steps(&workload, trace, &steps, all_count);
    workload.replay = replay_create(graph, steps);
    workload.has_steps = steps.items->member_count > 0;
    workload.step_ns = replay_period_ns(workload.replay);
    if (workload.step_ns == 0) {
        return NULL;
    }
    find_owners(&workload);
    find_purposes(&workload);
    measure_devices(&workload);
    workload.hurried_factors = workload_hurry_straggler(&workload);
    struct workload *made = memory_copy(&workload, 1, sizeof workload);
    made->host = host_time_create(made);
    made->baseline = made->host ? made->host->baseline : replay_unchanged(made->replay);
    return made;
}

int64_t workload_per_step(const struct workload *workload, int64_t sum) {
    return sum / (int64_t)(workload->replay->steps.count * replay_count_hosts(workload->replay));
}

const char *workload_each(const struct workload *workload) {
    return workload->has_steps ? " a step" : "";
}

int64_t workload_saving_ns(const struct workload *workload, const float *base,
                           const float *factors) {
    const struct replay *replay = workload->replay;
    int64_t saving_ns = replay_further_saving_ns(replay, base, factors);
    if (workload->hurried_factors && saving_ns > 0) {
        float *hurried = replay_unchanged(replay);
        for (size_t part = 0; part < replay->parts.count; part++) {
            hurried[part] = replay->parts.items[part].is_absence
                                ? 0
                                : base[part] * workload->hurried_factors[part];
        }
        saving_ns = smaller(saving_ns, replay_further_saving_ns(replay, hurried, factors));
        memory_free(hurried);
    }
    bool is_rare = workload->rarity < 1 && !replay_is_steady(replay, factors);
    return is_rare ? (int64_t)((double)saving_ns * workload->rarity) : saving_ns;
}

struct estimate workload_estimate(const struct workload *workload, const float *factors) {
    int64_t saving_ns = workload_saving_ns(workload, workload->baseline, factors);
    return (struct estimate){.saving_ns = saving_ns,
                             .is_worth_saying =
                                 share_of(saving_ns, workload->step_ns) >= LEAST_GAIN};
}

struct finding *workload_add_finding(struct finding_writer *writer, const char *code,
                                     struct estimate estimate, const struct replay_part *example) {
    const struct workload *workload = writer->workload;
    struct finding *finding =
        finding_add(writer, code, workload->has_devices ? RESTS_ON(EVIDENCE_DEVICE_TIME) : 0);
    finding_set_gain(finding, estimate.saving_ns, workload->step_ns,
                     workload->has_steps ? "step" : "run");
    bool is_minor = estimate.saving_ns != UNKNOWN &&
                    share_of(estimate.saving_ns, workload->step_ns) < LEAST_PRESSING_GAIN;
    finding->urgency = is_minor ? URGENCY_MINOR : URGENCY_DIAGNOSIS;
    if (example) {
        finding->span = example->span;
        finding->when =
            (struct interval){example->start_ns, example->start_ns + example->duration_ns};
    }
    if (finding->span != NO_INDEX) {
        const struct label *label = trace_span_label(writer->trace, finding->span);
        finding->name = trace_text(writer->trace, label->name);
        finding->side = span_kind_side(label->kind);
    }
    return finding;
}

void places_add(struct places *places, struct text name, int64_t amount) {
    if (name.length == 0) {
        return;
    }
    string_id id = strings_intern(&places->names, name);
    array_extend(places->all, id, (struct place_total){.name = strings_text(&places->names, id)});
    struct place_total *place = &places->all.items[id - 1];
    place->amount = add_saturating(place->amount, amount);
}

ORDER_BY(is_larger, place_total, FALLING(amount))

// A place matters if it has at least a fifth as much as the first.
bool places_say(struct places *places, struct buffer *words) {
    array_sort(places->all, is_larger);
    const struct place_total *all = places->all.items;
    size_t count = 0;
    while (count < places->all.count && count < MOST_PLACES &&
           all[count].amount >= all[0].amount / 5) {
        count++;
    }
    for (size_t index = 0; index < count; index++) {
        buffer_append(words, text_of(text_list_joint(index, count)));
        readable_append(words, all[index].name, PLACE_WIDTH);
    }
    return count > 0;
}
