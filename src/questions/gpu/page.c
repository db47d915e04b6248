// The page's section "gpu": what `weft gpu` says, with histograms and each row's longest span.
#include "base/parallel.h"
#include "questions/common/spread.h"
#include "questions/gpu/call_costs.h"
#include "questions/gpu/gpu.h"
#include "questions/gpu/page_owners.h"

enum {
    MOST_ROWS = 2000,
    MOST_GAPS = 50,
    MOST_POINTS = 96,
};

struct series_plot {
    uint64_t context;
    ARRAY(double) points;
};

struct gpu_page_row {
    struct gpu_row row;
    struct table histogram;
    uint32_t event;
    struct series_plot *plot; // or NULL
};

struct gpu_grouping {
    size_t omitted;
    ARRAY(struct gpu_page_row) rows;
};

enum page_grouping {
    BY_KERNEL,
    BY_OPERATOR,
    BY_SHAPE,
    BY_MODULE,
    BY_INSTANCE,
    BY_FUNCTION,
    BY_KIND,
    BY_PHASE,
    BY_ANNOTATION,
    GROUPING_COUNT,
};

static const enum gpu_group groups[GROUPING_COUNT] = {
    [BY_KERNEL] = GPU_BY_NAME,
    [BY_OPERATOR] = GPU_BY_OPERATOR,
    [BY_SHAPE] = GPU_BY_OPERATOR,
    [BY_MODULE] = GPU_BY_MODULE,
    [BY_INSTANCE] = GPU_BY_INSTANCE,
    [BY_FUNCTION] = GPU_BY_FUNCTION,
    [BY_KIND] = GPU_BY_KIND,
    [BY_PHASE] = GPU_BY_PHASE,
    [BY_ANNOTATION] = GPU_BY_ANNOTATION,
};

struct gpu_section {
    struct gpu_scope scope;
    const struct call_costs *costs;
    struct owner_index *index;
    struct devices devices;
    device_peaks_array peaks;
    struct owner_pictures owners;
    device_collective_array collectives;
    struct gpu_grouping groupings[GROUPING_COUNT];
};

static const struct table_type point_type = VALUE_TYPE(double, "series_point", "a value", AS_REAL);

static const struct column plot_columns[] = {
    COLUMN_OF(series_plot, context, "that recorded the series", AS_UNSIGNED),
    COLUMN_OF(series_plot, points, "the highest of each run of its values", AS_ARRAY(point_type)),
};

static const struct table_type plot_type =
    TABLE_TYPE(series_plot, "series_plot", plot_columns, "an annotation's values");

static const struct column row_columns[] = {
    COLUMNS_OF(gpu_page_row, row, AS_RECORD(gpu_row_type)),
    COLUMN_OF(gpu_page_row, histogram, "of its durations on the device",
              AS_TABLE(bare_integer_type)),
    COLUMN_OF(gpu_page_row, event, "its longest work, or the owner of that", AS_EVENT),
    NAMED_COLUMN(NULL, gpu_page_row, plot, NULL, AS_POINTER(plot_type), OR_ABSENT),
};

static const struct table_type row_type =
    TABLE_TYPE(gpu_page_row, "gpu_page_row", row_columns, "a group of GPU work, with its plots");

static const struct column grouping_columns[] = {
    COLUMN_OF(gpu_grouping, omitted, "rows beyond those that a page holds", AS_COUNT),
    COLUMN_OF(gpu_grouping, rows, "the most time first", AS_ARRAY(row_type)),
};

static const struct table_type grouping_type =
    TABLE_TYPE(gpu_grouping, "gpu_grouping", grouping_columns, "one way to group the work");

#define GROUPING(key, grouping, meaning)                                                           \
    NAMED_COLUMN(key, gpu_section, groupings[grouping], meaning, AS_RECORD(grouping_type))

static const struct column section_columns[] = {
    COLUMNS_OF(gpu_section, devices, AS_RECORD(devices_type)),
    COLUMN_OF(gpu_section, owners, "for the pictures", AS_RECORD(owner_pictures_type)),
    COLUMN_OF(gpu_section, peaks, "one for each of those devices", AS_ARRAY(device_peaks_type)),
    COLUMN_OF(gpu_section, collectives, "the most time first", AS_ARRAY(device_collective_type)),
    GROUPING("kernels", BY_KERNEL, "by name"),
    GROUPING("operators", BY_OPERATOR, "by the operator that launched it"),
    GROUPING("shapes", BY_SHAPE, "by that and its inputs' shapes"),
    GROUPING("modules", BY_MODULE,
             "by its module's class; empty if no work has one, as are the next"),
    GROUPING("instances", BY_INSTANCE, "by that module's place"),
    GROUPING("functions", BY_FUNCTION, "by the user's function"),
    GROUPING("kinds", BY_KIND, "by what it computes"),
    GROUPING("phases", BY_PHASE, "by the part of the step"),
    GROUPING("annotations", BY_ANNOTATION, "by annotation"),
};

