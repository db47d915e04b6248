// Files that are read together give what each gives alone, on any number of threads.
#include "model/merge.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/sort.h"
#include "model/schema.h"
#include "support/testing.h"

enum {
    MOST_FILES = 7,
    ROUNDS = 40,
};

typedef ARRAY(struct text) line_array;

static void describe_row(const struct trace *trace, enum table_id table, size_t row,
                         struct buffer *out);

static void describe_arguments(const struct trace *trace, uint32_t list, struct buffer *out) {
    struct argument_list arguments = trace_arguments(trace, list);
    for (size_t index = 0; index < arguments.count; index++) {
        struct argument argument = arguments.items[index];
        buffer_append(out, trace_text(trace, argument.key));
        if (argument.type == ARGUMENT_INTEGER) {
            buffer_printf(out, "%" PRId64, argument.value);
        } else {
            buffer_append(out, trace_text(trace, (string_id)argument.value));
        }
    }
}

// A reference is spelt as the row that it leads to, and a time is put on the shared clock, so that
// a row reads the same in whichever trace it is.
static void describe_value(const struct trace *trace, const struct column *column, int64_t value,
                           bool has_own_clock, struct buffer *out) {
    if (column_is_none(column, value)) {
        buffer_append(out, TEXT("none"));
    } else if (column_holds_text(column)) {
        buffer_append(out, schema_text(trace, column, value));
    } else if (column->type == COLUMN_ROW) {
        describe_row(trace, column->target, (size_t)value, out);
    } else if (column->type == COLUMN_ARGUMENTS) {
        describe_arguments(trace, (uint32_t)value, out);
    } else if (column->type != COLUMN_RUN) {
        bool is_shared = column->unit == UNIT_TIME && !has_own_clock;
        buffer_printf(out, "%" PRId64, is_shared ? value + trace->origin_ns : value);
    }
}

static void describe_row(const struct trace *trace, enum table_id table, size_t row,
                         struct buffer *out) {
    const struct table_type *type = schema_table(table);
    struct buffer scratch = {0};
    const void *item = schema_rows(trace, table, row, 1, &scratch);
    bool has_own_clock = table == TABLE_SPANS && trace_span_has_own_clock(trace, (uint32_t)row);
    buffer_printf(out, "%s(", type->name);
    int64_t count = 0;
    for (size_t index = type->column_count; index-- > 0;) {
        const struct column *column = &type->columns[index];
        int64_t value = column_get(column, item);
        // A run's count follows its start.
        for (int64_t at = 0; column->type == COLUMN_RUN && at < smaller(count, 3); at++) {
            describe_row(trace, column->target, (size_t)(value + at), out);
        }
        count = value;
        if (table == TABLE_SOURCES && strcmp(column->name, "origin_ns") == 0) {
            value -= trace->origin_ns;
        }
        if (table != TABLE_PROCESSES || strcmp(column->name, "name") != 0) {
            describe_value(trace, column, value, has_own_clock, out);
        }
        buffer_append_byte(out, ' ');
    }
    if (table == TABLE_SPANS && trace->spans.parent[row] != NO_INDEX) {
        buffer_printf(out, "parent %zu back", row - trace->spans.parent[row]);
    }
    buffer_append_byte(out, ')');
    buffer_free(&scratch);
}

// Labels and health are shared among files, and so are not the sum of theirs.
static void add_lines(const struct trace *trace, line_array *lines) {
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        bool is_shared = table == TABLE_TRACE || table == TABLE_HEALTH || table == TABLE_LABELS;
        for (size_t row = 0; row < schema_count_rows(trace, table) && !is_shared; row++) {
            struct buffer line = {0};
            describe_row(trace, table, row, &line);
            array_push(*lines, buffer_text(&line));
        }
    }
}

static bool is_line_before(const void *left, const void *right) {
    return text_compare(*(const struct text *)left, *(const struct text *)right) < 0;
}

static void assert_same_lines(line_array actual, line_array expected) {
    assert_int_equal(actual.count, expected.count);
    for (size_t index = 0; index < actual.count; index++) {
        assert_string_equal(actual.items[index].bytes, expected.items[index].bytes);
    }
}

