// A span on the host has a setting: all its owners but the operator. It follows from its parent's
// and its own label, and for a node of the backward pass from that of the forward operator. Most
// spans share their parent's.
#include "model/backward.h"
#include "model/operators.h"

enum {
    LONGEST_INSTANCE = 512, // beyond which the outer modules are left out of its text
    // How far the search for an annotation that waits goes.
    MOST_WAITING_THREADS = 256,
    MOST_WAITING_LEVELS = 64,
};

struct code_place {
    string_id module, instance, function;
};

struct setting {
    struct code_place place;
    struct code_place checkpoint; // where the work was set aside to be recomputed
    uint32_t annotation, node;    // the innermost, or NO_INDEX
    uint32_t phase_span;          // the outermost that gave it its phase
    uint8_t phase;
    bool follows_forward; // its place is that of the forward operator
    bool is_in_module;    // inside its node, if it has one
};

struct span_memo {
    uint32_t setting : 31; // 0 until it is known
    uint32_t is_numbered : 1;
    uint32_t operator_span;
};

struct owner_index {
    const struct trace *trace;
    struct backward_links links;
    struct strings texts;
    struct span_memo *memos;
    ARRAY(struct setting) settings;
    index_array pending;
    string_id *text_of_label;
    struct map instances;   // by the outer instance and the label
    struct map first_calls; // of modules outside the backward pass, by process and label
    bool has_first_calls;
    index_array *annotated_threads; // of each process, with a last NO_INDEX once they are known
    uint32_t *stated_row;           // of each span, plus one; NULL if no owner is stated
    uint32_t *stated_call;          // of each row
    string_id stack_key;
    bool marks_backward, only_infers;
    struct buffer scratch;
};

static const struct span_memo outside = {.setting = 1, .operator_span = NO_INDEX};

static void index_stated_owners(struct owner_index *index) {
    const struct trace *trace = index->trace;
    const struct stated_owner *rows = trace->stated_owners.items;
    index->stated_row = memory_allocate(trace->spans.count, sizeof(uint32_t));
    index->stated_call = memory_allocate(trace->stated_owners.count, sizeof(uint32_t));
    for (uint32_t row = 0; row < trace->stated_owners.count; row++) {
        // A cut may have taken the start of the call.
        bool continues =
            row > 0 && rows[row].continues_call && rows[row].label == rows[row - 1].label;
        index->stated_row[rows[row].span] = row + 1;
        index->stated_call[row] = continues ? index->stated_call[row - 1] : rows[row].span;
    }
}

struct owner_index *owners_create(const struct trace *trace) {
    struct owner_index *index = memory_allocate(1, sizeof *index);
    *index = (struct owner_index){
        .trace = trace,
        .links = backward_links_find(trace),
        .memos = memory_allocate(trace->spans.count, sizeof *index->memos),
        .text_of_label = memory_allocate(trace->labels.count, sizeof(string_id)),
        .annotated_threads = memory_allocate(trace->processes.count, sizeof(index_array)),
        .stack_key = strings_find(&trace->strings, text_of(operator_key_name(OPERATOR_CALL_STACK))),
        .only_infers = true};
    array_extend(index->settings, (size_t)outside.setting + 1,
                 (struct setting){.annotation = NO_INDEX, .node = NO_INDEX});
    ARRAY_EACH (const struct label, label, trace->labels) {
        index->marks_backward |= label->kind == SPAN_ANNOTATION && label->phase == PHASE_BACKWARD;
        index->only_infers &= label->phase == PHASE_OTHER || label->phase == PHASE_COMMUNICATION;
    }
    if (trace->stated_owners.count > 0) {
        index_stated_owners(index);
    }
    return index;
}

void owners_release(struct owner_index *index) {
    memory_free(index->memos);
    memory_free(index->stated_row);
    memory_free(index->stated_call);
    array_free(index->settings);
    array_free(index->links.nodes);
    map_free(&index->links.forward_of_node);
    *index = (struct owner_index){.texts = index->texts};
}

struct text owners_text(const struct owner_index *index, string_id id) {
    return strings_text(&index->texts, id);
}

