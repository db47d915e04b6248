// The keys and columns of `weft memory`.
#include "questions/memory/answer.h"

#define DEVICE(...) COLUMN_OF(memory_device, __VA_ARGS__)
#define PEAK_COLUMNS(tag, bytes, at_ns, unitemised_bytes)                                          \
    NAMED_COLUMN("peak_bytes", tag, bytes, "the most that was live", AS_BYTES, HEADED("peak", 0)), \
        NAMED_COLUMN("peak_at_ns", tag, at_ns, "when it first was", AS_TIME, HEADED("at", 2)),     \
        NAMED_COLUMN("peak_unitemised_bytes", tag, unitemised_bytes,                               \
                     "of that, what no recorded allocation accounts for", AS_BYTES, OR_NULL)

static const struct column peak_columns[] = {PEAK_COLUMNS(peak, bytes, at_ns, unitemised_bytes)};

const struct table_type memory_peak_type =
    TABLE_TYPE(peak, "memory_peak", peak_columns, "the peak of all devices together");

static const struct column device_columns[] = {
    DEVICE(device, "with its process, if there are several", AS_TEXT, HEADED("device", 0)),
    PEAK_COLUMNS(memory_device, peak.bytes, peak.at_ns, peak.unitemised_bytes),
    NAMED_COLUMN("before_recording_bytes", memory_device, before_bytes, "live at the start",
                 AS_BYTES, OR_NULL, HEADED("before", 0)),
    DEVICE(end_bytes, "live at the end", AS_BYTES, HEADED("at the end", 1)),
    DEVICE(peak_reserved_bytes, "the most it held", AS_BYTES, OR_NULL, HEADED("reserved", 3)),
    DEVICE(allocation_count, "in the whole trace", AS_COUNT, HEADED("allocations", 4)),
    DEVICE(free_count, "of those allocations", AS_COUNT),
    DEVICE(allocated_bytes, "the sum of the allocations", AS_BYTES, HEADED("allocated", 5)),
    DEVICE(never_freed_count, "allocations that were live at the end", AS_COUNT),
    DEVICE(never_freed_bytes, "their sum", AS_BYTES),
    DEVICE(unmatched_free_count, "frees of what was allocated before the recording", AS_COUNT),
    NAMED_COLUMN("paired_by_size", memory_device, is_paired_by_size,
                 "the file has no addresses, so lifetimes are guesses", AS_FLAG),
};

const struct table_type memory_device_type = TABLE_TYPE(
    memory_device, "memory_device", device_columns, "one process's allocator on one device");

#define BLOCK(...) COLUMN_OF(block_row, __VA_ARGS__)

static const struct column block_columns[] = {
    BLOCK(bytes, "its size", AS_BYTES, HEADED("bytes", 0)),
    BLOCK(start_ns, "when it was allocated", AS_TIME, HEADED("from", 3)),
    BLOCK(end_ns, "when it was freed", AS_TIME, OR_NULL),
    BLOCK(lifetime_ns, "up to its free, or the trace's end", AS_DURATION, HEADED("lifetime", 1)),
    NAMED_COLUMN("live_at_peak", block_row, is_live_at_peak, "of all devices together", AS_FLAG),
    BLOCK(device, "that it is on", AS_TEXT, HEADED("device", 2)),
    BLOCK(category, "such as parameter or activation", AS_TEXT, OR_NULL, HEADED("category", 0)),
    BLOCK(name, "that the program gave it", AS_TEXT, OR_NULL, HEADED("name", 0)),
    BLOCK(span, "that allocated it", AS_TEXT, OR_NULL, HEADED("allocated in", 0)),
};

const struct table_type memory_block_type =
    TABLE_TYPE(block_row, "memory_block", block_columns, "an allocation");

static const struct column list_columns[] = {
    COLUMN_OF(block_list, count, "of the allocations, whatever --top leaves out", AS_COUNT),
    COLUMN_OF(block_list, bytes, "their sum", AS_BYTES),
    COLUMN_OF(block_list, rows, "in the order of --sort", AS_TABLE(memory_block_type)),
};

static const struct table_type list_type =
    TABLE_TYPE(block_list, "memory_blocks", list_columns, "some of the allocations");

