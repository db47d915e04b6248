#include "write/export/pieces.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/parallel.h"

enum {
    PIECE_ITEMS = 4096
};

// Workers would otherwise share the cache lines of their buffers' lengths.
struct padded_piece {
    struct piece piece;
    char padding[64];
};

struct writing {
    FILE *file;
    size_t count;
    item_writer *write_item;
    const void *context;
    struct padded_piece *pieces; // by worker
    pthread_mutex_t lock;
    pthread_cond_t turned;
    size_t turn;
    atomic_bool has_failed;
};

static void flush(FILE *file, struct buffer *buffer) {
    fwrite(buffer_text(buffer).bytes, 1, buffer->length, file);
    buffer->length = 0;
}

static void write_piece(void *context, size_t index, unsigned worker) {
    struct writing *writing = context;
    struct piece *piece = &writing->pieces[worker].piece;
    size_t first = index * PIECE_ITEMS;
    size_t end = writing->count - first < PIECE_ITEMS ? writing->count : first + PIECE_ITEMS;
    for (size_t item = writing->has_failed ? end : first; item < end; item++) {
        writing->write_item(writing->context, item, piece);
    }
    pthread_mutex_lock(&writing->lock);
    while (writing->turn != index) {
        pthread_cond_wait(&writing->turned, &writing->lock);
    }
    flush(writing->file, &piece->out);
    writing->has_failed = ferror(writing->file);
    writing->turn++;
    pthread_cond_broadcast(&writing->turned);
    pthread_mutex_unlock(&writing->lock);
}

void pieces_write(const struct export_target *target, struct buffer *head, size_t count,
                  item_writer *write_item, const void *context) {
    flush(target->file, head);
    struct writing writing = {target->file,
                              count,
                              write_item,
                              context,
                              memory_allocate(target->jobs, sizeof *writing.pieces),
                              PTHREAD_MUTEX_INITIALIZER,
                              PTHREAD_COND_INITIALIZER};
    parallel_for(target->jobs, (count + PIECE_ITEMS - 1) / PIECE_ITEMS, write_piece, &writing);
    for (unsigned worker = 0; worker < target->jobs; worker++) {
        struct piece *piece = &writing.pieces[worker].piece;
        buffer_free(&piece->out);
        array_free(piece->arguments);
    }
    memory_free(writing.pieces);
}

void pieces_finish(const struct export_target *target, struct buffer *tail) {
    flush(target->file, tail);
    buffer_free(tail);
}
