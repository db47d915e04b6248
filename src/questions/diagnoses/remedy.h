// What the diagnoses of a device's work share: a change that makes some kernels shorter or
// needless, what it gains, and the words for where those kernels come from.
#pragma once

#include "model/purposes.h"
#include "questions/diagnoses/workload.h"

// The parts from `first` up to `end`, which follow one another on a stream.
struct stretch {
    size_t first, end;
};

struct remedy {
    const struct workload *workload;
    float *factors; // by part
    bool *is_cause; // by part; others may change too, as a side effect
    int64_t cause_ns, cause_count;
    double saved_ns;                    // of the devices' time, in all steps
    const struct replay_part *example;  // the longest cause, or NULL
    ARRAY(struct spared_time) launches; // the host's time that the change makes needless
};

// Whether the part is work of the steps on a device. False past either end of the parts.
static inline bool part_is_work(const struct workload *workload, size_t part) {
    return part < workload->replay->parts.count &&
           workload->replay->parts.items[part].kind == PART_WORK &&
           workload->replay->parts.items[part].step != NO_INDEX;
}

// Whether both are such work, of one step and on one stream.
bool parts_share_stream(const struct workload *workload, size_t part, size_t other);

// The rest take only parts that are work.
static inline const struct label *part_label(const struct workload *workload, size_t part) {
    return trace_span_label(workload->replay->trace, workload->replay->parts.items[part].span);
}

static inline int64_t part_ns(const struct workload *workload, size_t part) {
    return workload->replay->parts.items[part].duration_ns;
}

// That of the kernel or of its operator, since some files keep only the start of a kernel's name.
bool part_has_purpose(const struct workload *workload, size_t part, enum purpose purpose);

// One operator's pass over memory, which a compiler could fuse with its neighbours.
bool part_is_eager(const struct workload *workload, size_t part);

// Such a pass that only casts, copies or fills.
bool part_only_moves(const struct workload *workload, size_t part);

// Whether the two are the same kernel, for the same operator.
bool parts_are_alike(const struct workload *workload, size_t part, size_t other);

// Whether any kernel or operator is one of PyTorch's own, so that advice may name its functions.
bool workload_runs_pytorch(const struct workload *workload);

int64_t stretch_ns(const struct workload *workload, struct stretch stretch);

struct remedy remedy_begin(const struct workload *workload);
void remedy_free(struct remedy *remedy);

// The part is a cause, and takes `factor` of its time once that is mended.
void remedy_mend(struct remedy *remedy, size_t part, double factor);

// The part is no cause, but the change speeds it up too.
void remedy_speed_up(struct remedy *remedy, size_t part, double factor);

// The stretch becomes one launch, whose work takes `fused_ns`.
void remedy_fuse(struct remedy *remedy, struct stretch stretch, double fused_ns);

// What the change takes from a device's work, as a share of it.
double remedy_saved_share(const struct remedy *remedy);

// Replays the change. It is worth saying if it saves that share of a device's work, even where
// something else hides that for now.
struct estimate remedy_estimate(struct remedy *remedy, double least_share);

// Appends "12.0 ms a step (30.0% of the GPU's work)" for the causes.
void remedy_say_cost(const struct remedy *remedy, struct buffer *words);

// Appends the causes' modules and functions to `where`, or else their operators or kernels. Where
// stacks would name the place, it adds that to the advice, which must be written first.
void remedy_say_place(const struct remedy *remedy, struct finding_writer *writer);

// Appends "; aten::mm of 8×16 and 16×4" to `where`, if the part's shapes were recorded.
void remedy_say_shapes(const struct remedy *remedy, size_t part, struct finding_writer *writer);

// Adds the figures that all these findings have, and a command that groups the work by `groups`
// if it has operators.
struct finding *remedy_add_finding(const struct remedy *remedy, struct finding_writer *writer,
                                   const char *code, struct estimate estimate, const char *groups);
