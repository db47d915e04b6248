#include "read/database/tables.h"

void tables_scan(struct tables *tables, struct table_scan scan) {
    if (!database_scan(tables->database, scan)) {
        gpu_report(&tables->importer, ISSUE_DAMAGED_CHUNK);
    }
}

const char *tables_column_for(const struct tables *tables, const char *key, const char *column) {
    return gpu_wants(&tables->importer, key) ? column : NULL;
}

static void add_string(void *context, const struct cell *row) {
    struct database_strings *strings = context;
    *map_at(&strings->indices, (uint64_t)cell_integer(row[0]), 0) = (uint32_t)strings->texts.count;
    array_push(strings->texts, arena_copy(&strings->arena, cell_text(row[1])));
}

void tables_load_strings(struct tables *tables, const char *table, const char *column) {
    tables_free_strings(tables);
    const char *columns[] = {"id", column};
    TABLES_SCAN(tables, table, columns, add_string, &tables->strings);
}

void tables_free_strings(struct tables *tables) {
    arena_free(&tables->strings.arena);
    map_free(&tables->strings.indices);
    array_free(tables->strings.texts);
    tables->strings = (struct database_strings){0};
}

struct text tables_string(struct tables *tables, struct cell id) {
    if (id.type != CELL_INTEGER) {
        return cell_text(id);
    }
    uint32_t index = map_get(&tables->strings.indices, (uint64_t)id.integer, 0);
    if (index == NO_INDEX) {
        gpu_report(&tables->importer, ISSUE_DANGLING_REFERENCE);
        return TEXT("");
    }
    return tables->strings.texts.items[index];
}

void tables_add_argument(struct tables *tables, const char *key, struct cell value) {
    if (value.type == CELL_INTEGER) {
        gpu_add_integer(&tables->importer, key, value.integer);
    } else if (value.type == CELL_REAL) {
        gpu_add_real(&tables->importer, key, value.real);
    } else if (value.type == CELL_TEXT) {
        gpu_add_text(&tables->importer, key, cell_text(value));
    }
}

void tables_add_triple(struct tables *tables, const char *key, const struct cell *values) {
    gpu_add_triple(&tables->importer, key, cell_integer(values[0]), cell_integer(values[1]),
                   cell_integer(values[2]));
}
