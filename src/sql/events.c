#include "sql/events.h"

#include "base/sort.h"

// An event's other columns, where they are known, are shown as its arguments.
static const struct event_type {
    const char *word;
    enum table_id table;
    const char *time, *name, *duration, *track;
} types[] = {
    {"frame", TABLE_FRAMES, "start_ns", "name", "work_ns", "track_id"},
    {"span", TABLE_SPANS, "start_ns", "name", "duration_ns", "track_id"},
    {"instant", TABLE_INSTANTS, "time_ns", "name", "", "track_id"},
    {"counter", TABLE_SAMPLES, "time_ns", "name", "", ""},
    {"flow", TABLE_FLOWS, "from_ns", "name", "", "from_track_id"},
    {"gpu_zone", TABLE_GPU_ZONES, "start_ns", "name", "cpu_ns", "track_id"},
    {"loop", TABLE_LOOP_EVENTS, "time_ns", "name", "", ""},
    {"cache_hit", TABLE_CACHE_HITS, "time_ns", "name", "", "track_id"},
    {"allocation", TABLE_ALLOCATIONS, "time_ns", "name", "", "track_id"},
    {"memory", TABLE_MEMORY_SAMPLES, "time_ns", "device", "", ""},
    {"tensor", TABLE_TENSORS, "time_ns", "name", "", "track_id"},
    {"observation", TABLE_OBSERVATIONS, "time_ns", "name", "", "track_id"},
    {"gradient", TABLE_GRADIENTS, "time_ns", "name", "", "track_id"},
    {"total", TABLE_REPORTED_TOTALS, "", "name", "", ""},
    {"wave", TABLE_WAVES, "", "", "", ""},
    {"instruction", TABLE_WAVE_INSTRUCTIONS, "", "text", "", ""},
    {"wave_counter", TABLE_WAVE_SAMPLES, "", "name", "", ""},
};

// A type's table and columns. One that it lacks is -1.
struct event_table {
    const char *word;
    struct sql_rows *rows;
    const struct column *arguments; // in the model's table, or NULL
    int time, name, duration, track, category, process, source, series, span;
    index_array others;
    ARRAY(struct timed_row) order; // of a table that has times, but not in order
};

struct timed_row {
    int64_t time_ns;
    uint32_t row;
};

// A range of rows that are in order of time. If their table has an `order`, it is a range of that.
struct event_run {
    int64_t time_ns; // of its next row, or INT64_MAX if that has no time
    uint32_t table;
    struct sql_range range;
};

struct event_merge {
    const struct selection *selection;
    struct event_table tables[TABLE_COUNT];
    ARRAY(struct event_run) heap;
    event_arguments arguments;
};

static int find_column(const struct sql_rows *rows, const char *name) {
    const struct column *column = table_find_column(&rows->table, name);
    return column ? (int)(column - rows->table.columns) : -1;
}

static struct event_table open_table(struct sql_model *model, struct event_type type) {
    struct sql_rows *rows = sql_model_rows(model, type.table);
    struct event_table table = {.word = type.word,
                                .rows = rows,
                                .span = find_column(rows, "span_id"),
                                .arguments = schema_column_of_type(type.table, COLUMN_ARGUMENTS)};
    const struct {
        int *column;
        const char *name;
    } roles[] = {
        {&table.time, type.time},         {&table.name, type.name},
        {&table.duration, type.duration}, {&table.track, type.track},
        {&table.category, "category"},    {&table.process, "process_id"},
        {&table.source, "source_id"},     {&table.series, "series_id"},
    };
    bool is_taken[SQL_MAX_COLUMNS] = {[ID_COLUMN] = true};
    for (size_t index = 0; index < COUNT_OF(roles); index++) {
        int column = *roles[index].column = find_column(rows, roles[index].name);
        is_taken[column < 0 ? ID_COLUMN : column] = true;
    }
    for (uint32_t column = 0; column < rows->table.column_count && type.table != TABLE_SPANS;
         column++) {
        if (!is_taken[column]) {
            array_push(table.others, column);
        }
    }
    return table;
}

static struct cell read_cell(const struct event_table *table, uint32_t row, int column) {
    return column < 0 ? NULL_CELL : sql_rows_read(table->rows, row, column);
}

static int64_t read_integer(const struct event_table *table, uint32_t row, int column,
                            int64_t otherwise) {
    struct cell cell = read_cell(table, row, column);
    return cell.type == CELL_NULL ? otherwise : cell.integer;
}

static uint32_t row_at(const struct event_table *table, uint32_t place) {
    return table->order.count > 0 ? table->order.items[place].row : place;
}

static int64_t time_at(const struct event_table *table, uint32_t place) {
    return read_integer(table, row_at(table, place), table->time, INT64_MAX);
}

ORDER_BY(row_precedes, timed_row, RISING(time_ns))

static void add_run(struct event_merge *merge, uint32_t table, struct sql_range range) {
    if (range.first < range.end) {
        array_push(merge->heap,
                   (struct event_run){.time_ns = time_at(&merge->tables[table], range.first),
                                      .table = table,
                                      .range = range});
    }
}

static void add_runs(struct event_merge *merge, uint32_t index) {
    struct event_table *table = &merge->tables[index];
    const struct sql_rows *rows = table->rows;
    if (table->time >= 0 && rows->table.columns[table->time].is_ordered) {
        for (size_t owner = 0; owner + 1 < rows->starts.count; owner++) {
            if (table->track < 0 || merge->selection->has_track[owner]) {
                const uint32_t *starts = &rows->starts.items[owner];
                add_run(merge, index, (struct sql_range){starts[0], starts[1]});
            }
        }
        return;
    }
    for (uint32_t row = 0; row < rows->count && table->time >= 0; row++) {
        array_push(table->order,
                   (struct timed_row){read_integer(table, row, table->time, INT64_MAX), row});
    }
    array_sort(table->order, row_precedes);
    add_run(merge, index, (struct sql_range){0, rows->count});
}

