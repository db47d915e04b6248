#include "questions/ranks/tables.h"

#include <inttypes.h>

#include "base/sort.h"

#define ROW(...) COLUMN(struct rank_row, __VA_ARGS__)
#define KIND(...) COLUMN(struct collective_kind, __VA_ARGS__)
#define SINGLE(...) COLUMN(struct collective, __VA_ARGS__)
#define CELL(member, key, type) COLUMN(struct rank_cell, member, key, NULL, type, 0)
#define DIFFERENCE(...) COLUMN(struct rank_difference, __VA_ARGS__)

enum {
    MOST_DIFFERENCES_IN_TEXT = 8,
    MOST_COLLECTIVES_IN_TEXT = 5,
};

static const struct column row_columns[] = {
    ROW(rank, "rank", "rank", COLUMN_NUMBER, 0),
    ROW(clock_offset_ns, "clock_offset_ns", "clock", COLUMN_DURATION, 0),
    ROW(clock_uncertainty_ns, "clock_uncertainty_ns", "±", COLUMN_DURATION, 0),
    ROW(wait_ns, "wait_ns", "waited", COLUMN_DURATION, 0),
    ROW(transfer_ns, "transfer_ns", "transfer", COLUMN_DURATION, 0),
    ROW(caused_wait_ns, "caused_wait_ns", "cost others", COLUMN_DURATION, 0),
    ROW(last_count, "last_count", "last", COLUMN_COUNT, 1),
    ROW(matched_count, "matched_count", NULL, COLUMN_COUNT, 0),
    ROW(unmatched_count, "unmatched_count", NULL, COLUMN_COUNT, 0),
    ROW(bytes, "bytes", NULL, COLUMN_BYTES, 0),
    ROW(gigabytes_per_second, "gigabytes_per_second", NULL, COLUMN_REAL, 0),
    ROW(gpu.span_ns, "span_ns", NULL, COLUMN_DURATION, 0),
    ROW(gpu.busy_ns, "busy_ns", NULL, COLUMN_DURATION, 0),
    ROW(gpu.compute_ns, "compute_ns", "compute", COLUMN_DURATION, 0),
    ROW(gpu.comm_ns, "comm_ns", "comm", COLUMN_DURATION, 5),
    ROW(gpu.exposed_comm_ns, "exposed_comm_ns", "exposed", COLUMN_DURATION, 3),
    ROW(gpu.copy_ns, "copy_ns", "copies", COLUMN_DURATION, 4),
    ROW(gpu.exposed_copy_ns, "exposed_copy_ns", NULL, COLUMN_DURATION, 0),
    ROW(gpu.idle_ns, "idle_ns", "idle", COLUMN_DURATION, 2),
    ROW(path, "file", NULL, COLUMN_TEXT, 0),
};

static const struct column kind_columns[] = {
    KIND(name, "name", "operation", COLUMN_TEXT, 0),
    KIND(group, "group", "group", COLUMN_TEXT, 0),
    KIND(count, "count", "count", COLUMN_COUNT, 0),
    KIND(wait_ns, "wait_ns", "waiting", COLUMN_DURATION, 0),
    KIND(transfer_ns, "transfer_ns", "transfer", COLUMN_DURATION, 0),
    KIND(bytes, "bytes", "size", COLUMN_BYTES, 1),
    KIND(gigabytes_per_second, "gigabytes_per_second", "GB/s", COLUMN_REAL, 0),
    KIND(bus_gigabytes_per_second, "bus_gigabytes_per_second", "bus GB/s", COLUMN_REAL, 2),
};

