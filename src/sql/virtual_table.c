#include "sql/virtual_table.h"

#include "sql/lookup.h"
#include "sql/plan.h"

struct virtual_table {
    sqlite3_vtab base;
    struct sql_model *model;
    enum sql_table_id id;
    struct lookup lookups[SQL_MAX_COLUMNS];
};

// It follows a lookup's chain, or goes through an order, or through a range one owner at a time.
struct cursor {
    sqlite3_vtab_cursor base;
    struct sql_rows *rows;
    uint32_t row; // NO_INDEX after the last
    const struct lookup *lookup;
    uint32_t *order;
    struct row_range near, later; // what is left to give, and what is left to search after it
    int bounded_column;           // or -1
    int64_t least, most;
};

static int connect_table(sqlite3 *connection, void *model, int count, const char *const *words,
                         sqlite3_vtab **result, char **message) {
    (void)count;
    enum sql_table_id id = SQL_FIRST_TABLE;
    while (id < SQL_TABLE_END && strcmp(sql_table(id)->name, words[2]) != 0) {
        id++;
    }
    if (id == SQL_TABLE_END) {
        *message = sqlite3_mprintf("no such table: %s", words[2]);
        return SQLITE_ERROR;
    }
    const struct sql_table *table = sql_table(id);
    struct buffer declaration = {0};
    for (size_t index = 0; index < table->column_count; index++) {
        buffer_printf(&declaration, "%s\"%s\" %s", index == 0 ? "CREATE TABLE x(" : ", ",
                      table->columns[index].name, sql_type_name(table->columns[index].type));
    }
    buffer_append_byte(&declaration, ')');
    int status = sqlite3_declare_vtab(connection, declaration.bytes);
    buffer_free(&declaration);
    if (status == SQLITE_OK) {
        struct virtual_table *made = memory_allocate(1, sizeof *made);
        *made = (struct virtual_table){.model = model, .id = id};
        *result = &made->base;
    }
    return status;
}

static int disconnect_table(sqlite3_vtab *base) {
    struct virtual_table *table = (struct virtual_table *)base;
    for (size_t column = 0; column < SQL_MAX_COLUMNS; column++) {
        lookup_free(&table->lookups[column]);
    }
    memory_free(table);
    return SQLITE_OK;
}

static struct sql_rows *rows_of(sqlite3_vtab *base) {
    struct virtual_table *table = (struct virtual_table *)base;
    return sql_model_rows(table->model, table->id);
}

static int choose_plan(sqlite3_vtab *base, sqlite3_index_info *question) {
    plan_choose(rows_of(base), question);
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **result) {
    struct cursor *cursor = memory_allocate(1, sizeof *cursor);
    cursor->rows = rows_of(base);
    *result = &cursor->base;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base) {
    memory_free(((struct cursor *)base)->order);
    memory_free(base);
    return SQLITE_OK;
}

// The first row of the range that is above the limit, or that reaches it.
static uint32_t search(struct cursor *cursor, struct row_range range, int64_t limit,
                       bool may_equal) {
    while (range.first < range.end) {
        uint32_t middle = range.first + (range.end - range.first) / 2;
        int64_t value = sql_rows_read(cursor->rows, middle, cursor->bounded_column).integer;
        if (value > limit || (may_equal && value == limit)) {
            range.end = middle;
        } else {
            range.first = middle + 1;
        }
    }
    return range.first;
}

static void search_next_owner(struct cursor *cursor) {
    uint32_t owner = sql_rows_find_owner(cursor->rows, cursor->later.first).owner;
    struct row_range range = {cursor->later.first, cursor->rows->starts.items[owner + 1]};
    cursor->later.first = range.end;
    range.first = search(cursor, range, cursor->least, true);
    range.end = search(cursor, range, cursor->most, false);
    cursor->near = range;
}

