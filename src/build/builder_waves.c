#include "build/builder_waves.h"

#include "build/draft.h"

uint32_t builder_current_source(const struct builder *builder) {
    return draft_current_source(builder);
}

void builder_place_wave_sources(struct builder *builder) {
    const struct wave_tables *tables = builder_waves(builder);
    size_t timed = 0;
    for (size_t index = 0; index < tables->dispatches.count; index++) {
        timed += tables->dispatches.items[index].source == timed;
    }
    for (size_t index = 0; index < tables->dispatches.count && timed < builder->sources.count;
         index++) {
        const struct source_draft *other = &builder->sources.items[timed];
        struct source_draft *own = &builder->sources.items[tables->dispatches.items[index].source];
        own->first_ns = own->last_ns = other->first_ns + other->shift_ns;
    }
}
