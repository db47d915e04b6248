// occupancy.json: when each wave of every compute unit started and ended.
#include "base/sort.h"
#include "io/json/number.h"
#include "read/waves/capture.h"

enum {
    PACKET_LOSS_EVENT = 6,
    PACKED_TIME_STEP = 8,
};

struct occupancy_event {
    struct wave_residency place; // both of its times are the event's
    bool is_start;
    int64_t kernel;
};

struct occupancy_reader {
    struct capture_reader *capture;
    struct part part;
    ARRAY(struct occupancy_event) events;
    struct json_value kernels, raw_files;
};

static bool is_place(int64_t number) {
    return number >= 0 && number <= UINT16_MAX;
}

static bool read_row(struct json_cursor *cursor, uint32_t engine, struct occupancy_event *event) {
    int64_t row[11];
    if (json_take_integers(cursor, row, COUNT_OF(row)) < 6 || !is_cycle(row[0]) ||
        !is_place(row[1]) || !is_place(row[2]) || !is_place(row[3])) {
        return false;
    }
    *event = (struct occupancy_event){
        {engine, (uint32_t)row[1], (uint32_t)row[2], (uint32_t)row[3], row[0], row[0]},
        row[4] != 0,
        row[5]};
    return true;
}

static bool read_packed(struct json_cursor *cursor, uint32_t engine,
                        struct occupancy_event *event) {
    struct json_value value = json_take(cursor);
    uint64_t bits;
    if (!json_unsigned(&value, &bits)) {
        return false;
    }
    int64_t cycle = (int64_t)(bits >> 23) * PACKED_TIME_STEP;
    *event = (struct occupancy_event){
        {engine, bits >> 19 & 15, bits >> 12 & 3, bits >> 14 & 15, cycle, cycle},
        bits >> 18 & 1,
        (int64_t)(bits & 0xFFF)};
    return true;
}

static void read_events(struct occupancy_reader *reader, uint32_t engine) {
    struct json_cursor *cursor = &reader->part.cursor;
    bool is_packed = reader->capture->dispatch.layout == WAVE_LAYOUT_ROCPROFV2;
    for (struct json_level events = json_enter(cursor, '['); json_step(cursor, &events);) {
        struct occupancy_event event;
        if ((is_packed ? read_packed : read_row)(cursor, engine, &event)) {
            array_push(reader->events, event);
        } else {
            part_report(&reader->part, ISSUE_MALFORMED_EVENT);
        }
    }
}

static void count_lost_packets(struct occupancy_reader *reader, const struct json_value *engines) {
    for (struct json_items engine = json_items_of(engines); json_items_next(&engine);) {
        for (struct json_items event = json_items_of(&engine.value); json_items_next(&event);) {
            struct json_value type = json_member(&event.value, "type");
            int64_t number;
            if (json_integer(&type, &number) && number == PACKET_LOSS_EVENT) {
                part_report(&reader->part, ISSUE_DROPPED_EVENT);
            }
        }
    }
}

static void read_members(struct occupancy_reader *reader) {
    struct json_cursor *cursor = &reader->part.cursor;
    for (struct json_level top = json_enter(cursor, '{'); json_step(cursor, &top);) {
        uint32_t engine;
        if (capture_parse_place(json_source_text(&top.key), &engine)) {
            read_events(reader, engine);
            continue;
        }
        struct json_value value = json_take(cursor);
        if (json_key_is(&top, "dispatches")) {
            reader->kernels = value;
        } else if (json_key_is(&top, "names")) {
            reader->raw_files = value;
        } else if (json_key_is(&top, "events")) {
            count_lost_packets(reader, &value);
        }
    }
}

// rocprofv2 keys events by their place in a list of files, whose names end with "_se<engine>.att".
static void renumber_engines(struct occupancy_reader *reader) {
    index_array *engines = &reader->capture->engine_at_position;
    for (struct json_items names = json_items_of(&reader->raw_files); json_items_next(&names);) {
        struct text name = json_source_text(&names.value);
        const char *mark = text_find_last(name, '_');
        uint32_t engine = (uint32_t)engines->count;
        if (mark && text_starts_with(text_between(mark, text_end(name)), TEXT("_se"))) {
            capture_parse_place((struct text){mark + 3, strspn(mark + 3, "0123456789")}, &engine);
        }
        array_push(*engines, engine);
    }
    for (size_t index = 0; index < reader->events.count; index++) {
        uint32_t *engine = &reader->events.items[index].place.engine;
        *engine = capture_engine_at(reader->capture, *engine);
    }
}

static uint64_t slot_key(uint32_t engine, uint32_t simd, uint32_t slot) {
    return map_pack(engine, simd << 16 | slot);
}

