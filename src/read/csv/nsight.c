#include "read/csv/reports.h"

#include <inttypes.h>

#include "base/decimal.h"
#include "io/folder.h"
#include "read/gpu/importer.h"
#include "read/gpu/names.h"
#include "read/texts.h"

#define NAMES "Name|Operation|Range|Kernel Name"

enum {
    NAME
};

enum total_column {
    TOTAL = NAME + 1,
    INSTANCES,
    CALLS,
    TRANSFERS,
    MEDIAN,
    SHORTEST,
    LONGEST,
};

static const char *const total_columns[] = {NAMES,
                                            "Total Time (ns)|Total (ns)",
                                            "Instances",
                                            "Num Calls",
                                            "Operations|Count",
                                            "Med (ns)",
                                            "Min (ns)|Minimum (ns)",
                                            "Max (ns)|Maximum (ns)"};

enum work_column {
    START = NAME + 1,
    DURATION,
    DEVICE,
    STREAM,
    CORRELATION,
    CONTEXT,
    REGISTERS,
    GRID,
    BLOCK = GRID + 3,
};

static const char *const work_columns[] = {NAMES,
                                           "Start (ns)",
                                           "Duration (ns)|Dur (ns)",
                                           "Device|Device Id",
                                           "Stream|Stream Id|Strm",
                                           "Correlation Id|CorrId",
                                           "Context|Context Id|Ctx",
                                           "Reg/Trd",
                                           "GrdX",
                                           "GrdY",
                                           "GrdZ",
                                           "BlkX",
                                           "BlkY",
                                           "BlkZ"};

// After the name, the start and the duration of its projection.
enum range_column {
    HOST_DURATION = DURATION + 1,
    OPERATIONS,
    THREAD,
};

static const char *const range_columns[] = {
    NAMES,
    "Projected Start (ns)|Projected Start|Proj Start (ns)",
    "Projected Duration (ns)|Projected Duration|Proj Dur (ns)",
    "Orig Duration (ns)|Orig Duration|Duration (ns)",
    "NumGPUOps|GPU Operations",
    "TID"};

const struct csv_schema nsight_totals = {
    .columns = total_columns, .count = COUNT_OF(total_columns), .required_count = 2};
const struct csv_schema nsight_gpu_trace = {
    .columns = work_columns, .count = COUNT_OF(work_columns), .required_count = 3};
const struct csv_schema nsight_ranges = {
    .columns = range_columns, .count = COUNT_OF(range_columns), .required_count = 3};

struct report_reader {
    struct gpu_importer importer;
    const struct csv_schema *schema;
    const struct csv_row *row;
    bool is_sound; // the row, so far
    bool has_totals, is_other_report;
    int64_t first_figure_sum; // of the rows before
    struct error first_fault;
};

static void reject(struct report_reader *reader, size_t column, enum issue issue) {
    const char *heading = reader->schema->columns[column];
    struct text cell = reader->row->cells[column];
    if (reader->is_sound) {
        gpu_report(&reader->importer, issue);
    }
    reader->is_sound = false;
    if (!reader->first_fault.message[0]) {
        error_set(&reader->first_fault,
                  "has no usable row: %.*s on line %" PRId64 " is \"%.*s\", %s",
                  (int)strcspn(heading, "|"), heading, reader->row->line,
                  (int)smaller((int64_t)cell.length, 40), cell.bytes,
                  issue == ISSUE_ROUNDED_NUMBER
                      ? "which lost digits, as in a spreadsheet; use the file as nsys wrote it."
                      : "and should be a number, 0 or more.");
    }
}

static int64_t optional_number(const struct report_reader *reader, size_t column) {
    return csv_count(reader->row->cells[column]);
}

static int64_t read_number(struct report_reader *reader, size_t column) {
    int64_t value;
    enum csv_number number = csv_integer(reader->row->cells[column], &value);
    if (number == CSV_NUMBER_EXACT && value >= 0) {
        return value;
    }
    reject(reader, column,
           number == CSV_NUMBER_ROUNDED ? ISSUE_ROUNDED_NUMBER : ISSUE_MALFORMED_EVENT);
    return 0;
}

static bool has_cell(const struct report_reader *reader, size_t column) {
    return reader->row->cells[column].length > 0;
}

static struct text file_name(const struct report_reader *reader) {
    const struct reading *reading = reader->importer.reading;
    return text_of(path_base_name(builder_text(reading->builder, reading->path).bytes));
}

