// The plain JSON scanner: for any processor, and tolerant of what profilers really write.
//
// Faults that leave the structure clear (bad bytes and escapes, bare words, stray commas) are
// accepted and counted. A stray quote does not leave it clear, so a caller scans with each quote
// rule in turn, strictest first; valid JSON is therefore always read as valid JSON.
//
// A scan that would need a byte beyond `end` fails with `reached_end` set. Nothing else depends on
// where the input was cut, which is what lets a file be scanned in chunks.
#pragma once

#include "io/json/value.h"

#define JSON_MAX_DEPTH 256

enum json_fault {
    // Repairs, counted once a value:
    JSON_INVALID_UTF8,
    JSON_INVALID_ESCAPE,
    JSON_UNESCAPED_QUOTE,
    JSON_CONTROL_CHARACTER,
    JSON_NON_FINITE_NUMBER,
    JSON_UNQUOTED_VALUE,
    JSON_MISPLACED_COMMA,
    JSON_REPAIR_COUNT,
    // Faults of a whole file:
    JSON_MALFORMED_RECORD = JSON_REPAIR_COUNT,
    JSON_MALFORMED_ENVELOPE,
    JSON_OVERSIZED_RECORD,
    JSON_TRAILING_DATA,
    JSON_TRUNCATED,
    JSON_FAULT_COUNT,
};

// Which quote ends a string.
enum json_quote_rule {
    JSON_QUOTES_STRICT,   // the first that is not escaped
    JSON_QUOTES_BALANCED, // the first that JSON follows, once inner quotes and brackets pair up
    JSON_QUOTES_ANY,      // the first that JSON follows
    JSON_QUOTE_RULE_COUNT,
};

struct json_scanner {
    const char *at, *end;
    bool is_final; // no more input will come after `end`
    bool reached_end, is_too_deep;
    enum json_quote_rule quote_rule;
    unsigned depth;
    uint32_t repairs[JSON_REPAIR_COUNT];
};

static inline bool json_is_space(char byte) {
    return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r';
}

static inline const char *json_skip_space(const char *at, const char *end) {
    while (at < end && json_is_space(*at)) {
        at++;
    }
    return at;
}

// Moves to the next byte that is not white space and returns it; at the end, returns -1.
int json_peek(struct json_scanner *scanner);

// `closer` ends the object or array that the value is in.
bool json_scan_value(struct json_scanner *scanner, char closer, struct json_value *value);

// Scans a key and its colon.
bool json_scan_key(struct json_scanner *scanner, struct json_value *key);

enum json_next {
    JSON_NEXT_ITEM,
    JSON_NEXT_CLOSED,
    JSON_NEXT_FAILED,
};

// Inside an object or array: moves to its next key or element, or past its closer.
enum json_next json_scan_next(struct json_scanner *scanner, char closer, bool is_first);

// Walks an object or array that has been scanned before. Any other value has no items.
struct json_items {
    struct json_scanner scanner;
    char closer;
    bool is_first;
    struct json_value key, value; // of the current item; an array's have no key
};

struct json_items json_items_of(const struct json_value *container);
bool json_items_next(struct json_items *items);

// The member with that key, or a value of type JSON_ABSENT.
struct json_value json_member(const struct json_value *object, const char *key);
