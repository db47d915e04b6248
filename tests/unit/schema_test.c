// Every table of the model survives all that loops over its description. Nothing here names a table
// for its own sake, so a new one is tested as soon as it is described.
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "export/export.h"
#include "model/cut.h"
#include "model/merge.h"
#include "model/shift.h"
#include "sql/query.h"
#include "support/recordings.h"

#define FIXTURE "tests/fixtures/weft/columns-1.weft"
#define ADDED_ROWS 20

static struct trace load_saved(struct text file) {
    struct read_options options = {
        .scanning.jobs = 1, .arguments.keeps_all = true, .keeps_gpu_events = true};
    struct trace trace;
    assert_true(
        load_stream(stream_from_memory(file), "input", &options, &trace, &(struct error){0}));
    return trace;
}

static uint32_t pick_host_span(const struct trace *trace, struct random *random) {
    uint32_t span;
    do {
        span = random_below(random, trace->spans.count);
    } while (span_kind_side(trace_span_label(trace, span)->kind) != SIDE_HOST ||
             trace_span_has_own_clock(trace, span));
    return span;
}

// The references of one row agree, since they are all taken from one span.
static int64_t pick_reference(const struct trace *trace, enum table_id target, uint32_t span,
                              struct random *random) {
    uint32_t track = trace_span_track(trace, span);
    return target == TABLE_SPANS       ? span
           : target == TABLE_TRACKS    ? track
           : target == TABLE_PROCESSES ? trace->tracks.items[track].process
           : target == TABLE_SOURCES   ? trace_track_process(trace, track)->source
                                       : random_below(random, schema_count_rows(trace, target));
}

static int64_t pick_value(struct trace *trace, const struct column *column, uint32_t span,
                          struct random *random) {
    double real = random_below(random, 100000) / 8.0;
    int64_t bits;
    memcpy(&bits, &real, sizeof bits);
    switch (column->type) {
    case COLUMN_ROW:
        return pick_reference(trace, column->target, span, random);
    case COLUMN_STRING:
        return strings_intern(&trace->strings, text_printf("text %g", real));
    case COLUMN_ARGUMENTS:
        return schema_arguments(trace, TABLE_SPANS, NULL, span);
    case COLUMN_CHOICE:
        return random_below(random, column->choice_count);
    case COLUMN_FLAG:
        return random_below(random, 2);
    case COLUMN_REAL:
        return bits;
    default:
        return column->unit == UNIT_TIME ? trace->spans.start_ns[span]
                                         : random_below(random, INT32_MAX);
    }
}

// The rows of the other tables depend on one another in ways that no column states, so those keep
// the fixture's rows, with new texts and fractions.
static bool takes_new_rows(enum table_id id) {
    const struct model_table *table = model_table(id);
    return table->cut_rule == CUT_BY_ROW && !table->is_in_cut && id != TABLE_INSTANTS;
}

static void seed_table(struct trace *trace, enum table_id id, struct random *random) {
    const struct table_type *type = schema_table(id);
    size_t old_count = schema_count_rows(trace, id);
    for (size_t row = 0; row < ADDED_ROWS && takes_new_rows(id); row++) {
        schema_append(trace, id, memory_allocate(1, type->row_size));
    }
    struct any_array rows = schema_array(trace, id);
    for (size_t row = 0; row < rows.count; row++) {
        uint32_t span = pick_host_span(trace, random);
        for (const struct column *column = type->columns;
             column < type->columns + type->column_count; column++) {
            if (row >= old_count || column->type == COLUMN_STRING || column->type == COLUMN_REAL) {
                column_set(column, rows.items + row * type->row_size,
                           pick_value(trace, column, span, random));
            }
        }
    }
    schema_sort(trace, id);
}

