// The parts of the payload that the evidence views read.
#pragma once

#include "questions/memory/memory_rows.h"
#include "report/payload.h"

void payload_write_memory(struct payload *payload, const struct memory_replay *memory);
void payload_write_values(struct payload *payload, const struct selection *everything);
void payload_write_graph(struct payload *payload, const struct memory_replay *memory);
