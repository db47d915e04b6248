// A block has the owners of the span that allocated it. Unless its file says what it is for, that
// follows from the phase in which it was allocated, and from how long it lived.
#include "questions/memory/owners.h"

#include "base/map.h"
#include "base/sort.h"
#include "model/backward.h"
#include "model/purposes.h"

// How far above an allocation its operator, its node or the frame that makes a parameter may be.
enum {
    MOST_LEVELS = 32,
};

// When a process next allocates in each phase. Blocks are visited from the last.
struct next_phases {
    int64_t forward_ns, optimizer_ns;
    bool has_module; // one allocates later
};

static enum memory_use find_stated_use(struct text category) {
    return text_is(category, PARAMETER_CATEGORY)    ? USE_PARAMETER
           : text_is(category, GRADIENT_CATEGORY)   ? USE_GRADIENT
           : text_is(category, OPTIMIZER_CATEGORY)  ? USE_OPTIMIZER
           : text_is(category, ACTIVATION_CATEGORY) ? USE_ACTIVATION
                                                    : USE_OTHER;
}

static bool makes_parameters(const struct label *label) {
    return label->purpose == PURPOSE_MAKES_PARAMETERS;
}

static uint32_t find_outermost(const struct trace *trace, uint32_t span,
                               bool (*is_wanted)(const struct label *label)) {
    uint32_t found = NO_INDEX;
    for (int level = 0; level < MOST_LEVELS && span != NO_INDEX; level++) {
        found = is_wanted(trace_span_label(trace, span)) ? span : found;
        span = trace->spans.parent[span];
    }
    return found;
}

uint32_t memory_find_operator(const struct trace *trace, uint32_t span) {
    return find_outermost(trace, span, label_is_operator);
}

struct text memory_name_place(const struct trace *trace, struct owner_index *index, uint32_t span) {
    if (span == NO_INDEX) {
        return TEXT("");
    }
    struct owners owners = owners_of(index, span);
    if (owners.function != EMPTY_STRING || owners.module != EMPTY_STRING) {
        return owners_text(index,
                           owners.function != EMPTY_STRING ? owners.function : owners.module);
    }
    uint32_t called = memory_find_operator(trace, span);
    return trace_text(trace, trace_span_label(trace, called != NO_INDEX ? called : span)->name);
}

// A parameter is as large as its gradient, so the gradients that an optimizer frees show how much
// of what came before the recording is parameters.
struct parameter_count {
    int64_t pass_ns, pass_bytes; // of the gradients of one pass, which is known by the next's start
    int64_t gradient_bytes;      // the most of any pass
    int64_t recorded_bytes;      // of parameters whose allocation is in the trace
};

struct owner_tally {
    const struct memory_replay *memory;
    enum memory_owner owner;
    struct owner_index *index;
    const struct peak *peaks;
    struct strings names;
    struct map row_of_owner;
    memory_owner_rows rows;
    ARRAY(struct next_phases) next;     // by process
    struct parameter_count *parameters; // by device
};

// The gradient of an activation is freed while the pass goes on, and that of the loss is made
// before the pass's first node.
static bool is_gradient(const struct owner_tally *tally, const struct allocated_block *block,
                        int64_t freed_ns, struct next_phases next) {
    const struct allocation *first = block_allocation(tally->memory, block);
    int64_t next_ns = smaller(next.forward_ns, next.optimizer_ns);
    return !owners_run_backward(tally->index, first->track, freed_ns, next_ns) &&
           (find_outermost(tally->memory->trace, block->span, label_is_backward_node) != NO_INDEX ||
            !owners_run_backward(tally->index, first->track, first->time_ns, next_ns));
}

static enum memory_use find_use(const struct owner_tally *tally,
                                const struct allocated_block *block, const struct owners *owners,
                                struct next_phases next) {
    const struct trace *trace = tally->memory->trace;
    const struct allocation *first = block_allocation(tally->memory, block);
    if (first->category != EMPTY_STRING) {
        return find_stated_use(trace_text(trace, first->category));
    }
    if (find_outermost(trace, block->span, makes_parameters) != NO_INDEX) {
        return USE_PARAMETER;
    }
    bool is_freed = block->last_event != NO_INDEX;
    int64_t freed_ns = is_freed ? trace->allocations.items[block->last_event].time_ns : INT64_MAX;
    switch (owners->phase) {
    case PHASE_FORWARD: // what the loop itself makes and keeps is no part of a pass
        return is_freed || owners->module != EMPTY_STRING || !next.has_module ? USE_ACTIVATION
                                                                              : USE_OTHER;
    case PHASE_RECOMPUTATION:
        return USE_ACTIVATION;
    case PHASE_BACKWARD:
        return is_gradient(tally, block, freed_ns, next) ? USE_GRADIENT : USE_OTHER;
    case PHASE_OPTIMIZER:
        return freed_ns >= next.forward_ns ? USE_OPTIMIZER : USE_OTHER;
    default:
        return USE_OTHER;
    }
}

