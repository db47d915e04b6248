// Decodes a wave's file, in any of the three layouts.
#include "read/waves/draft.h"

#include <stdlib.h>

#include "io/json/number.h"

enum {
    TIME_AT,
    TYPE_AT,
    STALL_AT,
    DURATION_AT,
    LINE_AT,
    ROW_WIDTH,
    // Without a listing, a row is made up for every id up to the highest that is used.
    MOST_UNLISTED_LINES = 1 << 20,
};

void draft_begin(struct wave_draft *draft, struct wave wave) {
    draft->wave = wave;
    draft->instructions.count = draft->types.count = draft->segments.count = 0;
    draft->dependencies.count = draft->notes.length = 0;
    map_free(&draft->known_dependencies);
}

// A row that is no instruction is where the decoder puts what it could not match.
static uint32_t find_line(const struct wave_decoder *decoder, int64_t id) {
    if (!decoder->lines) {
        return id >= 0 && id < MOST_UNLISTED_LINES ? (uint32_t)id : NO_INDEX;
    }
    bool is_in_place = id >= 0 && id < decoder->line_count && decoder->lines[id].id == id;
    uint32_t line = is_in_place ? (uint32_t)id : map_get(decoder->line_of_id, (uint64_t)id, 0);
    return line != NO_INDEX && decoder->lines[line].role != LINE_FUNCTION ? line : NO_INDEX;
}

static bool is_length(int64_t cycles) {
    return cycles >= 0 && cycles <= INT32_MAX;
}

static void add_instruction(struct wave_draft *draft, const struct wave_decoder *decoder,
                            const int64_t *row) {
    enum wave_layout layout = decoder ? decoder->layout : WAVE_LAYOUT_LEGACY;
    if (draft->instructions.count == 0) {
        draft->wave.origin_cycle = is_cycle(row[TIME_AT]) ? row[TIME_AT] : 0;
    }
    if (!is_cycle(row[TIME_AT]) || !is_length(llabs(row[TIME_AT] - draft->wave.origin_cycle))) {
        part_report(&draft->part, ISSUE_TIME_OUT_OF_RANGE);
        return;
    }
    if (!is_length(row[STALL_AT]) || !is_length(row[DURATION_AT])) {
        part_report(&draft->part, ISSUE_MALFORMED_EVENT);
        return;
    }
    // The legacy layout gives two parts of the cost, and not one part and the whole.
    int64_t duration = row[DURATION_AT] + (layout == WAVE_LAYOUT_LEGACY ? row[STALL_AT] : 0);
    // enum instruction_type has the numbers that the files use.
    int64_t last_type = layout == WAVE_LAYOUT_ROCPROFV3 ? INSTRUCTION_BVH : INSTRUCTION_IMMED;
    uint32_t line = decoder ? find_line(decoder, row[LINE_AT]) : NO_INDEX;
    if (decoder && line == NO_INDEX) {
        part_report(&draft->part, ISSUE_DANGLING_REFERENCE);
    }
    array_push(draft->instructions,
               (struct wave_instruction){(int32_t)(row[TIME_AT] - draft->wave.origin_cycle),
                                         (uint32_t)duration, (uint32_t)row[STALL_AT], line});
    array_push(draft->types, row[TYPE_AT] >= 0 && row[TYPE_AT] <= last_type ? (uint8_t)row[TYPE_AT]
                                                                            : INSTRUCTION_NONE);
}

void draft_read_instructions(struct wave_draft *draft, const struct wave_decoder *decoder) {
    struct json_cursor *cursor = &draft->part.cursor;
    size_t width = decoder ? ROW_WIDTH : LINE_AT;
    for (struct json_level rows = json_enter(cursor, '['); json_step(cursor, &rows);) {
        int64_t row[ROW_WIDTH];
        if (json_take_integers(cursor, row, width) == width) {
            add_instruction(draft, decoder, row);
        } else {
            part_report(&draft->part, ISSUE_MALFORMED_EVENT);
        }
    }
}

void draft_read_timeline(struct wave_draft *draft) {
    struct json_cursor *cursor = &draft->part.cursor;
    for (struct json_level rows = json_enter(cursor, '['); json_step(cursor, &rows);) {
        int64_t row[2];
        if (json_take_integers(cursor, row, 2) == 2 && row[0] >= 0 && row[0] < WAVE_STATE_COUNT &&
            is_length(row[1])) {
            array_push(draft->segments,
                       (struct wave_segment){(enum wave_state)row[0], (uint32_t)row[1]});
        } else {
            part_report(&draft->part, ISSUE_MALFORMED_EVENT);
        }
    }
}

void draft_add_dependency(struct wave_draft *draft, uint32_t wait_line, uint32_t memory_line) {
    uint32_t *known = map_at(&draft->known_dependencies, wait_line, memory_line);
    if (*known == NO_INDEX) {
        *known = 0;
        array_push(draft->dependencies, (struct wave_dependency){wait_line, memory_line});
    }
}

static void read_retired(struct wave_draft *draft, const struct wave_decoder *decoder,
                         uint32_t wait_line) {
    struct json_cursor *cursor = &draft->part.cursor;
    for (struct json_level retired = json_enter(cursor, '['); json_step(cursor, &retired);) {
        int64_t row[2];
        uint32_t line = json_take_integers(cursor, row, 2) ? find_line(decoder, row[0]) : NO_INDEX;
        if (wait_line != NO_INDEX && line != NO_INDEX) {
            draft_add_dependency(draft, wait_line, line);
        } else {
            part_report(&draft->part, ISSUE_MALFORMED_METADATA);
        }
    }
}

