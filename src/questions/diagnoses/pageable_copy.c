// Large copies go through memory that is not pinned, so they are slow and block the host.
#include "model/operators.h"
#include "questions/common/sums.h"
#include "questions/diagnoses/diagnoses.h"
#include "questions/diagnoses/host_time.h"

#define LEAST_SHARE 0.005

struct transfers {
    int64_t time_ns, upload_ns;
    int64_t bytes; // or UNKNOWN
};

static struct transfers sum_transfers(const struct host_time *host) {
    const struct trace *trace = host->trace;
    string_id key = strings_find(&trace->strings, text_of(operator_key_name(COPY_BYTES)));
    struct transfers sum = {0};
    for (size_t part = 0; part < host->part_count; part++) {
        const struct replay_part *copy = &host->parts[part];
        if (host->uses[part] != USE_COPYING || copy->kind != PART_WORK) {
            continue;
        }
        int64_t size =
            trace_find_argument_count(trace, trace_span_argument_list(trace, copy->span), key);
        sum.bytes =
            sum.bytes == UNKNOWN || size == UNKNOWN ? UNKNOWN : add_saturating(sum.bytes, size);
        accumulate(&sum.time_ns, copy->duration_ns);
        if (host_part_purpose(host, part) == PURPOSE_PAGEABLE_UPLOAD) {
            accumulate(&sum.upload_ns, copy->duration_ns);
        }
    }
    return sum;
}

void diagnose_pageable_copy(struct finding_writer *writer) {
    const struct host_time *host = host_time_of(writer);
    struct host_cause cause;
    if (!host || !host->recurs[USE_COPYING] ||
        !host_cause_find(host, USE_COPYING, LEAST_SHARE, &cause)) {
        return;
    }
    struct transfers sum = sum_transfers(host);
    bool uploads = sum.upload_ns >= sum.time_ns / 2;
    int64_t copy_ns = workload_per_step(host->workload, sum.time_ns);
    int64_t bytes = sum.bytes == UNKNOWN ? UNKNOWN : workload_per_step(host->workload, sum.bytes);
    double rate = bytes == UNKNOWN ? NAN : share_of(sum.bytes, sum.time_ns) * (double)SECOND;
    buffer_printf(&writer->message, "Copies %s pageable memory take %s%s and block the host",
                  uploads ? "to the GPU from" : "from the GPU to", units_duration(copy_ns).text,
                  workload_each(host->workload));
    if (rate < (double)INT64_MAX) {
        buffer_printf(&writer->message, ": %s at %s/s", units_bytes(bytes).text,
                      units_bytes((int64_t)rate).text);
    }
    buffer_append_byte(&writer->message, '.');
    buffer_printf(&writer->advice, "%s, and copy with non_blocking=True on a stream of its own.",
                  uploads ? "Pin the source (pin_memory=True in a DataLoader)"
                          : "Keep a pinned buffer for the result");
    finding_add_figure(writer, "copy_ns", cell_of_integer(copy_ns));
    finding_add_figure(writer, "bytes", cell_of_figure(bytes));
    finding_add_figure(writer, "bytes_per_second", isnan(rate) ? NULL_CELL : cell_of_real(rate));
    host_cause_report(writer, "pageable_copy", &cause, true);
}
