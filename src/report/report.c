// Fits a payload to the size allowed, and puts the file together in the order in which the page
// needs it: the summary, the page's program, the index, and then the blocks read on demand.
#include "report/report.h"

#include "base/units.h"
#include "report/payload.h"
#include "viewer_page.h"

#define DEFAULT_MAX_BYTES 32000000
// What is kept of a thinned trace is less regular, so each item of it packs less well.
#define CAUTION 0.8
// About 5 MB of the report. docs/waves.md states it.
#define MOST_WAVE_INSTRUCTIONS 4000000

struct size {
    int64_t fixed_bytes;   // the page and the whole-trace tables
    int64_t scaling_bytes; // what less detail would shrink
};

static struct size estimate_size(const struct payload *payload) {
    struct size size = {.fixed_bytes =
                            (int64_t)(strlen(viewer_page_opening) + strlen(viewer_page_program))};
    ARRAY_EACH (const struct packed_block, block, payload->blocks) {
        *(block->scales ? &size.scaling_bytes : &size.fixed_bytes) += block_embedded_size(block);
    }
    for (size_t index = 0; index < payload->series.count; index++) {
        size.scaling_bytes += series_estimate_embedded_size(&payload->series.items[index]);
    }
    return size;
}

static void write_file(struct buffer *page, const struct payload *payload) {
    buffer_append(page, text_of(viewer_page_opening));
    payload_write_overview(payload, NULL, page);
    buffer_append(page, text_of(viewer_page_program));
    for (size_t index = 0; index < payload->blocks.count; index++) {
        block_embed(page, &payload->blocks.items[index]);
    }
    for (size_t index = 0; index < payload->series.count; index++) {
        series_embed(page, &payload->series.items[index], payload->jobs);
    }
    buffer_append(page, text_of(viewer_page_closing));
}

struct fitting {
    const struct report_figures *figures;
    struct detail detail;
    size_t wave_instructions;
    struct survivors survivors;
};

static void count_survivors(struct fitting *fitting) {
    const struct layout *layout = &fitting->figures->layout;
    const struct trace *trace = fitting->figures->everything.trace;
    fitting->survivors = (struct survivors){0};
    for (size_t row = 0; row < layout->rows.count; row++) {
        survivors_add_row(&fitting->survivors, layout, trace, layout->rows.items[row],
                          fitting->detail.spared);
    }
    survivors_add_samples(&fitting->survivors, trace, fitting->detail.spared);
}

// Aims to keep that share of what the last attempt did. Returns false if nothing more can go.
static bool reduce_detail(struct fitting *fitting, double share) {
    if (fitting->detail.shift == FULL_DETAIL) {
        count_survivors(fitting);
    }
    int64_t count = survivors_at(&fitting->survivors, fitting->detail.shift);
    int64_t least = survivors_at(&fitting->survivors, COARSEST_SHIFT);
    int64_t wanted = larger((int64_t)((double)count * share), least);
    while (survivors_at(&fitting->survivors, fitting->detail.shift) > wanted) {
        fitting->detail.shift++;
    }
    size_t instructions = fitting->figures->everything.trace->waves.instructions.count;
    instructions = (size_t)smaller((int64_t)instructions, (int64_t)fitting->wave_instructions);
    fitting->wave_instructions = (size_t)((double)instructions * share);
    return count > least || instructions > 0;
}

static bool refuse(struct report_options options, struct size size, struct error *error) {
    bool is_range_at_fault = options.spared && size.fixed_bytes < options.max_bytes;
    return error_set(error, "the report would take %s, and may take %s, %s; raise --max-size, %s.",
                     units_bytes(size.fixed_bytes +
                                 (size.fixed_bytes < options.max_bytes ? size.scaling_bytes : 0))
                         .text,
                     units_bytes(options.max_bytes).text,
                     is_range_at_fault ? "with full detail in the chosen range alone"
                                       : "with no detail left to leave out",
                     is_range_at_fault ? "narrow the range, or use weft serve"
                                       : "or use weft serve");
}

static void describe_omissions(const struct payload *payload, struct report_options options) {
    int64_t count = trace_item_count(payload->trace);
    if (options.note && payload->detail.shift != FULL_DETAIL) {
        buffer_printf(
            options.note,
            "to fit in %s, the timeline keeps %s of %s events, and is coarse below %s; "
            "totals are exact. "
            "For more, see --since and --until, --max-size, or weft serve.",
            units_bytes(options.max_bytes).text, units_count(payload->layout->event_count).text,
            units_count(count).text,
            trace_spell_duration(payload->trace, (int64_t)1 << payload->detail.shift).text);
    }
}

// Writes the file if it fits. Otherwise `size` says by how much it does not.
static bool attempt(struct buffer *page, const struct fitting *fitting, struct size *size) {
    struct report_options options = fitting->figures->options;
    struct payload payload;
    struct handle *made =
        payload_create(&payload, fitting->figures, fitting->detail, fitting->wave_instructions);
    *size = estimate_size(&payload);
    bool fits = size->fixed_bytes + size->scaling_bytes <= options.max_bytes;
    if (fits) {
        page->length = 0;
        write_file(page, &payload);
        size->scaling_bytes = (int64_t)page->length - size->fixed_bytes;
        fits = (int64_t)page->length <= options.max_bytes;
    }
    if (fits) {
        describe_omissions(&payload, options);
    }
    handle_close(made);
    return fits;
}

bool report_write(struct buffer *page, const struct trace *trace, struct report_options options,
                  struct error *error) {
    struct report_figures figures;
    report_figures_create(&figures, trace, options);
    struct fitting fitting = {.figures = &figures,
                              .detail = {FULL_DETAIL, options.spared ? *options.spared : NO_TIME},
                              .wave_instructions = MOST_WAVE_INSTRUCTIONS};
    struct size size;
    bool can_fit = true;
    while (can_fit && !attempt(page, &fitting, &size)) {
        double share = (double)(options.max_bytes - size.fixed_bytes) / (double)size.scaling_bytes;
        can_fit = share > 0 && reduce_detail(&fitting, share * CAUTION);
    }
    page->length = can_fit ? page->length : 0;
    return can_fit || refuse(options, size, error);
}

struct report_options report_options_of(const struct request *request) {
    return (struct report_options){.request = request,
                                   .framing = request_framing(request),
                                   .jobs = request->jobs,
                                   .arguments = request_repeat_traces(request),
                                   .gpu = request_gpu_filter(request),
                                   .max_bytes =
                                       request_number(request, "max-size", DEFAULT_MAX_BYTES)};
}

bool report_write_of_answer(FILE *file, const struct answer *answer, struct error *error) {
    struct report_options options = report_options_of(answer->request);
    options.diff = answer->result;
    options.arguments = NULL; // the page is of the last run alone
    struct buffer page = {0};
    bool fits = report_write(&page, answer->selection->trace, options, error);
    fwrite(buffer_text(&page).bytes, 1, page.length, file);
    return fits;
}