// The three sums differ only in what they call their count, so a file's name is believed first.
static enum total_kind find_kind(const struct report_reader *reader, size_t count_column) {
    struct text file = file_name(reader);
    return HOLDS_ANY(file, "kern_sum")       ? TOTAL_OF_KERNELS
           : HOLDS_ANY(file, "api_sum")      ? TOTAL_OF_CALLS
           : HOLDS_ANY(file, "mem_time_sum") ? TOTAL_OF_TRANSFERS
           : count_column == CALLS           ? TOTAL_OF_CALLS
           : count_column == TRANSFERS       ? TOTAL_OF_TRANSFERS
                                             : TOTAL_OF_KERNELS;
}

// The sums of other libraries' calls, and of ranges, have the same columns as those of CUDA.
static bool is_other_sum(const struct report_reader *reader, enum total_kind kind) {
    struct text file = file_name(reader);
    bool is_named_for_other =
        HOLDS_ANY(file, "_sum") && HOLDS_ANY(file, "osrt_", "nvtx_", "mpi_", "vulkan_", "opengl_",
                                             "openmp_", "openacc_", "dx1", "syscall_");
    bool has_other_calls =
        kind == TOTAL_OF_CALLS && !text_starts_with(reader->row->cells[NAME], TEXT("cu"));
    return !HOLDS_ANY(file, "cuda_") && (is_named_for_other || has_other_calls);
}

static void add_total(struct report_reader *reader) {
    size_t counted = INSTANCES;
    while (counted <= TRANSFERS && !has_cell(reader, counted)) {
        counted++;
    }
    struct reported_total total = {find_kind(reader, counted),
                                   .count = counted <= TRANSFERS ? read_number(reader, counted)
                                                                 : UNKNOWN,
                                   .median_ns = optional_number(reader, MEDIAN),
                                   .min_ns = optional_number(reader, SHORTEST),
                                   .max_ns = optional_number(reader, LONGEST),
                                   .host_ns = UNKNOWN};
    total.total_ns = read_number(reader, TOTAL);
    if (reader->is_sound && !reader->has_totals) {
        reader->has_totals = true;
        reader->is_other_report = is_other_sum(reader, total.kind);
    }
    if (reader->is_sound && !reader->is_other_report) {
        total.name = gpu_string(&reader->importer, reader->row->cells[NAME]);
        builder_add_row(reader->importer.builder, TABLE_REPORTED_TOTALS, &total);
    }
}

static bool read_interval(struct report_reader *reader, int64_t *start_ns, int64_t *end_ns) {
    *start_ns = read_number(reader, START);
    *end_ns = add_saturating(*start_ns, read_number(reader, DURATION));
    return reader->is_sound && gpu_check_times(&reader->importer, *start_ns, *end_ns);
}

// "Tesla V100-SXM2-16GB (0)", or a number alone.
static uint32_t find_stream(struct report_reader *reader) {
    struct gpu_importer *importer = &reader->importer;
    struct text cell = reader->row->cells[DEVICE];
    struct gpu_place place = {.device = optional_number(reader, DEVICE),
                              .stream = optional_number(reader, STREAM)};
    const char *bracket = text_find_last(cell, '(');
    if (bracket && text_ends_with(cell, TEXT(")")) &&
        decimal_parse_integer(text_between(bracket + 1, text_end(cell) - 1), &place.device)) {
        size_t stream_count = importer->streams.count;
        uint32_t track = gpu_stream(importer, place);
        if (importer->streams.count > stream_count) {
            string_id model = gpu_string(importer, text_trim(text_between(cell.bytes, bracket)));
            builder_process_naming(importer->builder, gpu_device(importer, 0, place.device))
                ->device_model = model;
        }
        return track;
    }
    return gpu_stream(importer, place);
}

static void add_triple(struct report_reader *reader, const char *key, size_t column) {
    gpu_add_triple(&reader->importer, key, optional_number(reader, column),
                   optional_number(reader, column + 1), optional_number(reader, column + 2));
}

static uint32_t label_work(struct gpu_importer *importer, struct text name) {
    if (text_starts_with(name, TEXT("[CUDA memset"))) {
        return gpu_label(importer, name, "gpu_memset", SPAN_MEMSET);
    }
    if (text_starts_with(name, TEXT("[CUDA ")) && text_find(name, TEXT("memcpy"))) {
        return gpu_label(importer, name, "gpu_memcpy", SPAN_COPY);
    }
    struct kernel_name kernel = gpu_kernel_name(importer, name);
    gpu_add_string(importer, "full name", kernel.full);
    return kernel.label;
}

static void add_work(struct report_reader *reader) {
    struct gpu_importer *importer = &reader->importer;
    int64_t start_ns, end_ns;
    if (!read_interval(reader, &start_ns, &end_ns)) {
        return;
    }
    uint32_t label = label_work(importer, reader->row->cells[NAME]);
    if (importer->wants_arguments) {
        add_triple(reader, "grid", GRID);
        add_triple(reader, "block", BLOCK);
        gpu_add_integer(importer, "registers per thread", optional_number(reader, REGISTERS));
        gpu_add_integer(importer, "context", optional_number(reader, CONTEXT));
        gpu_add_integer(importer, "correlation", optional_number(reader, CORRELATION));
    }
    gpu_add_span(importer, find_stream(reader), label, start_ns, end_ns, NO_ID);
}

