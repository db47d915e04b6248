// Tensors, what reads and writes them, and their statistics.
#include "read/candle/run.h"

static struct place place_of(struct candle_run *run, const struct candle_line *line) {
    const struct node *span = run_find_span(run, line);
    return (struct place){
        .time_ns = UNKNOWN, .track = NO_INDEX, .span = span ? span->handle : NO_HANDLE};
}

static uint32_t add_tensor(struct candle_run *run, struct map *indices, struct tensor tensor) {
    return *map_at(indices, tensor.id, 0) = builder_tensor(run->builder, tensor);
}

static void add_uses(struct candle_run *run, struct map *indices, const struct node *operation) {
    const struct candle_line *line = operation->line;
    for (size_t index = line->first_input; index < line->first_input + line->input_count; index++) {
        struct tensor input = {NOWHERE, run->inputs.items[index], .dense_bytes = UNKNOWN};
        builder_add_row(run->builder, TABLE_TENSOR_USES,
                        &(struct tensor_use){operation->handle, add_tensor(run, indices, input)});
    }
    if (line->tensor != EMPTY_STRING) {
        struct tensor output = {NOWHERE,
                                line->tensor,
                                .shape = line->shape,
                                .type = line->type,
                                .device = line->device,
                                .dense_bytes = line->bytes};
        builder_add_row(run->builder, TABLE_TENSOR_USES,
                        &(struct tensor_use){.span = operation->handle,
                                             .tensor = add_tensor(run, indices, output),
                                             .is_output = true});
    }
}

static void add_edge(struct candle_run *run, const struct map *indices,
                     const struct candle_line *line) {
    struct tensor_edge edge = {map_get(indices, line->id, 0), map_get(indices, line->other, 0)};
    if (run_is_blank(run, line->id) || run_is_blank(run, line->other)) {
        run_report(run, ISSUE_EMPTY_DATA_EDGE_ENDPOINT, line);
    } else if (edge.from == NO_INDEX || edge.to == NO_INDEX) {
        run_report_unknown(run, ISSUE_UNKNOWN_DATA_EDGE_TENSOR, line);
    } else {
        builder_add_row(run->builder, TABLE_TENSOR_EDGES, &edge);
    }
}

static void add_statistics(struct candle_run *run) {
    struct json_value schema = json_member(&run->meta, "schema");
    bool has_none = text_ends_with(json_source_text(&schema), TEXT("/9"));
    ARRAY_EACH (const struct candle_line, line, run->lines[LINE_STATISTICS]) {
        if (has_none) {
            run_report(run, ISSUE_MALFORMED_EVENT, line);
            continue;
        }
        bool is_scalar = text_is(builder_text(run->builder, line->shape), "[]");
        builder_add_row(run->builder, TABLE_OBSERVATIONS,
                        &(struct observation){place_of(run, line), line->name, line->shape,
                                              line->type, is_scalar, line->elements,
                                              line->non_finite, line->mean, line->rms,
                                              line->abs_max});
    }
}

void run_add_tensors(struct candle_run *run) {
    struct map indices = {0};
    ARRAY_EACH (const struct candle_line, line, run->lines[LINE_TENSOR]) {
        add_tensor(run, &indices,
                   (struct tensor){place_of(run, line), line->tensor, line->name, line->shape,
                                   line->type, line->device, line->category, line->bytes,
                                   line->requires_gradient});
        builder_source(run->builder)->has_tensor_shapes = true;
    }
    for (size_t node = run->span_count; node < run->nodes.count; node++) {
        add_uses(run, &indices, &run->nodes.items[node]);
    }
    for (size_t index = 0; index < run->lines[LINE_EDGE].count; index++) {
        if (run->lines[LINE_EDGE].items[index].is_data_edge) {
            add_edge(run, &indices, &run->lines[LINE_EDGE].items[index]);
        }
    }
    map_free(&indices);
    add_statistics(run);
}
