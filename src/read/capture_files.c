#include "read/capture_files.h"

#include "io/folder.h"
#include "read/texts.h"

static struct text without_compression(struct text path) {
    return without_suffix(path, text_ends_with(path, TEXT(".gz")) ? TEXT(".gz") : TEXT(".zst"));
}

static void hold(struct capture_file *file, struct stream *member) {
    struct buffer bytes = {0};
    bool is_whole = stream_read_all(member, MAX_PART_BYTES, &bytes);
    capture_file_release(file);
    file->is_member = true;
    file->held_length = is_whole ? bytes.length : 0;
    file->held = memory_resize(bytes.bytes, file->held_length + 1, 1);
    file->held_fault = stream_fault(member);
    file->is_oversized = !is_whole;
}

// Of two members with one name, the later counts, as it would when the archive is unpacked.
void capture_files_add(struct capture_files *files, const char *path, struct stream *member) {
    string_id key = strings_intern(&files->keys, without_compression(text_of(path)));
    if (key > files->files.count) {
        array_push(files->files,
                   (struct capture_file){arena_copy(&files->paths, text_of(path)).bytes});
    }
    if (member) {
        hold(&files->files.items[key - 1], member);
    }
}

struct capture_file *capture_files_find(const struct capture_files *files, struct text path) {
    string_id key = strings_find(&files->keys, without_compression(path));
    return key == NO_INDEX || key == EMPTY_STRING ? NULL : &files->files.items[key - 1];
}

bool capture_file_is_named(const struct capture_file *file, const char *name) {
    return text_is(without_compression(text_of(path_base_name(file->path))), name);
}

struct stream *capture_file_open(const struct capture_file *file) {
    if (!file->is_member) {
        struct error unused;
        return stream_open(file->path, &unused);
    }
    struct stream *stream =
        stream_from_memory((struct text){file->held ? file->held : "", file->held_length});
    stream->fault = file->held_fault;
    return stream;
}

void capture_file_release(struct capture_file *file) {
    memory_free(file->held);
    file->held = NULL;
    file->held_length = 0;
}

void capture_files_free(struct capture_files *files) {
    for (size_t index = 0; index < files->files.count; index++) {
        capture_file_release(&files->files.items[index]);
    }
    array_free(files->files);
    strings_free(&files->keys);
    arena_free(&files->paths);
}
