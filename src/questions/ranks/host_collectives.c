#include "questions/ranks/host_collectives.h"

bool *host_collectives_find(const struct trace *trace, const struct gpu_filter *filter) {
    bool *is_collective = NULL;
    for (size_t index = 0; index < trace->labels.count; index++) {
        const struct label *label = &trace->labels.items[index];
        struct text name = trace_text(trace, label->name);
        if (span_kind_side(label->kind) == SIDE_HOST &&
            (label->traits & (TRAIT_HOST_COLLECTIVE | TRAIT_SENDS | TRAIT_RECEIVES) ||
             gpu_filter_names_communication(filter, name))) {
            if (!is_collective) {
                is_collective = memory_allocate(trace->labels.count, sizeof *is_collective);
            }
            is_collective[index] = true;
        }
    }
    return is_collective;
}
