// A comparison for programs: JSON and CSV.
#include "questions/diff/tables.h"
#include "questions/common/health_report.h"

struct record {
    struct text name, cause;
    const char *kind, *side, *per, *verdict, *calls;
    int64_t before, after, change, low, high;
    double change_share, weight, before_count, after_count, cause_share;
    bool fails_gate;
};

#define FIELD(member, key, type) COLUMN(struct record, member, key, NULL, type, 0)

static const struct column time_columns[] = {
    FIELD(name, "name", COLUMN_TEXT),
    FIELD(kind, "kind", COLUMN_WORD),
    FIELD(side, "side", COLUMN_WORD),
    FIELD(per, "per", COLUMN_WORD),
    FIELD(before, "before_ns", COLUMN_DURATION),
    FIELD(after, "after_ns", COLUMN_DURATION),
    FIELD(change, "change_ns", COLUMN_DURATION),
    FIELD(low, "change_low_ns", COLUMN_DURATION),
    FIELD(high, "change_high_ns", COLUMN_DURATION),
    FIELD(change_share, "change_share", COLUMN_SHARE),
    FIELD(verdict, "verdict", COLUMN_WORD),
    FIELD(weight, "share_of_whole", COLUMN_SHARE),
    FIELD(fails_gate, "fails_gate", COLUMN_FLAG),
    FIELD(before_count, "before_count", COLUMN_REAL),
    FIELD(after_count, "after_count", COLUMN_REAL),
    FIELD(calls, "calls", COLUMN_WORD),
    FIELD(cause, "explained_by", COLUMN_TEXT),
    FIELD(cause_share, "explained_share", COLUMN_SHARE),
};

static const struct column memory_columns[] = {
    FIELD(name, "name", COLUMN_TEXT),
    FIELD(before, "before_bytes", COLUMN_BYTES),
    FIELD(after, "after_bytes", COLUMN_BYTES),
    FIELD(change, "change_bytes", COLUMN_BYTES),
    FIELD(low, "change_low_bytes", COLUMN_BYTES),
    FIELD(high, "change_high_bytes", COLUMN_BYTES),
    FIELD(change_share, "change_share", COLUMN_SHARE),
    FIELD(verdict, "verdict", COLUMN_WORD),
};

static const struct column reason_columns[] = {
    COLUMN(struct diff_reason, code, "code", NULL, COLUMN_WORD, 0),
    COLUMN(struct diff_reason, message, "message", NULL, COLUMN_TEXT, 0),
    COLUMN(struct diff_reason, remedy, "remedy", NULL, COLUMN_TEXT, 0),
};

static const char *const phase_names[PHASE_COUNT] = {"before", "after"};

const char *diff_verdict_name(enum diff_verdict verdict, bool is_memory) {
    static const char *const names[][4] = {{"inconclusive", "same", "slower", "faster"},
                                           {"inconclusive", "same", "larger", "smaller"}};
    return names[is_memory][verdict];
}

// "passed", "failed" or "undecided"; NULL without a gate.
static const char *diff_gate_name(enum diff_gate gate) {
    static const char *const names[] = {NULL, "passed", "failed", "undecided"};
    return names[gate];
}

static struct record record_of(const struct diff *diff, const struct diff_row *row) {
    static const char *const calls[] = {"same", "new", "gone", "more", "fewer"};
    const char *const scopes[] = {"run", diff->step_noun, "run_outside_steps"};
    bool is_total = row->name_index == NO_INDEX;
    return (struct record){
        .name = row->name,
        .cause = row->cause == NO_INDEX ? (struct text){0} : diff_path_name(diff, row->cause)->text,
        .kind = is_total ? "total" : "span",
        .side = side_name(row->side),
        .per = scopes[row->scope],
        .verdict = diff_verdict_name(row->verdict, row->total == TOTAL_PEAK_MEMORY),
        .calls = is_total ? NULL : calls[row->call_change],
        .before = diff_round(row->medians[BEFORE]),
        .after = diff_round(row->medians[AFTER]),
        .change = diff_round(row->medians[AFTER]) - diff_round(row->medians[BEFORE]),
        .low = diff_round(row->low),
        .high = diff_round(row->high),
        .change_share = diff_row_share(row, diff_row_change(row)),
        .weight = row->weight,
        .before_count = row->calls[BEFORE],
        .after_count = row->calls[AFTER],
        .cause_share = row->cause_share,
        .fails_gate = row->fails_gate,
    };
}