#define GROUP(...) COLUMN_OF(memory_group, __VA_ARGS__)
#define GROUP_COLUMNS(key, heading)                                                                \
    GROUP(at_peak_bytes, "live at the peak", AS_BYTES, HEADED("at the peak", 0)),                  \
        GROUP(at_peak_count, "allocations that were live then", AS_COUNT),                         \
        GROUP(never_freed_bytes, "live at the end", AS_BYTES, HEADED("never freed", 1)),           \
        GROUP(allocated_bytes, "the sum of the allocations", AS_BYTES, HEADED("allocated", 2)),    \
        GROUP(allocation_count, "of all allocations", AS_COUNT, HEADED("count", 3)),               \
        GROUP(device, "that they are on", AS_TEXT, HEADED("device", 0)),                           \
        NAMED_COLUMN(key, memory_group, name, "its name", AS_TEXT, OR_NULL, HEADED(heading, 0))

static const struct column category_columns[] = {GROUP_COLUMNS("category", "category")};
static const struct column span_columns[] = {GROUP_COLUMNS("span", "allocated in")};

const struct table_type memory_category_type =
    TABLE_TYPE(memory_group, "memory_category", category_columns, "a category's allocations");
const struct table_type memory_span_type =
    TABLE_TYPE(memory_group, "memory_span", span_columns, "the allocations in spans of one name");

#define OWNED(key, member, ...) NAMED_COLUMN(key, memory_owner_row, member, __VA_ARGS__)
#define USE(key, use, meaning, heading, dispensable)                                               \
    OWNED(key, use_bytes[use], meaning, AS_BYTES, OR_NULL, HEADED(heading, dispensable))
#define OWNER_COLUMNS(key, meaning)                                                                \
    OWNED("at_peak_bytes", group.at_peak_bytes, "live at the peak", AS_BYTES,                      \
          HEADED("at the peak", 0)),                                                               \
        USE("parameter_bytes", USE_PARAMETER, "of that, parameters and buffers", "parameters", 1), \
        USE("gradient_bytes", USE_GRADIENT, "what outlived the backward pass that made it",        \
            "gradients", 1),                                                                       \
        USE("optimizer_bytes", USE_OPTIMIZER, "what an optimizer kept between steps", "optimizer", \
            1),                                                                                    \
        USE("activation_bytes", USE_ACTIVATION, "what a forward pass made", "activations", 1),     \
        USE("other_bytes", USE_OTHER, "the rest: temporaries, and what cannot be told", "other",   \
            1),                                                                                    \
        OWNED("at_peak_count", group.at_peak_count, "allocations that were live then", AS_COUNT,   \
              OR_NULL),                                                                            \
        OWNED("never_freed_bytes", group.never_freed_bytes, "live at the end", AS_BYTES, OR_NULL,  \
              HEADED("never freed", 3)),                                                           \
        OWNED("allocated_bytes", group.allocated_bytes, "the sum of the allocations", AS_BYTES,    \
              OR_NULL, HEADED("allocated", 4)),                                                    \
        OWNED("allocation_count", group.allocation_count, "of all allocations", AS_COUNT,          \
              OR_NULL),                                                                            \
        OWNED("itemised", is_itemised, "false for the bytes that have no recorded allocation",     \
              AS_FLAG),                                                                            \
        OWNED("device", group.device, "that they are on", AS_TEXT, HEADED("device", 0)),           \
        OWNED(key, group.name, meaning, AS_TEXT, OR_NULL),                                         \
        OWNED("label", label, "the same, or words for having none", AS_TEXT, HEADED(key, 0))

static const struct column module_columns[] = {OWNER_COLUMNS("module", "its class")};
static const struct column instance_columns[] = {
    OWNER_COLUMNS("instance", "its place in the model")};
static const struct column function_columns[] = {
    OWNER_COLUMNS("function", "its file, first line and name")};

const struct table_type memory_owner_types[] = {
    [MEMORY_BY_MODULE] = TABLE_TYPE(memory_owner_row, "memory_module", module_columns,
                                    "the allocations of a class of modules"),
    [MEMORY_BY_INSTANCE] = TABLE_TYPE(memory_owner_row, "memory_instance", instance_columns,
                                      "the allocations of one module"),
    [MEMORY_BY_FUNCTION] = TABLE_TYPE(memory_owner_row, "memory_function", function_columns,
                                      "the allocations of a Python function"),
};

