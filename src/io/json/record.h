// A record is one JSON object of a long series. Scanning it checks all of it, and picks out the
// members that a schema names.
#pragma once

#include "io/json/scan.h"

#define JSON_MAX_FIELDS 64
#define JSON_MAX_RECORD_BYTES ((size_t)256 << 20)

// Field 0 stands for the record itself as a parent, and for any member that the schema omits.
#define JSON_OTHER_FIELD 0

#define JSON_FIELD_BIT(field) ((uint64_t)1 << (field))

struct json_field {
    const char *key;
    unsigned parent; // a top-level field whose value is an object, or 0
};

struct json_schema {
    const struct json_field *fields;
    unsigned count;
};

struct json_record {
    uint64_t present; // a bit a field; 0 for an empty object
    struct json_value values[JSON_MAX_FIELDS];
    const char *end;
    bool is_repaired; // `repairs` is set only if so
    uint32_t repairs[JSON_REPAIR_COUNT];
};

enum json_status {
    JSON_COMPLETE,
    JSON_INCOMPLETE, // the input ends inside it
    JSON_MALFORMED,
    JSON_OVERSIZED, // too long or too deep, and sound until then
};

static inline bool json_has(const struct json_record *record, unsigned field) {
    return record->present >> field & 1;
}

// Whether the record has the field, with a value other than null.
static inline bool json_is_given(const struct json_record *record, unsigned field) {
    return json_has(record, field) && record->values[field].type != JSON_NULL;
}

// A value of type JSON_ABSENT, with no text, if the record lacks the field.
static inline const struct json_value *json_get(const struct json_record *record, unsigned field) {
    static const struct json_value absent = {.bytes = ""};
    return json_has(record, field) ? &record->values[field] : &absent;
}

unsigned json_schema_find(const struct json_schema *schema, unsigned parent, struct text key);
bool json_schema_is_parent(const struct json_schema *schema, unsigned field);

// The input starts at the record's opening brace.
enum json_status json_scan_record(const struct json_schema *schema, struct text input,
                                  bool is_final, struct json_record *record);

// Scans the value of a member, given the input after its colon, into field 0.
enum json_status json_scan_member_value(struct text input, bool is_final,
                                        struct json_record *record);

void json_record_set_repairs(struct json_record *record, const struct json_scanner *scanner);
