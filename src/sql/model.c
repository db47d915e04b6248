// Reads the cells of SQL's tables.
#include "base/search.h"
#include "sql/views.h"

// Each of the spans' columns is an array of its own. Their tracks are their owners.
static struct stored_column locate_in_spans(const struct spans *spans,
                                            const struct column *column) {
    const void *arrays[sizeof(struct span_row)] = {
        [offsetof(struct span_row, start_ns)] = spans->start_ns,
        [offsetof(struct span_row, duration_ns)] = spans->duration_ns,
        [offsetof(struct span_row, label)] = spans->label,
        [offsetof(struct span_row, launch)] = spans->launch,
        [offsetof(struct span_row, flags)] = spans->flags,
    };
    struct column *alone = memory_copy(column, 1, sizeof *column);
    alone->offset = 0;
    return (struct stored_column){
        .rows = arrays[column->offset], .row_size = column->size, .column = alone};
}

static struct stored_column locate(const struct trace *trace, enum table_id table,
                                   const struct column *column) {
    if (table == TABLE_SPANS) {
        return locate_in_spans(&trace->spans, column);
    }
    struct stored_column stored = {.row_size = schema_storage(table).row_size, .column = column};
    if (column->offset < stored.row_size) {
        stored.rows = schema_array(trace, table).items;
    } else {
        stored.rows =
            schema_rows(trace, table, 0, schema_count_rows(trace, table), &(struct buffer){0});
        stored.row_size = schema_table(table)->row_size;
    }
    return stored;
}

static bool is_owned_by(const struct sql_rows *rows, enum table_id owner) {
    for (size_t index = 0; index < rows->table.column_count; index++) {
        if (rows->table.columns[index].is_owner && rows->table.columns[index].target == owner) {
            return true;
        }
    }
    return false;
}

static struct column_reader create_reader(const struct sql_rows *rows,
                                          const struct column *column) {
    const struct trace *trace = rows->model->trace;
    struct column_reader reader = {0};
    if (column->is_owner && rows->id == TABLE_ARGUMENTS) {
        reader.member.column = schema_column_of_type(column->target, COLUMN_ARGUMENTS);
    } else if (column->path) {
        struct column_path path = sql_follow_path(rows->id, column->path);
        reader.member =
            locate(trace, path.reference ? path.reference->target : rows->id, path.member);
        reader.goes_through_owner = path.reference && is_owned_by(rows, path.reference->target);
        if (path.reference && !reader.goes_through_owner) {
            reader.reference = locate(trace, rows->id, path.reference);
        }
    } else if (!column->compute) {
        reader.member = (struct stored_column){
            .rows = rows->table.rows, .row_size = rows->table.row_size, .column = column};
    }
    return reader;
}

// The stored rows of one owner in an owner column. Every such run is laid out as a wave's is.
static struct wave_run find_run(struct sql_rows *rows, size_t column, uint32_t owner) {
    const struct trace *trace = rows->model->trace;
    const struct column *declared = &rows->table.columns[column];
    if (rows->id == TABLE_ARGUMENTS) {
        uint32_t list =
            schema_arguments(trace, declared->target, rows->readers[column].member.column, owner);
        const uint32_t *ends = trace->argument_list_ends.items;
        return list == NO_ARGUMENTS
                   ? (struct wave_run){0}
                   : (struct wave_run){ends[list - 1], ends[list] - ends[list - 1]};
    }
    struct sql_rows *owners = &rows->model->tables[declared->target];
    const char *row = table_row(&owners->table, sql_rows_find_stored(owners, owner));
    struct wave_run run;
    memcpy(&run, row + declared->offset, sizeof run);
    return run;
}

static uint32_t checked_count(size_t count) {
    if (count >= NO_INDEX) {
        scope_stop(STOP_ROW_LIMIT);
    }
    return (uint32_t)count;
}

static void add_owners(struct sql_rows *rows, size_t column) {
    struct column_reader *reader = &rows->readers[column];
    if (rows->starts.count == 0) {
        array_push(rows->starts, 0);
    }
    reader->first_owner = (uint32_t)rows->starts.count - 1;
    reader->owner_count = sql_model_rows(rows->model, rows->table.columns[column].target)->count;
    array_reserve(rows->starts, checked_count(rows->starts.count + reader->owner_count));
    rows->count = array_last(rows->starts);
    for (uint32_t owner = 0; owner < reader->owner_count; owner++) {
        struct wave_run run = find_run(rows, column, owner);
        rows->is_renumbered |= run.count > 0 && run.first != rows->count;
        rows->count = checked_count((size_t)rows->count + run.count);
        array_push(rows->starts, rows->count);
    }
}

