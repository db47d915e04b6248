// The parts of the payload that the evidence views read.
#pragma once

#include "questions/memory/rows.h"
#include "report/payload.h"

void payload_write_graph(struct payload *payload, const struct memory_replay *memory);
