#include "export/batches.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/parallel.h"

#define BATCH_ITEMS 4096

// Workers would otherwise share the cache lines of their buffers' lengths.
struct padded_batch {
    struct export_batch batch;
    char padding[64];
};

struct batch_writing {
    FILE *file;
    size_t count;
    item_writer *write_item;
    const void *context;
    struct padded_batch *batches; // by worker
    pthread_mutex_t lock;
    pthread_cond_t turned;
    size_t turn;
    atomic_bool has_failed;
};

static void flush(FILE *file, struct buffer *buffer) {
    fwrite(buffer_text(buffer).bytes, 1, buffer->length, file);
    buffer->length = 0;
}

struct assignment {
    const struct batch_writing *writing;
    struct export_batch *batch;
    size_t first, end;
};

static void spell_items(void *context) {
    const struct assignment *assignment = context;
    const struct batch_writing *writing = assignment->writing;
    for (size_t item = assignment->first; item < assignment->end && !writing->has_failed; item++) {
        writing->write_item(writing->context, item, assignment->batch);
    }
}

static void write_batch(void *context, size_t index, unsigned worker) {
    struct batch_writing *writing = context;
    struct export_batch *batch = &writing->batches[worker].batch;
    size_t first = index * BATCH_ITEMS;
    size_t end = writing->count - first < BATCH_ITEMS ? writing->count : first + BATCH_ITEMS;
    // A worker that is stopped still takes its turn, since the next ones wait for it.
    scope_try(spell_items,
              &(struct assignment){.writing = writing, .batch = batch, .first = first, .end = end});
    pthread_mutex_lock(&writing->lock);
    while (writing->turn != index) {
        pthread_cond_wait(&writing->turned, &writing->lock);
    }
    flush(writing->file, &batch->out);
    writing->has_failed = ferror(writing->file);
    writing->turn++;
    pthread_cond_broadcast(&writing->turned);
    pthread_mutex_unlock(&writing->lock);
}

void batches_write(const struct export_target *target, struct buffer *head, size_t count,
                   item_writer *write_item, const void *context) {
    flush(target->file, head);
    struct batch_writing writing = {.file = target->file,
                                    .count = count,
                                    .write_item = write_item,
                                    .context = context,
                                    .batches =
                                        memory_allocate(target->jobs, sizeof *writing.batches),
                                    .lock = PTHREAD_MUTEX_INITIALIZER,
                                    .turned = PTHREAD_COND_INITIALIZER};
    parallel_for(target->jobs, (count + BATCH_ITEMS - 1) / BATCH_ITEMS, write_batch, &writing);
    for (unsigned worker = 0; worker < target->jobs; worker++) {
        buffer_free(&writing.batches[worker].batch.out);
        array_free(writing.batches[worker].batch.arguments);
    }
    memory_free(writing.batches);
}

void batches_finish(const struct export_target *target, struct buffer *tail) {
    flush(target->file, tail);
    buffer_free(tail);
}
