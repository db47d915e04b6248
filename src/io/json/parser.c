#include "io/json/parser.h"

// How much must be in view to tell a key of the envelope, or a record from a further document.
enum {
    KEY_LOOKAHEAD = 64,
    RECORD_LOOKAHEAD = 64 << 10,
};

#define BYTE_ORDER_MARK TEXT("\xEF\xBB\xBF")

// One call's input. Each `parse_` function moves `at` on or changes the parser's place, or
// returns false to wait for more input.
struct feed {
    struct json_parser *parser;
    const char *start, *at, *end;
    int64_t start_offset;
    bool is_final;
    struct json_record record;
};

void json_faults_add(struct json_faults *faults, enum json_fault fault, uint64_t count,
                     int64_t offset) {
    if (count > 0 && faults->count[fault] == 0) {
        faults->first_offset[fault] = offset;
    }
    faults->count[fault] += count;
}

static int64_t offset_of(const struct feed *feed) {
    return feed->start_offset + (feed->at - feed->start);
}

static struct text unread(const struct feed *feed) {
    return text_between(feed->at, feed->end);
}

static bool must_wait_for(const struct feed *feed, size_t length) {
    return !feed->is_final && unread(feed).length < length;
}

static void count_fault(struct feed *feed, enum json_fault fault) {
    json_faults_add(&feed->parser->faults, fault, 1, offset_of(feed));
}

static void count_repairs(struct feed *feed) {
    for (int repair = 0; feed->record.is_repaired && repair < JSON_REPAIR_COUNT; repair++) {
        json_faults_add(&feed->parser->faults, (enum json_fault)repair,
                        feed->record.repairs[repair], offset_of(feed));
    }
}

static bool enter(struct feed *feed, enum json_place place, size_t skipped) {
    feed->parser->place = place;
    feed->parser->needs_comma = false;
    feed->at += skipped;
    return true;
}

// Gives up on what starts here. If the file ended inside it, what follows decides what to call it.
static bool enter_damage(struct feed *feed, enum json_status status, enum json_fault fault) {
    if (feed->parser->is_guessing || (status == JSON_INCOMPLETE && !feed->is_final)) {
        return false;
    }
    if (status == JSON_INCOMPLETE) {
        feed->parser->cut_offset = offset_of(feed);
    } else {
        count_fault(feed, status == JSON_OVERSIZED ? JSON_OVERSIZED_RECORD : fault);
    }
    feed->parser->previous_byte = *feed->at;
    return enter(feed, JSON_IN_DAMAGE, 1);
}

static enum json_status scan_record(struct json_parser *parser, struct text input, bool is_final,
                                    struct json_record *record) {
    if (parser->shapes && json_shapes_scan(parser->shapes, input, record)) {
        return JSON_COMPLETE;
    }
    enum json_status status = json_scan_record(&parser->format->schema, input, is_final, record);
    bool joins_lines = parser->format->keeps_to_lines && status == JSON_COMPLETE &&
                       record->is_repaired &&
                       memchr(input.bytes, '\n', (size_t)(record->end - input.bytes));
    return joins_lines ? JSON_MALFORMED : status;
}

static bool is_record(const struct json_series_format *format, const struct json_record *record) {
    return record->present & format->required_fields;
}

bool json_parser_sees_record(struct json_parser *parser, struct text input) {
    struct json_record record;
    return scan_record(parser, input, false, &record) == JSON_COMPLETE &&
           is_record(parser->format, &record);
}

static bool parse_comma(struct feed *feed) {
    if (!feed->parser->needs_comma) {
        count_fault(feed, JSON_MISPLACED_COMMA);
    }
    return enter(feed, feed->parser->place, 1);
}

// Counts what was wrong with the record or member just scanned, and moves past it.
static bool accept_scanned(struct feed *feed) {
    struct json_parser *parser = feed->parser;
    if (parser->needs_comma) {
        count_fault(feed, JSON_MISPLACED_COMMA);
    }
    count_repairs(feed);
    parser->needs_comma = parser->layout == JSON_DOCUMENT;
    feed->at = feed->record.end;
    return true;
}