// Releases packed events differently, with nothing to say how. So the events are trusted only if
// the waves are found among them, which also tells their compute unit.
static bool agrees_with_waves(const struct occupancy_reader *reader) {
    const struct wave_dispatch *dispatch = &reader->capture->dispatch;
    struct map unit_of_event = {0};
    ARRAY_EACH (const struct occupancy_event, event, reader->events) {
        const struct wave_residency *place = &event->place;
        *map_at(&unit_of_event, slot_key(place->engine, place->simd, place->slot),
                (uint64_t)place->begin_cycle + event->is_start) = place->unit;
    }
    size_t found = 0;
    struct wave *waves = reader->capture->tables->waves.items;
    for (uint32_t index = 0; index < dispatch->waves.count; index++) {
        struct wave *wave = &waves[index];
        uint64_t start = (uint64_t)(wave->begin_cycle / PACKED_TIME_STEP * PACKED_TIME_STEP);
        wave->unit =
            map_get(&unit_of_event, slot_key(wave->engine, wave->simd, wave->slot), start + 1);
        found += wave->unit != NO_INDEX;
    }
    return 2 * found > dispatch->waves.count;
}

ORDER_BY(residency_precedes, wave_residency, RISING(engine) RISING(begin_cycle))

// A start that is never ended lasts until its engine's last event.
static void pair_events(struct occupancy_reader *reader) {
    struct capture_reader *capture = reader->capture;
    struct wave_tables *tables = capture->tables;
    struct map open = {0}, last_event = {0};
    int64_t unmatched = 0, unclosed = 0;
    for (size_t index = 0; index < reader->events.count; index++) {
        struct wave_residency place = reader->events.items[index].place;
        uint32_t *stay = map_at(&open, slot_key(place.engine, place.simd, place.slot), place.unit);
        *map_at(&last_event, place.engine, 0) = (uint32_t)index;
        bool is_start = reader->events.items[index].is_start;
        unmatched += !is_start && *stay == NO_INDEX;
        unclosed += is_start && *stay != NO_INDEX;
        if (*stay != NO_INDEX) {
            struct wave_residency *ended = &tables->residencies.items[*stay];
            ended->end_cycle = larger(ended->begin_cycle, place.end_cycle);
        }
        *stay = is_start ? (uint32_t)tables->residencies.count : NO_INDEX;
        if (is_start) {
            place.end_cycle = UNKNOWN;
            array_push(tables->residencies, place);
            capture->dispatch.residencies.count++;
        }
    }
    struct wave_residency *stays = tables->residencies.items;
    for (uint32_t index = 0; index < capture->dispatch.residencies.count; index++) {
        if (stays[index].end_cycle == UNKNOWN) {
            uint32_t last = map_get(&last_event, stays[index].engine, 0);
            stays[index].end_cycle =
                larger(stays[index].begin_cycle, reader->events.items[last].place.end_cycle);
            unclosed++;
        }
    }
    sort_stable(stays, capture->dispatch.residencies.count, sizeof *stays, residency_precedes);
    builder_report(capture->builder, ISSUE_UNCLOSED_SPAN, unclosed, UNKNOWN);
    builder_report(capture->builder, ISSUE_UNMATCHED_END, unmatched, UNKNOWN);
}

// For a capture with no listing to name it.
static void name_kernel(struct occupancy_reader *reader) {
    struct text key = text_printf("%lld", (long long)array_last(reader->events).kernel);
    struct json_value name = json_member(&reader->kernels, key.bytes);
    reader->capture->dispatch.kernel = capture_string(reader->capture, &name);
}

void occupancy_read(struct capture_reader *capture) {
    enum wave_layout layout = capture->dispatch.layout;
    const struct capture_file *file = capture_find(capture, TEXT("occupancy.json"));
    if (!file || layout == WAVE_LAYOUT_LEGACY) {
        builder_report(capture->builder, ISSUE_MISSING_WAVE_PART, layout != WAVE_LAYOUT_LEGACY,
                       UNKNOWN);
        return;
    }
    struct occupancy_reader reader = {capture};
    part_open(&reader.part, file, capture->options);
    read_members(&reader);
    renumber_engines(&reader);
    if (reader.events.count > 0 && layout == WAVE_LAYOUT_ROCPROFV2 && !agrees_with_waves(&reader)) {
        part_report(&reader.part, ISSUE_MALFORMED_METADATA);
        reader.events.count = 0;
    }
    pair_events(&reader);
    if (capture->dispatch.kernel == EMPTY_STRING && reader.events.count > 0) {
        name_kernel(&reader);
    }
    part_close(capture, &reader.part);
}
