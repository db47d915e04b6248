#include "questions/diagnoses/host_time.h"

#include "questions/common/sums.h"

// These causes are sure and simple to mend, so a smaller gain than for others makes them pressing.
#define LEAST_PRESSING_SHARE 0.03

// What is left of a use once it is mended.
static const float remainders[HOST_USE_COUNT] = {
    [USE_LAUNCHING] = 0.02F, // a graph is still launched, and its inputs copied
    [USE_COPYING] = 0.1F,    // a pinned copy on another stream is seldom hidden entirely
};

const struct host_time *host_time_create(const struct workload *workload) {
    struct host_time host = {.workload = workload,
                             .trace = workload->replay->trace,
                             .parts = workload->replay->parts.items,
                             .part_count = workload->replay->parts.count,
                             .uses = memory_allocate(workload->replay->parts.count, 1)};
    host_time_find_uses(&host);
    if (!host.has_launches && !host.has_operators) {
        return NULL;
    }
    host_time_find_baseline(&host);
    return memory_copy(&host, 1, sizeof host);
}

float *host_time_copy_baseline(const struct host_time *host) {
    float *factors = replay_unchanged(host->workload->replay);
    return memcpy(factors, host->baseline, host->part_count * sizeof *factors);
}

void host_time_mend(const struct host_time *host, enum host_use use, float *factors) {
    for (size_t part = 0; part < host->part_count; part++) {
        if (host->uses[part] == use) {
            factors[part] *= host->parts[part].kind == PART_WAIT ? 0 : remainders[use];
        }
    }
}

int64_t host_time_gain_ns(const struct host_time *host, const float *base, enum host_use use) {
    const struct replay *replay = host->workload->replay;
    float *factors = replay_unchanged(replay);
    host_time_mend(host, use, factors);
    int64_t saving_ns = workload_saving_ns(host->workload, base, factors);
    memory_free(factors);
    return saving_ns;
}

// The user called aten::item, and not the aten::_local_scalar_dense inside it.
static uint32_t outermost_operator(const struct host_time *host, size_t part) {
    uint32_t span = host->workload->owners[part].operator_span;
    for (int layer = 0; span != NO_INDEX && layer < MOST_CLIMBED_LAYERS; layer++) {
        uint32_t parent = host->trace->spans.parent[span];
        if (parent == NO_INDEX ||
            owners_of(host->workload->index, parent).operator_span != parent ||
            trace_span_label(host->trace, parent)->traits & TRAIT_RUNS_BACKWARD) {
            break;
        }
        span = parent;
    }
    return span;
}

static struct text name_of(const struct trace *trace, uint32_t span) {
    return span == NO_INDEX ? TEXT("") : trace_text(trace, trace_span_label(trace, span)->name);
}

static bool is_step(const struct trace *trace, uint32_t span) {
    uint32_t source = trace_track_process(trace, trace_span_track(trace, span))->source;
    uint32_t step = steps_find(trace, source, trace->spans.start_ns[span]);
    return step != NO_INDEX && trace->steps.items[step].span == span;
}

struct text host_part_call_name(const struct host_time *host, size_t part) {
    uint32_t span = outermost_operator(host, part);
    return name_of(host->trace, span != NO_INDEX ? span : host->parts[part].span);
}

static uint32_t span_to_show(const struct host_time *host, size_t part) {
    enum host_use use = host->uses[part];
    bool has_outer = use == USE_LOADING || use == USE_COMPILING || use == USE_COLLECTING;
    uint32_t outer = has_outer ? host->workload->purpose_spans[part] : NO_INDEX;
    return outer != NO_INDEX ? outer : host->parts[part].span;
}

// The innermost frame of the user's that is more than its caller's helper; or NO_INDEX.
static uint32_t find_function(const struct trace *trace, uint32_t span) {
    for (int layer = 0; span != NO_INDEX && layer < MOST_CLIMBED_LAYERS;
         layer++, span = trace->spans.parent[span]) {
        const struct label *label = trace_span_label(trace, span);
        if (label->traits & TRAIT_USER_CODE && label->purpose == PURPOSE_NONE) {
            return span;
        }
    }
    return NO_INDEX;
}

// A loader is slow for what runs inside it, and a compiler or collector is blamed on its caller.
struct text host_part_place(const struct host_time *host, size_t part) {
    const struct trace *trace = host->trace;
    enum host_use use = host->uses[part];
    bool blames_caller = use == USE_COMPILING || use == USE_COLLECTING;
    uint32_t shown = span_to_show(host, part);
    uint32_t span = blames_caller ? trace->spans.parent[shown] : host->parts[part].span;
    if (span == NO_INDEX) {
        return TEXT("");
    }
    uint32_t function = find_function(trace, span);
    if (function != NO_INDEX) {
        return name_of(trace, function);
    }
    struct owners owners = owners_of(host->workload->index, span);
    struct text forward_function = owners_text(host->workload->index, owners.function);
    if (forward_function.length > 0) {
        return forward_function;
    }
    if (use == USE_LOADING) {
        return name_of(trace, shown);
    }
    // In Nsight's files an operator is a range too.
    if (owners.annotation_span != NO_INDEX && owners.annotation_span != owners.operator_span &&
        !is_step(trace, owners.annotation_span)) {
        return name_of(trace, owners.annotation_span);
    }
    return name_of(trace, blames_caller ? NO_INDEX : outermost_operator(host, part));
}

