// Gives GPU work to the host's operator or annotation around its launch. A row counts instances of
// that span, and each instance's work is one sample.
#include "questions/gpu/tally.h"

struct owner_instance {
    uint64_t gpu_ns;
    uint32_t row;
    uint32_t span; // the owner, or a launch without one; or NO_INDEX
    bool is_completed;
};

struct ownership {
    struct row_tally *tally;
    const struct trace *trace;
    string_id shapes_key;       // or NO_INDEX
    uint32_t *instance_of_span; // one more than its index
    uint32_t *owner_of_span;
    ARRAY(struct owner_instance) instances;
};

// The shortest annotation that another thread of the process is in for the whole of the span.
static uint32_t find_waiting_annotation(const struct trace *trace, uint32_t track, uint32_t span) {
    const struct process *process = trace_track_process(trace, track);
    const struct spans *spans = &trace->spans;
    uint32_t shortest = NO_INDEX;
    for (uint32_t other = process->first_track; other < process->first_track + process->track_count;
         other++) {
        bool is_thread = other != track && trace->tracks.items[other].kind == TRACK_THREAD;
        uint32_t around = is_thread ? trace_span_at(trace, other, spans->start_ns[span]) : NO_INDEX;
        uint32_t found = NO_INDEX;
        for (; around != NO_INDEX; around = spans->parent[around]) {
            const struct label *label = trace_span_label(trace, around);
            if (label->kind == SPAN_OPERATOR) { // that thread works, and does not wait
                found = NO_INDEX;
            } else if (found == NO_INDEX && label->kind == SPAN_ANNOTATION &&
                       trace_span_end_ns(trace, around) >= trace_span_end_ns(trace, span)) {
                found = around;
            }
        }
        if (found != NO_INDEX &&
            (shortest == NO_INDEX || spans->duration_ns[found] < spans->duration_ns[shortest])) {
            shortest = found;
        }
    }
    return shortest;
}

// For each span, the innermost of the wanted kind around it, or else the innermost annotation. The
// backward pass runs on a thread of its own, for the annotation that waits for it.
static uint32_t *find_owners(const struct trace *trace, enum span_kind wanted) {
    uint32_t *owners = memory_allocate(trace->spans.count, sizeof *owners);
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        const struct track *range = &trace->tracks.items[track];
        bool runs_backward = false;
        for (uint32_t span = range->first_span; span < range->first_span + range->span_count;
             span++) {
            uint32_t parent = trace->spans.parent[span];
            uint32_t outer = parent == NO_INDEX ? NO_INDEX : owners[parent];
            const struct label *label = trace_span_label(trace, span);
            bool is_owner =
                label->kind == wanted ||
                (label->kind == SPAN_ANNOTATION &&
                 (outer == NO_INDEX || trace_span_label(trace, outer)->kind == label->kind));
            owners[span] = is_owner ? span : outer;
            runs_backward |= owners[span] == NO_INDEX && label->traits & TRAIT_RUNS_BACKWARD;
            if (runs_backward && owners[span] == NO_INDEX) {
                owners[span] = find_waiting_annotation(trace, track, span);
            }
        }
    }
    return owners;
}

// A zone's launch is whatever span was running, which is its owner if there is no better.
static uint32_t find_owner(const struct ownership *ownership, const struct gpu_item *item) {
    uint32_t launch = ownership->trace->spans.launch[item->span];
    uint32_t owner = launch == NO_INDEX ? NO_INDEX : ownership->owner_of_span[launch];
    return owner == NO_INDEX && item->zone ? launch : owner;
}

static string_id find_shapes(const struct ownership *ownership, uint32_t owner) {
    const struct trace *trace = ownership->trace;
    if (owner == NO_INDEX || ownership->shapes_key == NO_INDEX || !trace->spans.arguments) {
        return EMPTY_STRING;
    }
    const struct argument *shapes =
        trace_find_argument(trace, trace->spans.arguments[owner], ownership->shapes_key);
    return shapes && shapes->type != ARGUMENT_INTEGER ? (string_id)shapes->value : EMPTY_STRING;
}

