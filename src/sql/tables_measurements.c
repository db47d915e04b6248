// Memory, tensors and measurements.
#include "sql/declare.h"

enum allocation_field {
    ADDRESS,
    SPAN,
};

static const struct sql_column allocations[] = {
    {ID},
    {SAME(INTEGER, "time_ns")},
    {SAME(INTEGER, "bytes")},
    {SAME(TEXT, "device")},
    {SAME(TEXT, "name")},
    {SAME(TEXT, "category")},
    {"address", FIELD(INTEGER, ADDRESS)},
    {SAME(INTEGER, "allocated_bytes")},
    {SAME(INTEGER, "reserved_bytes")},
    {"span_id", FIELD_LINK(SPANS, SPAN)},
    {"track_id", LINK(TRACKS, "track")},
};

static struct cell read_allocation(struct sql_rows *rows, uint32_t row, int field) {
    const struct trace *trace = rows->model->trace;
    const struct allocation *allocation = &trace->allocations.items[row];
    if (field == ADDRESS) { // which is 0 if the file gives none
        return allocation->address ? cell_of_integer((int64_t)allocation->address) : NULL_CELL;
    }
    return cell_of_index(allocation->span != NO_INDEX
                             ? allocation->span
                             : trace_span_at(trace, allocation->track, allocation->time_ns));
}

static const struct sql_column memory_samples[] = {
    {ID},
    {SAME(INTEGER, "time_ns")},
    {SAME(TEXT, "device")},
    {SAME(INTEGER, "used_bytes")},
    {SAME(INTEGER, "free_bytes")},
    {SAME(INTEGER, "reserved_bytes")},
    {SAME(INTEGER, "capacity_bytes")},
    {"source_id", LINK(SOURCES, "source")},
};

static const struct sql_column tensors[] = {
    {ID},
    {SAME(TEXT, "name")},
    {"key", MEMBER(TEXT, "tensor_id")},
    {SAME(TEXT, "shape")},
    {SAME(TEXT, "type")},
    {SAME(TEXT, "device")},
    {SAME(TEXT, "category")},
    {SAME(INTEGER, "dense_bytes")},
    {SAME(INTEGER, "requires_gradient")},
    {SAME(INTEGER, "time_ns")},
    {"span_id", LINK(SPANS, "span")},
    {"track_id", LINK(TRACKS, "track")},
    {"source_id", LINK(SOURCES, "source")},
};

static const struct sql_column uses[] = {
    {ID},
    {"span_id", LINK(SPANS, "span")},
    {"tensor_id", LINK(TENSORS, "tensor")},
    {SAME(INTEGER, "is_output")},
};

static const struct sql_column edges[] = {
    {ID},
    {"from_tensor_id", LINK(TENSORS, "from_tensor")},
    {"to_tensor_id", LINK(TENSORS, "to_tensor")},
};

static const struct sql_column observations[] = {
    {ID},
    {SAME(TEXT, "name")},
    {SAME(INTEGER, "is_scalar")},
    {SAME(REAL, "mean")},
    {SAME(REAL, "rms")},
    {SAME(REAL, "abs_max")},
    {SAME(INTEGER, "elements")},
    {SAME(INTEGER, "non_finite")},
    {SAME(TEXT, "shape")},
    {SAME(TEXT, "type")},
    {SAME(INTEGER, "time_ns")},
    {"span_id", LINK(SPANS, "span")},
    {"track_id", LINK(TRACKS, "track")},
    {"source_id", LINK(SOURCES, "source")},
};

static const struct sql_column gradients[] = {
    {ID},
    {"name", MEMBER(TEXT, "key")},
    {SAME(TEXT, "root")},
    {SAME(TEXT, "state")},
    {SAME(REAL, "norm")},
    {SAME(INTEGER, "time_ns")},
    {"span_id", LINK(SPANS, "span")},
    {"track_id", LINK(TRACKS, "track")},
    {"source_id", LINK(SOURCES, "source")},
};

static const struct sql_column totals[] = {
    {ID},
    {SAME(TEXT, "name")},
    {SAME(TEXT, "kind")},
    {SAME(INTEGER, "count")},
    {SAME(INTEGER, "total_ns")},
    {SAME(INTEGER, "median_ns")},
    {SAME(INTEGER, "min_ns")},
    {SAME(INTEGER, "max_ns")},
    {SAME(INTEGER, "host_ns")},
};

const struct sql_table measurement_tables[SQL_TABLE_END] = {
    [SQL_ALLOCATIONS] = {"allocations", "blocks taken from an allocator, or returned",
                         COLUMNS(allocations), TABLE_ALLOCATIONS, read_allocation},
    [SQL_MEMORY_SAMPLES] = {"memory_samples", "what the system or a driver said was in use",
                            COLUMNS(memory_samples), TABLE_MEMORY_SAMPLES},
    [SQL_TENSORS] = {"tensors", "tensors, with their shapes", COLUMNS(tensors), TABLE_TENSORS},
    [SQL_TENSOR_USES] = {"tensor_uses", "which span read or wrote which tensor", COLUMNS(uses),
                         TABLE_TENSOR_USES},
    [SQL_TENSOR_EDGES] = {"tensor_edges", "which tensor was computed from which", COLUMNS(edges),
                          TABLE_TENSOR_EDGES},
    [SQL_OBSERVATIONS] = {"observations", "scalars such as a loss, and tensors' statistics",
                          COLUMNS(observations), TABLE_OBSERVATIONS},
    [SQL_GRADIENTS] = {"gradients", "each parameter's gradient", COLUMNS(gradients),
                       TABLE_GRADIENTS},
    [SQL_REPORTED_TOTALS] = {"reported_totals", "what another profiler added up", COLUMNS(totals),
                             TABLE_REPORTED_TOTALS},
};
