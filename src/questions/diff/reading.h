// From a request's operands to a digest of each run. One trace is in memory at a time.
#pragma once

#include "questions/diff/digest.h"
#include "questions/question.h"

// Fails unless every operand is on a side, and each side has one.
bool diff_check_operands(const struct request *request, struct error *error);

// Reads each run into `trace`, which must be zeroed. Gives the answer the health of all runs, and
// the last run as its selection.
bool diff_read_runs(struct answer *answer, struct digests *digests, struct trace *trace,
                    struct error *error);
