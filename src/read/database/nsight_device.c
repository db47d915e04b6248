// The device's side of an Nsight Systems export. What has no name in the file is named as PyTorch
// names it, so that traces from the two can be compared.
#include <stdio.h>

#include "base/sort.h"
#include "read/database/nsight.h"

enum column {
    START,
    END,
    DEVICE,
    STREAM,
    CORRELATION,
    PROCESS,
    CONTEXT,
    NAMING, // the columns that decide the name
    NAMING_COUNT = 3,
    GRID = NAMING + NAMING_COUNT,
    BLOCK = GRID + 3,
    FULL_NAME = BLOCK + 3,
    ARGUMENTS,
    MAX_ARGUMENTS = 6,
    COLUMN_COUNT = ARGUMENTS + MAX_ARGUMENTS,
};

// CUPTI's mark for a stream or an event that does not apply.
#define NOT_APPLICABLE INT64_C(0xFFFFFFFF)

// A call of cudaEventRecord. An event may be recorded again, so a wait is for its latest record.
struct event_record {
    int64_t process, event, correlation, stream;
};

struct device_reader {
    struct nsight *nsight;
    const struct device_table *table;
    struct map labels, full_names;
    ARRAY(struct event_record) records; // in the order of their members
};

struct device_table {
    const char *name;
    // Rows with the same key have the same label.
    uint64_t (*key)(const struct cell *row);
    uint32_t (*label)(struct device_reader *reader, const struct cell *row);
    const char *naming[NAMING_COUNT];
    struct {
        const char *key, *column;
    } arguments[MAX_ARGUMENTS];
};

static int64_t id_in(struct cell cell) {
    return cell_integer(cell) == NOT_APPLICABLE || cell_integer(cell) < 0 ? UNKNOWN : cell.integer;
}

static uint64_t first_id(const struct cell *row) {
    return (uint64_t)cell_integer(row[NAMING]);
}

static uint64_t small_codes(const struct cell *row) {
    uint64_t key = 0;
    for (size_t index = NAMING; index < NAMING + NAMING_COUNT; index++) {
        key = key << 16 | (uint16_t)(row[index].type == CELL_INTEGER ? row[index].integer : -1);
    }
    return key;
}

// Kernels of different namespaces may share a short name.
static uint64_t kernel_key(const struct cell *row) {
    return map_pack((uint32_t)cell_integer(row[NAMING]), (uint32_t)cell_integer(row[FULL_NAME]));
}

static uint32_t kernel_label(struct device_reader *reader, const struct cell *row) {
    struct text name = tables_string(reader->nsight->tables, row[NAMING]);
    bool is_short = cell_integer(row[FULL_NAME]) != cell_integer(row[NAMING]);
    return gpu_kernel_label(reader->nsight->feed, name,
                            is_short ? tables_string(reader->nsight->tables, row[FULL_NAME])
                                     : name);
}

static uint32_t graph_label(struct device_reader *reader, const struct cell *row) {
    char name[48];
    snprintf(name, sizeof name, row[NAMING].type == CELL_INTEGER ? "CUDA graph %lld" : "CUDA graph",
             (long long)cell_integer(row[NAMING]));
    return gpu_label(reader->nsight->feed, text_of(name), "cuda_graph", SPAN_KERNEL);
}

static const char *spell(const char *const *words, size_t count, struct cell code) {
    return (uint64_t)cell_integer(code) < count ? words[code.integer] : "Unknown";
}

static const char *memory_kind(struct cell code) {
    static const char *const kinds[] = {"Pageable", "Pinned",        "Device",        "Array",
                                        "Managed",  "Device Static", "Managed Static"};
    return spell(kinds, COUNT_OF(kinds), code);
}

static uint32_t copy_label(struct device_reader *reader, const struct cell *row) {
    static const char *const directions[] = {
        "Unknown", "HtoD", "DtoH", "HtoA", "AtoH",         "AtoA",         "AtoD",
        "DtoA",    "DtoD", "HtoH", "PtoP", "Unified HtoD", "Unified DtoH", "Unified DtoD"};
    char name[80];
    snprintf(name, sizeof name, "Memcpy %s (%s -> %s)",
             spell(directions, COUNT_OF(directions), row[NAMING]), memory_kind(row[NAMING + 1]),
             memory_kind(row[NAMING + 2]));
    return gpu_label(reader->nsight->feed, text_of(name), "gpu_memcpy", SPAN_COPY);
}

