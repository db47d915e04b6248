// Spans and their arguments. These are the large tables, so they read the model's columns directly.
#include <stdlib.h>

#include "base/decimal.h"
#include "questions/common/walk.h"
#include "sql/declare.h"

enum span_field {
    NAME,
    CATEGORY,
    KIND,
    SIDE,
    START,
    DURATION,
    END,
    SELF,
    DEPTH,
    PARENT,
    LAUNCH,
    IS_UNFINISHED,
    ROLE,
    CACHE,
    IS_WORK,
};

static const struct sql_column spans[] = {
    {ID},
    {"name", FIELD(TEXT, NAME), .is_of_label = true},
    {"category", FIELD(TEXT, CATEGORY), .is_of_label = true},
    {"kind", FIELD(TEXT, KIND), .is_of_label = true},
    {"side", FIELD(TEXT, SIDE), .is_of_label = true},
    {"start_ns", FIELD(INTEGER, START), .is_ordered = true},
    {"duration_ns", FIELD(INTEGER, DURATION)},
    {"end_ns", FIELD(INTEGER, END)},
    {"self_ns", FIELD(INTEGER, SELF)},
    {"depth", FIELD(INTEGER, DEPTH)},
    {"parent_id", FIELD_LINK(SPANS, PARENT)},
    {"track_id", OWNER(TRACKS)},
    {"launch_id", FIELD_LINK(SPANS, LAUNCH)},
    {"is_unfinished", FIELD(INTEGER, IS_UNFINISHED)},
    {"role", FIELD(TEXT, ROLE), .is_of_label = true},
    {"cache", FIELD(TEXT, CACHE), .is_of_label = true},
    {"is_work", FIELD(INTEGER, IS_WORK)},
};

static inline void keep_depth(void *model, uint32_t track, struct visit *visit) {
    (void)track;
    ((struct sql_model *)model)->depths[visit->span] = visit->depth - 1;
}

static inline void keep_self_time(void *model, uint32_t track, struct visit *visit) {
    (void)track;
    ((struct sql_model *)model)->self_ns[visit->span] = visit->self_ns;
}

static void measure_spans(struct sql_model *model) {
    const struct trace *trace = model->trace;
    model->self_ns = memory_allocate(trace->spans.count, sizeof *model->self_ns);
    model->depths = memory_allocate(trace->spans.count, sizeof *model->depths);
    struct selection everything = selection_of_everything(trace);
    walk_stack stack = {0};
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        walk_track(&everything, track, &stack, keep_depth, keep_self_time, model);
    }
    model->sets_async_apart = walk_sets_async_apart(&everything);
    array_free(stack);
    selection_free(&everything);
}

static struct cell read_label(const struct trace *trace, const struct label *label, int field) {
    switch (field) {
    case NAME:
        return cell_of_text(trace_text(trace, label->name));
    case CATEGORY:
        return cell_of_string(trace, label->category);
    case KIND:
        return cell_of_word(schema_span_kinds[label->kind]);
    case SIDE:
        return cell_of_word(side_name(span_kind_side(label->kind)));
    case ROLE:
        return cell_of_word(schema_span_roles[label->role]);
    default:
        return label->cache == CACHE_UNRECORDED
                   ? NULL_CELL
                   : cell_of_word(label->cache == CACHE_HIT ? "hit" : "miss");
    }
}

static struct cell read_span(struct sql_rows *rows, uint32_t span, int field) {
    struct sql_model *model = rows->model;
    const struct trace *trace = model->trace;
    switch (field) {
    case START:
        return cell_of_integer(trace->spans.start_ns[span]);
    case DURATION:
        return cell_of_integer(trace->spans.duration_ns[span]);
    case END:
        return cell_of_integer(trace_span_end_ns(trace, span));
    case SELF:
    case DEPTH:
        if (!model->self_ns) {
            measure_spans(model);
        }
        return cell_of_integer(field == SELF ? model->self_ns[span] : model->depths[span]);
    case IS_WORK:
        if (!model->self_ns) {
            measure_spans(model);
        }
        return cell_of_flag(label_is_work(trace_span_label(trace, span)) &&
                            !(model->sets_async_apart &&
                              track_is_host_async(trace, trace_span_track(trace, span))));
    case PARENT:
        return cell_of_index(trace->spans.parent[span]);
    case LAUNCH:
        return cell_of_index(trace->spans.launch[span]);
    case IS_UNFINISHED:
        return cell_of_flag(trace->spans.flags[span] & SPAN_UNFINISHED);
    default:
        return read_label(trace, trace_span_label(trace, span), field);
    }
}