// The report does not say which device a range ran on, so projections have a device to themselves.
static uint32_t find_projection_track(struct report_reader *reader) {
    struct builder *builder = reader->importer.builder;
    uint32_t process = builder_process(builder, 0);
    builder_process_naming(builder, process)->device_name =
        builder_string(builder, TEXT("NVTX ranges on the GPU"));
    return gpu_thread(&reader->importer, process, larger(optional_number(reader, THREAD), 0));
}

// A range becomes no span on the host, where it would count again the span that it stands for.
static void add_range(struct report_reader *reader) {
    struct gpu_importer *importer = &reader->importer;
    bool is_projected = has_cell(reader, START) || has_cell(reader, DURATION);
    int64_t start_ns = 0, end_ns = 0;
    if (is_projected && !read_interval(reader, &start_ns, &end_ns)) {
        return;
    }
    struct text fields;
    struct text name = split_range_name(reader->row->cells[NAME], &fields);
    name = text_from(name, text_starts_with(name, TEXT(":"))); // the default domain has no name
    struct reported_total range = {TOTAL_OF_RANGE,
                                   gpu_string(importer, name),
                                   optional_number(reader, OPERATIONS),
                                   is_projected ? end_ns - start_ns : UNKNOWN,
                                   UNKNOWN,
                                   UNKNOWN,
                                   UNKNOWN,
                                   optional_number(reader, HOST_DURATION)};
    builder_add_row(importer->builder, TABLE_REPORTED_TOTALS, &range);
    if (is_projected) {
        gpu_add_integer(importer, "GPU operations", range.count);
        gpu_add_integer(importer, "host_duration_ns", range.host_ns);
        gpu_add_span(importer, find_projection_track(reader),
                     gpu_label(importer, name, "gpu_user_annotation", SPAN_DEVICE_MARKER), start_ns,
                     end_ns, NO_ID);
    }
}

// A spreadsheet's row of totals is named so, and holds the sum of the rows above it.
static bool is_row_of_totals(struct report_reader *reader) {
    int64_t figure = optional_number(reader, NAME + 1);
    int64_t sum = reader->first_figure_sum;
    reader->first_figure_sum = add_saturating(sum, larger(figure, 0));
    return sum > 0 && figure == sum && text_is(reader->row->cells[NAME], "Total");
}

static void read_row(void *context, const struct csv_row *row) {
    struct report_reader *reader = context;
    reader->importer.offset = row->offset;
    reader->row = row;
    reader->is_sound = true;
    if (row->state != CSV_ROW_WHOLE) {
        gpu_report(&reader->importer, issue_of_bad_row(row));
    } else if (is_row_of_totals(reader)) {
        gpu_report(&reader->importer, ISSUE_UNUSED_SECTION);
    } else if (has_cell(reader, NAME)) {
        (reader->schema == &nsight_totals   ? add_total
         : reader->schema == &nsight_ranges ? add_range
                                            : add_work)(reader);
    } else if (reader->schema != &nsight_ranges) { // nsys has a nameless range for work outside any
        gpu_report(&reader->importer, ISSUE_MALFORMED_EVENT);
    }
}

bool nsight_csv_read(const struct reading *reading, char delimiter,
                     const struct csv_schema *schema) {
    struct report_reader reader = {.importer = gpu_begin(reading, &nsight_report_format),
                                   .schema = schema};
    builder_cover_time(reading->builder, 0); // nsys counts from the start of its session
    int64_t bytes = csv_read(reading->stream, delimiter, *schema, read_row, &reader);
    if (gpu_end(&reader.importer, bytes)) {
        return true;
    }
    if (reader.is_other_report) {
        return error_set(reading->refusal, NSIGHT_OTHER_REPORT);
    }
    if (!reader.row) {
        return error_set(reading->refusal, "is a report of `nsys stats` without rows.");
    }
    return gpu_refuse(reading,
                      reader.first_fault.message[0]
                          ? reader.first_fault.message
                          : "has no usable row: its rows lack fields or names, or their times "
                            "are impossible.");
}

const struct format nsight_report_format = {
    .name = "Nsight Systems report",
    .remedies[EVIDENCE_DEVICE_TIME] = "Give nsys profile --trace=cuda.",
    .output_names = {"cuda_", "nvtx_", "osrt_"},
    .is_report = true,
    .has_own_clock = true,
};