static struct trace seeded_trace(void) {
    struct buffer file = read_whole_file(FIXTURE);
    struct trace trace = load_saved(buffer_text(&file));
    struct random random = {15};
    for (enum table_id id = 0; id < TABLE_COUNT; id++) {
        if (schema_has_array(id) && !model_table(id)->is_derived) {
            seed_table(&trace, id, &random);
        }
        assert_true(schema_count_rows(&trace, id) > 0);
    }
    return trace;
}

static uint64_t mix(uint64_t digest, uint64_t value) {
    return random_bits(&(struct random){digest ^ value});
}

static uint64_t mix_text(uint64_t digest, struct text text) {
    for (size_t index = 0; index < text.length; index++) {
        digest = mix(digest, (unsigned char)text.bytes[index]);
    }
    return digest;
}

static uint64_t mix_arguments(uint64_t digest, const struct trace *trace, uint32_t list) {
    struct argument_list arguments = trace_arguments(trace, list);
    for (const struct argument *item = arguments.items; arguments.count-- > 0; item++) {
        digest = mix_text(digest, trace_text(trace, item->key));
        digest = item->type == ARGUMENT_INTEGER
                     ? mix(digest, (uint64_t)item->value)
                     : mix_text(digest, trace_text(trace, (string_id)item->value));
    }
    return digest;
}

// What a time must be added to for its file's clock, if the reference tells.
static int64_t find_origin(const struct trace *trace, enum table_id target, int64_t row,
                           int64_t otherwise) {
    if (target != TABLE_TRACKS && target != TABLE_COUNTERS) {
        return target == TABLE_SOURCES ? trace->sources.items[row].origin_ns : otherwise;
    }
    uint32_t process = target == TABLE_TRACKS ? trace->tracks.items[row].process
                                              : trace->counters.items[row].process;
    return trace->sources.items[trace->processes.items[process].source].origin_ns;
}

// Sums up what a row says, whatever its place: a reference counts as the row that it leads to, and
// a time is taken on its file's own clock.
static uint64_t digest_row(const struct trace *trace, enum table_id id, size_t index) {
    const struct table_type *type = schema_table(id);
    struct buffer scratch = {0};
    const void *row = schema_rows(trace, id, index, 1, &scratch);
    bool has_own_clock = id == TABLE_SPANS && trace_span_has_own_clock(trace, (uint32_t)index);
    uint64_t digest = 0;
    int64_t origin_ns = 0;
    for (const struct column *column = type->columns; column < type->columns + type->column_count;
         column++) {
        int64_t value = column_get(column, row);
        if (column_is_none(column, value) || strcmp(column->name, "origin_ns") == 0 ||
            (column->type == COLUMN_RUN && column_get(column + 1, row) == 0)) {
            digest = mix(digest, 0);
        } else if (column->type == COLUMN_ROW || column->type == COLUMN_RUN) {
            origin_ns = has_own_clock ? 0 : find_origin(trace, column->target, value, origin_ns);
            digest = mix(digest, digest_row(trace, column->target, (size_t)value));
        } else if (column->type == COLUMN_ARGUMENTS) {
            digest = mix_arguments(digest, trace, (uint32_t)value);
        } else if (column_holds_text(column)) {
            digest = mix_text(digest, schema_text(trace, column, value));
        } else {
            digest = mix(digest,
                         (uint64_t)value + (uint64_t)(column->unit == UNIT_TIME ? origin_ns : 0));
        }
    }
    buffer_free(&scratch);
    return digest;
}

static uint64_t digest_table(const struct trace *trace, enum table_id id) {
    uint64_t sum = 0;
    for (size_t row = 0; row < schema_count_rows(trace, id); row++) {
        sum += digest_row(trace, id, row);
    }
    return sum;
}

// `copies` says how often the changed trace has each table of the seeded one; 0 for no promise.
static void assert_copies(const struct trace *changed, uint64_t (*copies)(enum table_id id)) {
    struct trace seeded = seeded_trace();
    for (enum table_id id = 0; id < TABLE_COUNT; id++) {
        if (copies(id) > 0 && digest_table(changed, id) != copies(id) * digest_table(&seeded, id)) {
            fail_msg("the table %s has changed", schema_table(id)->name);
        }
    }
}