static const struct table_type section_type =
    TABLE_TYPE(gpu_section, "gpu_section", section_columns, "what the GPU view shows");

static struct counter find_counter(const struct trace *trace, const struct gpu_series *series) {
    uint32_t process = trace->gpu.contexts.items[series->context].process;
    ARRAY_EACH (const struct counter, counter, trace->counters) {
        if (counter->process == process && counter->name == series->label) {
            return *counter;
        }
    }
    return (struct counter){0};
}

static struct series_plot *plot_series(const struct trace *trace, const struct gpu_row *row) {
    struct series_plot *plot = memory_allocate(1, sizeof *plot);
    plot->context = (uint64_t)row->context.integer;
    struct counter counter = find_counter(trace, row->series);
    size_t run = counter.sample_count / MOST_POINTS + 1;
    for (size_t index = 0; index < counter.sample_count; index++) {
        array_extend(plot->points, index / run + 1, -HUGE_VAL);
        array_last(plot->points) = fmax(array_last(plot->points),
                                        trace->samples.items[counter.first_sample + index].value);
    }
    return plot;
}

static struct gpu_grouping group_work(const struct gpu_section *section, enum page_grouping by) {
    const struct gpu_scope *scope = &section->scope;
    struct gpu_rows rows = gpu_rows_compute(
        scope, (struct gpu_options){.group = groups[by],
                                    .splits_by_shapes = by == BY_SHAPE,
                                    .row_limit = MOST_ROWS,
                                    .owners = by == BY_KERNEL ? NULL : section->index});
    struct gpu_grouping grouping = {.omitted = rows.omitted_rows};
    ARRAY_EACH (const struct gpu_row, row, rows.rows) {
        int64_t *bins = memory_allocate(HISTOGRAM_BINS, sizeof *bins);
        size_t count =
            histogram_fill(bins, row->sorted_gpu_ns, (size_t)row->clocks[ON_GPU].samples);
        array_push(grouping.rows,
                   (struct gpu_page_row){
                       .row = *row,
                       .histogram = table_create(&bare_integer_type, bins, count),
                       .event = row->owner_span == NO_INDEX ? row->longest_span : row->owner_span,
                       .plot = row->series ? plot_series(scope->trace, row) : NULL});
    }
    memory_free(rows.gpu_samples_ns);
    return grouping;
}

// Each grouping is a pass over all the work, so those that would have one row are left out.
static bool says_anything(const struct owner_pictures *owners, enum page_grouping grouping) {
    switch (grouping) {
    case BY_MODULE:
    case BY_INSTANCE:
        return owners->has_module;
    case BY_FUNCTION:
        return owners->has_function;
    case BY_KIND:
        return owners->has_kind;
    case BY_PHASE:
        return owners->has_phase;
    default:
        return true;
    }
}

// The groupings by owner share one index, so they take turns while the kernels have a thread.
static void make_groupings(void *context, size_t is_by_kernel, unsigned worker) {
    (void)worker;
    struct gpu_section *section = context;
    for (enum page_grouping by = 0; by < GROUPING_COUNT; by++) {
        if ((by == BY_KERNEL) == is_by_kernel && says_anything(&section->owners, by)) {
            section->groupings[by] = group_work(section, by);
        }
    }
}

enum {
    PART_COSTS,
    PART_DEVICES,
    PART_OWNERS,
    PART_COLLECTIVES,
    PART_COUNT,
};

static void make_part(void *context, size_t part, unsigned worker) {
    (void)worker;
    struct gpu_section *section = context;
    if (part == PART_COSTS) {
        section->costs = call_costs_create(section->scope.trace, &(struct peak_overrides){0});
    } else if (part == PART_DEVICES) {
        section->devices = devices_compute(&section->scope, MOST_GAPS);
    } else if (part == PART_OWNERS) {
        section->index = owners_create(section->scope.trace);
        section->owners = owner_pictures_compute(&section->scope, section->index);
    } else {
        section->collectives = device_collectives_compute(&section->scope);
        section->collectives.count =
            (size_t)smaller((int64_t)section->collectives.count, MOST_ROWS);
    }
}

static struct table make_section(const struct page *page) {
    struct gpu_section section = {.scope = gpu_scope_create(page->everything, NO_GPU_FILTER)};
    parallel_for(page->request->jobs, PART_COUNT, make_part, &section);
    section.scope.costs = section.costs;
    efficiency_measure_steps(section.costs, &section.devices);
    section.peaks = efficiency_list_peaks(section.costs, &section.devices);
    parallel_for(page->request->jobs, 2, make_groupings, &section);
    owners_release(section.index);
    return page_keep(section_type, &section);
}

const struct page_section gpu_page_sections[] = {
    {.name = "gpu", .type = &section_type, .make = make_section}, {0}};
