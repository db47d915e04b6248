// The collectives and messages of a workload, for the diagnoses among ranks.
#pragma once

#include "questions/diagnoses/workload.h"

struct exchange {
    uint32_t part;
    uint32_t place; // the device that makes it, or else the host's process
    struct text name;
    int64_t bytes; // or UNKNOWN
    bool is_message;
    bool is_matched; // with another rank's, so that its waiting is known
};

typedef ARRAY(struct exchange) exchanges;

// Those of the steps, in the order of their parts.
exchanges exchanges_list(const struct workload *workload);

// Adds the options that say which work counts, and which of it communicates.
void exchanges_repeat_options(struct finding_writer *writer);
