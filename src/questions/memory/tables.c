#include "questions/memory/tables.h"

enum {
    DEFAULT_TIMELINE_POINTS = 200
};

#define DEVICE(...) COLUMN(struct memory_device, __VA_ARGS__)

static const struct column device_columns[] = {
    DEVICE(device, "device", "device", COLUMN_TEXT, 0),
    DEVICE(peak.bytes, "peak_bytes", "peak", COLUMN_BYTES, 0),
    DEVICE(peak.at_ns, "peak_at_ns", "at", COLUMN_TIME, 2),
    DEVICE(peak.unitemised_bytes, "peak_unitemised_bytes", NULL, COLUMN_BYTES, 0),
    DEVICE(before_bytes, "before_recording_bytes", "before", COLUMN_BYTES, 0),
    DEVICE(end_bytes, "end_bytes", "at the end", COLUMN_BYTES, 1),
    DEVICE(peak_reserved_bytes, "peak_reserved_bytes", "reserved", COLUMN_BYTES, 3),
    DEVICE(allocation_count, "allocation_count", "allocations", COLUMN_COUNT, 4),
    DEVICE(free_count, "free_count", NULL, COLUMN_COUNT, 0),
    DEVICE(allocated_bytes, "allocated_bytes", "allocated", COLUMN_BYTES, 5),
    DEVICE(never_freed_count, "never_freed_count", NULL, COLUMN_COUNT, 0),
    DEVICE(never_freed_bytes, "never_freed_bytes", NULL, COLUMN_BYTES, 0),
    DEVICE(unmatched_free_count, "unmatched_free_count", NULL, COLUMN_COUNT, 0),
    DEVICE(is_paired_by_size, "paired_by_size", NULL, COLUMN_FLAG, 0),
};

#define BLOCK(...) COLUMN(struct block_row, __VA_ARGS__)

static const struct column block_columns[] = {
    BLOCK(bytes, "bytes", "bytes", COLUMN_BYTES, 0),
    BLOCK(start_ns, "start_ns", "from", COLUMN_TIME, 3),
    BLOCK(end_ns, "end_ns", NULL, COLUMN_TIME, 0),
    BLOCK(lifetime_ns, "lifetime_ns", "lifetime", COLUMN_DURATION, 1),
    BLOCK(is_live_at_peak, "live_at_peak", NULL, COLUMN_FLAG, 0),
    BLOCK(device, "device", "device", COLUMN_TEXT, 2),
    BLOCK(category, "category", "category", COLUMN_TEXT, 0),
    BLOCK(name, "name", "name", COLUMN_TEXT, 0),
    BLOCK(span, "span", "allocated in", COLUMN_TEXT, 0),
};

#define GROUP(...) COLUMN(struct memory_group, __VA_ARGS__)
#define GROUP_COLUMNS(key, heading)                                                                \
    {                                                                                              \
        GROUP(at_peak_bytes, "at_peak_bytes", "at the peak", COLUMN_BYTES, 0),                     \
            GROUP(at_peak_count, "at_peak_count", NULL, COLUMN_COUNT, 0),                          \
            GROUP(never_freed_bytes, "never_freed_bytes", "never freed", COLUMN_BYTES, 1),         \
            GROUP(allocated_bytes, "allocated_bytes", "allocated", COLUMN_BYTES, 2),               \
            GROUP(allocation_count, "allocation_count", "count", COLUMN_COUNT, 3),                 \
            GROUP(device, "device", "device", COLUMN_TEXT, 0),                                     \
            GROUP(name, key, heading, COLUMN_TEXT, 0),                                             \
    }

static const struct column category_columns[] = GROUP_COLUMNS("category", "category");
static const struct column span_columns[] = GROUP_COLUMNS("span", "allocated in");

#define SAMPLES(...) COLUMN(struct physical_device, __VA_ARGS__)

