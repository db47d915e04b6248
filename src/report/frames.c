// The section "frames": the figures of `weft frames`, and every frame as columns.
#include "questions/frames/tables.h"

#include "report/payload.h"

enum {
    MOST_REASONS = 20000
};

static void write_column(struct json_writer *json, const struct frames *frames, const char *key,
                         size_t offset) {
    json_open_array(json, key);
    for (size_t index = 0; index < frames->rows.count; index++) {
        json_write_integer(json, NULL,
                           *(const int64_t *)((const char *)&frames->rows.items[index] + offset));
    }
    json_close_array(json);
}

static void write_columns(struct json_writer *json, const struct frames *frames) {
    json_open_object(json, "columns");
    write_column(json, frames, "frame", offsetof(struct frame_row, number));
    write_column(json, frames, "start_ns", offsetof(struct frame_row, start_ns));
    write_column(json, frames, "core_ns", offsetof(struct frame_row, core_ns));
    write_column(json, frames, "work_ns", offsetof(struct frame_row, work_ns));
    write_column(json, frames, "gap_ns", offsetof(struct frame_row, gap_ns));
    json_open_array(json, "verdict");
    for (size_t index = 0; index < frames->rows.count; index++) {
        json_write_string(json, NULL, verdict_name(frames->rows.items[index].verdict));
    }
    json_close_array(json);
    json_close_object(json);
}

// By position. The page can say the other verdicts' reasons itself.
static void write_reasons(struct json_writer *json, const struct frames *frames) {
    struct buffer reason = {0};
    json_open_array(json, "reasons");
    for (size_t index = 0, written = 0; index < frames->rows.count && written < MOST_REASONS;
         index++) {
        const struct frame_row *row = &frames->rows.items[index];
        if (verdict_is_bad(row->verdict)) {
            reason.length = 0;
            frame_describe_verdict(frames, row, &reason);
            json_open_array(json, NULL);
            json_write_integer(json, NULL, (int64_t)index);
            json_write_text(json, NULL, buffer_text(&reason));
            json_close_array(json);
            written++;
        }
    }
    json_close_array(json);
    buffer_free(&reason);
}

void payload_write_frames(struct payload *payload) {
    struct buffer text = {0};
    struct json_writer json = section_begin(&text);
    frames_write_figures_json(&json, payload->frames);
    write_columns(&json, payload->frames);
    write_reasons(&json, payload->frames);
    section_finish(payload, "frames", &json);
}
