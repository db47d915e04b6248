#include "questions/diff/grouping.h"

const char *diff_group_noun(enum diff_group group) {
    static const char *const nouns[DIFF_GROUP_COUNT] = {
        [DIFF_BY_NAME] = "span",       [DIFF_BY_OPERATOR] = "operator", [DIFF_BY_MODULE] = "module",
        [DIFF_BY_INSTANCE] = "module", [DIFF_BY_FUNCTION] = "function", [DIFF_BY_PHASE] = "phase",
        [DIFF_BY_KIND] = "kind"};
    return nouns[group];
}

struct text diff_owner_name(const struct trace *trace, const struct owner_index *index,
                            const struct owners *owners, enum diff_group group) {
    switch (group) {
    case DIFF_BY_MODULE:
        return owners_text(index, owners->module);
    case DIFF_BY_INSTANCE:
        return owners_text(index, owners->instance);
    case DIFF_BY_FUNCTION:
        return owners_text(index, owners->function);
    case DIFF_BY_PHASE:
        return text_of(phase_names[owners->phase]);
    case DIFF_BY_KIND:
        return text_of(work_kind_names[owners->kind]);
    default:
        return owners->operator_label == NO_INDEX
                   ? TEXT("")
                   : trace_text(trace, trace->labels.items[owners->operator_label].name);
    }
}

bool diff_explain_missing_owners(enum diff_group group, bool has_work, struct error *error) {
    if (!has_work) {
        return error_set(error, "--group compares GPU work, and none of it is selected.");
    }
    return error_set(error, "none of its GPU work has a known %s; %s, or use --group kind.",
                     diff_group_noun(group),
                     group == DIFF_BY_OPERATOR ? "record the host's operators too"
                                               : "record with with_stack=True");
}