bool owners_run_backward(const struct owner_index *index, uint32_t track, int64_t after_ns,
                         int64_t before_ns) {
    return backward_first_start(&index->links, index->trace->tracks.items[track].process,
                                after_ns) < before_ns;
}

static struct span_memo known_memo(const struct owner_index *index, uint32_t span) {
    return span == NO_INDEX ? outside : index->memos[span];
}

static struct setting known_setting(const struct owner_index *index, uint32_t span) {
    return index->settings.items[known_memo(index, span).setting];
}

// Before Python's frames were spans, an operator had its call stack as an argument.
static string_id find_stack_function(const struct owner_index *index, uint32_t span) {
    const struct trace *trace = index->trace;
    const struct argument *stack =
        trace->function_of_stack.count == 0
            ? NULL
            : trace_find_argument(trace, trace_span_argument_list(trace, span), index->stack_key);
    return stack && stack->type == ARGUMENT_STRING &&
                   (size_t)stack->value < trace->function_of_stack.count
               ? trace->function_of_stack.items[stack->value]
               : EMPTY_STRING;
}

static void take_text(struct owner_index *index, string_id *text, string_id of_trace) {
    if (of_trace != EMPTY_STRING) {
        *text = strings_intern(&index->texts, trace_text(index->trace, of_trace));
    }
}

static string_id name_owner(struct owner_index *index, uint32_t span) {
    string_id *text = &index->text_of_label[index->trace->spans.label[span]];
    if (*text == EMPTY_STRING) {
        take_text(index, text, trace_span_label(index->trace, span)->owner_name);
    }
    return *text;
}

static string_id name_instance(struct owner_index *index, string_id outer, uint32_t span) {
    uint32_t *instance = map_at(&index->instances, outer, index->trace->spans.label[span]);
    if (*instance == NO_INDEX) {
        struct text name = trace_text(index->trace, trace_span_label(index->trace, span)->name);
        struct text path = owners_text(index, outer);
        index->scratch.length = 0;
        if (outer != EMPTY_STRING) {
            buffer_append(&index->scratch, path.length > LONGEST_INSTANCE ? TEXT("…") : path);
            buffer_append_byte(&index->scratch, INSTANCE_SEPARATOR);
        }
        buffer_append(&index->scratch, owners_instance_word(name));
        *instance = strings_intern(&index->texts, buffer_text(&index->scratch));
    }
    return *instance;
}

static void find_first_calls(struct owner_index *index) {
    const struct trace *trace = index->trace;
    ARRAY_EACH (const struct track, track, trace->tracks) {
        int64_t nodes_end_ns = INT64_MIN;
        for (uint32_t span = track->first_span; span < track->first_span + track->span_count;
             span++) {
            const struct label *label = trace_span_label(trace, span);
            if (trace_span_end_ns(trace, span) <= nodes_end_ns) {
                continue;
            }
            if (label_is_backward_node(label)) {
                nodes_end_ns = trace_span_end_ns(trace, span);
            } else if (label->traits & TRAIT_MODULE) {
                map_intern(&index->first_calls, track->process, label->name, span);
            }
        }
    }
    index->has_first_calls = true;
}

// The earlier span that has this one's place: a node's forward operator, or the first call of a
// module that is recomputed, since the stack of the second lacks the modules around it.
static uint32_t find_origin(struct owner_index *index, uint32_t span) {
    const struct trace *trace = index->trace;
    const struct label *label = trace_span_label(trace, span);
    if (label_is_backward_node(label)) {
        return backward_find_forward(&index->links, span);
    }
    if (!(label->traits & TRAIT_MODULE)) {
        return NO_INDEX;
    }
    struct setting outer = known_setting(index, trace->spans.parent[span]);
    if (outer.node == NO_INDEX || outer.is_in_module) {
        return NO_INDEX;
    }
    if (!index->has_first_calls) {
        find_first_calls(index);
    }
    uint32_t process = trace->tracks.items[trace_span_track(trace, span)].process;
    uint32_t first = map_get(&index->first_calls, process, label->name);
    return first != NO_INDEX && trace->spans.start_ns[first] < trace->spans.start_ns[span]
               ? first
               : NO_INDEX;
}

