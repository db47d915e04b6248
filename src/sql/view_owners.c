// The columns of spans that say whose each one is.
#include "model/owners.h"
#include "sql/views.h"

struct sql_owners {
    struct owner_index *index;
    size_t last_span; // since a row's columns are read one after another
    struct owners last;
};

// A column may allocate only when it is first read, so that read asks about every span.
static const struct owners *find_owners(const struct table *table, size_t span) {
    struct sql_model *model = sql_model_of(table);
    if (!model->owners) {
        struct sql_owners owners = {.index = owners_create(model->trace), .last_span = SIZE_MAX};
        for (uint32_t each = 0; each < model->trace->spans.count; each++) {
            owners_of(owners.index, each);
        }
        model->owners = memory_copy(&owners, 1, sizeof owners);
    }
    if (model->owners->last_span != span) {
        model->owners->last_span = span;
        model->owners->last = owners_of(model->owners->index, (uint32_t)span);
    }
    return &model->owners->last;
}

static struct cell give_label(const struct trace *trace, uint32_t label) {
    return label == NO_INDEX ? NULL_CELL
                             : cell_of_text(trace_text(trace, trace->labels.items[label].name));
}

static struct cell give_text(const struct table *table, string_id text) {
    return text == EMPTY_STRING
               ? NULL_CELL
               : cell_of_text(owners_text(sql_model_of(table)->owners->index, text));
}

struct cell sql_give_operator(const struct table *table, size_t span) {
    return give_label(table->context, find_owners(table, span)->operator_label);
}

struct cell sql_give_operator_span(const struct table *table, size_t span) {
    return cell_of_index(find_owners(table, span)->operator_span);
}

struct cell sql_give_module(const struct table *table, size_t span) {
    return give_text(table, find_owners(table, span)->module);
}

struct cell sql_give_instance(const struct table *table, size_t span) {
    return give_text(table, find_owners(table, span)->instance);
}

struct cell sql_give_function(const struct table *table, size_t span) {
    return give_text(table, find_owners(table, span)->function);
}

struct cell sql_give_annotation(const struct table *table, size_t span) {
    const struct trace *trace = table->context;
    uint32_t annotation = find_owners(table, span)->annotation_span;
    return give_label(trace, annotation == NO_INDEX ? NO_INDEX : trace->spans.label[annotation]);
}

struct cell sql_give_phase(const struct table *table, size_t span) {
    return cell_of_word(phase_names[find_owners(table, span)->phase]);
}

struct cell sql_give_work_kind(const struct table *table, size_t span) {
    const struct label *label = trace_span_label(table->context, (uint32_t)span);
    enum work_kind kind = find_owners(table, span)->kind;
    return span_kind_is_device_work(label->kind) || label_is_operator(label)
               ? cell_of_word(work_kind_names[kind])
               : NULL_CELL;
}

struct cell sql_give_step(const struct table *table, size_t span) {
    struct sql_model *model = sql_model_of(table);
    const struct trace *trace = model->trace;
    if (!model->backlogs_ns) {
        model->backlogs_ns = steps_find_backlogs(trace);
    }
    uint32_t track = trace_span_track(trace, (uint32_t)span);
    const struct process *process = trace_track_process(trace, track);
    int64_t time_ns = process->has_own_clock ? UNKNOWN
                      : process->side == SIDE_DEVICE
                          ? steps_launch_time(trace, (uint32_t)span, model->backlogs_ns[track])
                          : trace->spans.start_ns[span];
    uint32_t step = steps_find(trace, process->source, time_ns);
    return step == NO_INDEX ? NULL_CELL : cell_of_integer(trace->steps.items[step].number);
}