static void write_row(struct json_writer *json, const char *key, const struct diff *diff,
                      const struct diff_row *row) {
    bool is_memory = row->total == TOTAL_PEAK_MEMORY;
    struct record record = record_of(diff, row);
    struct table table = {is_memory ? memory_columns : time_columns,
                          is_memory ? COUNT_OF(memory_columns) : COUNT_OF(time_columns)};
    static const char *const sample_keys[][PHASE_COUNT] = {
        {"before_samples_ns", "after_samples_ns"}, {"before_samples_bytes", "after_samples_bytes"}};
    json_open_object(json, key);
    table_write_json_row(&table, json, &record);
    const double *sample = row->samples;
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        json_open_array(json, sample_keys[is_memory][phase]);
        for (size_t index = 0; index < row->sample_counts[phase]; index++) {
            json_write_integer(json, NULL, diff_round(*sample++));
        }
        json_close_array(json);
    }
    json_close_object(json);
}

static void write_runs(struct json_writer *json, const struct diff *diff) {
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        json_open_array(json, phase_names[phase]);
        for (size_t index = 0; index < diff->digests->runs[phase].count; index++) {
            const struct compared_run *run = &diff->digests->runs[phase].items[index];
            json_open_object(json, NULL);
            json_write_text(json, "path", run->path);
            json_write_text(json, "format", run->format);
            json_write_string(json, "level", level_name(run->level));
            json_write_integer(json, "step_count", run->step_count);
            json_close_object(json);
        }
        json_close_array(json);
    }
}

static void write_totals(struct json_writer *json, const struct diff *diff) {
    const struct diff_row *memory = NULL;
    json_open_array(json, "totals");
    for (size_t index = 0; index < diff->totals.count; index++) {
        if (diff->totals.items[index].total == TOTAL_PEAK_MEMORY) {
            memory = &diff->totals.items[index];
        } else {
            write_row(json, NULL, diff, &diff->totals.items[index]);
        }
    }
    json_close_array(json);
    if (memory) {
        write_row(json, "memory", diff, memory);
    } else {
        json_write_string(json, "memory", NULL);
    }
}

void diff_write_json_members(struct json_writer *json, const struct diff *diff, size_t limit) {
    json_write_string(json, "verdict", diff_verdict_name(diff->verdict, false));
    json_write_string(json, "gate", diff_gate_name(diff->gate));
    json_write_double(json, "fail_over_share", diff->threshold);
    json_write_text(json, "headline", diff->headline);
    json_write_text(json, "explanation", diff->explanation);
    table_write_json(&TABLE_OF(reason_columns, diff->reasons), json, "reasons");
    json_write_string(json, "samples", diff->has_enough_runs ? "runs" : "none");
    json_write_double(json, "confidence", diff->has_enough_runs ? DIFF_CONFIDENCE : (double)NAN);
    json_write_text(json, "method", diff->method);
    write_runs(json, diff);
    write_totals(json, diff);
    int64_t omitted = 0;
    json_open_array(json, "rows");
    for (size_t index = 0; index < diff->rows.count; index++) {
        if (diff_row_is_shown(diff, index, limit)) {
            write_row(json, NULL, diff, &diff->rows.items[index]);
        } else {
            omitted++;
        }
    }
    json_close_array(json);
    json_write_integer(json, "omitted_rows", omitted);
}

void diff_write_json(struct json_writer *json, const struct diff *diff, size_t limit) {
    struct trace all_runs = {.strings = diff->digests->strings, .health = diff->digests->health};
    health_open_json(json, "weft.diff/1", &all_runs);
    diff_write_json_members(json, diff, limit);
    json_close_object(json);
}

// Every line is a time, so memory is left out.
void diff_write_csv(const struct terminal *terminal, const struct diff *diff, size_t limit) {
    ARRAY(struct record) records = {0};
    for (size_t index = 0; index < diff->totals.count; index++) {
        if (diff->totals.items[index].total != TOTAL_PEAK_MEMORY) {
            array_push(records, record_of(diff, &diff->totals.items[index]));
        }
    }
    for (size_t index = 0; index < diff->rows.count; index++) {
        if (diff_row_is_shown(diff, index, limit)) {
            array_push(records, record_of(diff, &diff->rows.items[index]));
        }
    }
    table_write_csv(&TABLE_OF(time_columns, records), terminal);
    array_free(records);
}
