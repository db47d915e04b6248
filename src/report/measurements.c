#include "report/measurements.h"

void payload_write_measurements(struct payload *payload) {
    struct selection everything = selection_of_everything(payload->trace);
    struct memory_replay memory = memory_replay_compute(&everything, NULL);
    payload_write_memory(payload, &memory);
    payload_write_values(payload, &everything);
    if (payload_has_graph(payload)) {
        payload_write_graph(payload, &memory);
    }
    memory_replay_free(&memory);
    selection_free(&everything);
}