static int advance(sqlite3_vtab_cursor *base) {
    struct cursor *cursor = (struct cursor *)base;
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
    switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
        return cell_of_integer(sqlite3_value_int64(value));
    case SQLITE_FLOAT:
        return cell_of_real(sqlite3_value_double(value));
    case SQLITE_TEXT: {
        const char *bytes = (const char *)sqlite3_value_text(value);
        if (!bytes) {
            memory_exhausted();
        }
        return cell_of_text((struct text){bytes, (size_t)sqlite3_value_bytes(value)});
    }
    default:
        return NULL_CELL;
    }
}

static void start_lookup(struct cursor *cursor, int column, sqlite3_value *value) {
    struct lookup *lookup = &((struct virtual_table *)cursor->base.pVtab)->lookups[column];
    if (!lookup->heads) {
        *lookup = lookup_create(cursor->rows, column);
    }
    cursor->lookup = lookup;
    cursor->row = lookup_first(lookup, cell_of_value(value));
}

static struct row_range find_range(struct sql_rows *rows, int column, sqlite3_value *value) {
    int64_t number;
    if (!read_number(value, &number)) {
        return (struct row_range){0};
    }
    if (rows->table->columns[column].origin == FROM_OWNER) {
        return sql_rows_of_owner(rows, column, number);
    }
    return number >= 0 && number < rows->count
               ? (struct row_range){(uint32_t)number, (uint32_t)number + 1}
               : (struct row_range){0};
}

// A fraction is cut towards 0, which never loses a whole number that is within the bound.
static void set_bounds(struct cursor *cursor, const struct query_plan *plan,
                       sqlite3_value **values) {
    cursor->bounded_column = plan->bounded_column;
    cursor->later = cursor->near;
    cursor->near = (struct row_range){0};
    if (!plan->has_least) {
        cursor->least = INT64_MIN;
    } else if (!read_number(*values++, &cursor->least)) {
        cursor->later = cursor->near; // no number is above a text, or compares with NULL
    }
    if (!plan->has_most || !read_number(*values, &cursor->most)) {
        cursor->most = INT64_MAX;
    }
}

static int start(sqlite3_vtab_cursor *base, int number, const char *name, int count,
                 sqlite3_value **values) {
    (void)name;
    (void)count;
    struct cursor *cursor = (struct cursor *)base;
    struct sql_rows *rows = cursor->rows;
    struct query_plan plan = plan_unpack(number);
    memory_free(cursor->order);
    *cursor = (struct cursor){*base, rows, .near = {0, rows->count}};
    if (plan.equal_column >= 0) {
        enum sql_origin origin = rows->table->columns[plan.equal_column].origin;
        if (origin != FROM_ROW_NUMBER && origin != FROM_OWNER) {
            start_lookup(cursor, plan.equal_column, *values);
            return SQLITE_OK;
        }
        cursor->near = find_range(rows, plan.equal_column, *values++);
    }
    if (plan.bounded_column >= 0) {
        set_bounds(cursor, &plan, values);
    } else if (plan.order_count > 0) {
        cursor->order = lookup_order_spans(rows, plan.order, plan.order_count);
    }
    return advance(base);
}

static int is_past_end(sqlite3_vtab_cursor *base) {
    return ((struct cursor *)base)->row == NO_INDEX;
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

static int give_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column) {
    struct cursor *cursor = (struct cursor *)base;
    virtual_table_give(context, sql_rows_read(cursor->rows, cursor->row, column));
    return SQLITE_OK;
}

static int give_row_number(sqlite3_vtab_cursor *base, sqlite3_int64 *number) {
    *number = ((struct cursor *)base)->row;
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
    for (enum sql_table_id id = SQL_FIRST_TABLE; id < SQL_TABLE_END; id++) {
        buffer_printf(&script, "CREATE VIRTUAL TABLE %s USING weft;", sql_table(id)->name);
    }
    int status = sqlite3_create_module(connection, "weft", &module, model);
    status =
        status == SQLITE_OK ? sqlite3_exec(connection, script.bytes, NULL, NULL, NULL) : status;
    buffer_free(&script);
    return status;
}
