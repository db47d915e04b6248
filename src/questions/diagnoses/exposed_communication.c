// Transfers that a step waits for. Waiting for a late rank is not among them: it is the
// straggler's, or a pipeline's bubble.
#include "base/display.h"
#include "base/sort.h"
#include "questions/common/sums.h"
#include "questions/diagnoses/diagnoses.h"
#include "questions/diagnoses/exchanges.h"

// Below this a collective's time is mostly latency, and above the next mostly bandwidth.
#define SMALL_BYTES 1000000
#define LARGE_BYTES 8000000
// In GB/s. GPUs that are joined by their own links, or by a cluster's network, pass this easily.
#define SLOW_LINK 8
#define MANY_CALLS 20
#define NAME_WIDTH 40

// The calls of one name and size.
struct call_group {
    const struct exchange *longest;
    int64_t count, transfer_ns;
    int64_t exposed_ns; // on the critical path
};

struct traffic {
    ARRAY(struct call_group) groups; // the most exposed first
    int64_t exposed_ns;              // in a step
    int64_t calls, bytes;            // in a step of one rank; the bytes may be UNKNOWN
    bool is_matched;
};

static int64_t transfer_of(const struct workload *workload, const struct exchange *exchange) {
    return workload->replay->parts.items[exchange->part].duration_ns - exchange->waiting_ns;
}

ORDER_BY(is_more_exposed, call_group, FALLING(exposed_ns) FALLING(transfer_ns))

// Returns a map from each call's span and 0 to its group, and from its span and 1 to itself.
static struct map group_calls(const struct workload *workload, const exchanges *all,
                              struct traffic *traffic) {
    struct map groups = {0}, group_of_span = {0}, places = {0};
    int64_t bytes = 0;
    size_t matched_count = 0;
    ARRAY_EACH (const struct exchange, exchange, *all) {
        // Names are interned, so equal ones lie at one address.
        uint32_t index = map_intern(&groups, (uintptr_t)exchange->name.bytes,
                                    (uint64_t)exchange->bytes, traffic->groups.count);
        array_extend(traffic->groups, index + 1, (struct call_group){.longest = exchange});
        struct call_group *group = &traffic->groups.items[index];
        group->count++;
        group->transfer_ns = add_saturating(group->transfer_ns, transfer_of(workload, exchange));
        if (transfer_of(workload, exchange) > transfer_of(workload, group->longest)) {
            group->longest = exchange;
        }
        uint32_t span = workload->replay->parts.items[exchange->part].span;
        *map_at(&group_of_span, span, 0) = index;
        *map_at(&group_of_span, span, 1) = (uint32_t)(exchange - all->items);
        map_at(&places, exchange->place, 0);
        bytes = bytes == UNKNOWN || exchange->bytes == UNKNOWN
                    ? UNKNOWN
                    : add_saturating(bytes, exchange->bytes);
        matched_count += exchange->is_matched;
    }
    int64_t share_count = (int64_t)(places.count * workload->replay->steps.count);
    traffic->calls = larger(((int64_t)all->count + share_count / 2) / share_count, 1);
    traffic->bytes = bytes == UNKNOWN ? UNKNOWN : bytes / share_count;
    traffic->is_matched = matched_count > all->count / 2;
    return group_of_span;
}

static struct traffic measure_traffic(const struct workload *workload, const exchanges *all) {
    struct traffic traffic = {0};
    struct map group_of_span = group_calls(workload, all, &traffic);
    path_segments path = {0};
    float *factors = replay_unchanged(workload->replay);
    int64_t step_count = (int64_t)replay_run(workload->replay, factors, &path).step_count;
    ARRAY_EACH (const struct path_segment, segment, path) {
        uint32_t index = map_get(&group_of_span, segment->span, 0);
        if (segment->part == PATH_COMMUNICATION && index != NO_INDEX) {
            const struct exchange *call = &all->items[map_get(&group_of_span, segment->span, 1)];
            int64_t time_ns = smaller(segment->duration_ns, transfer_of(workload, call));
            accumulate(&traffic.groups.items[index].exposed_ns, time_ns);
            accumulate(&traffic.exposed_ns, time_ns);
        }
    }
    traffic.exposed_ns /= larger(step_count, 1);
    array_sort(traffic.groups, is_more_exposed);
    memory_free(factors);
    array_free(path);
    return traffic;
}

// In GB/s, or NaN.
static double bandwidth_of(const struct call_group *group) {
    int64_t bytes = group->longest->bytes;
    return bytes == UNKNOWN ? (double)NAN : share_of(bytes, group->transfer_ns / group->count);
}

