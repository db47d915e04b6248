#include "questions/builds/build.h"

#include "base/map.h"
#include "base/sort.h"
#include "questions/builds/headers.h"
#include "questions/builds/names.h"
#include "read/build/units.h"

// What a label's spans are to a build, beside being one of its parts.
enum {
    MEANS_NOTHING = BUILD_PART_COUNT,
    MEANS_BACK_END,
    MEANS_DEBUG_TYPE,
};

struct builds {
    const struct trace *trace;
    struct build result;
    ARRAY(struct build_unit) units;
    build_jobs unit_jobs;
    size_t log_count;
    struct interval log_time;
    ARRAY(struct build_cost) costs[BUILD_PART_COUNT];
    uint8_t *meanings; // by label
    string_id detail_key;
    struct map cost_of_detail, cost_of_name;
    struct headers headers;
    // Of the process that is being read:
    struct text unit_path;
    ARRAY(struct interval) back_end;
    bool has_commands;
    build_jobs commands;
    // Of the track that is being read: the last function, and the debug types in it so far.
    uint32_t function;
    int64_t function_end_ns;
    struct cover debug_types;
    struct buffer name;
};

static uint8_t find_meaning(uint32_t traits) {
    return traits & (TRAIT_BUILD_COMMAND | TRAIT_BUILD_ACTION) ? BUILD_COMMANDS
           : traits & TRAIT_PARSES_HEADER                      ? BUILD_HEADERS
           : traits & TRAIT_INSTANTIATES                       ? BUILD_TEMPLATES
           : traits & TRAIT_COMPILES_FUNCTION                  ? BUILD_FUNCTIONS
           : traits & TRAIT_DESCRIBES_TYPE                     ? MEANS_DEBUG_TYPE
           : traits & TRAIT_BACK_END                           ? MEANS_BACK_END
                                                               : MEANS_NOTHING;
}

static uint32_t find_cost(struct builds *builds, enum build_part part, string_id detail) {
    uint32_t *known = map_at(&builds->cost_of_detail, detail, part);
    if (*known != NO_INDEX) {
        return *known;
    }
    struct text text = trace_text(builds->trace, detail);
    builds->name.length = 0;
    if (part == BUILD_TEMPLATES) {
        build_name_template(&builds->name, text);
    } else if (part == BUILD_FUNCTIONS) {
        build_name_function(&builds->name, text);
    } else if (part == BUILD_HEADERS) {
        buffer_append(&builds->name, headers_name(&builds->headers, builds->unit_path, text));
    } else {
        buffer_append(&builds->name, text);
    }
    string_id name = strings_intern(&builds->result.names, buffer_text(&builds->name));
    uint32_t *cost = map_at(&builds->cost_of_name, name, part);
    if (*cost == NO_INDEX) {
        *cost = (uint32_t)builds->costs[part].count;
        array_push(builds->costs[part],
                   (struct build_cost){.name = strings_text(&builds->result.names, name),
                                       .name_id = name,
                                       .track = NO_INDEX});
    }
    return *known = *cost;
}

static string_id find_detail(const struct builds *builds, enum build_part part, uint32_t span) {
    const struct trace *trace = builds->trace;
    if (part == BUILD_COMMANDS) {
        return trace_span_label(trace, span)->name;
    }
    const struct argument *detail =
        trace_find_argument(trace, trace_span_argument_list(trace, span), builds->detail_key);
    return detail && detail->type == ARGUMENT_STRING ? (string_id)detail->value : EMPTY_STRING;
}

static void gather_headers(struct builds *builds) {
    const struct trace *trace = builds->trace;
    bool *is_added = memory_allocate(strings_count(&trace->strings), sizeof *is_added);
    for (uint32_t span = 0; span < trace->spans.count; span++) {
        if (builds->meanings[trace->spans.label[span]] == BUILD_HEADERS) {
            string_id detail = find_detail(builds, BUILD_HEADERS, span);
            if (!is_added[detail]) {
                headers_add(&builds->headers, trace_text(trace, detail));
            }
            is_added[detail] = true;
        }
    }
    memory_free(is_added);
}

