// From a request's operands to a digest of each run. One trace is in memory at a time.
#pragma once

#include "questions/diff/digest.h"
#include "questions/question.h"

// Fails unless every operand is on a side, and each side has one.
bool diff_check_operands(const struct request *request, struct error *error);

// Leaves the last run in `answer->selection`. It sets `answer->trace` only if a run was read and
// then failed, because it lacks what the request asks about.
bool diff_read_runs(struct answer *answer, struct digests *digests, struct error *error);
