#include "sql/virtual_table.h"

#include "base/search.h"
#include "sql/lookup.h"
#include "sql/plan.h"

struct virtual_table {
    sqlite3_vtab base;
    struct sql_rows *rows; // not opened until a query needs it
    struct column_lookup lookups[SQL_MAX_COLUMNS];
};

// It follows a lookup's chain, or goes through an order, or through a range one owner at a time.
struct table_cursor {
    sqlite3_vtab_cursor base;
    struct sql_rows *rows;
    uint32_t row; // NO_INDEX after the last
    const struct column_lookup *lookup;
    uint32_t *order;
    struct sql_range near, later; // what is left to give, and what is left to search after it
    int bounded_column;           // or -1
    int64_t least, most;
};

// A stop must not unwind through SQLite, so each callback that allocates is a task, with its
// arguments here. The stop goes on when SQLite has returned.
struct callback {
    struct virtual_table *table;
    struct table_cursor *cursor;
    sqlite3_index_info *question;
    int number; // of a plan, or of a column
    sqlite3_value **values;
};

static int connect_table(sqlite3 *connection, void *context, int count, const char *const *words,
                         sqlite3_vtab **result, char **message) {
    (void)count;
    struct sql_rows *rows = sql_model_find(context, words[2]);
    if (!rows) {
        *message = sqlite3_mprintf("no such table: %s", words[2]);
        return SQLITE_ERROR;
    }
    sqlite3_str *text = sqlite3_str_new(connection);
    for (size_t index = 0; index < rows->table.column_count; index++) {
        const struct column *column = &rows->table.columns[index];
        sqlite3_str_appendf(text, "%s\"%s\" %s", index == 0 ? "CREATE TABLE x(" : ", ",
                            column->name, sql_type_name(column));
    }
    sqlite3_str_appendall(text, ")");
    char *declaration = sqlite3_str_finish(text);
    int status = declaration ? sqlite3_declare_vtab(connection, declaration) : SQLITE_NOMEM;
    sqlite3_free(declaration);
    struct virtual_table *table = status == SQLITE_OK ? sqlite3_malloc(sizeof *table) : NULL;
    if (!table) {
        return status == SQLITE_OK ? SQLITE_NOMEM : status;
    }
    *table = (struct virtual_table){.rows = rows};
    *result = &table->base;
    return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *base) {
    sqlite3_free(base);
    return SQLITE_OK;
}

static void open_and_plan(void *context) {
    struct callback *callback = context;
    struct sql_rows *rows = callback->table->rows;
    plan_choose(sql_model_rows(rows->model, rows->id), callback->question);
}

static int choose_plan(sqlite3_vtab *base, sqlite3_index_info *question) {
    struct callback callback = {.table = (void *)base, .question = question};
    return scope_try(open_and_plan, &callback) ? SQLITE_OK : SQLITE_INTERRUPT;
}

// The table is open, since a plan was chosen for it.
static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **result) {
    struct table_cursor *cursor = sqlite3_malloc(sizeof *cursor);
    if (!cursor) {
        return SQLITE_NOMEM;
    }
    *cursor = (struct table_cursor){.rows = ((struct virtual_table *)base)->rows};
    *result = &cursor->base;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base) {
    memory_free(((struct table_cursor *)base)->order);
    sqlite3_free(base);
    return SQLITE_OK;
}

static int64_t read_bounded(struct table_cursor *cursor, uint32_t row) {
    return sql_rows_read(cursor->rows, row, cursor->bounded_column).integer;
}

static void search_next_owner(struct table_cursor *cursor) {
    uint32_t first = cursor->later.first;
    uint32_t end = cursor->rows->starts.items[sql_rows_find_owner(cursor->rows, first) + 1];
    struct sql_range *near = &cursor->near;
    SEARCH_FIRST(near->first, first, end, read_bounded(cursor, near->first) >= cursor->least);
    SEARCH_FIRST(near->end, near->first, end, read_bounded(cursor, near->end) > cursor->most);
    cursor->later.first = end;
}

static int advance(sqlite3_vtab_cursor *base) {
    struct table_cursor *cursor = (struct table_cursor *)base;
    if (cursor->lookup) {
        cursor->row = lookup_next(cursor->lookup, cursor->row);
        return SQLITE_OK;
    }
    while (cursor->near.first == cursor->near.end && cursor->later.first < cursor->later.end) {
        search_next_owner(cursor);
    }
    cursor->row = cursor->near.first == cursor->near.end ? NO_INDEX
                  : cursor->order                        ? cursor->order[cursor->near.first++]
                                                         : cursor->near.first++;
    return SQLITE_OK;
}

// Converts as SQL does for a column of integers. Returns false for what no integer is near.
static bool read_number(sqlite3_value *value, int64_t *number) {
    if (sqlite3_value_type(value) != SQLITE_TEXT) {
        *number = sqlite3_value_int64(value);
        return sqlite3_value_type(value) == SQLITE_INTEGER ||
               sqlite3_value_type(value) == SQLITE_FLOAT;
    }
    sqlite3_value *copy = sqlite3_value_dup(value); // the query may go on to use it as text
    if (!copy) {
        memory_exhausted();
    }
    bool is_number = sqlite3_value_numeric_type(copy) != SQLITE_TEXT;
    *number = sqlite3_value_int64(copy);
    sqlite3_value_free(copy);
    return is_number;
}