static void enter_node(const struct owner_index *index, struct setting *setting, uint32_t span,
                       uint32_t forward) {
    bool is_inner_half = setting->node != NO_INDEX && setting->phase == PHASE_BACKWARD;
    if (forward != NO_INDEX || !is_inner_half) {
        setting->place = known_setting(index, forward).place;
        setting->checkpoint = known_setting(index, forward).checkpoint;
        setting->follows_forward = forward != NO_INDEX;
    }
    setting->node = span;
    setting->phase = trace_span_label(index->trace, span)->phase;
    setting->is_in_module = false;
}

static void enter_module(struct owner_index *index, struct setting *setting, uint32_t span,
                         uint32_t first_call) {
    setting->place.module = name_owner(index, span);
    setting->place.instance = first_call != NO_INDEX
                                  ? known_setting(index, first_call).place.instance
                                  : name_instance(index, setting->place.instance, span);
    setting->phase = setting->node == NO_INDEX ? PHASE_FORWARD : PHASE_RECOMPUTATION;
    setting->is_in_module = true;
}

// Inside a node, only recomputation changes the phase: its hooks may have any name.
static void enter_phase(struct setting *setting, const struct label *label, uint32_t span) {
    bool is_framework =
        (label->traits & (TRAIT_PYTHON_FRAME | TRAIT_USER_CODE)) == TRAIT_PYTHON_FRAME;
    if (label->phase == PHASE_FORWARD && is_framework) { // it is the framework's checkpoint
        setting->checkpoint = setting->place;
    }
    if (label->phase == PHASE_RECOMPUTATION && setting->phase == PHASE_BACKWARD) {
        setting->place = setting->checkpoint;
    }
    bool applies = setting->node == NO_INDEX || label->phase == PHASE_RECOMPUTATION ||
                   label->phase == PHASE_OPTIMIZER;
    if (applies && label->phase != setting->phase) {
        setting->phase = label->phase;
        setting->phase_span = span;
    }
}

static struct setting enter(struct owner_index *index, struct setting setting, uint32_t span,
                            uint32_t origin) {
    const struct label *label = trace_span_label(index->trace, span);
    setting.annotation = label->kind == SPAN_ANNOTATION ? span : setting.annotation;
    if (label_is_backward_node(label)) {
        enter_node(index, &setting, span, origin);
    } else if (label->traits & TRAIT_MODULE) {
        enter_module(index, &setting, span, origin);
    } else if (label->phase != PHASE_OTHER) {
        enter_phase(&setting, label, span);
    }
    if (setting.follows_forward && setting.phase == PHASE_BACKWARD) {
        return setting;
    }
    if (label->traits & TRAIT_USER_CODE) {
        setting.place.function = name_owner(index, span);
    }
    take_text(index, &setting.place.function, find_stack_function(index, span));
    return setting;
}

// Its parent and its origin must be known.
static void remember(struct owner_index *index, uint32_t span, uint32_t origin) {
    const struct label *label = trace_span_label(index->trace, span);
    struct span_memo memo = known_memo(index, index->trace->spans.parent[span]);
    memo.operator_span = label_is_operator(label) ? span : memo.operator_span;
    if (label_may_be_numbered(label)) {
        memo.is_numbered =
            memo.is_numbered || backward_sequence_number(&index->links, span) != UNKNOWN;
    }
    if (label->kind == SPAN_ANNOTATION || label->phase != PHASE_OTHER ||
        label->traits & (TRAIT_MODULE | TRAIT_USER_CODE) ||
        find_stack_function(index, span) != EMPTY_STRING) {
        struct setting setting = enter(index, index->settings.items[memo.setting], span, origin);
        memo.setting = index->settings.count & INT32_MAX;
        array_push(index->settings, setting);
    }
    index->memos[span] = memo;
}

