// Everything that the page can show of a trace. Each part is a file of this folder that adds its
// blocks or its series, and to the index whatever the page needs to find its way among them.
#pragma once

#include "report/blocks.h"
#include "report/columns.h"
#include "report/figures.h"
#include "table/json_writer.h"
#include "timeline/thinning.h"

#define MINIMAP_FULL 255 // the height of a full bin

// How the Boxes view marks a node of the tree.
enum box_kind {
    BOX_SPAN,
    BOX_PASS,
    BOX_TASK,
    BOX_MISS,
    BOX_HIT,
};

// A section of a question, once it has been tried.
struct offer {
    const struct page_section *section;
    bool is_written;
};

// It points into itself, so it must stay where it is made.
struct payload {
    const struct trace *trace;
    unsigned jobs;
    const struct report_figures *figures;
    struct detail detail;
    size_t wave_instructions; // how many it may embed
    // The layout that the page draws: the full one, or `thinned` if the report must shrink.
    const struct layout *layout;
    struct layout thinned;
    int64_t omitted_samples, omitted_links;
    // Whole seconds, subtracted from every time. It is 0 unless the trace is too long for a double
    // to hold its nanoseconds, as when one event is stamped 1970; then it keeps the others exact.
    int64_t zero_ns;
    // Only the strings that the page shows, so that nothing else in a trace can reach a report.
    struct strings strings;
    struct buffer index;
    block_array blocks;
    ARRAY(struct tile_series) series;
    ARRAY(struct offer) offers;
    // Only while it is being made.
    struct page page;
    uint32_t *event_of_span; // those that the timeline draws at their time
};

// It lasts until the handle is closed. Its parts are made in a scope of its own, so they free only
// what is as large as the trace.
struct handle *payload_create(struct payload *payload, const struct report_figures *figures,
                              struct detail detail, size_t wave_instructions);

struct serving {
    int64_t edition;
    bool is_following;
};

// The JSON that the page reads first. It ends with the keys of that type. `server` may be NULL.
void payload_write_overview(const struct payload *payload, const struct serving *server,
                            struct buffer *out);
extern const struct table_type report_contents_type;

// The page's number for a span, or -1 for NO_INDEX and for one that was left out.
static inline int64_t payload_event(const struct payload *payload, uint32_t span) {
    return span == NO_INDEX ? -1 : index_or_none(payload->layout->event_of_item[span]);
}

// The page's number for one of the trace's strings. Not for use from a series' threads.
static inline string_id payload_string(struct payload *payload, string_id id) {
    return strings_intern(&payload->strings, trace_text(payload->trace, id));
}

// Adds the questions' sections with this name, or with NULL all that have not been tried yet.
void payload_write_sections(struct payload *payload, const char *name);

// Adds a series, and returns how many tiles it has.
size_t payload_add_series(struct payload *payload, const char *name, size_t length,
                          tile_writer *write_tile, const void *context);

// Sets zero_ns, so it comes before any part that writes a time.
void payload_write_activity(struct payload *payload);

// The page builds the graph from all the spans, so it needs them all, and room for them.
bool payload_has_graph(const struct payload *payload);
void payload_write_graph(struct payload *payload);

void payload_write_catalog(struct payload *payload);
void payload_write_timings(struct payload *payload);
void payload_write_trees(struct payload *payload);
void payload_write_waves(struct payload *payload);
void payload_write_coarse(struct payload *payload);
void payload_write_events(struct payload *payload);
void payload_write_arguments(struct payload *payload);
void payload_write_links(struct payload *payload);
void payload_write_samples(struct payload *payload);