// A step with less than a tenth of the worst one's time hardly has the cause.
static int64_t count_affected_steps(const int64_t *times_ns, size_t step_count) {
    int64_t most_ns = 0;
    int64_t count = 0;
    for (size_t step = 0; step < step_count; step++) {
        most_ns = larger(most_ns, times_ns[step]);
    }
    for (size_t step = 0; step < step_count; step++) {
        count += times_ns[step] > most_ns / 10;
    }
    return count;
}

static void tally(const struct host_time *host, struct host_cause *cause) {
    const struct workload *workload = host->workload;
    int64_t *times_ns = memory_allocate(workload->replay->steps.count, sizeof *times_ns);
    for (size_t part = 0; part < host->part_count; part++) {
        const struct replay_part *item = &host->parts[part];
        if (host->uses[part] != cause->use || item->kind == PART_WORK) {
            continue;
        }
        accumulate(&cause->time_ns, item->duration_ns);
        accumulate(&cause->wait_ns,
                   item->kind == PART_WAIT && item->awaited != NO_INDEX ? item->duration_ns : 0);
        if (item->step != NO_INDEX) {
            accumulate(&times_ns[item->step], item->duration_ns);
        }
        if (!cause->longest || item->duration_ns > cause->longest->duration_ns) {
            cause->longest = item;
            cause->span = span_to_show(host, part);
        }
    }
    cause->step_count = count_affected_steps(times_ns, workload->replay->steps.count);
    memory_free(times_ns);
    cause->time_ns = workload_per_step(workload, cause->time_ns);
    cause->wait_ns = workload_per_step(workload, cause->wait_ns);
}

bool host_cause_find(const struct host_time *host, enum host_use use, double least_share,
                     struct host_cause *cause) {
    *cause = (struct host_cause){.use = use, .span = NO_INDEX};
    tally(host, cause);
    if (!cause->longest) {
        return false;
    }
    float *base = host_time_copy_baseline(host);
    if (cause->step_count < (int64_t)host->workload->replay->steps.count) {
        host_cause_give_head_start(host, cause, base);
    }
    int64_t saving_ns = host_time_gain_ns(host, base, use);
    memory_free(base);
    cause->estimate = (struct estimate){
        .saving_ns = saving_ns,
        .is_worth_saying = share_of(saving_ns, host->workload->step_ns) >= least_share};
    for (size_t part = 0; part < host->part_count && cause->estimate.is_worth_saying; part++) {
        if (host->uses[part] == use && host->parts[part].kind != PART_WORK) {
            places_add(&cause->places, host_part_place(host, part), host->parts[part].duration_ns);
        }
    }
    return cause->estimate.is_worth_saying;
}

int64_t host_cause_count(const struct host_time *host, enum host_use use, enum purpose purpose) {
    struct map spans = {0};
    for (size_t part = 0; part < host->part_count; part++) {
        if (host->uses[part] == use && host_part_purpose(host, part) == purpose) {
            map_at(&spans, host->parts[part].span, 0);
        }
    }
    int64_t count = (int64_t)spans.count;
    map_free(&spans);
    return count;
}

bool host_cause_has(const struct host_time *host, enum host_use use, enum purpose purpose) {
    return host_cause_count(host, use, purpose) > 0;
}

void host_cause_say_time(struct finding_writer *writer, const struct host_cause *cause) {
    int64_t all_steps = (int64_t)writer->workload->replay->steps.count;
    buffer_printf(&writer->message, "%s%s", units_duration(cause->time_ns).text,
                  workload_each(writer->workload));
    if (cause->step_count < all_steps) {
        buffer_printf(&writer->message, " on average (mostly in %s of %s steps)",
                      units_count(cause->step_count).text, units_count(all_steps).text);
    }
}

// Before PyTorch recorded frames, it gave each operator its call stack.
static bool has_function(const struct host_time *host, enum host_use use) {
    const struct workload *workload = host->workload;
    for (size_t part = 0; part < host->part_count; part++) {
        if (host->uses[part] == use &&
            owners_text(workload->index, workload->owners[part].function).length > 0) {
            return true;
        }
    }
    return false;
}

struct finding *host_cause_report(struct finding_writer *writer, const char *code,
                                  struct host_cause *cause, bool shows_callers) {
    const struct host_time *host = writer->workload->host;
    places_say(&cause->places, &writer->where);
    if (!host->has_stacks && !has_function(host, cause->use)) {
        buffer_append(&writer->advice,
                      host->has_operators
                          ? TEXT(" To see the function, record with with_stack=True.")
                          : TEXT(" To see the place, mark the code with ranges: NVTX, ROCTX or "
                                 "TraceAnnotation."));
    }
    finding_add_figure(writer, "host_ns", cell_of_integer(cause->time_ns));
    finding_add_figure(writer, "steps_affected", cell_of_integer(cause->step_count));
    finding_begin_command(writer, "tree");
    if (cause->span == NO_INDEX) {
        finding_repeat_filter(writer);
    } else {
        buffer_append(&writer->command, shows_callers ? TEXT(" --inverted") : TEXT(""));
        finding_match_name(writer, name_of(host->trace, cause->span));
    }
    struct replay_part example = *cause->longest;
    if (cause->span != example.span) {
        example.span = cause->span;
        example.start_ns = host->trace->spans.start_ns[cause->span];
        example.duration_ns = host->trace->spans.duration_ns[cause->span];
    }
    struct finding *finding = workload_add_finding(writer, code, cause->estimate, &example);
    if (share_of(finding->saving_ns, host->workload->step_ns) >= LEAST_PRESSING_SHARE) {
        finding->urgency = URGENCY_DIAGNOSIS;
    }
    return finding;
}
