// What the page's Memory view shows: the curves, the peak and the allocations.
#include "questions/memory/answer.h"

enum {
    MOST_POINTS = 20000, // of all devices together
    FEWEST_POINTS = 200, // of one
    MOST_ALLOCATIONS = 50000,
    MOST_AT_PEAK = 20,
};

// A point is a bare array, since there are thousands.
typedef ARRAY(int64_t) bare_point;
typedef ARRAY(bare_point) bare_points;

struct logical_plot {
    const struct memory_device *device;
    struct curve curve;
    bare_points points;
};

struct physical_plot {
    const struct physical_device *device;
    bare_points points;
};

struct memory_plots {
    ARRAY(struct logical_plot) logical;
    ARRAY(struct physical_plot) physical;
};

static const struct table_type point_type = VALUE_TYPE(
    bare_point, "memory_plot_point", "a time, and then bytes", AS_ARRAY(bare_integer_type));

static const struct table_type sample_type =
    VALUE_TYPE(bare_point, "memory_plot_sample", "a time, and then any bytes",
               AS_ARRAY(bare_optional_integer_type));

static const struct column logical_columns[] = {
    COLUMNS_OF(logical_plot, device, AS_POINTER(memory_device_type)),
    COLUMNS_OF(logical_plot, curve, AS_RECORD(memory_curve_type)),
    COLUMN_OF(logical_plot, points, "time, live bytes, and each category's", AS_ARRAY(point_type)),
};

static const struct table_type logical_type =
    TABLE_TYPE(logical_plot, "logical_plot", logical_columns, "an allocator over time");

static const struct column physical_columns[] = {
    COLUMNS_OF(physical_plot, device, AS_POINTER(memory_samples_type)),
    COLUMN_OF(physical_plot, points, "time, and bytes used and reserved, which may be null",
              AS_ARRAY(sample_type)),
};

static const struct table_type physical_type =
    TABLE_TYPE(physical_plot, "physical_plot", physical_columns, "a device's samples");

static const struct column plots_columns[] = {
    COLUMN_OF(memory_plots, logical, "from allocations", AS_ARRAY(logical_type)),
    COLUMN_OF(memory_plots, physical, "from samples", AS_ARRAY(physical_type)),
};

static const struct table_type plots_type =
    TABLE_TYPE(memory_plots, "memory_plots", plots_columns, "memory over time");

static void add_point(bare_points *points, const int64_t *figures, size_t count) {
    array_push(*points,
               (bare_point){.items = memory_copy(figures, count, sizeof *figures), .count = count});
}

static struct logical_plot plot_allocator(const struct memory_replay *memory,
                                          const struct memory_device *device) {
    struct logical_plot plot = {
        .device = device,
        .curve = memory_curve(memory, device, FEWEST_POINTS + MOST_POINTS / memory->devices.count)};
    ARRAY_EACH (const struct curve_point, point, plot.curve.points) {
        int64_t figures[2 + CURVE_BANDS] = {point->time_ns, point->live_bytes};
        memcpy(figures + 2, point->band_bytes, sizeof point->band_bytes);
        add_point(&plot.points, figures, 2 + plot.curve.bands.count);
    }
    return plot;
}

// Of each run of samples, it keeps the one with the most in use.
static struct physical_plot plot_samples(const struct trace *trace,
                                         const struct physical_device *device, size_t most_points) {
    struct physical_plot plot = {.device = device};
    int64_t run = device->sample_count / (int64_t)most_points + 1;
    int64_t seen = 0;
    const struct memory_sample *highest = NULL;
    ARRAY_EACH (const struct memory_sample, sample, trace->measurements.memory_samples) {
        if (sample->source != device->source || sample->device != device->id) {
            continue;
        }
        highest = !highest || sample->used_bytes > highest->used_bytes ? sample : highest;
        if (++seen % run == 0 || seen == device->sample_count) {
            const int64_t figures[] = {highest->time_ns, highest->used_bytes,
                                       highest->reserved_bytes};
            add_point(&plot.points, figures, COUNT_OF(figures));
            highest = NULL;
        }
    }
    return plot;
}

static struct table make_plots(const struct page *page) {
    struct memory_plots plots = {0};
    for (size_t index = 0; index < page->memory->devices.count; index++) {
        array_push(plots.logical,
                   plot_allocator(page->memory, &page->memory->devices.items[index]));
    }
    struct physical_memory physical = physical_compute(page->everything, NULL);
    for (size_t index = 0; index < physical.devices.count; index++) {
        array_push(plots.physical,
                   plot_samples(page->trace, &physical.devices.items[index],
                                FEWEST_POINTS + MOST_POINTS / physical.devices.count));
    }
    return page_keep(plots_type, &plots);
}

