// Gives a batch's events to the builder, in the order of the file.
#include "read/trace_event/document.h"

// In the year 2001, on the Unix clock.
#define EPOCH_SCALE_NS (1000000000 * SECOND)

// Times after a clock base run to months, so one in its first minutes is as odd as 1970.
#define SCALE_AFTER_BASE_NS (1000 * SECOND)

uint32_t document_process(struct trace_event_reader *reader, event_id process) {
    uint32_t *index = map_at(&reader->document.tracks, process, NO_ID);
    if (*index == NO_INDEX) {
        *index = builder_process(reader->builder, process);
        array_push(reader->document.processes, process);
    }
    return *index;
}

static uint32_t document_thread(struct trace_event_reader *reader, event_id process,
                                event_id thread) {
    uint32_t track = map_get(&reader->document.tracks, process, thread);
    if (track == NO_INDEX) {
        uint32_t owner = document_process(reader, process);
        track = builder_thread(reader->builder, owner, thread);
        *map_at(&reader->document.tracks, process, thread) = track;
    }
    return track;
}

static string_id commit_string(struct trace_event_reader *reader, struct batch *batch,
                               string_id id) {
    return local_commit(&batch->strings, reader->builder, id);
}

static uint32_t create_label(struct trace_event_reader *reader, struct batch *batch,
                             struct label local) {
    local.name = commit_string(reader, batch, local.name);
    local.category = commit_string(reader, batch, local.category);
    return event_label(reader->builder, local);
}

static inline uint32_t commit_label(struct trace_event_reader *reader, struct batch *batch,
                                    const struct json_event *event) {
    struct local_label *local = &batch->labels.items[event->label];
    if (local->in_trace == NO_INDEX) {
        local->in_trace = create_label(reader, batch, local->label);
    }
    return local->in_trace;
}

static uint32_t commit_arguments(struct trace_event_reader *reader, struct batch *batch,
                                 size_t first, size_t count) {
    for (size_t index = first; index < first + count; index++) {
        struct argument argument = batch->arguments.items[index];
        argument.key = commit_string(reader, batch, argument.key);
        if (argument.type != ARGUMENT_INTEGER) {
            argument.value = commit_string(reader, batch, (string_id)argument.value);
        }
        builder_add_argument(reader->builder, argument);
    }
    return builder_end_arguments(reader->builder);
}

static inline uint32_t find_track(struct trace_event_reader *reader, struct batch *batch,
                                  const struct json_event *event) {
    if (event->scope == SCOPE_THREAD) {
        return document_thread(reader, event->process, event->thread);
    }
    struct builder *builder = reader->builder;
    uint32_t process = event->scope == SCOPE_TRACE ? builder_process(builder, NO_ID)
                                                   : document_process(reader, event->process);
    if (event->scope == SCOPE_PROCESS || event->scope == SCOPE_TRACE) {
        return builder_marks(builder, process);
    }
    string_id category =
        commit_string(reader, batch, batch->labels.items[event->label].label.category);
    return builder_async_lane(builder, process, category, event->id,
                              event->scope == SCOPE_LOCAL_ID);
}

static inline void commit_span(struct trace_event_reader *reader, struct batch *batch,
                               const struct json_event *event, uint32_t arguments) {
    uint32_t track = find_track(reader, batch, event);
    struct span_draft span = {event->time_ns, event->duration_ns,
                              event->scope == SCOPE_THREAD ? event->id : NO_ID,
                              commit_label(reader, batch, event), arguments};
    if (event->is_unfinished && span.duration_ns != DURATION_OPEN) {
        builder_report(reader->builder, ISSUE_UNCLOSED_SPAN, 1, UNKNOWN);
        span.duration_ns = DURATION_AT_LEAST(span.duration_ns);
    }
    if (event->type == EVENT_BEGIN) {
        builder_begin_span(reader->builder, track, span);
    } else if (span.start_ns == 0 && span.duration_ns == 0) {
        array_push(reader->document.timeless_spans, (struct timeless_span){track, span});
    } else {
        builder_add_span(reader->builder, track, span);
    }
}

// Workers leave launch flows out once they learn of a correlation id, which is sooner for some than
// for others. So until the document ends, launch flows must leave no mark on the trace.
static void commit_flow(struct trace_event_reader *reader, struct batch *batch,
                        const struct json_event *event) {
    enum convention convention = batch->labels.items[event->label].convention;
    struct flow_point point = {event->time_ns,
                               event->id,
                               .phase = event->variety,
                               .binds_to_next = event->binds_to_next,
                               .may_stay_alone =
                                   convention == LAUNCH_FLOW || convention == AUTOGRAD_FLOW,
                               .is_local = event->has_local_id || convention == AUTOGRAD_FLOW};
    if (convention != LAUNCH_FLOW) {
        point.label = commit_label(reader, batch, event);
        point.track = find_track(reader, batch, event);
        builder_add_flow_point(reader->builder, point);
    } else if (!reader->has_correlation) {
        array_push(reader->document.launch_flows,
                   (struct launch_flow){event->process, event->thread, point});
    }
}

static void commit_metadata(struct trace_event_reader *reader, struct batch *batch,
                            const struct json_event *event) {
    struct builder *builder = reader->builder;
    struct naming *naming =
        event->variety == THREAD_NAME || event->variety == THREAD_SORT_INDEX
            ? builder_track_naming(builder, find_track(reader, batch, event))
            : builder_process_naming(builder, document_process(reader, event->process));
    if (event->variety == PROCESS_SORT_INDEX || event->variety == THREAD_SORT_INDEX) {
        naming->sort_index = event->sort_index;
    } else if (event->variety == PROCESS_LABELS) {
        naming->detail = commit_string(reader, batch, event->label);
    } else {
        naming->name = commit_string(reader, batch, event->label);
    }
}