static bool run_precedes(const struct event_run *left, const struct event_run *right) {
    return left->time_ns != right->time_ns ? left->time_ns < right->time_ns
           : left->table != right->table   ? left->table < right->table
                                           : left->range.first < right->range.first;
}

static void sift_down(struct event_merge *merge, size_t place) {
    struct event_run *heap = merge->heap.items;
    for (size_t child; (child = 2 * place + 1) < merge->heap.count; place = child) {
        child += child + 1 < merge->heap.count && run_precedes(&heap[child + 1], &heap[child]);
        if (!run_precedes(&heap[child], &heap[place])) {
            return;
        }
        struct event_run lower = heap[place];
        heap[place] = heap[child];
        heap[child] = lower;
    }
}

static void advance(struct event_merge *merge) {
    struct event_run *run = &merge->heap.items[0];
    if (++run->range.first < run->range.end) {
        run->time_ns = time_at(&merge->tables[run->table], run->range.first);
    } else {
        *run = merge->heap.items[--merge->heap.count];
    }
    sift_down(merge, 0);
}

static struct dumped_event read_event(const struct trace *trace, const struct event_table *table,
                                      uint32_t row) {
    uint32_t track = (uint32_t)read_integer(table, row, table->track, NO_INDEX);
    return (struct dumped_event){
        .type = table->word,
        .id = row,
        .time_ns = read_integer(table, row, table->time, UNKNOWN),
        .duration_ns = read_integer(table, row, table->duration, UNKNOWN),
        .is_unfinished =
            table->rows->id == TABLE_SPANS && (trace->spans.flags[row] & SPAN_UNFINISHED),
        .name = read_cell(table, row, table->name),
        .category = read_cell(table, row, table->category),
        .process = track != NO_INDEX ? trace->tracks.items[track].process
                                     : (uint32_t)read_integer(table, row, table->process, NO_INDEX),
        .track = track,
    };
}

static bool is_selected(const struct selection *selection, const struct event_table *table,
                        const struct dumped_event *event) {
    const struct trace *trace = selection->trace;
    if (table->rows->id == TABLE_SPANS) {
        struct interval part;
        return selection->has_label[trace->spans.label[event->id]] &&
               selection_clip(selection, event->track, event->id, &part);
    }
    // A step that stands for a frame is there already, as a span.
    if (table->rows->id == TABLE_FRAMES && read_cell(table, event->id, table->span).type) {
        return false;
    }
    int64_t source = event->process != NO_INDEX ? trace->processes.items[event->process].source
                                                : read_integer(table, event->id, table->source, 0);
    return (event->track == NO_INDEX ? !selection->filter.thread
                                     : selection->has_track[event->track]) &&
           selection_matches(selection, event->name.type ? cell_text(event->name) : TEXT("")) &&
           (!selection->is_timed ||
            (event->time_ns != UNKNOWN &&
             selection_has_time(selection, (uint32_t)source, event->time_ns)));
}

static void collect_arguments(struct event_merge *merge, const struct event_table *table,
                              uint32_t row) {
    const struct trace *trace = merge->selection->trace;
    merge->arguments.count = 0;
    ARRAY_EACH (const uint32_t, column, table->others) {
        struct event_argument argument = {text_of(table->rows->table.columns[*column].name),
                                          read_cell(table, row, (int)*column)};
        if (argument.value.type != CELL_NULL) {
            array_push(merge->arguments, argument);
        }
    }
    struct argument_list list =
        trace_arguments(trace, schema_arguments(trace, table->rows->id, table->arguments, row));
    ARRAY_EACH (const struct argument, argument, list) {
        array_push(merge->arguments, (struct event_argument){trace_text(trace, argument->key),
                                                             sql_argument_value(trace, argument)});
    }
}

void events_visit(struct sql_model *model, const struct selection *selection, event_visitor *visit,
                  void *context) {
    struct event_merge merge = {.selection = selection};
    for (uint32_t index = 0; index < COUNT_OF(types); index++) {
        merge.tables[index] = open_table(model, types[index]);
        add_runs(&merge, index);
    }
    // A table that the manual does not list yet holds events if it has times.
    uint32_t count = COUNT_OF(types);
    for (size_t index = model->documented_count; index < model->shown.count; index++) {
        const struct sql_rows *rows = model->shown.items[index];
        if (find_column(rows, "time_ns") >= 0) {
            merge.tables[count] = open_table(model, (struct event_type){.word = rows->name,
                                                                        .table = rows->id,
                                                                        .time = "time_ns",
                                                                        .name = "name",
                                                                        .duration = "duration_ns",
                                                                        .track = "track_id"});
            add_runs(&merge, count++);
        }
    }
    for (size_t place = merge.heap.count / 2; place-- > 0;) {
        sift_down(&merge, place);
    }
    for (bool is_wanted = true; is_wanted && merge.heap.count > 0; advance(&merge)) {
        const struct event_run *run = &merge.heap.items[0];
        const struct event_table *table = &merge.tables[run->table];
        struct dumped_event event =
            read_event(model->trace, table, row_at(table, run->range.first));
        if (is_selected(selection, table, &event)) {
            collect_arguments(&merge, table, event.id);
            is_wanted = visit(context, &event, &merge.arguments);
        }
    }
}