struct linked_block {
    struct block_row row;
    uint32_t device, span;
    bool is_freed, is_at_device_peak;
};

struct peak_section {
    struct peak peak;
    int64_t count;
    ARRAY(struct linked_block) rows;
};

#define EVENT_COLUMN NAMED_COLUMN("event", linked_block, span, "that allocated it", AS_EVENT)

static const struct column live_columns[] = {
    COLUMNS_OF(linked_block, row, AS_RECORD(memory_block_type)), EVENT_COLUMN};

static const struct table_type live_type =
    TABLE_TYPE(linked_block, "peak_block", live_columns, "an allocation at the peak");

static const struct column peak_columns[] = {
    COLUMNS_OF(peak_section, peak, AS_RECORD(memory_peak_type)),
    COLUMN_OF(peak_section, count, "of the allocations that were live then", AS_COUNT),
    COLUMN_OF(peak_section, rows, "the largest of them", AS_ARRAY(live_type)),
};

static const struct table_type peak_type =
    TABLE_TYPE(peak_section, "peak_section", peak_columns, "what was live at the peak");

static const struct column allocation_columns[] = {
    NAMED_COLUMN("category", linked_block, row.category, "or empty", AS_TEXT),
    NAMED_COLUMN("name", linked_block, row.name, "or empty", AS_TEXT),
    NAMED_COLUMN("span", linked_block, row.span, "that allocated it, or empty", AS_TEXT),
    COLUMN_OF(linked_block, device, "its index among the logical plots", AS_NUMBER),
    NAMED_COLUMN("bytes", linked_block, row.bytes, "its size", AS_BYTES),
    NAMED_COLUMN("start", linked_block, row.start_ns, "when it was allocated", AS_TIME),
    NAMED_COLUMN("lifetime", linked_block, row.lifetime_ns, "up to its free, or the trace's end",
                 AS_DURATION),
    NAMED_COLUMN("freed", linked_block, is_freed, "before the trace ended", AS_FLAG),
    NAMED_COLUMN("at_peak", linked_block, is_at_device_peak, "live at its device's peak", AS_FLAG),
    EVENT_COLUMN,
};

static const struct table_type allocation_type =
    TABLE_TYPE(linked_block, "page_allocation", allocation_columns, "an allocation");

static struct linked_block link_block(const struct memory_replay *memory,
                                      const struct block_row *row) {
    const struct allocated_block *block = row->block;
    return (struct linked_block){
        .row = *row,
        .device = block->device,
        .span = block->span,
        .is_freed = row->end_ns != UNKNOWN,
        .is_at_device_peak = block_is_live_at(block, &memory->devices.items[block->device].peak)};
}

static struct table make_peak(const struct page *page) {
    struct block_list live =
        memory_list_blocks(page->memory, BLOCKS_AT_PEAK, BLOCKS_BY_BYTES, MOST_AT_PEAK);
    struct peak_section section = {.peak = page->memory->peak, .count = live.count};
    for (size_t index = 0; index < live.rows.row_count; index++) {
        array_push(section.rows, link_block(page->memory, table_row(&live.rows, index)));
    }
    return page_keep(peak_type, &section);
}

// The largest, and beside those the largest that were live at their device's peak or never freed,
// which are what a reader looks for.
static struct table make_allocations(const struct page *page) {
    struct table all = memory_list_blocks(page->memory, BLOCKS_ALL, BLOCKS_BY_BYTES, SIZE_MAX).rows;
    ARRAY(struct linked_block) kept = {0};
    for (size_t index = 0; index < all.row_count && kept.count < (size_t)2 * MOST_ALLOCATIONS;
         index++) {
        struct linked_block block = link_block(page->memory, table_row(&all, index));
        if (index < MOST_ALLOCATIONS || block.is_at_device_peak || !block.is_freed) {
            array_push(kept, block);
        }
    }
    return table_of_array(allocation_type, kept);
}

const struct page_section memory_page_sections[] = {
    {.name = "memory", .type = &plots_type, .make = make_plots},
    {.name = "peak", .type = &peak_type, .make = make_peak},
    {.name = "allocations",
     .type = &allocation_type,
     .make = make_allocations,
     .is_columnar = true},
    {0},
};
