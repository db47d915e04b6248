// The loop waits for code on the host that launches nothing, such as preprocessing.
#include "questions/diagnoses/diagnoses.h"
#include "questions/diagnoses/host_time.h"

#define LEAST_SHARE 0.05

void diagnose_host_work(struct finding_writer *writer) {
    const struct host_time *host = host_time_of(writer);
    struct host_cause cause;
    if (!host || !host_cause_find(host, USE_OTHER_CODE, LEAST_SHARE, &cause)) {
        return;
    }
    // Without steps, this may be the program's start-up. It is told only if it can be named.
    const struct workload *workload = host->workload;
    if (!workload->has_steps && !host->recurs[USE_OTHER_CODE] && !host->has_stacks) {
        return;
    }
    buffer_append(&writer->message,
                  host->has_launches
                      ? TEXT("The GPU waits for host code that launches nothing, which takes ")
                      : TEXT("The model waits for code outside its operators, which takes "));
    host_cause_say_time(writer, &cause);
    buffer_append_byte(&writer->message, '.');
    buffer_append(&writer->advice, workload->has_steps
                                       ? TEXT("Move")
                                       : TEXT("If it is start-up, warm up first. Otherwise move"));
    buffer_append(&writer->advice,
                  TEXT(" it out of the loop, into the loader's workers or a background "
                       "process, or do it on whole tensors."));
    if (cause.step_count < (int64_t)workload->replay->steps.count) {
        buffer_append(&writer->advice,
                      TEXT(" A pause that comes and goes may be Python's garbage collector: try "
                           "gc.freeze() after setup."));
    }
    host_cause_report(writer, "host_work", &cause, true);
}
