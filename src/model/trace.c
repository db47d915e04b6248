#include "model/trace.h"

#include "base/search.h"
#include "model/schema.h"

const char *const work_kind_names[] = {"other",         "matmul",      "convolution", "attention",
                                       "normalisation", "elementwise", "reduction",   "copy",
                                       "communication", "optimizer"};
const char *const phase_names[] = {"other",         "forward",   "backward",
                                   "recomputation", "optimizer", "communication"};
const char *const side_names[] = {[SIDE_HOST] = "host", [SIDE_DEVICE] = "device"};

const char *side_name(enum side side) {
    return side_names[side];
}

uint32_t trace_span_track(const struct trace *trace, uint32_t span) {
    const struct track *tracks = trace->tracks.items;
    uint32_t track;
    SEARCH_FIRST(track, 0, trace->tracks.count,
                 tracks[track].first_span + tracks[track].span_count > span);
    return track;
}

uint32_t trace_sample_counter(const struct trace *trace, size_t sample) {
    uint32_t next;
    SEARCH_FIRST(next, 1, trace->counters.count, trace->counters.items[next].first_sample > sample);
    return next - 1;
}

uint32_t trace_first_span_from(const struct trace *trace, uint32_t track, int64_t time_ns) {
    const struct track *own = &trace->tracks.items[track];
    uint32_t span;
    SEARCH_FIRST(span, own->first_span, own->first_span + own->span_count,
                 trace->spans.start_ns[span] >= time_ns);
    return span;
}

uint32_t trace_span_at(const struct trace *trace, uint32_t track, int64_t time_ns) {
    uint32_t after = trace_first_span_from(trace, track, time_ns + 1);
    uint32_t span = after > trace->tracks.items[track].first_span ? after - 1 : NO_INDEX;
    while (span != NO_INDEX && trace_span_end_ns(trace, span) < time_ns) {
        span = trace->spans.parent[span];
    }
    return span;
}

size_t trace_first_step_after(const struct trace *trace, const step_array *steps, uint32_t source,
                              int64_t time_ns) {
    const struct step *items = steps->items;
    size_t step;
    SEARCH_FIRST(step, 0, steps->count,
                 items[step].source != source
                     ? items[step].source > source
                     : trace_span_end_ns(trace, items[step].span) > time_ns);
    return step;
}

struct argument_list trace_arguments(const struct trace *trace, uint32_t list) {
    if (list == NO_ARGUMENTS) {
        return (struct argument_list){0};
    }
    const uint32_t *ends = trace->argument_list_ends.items;
    return (struct argument_list){&trace->arguments.items[ends[list - 1]],
                                  ends[list] - ends[list - 1]};
}

const struct argument *trace_find_argument(const struct trace *trace, uint32_t list,
                                           string_id key) {
    struct argument_list arguments = trace_arguments(trace, list);
    // From the last, because a span's end may restate what its begin said.
    for (size_t index = arguments.count; index-- > 0;) {
        if (arguments.items[index].key == key) {
            return &arguments.items[index];
        }
    }
    return NULL;
}

void trace_describe_track(const struct trace *trace, uint32_t track, struct buffer *description) {
    buffer_append(description, trace_text(trace, trace_track_process(trace, track)->name));
    buffer_append(description, TEXT(" / "));
    buffer_append(description, trace_text(trace, trace->tracks.items[track].name));
}

void trace_shorten_names(struct trace *trace) {
    ARRAY_EACH (struct label, label, trace->labels) {
        struct text name = trace_text(trace, label->name);
        name.length = strcspn(name.bytes, "({");
        label->name = name.length > 0 ? strings_intern(&trace->strings, name) : label->name;
    }
}

void trace_find_first_rows(struct trace *trace) {
    for (uint32_t index = 0, first = 0; index < trace->processes.count; index++) {
        struct process *process = &trace->processes.items[index];
        process->first_track = process->track_count > 0 ? first : 0;
        first += process->track_count;
    }
    for (uint32_t index = 0, span = 0, instant = 0; index < trace->tracks.count; index++) {
        struct track *track = &trace->tracks.items[index];
        track->first_span = span;
        track->first_instant = instant;
        span += track->span_count;
        instant += track->instant_count;
    }
    for (uint32_t index = 0, first = 0; index < trace->counters.count; index++) {
        trace->counters.items[index].first_sample = first;
        first += trace->counters.items[index].sample_count;
    }
}

void trace_report(struct trace *trace, uint32_t source, enum issue issue, int64_t count) {
    health_add(&trace->health, issue,
               (struct issue_tally){.count = count,
                                    .file = trace->sources.items[source].path,
                                    .first_offset = UNKNOWN});
}

size_t trace_count_levels(const struct trace *trace) {
    index_array open = {0};
    size_t levels = 0;
    for (uint32_t span = 0; span < trace->spans.count; span++) {
        while (open.count > 0 && array_last(open) != trace->spans.parent[span]) {
            open.count--;
        }
        array_push(open, span);
        levels = open.count > levels ? open.count : levels;
    }
    array_free(open);
    return levels;
}

static void visit_blocks(const struct trace *trace, void (*visit)(void *block)) {
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        if (schema_storage(table).row_size > 0) {
            visit(schema_array(trace, table).items);
        }
    }
    const struct spans *spans = &trace->spans;
    void *others[] = {spans->start_ns,
                      spans->duration_ns,
                      spans->label,
                      spans->parent,
                      spans->launch,
                      spans->arguments,
                      spans->flags,
                      trace->waves.types.items,
                      trace->arguments.items,
                      trace->argument_list_ends.items,
                      trace->function_of_stack.items,
                      trace->strings.texts.items,
                      trace->strings.slots};
    for (size_t index = 0; index < COUNT_OF(others); index++) {
        visit(others[index]);
    }
    arena_visit_blocks(&trace->strings.arena, visit);
}

void trace_adopt(const struct trace *trace) {
    visit_blocks(trace, memory_adopt);
    memory_adopt(trace->health.own_issues.items);
}

void trace_free(struct trace *trace) {
    visit_blocks(trace, memory_free);
    *trace = (struct trace){0};
}
