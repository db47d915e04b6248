// A block has the owners of the span that allocated it. Unless its file says what it is for, that
// follows from the phase in which it was allocated, and from how long it lived.
#include "questions/memory/owners.h"

#include "base/map.h"
#include "base/sort.h"
#include "model/owners.h"
#include "model/purposes.h"

// Between the frame that makes a parameter and its allocation.
enum {
    MOST_LEVELS = 32,
};

// When a process next allocates in each phase. Blocks are visited from the last.
struct next_phases {
    int64_t forward_ns, optimizer_ns;
};

static enum memory_use find_stated_use(struct text category) {
    return text_is(category, PARAMETER_CATEGORY)    ? USE_PARAMETER
           : text_is(category, GRADIENT_CATEGORY)   ? USE_GRADIENT
           : text_is(category, OPTIMIZER_CATEGORY)  ? USE_OPTIMIZER
           : text_is(category, ACTIVATION_CATEGORY) ? USE_ACTIVATION
                                                    : USE_OTHER;
}

static bool makes_parameters(const struct trace *trace, uint32_t span) {
    for (int level = 0; level < MOST_LEVELS && span != NO_INDEX; level++) {
        if (trace_span_label(trace, span)->purpose == PURPOSE_MAKES_PARAMETERS) {
            return true;
        }
        span = trace->spans.parent[span];
    }
    return false;
}

static enum memory_use find_use(const struct memory_replay *memory, const struct owner_index *index,
                                const struct allocated_block *block, enum phase phase,
                                struct next_phases next) {
    const struct trace *trace = memory->trace;
    const struct allocation *first = block_allocation(memory, block);
    if (first->category != EMPTY_STRING) {
        return find_stated_use(trace_text(trace, first->category));
    }
    if (makes_parameters(trace, block->span)) {
        return USE_PARAMETER;
    }
    int64_t freed_ns = block->last_event == NO_INDEX
                           ? INT64_MAX
                           : trace->allocations.items[block->last_event].time_ns;
    switch (phase) {
    case PHASE_FORWARD:
    case PHASE_RECOMPUTATION:
        return USE_ACTIVATION;
    case PHASE_BACKWARD: // the gradient of an activation is freed while the pass goes on
        return owners_run_backward(index, first->track, freed_ns,
                                   smaller(next.forward_ns, next.optimizer_ns))
                   ? USE_OTHER
                   : USE_GRADIENT;
    case PHASE_OPTIMIZER:
        return freed_ns >= next.forward_ns ? USE_OPTIMIZER : USE_OTHER;
    default:
        return USE_OTHER;
    }
}

ORDER_BY(holds_more, memory_owner_row,
         FALLING(group.at_peak_bytes) FALLING(group.allocated_bytes) ALPHABETICAL(label))

struct owner_tally {
    const struct memory_replay *memory;
    enum memory_owner owner;
    struct owner_index *index;
    struct map row_of_owner;
    ARRAY(struct memory_owner_row) rows;
    ARRAY(struct next_phases) next; // by process
};

static void add_block(struct owner_tally *tally, const struct allocated_block *block) {
    const struct memory_replay *memory = tally->memory;
    const struct allocation *first = block_allocation(memory, block);
    struct owners owners =
        block->span == NO_INDEX ? (struct owners){0} : owners_of(tally->index, block->span);
    string_id id = (string_id[]){[MEMORY_BY_MODULE] = owners.module,
                                 [MEMORY_BY_INSTANCE] = owners.instance,
                                 [MEMORY_BY_FUNCTION] = owners.function}[tally->owner];
    struct text name = id == EMPTY_STRING ? (struct text){0} : owners_text(tally->index, id);
    struct text nobody =
        tally->owner == MEMORY_BY_FUNCTION ? TEXT("(no function)") : TEXT("(no module)");
    uint32_t number = map_intern(&tally->row_of_owner, block->device, id, tally->rows.count);
    array_extend(tally->rows, (size_t)number + 1,
                 (struct memory_owner_row){.label = name.bytes ? name : nobody});
    struct memory_owner_row *row = &tally->rows.items[number];
    struct next_phases *next =
        &tally->next.items[memory->trace->tracks.items[first->track].process];
    if (memory_add_to_group(memory, block, name, &row->group) &&
        block_is_live_at(block, &memory->peak)) {
        int64_t *bytes =
            &row->use_bytes[find_use(memory, tally->index, block, owners.phase, *next)];
        *bytes = add_saturating(*bytes, first->bytes);
    }
    next->forward_ns = owners.phase == PHASE_FORWARD ? first->time_ns : next->forward_ns;
    next->optimizer_ns = owners.phase == PHASE_OPTIMIZER ? first->time_ns : next->optimizer_ns;
}

struct table memory_group_by_owner(const struct memory_replay *memory, enum memory_owner owner) {
    struct owner_tally tally = {
        .memory = memory, .owner = owner, .index = owners_create(memory->trace)};
    array_extend(tally.next, memory->trace->processes.count,
                 (struct next_phases){.forward_ns = INT64_MAX, .optimizer_ns = INT64_MAX});
    for (size_t index = memory->blocks.count; index-- > 0;) {
        add_block(&tally, &memory->blocks.items[index]);
    }
    owners_release(tally.index);
    ARRAY_KEEP(struct memory_owner_row, row, tally.rows, row->group.allocation_count > 0);
    array_sort(tally.rows, holds_more);
    return table_of_array(memory_owner_types[owner], tally.rows);
}
