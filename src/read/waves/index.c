// filenames.json: which layout a capture has, and where its waves are.
#include "base/sort.h"
#include "io/json/number.h"
#include "read/waves/capture.h"

// The maps are by engine, SIMD, slot and number. The legacy layout has no fourth.
#define PLACE_DEPTH 4

struct index_reader {
    struct capture_reader *capture;
    struct part part;
    size_t depth; // of the leaves
    uint32_t place[PLACE_DEPTH];
    bool has_waves_key, has_version, is_sampled;
    size_t leaf_count;
};

static int64_t cycle_or_unknown(const struct json_value *value) {
    int64_t cycle;
    return json_integer(value, &cycle) && is_cycle(cycle) ? cycle : UNKNOWN;
}

static void read_leaf(struct index_reader *reader) {
    struct capture_reader *capture = reader->capture;
    struct json_value leaf[3] = {{.bytes = ""}, {.bytes = ""}, {.bytes = ""}};
    if (reader->depth == PLACE_DEPTH) {
        json_take_row(&reader->part.cursor, leaf, COUNT_OF(leaf));
    } else {
        leaf[0] = json_take(&reader->part.cursor);
    }
    if (leaf[0].type != JSON_STRING) {
        part_report(&reader->part, ISSUE_MISSING_WAVE);
        return;
    }
    reader->leaf_count++;
    bool is_unsafe;
    const uint32_t *place = reader->place;
    struct listed_wave listed = {
        {place[0], place[1], place[2], place[3], NO_INDEX,
         .begin_cycle = cycle_or_unknown(&leaf[1]), .end_cycle = cycle_or_unknown(&leaf[2])},
        capture_find_named(capture, json_text(&leaf[0], &capture->scratch), &is_unsafe)};
    if (listed.file) {
        array_push(capture->listed, listed);
    } else if (!is_unsafe) {
        part_report(&reader->part, ISSUE_MISSING_WAVE);
    }
}

static void read_map(struct index_reader *reader, size_t depth) {
    struct json_cursor *cursor = &reader->part.cursor;
    for (struct json_level map = json_enter(cursor, '{'); json_step(cursor, &map);) {
        if (!capture_parse_place(json_source_text(&map.key), &reader->place[depth])) {
            part_report(&reader->part, ISSUE_MALFORMED_EVENT);
            json_take(cursor);
        } else if (depth + 1 < reader->depth) {
            read_map(reader, depth + 1);
        } else {
            read_leaf(reader);
        }
    }
}

static void read_counter_names(struct index_reader *reader) {
    struct capture_reader *capture = reader->capture;
    struct json_cursor *cursor = &reader->part.cursor;
    for (struct json_level names = json_enter(cursor, '['); json_step(cursor, &names);) {
        struct json_value name = json_take(cursor);
        array_push(capture->tables->counters, capture_string(capture, &name));
        capture->dispatch.counters.count++;
    }
}

static void read_fact(struct index_reader *reader, const struct json_level *member) {
    struct wave_dispatch *dispatch = &reader->capture->dispatch;
    struct json_value value = json_take(&reader->part.cursor);
    // Only rocprofv3 writes either, and a file that is cut may lack one.
    reader->has_version |= json_key_is(member, "version") || json_key_is(member, "gfxip");
    reader->is_sampled |= json_key_is(member, "thread_trace") && value.type == JSON_FALSE;
    if (json_key_is(member, "gfxip")) {
        capture_parse_place(json_source_text(&value), &dispatch->generation);
    } else if (json_key_is(member, "gfxv") && text_is(json_source_text(&value), "vega")) {
        dispatch->generation = 9;
    }
}

// The legacy layout's copies are read from the first wave of each engine.
ORDER_BY(listed_precedes, listed_wave, RISING(wave.engine))

enum index_kind index_read(struct capture_reader *capture, const struct capture_file *file) {
    struct index_reader reader = {capture};
    struct json_cursor *cursor = &reader.part.cursor;
    part_open(&reader.part, file, capture->options);
    for (struct json_level top = json_enter(cursor, '{'); json_step(cursor, &top);) {
        bool is_legacy = json_key_is(&top, "filenames");
        if (is_legacy || json_key_is(&top, "wave_filenames")) {
            reader.has_waves_key |= !is_legacy;
            reader.depth = is_legacy ? PLACE_DEPTH - 1 : PLACE_DEPTH;
            read_map(&reader, 0);
        } else if (json_key_is(&top, "counter_names")) {
            read_counter_names(&reader);
        } else {
            read_fact(&reader, &top);
        }
    }
    part_close(capture, &reader.part);
    array_sort(capture->listed, listed_precedes);
    capture->dispatch.layout = !reader.has_waves_key ? WAVE_LAYOUT_LEGACY
                               : reader.has_version  ? WAVE_LAYOUT_ROCPROFV3
                                                     : WAVE_LAYOUT_ROCPROFV2;
    if (!reader.has_waves_key && reader.leaf_count == 0) {
        return INDEX_FOREIGN;
    }
    return reader.is_sampled ? INDEX_OF_SAMPLES : INDEX_OF_WAVES;
}
