// The host's side of an Nsight Systems export: calls into libraries.
#include "read/database/nsight.h"
#include "read/gpu/names.h"

enum call_column {
    CALL_START,
    CALL_END,
    CALL_THREAD,
    CALL_NAME,
    CALL_CORRELATION,
    CALL_CLASS,
    CALL_RESULT,
};

#define CLASS_DRIVER 1

struct call_table {
    const char *name;
    const char *category;
    enum span_kind kind;
    bool has_lane; // its spans do not nest with the thread's own
};

static const struct call_table call_tables[] = {
    {"CUPTI_ACTIVITY_KIND_RUNTIME", "cuda_runtime", SPAN_RUNTIME_CALL},
    {"OSRT_API", "os_runtime"},
    {"PROFILER_OVERHEAD", "overhead", .has_lane = true},
    {"CUPTI_ACTIVITY_KIND_OVERHEAD", "overhead", .has_lane = true},
};

struct call_reader {
    struct nsight *nsight;
    struct call_table table;
    struct map labels; // by string id and class
};

static uint32_t call_label(struct call_reader *reader, const struct cell *row) {
    bool is_cuda = reader->table.kind == SPAN_RUNTIME_CALL;
    bool is_driver = is_cuda && cell_integer(row[CALL_CLASS]) == CLASS_DRIVER;
    uint32_t *label = map_at(&reader->labels, (uint64_t)cell_integer(row[CALL_NAME]), is_driver);
    if (*label == NO_INDEX || row[CALL_NAME].type != CELL_INTEGER) {
        struct text name = tables_string(reader->nsight->tables, row[CALL_NAME]);
        *label = gpu_label(reader->nsight->importer, is_cuda ? unversioned_call_name(name) : name,
                           is_driver ? "cuda_driver" : reader->table.category, reader->table.kind);
    }
    return *label;
}

static void read_call(void *context, const struct cell *row) {
    struct call_reader *reader = context;
    struct gpu_importer *importer = reader->nsight->importer;
    int64_t start_ns = cell_integer(row[CALL_START]);
    int64_t end_ns = cell_integer(row[CALL_END]);
    if (!gpu_check_times(importer, start_ns, end_ns)) {
        return;
    }
    struct nsight_thread thread = nsight_thread(reader->nsight, cell_integer(row[CALL_THREAD]));
    if (reader->table.has_lane) {
        thread.track =
            gpu_lane(importer, thread.process, reader->table.category, thread.global_id & 0xFFFFFF);
    }
    int64_t correlation = cell_integer(row[CALL_CORRELATION]);
    if (importer->wants_arguments) {
        gpu_add_integer(importer, "correlation", correlation);
        gpu_add_integer(importer, "return value", cell_integer(row[CALL_RESULT]));
    }
    gpu_add_span(importer, thread.track, call_label(reader, row), start_ns, end_ns,
                 gpu_correlation(thread.process, correlation));
}

// Each library that can be traced, such as cuBLAS or MPI, has a table of this shape.
static bool holds_calls(struct database *database, const char *table) {
    return database_has_column(database, table, "globalTid") &&
           database_has_column(database, table, "start") &&
           database_has_column(database, table, "end") &&
           (database_has_column(database, table, "nameId") ||
            (text_starts_with(text_of(table), TEXT("MPI_")) &&
             database_has_column(database, table, "textId")));
}

bool nsight_read_host_table(struct nsight *nsight, const char *table) {
    struct database *database = nsight->tables->database;
    struct call_reader reader = {nsight, {.category = table}};
    for (size_t index = 0; index < COUNT_OF(call_tables); index++) {
        if (nsight_is_table(nsight, table, call_tables[index].name)) {
            reader.table = call_tables[index];
        }
    }
    // Tables of graphics work have that shape too, but their times are the device's.
    if (!reader.table.name &&
        (text_find(text_of(table), TEXT("WORKLOAD")) || !holds_calls(database, table))) {
        return false;
    }
    bool is_cuda = reader.table.kind == SPAN_RUNTIME_CALL;
    const char *columns[] = {
        [CALL_START] = "start",
        [CALL_END] = "end",
        [CALL_THREAD] = "globalTid",
        [CALL_NAME] = database_has_column(database, table, "nameId") ? "nameId" : "textId",
        [CALL_CORRELATION] = is_cuda ? "correlationId" : NULL,
        [CALL_CLASS] = is_cuda ? "eventClass" : NULL,
        [CALL_RESULT] = tables_column_for(nsight->tables, "return value", "returnValue"),
    };
    TABLES_SCAN(nsight->tables, table, columns, read_call, &reader);
    return true;
}
