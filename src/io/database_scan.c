// Scans a table on several cores. Workers decode batches, which are ranges of row ids, each through
// a connection of its own, while one of them visits the batches of the round before. The batches do
// not depend on the number of workers, so neither does what a damaged table gives.
//
// Rows leave SQLite as the arguments of an aggregate function, which spares its machine a stop and
// a restart for each.
#include "base/parallel.h"
#include "io/database_connections.h"

enum {
    BATCH_ROWS = 4096,
    BATCHES_A_WORKER = 8, // in a round
    SMALLEST_ROW_BYTES = 4,
};

struct row_batch {
    const struct table_scanner *scanner;
    int64_t first_id, last_id;
    ARRAY(struct cell) cells;
    struct buffer texts; // of the cells, end to end
    int64_t row_count, bytes;
    bool is_damaged;
};

struct batch_round {
    struct row_batch batches[DATABASE_MAX_JOBS * BATCHES_A_WORKER];
    size_t count;
};

// A worker's query, and the batch that it is filling.
struct scan_cursor {
    sqlite3_stmt *statement;
    struct row_batch *batch;
    sqlite3_value **values; // of the row that has just come
};

struct table_scanner {
    struct database *database;
    struct table_scan scan;
    struct buffer selection; // the columns that exist
    index_array places;      // of each of those in a row
    struct cell *row;
    bool is_split; // otherwise one batch is the whole table, and is visited as it is decoded
    // Pages that point back at others can make a small table endless. It is read only as long as
    // the file could hold it.
    int64_t budget;
    struct scan_cursor cursors[DATABASE_MAX_JOBS];
    struct batch_round *decoding, *visiting;
    int64_t row_count;
    bool is_damaged;
};

static void visit_batch(const struct table_scanner *scanner, struct row_batch *batch,
                        int64_t row_count) {
    const struct cell *cell = batch->cells.items;
    const char *text = buffer_text(&batch->texts).bytes;
    for (int64_t row = 0; row < row_count && scanner->scan.visit; row++) {
        for (size_t column = 0; column < scanner->places.count; column++, cell++) {
            struct cell *placed = &scanner->row[scanner->places.items[column]];
            *placed = *cell;
            if (cell->type == CELL_TEXT) {
                placed->bytes = text;
                text += cell->length;
            }
        }
        scanner->scan.visit(scanner->scan.context, scanner->row);
    }
    batch->cells.count = batch->texts.length = 0;
}

static struct cell decode_cell(struct row_batch *batch, sqlite3_value *value) {
    int type = sqlite3_value_type(value);
    if (type == SQLITE_INTEGER) {
        return (struct cell){.integer = sqlite3_value_int64(value), .type = CELL_INTEGER};
    }
    if (type == SQLITE_NULL) {
        return (struct cell){0};
    }
    if (type == SQLITE_FLOAT) {
        return (struct cell){.real = sqlite3_value_double(value), .type = CELL_REAL};
    }
    const char *bytes = type == SQLITE_TEXT ? (const char *)sqlite3_value_text(value) : NULL;
    if (type == SQLITE_TEXT && !bytes) {
        memory_exhausted();
    }
    uint32_t length = (uint32_t)sqlite3_value_bytes(value);
    batch->bytes += length;
    if (!bytes) {
        return (struct cell){0};
    }
    buffer_append(&batch->texts, (struct text){bytes, length});
    return (struct cell){.length = length, .type = CELL_TEXT};
}

static void decode_row(void *context) {
    const struct scan_cursor *cursor = context;
    struct row_batch *batch = cursor->batch;
    sqlite3_value **values = cursor->values;
    size_t count = batch->scanner->places.count;
    array_reserve(batch->cells, batch->cells.count + count);
    for (size_t index = 0; index < count; index++) {
        batch->cells.items[batch->cells.count++] = decode_cell(batch, values[index]);
    }
    batch->row_count++;
    batch->bytes += SMALLEST_ROW_BYTES;
    if (!batch->scanner->is_split) {
        visit_batch(batch->scanner, batch, 1);
    }
}

// A stop must not jump over SQLite's frames, so it ends the statement with an error.
static void take_row(sqlite3_context *call, int count, sqlite3_value **values) {
    (void)count;
    struct scan_cursor *cursor = sqlite3_user_data(call);
    cursor->values = values;
    if (!scope_try(decode_row, cursor) || cursor->batch->bytes > cursor->batch->scanner->budget) {
        sqlite3_result_error_code(call, SQLITE_CORRUPT);
    }
}

static void finish_rows(sqlite3_context *call) {
    sqlite3_result_null(call);
}

static void decode_batch(struct table_scanner *scanner, struct row_batch *batch, unsigned worker) {
    sqlite3 *connection = database_connection(scanner->database, worker);
    struct scan_cursor *cursor = &scanner->cursors[worker];
    if (connection && !cursor->statement) {
        database_checked(sqlite3_create_function(connection, "take_row", -1,
                                                 SQLITE_UTF8 | SQLITE_DIRECTONLY, cursor, NULL,
                                                 take_row, finish_rows));
        cursor->statement =
            database_prepare(connection, "SELECT take_row(%s) FROM \"%w\" NOT INDEXED %s",
                             buffer_text(&scanner->selection).bytes, scanner->scan.table,
                             scanner->is_split ? "WHERE _rowid_ BETWEEN ?1 AND ?2" : "");
    }
    cursor->batch = batch;
    batch->scanner = scanner;
    batch->row_count = batch->bytes = 0;
    if (cursor->statement && scanner->is_split) {
        sqlite3_bind_int64(cursor->statement, 1, batch->first_id);
        sqlite3_bind_int64(cursor->statement, 2, batch->last_id);
    }
    batch->is_damaged =
        !cursor->statement || database_checked(sqlite3_step(cursor->statement)) != SQLITE_ROW;
    sqlite3_reset(cursor->statement);
    scope_check();
}