// Each record is [wait, [[memory instruction, depth], ...]].
static void read_waits(struct wave_draft *draft, const struct wave_decoder *decoder) {
    struct json_cursor *cursor = &draft->part.cursor;
    for (struct json_level records = json_enter(cursor, '['); json_step(cursor, &records);) {
        struct json_level record = json_enter(cursor, '[');
        if (json_step(cursor, &record)) {
            struct json_value wait = json_take(cursor);
            int64_t id;
            uint32_t line = json_integer(&wait, &id) ? find_line(decoder, id) : NO_INDEX;
            draft->wave.wait_records++;
            while (json_step(cursor, &record)) {
                read_retired(draft, decoder, line);
            }
        }
    }
}

// An object of figures, or in the legacy layout a table that is already text.
static void read_notes(struct wave_draft *draft, const struct json_value *info) {
    if (info->type == JSON_STRING) {
        json_append_text(info, &draft->notes);
    }
    struct json_items members = json_items_of(info);
    while (info->type == JSON_OBJECT && json_items_next(&members)) {
        json_append_text(&members.key, &draft->notes);
        buffer_append(&draft->notes, TEXT(": "));
        json_append_text(&members.value, &draft->notes);
        buffer_append_byte(&draft->notes, '\n');
    }
}

static void read_fact(struct wave_draft *draft, const struct json_level *member) {
    struct json_value value = json_take(&draft->part.cursor);
    int64_t number;
    bool is_number = json_integer(&value, &number) && is_cycle(number);
    if (json_key_is(member, "info")) {
        read_notes(draft, &value);
    } else if (is_number && json_key_is(member, "begin")) {
        draft->wave.begin_cycle = number;
    } else if (is_number && json_key_is(member, "end")) {
        draft->wave.end_cycle = number;
    } else if (is_number && number < NO_INDEX && json_key_is(member, "cu")) {
        draft->wave.unit = (uint32_t)number;
    } else if (is_number && number <= UINT16_MAX && json_key_is(member, "slot")) {
        draft->wave.slot = (uint32_t)number; // the legacy index has only its first digit
    }
}

static void read_wave(struct wave_draft *draft, const struct wave_decoder *decoder) {
    struct json_cursor *cursor = &draft->part.cursor;
    for (struct json_level wave = json_enter(cursor, '{'); json_step(cursor, &wave);) {
        if (json_key_is(&wave, "instructions")) {
            draft_read_instructions(draft, decoder);
        } else if (json_key_is(&wave, "timeline")) {
            draft_read_timeline(draft);
        } else if (json_key_is(&wave, "waitcnt")) {
            read_waits(draft, decoder);
        } else {
            read_fact(draft, &wave);
        }
    }
}

// Where neither the file nor the index gives the wave's times, its instructions do.
static void settle_times(struct wave_draft *draft) {
    struct wave *wave = &draft->wave;
    if (wave->begin_cycle == UNKNOWN) {
        wave->begin_cycle = wave->origin_cycle;
    }
    if (wave->end_cycle < wave->begin_cycle) {
        wave->end_cycle = wave->begin_cycle;
        for (size_t index = 0; index < draft->instructions.count; index++) {
            wave_cost_of(wave, &draft->instructions.items[index], &wave->end_cycle);
        }
    }
}

void draft_decode(struct wave_draft *draft, const struct wave_decoder *decoder) {
    struct json_cursor *cursor = &draft->part.cursor;
    for (struct json_level top = json_enter(cursor, '{');
         part_step_to(&draft->part, &top, "wave");) {
        read_wave(draft, decoder);
    }
    settle_times(draft);
    if (draft->wave.wait_records == 0 && decoder->lines) {
        draft_derive_dependencies(draft, decoder->rules);
    }
}

#define APPEND_ALL(table, added)                                                                   \
    (array_reserve(table, (table).count + (added).count + 1),                                      \
     append_run((table).items, &(table).count, (added).items, (added).count,                       \
                sizeof *(table).items))

static struct wave_run append_run(void *table, size_t *table_count, const void *added, size_t count,
                                  size_t size) {
    if (*table_count + count >= NO_INDEX) {
        scope_stop(STOP_ROW_LIMIT);
    }
    if (count > 0) {
        memcpy((char *)table + *table_count * size, added, count * size);
    }
    *table_count += count;
    return (struct wave_run){(uint32_t)(*table_count - count), (uint32_t)count};
}

void draft_commit(const struct wave_draft *draft, struct capture_reader *reader) {
    struct wave_tables *tables = reader->tables;
    struct wave wave = draft->wave;
    wave.notes = builder_string(reader->builder, text_trim(buffer_text(&draft->notes)));
    wave.instructions = APPEND_ALL(tables->instructions, draft->instructions);
    APPEND_ALL(tables->types, draft->types);
    wave.segments = APPEND_ALL(tables->segments, draft->segments);
    wave.dependencies = APPEND_ALL(tables->dependencies, draft->dependencies);
    array_push(tables->waves, wave);
    reader->dispatch.waves.count++;
}

void draft_free(struct wave_draft *draft) {
    buffer_free(&draft->part.bytes);
    array_free(draft->instructions);
    array_free(draft->types);
    array_free(draft->segments);
    array_free(draft->dependencies);
    map_free(&draft->known_dependencies);
    buffer_free(&draft->notes);
}
