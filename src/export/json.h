// The strings of an export, as JSON.
#pragma once

#include "export/plan.h"
#include "io/append.h"
#include "table/spelling.h"

static inline void append_quoted(struct buffer *out, struct text text) {
    append_json_string(out, text, true);
}

static inline void append_string(struct buffer *out, const struct export_plan *plan, string_id id) {
    struct text text = plan_text(plan, id);
    if (plan->traits[id] & NEEDS_ESCAPES) {
        append_quoted(out, text);
        return;
    }
    char *at = append_room(out, text.length + 2);
    at[0] = at[text.length + 1] = '"';
    memcpy(at + 1, text.bytes, text.length);
    out->length += text.length + 2;
}