static uint32_t memset_label(struct device_reader *reader, const struct cell *row) {
    char name[48];
    snprintf(name, sizeof name, "Memset (%s)", memory_kind(row[NAMING]));
    return gpu_label(reader->nsight->feed, text_of(name), "gpu_memset", SPAN_MEMSET);
}

// In some releases syncType disagrees with the file's own table of its values, and calls
// cudaStreamSynchronize a wait for an event. What a row refers to tells its kind in all of them.
static uint64_t sync_kind(const struct cell *row) {
    return (id_in(row[STREAM]) != UNKNOWN ? 2U : 0U) | (id_in(row[NAMING]) != UNKNOWN ? 1U : 0U);
}

static uint32_t sync_label(struct device_reader *reader, const struct cell *row) {
    static const char *const names[] = {"Context Sync", "Event Sync", "Stream Sync",
                                        "Stream Wait Event"};
    return gpu_label(reader->nsight->feed, text_of(names[sync_kind(row)]), "cuda_sync",
                     SPAN_DEVICE_MARKER);
}

static const struct device_table device_tables[] = {
    {"CUPTI_ACTIVITY_KIND_KERNEL",
     kernel_key,
     kernel_label,
     {"shortName"},
     {{"registers per thread", "registersPerThread"},
      {"static shared memory", "staticSharedMemory"},
      {"dynamic shared memory", "dynamicSharedMemory"},
      {"context", "contextId"},
      {"graph id", "graphId"},
      {"graph node id", "graphNodeId"}}},
    {"CUPTI_ACTIVITY_KIND_MEMCPY",
     small_codes,
     copy_label,
     {"copyKind", "srcKind", "dstKind"},
     {{"bytes", "bytes"}, {"source device", "srcDeviceId"}, {"destination device", "dstDeviceId"}}},
    {"CUPTI_ACTIVITY_KIND_MEMSET",
     small_codes,
     memset_label,
     {"memKind"},
     {{"bytes", "bytes"}, {"value", "value"}}},
    {"CUPTI_ACTIVITY_KIND_GRAPH_TRACE",
     first_id,
     graph_label,
     {"graphId"},
     {{"graph id", "graphId"}, {"graph exec id", "graphExecId"}}},
    {NSIGHT_SYNCS, sync_kind, sync_label, {"eventId"}},
};

static bool record_precedes(const void *left_item, const void *right_item) {
    const struct event_record *left = left_item, *right = right_item;
    return left->process != right->process ? left->process < right->process
           : left->event != right->event   ? left->event < right->event
                                           : left->correlation < right->correlation;
}

static void add_record(void *context, const struct cell *row) {
    struct device_reader *reader = context;
    array_push(reader->records, (struct event_record){.process = cell_integer(row[0]),
                                                      .event = cell_integer(row[1]),
                                                      .correlation = cell_integer(row[2]),
                                                      .stream = id_in(row[3])});
}

