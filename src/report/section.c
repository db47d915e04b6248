// Sections: small whole-trace answers, as JSON in a block of their own.
#include "report/payload.h"

struct json_writer section_begin(struct buffer *text) {
    struct json_writer json = {text, .keeps_markup = true};
    json_open_object(&json, NULL);
    return json;
}

void section_finish(struct payload *payload, const char *name, struct json_writer *json) {
    json_close_object(json);
    struct strings strings = {0};
    strings_intern(&strings, buffer_text(json->out));
    struct buffer block = {0};
    columns_write_strings(&block, "json", &strings);
    block_write(&payload->blocks, name, &block);
    strings_free(&strings);
    buffer_free(json->out);
}

void section_write_event(const struct payload *payload, struct json_writer *json, const char *key,
                         uint32_t span) {
    int64_t event = payload_event(payload, span);
    bool is_drawn = event >= 0 && !trace_span_has_own_clock(payload->trace, span);
    json_write_integer(json, key, is_drawn ? event : UNKNOWN);
}
