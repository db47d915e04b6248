// Looks at each string once, so that writers need not do so for each event.
#include <stdlib.h>

#include "base/display.h"
#include "base/parallel.h"
#include "export/plan.h"
#include "io/json/scan.h"

// Beyond this, a double no longer holds every integer.
#define LARGEST_EXACT_INTEGER (INT64_C(1) << 53)

#define SURVEYED_LISTS (1 << 16)

// One worker's findings.
struct survey {
    uint16_t *traits;
    uint32_t *latest_list; // by key
};

struct surveying {
    const struct export_plan *plan;
    struct survey surveys[PARALLEL_MAX_JOBS];
};

static uint16_t judge_literal(struct text literal) {
    struct buffer input = {0};
    buffer_append(&input, literal);
    buffer_append_byte(&input, ']');
    struct json_scanner scanner = {
        .at = input.bytes, .end = input.bytes + input.length, .is_final = true};
    struct json_value value = {0};
    bool is_valid = json_scan_value(&scanner, ']', &value) && scanner.at == scanner.end - 1;
    for (size_t repair = 0; repair < JSON_REPAIR_COUNT; repair++) {
        is_valid &= scanner.repairs[repair] == 0;
    }
    bool is_number = is_valid && value.type == JSON_NUMBER;
    double number = is_number ? strtod(input.bytes, NULL) : 0;
    bool is_whole = !strpbrk(input.bytes, ".eE");
    buffer_free(&input);
    if (!is_valid || !isfinite(number)) {
        return 0;
    }
    return is_number && (!is_whole || fabs(number) <= (double)LARGEST_EXACT_INTEGER)
               ? IS_NUMBER
               : IS_OTHER_JSON;
}

static inline void note_argument(const struct export_plan *plan, uint16_t *traits,
                                 const struct argument *argument) {
    uint16_t kind = HAS_WORDS;
    if (argument->type == ARGUMENT_INTEGER) {
        bool is_exact =
            argument->value >= -LARGEST_EXACT_INTEGER && argument->value <= LARGEST_EXACT_INTEGER;
        kind = is_exact ? HAS_INTEGERS : HAS_WORDS;
    } else if (argument->type == ARGUMENT_STRING) {
        traits[argument->value] |= USED_AS_TEXT;
    } else {
        uint16_t *literal = &traits[argument->value];
        if (!(*literal & USED_AS_LITERAL)) {
            *literal |=
                USED_AS_LITERAL | judge_literal(plan_text(plan, (string_id)argument->value));
        }
        kind = *literal & IS_NUMBER ? HAS_FRACTIONS : HAS_WORDS;
    }
    traits[argument->key] |= USED_AS_KEY | kind;
}

static void survey_lists(void *context, size_t index, unsigned worker) {
    struct surveying *surveying = context;
    const struct export_plan *plan = surveying->plan;
    struct survey *survey = &surveying->surveys[worker];
    if (!survey->traits) {
        survey->traits = memory_allocate(plan_string_count(plan), sizeof *survey->traits);
        survey->latest_list = memory_allocate(plan_string_count(plan), sizeof(uint32_t));
    }
    int64_t end = smaller((int64_t)(index + 1) * SURVEYED_LISTS,
                          (int64_t)plan->trace->argument_list_ends.count);
    for (uint32_t list = (uint32_t)index * SURVEYED_LISTS; list < end; list++) {
        struct argument_list arguments = trace_arguments(plan->trace, list);
        ARRAY_EACH (const struct argument, argument, arguments) {
            string_id key = argument->key;
            note_argument(plan, survey->traits, argument);
            survey->traits[key] |= survey->latest_list[key] == list ? IS_REPEATED : 0;
            survey->latest_list[key] = list;
        }
    }
}

static void survey_recorded_arguments(struct export_plan *plan) {
    struct surveying surveying = {.plan = plan};
    size_t lists = plan->trace->argument_list_ends.count;
    parallel_for(plan->target.jobs, (lists + SURVEYED_LISTS - 1) / SURVEYED_LISTS, survey_lists,
                 &surveying);
    for (size_t worker = 0; worker < PARALLEL_MAX_JOBS; worker++) {
        const struct survey *survey = &surveying.surveys[worker];
        for (size_t id = 0; survey->traits && id < plan_string_count(plan); id++) {
            plan->traits[id] |= survey->traits[id];
        }
        memory_free(survey->traits);
        memory_free(survey->latest_list);
    }
}

// The file that was read may have had any of these keys too.
static void survey_added_arguments(struct export_plan *plan) {
    uint16_t *traits = plan->traits;
    for (size_t index = 0; index <= plan->added.count; index++) {
        const struct argument *argument =
            index < plan->added.count ? &plan->added.items[index] : &plan->unfinished;
        note_argument(plan, traits, argument);
        traits[argument->key] |= IS_REPEATED;
    }
    if (plan->is_launch) {
        uint16_t values = USED_AS_KEY | HAS_INTEGERS | HAS_FRACTIONS | HAS_WORDS;
        traits[plan->recorded_correlation_key] |=
            IS_REPEATED | (traits[plan->correlation_key] & values);
        traits[plan->correlation_key] |= USED_AS_KEY | HAS_INTEGERS;
    }
    for (size_t index = 0; index < plan->marks.count; index++) {
        traits[plan->marks.items[index].name] |= USED_AS_NAME;
        traits[plan->marks.items[index].category] |= USED_AS_CATEGORY;
    }
}

void plan_survey_strings(struct export_plan *plan, bool has_arguments) {
    plan->traits = memory_allocate(plan_string_count(plan), sizeof *plan->traits);
    for (string_id id = 0; id < plan_string_count(plan); id++) {
        plan->traits[id] = display_is_plain(plan_text(plan, id), true) ? 0 : NEEDS_ESCAPES;
    }
    ARRAY_EACH (const struct label, label, plan->trace->labels) {
        plan->traits[label->name] |= USED_AS_NAME;
        plan->traits[label->category] |= USED_AS_CATEGORY;
    }
    if (has_arguments) {
        survey_recorded_arguments(plan);
        survey_added_arguments(plan);
    }
}