static const struct column moment_columns[] = {
    COLUMN_OF(moment_row, time_ns, "from which the figures hold", AS_TIME, HEADED("time", 0)),
    COLUMN_OF(moment_row, device, "that they are of", AS_TEXT, HEADED("device", 0)),
    COLUMN_OF(moment_row, live_bytes, "in all categories", AS_BYTES, HEADED("live", 0)),
    COLUMN_OF(moment_row, category_bytes, "in this one", AS_BYTES, HEADED("of which", 0)),
    COLUMN_OF(moment_row, category, "its name", AS_TEXT, OR_NULL, HEADED("category", 0)),
};

const struct table_type memory_moment_type =
    TABLE_TYPE(moment_row, "memory_moment", moment_columns, "a category at one time");

static const struct column curve_columns[] = {
    NAMED_COLUMN("timeline_is_thinned", curve, is_thinned,
                 "only the highest and the last point of each stretch of time were kept", AS_FLAG),
    NAMED_COLUMN("categories", curve, bands, "the largest; the last may stand for all the rest",
                 AS_ARRAY(bare_text_type)),
};

const struct table_type memory_curve_type =
    TABLE_TYPE(curve, "memory_curve", curve_columns, "a device's bytes over time");

static const struct column point_columns[] = {
    COLUMN_OF(curve_point, time_ns, "from which the figures hold, until the next", AS_TIME),
    COLUMN_OF(curve_point, live_bytes, "itemised or not", AS_BYTES),
    COLUMN_OF(curve_point, category_bytes, "for each of `categories`", AS_ARRAY(bare_integer_type)),
};

static const struct table_type point_type =
    TABLE_TYPE(curve_point, "memory_point", point_columns, "a device at one time");

static const struct column timeline_columns[] = {
    COLUMNS_OF(device_curve, device, AS_POINTER(memory_device_type)),
    COLUMNS_OF(device_curve, curve, AS_RECORD(memory_curve_type)),
    NAMED_COLUMN("timeline", device_curve, curve.points, "about 200 points, unless --all is given",
                 AS_ARRAY(point_type)),
};

static const struct table_type timeline_type =
    TABLE_TYPE(device_curve, "memory_timeline", timeline_columns, "a device over time");

static const struct column logical_columns[] = {
    COLUMN_OF(logical_memory, level, "of the evidence", AS_CHOICE(level_names)),
    COLUMNS_OF(logical_memory, replay.peak, AS_RECORD(memory_peak_type)),
    COLUMN_OF(logical_memory, devices, "in the order of their first use", AS_ARRAY(timeline_type)),
    COLUMN_OF(logical_memory, categories, "most at the peak first", AS_TABLE(memory_category_type)),
    COLUMN_OF(logical_memory, live_at_peak, "of all devices together", AS_RECORD(list_type)),
    COLUMN_OF(logical_memory, never_freed, "by the end of the trace", AS_RECORD(list_type)),
};

static const struct table_type logical_type =
    TABLE_TYPE(logical_memory, "logical_memory", logical_columns, "what was allocated");

#define SAMPLES(...) COLUMN_OF(physical_device, __VA_ARGS__)

static const struct column sample_columns[] = {
    SAMPLES(device, "with its file, if there are several", AS_TEXT, HEADED("device", 0)),
    SAMPLES(peak_bytes, "the most in use", AS_BYTES, OR_NULL, HEADED("most used", 0)),
    SAMPLES(peak_at_ns, "when it first was", AS_TIME, OR_NULL, HEADED("at", 2)),
    SAMPLES(peak_reserved_bytes, "the most held", AS_BYTES, OR_NULL, HEADED("most reserved", 0)),
    SAMPLES(peak_reserved_at_ns, "when it first was", AS_TIME, OR_NULL),
    SAMPLES(min_free_bytes, "the least that was free", AS_BYTES, OR_NULL, HEADED("least free", 0)),
    SAMPLES(min_free_at_ns, "when it first was", AS_TIME, OR_NULL),
    SAMPLES(capacity_bytes, "the largest stated", AS_BYTES, OR_NULL, HEADED("capacity", 1)),
    SAMPLES(sample_count, "in the selected time", AS_COUNT, HEADED("samples", 3)),
};

const struct table_type memory_samples_type =
    TABLE_TYPE(physical_device, "physical_device", sample_columns, "the samples of one device");