// An include may overlap the next one by a token, so a use is within another by its middle.
static void add_use(struct builds *builds, enum build_part part, struct build_use use) {
    build_uses *uses = &builds->result.uses[part];
    const struct trace *trace = builds->trace;
    struct interval time = interval_of_span(trace, use.span);
    int64_t middle_ns = time.start_ns + (time.end_ns - time.start_ns) / 2;
    bool follows = uses->count > 0 && array_last(*uses).process == use.process;
    use.outer = follows ? (uint32_t)uses->count - 1 : NO_INDEX;
    while (use.outer != NO_INDEX &&
           trace_span_end_ns(trace, uses->items[use.outer].span) <= middle_ns) {
        use.outer = uses->items[use.outer].outer;
    }
    array_push(*uses, use);
}

static void add_cost(struct builds *builds, enum build_part part, uint32_t track, uint32_t span) {
    string_id detail = find_detail(builds, part, span);
    if (detail == EMPTY_STRING) {
        return;
    }
    uint32_t index = find_cost(builds, part, detail);
    struct build_cost *cost = &builds->costs[part].items[index];
    struct interval time = interval_of_span(builds->trace, span);
    // A function has a span for each stage and each run of the optimiser.
    cost->count += part != BUILD_FUNCTIONS || cost->track != track;
    cost->cover = cost->track == track ? cost->cover : (struct cover){0};
    cost->track = track;
    int64_t added_ns = cover_add(&cost->cover, time);
    accumulate(&cost->total_ns, added_ns);
    if (part == BUILD_FUNCTIONS) {
        builds->function = index;
        builds->function_end_ns = time.end_ns;
    } else if (part == BUILD_COMMANDS) {
        array_push(builds->commands,
                   (struct build_job){.name = cost->name,
                                      .time = time,
                                      .span = span,
                                      .compiles = build_command_compiles(cost->name)});
    } else {
        add_use(builds, part,
                (struct build_use){.span = span,
                                   .process = builds->trace->tracks.items[track].process,
                                   .name = cost->name_id,
                                   .detail = detail,
                                   .added_ns = added_ns});
    }
}

// A type is described once, within whichever function happens to use it first.
static void leave_out_debug_type(struct builds *builds, struct interval time) {
    if (builds->function != NO_INDEX && time.end_ns <= builds->function_end_ns) {
        builds->costs[BUILD_FUNCTIONS].items[builds->function].total_ns -=
            cover_add(&builds->debug_types, time);
    }
}

// Returns the time from the process's first span to its last.
static struct interval read_process(struct builds *builds, const struct process *process) {
    const struct trace *trace = builds->trace;
    struct interval extent = {INT64_MAX, 0};
    builds->back_end.count = 0;
    builds->has_commands = false;
    builds->unit_path = trace_text(trace, trace->sources.items[process->source].path);
    for (uint32_t track = process->first_track; track < process->first_track + process->track_count;
         track++) {
        const struct track *range = &trace->tracks.items[track];
        builds->function = NO_INDEX;
        builds->debug_types = (struct cover){0};
        for (uint32_t span = range->first_span; span < range->first_span + range->span_count;
             span++) {
            struct interval time = interval_of_span(trace, span);
            extent = (struct interval){smaller(extent.start_ns, time.start_ns),
                                       larger(extent.end_ns, time.end_ns)};
            uint8_t meaning = builds->meanings[trace->spans.label[span]];
            builds->has_commands |= meaning == BUILD_COMMANDS;
            if (meaning < BUILD_PART_COUNT) {
                add_cost(builds, meaning, track, span);
            } else if (meaning == MEANS_BACK_END) {
                array_push(builds->back_end, time);
            } else if (meaning == MEANS_DEBUG_TYPE) {
                leave_out_debug_type(builds, time);
            }
        }
    }
    return extent;
}

ORDER_BY(starts_earlier, interval, RISING(start_ns))

static int64_t measure_back_end(struct builds *builds) {
    array_sort(builds->back_end, starts_earlier);
    struct cover cover = {0};
    for (size_t index = 0; index < builds->back_end.count; index++) {
        cover_add(&cover, builds->back_end.items[index]);
    }
    return cover.length_ns;
}