static bool parse_record(struct feed *feed) {
    struct json_parser *parser = feed->parser;
    enum json_status status = scan_record(parser, unread(feed), feed->is_final, &feed->record);
    if (status != JSON_COMPLETE) {
        return enter_damage(feed, status, JSON_MALFORMED_RECORD);
    }
    if (is_record(parser->format, &feed->record)) {
        parser->format->decode(parser->batch, &feed->record, offset_of(feed));
        parser->has_records = true;
    } else if (feed->record.present) { // some producers pad the array with {}
        return enter_damage(feed, JSON_MALFORMED, JSON_MALFORMED_RECORD);
    }
    return accept_scanned(feed);
}

static bool parse_in_records(struct feed *feed) {
    struct json_parser *parser = feed->parser;
    if (*feed->at == '{') {
        return parse_record(feed);
    }
    if (*feed->at == ',') {
        return parse_comma(feed);
    }
    if (*feed->at != ']' || parser->layout == JSON_LINES || parser->is_guessing) {
        return enter_damage(feed, JSON_MALFORMED, JSON_MALFORMED_RECORD);
    }
    enter(feed, parser->is_inside_envelope ? JSON_IN_ENVELOPE : JSON_AFTER_DOCUMENT, 1);
    parser->needs_comma = true;
    return true;
}

static bool parse_member(struct feed *feed) {
    struct json_parser *parser = feed->parser;
    struct json_scanner scanner = {.at = feed->at, .end = feed->end};
    struct json_value key;
    if (!json_scan_key(&scanner, &key) || json_peek(&scanner) < 0) {
        return enter_damage(feed, scanner.reached_end ? JSON_INCOMPLETE : JSON_MALFORMED,
                            JSON_MALFORMED_ENVELOPE);
    }
    if (*scanner.at == '[' && text_is(json_source_text(&key), parser->format->envelope_keys[0])) {
        if (parser->needs_comma) {
            count_fault(feed, JSON_MISPLACED_COMMA);
        }
        return enter(feed, JSON_IN_RECORDS, (size_t)(scanner.at + 1 - feed->at));
    }
    enum json_status status =
        json_scan_member_value(text_between(scanner.at, feed->end), feed->is_final, &feed->record);
    if (status != JSON_COMPLETE) {
        return enter_damage(feed, status, JSON_MALFORMED_ENVELOPE);
    }
    parser->format->envelope_member(parser->context, json_source_text(&key),
                                    &feed->record.values[JSON_OTHER_FIELD], offset_of(feed));
    return accept_scanned(feed);
}

static bool parse_in_envelope(struct feed *feed) {
    if (*feed->at == ',') {
        return parse_comma(feed);
    }
    if (*feed->at != '}') {
        return parse_member(feed);
    }
    if (!feed->parser->needs_comma) {
        count_fault(feed, JSON_MISPLACED_COMMA);
    }
    feed->parser->is_inside_envelope = false;
    return enter(feed, JSON_AFTER_DOCUMENT, 1);
}

static bool parse_before_document(struct feed *feed) {
    if (must_wait_for(feed, BYTE_ORDER_MARK.length)) {
        return false;
    }
    if (text_starts_with(unread(feed), BYTE_ORDER_MARK)) {
        return enter(feed, JSON_BEFORE_DOCUMENT, BYTE_ORDER_MARK.length);
    }
    if (feed->parser->layout == JSON_LINES) {
        return enter(feed, JSON_IN_RECORDS, 0);
    }
    if (*feed->at != '{' && *feed->at != '[') {
        return enter_damage(feed, JSON_MALFORMED, JSON_MALFORMED_ENVELOPE);
    }
    feed->parser->is_inside_envelope = *feed->at == '{';
    return enter(feed, *feed->at == '{' ? JSON_IN_ENVELOPE : JSON_IN_RECORDS, 1);
}

static bool starts_document(struct feed *feed) {
    if (*feed->at != '{') {
        return *feed->at == '[';
    }
    const struct json_series_format *format = feed->parser->format;
    struct text view = unread(feed);
    view.length = view.length < RECORD_LOOKAHEAD ? view.length : RECORD_LOOKAHEAD;
    return json_scan_record(&format->schema, view, true, &feed->record) != JSON_COMPLETE ||
           !is_record(format, &feed->record);
}

static bool parse_after_document(struct feed *feed) {
    struct json_parser *parser = feed->parser;
    if (must_wait_for(feed, RECORD_LOOKAHEAD)) {
        return false;
    }
    count_fault(feed, JSON_TRAILING_DATA);
    if (!starts_document(feed)) {
        parser->previous_byte = '\0';
        return enter(feed, JSON_IN_DAMAGE, 0);
    }
    parser->format->commit(parser->context, parser->batch);
    parser->format->clear(parser->batch);
    parser->format->next_document(parser->context);
    return enter(feed, JSON_BEFORE_DOCUMENT, 0);
}

