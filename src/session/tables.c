// An answer as plain tables of cells, for programs that use the library. Nested objects become
// dotted names, and each array becomes a table of its own.
#include "questions/common/health_report.h"
#include "session/session.h"

struct placed_cell {
    size_t row, column;
    struct cell cell;
};

// A table while it is gathered. Its rows need not all have the same columns.
struct gathered {
    const char *name;
    ARRAY(struct weft_column) columns;
    ARRAY(struct placed_cell) cells;
    size_t row_count, omitted_rows;
};

struct gathering {
    ARRAY(struct gathered *) tables;
    struct arena texts;
    enum unit duration_unit;
};

static const char *join(struct gathering *gathering, const char *prefix, const char *key) {
    struct buffer name = {0};
    buffer_printf(&name, "%s%s", prefix, prefix[0] && key[0] ? "." : "");
    units_append_key(&name, key, gathering->duration_unit);
    const char *copy = arena_copy(&gathering->texts, buffer_text(&name)).bytes;
    buffer_free(&name);
    return copy;
}

static struct gathered *find_table(struct gathering *gathering, const char *name) {
    for (size_t index = 0; index < gathering->tables.count; index++) {
        if (strcmp(gathering->tables.items[index]->name, name) == 0) {
            return gathering->tables.items[index];
        }
    }
    array_push(gathering->tables,
               memory_copy(&(struct gathered){.name = name}, 1, sizeof(struct gathered)));
    return array_last(gathering->tables);
}

static size_t find_column(struct gathering *gathering, struct gathered *table, const char *name,
                          const struct column *column) {
    static const enum weft_unit units[] = {
        [UNIT_NUMBER] = WEFT_UNIT_NONE,
        [UNIT_BYTES] = WEFT_UNIT_BYTES,
        [UNIT_ITEMS] = WEFT_UNIT_ITEMS,
        [UNIT_SHARE] = WEFT_UNIT_SHARE,
        [UNIT_DURATION] = WEFT_UNIT_NANOSECONDS,
        [UNIT_TIME] = WEFT_UNIT_NANOSECONDS,
        [UNIT_CYCLES] = WEFT_UNIT_CYCLES,
        [UNIT_INSTRUCTIONS] = WEFT_UNIT_INSTRUCTIONS,
        [UNIT_INSTRUCTIONS_FROM_START] = WEFT_UNIT_INSTRUCTIONS,
    };
    for (size_t index = 0; index < table->columns.count; index++) {
        if (strcmp(table->columns.items[index].name, name) == 0) {
            return index;
        }
    }
    array_push(
        table->columns,
        (struct weft_column){.name = name,
                             .meaning = column->meaning ? column->meaning : "",
                             .unit = units[units_resolve(column->unit, gathering->duration_unit)]});
    return table->columns.count - 1;
}

// The last row of a gathered table, which is being filled.
struct filling {
    struct gathering *gathering;
    struct gathered *table;
    const char *prefix; // of the names of its next members
};

static void add_cell(struct filling filling, const struct column *column, const struct cell *cell) {
    const char *key = column->name ? column->name : "value";
    const char *name = filling.prefix[0] || filling.gathering->duration_unit == UNIT_INSTRUCTIONS
                           ? join(filling.gathering, filling.prefix, key)
                           : key;
    size_t place = find_column(filling.gathering, filling.table, name, column);
    if (cell) {
        array_push(filling.table->cells, (struct placed_cell){.row = filling.table->row_count - 1,
                                                              .column = place,
                                                              .cell = *cell});
    }
}

static void add_members(struct filling filling, const struct table *table, size_t row);

// An array without rows still gives its columns.
static void add_array(struct filling parent, const char *key, const struct table *array) {
    static const struct column parent_row = {
        .name = "parent_row", .meaning = "the row that this one lies in", AS_NUMBER};
    struct gathering *gathering = parent.gathering;
    bool is_nested = parent.table != gathering->tables.items[0];
    const char *name =
        join(gathering, join(gathering, is_nested ? parent.table->name : "", parent.prefix), key);
    struct filling filling = {
        .gathering = gathering, .table = find_table(gathering, name), .prefix = ""};
    struct cell parent_cell = cell_of_integer((int64_t)parent.table->row_count - 1);
    filling.table->omitted_rows += array->omitted_rows;
    for (size_t row = 0; row == 0 || row < array->row_count; row++) {
        filling.table->row_count += row < array->row_count;
        if (is_nested) {
            add_cell(filling, &parent_row, row < array->row_count ? &parent_cell : NULL);
        }
        add_members(filling, array, row);
    }
}

// JSON has a mapping as an object, so each of its keys is a column.
static void add_mapping(struct filling filling, const char *key, const struct table *mapping) {
    filling.prefix = join(filling.gathering, filling.prefix, key);
    for (size_t row = 0; row < mapping->row_count; row++) {
        struct column column = mapping->columns[1];
        struct cell value = table_cell(mapping, row, &column);
        column.name = table_cell(mapping, row, &mapping->columns[0]).bytes;
        add_cell(filling, &column, &value);
    }
}