static bool is_freed_by_optimizer(const struct owner_tally *tally,
                                  const struct allocated_block *block) {
    if (block->last_event == NO_INDEX) {
        return false;
    }
    const struct trace *trace = tally->memory->trace;
    const struct allocation *last = &trace->allocations.items[block->last_event];
    uint32_t span = trace_span_at(trace, last->track, last->time_ns);
    return span != NO_INDEX && owners_of(tally->index, span).phase == PHASE_OPTIMIZER;
}

static void count_parameters(struct owner_tally *tally, const struct allocated_block *block,
                             enum memory_use use, int64_t pass_ns) {
    struct parameter_count *count = &tally->parameters[block->device];
    int64_t bytes = block_allocation(tally->memory, block)->bytes;
    if (use == USE_PARAMETER) {
        count->recorded_bytes = add_saturating(count->recorded_bytes, bytes);
    } else if (use == USE_GRADIENT && is_freed_by_optimizer(tally, block)) {
        count->pass_bytes =
            add_saturating(pass_ns == count->pass_ns ? count->pass_bytes : 0, bytes);
        count->pass_ns = pass_ns;
        count->gradient_bytes = larger(count->gradient_bytes, count->pass_bytes);
    }
}

static struct memory_owner_row *find_row(struct owner_tally *tally,
                                         const struct allocated_block *block,
                                         const struct owners *owners) {
    static const char *const nobody[] = {[MEMORY_BY_MODULE] = "(no module)",
                                         [MEMORY_BY_INSTANCE] = "(no module)",
                                         [MEMORY_BY_FUNCTION] = "(no function)",
                                         [MEMORY_BY_PLACE] = "(no span)"};
    const string_id ids[] = {[MEMORY_BY_MODULE] = owners->module,
                             [MEMORY_BY_INSTANCE] = owners->instance,
                             [MEMORY_BY_FUNCTION] = owners->function};
    struct text name = tally->owner == MEMORY_BY_PLACE
                           ? memory_name_place(tally->memory->trace, tally->index, block->span)
                           : owners_text(tally->index, ids[tally->owner]);
    string_id id =
        tally->owner == MEMORY_BY_PLACE ? strings_intern(&tally->names, name) : ids[tally->owner];
    uint32_t number = map_intern(&tally->row_of_owner, block->device, id, tally->rows.count);
    array_extend(
        tally->rows, (size_t)number + 1,
        (struct memory_owner_row){.group.name = name.length > 0 ? name : (struct text){0},
                                  .label = name.length > 0 ? name : text_of(nobody[tally->owner]),
                                  .device = block->device,
                                  .is_itemised = true});
    return &tally->rows.items[number];
}

static void add_block(struct owner_tally *tally, const struct allocated_block *block) {
    const struct memory_replay *memory = tally->memory;
    const struct allocation *first = block_allocation(memory, block);
    const struct peak *peak = tally->peaks ? &tally->peaks[block->device] : &memory->peak;
    struct owners owners =
        block->span == NO_INDEX ? (struct owners){0} : owners_of(tally->index, block->span);
    struct memory_owner_row *row = find_row(tally, block, &owners);
    struct next_phases *next =
        &tally->next.items[memory->trace->tracks.items[first->track].process];
    enum memory_use use = find_use(tally, block, &owners, *next);
    if (memory_add_to_group(memory, block, peak, row->group.name, &row->group) &&
        block_is_live_at(block, peak)) {
        row->use_bytes[use] = add_saturating(row->use_bytes[use], first->bytes);
    }
    count_parameters(tally, block, use, next->forward_ns);
    next->forward_ns = owners.phase == PHASE_FORWARD ? first->time_ns : next->forward_ns;
    next->optimizer_ns = owners.phase == PHASE_OPTIMIZER ? first->time_ns : next->optimizer_ns;
    next->has_module |= owners.module != EMPTY_STRING;
}

