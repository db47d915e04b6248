// The spans of a rocpd database: calls and ranges on the host, kernels and copies on devices.
#include "read/database/rocpd.h"

#define STRING_TABLE "rocpd_string"

// Every table of spans is asked for these first.
#define SPAN_COLUMNS "start", "end", "pid", "event_id"

enum span_column {
    START,
    END,
    PROCESS,
    EVENT,
    OWN, // the first of a table's own
};

struct span_reader {
    struct rocpd *rocpd;
    struct map labels; // by the name's id and the category
};

static bool has_times(struct rocpd *reader, const struct cell *row) {
    return gpu_check_times(reader->importer, cell_integer(row[START]), cell_integer(row[END]));
}

static void add_span(struct rocpd *reader, const struct cell *row, struct rocpd_owner owner,
                     uint32_t label, struct rocpd_event event) {
    if (reader->importer->wants_arguments) {
        rocpd_add_arguments(reader, event);
    }
    gpu_add_span(reader->importer, owner.track, label, row[START].integer, row[END].integer,
                 gpu_correlation(owner.process, event.correlation));
}

enum region_column {
    REGION_THREAD = OWN,
    REGION_NAME,
};

static void read_region(void *context, const struct cell *row) {
    struct span_reader *reader = context;
    struct rocpd *rocpd = reader->rocpd;
    if (!has_times(rocpd, row)) {
        return;
    }
    struct rocpd_event event = rocpd_event(rocpd, row[EVENT]);
    struct rocpd_category category = rocpd->categories.items[event.category];
    uint32_t *label =
        map_at(&reader->labels, (uint64_t)cell_integer(row[REGION_NAME]), event.category);
    if (category.kind == SPAN_ANNOTATION) {
        *label =
            gpu_range_label(rocpd->importer, event.message != EMPTY_STRING
                                                 ? strings_text(&rocpd->texts, event.message)
                                                 : tables_string(rocpd->tables, row[REGION_NAME]));
    } else if (*label == NO_INDEX) {
        *label = gpu_label(rocpd->importer, tables_string(rocpd->tables, row[REGION_NAME]),
                           strings_text(&rocpd->texts, category.name).bytes, category.kind);
    }
    // When only ranges are traced, a kernel has its range's id, but the range is not its launch.
    event.correlation = category.kind == SPAN_ANNOTATION ? UNKNOWN : event.correlation;
    add_span(rocpd, row, rocpd_thread(rocpd, row[PROCESS], row[REGION_THREAD]), *label, event);
}

enum work_column {
    WORK_STREAM = OWN,
    WORK_QUEUE,
    WORK_NAME,
    WORK_AGENT,

    DISPATCH_GRID,
    DISPATCH_WORKGROUP = DISPATCH_GRID + 3,
    DISPATCH_LDS = DISPATCH_WORKGROUP + 3,
    DISPATCH_SCRATCH,

    COPY_DESTINATION = WORK_AGENT + 1,
    COPY_SIZE,
};

static uint32_t find_stream(struct rocpd *reader, const struct cell *row, struct rocpd_owner owner,
                            int64_t device) {
    struct gpu_place place = {owner.machine, device, owner.pid, cell_integer(row[WORK_STREAM])};
    return gpu_stream_or_queue(reader->importer, place, cell_integer(row[WORK_QUEUE]));
}

static void read_dispatch(void *context, const struct cell *row) {
    struct rocpd *reader = context;
    if (!has_times(reader, row)) {
        return;
    }
    struct rocpd_kernel kernel = rocpd_kernel(reader, row[WORK_NAME]);
    struct rocpd_owner owner = rocpd_process(reader, row[PROCESS]);
    int64_t device = rocpd_gpu(reader, row[WORK_AGENT]);
    owner.track = find_stream(reader, row, owner, device);
    *map_at(&reader->stream_gpus, owner.process, (uint64_t)cell_integer(row[WORK_STREAM])) =
        device == UNKNOWN ? NO_INDEX : (uint32_t)device;
    if (reader->importer->wants_arguments) {
        gpu_add_string(reader->importer, "full name", kernel.name.full);
        tables_add_triple(reader->tables, "grid", &row[DISPATCH_GRID]);
        tables_add_triple(reader->tables, "workgroup", &row[DISPATCH_WORKGROUP]);
        tables_add_argument(reader->tables, "LDS bytes", row[DISPATCH_LDS]);
        tables_add_argument(reader->tables, "scratch bytes", row[DISPATCH_SCRATCH]);
        gpu_add_integer(reader->importer, "VGPRs", kernel.vector_registers);
        gpu_add_integer(reader->importer, "SGPRs", kernel.scalar_registers);
    }
    add_span(reader, row, owner, kernel.name.label, rocpd_event(reader, row[EVENT]));
}

// A copy between two GPUs is the sender's work. rocprof-sys can give a copy from a device no GPU at
// either end, and it is then that of the GPU which ran the stream's kernels.
static int64_t find_copying_gpu(struct rocpd *reader, const struct cell *row, uint32_t process) {
    int64_t device = rocpd_gpu(reader, row[WORK_AGENT]);
    device = device != UNKNOWN ? device : rocpd_gpu(reader, row[COPY_DESTINATION]);
    uint32_t usual =
        map_get(&reader->stream_gpus, process, (uint64_t)cell_integer(row[WORK_STREAM]));
    return device != UNKNOWN || usual == NO_INDEX ? device : usual;
}

