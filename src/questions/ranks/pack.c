// A digest as bytes. They pass only between copies of one program, so tables go as they lie in
// memory, each after its size.
#include "io/bytes.h"
#include "questions/ranks/digest.h"
#include "read/formats.h"

static void put(struct buffer *out, const void *items, uint64_t size) {
    buffer_append(out, (struct text){(const char *)&size, sizeof size});
    buffer_append(out, (struct text){size > 0 ? items : "", size});
}

static struct text take(struct byte_reader *bytes) {
    return bytes_take(bytes, bytes_fixed(bytes, sizeof(uint64_t)));
}

static void take_value(struct byte_reader *bytes, void *value, size_t size) {
    struct text taken = take(bytes);
    memcpy(value, taken.bytes, taken.length < size ? taken.length : size);
}

static void *take_items(struct byte_reader *bytes, size_t *count, size_t item_size) {
    struct text taken = take(bytes);
    *count = taken.length / item_size;
    return memcpy(memory_allocate(taken.length, 1), taken.bytes, taken.length);
}

#define PUT_ARRAY(out, array) put(out, (array).items, (array).count * sizeof *(array).items)
#define TAKE_ARRAY(bytes, array)                                                                   \
    ((array).items = take_items(bytes, &(array).count, sizeof *(array).items),                     \
     (array).capacity = (array).count)

// A type's address differs from process to process, so its code is sent.
static void put_health(struct buffer *out, const struct health *health) {
    issue_array list = health_list(health);
    ARRAY_EACH (const struct found_issue, found, list) {
        put(out, found->type->code, strlen(found->type->code));
        put(out, &found->tally, sizeof found->tally);
    }
    put(out, "", 0);
    array_free(list);
}

static void take_health(struct byte_reader *packed, struct health *health) {
    for (struct found_issue found = {0}; (found.type = formats_find_issue_type(take(packed)));) {
        take_value(packed, &found.tally, sizeof found.tally);
        health_add_found(health, found);
    }
}

void digest_pack(const struct digest *digest, struct buffer *out) {
    PUT_ARRAY(out, digest->ranks);
    PUT_ARRAY(out, digest->calls);
    PUT_ARRAY(out, digest->steps);
    PUT_ARRAY(out, digest->identities);
    put_health(out, &digest->health);
    put(out, &digest->failure, sizeof digest->failure);
    size_t count = strings_count(&digest->strings);
    put(out, &count, sizeof count);
    for (string_id id = 1; id < count; id++) {
        struct text text = strings_text(&digest->strings, id);
        put(out, text.bytes, text.length);
    }
}

struct digest digest_unpack(struct text *bytes) {
    struct byte_reader packed = bytes_of(*bytes);
    struct digest digest = {0};
    TAKE_ARRAY(&packed, digest.ranks);
    TAKE_ARRAY(&packed, digest.calls);
    TAKE_ARRAY(&packed, digest.steps);
    TAKE_ARRAY(&packed, digest.identities);
    take_health(&packed, &digest.health);
    take_value(&packed, &digest.failure, sizeof digest.failure);
    size_t count = 0;
    take_value(&packed, &count, sizeof count);
    for (size_t id = 1; id < count; id++) {
        strings_intern(&digest.strings, take(&packed));
    }
    *bytes = text_from(*bytes, bytes->length - bytes_left(&packed));
    return digest;
}
