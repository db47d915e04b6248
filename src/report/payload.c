#include "report/payload.h"

#include "questions/memory/rows.h"

size_t payload_add_series(struct payload *payload, const char *name, size_t length,
                          tile_writer *write_tile, const void *context) {
    array_push(payload->series,
               (struct tile_series){
                   .name = name, .length = length, .context = context, .write_tile = write_tile});
    return series_tile_count(&array_last(payload->series));
}

static uint32_t *list_drawn_events(const struct payload *payload) {
    const struct trace *trace = payload->trace;
    uint32_t *events =
        memory_copy(payload->layout->event_of_item, trace->spans.count, sizeof *events);
    for (uint32_t index = 0; index < trace->tracks.count; index++) {
        const struct track *track = &trace->tracks.items[index];
        if (trace_track_process(trace, index)->has_own_clock) {
            memset(events + track->first_span, 0xFF,
                   track->span_count * sizeof *events); // NO_INDEX
        }
    }
    return events;
}

static uint32_t *list_first_rows(const struct payload *payload) {
    const struct layout *layout = payload->layout;
    uint32_t *rows = memory_allocate(payload->trace->tracks.count, sizeof *rows);
    for (size_t track = 0; track < payload->trace->tracks.count; track++) {
        uint32_t band = layout->band_of_track[track];
        rows[track] = band < layout->bands.count ? layout->bands.items[band].first_row : NO_INDEX;
    }
    return rows;
}

// Naming a section here only fixes its place in the file.
static void write_views(struct payload *payload) {
    const struct report_figures *figures = payload->figures;
    struct memory_replay memory = memory_replay_compute(&figures->everything, NULL);
    payload->page = (struct page){.request = figures->options.request,
                                  .trace = payload->trace,
                                  .everything = &figures->everything,
                                  .summary = &figures->summary,
                                  .frames = &figures->frames,
                                  .memory = &memory,
                                  .diff = figures->options.diff,
                                  .ranks = figures->options.ranks,
                                  .first_row_of_track = list_first_rows(payload)};
    payload->event_of_span = list_drawn_events(payload);
    static const char *const first[] = {"gpu",  "frames",      "build", "memory",
                                        "peak", "allocations", "values"};
    for (size_t index = 0; index < COUNT_OF(first); index++) {
        payload_write_sections(payload, first[index]);
    }
    if (payload_has_graph(payload)) {
        payload_write_graph(payload);
    }
    payload_write_sections(payload, "waves");
    payload_write_waves(payload);
    payload_write_sections(payload, "diff");
    payload_write_sections(payload, "ranks");
    payload_write_sections(payload, "path");
    payload_write_sections(payload, NULL);
    memory_free(payload->event_of_span);
    memory_replay_free(&memory);
}

static void write_parts(void *context) {
    struct payload *payload = context;
    const struct report_figures *figures = payload->figures;
    if (payload->detail.shift != FULL_DETAIL) {
        payload->thinned = layout_thin(&figures->layout, payload->trace, payload->detail);
        payload->layout = &payload->thinned;
    }
    // The index comes first, but is complete only at the end.
    array_push(payload->blocks, (struct packed_block){0});
    columns_write_integers(&payload->index, "is_served", &(int64_t){figures->options.is_served}, 1);
    payload_write_activity(payload);
    payload_write_catalog(payload);
    payload_write_timings(payload);
    payload_write_trees(payload);
    write_views(payload);
    payload_write_coarse(payload);
    payload_write_samples(payload);
    payload_write_events(payload);
    payload_write_links(payload);
    payload_write_arguments(payload);
    columns_write_strings(&payload->index, "strings", &payload->strings);
    payload->blocks.items[0] = block_pack("index", &payload->index);
}

struct handle *payload_create(struct payload *payload, const struct report_figures *figures,
                              struct detail detail, size_t wave_instructions) {
    *payload = (struct payload){.trace = figures->everything.trace,
                                .jobs = figures->options.jobs,
                                .figures = figures,
                                .layout = &figures->layout,
                                .detail = detail,
                                .wave_instructions = wave_instructions};
    return scope_run_inner(write_parts, payload);
}
