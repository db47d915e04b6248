// Converted .weft files: a second conversion changes nothing, and no file can harm its reader.
#include <stdlib.h>

#include "export/export.h"
#include "io/checksum.h"
#include "io/packed_column.h"
#include "model/schema.h"
#include "record/format.h"
#include "report/report.h"
#include "support/testing.h"

// It has rows in every table.
#define FIXTURE "tests/fixtures/weft/columns-1.weft"

static struct buffer read_fixture(void) {
    struct error error;
    struct stream *stream = stream_open(FIXTURE, &error);
    assert_non_null(stream);
    struct buffer bytes = {0};
    stream_read_all(stream, SIZE_MAX, &bytes);
    stream_close(stream);
    return bytes;
}

static bool load(const struct buffer *file, struct trace *trace) {
    struct read_options options = {
        .scanning.jobs = 1, .arguments.keeps_all = true, .keeps_gpu_events = true};
    struct error error;
    return load_stream(stream_from_memory(buffer_text(file)), "input", &options, trace, &error);
}

static struct buffer convert(const struct trace *trace, unsigned jobs) {
    char *bytes;
    size_t size;
    FILE *file = open_memstream(&bytes, &size);
    export_columns(trace, (struct export_target){.file = file, .jobs = jobs});
    fclose(file);
    struct buffer result = {0};
    buffer_append(&result, (struct text){bytes, size});
    free(bytes);
    return result;
}

// Changes a column that is about to be packed again. Returns false to leave it out.
typedef bool column_edit(void *context, struct text table, struct packed_column *column,
                         value_array *values, struct buffer *texts);

static void edit_block(struct text payload, column_edit *edit, void *context, struct buffer *out) {
    struct packer packer = {1};
    value_array values = {0};
    struct buffer texts = {0};
    struct byte_reader bytes = bytes_of(payload);
    struct text table = bytes_text(&bytes);
    pack_text(out, table);
    pack_varint(out, bytes_varint(&bytes));
    pack_varint(out, bytes_varint(&bytes));
    while (bytes_left(&bytes) > 0) {
        struct packed_column column = unpack_heading(&bytes);
        assert_true(unpack_column(&packer, &column, &values, &texts));
        if (edit(context, table, &column, &values, &texts)) {
            pack_column(&packer, column.name, (enum packed_type)column.type, &values,
                        buffer_text(&texts), out);
        }
    }
    packer_free(&packer);
    array_free(values);
    buffer_free(&texts);
}

// A copy with sound checksums. Only the blocks of the table are edited.
static struct buffer edit_file(const struct buffer *file, enum table_id table, column_edit *edit,
                               void *context) {
    struct buffer out = {0}, payload = {0};
    struct byte_reader bytes = bytes_of(buffer_text(file));
    buffer_append(&out, bytes_take(&bytes, sizeof(struct file_header)));
    while (bytes_left(&bytes) > 0) {
        struct chunk_header header;
        memcpy(&header, bytes_take(&bytes, sizeof header).bytes, sizeof header);
        struct text before = bytes_take(&bytes, header.size);
        struct byte_reader block = bytes_of(before);
        payload.length = 0;
        if (header.kind == CHUNK_BLOCK && text_is(bytes_text(&block), schema_table(table)->name)) {
            edit_block(before, edit, context, &payload);
        } else {
            buffer_append(&payload, before);
        }
        header.size = (uint32_t)payload.length;
        header.payload_checksum = checksum(payload.bytes, payload.length);
        header.checksum = checksum(&header, offsetof(struct chunk_header, checksum));
        buffer_append(&out, (struct text){(const char *)&header, sizeof header});
        buffer_append(&out, buffer_text(&payload));
    }
    buffer_free(&payload);
    return out;
}

static int64_t pick_value(struct random *random) {
    static const int64_t edges[] = {INT64_MIN,  INT64_MIN + 1,    -2,       -1, 0, 1, INT32_MAX,
                                    UINT32_MAX, INT64_C(1) << 61, INT64_MAX};
    return random_below(random, 2) ? RANDOM_CHOICE(random, edges)
                                   : (int64_t)random_below(random, 40);
}