static const struct column physical_columns[] = {
    COLUMN_OF(physical_memory, level, "of the evidence", AS_CHOICE(level_names)),
    COLUMN_OF(physical_memory, peak_bytes, "the most in use on any one device", AS_BYTES, OR_NULL),
    COLUMN_OF(physical_memory, peak_at_ns, "when it first was", AS_TIME, OR_NULL),
    COLUMN_OF(physical_memory, devices, "in the order of their first sample",
              AS_ARRAY(memory_samples_type)),
};

static const struct table_type physical_type =
    TABLE_TYPE(physical_memory, "physical_memory", physical_columns, "what the system saw in use");

#define ANSWER_COLUMNS(row_type)                                                                   \
    COLUMN_OF(memory_answer, logical, "from allocations", AS_POINTER(logical_type), OR_NULL),      \
        COLUMN_OF(memory_answer, physical, "from samples", AS_POINTER(physical_type), OR_NULL),    \
        COLUMN_OF(memory_answer, findings, "of the selected time, on any device",                  \
                  AS_ARRAY(finding_type)),                                                         \
        COLUMN_OF(memory_answer, rows, "as --group chooses", AS_TABLE(row_type)),                  \
        OMITTED_ROWS_COLUMN(memory_answer, rows)

static const struct column by_allocation[] = {ANSWER_COLUMNS(memory_block_type)};
static const struct column by_span[] = {ANSWER_COLUMNS(memory_span_type)};
static const struct column by_category[] = {ANSWER_COLUMNS(memory_category_type)};
static const struct column by_time[] = {ANSWER_COLUMNS(memory_moment_type)};

#define USES(key, member, meaning) NAMED_COLUMN(key, memory_uses, member, meaning, AS_BYTES)

static const struct column uses_columns[] = {
    USES("parameter_bytes", bytes[USE_PARAMETER], "parameters and buffers"),
    USES("gradient_bytes", bytes[USE_GRADIENT], "what outlived the backward pass that made it"),
    USES("optimizer_bytes", bytes[USE_OPTIMIZER], "what an optimizer kept between steps"),
    USES("activation_bytes", bytes[USE_ACTIVATION], "what a forward pass made"),
    USES("other_bytes", bytes[USE_OTHER], "the rest of the recorded allocations"),
    USES("unknown_bytes", unknown_bytes, "not itemised; any of those uses may have more here"),
};

static const struct table_type uses_type =
    TABLE_TYPE(memory_uses, "memory_uses", uses_columns, "what the bytes at the peak were for");

#define OWNER_ANSWER_COLUMNS(owner)                                                                \
    ANSWER_COLUMNS(memory_owner_types[owner]),                                                     \
        COLUMN_OF(memory_answer, uses, "of all rows, whatever --top leaves out",                   \
                  AS_RECORD(uses_type)),                                                           \
        COLUMN_OF(memory_answer, owners_note, "how to record the owners that the trace lacks",     \
                  AS_WORD, OR_ABSENT)

static const struct column by_module[] = {OWNER_ANSWER_COLUMNS(MEMORY_BY_MODULE)};
static const struct column by_instance[] = {OWNER_ANSWER_COLUMNS(MEMORY_BY_INSTANCE)};
static const struct column by_function[] = {OWNER_ANSWER_COLUMNS(MEMORY_BY_FUNCTION)};

const struct table_type memory_answer_types[] = {
    [ROW_PER_ALLOCATION] = TABLE_TYPE(memory_answer, "memory", by_allocation, "what was live"),
    [ROW_PER_SPAN] = TABLE_TYPE(memory_answer, "memory_by_span", by_span, "with --group span"),
    [ROW_PER_CATEGORY] =
        TABLE_TYPE(memory_answer, "memory_by_category", by_category, "with --group category"),
    [ROW_PER_MOMENT] = TABLE_TYPE(memory_answer, "memory_by_time", by_time, "with --group time"),
    [ROW_PER_MODULE] =
        TABLE_TYPE(memory_answer, "memory_by_module", by_module, "with --group module"),
    [ROW_PER_INSTANCE] =
        TABLE_TYPE(memory_answer, "memory_by_instance", by_instance, "with --group instance"),
    [ROW_PER_FUNCTION] =
        TABLE_TYPE(memory_answer, "memory_by_function", by_function, "with --group function"),
};
