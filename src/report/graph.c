// The block "graph": what the execution graph needs beside the events and their parents.
#include "questions/memory/rows.h"
#include "report/payload.h"

#define MOST_EVENTS 10000000

bool payload_has_graph(const struct payload *payload) {
    return payload->detail.shift == FULL_DETAIL && payload->layout->event_count <= MOST_EVENTS;
}

static void write_work(struct payload *payload, struct buffer *block) {
    const struct trace *trace = payload->trace;
    struct records records = {.prefix = "work.", .fields = "owner device start duration"};
    for (uint32_t index = 0; index < trace->tracks.count; index++) {
        const struct track *track = &trace->tracks.items[index];
        int64_t zero_ns = trace_track_process(trace, index)->has_own_clock ? 0 : payload->zero_ns;
        uint32_t end = track->first_span + (track->kind == TRACK_STREAM ? track->span_count : 0);
        for (uint32_t span = track->first_span; span < end; span++) {
            uint32_t owner = trace->spans.launch[span];
            if (owner != NO_INDEX &&
                span_kind_is_device_work(trace_span_label(trace, span)->kind)) {
                RECORDS_ADD(&records, payload_event(payload, owner), track->process,
                            trace->spans.start_ns[span] - zero_ns, trace->spans.duration_ns[span]);
            }
        }
    }
    records_finish(&records, block);
}

// Their texts stay in this block, so that a page that never opens the graph does not read them.
static void write_tensors(struct payload *payload, struct buffer *block) {
    const struct measurement_tables *tables = &payload->trace->measurements;
    struct strings strings = {0};
    struct records records = {.prefix = "tensor.",
                              .fields = "id label shape type device category bytes gradient event"};
    ARRAY_EACH (const struct tensor, tensor, tables->tensors) {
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

void payload_write_graph(struct payload *payload) {
    const struct trace *trace = payload->trace;
    const struct measurement_tables *tables = &trace->measurements;
    struct buffer block = {0};
    RECORDS_WRITE(&block, "label.", "kind", label, trace->labels.count,
                  trace->labels.items[label].kind);
    const struct call *calls = tables->calls.items;
    RECORDS_WRITE(&block, "call.", "caller callee", call, tables->calls.count,
                  payload_event(payload, calls[call].caller),
                  payload_event(payload, calls[call].callee));
    write_work(payload, &block);
    span_memories spans = memory_by_span(payload->page.memory);
    RECORDS_WRITE(&block, "memory.", "event allocated peak residual", row, spans.count,
                  payload_event(payload, spans.items[row].span), spans.items[row].allocated_bytes,
                  figure_or_none(spans.items[row].peak_bytes),
                  figure_or_none(spans.items[row].residual_bytes));
    write_tensors(payload, &block);
    const struct tensor_use *uses = tables->tensor_uses.items;
    RECORDS_WRITE(&block, "use.", "event tensor is_output", use, tables->tensor_uses.count,
                  payload_event(payload, uses[use].span), uses[use].tensor, uses[use].is_output);
    const struct tensor_edge *edges = tables->tensor_edges.items;
    RECORDS_WRITE(&block, "edge.", "from to", edge, tables->tensor_edges.count, edges[edge].from,
                  edges[edge].to);
    block_write(&payload->blocks, "graph", &block);
    array_last(payload->blocks).scales = true;
}
