// The block "waves.N", with a dispatch's listing and the list of its waves. These cover every wave,
// whether or not its instructions are embedded.
#include "base/search.h"
#include "report/wave_parts.h"

struct wave_listing_columns {
    const struct trace *trace;
    struct strings strings; // its own, so that other views need not load the sources
    struct buffer block;
};

static int64_t string_of(struct wave_listing_columns *listing, string_id id) {
    return id == NO_INDEX
               ? -1
               : (int64_t)strings_intern(&listing->strings, trace_text(listing->trace, id));
}

static void write_lines(struct wave_listing_columns *listing,
                        const struct dispatch_profile *profile) {
    struct records lines = {
        "line.", "id text location file file_line address type role hits latency stall idle"};
    for (uint32_t index = 0; index < profile->dispatch->lines.count; index++) {
        const struct wave_line *line = &profile->lines[index];
        struct wave_cost cost = profile->line_costs[index];
        int64_t text = string_of(listing, line->text);
        RECORDS_ADD(&lines, line->id, text, string_of(listing, line->location),
                    index_or_none(line->file), line->file_line, figure_or_none(line->address),
                    line->type, line->role, figure_or_none(cost.hits),
                    figure_or_none(cost.latency_cycles), figure_or_none(cost.stall_cycles),
                    figure_or_none(cost.idle_cycles));
    }
    records_finish(&lines, &listing->block);
}

static void write_relations(struct wave_listing_columns *listing,
                            const struct dispatch_profile *profile) {
    const struct wave_tables *tables = &listing->trace->waves;
    const struct wave_dispatch *dispatch = profile->dispatch;
    struct buffer *block = &listing->block;
    struct records files = {.prefix = "file.", .fields = "path text"};
    for (uint32_t index = 0; index < dispatch->files.count; index++) {
        const struct wave_source_file *file = &tables->files.items[dispatch->files.first + index];
        int64_t path = string_of(listing, file->path);
        RECORDS_ADD(&files, path, string_of(listing, file->text));
    }
    records_finish(&files, block);
    RECORDS_WRITE(block, "counter.", "name", counter, dispatch->counters.count,
                  string_of(listing, tables->counters.items[dispatch->counters.first + counter]));
    const struct wave_dependency *pairs = profile->dependencies.items;
    RECORDS_WRITE(block, "dependency.", "wait memory", pair, profile->dependencies.count,
                  pairs[pair].wait_line, pairs[pair].memory_line);
    RECORDS_WRITE(block, "loop.", "head branch", loop, profile->loops.count,
                  profile->loops.items[loop].head, profile->loops.items[loop].branch);
}

static void write_waves(struct wave_listing_columns *listing,
                        const struct dispatch_blocks *blocks) {
    struct records waves = {"wave.", "engine unit simd slot number begin end notes pack hits "
                                     "latency unmatched idle exec wait stall"};
    for (uint32_t index = 0; index < blocks->profile->dispatch->waves.count; index++) {
        const struct wave *wave = &blocks->waves[index];
        struct wave_totals totals =
            wave_measure(listing->trace, blocks->profile, wave, &NO_WAVE_FILTER);
        const int64_t *states = totals.state_cycles;
        RECORDS_ADD(&waves, wave->engine, index_or_none(wave->unit), wave->simd, wave->slot,
                    wave->number, wave->begin_cycle, wave->end_cycle,
                    string_of(listing, wave->notes), index_or_none(blocks->pack[index]),
                    totals.cost.hits, totals.cost.latency_cycles, totals.unmatched,
                    figure_or_none(states[WAVE_IDLE]), figure_or_none(states[WAVE_EXEC]),
                    figure_or_none(states[WAVE_WAIT]), figure_or_none(states[WAVE_STALL]));
    }
    records_finish(&waves, &listing->block);
}

static void write_dispatch(struct payload *payload, const struct dispatch_profile *profile,
                           size_t index, size_t allowance) {
    const struct wave_dispatch *dispatch = profile->dispatch;
    struct dispatch_blocks blocks = {
        .payload = payload,
        .profile = profile,
        .waves = WAVE_ITEMS(payload->trace->waves.waves, dispatch->waves),
        .index = index,
        .pack = memory_allocate(dispatch->waves.count, sizeof *blocks.pack)};
    wave_packs_write(&blocks, allowance);
    struct wave_listing_columns listing = {.trace = payload->trace};
    write_lines(&listing, profile);
    write_relations(&listing, profile);
    write_waves(&listing, &blocks);
    wave_plots_write(&blocks, &listing.block);
    columns_write_strings(&listing.block, "strings", &listing.strings);
    block_write(&payload->blocks, text_printf("waves.%zu", index).bytes, &listing.block);
}

static size_t count_embedded(const struct wave_profile *profile, size_t allowance) {
    size_t total = 0;
    ARRAY_EACH (const struct dispatch_profile, dispatch, profile->dispatches) {
        size_t count = dispatch->is_from_listing ? 0 : (size_t)dispatch->totals.cost.hits;
        total += count < allowance ? count : allowance;
    }
    return total;
}

// The largest allowance that every dispatch can have, given that small ones use less.
static size_t find_allowance(const struct wave_profile *profile, size_t most) {
    size_t allowance;
    SEARCH_FIRST(allowance, 0, most, count_embedded(profile, allowance + 1) > most);
    return allowance;
}

void payload_write_waves(struct payload *payload) {
    if (payload->trace->waves.dispatches.count == 0) {
        return;
    }
    struct wave_profile profile = wave_profile_compute(payload->trace, NO_WAVE_FILTER);
    size_t allowance = find_allowance(&profile, payload->wave_instructions);
    for (size_t index = 0; index < profile.dispatches.count; index++) {
        write_dispatch(payload, &profile.dispatches.items[index], index, allowance);
    }
}
