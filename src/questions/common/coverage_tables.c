#include "questions/common/coverage.h"

static const struct column evidence_columns[] = {
    COLUMN_OF(evidence_coverage, level, "how much of it there is", AS_CHOICE(level_names)),
    COLUMN_OF(evidence_coverage, reason, "why it has that level", AS_WORD),
    COLUMN_OF(evidence_coverage, remedy, "how to record it all", AS_WORD, OR_NULL),
};

static const struct table_type evidence_type =
    TABLE_TYPE(evidence_coverage, "evidence", evidence_columns, "one kind of evidence in a trace");

#define KIND(kind, key, meaning)                                                                   \
    [kind] = NAMED_COLUMN(key, coverage, kinds[kind], meaning, AS_RECORD(evidence_type))

static const struct column kind_columns[EVIDENCE_COUNT] = {
    KIND(EVIDENCE_HOST_TIME, "host_time", "spans on the host"),
    KIND(EVIDENCE_DEVICE_TIME, "device_time", "kernels, copies and GPU zones"),
    KIND(EVIDENCE_OPERATIONS, "operations", "a framework's operators"),
    KIND(EVIDENCE_TENSORS, "tensors", "their shapes and identities"),
    KIND(EVIDENCE_LOGICAL_MEMORY, "logical_memory", "allocations and frees"),
    KIND(EVIDENCE_PHYSICAL_MEMORY, "physical_memory", "samples of the memory in use"),
    KIND(EVIDENCE_GRADIENTS, "gradients", "the state of each"),
    KIND(EVIDENCE_FRAMES, "frames", "frames or steps"),
};

static const struct table_type kinds_type =
    TABLE_TYPE(coverage, "coverage", kind_columns, "each kind of evidence in a trace");

// NOLINTNEXTLINE(bugprone-macro-parentheses): a path of members cannot be in parentheses.
#define COUNT(key, array, meaning) NAMED_COLUMN(key, trace, array.count, meaning, AS_COUNT)

static const struct column count_columns[] = {
    COUNT("tensors", measurements.tensors, "that have an identity"),
    COUNT("tensor_uses", measurements.tensor_uses, "reads and writes of them"),
    COUNT("allocation_events", allocations, "allocations and frees"),
    COUNT("memory_samples", measurements.memory_samples, "of physical memory"),
    COUNT("observations", measurements.observations, "scalars and tensor statistics"),
    COUNT("gradients", measurements.gradients, "recorded states"),
    COUNT("gradient_families", measurements.families, "that were declared"),
    COUNT("reported_totals", measurements.totals, "rows of Nsight's reports"),
};

static const struct table_type counts_type =
    TABLE_TYPE(trace, "evidence_counts", count_columns, "the measurements beside time");

static const struct column coverage_columns[] = {
    NAMED_COLUMN("coverage", coverage, kinds, "what was recorded", AS_RECORD(kinds_type)),
    NAMED_COLUMN("evidence_counts", coverage, trace, "how much of it", AS_POINTER(counts_type)),
};

const struct table_type coverage_type =
    TABLE_TYPE(coverage, "trace_coverage", coverage_columns, "the evidence in a trace");

const char *evidence_name(enum evidence kind) {
    return kind_columns[kind].name;
}
