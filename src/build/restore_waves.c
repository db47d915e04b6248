// The rules of waves.h that a column's type does not state.
#include "build/restore_rows.h"

static bool is_sound_wave(const struct wave_tables *tables, const struct wave *wave,
                          uint32_t lines) {
    bool is_sound = wave->begin_cycle >= 0 && wave->begin_cycle <= wave->end_cycle;
    for (uint32_t index = 0; is_sound && index < wave->instructions.count; index++) {
        uint32_t line = tables->instructions.items[wave->instructions.first + index].line;
        is_sound = line < lines || line == NO_INDEX;
    }
    for (uint32_t index = 0; is_sound && index < wave->dependencies.count; index++) {
        struct wave_dependency pair = tables->dependencies.items[wave->dependencies.first + index];
        is_sound = pair.wait_line < lines && pair.memory_line < lines;
    }
    return is_sound;
}

static bool are_sound_stays(const struct wave_residency *stays, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        const struct wave_residency *stay = &stays[index];
        bool is_in_order =
            index == 0 || stay[-1].engine < stay->engine ||
            (stay[-1].engine == stay->engine && stay[-1].begin_cycle <= stay->begin_cycle);
        if (!is_in_order || stay->begin_cycle < 0 || stay->end_cycle < stay->begin_cycle) {
            return false;
        }
    }
    return true;
}

bool wave_dispatch_is_sound(const struct wave_tables *tables,
                            const struct wave_dispatch *dispatch) {
    bool is_sound = are_sound_stays(WAVE_ITEMS(tables->residencies, dispatch->residencies),
                                    dispatch->residencies.count);
    for (uint32_t index = 0; is_sound && index < dispatch->lines.count; index++) {
        uint32_t file = tables->lines.items[dispatch->lines.first + index].file;
        is_sound = file < dispatch->files.count || file == NO_INDEX;
    }
    for (uint32_t index = 0; is_sound && index < dispatch->waves.count; index++) {
        is_sound = is_sound_wave(tables, &tables->waves.items[dispatch->waves.first + index],
                                 dispatch->lines.count);
    }
    for (uint32_t index = 0; is_sound && index < dispatch->samples.count; index++) {
        is_sound = tables->samples.items[dispatch->samples.first + index].counter <
                   dispatch->counters.count;
    }
    return is_sound;
}
