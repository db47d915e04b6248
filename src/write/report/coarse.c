// The series "coarse": long rows again as pieces, at lower levels of detail, so that a zoomed-out
// timeline reads a number of items that follows its pixels.
#include "base/parallel.h"
#include "write/report/pieces.h"

#define SHORT_ROW 512 // items: so few are drawn as they are
#define REDUCTION 8   // a level is kept when it is this much shorter than the one before

struct coarse {
    const struct payload *payload;
    piece_array pieces; // of every level of every row
    struct records levels;
};

// Each row's first level, which is nearly all of the work.
struct first_levels {
    const struct payload *payload;
    struct first_level {
        int shift;
        piece_array pieces;
    } * of_row;
};

static void merge_cells(piece_array *pieces, int shift) {
    struct piece *last = pieces->items;
    for (size_t index = 1; index < pieces->count; index++) {
        if (!piece_absorb(last, &pieces->items[index], shift)) {
            *++last = pieces->items[index];
        }
    }
    pieces->count = (size_t)(last - pieces->items) + 1;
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
    const struct first_levels *levels = context;
    struct row row = levels->payload->layout->rows.items[index];
    if (row.event_count <= SHORT_ROW) {
        return;
    }
    int shift = find_first_shift(levels->payload, row);
    piece_array pieces = {0};
    for (uint32_t event = row.first_event; event < row.first_event + row.event_count; event++) {
        struct piece piece = piece_of_event(levels->payload, event);
        if (pieces.count == 0 || !piece_absorb(&array_last(pieces), &piece, shift)) {
            array_push(pieces, piece);
        }
    }
    levels->of_row[index] = (struct first_level){shift, pieces};
}

static void add_levels(struct coarse *coarse, uint32_t index, int shift, piece_array *pieces) {
    size_t kept_count = coarse->payload->layout->rows.items[index].event_count;
    for (; shift <= COARSEST_SHIFT && kept_count > SHORT_ROW; shift += 2) {
        merge_cells(pieces, shift);
        if (pieces->count * REDUCTION <= kept_count) {
            kept_count = pieces->count;
            RECORDS_ADD(&coarse->levels, index, shift, (int64_t)coarse->pieces.count,
                        (int64_t)kept_count);
            for (size_t piece = 0; piece < kept_count; piece++) {
                array_push(coarse->pieces, pieces->items[piece]);
            }
        }
    }
}

void payload_write_pieces(const struct payload *payload, const struct piece *pieces, size_t count,
                          struct buffer *block) {
    const struct trace *trace = payload->trace;
    struct records records = {.fields = "start duration label unfinished event count idle"};
    for (const struct piece *piece = pieces; count-- > 0; piece++) {
        uint32_t item = payload->layout->item_of_event[piece->event];
        int64_t duration_ns = piece->end_ns - piece->start_ns;
        RECORDS_ADD(&records, piece->start_ns, duration_ns, item_label(trace, item),
                    item_is_unfinished(trace, item), piece->event, piece->count,
                    duration_ns - piece->busy_ns);
    }
    records_finish(&records, block);
}

static void write_tile(const void *context, size_t first, size_t end, struct buffer *tile) {
    const struct coarse *coarse = context;
    payload_write_pieces(coarse->payload, coarse->pieces.items + first, end - first, tile);
}

static void free_coarse(void *context) {
    struct coarse *coarse = context;
    array_free(coarse->pieces);
    memory_free(coarse);
}

void payload_write_coarse(struct payload *payload) {
    struct coarse *coarse = memory_allocate(1, sizeof *coarse);
    *coarse = (struct coarse){payload, .levels = {"level.", "row shift first count", {0}}};
    size_t row_count = payload->layout->rows.count;
    struct first_levels first = {payload, memory_allocate(row_count, sizeof *first.of_row)};
    parallel_for(payload->jobs, row_count, load_row, &first);
    for (uint32_t row = 0; row < row_count; row++) {
        add_levels(coarse, row, first.of_row[row].shift, &first.of_row[row].pieces);
        array_free(first.of_row[row].pieces);
    }
    memory_free(first.of_row);
    records_finish(&coarse->levels, &payload->index);

    struct records tiles = {.fields = "coarse.start"};
    for (size_t index = 0; index < coarse->pieces.count; index += TILE_LENGTH) {
        RECORDS_ADD(&tiles, coarse->pieces.items[index].start_ns);
    }
    records_finish(&tiles, &payload->index);
    array_push(payload->series,
               (struct series){"coarse", coarse->pieces.count, coarse, write_tile, free_coarse});
}
