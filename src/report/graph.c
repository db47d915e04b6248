// The block "graph": what the execution graph needs beside the events and their parents.
#include "report/measurements.h"

#define MOST_EVENTS 10000000

bool payload_has_graph(const struct payload *payload) {
    return payload->detail.shift == FULL_DETAIL && payload->layout->event_count <= MOST_EVENTS;
}

static void write_kinds(struct payload *payload, struct buffer *block) {
    struct records records = {.fields = "label.kind"};
    for (size_t label = 0; label < payload->trace->labels.count; label++) {
        RECORDS_ADD(&records, payload->trace->labels.items[label].kind);
    }
    records_finish(&records, block);
}

static void write_calls(struct payload *payload, struct buffer *block) {
    struct records records = {.prefix = "call.", .fields = "caller callee"};
    for (size_t index = 0; index < payload->trace->measurements.calls.count; index++) {
        struct call call = payload->trace->measurements.calls.items[index];
        RECORDS_ADD(&records, payload_event(payload, call.caller),
                    payload_event(payload, call.callee));
    }
    records_finish(&records, block);
}

static void add_work(struct payload *payload, struct records *records, uint32_t owner,
                     uint32_t span, uint32_t track) {
    const struct trace *trace = payload->trace;
    if (owner != NO_INDEX && span_kind_is_device_work(trace_span_label(trace, span)->kind)) {
        int64_t zero_ns = trace_track_process(trace, track)->has_own_clock ? 0 : payload->zero_ns;
        RECORDS_ADD(records, payload_event(payload, owner), trace->tracks.items[track].process,
                    trace->spans.start_ns[span] - zero_ns, trace->spans.duration_ns[span]);
    }
}

// The host span in which a GPU zone was recorded.
static uint32_t find_zone_owner(const struct trace *trace, const struct gpu_zone *zone) {
    uint32_t track = trace->gpu.threads.items[zone->thread].track;
    if (track == NO_INDEX) {
        return NO_INDEX;
    }
    int64_t origin_ns = trace->sources.items[trace_track_process(trace, track)->source].origin_ns;
    return trace_span_at(trace, track, zone->cpu_ns[0] - origin_ns);
}

static void write_work(struct payload *payload, struct buffer *block) {
    const struct trace *trace = payload->trace;
    struct records records = {.prefix = "work.", .fields = "owner device start duration"};
    for (uint32_t index = 0; index < trace->tracks.count; index++) {
        const struct track *track = &trace->tracks.items[index];
        uint32_t end = track->first_span + (track->kind == TRACK_STREAM ? track->span_count : 0);
        for (uint32_t span = track->first_span; span < end; span++) {
            add_work(payload, &records, trace->spans.launch[span], span, index);
        }
    }
    for (size_t index = 0; index < trace->gpu.zones.count; index++) {
        const struct gpu_zone *zone = &trace->gpu.zones.items[index];
        if (zone->span != NO_INDEX && trace->spans.launch[zone->span] == NO_INDEX) {
            add_work(payload, &records, find_zone_owner(trace, zone), zone->span,
                     trace_span_track(trace, zone->span));
        }
    }
    records_finish(&records, block);
}

static void write_span_memory(struct payload *payload, const struct memory_replay *memory,
                              struct buffer *block) {
    struct records records = {.prefix = "memory.", .fields = "event allocated peak residual"};
    span_memories spans = memory_by_span(memory);
    for (size_t index = 0; index < spans.count; index++) {
        const struct span_memory *span = &spans.items[index];
        RECORDS_ADD(&records, payload_event(payload, span->span), span->allocated_bytes,
                    figure_or_none(span->peak_bytes), figure_or_none(span->residual_bytes));
    }
    records_finish(&records, block);
}

// Their texts stay in this block, so that a page that never opens the graph does not read them.
static void write_tensors(struct payload *payload, struct buffer *block) {
    const struct measurement_tables *tables = &payload->trace->measurements;
    struct strings strings = {0};
    struct records records = {.prefix = "tensor.",
                              .fields = "id label shape type device category bytes gradient event"};
    for (size_t index = 0; index < tables->tensors.count; index++) {
        const struct tensor *tensor = &tables->tensors.items[index];
        const string_id texts[] = {tensor->id,   tensor->label,  tensor->shape,
                                   tensor->type, tensor->device, tensor->category};
        for (size_t text = 0; text < COUNT_OF(texts); text++) {
            RECORDS_ADD(&records,
                        strings_intern(&strings, trace_text(payload->trace, texts[text])));
        }
        RECORDS_ADD(&records, figure_or_none(tensor->dense_bytes), tensor->requires_gradient,
                    payload_event(payload, tensor->place.span));
    }
    records_finish(&records, block);
    columns_write_strings(block, "strings", &strings);
}

static void write_data_edges(struct payload *payload, struct buffer *block) {
    const struct measurement_tables *tables = &payload->trace->measurements;
    struct records uses = {.prefix = "use.", .fields = "event tensor is_output"};
    for (size_t index = 0; index < tables->tensor_uses.count; index++) {
        struct tensor_use use = tables->tensor_uses.items[index];
        RECORDS_ADD(&uses, payload_event(payload, use.span), use.tensor, use.is_output);
    }
    records_finish(&uses, block);
    struct records edges = {.prefix = "edge.", .fields = "from to"};
    for (size_t index = 0; index < tables->tensor_edges.count; index++) {
        RECORDS_ADD(&edges, tables->tensor_edges.items[index].from,
                    tables->tensor_edges.items[index].to);
    }
    records_finish(&edges, block);
}

void payload_write_graph(struct payload *payload, const struct memory_replay *memory) {
    struct buffer block = {0};
    write_kinds(payload, &block);
    write_calls(payload, &block);
    write_work(payload, &block);
    write_span_memory(payload, memory, &block);
    write_tensors(payload, &block);
    write_data_edges(payload, &block);
    block_write(&payload->blocks, "graph", &block);
    array_last(payload->blocks).scales = true;
}
