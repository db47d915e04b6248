// A template whose instantiation takes much of a build. What several units instantiate alike can be
// done once. What differs in its arguments cannot, and has no estimate.
#include "base/map.h"
#include "questions/diagnoses/compile_cost.h"
#include "questions/diagnoses/diagnoses.h"

// Of all compile time.
#define LEAST_TEMPLATE_SHARE 0.1

// Of the template's time.
#define LEAST_REPEATED_SHARE 0.4

struct instantiations {
    int64_t distinct_count, repeated_ns;
    bool *is_in_repeat; // by use, of any template
};

// One that lies within another of the same template goes when that one does.
static struct instantiations find_repeats(const struct build *build, struct compile_cost *found) {
    const build_uses *uses = &build->uses[BUILD_TEMPLATES];
    struct instantiations all = {.is_in_repeat = memory_allocate(uses->count, sizeof(bool))};
    struct map first_process = {0};
    ARRAY_EACH (const struct build_use, use, *uses) {
        bool *is_in_repeat = &all.is_in_repeat[use - uses->items];
        *is_in_repeat = use->outer != NO_INDEX && all.is_in_repeat[use->outer];
        if (use->name != found->cost->name_id) {
            continue;
        }
        uint32_t *first = map_at(&first_process, use->detail, 0);
        if (*first == NO_INDEX) {
            *first = use->process;
            all.distinct_count++;
        } else if (*first != use->process) {
            *is_in_repeat = true;
            found->saved_ns[use->process] += use->added_ns;
            accumulate(&all.repeated_ns, use->added_ns);
        }
    }
    map_free(&first_process);
    return all;
}

// The code of a repeat is made again too. Only the slower functions are recorded, so their share
// stands for the whole back end's.
static double measure_repeated_code(const struct build *build, const bool *is_in_repeat) {
    const build_uses *uses = &build->uses[BUILD_TEMPLATES];
    struct {
        int64_t all, repeated;
    } *counts = memory_allocate(strings_count(&build->names), sizeof *counts);
    for (size_t index = 0; index < uses->count; index++) {
        counts[uses->items[index].name].all++;
        counts[uses->items[index].name].repeated += is_in_repeat[index];
    }
    double all_ns = 0, repeated_ns = 0;
    const struct build_cost *function;
    for (size_t row = 0; (function = build_cost_at(build, BUILD_FUNCTIONS, row)); row++) {
        all_ns += (double)function->total_ns;
        repeated_ns +=
            (double)function->total_ns *
            share_of(counts[function->name_id].repeated, larger(counts[function->name_id].all, 1));
    }
    memory_free(counts);
    return all_ns > 0 ? (double)build->back_end_ns * repeated_ns / all_ns : 0;
}

void diagnose_costly_template(struct finding_writer *writer) {
    const struct build *build = build_to_diagnose(writer);
    const struct build_cost *cost = build ? build_cost_at(build, BUILD_TEMPLATES, 0) : NULL;
    if (!cost || !(share_of(cost->total_ns, build->total_ns) >= LEAST_TEMPLATE_SHARE)) {
        return;
    }
    struct compile_cost found = compile_cost_begin(writer, BUILD_TEMPLATES, cost);
    struct instantiations all = find_repeats(build, &found);
    double repeated = share_of(all.repeated_ns, cost->total_ns);
    found.has_estimate = repeated >= LEAST_REPEATED_SHARE;
    double code_ns = measure_repeated_code(build, all.is_in_repeat);
    memory_free(all.is_in_repeat);
    for (size_t process = 0; process < writer->trace->processes.count && found.has_estimate;
         process++) {
        accumulate(&found.saved_ns[process],
                   (int64_t)fmin(code_ns * share_of(found.saved_ns[process], all.repeated_ns),
                                 LATEST_TIME_NS));
    }
    buffer_append(&writer->message, TEXT("Instantiating "));
    finding_say_name(writer, cost->name);
    compile_cost_say(&found, writer);
    if (found.has_estimate) {
        buffer_printf(&writer->message, " Of that, %s repeats what another unit instantiated.",
                      units_share(repeated).text);
        buffer_append(&writer->advice,
                      TEXT("Instantiate it in one source file, behind a plain function or an "
                           "extern template, or in a precompiled header."));
    } else if (all.distinct_count > 1) {
        buffer_printf(&writer->message, " It has at least %s different lists of arguments.",
                      units_count(all.distinct_count).text);
        buffer_append(&writer->advice,
                      TEXT("Use it with fewer types, move what does not depend on them out of it, "
                           "or replace recursion with a fold or a constexpr function."));
    } else {
        buffer_append(&writer->advice, TEXT("Use something simpler, or move its use to a source "
                                            "file that seldom changes."));
    }
    finding_add_figure(writer, "distinct_count", cell_of_integer(all.distinct_count));
    finding_add_figure(writer, "repeated_ns", cell_of_integer(all.repeated_ns));
    compile_cost_add_finding(&found, writer, "costly_template");
}
