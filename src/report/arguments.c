// The series "arguments", whose tiles match those of "events". The values of each key form a
// column, because neighbours under one key are alike and so pack well. A tile has its own strings.
#include <inttypes.h>

#include "base/map.h"
#include "base/units.h"
#include "report/payload.h"

#define LONGEST_VALUE 100000 // bytes

// A key with one type of value.
struct argument_field {
    string_id key;
    enum argument_type type;
    integer_array values;
};

struct argument_tile {
    const struct trace *trace;
    struct strings strings;
    struct map string_numbers; // spares hashing a long text each time that it is used
    struct map field_numbers;
    ARRAY(struct argument_field) fields;
    integer_array field_of_argument;
};

static string_id intern_beginning(struct strings *strings, struct text text) {
    size_t length = LONGEST_VALUE;
    while ((text.bytes[length] & 0xC0) == 0x80) { // in the middle of a character
        length--;
    }
    struct buffer beginning = {0};
    buffer_append(&beginning, (struct text){text.bytes, length});
    buffer_printf(&beginning, "… (%s more, which weft dump shows)",
                  units_bytes((int64_t)(text.length - length)).text);
    return strings_intern(strings, buffer_text(&beginning));
}

static string_id tile_string(struct argument_tile *tile, string_id id) {
    uint32_t *number = map_at(&tile->string_numbers, id, 0);
    if (*number == NO_INDEX) {
        struct text text = trace_text(tile->trace, id);
        *number = text.length > LONGEST_VALUE ? intern_beginning(&tile->strings, text)
                                              : strings_intern(&tile->strings, text);
    }
    return *number;
}

static void add_value(struct argument_tile *tile, string_id key, enum argument_type type,
                      int64_t value) {
    uint32_t field = map_intern(&tile->field_numbers, key, type, tile->fields.count);
    array_extend(tile->fields, field + 1,
                 (struct argument_field){.key = tile_string(tile, key), .type = type});
    array_push(tile->field_of_argument, field);
    array_push(tile->fields.items[field].values, value);
}

static void add_argument(struct argument_tile *tile, const struct argument *argument) {
    int64_t value = argument->value;
    if (argument->type != ARGUMENT_INTEGER) {
        add_value(tile, argument->key, argument->type, tile_string(tile, (string_id)value));
    } else if (value >= -COLUMNS_EXACT_LIMIT && value <= COLUMNS_EXACT_LIMIT) {
        add_value(tile, argument->key, ARGUMENT_INTEGER, value);
    } else {
        // A double would round it, so it travels as its digits.
        add_value(tile, argument->key, ARGUMENT_LITERAL,
                  strings_intern(&tile->strings, text_printf("%" PRId64, value)));
    }
}

static struct argument_list item_arguments(const struct trace *trace, uint32_t item) {
    return trace_arguments(trace, item < trace->spans.count ? trace_span_argument_list(trace, item)
                                                            : item_instant(trace, item)->arguments);
}

// Async lanes share a band, so each event has to say which one it came from.
static string_id item_async_id(const struct trace *trace, uint32_t item) {
    uint32_t index = item < trace->spans.count ? trace_span_track(trace, item)
                                               : item_instant(trace, item)->track;
    const struct track *track = &trace->tracks.items[index];
    return track->kind == TRACK_ASYNC ? track->id : EMPTY_STRING;
}

static void finish_tile(struct argument_tile *tile, struct buffer *block) {
    columns_write_integers(block, "field", tile->field_of_argument.items,
                           tile->field_of_argument.count);
    struct records fields = {.prefix = "field.", .fields = "key type"};
    for (size_t index = 0; index < tile->fields.count; index++) {
        struct argument_field *field = &tile->fields.items[index];
        columns_write_integers(block, text_printf("values.%zu", index).bytes, field->values.items,
                               field->values.count);
        RECORDS_ADD(&fields, field->key, field->type);
    }
    records_finish(&fields, block);
    columns_write_strings(block, "strings", &tile->strings);
}

static void write_tile(const void *context, size_t first, size_t end, struct buffer *block) {
    const struct payload *payload = context;
    struct argument_tile tile = {.trace = payload->trace};
    struct records events = {.fields = "count async_id"};
    for (size_t event = first; event < end; event++) {
        uint32_t item = payload->layout->item_of_event[event];
        struct argument_list list = item_arguments(tile.trace, item);
        for (size_t index = 0; index < list.count; index++) {
            add_argument(&tile, &list.items[index]);
        }
        RECORDS_ADD(&events, (int64_t)list.count,
                    tile_string(&tile, item_async_id(tile.trace, item)));
    }
    records_finish(&events, block);
    finish_tile(&tile, block);
}

void payload_write_arguments(struct payload *payload) {
    payload_add_series(payload, "arguments", payload->layout->event_count, write_tile, payload);
}