static uint64_t once(enum table_id id) {
    (void)id;
    return 1;
}

static void check_saving(void *context) {
    (void)context;
    struct trace trace = seeded_trace();
    char *bytes;
    size_t size;
    FILE *file = open_memstream(&bytes, &size);
    export_columns(&trace, (struct export_target){.file = file, .jobs = 1});
    fclose(file);
    struct trace restored = load_saved((struct text){bytes, size});
    free(bytes);
    assert_copies(&restored, once);
}

static bool has_any_time(const void *context, uint32_t source, int64_t time_ns) {
    (void)context, (void)source, (void)time_ns;
    return true;
}

static bool has_any_name(const void *context, struct text name) {
    (void)context, (void)name;
    return true;
}

// The tables that keep only their used rows are checked through the rows that use them.
static uint64_t once_if_cut_by_row(enum table_id id) {
    return model_table(id)->cut_rule == CUT_BY_ROW;
}

static void check_cutting(void *context) {
    (void)context;
    struct trace trace = seeded_trace();
    size_t count = trace.spans.count + trace.tracks.count;
    const bool *all = memset(memory_allocate(count, sizeof *all), true, count);
    struct trace part = trace_cut(&trace, &(struct cut_choice){.has_span = all,
                                                               .has_track = all,
                                                               .has_time = has_any_time,
                                                               .has_name = has_any_name,
                                                               .has_all_tracks = true});
    trace_free(&trace);
    assert_copies(&part, once_if_cut_by_row);
}

static uint64_t once_but_for_the_whole(enum table_id id) {
    return id != TABLE_TRACE;
}

static void check_shifting(void *context) {
    (void)context;
    struct trace trace = seeded_trace();
    int64_t *offsets_ns = memory_allocate(trace.sources.count, sizeof *offsets_ns);
    for (size_t source = 0; source < trace.sources.count; source++) {
        offsets_ns[source] = 1234 * (int64_t)source;
    }
    int64_t gap_ns = trace.sources.items[1].origin_ns - trace.sources.items[0].origin_ns;
    trace_shift(&trace, offsets_ns);
    assert_int_equal(trace.sources.items[1].origin_ns - trace.sources.items[0].origin_ns,
                     gap_ns + 1234);
    assert_copies(&trace, once_but_for_the_whole);
}

// Labels are shared, and issues are added up.
static uint64_t twice(enum table_id id) {
    return id == TABLE_TRACE || id == TABLE_HEALTH ? 0 : id == TABLE_LABELS ? 1 : 2;
}

static void check_merging(void *context) {
    (void)context;
    struct trace early = seeded_trace(), late = seeded_trace();
    late.origin_ns += 5678;
    struct trace merged = trace_merge((struct trace *[]){&late, &early}, 2, 2);
    assert_copies(&merged, twice);
}

// Returns the cells, row by row.
static struct row_stream ask(const struct trace *trace, const char *script) {
    struct row_stream output = {0};
    struct error error = {0};
    struct query *query = query_start(
        sql_model_create(trace, (struct frame_options){.budget_ns = UNKNOWN}), script, &error);
    if (!query || !query_write_rows(query, &output, &error)) {
        fail_msg("%s", error.message);
    }
    handle_close(query->handle);
    return output;
}

static void assert_shown(const struct trace *trace, const struct column *stored, const void *row,
                         struct cell cell) {
    int64_t value = column_get(stored, row);
    if (column_is_none(stored, value) ||
        (stored->type == COLUMN_REAL && isnan(real_of_bits(value)))) {
        assert_int_equal(cell.type, CELL_NULL);
    } else if (column_holds_text(stored)) {
        assert_true(text_equal(cell_text(cell), schema_text(trace, stored, value)));
    } else {
        assert_int_equal(cell.integer, value); // of a fraction, its bits
    }
}

