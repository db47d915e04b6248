// Finds and opens the files of one capture.
#include "io/decompress.h"
#include "io/folder.h"
#include "read/texts.h"
#include "read/waves/capture.h"

struct capture_file *capture_find(struct capture_reader *reader, struct text name) {
    if (!reader->files) {
        return NULL;
    }
    struct buffer path = {0};
    buffer_append(&path, buffer_text(&reader->folder));
    buffer_append(&path, name);
    struct capture_file *file = capture_files_find(reader->files, buffer_text(&path));
    if (file) {
        file->is_used = true;
    }
    return file;
}

static bool climbs(struct text name) {
    return STARTS_WITH_ANY(name, "/", "../") || HOLDS_ANY(name, "/../", "..\\");
}

struct capture_file *capture_find_named(struct capture_reader *reader, struct text name,
                                        bool *is_unsafe) {
    name = text_from(name, text_starts_with(name, TEXT("./")) ? 2 : 0);
    struct capture_file *file = climbs(name) ? NULL : capture_find(reader, name);
    const char *folder = reader->folder.length > 0 ? reader->folder.bytes : ".";
    *is_unsafe =
        climbs(name) || (file && !file->is_member && !path_is_file_within(file->path, folder));
    builder_report(reader->builder, ISSUE_UNSAFE_PATH, *is_unsafe, UNKNOWN);
    return *is_unsafe ? NULL : file;
}

// Returns what went wrong, or ISSUE_COUNT. A cut is left for the JSON scanner to find.
static enum issue read_part(struct part *part, struct stream *stream) {
    if (part->file->is_oversized || !stream_read_all(stream, MAX_PART_BYTES, &part->bytes)) {
        return ISSUE_PART_LIMIT;
    }
    enum stream_fault fault = stream_fault(stream);
    bool is_all_usable =
        fault == STREAM_SOUND || fault == STREAM_CUT || fault == STREAM_TRAILING_DATA;
    return is_all_usable ? ISSUE_COUNT : issue_of_stream_fault(fault);
}

void part_open(struct part *part, const struct capture_file *file,
               const struct read_options *options) {
    struct stream *stream = capture_file_open(file);
    stream = stream ? stream_decompress(stream) : NULL;
    part->file = file;
    part->health = (struct health){0};
    part->bytes.length = 0;
    enum issue issue = stream ? read_part(part, stream) : ISSUE_UNREADABLE_FILE;
    if (issue != ISSUE_COUNT) {
        health_add(&part->health, issue,
                   (struct issue_tally){.count = 1, .file = 0, .first_offset = UNKNOWN});
        part->bytes.length = issue == ISSUE_CORRUPT_DATA ? part->bytes.length : 0;
    }
    stream_close(stream);
    memset(buffer_reserve(&part->bytes, JSON_CURSOR_PADDING), 0, JSON_CURSOR_PADDING);
    part->cursor = json_cursor_open((struct text){part->bytes.bytes, part->bytes.length},
                                    options->scanning.is_plain);
    struct json_cursor start = part->cursor;
    int first = json_peek(&start.scanner);
    if (first >= 0 && first != '{' && json_take(&start).type != JSON_NULL) {
        part_report(part, ISSUE_UNREADABLE_FILE);
    }
}

bool part_step_to(struct part *part, struct json_level *object, const char *key) {
    while (json_step(&part->cursor, object)) {
        if (json_key_is(object, key)) {
            return true;
        }
        json_take(&part->cursor);
    }
    return false;
}

// Damage ends a file, and is counted once for all that it spoils.
void part_report(struct part *part, enum issue issue) {
    health_add(&part->health, issue,
               (struct issue_tally){.count = !part->cursor.has_failed,
                                    .file = EMPTY_STRING,
                                    .first_offset = json_cursor_offset(&part->cursor)});
}

void part_finish(struct part *part) {
    part->faults = json_cursor_faults(&part->cursor);
    part->length = part->bytes.length;
}

void part_commit(struct capture_reader *reader, const struct part *part) {
    struct source *source = builder_source(reader->builder);
    // Issues name the file, and not the folder that is their source.
    string_id folder = source->path;
    source->path = intern_repaired_quietly(reader->builder, text_of(part->file->path));
    health_merge(builder_health(reader->builder), &part->health, source->path);
    report_json_faults(reader->builder, &part->faults);
    source->path = folder;
    source->bytes += (int64_t)part->length;
}

void part_close(struct capture_reader *reader, struct part *part) {
    part_finish(part);
    part_commit(reader, part);
    buffer_free(&part->bytes);
}

string_id capture_string(struct capture_reader *reader, const struct json_value *value) {
    return value->type == JSON_STRING
               ? builder_string(reader->builder, json_text(value, &reader->scratch))
               : EMPTY_STRING;
}

bool capture_parse_place(struct text text, uint32_t *place) {
    int64_t number = parse_count(text);
    bool is_place = number != UNKNOWN && number <= UINT16_MAX;
    *place = is_place ? (uint32_t)number : 0;
    return is_place;
}
