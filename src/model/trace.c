#include "model/trace.h"

const char *const side_names[] = {[SIDE_HOST] = "host", [SIDE_DEVICE] = "device"};

const char *side_name(enum side side) {
    return side_names[side];
}

uint32_t trace_span_track(const struct trace *trace, uint32_t span) {
    size_t low = 0;
    for (size_t high = trace->tracks.count; low < high;) {
        size_t middle = (low + high) / 2;
        const struct track *track = &trace->tracks.items[middle];
        if (track->first_span + track->span_count <= span) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return (uint32_t)low;
}

uint32_t trace_first_span_from(const struct trace *trace, uint32_t track, int64_t time_ns) {
    uint32_t low = trace->tracks.items[track].first_span;
    for (uint32_t high = low + trace->tracks.items[track].span_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (trace->spans.start_ns[middle] < time_ns) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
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
    size_t low = 0;
    for (size_t high = steps->count; low < high;) {
        size_t middle = (low + high) / 2;
        const struct step *step = &steps->items[middle];
        if (step->source < source ||
            (step->source == source && trace_span_end_ns(trace, step->span) <= time_ns)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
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
    for (size_t index = 0; index < trace->labels.count; index++) {
        struct label *label = &trace->labels.items[index];
        struct text name = trace_text(trace, label->name);
        name.length = strcspn(name.bytes, "({");
        label->name = name.length > 0 ? strings_intern(&trace->strings, name) : label->name;
    }
}

static void free_spans(struct spans *spans) {
    memory_free(spans->start_ns);
    memory_free(spans->duration_ns);
    memory_free(spans->label);
    memory_free(spans->parent);
    memory_free(spans->launch);
    memory_free(spans->arguments);
    memory_free(spans->flags);
}

static void free_gpu_tables(struct gpu_tables *tables) {
    array_free(tables->contexts);
    array_free(tables->zones);
    array_free(tables->sites);
    array_free(tables->threads);
    array_free(tables->series);
    array_free(tables->events);
}

static void free_frame_tables(struct frame_tables *tables) {
    array_free(tables->frames);
    array_free(tables->notes);
    array_free(tables->loop_events);
}

static void free_measurement_tables(struct measurement_tables *tables) {
    array_free(tables->facts);
    array_free(tables->tensors);
    array_free(tables->tensor_uses);
    array_free(tables->tensor_edges);
    array_free(tables->observations);
    array_free(tables->gradients);
    array_free(tables->families);
    array_free(tables->family_members);
    array_free(tables->memory_samples);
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

void trace_free(struct trace *trace) {
    wave_tables_free(&trace->waves);
    free_gpu_tables(&trace->gpu);
    free_frame_tables(&trace->framing);
    free_measurement_tables(&trace->measurements);
    strings_free(&trace->strings);
    array_free(trace->sources);
    array_free(trace->processes);
    array_free(trace->tracks);
    array_free(trace->labels);
    free_spans(&trace->spans);
    array_free(trace->instants);
    array_free(trace->hits);
    array_free(trace->flows);
    array_free(trace->counters);
    array_free(trace->samples);
    array_free(trace->allocations);
    array_free(trace->steps);
    array_free(trace->arguments);
    array_free(trace->argument_list_ends);
    *trace = (struct trace){0};
}
