// SQLite files: tells Nsight Systems exports from rocpd databases, and explains those that give
// nothing.
#include "read/database/nsight.h"
#include "read/database/rocpd.h"
#include "read/refusal.h"

static const struct schema {
    const struct format *format;
    bool (*recognises)(struct database *database);
    void (*read)(struct tables *tables);
    const char *when_empty;
} schemas[] = {
    {&nsight_export_format, nsight_recognises, nsight_read,
     "is an Nsight Systems export without timed events; record with `nsys profile "
     "--trace=cuda,nvtx`."},
    {&rocpd_format, rocpd_recognises, rocpd_read,
     "is a rocpd database without timed events; record with `rocprofv3 --runtime-trace`."},
};

static bool read_schema(const struct reading *reading, struct database *database,
                        const struct schema *schema) {
    const struct database_facts *facts = database_facts(database);
    struct tables tables = {.importer = gpu_begin(reading, schema->format), .database = database};
    if (facts->is_cut) {
        builder_report(reading->builder, ISSUE_TRUNCATED_FILE, 1, facts->bytes);
    }
    if (facts->has_journal) {
        gpu_report(&tables.importer, ISSUE_UNFINISHED_RECORDING);
    }
    schema->read(&tables);
    tables_free_strings(&tables);
    if (gpu_end(&tables.importer, facts->bytes)) {
        return true;
    }
    const struct issue_type *loss = gravest_loss(builder_health(reading->builder));
    if (loss) {
        struct error why = *reading->refusal;
        if (!why.message[0]) {
            error_set(&why, "has no usable event (%s); copy or export it again.", loss->code);
        }
        return gpu_refuse(reading, why.message);
    }
    return error_set(reading->refusal, "%s", schema->when_empty);
}

// It names a table for each kind of event, and gives all of them these columns.
static bool is_of_first_rocprof(struct database *database) {
    const struct database_facts *facts = database_facts(database);
    for (size_t index = 0; index < facts->tables.count; index++) {
        if (database_has_column(database, facts->tables.items[index], "BeginNs") &&
            database_has_column(database, facts->tables.items[index], "EndNs")) {
            return true;
        }
    }
    return false;
}

static bool read_database(const struct reading *reading, struct database *database) {
    for (size_t index = 0; index < COUNT_OF(schemas); index++) {
        if (schemas[index].recognises(database)) {
            return read_schema(reading, database, &schemas[index]);
        }
    }
    if (is_of_first_rocprof(database)) {
        return error_set(reading->refusal, "is a database of rocprof 1" INSTEAD_OF_FIRST_ROCPROF);
    }
    if (rocpd_is_legacy(database)) {
        return error_set(reading->refusal,
                         "is a database of ROCm's older rpd tracer; convert it "
                         "with `rpd2tracing.py FILE.rpd FILE.json`, and give weft that.");
    }
    return error_set(reading->refusal, "is an SQLite database, but has the tables of neither "
                                       "Nsight Systems nor rocprofv3.");
}

static bool read_file(const struct reading *reading) {
    struct error error;
    struct database *database =
        database_open(reading->stream, reading->file, reading->options->scanning.jobs, &error);
    if (!database) {
        return gpu_refuse(reading, error.message);
    }
    bool has_events = read_database(reading, database);
    if (!has_events && database_facts(database)->is_cut) {
        gpu_refuse(reading, DATABASE_IS_CUT);
    } else if (!has_events && database_facts(database)->has_journal) {
        gpu_refuse(reading, "is an SQLite database with changes still in its journal; once its "
                            "writer has ended, merge them with `sqlite3 FILE vacuum`.");
    }
    database_close(database);
    return has_events;
}

const struct format database_format = {
    .recognises = database_has_signature,
    .read = read_file,
    .endings = {".sqlite"},
    .common_ending = ".db",
};
