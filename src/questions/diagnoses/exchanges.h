// The collectives and messages of a workload, for the diagnoses among ranks.
#pragma once

#include "questions/diagnoses/workload.h"
#include "questions/gpu/gpu.h"

struct exchange {
    uint32_t part;
    uint32_t place; // the device that makes it, or else the host's process
    struct text name;
    string_id group;
    int64_t bytes;      // or UNKNOWN
    int64_t waiting_ns; // for other ranks; inferred from the other calls unless it is matched
    bool is_message;
    bool is_matched; // with another rank's
};

typedef ARRAY(struct exchange) exchanges;

// Those of the steps, in the order of their parts.
exchanges exchanges_list(const struct workload *workload);