static void say_traffic(struct finding_writer *writer, const struct traffic *traffic) {
    const struct call_group *chief = traffic->groups.items;
    struct buffer *words = &writer->message;
    display_append(&writer->where, chief->longest->name, NAME_WIDTH);
    if (chief->longest->bytes != UNKNOWN) {
        buffer_printf(&writer->where, " of %s", units_bytes(chief->longest->bytes).text);
    }
    buffer_printf(words, "Communication that no compute hides takes %s%s",
                  units_duration(traffic->exposed_ns).text, workload_each(writer->workload));
    if (traffic->calls > 1) {
        buffer_printf(words, ", in %s calls", units_count(traffic->calls).text);
    }
    buffer_printf(
        words, traffic->groups.count > 1 ? ". The costliest, %s, takes %s" : ". Each %s takes %s",
        buffer_text(&writer->where).bytes, units_duration(chief->transfer_ns / chief->count).text);
    if (bandwidth_of(chief) > 0) {
        buffer_printf(words, ", at %s/s",
                      units_bytes((int64_t)fmin(bandwidth_of(chief) * SECOND, 0x1p62)).text);
    }
    buffer_append_byte(words, '.');
}

static void advise(struct finding_writer *writer, const struct traffic *traffic) {
    const struct call_group *chief = traffic->groups.items;
    int64_t bytes = chief->longest->bytes;
    const char *advice =
        "Overlap it with compute, send 16-bit values, or communicate less often by "
        "accumulating gradients.";
    if (bytes >= LARGE_BYTES && bandwidth_of(chief) < SLOW_LINK && writer->workload->has_devices) {
        advice = "That is slow for GPUs: check which links it uses (NCCL_DEBUG=INFO). Then overlap "
                 "it with compute, or send less.";
    } else if (chief->longest->is_message) {
        advice = "Post sends and receives early, without waiting, so that compute hides them; or "
                 "send 16-bit values.";
    } else if (bytes != UNKNOWN && bytes < SMALL_BYTES && traffic->calls >= MANY_CALLS) {
        advice = "Such small calls are bound by latency: merge them into fewer, larger ones.";
    }
    buffer_append(&writer->advice, text_of(advice));
    if (!traffic->is_matched) {
        buffer_append(&writer->advice,
                      TEXT(" Some of it may be waiting for a slower rank: give a trace of each."));
    }
}

static void add_figures(struct finding_writer *writer, const struct traffic *traffic) {
    const struct call_group *chief = traffic->groups.items;
    finding_add_figure(writer, "exposed_ns", cell_of_integer(traffic->exposed_ns));
    finding_add_figure(writer, "calls", cell_of_integer(traffic->calls));
    finding_add_figure(writer, "total_bytes", cell_of_figure(traffic->bytes));
    finding_add_figure(writer, "collective", cell_of_known_text(chief->longest->name));
    finding_add_figure(writer, "bytes", cell_of_figure(chief->longest->bytes));
    finding_add_figure(writer, "transfer_ns", cell_of_integer(chief->transfer_ns / chief->count));
    finding_add_figure(writer, "gigabytes_per_second", cell_of_real(bandwidth_of(chief)));
    finding_add_figure(writer, "may_include_waiting", cell_of_flag(!traffic->is_matched));
}

void diagnose_exposed_communication(struct finding_writer *writer) {
    const struct workload *workload = writer->workload;
    exchanges all = workload ? exchanges_list(workload) : (exchanges){0};
    ARRAY_KEEP(const struct exchange, exchange, all, exchange->is_matched || !exchange->is_message);
    if (all.count == 0) {
        return;
    }
    float *factors = replay_unchanged(workload->replay);
    ARRAY_EACH (const struct exchange, exchange, all) {
        // The replay itself keeps the waiting of matched calls.
        int64_t duration_ns = workload->replay->parts.items[exchange->part].duration_ns;
        factors[exchange->part] = exchange->is_matched || duration_ns == 0
                                      ? 0
                                      : (float)share_of(exchange->waiting_ns, duration_ns);
    }
    struct estimate estimate = workload_estimate(workload, factors);
    memory_free(factors);
    if (!estimate.is_worth_saying) {
        return;
    }
    struct traffic traffic = measure_traffic(workload, &all);
    say_traffic(writer, &traffic);
    advise(writer, &traffic);
    add_figures(writer, &traffic);
    if (workload->ranks) {
        finding_begin_command(writer, "ranks");
    } else if (workload->has_devices) {
        finding_begin_command(writer, "gpu");
        finding_repeat_filter(writer);
    } else {
        finding_begin_command(writer, "path");
        buffer_append(&writer->command, TEXT(" --what-if communication=0"));
    }
    finding_repeat_gpu_options(writer);
    workload_add_finding(writer, "exposed_communication", estimate,
                         &workload->replay->parts.items[traffic.groups.items->longest->part]);
}
