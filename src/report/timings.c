// The block "timings": the rows of `weft top`, each with a histogram of its durations.
#include "questions/common/spread.h"
#include "report/payload.h"

// Returns how many bins were added.
static int64_t add_histogram(struct records *records, const struct top_row *row) {
    int64_t bins[HISTOGRAM_BINS];
    size_t count = histogram_fill(bins, row->durations_ns, (size_t)row->count);
    for (size_t bin = 0; bin < count; bin++) {
        RECORDS_ADD(records, bins[bin]);
    }
    return (int64_t)count;
}

void payload_write_timings(struct payload *payload) {
    top_rows top = payload->figures->top->rows;
    struct records rows = {.fields = "name side count unfinished total self mean min p50 p90 p99 "
                                     "max longest bin_count is_work"};
    struct records bins = {.fields = "bins"};
    double *shares = memory_allocate(top.count, sizeof *shares);
    size_t row_count = 0;
    ARRAY_EACH (const struct top_row, row, top) {
        if (row->longest_span == NO_INDEX) {
            continue; // cache hits alone, which the Boxes view counts
        }
        // The page knows from a count of 0 that there is no spread.
        struct spread spread = row->count > 0 ? row->spread : (struct spread){0};
        RECORDS_ADD(&rows, strings_intern(&payload->strings, row->name), row->side, row->count,
                    row->unfinished, row->total_ns, row->self_ns, spread.mean_ns, spread.min_ns,
                    spread.p50_ns, spread.p90_ns, spread.p99_ns, spread.max_ns,
                    payload_event(payload, row->longest_span), add_histogram(&bins, row),
                    row->is_work);
        shares[row_count++] = row->self_share;
    }
    struct buffer block = {0};
    records_finish(&rows, &block);
    records_finish(&bins, &block);
    columns_write_doubles(&block, "share", shares, row_count);
    block_write(&payload->blocks, "timings", &block);
}
