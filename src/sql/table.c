#include "sql/declare.h"

const struct sql_table *sql_table(enum sql_table_id table) {
    static const struct sql_table *const parts[] = {
        span_tables, timeline_tables, frame_tables, measurement_tables, wave_tables, source_tables};
    size_t part = 0;
    while (part + 1 < COUNT_OF(parts) && !parts[part][table].name) {
        part++;
    }
    return &parts[part][table];
}

int sql_find_column(const struct sql_table *table, const char *name) {
    int column = (int)table->column_count - 1;
    while (column >= 0 && strcmp(table->columns[column].name, name) != 0) {
        column--;
    }
    return column;
}

const char *sql_type_name(enum sql_type type) {
    static const char *const names[] = {"INTEGER", "REAL", "TEXT", ""};
    return names[type];
}
