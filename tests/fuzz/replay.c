// Usage: replay FOLDER
// Exercises each file whole, cut at every byte, and with seeded changes. A sanitizer or a crash is
// what fails it. It prints each file's name first, and at the end how many inputs it tried.
#include <stdio.h>

#include "exercise.h"
#include "io/folder.h"
#include "io/stream.h"

enum {
    EXERCISED_CUTS = 64, // at even steps; the others are only read, which is far quicker
    CHANGES = 100,
};

static uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 33;
}

static size_t replay(struct buffer *file) {
    static const char awkward[] = "\0\x7F\x80\xFF\"{}[],-09e\n";
    size_t tried = 0;
    size_t step = file->length / EXERCISED_CUTS + 1;
    for (size_t cut = 0; cut < file->length; cut++, tried++) {
        struct text rest = {file->bytes, file->length - cut};
        if (cut % step == 0) {
            exercise(rest);
        } else {
            exercise_reader(rest);
        }
    }
    uint64_t state = file->length;
    for (int change = 0; change < CHANGES && file->length > 0; change++, tried++) {
        char *byte = &file->bytes[next_random(&state) % file->length];
        char kept = *byte;
        *byte = awkward[next_random(&state) % (sizeof awkward - 1)];
        exercise(buffer_text(file));
        *byte = kept;
    }
    return tried;
}

int main(int count, char **arguments) {
    struct file_list files = {0};
    file_list_add(&files, count > 1 ? arguments[1] : ".");
    size_t tried = 0;
    for (size_t index = 0; index < files.files.count; index++) {
        struct error error;
        struct stream *stream = stream_open(files.files.items[index].path, &error);
        fprintf(stderr, "%s\n", stream ? files.files.items[index].path : error.message);
        if (!stream) {
            return 1;
        }
        struct buffer file = {0};
        stream_read_all(stream, SIZE_MAX, &file);
        tried += replay(&file);
        buffer_free(&file);
        stream_close(stream);
    }
    printf("%zu\n", tried);
    file_list_free(&files);
    return 0;
}