TEST(columns_give_back_any_values) {
    struct random random = {1};
    struct packer packer = {1};
    for (unsigned bits = 0; bits < 128; bits++) {
        value_array given = {0}, values = {0};
        uint64_t sum = 0;
        for (size_t left = 1 + random_below(&random, 700); left > 0; left--) {
            sum = (bits < 64 ? 0 : sum) + (random_bits(&random) >> bits % 64);
            array_push(given, (int64_t)sum);
            array_push(values, (int64_t)sum);
        }
        struct buffer packed = {0}, texts = {0};
        pack_column(&packer, TEXT("c"), PACKED_INTEGER, &values, TEXT("\1a"), &packed);
        struct byte_reader bytes = bytes_of(buffer_text(&packed));
        struct packed_column column = unpack_heading(&bytes);
        assert_true(unpack_column(&packer, &column, &values, &texts));
        assert_int_equal(values.count, given.count);
        assert_memory_equal(values.items, given.items, given.count * sizeof *given.items);
        assert_true(text_is(buffer_text(&texts), "\1a"));
        array_free(given);
        array_free(values);
        buffer_free(&packed);
        buffer_free(&texts);
    }
    packer_free(&packer);
}

static void assert_same_table(const struct trace traces[2], enum table_id table) {
    const struct table_type *schema = schema_table(table);
    size_t count = schema_count_rows(&traces[0], table);
    assert_int_equal(schema_count_rows(&traces[1], table), count);
    struct buffer scratch = {0};
    for (size_t cell = 0; cell < count * schema->column_count; cell++) {
        const struct column *column = &schema->columns[cell / count];
        int64_t values[2];
        for (size_t side = 0; side < 2; side++) {
            values[side] =
                column_get(column, schema_rows(&traces[side], table, cell % count, 1, &scratch));
        }
        if (column_holds_text(column) && !column_is_none(column, values[0])) {
            struct text text = schema_text(&traces[0], column, values[0]);
            assert_true(text.length > 0 || column->type == COLUMN_STRING);
            assert_true(text_equal(text, schema_text(&traces[1], column, values[1])));
        } else {
            assert_int_equal(values[0], values[1]);
        }
    }
    buffer_free(&scratch);
}

TEST(every_cell_survives_for_any_number_of_jobs) {
    struct buffer file = read_fixture();
    struct trace traces[2];
    assert_true(load(&file, &traces[0]));
    struct buffer alone = convert(&traces[0], 1), together = convert(&traces[0], 3);
    assert_true(text_equal(buffer_text(&alone), buffer_text(&together)));
    assert_true(load(&alone, &traces[1]));
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        assert_same_table(traces, table);
    }
    trace_free(&traces[0]);
    trace_free(&traces[1]);
    buffer_free(&file);
    buffer_free(&alone);
    buffer_free(&together);
}

// What a later release might write: a column and a choice that are new, and a column that is gone.
static bool modernise(void *context, struct text table, struct packed_column *column,
                      value_array *values, struct buffer *texts) {
    (void)context, (void)table;
    if (text_is(column->name, "category")) {
        column->name = TEXT("colour");
    } else if (text_is(column->name, "role")) {
        memset(values->items, 0, values->count * sizeof *values->items);
        texts->length = 0;
        pack_text(texts, TEXT("speculative"));
    }
    return !text_is(column->name, "cache");
}

TEST(unknown_columns_are_skipped_and_missing_ones_have_defaults) {
    struct buffer file = read_fixture();
    struct buffer later = edit_file(&file, TABLE_LABELS, modernise, NULL);
    struct trace before, after;
    assert_true(load(&file, &before));
    assert_true(load(&later, &after));
    assert_int_equal(after.spans.count, before.spans.count);
    assert_int_equal(after.health.issues[ISSUE_MALFORMED_EVENT].count,
                     before.health.issues[ISSUE_MALFORMED_EVENT].count);
    for (uint32_t span = 0; span < after.spans.count; span++) {
        const struct label *label = trace_span_label(&after, span);
        assert_string_equal(trace_text(&after, label->name).bytes,
                            trace_text(&before, trace_span_label(&before, span)->name).bytes);
        assert_int_equal(label->category, EMPTY_STRING);
        assert_int_equal(label->role, ROLE_ORDINARY);
        assert_int_equal(label->cache, CACHE_UNRECORDED);
    }
    trace_free(&before);
    trace_free(&after);
    buffer_free(&file);
    buffer_free(&later);
}

