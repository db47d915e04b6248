// An optimizer that makes a pass over memory for each term of its formula, either tensor by tensor
// or on lists of them.
#include "base/readable.h"
#include "questions/diagnoses/diagnoses.h"
#include "questions/diagnoses/unfused.h"

// Of a device's work. docs/diagnoses.md states these figures.
#define LEAST_SAVED_SHARE 0.02

// Of a step. A loop over tensors is always worth mending, while lists are the usual default.
#define LEAST_LOOP_GAIN 0.02
#define LEAST_LIST_GAIN 0.10

// What a fused update takes. Adam's moves 28 bytes for a parameter where its passes move 80, and
// that of SGD with momentum 20 for 32 or more. Fused kernels use a little less of the bandwidth.
#define ADAM_FACTOR 0.42
#define MOMENTUM_FACTOR 0.6

// What a kernel takes however little it does.
#define EMPTY_KERNEL_NS 1500

enum {
    FEWEST_KERNELS = 3,
    NAME_WIDTH = 48,
};

static bool is_pass(const struct workload *workload, size_t part) {
    enum purpose purpose = part_label(workload, part)->purpose;
    return part_is_eager(workload, part) || purpose == PURPOSE_PASS_OVER_LIST ||
           purpose == PURPOSE_FUSED_UPDATE;
}

static struct stretch find_passes(const struct workload *workload, size_t first) {
    struct stretch passes = {first, first + 1};
    while (parts_share_stream(workload, first, passes.end) && is_pass(workload, passes.end) &&
           workload->owners[passes.end].phase == workload->owners[first].phase) {
        passes.end++;
    }
    return passes;
}

// The share of their time that the passes would take if fused; or NaN if they are no unfused
// update. Where nothing marks the optimizer, Adam's last pass gives it away.
static double find_factor(const struct workload *workload, struct stretch passes) {
    bool is_adam = false, has_several_terms = false;
    for (size_t part = passes.first; part < passes.end; part++) {
        if (part_has_purpose(workload, part, PURPOSE_FUSED_UPDATE)) {
            return (double)NAN;
        }
        is_adam |= part_has_purpose(workload, part, PURPOSE_DIVIDES_MOMENTS);
        has_several_terms |= !parts_are_alike(workload, part, passes.first);
    }
    enum phase phase = workload->owners[passes.first].phase;
    if (passes.end - passes.first < FEWEST_KERNELS ||
        !(phase == PHASE_OPTIMIZER || (is_adam && phase == PHASE_OTHER))) {
        return (double)NAN;
    }
    return is_adam ? ADAM_FACTOR : has_several_terms ? MOMENTUM_FACTOR : 1;
}

int64_t fuse_optimizer(struct remedy *remedy) {
    const struct workload *workload = remedy->workload;
    int64_t list_count = 0;
    for (size_t first = 0; first < workload->replay->parts.count; first++) {
        if (!part_is_work(workload, first) || !is_pass(workload, first)) {
            continue;
        }
        struct stretch passes = find_passes(workload, first);
        double factor = find_factor(workload, passes), moving_ns = 0;
        if (!isnan(factor)) {
            for (size_t part = passes.first; part < passes.end; part++) {
                moving_ns += (double)larger(part_ns(workload, part) - EMPTY_KERNEL_NS, 0);
                list_count += part_label(workload, part)->purpose == PURPOSE_PASS_OVER_LIST;
            }
            remedy_fuse(remedy, passes, moving_ns * factor);
        }
        first = passes.end - 1;
    }
    return list_count;
}

// The range that the framework marks an optimizer's step with has the optimizer's class in it.
static void say_place(struct finding_writer *writer, const struct remedy *remedy) {
    const struct workload *workload = remedy->workload;
    const struct trace *trace = writer->trace;
    for (uint32_t span = trace->spans.launch[remedy->example->span]; span != NO_INDEX;
         span = trace->spans.parent[span]) {
        const struct label *label = trace_span_label(trace, span);
        if (label->phase != PHASE_OPTIMIZER || (label->traits & TRAIT_PYTHON_FRAME)) {
            continue;
        }
        string_id function =
            workload->owners[remedy->example - workload->replay->parts.items].function;
        readable_append(&writer->where, trace_text(trace, label->name), NAME_WIDTH);
        if (function != EMPTY_STRING) {
            buffer_append(&writer->where, TEXT(", in "));
            readable_append(&writer->where, owners_text(workload->index, function), NAME_WIDTH);
        }
        return;
    }
    remedy_say_place(remedy, writer);
}

static void report(struct finding_writer *writer, const struct remedy *remedy,
                   struct estimate estimate, bool uses_lists) {
    const struct workload *workload = remedy->workload;
    buffer_printf(&writer->message, "The optimizer %s: %s kernels that take ",
                  uses_lists ? "makes a pass over all parameters for each term of its update"
                             : "updates one tensor at a time",
                  units_count(workload_per_step(workload, remedy->cause_count)).text);
    remedy_say_cost(remedy, &writer->message);
    buffer_append_byte(&writer->message, '.');
    buffer_printf(&writer->advice, "Create it with fused=True. If it has no such option, %s.",
                  uses_lists ? "compile its step" : "use foreach=True or compile its step");
    say_place(writer, remedy);
    finding_add_figure(writer, "uses_foreach", cell_of_flag(uses_lists));
    struct finding *finding =
        remedy_add_finding(remedy, writer, "unfused_optimizer", estimate, "phase,op");
    bool is_pressing = share_of(estimate.saving_ns, workload->step_ns) >=
                       (uses_lists ? LEAST_LIST_GAIN : LEAST_LOOP_GAIN);
    finding->urgency = is_pressing ? URGENCY_DIAGNOSIS : URGENCY_MINOR;
}

void diagnose_unfused_optimizer(struct finding_writer *writer) {
    const struct workload *workload = writer->workload;
    if (!workload || !workload->has_devices) {
        return;
    }
    struct remedy remedy = remedy_begin(workload);
    int64_t list_count = fuse_optimizer(&remedy);
    bool uses_lists = list_count > remedy.cause_count / 2;
    struct estimate estimate = remedy_estimate(&remedy, 0);
    // Launching many small kernels can cost a step more than running them.
    if (estimate.is_worth_saying &&
        fmax(remedy_saved_share(&remedy), share_of(estimate.saving_ns, workload->step_ns)) >=
            LEAST_SAVED_SHARE) {
        report(writer, &remedy, estimate, uses_lists);
    }
    remedy_free(&remedy);
}
