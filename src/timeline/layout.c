// Assigns rows. A span takes the first free row below its parent, so a sibling that overlaps
// another moves down. Async lanes are laid out one by one and then stacked where they fit.
#include "timeline/layout.h"

#include "base/free_rows.h"
#include "base/map.h"
#include "base/search.h"
#include "base/sort.h"

// Spans of one async lane that overlap one another, and so move as one.
struct cluster {
    int64_t start_ns, end_ns;
    uint32_t band, first_span, end_span, height;
};

typedef ARRAY(struct cluster) cluster_array;

static void group_tracks(struct layout *layout, const struct trace *trace) {
    struct map async_bands = {0};
    for (uint32_t index = 0; index < trace->tracks.count; index++) {
        const struct track *track = &trace->tracks.items[index];
        uint32_t band = track->kind == TRACK_ASYNC ? map_intern(&async_bands, track->process,
                                                                track->name, layout->bands.count)
                                                   : (uint32_t)layout->bands.count;
        array_extend(layout->bands, band + 1, (struct band){.track = index});
        layout->band_of_track[index] = band;
        layout->bands.items[band].has_instants |= track->instant_count > 0;
    }
}

static void nest_track(const struct trace *trace, const struct track *track, uint32_t *rows) {
    struct free_rows free_rows = {0};
    for (uint32_t span = track->first_span; span < track->first_span + track->span_count; span++) {
        uint32_t parent = trace->spans.parent[span];
        uint32_t highest = parent == NO_INDEX ? 0 : rows[parent] + 1;
        rows[span] = free_rows_find(&free_rows, highest, trace->spans.start_ns[span]);
        free_rows_occupy(&free_rows, rows[span], trace_span_end_ns(trace, span));
    }
    free_rows_free(&free_rows);
}

static void find_clusters(const struct layout *layout, const struct trace *trace, uint32_t lane,
                          cluster_array *clusters) {
    const struct track *track = &trace->tracks.items[lane];
    for (uint32_t span = track->first_span; span < track->first_span + track->span_count; span++) {
        int64_t start_ns = trace->spans.start_ns[span];
        bool is_root = trace->spans.parent[span] == NO_INDEX;
        if (span == track->first_span || (is_root && start_ns >= array_last(*clusters).end_ns)) {
            array_push(*clusters, (struct cluster){.start_ns = start_ns,
                                                   .band = layout->band_of_track[lane],
                                                   .first_span = span});
        }
        struct cluster *cluster = &array_last(*clusters);
        cluster->end_ns = larger(cluster->end_ns, trace_span_end_ns(trace, span));
        cluster->end_span = span + 1;
        cluster->height = (uint32_t)larger(cluster->height, layout->row_of_item[span] + 1);
    }
}

ORDER_BY(cluster_precedes, cluster, RISING(band) RISING(start_ns))

static uint32_t find_room(const struct free_rows *free_rows, const struct cluster *cluster) {
    uint32_t top = 0;
    for (uint32_t row = 0; row < top + cluster->height; row++) {
        uint32_t free_row = free_rows_find(free_rows, row, cluster->start_ns);
        if (free_row != row) {
            top = row = free_row;
        }
    }
    return top;
}

static void stack_clusters(const cluster_array *clusters, uint32_t *rows) {
    struct free_rows free_rows = {0};
    for (size_t index = 0; index < clusters->count; index++) {
        const struct cluster *cluster = &clusters->items[index];
        if (index > 0 && cluster->band != cluster[-1].band) {
            free_rows_free(&free_rows);
        }
        uint32_t top = find_room(&free_rows, cluster);
        for (uint32_t row = top; row < top + cluster->height; row++) {
            free_rows_occupy(&free_rows, row, cluster->end_ns);
        }
        for (uint32_t span = cluster->first_span; span < cluster->end_span; span++) {
            rows[span] += top;
        }
    }
    free_rows_free(&free_rows);
}

// Leaves each span's row counted from the first row of spans in its band.
static void place_spans(struct layout *layout, const struct trace *trace) {
    cluster_array clusters = {0};
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        nest_track(trace, &trace->tracks.items[track], layout->row_of_item);
        if (trace->tracks.items[track].kind == TRACK_ASYNC) {
            find_clusters(layout, trace, track, &clusters);
        }
    }
    array_sort(clusters, cluster_precedes);
    stack_clusters(&clusters, layout->row_of_item);
    array_free(clusters);
}

