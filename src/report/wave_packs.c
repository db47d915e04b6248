// The blocks "waves.N.pack.M": the instructions and states of waves that ran at about one time.
#include "base/parallel.h"
#include "base/sort.h"
#include "report/wave_parts.h"

// Short waves share a block, since they deflate far better together.
#define PACK_INSTRUCTIONS ((size_t)32 << 10)

struct placed_wave {
    uint32_t engine, index;
    int64_t begin_cycle;
};

struct wave_packer {
    const struct dispatch_blocks *blocks;
    ARRAY(struct placed_wave) chosen;
    index_array pack_ends; // among the chosen
    struct packed_block *packs;
};

ORDER_BY(starts_before, placed_wave, RISING(engine) RISING(begin_cycle))

// The longest wave, which is the one that people look for; then whole engines, each from its start,
// so that a wave's neighbours are there too.
static void choose_waves(struct wave_packer *packer, size_t allowance) {
    const struct wave *waves = packer->blocks->waves;
    uint32_t count = packer->blocks->profile->dispatch->waves.count, longest = 0;
    for (uint32_t index = 0; index < count; index++) {
        const struct wave *wave = &waves[index], *best = &waves[longest];
        array_push(packer->chosen, (struct placed_wave){.engine = wave->engine,
                                                        .index = index,
                                                        .begin_cycle = wave->begin_cycle});
        if (wave->end_cycle - wave->begin_cycle > best->end_cycle - best->begin_cycle) {
            longest = index;
        }
    }
    array_sort(packer->chosen, starts_before);
    size_t used = waves[longest].instructions.count;
    packer->chosen.count = 0;
    for (uint32_t place = 0; place < count; place++) {
        struct placed_wave placed = packer->chosen.items[place];
        used += placed.index == longest ? 0 : waves[placed.index].instructions.count;
        if (used <= allowance || placed.index == longest) {
            packer->chosen.items[packer->chosen.count++] = placed;
        }
    }
}

// Nearly always, an instruction starts as the one before it ends, and is on the next line.
static void add_instructions(struct records *records, const struct wave_tables *tables,
                             const struct wave *wave) {
    int64_t end = wave->begin_cycle, line = 0;
    for (uint32_t at = wave->instructions.first;
         at < wave->instructions.first + wave->instructions.count; at++) {
        const struct wave_instruction *instruction = &tables->instructions.items[at];
        int64_t start = wave->origin_cycle + instruction->start;
        RECORDS_ADD(records, start - end, instruction->stall,
                    (int64_t)instruction->duration - instruction->stall, tables->types.items[at],
                    index_or_none(instruction->line) - line);
        end = start + instruction->duration;
        line = index_or_none(instruction->line);
    }
}

static void write_pack(void *context, size_t pack, unsigned worker) {
    (void)worker;
    const struct wave_packer *packer = context;
    const struct wave_tables *tables = &packer->blocks->payload->trace->waves;
    struct records waves = {"wave.", "index instructions segments dependencies"},
                   instructions = {NULL, "gap stall rest type step"},
                   segments = {NULL, "state cycles"}, pairs = {"dependency.", "wait memory"};
    for (uint32_t place = pack > 0 ? packer->pack_ends.items[pack - 1] : 0;
         place < packer->pack_ends.items[pack]; place++) {
        uint32_t index = packer->chosen.items[place].index;
        const struct wave *wave = &packer->blocks->waves[index];
        RECORDS_ADD(&waves, index, wave->instructions.count, wave->segments.count,
                    wave->dependencies.count);
        add_instructions(&instructions, tables, wave);
        for (uint32_t at = 0; at < wave->segments.count; at++) {
            struct wave_segment segment = tables->segments.items[wave->segments.first + at];
            RECORDS_ADD(&segments, segment.state, segment.cycles);
        }
        for (uint32_t at = 0; at < wave->dependencies.count; at++) {
            struct wave_dependency pair = tables->dependencies.items[wave->dependencies.first + at];
            RECORDS_ADD(&pairs, pair.wait_line, pair.memory_line);
        }
    }
    struct buffer block = {0};
    records_finish(&waves, &block);
    records_finish(&instructions, &block);
    records_finish(&segments, &block);
    records_finish(&pairs, &block);
    struct text name = text_printf("waves.%zu.pack.%zu", packer->blocks->index, pack);
    packer->packs[pack] = block_pack(name.bytes, &block);
    packer->packs[pack].scales = true;
}

void wave_packs_write(struct dispatch_blocks *blocks, size_t allowance) {
    uint32_t wave_count = blocks->profile->dispatch->waves.count;
    if (wave_count == 0) {
        return;
    }
    struct wave_packer packer = {.blocks = blocks};
    choose_waves(&packer, allowance);
    memset(blocks->pack, 0xFF, wave_count * sizeof *blocks->pack); // NO_INDEX
    for (size_t place = 0, filled = 0; place < packer.chosen.count; place++) {
        uint32_t index = packer.chosen.items[place].index;
        blocks->pack[index] = (uint32_t)packer.pack_ends.count;
        filled += blocks->waves[index].instructions.count;
        if (filled >= PACK_INSTRUCTIONS || place + 1 == packer.chosen.count) {
            array_push(packer.pack_ends, (uint32_t)place + 1);
            filled = 0;
        }
    }
    packer.packs = memory_allocate(packer.pack_ends.count, sizeof *packer.packs);
    parallel_for(blocks->payload->jobs, packer.pack_ends.count, write_pack, &packer);
    array_append(blocks->payload->blocks, packer.packs, packer.pack_ends.count);
}
