#include "questions/gpu/collectives.h"

#include "base/map.h"
#include "base/sort.h"
#include "questions/gpu/efficiency.h"
#include "questions/ranks/digest.h"
#include "read/vocabulary/costs.h"
#include "read/vocabulary/vocabulary.h"

#define COLLECTIVE(...) COLUMN_OF(device_collective, __VA_ARGS__)

#define SHOWN_RATE(function, member)                                                               \
    static struct cell function(const struct table *table, size_t index) {                         \
        const struct device_collective *row = table_row(table, index);                             \
        return efficiency_show_rate(row->member);                                                  \
    }

SHOWN_RATE(show_rate, gigabytes_per_second)
SHOWN_RATE(show_bus_rate, bus_gigabytes_per_second)
SHOWN_RATE(show_best_rate, best_bus_gigabytes_per_second)

static const struct column collective_columns[] = {
    COLLECTIVE(name, "of the operation", AS_TEXT, HEADED("collective", 0)),
    COLLECTIVE(device, "its name", AS_TEXT, HEADED("device", 3)),
    COLLECTIVE(group, "as recorded; may be empty", AS_TEXT),
    COLLECTIVE(group_size, "how many ranks take part", AS_COUNT, OR_NULL, HEADED("ranks", 2)),
    COLLECTIVE(bytes, "of one call", AS_BYTES, OR_NULL, HEADED("size", 0)),
    COLLECTIVE(count, "of calls", AS_COUNT, HEADED("count", 0)),
    COLLECTIVE(gpu_ns, "in all, with any waiting for other ranks", AS_DURATION, HEADED("gpu", 0)),
    COLLECTIVE(mean_ns, "of a call", AS_DURATION, HEADED("mean", 4)),
    COLLECTIVE(min_ns, "of a call", AS_DURATION),
    COLLECTIVE(gigabytes_per_second, "its size over its time", AS_REAL, OR_NULL),
    COLLECTIVE(bus_gigabytes_per_second, "on each link", AS_REAL, OR_NULL),
    COLLECTIVE(best_bus_gigabytes_per_second, "in the call that waited least", AS_REAL, OR_NULL),
    COMPUTED_COLUMN(NULL, show_rate, NULL, AS_REAL, OR_NULL, HEADED("GB/s", 0)),
    COMPUTED_COLUMN(NULL, show_bus_rate, NULL, AS_REAL, OR_NULL, HEADED("bus GB/s", 1)),
    COMPUTED_COLUMN(NULL, show_best_rate, NULL, AS_REAL, OR_NULL, HEADED("at best", 2)),
};

const struct table_type device_collective_type =
    TABLE_TYPE(device_collective, "device_collective", collective_columns,
               "one device's calls of a collective of one size");

ORDER_BY(takes_longer, device_collective, FALLING(gpu_ns))

struct collective_tally {
    struct call_describer describer;
    struct map kinds, indices; // by name and group; and by that, device and size
    device_collective_array rows;
};

// Some libraries record no size, but the operator around the launch has the tensor. That is all of
// the message only if every rank gives or gets the whole.
static int64_t find_operand_bytes(const struct trace *trace, uint32_t kernel) {
    uint32_t launch = trace->spans.launch[kernel];
    uint32_t caller = launch == NO_INDEX ? NO_INDEX : trace->spans.parent[launch];
    struct operator_inputs inputs;
    if (caller == NO_INDEX ||
        !operator_inputs_parse(trace, trace_span_argument_list(trace, caller), &inputs)) {
        return UNKNOWN;
    }
    enum operation operation =
        vocabulary_operation(trace_text(trace, trace_span_label(trace, caller)->name));
    double bytes = inputs.items[0].elements * inputs.items[0].element_bytes;
    bool is_whole = operation == OPERATION_ALL_REDUCE || operation == OPERATION_ROOTED;
    return is_whole && bytes > 0 && bytes < 0x1p62 ? (int64_t)bytes : UNKNOWN;
}

static void add_call(struct collective_tally *tally, uint32_t process,
                     const struct gpu_work *work) {
    const struct trace *trace = tally->describer.trace;
    const struct process *device = &trace->processes.items[process];
    struct collective_call call = call_describe(&tally->describer, device->source, work);
    int64_t bytes = call.bytes == UNKNOWN ? find_operand_bytes(trace, work->span) : call.bytes;
    uint32_t kind = map_intern(&tally->kinds, map_pack(call.name, call.group),
                               (uint64_t)call.group_size, tally->kinds.count);
    uint32_t index =
        map_intern(&tally->indices, map_pack(kind, process), (uint64_t)bytes, tally->rows.count);
    array_extend(
        tally->rows, (size_t)index + 1,
        (struct device_collective){.device = trace_text(trace, device->name),
                                   .name = strings_text(tally->describer.strings, call.name),
                                   .group = strings_text(tally->describer.strings, call.group),
                                   .operation = call.operation,
                                   .group_size = call.group_size,
                                   .bytes = bytes,
                                   .min_ns = INT64_MAX});
    // A call that a time range cuts counts whole, since its size does.
    int64_t duration_ns = trace->spans.duration_ns[work->span];
    struct device_collective *row = &tally->rows.items[index];
    row->count++;
    row->gpu_ns = add_saturating(row->gpu_ns, duration_ns);
    row->min_ns = smaller(row->min_ns, duration_ns);
}

static void find_rates(struct device_collective *row) {
    double bytes = row->bytes == UNKNOWN ? (double)NAN : (double)row->bytes;
    double factor = call_bus_factor(row->operation, row->group_size);
    row->mean_ns = row->gpu_ns / row->count;
    row->gigabytes_per_second = bytes * share_of(row->count, row->gpu_ns);
    row->bus_gigabytes_per_second = row->gigabytes_per_second * factor;
    row->best_bus_gigabytes_per_second = bytes * share_of(1, row->min_ns) * factor;
}

device_collective_array device_collectives_compute(const struct gpu_scope *scope) {
    const struct trace *trace = scope->trace;
    struct strings names = {0};
    struct collective_tally tally = {.describer = call_describer_create(trace, &names)};
    for (uint32_t process = 0; process < trace->processes.count; process++) {
        struct work_cursor cursor = {.scope = scope, .process = process};
        for (struct gpu_work work; gpu_next_work(&cursor, &work);) {
            if (work.class == WORK_COMMUNICATION && !work.is_nested &&
                !(trace->spans.flags[work.span] & SPAN_UNFINISHED)) {
                add_call(&tally, process, &work);
            }
        }
    }
    ARRAY_EACH (struct device_collective, row, tally.rows) {
        find_rates(row);
    }
    array_sort(tally.rows, takes_longer);
    map_free(&tally.kinds);
    map_free(&tally.indices);
    return tally.rows;
}