// A parent comes before its child and an origin starts earlier, so this ends. It keeps its own
// stack, since nests may be of any depth.
static struct span_memo find_memo(struct owner_index *index, uint32_t wanted) {
    if (known_memo(index, wanted).setting == 0) {
        array_push(index->pending, wanted);
    }
    while (index->pending.count > 0) {
        uint32_t span = array_last(index->pending);
        uint32_t needed = index->trace->spans.parent[span];
        needed = known_memo(index, needed).setting == 0 ? needed : find_origin(index, span);
        if (known_memo(index, needed).setting == 0) {
            array_push(index->pending, needed);
        } else {
            remember(index, span, needed);
            index->pending.count--;
        }
    }
    return known_memo(index, wanted);
}

static struct setting find_setting(struct owner_index *index, uint32_t span) {
    uint32_t setting = find_memo(index, span).setting;
    return index->settings.items[setting];
}

static const index_array *find_annotated_threads(struct owner_index *index, uint32_t process) {
    const struct trace *trace = index->trace;
    index_array *threads = &index->annotated_threads[process];
    if (threads->count > 0) {
        return threads;
    }
    const struct process *owner = &trace->processes.items[process];
    for (uint32_t track = owner->first_track;
         track < owner->first_track + owner->track_count && threads->count < MOST_WAITING_THREADS;
         track++) {
        const struct track *own = &trace->tracks.items[track];
        for (uint32_t span = own->first_span;
             own->kind == TRACK_THREAD && span < own->first_span + own->span_count; span++) {
            if (trace_span_label(trace, span)->kind == SPAN_ANNOTATION) {
                array_push(*threads, track);
                break;
            }
        }
    }
    array_push(*threads, NO_INDEX);
    return threads;
}

// The innermost annotation that the thread is in for all of the span. One that is inside an
// operator works, and does not wait.
static uint32_t find_waiting_on(struct owner_index *index, uint32_t thread, uint32_t span) {
    const struct trace *trace = index->trace;
    uint32_t after = trace_first_span_from(trace, thread, trace->spans.start_ns[span] + 1);
    uint32_t around = after > trace->tracks.items[thread].first_span ? after - 1 : NO_INDEX;
    for (int level = 0; level < MOST_WAITING_LEVELS; level++) {
        around = find_setting(index, around).annotation;
        if (around == NO_INDEX ||
            (known_memo(index, around).operator_span == NO_INDEX &&
             trace_span_end_ns(trace, around) >= trace_span_end_ns(trace, span))) {
            return around;
        }
        around = trace->spans.parent[around];
    }
    return NO_INDEX;
}

// The backward pass runs on a thread of its own. Where its nodes were not recorded, only an
// annotation that names the pass tells that thread from any other.
static uint32_t find_waiting_annotation(struct owner_index *index, uint32_t span) {
    const struct trace *trace = index->trace;
    uint32_t track = trace_span_track(trace, span), shortest = NO_INDEX;
    bool runs_backward = index->links.first_node_of_track[track] <= span;
    if (!runs_backward && !(index->marks_backward && index->links.nodes.count == 0)) {
        return NO_INDEX;
    }
    const index_array *threads = find_annotated_threads(index, trace->tracks.items[track].process);
    for (const uint32_t *thread = threads->items; *thread != NO_INDEX; thread++) {
        uint32_t found = *thread == track ? NO_INDEX : find_waiting_on(index, *thread, span);
        if (found != NO_INDEX &&
            (runs_backward || known_setting(index, found).phase == PHASE_BACKWARD) &&
            (shortest == NO_INDEX ||
             trace->spans.duration_ns[found] < trace->spans.duration_ns[shortest])) {
            shortest = found;
        }
    }
    return shortest;
}

