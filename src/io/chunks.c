#include "io/chunks.h"

#include <pthread.h>

#include "base/memory.h"
#include "base/parallel.h"

// A second slot lets a worker go on while its first waits for an earlier chunk.
#define SLOTS_PER_WORKER 2

enum slot_state {
    SLOT_FREE,
    SLOT_BUSY,
    SLOT_PREPARED,
};

struct chunk_slot {
    struct chunk chunk;
    char *buffer;
    enum slot_state state;
};

struct pipeline {
    struct stream *stream;
    const struct chunk_handler *handler;
    size_t chunk_size;
    struct handle *workspaces; // the scope in which chunks are prepared

    pthread_mutex_t reading; // guards the next two fields, and a stream without random access
    int64_t next_offset;
    bool has_ended;

    pthread_mutex_t lock; // guards the rest
    pthread_cond_t slot_freed;
    struct chunk_slot *slots;
    size_t slot_count;
    int64_t commit_offset; // of the chunk whose turn it is
    int64_t committed_bytes;
    bool is_committing;
    bool is_abandoned; // a worker was stopped, so its chunk will never be committed
};

struct worker {
    struct pipeline *pipeline;
    struct chunk_slot *slots;
    struct chunk *chunk; // that it is preparing
    bool is_reading;     // it holds the pipeline's `reading` lock
};

static struct chunk_slot *claim_slot(struct pipeline *pipeline, struct chunk_slot *own) {
    pthread_mutex_lock(&pipeline->lock);
    while (own[0].state != SLOT_FREE && own[1].state != SLOT_FREE && !pipeline->is_abandoned) {
        pthread_cond_wait(&pipeline->slot_freed, &pipeline->lock);
    }
    if (pipeline->is_abandoned) {
        pthread_mutex_unlock(&pipeline->lock);
        scope_stop(STOP_CANCELLED); // the earlier cause is the one that is reported
    }
    struct chunk_slot *slot = own[0].state == SLOT_FREE ? &own[0] : &own[1];
    slot->state = SLOT_BUSY;
    pthread_mutex_unlock(&pipeline->lock);
    return slot;
}

// Returns false when the stream has no further chunk.
static bool read_chunk(struct worker *worker, struct chunk_slot *slot) {
    struct pipeline *pipeline = worker->pipeline;
    struct stream *stream = pipeline->stream;
    size_t length = pipeline->chunk_size;
    if (!slot->buffer) {
        slot->buffer = memory_allocate(length + CHUNK_PADDING, 1);
    }

    pthread_mutex_lock(&pipeline->reading);
    worker->is_reading = true;
    int64_t offset = pipeline->next_offset;
    bool has_chunk = !pipeline->has_ended;
    pipeline->next_offset += (int64_t)length;
    if (stream->fill_at) {
        pipeline->has_ended = pipeline->next_offset >= stream->size;
    } else if (has_chunk) {
        length = stream_read(stream, slot->buffer, length);
        pipeline->has_ended = length < pipeline->chunk_size;
    }
    worker->is_reading = false;
    pthread_mutex_unlock(&pipeline->reading);

    if (has_chunk && stream->fill_at) {
        length = stream->fill_at(stream, slot->buffer, length, offset);
    }
    memset(slot->buffer + length, 0, CHUNK_PADDING);
    slot->chunk.text = (struct text){slot->buffer, length};
    slot->chunk.offset = offset;
    return has_chunk;
}

static struct chunk_slot *find_next_to_commit(struct pipeline *pipeline) {
    for (size_t index = 0; index < pipeline->slot_count; index++) {
        struct chunk_slot *slot = &pipeline->slots[index];
        if (slot->state == SLOT_PREPARED && slot->chunk.offset == pipeline->commit_offset) {
            return slot;
        }
    }
    return NULL;
}

// Whoever finds nobody committing commits all that is ready, its own chunk or not.
static void hand_in(struct pipeline *pipeline, struct chunk_slot *prepared) {
    pthread_mutex_lock(&pipeline->lock);
    prepared->state = SLOT_PREPARED;
    for (struct chunk_slot *slot;
         !pipeline->is_committing && (slot = find_next_to_commit(pipeline));) {
        pipeline->is_committing = true;
        pthread_mutex_unlock(&pipeline->lock);
        pipeline->handler->commit(pipeline->handler->context, &slot->chunk);
        pthread_mutex_lock(&pipeline->lock);
        pipeline->is_committing = false;
        pipeline->commit_offset += (int64_t)pipeline->chunk_size;
        pipeline->committed_bytes += (int64_t)slot->chunk.text.length;
        slot->state = SLOT_FREE;
        pthread_cond_broadcast(&pipeline->slot_freed);
    }
    pthread_mutex_unlock(&pipeline->lock);
}

static void prepare(void *context) {
    const struct worker *worker = context;
    worker->pipeline->handler->prepare(worker->pipeline->handler->context, worker->chunk);
}

static void take_chunks(void *context) {
    struct worker *worker = context;
    struct pipeline *pipeline = worker->pipeline;
    for (struct chunk_slot *slot; read_chunk(worker, slot = claim_slot(pipeline, worker->slots));) {
        worker->chunk = &slot->chunk;
        scope_run(pipeline->workspaces->object, prepare, worker);
        scope_check();
        hand_in(pipeline, slot);
    }
}

static void work(void *context, size_t index, unsigned thread) {
    (void)thread;
    struct pipeline *pipeline = context;
    struct worker worker = {.pipeline = pipeline,
                            .slots = &pipeline->slots[index * SLOTS_PER_WORKER]};
    if (scope_try(take_chunks, &worker)) {
        return;
    }
    if (worker.is_reading) {
        pipeline->has_ended = true; // the stream was left in the middle of a read
        pthread_mutex_unlock(&pipeline->reading);
    }
    pthread_mutex_lock(&pipeline->lock);
    pipeline->is_abandoned = true;
    pthread_cond_broadcast(&pipeline->slot_freed);
    pthread_mutex_unlock(&pipeline->lock);
}

int64_t chunks_process(struct stream *stream, size_t chunk_size, unsigned jobs,
                       const struct chunk_handler *handler) {
    if (stream->fill_at && (size_t)stream->size / chunk_size < jobs) {
        jobs = (unsigned)((size_t)stream->size / chunk_size) + 1;
    }
    struct pipeline pipeline = {
        .stream = stream,
        .handler = handler,
        .chunk_size = chunk_size,
        .workspaces = scope_create_inner(),
        .reading = PTHREAD_MUTEX_INITIALIZER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .slot_freed = PTHREAD_COND_INITIALIZER,
        .slot_count = (size_t)jobs * SLOTS_PER_WORKER,
    };
    pipeline.slots = memory_allocate(pipeline.slot_count, sizeof *pipeline.slots);
    parallel_for(jobs, jobs, work, &pipeline);
    for (size_t index = 0; index < pipeline.slot_count; index++) {
        memory_free(pipeline.slots[index].buffer);
    }
    handle_close(pipeline.workspaces);
    return pipeline.committed_bytes;
}
