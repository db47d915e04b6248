// The CSV file of totals that rocprofv3 writes beside a capture: a listing without its waves.
#include <xxhash.h>

#include "io/csv.h"
#include "read/texts.h"
#include "read/waves/capture.h"

enum stats_column {
    INSTRUCTION,
    HITS,
    LATENCY,
    REQUIRED_COUNT,
    STALL = REQUIRED_COUNT,
    IDLE,
    ADDRESS,
    LOCATION,
};

static const char *const columns[] = {"Instruction", "Hitcount", "Latency", "Stall",
                                      "Idle",        "Vaddr",    "Source"};
static const struct csv_schema schema = {
    .columns = columns, .count = COUNT_OF(columns), .required_count = REQUIRED_COUNT};

// These tell the file even if it has lost a column that is needed.
static const struct csv_schema places = {
    .columns = (const char *const[]){"CodeObj", "Vaddr"}, .count = 2, .required_count = 2};

#define LONGEST_TITLES ((size_t)4 << 10)

struct stats_reader {
    struct capture_reader capture;
    int64_t row_count;
};

static bool recognises(struct text head) {
    // Looking for a header is slow, and most files in a folder are not this one.
    head.length = head.length < LONGEST_TITLES ? head.length : LONGEST_TITLES;
    return HOLDS_ANY(head, "itcount", "ITCOUNT", "Vaddr") && !starts_as_json(head) &&
           (csv_find_delimiter(head, schema) || csv_find_delimiter(head, places));
}

static bool is_unreadable(const struct csv_row *row, enum stats_column column) {
    return csv_count(row->cells[column]) == UNKNOWN &&
           (column < REQUIRED_COUNT || row->cells[column].length > 0);
}

static void read_row(void *context, const struct csv_row *row) {
    struct stats_reader *reader = context;
    struct capture_reader *capture = &reader->capture;
    int64_t id = reader->row_count++;
    if (row->state != CSV_ROW_WHOLE || row->cells[INSTRUCTION].length == 0 ||
        is_unreadable(row, HITS) || is_unreadable(row, LATENCY) || is_unreadable(row, STALL) ||
        is_unreadable(row, IDLE)) {
        builder_report(capture->builder, issue_of_bad_row(row), 1, row->offset);
        return;
    }
    struct wave_line line = {
        .id = id,
        .address = csv_count(row->cells[ADDRESS]),
        .listed = {csv_count(row->cells[HITS]), csv_count(row->cells[LATENCY]),
                   csv_count(row->cells[STALL]), csv_count(row->cells[IDLE])},
    };
    line.text = intern_repaired(capture->builder, row->cells[INSTRUCTION], row->offset);
    line.location = intern_repaired(capture->builder, row->cells[LOCATION], row->offset);
    listing_add(capture, line);
}

// The two files may order their rows differently.
static uint64_t fingerprint(const struct trace *trace, struct wave_run lines) {
    uint64_t sum = 0;
    for (uint32_t index = 0; index < lines.count; index++) {
        const struct wave_line *line = &trace->waves.lines.items[lines.first + index];
        struct text text = trace_text(trace, line->text);
        sum += XXH3_64bits(text.bytes, text.length) *
               ((uint64_t)line->listed.latency_cycles << 24 ^ (uint64_t)line->listed.hits);
    }
    return sum;
}

// Whether it is only the totals of a dispatch in the other trace.
static bool repeats(const struct trace *stats, const struct trace *trace) {
    const struct wave_dispatch *own = &stats->waves.dispatches.items[0];
    ARRAY_EACH (const struct wave_dispatch, other, trace->waves.dispatches) {
        bool may_be_same = other->id == own->id || other->id == UNKNOWN || own->id == UNKNOWN;
        if (own->layout == WAVE_LAYOUT_STATS && other->layout == WAVE_LAYOUT_ROCPROFV3 &&
            may_be_same && other->lines.count == own->lines.count &&
            fingerprint(trace, other->lines) == fingerprint(stats, own->lines)) {
            return true;
        }
    }
    return false;
}

static bool read_stats(const struct reading *reading) {
    char delimiter = csv_find_delimiter(reading->head, schema);
    if (!delimiter) {
        return error_set(reading->refusal, "has the totals of a thread trace, but lacks one of the "
                                           "columns Instruction, Hitcount and Latency.");
    }
    struct stats_reader reader = {{reading->builder, reading->options}};
    struct capture_reader *capture = &reader.capture;
    capture_begin(capture, reading->path, WAVE_LAYOUT_STATS);
    int64_t bytes = csv_read(reading->stream, delimiter, schema, read_row, &reader);
    builder_source(reading->builder)->bytes = bytes;
    bool has_lines = capture->dispatch.lines.count > 0;
    if (has_lines) {
        sources_read(capture);
    } else if (reader.row_count == 0) {
        error_set(reading->refusal,
                  "lists no instruction, so no wave ran on the traced compute unit; try another "
                  "--att-target-cu or a wider --att-shader-engine-mask.");
    } else {
        error_set(reading->refusal, "has the totals of a thread trace, but no row with an "
                                    "instruction and whole numbers for its hits and cycles.");
    }
    capture_end(capture, has_lines);
    return has_lines;
}

const struct format wave_stats_format = {.name = "AMD thread trace (totals)",
                                         .recognises = recognises,
                                         .read = read_stats,
                                         .repeats = repeats};