static const struct column sample_columns[] = {
    SAMPLES(device, "device", "device", COLUMN_TEXT, 0),
    SAMPLES(peak_bytes, "peak_bytes", "most used", COLUMN_BYTES, 0),
    SAMPLES(peak_at_ns, "peak_at_ns", "at", COLUMN_TIME, 2),
    SAMPLES(peak_reserved_bytes, "peak_reserved_bytes", "most reserved", COLUMN_BYTES, 0),
    SAMPLES(peak_reserved_at_ns, "peak_reserved_at_ns", NULL, COLUMN_TIME, 0),
    SAMPLES(min_free_bytes, "min_free_bytes", "least free", COLUMN_BYTES, 0),
    SAMPLES(min_free_at_ns, "min_free_at_ns", NULL, COLUMN_TIME, 0),
    SAMPLES(capacity_bytes, "capacity_bytes", "capacity", COLUMN_BYTES, 1),
    SAMPLES(sample_count, "sample_count", "samples", COLUMN_COUNT, 3),
};

// One category of one device at one time.
struct moment_row {
    int64_t time_ns, live_bytes, category_bytes;
    struct text device, category;
};

static const struct column moment_columns[] = {
    COLUMN(struct moment_row, time_ns, "time_ns", "time", COLUMN_TIME, 0),
    COLUMN(struct moment_row, device, "device", "device", COLUMN_TEXT, 0),
    COLUMN(struct moment_row, live_bytes, "live_bytes", "live", COLUMN_BYTES, 0),
    COLUMN(struct moment_row, category_bytes, "category_bytes", "of which", COLUMN_BYTES, 0),
    COLUMN(struct moment_row, category, "category", "category", COLUMN_TEXT, 0),
};

struct table memory_table_of_devices(const struct memory_replay *memory) {
    return TABLE_OF(device_columns, memory->devices);
}

static bool was_never_freed(const void *row) {
    return ((const struct block_row *)row)->end_ns == UNKNOWN;
}

struct table memory_table_of_blocks(const struct block_rows *rows) {
    struct table table = TABLE_OF(block_columns, rows->rows);
    table.is_lower_bound = was_never_freed;
    return table;
}

struct table memory_table_of_groups(const memory_groups *groups, bool is_by_span) {
    return is_by_span ? TABLE_OF(span_columns, *groups) : TABLE_OF(category_columns, *groups);
}

struct table memory_table_of_samples(const struct physical *physical) {
    return TABLE_OF(sample_columns, physical->devices);
}

// The limit is on each device's times, which are thinned to fit and not cut off.
static struct memory_table list_moments(const struct memory_replay *memory, size_t limit) {
    ARRAY(struct moment_row) rows = {0};
    for (uint32_t device = 0; device < memory->devices.count; device++) {
        struct curve curve = memory_curve(memory, device, limit < 2 ? 2 : limit);
        for (size_t index = 0; index < curve.points.count; index++) {
            const struct curve_point *point = &curve.points.items[index];
            for (size_t band = 0; band == 0 || band < curve.band_count; band++) {
                array_push(rows, (struct moment_row){
                                     point->time_ns, point->live_bytes, point->band_bytes[band],
                                     memory->devices.items[device].device, curve.bands[band]});
            }
        }
        array_free(curve.points);
    }
    return (struct memory_table){TABLE_OF(moment_columns, rows), 0, rows.items};
}

struct memory_table memory_table_of_rows(const struct memory_answer *answer) {
    if (answer->rows == ROW_PER_MOMENT) {
        return list_moments(answer->logical, answer->limit);
    }
    if (answer->rows == ROW_PER_ALLOCATION) {
        struct block_rows blocks =
            memory_list_blocks(answer->logical, BLOCKS_ALL, answer->order, answer->limit);
        return (struct memory_table){memory_table_of_blocks(&blocks),
                                     (size_t)blocks.count - blocks.rows.count, blocks.rows.items};
    }
    memory_groups groups = memory_group_blocks(answer->logical, answer->rows == ROW_PER_SPAN);
    struct memory_table result = {memory_table_of_groups(&groups, answer->rows == ROW_PER_SPAN),
                                  .rows = groups.items};
    result.omitted_rows = table_limit(&result.table, answer->limit);
    return result;
}

void memory_write_peak_json(struct json_writer *json, const struct peak *peak) {
    json_write_integer(json, "peak_bytes", peak->bytes);
    json_write_integer(json, "peak_at_ns", peak->at_ns);
    json_write_integer(json, "peak_unitemised_bytes", peak->unitemised_bytes);
}

