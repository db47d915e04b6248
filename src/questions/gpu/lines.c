// The formats logfmt and jsonl, which follow the Zig library "tracy" field for field.
#include <stdio.h>

#include "questions/gpu/gpu.h"

static struct fields begin_line(struct buffer *out, bool is_json, const char *opening,
                                const char *kind) {
    struct fields fields = fields_begin(out, is_json, opening);
    if (is_json) {
        fields_word(&fields, "schema", "tracy.gpu/v1");
        fields_word(&fields, "kind", kind);
    }
    return fields;
}

// A null cell is left out.
static void write_cell(struct fields *fields, const char *key, struct cell cell) {
    if (cell.type == CELL_INTEGER) {
        fields_signed(fields, key, cell.integer);
    } else if (cell.type == CELL_UNSIGNED) {
        fields_unsigned(fields, key, (uint64_t)cell.integer);
    } else if (cell.type == CELL_FLAG) {
        fields_boolean(fields, key, cell.integer);
    } else if (cell.type == CELL_REAL) {
        fields_double(fields, key, cell.real);
    } else if (cell.type == CELL_TEXT) {
        fields_text(fields, key, cell_text(cell));
    }
}

static void write_unless_zero(struct fields *fields, const char *key, int64_t value) {
    if (value != 0) {
        fields_signed(fields, key, value);
    }
}

// This format has no unknown: a figure without samples is 0.
static void write_clock(struct fields *fields, const char *side,
                        const struct clock_figures *clock) {
    struct spread spread = clock->samples > 0 ? clock->spread : (struct spread){0};
    const struct {
        const char *name;
        int64_t value;
    } figures[] = {{"duration_samples", clock->samples},
                   {"mean_ns", spread.mean_ns},
                   {"min_ns", spread.min_ns},
                   {"p50_ns", spread.p50_ns},
                   {"p90_ns", spread.p90_ns},
                   {"p99_ns", spread.p99_ns},
                   {"max_ns", spread.max_ns},
                   {"timestamp_regressions", clock->regressions}};
    for (size_t index = 0; index < COUNT_OF(figures); index++) {
        char key[32];
        snprintf(key, sizeof key, "%s_%s", side, figures[index].name);
        fields_unsigned(fields, key, (uint64_t)figures[index].value);
    }
}

static void write_sum(struct fields *fields, const char *key, const struct clock_figures *clock) {
    if (clock->samples > 0 && clock->sum_ns != 0) {
        fields_unsigned(fields, key, (uint64_t)clock->sum_ns);
    }
}

static void write_row(struct fields *fields, const struct gpu_row *row, const char *group) {
    fields_word(fields, "group", group);
    fields_text(fields, "label", row->label);
    if (row->shapes.bytes) {
        fields_text(fields, "shapes", row->shapes);
    }
    fields_signed(fields, "count", row->count);
    write_cell(fields, "context", row->context);
    write_cell(fields, "thread", row->thread);
    write_unless_zero(fields, "zones", row->items);
    write_unless_zero(fields, "completed_zones", row->completed);
    write_sum(fields, "gpu_ns", &row->clocks[ON_GPU]);
    write_sum(fields, "cpu_ns", &row->clocks[ON_CPU]);
    if (row->items > 0) {
        write_clock(fields, "gpu", &row->clocks[ON_GPU]);
        write_clock(fields, "cpu", &row->clocks[ON_CPU]);
    }
    if (row->whole_context) {
        write_unless_zero(fields, "gpu_times", row->whole_context->results);
        write_unless_zero(fields, "calibrations", row->whole_context->calibrations);
        write_unless_zero(fields, "syncs", row->whole_context->syncs);
    }
    write_unless_zero(fields, "annotations", row->annotations);
    if (row->series) {
        fields_signed(fields, "annotation_id", row->series->id);
        fields_double(fields, "annotation_min", row->series->min);
        fields_double(fields, "annotation_max", row->series->max);
        fields_double(fields, "annotation_last", row->series->last);
    }
    write_unless_zero(fields, "first_ns", row->range.first_ns);
    write_unless_zero(fields, "last_ns", row->range.last_ns);
}

void gpu_write_occurrence_lines(struct buffer *out, const gpu_occurrences *occurrences,
                                bool is_json) {
    struct table table = table_of_array(gpu_occurrence_type, *occurrences);
    table_drop_column(&table, "kind");
    for (size_t row = 0; row < table.row_count; row++) {
        const char *kind = occurrences->items[row].kind;
        struct fields fields = begin_line(out, is_json, "gpu-occurrence", kind);
        if (!is_json) {
            fields_word(&fields, "kind", kind);
        }
        for (size_t index = 0; index < table.column_count; index++) {
            const struct column *column = &table.columns[index];
            write_cell(&fields, column->name, table_cell(&table, row, column));
        }
        fields_end(&fields);
    }
}

bool gpu_write_lines(const struct answer *answer, const struct destination *destination,
                     struct error *error) {
    (void)error;
    const struct gpu_analysis *analysis = answer->result;
    struct buffer *out = destination->terminal.out;
    bool is_json = answer->request->format == FORMAT_JSONL;
    struct fields fields = begin_line(out, is_json, "tracy gpu", "summary");
    gpu_write_totals(&fields, answer);
    const char *group = request_text(answer->request, "group");
    for (size_t index = 0; index < analysis->rows.rows.count; index++) {
        fields = begin_line(out, is_json, "gpu", "group");
        write_row(&fields, &analysis->rows.rows.items[index], group ? group : gpu_group_names[0]);
        fields_end(&fields);
    }
    gpu_write_occurrence_lines(out, &analysis->occurrences, is_json);
    return true;
}
