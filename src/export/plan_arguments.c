// What an export says of a span beside its recorded arguments: its kind, and its launch.
#include "export/plan.h"
#include "model/exchange.h"
#include "read/vocabulary/vocabulary.h"

static bool is_kind_implied(const struct trace *trace, const struct label *label) {
    return label->kind == vocabulary_kind_of_category(trace_text(trace, label->name),
                                                      trace_text(trace, label->category));
}

static void add_word(struct export_plan *plan, const char *key, const char *word) {
    struct argument argument = {.key = plan_string(plan, key), .type = ARGUMENT_STRING};
    argument.value = plan_string(plan, word);
    array_push(plan->added, argument);
}

// A reader takes a span that names a stream for a kernel, unless it is told otherwise.
static bool *find_labels_with_streams(const struct trace *trace) {
    bool *has_stream = memory_allocate(trace->labels.count, sizeof *has_stream);
    string_id key = strings_find(&trace->strings, TEXT("stream"));
    for (uint32_t span = 0; span < trace->spans.count && trace->spans.arguments && key != NO_INDEX;
         span++) {
        if (trace_span_label(trace, span)->kind == SPAN_PLAIN &&
            trace_find_argument(trace, trace->spans.arguments[span], key)) {
            has_stream[trace->spans.label[span]] = true;
        }
    }
    return has_stream;
}

void plan_label_arguments(struct export_plan *plan) {
    const struct trace *trace = plan->trace;
    bool *has_stream = find_labels_with_streams(trace);
    plan->added_to_label = memory_allocate(trace->labels.count, sizeof *plan->added_to_label);
    for (size_t index = 0; index < trace->labels.count; index++) {
        const struct label *label = &trace->labels.items[index];
        uint32_t first = (uint32_t)plan->added.count;
        if (has_stream[index] || !is_kind_implied(trace, label)) {
            add_word(plan, KIND_ARGUMENT, span_kind_words[label->kind]);
        }
        if (label->role != ROLE_ORDINARY) {
            add_word(plan, ROLE_ARGUMENT, span_role_words[label->role]);
        }
        if (label->cache != CACHE_UNRECORDED) {
            add_word(plan, CACHE_ARGUMENT, cache_outcome_words[label->cache]);
        }
        plan->added_to_label[index] =
            (struct added_run){first, (uint32_t)plan->added.count - first};
    }
    plan->unfinished =
        (struct argument){.key = plan_string(plan, UNFINISHED_ARGUMENT), .type = ARGUMENT_LITERAL};
    plan->unfinished.value = plan_string(plan, "true");
}

static int64_t correlation_of(const struct export_plan *plan, uint32_t span) {
    const struct argument *argument = trace_find_argument(
        plan->trace, trace_span_argument_list(plan->trace, span), plan->correlation_key);
    return argument && argument->type == ARGUMENT_INTEGER ? argument->value : UNKNOWN;
}

// Recorded ids are unique only within the process that launches.
static bool are_correlations_enough(const struct export_plan *plan) {
    const struct trace *trace = plan->trace;
    const struct process *launcher = NULL;
    for (uint32_t span = 0; span < trace->spans.count; span++) {
        uint32_t launch = trace->spans.launch[span];
        if (launch == NO_INDEX) {
            continue;
        }
        const struct process *process = trace_track_process(trace, trace_span_track(trace, launch));
        int64_t correlation = correlation_of(plan, span);
        if ((launcher && launcher != process) || correlation == UNKNOWN ||
            correlation != correlation_of(plan, launch)) {
            return false;
        }
        launcher = process;
    }
    return trace->sources.count == 1;
}

void plan_correlations(struct export_plan *plan) {
    const struct spans *spans = &plan->trace->spans;
    plan->correlation_key = plan_string(plan, CORRELATION_ARGUMENT);
    plan->recorded_correlation_key = plan_string(plan, "recorded " CORRELATION_ARGUMENT);
    if (are_correlations_enough(plan)) {
        return;
    }
    plan->is_launch = memory_allocate(spans->count, sizeof *plan->is_launch);
    for (uint32_t span = 0; span < spans->count; span++) {
        if (spans->launch[span] != NO_INDEX) {
            plan->is_launch[spans->launch[span]] = true;
        }
    }
}

// A later value replaces an earlier one of the same key, as a span's end restates its begin.
static inline void add(const struct export_plan *plan, struct export_batch *batch,
                       struct argument argument) {
    for (size_t index = 0;
         plan->traits[argument.key] & IS_REPEATED && index < batch->arguments.count; index++) {
        if (batch->arguments.items[index].key == argument.key) {
            batch->arguments.items[index] = argument;
            return;
        }
    }
    array_push(batch->arguments, argument);
}

static inline void add_run(const struct export_plan *plan, struct export_batch *batch,
                           struct added_run run) {
    for (uint32_t index = run.first; index < run.first + run.count; index++) {
        add(plan, batch, plan->added.items[index]);
    }
}

static inline void start_with(const struct export_plan *plan, struct export_batch *batch,
                              uint32_t list, bool renames_correlation) {
    struct argument_list recorded = trace_arguments(plan->trace, list);
    batch->arguments.count = 0;
    for (size_t index = 0; index < recorded.count; index++) {
        struct argument argument = recorded.items[index];
        if (renames_correlation && argument.key == plan->correlation_key) {
            argument.key = plan->recorded_correlation_key;
        }
        add(plan, batch, argument);
    }
}

struct argument_list plan_span_arguments(const struct export_plan *plan, uint32_t span,
                                         struct export_batch *batch) {
    const struct spans *spans = &plan->trace->spans;
    start_with(plan, batch, trace_span_argument_list(plan->trace, span), plan->is_launch);
    add_run(plan, batch, plan->added_to_label[spans->label[span]]);
    if (spans->flags[span] & SPAN_UNFINISHED) {
        add(plan, batch, plan->unfinished);
    }
    if (plan->is_launch && (plan->is_launch[span] || spans->launch[span] != NO_INDEX)) {
        uint32_t launch = plan->is_launch[span] ? span : spans->launch[span];
        add(plan, batch,
            (struct argument){.key = plan->correlation_key,
                              .type = ARGUMENT_INTEGER,
                              .value = (int64_t)launch + 1});
    }
    return (struct argument_list){batch->arguments.items, batch->arguments.count};
}

struct argument_list plan_mark_arguments(const struct export_plan *plan, const struct mark *mark,
                                         struct export_batch *batch) {
    start_with(plan, batch, mark->arguments, false);
    add_run(plan, batch, (struct added_run){mark->first_added, mark->added_count});
    return (struct argument_list){batch->arguments.items, batch->arguments.count};
}
