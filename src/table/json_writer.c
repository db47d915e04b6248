#include "table/json_writer.h"

#include "io/append.h"
#include "table/spelling.h"

static void append_key(const struct json_writer *json, const char *key) {
    struct buffer renamed = {0};
    if (json->duration_unit == UNIT_INSTRUCTIONS) {
        units_append_key(&renamed, key, json->duration_unit);
    }
    append_json_string(json->out, renamed.length > 0 ? buffer_text(&renamed) : text_of(key),
                       json->keeps_markup);
    buffer_free(&renamed);
}

static void start_line(struct json_writer *json) {
    buffer_printf(json->out, "\n%*s", (int)(2 * json->depth), "");
}

static void start_item(struct json_writer *json, const char *key) {
    bool is_spaced = json->indented_levels > 0;
    if (json->has_items) {
        buffer_append_byte(json->out, ',');
    }
    if (json->depth > 0 && json->depth <= json->indented_levels) {
        start_line(json);
    } else if (json->has_items && is_spaced) {
        buffer_append_byte(json->out, ' ');
    }
    if (key) {
        append_key(json, key);
        buffer_append(json->out, is_spaced ? TEXT(": ") : TEXT(":"));
    }
    json->has_items = json->depth > 0;
}

static void open_container(struct json_writer *json, const char *key, char opener) {
    start_item(json, key);
    buffer_append_byte(json->out, opener);
    json->depth++;
    json->has_items = false;
}

static void close_container(struct json_writer *json, char closer) {
    bool had_lines = json->has_items && json->depth <= json->indented_levels;
    json->depth--;
    if (had_lines) {
        start_line(json);
    }
    buffer_append_byte(json->out, closer);
    if (json->depth == 0 && json->indented_levels > 0) {
        buffer_append_byte(json->out, '\n');
    }
    json->has_items = json->depth > 0;
}

void json_open_object(struct json_writer *json, const char *key) {
    open_container(json, key, '{');
}

void json_close_object(struct json_writer *json) {
    close_container(json, '}');
}

void json_open_array(struct json_writer *json, const char *key) {
    open_container(json, key, '[');
}

void json_close_array(struct json_writer *json) {
    close_container(json, ']');
}

void json_write_literal(struct json_writer *json, const char *key, const char *literal) {
    start_item(json, key);
    buffer_append(json->out, text_of(literal));
}

void json_write_cell(struct json_writer *json, const char *key, struct cell cell) {
    start_item(json, key);
    if (cell.type == CELL_TEXT) {
        append_json_string(json->out, cell_text(cell), json->keeps_markup);
    } else if (cell.type == CELL_REAL && isfinite(cell.real)) {
        append_general(json->out, cell.real);
    } else {
        cell_append_json(json->out,
                         cell.type == CELL_INTEGER ? cell_of_figure(cell.integer) : cell);
    }
    buffer_append(json->out, TEXT("")); // which puts a NUL after the bytes
}
