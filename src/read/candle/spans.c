// Spans and operations: their hierarchy, the checks on it, and their way to the builder.
#include "read/candle/run.h"

static struct node *find_node(const struct candle_run *run, string_id id) {
    uint32_t index = map_get(&run->span_ids, id, 0);
    return index == NO_INDEX ? NULL : &run->nodes.items[index];
}

const struct node *run_find_span(struct candle_run *run, const struct candle_line *line) {
    const struct node *span = find_node(run, line->id);
    if (!span) {
        run_report_unknown(run, ISSUE_UNKNOWN_SPAN, line);
    }
    return span;
}

static void add_node(struct candle_run *run, const struct candle_line *line) {
    bool is_open = line->kind == LINE_SPAN_START;
    array_push(run->nodes,
               (struct node){line, line->time_ns, line->time_ns + (is_open ? 0 : line->duration_ns),
                             NO_INDEX, builder_span_handle(run->builder), .is_open = is_open});
}

static void collect_nodes(struct candle_run *run) {
    ARRAY_EACH (const struct candle_line, line, run->lines[LINE_SPAN_START]) {
        if (find_node(run, line->id)) {
            run_report(run, ISSUE_DUPLICATE_SPAN_ID, line);
        } else {
            *map_at(&run->span_ids, line->id, 0) = (uint32_t)run->nodes.count;
            add_node(run, line);
        }
    }
    run->span_count = run->nodes.count;
    ARRAY_EACH (const struct candle_line, line, run->lines[LINE_SPAN_END]) {
        struct node *span = find_node(run, line->id);
        if (span && span->is_open) {
            span->is_open = false;
            span->end_ns += line->duration_ns;
        } else {
            run_report(run, ISSUE_UNMATCHED_END, line);
        }
    }
    for (size_t index = 0; index < run->lines[LINE_OPERATION].count; index++) {
        add_node(run, &run->lines[LINE_OPERATION].items[index]);
    }
}

static void find_end(struct candle_run *run) {
    for (size_t index = 0; index < run->nodes.count; index++) {
        run->end_ns = larger(run->end_ns, run->nodes.items[index].end_ns);
    }
    for (enum line_kind kind = LINE_MEMORY; kind <= LINE_MEMORY_SAMPLE; kind++) {
        for (size_t index = 0; index < run->lines[kind].count; index++) {
            run->end_ns = larger(run->end_ns, run->lines[kind].items[index].time_ns);
        }
    }
    const struct candle_line *terminal = run->lines[LINE_TERMINAL].items;
    if (terminal && terminal->time_ns < run->end_ns) {
        run_report(run, ISSUE_TERMINAL_PRECEDES_EVIDENCE, terminal);
    } else if (terminal) {
        run->end_ns = terminal->time_ns;
    }
    builder_cover_time(run->builder, run->end_ns);
}

static void link_node(struct candle_run *run, struct node *node) {
    const struct candle_line *line = node->line;
    bool is_operation = line->kind == LINE_OPERATION;
    const struct node *parent = is_operation                  ? run_find_span(run, line)
                                : line->other != EMPTY_STRING ? find_node(run, line->other)
                                                              : NULL;
    if (parent) {
        node->parent = (uint32_t)(parent - run->nodes.items);
        if (!node->is_open && !parent->is_open &&
            !node_contains(parent, node->start_ns, node->end_ns)) {
            run_report(run,
                       is_operation ? ISSUE_OPERATION_OUTSIDE_SPAN : ISSUE_CHILD_OUTSIDE_PARENT,
                       line);
        }
    } else if (!is_operation && line->other != EMPTY_STRING) {
        run_report_unknown(run, ISSUE_UNKNOWN_PARENT, line);
    }
    if (node->is_open && run->is_complete) {
        run_report(run, ISSUE_OPEN_SPAN, line);
    }
    node->end_ns = node->is_open ? run->end_ns : node->end_ns;
}

