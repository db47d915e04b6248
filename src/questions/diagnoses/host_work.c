// The loop waits for code on the host that launches nothing, such as preprocessing.
#include "questions/diagnoses/diagnoses.h"
#include "questions/diagnoses/host_time.h"

#define LEAST_SHARE 0.05

// Nothing was recorded in it, and it ends the last of several steps that otherwise have none. A
// loop that is left looks like that while it waits for its loader's workers to stop.
static bool is_only_at_end(const struct host_time *host, const struct host_cause *cause) {
    const struct trace *trace = host->trace;
    const struct replay_part *pause = cause->longest;
    return host->has_launches && trace->steps.count > 1 &&
           host->workload->replay->steps.count > 1 && cause->step_count == 1 &&
           pause->span != NO_INDEX && pause->span == array_last(trace->steps).span &&
           pause->start_ns + pause->duration_ns >= trace_span_end_ns(trace, pause->span);
}

// A loader's workers cannot take over what a model or its optimizer does.
static bool is_within_model(const struct host_time *host, const struct host_cause *cause) {
    const struct owners *owners = &host->workload->owners[cause->longest - host->parts];
    return owners->module != EMPTY_STRING || owners->phase == PHASE_BACKWARD ||
           owners->phase == PHASE_OPTIMIZER;
}

static void advise(struct finding_writer *writer, const struct host_time *host,
                   const struct host_cause *cause) {
    const struct workload *workload = host->workload;
    buffer_append(&writer->advice, workload->has_steps
                                       ? TEXT("Move")
                                       : TEXT("If it is start-up, warm up first. Otherwise move"));
    buffer_append(&writer->advice,
                  is_within_model(host, cause)
                      ? TEXT(" it out of the loop if its result can be kept, or do it less often "
                             "or on whole tensors.")
                      : TEXT(" it out of the loop, into the loader's workers or a background "
                             "process, or do it on whole tensors."));
    if (cause->step_count < (int64_t)workload->replay->steps.count) {
        buffer_append(&writer->advice,
                      TEXT(" A pause that comes and goes may be Python's garbage collector: try "
                           "gc.freeze() after setup."));
    }
}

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
    bool may_be_end = is_only_at_end(host, &cause);
    if (may_be_end) {
        buffer_append(&writer->message, TEXT(" It comes last, and may only be the loop ending."));
        buffer_append(&writer->advice, TEXT("Record more steps, to see whether it comes again."));
    } else {
        advise(writer, host, &cause);
    }
    struct finding *finding = host_cause_report(writer, "host_work", &cause, true);
    finding->urgency = may_be_end ? URGENCY_MINOR : finding->urgency;
}
