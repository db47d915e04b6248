// The parts of the payload that the evidence views read.
#pragma once

#include "analyse/evidence/memory_rows.h"
#include "write/report/payload.h"

void payload_write_memory(struct payload *payload, const struct memory *memory);
void payload_write_values(struct payload *payload, const struct selection *everything);
void payload_write_graph(struct payload *payload, const struct memory *memory);
