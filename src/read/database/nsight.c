// The export as a whole: its clock, its devices, and the names of its processes and threads.
#include "read/database/nsight.h"

#include "base/decimal.h"

bool nsight_recognises(struct database *database) {
    return database_has_table(database, "StringIds");
}

struct nsight_thread nsight_thread(struct nsight *reader, int64_t global_id) {
    uint32_t *index = map_at(&reader->threads, (uint64_t)global_id, 0);
    if (*index == NO_INDEX) {
        *index = (uint32_t)reader->thread_list.count;
        uint32_t process =
            gpu_process(reader->feed, nsight_machine(reader, global_id), nsight_pid(global_id));
        int64_t tid = global_id == UNKNOWN ? UNKNOWN : global_id & 0xFFFFFF;
        array_push(
            reader->thread_list,
            (struct nsight_thread){global_id, process, gpu_thread(reader->feed, process, tid)});
    }
    return reader->thread_list.items[*index];
}

// CUDA_VISIBLE_DEVICES lets each process call another GPU its device 0.
static void map_device(void *context, const struct cell *row) {
    struct nsight *reader = context;
    if (cell_integer(row[2]) >= 0) {
        *map_at(&reader->devices, (uint64_t)cell_integer(row[0]), (uint64_t)cell_integer(row[1])) =
            (uint32_t)row[2].integer;
    }
}

static void name_device(void *context, const struct cell *row) {
    struct nsight *reader = context;
    uint32_t machine = nsight_machine(reader, cell_integer(row[0]));
    uint32_t device = gpu_device(reader->feed, machine, cell_integer(row[1]));
    builder_process_naming(reader->feed->builder, device)->device_model =
        gpu_string(reader->feed, cell_text(row[2]));
}

// The tables of names list all that ran on the machine, which is none of a report's business.
static void name_thread(void *context, const struct cell *row) {
    struct nsight *reader = context;
    uint32_t index = map_get(&reader->threads, (uint64_t)cell_integer(row[0]), 0);
    if (index == NO_INDEX) {
        return;
    }
    struct naming *naming =
        builder_track_naming(reader->feed->builder, reader->thread_list.items[index].track);
    if (naming->name == EMPTY_STRING) {
        naming->name = gpu_string(reader->feed, tables_string(reader->tables, row[1]));
    }
}

static void name_process(void *context, const struct cell *row) {
    struct nsight *reader = context;
    int64_t global_id = cell_integer(row[0]);
    uint32_t index = map_get(&reader->threads, (uint64_t)global_id, 0);
    if (index != NO_INDEX) {
        gpu_name_process(reader->feed, reader->thread_list.items[index].process, cell_text(row[1]),
                         nsight_pid(global_id));
    }
}

static void name_everything(struct nsight *reader) {
    static const char *const devices[] = {"vmId", "id", "name"};
    static const char *const threads[] = {"globalTid", "nameId"};
    static const char *const processes[] = {"globalPid", "name"};
    TABLES_SCAN(reader->tables, "TARGET_INFO_GPU", devices, name_device, reader);
    TABLES_SCAN(reader->tables, "ThreadNames", threads, name_thread, reader);
    for (size_t index = reader->thread_list.count; index-- > 0;) {
        nsight_thread(reader, reader->thread_list.items[index].global_id & ~INT64_C(0xFFFFFF));
    }
    TABLES_SCAN(reader->tables, "PROCESSES", processes, name_process, reader);
}

static void set_clock(void *context, const struct cell *row) {
    struct gpu_feed *feed = context;
    // With --ts-normalize the times are Unix times already, and no session lasts for decades.
    int64_t start_ns = cell_integer(row[0]);
    bool is_normalised = start_ns > 0 && builder_first_time(feed->builder) > start_ns / 2;
    if (!builder_set_clock_base(feed->builder, is_normalised ? 0 : start_ns)) {
        gpu_report(feed, ISSUE_MALFORMED_METADATA);
    }
}

static bool holds_events(struct database *database, const char *table) {
    return database_has_rows(database, table) &&
           (database_has_column(database, table, "start") ||
            database_has_column(database, table, "timestamp"));
}

// A later release may add a version to a table's name, as in NVTX_EVENTS_V2. Beside rows under the
// plain name it could hold the same events again, and is left unread.
bool nsight_is_table(const struct nsight *reader, const char *table, const char *plain_name) {
    if (!text_starts_with(text_of(table), text_of(plain_name))) {
        return false;
    }
    struct text suffix = text_of(table + strlen(plain_name));
    uint64_t version;
    return suffix.length == 0 ||
           ((text_starts_with(suffix, TEXT("_V")) || text_starts_with(suffix, TEXT("_v"))) &&
            decimal_parse_unsigned(text_from(suffix, strlen("_V")), &version) &&
            !database_has_rows(reader->tables->database, plain_name));
}

// Whether figures that weft gives are too low without the table.
static bool holds_work(struct database *database, const char *table) {
    struct text name = text_of(table);
    return database_has_column(database, table, "end") &&
           (text_starts_with(name, TEXT("NVTX_")) || text_find(name, TEXT("WORKLOAD")) ||
            (text_starts_with(name, TEXT("CUPTI_ACTIVITY_KIND_")) &&
             database_has_column(database, table, "streamId")));
}

static void read_table(struct nsight *reader, const char *table) {
    struct database *database = reader->tables->database;
    bool is_metadata = text_starts_with(text_of(table), TEXT("ENUM_")) ||
                       strcmp(table, "DIAGNOSTIC_EVENT") == 0 ||
                       strcmp(table, NSIGHT_EVENT_RECORDS) == 0;
    if (!is_metadata && !nsight_read_device_table(reader, table) &&
        !nsight_read_host_table(reader, table) && holds_events(database, table)) {
        gpu_report(reader->feed,
                   holds_work(database, table) ? ISSUE_UNREAD_TABLE : ISSUE_UNUSED_SECTION);
    }
}

void nsight_read(struct tables *tables) {
    static const char *const devices[] = {"pid", "cudaId", "gpuId"};
    static const char *const session[] = {"utcEpochNs"};
    struct nsight reader = {tables, &tables->feed};
    tables_load_strings(tables, "StringIds", "value");
    TABLES_SCAN(tables, "TARGET_INFO_CUDA_DEVICE", devices, map_device, &reader);
    // Of two spans with the same times the first is the parent, and a range encloses calls.
    const struct database_facts *facts = database_facts(tables->database);
    for (size_t index = 0; index < facts->tables.count; index++) {
        if (nsight_is_table(&reader, facts->tables.items[index], NSIGHT_RANGES)) {
            nsight_read_ranges(&reader, facts->tables.items[index]);
        }
    }
    // Syncs come last, since the work shows which device they are on.
    for (int pass = 0; pass < 2; pass++) {
        for (size_t index = 0; index < facts->tables.count; index++) {
            const char *table = facts->tables.items[index];
            if (!nsight_is_table(&reader, table, NSIGHT_RANGES) &&
                nsight_is_table(&reader, table, NSIGHT_SYNCS) == (pass == 1)) {
                read_table(&reader, table);
            }
        }
    }
    name_everything(&reader);
    TABLES_SCAN(tables, "TARGET_INFO_SESSION_START_TIME", session, set_clock, reader.feed);
    map_free(&reader.threads);
    array_free(reader.thread_list);
    map_free(&reader.devices);
    map_free(&reader.contexts);
}