static void write_event(struct random *random, int64_t rank, struct buffer *out) {
    static const char *const kinds[] = {
        "\"ph\":\"X\",\"cat\":\"cpu_op\"",
        "\"ph\":\"X\",\"cat\":\"cuda_runtime\"",
        "\"ph\":\"X\",\"cat\":\"kernel\"",
        "\"ph\":\"B\"",
        "\"ph\":\"E\"",
        "\"ph\":\"i\"",
        "\"ph\":\"C\"",
        "\"ph\":\"b\",\"cat\":\"lane\"",
        "\"ph\":\"s\",\"cat\":\"arrow\"",
        "\"ph\":\"f\",\"cat\":\"arrow\",\"bp\":\"e\"",
    };
    static const char *const names[] = {"a", "b", "c", "ProfilerStep#3", "[memory]"};
    uint32_t numbers[7];
    for (size_t index = 0; index < COUNT_OF(numbers); index++) {
        numbers[index] = random_below(random, 1000);
    }
    buffer_printf(
        out,
        ",{%s,\"name\":\"%s\",\"pid\":%u,\"tid\":%u,\"ts\":%" PRId64 ",\"dur\":%u,"
        "\"id\":%u,\"args\":{\"correlation\":%u,\"Bytes\":8,\"Addr\":1,\"note\":\"n%u\"}}",
        kinds[numbers[0] % COUNT_OF(kinds)], names[numbers[1] % COUNT_OF(names)], numbers[2] % 2,
        numbers[2] / 2 % 3, numbers[3] + 100 * rank, numbers[4] / 5, numbers[5] % 3,
        numbers[5] % 20, numbers[6]);
}

static struct text write_trace(struct random *random, int64_t rank, bool says_rank) {
    struct buffer out = {0};
    buffer_append(&out, TEXT("{"));
    if (says_rank) {
        buffer_printf(&out, "\"distributedInfo\":{\"rank\":%" PRId64 "},", rank);
    }
    buffer_printf(&out,
                  "\"traceEvents\":[{\"ph\":\"X\",\"name\":\"first\",\"ts\":%" PRId64
                  ",\"dur\":%" PRId64 "}",
                  rank, rank + 1);
    for (uint32_t left = random_below(random, 150); left > 0; left--) {
        write_event(random, rank, &out);
    }
    buffer_append(&out, TEXT("]}"));
    return buffer_text(&out);
}

static const struct read_options keeping_all = {.scanning = {.jobs = 1, .chunk_size = 512},
                                                .arguments.keeps_all = true,
                                                .keeps_gpu_events = true};

static struct trace load_path(const char *path) {
    struct file_list files = {0};
    file_list_add(&files, path);
    struct trace trace;
    struct error error;
    if (!load_files(&files, &keeping_all, &trace, &error)) {
        fail_msg("%s", error.message);
    }
    return trace;
}

static void assert_merge_keeps_rows(struct trace *parts, size_t count, struct trace *whole) {
    line_array expected = {0}, actual = {0};
    struct trace *addresses[MOST_FILES];
    for (size_t index = 0; index < count; index++) {
        add_lines(&parts[index], &expected);
        addresses[index] = &parts[index];
    }
    *whole = trace_merge(addresses, count, 3);
    add_lines(whole, &actual);
    array_sort(expected, is_line_before);
    array_sort(actual, is_line_before);
    assert_same_lines(actual, expected);
}

static void run_in_scope(scope_task *task, void *context) {
    struct scope *scope = scope_create(&(struct budget){0});
    assert_true(scope_run(scope, task, context));
    scope_destroy(scope);
}

// Merging two merged traces interleaves their ranks.
static void merge_random_traces(void *random) {
    struct trace parts[MOST_FILES], halves[2], whole;
    size_t count = 2 + random_below(random, MOST_FILES - 1);
    bool has_ranks = random_below(random, 3) > 0;
    for (size_t index = 0; index < count; index++) {
        int64_t rank = (int64_t)(index * 3 % MOST_FILES);
        parts[index] = load_text(write_trace(random, rank, has_ranks || index > 0));
    }
    assert_merge_keeps_rows(parts, count / 2, &halves[0]);
    assert_merge_keeps_rows(parts + count / 2, count - count / 2, &halves[1]);
    assert_merge_keeps_rows(halves, 2, &whole);
    for (size_t index = 1; index < whole.processes.count; index++) {
        uint32_t before = whole.processes.items[index - 1].source;
        uint32_t after = whole.processes.items[index].source;
        assert_true(has_ranks ? whole.sources.items[before].rank <= whole.sources.items[after].rank
                              : before <= after);
    }
}

TEST(merged_traces_have_the_rows_of_their_parts) {
    struct random random = {1};
    for (int round = 0; round < ROUNDS; round++) {
        run_in_scope(merge_random_traces, &random);
    }
}

