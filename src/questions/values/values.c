#include "questions/values/values.h"

#include "base/map.h"

static struct series_row empty_series(struct text name) {
    return (struct series_row){
        .name = name, .first = NAN, .last = NAN, .min = NAN, .max = NAN, .mean = NAN};
}

// The mean is kept as it goes, since a sum of large values could overflow.
static void add_to_series(struct series_row *series, double value) {
    series->first = series->count++ == 0 ? value : series->first;
    series->last = value;
    if (isnan(value)) {
        series->non_finite++;
        return;
    }
    double finite_count = (double)(series->count - series->non_finite);
    series->min = fmin(series->min, value);
    series->max = fmax(series->max, value);
    series->mean = finite_count == 1
                       ? value
                       : series->mean + (value / finite_count - series->mean / finite_count);
}

static void add_counter(struct values *values, const struct selection *selection,
                        const struct counter *counter) {
    const struct trace *trace = selection->trace;
    const struct process *process = &trace->processes.items[counter->process];
    struct series_row series = empty_series(trace_text(trace, counter->name));
    if (!selection_matches(selection, series.name)) {
        return;
    }
    series.process = trace_text(trace, process->name);
    series.unit = counter->unit == UNIT_BYTES ? "bytes" : NULL;
    series.counter = counter;
    for (uint32_t index = 0; index < counter->sample_count; index++) {
        const struct sample *sample = &trace->samples.items[counter->first_sample + index];
        if (!selection->is_timed ||
            selection_has_time(selection, process->source, sample->time_ns)) {
            add_to_series(&series, sample->value);
        }
    }
    if (series.count > 0) {
        array_push(values->counters, series);
    }
}

// What has no time of its own is selected by the start of its span, and without one, always.
bool value_row_place(struct value_row *row, const struct selection *selection,
                     const struct place *place) {
    const struct trace *trace = selection->trace;
    int64_t time_ns = row->time_ns = place->time_ns;
    row->span = place->span;
    if (place->span != NO_INDEX) {
        row->span_name = trace_text(trace, trace_span_label(trace, place->span)->name);
        time_ns = time_ns == UNKNOWN ? trace->spans.start_ns[place->span] : time_ns;
    }
    return !selection->is_timed || time_ns == UNKNOWN ||
           selection_has_time(selection, place->source, time_ns);
}

static void add_scalar(struct values *values, uint32_t *series, struct value_row row) {
    if (*series == NO_INDEX) {
        *series = (uint32_t)values->scalar_series.count;
        array_push(values->scalar_series, empty_series(row.label));
    }
    add_to_series(&values->scalar_series.items[*series], row.mean);
    row.series = *series;
    array_push(values->scalars, row);
}

static void add_observations(struct values *values, const struct selection *selection) {
    const struct trace *trace = selection->trace;
    struct map occurrences = {0}, series = {0};
    ARRAY_EACH (const struct observation, seen, trace->measurements.observations) {
        uint32_t *earlier = map_at(&occurrences, seen->label, seen->is_scalar);
        struct value_row row = {.label = trace_text(trace, seen->label),
                                .occurrence = count_occurrence(earlier),
                                .shape = trace_text(trace, seen->shape),
                                .type = trace_text(trace, seen->type),
                                .elements = seen->elements,
                                .non_finite = seen->non_finite,
                                .mean = seen->mean,
                                .rms = seen->rms,
                                .abs_max = seen->abs_max,
                                .needs_attention = seen->non_finite > 0};
        if (!value_row_place(&row, selection, &seen->place) ||
            !selection_matches(selection, row.label)) {
            continue;
        }
        if (seen->is_scalar) {
            add_scalar(values, map_at(&series, seen->label, 0), row);
        } else {
            array_push(values->statistics, row);
        }
    }
}

struct values values_of_model(const struct selection *selection) {
    struct values values = {0};
    add_observations(&values, selection);
    values_add_gradients(&values, selection);
    return values;
}

struct values values_compute(const struct selection *selection) {
    struct values values = values_of_model(selection);
    values.totals = totals_list(selection);
    for (size_t index = 0; index < selection->trace->counters.count; index++) {
        add_counter(&values, selection, &selection->trace->counters.items[index]);
    }
    return values;
}