// Only an allocator with a cache is known to count, in its totals, all that came before.
static int64_t infer_parameter_bytes(const struct owner_tally *tally, uint32_t device,
                                     int64_t unitemised_bytes) {
    const struct parameter_count *count = &tally->parameters[device];
    int64_t bytes = count->gradient_bytes - count->recorded_bytes;
    bool counts_all = tally->memory->devices.items[device].peak_reserved_bytes != UNKNOWN;
    return counts_all && bytes > 0 && bytes <= unitemised_bytes ? bytes : UNKNOWN;
}

static void add_unitemised(struct owner_tally *tally, uint32_t device) {
    const struct memory_replay *memory = tally->memory;
    const struct memory_device *own = &memory->devices.items[device];
    int64_t bytes = tally->peaks
                        ? tally->peaks[device].unitemised_bytes
                        : memory_moment(memory, device, memory->peak.event_count).unitemised_bytes;
    struct text label =
        bytes <= own->before_bytes ? TEXT("(before the recording)") : TEXT("(not itemised)");
    if (bytes <= 0 || !selection_matches(memory->selection, label)) {
        return;
    }
    struct memory_owner_row row = {.group = {.device = own->device,
                                             .at_peak_bytes = bytes,
                                             .at_peak_count = UNKNOWN,
                                             .allocation_count = UNKNOWN,
                                             .allocated_bytes = UNKNOWN,
                                             .never_freed_bytes = UNKNOWN},
                                   .label = label,
                                   .device = device};
    for (enum memory_use use = 0; use < USE_COUNT; use++) {
        row.use_bytes[use] = UNKNOWN;
    }
    row.use_bytes[USE_PARAMETER] = infer_parameter_bytes(tally, device, bytes);
    array_push(tally->rows, row);
}

ORDER_BY(holds_more, memory_owner_row,
         FALLING(group.at_peak_bytes) FALLING(group.allocated_bytes) ALPHABETICAL(label))

memory_owner_rows memory_group_by_owner(const struct memory_replay *memory,
                                        struct owner_index *index, enum memory_owner owner,
                                        const struct peak *peaks) {
    struct owner_tally tally = {
        .memory = memory,
        .owner = owner,
        .index = index,
        .peaks = peaks,
        .parameters = memory_allocate(memory->devices.count, sizeof(struct parameter_count))};
    array_extend(tally.next, memory->trace->processes.count,
                 (struct next_phases){.forward_ns = INT64_MAX, .optimizer_ns = INT64_MAX});
    for (size_t block = memory->blocks.count; block-- > 0;) {
        add_block(&tally, &memory->blocks.items[block]);
    }
    ARRAY_KEEP(struct memory_owner_row, row, tally.rows, row->group.allocation_count > 0);
    for (uint32_t device = 0; device < memory->devices.count; device++) {
        add_unitemised(&tally, device);
    }
    array_sort(tally.rows, holds_more);
    return tally.rows;
}

struct memory_uses memory_sum_uses(const memory_owner_rows *rows) {
    struct memory_uses uses = {0};
    ARRAY_EACH (const struct memory_owner_row, row, *rows) {
        for (enum memory_use use = 0; use < USE_COUNT; use++) {
            uses.bytes[use] = add_saturating(uses.bytes[use], larger(row->use_bytes[use], 0));
        }
        if (!row->is_itemised) {
            int64_t inferred_bytes = larger(row->use_bytes[USE_PARAMETER], 0);
            uses.inferred_bytes = add_saturating(uses.inferred_bytes, inferred_bytes);
            uses.unknown_bytes =
                add_saturating(uses.unknown_bytes, row->group.at_peak_bytes - inferred_bytes);
        }
    }
    return uses;
}

bool memory_say_uses(const struct memory_uses *uses, struct buffer *words) {
    static const char *const names[] = {[USE_PARAMETER] = "parameters",
                                        [USE_GRADIENT] = "gradients",
                                        [USE_OPTIMIZER] = "optimizer state",
                                        [USE_ACTIVATION] = "activations"};
    size_t count = 0, said = 0;
    for (enum memory_use use = USE_PARAMETER; use < USE_COUNT; use++) {
        count += uses->bytes[use] > 0;
    }
    for (enum memory_use use = USE_PARAMETER; use < USE_COUNT; use++) {
        if (uses->bytes[use] > 0) {
            buffer_printf(words, "%s%s of %s", text_list_joint(said++, count),
                          units_bytes(uses->bytes[use]).text, names[use]);
        }
    }
    return count > 0;
}
