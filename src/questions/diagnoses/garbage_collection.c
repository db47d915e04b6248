// Python's collector stops the loop for longer than the device has work queued.
#include "questions/diagnoses/diagnoses.h"
#include "questions/diagnoses/host_time.h"

#define LEAST_SHARE 0.02

void diagnose_garbage_collection(struct finding_writer *writer) {
    const struct host_time *host = host_time_of(writer);
    struct host_cause cause;
    if (!host || !host_cause_find(host, USE_COLLECTING, LEAST_SHARE, &cause)) {
        return;
    }
    bool is_called = host_cause_has(host, USE_COLLECTING, PURPOSE_CALLS_COLLECTOR);
    buffer_append(&writer->message, is_called ? TEXT("Calls of gc.collect() take ")
                                              : TEXT("Python's garbage collector takes "));
    host_cause_say_time(writer, &cause);
    buffer_printf(&writer->message, "; the longest pause is %s.",
                  units_duration(cause.longest->duration_ns).text);
    buffer_append(&writer->advice,
                  is_called ? TEXT("Collect far less often, and call gc.freeze() after setup.")
                            : TEXT("Call gc.freeze() after setup, or gc.disable() and collect "
                                   "every few hundred steps."));
    finding_add_figure(writer, "longest_ns", cell_of_integer(cause.longest->duration_ns));
    finding_add_figure(writer, "is_explicit", cell_of_flag(is_called));
    host_cause_report(writer, "garbage_collection", &cause, true);
}