static void check_counts(struct candle_run *run) {
    size_t roots = 0, measured = 0;
    bool has_pass[PASS_NONE + 1] = {0};
    for (size_t index = 0; index < run->span_count; index++) {
        const struct candle_line *line = run->nodes.items[index].line;
        roots += line->other == EMPTY_STRING;
        measured += line->is_measured;
        has_pass[line->variety] = true;
    }
    if (roots > 1 || (roots == 0 && !run->is_cut)) {
        run_report(run, ISSUE_ROOT_COUNT, NULL);
    }
    if (measured != 1 && run->is_complete) {
        run_report(run, ISSUE_MEASUREMENT_COUNT, NULL);
    }
    if (run->is_training) {
        run_count(run, ISSUE_FORWARD_ABSENT, !has_pass[PASS_FORWARD], UNKNOWN);
        run_count(run, ISSUE_BACKWARD_ABSENT, !has_pass[PASS_BACKWARD], UNKNOWN);
        run_count(run, ISSUE_OPTIMIZER_ABSENT, !has_pass[PASS_OPTIMIZER], UNKNOWN);
    }
}

static void check_call_edge(struct candle_run *run, const struct candle_line *edge) {
    const struct node *from = find_node(run, edge->id);
    const struct node *to = find_node(run, edge->other);
    if (!from || !to) {
        run_report_unknown(run, ISSUE_UNKNOWN_CALL_EDGE_SPAN, edge);
    } else if (to->line->other != edge->id) {
        run_report(run, ISSUE_CALL_EDGE_HIERARCHY_MISMATCH, edge);
    } else if (!to->is_open && to->end_ns - to->start_ns != edge->duration_ns) {
        run_report(run, ISSUE_CALL_EDGE_DURATION_MISMATCH, edge);
    }
}

static uint32_t take_arguments(struct candle_run *run, const struct candle_line *line) {
    if (line->kind == LINE_OPERATION) {
        reading_add_argument(run->reading, "shape", ARGUMENT_LITERAL, line->shape);
        reading_add_argument(run->reading, "dtype", ARGUMENT_STRING, line->type);
        reading_add_argument(run->reading, "device", ARGUMENT_STRING, line->device);
        reading_add_argument(run->reading, "output_dense_bytes", ARGUMENT_INTEGER, line->bytes);
    } else {
        reading_add_argument(run->reading, "id", ARGUMENT_STRING, line->id);
        if (line->variety != PASS_NONE) {
            reading_add_argument(
                run->reading, "step", ARGUMENT_STRING,
                builder_string(run->builder, text_of(candle_pass_names[line->variety])));
        }
    }
    return builder_end_arguments(run->builder);
}

// The measured span is the run's one step, so it needs a label that no other has.
static uint32_t find_label(struct candle_run *run, const struct candle_line *line) {
    struct builder *builder = run->builder;
    struct label label = {line->name ? line->name : builder_string(builder, TEXT(NO_NAME)),
                          line->category,
                          line->kind == LINE_OPERATION ? SPAN_OPERATOR : SPAN_PLAIN};
    if (!line->is_measured) {
        return builder_label(builder, label);
    }
    label.category = builder_string(
        builder, text_printf("measured %s", builder_text(builder, line->category).bytes));
    uint32_t index = builder_label(builder, label);
    builder_mark_step(builder, index, larger(run->capture_step, 1));
    return index;
}

static void add_span(struct candle_run *run, const struct node *node) {
    struct span_draft span = {node->start_ns,
                              node->is_open ? DURATION_OPEN : node->end_ns - node->start_ns,
                              handle_as_correlation(node->handle), find_label(run, node->line)};
    span.arguments = take_arguments(run, node->line);
    builder_add_span(run->builder, node->track, span);
    const struct node *parent = node->parent == NO_INDEX ? NULL : &run->nodes.items[node->parent];
    if (parent && parent->track != node->track) {
        builder_add_row(run->builder, TABLE_CALLS, &(struct call){parent->handle, node->handle});
    }
}

void run_add_spans(struct candle_run *run) {
    collect_nodes(run);
    find_end(run);
    for (size_t index = 0; index < run->nodes.count; index++) {
        link_node(run, &run->nodes.items[index]);
    }
    check_counts(run);
    for (size_t index = 0; index < run->lines[LINE_EDGE].count; index++) {
        if (!run->lines[LINE_EDGE].items[index].is_data_edge) {
            check_call_edge(run, &run->lines[LINE_EDGE].items[index]);
        }
    }
    index_array order = run_choose_tracks(run);
    for (size_t index = 0; index < order.count; index++) {
        add_span(run, &run->nodes.items[order.items[index]]);
    }
    array_free(order);
}