static const struct column collective_columns[] = {
    SINGLE(name, "name", "longest waits", COLUMN_TEXT, 0),
    SINGLE(group, "group", "group", COLUMN_TEXT, 2),
    SINGLE(step, "step", "step", COLUMN_NUMBER, 0),
    SINGLE(start_ns, "start_ns", "at", COLUMN_TIME, 0),
    SINGLE(end_ns, "end_ns", NULL, COLUMN_TIME, 0),
    SINGLE(last_rank, "last_rank", "last rank", COLUMN_NUMBER, 0),
    SINGLE(wait_ns, "wait_ns", "waiting", COLUMN_DURATION, 0),
    SINGLE(transfer_ns, "transfer_ns", "transfer", COLUMN_DURATION, 0),
    SINGLE(bytes, "bytes", "size", COLUMN_BYTES, 1),
    SINGLE(member_count, "rank_count", NULL, COLUMN_COUNT, 0),
};

static const struct column cell_columns[] = {
    CELL(rank, "rank", COLUMN_NUMBER),
    CELL(step, "step", COLUMN_NUMBER),
    CELL(start_ns, "start_ns", COLUMN_TIME),
    CELL(duration_ns, "duration_ns", COLUMN_DURATION),
    CELL(late_ns, "late_ns", COLUMN_DURATION),
    CELL(wait_ns, "wait_ns", COLUMN_DURATION),
    CELL(caused_wait_ns, "caused_wait_ns", COLUMN_DURATION),
};

static const struct column difference_columns[] = {
    DIFFERENCE(name, "name", "name", COLUMN_TEXT, 0),
    DIFFERENCE(side, "side", "side", COLUMN_SIDE, 0),
    DIFFERENCE(extra_ns, "extra_ns", "extra", COLUMN_DURATION, 0),
    DIFFERENCE(straggler_ns, "straggler_ns", "straggler", COLUMN_DURATION, 0),
    DIFFERENCE(median_ns, "median_ns", "median rank", COLUMN_DURATION, 0),
};

typedef ARRAY(struct collective) collective_array;

static bool was_waited_for_longer(const void *left, const void *right) {
    return ((const struct collective *)left)->wait_ns > ((const struct collective *)right)->wait_ns;
}

static collective_array longest_waits(const struct ranks *ranks, size_t limit) {
    collective_array longest = {0};
    for (size_t index = 0; index < ranks->collectives.count; index++) {
        if (!ranks->collectives.items[index].is_message) {
            array_offer(longest, limit, ranks->collectives.items[index], was_waited_for_longer);
        }
    }
    array_keep_first(longest, limit, was_waited_for_longer);
    return longest;
}

struct table ranks_table_of_rows(const struct ranks *ranks) {
    return TABLE_OF(row_columns, ranks->rows);
}

static void write_words(struct json_writer *json, const char *key, const struct ranks *ranks,
                        void (*describe)(const struct ranks *, struct buffer *)) {
    struct buffer words = {0};
    describe(ranks, &words);
    json_write_text(json, key, buffer_text(&words));
    buffer_free(&words);
}

static void write_straggler_json(struct json_writer *json, const struct straggler *straggler,
                                 size_t limit) {
    json_write_text(json, "verdict",
                    straggler->is_stage              ? TEXT("slow_stage")
                    : straggler->row                 ? TEXT("straggler")
                    : straggler->doubt == DOUBT_NONE ? TEXT("none")
                                                     : TEXT("cannot_tell"));
    json_write_integer(json, "straggler", straggler->row ? straggler->row->rank : UNKNOWN);
    json_write_integer(json, "straggler_delay_ns", straggler->row ? straggler->delay_ns : UNKNOWN);
    json_write_integer(json, "median_rank", straggler->row ? straggler->median->rank : UNKNOWN);
    struct table differences = TABLE_OF(difference_columns, straggler->differences);
    table_limit(&differences, limit);
    table_write_json(&differences, json, "differences");
}