// Under the keys that PyTorch gives them.
static void add_wait_arguments(struct device_reader *reader, const struct cell *row) {
    struct gpu_feed *feed = reader->nsight->feed;
    struct event_record wait = {.process = cell_integer(row[PROCESS]),
                                .event = id_in(row[NAMING]),
                                .correlation = cell_integer(row[CORRELATION])};
    gpu_add_integer(feed, "stream", id_in(row[STREAM]));
    gpu_add_integer(feed, "wait_on_cuda_event_id", wait.event);
    size_t low = 0;
    for (size_t high = reader->records.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (record_precedes(&reader->records.items[middle], &wait)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const struct event_record *record = low > 0 ? &reader->records.items[low - 1] : NULL;
    if (record && record->process == wait.process && record->event == wait.event) {
        gpu_add_integer(feed, "wait_on_stream", record->stream);
        gpu_add_integer(feed, "wait_on_cuda_event_record_corr_id", record->correlation);
    }
}

static void add_arguments(struct device_reader *reader, const struct cell *row) {
    struct tables *tables = reader->nsight->tables;
    if (row[FULL_NAME].type == CELL_INTEGER && gpu_wants(&tables->feed, "full name")) {
        string_id *name = map_at(&reader->full_names, (uint64_t)row[FULL_NAME].integer, 0);
        if (*name == NO_INDEX) {
            *name = gpu_string(&tables->feed, tables_string(tables, row[FULL_NAME]));
        }
        gpu_add_string(&tables->feed, "full name", *name);
    }
    tables_add_triple(tables, "grid", &row[GRID]);
    tables_add_triple(tables, "block", &row[BLOCK]);
    for (size_t index = 0; index < MAX_ARGUMENTS; index++) {
        tables_add_argument(tables, reader->table->arguments[index].key, row[ARGUMENTS + index]);
    }
    if (reader->table->label == sync_label) {
        add_wait_arguments(reader, row);
    }
    tables_add_argument(tables, "correlation", row[CORRELATION]);
}

// Some releases put every sync on device 0. Its context is that of work on the right device.
static int64_t find_device(const struct device_reader *reader, const struct cell *row) {
    int64_t device = cell_integer(row[DEVICE]);
    if (id_in(row[CONTEXT]) == UNKNOWN || id_in(row[DEVICE]) == UNKNOWN) {
        return device;
    }
    uint32_t *known = map_at(&reader->nsight->contexts, (uint64_t)cell_integer(row[PROCESS]),
                             (uint64_t)row[CONTEXT].integer);
    if (reader->table->label != sync_label) {
        *known = (uint32_t)device;
        return device;
    }
    return *known == NO_INDEX ? device : *known;
}

static uint32_t find_stream(const struct device_reader *reader, const struct cell *row) {
    struct nsight *nsight = reader->nsight;
    int64_t global_id = cell_integer(row[PROCESS]);
    struct gpu_place place = {nsight_machine(nsight, global_id), find_device(reader, row),
                              nsight_pid(global_id), id_in(row[STREAM])};
    uint32_t physical = map_get(&nsight->devices, (uint64_t)place.pid, (uint64_t)place.device);
    place.device = physical == NO_INDEX ? place.device : physical;
    return gpu_stream(nsight->feed, place);
}

static void read_row(void *context, const struct cell *row) {
    struct device_reader *reader = context;
    struct nsight *nsight = reader->nsight;
    int64_t start_ns = cell_integer(row[START]);
    int64_t end_ns = cell_integer(row[END]);
    if (!gpu_check_times(nsight->feed, start_ns, end_ns)) {
        return;
    }
    uint32_t *label = map_at(&reader->labels, reader->table->key(row), 0);
    if (*label == NO_INDEX || row[NAMING].type == CELL_TEXT) {
        *label = reader->table->label(reader, row);
    }
    if (nsight->feed->wants_arguments) {
        add_arguments(reader, row);
    }
    uint32_t process = nsight_thread(nsight, cell_integer(row[PROCESS])).process;
    gpu_add_span(nsight->feed, find_stream(reader, row), *label, start_ns, end_ns,
                 gpu_correlation(process, cell_integer(row[CORRELATION])));
}

static void read_table(struct nsight *nsight, const struct device_table *table, const char *name) {
    static const char *const records[] = {"globalPid", "eventId", "correlationId", "streamId"};
    static const char *const shape[] = {"gridX", "gridY", "gridZ", "blockX", "blockY", "blockZ"};
    struct tables *tables = nsight->tables;
    const char *columns[COLUMN_COUNT] = {[START] = "start",
                                         [END] = "end",
                                         [DEVICE] = "deviceId",
                                         [STREAM] = "streamId",
                                         [CORRELATION] = "correlationId",
                                         [PROCESS] = "globalPid",
                                         [CONTEXT] = "contextId",
                                         [FULL_NAME] = "demangledName"};
    memcpy(&columns[NAMING], table->naming, sizeof table->naming);
    if (table->label == kernel_label && !database_has_column(tables->database, name, "shortName")) {
        columns[NAMING] = "demangledName";
    }
    for (size_t index = 0; index < COUNT_OF(shape); index++) {
        columns[GRID + index] =
            tables_column_for(tables, GRID + index < BLOCK ? "grid" : "block", shape[index]);
    }
    for (size_t index = 0; index < MAX_ARGUMENTS && table->arguments[index].key; index++) {
        columns[ARGUMENTS + index] =
            tables_column_for(tables, table->arguments[index].key, table->arguments[index].column);
    }
    struct device_reader reader = {nsight, table};
    if (table->label == sync_label && nsight->feed->wants_arguments) {
        TABLES_SCAN(tables, NSIGHT_EVENT_RECORDS, records, add_record, &reader);
        array_sort(reader.records, record_precedes);
    }
    TABLES_SCAN(tables, name, columns, read_row, &reader);
    array_free(reader.records);
    map_free(&reader.labels);
    map_free(&reader.full_names);
}

bool nsight_read_device_table(struct nsight *nsight, const char *table) {
    for (size_t index = 0; index < COUNT_OF(device_tables); index++) {
        if (nsight_is_table(nsight, table, device_tables[index].name)) {
            read_table(nsight, &device_tables[index], table);
            return true;
        }
    }
    return false;
}
