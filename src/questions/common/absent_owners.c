#include "questions/common/absent_owners.h"

#define REMEDY " PyTorch records them under torch.profiler.profile(with_stack=True)."

const char *owners_explain_absence(const struct trace *trace, bool wants_modules,
                                   bool wants_functions) {
    uint32_t traits = 0;
    ARRAY_EACH (const struct label, label, trace->labels) {
        traits |= label->traits;
    }
    ARRAY_EACH (const struct stated_owner, stated, trace->stated_owners) {
        traits |= (stated->module != EMPTY_STRING ? TRAIT_MODULE : 0) |
                  (stated->function != EMPTY_STRING ? TRAIT_PYTHON_FRAME : 0);
    }
    bool has_frames = traits & TRAIT_PYTHON_FRAME || trace->function_of_stack.count > 0;
    if (wants_modules && !(traits & TRAIT_MODULE)) {
        return has_frames ? "The trace has Python functions but no call of a module; try --group "
                            "function."
               : wants_functions ? "The trace has no modules and no Python functions." REMEDY
                                 : "The trace has no modules." REMEDY;
    }
    return wants_functions && !has_frames ? "The trace has no Python functions." REMEDY : NULL;
}

const char *owners_explain_graphs(const struct trace *trace) {
    if (trace->health.issues[ISSUE_UNMATCHED_GRAPH].count > 0) {
        return "The kernels of some replayed graphs do not line up with any capture, so they have "
               "only the owners of their graph's launch.";
    }
    for (uint32_t span = 0; span < trace->spans.count && trace->stated_owners.count == 0; span++) {
        uint32_t launch = trace->spans.launch[span];
        if (launch != NO_INDEX && trace_span_label(trace, launch)->traits & TRAIT_LAUNCHES_GRAPH) {
            return "A replayed graph's kernels have only the owners of its one launch. For their "
                   "own, give weft the trace of the graph's capture too.";
        }
    }
    return NULL;
}
