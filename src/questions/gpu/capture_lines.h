// A capture's integrity, as the Zig library "tracy" prints it.
#pragma once

#include "model/capture.h"
#include "table/fields.h"

// One to three lines.
void capture_write_text(struct buffer *out, const struct capture *capture);

// The member `capture_integrity` of an object that is open.
void capture_write_json(struct fields *fields, const struct capture *capture);