static void write_gaps_json(struct json_writer *json, const struct ranks *ranks) {
    write_words(json, "caveats", ranks, ranks_describe_gaps);
    json_write_integer(json, "world_size", ranks->world_size);
    json_write_integer(json, "missing_rank_count", ranks->missing_count);
    json_open_array(json, "missing_ranks");
    for (size_t index = 0; index < ranks->missing.count; index++) {
        json_write_integer(json, NULL, ranks->missing.items[index]);
    }
    json_close_array(json);
    json_open_array(json, "left_out");
    for (size_t index = 0; index < ranks->left_out.count; index++) {
        json_write_text(json, NULL, ranks->left_out.items[index].reason);
    }
    json_close_array(json);
    json_write_integer(json, "unmatched_count", ranks->unmatched_count);
    json_write_integer(json, "incomplete_count", ranks->incomplete_count);
    json_write_integer(json, "point_to_point_count", ranks->point_to_point_count);
    const struct collective *late = ranks->late_start;
    json_write_integer(json, "late_start_rank", late ? late->last_rank : UNKNOWN);
    json_write_integer(json, "late_start_wait_ns", late ? late->wait_ns : UNKNOWN);
}

void ranks_write_json(struct json_writer *json, const struct ranks *ranks, size_t limit) {
    write_words(json, "sentence", ranks, ranks_describe_verdict);
    write_straggler_json(json, &ranks->straggler, limit);
    write_gaps_json(json, ranks);
    json_write_integer(json, "duration_ns", ranks->duration_ns);
    table_write_json(&TABLE_OF(row_columns, ranks->rows), json, "rows");
    table_write_json(&TABLE_OF(cell_columns, ranks->cells), json, "steps");
    table_write_json(&TABLE_OF(kind_columns, ranks->kinds), json, "operations");
    json_write_integer(json, "collective_count", ranks->collective_count);
    json_write_integer(json, "message_count", ranks->message_count);
    collective_array longest = longest_waits(ranks, limit);
    table_write_json(&TABLE_OF(collective_columns, longest), json, "collectives");
    array_free(longest);
}

static void write_paragraph(const struct terminal *terminal, const struct ranks *ranks,
                            void (*describe)(const struct ranks *, struct buffer *)) {
    struct buffer words = {0};
    describe(ranks, &words);
    terminal_write_paragraph(terminal, 0, &words);
}

static void write_table(const struct terminal *terminal, struct table table, size_t limit) {
    size_t omitted = table_limit(&table, limit);
    table.omits_unknown_columns = true;
    table_write_apart(&table, terminal);
    table_write_omitted(terminal, table.row_count > 0 ? omitted : 0);
}

static bool cost_more(const void *left, const void *right) {
    return ((const struct rank_row *)left)->caused_wait_ns >
           ((const struct rank_row *)right)->caused_wait_ns;
}

// If not all fit, those that cost the others most come first.
static void write_rows(const struct terminal *terminal, const struct ranks *ranks, size_t limit) {
    ARRAY(struct rank_row) rows = {0};
    for (size_t index = 0; index < ranks->rows.count; index++) {
        array_push(rows, ranks->rows.items[index]);
    }
    if (rows.count > limit) {
        array_sort(rows, cost_more);
    }
    write_table(terminal, TABLE_OF(row_columns, rows), limit);
    array_free(rows);
}

void ranks_write_text(const struct terminal *terminal, const struct ranks *ranks, size_t limit) {
    const struct straggler *straggler = &ranks->straggler;
    write_paragraph(terminal, ranks, ranks_describe_verdict);
    write_paragraph(terminal, ranks, ranks_describe_gaps);
    if (straggler->differences.count > 0 && limit > 0) {
        buffer_printf(terminal->out, "\n%s rank %" PRId64 ", it spent longer in:",
                      straggler->is_stage ? "Beside" : "Before those collectives, beside",
                      straggler->median->rank);
        write_table(terminal, TABLE_OF(difference_columns, straggler->differences),
                    limit == SIZE_MAX || limit < MOST_DIFFERENCES_IN_TEXT
                        ? limit
                        : MOST_DIFFERENCES_IN_TEXT);
    }
    write_rows(terminal, ranks, limit);
    write_table(terminal, TABLE_OF(kind_columns, ranks->kinds), limit);
    collective_array longest =
        longest_waits(ranks, limit == SIZE_MAX ? limit : MOST_COLLECTIVES_IN_TEXT);
    write_table(terminal, TABLE_OF(collective_columns, longest), limit);
    array_free(longest);
}
