// The fast twin of json_scan_record.
//
// A producer prints its records from a handful of format strings, so the text between one value
// and the next (comma, indentation, key and colon) repeats exactly. The scanner learns those
// stretches as a tree of steps:
//
//     {"ph": --+-- , "cat": --- , "name": --- ...
//              +-- , "id": ---- , "pid": ---- ...
//
// One vector comparison then checks a stretch, names the field and finds its value, and one more
// finds the value's end. No state about quotes outlives a record, so broken JSON cannot derail it:
// on anything unusual it gives up, and the caller asks the plain scanner.
#pragma once

#include "io/json/record.h"

struct json_shapes;

// Returns NULL if this processor has no vector scanner. Use one from one thread at a time.
struct json_shapes *json_shapes_create(const struct json_schema *schema);

// The input starts at an opening brace, and CHUNK_PADDING zero bytes follow it. If this succeeds,
// the record is what json_scan_record would give.
bool json_shapes_scan(struct json_shapes *shapes, struct text input, struct json_record *record);
