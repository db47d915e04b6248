// A caching allocator ran short while much of what it had reserved lay unused. It gives every whole
// free segment back before it gives up, so what stays unused then is in pieces between live blocks.
// A cache that is merely large costs nothing, and is no finding.
#include "model/purposes.h"
#include "questions/diagnoses/diagnoses.h"
#include "questions/diagnoses/shortages.h"

// Of the reserved bytes. docs/diagnoses.md states these.
#define LEAST_SHARE_AT_FAILURE 0.10
#define LEAST_SHARE_AT_RETRY 0.20

enum {
    FEWEST_RETRIES = 2,
    MOST_CALLS_BETWEEN = 8, // from the last free to the allocation that needed it
};

static int64_t unused_bytes(const struct shortage *shortage) {
    return shortage->reserved_bytes == UNKNOWN || shortage->allocated_bytes == UNKNOWN
               ? 0
               : shortage->reserved_bytes - shortage->allocated_bytes;
}

static bool is_fragmented(const struct shortage *shortage, double least_share) {
    return shortage->requested_bytes != UNKNOWN &&
           unused_bytes(shortage) >= shortage->requested_bytes &&
           share_of(unused_bytes(shortage), shortage->reserved_bytes) >= least_share;
}

// The operator whose allocation first had to give memory back to the driver, or NO_INDEX. Frees
// that the program asks for lie outside operators.
static uint32_t find_retrying_operator(const struct trace *trace, const struct allocation *event) {
    uint32_t first = trace->tracks.items[event->track].first_span;
    uint32_t after = trace_first_span_from(trace, event->track, event->time_ns + 1);
    for (uint32_t call = after; call-- > first && after - call <= MOST_CALLS_BETWEEN;) {
        uint32_t parent = trace->spans.parent[call];
        if (trace_span_label(trace, call)->purpose == PURPOSE_FREES && parent != NO_INDEX &&
            trace_span_label(trace, parent)->kind == SPAN_OPERATOR &&
            trace_span_end_ns(trace, parent) >= event->time_ns) {
            return parent;
        }
    }
    return NO_INDEX;
}

static bool has_frees(const struct trace *trace) {
    bool is_found = false;
    ARRAY_EACH (const struct label, label, trace->labels) {
        is_found |= label->purpose == PURPOSE_FREES;
    }
    return is_found;
}

// Counts the allocations that succeeded only on a second try, and gives the one with most unused.
static int64_t count_retries(const struct selection *selection, struct shortage *worst) {
    const struct trace *trace = selection->trace;
    int64_t count = 0;
    uint32_t last_span = NO_INDEX;
    ARRAY_EACH (const struct allocation, event, trace->allocations) {
        if (event->bytes <= 0 || event->allocated_bytes < 0 || event->reserved_bytes <= 0) {
            continue;
        }
        struct shortage retry = {.time_ns = event->time_ns,
                                 .track = event->track,
                                 .requested_bytes = event->bytes,
                                 .allocated_bytes = event->allocated_bytes,
                                 .reserved_bytes = event->reserved_bytes,
                                 .device = trace_text(trace, event->device)};
        if (!is_fragmented(&retry, LEAST_SHARE_AT_RETRY)) {
            continue;
        }
        retry.span = find_retrying_operator(trace, event);
        if (retry.span != NO_INDEX && retry.span != last_span &&
            selection_has_time(selection, trace_track_process(trace, event->track)->source,
                               event->time_ns)) {
            *worst = count++ == 0 || unused_bytes(&retry) > unused_bytes(worst) ? retry : *worst;
            last_span = retry.span;
        }
    }
    return count;
}

// The message has begun with a device's name and what befell it.
static struct finding *report(struct finding_writer *writer, const struct shortage *shortage) {
    buffer_printf(
        &writer->message,
        " %s of its %s reserved were unused, but in pieces too small for a request of %s.",
        units_bytes(unused_bytes(shortage)).text, units_bytes(shortage->reserved_bytes).text,
        units_bytes(shortage->requested_bytes).text);
    shortage_say_where(writer, shortage);
    buffer_append(&writer->advice,
                  TEXT("Set PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True, or pad inputs to a "
                       "few sizes so that blocks can be reused."));
    shortage_write_command(writer, shortage, TEXT(""));
    finding_add_figure(writer, "unused_bytes", cell_of_integer(unused_bytes(shortage)));
    return shortage_add_finding(writer, "fragmentation", shortage);
}

void diagnose_fragmentation(struct finding_writer *writer) {
    shortage_array failures = shortages_find(writer->selection);
    ARRAY_EACH (const struct shortage, failure, failures) {
        if (is_fragmented(failure, LEAST_SHARE_AT_FAILURE)) {
            buffer_append(&writer->message, TEXT("When "));
            finding_say_name(writer,
                             failure->device.length > 0 ? failure->device : TEXT("the allocator"));
            buffer_append(&writer->message, TEXT(" ran out of memory,"));
            report(writer, failure);
            return;
        }
    }
    struct shortage worst = {0};
    int64_t count = has_frees(writer->trace) ? count_retries(writer->selection, &worst) : 0;
    if (count >= FEWEST_RETRIES) {
        finding_say_name(writer, worst.device);
        buffer_printf(&writer->message,
                      " had to give its cache back to the driver %s times to make room. At worst,",
                      units_count(count).text);
        finding_add_figure(writer, "retry_count", cell_of_integer(count));
        report(writer, &worst)->urgency = URGENCY_DIAGNOSIS;
    }
}