static void add_process(struct builds *builds, const struct process *process) {
    struct build *build = &builds->result;
    const struct source *source = &builds->trace->sources.items[process->source];
    struct interval extent = read_process(builds, process);
    if (builds->has_commands) {
        accumulate(&build->elapsed_ns, extent.end_ns - extent.start_ns);
        builds->log_count++;
        builds->log_time = extent;
        build->has_own_profile |= !source->is_build_unit;
    } else if (source->is_build_unit && extent.start_ns <= extent.end_ns) {
        struct build_unit unit = {.name = build_name_unit(builds->trace, process),
                                  .total_ns = extent.end_ns - extent.start_ns,
                                  .back_end_ns = measure_back_end(builds)};
        unit.front_end_ns = unit.total_ns - unit.back_end_ns;
        array_push(builds->units, unit);
        array_push(
            builds->unit_jobs,
            (struct build_job){.name = unit.name,
                               .time = extent,
                               .span = NO_INDEX,
                               .process = (uint32_t)(process - builds->trace->processes.items),
                               .compiles = true});
        accumulate(&build->total_ns, unit.total_ns);
        accumulate(&build->back_end_ns, unit.back_end_ns);
        build->front_end_ns = build->total_ns - build->back_end_ns;
    }
}

ORDER_BY(unit_takes_longer, build_unit, FALLING(total_ns))

ORDER_BY(costs_more, build_cost, FALLING(total_ns))

static void add_schedules(struct builds *builds) {
    struct build *build = &builds->result;
    // Without dates, nothing says which units ran together.
    if (builds->unit_jobs.count > 1 && builds->trace->origin_ns >= EARLIEST_WALL_TIME_NS &&
        !builds->trace->counts_instructions) {
        build->compilers = schedule_create(builds->unit_jobs, (struct interval){INT64_MAX, 0});
    }
    if (builds->log_count == 1 && builds->commands.count > 0) {
        build->schedule = schedule_create(builds->commands, builds->log_time);
    } else if (builds->log_count == 0) {
        build->schedule = build->compilers;
    }
}

static const struct build *finish(struct builds *builds) {
    struct build *build = &builds->result;
    array_sort(builds->units, unit_takes_longer);
    build->units = table_of_array(build_unit_type, builds->units);
    build->unit_count = (int64_t)builds->units.count;
    for (enum build_part part = 0; part < BUILD_PART_COUNT; part++) {
        ARRAY_EACH (struct build_cost, cost, builds->costs[part]) {
            cost->mean_ns = cost->total_ns / cost->count;
        }
        build->names_costs |= builds->costs[part].count > 0;
        array_sort(builds->costs[part], costs_more);
        build->costs[part] = table_of_array(build_cost_type, builds->costs[part]);
    }
    build->command_count = (int64_t)builds->costs[BUILD_COMMANDS].count;
    add_schedules(builds);
    bool is_build = builds->units.count + builds->costs[BUILD_COMMANDS].count > 0;
    return is_build ? memory_copy(build, 1, sizeof *build) : NULL;
}

const struct build *build_compute(const struct trace *trace) {
    struct builds builds = {.trace = trace,
                            .result = {.total_ns = UNKNOWN,
                                       .front_end_ns = UNKNOWN,
                                       .back_end_ns = UNKNOWN,
                                       .elapsed_ns = UNKNOWN},
                            .meanings = memory_allocate(trace->labels.count, 1),
                            .detail_key =
                                strings_find(&trace->strings, TEXT(BUILD_DETAIL_ARGUMENT))};
    bool has_commands = false;
    for (size_t index = 0; index < trace->labels.count; index++) {
        builds.meanings[index] = find_meaning(trace->labels.items[index].traits);
        has_commands |= builds.meanings[index] == BUILD_COMMANDS;
    }
    if (builds.detail_key != NO_INDEX) {
        gather_headers(&builds);
    }
    ARRAY_EACH (const struct process, process, trace->processes) {
        if (has_commands || trace->sources.items[process->source].is_build_unit) {
            add_process(&builds, process);
        }
    }
    return finish(&builds);
}