static void check_sql(void *context) {
    (void)context;
    struct trace trace = seeded_trace();
    struct sql_model *model =
        sql_model_create(&trace, (struct frame_options){.budget_ns = UNKNOWN});
    struct buffer scratch = {0};
    for (enum table_id id = 0; id < TABLE_COUNT; id++) {
        if (model_table(id)->is_internal) {
            continue;
        }
        struct sql_rows *rows = sql_model_rows(model, id);
        struct row_stream output = ask(&trace, text_printf("select * from %s", rows->name).bytes);
        size_t width = rows->table.column_count, count = schema_count_rows(&trace, id);
        // Steps stand for frames too.
        assert_true(output.kept.count == count * width ||
                    (id == TABLE_FRAMES && output.kept.count > count * width));
        for (size_t cell = 0; cell < output.kept.count; cell++) {
            const struct column *column = &rows->table.columns[cell % width];
            if (column->path && !column->compute && !strchr(column->path, '.')) {
                size_t row = sql_rows_find_stored(rows, (uint32_t)(cell / width));
                assert_shown(&trace, schema_column(id, text_of(column->path)),
                             schema_rows(&trace, id, row, 1, &scratch), output.kept.items[cell]);
            }
        }
    }
}

static bool run_in_scope(struct budget *budget, scope_task *task, void *context) {
    struct scope *scope = scope_create(budget);
    bool is_done = scope_run(scope, task, context);
    scope_destroy(scope);
    return is_done;
}

#define SCOPED_TEST(name, task)                                                                    \
    TEST(name) {                                                                                   \
        assert_true(run_in_scope(&(struct budget){0}, task, NULL));                                \
    }

SCOPED_TEST(every_table_survives_saving, check_saving)
SCOPED_TEST(every_table_survives_a_cut, check_cutting)
SCOPED_TEST(every_table_survives_a_shift, check_shifting)
SCOPED_TEST(every_table_survives_a_merge, check_merging)
SCOPED_TEST(every_table_is_readable_in_sql, check_sql)

static void ask_much(void *trace) {
    ask(trace,
        "select s.name, percentile(s.self_ns, 50), count(a.key), (select max(verdict) from frames) "
        "from spans s left join arguments a on a.span_id = s.id join spans c on c.parent_id = s.id "
        "group by 1");
}

static void ask_for_ever(void *trace) {
    ask(trace,
        "with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) from n");
}

static void *cancel_soon(void *budget) {
    usleep(20000);
    ((struct budget *)budget)->stop = STOP_CANCELLED;
    return NULL;
}

static void check_stops(void *context) {
    (void)context;
    struct trace trace = seeded_trace();
    int64_t held_by_sqlite = sqlite3_memory_used();
    int64_t limit_bytes = 1;
    for (; !run_in_scope(&(struct budget){.limit_bytes = limit_bytes}, ask_much, &trace);
         limit_bytes += 1500) {
        assert_int_equal(sqlite3_memory_used(), held_by_sqlite);
    }
    assert_true(limit_bytes > 1);

    struct budget budget = {0};
    pthread_t canceller;
    assert_int_equal(pthread_create(&canceller, NULL, cancel_soon, &budget), 0);
    assert_false(run_in_scope(&budget, ask_for_ever, &trace));
    pthread_join(canceller, NULL);
    assert_int_equal(budget.stop, STOP_CANCELLED);
    assert_int_equal(sqlite3_memory_used(), held_by_sqlite);
}

SCOPED_TEST(a_stopped_query_leaves_nothing_in_sqlite, check_stops)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_table_survives_saving),
        cmocka_unit_test(every_table_survives_a_cut),
        cmocka_unit_test(every_table_survives_a_shift),
        cmocka_unit_test(every_table_survives_a_merge),
        cmocka_unit_test(every_table_is_readable_in_sql),
        cmocka_unit_test(a_stopped_query_leaves_nothing_in_sqlite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
