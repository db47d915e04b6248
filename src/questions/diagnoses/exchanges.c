#include "questions/diagnoses/exchanges.h"

#include "base/sort.h"
#include "read/vocabulary/costs.h"

// Sharing a device or a link slows a transfer, but seldom this much.
#define LEAST_WAITING_RATIO 3

// From a call's span to its attendance.
static struct map index_attendances(const struct ranks *ranks) {
    struct map indices = {0};
    for (uint32_t index = 0; ranks && index < ranks->attendances.count; index++) {
        struct attendance own = ranks->attendances.items[index];
        *map_at(&indices, rank_call(&ranks->rows.items[own.row], own.call)->span, 0) = index;
    }
    return indices;
}

// Gloo's spans give no size, but may have the shapes of their tensors.
static int64_t find_input_bytes(const struct trace *trace, uint32_t span) {
    struct operator_inputs inputs;
    double bytes = 0;
    bool has_shapes = operator_inputs_parse(trace, trace_span_argument_list(trace, span), &inputs);
    for (size_t index = 0; has_shapes && index < inputs.count; index++) {
        const struct operator_input *input = &inputs.items[index];
        bytes += input->form == INPUT_TENSOR ? input->elements * input->element_bytes : 0;
    }
    return bytes > 0 && bytes < 0x1p62 ? (int64_t)bytes : UNKNOWN;
}

ORDER_BY(is_smaller_of_kind, exchange, RISING(place) RISING(group) ALPHABETICAL(name) RISING(bytes))
ORDER_BY(has_earlier_part, exchange, RISING(part))

static bool are_of_one_kind(const struct exchange *left, const struct exchange *right) {
    return left->place == right->place && left->group == right->group &&
           text_equal(left->name, right->name);
}

// A transfer needs no longer than a larger one took, nor longer for each byte than a smaller one.
// The calls are of one kind, by size.
static void bound_transfers(const struct replay *replay, struct exchange *calls, size_t count) {
    double *bounds_ns = memory_allocate(count, sizeof *bounds_ns);
    double least_ns = (double)INFINITY, least_ns_per_byte = (double)INFINITY;
    for (size_t index = count; index-- > 0;) {
        least_ns = fmin(least_ns, (double)replay->parts.items[calls[index].part].duration_ns);
        bounds_ns[index] = least_ns;
    }
    for (struct exchange *call = calls; call < calls + count; call++) {
        int64_t duration_ns = replay->parts.items[call->part].duration_ns;
        if (call->bytes > 0 && !call->is_matched && !call->is_message) {
            least_ns_per_byte = fmin(least_ns_per_byte, share_of(duration_ns, call->bytes));
            double bound_ns =
                fmin(bounds_ns[call - calls], least_ns_per_byte * (double)call->bytes);
            if ((double)duration_ns > LEAST_WAITING_RATIO * bound_ns) {
                call->waiting_ns = duration_ns - (int64_t)bound_ns;
            }
        }
    }
    memory_free(bounds_ns);
}

static void infer_waiting(const struct replay *replay, exchanges *all) {
    array_sort(*all, is_smaller_of_kind);
    for (size_t first = 0, end = 0; first < all->count; first = end) {
        while (end < all->count && are_of_one_kind(&all->items[first], &all->items[end])) {
            end++;
        }
        bound_transfers(replay, &all->items[first], end - first);
    }
    array_sort(*all, has_earlier_part);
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
        array_push(all,
                   (struct exchange){.part = index,
                                     .place = trace->tracks.items[part->track].process,
                                     .name = strings_text(names, call.name),
                                     .group = call.group,
                                     .bytes = call.bytes == UNKNOWN && part->kind == PART_TRANSFER
                                                  ? find_input_bytes(trace, part->span)
                                                  : call.bytes,
                                     .waiting_ns = part->waiting_ns,
                                     .is_message = is_message,
                                     .is_matched = own != NO_INDEX});
    }
    map_free(&attendances);
    infer_waiting(replay, &all);
    return all;
}
