#include "questions/memory/rows.h"

#include "base/map.h"
#include "base/sort.h"

static struct text known_text(const struct trace *trace, string_id id) {
    return id == EMPTY_STRING ? (struct text){0} : trace_text(trace, id);
}

static string_id span_name(const struct trace *trace, uint32_t span) {
    return span == NO_INDEX ? EMPTY_STRING : trace_span_label(trace, span)->name;
}

static struct block_row describe(const struct memory_replay *memory,
                                 const struct allocated_block *block) {
    const struct trace *trace = memory->trace;
    const struct allocation *first = block_allocation(memory, block);
    bool is_freed = block->last_event != NO_INDEX;
    int64_t end_ns =
        is_freed ? trace->allocations.items[block->last_event].time_ns : trace->duration_ns;
    return (struct block_row){.device = memory->devices.items[block->device].device,
                              .category = known_text(trace, first->category),
                              .name = known_text(trace, first->name),
                              .span = known_text(trace, span_name(trace, block->span)),
                              .bytes = first->bytes,
                              .start_ns = first->time_ns,
                              .end_ns = is_freed ? end_ns : UNKNOWN,
                              .lifetime_ns = end_ns - first->time_ns,
                              .is_live_at_peak = block_is_live_at(block, &memory->peak),
                              .block = block};
}

static bool is_selected(const struct memory_replay *memory, const struct block_row *row) {
    bool is_matched = !memory->selection->filter.match;
    const struct text texts[] = {row->name, row->category, row->span};
    for (size_t index = 0; index < COUNT_OF(texts) && !is_matched; index++) {
        is_matched = texts[index].bytes && selection_matches(memory->selection, texts[index]);
    }
    return is_matched && row->start_ns <= memory->window.end_ns &&
           row->start_ns + row->lifetime_ns >= memory->window.start_ns;
}

struct ranked_block {
    int64_t key;
    const struct allocated_block *block;
};

ORDER_BY(ranks_higher, ranked_block, FALLING(key))

static bool was_never_freed(const void *row) {
    return ((const struct block_row *)row)->end_ns == UNKNOWN;
}

struct block_list memory_list_blocks(const struct memory_replay *memory, enum block_choice choice,
                                     enum block_order order, size_t limit) {
    struct block_list list = {0};
    ARRAY(struct ranked_block) best = {0};
    for (size_t index = 0; index < memory->blocks.count; index++) {
        struct block_row row = describe(memory, &memory->blocks.items[index]);
        bool is_chosen = choice == BLOCKS_AT_PEAK ? row.is_live_at_peak
                                                  : choice == BLOCKS_ALL || was_never_freed(&row);
        if (is_chosen && is_selected(memory, &row)) {
            const int64_t keys[] = {[BLOCKS_BY_BYTES] = row.bytes,
                                    [BLOCKS_BY_LIFETIME] = row.lifetime_ns,
                                    [BLOCKS_BY_START] = -row.start_ns};
            struct ranked_block ranked = {.key = keys[order], .block = row.block};
            array_offer(best, limit, ranked, ranks_higher);
            list.count++;
            list.bytes = add_saturating(list.bytes, row.bytes);
        }
    }
    array_keep_first(best, limit, ranks_higher);
    struct block_row *rows = memory_allocate(best.count, sizeof *rows);
    for (size_t index = 0; index < best.count; index++) {
        rows[index] = describe(memory, best.items[index].block);
    }
    list.rows = table_create(&memory_block_type, rows, best.count);
    list.rows.omitted_rows = (size_t)list.count - best.count;
    list.rows.is_lower_bound = was_never_freed;
    array_free(best);
    return list;
}

ORDER_BY(holds_more, memory_group, FALLING(at_peak_bytes) FALLING(allocated_bytes))

static void add_to_group(struct memory_group *group, const struct block_row *row) {
    group->allocation_count++;
    group->allocated_bytes = add_saturating(group->allocated_bytes, row->bytes);
    if (row->is_live_at_peak) {
        group->at_peak_count++;
        group->at_peak_bytes = add_saturating(group->at_peak_bytes, row->bytes);
    }
    if (was_never_freed(row)) {
        group->never_freed_bytes = add_saturating(group->never_freed_bytes, row->bytes);
    }
}

bool memory_add_to_group(const struct memory_replay *memory, const struct allocated_block *block,
                         const struct peak *peak, struct text name, struct memory_group *group) {
    struct block_row row = describe(memory, block);
    row.is_live_at_peak = block_is_live_at(block, peak);
    if (name.bytes && selection_matches(memory->selection, name)) {
        row.name = name;
    }
    if (!is_selected(memory, &row)) {
        return false;
    }
    group->device = row.device;
    group->name = name;
    add_to_group(group, &row);
    return true;
}

struct table memory_group_blocks(const struct memory_replay *memory, bool is_by_span) {
    ARRAY(struct memory_group) groups = {0};
    struct map indices = {0};
    ARRAY_EACH (const struct allocated_block, block, memory->blocks) {
        string_id name = is_by_span ? span_name(memory->trace, block->span)
                                    : block_allocation(memory, block)->category;
        uint32_t index = map_intern(&indices, block->device, name, groups.count);
        array_extend(groups, (size_t)index + 1, (struct memory_group){0});
        memory_add_to_group(memory, block, &memory->peak, known_text(memory->trace, name),
                            &groups.items[index]);
    }
    ARRAY_KEEP(struct memory_group, group, groups, group->allocation_count > 0);
    array_sort(groups, holds_more);
    return table_create(is_by_span ? &memory_span_type : &memory_category_type, groups.items,
                        groups.count);
}
