// The index's description of the timeline: its processes, bands, rows and labels.
#include "report/payload.h"

static void write_processes(struct payload *payload) {
    struct records records = {.prefix = "process.", .fields = "name detail side own_clock"};
    ARRAY_EACH (const struct process, process, payload->trace->processes) {
        // One at a time: C leaves the order of a list's items open, and it decides the numbers.
        string_id name = payload_string(payload, process->name);
        string_id detail =
            process->has_own_clock
                ? strings_intern(&payload->strings, TEXT("on its own clock: see the GPU view"))
                : payload_string(payload, process->detail);
        RECORDS_ADD(&records, name, detail, process->side, process->has_own_clock);
    }
    records_finish(&records, &payload->index);
}

static void write_bands(struct payload *payload) {
    struct records records = {.prefix = "band.",
                              .fields = "process kind name id first_row row_count has_instants"};
    ARRAY_EACH (const struct band, band, payload->layout->bands) {
        const struct track *track = &payload->trace->tracks.items[band->track];
        string_id name = payload_string(payload, track->name);
        string_id id =
            payload_string(payload, track->kind == TRACK_THREAD ? track->id : EMPTY_STRING);
        RECORDS_ADD(&records, track->process, track->kind, name, id, band->first_row,
                    band->row_count, band->has_instants);
    }
    records_finish(&records, &payload->index);
}

static void write_labels(struct payload *payload) {
    struct records records = {.prefix = "label.", .fields = "name category side is_work"};
    ARRAY_EACH (const struct label, label, payload->trace->labels) {
        string_id name = payload_string(payload, label->name);
        RECORDS_ADD(&records, name, payload_string(payload, label->category),
                    span_kind_side(label->kind), label_is_work(label));
    }
    records_finish(&records, &payload->index);
}

void payload_write_catalog(struct payload *payload) {
    columns_write_integers(&payload->index, "tile_length", &(int64_t){TILE_LENGTH}, 1);
    columns_write_integers(&payload->index, "is_thinned",
                           &(int64_t){payload->layout->extents != NULL}, 1);
    write_processes(payload);
    write_bands(payload);
    const struct row *rows = payload->layout->rows.items;
    RECORDS_WRITE(&payload->index, "row.", "first count", row, payload->layout->rows.count,
                  rows[row].first_event, rows[row].event_count);
    write_labels(payload);
}
