// The NVTX of an Nsight Systems export: ranges, marks, and the names of threads and domains.
#include "read/database/nsight.h"

enum range_column {
    RANGE_START,
    RANGE_END,
    RANGE_TYPE,
    RANGE_TEXT,
    RANGE_TEXT_ID,
    RANGE_THREAD,
    RANGE_END_THREAD,
    RANGE_DOMAIN,
    RANGE_PAYLOADS, // one column for each type that it may have
};

// Those with an "NVTXT" twin may also have been imported from a text file.
enum range_type {
    NVTX_CATEGORY_NAME = 33,
    NVTX_MARK = 34,
    NVTX_THREAD_NAME = 39,
    NVTX_PUSH_POP = 59,
    NVTX_START_END = 60,
    NVTXT_MARK = 65,
    NVTXT_PUSH_POP = 70,
    NVTXT_START_END = 71,
    NVTX_DOMAIN_CREATE = 75,
    NVTX_DOMAIN_DESTROY = 76,
};

static const char *const payload_columns[] = {"uint64Value", "int64Value", "doubleValue",
                                              "uint32Value", "int32Value", "floatValue",
                                              "jsonText"};

struct range_reader {
    struct nsight *nsight;
    struct map domain_names; // by process and domain
};

static struct text range_text(struct range_reader *reader, const struct cell *row) {
    return row[RANGE_TEXT].type == CELL_TEXT
               ? cell_text(row[RANGE_TEXT])
               : tables_string(reader->nsight->tables, row[RANGE_TEXT_ID]);
}

static uint32_t describe_range(struct range_reader *reader, const struct cell *row,
                               uint32_t process) {
    struct gpu_importer *importer = reader->nsight->importer;
    int64_t domain = cell_integer(row[RANGE_DOMAIN]);
    if (domain > 0) {
        string_id name = map_get(&reader->domain_names, process, (uint64_t)domain);
        if (name == NO_INDEX) {
            gpu_add_integer(importer, "domain", domain);
        } else {
            gpu_add_string(importer, "domain", name);
        }
    }
    for (size_t index = 0; importer->wants_arguments && index < COUNT_OF(payload_columns);
         index++) {
        tables_add_argument(reader->nsight->tables, "payload", row[RANGE_PAYLOADS + index]);
    }
    return gpu_range_label(importer, range_text(reader, row));
}

static void add_range(struct range_reader *reader, const struct cell *row,
                      struct nsight_thread thread) {
    struct gpu_importer *importer = reader->nsight->importer;
    int64_t start_ns = cell_integer(row[RANGE_START]);
    int64_t end_ns = cell_integer(row[RANGE_END]);
    bool is_open = row[RANGE_END].type == CELL_NULL;
    if (is_open ? !gpu_check_time(importer, start_ns)
                : !gpu_check_times(importer, start_ns, end_ns)) {
        return;
    }
    int64_t end_thread = cell_integer(row[RANGE_END_THREAD]);
    if (end_thread != UNKNOWN && end_thread != thread.global_id) {
        thread.track = gpu_lane(importer, thread.process, "ranges between threads", 0);
    }
    gpu_add_span(importer, thread.track, describe_range(reader, row, thread.process), start_ns,
                 end_ns, NO_ID);
}

static void read_range(void *context, const struct cell *row) {
    struct range_reader *reader = context;
    struct gpu_importer *importer = reader->nsight->importer;
    struct nsight_thread thread = nsight_thread(reader->nsight, cell_integer(row[RANGE_THREAD]));
    int64_t start_ns = cell_integer(row[RANGE_START]);
    switch (cell_integer(row[RANGE_TYPE])) {
    case UNKNOWN: // an export that was cut down to the columns that matter
    case NVTX_PUSH_POP:
    case NVTX_START_END:
    case NVTXT_PUSH_POP:
    case NVTXT_START_END:
        add_range(reader, row, thread);
        break;
    case NVTX_MARK:
    case NVTXT_MARK:
        if (gpu_check_time(importer, start_ns)) {
            gpu_add_instant(importer, thread.track, describe_range(reader, row, thread.process),
                            start_ns);
        }
        break;
    case NVTX_THREAD_NAME:
        builder_track_naming(importer->builder, thread.track)->name =
            gpu_string(importer, range_text(reader, row));
        break;
    case NVTX_DOMAIN_CREATE:
        *map_at(&reader->domain_names, thread.process, (uint64_t)cell_integer(row[RANGE_DOMAIN])) =
            gpu_string(importer, range_text(reader, row));
        break;
    case NVTX_CATEGORY_NAME:
    case NVTX_DOMAIN_DESTROY:
        break;
    default:
        gpu_report(importer, ISSUE_UNUSED_EVENT_KIND);
    }
}

void nsight_read_ranges(struct nsight *nsight, const char *table) {
    const char *columns[RANGE_PAYLOADS + COUNT_OF(payload_columns)] = {
        [RANGE_START] = "start",
        [RANGE_END] = "end",
        [RANGE_TYPE] = "eventType",
        [RANGE_TEXT] = "text",
        [RANGE_TEXT_ID] = "textId",
        [RANGE_THREAD] = "globalTid",
        [RANGE_END_THREAD] = "endGlobalTid",
        [RANGE_DOMAIN] = tables_column_for(nsight->tables, "domain", "domainId"),
    };
    for (size_t index = 0; index < COUNT_OF(payload_columns); index++) {
        columns[RANGE_PAYLOADS + index] =
            tables_column_for(nsight->tables, "payload", payload_columns[index]);
    }
    struct range_reader reader = {nsight};
    TABLES_SCAN(nsight->tables, table, columns, read_range, &reader);
}
