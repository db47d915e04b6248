// What the rows of a comparison are of: span names, or the owners of GPU work. Two makers' GPUs run
// different kernels for the same operators and modules.
#pragma once

#include "model/owners.h"
#include "questions/request.h"

enum diff_group {
    DIFF_BY_NAME,
    DIFF_BY_OPERATOR,
    DIFF_BY_MODULE,
    DIFF_BY_INSTANCE,
    DIFF_BY_FUNCTION,
    DIFF_BY_PHASE,
    DIFF_BY_KIND,
    DIFF_GROUP_COUNT,
};

#define DIFF_GROUP_WORDS                                                                           \
    [DIFF_BY_NAME] = "name", [DIFF_BY_OPERATOR] = "op", [DIFF_BY_MODULE] = "module",               \
    [DIFF_BY_INSTANCE] = "instance", [DIFF_BY_FUNCTION] = "function", [DIFF_BY_PHASE] = "phase",   \
    [DIFF_BY_KIND] = "kind"

// What a row is of, in a sentence or a heading: "span", "operator", "module".
const char *diff_group_noun(enum diff_group group);

// The name of the work's owner. It is empty if it has none.
struct text diff_owner_name(const struct trace *trace, const struct owner_index *index,
                            const struct owners *owners, enum diff_group group);

// Says that a run has no work with such an owner, and how to record it. Always returns false.
bool diff_explain_missing_owners(enum diff_group group, bool has_work, struct error *error);