static void create_rows(struct layout *layout, const struct trace *trace) {
    for (uint32_t index = 0; index < trace->tracks.count; index++) {
        const struct track *track = &trace->tracks.items[index];
        struct band *band = &layout->bands.items[layout->band_of_track[index]];
        for (uint32_t offset = 0; offset < track->span_count; offset++) {
            uint32_t row = layout->row_of_item[track->first_span + offset];
            band->row_count = (uint32_t)larger(band->row_count, row + 1);
        }
    }
    ARRAY_EACH (struct band, band, layout->bands) {
        // A flow can end on a track that has nothing else, and its arrow needs a row to point at.
        band->row_count = (uint32_t)larger(band->row_count + band->has_instants, 1);
        band->first_row = (uint32_t)layout->rows.count;
        array_extend(layout->rows, band->first_row + band->row_count, (struct row){0});
    }
}

// Makes the items' rows count from the trace's first.
static void move_into_bands(struct layout *layout, const struct trace *trace) {
    for (uint32_t index = 0; index < trace->tracks.count; index++) {
        const struct track *track = &trace->tracks.items[index];
        const struct band *band = &layout->bands.items[layout->band_of_track[index]];
        for (uint32_t offset = 0; offset < track->span_count; offset++) {
            layout->row_of_item[track->first_span + offset] += band->first_row + band->has_instants;
        }
        for (uint32_t offset = 0; offset < track->instant_count; offset++) {
            layout->row_of_item[trace->spans.count + track->first_instant + offset] =
                band->first_row;
        }
    }
}

static void order_by_row(struct layout *layout) {
    for (uint32_t item = 0; item < layout->event_count; item++) {
        layout->rows.items[layout->row_of_item[item]].event_count++;
    }
    uint32_t first_event = 0;
    for (size_t index = 0; index < layout->rows.count; index++) {
        uint32_t event_count = layout->rows.items[index].event_count;
        layout->rows.items[index] = (struct row){first_event, 0};
        first_event += event_count;
    }
    for (uint32_t item = 0; item < layout->event_count; item++) {
        struct row *row = &layout->rows.items[layout->row_of_item[item]];
        layout->item_of_event[row->first_event + row->event_count++] = item;
    }
}

struct timed_item {
    int64_t start_ns, duration_ns;
    uint32_t item;
};

// Of two that start together in one row, the first has no length.
ORDER_BY(timed_item_precedes, timed_item, RISING(start_ns) RISING(duration_ns))

static void order_row_by_time(struct layout *layout, const struct trace *trace, struct row row) {
    uint32_t *items = layout->item_of_event + row.first_event;
    struct timed_item *timed = memory_allocate(row.event_count, sizeof *timed);
    for (uint32_t index = 0; index < row.event_count; index++) {
        uint32_t item = items[index];
        timed[index] = (struct timed_item){.start_ns = item_start_ns(trace, item),
                                           .duration_ns = item_duration_ns(trace, item),
                                           .item = item};
    }
    sort_stable(timed, row.event_count, sizeof *timed, timed_item_precedes);
    for (uint32_t index = 0; index < row.event_count; index++) {
        items[index] = timed[index].item;
    }
    memory_free(timed);
}

static void number_events(struct layout *layout, const struct trace *trace) {
    order_by_row(layout);
    // Only a row that several tracks share can be out of order.
    ARRAY_EACH (const struct band, band, layout->bands) {
        if (trace->tracks.items[band->track].kind == TRACK_ASYNC) {
            for (uint32_t offset = 0; offset < band->row_count; offset++) {
                order_row_by_time(layout, trace, layout->rows.items[band->first_row + offset]);
            }
        }
    }
    for (uint32_t event = 0; event < layout->event_count; event++) {
        layout->event_of_item[layout->item_of_event[event]] = event;
    }
}

void layout_build(struct layout *layout, const struct trace *trace) {
    uint32_t event_count = trace_item_count(trace);
    *layout = (struct layout){
        .event_count = event_count,
        .band_of_track = memory_allocate(trace->tracks.count, sizeof(uint32_t)),
        .row_of_item = memory_allocate(event_count, sizeof(uint32_t)),
        .event_of_item = memory_allocate(event_count, sizeof(uint32_t)),
        .item_of_event = memory_allocate(event_count, sizeof(uint32_t)),
    };
    group_tracks(layout, trace);
    place_spans(layout, trace);
    create_rows(layout, trace);
    move_into_bands(layout, trace);
    number_events(layout, trace);
    memory_free(layout->row_of_item);
    layout->row_of_item = NULL;
}

uint32_t layout_row_of_event(const struct layout *layout, uint32_t event) {
    uint32_t next;
    SEARCH_FIRST(next, 1, layout->rows.count, layout->rows.items[next].first_event > event);
    return next - 1;
}
