// The legacy layout has no listing file, and keeps a file only for the last wave of each slot.
// Every wave's file instead holds a copy of the listing and of its whole compute unit, in which
// the earlier waves survive, without their lines.
#include "read/waves/draft.h"

struct stay {
    int64_t begin_cycle, end_cycle;
};

struct slot_reader {
    struct capture_reader *capture;
    struct wave_draft slot; // all of its waves, end to end
    struct wave_draft wave;
    ARRAY(struct stay) stays;
};

// A file's name has the whole of the slot's number, where the index has one digit.
static bool has_file(const struct capture_reader *capture, const struct wave *slot) {
    ARRAY_EACH (const struct listed_wave, listed, capture->listed) {
        const char *mark = strrchr(listed->file->path, '_');
        uint32_t number = listed->wave.slot;
        if (mark && strncmp(mark, "_wv", 3) == 0) {
            capture_parse_place((struct text){mark + 3, strcspn(mark + 3, ".")}, &number);
        }
        if (listed->wave.engine == slot->engine && listed->wave.simd == slot->simd &&
            number == slot->slot) {
            return true;
        }
    }
    return false;
}

// Gives each wave what starts before the next one does.
static void split_slot(struct slot_reader *reader) {
    const struct wave_draft *slot = &reader->slot;
    struct wave_draft *wave = &reader->wave;
    size_t count = reader->stays.count;
    size_t unfiled = count - (count > 0 && has_file(reader->capture, &slot->wave));
    size_t instruction = 0, segment = 0;
    int64_t cycle = count > 0 ? reader->stays.items[0].begin_cycle : 0;
    for (size_t index = 0; index < unfiled; index++) {
        int64_t limit = index + 1 < count ? reader->stays.items[index + 1].begin_cycle : INT64_MAX;
        draft_begin(wave, slot->wave);
        wave->wave.begin_cycle = reader->stays.items[index].begin_cycle;
        wave->wave.end_cycle = reader->stays.items[index].end_cycle;
        for (; instruction < slot->instructions.count &&
               slot->wave.origin_cycle + slot->instructions.items[instruction].start < limit;
             instruction++) {
            array_push(wave->instructions, slot->instructions.items[instruction]);
            array_push(wave->types, slot->types.items[instruction]);
        }
        for (; segment < slot->segments.count && cycle < limit; segment++) {
            cycle += slot->segments.items[segment].cycles;
            if (slot->segments.items[segment].state != WAVE_EMPTY) {
                array_push(wave->segments, slot->segments.items[segment]);
            }
        }
        draft_commit(wave, reader->capture);
    }
}

static void read_stays(struct slot_reader *reader) {
    struct json_cursor *cursor = &reader->slot.part.cursor;
    for (struct json_level rows = json_enter(cursor, '['); json_step(cursor, &rows);) {
        int64_t row[3];
        if (json_take_integers(cursor, row, 3) == 3 && is_cycle(row[1]) && is_cycle(row[2]) &&
            row[1] <= row[2]) {
            array_push(reader->stays, (struct stay){row[1], row[2]});
        } else {
            part_report(&reader->slot.part, ISSUE_MALFORMED_EVENT);
        }
    }
}

// [SIMD, slot, [[id, begin, end], ...], instructions, timeline]
static void read_slot(struct slot_reader *reader, uint32_t engine) {
    struct wave_draft *slot = &reader->slot;
    struct json_cursor *cursor = &slot->part.cursor;
    draft_begin(slot, (struct wave){engine, .unit = NO_INDEX});
    reader->stays.count = 0;
    struct json_level entry = json_enter(cursor, '[');
    for (int place = 0; json_step(cursor, &entry); place++) {
        if (place == 2) {
            read_stays(reader);
        } else if (place == 3) {
            draft_read_instructions(slot, NULL);
        } else if (place == 4) {
            draft_read_timeline(slot);
        } else {
            struct json_value value = json_take(cursor);
            if (place < 2) {
                capture_parse_place(json_source_text(&value),
                                    place == 0 ? &slot->wave.simd : &slot->wave.slot);
            }
        }
    }
    split_slot(reader);
}

static void read_listing(struct capture_reader *capture, struct part *part) {
    for (struct json_level wave = json_enter(&part->cursor, '{');
         part_step_to(part, &wave, "code");) {
        if (capture->dispatch.lines.count == 0) {
            listing_read_rows(capture, part);
        } else {
            json_take(&part->cursor);
        }
    }
}

// The file is read again as a wave, which is when its size and faults are counted.
static bool read_copies(struct slot_reader *reader, const struct listed_wave *listed) {
    struct part *part = &reader->slot.part;
    struct json_cursor *cursor = &part->cursor;
    part_open(part, listed->file, reader->capture->options);
    struct json_cursor trial = *cursor;
    if (json_take(&trial).type != JSON_OBJECT) {
        return false;
    }
    for (struct json_level top = json_enter(cursor, '{'); json_step(cursor, &top);) {
        if (json_key_is(&top, "wave")) {
            read_listing(reader->capture, part);
        } else if (json_key_is(&top, "cu_waves")) {
            for (struct json_level slots = json_enter(cursor, '['); json_step(cursor, &slots);) {
                read_slot(reader, listed->wave.engine);
            }
        } else {
            json_take(cursor);
        }
    }
    part_commit(reader->capture, part);
    return true;
}

// The copies come from the first whole file of each engine.
void legacy_read_copies(struct capture_reader *capture) {
    struct slot_reader reader = {capture};
    uint32_t finished_engine = NO_INDEX;
    ARRAY_EACH (const struct listed_wave, listed, capture->listed) {
        if (listed->wave.engine != finished_engine && read_copies(&reader, listed)) {
            finished_engine = listed->wave.engine;
        }
    }
    draft_free(&reader.slot);
    draft_free(&reader.wave);
}
