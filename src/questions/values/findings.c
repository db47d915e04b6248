
#include "questions/values/values.h"

static struct finding *add(struct finding_writer *writer, const char *code, unsigned evidence) {
    finding_begin_command(writer, "values");
    finding_repeat_times(writer);
    return finding_add(writer, code, evidence);
}

static void find_failed_family(struct finding_writer *writer, const struct values *values) {
    ARRAY_EACH (const struct family_row, row, values->families) {
        if (row->failed_rounds == 0) {
            continue;
        }
        int64_t present = row->counts[GRADIENT_PRESENT];
        buffer_append(&writer->message, TEXT("The gradients of "));
        finding_say_name(writer, row->family);
        if (row->counts[GRADIENT_NON_FINITE] > 0) {
            buffer_append(&writer->message, TEXT(" are not all finite"));
        } else if (row->expectation != EXPECT_INACTIVE) {
            buffer_printf(&writer->message, " are too few: %s present, where %s should be",
                          units_count(present).text, units_count(row->min_present).text);
        } else {
            buffer_append(&writer->message, TEXT(" should be missing, and are not"));
        }
        if (row->rounds > 1) {
            buffer_printf(&writer->message, ", in %s of %s rounds",
                          units_count(row->failed_rounds).text, units_count(row->rounds).text);
        }
        buffer_append_byte(&writer->message, '.');
        add(writer, "unexpected_gradients", RESTS_ON(EVIDENCE_GRADIENTS))->urgency = URGENCY_FAULT;
        return;
    }
}

static void find_non_finite(struct finding_writer *writer, const struct values *values) {
    const value_rows tables[] = {values->scalars, values->statistics, values->gradients};
    const struct value_row *first = NULL;
    int64_t count = 0;
    for (size_t table = 0; table < COUNT_OF(tables); table++) {
        ARRAY_EACH (const struct value_row, row, tables[table]) {
            if (row->non_finite > 0) {
                first = !first || row->time_ns < first->time_ns ? row : first;
                count++;
            }
        }
    }
    if (first) {
        buffer_printf(&writer->message, "NaN or infinity is in %s measurement%s, %s%s",
                      units_count(count).text, units_plural(count), count > 1 ? "such as " : "",
                      first->is_gradient ? "the gradient of " : "");
        finding_say_name(writer, first->label);
        buffer_append_byte(&writer->message, '.');
        add(writer, "non_finite_values", first->is_gradient ? RESTS_ON(EVIDENCE_GRADIENTS) : 0)
            ->urgency = URGENCY_FAULT;
    }
}

void find_unhealthy_values(struct finding_writer *writer) {
    struct values values = values_of_model(writer->selection);
    find_non_finite(writer, &values);
    find_failed_family(writer, &values);
}

void find_largest_total(struct finding_writer *writer) {
    struct table totals = totals_list(writer->selection);
    if (totals.row_count > 0) {
        const struct reported_total *largest = totals.rows;
        buffer_printf(&writer->message, "The %s with the largest total in Nsight's reports is ",
                      table_cell(&totals, 0, table_find_column(&totals, "kind")).bytes);
        finding_say_name(writer, trace_text(writer->trace, largest->name));
        buffer_printf(&writer->message, ", with %s.", units_duration(largest->total_ns).text);
        add(writer, "largest_nsight_total", 0);
    }
}
