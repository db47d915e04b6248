// The series "coarse": long rows again as slices, at lower levels of detail, so that a zoomed-out
// timeline reads a number of items that follows its pixels.
#include "base/parallel.h"
#include "report/slices.h"

#define SHORT_ROW 512 // items: so few are drawn as they are
#define REDUCTION 8   // a level is kept when it is this much shorter than the one before

// A row's finest level, which is nearly all of the work.
struct first_level {
    int shift;
    slice_array slices;
};

struct coarse {
    const struct payload *payload;
    struct first_level *first_levels; // by row
    slice_array slices;               // of every level of every row
    struct records levels;
};

static void merge_cells(slice_array *slices, int shift) {
    struct slice *last = slices->items;
    for (size_t index = 1; index < slices->count; index++) {
        if (!slice_absorb(last, &slices->items[index], shift)) {
            *++last = slices->items[index];
        }
    }
    slices->count = (size_t)(last - slices->items) + 1;
}

// The first level's shift, found without a copy of the row, which may be most of a huge trace.
static int find_first_shift(const struct payload *payload, struct row row) {
    struct survivors survivors = {0};
    survivors_add_row(&survivors, payload->layout, payload->trace, row, NO_TIME);
    int shift = 0;
    while (shift < COARSEST_SHIFT &&
           survivors_at(&survivors, shift) * REDUCTION > row.event_count) {
        shift += 2;
    }
    return shift;
}

static void load_row(void *context, size_t index, unsigned worker) {
    (void)worker;
    const struct coarse *coarse = context;
    struct row row = coarse->payload->layout->rows.items[index];
    if (row.event_count <= SHORT_ROW) {
        return;
    }
    int shift = find_first_shift(coarse->payload, row);
    slice_array slices = {0};
    for (uint32_t event = row.first_event; event < row.first_event + row.event_count; event++) {
        struct slice slice = slice_of_event(coarse->payload, event);
        if (slices.count == 0 || !slice_absorb(&array_last(slices), &slice, shift)) {
            array_push(slices, slice);
        }
    }
    coarse->first_levels[index] = (struct first_level){.shift = shift, .slices = slices};
}

static void add_levels(struct coarse *coarse, uint32_t index, int shift, slice_array *slices) {
    size_t kept_count = coarse->payload->layout->rows.items[index].event_count;
    for (; shift <= COARSEST_SHIFT && kept_count > SHORT_ROW; shift += 2) {
        merge_cells(slices, shift);
        if (slices->count * REDUCTION <= kept_count) {
            kept_count = slices->count;
            RECORDS_ADD(&coarse->levels, index, shift, (int64_t)coarse->slices.count,
                        (int64_t)kept_count);
            array_append(coarse->slices, slices->items, kept_count);
        }
    }
}

void payload_write_slices(const struct payload *payload, const struct slice *slices, size_t count,
                          struct buffer *block) {
    const struct trace *trace = payload->trace;
    struct records records = {.fields = "start duration label unfinished event count idle"};
    for (const struct slice *slice = slices; count-- > 0; slice++) {
        uint32_t item = payload->layout->item_of_event[slice->event];
        int64_t duration_ns = slice->end_ns - slice->start_ns;
        RECORDS_ADD(&records, slice->start_ns, duration_ns, item_label(trace, item),
                    item_is_unfinished(trace, item), slice->event, slice->count,
                    duration_ns - slice->busy_ns);
    }
    records_finish(&records, block);
}

static void write_tile(const void *context, size_t first, size_t end, struct buffer *tile) {
    const struct coarse *coarse = context;
    payload_write_slices(coarse->payload, coarse->slices.items + first, end - first, tile);
}

void payload_write_coarse(struct payload *payload) {
    struct coarse *coarse = memory_allocate(1, sizeof *coarse);
    *coarse = (struct coarse){.payload = payload, .levels = {"level.", "row shift first count"}};
    size_t row_count = payload->layout->rows.count;
    struct first_level *first = coarse->first_levels = memory_allocate(row_count, sizeof *first);
    parallel_for(payload->jobs, row_count, load_row, coarse);
    for (uint32_t row = 0; row < row_count; row++) {
        add_levels(coarse, row, first[row].shift, &first[row].slices);
        array_free(first[row].slices);
    }
    records_finish(&coarse->levels, &payload->index);

    size_t tiles = payload_add_series(payload, "coarse", coarse->slices.count, write_tile, coarse);
    RECORDS_WRITE(&payload->index, "coarse.", "start", tile, tiles,
                  coarse->slices.items[tile * TILE_LENGTH].start_ns);
}