static void merge_every_table(void *unused) {
    (void)unused;
    static const char path[] = "tests/fixtures/weft/columns-1.weft";
    struct random random = {2};
    struct trace whole, parts[] = {load_text(write_trace(&random, 0, false)), load_path(path),
                                   load_path("tests/fixtures/tracy"), load_path(path),
                                   load_path("tests/fixtures/xplane/one-step.xplane.pb")};
    assert_merge_keeps_rows(parts, COUNT_OF(parts), &whole);
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        if (schema_count_rows(&whole, table) == 0) {
            fail_msg("no part has a row of %s", schema_table(table)->name);
        }
    }
}

TEST(every_table_is_merged) {
    run_in_scope(merge_every_table, NULL);
}

struct folder {
    char path[32];
    struct random random;
    unsigned jobs;
};

// The last two files are a copy of another and no trace.
static void fill_folder(void *context) {
    struct folder *folder = context;
    struct text bytes = TEXT("");
    for (int64_t index = 0; index < MOST_FILES; index++) {
        bytes = index + 1 == MOST_FILES   ? TEXT("words")
                : index + 2 == MOST_FILES ? bytes
                                          : write_trace(&folder->random, index * 3 % 7, true);
        FILE *file = fopen(text_printf("%s/%" PRId64 ".json", folder->path, index).bytes, "w");
        assert_int_equal(fwrite(bytes.bytes, 1, bytes.length, file), bytes.length);
        fclose(file);
    }
}

static void remove_folder(void *context) {
    const struct folder *folder = context;
    for (int index = 0; index < MOST_FILES; index++) {
        unlink(text_printf("%s/%d.json", folder->path, index).bytes);
    }
    rmdir(folder->path);
}

static bool load_folder(const struct folder *folder, struct trace *trace) {
    struct file_list files = {0};
    file_list_add(&files, folder->path);
    struct read_options options = keeping_all;
    options.scanning.jobs = folder->jobs;
    struct error error;
    return load_files(&files, &options, trace, &error);
}

static void compare_jobs(void *context) {
    struct folder *folder = context;
    line_array first = {0};
    for (folder->jobs = 1; folder->jobs <= 16; folder->jobs *= 2) {
        struct trace trace;
        assert_true(load_folder(folder, &trace));
        assert_int_equal(trace.sources.count, MOST_FILES - 2);
        assert_int_equal(trace.health.issues[ISSUE_REPEATED_RUN].count, 1);
        assert_int_equal(trace.health.issues[ISSUE_SKIPPED_FILE].count, 1);
        line_array lines = {0};
        add_lines(&trace, &lines);
        for (string_id id = 0; id < strings_count(&trace.strings); id++) {
            array_push(lines, trace_text(&trace, id));
        }
        first = folder->jobs == 1 ? lines : first;
        assert_same_lines(lines, first);
    }
}

TEST(threads_do_not_change_a_folder) {
    struct folder folder = {.path = "/tmp/weft-merge-XXXXXX", .random = {3}};
    assert_non_null(mkdtemp(folder.path));
    for (int round = 0; round < ROUNDS / 4; round++) {
        run_in_scope(fill_folder, &folder);
        run_in_scope(compare_jobs, &folder);
    }
    run_in_scope(remove_folder, &folder);
}

static void load_and_forget(void *folder) {
    struct trace trace;
    assert_true(load_folder(folder, &trace));
}

TEST(a_stop_unwinds_from_every_worker) {
    struct folder folder = {.path = "/tmp/weft-merge-XXXXXX", .random = {4}, .jobs = 4};
    assert_non_null(mkdtemp(folder.path));
    run_in_scope(fill_folder, &folder);
    int stops = 0;
    for (int64_t limit = 1000;; limit += limit / 16, stops++) {
        struct budget budget = {.limit_bytes = limit};
        struct scope *scope = scope_create(&budget);
        bool is_done = scope_run(scope, load_and_forget, &folder);
        scope_destroy(scope);
        assert_int_equal(budget.held_bytes, 0);
        if (is_done) {
            break;
        }
        assert_int_equal(budget.stop, STOP_MEMORY_LIMIT);
    }
    assert_true(stops > 20);
    run_in_scope(remove_folder, &folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merged_traces_have_the_rows_of_their_parts),
        cmocka_unit_test(every_table_is_merged),
        cmocka_unit_test(threads_do_not_change_a_folder),
        cmocka_unit_test(a_stop_unwinds_from_every_worker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
