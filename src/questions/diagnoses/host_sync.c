// The host stops in the middle of a step until the device has caught up, and the queue runs dry.
#include "questions/diagnoses/diagnoses.h"
#include "questions/diagnoses/host_time.h"
#include "questions/waits/waits.h"

#define LEAST_SHARE 0.02
// So many syncs in a step are a mistake, and pressing even if they cost little more than that.
#define MANY_SYNCS 10

// One read of a value may block in both its copy and the sync after it, so operators are counted
// where there are any.
static int64_t count_syncs(const struct host_time *host) {
    int64_t count = 0;
    uint32_t previous = NO_INDEX;
    for (size_t part = 0; part < host->part_count; part++) {
        if (host->uses[part] != USE_SYNCING || !host_part_syncs(host, part)) {
            continue;
        }
        uint32_t call = waits_find_call(host->trace, host->parts[part].span);
        uint32_t around = host->workload->owners[part].operator_span;
        call = around != NO_INDEX ? around : call != NO_INDEX ? call : host->parts[part].span;
        count += call != previous;
        previous = call;
    }
    return count;
}

void diagnose_host_sync(struct finding_writer *writer) {
    const struct host_time *host = host_time_of(writer);
    struct host_cause cause;
    if (!host || !host->has_launches || !host_cause_find(host, USE_SYNCING, LEAST_SHARE, &cause) ||
        (!host->workload->has_steps && !host->recurs[USE_SYNCING])) {
        return;
    }
    int64_t count = larger(workload_per_step(host->workload, count_syncs(host)), 1);
    struct text call = host_part_call_name(host, (size_t)(cause.longest - host->parts));
    buffer_printf(&writer->message, "The host stops for the GPU %s time%s%s",
                  units_count(count).text, units_plural(count), workload_each(host->workload));
    if (call.length > 0) {
        buffer_append(&writer->message, count > 1 ? TEXT(", longest in ") : TEXT(", in "));
        finding_say_name(writer, call);
    }
    buffer_append(&writer->message,
                  TEXT(". That drains the queue, and the GPU idles until it fills again."));
    buffer_append(&writer->advice,
                  TEXT("Keep values on the GPU and read them together, after the step. Avoid "
                       ".item(), .cpu(), nonzero and boolean masks inside it, and copy with "
                       "non_blocking=True."));
    finding_add_figure(writer, "syncs", cell_of_integer(count));
    finding_add_figure(writer, "wait_ns", cell_of_integer(cause.wait_ns));
    finding_add_figure(writer, "call", cell_of_known_text(call));
    struct finding *finding = host_cause_report(writer, "host_sync", &cause, true);
    finding->urgency = count >= MANY_SYNCS ? URGENCY_DIAGNOSIS : finding->urgency;
}
