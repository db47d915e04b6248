// The loop waits for its next batch.
#include "questions/diagnoses/diagnoses.h"
#include "questions/diagnoses/host_time.h"

#define LEAST_SHARE 0.02

void diagnose_data_loading(struct finding_writer *writer) {
    const struct host_time *host = host_time_of(writer);
    struct host_cause cause;
    if (!host || !host_cause_find(host, USE_LOADING, LEAST_SHARE, &cause)) {
        return;
    }
    // A loader in the process may wrap one that has workers, but not the other way round.
    bool has_workers = host_cause_has(host, USE_LOADING, PURPOSE_AWAITS_WORKERS);
    bool lacks_workers =
        !has_workers && host_cause_has(host, USE_LOADING, PURPOSE_LOADS_IN_PROCESS);
    buffer_printf(&writer->message, "The %s waits for the data loader, which takes ",
                  host->has_launches ? "GPU" : "model");
    host_cause_say_time(writer, &cause);
    const char *advice = "Load the next batch in other processes while this one is in use.";
    if (has_workers) {
        buffer_append(&writer->message, TEXT(" although it has workers"));
        advice = "Raise num_workers, or make each sample cheaper to read and transform. If it "
                 "stalls as an epoch starts, set persistent_workers=True.";
    } else if (lacks_workers) {
        buffer_append(&writer->message, TEXT(" and has no workers"));
        advice = "Set the DataLoader's num_workers, so that batches load while the model runs.";
    }
    buffer_append_byte(&writer->message, '.');
    buffer_append(&writer->advice, text_of(advice));
    finding_add_figure(writer, "has_workers",
                       has_workers || lacks_workers ? cell_of_flag(has_workers) : NULL_CELL);
    host_cause_report(writer, "data_loading", &cause, false);
}
