// The series "links": the arrows from launches to their GPU work, and the file's own flows.
// They are ordered by their earlier end, and the index has the time that each tile covers.
#include "base/sort.h"
#include "report/payload.h"

struct link_end {
    int64_t time_ns;
    uint32_t row, event;
};

struct link {
    struct link_end from, to;
    uint32_t label; // NO_INDEX for a launch
};

typedef ARRAY(struct link) link_array;

static struct link_end end_in_span(const struct payload *payload, uint32_t span, int64_t time_ns) {
    uint32_t event = payload->layout->event_of_item[span];
    return (struct link_end){.time_ns = time_ns - payload->zero_ns,
                             .row = layout_row_of_event(payload->layout, event),
                             .event = event};
}

static struct link_end end_of_flow(const struct payload *payload, struct flow_end end) {
    if (end.span != NO_INDEX) {
        return end_in_span(payload, end.span, end.time_ns);
    }
    const struct layout *layout = payload->layout;
    uint32_t row = layout->bands.items[layout->band_of_track[end.track]].first_row;
    return (struct link_end){
        .time_ns = end.time_ns - payload->zero_ns, .row = row, .event = NO_INDEX};
}

static bool is_left_out(const struct payload *payload, uint32_t span) {
    return span != NO_INDEX && payload->layout->event_of_item[span] == NO_INDEX;
}

static void collect_links(struct payload *payload, link_array *links) {
    const struct trace *trace = payload->trace;
    const struct spans *spans = &trace->spans;
    for (uint32_t span = 0; span < spans->count; span++) {
        uint32_t launch = spans->launch[span];
        if (launch == NO_INDEX || trace_span_has_own_clock(trace, span)) {
            continue;
        }
        if (is_left_out(payload, span) || is_left_out(payload, launch)) {
            payload->omitted_links++;
        } else {
            array_push(*links,
                       (struct link){.from = end_in_span(payload, launch, spans->start_ns[launch]),
                                     .to = end_in_span(payload, span, spans->start_ns[span]),
                                     .label = NO_INDEX});
        }
    }
    ARRAY_EACH (const struct flow, flow, trace->flows) {
        if (is_left_out(payload, flow->from.span) || is_left_out(payload, flow->to.span)) {
            payload->omitted_links++;
        } else {
            array_push(*links, (struct link){.from = end_of_flow(payload, flow->from),
                                             .to = end_of_flow(payload, flow->to),
                                             .label = flow->label});
        }
    }
}

static int64_t earlier_ns(const struct link *link) {
    return smaller(link->from.time_ns, link->to.time_ns);
}

ORDER_IF(link_precedes, struct link, earlier_ns(left) < earlier_ns(right))

// Any number of flows may leave one long span, so only the first of each row and cell is kept.
static void thin_flows(struct payload *payload, link_array *links) {
    struct detail detail = payload->detail;
    int64_t *next_cell = memory_allocate(payload->layout->rows.count, sizeof *next_cell);
    size_t kept = 0;
    ARRAY_EACH (const struct link, link, *links) {
        int64_t start_ns = earlier_ns(link) + payload->zero_ns;
        int64_t end_ns = larger(link->from.time_ns, link->to.time_ns) + payload->zero_ns;
        if (link->label == NO_INDEX || detail_spares(detail.spared, start_ns, end_ns) ||
            start_ns >> detail.shift >= next_cell[link->from.row]) {
            next_cell[link->from.row] = (start_ns >> detail.shift) + 1;
            links->items[kept++] = *link;
        }
    }
    payload->omitted_links += (int64_t)(links->count - kept);
    links->count = kept;
}

static void write_tile(const void *context, size_t first, size_t end, struct buffer *tile) {
    const struct link *links = context;
    struct records records = {.fields =
                                  "from.time from.row from.event to.time to.row to.event label"};
    for (const struct link *link = links + first; link < links + end; link++) {
        RECORDS_ADD(&records, link->from.time_ns, link->from.row, index_or_none(link->from.event),
                    link->to.time_ns, link->to.row, index_or_none(link->to.event),
                    index_or_none(link->label));
    }
    records_finish(&records, tile);
}

static void write_tile_times(struct payload *payload, const link_array *links) {
    struct records tiles = {.prefix = "links.", .fields = "start end"};
    for (size_t first = 0; first < links->count; first += TILE_LENGTH) {
        int64_t end_ns = INT64_MIN;
        for (size_t index = first; index < links->count && index < first + TILE_LENGTH; index++) {
            const struct link *link = &links->items[index];
            end_ns = larger(end_ns, larger(link->from.time_ns, link->to.time_ns));
        }
        RECORDS_ADD(&tiles, earlier_ns(&links->items[first]), end_ns);
    }
    records_finish(&tiles, &payload->index);
}

void payload_write_links(struct payload *payload) {
    link_array links = {0};
    collect_links(payload, &links);
    array_sort(links, link_precedes);
    if (payload->detail.shift != FULL_DETAIL) {
        thin_flows(payload, &links);
    }
    write_tile_times(payload, &links);
    payload_add_series(payload, "links", links.count, write_tile, links.items);
}