void memory_write_curve_heading_json(struct json_writer *json, const struct curve *curve) {
    json_write_boolean(json, "timeline_is_thinned", curve->is_thinned);
    json_open_array(json, "categories");
    for (size_t band = 0; band < curve->band_count; band++) {
        json_write_text(json, NULL, curve->bands[band]);
    }
    json_close_array(json);
}

static void write_timeline(struct json_writer *json, const struct memory_answer *answer,
                           uint32_t device) {
    struct curve curve = memory_curve(
        answer->logical, device, answer->limit == SIZE_MAX ? SIZE_MAX : DEFAULT_TIMELINE_POINTS);
    memory_write_curve_heading_json(json, &curve);
    json_open_array(json, "timeline");
    for (size_t index = 0; index < curve.points.count; index++) {
        const struct curve_point *point = &curve.points.items[index];
        json_open_object(json, NULL);
        json_write_integer(json, "time_ns", point->time_ns);
        json_write_integer(json, "live_bytes", point->live_bytes);
        json_open_array(json, "category_bytes");
        for (size_t band = 0; band < curve.band_count; band++) {
            json_write_integer(json, NULL, point->band_bytes[band]);
        }
        json_close_array(json);
        json_close_object(json);
    }
    json_close_array(json);
    array_free(curve.points);
}

static void write_blocks(struct json_writer *json, const char *key,
                         const struct memory_answer *answer, enum block_choice choice) {
    struct block_rows blocks =
        memory_list_blocks(answer->logical, choice, answer->order, answer->limit);
    struct table table = memory_table_of_blocks(&blocks);
    json_open_object(json, key);
    json_write_integer(json, "count", blocks.count);
    json_write_integer(json, "bytes", blocks.bytes);
    table_write_json(&table, json, "rows");
    json_close_object(json);
    array_free(blocks.rows);
}

static void write_logical(struct json_writer *json, const struct memory_answer *answer) {
    const struct memory_replay *memory = answer->logical;
    struct table devices = memory_table_of_devices(memory);
    json_open_object(json, "logical");
    json_write_string(json, "level",
                      level_name(answer->coverage->kinds[EVIDENCE_LOGICAL_MEMORY].level));
    memory_write_peak_json(json, &memory->peak);
    json_open_array(json, "devices");
    for (uint32_t device = 0; device < memory->devices.count; device++) {
        json_open_object(json, NULL);
        table_write_json_row(&devices, json, &memory->devices.items[device]);
        write_timeline(json, answer, device);
        json_close_object(json);
    }
    json_close_array(json);
    memory_groups groups = memory_group_blocks(memory, false);
    struct table categories = memory_table_of_groups(&groups, false);
    table_write_json(&categories, json, "categories");
    array_free(groups);
    write_blocks(json, "live_at_peak", answer, BLOCKS_AT_PEAK);
    write_blocks(json, "never_freed", answer, BLOCKS_NEVER_FREED);
    json_close_object(json);
}

static void write_physical(struct json_writer *json, const struct memory_answer *answer) {
    struct table devices = memory_table_of_samples(answer->physical);
    json_open_object(json, "physical");
    json_write_string(json, "level",
                      level_name(answer->coverage->kinds[EVIDENCE_PHYSICAL_MEMORY].level));
    json_write_integer(json, "peak_bytes", answer->physical->peak_bytes);
    json_write_integer(json, "peak_at_ns", answer->physical->peak_at_ns);
    table_write_json(&devices, json, "devices");
    json_close_object(json);
}

void memory_write_json(struct json_writer *json, const struct memory_answer *answer) {
    if (answer->logical->devices.count > 0) {
        write_logical(json, answer);
    } else {
        json_write_literal(json, "logical", "null");
    }
    if (answer->physical->devices.count > 0) {
        write_physical(json, answer);
    } else {
        json_write_literal(json, "physical", "null");
    }
    struct memory_table rows = memory_table_of_rows(answer);
    table_write_json(&rows.table, json, "rows");
    json_write_integer(json, "omitted_rows", (int64_t)rows.omitted_rows);
    memory_free(rows.rows);
}
