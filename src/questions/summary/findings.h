// The few things in a summary that are worth acting on, most pressing first.
#pragma once

#include "questions/summary/summary.h"

// Fills in the findings of a summary that is otherwise complete. `arguments` follow each command.
void findings_add(struct summary *summary, const struct selection *selection,
                  struct text arguments);