// A row past the table's end adds its columns, and no cell.
static void add_members(struct filling filling, const struct table *table, size_t row) {
    bool exists = row < table->row_count;
    for (size_t index = 0; index < table->column_count; index++) {
        const struct column *column = &table->columns[index];
        if (!column_holds_rows(column)) {
            struct cell cell = exists ? table_cell(table, row, column) : NULL_CELL;
            if (column->name || table->column_count == 1) {
                add_cell(filling, column, exists ? &cell : NULL);
            }
            continue;
        }
        const char *key = column->name ? column->name : "";
        struct table inner =
            exists ? table_inside(table, row, column) : table_create(column->row_type, NULL, 0);
        if (column->row_type->is_mapping) {
            add_mapping(filling, key, &inner);
        } else if (column->type == COLUMN_ARRAY || column->type == COLUMN_TABLE) {
            add_array(filling, key, &inner);
        } else if (inner.row_count > 0 || (column->name && !column->may_be_absent)) {
            struct filling nested = filling;
            nested.prefix = join(filling.gathering, filling.prefix, key);
            add_members(nested, &inner, 0);
        }
    }
}

static struct weft_cell publish_cell(struct gathering *gathering, struct cell cell) {
    static const enum weft_cell_type types[] = {
        [CELL_NULL] = WEFT_CELL_NULL,         [CELL_INTEGER] = WEFT_CELL_INTEGER,
        [CELL_UNSIGNED] = WEFT_CELL_UNSIGNED, [CELL_FLAG] = WEFT_CELL_FLAG,
        [CELL_REAL] = WEFT_CELL_REAL,         [CELL_TEXT] = WEFT_CELL_TEXT,
    };
    struct weft_cell published = {.type = types[cell.type], .integer = cell.integer};
    if (cell.type == CELL_TEXT) {
        published.length = cell.length;
        published.text = arena_copy(&gathering->texts, cell_text(cell)).bytes;
    }
    return published;
}

static struct weft_table publish_table(struct gathering *gathering, struct gathered *table) {
    size_t width = table->columns.count;
    struct weft_cell *cells = memory_allocate(table->row_count, width * sizeof *cells);
    ARRAY_EACH (const struct placed_cell, placed, table->cells) {
        cells[placed->row * width + placed->column] = publish_cell(gathering, placed->cell);
    }
    array_free(table->cells);
    return (struct weft_table){.name = table->name,
                               .columns = table->columns.items,
                               .column_count = width,
                               .row_count = table->row_count,
                               .omitted_rows = table->omitted_rows,
                               .cells = cells};
}

static enum weft_status gather_tables(void *context, struct error *error) {
    struct weft_answer *owner = context;
    struct answer answer = owner->answer;
    if (owner->question->stream && !question_tabulate(owner->question, &answer, error)) {
        return WEFT_CANNOT_ANSWER;
    }
    struct gathering gathering = {.duration_unit = trace_duration_unit(answer.trace)};
    struct filling root = {
        .gathering = &gathering, .table = find_table(&gathering, "answer"), .prefix = ""};
    root.table->row_count = 1;
    struct table heading = health_table_of_heading(answer.schema, answer.trace);
    struct table result = answer_as_table(&answer);
    add_members(root, &heading, 0);
    add_members(root, &result, 0);
    struct weft_table *tables = memory_allocate(gathering.tables.count, sizeof *tables);
    for (size_t index = 0; index < gathering.tables.count; index++) {
        tables[index] = publish_table(&gathering, gathering.tables.items[index]);
    }
    owner->tables = tables;
    owner->table_count = gathering.tables.count;
    return WEFT_OK;
}

const struct weft_table *weft_answer_tables(weft_answer *answer, size_t *count,
                                            struct weft_error *error) {
    if (error) {
        *error = (struct weft_error){.status = WEFT_OK};
    }
    if (!answer->tables_scope) {
        answer->tables_scope = scope_create(&answer->session->budget);
        if (!session_run(answer->session, answer->tables_scope, gather_tables, answer, error)) {
            scope_destroy(answer->tables_scope);
            answer->tables_scope = NULL;
        }
    }
    *count = answer->tables_scope ? answer->table_count : 0;
    return answer->tables_scope ? answer->tables : NULL;
}

const struct weft_table *weft_answer_table(weft_answer *answer, const char *name,
                                           struct weft_error *error) {
    size_t count;
    const struct weft_table *tables = weft_answer_tables(answer, &count, error);
    for (size_t index = 0; index < count; index++) {
        if (strcmp(tables[index].name, name) == 0) {
            return &tables[index];
        }
    }
    if (tables && error) {
        error->status = WEFT_BAD_REQUEST;
        snprintf(error->message, sizeof error->message, "the answer to %s has no table \"%s\".",
                 answer->question->usage.name, name);
    }
    return NULL;
}
