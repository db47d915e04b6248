#include "read/reader.h"

#include "io/json/number.h"
#include "read/vocabulary/inference.h"
#include "read/vocabulary/vocabulary.h"

void report_json_faults(struct builder *builder, const struct json_faults *faults) {
    static const enum issue issues[JSON_FAULT_COUNT] = {
        [JSON_INVALID_UTF8] = ISSUE_INVALID_UTF8,
        [JSON_INVALID_ESCAPE] = ISSUE_INVALID_ESCAPE,
        [JSON_UNESCAPED_QUOTE] = ISSUE_UNESCAPED_QUOTE,
        [JSON_CONTROL_CHARACTER] = ISSUE_CONTROL_CHARACTER,
        [JSON_NON_FINITE_NUMBER] = ISSUE_NON_FINITE_NUMBER,
        [JSON_UNQUOTED_VALUE] = ISSUE_UNQUOTED_VALUE,
        [JSON_MISPLACED_COMMA] = ISSUE_MISPLACED_COMMA,
        [JSON_MALFORMED_RECORD] = ISSUE_MALFORMED_EVENT,
        [JSON_MALFORMED_ENVELOPE] = ISSUE_MALFORMED_METADATA,
        [JSON_OVERSIZED_RECORD] = ISSUE_EVENT_LIMIT,
        [JSON_TRAILING_DATA] = ISSUE_TRAILING_DATA,
        [JSON_TRUNCATED] = ISSUE_TRUNCATED_FILE,
    };
    for (int fault = 0; fault < JSON_FAULT_COUNT; fault++) {
        builder_report(builder, issues[fault], (int64_t)faults->count[fault],
                       faults->first_offset[fault]);
    }
}

enum issue issue_of_stream_fault(enum stream_fault fault) {
    static const enum issue issues[] = {[STREAM_CUT] = ISSUE_TRUNCATED_FILE,
                                        [STREAM_CORRUPT] = ISSUE_CORRUPT_DATA,
                                        [STREAM_TRAILING_DATA] = ISSUE_TRAILING_DATA,
                                        [STREAM_READ_FAILED] = ISSUE_UNREADABLE_FILE,
                                        [STREAM_OVEREXPANDED] = ISSUE_EXPANSION_LIMIT};
    return issues[fault];
}

enum issue issue_of_bad_row(const struct csv_row *row) {
    static const enum issue issues[] = {[CSV_ROW_WHOLE] = ISSUE_MALFORMED_EVENT,
                                        [CSV_ROW_RAGGED] = ISSUE_MALFORMED_EVENT,
                                        [CSV_ROW_CUT] = ISSUE_TRUNCATED_FILE,
                                        [CSV_ROW_ENDLESS] = ISSUE_ROW_LIMIT};
    return issues[row->state];
}

const struct issue_type *gravest_loss(const struct health *health) {
    return health_level(health) == LEVEL_COMPLETE ? NULL : health_issue_at(health, 0).type;
}

void reading_begin_source(const struct reading *reading, const struct format *format) {
    builder_begin_source(reading->builder, reading->path, format->name);
    builder_source(reading->builder)->is_build_unit = format->is_build_unit;
    builder_source(reading->builder)->has_toolkit_phases = format->has_toolkit_phases;
}

uint32_t event_label(struct builder *builder, struct label label) {
    struct text name = builder_text(builder, label.name);
    label.name = name.length > 0 ? label.name : builder_string(builder, TEXT(NO_NAME));
    uint32_t index = builder_label(builder, label);
    int64_t step;
    // XLA's steps all have the user's name, so their numbers are in their categories.
    struct text category = builder_text(builder, label.category);
    name = text_starts_with(category, TEXT(STEP_PREFIX)) ? category : name;
    if (span_kind_side(label.kind) == SIDE_HOST && text_starts_with(name, TEXT(STEP_PREFIX)) &&
        decimal_parse_integer(text_from(name, strlen(STEP_PREFIX)), &step)) {
        builder_mark_step(builder, index, step);
    } else if (span_kind_side(label.kind) == SIDE_HOST && vocabulary_names_batch(name)) {
        builder_mark_step(builder, index, UNKNOWN);
    }
    return index;
}

void reading_report(const struct reading *reading, enum issue issue, int64_t count,
                    int64_t offset) {
    health_add(builder_health(reading->builder), issue,
               (struct issue_tally){.count = count, .file = reading->path, .first_offset = offset});
}

struct buffer reading_take_all(const struct reading *reading) {
    struct buffer whole = {0};
    stream_read_all(reading->stream, SIZE_MAX, &whole);
    return whole;
}

void reading_take_json(const struct reading *reading, struct stream *stream,
                       enum json_layout layout, const struct json_series_format *format,
                       void *context) {
    struct json_faults faults;
    int64_t bytes =
        json_series_read(stream, layout, format, context, reading->options->scanning, &faults);
    builder_source(reading->builder)->bytes = bytes;
    report_json_faults(reading->builder, &faults);
}

static inline bool key_is(struct text key, const char *name) {
    return key.length > 0 && key.bytes[0] == name[0] && text_is(key, name);
}

static bool is_in_wanted_set(const struct argument_choice *choice, struct text key) {
    bool is_found = false;
    for (enum collective_key kept = 0; choice->keeps_collectives && kept < COLLECTIVE_KEY_COUNT;
         kept++) {
        is_found |= key_is(key, collective_key_name(kept));
    }
    for (enum wait_key kept = 0; choice->keeps_waits && kept < WAIT_KEY_COUNT; kept++) {
        is_found |= key_is(key, wait_key_name(kept));
    }
    for (enum operator_key kept = 0; choice->keeps_operators && kept < OPERATOR_KEY_COUNT; kept++) {
        is_found |= key_is(key, operator_key_name(kept));
    }
    return is_found;
}

bool argument_is_wanted(const struct argument_choice *choice, struct text key) {
    if (choice->keeps_all || choice->keeps_secrets || is_in_wanted_set(choice, key)) {
        return true;
    }
    // Only the name of an entry tells whether its value is a secret.
    struct text parent;
    return choice->key && (text_is(key, choice->key) ||
                           (secret_entry_part(text_of(choice->key), &parent) == ENTRY_VALUE &&
                            secret_entry_part(key, &parent) == ENTRY_NAME));
}

void reading_add_argument(const struct reading *reading, const char *key, enum argument_type type,
                          int64_t value) {
    if (value != (type == ARGUMENT_INTEGER ? UNKNOWN : EMPTY_STRING) &&
        reading_wants(reading, key)) {
        string_id name = builder_string(reading->builder, text_of(key));
        builder_add_argument(reading->builder,
                             (struct argument){.key = name, .type = type, .value = value});
    }
}

int64_t json_count(struct json_value value) {
    int64_t count;
    return json_integer(&value, &count) && count >= 0 ? count : UNKNOWN;
}

int64_t csv_count(struct text cell) {
    int64_t count;
    return csv_integer(cell, &count) == CSV_NUMBER_EXACT && count >= 0 ? count : UNKNOWN;
}