static uint32_t find_row(struct ownership *ownership, uint32_t owner) {
    const struct trace *trace = ownership->trace;
    struct row_tally *tally = ownership->tally;
    string_id name = owner == NO_INDEX ? NO_INDEX : trace_span_label(trace, owner)->name;
    string_id shapes = find_shapes(ownership, owner);
    struct gpu_row *row = tally_row(tally, name, shapes);
    struct text nobody =
        tally->options.group == GPU_BY_OPERATOR ? TEXT("(no operator)") : TEXT("(no annotation)");
    row->label = owner == NO_INDEX ? nobody : trace_text(trace, name);
    row->shapes = shapes == EMPTY_STRING ? (struct text){0} : trace_text(trace, shapes);
    return (uint32_t)(row - tally->result.rows.items);
}

static struct owner_instance *find_instance(struct ownership *ownership, uint32_t owner,
                                            const struct gpu_item *item) {
    uint32_t span = owner == NO_INDEX ? ownership->trace->spans.launch[item->span] : owner;
    uint32_t *number = &ownership->instance_of_span[span == NO_INDEX ? item->span : span];
    if (*number == 0) {
        array_push(ownership->instances, (struct owner_instance){.row = find_row(ownership, owner),
                                                                 .span = span,
                                                                 .is_completed = true});
        *number = (uint32_t)ownership->instances.count;
    }
    return &ownership->instances.items[*number - 1];
}

static void give(struct ownership *ownership, const struct gpu_item *item) {
    const struct trace *trace = ownership->trace;
    struct row_tally *tally = ownership->tally;
    uint32_t owner = find_owner(ownership, item);
    bool is_match =
        gpu_item_matches(tally->scope, item) ||
        (owner != NO_INDEX && tally->scope->selection->has_label[trace->spans.label[owner]]);
    if (!is_match || gpu_item_duration(item, ON_GPU) < tally->options.least_gpu_ns) {
        return;
    }
    struct owner_instance *instance = find_instance(ownership, owner, item);
    instance->gpu_ns = add_unsigned_saturating(instance->gpu_ns, gpu_item_duration(item, ON_GPU));
    instance->is_completed &= item->is_completed;
    struct gpu_row *row = &tally->result.rows.items[instance->row];
    if (tally_note_item(tally, row, item)) {
        row->owner_span = owner;
    }
}

static void count_instance(struct ownership *ownership, const struct owner_instance *instance) {
    struct gpu_row *row = &ownership->tally->result.rows.items[instance->row];
    row->count++;
    row->completed += instance->is_completed;
    if (instance->is_completed) {
        tally_add_sample(ownership->tally, row, ON_GPU, instance->gpu_ns);
    }
    if (instance->is_completed && instance->span != NO_INDEX) {
        tally_add_sample(ownership->tally, row, ON_CPU,
                         (uint64_t)ownership->trace->spans.duration_ns[instance->span]);
    }
}

void tally_owners(struct row_tally *tally) {
    const struct trace *trace = tally->scope->trace;
    enum span_kind wanted =
        tally->options.group == GPU_BY_OPERATOR ? SPAN_OPERATOR : SPAN_ANNOTATION;
    struct ownership ownership = {
        .tally = tally,
        .trace = trace,
        .shapes_key = tally->options.splits_by_shapes
                          ? strings_find(&trace->strings, TEXT(SHAPES_ARGUMENT))
                          : NO_INDEX,
        .instance_of_span = memory_allocate(trace->spans.count, sizeof(uint32_t)),
        .owner_of_span = find_owners(trace, wanted),
    };
    struct item_cursor cursor = gpu_items_begin(tally->scope);
    for (struct gpu_item item; gpu_next_item(&cursor, &item);) {
        // Among zones, "annotation" means their recorded values instead.
        bool has_owner = !item.zone || tally->options.group == GPU_BY_OPERATOR;
        if (has_owner && item.span != NO_INDEX && !item.is_nested) {
            give(&ownership, &item);
        }
    }
    for (size_t index = 0; index < ownership.instances.count; index++) {
        count_instance(&ownership, &ownership.instances.items[index]);
    }
    memory_free(ownership.owner_of_span);
    memory_free(ownership.instance_of_span);
    array_free(ownership.instances);
}
