#include "sql/model.h"

#include <assert.h>

static const struct column *find_member(enum table_id table, struct text name) {
    const struct table_type *schema = schema_table(table);
    size_t index = 0;
    while (!text_is(name, schema->columns[index].name)) {
        index++;
        assert(index < schema->column_count);
    }
    return &schema->columns[index];
}

static struct member_path find_path(enum table_id table, const char *path) {
    const char *dot = strchr(path, '.');
    if (!dot) {
        return (struct member_path){.member = find_member(table, text_of(path))};
    }
    const struct column *reference = find_member(table, text_between(path, dot));
    return (struct member_path){reference, find_member(reference->target, text_of(dot + 1))};
}

static uint32_t checked_count(size_t count) {
    if (count >= NO_INDEX) {
        scope_stop(STOP_ROW_LIMIT);
    }
    return (uint32_t)count;
}

static uint32_t count_owned_rows(struct sql_rows *rows, uint32_t owner_count) {
    uint32_t count = 0;
    array_reserve(rows->starts, (size_t)owner_count + 1);
    for (uint32_t owner = 0; owner < owner_count; owner++) {
        array_push(rows->starts, count);
        count = checked_count(count + rows->table->count_owned(rows->model, owner));
    }
    array_push(rows->starts, count);
    return count;
}

struct sql_rows *sql_model_rows(struct sql_model *model, enum sql_table_id table_id) {
    struct sql_rows *rows = &model->tables[table_id];
    if (rows->table) {
        return rows;
    }
    const struct sql_table *table = sql_table(table_id);
    assert(table->column_count <= SQL_MAX_COLUMNS);
    *rows = (struct sql_rows){model, table};
    size_t owner_count = 0;
    for (size_t index = 0; index < table->column_count; index++) {
        const struct sql_column *column = &table->columns[index];
        if (column->origin == FROM_MEMBER) {
            rows->paths[index] = find_path(table->base, column->member);
        } else if (column->origin == FROM_OWNER) {
            rows->first_owners[index] = checked_count(owner_count);
            owner_count += sql_model_rows(model, column->target)->count;
        }
    }
    rows->count = table->count_owned ? count_owned_rows(rows, checked_count(owner_count))
                  : table->count     ? checked_count(table->count(model))
                                     : checked_count(schema_count_rows(model->trace, table->base));
    return rows;
}

// Rows are mostly read in order, so the owner is mostly the last one or the next.
struct owned_row sql_rows_find_owner(struct sql_rows *rows, uint32_t row) {
    const uint32_t *starts = rows->starts.items;
    size_t owner = rows->last_owner;
    owner += row >= starts[owner + 1];
    if (row < starts[owner] || row >= starts[owner + 1]) {
        owner = 0;
        for (size_t count = rows->starts.count; count > 1; count -= count / 2) {
            owner += starts[owner + count / 2] <= row ? count / 2 : 0;
        }
    }
    rows->last_owner = (uint32_t)owner;
    return (struct owned_row){(uint32_t)owner, row - starts[owner]};
}

static uint32_t count_targets(struct sql_rows *rows, int column) {
    return rows->model->tables[rows->table->columns[column].target].count;
}

struct row_range sql_rows_of_owner(struct sql_rows *rows, int column, int64_t value) {
    if (value < 0 || value >= count_targets(rows, column)) {
        return (struct row_range){0};
    }
    uint32_t owner = rows->last_owner = rows->first_owners[column] + (uint32_t)value;
    return (struct row_range){rows->starts.items[owner], rows->starts.items[owner + 1]};
}

static struct cell read_owner(struct sql_rows *rows, uint32_t row, int column) {
    uint32_t owner = sql_rows_find_owner(rows, row).owner - rows->first_owners[column];
    return owner < count_targets(rows, column) ? cell_of_integer(owner) : NULL_CELL;
}

static int64_t get_member(struct sql_model *model, enum table_id table, size_t row,
                          const struct column *member) {
    return column_get(member, schema_rows(model->trace, table, row, 1, &model->scratch));
}

static struct cell read_member(struct sql_rows *rows, uint32_t row, struct member_path path) {
    struct sql_model *model = rows->model;
    const struct column *member = path.reference ? path.reference : path.member;
    int64_t value = get_member(model, rows->table->base, row, member);
    if (path.reference && !column_is_none(member, value)) {
        member = path.member;
        value = get_member(model, path.reference->target, (size_t)value, member);
    }
    if (column_is_none(member, value)) {
        return NULL_CELL;
    }
    if (column_holds_text(member)) {
        return cell_of_known_text(schema_text(model->trace, member, value));
    }
    return member->type == COLUMN_REAL   ? cell_of_real(real_of_bits(value))
           : member->type == COLUMN_FLAG ? cell_of_flag(value)
                                         : cell_of_integer(value);
}

struct cell sql_rows_read(struct sql_rows *rows, uint32_t row, int column) {
    const struct sql_column *declared = &rows->table->columns[column];
    switch (declared->origin) {
    case FROM_FIELD:
        return rows->table->read(rows, row, declared->field);
    case FROM_MEMBER:
        return read_member(rows, row, rows->paths[column]);
    case FROM_OWNER:
        return read_owner(rows, row, column);
    default:
        return cell_of_integer(row);
    }
}

void sql_model_free(struct sql_model *model) {
    for (enum sql_table_id table = SQL_FIRST_TABLE; table < SQL_TABLE_END; table++) {
        array_free(model->tables[table].starts);
    }
    buffer_free(&model->scratch);
    memory_free(model->self_ns);
    memory_free(model->depths);
    array_free(model->steps);
    array_free(model->frames);
    memory_free(model->row_of_frame);
    wave_profile_free(&model->waves);
    memory_free(model->state_cycles);
}
