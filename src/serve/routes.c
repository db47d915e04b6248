#include "serve/routes.h"

#include "base/decimal.h"
#include "viewer_page.h"

enum {
    STATUS_OK = 200,
    STATUS_NOT_FOUND = 404,
    STATUS_GONE = 410,
};

struct reply reply_refusal(unsigned status, const char *reason) {
    struct reply reply = {.status = status, .type = "text/plain; charset=utf-8"};
    buffer_append(&reply.body, text_of(reason));
    return reply;
}

static void write_summary(const struct served_site *site, struct buffer *out) {
    struct serving server = {.edition = site->refresh(site->context),
                             .is_following = site->is_following};
    payload_write_overview(site->edition(site->context, server.edition), &server, out);
}

static bool find_tile(const struct tile_series *series, struct text name, struct buffer *packed) {
    size_t length = strlen(series->name);
    int64_t tile;
    if (!text_starts_with(name, text_of(series->name)) || name.bytes[length] != '.' ||
        !decimal_parse_integer(text_from(name, length + 1), &tile) ||
        (uint64_t)tile >= series_tile_count(series)) {
        return false;
    }
    *packed = series_pack_tile(series, (size_t)tile).packed;
    return true;
}

static bool find_block(const struct payload *payload, const char *name,
                       struct parameters parameters, struct buffer *packed) {
    for (size_t index = 0; index < payload->series.count; index++) {
        if (find_tile(&payload->series.items[index], text_of(name), packed)) {
            return true;
        }
    }
    for (size_t index = 0; index < payload->blocks.count; index++) {
        if (strcmp(payload->blocks.items[index].name, name) == 0) {
            *packed = payload->blocks.items[index].packed;
            return true;
        }
    }
    struct buffer answer = {0};
    bool is_answered = lookup_answer(payload, name, parameters, &answer);
    if (is_answered) {
        *packed = block_pack(name, &answer).packed;
    }
    return is_answered;
}

// The path is "EDITION/BLOCK".
static struct reply route_to_block(const struct served_site *site, const char *path,
                                   struct parameters parameters) {
    const char *slash = strchr(path, '/');
    int64_t number;
    if (slash && decimal_parse_integer(text_between(path, slash), &number)) {
        const struct payload *payload = site->edition(site->context, number);
        if (!payload) {
            return reply_refusal(STATUS_GONE,
                                 "The trace has grown since this page read it. Reload the page.");
        }
        struct reply reply = {.status = STATUS_OK, .type = "application/octet-stream"};
        if (find_block(payload, slash + 1, parameters, &reply.body)) {
            return reply;
        }
    }
    return reply_refusal(STATUS_NOT_FOUND, "weft serves nothing at this address.");
}

struct reply route(const struct served_site *site, const char *path, struct parameters parameters) {
    if (strcmp(path, "summary") == 0) {
        struct reply reply = {.status = STATUS_OK, .type = "application/json"};
        write_summary(site, &reply.body);
        return reply;
    }
    if (path[0]) {
        return route_to_block(site, path, parameters);
    }
    struct reply reply = {.status = STATUS_OK, .type = "text/html; charset=utf-8"};
    buffer_append(&reply.body, text_of(viewer_page_served_opening));
    write_summary(site, &reply.body);
    buffer_append(&reply.body, text_of(viewer_page_program));
    buffer_append(&reply.body, text_of(viewer_page_closing));
    return reply;
}
