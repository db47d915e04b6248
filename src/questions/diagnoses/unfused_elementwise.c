// Chains of kernels that each do one operator's pass over memory, where a compiler would make one.
// Every eager model has casts, activations and residual sums, so only longer chains are evidence.
#include "questions/diagnoses/diagnoses.h"
#include "questions/diagnoses/unfused.h"

// What fusing the long chains must save of a device's work, to be said at all and to be pressing.
// docs/diagnoses.md states these figures.
#define LEAST_SAVED_SHARE 0.05
#define LEAST_PRESSING_SHARE 0.10

// The same, of a step. Where a device is nearly idle, the trouble is the launches and not the
// passes.
#define LEAST_PRESSING_STEP_SHARE 0.03

enum {
    LONG_CHAIN = 3,
    SHORT_CHAIN = 2,
    // A kernel that is shorter than the chain's longest by this much works on another tensor.
    SIZE_RATIO = 10,
    // A fused kernel still reads its inputs and writes its results.
    MOST_SPEEDUP = 8,
};

struct chain {
    struct stretch parts;
    int64_t longest_ns;
    size_t length; // its large kernels that compute
};

static bool is_free(const struct remedy *claimed, size_t part) {
    return part_is_work(claimed->workload, part) && !claimed->is_cause[part] &&
           claimed->workload->owners[part].phase != PHASE_OPTIMIZER &&
           part_is_eager(claimed->workload, part);
}

static struct chain follow_chain(const struct remedy *claimed, size_t first) {
    const struct workload *workload = claimed->workload;
    struct chain chain = {.parts = {first, first}};
    while (parts_share_stream(workload, first, chain.parts.end) &&
           is_free(claimed, chain.parts.end)) {
        chain.longest_ns = larger(chain.longest_ns, part_ns(workload, chain.parts.end++));
    }
    // One kernel over and over is a loop over tensors, which fusing would not shorten.
    bool is_varied = false;
    for (size_t part = first, before = first; part < chain.parts.end; part++) {
        if (!part_only_moves(workload, part) &&
            part_ns(workload, part) >= chain.longest_ns / SIZE_RATIO) {
            is_varied |= chain.length++ > 0 && !parts_are_alike(workload, part, before);
            before = part;
        }
    }
    chain.length = is_varied ? chain.length : 0;
    return chain;
}

// Fuses the chains whose length is in that range, and returns their number.
static int64_t fuse_chains(struct remedy *remedy, const struct remedy *claimed, size_t shortest,
                           size_t longest) {
    const struct workload *workload = remedy->workload;
    int64_t count = 0;
    for (size_t part = 0; part < workload->replay->parts.count; part++) {
        if (!is_free(claimed, part)) {
            continue;
        }
        struct chain chain = follow_chain(claimed, part);
        if (chain.length >= shortest && chain.length <= longest) {
            int64_t least_ns = stretch_ns(workload, chain.parts) / MOST_SPEEDUP;
            remedy_fuse(remedy, chain.parts, (double)larger(chain.longest_ns, least_ns));
            count++;
        }
        part = chain.parts.end - 1;
    }
    return count;
}

static void report(struct finding_writer *writer, struct remedy *remedy, int64_t chain_count,
                   bool is_pressing) {
    const struct workload *workload = remedy->workload;
    chain_count = larger(workload_per_step(workload, chain_count), 1);
    buffer_append(&writer->message, TEXT("Chains of elementwise kernels take "));
    remedy_say_cost(remedy, &writer->message);
    buffer_printf(&writer->message, ": %s passes over memory where %s would do.",
                  units_count(workload_per_step(workload, remedy->cause_count)).text,
                  units_count(chain_count).text);
    buffer_append(&writer->advice, TEXT("Compile this code with torch.compile, or call fused "
                                        "operators such as rms_norm and gelu."));
    remedy_say_place(remedy, writer);
    finding_add_figure(writer, "chain_count", cell_of_integer(chain_count));
    size_t example = (size_t)(remedy->example - workload->replay->parts.items);
    const char *groups = workload->owners[example].module == EMPTY_STRING ? "op" : "module,kind";
    struct finding *finding = remedy_add_finding(remedy, writer, "unfused_elementwise",
                                                 remedy_estimate(remedy, 0), groups);
    finding->urgency = is_pressing ? finding->urgency : URGENCY_MINOR;
}

void diagnose_unfused_elementwise(struct finding_writer *writer) {
    const struct workload *workload = writer->workload;
    if (!workload || !workload->has_devices) {
        return;
    }
    struct remedy claimed = remedy_begin(workload), remedy = remedy_begin(workload);
    fuse_attention(&claimed);
    fuse_optimizer(&claimed);
    int64_t chain_count = fuse_chains(&remedy, &claimed, LONG_CHAIN, SIZE_MAX);
    double share = remedy_saved_share(&remedy);
    if (share >= LEAST_SAVED_SHARE) {
        chain_count += fuse_chains(&remedy, &claimed, SHORT_CHAIN, LONG_CHAIN - 1);
        double step_share = share * share_of(workload->busy_ns, workload->step_ns);
        report(writer, &remedy, chain_count,
               share >= LEAST_PRESSING_SHARE && step_share >= LEAST_PRESSING_STEP_SHARE);
    }
    remedy_free(&claimed);
    remedy_free(&remedy);
}