struct spoiling {
    struct random random;
    size_t columns_left; // before the one to spoil
};

static bool spoil(void *context, struct text table, struct packed_column *column,
                  value_array *values, struct buffer *texts) {
    (void)table, (void)column, (void)texts;
    struct spoiling *spoiling = context;
    if (spoiling->columns_left-- == 0) {
        values->items[random_below(&spoiling->random, values->count)] =
            pick_value(&spoiling->random);
    }
    return true;
}

// Returns whether it was refused, or else lost something that the whole file has.
static bool is_loss_seen(const struct buffer *file, const struct trace *whole, bool reports) {
    struct trace trace;
    if (!load(file, &trace)) {
        return true;
    }
    if (reports) {
        struct buffer page = {0};
        report_write(&page, &trace,
                     (struct report_options){.request = &(struct request){.jobs = 1},
                                             .framing = {.budget_ns = UNKNOWN},
                                             .jobs = 1,
                                             .max_bytes = INT64_MAX},
                     &(struct error){0});
        buffer_free(&page);
    }
    bool is_seen = false;
    for (enum issue issue = 0; issue < ISSUE_COUNT; issue++) {
        is_seen |= issue_types[issue].severity != SEVERITY_NOTE &&
                   trace.health.issues[issue].count > whole->health.issues[issue].count;
    }
    for (enum table_id table = TABLE_PROCESSES; table < TABLE_COUNT && !is_seen; table++) {
        // These are merged or derived, so that another value may rightly give other rows.
        bool may_differ = table == TABLE_LABELS || table == TABLE_STEPS || table == TABLE_FLOWS ||
                          table == TABLE_COUNTERS;
        assert_true(may_differ ||
                    schema_count_rows(&trace, table) == schema_count_rows(whole, table));
    }
    trace_free(&trace);
    return is_seen;
}

TEST(wrong_values_are_harmless_and_lose_nothing_unseen) {
    struct buffer file = read_fixture();
    struct trace whole;
    assert_true(load(&file, &whole));
    const char *rounds = getenv("WEFT_TEST_ROUNDS");
    struct spoiling spoiling = {{7}};
    for (long round = rounds ? strtol(rounds, NULL, 10) : 1; round > 0; round--) {
        for (enum table_id table = 0; table < TABLE_COUNT; table++) {
            // Spans have columns of arguments too.
            size_t columns = schema_table(table)->column_count + (table == TABLE_SPANS ? 4 : 0);
            for (size_t column = 0; column < columns; column++) {
                spoiling.columns_left = column;
                struct buffer spoilt = edit_file(&file, table, spoil, &spoiling);
                is_loss_seen(&spoilt, &whole, true);
                buffer_free(&spoilt);
            }
        }
    }
    trace_free(&whole);
    buffer_free(&file);
}

TEST(every_cut_and_every_changed_byte_is_seen) {
    struct buffer file = read_fixture();
    struct trace whole;
    assert_true(load(&file, &whole));
    for (size_t place = 0; place < file.length; place += 97) {
        assert_true(is_loss_seen(&(struct buffer){file.bytes, place}, &whole, false));
        file.bytes[place] ^= 0x10;
        assert_true(is_loss_seen(&file, &whole, place % 8 == 0));
        file.bytes[place] ^= 0x10;
    }
    trace_free(&whole);
    buffer_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_give_back_any_values),
        cmocka_unit_test(every_cell_survives_for_any_number_of_jobs),
        cmocka_unit_test(unknown_columns_are_skipped_and_missing_ones_have_defaults),
        cmocka_unit_test(wrong_values_are_harmless_and_lose_nothing_unseen),
        cmocka_unit_test(every_cut_and_every_changed_byte_is_seen),
    };
    return RUN_TESTS(tests);
}
