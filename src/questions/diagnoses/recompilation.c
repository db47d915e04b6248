// A just-in-time compiler runs inside steps, after the warm-up.
#include "questions/diagnoses/diagnoses.h"
#include "questions/diagnoses/host_time.h"

#define LEAST_SHARE 0.02

void diagnose_recompilation(struct finding_writer *writer) {
    const struct host_time *host = host_time_of(writer);
    struct host_cause cause;
    if (!host || !host->recurs[USE_COMPILING] ||
        !host_cause_find(host, USE_COMPILING, LEAST_SHARE, &cause)) {
        return;
    }
    buffer_append(&writer->message, TEXT("Code is compiled while the loop runs, which takes "));
    host_cause_say_time(writer, &cause);
    buffer_append_byte(&writer->message, '.');
    buffer_append(&writer->advice,
                  TEXT("Keep the shapes and Python values that reach compiled code the same: pad "
                       "inputs, pass numbers as tensors, or compile with dynamic=True. "
                       "TORCH_LOGS=recompiles or JAX_LOG_COMPILES=1 shows what changed."));
    host_cause_report(writer, "recompilation", &cause, false);
}
