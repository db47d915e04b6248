#include "export/plan.h"

#include "base/decimal.h"
#include "base/map.h"
#include "base/units.h"
#include "io/folder.h"

// Above any id that Linux gives, so that a made-up number is seen to be one.
#define FIRST_MADE_UP_NUMBER 10000000

struct numbering {
    struct map taken;
    int64_t least, made_up;
};

// Keeps the file's own id if it is a number that viewers can hold, and is still free in the scope.
static uint32_t take_number(struct numbering *numbering, uint32_t scope, struct text id) {
    int64_t number;
    if (!decimal_parse_integer(id, &number) || number < numbering->least || number > INT32_MAX) {
        number = numbering->made_up++;
    }
    while (map_get(&numbering->taken, scope, (uint64_t)number) != NO_INDEX) {
        number = numbering->made_up++;
    }
    *map_at(&numbering->taken, scope, (uint64_t)number) = 0;
    return (uint32_t)number;
}

static void number_everything(struct export_plan *plan, bool is_unique) {
    const struct trace *trace = plan->trace;
    struct numbering numbering = {.least = is_unique, .made_up = FIRST_MADE_UP_NUMBER};
    plan->process_numbers = memory_allocate(trace->processes.count, sizeof(uint32_t));
    for (size_t index = 0; index < trace->processes.count; index++) {
        plan->process_numbers[index] =
            take_number(&numbering, NO_INDEX, trace_text(trace, trace->processes.items[index].id));
    }
    plan->thread_numbers = memory_allocate(plan->lanes.list.count, sizeof(uint32_t));
    for (size_t index = 0; index < plan->lanes.list.count; index++) {
        const struct lane *lane = &plan->lanes.list.items[index];
        const struct track *track = &trace->tracks.items[lane->track];
        bool has_id = lane->number == 0 && track_is_thread_or_stream(track);
        uint32_t scope = is_unique ? NO_INDEX - 1 : track->process;
        plan->thread_numbers[index] =
            take_number(&numbering, scope, trace_text(trace, has_id ? track->id : EMPTY_STRING));
    }
}

string_id plan_string(struct export_plan *plan, const char *string) {
    const struct strings *shared = &plan->trace->strings;
    string_id id = strings_find(shared, text_of(string));
    return id != NO_INDEX ? id
                          : (string_id)(strings_count(shared) - 1) +
                                strings_intern(&plan->own_strings, text_of(string));
}

struct export_plan plan_create(const struct trace *trace, struct export_target target,
                               struct plan_options options) {
    struct export_plan plan = {.trace = trace,
                               .target = target,
                               .lanes = lanes_create(trace, options.max_depth, target.jobs)};
    number_everything(&plan, options.has_unique_threads);
    if (options.has_arguments) {
        plan_label_arguments(&plan);
        plan_correlations(&plan);
        plan_marks(&plan, options);
    }
    plan_survey_strings(&plan, options.has_arguments);
    return plan;
}

struct export_account plan_account(const struct export_plan *plan, unsigned held) {
    const struct trace *trace = plan->trace;
    struct export_account account = export_account_create(
        trace, held | OMISSION_BIT(OMITTED_ARGUMENTS) | OMISSION_BIT(OMITTED_INSTANTS) |
                   OMISSION_BIT(OMITTED_SAMPLES) | OMISSION_BIT(OMITTED_FRAMES) |
                   OMISSION_BIT(OMITTED_UNFINISHED));
    for (size_t index = 0; index < trace->hits.count && !(held & OMISSION_BIT(OMITTED_HITS));
         index++) {
        account.omitted[OMITTED_HITS] -= trace->hits.items[index].track != NO_INDEX;
    }
    account.moved_spans = plan->lanes.moved;
    account.calls_instructions_time = trace->counts_instructions;
    return account;
}

int64_t plan_wall_start_ns(const struct export_plan *plan) {
    const struct trace *trace = plan->trace;
    return trace->origin_ns >= EARLIEST_WALL_TIME_NS && !trace->counts_instructions
               ? trace->origin_ns
               : UNKNOWN;
}

struct text plan_title(const struct export_plan *plan) {
    return text_of(path_base_name(plan_text(plan, plan->trace->sources.items[0].path).bytes));
}
