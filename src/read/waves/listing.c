// The listing: the kernel's instructions, where each came from, and the profiler's own totals.
#include "base/decimal.h"
#include "read/waves/assembly.h"
#include "read/waves/capture.h"

// Places in a row. The older layouts end with two totals, or with none.
enum {
    TEXT_AT,
    CLASS_AT,
    ID_AT,
    LOCATION_AT,
    ADDRESS_AT = 5,
    HITS_AT,
    LATENCY_AT,
    STALL_AT,
    IDLE_AT,
    ROW_WIDTH,
    OLDER_CLASS_OF_LABELS = 100,
};

static bool take_last_number(struct text *frame, int64_t *number) {
    const char *colon = text_find_last(*frame, ':');
    bool is_number =
        colon && decimal_parse_integer(text_between(colon + 1, text_end(*frame)), number);
    frame->length = is_number ? (size_t)(colon - frame->bytes) : frame->length;
    return is_number;
}

// "inner.h:7 -> kernel.hip:40", or in the older layouts "kernel.hip:40:12".
static void locate(struct capture_reader *reader, struct wave_line *line) {
    struct text frame = builder_text(reader->builder, line->location);
    const char *arrow = text_find(frame, TEXT(" -> "));
    frame = text_trim(arrow ? text_between(frame.bytes, arrow) : frame);
    frame.length -= text_ends_with(frame, TEXT(":"));
    int64_t number, before_column;
    if (!take_last_number(&frame, &number)) {
        return;
    }
    number = take_last_number(&frame, &before_column) ? before_column : number;
    if (frame.length == 0 || number < 0 || number >= NO_INDEX) {
        return;
    }
    string_id path = builder_string(reader->builder, frame);
    uint32_t *file = map_at(&reader->file_of_path, path, 0);
    if (*file == NO_INDEX) {
        *file = reader->dispatch.files.count++;
        array_push(reader->tables->files, (struct wave_source_file){path, NO_INDEX});
    }
    line->file = *file;
    line->file_line = (uint32_t)number;
}

// A function's row has its readable name where an instruction's has a location.
static void name_kernel(struct capture_reader *reader, const struct wave_line *line) {
    struct text text = text_trim(builder_text(reader->builder, line->text));
    if (line->role == LINE_FUNCTION) {
        reader->dispatch.kernel =
            line->location ? line->location
                           : builder_string(reader->builder, text_trim(text_from(text, 1)));
    } else if (line->role == LINE_LABEL && reader->dispatch.lines.count == 0) {
        const char *colon = text_find(text, TEXT(":"));
        reader->dispatch.kernel =
            builder_string(reader->builder, colon ? text_between(text.bytes, colon) : text);
    }
}

void listing_add(struct capture_reader *reader, struct wave_line line) {
    assembly_classify(builder_text(reader->builder, line.text), &line);
    if (reader->dispatch.kernel == EMPTY_STRING) {
        name_kernel(reader, &line);
    }
    line.file = NO_INDEX;
    line.location = line.role == LINE_FUNCTION ? EMPTY_STRING : line.location;
    locate(reader, &line);
    *map_at(&reader->line_of_id, (uint64_t)line.id, 0) = reader->dispatch.lines.count++;
    array_push(reader->tables->lines, line);
}

void listing_read_rows(struct capture_reader *reader, struct part *part) {
    bool is_current = reader->dispatch.layout == WAVE_LAYOUT_ROCPROFV3;
    struct json_level rows = json_enter(&part->cursor, '[');
    for (int64_t position = 0; json_step(&part->cursor, &rows); position++) {
        struct json_value row[ROW_WIDTH];
        json_take_row(&part->cursor, row, ROW_WIDTH);
        struct wave_line line = {
            .id = is_current ? json_count(row[ID_AT]) : position,
            .text = capture_string(reader, &row[TEXT_AT]),
            .location = capture_string(reader, &row[LOCATION_AT]),
            .address = is_current ? json_count(row[ADDRESS_AT]) : UNKNOWN,
            .role = json_count(row[CLASS_AT]) == OLDER_CLASS_OF_LABELS ? LINE_LABEL : LINE_PLAIN,
            .listed = {json_count(row[HITS_AT]), json_count(row[LATENCY_AT]),
                       is_current ? json_count(row[STALL_AT]) : UNKNOWN,
                       is_current ? json_count(row[IDLE_AT]) : UNKNOWN},
        };
        if (row[TEXT_AT].type == JSON_STRING && line.id != UNKNOWN) {
            listing_add(reader, line);
        } else {
            part_report(part, ISSUE_MALFORMED_EVENT);
        }
    }
}

void listing_read(struct capture_reader *reader) {
    const struct capture_file *file = capture_find(reader, TEXT("code.json"));
    if (!file) {
        builder_report(reader->builder, ISSUE_MISSING_WAVE_PART, 1, UNKNOWN);
        return;
    }
    struct part part = {0};
    part_open(&part, file, reader->options);
    for (struct json_level top = json_enter(&part.cursor, '{');
         part_step_to(&part, &top, "code");) {
        listing_read_rows(reader, &part);
    }
    part_close(reader, &part);
}

static bool differs(int64_t listed, int64_t computed) {
    return listed != UNKNOWN && listed != computed;
}

void listing_check_totals(struct capture_reader *reader) {
    const struct wave_tables *tables = reader->tables;
    const struct wave_dispatch *dispatch = &reader->dispatch;
    struct wave_cost *sums = memory_allocate(dispatch->lines.count, sizeof *sums);
    for (uint32_t index = 0; index < dispatch->waves.count; index++) {
        const struct wave *wave = &tables->waves.items[index];
        const struct wave_instruction *run = WAVE_ITEMS(tables->instructions, wave->instructions);
        int64_t busy_until = wave->begin_cycle;
        for (uint32_t at = 0; at < wave->instructions.count; at++) {
            struct wave_cost cost = wave_cost_of(wave, &run[at], &busy_until);
            if (run[at].line != NO_INDEX) {
                wave_cost_add(&sums[run[at].line], cost);
            }
        }
    }
    int64_t count = 0;
    for (uint32_t index = 0; index < dispatch->lines.count && dispatch->waves.count > 0; index++) {
        struct wave_cost listed = tables->lines.items[index].listed;
        count += differs(listed.hits, sums[index].hits) ||
                 differs(listed.latency_cycles, sums[index].latency_cycles) ||
                 differs(listed.stall_cycles, sums[index].stall_cycles) ||
                 differs(listed.idle_cycles, sums[index].idle_cycles);
    }
    builder_report(reader->builder, ISSUE_WAVE_TOTALS_DIFFER, count, UNKNOWN);
}