static size_t count_spans_of_track(struct sql_model *model, uint32_t track) {
    return model->trace->tracks.items[track].span_count;
}

enum argument_field {
    KEY,
    VALUE,
};

static const struct sql_column arguments[] = {
    {ID},
    {"key", FIELD(TEXT, KEY)},
    {"value", FIELD(ANY, VALUE)},
    {"span_id", OWNER(SPANS)},
    {"instant_id", OWNER(INSTANTS)},
    {"cache_hit_id", OWNER(CACHE_HITS)},
};

uint32_t sql_argument_list(const struct trace *trace, enum sql_table_id table, uint32_t row) {
    switch (table) {
    case SQL_SPANS:
        return trace->spans.arguments ? trace->spans.arguments[row] : NO_ARGUMENTS;
    case SQL_INSTANTS:
        return trace->instants.items[row].arguments;
    case SQL_CACHE_HITS:
        return trace->hits.items[row].arguments;
    default:
        return NO_ARGUMENTS;
    }
}

static struct argument_list arguments_of_owner(const struct trace *trace, uint32_t owner) {
    enum sql_table_id table = SQL_SPANS;
    if (owner >= trace->spans.count + trace->instants.count) {
        table = SQL_CACHE_HITS;
        owner -= trace->spans.count + (uint32_t)trace->instants.count;
    } else if (owner >= trace->spans.count) {
        table = SQL_INSTANTS;
        owner -= trace->spans.count;
    }
    return trace_arguments(trace, sql_argument_list(trace, table, owner));
}

static size_t count_arguments(struct sql_model *model, uint32_t owner) {
    return arguments_of_owner(model->trace, owner).count;
}

// A whole number that is too large for 64 bits stays text, which keeps all of its digits.
static struct cell read_literal(struct text text) {
    if (is_digit(text.bytes[text.bytes[0] == '-']) && strpbrk(text.bytes, ".eE")) {
        char *end;
        double real = strtod(text.bytes, &end);
        if (end == text_end(text) && isfinite(real)) {
            return cell_of_real(real);
        }
    }
    if (text_equal(text, TEXT("true")) || text_equal(text, TEXT("false"))) {
        return cell_of_flag(text.bytes[0] == 't');
    }
    return text_equal(text, TEXT("null")) ? NULL_CELL : cell_of_text(text);
}

struct cell sql_argument_value(const struct trace *trace, const struct argument *argument) {
    if (argument->type == ARGUMENT_INTEGER) {
        return cell_of_integer(argument->value);
    }
    struct text text = trace_text(trace, (string_id)argument->value);
    return argument->type == ARGUMENT_STRING ? cell_of_text(text) : read_literal(text);
}

static struct cell read_argument(struct sql_rows *rows, uint32_t row, int field) {
    const struct trace *trace = rows->model->trace;
    struct owned_row owned = sql_rows_find_owner(rows, row);
    const struct argument *argument = &arguments_of_owner(trace, owned.owner).items[owned.place];
    return field == KEY ? cell_of_text(trace_text(trace, argument->key))
                        : sql_argument_value(trace, argument);
}

const struct sql_table span_tables[SQL_TABLE_END] = {
    [SQL_SPANS] = {"spans", "everything that took time, on the host or a device", COLUMNS(spans),
                   .read = read_span, .count_owned = count_spans_of_track},
    [SQL_ARGUMENTS] = {"arguments", "what spans, instants and cache hits carry", COLUMNS(arguments),
                       .read = read_argument, .count_owned = count_arguments},
};
