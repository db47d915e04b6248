#include "read/csv/reports.h"

#include <inttypes.h>

#include "read/gpu/importer.h"
#include "read/texts.h"

enum rocprof_column {
    NAME,
    START,
    END,
    AGENT,
    REQUIRED_COUNT,
    QUEUE = REQUIRED_COUNT,
    STREAM,
    CORRELATION,
    GRID,
    WORKGROUP = GRID + 3,
    COUNTS = WORKGROUP + 3,
};

// The last two are what the first two counts were called in 2024.
static const char *const columns[] = {
    "Kernel_Name",      "Start_Timestamp",    "End_Timestamp",       "Agent_Id",
    "Queue_Id",         "Stream_Id",          "Correlation_Id",      "Grid_Size_X",
    "Grid_Size_Y",      "Grid_Size_Z",        "Workgroup_Size_X",    "Workgroup_Size_Y",
    "Workgroup_Size_Z", "LDS_Block_Size",     "Scratch_Size",        "VGPR_Count",
    "SGPR_Count",       "Group_Segment_Size", "Private_Segment_Size"};

static const char *const count_keys[] = {"LDS bytes", "scratch bytes", "VGPRs",
                                         "SGPRs",     "LDS bytes",     "scratch bytes"};

const struct csv_schema rocprof_kernel_trace = {
    .columns = columns, .count = COUNT_OF(columns), .required_count = REQUIRED_COUNT};

struct kernel_reader {
    struct gpu_importer importer;
    int64_t row_count;
    struct error first_fault;
};

static int64_t integer_in(struct text cell) {
    int64_t value;
    return csv_integer(cell, &value) == CSV_NUMBER_EXACT ? value : UNKNOWN;
}

static int64_t read_time(struct kernel_reader *reader, const struct csv_row *row,
                         enum rocprof_column column) {
    int64_t time_ns;
    struct text cell = row->cells[column];
    enum csv_number number = csv_integer(cell, &time_ns);
    if (number == CSV_NUMBER_EXACT) {
        return time_ns;
    }
    if (reader->first_fault.message[0]) {
        return UNKNOWN;
    }
    if (number == CSV_NUMBER_ROUNDED) {
        error_set(&reader->first_fault,
                  "has timestamps that lost digits, as in a spreadsheet (%.*s on line %" PRId64
                  "); use the file as rocprofv3 wrote it.",
                  (int)cell.length, cell.bytes, row->line);
    } else {
        error_set(&reader->first_fault,
                  "has no usable kernel: %s on line %" PRId64 " is not a number of nanoseconds.",
                  columns[column], row->line);
    }
    return UNKNOWN;
}

static void add_triple(struct gpu_importer *importer, const char *key, const struct text *cells) {
    gpu_add_triple(importer, key, integer_in(cells[0]), integer_in(cells[1]), integer_in(cells[2]));
}

static void add_arguments(struct gpu_importer *importer, const struct text *cells,
                          struct kernel_name name) {
    gpu_add_string(importer, "full name", name.full);
    add_triple(importer, "grid", &cells[GRID]);
    add_triple(importer, "workgroup", &cells[WORKGROUP]);
    for (size_t index = 0; index < COUNT_OF(count_keys); index++) {
        gpu_add_integer(importer, count_keys[index], integer_in(cells[COUNTS + index]));
    }
    gpu_add_integer(importer, "correlation", integer_in(cells[CORRELATION]));
}

static void read_kernel(void *context, const struct csv_row *row) {
    struct kernel_reader *reader = context;
    struct gpu_importer *importer = &reader->importer;
    importer->offset = row->offset;
    reader->row_count++;
    if (row->state != CSV_ROW_WHOLE) {
        gpu_report(importer, issue_of_bad_row(row));
        return;
    }
    if (row->cells[NAME].length == 0) { // such as a spreadsheet's row of totals
        gpu_report(importer, ISSUE_MALFORMED_EVENT);
        return;
    }
    int64_t start_ns = read_time(reader, row, START);
    int64_t end_ns = read_time(reader, row, END);
    if (!gpu_check_times(importer, start_ns, end_ns)) {
        return;
    }
    struct kernel_name name = gpu_kernel_name(importer, row->cells[NAME]);
    if (importer->wants_arguments) {
        add_arguments(importer, row->cells, name);
    }
    // An agent is "Agent 2", "GPU 2" or "2".
    struct gpu_place place = {.device = integer_in(after_last(row->cells[AGENT], ' ')),
                              .stream = integer_in(row->cells[STREAM])};
    gpu_add_span(importer, gpu_stream_or_queue(importer, place, integer_in(row->cells[QUEUE])),
                 name.label, start_ns, end_ns, NO_ID);
}

bool rocprof_csv_read(const struct reading *reading, char delimiter,
                      const struct csv_schema *schema) {
    struct kernel_reader reader = {gpu_begin(reading, &rocprof_kernels_format)};
    int64_t bytes = csv_read(reading->stream, delimiter, *schema, read_kernel, &reader);
    if (gpu_end(&reader.importer, bytes)) {
        return true;
    }
    if (reader.row_count == 0) {
        return error_set(reading->refusal, "is a kernel trace without kernels.");
    }
    return gpu_refuse(reading,
                      reader.first_fault.message[0]
                          ? reader.first_fault.message
                          : "has no usable kernel: its rows lack fields or names, or their times "
                            "are impossible.");
}

const struct format rocprof_kernels_format = {
    .name = "rocprofv3 kernel trace", .output_names = {"kernel_trace"}, .is_report = true};