static void read_copy(void *context, const struct cell *row) {
    struct rocpd *reader = context;
    if (!has_times(reader, row)) {
        return;
    }
    struct rocpd_owner owner = rocpd_process(reader, row[PROCESS]);
    struct rocpd_event event = rocpd_event(reader, row[EVENT]);
    struct text name = tables_string(reader->tables, row[WORK_NAME]);
    tables_add_argument(reader->tables, "bytes", row[COPY_SIZE]);
    if (text_ends_with(name, TEXT("HOST_TO_HOST"))) {
        owner.track = gpu_lane(reader->importer, owner.process, "copies", 0);
        event.correlation = UNKNOWN;
        add_span(reader, row, owner, gpu_label(reader->importer, name, "memcpy", SPAN_PLAIN),
                 event);
    } else {
        owner.track = find_stream(reader, row, owner, find_copying_gpu(reader, row, owner.process));
        add_span(reader, row, owner, gpu_label(reader->importer, name, "gpu_memcpy", SPAN_COPY),
                 event);
    }
}

static void read_dispatches(struct rocpd *reader) {
    const char *columns[] = {SPAN_COLUMNS,          "stream_id",        "queue_id",
                             "kernel_id",           "agent_id",         "grid_size_x",
                             "grid_size_y",         "grid_size_z",      "workgroup_size_x",
                             "workgroup_size_y",    "workgroup_size_z", "group_segment_size",
                             "private_segment_size"};
    size_t count = reader->importer->wants_arguments ? COUNT_OF(columns) : DISPATCH_GRID;
    tables_scan(reader->tables, (struct table_scan){rocpd_table(reader, "kernel_dispatch"), columns,
                                                    count, read_dispatch, reader});
}

static void refuse_version(void *context, const struct cell *row) {
    const struct rocpd *reader = context;
    struct text version = cell_text(row[1]);
    if (text_is(cell_text(row[0]), "schema_version")) {
        error_set(reader->importer->reading->refusal,
                  "is a rocpd database of schema version %.*s, whose layout weft does not know; "
                  "record with `rocprofv3 --kernel-trace --output-format csv` instead.",
                  (int)smaller((int64_t)version.length, 20), version.bytes);
    }
}

// From version 4 of the schema, spans refer to their times and do not hold them.
static bool has_known_layout(struct rocpd *reader) {
    static const char *const stems[] = {"region", "kernel_dispatch", "memory_copy"};
    static const char *const metadata[] = {"tag", "value"};
    struct database *database = reader->tables->database;
    bool is_known = true;
    for (size_t index = 0; index < COUNT_OF(stems); index++) {
        const char *table = rocpd_table(reader, stems[index]);
        if (database_has_rows(database, table) && !database_has_column(database, table, "start")) {
            gpu_report(reader->importer, ISSUE_UNREAD_TABLE);
            is_known = false;
        }
    }
    if (!is_known) {
        ROCPD_SCAN(reader, "metadata", metadata, refuse_version, reader);
    }
    return is_known;
}

static void read_set(struct tables *tables, const char *suffix) {
    static const char *const regions[] = {SPAN_COLUMNS, "tid", "name_id"};
    static const char *const copies[] = {SPAN_COLUMNS,   "stream_id",    "queue_id", "name_id",
                                         "src_agent_id", "dst_agent_id", "size"};
    struct rocpd reader = {tables, &tables->importer, suffix};
    if (!has_known_layout(&reader)) {
        return;
    }
    rocpd_load_definitions(&reader);
    struct span_reader region_reader = {&reader};
    ROCPD_SCAN(&reader, "region", regions, read_region, &region_reader);
    read_dispatches(&reader);
    ROCPD_SCAN(&reader, "memory_copy", copies, read_copy, &reader);
    rocpd_read_samples(&reader);
    if (database_has_rows(tables->database, rocpd_table(&reader, "memory_allocate"))) {
        gpu_report(reader.importer, ISSUE_UNUSED_SECTION);
    }
    strings_free(&reader.texts);
    array_free(reader.events);
    array_free(reader.arguments);
}

// The suffix of the set whose strings this table holds, or NULL.
static const char *suffix_of(struct database *database, const char *table) {
    bool is_strings =
        text_starts_with(text_of(table), TEXT(STRING_TABLE)) && database_has_table(database, table);
    return is_strings ? table + strlen(STRING_TABLE) : NULL;
}

bool rocpd_recognises(struct database *database) {
    const struct database_facts *facts = database_facts(database);
    for (size_t index = 0; index < facts->tables.count; index++) {
        if (suffix_of(database, facts->tables.items[index])) {
            return !rocpd_is_legacy(database);
        }
    }
    return false;
}

bool rocpd_is_legacy(struct database *database) {
    return database_has_table(database, "rocpd_op");
}

void rocpd_read(struct tables *tables) {
    const struct database_facts *facts = database_facts(tables->database);
    for (size_t index = 0; index < facts->tables.count; index++) {
        const char *suffix = suffix_of(tables->database, facts->tables.items[index]);
        if (suffix) {
            read_set(tables, suffix);
        }
    }
}

const struct format rocpd_format = {
    .name = "rocpd database",
    .remedies[EVIDENCE_DEVICE_TIME] = "Give rocprofv3 --kernel-trace.",
    .output_names = {"results"},
    .is_session = true,
    .is_database = true,
};