static void commit_point(struct trace_event_reader *reader, struct batch *batch,
                         const struct json_event *event, uint32_t arguments) {
    uint32_t track = find_track(reader, batch, event);
    if (event->type == EVENT_END) {
        string_id name = commit_string(reader, batch, batch->labels.items[event->label].label.name);
        builder_end_span(reader->builder, track, event->time_ns, name, arguments);
    } else {
        uint32_t label = commit_label(reader, batch, event);
        builder_add_instant(reader->builder,
                            (struct instant){event->time_ns, track, label, arguments});
    }
}

// A total is of the whole trace, and has no time.
static void commit_hits(struct trace_event_reader *reader, struct batch *batch,
                        const struct json_event *event, uint32_t arguments) {
    bool is_total = event->scope == SCOPE_TRACE;
    uint32_t track = is_total ? NO_INDEX : find_track(reader, batch, event);
    builder_add_hits(reader->builder,
                     (struct cache_hits){.time_ns = is_total ? UNKNOWN : event->time_ns,
                                         .count = event->hit_count,
                                         .track = track,
                                         .label = commit_label(reader, batch, event),
                                         .arguments = arguments});
}

static void commit_sample(struct trace_event_reader *reader, struct batch *batch,
                          const struct json_event *event) {
    uint32_t counter = builder_counter(reader->builder, document_process(reader, event->process),
                                       commit_string(reader, batch, event->label), UNIT_NUMBER);
    builder_add_sample(reader->builder, counter, (struct sample){event->time_ns, event->value});
}

static void commit_allocation(struct trace_event_reader *reader, struct batch *batch,
                              const struct json_event *event, struct allocation allocation) {
    allocation.track = find_track(reader, batch, event);
    allocation.device = commit_string(reader, batch, allocation.device);
    builder_add_row(reader->builder, TABLE_ALLOCATIONS, &allocation);
}

static inline void commit_ids(struct builder *builder, const struct batch *batch,
                              struct json_event *event) {
    event->process = local_commit_id(&batch->strings, builder, event->process);
    event->thread = local_commit_id(&batch->strings, builder, event->thread);
    event->id = local_commit_id(&batch->strings, builder, event->id);
}

static void commit_events(struct trace_event_reader *reader, struct batch *batch) {
    size_t next_argument = 0;
    size_t next_allocation = 0;
    ARRAY_EACH (struct json_event, event, batch->events) {
        commit_ids(reader->builder, batch, event);
        uint32_t arguments = NO_ARGUMENTS;
        if (event->argument_count > 0) {
            arguments = commit_arguments(reader, batch, next_argument, event->argument_count);
            next_argument += event->argument_count;
        }
        if (event->type == EVENT_SPAN || event->type == EVENT_BEGIN) {
            commit_span(reader, batch, event, arguments);
        } else if (event->type == EVENT_END || event->type == EVENT_INSTANT) {
            commit_point(reader, batch, event, arguments);
        } else if (event->type == EVENT_HITS) {
            commit_hits(reader, batch, event, arguments);
        } else if (event->type == EVENT_FLOW) {
            commit_flow(reader, batch, event);
        } else if (event->type == EVENT_SAMPLE) {
            commit_sample(reader, batch, event);
        } else if (event->type == EVENT_ALLOCATION) {
            commit_allocation(reader, batch, event, batch->allocations.items[next_allocation++]);
        } else if (event->type == EVENT_METADATA) {
            commit_metadata(reader, batch, event);
        } else if (event->time_ns != 0) {
            builder_cover_time(reader->builder, event->time_ns);
            builder_cover_time(reader->builder, event->time_ns + larger(event->duration_ns, 0));
        }
    }
}

void document_commit(void *context, void *committed) {
    struct trace_event_reader *reader = context;
    struct batch *batch = committed;
    if (batch->has_correlation && !reader->has_correlation) {
        reader->has_correlation = true;
        array_free(reader->document.launch_flows);
    }
    builder_source(reader->builder)->has_tensor_shapes |= batch->has_tensor_shapes;
    health_merge(builder_health(reader->builder), &batch->health, reader->reading->path);
    commit_events(reader, batch);
}

static void commit_launch_flows(struct trace_event_reader *reader) {
    for (size_t index = 0; index < reader->document.launch_flows.count; index++) {
        struct launch_flow flow = reader->document.launch_flows.items[index];
        flow.point.track = document_thread(reader, flow.process, flow.thread);
        flow.point.label =
            builder_label(reader->builder,
                          (struct label){.name = builder_string(reader->builder, TEXT("launch"))});
        builder_add_flow_point(reader->builder, flow.point);
    }
}

// CUPTI gives time 0 to work that it has no time for. In a trace that starts near 0, it is a time.
static void commit_timeless_spans(struct trace_event_reader *reader) {
    const struct document *document = &reader->document;
    int64_t scale_ns = document->clock_base_ns > 0 ? SCALE_AFTER_BASE_NS : EPOCH_SCALE_NS;
    if (builder_first_time(reader->builder) >= scale_ns) {
        builder_report(reader->builder, ISSUE_ZERO_TIMESTAMP,
                       (int64_t)document->timeless_spans.count, UNKNOWN);
        return;
    }
    ARRAY_EACH (const struct timeless_span, timeless, document->timeless_spans) {
        builder_add_span(reader->builder, timeless->track, timeless->span);
    }
}

void document_commit_deferred(struct trace_event_reader *reader) {
    commit_launch_flows(reader);
    commit_timeless_spans(reader);
}