// `work` is what the span launched, or the span itself.
static enum phase find_phase(const struct owner_index *index, uint32_t span, uint32_t annotation,
                             const struct label *work) {
    struct span_memo memo = known_memo(index, span);
    struct setting setting = known_setting(index, span);
    if (setting.node != NO_INDEX) {
        return backward_recomputes(&index->links, setting.node, span) ? PHASE_RECOMPUTATION
                                                                      : setting.phase;
    }
    // An optimizer that is given a closure runs both passes before its own work.
    if (setting.phase == PHASE_OPTIMIZER &&
        owners_run_backward(index, trace_span_track(index->trace, span),
                            index->trace->spans.start_ns[span],
                            trace_span_end_ns(index->trace, setting.phase_span))) {
        return PHASE_FORWARD;
    }
    if (setting.phase != PHASE_OTHER) {
        return setting.phase;
    }
    if (known_setting(index, annotation).phase == PHASE_BACKWARD) {
        return PHASE_BACKWARD;
    }
    // The operators that bring a batch or fetch a result have numbers too.
    bool is_forward = memo.is_numbered || (index->only_infers && memo.operator_span != NO_INDEX);
    return is_forward && !(work->traits & TRAIT_COPIES) ? PHASE_FORWARD : PHASE_OTHER;
}

static struct owners find_on_host(struct owner_index *index, uint32_t span,
                                  const struct label *work) {
    const struct trace *trace = index->trace;
    uint32_t operator_span = find_memo(index, span).operator_span;
    struct setting setting = known_setting(index, span);
    bool has_operator = operator_span != NO_INDEX;
    uint32_t call = has_operator ? operator_span : span;
    uint32_t annotation = setting.annotation == NO_INDEX && span != NO_INDEX
                              ? find_waiting_annotation(index, call)
                              : setting.annotation;
    return (struct owners){
        .operator_label = has_operator ? trace->spans.label[operator_span] : NO_INDEX,
        .operator_span = operator_span,
        .operator_arguments =
            has_operator ? trace_span_argument_list(trace, operator_span) : NO_ARGUMENTS,
        .call = call,
        .module = setting.place.module,
        .instance = setting.place.instance,
        .function = setting.place.function,
        .annotation_span = annotation,
        .phase = find_phase(index, span, annotation, work)};
}

static void apply_stated(struct owner_index *index, uint32_t row, struct owners *owners) {
    const struct stated_owner *stated = &index->trace->stated_owners.items[row];
    if (stated->label != NO_INDEX) {
        owners->operator_label = stated->label;
        owners->operator_span = NO_INDEX;
        owners->operator_arguments = stated->arguments;
        owners->call = index->stated_call[row];
    }
    take_text(index, &owners->module, stated->module);
    take_text(index, &owners->instance, stated->instance);
    take_text(index, &owners->function, stated->function);
    owners->phase = stated->phase == PHASE_OTHER ? owners->phase : stated->phase;
}

// Only the work itself says that it communicates or is a transfer, as in a device's own figures.
// A kernel that copies element by element converts a type or a layout, and could be fused.
static enum work_kind find_kind(const struct label *work, enum work_kind of_operator) {
    if (work->traits & TRAIT_COMMUNICATES) {
        return KIND_COMMUNICATION;
    }
    if (work->traits & TRAIT_COPIES) {
        return KIND_COPY;
    }
    bool work_decides = of_operator == KIND_OTHER || of_operator == KIND_COMMUNICATION ||
                        (of_operator == KIND_COPY && work->work_kind == KIND_ELEMENTWISE);
    return work_decides ? work->work_kind : of_operator;
}

struct owners owners_of(struct owner_index *index, uint32_t span) {
    const struct trace *trace = index->trace;
    const struct label *label = trace_span_label(trace, span);
    bool is_on_device = span_kind_side(label->kind) == SIDE_DEVICE;
    struct owners owners =
        find_on_host(index, is_on_device ? trace->spans.launch[span] : span, label);
    owners.call = owners.call == NO_INDEX ? span : owners.call;
    if (index->stated_row && index->stated_row[span] > 0) {
        apply_stated(index, index->stated_row[span] - 1, &owners);
    }
    enum work_kind of_operator = owners.operator_label == NO_INDEX
                                     ? KIND_OTHER
                                     : trace->labels.items[owners.operator_label].work_kind;
    owners.kind = is_on_device ? find_kind(label, of_operator) : of_operator;
    if (owners.kind == KIND_COMMUNICATION) {
        owners.phase = PHASE_COMMUNICATION;
    } else if (owners.kind == KIND_OPTIMIZER && owners.phase == PHASE_OTHER) {
        owners.phase = PHASE_OPTIMIZER;
    }
    return owners;
}
