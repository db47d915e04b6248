#include "io/json/parser.h"

// How much must be in view to tell a key of the envelope, or a record from a further document.
enum {
    KEY_LOOKAHEAD = 64,
    RECORD_LOOKAHEAD = 64 << 10,
};

#define BYTE_ORDER_MARK TEXT("\xEF\xBB\xBF")

// One call's input. Each `parse_` function moves `at` on or changes the parser's place, or
// returns false to wait for more input.
struct parse_pass {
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

static int64_t offset_of(const struct parse_pass *pass) {
    return pass->start_offset + (pass->at - pass->start);
}

static struct text unread(const struct parse_pass *pass) {
    return text_between(pass->at, pass->end);
}

static bool must_wait_for(const struct parse_pass *pass, size_t length) {
    return !pass->is_final && unread(pass).length < length;
}

static void count_fault(struct parse_pass *pass, enum json_fault fault) {
    json_faults_add(&pass->parser->faults, fault, 1, offset_of(pass));
}

static void count_repairs(struct parse_pass *pass) {
    for (int repair = 0; pass->record.is_repaired && repair < JSON_REPAIR_COUNT; repair++) {
        json_faults_add(&pass->parser->faults, (enum json_fault)repair,
                        pass->record.repairs[repair], offset_of(pass));
    }
}

static bool enter(struct parse_pass *pass, enum json_place place, size_t skipped) {
    pass->parser->place = place;
    pass->parser->needs_comma = false;
    pass->at += skipped;
    return true;
}

// Gives up on what starts here. If the file ended inside it, what follows decides what to call it.
static bool enter_damage(struct parse_pass *pass, enum json_status status, enum json_fault fault) {
    if (pass->parser->is_guessing || (status == JSON_INCOMPLETE && !pass->is_final)) {
        return false;
    }
    if (status == JSON_INCOMPLETE) {
        pass->parser->cut_offset = offset_of(pass);
    } else {
        count_fault(pass, status == JSON_OVERSIZED ? JSON_OVERSIZED_RECORD : fault);
    }
    pass->parser->previous_byte = *pass->at;
    return enter(pass, JSON_IN_DAMAGE, 1);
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

static bool parse_comma(struct parse_pass *pass) {
    if (!pass->parser->needs_comma) {
        count_fault(pass, JSON_MISPLACED_COMMA);
    }
    return enter(pass, pass->parser->place, 1);
}

// Counts what was wrong with the record or member just scanned, and moves past it.
static bool accept_scanned(struct parse_pass *pass) {
    struct json_parser *parser = pass->parser;
    if (parser->needs_comma) {
        count_fault(pass, JSON_MISPLACED_COMMA);
    }
    count_repairs(pass);
    parser->needs_comma = parser->layout == JSON_DOCUMENT;
    pass->at = pass->record.end;
    return true;
}

static bool parse_record(struct parse_pass *pass) {
    struct json_parser *parser = pass->parser;
    enum json_status status = scan_record(parser, unread(pass), pass->is_final, &pass->record);
    if (status != JSON_COMPLETE) {
        return enter_damage(pass, status, JSON_MALFORMED_RECORD);
    }
    if (is_record(parser->format, &pass->record)) {
        parser->format->decode(parser->batch, &pass->record, offset_of(pass));
        parser->has_records = true;
    } else if (pass->record.present) { // some producers pad the array with {}
        return enter_damage(pass, JSON_MALFORMED, JSON_MALFORMED_RECORD);
    }
    return accept_scanned(pass);
}

static bool parse_in_records(struct parse_pass *pass) {
    struct json_parser *parser = pass->parser;
    if (*pass->at == '{') {
        return parse_record(pass);
    }
    if (*pass->at == ',') {
        return parse_comma(pass);
    }
    if (*pass->at != ']' || parser->layout == JSON_LINES || parser->is_guessing) {
        return enter_damage(pass, JSON_MALFORMED, JSON_MALFORMED_RECORD);
    }
    enter(pass, parser->is_inside_envelope ? JSON_IN_ENVELOPE : JSON_AFTER_DOCUMENT, 1);
    parser->needs_comma = true;
    return true;
}

static bool parse_member(struct parse_pass *pass) {
    struct json_parser *parser = pass->parser;
    struct json_scanner scanner = {.at = pass->at, .end = pass->end};
    struct json_value key;
    if (!json_scan_key(&scanner, &key) || json_peek(&scanner) < 0) {
        return enter_damage(pass, scanner.reached_end ? JSON_INCOMPLETE : JSON_MALFORMED,
                            JSON_MALFORMED_ENVELOPE);
    }
    if (*scanner.at == '[' && text_is(json_source_text(&key), parser->format->envelope_keys[0])) {
        if (parser->needs_comma) {
            count_fault(pass, JSON_MISPLACED_COMMA);
        }
        return enter(pass, JSON_IN_RECORDS, (size_t)(scanner.at + 1 - pass->at));
    }
    enum json_status status =
        json_scan_member_value(text_between(scanner.at, pass->end), pass->is_final, &pass->record);
    if (status != JSON_COMPLETE) {
        return enter_damage(pass, status, JSON_MALFORMED_ENVELOPE);
    }
    parser->format->envelope_member(parser->context, json_source_text(&key),
                                    &pass->record.values[JSON_OTHER_FIELD], offset_of(pass));
    return accept_scanned(pass);
}

static bool parse_in_envelope(struct parse_pass *pass) {
    if (*pass->at == ',') {
        return parse_comma(pass);
    }
    if (*pass->at != '}') {
        return parse_member(pass);
    }
    if (!pass->parser->needs_comma) {
        count_fault(pass, JSON_MISPLACED_COMMA);
    }
    pass->parser->is_inside_envelope = false;
    return enter(pass, JSON_AFTER_DOCUMENT, 1);
}

static bool parse_before_document(struct parse_pass *pass) {
    if (must_wait_for(pass, BYTE_ORDER_MARK.length)) {
        return false;
    }
    if (text_starts_with(unread(pass), BYTE_ORDER_MARK)) {
        return enter(pass, JSON_BEFORE_DOCUMENT, BYTE_ORDER_MARK.length);
    }
    if (pass->parser->layout == JSON_LINES) {
        return enter(pass, JSON_IN_RECORDS, 0);
    }
    if (*pass->at != '{' && *pass->at != '[') {
        return enter_damage(pass, JSON_MALFORMED, JSON_MALFORMED_ENVELOPE);
    }
    pass->parser->is_inside_envelope = *pass->at == '{';
    return enter(pass, *pass->at == '{' ? JSON_IN_ENVELOPE : JSON_IN_RECORDS, 1);
}

static bool starts_document(struct parse_pass *pass) {
    if (*pass->at != '{') {
        return *pass->at == '[';
    }
    const struct json_series_format *format = pass->parser->format;
    struct text view = unread(pass);
    view.length = view.length < RECORD_LOOKAHEAD ? view.length : RECORD_LOOKAHEAD;
    return json_scan_record(&format->schema, view, true, &pass->record) != JSON_COMPLETE ||
           !is_record(format, &pass->record);
}

static bool parse_after_document(struct parse_pass *pass) {
    struct json_parser *parser = pass->parser;
    if (must_wait_for(pass, RECORD_LOOKAHEAD)) {
        return false;
    }
    count_fault(pass, JSON_TRAILING_DATA);
    if (!starts_document(pass)) {
        parser->previous_byte = '\0';
        return enter(pass, JSON_IN_DAMAGE, 0);
    }
    parser->format->commit(parser->context, parser->batch);
    parser->format->clear(parser->batch);
    parser->format->next_document(parser->context);
    return enter(pass, JSON_BEFORE_DOCUMENT, 0);
}

static bool starts_envelope_key(const struct parse_pass *pass) {
    struct text name = text_from(unread(pass), 1);
    for (const char *const *key = pass->parser->format->envelope_keys; *key; key++) {
        if (text_starts_with(name, text_of(*key)) &&
            text_starts_with(text_from(name, strlen(*key)), TEXT("\""))) {
            return true;
        }
    }
    return false;
}

static bool leave_damage(struct parse_pass *pass, enum json_place place) {
    struct json_parser *parser = pass->parser;
    if (parser->cut_offset >= 0) {
        json_faults_add(&parser->faults, JSON_MALFORMED_RECORD, 1, parser->cut_offset);
        parser->cut_offset = -1;
    }
    parser->is_inside_envelope |= place == JSON_IN_ENVELOPE;
    return enter(pass, place, 0);
}

// Looks at each byte for the start of a whole record, or of a key that the envelope should have.
static bool parse_in_damage(struct parse_pass *pass) {
    struct json_parser *parser = pass->parser;
    if (*pass->at == '{') {
        enum json_status status = scan_record(parser, unread(pass), pass->is_final, &pass->record);
        if (status == JSON_INCOMPLETE && !pass->is_final) {
            return false;
        }
        if (status == JSON_COMPLETE && is_record(parser->format, &pass->record)) {
            return leave_damage(pass, JSON_IN_RECORDS);
        }
        bool is_in_record_position = parser->previous_byte == ',' || parser->previous_byte == '\n';
        if (status == JSON_MALFORMED && is_in_record_position) {
            count_fault(pass, JSON_MALFORMED_RECORD);
        } else if (status == JSON_OVERSIZED && is_in_record_position) {
            count_fault(pass, JSON_OVERSIZED_RECORD);
        } else if (status == JSON_INCOMPLETE && is_in_record_position && parser->cut_offset < 0) {
            parser->cut_offset = offset_of(pass);
        }
    } else if (*pass->at == '"' && parser->layout == JSON_DOCUMENT) {
        if (must_wait_for(pass, KEY_LOOKAHEAD)) {
            return false;
        }
        if (starts_envelope_key(pass)) {
            return leave_damage(pass, JSON_IN_ENVELOPE);
        }
    }
    if (!json_is_space(*pass->at) || (*pass->at == '\n' && parser->layout == JSON_LINES)) {
        parser->previous_byte = *pass->at;
    }
    pass->at++;
    return true;
}

static bool parse_next(struct parse_pass *pass) {
    enum json_place place = pass->parser->place;
    if (place != JSON_IN_DAMAGE) {
        pass->at = json_skip_space(pass->at, pass->end);
    }
    if (pass->at == pass->end) {
        return false;
    }
    switch (place) {
    case JSON_IN_RECORDS:
        return parse_in_records(pass);
    case JSON_BEFORE_DOCUMENT:
        return parse_before_document(pass);
    case JSON_IN_ENVELOPE:
        return parse_in_envelope(pass);
    case JSON_AFTER_DOCUMENT:
        return parse_after_document(pass);
    default:
        return parse_in_damage(pass);
    }
}

// A bare array may lack its closing bracket, since writers stream it. An envelope may not.
static void check_ending(struct parse_pass *pass) {
    struct json_parser *parser = pass->parser;
    bool may_have_closed = parser->place == JSON_IN_DAMAGE && parser->previous_byte == '}';
    if (parser->cut_offset >= 0) {
        json_faults_add(&parser->faults, JSON_TRUNCATED, 1, parser->cut_offset);
    } else if (parser->is_inside_envelope && !may_have_closed) {
        count_fault(pass, JSON_TRUNCATED);
    }
}

size_t json_parser_run(struct json_parser *parser, struct text input, int64_t offset,
                       bool is_final) {
    struct parse_pass pass = {.parser = parser,
                              .start = input.bytes,
                              .at = input.bytes,
                              .end = text_end(input),
                              .start_offset = offset,
                              .is_final = is_final};
    while (parse_next(&pass)) {
    }
    if (is_final) {
        check_ending(&pass);
    }
    return (size_t)(pass.at - pass.start);
}
