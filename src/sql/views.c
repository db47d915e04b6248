// Makes SQL's tables from the model's schema.
#include "sql/views.h"

#include <assert.h>

// The order in which the manual lists the tables, with the views that this folder has for them.
// Any other table that is not internal follows these.
static const struct {
    enum table_id table;
    const struct table_type *view;
} documented[] = {
    {TABLE_SPANS, &spans_view},
    {TABLE_ARGUMENTS, &arguments_view},
    {TABLE_TRACKS},
    {TABLE_PROCESSES},
    {TABLE_INSTANTS},
    {TABLE_FLOWS},
    {TABLE_SAMPLES},
    {TABLE_COUNTERS},
    {TABLE_STEPS, &steps_view},
    {TABLE_FRAMES, &frames_view},
    {TABLE_FRAME_NOTES},
    {TABLE_LOOP_EVENTS},
    {TABLE_CACHE_HITS},
    {TABLE_ALLOCATIONS},
    {TABLE_MEMORY_SAMPLES},
    {TABLE_TENSORS},
    {TABLE_TENSOR_USES},
    {TABLE_TENSOR_EDGES},
    {TABLE_OBSERVATIONS},
    {TABLE_GRADIENTS},
    {TABLE_GPU_ZONES},
    {TABLE_REPORTED_TOTALS},
    {TABLE_WAVE_DISPATCHES},
    {TABLE_WAVES},
    {TABLE_WAVE_LINES, &wave_lines_view},
    {TABLE_WAVE_INSTRUCTIONS, &wave_instructions_view},
    {TABLE_WAVE_SEGMENTS, &wave_states_view},
    {TABLE_WAVE_SAMPLES, &wave_samples_view},
    {TABLE_TRACE},
    {TABLE_SOURCES},
    {TABLE_FACTS},
    {TABLE_HEALTH},
};

typedef ARRAY(struct column) column_array;

struct column_path sql_follow_path(enum table_id table, const char *path) {
    const char *dot = strchr(path, '.');
    if (!dot) {
        return (struct column_path){.member = schema_column(table, text_of(path))};
    }
    const struct column *reference = schema_column(table, text_between(path, dot));
    return (struct column_path){.reference = reference,
                                .member = schema_column(reference->target, text_of(dot + 1))};
}

// Fills in what a column takes from the stored one that it shows.
static void add_column(column_array *columns, enum table_id table, struct column column) {
    if (column.path && !column.compute) {
        const struct column *stored = sql_follow_path(table, column.path).member;
        bool is_reference = stored->type == COLUMN_ROW;
        if (!column.name) {
            column.name = is_reference ? text_printf("%s_id", stored->name).bytes : stored->name;
        }
        column.type = stored->type;
        column.unit = stored->unit;
        column.target = stored->target;
        column.meaning = stored->meaning;
        column.compute = is_reference && stored->target == TABLE_FRAMES ? sql_find_frame : NULL;
    }
    array_push(*columns, column);
}

static void add_default_columns(column_array *columns, enum table_id table) {
    const struct table_type *type = schema_table(table);
    const struct column *end = type->columns + type->column_count;
    for (const struct column *stored = type->columns; stored < end; stored++) {
        if (stored->type == COLUMN_ROW && stored->target == TABLE_LABELS) {
            add_column(columns, table,
                       (struct column)SHOWN(text_printf("%s.name", stored->name).bytes));
            add_column(columns, table,
                       (struct column)SHOWN(text_printf("%s.category", stored->name).bytes));
        } else if (stored->type != COLUMN_ROW && stored->type != COLUMN_ARGUMENTS) {
            add_column(columns, table, (struct column)SHOWN(stored->name));
        }
    }
    for (const struct column *stored = type->columns; stored < end; stored++) {
        if (stored->type == COLUMN_ROW && !model_table(stored->target)->is_internal) {
            add_column(columns, table, (struct column)SHOWN(stored->name));
        }
    }
}

static struct cell give_id(const struct table *table, size_t row) {
    (void)table;
    return cell_of_integer((int64_t)row);
}

// A view takes its name and meaning from its table, unless it has its own.
static void show_table(struct sql_model *model, enum table_id table,
                       const struct table_type *view) {
    const struct table_type *stored = table == TABLE_ARGUMENTS ? view : schema_table(table);
    view = view ? view : &model_table(table)->view;
    column_array columns = {0};
    array_push(columns,
               (struct column)COMPUTED_COLUMN("id", give_id, "its row, from 0", AS_NUMBER));
    for (size_t index = 0; index < view->column_count; index++) {
        add_column(&columns, table, view->columns[index]);
    }
    if (view->column_count == 0) {
        add_default_columns(&columns, table);
    }
    assert(columns.count <= SQL_MAX_COLUMNS);
    model->tables[table] = (struct sql_rows){
        .table = {.columns = columns.items, .column_count = columns.count, .context = model->trace},
        .name = view->name ? view->name : stored->name,
        .meaning = view->meaning ? view->meaning : stored->meaning,
        .model = model,
        .id = table,
    };
    array_push(model->shown, &model->tables[table]);
}

struct sql_model *sql_model_create(const struct trace *trace, struct frame_options framing) {
    struct sql_model *model = memory_allocate(1, sizeof *model);
    model->trace = trace;
    model->framing = framing;
    model->documented_count = COUNT_OF(documented);
    for (size_t index = 0; index < COUNT_OF(documented); index++) {
        show_table(model, documented[index].table, documented[index].view);
    }
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        if (!model->tables[table].name && !model_table(table)->is_internal) {
            show_table(model, table, NULL);
        }
    }
    return model;
}

struct sql_rows *sql_model_find(struct sql_model *model, const char *name) {
    for (size_t index = 0; index < model->shown.count; index++) {
        if (strcmp(model->shown.items[index]->name, name) == 0) {
            return model->shown.items[index];
        }
    }
    return NULL;
}

bool sql_is_of_label(const struct sql_rows *rows, int column) {
    const char *path = rows->table.columns[column].path;
    return rows->id == TABLE_SPANS && path && text_starts_with(text_of(path), TEXT("label"));
}

void sql_append_column_names(const struct sql_rows *rows, struct buffer *out) {
    for (size_t index = 0; index < rows->table.column_count; index++) {
        buffer_printf(out, "%s%s", index > 0 ? ", " : "", rows->table.columns[index].name);
    }
}

const char *sql_type_name(const struct column *column) {
    return column_holds_text(column)     ? "TEXT"
           : column->type == COLUMN_REAL ? "REAL"
           : column->type == COLUMN_CELL ? ""
                                         : "INTEGER";
}
