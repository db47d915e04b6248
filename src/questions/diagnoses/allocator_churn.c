// Steps keep taking memory from the driver and giving it back. Each free also waits for the device.
#include "questions/diagnoses/diagnoses.h"
#include "questions/diagnoses/host_time.h"

#define LEAST_SHARE 0.02

// Only the caller of empty_cache has anything to change, wherever the blocks are needed again.
static void blame_frees(const struct host_time *host, struct host_cause *cause) {
    cause->places = (struct places){0};
    for (size_t part = 0; part < host->part_count; part++) {
        if (host->uses[part] == USE_ALLOCATING &&
            host_part_purpose(host, part) == PURPOSE_EMPTIES_CACHE) {
            places_add(&cause->places, host_part_place(host, part), 1);
        }
    }
}

void diagnose_allocator_churn(struct finding_writer *writer) {
    const struct host_time *host = host_time_of(writer);
    struct host_cause cause;
    if (!host || !host->has_launches || !host->recurs[USE_ALLOCATING] ||
        !host_cause_find(host, USE_ALLOCATING, LEAST_SHARE, &cause)) {
        return;
    }
    const struct workload *workload = host->workload;
    int64_t step_count = (int64_t)workload->replay->steps.count;
    int64_t allocations = host_cause_count(host, USE_ALLOCATING, PURPOSE_ALLOCATES);
    int64_t frees = host_cause_count(host, USE_ALLOCATING, PURPOSE_FREES);
    // A cache that only grows, and not in every step, is still finding its size.
    if (frees == 0 && (step_count == 1 || cause.step_count < step_count)) {
        return;
    }
    buffer_printf(&writer->message, "The driver allocates memory %s time%s and frees it %s time%s",
                  units_count(allocations).text, units_plural(allocations), units_count(frees).text,
                  units_plural(frees));
    if (workload->has_steps) {
        buffer_printf(&writer->message, " in %s step%s", units_count(step_count).text,
                      units_plural(step_count));
    }
    buffer_printf(&writer->message, ". That takes %s%s%s.",
                  units_duration(cause.time_ns - cause.wait_ns).text, workload_each(workload),
                  cause.wait_ns > 0 ? ", besides a free's wait for the GPU, which drains its queue"
                                    : "");
    const char *advice = "Allocate once and reuse the memory, or take it from a pool.";
    if (host_cause_has(host, USE_ALLOCATING, PURPOSE_EMPTIES_CACHE)) {
        blame_frees(host, &cause);
        advice = "Do not call empty_cache() in the loop.";
    } else if (host->has_operators) {
        advice = frees > 0
                     ? "Take any empty_cache() out of the loop. If there is none, memory is "
                       "nearly full: use less, or set "
                       "PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True."
                     : "Look for tensors that outlive their step, or shapes that keep growing.";
    }
    buffer_append(&writer->advice, text_of(advice));
    finding_add_figure(writer, "allocations", cell_of_integer(allocations));
    finding_add_figure(writer, "frees", cell_of_integer(frees));
    host_cause_report(writer, "allocator_churn", &cause, true);
}
