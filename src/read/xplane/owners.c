// Whose work a device's event is. XLA runs a compiled program, so no span on the host shows that:
// the event itself states its operation, and the scope that the operation was traced in.
#include "read/texts.h"
#include "read/vocabulary/xla.h"
#include "read/xplane/state.h"

#define LONGEST_SORT 64

// TensorFlow's name for an operation is its scope, a colon, and its type. JAX leaves the type
// empty, and on a GPU puts its scope in another stat. An argument's name there is no scope.
static struct parsed_scope parse_scope(struct builder *builder, string_id stated,
                                       bool is_framework_operation) {
    struct text path = builder_text(builder, stated), type = TEXT("");
    if (is_framework_operation && text_find_last(path, ':')) {
        type = after_last(path, ':');
        path.length -= type.length + 1;
    }
    struct xla_scope scope = xla_parse_scope(path);
    bool has_modules = scope.instance.length > 0;
    struct text whole = text_find_last(path, '/') ? path : TEXT("");
    struct parsed_scope parsed = {.phase = scope.phase};
    parsed.framework_operator = builder_string(builder, type);
    parsed.primitive = builder_string(builder, type.length > 0 ? type : scope.primitive);
    parsed.module = builder_string(builder, has_modules ? scope.module : whole);
    parsed.instance = builder_string(builder, has_modules ? buffer_text(&scope.instance) : whole);
    buffer_free(&scope.instance);
    return parsed;
}

static struct parsed_scope look_up_scope(struct xplane_reader *reader, const struct stats *stats,
                                         enum known_stat stat) {
    string_id stated = stats_text(stats, stat);
    uint32_t index = map_intern(&reader->scope_of_path, stated, stat, reader->scopes.count);
    array_extend(reader->scopes, index + 1,
                 parse_scope(reader->builder, stated, stat == KNOWN_FRAMEWORK_OPERATION));
    return reader->scopes.items[index];
}

static struct parsed_scope find_scope(struct xplane_reader *reader, const struct stats *stats) {
    struct parsed_scope scope = look_up_scope(reader, stats, KNOWN_SCOPE);
    return scope.module != EMPTY_STRING ? scope
                                        : look_up_scope(reader, stats, KNOWN_FRAMEWORK_OPERATION);
}

string_id xplane_category(struct xplane_reader *reader, const struct xplane_event *event) {
    struct builder *builder = reader->builder;
    string_id stated = stats_text(&event->stats, KNOWN_CATEGORY);
    string_id primitive = stated ? find_scope(reader, &event->stats).primitive : EMPTY_STRING;
    uint32_t *category = map_at(&reader->categories, stated, primitive);
    if (*category == NO_INDEX) {
        struct text sort =
            xla_sort_of(builder_text(builder, stated), builder_text(builder, primitive));
        reader->scratch.length = 0;
        buffer_printf(&reader->scratch, XLA_CATEGORY "%s%.*s", sort.length > 0 ? " " : "",
                      LONGEST_SORT, sort.bytes);
        *category = intern_repaired_quietly(builder, buffer_text(&reader->scratch));
    }
    return *category;
}

// One call may run several kernels. It ends when another operator's work comes, or its own first
// kernel comes again.
static bool continues_call(struct open_call *open, struct open_call work) {
    bool continues = open->track == work.track && open->operator_label == work.operator_label &&
                     open->first_work_label != work.first_work_label;
    *open = continues ? *open : work;
    return continues;
}

void xplane_state_owner(struct xplane_reader *reader, const struct xplane_event *event,
                        const struct span_draft *work, uint32_t handle) {
    const struct stats *stats = &event->stats;
    struct parsed_scope scope = find_scope(reader, stats);
    string_id name = event->role == LINE_OF_OPERATIONS    ? event->name
                     : stats_have(stats, KNOWN_OPERATION) ? stats_text(stats, KNOWN_OPERATION)
                                                          : scope.framework_operator;
    if (name == EMPTY_STRING) {
        return;
    }
    struct label label = {
        .name = name, .category = xplane_category(reader, event), .kind = SPAN_OPERATOR};
    string_id program = stats_text(stats, KNOWN_PROGRAM);
    struct stated_owner owner = {.span = handle,
                                 .label = builder_label(reader->builder, label),
                                 .arguments = work->arguments,
                                 .module = scope.module ? scope.module : program,
                                 .instance = scope.instance ? scope.instance : program,
                                 .function = stats_text(stats, KNOWN_SOURCE),
                                 .phase = scope.phase};
    owner.continues_call =
        continues_call(&reader->call, (struct open_call){.track = event->track,
                                                         .operator_label = owner.label,
                                                         .first_work_label = work->label});
    builder_add_row(reader->builder, TABLE_STATED_OWNERS, &owner);
}
