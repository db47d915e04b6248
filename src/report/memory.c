// The sections "memory" and "peak", and the block "allocations": what `weft memory` says.
#include "questions/memory/tables.h"

#include "report/measurements.h"

enum {
    MOST_POINTS = 20000, // of all devices together
    FEWEST_POINTS = 200, // of one
    MOST_ALLOCATIONS = 50000,
    MOST_AT_PEAK = 20,
};

static void write_curve(struct json_writer *json, const struct memory_replay *memory,
                        uint32_t device) {
    struct curve curve =
        memory_curve(memory, device, FEWEST_POINTS + MOST_POINTS / memory->devices.count);
    memory_write_curve_heading_json(json, &curve);
    json_open_array(json, "points");
    for (size_t index = 0; index < curve.points.count; index++) {
        const struct curve_point *point = &curve.points.items[index];
        json_open_array(json, NULL);
        json_write_integer(json, NULL, point->time_ns);
        json_write_integer(json, NULL, point->live_bytes);
        for (size_t band = 0; band < curve.band_count; band++) {
            json_write_integer(json, NULL, point->band_bytes[band]);
        }
        json_close_array(json);
    }
    json_close_array(json);
    array_free(curve.points);
}

static void write_sample(struct json_writer *json, const struct memory_sample *sample) {
    json_open_array(json, NULL);
    json_write_integer(json, NULL, sample->time_ns);
    json_write_integer(json, NULL, sample->used_bytes);
    json_write_integer(json, NULL, sample->reserved_bytes);
    json_close_array(json);
}

// Of each run of samples, the one with the most in use.
static void write_samples(struct json_writer *json, const struct trace *trace,
                          const struct physical_device *device, size_t most_points) {
    int64_t run = device->sample_count / (int64_t)most_points + 1;
    int64_t seen = 0;
    const struct memory_sample *highest = NULL;
    json_open_array(json, "points");
    for (size_t index = 0; index < trace->measurements.memory_samples.count; index++) {
        const struct memory_sample *sample = &trace->measurements.memory_samples.items[index];
        if (sample->source != device->source || sample->device != device->id) {
            continue;
        }
        highest = !highest || sample->used_bytes > highest->used_bytes ? sample : highest;
        if (++seen % run == 0 || seen == device->sample_count) {
            write_sample(json, highest);
            highest = NULL;
        }
    }
    json_close_array(json);
}

static void write_devices(struct payload *payload, const struct memory_replay *memory) {
    struct physical physical = physical_compute(memory->selection, NULL);
    struct table devices = memory_table_of_devices(memory);
    struct table sampled = memory_table_of_samples(&physical);
    struct buffer text = {0};
    struct json_writer json = section_begin(&text);
    json_open_array(&json, "logical");
    for (uint32_t device = 0; device < memory->devices.count; device++) {
        json_open_object(&json, NULL);
        table_write_json_row(&devices, &json, &memory->devices.items[device]);
        write_curve(&json, memory, device);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_open_array(&json, "physical");
    for (size_t device = 0; device < physical.devices.count; device++) {
        json_open_object(&json, NULL);
        table_write_json_row(&sampled, &json, &physical.devices.items[device]);
        write_samples(&json, payload->trace, &physical.devices.items[device],
                      FEWEST_POINTS + MOST_POINTS / physical.devices.count);
        json_close_object(&json);
    }
    json_close_array(&json);
    section_finish(payload, "memory", &json);
    physical_free(&physical);
}

static void write_peak(struct payload *payload, const struct memory_replay *memory) {
    struct block_rows live =
        memory_list_blocks(memory, BLOCKS_AT_PEAK, BLOCKS_BY_BYTES, MOST_AT_PEAK);
    struct table table = memory_table_of_blocks(&live);
    struct buffer text = {0};
    struct json_writer json = section_begin(&text);
    memory_write_peak_json(&json, &memory->peak);
    json_write_integer(&json, "count", live.count);
    json_open_array(&json, "rows");
    for (size_t index = 0; index < live.rows.count; index++) {
        json_open_object(&json, NULL);
        table_write_json_row(&table, &json, &live.rows.items[index]);
        section_write_event(payload, &json, "event", live.rows.items[index].block->span);
        json_close_object(&json);
    }
    json_close_array(&json);
    section_finish(payload, "peak", &json);
    array_free(live.rows);
}

static string_id intern(struct strings *strings, struct text text) {
    return text.bytes ? strings_intern(strings, text) : EMPTY_STRING;
}

// The largest, and beside those the largest that were live at their device's peak or never freed,
// which are what a reader looks for.
static void write_allocations(struct payload *payload, const struct memory_replay *memory) {
    struct block_rows all = memory_list_blocks(memory, BLOCKS_ALL, BLOCKS_BY_BYTES, SIZE_MAX);
    struct strings strings = {0};
    struct records records = {
        .fields = "category name span device bytes start lifetime freed at_peak event"};
    size_t notable_count = 0;
    for (size_t index = 0; index < all.rows.count; index++) {
        const struct block_row *row = &all.rows.items[index];
        const struct allocated_block *block = row->block;
        bool is_at_peak = block_is_live_at(block, &memory->devices.items[block->device].peak);
        bool is_notable = is_at_peak || row->end_ns == UNKNOWN;
        if (index >= MOST_ALLOCATIONS && !(is_notable && notable_count++ < MOST_ALLOCATIONS)) {
            continue;
        }
        RECORDS_ADD(&records, intern(&strings, row->category));
        RECORDS_ADD(&records, intern(&strings, row->name));
        RECORDS_ADD(&records, intern(&strings, row->span), block->device, row->bytes, row->start_ns,
                    row->lifetime_ns, row->end_ns != UNKNOWN, is_at_peak,
                    payload_event(payload, block->span));
    }
    struct buffer block = {0};
    records_finish(&records, &block);
    columns_write_strings(&block, "strings", &strings);
    block_write(&payload->blocks, "allocations", &block);
    strings_free(&strings);
    array_free(all.rows);
}

void payload_write_memory(struct payload *payload, const struct memory_replay *memory) {
    write_devices(payload, memory);
    write_peak(payload, memory);
    write_allocations(payload, memory);
}
