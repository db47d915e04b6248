#include "questions/diagnoses/exchanges.h"

#include "base/display.h"

// From a call's span to its attendance.
static struct map index_attendances(const struct ranks *ranks) {
    struct map indices = {0};
    for (uint32_t index = 0; ranks && index < ranks->attendances.count; index++) {
        struct attendance own = ranks->attendances.items[index];
        *map_at(&indices, rank_call(&ranks->rows.items[own.row], own.call)->span, 0) = index;
    }
    return indices;
}

exchanges exchanges_list(const struct workload *workload) {
    const struct replay *replay = workload->replay;
    const struct trace *trace = replay->trace;
    const struct ranks *ranks = workload->ranks;
    struct strings *names = memory_allocate(1, sizeof *names);
    struct call_describer describer = call_describer_create(trace, names);
    struct map attendances = index_attendances(ranks);
    exchanges all = {0};
    for (uint32_t index = 0; index < replay->parts.count; index++) {
        const struct replay_part *part = &replay->parts.items[index];
        if (!replay_part_communicates(replay, part) || part->step == NO_INDEX) {
            continue;
        }
        struct gpu_work work = {.device = interval_of_span(trace, part->span),
                                .host = {UNKNOWN, UNKNOWN},
                                .span = part->span,
                                .track = part->track};
        struct collective_call call =
            call_describe(&describer, trace_track_process(trace, part->track)->source, &work);
        uint32_t own = map_get(&attendances, part->span, 0);
        bool is_message =
            own == NO_INDEX
                ? call_has_direction(&call)
                : ranks->collectives.items[ranks->attendances.items[own].collective].is_message;
        array_push(all, (struct exchange){.part = index,
                                          .place = trace->tracks.items[part->track].process,
                                          .name = strings_text(names, call.name),
                                          .bytes = call.bytes,
                                          .is_message = is_message,
                                          .is_matched = own != NO_INDEX});
    }
    map_free(&attendances);
    return all;
}

void exchanges_repeat_options(struct finding_writer *writer) {
    const struct gpu_filter *filter = writer->gpu_filter;
    buffer_append(&writer->command, filter->is_launched_only ? TEXT(" --launched-only") : TEXT(""));
    for (size_t index = 0; index < filter->communication_count; index++) {
        buffer_append(&writer->command, TEXT(" --comm "));
        display_append_shell_word(&writer->command, text_of(filter->communication[index]));
    }
}
