// The series "events": the spans and instants one by one, in the layout's order.
#include "report/payload.h"

// How each is drawn, as differences from the event itself, most of which are 0.
static void write_extents(const struct payload *payload, size_t first, size_t end,
                          struct buffer *tile) {
    struct records records = {.prefix = "others.", .fields = "count before after busy"};
    for (size_t event = first; event < end; event++) {
        uint32_t item = payload->layout->item_of_event[event];
        int64_t start_ns = item_start_ns(payload->trace, item);
        int64_t duration_ns = item_duration_ns(payload->trace, item);
        struct drawn_extent extent = payload->layout->extents[event];
        RECORDS_ADD(&records, extent.count - 1, start_ns - extent.start_ns,
                    extent.end_ns - start_ns - duration_ns, extent.busy_ns - duration_ns);
    }
    records_finish(&records, tile);
}

static void write_tile(const void *context, size_t first, size_t end, struct buffer *tile) {
    const struct payload *payload = context;
    const struct report_figures *figures = payload->figures;
    const struct trace *trace = payload->trace;
    struct records records = {.fields = "start duration label unfinished parent children overlap"};
    for (size_t event = first; event < end; event++) {
        uint32_t item = payload->layout->item_of_event[event];
        bool is_span = item < trace->spans.count;
        uint32_t parent = is_span ? trace->spans.parent[item] : NO_INDEX;
        RECORDS_ADD(&records, item_start_ns(trace, item) - payload->zero_ns,
                    item_duration_ns(trace, item), item_label(trace, item),
                    item_is_unfinished(trace, item), payload_event(payload, parent),
                    is_span ? figures->children_ns[item] : 0,
                    is_span ? figures->overlap_ns[item] : 0);
    }
    records_finish(&records, tile);
    if (payload->layout->extents) {
        write_extents(payload, first, end, tile);
    }
}

void payload_write_events(struct payload *payload) {
    const struct layout *layout = payload->layout;
    size_t tiles = payload_add_series(payload, "events", layout->event_count, write_tile, payload);
    RECORDS_WRITE(&payload->index, "events.", "start", tile, tiles,
                  item_start_ns(payload->trace, layout->item_of_event[tile * TILE_LENGTH]) -
                      payload->zero_ns);
}
