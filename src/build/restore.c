// What restoring does for any table, by its schema.
#include "build/restore_rows.h"

static size_t restore_references(struct restoring *restoring, const struct column *column,
                                 const int64_t *values, size_t count, char *rows) {
    size_t row_size = schema_table(restoring->table)->row_size;
    enum table_id target = column->target;
    uint32_t base = target == TABLE_SPANS ? FIRST_HANDLE : 0;
    uint64_t limit = target == restoring->table
                         ? NO_INDEX - base
                         : (uint64_t)restoring->counts[target] + (column->type == COLUMN_RUN);
    for (size_t index = 0; index < count; index++) {
        uint32_t row = target == TABLE_SPANS ? NO_HANDLE : NO_INDEX;
        if ((uint64_t)values[index] < limit) {
            row = target == TABLE_LABELS ? restoring->labels.items[values[index]]
                                         : base + (uint32_t)values[index];
        } else if (column->is_optional) {
            restoring->dangling += values[index] != -1;
        } else {
            return index;
        }
        memcpy(rows + index * row_size + column->offset, &row, sizeof row);
    }
    return count;
}

size_t restore_column(struct restoring *restoring, const struct column *column,
                      const int64_t *values, size_t count, void *rows) {
    if (column->type == COLUMN_ROW || column->type == COLUMN_RUN) {
        return restore_references(restoring, column, values, count, rows);
    }
    int64_t least = INT64_MIN, most = INT64_MAX;
    if (column->least != 0 || column->most != 0) {
        least = column->least;
        most = column->most;
    } else if (column->size < sizeof(int64_t)) {
        least = column->type == COLUMN_INTEGER ? INT32_MIN : 0;
        most = column->type == COLUMN_INTEGER ? INT32_MAX : (int64_t)UINT32_MAX;
    }
    size_t row_size = schema_table(restoring->table)->row_size;
    const struct column own = *column; // a copy, which can stay in registers
    for (size_t index = 0; index < count; index++) {
        int64_t value = values[index];
        if ((value < least || value > most) && !column_is_none(&own, value)) {
            return index;
        }
        column_set(&own, (char *)rows + index * row_size, value);
    }
    return count;
}

// The source of what a reference leads to, or NO_INDEX if that does not tell.
static uint32_t find_source(const struct builder *builder, enum table_id target, uint32_t row) {
    if (target == TABLE_TRACKS) {
        return builder->processes.items[builder->tracks.items[row].process].source;
    }
    if (target == TABLE_COUNTERS) {
        return builder->processes.items[builder->counters.items[row].counter.process].source;
    }
    return target == TABLE_SOURCES ? row : NO_INDEX;
}

// A row's references come before its times, and must agree on its source. Only a flow may lead from
// one source to another.
static bool check_references_and_times(struct restoring *restoring, const struct table_type *table,
                                       void *row) {
    uint32_t source = NO_INDEX;
    for (size_t index = 0; index < table->column_count; index++) {
        const struct column *column = &table->columns[index];
        // The column after a run's first row has its count.
        if (column->type == COLUMN_RUN && column_get(column, row) + column_get(column + 1, row) >
                                              restoring->counts[column->target]) {
            return false;
        }
        if (column->type != COLUMN_ROW && column->unit != UNIT_TIME) {
            continue;
        }
        int64_t value = column_get(column, row);
        if (column_is_none(column, value)) {
            continue;
        }
        if (column->type == COLUMN_ROW) {
            uint32_t found = find_source(restoring->builder, column->target, (uint32_t)value);
            bool may_cross = restoring->table == TABLE_FLOWS && found != NO_INDEX;
            source = source == NO_INDEX || may_cross ? found : source;
            if (found != NO_INDEX && found != source) {
                return false;
            }
        } else if (source == NO_INDEX || !restore_time(restoring, source, value)) {
            return false;
        }
    }
    return true;
}

size_t restore_rows(struct restoring *restoring, void *rows, size_t count) {
    const struct table_type *table = schema_table(restoring->table);
    uint32_t *taken = &restoring->counts[restoring->table];
    if (count >= NO_INDEX - FIRST_HANDLE - *taken) {
        scope_stop(STOP_ROW_LIMIT);
    }
    for (size_t index = 0; index < count; index++, ++*taken) {
        void *row = (char *)rows + index * table->row_size;
        bool is_taken =
            restoring->table == TABLE_SPANS
                ? restore_span(restoring, row)
                : check_references_and_times(restoring, table, row) && restore_row(restoring, row);
        if (!is_taken) {
            return index;
        }
    }
    return count;
}