static void run_task(void *context, size_t index, unsigned worker) {
    struct table_scanner *scanner = context;
    if (index > 0) {
        decode_batch(scanner, &scanner->decoding->batches[index - 1], worker);
        return;
    }
    for (size_t place = 0; place < scanner->visiting->count; place++) {
        struct row_batch *batch = &scanner->visiting->batches[place];
        visit_batch(scanner, batch, batch->row_count);
    }
}

static void account_for(struct table_scanner *scanner, const struct row_batch *batch) {
    scanner->budget -= batch->bytes;
    scanner->row_count += batch->row_count;
    scanner->is_damaged |= batch->is_damaged || scanner->budget < 0;
}

static void free_batch(struct row_batch *batch) {
    array_free(batch->cells);
    buffer_free(&batch->texts);
}

static void scan_batches(struct table_scanner *scanner, int64_t first_id, int64_t last_id) {
    struct batch_round rounds[2] = {0};
    size_t round_size = scanner->database->jobs * BATCHES_A_WORKER;
    int64_t next_id = first_id;
    for (size_t turn = 0; turn == 0 || scanner->decoding->count > 0; turn++) {
        struct batch_round *round = scanner->decoding = &rounds[turn % 2];
        scanner->visiting = &rounds[(turn + 1) % 2];
        round->count = 0;
        for (; round->count < round_size && next_id <= last_id && scanner->budget >= 0;
             next_id += BATCH_ROWS) {
            round->batches[round->count].first_id = next_id;
            round->batches[round->count++].last_id = next_id + BATCH_ROWS - 1;
        }
        parallel_for(scanner->database->jobs, round->count + 1, run_task, scanner);
        for (size_t place = 0; place < round->count; place++) {
            account_for(scanner, &round->batches[place]);
        }
    }
    for (size_t place = 0; place < round_size; place++) {
        free_batch(&rounds[0].batches[place]);
        free_batch(&rounds[1].batches[place]);
    }
}

static int64_t find_id(struct database *database, const char *table, const char *extreme) {
    sqlite3_stmt *query = database_prepare(
        database->connections[0], "SELECT %s(_rowid_) FROM \"%w\" NOT INDEXED", extreme, table);
    int64_t id = query && database_checked(sqlite3_step(query)) == SQLITE_ROW
                     ? sqlite3_column_int64(query, 0)
                     : UNKNOWN;
    sqlite3_finalize(query);
    return id;
}

static void select_columns(struct table_scanner *scanner) {
    const struct table_scan *scan = &scanner->scan;
    for (uint32_t place = 0; place < scan->column_count; place++) {
        const char *column = scan->columns[place];
        if (column && database_has_column(scanner->database, scan->table, column)) {
            buffer_printf(&scanner->selection, "%s`%s`", scanner->places.count ? "," : "", column);
            array_push(scanner->places, place);
        }
    }
    scanner->row = memory_allocate(scan->column_count, sizeof *scanner->row);
}

// Without a range of ids, it reads the table in one batch. Returns UNKNOWN if it is damaged, and
// otherwise the number of rows.
static int64_t scan_table(struct database *database, struct table_scan scan, int64_t first_id,
                          int64_t last_id) {
    // Text that is stored as UTF-16 may grow.
    struct table_scanner scanner = {.database = database,
                                    .scan = scan,
                                    .is_split = first_id != UNKNOWN,
                                    .budget = 2 * database->facts.bytes};
    select_columns(&scanner);
    if (scanner.is_split) {
        scan_batches(&scanner, first_id, last_id);
    } else {
        struct row_batch whole = {0};
        decode_batch(&scanner, &whole, 0);
        account_for(&scanner, &whole);
    }
    for (size_t worker = 0; worker < DATABASE_MAX_JOBS; worker++) {
        sqlite3_finalize(scanner.cursors[worker].statement);
    }
    return scanner.is_damaged ? UNKNOWN : scanner.row_count;
}

static bool is_listed(const struct database *database, const char *table) {
    for (size_t index = 0; index < database->facts.tables.count; index++) {
        if (sqlite3_stricmp(database->facts.tables.items[index], table) == 0) {
            return true;
        }
    }
    return false;
}

bool database_scan(struct database *database, struct table_scan scan) {
    if (!database_has_table(database, scan.table)) {
        return !is_listed(database, scan.table);
    }
    bool has_ids = !database_lists_column(database, "table_xinfo", scan.table, "_rowid_");
    int64_t first_id = has_ids ? find_id(database, scan.table, "min") : UNKNOWN;
    int64_t last_id = first_id >= 0 ? find_id(database, scan.table, "max") : UNKNOWN;
    // Ids far apart would make a great many empty batches.
    bool is_worth_splitting = last_id >= 0 && last_id < INT64_MAX / 2 &&
                              last_id - first_id >= BATCH_ROWS &&
                              last_id - first_id < database->facts.bytes;
    if (!is_worth_splitting) {
        return scan_table(database, scan, UNKNOWN, UNKNOWN) != UNKNOWN;
    }
    // A damaged id can end a batch early without an error, so gaps are checked by counting.
    int64_t count = scan_table(database, scan, first_id, last_id);
    return count != UNKNOWN &&
           (count == last_id - first_id + 1 ||
            count ==
                scan_table(database, (struct table_scan){.table = scan.table}, UNKNOWN, UNKNOWN));
}
