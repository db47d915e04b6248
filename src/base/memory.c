#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/heap.h"
#include "base/platform.h"

void memory_exhausted(void) {
    scope_stop(STOP_OUT_OF_MEMORY);
}

static bool charge(const struct heap *heap, int64_t bytes) {
    struct budget *budget = heap ? heap->budget : NULL;
    if (!budget || budget->limit_bytes == 0 ||
        atomic_fetch_add(&budget->held_bytes, bytes) + bytes <= budget->limit_bytes || bytes <= 0) {
        return true;
    }
    budget->held_bytes -= bytes;
    budget_stop(budget, STOP_MEMORY_LIMIT);
    return false;
}

bool memory_charge(int64_t bytes) {
    return charge(scope_heap_for_blocks(), bytes);
}

// It comes before the system is asked, so that the limit is never passed.
static void charge_or_stop(const struct heap *heap, int64_t bytes) {
    scope_check();
    if (!charge(heap, bytes)) {
        scope_stop(STOP_MEMORY_LIMIT);
    }
}

static bool is_mapped(size_t size) {
#ifdef WEFT_SANITIZE
    // The sanitizers only guard what comes from malloc.
    (void)size;
    return false;
#else
    return size >= PLATFORM_HUGE_PAGE / 2;
#endif
}

static size_t size_with_header(size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > SIZE_MAX / 4) {
        memory_exhausted();
    }
    size += sizeof(struct block_header);
    if (is_mapped(size)) {
        size = (size + PLATFORM_HUGE_PAGE - 1) / PLATFORM_HUGE_PAGE * PLATFORM_HUGE_PAGE;
    }
    return size;
}

static void *add_to_heap(struct heap *heap, struct block_header *header, size_t size) {
    header->heap = heap;
    header->size = size;
    if (heap) {
        pthread_mutex_lock(&heap->lock);
        header->previous = &heap->ring;
        header->next = heap->ring.next;
        header->next->previous = heap->ring.next = header;
        pthread_mutex_unlock(&heap->lock);
    }
    return header + 1;
}

static void remove_from_heap(struct block_header *header) {
    if (header->heap) {
        pthread_mutex_lock(&header->heap->lock);
        header->previous->next = header->next;
        header->next->previous = header->previous;
        pthread_mutex_unlock(&header->heap->lock);
    }
}

static void *allocate(struct heap *heap, size_t count, size_t item_size) {
    size_t size = size_with_header(count, item_size);
    charge_or_stop(heap, (int64_t)size);
    struct block_header *header = is_mapped(size) ? platform_map(size) : calloc(1, size);
    if (!header) {
        charge(heap, -(int64_t)size);
        memory_exhausted();
    }
    return add_to_heap(heap, header, size);
}

void *heap_allocate(struct heap *heap, size_t size) {
    return allocate(heap, 1, size);
}

void *memory_allocate(size_t count, size_t item_size) {
    return allocate(scope_heap_for_blocks(), count, item_size);
}

void *memory_copy(const void *items, size_t count, size_t item_size) {
    void *copy = memory_allocate(count, item_size);
    return count > 0 ? memcpy(copy, items, count * item_size) : copy;
}

void *memory_resize(void *block, size_t count, size_t item_size) {
    if (!block) {
        return memory_allocate(count, item_size);
    }
    struct block_header *header = (struct block_header *)block - 1;
    struct heap *heap = header->heap;
    size_t old_size = header->size, size = size_with_header(count, item_size);
    if (is_mapped(size) != is_mapped(old_size)) {
        void *copy = allocate(heap, count, item_size);
        memcpy(copy, block, (size < old_size ? size : old_size) - sizeof *header);
        memory_free(block);
        return copy;
    }
    int64_t growth = (int64_t)size - (int64_t)old_size;
    charge_or_stop(heap, growth);
    remove_from_heap(header);
    struct block_header *moved =
        is_mapped(size) ? platform_remap(header, old_size, size) : realloc(header, size);
    if (!moved) {
        charge(heap, -growth);
        add_to_heap(heap, header, old_size);
        memory_exhausted();
    }
    return add_to_heap(heap, moved, size);
}

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    size_t doubled = *capacity ? *capacity * 2 : 8;
    *capacity = wanted > doubled ? wanted : doubled;
    return memory_resize(items, *capacity, item_size);
}

void memory_free(void *block) {
    if (!block) {
        return;
    }
    struct block_header *header = (struct block_header *)block - 1;
    remove_from_heap(header);
    charge(header->heap, -(int64_t)header->size);
    if (is_mapped(header->size)) {
        platform_unmap(header, header->size);
    } else {
        free(header);
    }
}

void memory_adopt(void *block) {
    if (block) {
        struct block_header *header = (struct block_header *)block - 1;
        remove_from_heap(header);
        add_to_heap(scope_heap_for_blocks(), header, header->size);
    }
}
