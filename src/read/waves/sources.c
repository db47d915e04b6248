// The text of the kernel's source files: the capture's own snapshots, or else files under the
// folder that the user gave. A path that a trace names is never opened as it stands.
#include <limits.h>

#include "io/decompress.h"
#include "io/folder.h"
#include "read/texts.h"
#include "read/waves/capture.h"

#define MAX_SOURCE_BYTES ((size_t)4 << 20)

// Takes the stream over, which may be NULL. Returns NO_INDEX unless it is text of a sensible size.
static string_id read_text(struct capture_reader *reader, struct stream *stream) {
    struct buffer bytes = {0};
    string_id text = NO_INDEX;
    stream = stream ? stream_decompress(stream) : NULL;
    if (stream && stream_read_all(stream, MAX_SOURCE_BYTES, &bytes) &&
        stream_fault(stream) == STREAM_SOUND && !memchr(bytes.bytes, '\0', bytes.length)) {
        text = intern_repaired_quietly(reader->builder, buffer_text(&bytes));
    }
    stream_close(stream);
    buffer_free(&bytes);
    return text;
}

// Appends the path without empty components, and with "." and ".." resolved. Each is led by "/".
static void append_normal_path(struct buffer *normal, struct text path) {
    while (path.length > 0) {
        struct text component = take_until(&path, '/');
        if (text_is(component, "..")) {
            while (normal->length > 0 && normal->bytes[--normal->length] != '/') {
            }
        } else if (component.length > 0 && !text_is(component, ".")) {
            buffer_append_byte(normal, '/');
            buffer_append(normal, component);
        }
    }
}

struct snapshots {
    struct strings paths;  // in their normal form
    ARRAY(string_id) copy; // the file's name for each of them
};

// The tree has a level for each component of a path.
static void collect_snapshots(struct capture_reader *reader, const struct json_value *tree,
                              struct buffer *path, struct snapshots *snapshots) {
    size_t length = path->length;
    for (struct json_items items = json_items_of(tree);
         tree->type == JSON_OBJECT && json_items_next(&items);) {
        path->length = length;
        buffer_append_byte(path, '/');
        json_append_text(&items.key, path);
        if (items.value.type == JSON_STRING) {
            struct buffer normal = {0};
            append_normal_path(&normal, buffer_text(path));
            string_id id = strings_intern(&snapshots->paths, buffer_text(&normal));
            array_extend(snapshots->copy, id + 1, EMPTY_STRING);
            snapshots->copy.items[id] = capture_string(reader, &items.value);
        } else {
            collect_snapshots(reader, &items.value, path, snapshots);
        }
    }
}

static struct snapshots read_snapshots(struct capture_reader *reader) {
    struct snapshots snapshots = {0};
    const struct capture_file *file = capture_find(reader, TEXT("snapshots.json"));
    if (file) {
        struct part part = {0};
        struct buffer path = {0};
        part_open(&part, file, reader->options);
        struct json_value tree = json_take(&part.cursor);
        collect_snapshots(reader, &tree, &path, &snapshots);
        part_close(reader, &part);
    }
    return snapshots;
}

static string_id find_snapshot(struct capture_reader *reader, const struct snapshots *snapshots,
                               struct text normal) {
    string_id id = strings_find(&snapshots->paths, normal);
    if (id >= snapshots->copy.count) {
        return NO_INDEX;
    }
    bool is_unsafe;
    const struct capture_file *copy = capture_find_named(
        reader, builder_text(reader->builder, snapshots->copy.items[id]), &is_unsafe);
    return copy ? read_text(reader, capture_file_open(copy)) : NO_INDEX;
}

// The sources were somewhere else when they were compiled, so the longest ending that fits is used.
static string_id find_under_root(struct capture_reader *reader, struct text normal) {
    const char *root = reader->options->source_root;
    string_id text = NO_INDEX;
    for (size_t start = 0; start < normal.length && text == NO_INDEX; start++) {
        if (normal.bytes[start] == '/' && normal.length - start < PATH_MAX) {
            struct error unused;
            struct buffer path = {0};
            buffer_append(&path, text_of(root));
            buffer_append(&path, text_from(normal, start));
            if (path_is_file_within(path.bytes, root)) {
                text = read_text(reader, stream_open(path.bytes, &unused));
            }
        }
    }
    return text;
}

void sources_read(struct capture_reader *reader) {
    const struct wave_dispatch *dispatch = &reader->dispatch;
    struct snapshots snapshots = read_snapshots(reader);
    struct buffer normal = {0};
    // Only rocprofv3 takes snapshots, so from the others nothing is missing unless it was asked
    // for.
    bool is_expected = dispatch->layout == WAVE_LAYOUT_ROCPROFV3 || reader->options->source_root;
    for (uint32_t index = 0; index < dispatch->files.count; index++) {
        struct wave_source_file *file = &reader->tables->files.items[index];
        normal.length = 0;
        append_normal_path(&normal, builder_text(reader->builder, file->path));
        file->text = find_snapshot(reader, &snapshots, buffer_text(&normal));
        if (file->text == NO_INDEX && reader->options->source_root) {
            file->text = find_under_root(reader, buffer_text(&normal));
        }
        if (file->text == NO_INDEX && is_expected) {
            health_add(
                builder_health(reader->builder), ISSUE_MISSING_WAVE_PART,
                (struct issue_tally){.count = 1, .file = file->path, .first_offset = UNKNOWN});
        }
    }
}