// Nothing in these tables is a blob, so nothing equals one.
static struct cell cell_of_value(sqlite3_value *value) {
    if (sqlite3_value_type(value) != SQLITE_TEXT) {
        return cell_of_sql_number(value);
    }
    const char *bytes = (const char *)sqlite3_value_text(value);
    if (!bytes) {
        memory_exhausted();
    }
    return cell_of_text((struct text){bytes, (size_t)sqlite3_value_bytes(value)});
}

static void start_lookup(struct table_cursor *cursor, int column, sqlite3_value *value) {
    struct column_lookup *lookup = &((struct virtual_table *)cursor->base.pVtab)->lookups[column];
    if (!lookup->heads) {
        *lookup = lookup_create(cursor->rows, column);
    }
    cursor->lookup = lookup;
    cursor->row = lookup_first(lookup, cell_of_value(value));
}

static struct sql_range find_range(struct sql_rows *rows, int column, sqlite3_value *value) {
    int64_t number;
    if (!read_number(value, &number)) {
        return (struct sql_range){0};
    }
    if (rows->table.columns[column].is_owner) {
        return sql_rows_of_owner(rows, column, number);
    }
    return number >= 0 && number < rows->count
               ? (struct sql_range){(uint32_t)number, (uint32_t)number + 1}
               : (struct sql_range){0};
}

// A fraction is cut towards 0, which never loses a whole number that is within the bound.
static void set_bounds(struct table_cursor *cursor, const struct query_plan *plan,
                       sqlite3_value **values) {
    cursor->bounded_column = plan->bounded_column;
    cursor->later = cursor->near;
    cursor->near = (struct sql_range){0};
    if (!plan->has_least) {
        cursor->least = INT64_MIN;
    } else if (!read_number(*values++, &cursor->least)) {
        cursor->later = cursor->near; // no number is above a text, or compares with NULL
    }
    if (!plan->has_most || !read_number(*values, &cursor->most)) {
        cursor->most = INT64_MAX;
    }
}

static void start_cursor(void *context) {
    struct callback *callback = context;
    struct table_cursor *cursor = callback->cursor;
    sqlite3_value **values = callback->values;
    struct sql_rows *rows = cursor->rows;
    struct query_plan plan = plan_unpack(callback->number);
    memory_free(cursor->order);
    *cursor = (struct table_cursor){.base = cursor->base, .rows = rows, .near = {0, rows->count}};
    if (plan.equal_column >= 0) {
        if (plan.equal_column != ID_COLUMN && !rows->table.columns[plan.equal_column].is_owner) {
            start_lookup(cursor, plan.equal_column, *values);
            return;
        }
        cursor->near = find_range(rows, plan.equal_column, *values++);
    }
    if (plan.bounded_column >= 0) {
        set_bounds(cursor, &plan, values);
    } else if (plan.order_count > 0) {
        cursor->order = lookup_order_spans(rows, plan.order, plan.order_count);
    }
    advance(&cursor->base);
}

static int start(sqlite3_vtab_cursor *base, int number, const char *name, int count,
                 sqlite3_value **values) {
    (void)name, (void)count;
    struct callback callback = {.cursor = (void *)base, .number = number, .values = values};
    return scope_try(start_cursor, &callback) ? SQLITE_OK : SQLITE_INTERRUPT;
}

static int is_past_end(sqlite3_vtab_cursor *base) {
    return ((struct table_cursor *)base)->row == NO_INDEX;
}

void virtual_table_give(sqlite3_context *context, struct cell cell) {
    switch (cell.type) {
    case CELL_NULL:
        sqlite3_result_null(context);
        break;
    case CELL_REAL:
        sqlite3_result_double(context, cell.real);
        break;
    case CELL_TEXT:
        sqlite3_result_text64(context, cell.bytes, cell.length, SQLITE_STATIC, SQLITE_UTF8);
        break;
    default:
        sqlite3_result_int64(context, cell.integer);
    }
}

static void read_first_cell(void *context) {
    struct callback *callback = context;
    struct sql_rows *rows = callback->cursor->rows;
    sql_rows_read(rows, callback->cursor->row, callback->number);
    rows->readers[callback->number].has_been_read = true;
}

static int give_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column) {
    struct table_cursor *cursor = (struct table_cursor *)base;
    if (!cursor->rows->readers[column].has_been_read &&
        !scope_try(read_first_cell, &(struct callback){.cursor = cursor, .number = column})) {
        return SQLITE_INTERRUPT;
    }
    virtual_table_give(context, sql_rows_read(cursor->rows, cursor->row, column));
    return SQLITE_OK;
}

static int give_row_number(sqlite3_vtab_cursor *base, sqlite3_int64 *number) {
    *number = ((struct table_cursor *)base)->row;
    return SQLITE_OK;
}

static const sqlite3_module module = {
    .xCreate = connect_table,
    .xConnect = connect_table,
    .xBestIndex = choose_plan,
    .xDisconnect = disconnect_table,
    .xDestroy = disconnect_table,
    .xOpen = open_cursor,
    .xClose = close_cursor,
    .xFilter = start,
    .xNext = advance,
    .xEof = is_past_end,
    .xColumn = give_column,
    .xRowid = give_row_number,
};

int virtual_tables_create(sqlite3 *connection, struct sql_model *model) {
    struct buffer script = {0};
    for (size_t index = 0; index < model->shown.count; index++) {
        buffer_printf(&script, "CREATE VIRTUAL TABLE %s USING weft;",
                      model->shown.items[index]->name);
    }
    int status = sqlite3_create_module(connection, "weft", &module, model);
    return status == SQLITE_OK ? sqlite3_exec(connection, script.bytes, NULL, NULL, NULL) : status;
}
