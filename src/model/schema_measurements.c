// The schema of evidence.h.
#include "model/schema_tables.h"

static const char *const states[] = {
    [GRADIENT_PRESENT] = "present",
    [GRADIENT_MISSING] = "missing",
    [GRADIENT_ZERO] = "zero",
    [GRADIENT_NON_FINITE] = "non_finite",
};

static const char *const expectations[] = {
    [EXPECT_ACTIVE] = "active",
    [EXPECT_INACTIVE] = "inactive",
    [EXPECT_DATA_CONDITIONAL] = "data_conditional",
};

static const char *const total_kinds[] = {
    [TOTAL_OF_KERNELS] = "kernels",
    [TOTAL_OF_CALLS] = "calls",
    [TOTAL_OF_TRANSFERS] = "transfers",
    [TOTAL_OF_RANGE] = "range",
};

static const struct column facts[] = {
    {"source", AT(fact, source), ROW_OF(SOURCES)},
    {"key", AT(fact, key), STRING},
    {"value", AT(fact, value), STRING},
};

static const struct column tensors[] = {
    {"source", AT(tensor, place.source), ROW_OF(SOURCES)},
    {"track", AT(tensor, place.track), ROW_OF(TRACKS), OR_NONE},
    {"span", AT(tensor, place.span), ROW_OF(SPANS), OR_NONE},
    {"time_ns", AT(tensor, place.time_ns), TIME, OR_NONE},
    {"tensor_id", AT(tensor, id), STRING},
    {"name", AT(tensor, label), STRING},
    {"shape", AT(tensor, shape), STRING},
    {"type", AT(tensor, type), STRING},
    {"device", AT(tensor, device), STRING},
    {"category", AT(tensor, category), STRING},
    {"dense_bytes", AT(tensor, dense_bytes), COUNT, OR_NONE},
    {"requires_gradient", AT(tensor, requires_gradient), BOOLEAN},
};

static const struct column uses[] = {
    {"span", AT(tensor_use, span), ROW_OF(SPANS)},
    {"tensor", AT(tensor_use, tensor), ROW_OF(TENSORS)},
    {"is_output", AT(tensor_use, is_output), BOOLEAN},
};

static const struct column edges[] = {
    {"from_tensor", AT(tensor_edge, from), ROW_OF(TENSORS)},
    {"to_tensor", AT(tensor_edge, to), ROW_OF(TENSORS)},
};

static const struct column observations[] = {
    {"source", AT(observation, place.source), ROW_OF(SOURCES)},
    {"track", AT(observation, place.track), ROW_OF(TRACKS), OR_NONE},
    {"span", AT(observation, place.span), ROW_OF(SPANS), OR_NONE},
    {"time_ns", AT(observation, place.time_ns), TIME, OR_NONE},
    {"name", AT(observation, label), STRING},
    {"shape", AT(observation, shape), STRING},
    {"type", AT(observation, type), STRING},
    {"is_scalar", AT(observation, is_scalar), BOOLEAN},
    {"elements", AT(observation, elements), FIGURE},
    {"non_finite", AT(observation, non_finite), FIGURE},
    {"mean", AT(observation, mean), REAL},
    {"rms", AT(observation, rms), REAL},
    {"abs_max", AT(observation, abs_max), REAL},
};

static const struct column gradients[] = {
    {"source", AT(gradient, place.source), ROW_OF(SOURCES)},
    {"track", AT(gradient, place.track), ROW_OF(TRACKS), OR_NONE},
    {"span", AT(gradient, place.span), ROW_OF(SPANS), OR_NONE},
    {"time_ns", AT(gradient, place.time_ns), TIME, OR_NONE},
    {"root", AT(gradient, root), STRING},
    {"key", AT(gradient, key), STRING},
    {"state", AT(gradient, state), ONE_OF(states)},
    {"norm", AT(gradient, norm), REAL},
};

static const struct column families[] = {
    {"source", AT(gradient_family, source), ROW_OF(SOURCES)},
    {"name", AT(gradient_family, name), STRING},
    {"expectation", AT(gradient_family, expectation), ONE_OF(expectations)},
    {"min_present", AT(gradient_family, min_present), FIGURE},
};

static const struct column members[] = {
    {"family", AT(family_member, family), ROW_OF(FAMILIES)},
    {"root", AT(family_member, root), STRING},
    {"key", AT(family_member, key), STRING},
};

static const struct column memory_samples[] = {
    {"source", AT(memory_sample, source), ROW_OF(SOURCES)},
    {"time_ns", AT(memory_sample, time_ns), TIME},
    {"device", AT(memory_sample, device), STRING},
    {"used_bytes", AT(memory_sample, used_bytes), FIGURE},
    {"free_bytes", AT(memory_sample, free_bytes), FIGURE},
    {"reserved_bytes", AT(memory_sample, reserved_bytes), FIGURE},
    {"capacity_bytes", AT(memory_sample, capacity_bytes), FIGURE},
};

static const struct column calls[] = {
    {"caller", AT(call, caller), ROW_OF(SPANS)},
    {"callee", AT(call, callee), ROW_OF(SPANS)},
};

static const struct column totals[] = {
    {"kind", AT(reported_total, kind), ONE_OF(total_kinds)},
    {"name", AT(reported_total, name), STRING},
    {"count", AT(reported_total, count), FIGURE},
    {"total_ns", AT(reported_total, total_ns), FIGURE},
    {"median_ns", AT(reported_total, median_ns), FIGURE},
    {"min_ns", AT(reported_total, min_ns), FIGURE},
    {"max_ns", AT(reported_total, max_ns), FIGURE},
    {"host_ns", AT(reported_total, host_ns), FIGURE},
};

const struct model_table measurement_schema[TABLE_COUNT] = {
    [TABLE_FACTS] = KEPT("facts", facts, measurements.facts),
    [TABLE_TENSORS] = KEPT("tensors", tensors, measurements.tensors),
    [TABLE_TENSOR_USES] = KEPT("tensor_uses", uses, measurements.tensor_uses),
    [TABLE_TENSOR_EDGES] = KEPT("tensor_edges", edges, measurements.tensor_edges),
    [TABLE_OBSERVATIONS] = KEPT("observations", observations, measurements.observations),
    [TABLE_GRADIENTS] = KEPT("gradients", gradients, measurements.gradients),
    [TABLE_FAMILIES] = KEPT("gradient_families", families, measurements.families),
    [TABLE_FAMILY_MEMBERS] = KEPT("family_members", members, measurements.family_members),
    [TABLE_MEMORY_SAMPLES] = KEPT("memory_samples", memory_samples, measurements.memory_samples),
    [TABLE_CALLS] = KEPT("calls", calls, measurements.calls),
    [TABLE_REPORTED_TOTALS] = KEPT("reported_totals", totals, measurements.totals),
};