static void find_stored_rows(struct sql_rows *rows) {
    const struct trace *trace = rows->model->trace;
    if (rows->id == TABLE_FRAMES) {
        frame_rows frames = sql_judge_frames(rows->model);
        rows->table.rows = frames.items;
        rows->table.row_size = sizeof *frames.items;
        rows->count = checked_count(frames.count);
    } else if (rows->id != TABLE_ARGUMENTS) {
        rows->table.row_size = schema_storage(rows->id).row_size;
        rows->table.rows = rows->table.row_size ? schema_array(trace, rows->id).items : NULL;
        rows->count = checked_count(schema_count_rows(trace, rows->id));
    }
}

struct sql_rows *sql_model_rows(struct sql_model *model, enum table_id table) {
    struct sql_rows *rows = &model->tables[table];
    if (!rows->readers) {
        rows->readers = memory_allocate(rows->table.column_count, sizeof *rows->readers);
        find_stored_rows(rows);
        for (size_t index = 0; index < rows->table.column_count; index++) {
            rows->readers[index] = create_reader(rows, &rows->table.columns[index]);
            if (rows->table.columns[index].is_owner) {
                add_owners(rows, index);
            }
        }
    }
    return rows;
}

// Rows are mostly read in order, so the owner is mostly the last one or the next.
uint32_t sql_rows_find_owner(struct sql_rows *rows, uint32_t row) {
    const uint32_t *starts = rows->starts.items;
    size_t owner = rows->last_owner;
    owner += row >= starts[owner + 1];
    if (row < starts[owner] || row >= starts[owner + 1]) {
        SEARCH_FIRST(owner, 0, rows->starts.count - 1, starts[owner + 1] > row);
    }
    return rows->last_owner = (uint32_t)owner;
}

uint32_t sql_rows_find_stored(struct sql_rows *rows, uint32_t row) {
    if (!rows->is_renumbered) {
        return row;
    }
    uint32_t owner = sql_rows_find_owner(rows, row);
    const struct column_reader *reader = rows->readers;
    while (owner - reader->first_owner >= reader->owner_count) {
        reader++;
    }
    return find_run(rows, (size_t)(reader - rows->readers), owner - reader->first_owner).first +
           row - rows->starts.items[owner];
}

struct sql_range sql_rows_of_owner(struct sql_rows *rows, int column, int64_t value) {
    if (value < 0 || value >= rows->readers[column].owner_count) {
        return (struct sql_range){0};
    }
    uint32_t owner = rows->last_owner = rows->readers[column].first_owner + (uint32_t)value;
    return (struct sql_range){rows->starts.items[owner], rows->starts.items[owner + 1]};
}

static inline int64_t read_stored(const struct stored_column *stored, int64_t row) {
    return column_get(stored->column, stored->rows + (size_t)row * stored->row_size);
}

struct cell sql_rows_read(struct sql_rows *rows, uint32_t row, int column) {
    const struct column *declared = &rows->table.columns[column];
    const struct column_reader *reader = &rows->readers[column];
    const struct column *member = reader->member.column;
    if (!member) {
        return declared->compute(&rows->table, row);
    }
    if (declared->is_owner) {
        uint32_t owner = sql_rows_find_owner(rows, row) - reader->first_owner;
        return owner < reader->owner_count ? cell_of_integer(owner) : NULL_CELL;
    }
    int64_t value = reader->goes_through_owner ? sql_rows_find_owner(rows, row)
                                               : sql_rows_find_stored(rows, row);
    if (reader->reference.column) {
        value = read_stored(&reader->reference, value);
        if (column_is_none(reader->reference.column, value)) {
            return NULL_CELL;
        }
    }
    value = read_stored(&reader->member, value);
    if (column_is_none(member, value)) {
        return NULL_CELL;
    }
    if (declared->compute) {
        return declared->compute(&rows->table, (size_t)value);
    }
    return column_holds_text(member)
               ? cell_of_known_text(schema_text(rows->model->trace, member, value))
           : member->type == COLUMN_REAL ? cell_of_real(real_of_bits(value))
           : member->type == COLUMN_FLAG ? cell_of_flag(value)
                                         : cell_of_integer(value);
}