static bool starts_envelope_key(const struct feed *feed) {
    struct text name = text_from(unread(feed), 1);
    for (const char *const *key = feed->parser->format->envelope_keys; *key; key++) {
        if (text_starts_with(name, text_of(*key)) &&
            text_starts_with(text_from(name, strlen(*key)), TEXT("\""))) {
            return true;
        }
    }
    return false;
}

static bool leave_damage(struct feed *feed, enum json_place place) {
    struct json_parser *parser = feed->parser;
    if (parser->cut_offset >= 0) {
        json_faults_add(&parser->faults, JSON_MALFORMED_RECORD, 1, parser->cut_offset);
        parser->cut_offset = -1;
    }
    parser->is_inside_envelope |= place == JSON_IN_ENVELOPE;
    return enter(feed, place, 0);
}

// Looks at each byte for the start of a whole record, or of a key that the envelope should have.
static bool parse_in_damage(struct feed *feed) {
    struct json_parser *parser = feed->parser;
    if (*feed->at == '{') {
        enum json_status status = scan_record(parser, unread(feed), feed->is_final, &feed->record);
        if (status == JSON_INCOMPLETE && !feed->is_final) {
            return false;
        }
        if (status == JSON_COMPLETE && is_record(parser->format, &feed->record)) {
            return leave_damage(feed, JSON_IN_RECORDS);
        }
        bool is_in_record_position = parser->previous_byte == ',' || parser->previous_byte == '\n';
        if (status == JSON_MALFORMED && is_in_record_position) {
            count_fault(feed, JSON_MALFORMED_RECORD);
        } else if (status == JSON_OVERSIZED && is_in_record_position) {
            count_fault(feed, JSON_OVERSIZED_RECORD);
        } else if (status == JSON_INCOMPLETE && is_in_record_position && parser->cut_offset < 0) {
            parser->cut_offset = offset_of(feed);
        }
    } else if (*feed->at == '"' && parser->layout == JSON_DOCUMENT) {
        if (must_wait_for(feed, KEY_LOOKAHEAD)) {
            return false;
        }
        if (starts_envelope_key(feed)) {
            return leave_damage(feed, JSON_IN_ENVELOPE);
        }
    }
    if (!json_is_space(*feed->at) || (*feed->at == '\n' && parser->layout == JSON_LINES)) {
        parser->previous_byte = *feed->at;
    }
    feed->at++;
    return true;
}

static bool parse_next(struct feed *feed) {
    enum json_place place = feed->parser->place;
    if (place != JSON_IN_DAMAGE) {
        feed->at = json_skip_space(feed->at, feed->end);
    }
    if (feed->at == feed->end) {
        return false;
    }
    switch (place) {
    case JSON_IN_RECORDS:
        return parse_in_records(feed);
    case JSON_BEFORE_DOCUMENT:
        return parse_before_document(feed);
    case JSON_IN_ENVELOPE:
        return parse_in_envelope(feed);
    case JSON_AFTER_DOCUMENT:
        return parse_after_document(feed);
    default:
        return parse_in_damage(feed);
    }
}

// A bare array may lack its closing bracket, since writers stream it. An envelope may not.
static void check_ending(struct feed *feed) {
    struct json_parser *parser = feed->parser;
    bool may_have_closed = parser->place == JSON_IN_DAMAGE && parser->previous_byte == '}';
    if (parser->cut_offset >= 0) {
        json_faults_add(&parser->faults, JSON_TRUNCATED, 1, parser->cut_offset);
    } else if (parser->is_inside_envelope && !may_have_closed) {
        count_fault(feed, JSON_TRUNCATED);
    }
}

size_t json_parser_feed(struct json_parser *parser, struct text input, int64_t offset,
                        bool is_final) {
    struct feed feed = {.parser = parser,
                        .start = input.bytes,
                        .at = input.bytes,
                        .end = text_end(input),
                        .start_offset = offset,
                        .is_final = is_final};
    while (parse_next(&feed)) {
    }
    if (is_final) {
        check_ending(&feed);
    }
    return (size_t)(feed.at - feed.start);
}
