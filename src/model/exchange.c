#include "model/exchange.h"

const char *const span_kind_words[] = {[SPAN_PLAIN] = "plain",
                                       [SPAN_OPERATOR] = "operator",
                                       [SPAN_ANNOTATION] = "annotation",
                                       [SPAN_RUNTIME_CALL] = "runtime_call",
                                       [SPAN_KERNEL] = "kernel",
                                       [SPAN_COPY] = "copy",
                                       [SPAN_MEMSET] = "memset",
                                       [SPAN_DEVICE_ZONE] = "device_zone",
                                       [SPAN_DEVICE_MARKER] = "device_marker"};
const char *const span_role_words[] = {[ROLE_ORDINARY] = "ordinary",
                                       [ROLE_BLOCKED] = "blocked",
                                       [ROLE_CACHE_LOAD] = "cache_load",
                                       [ROLE_HASHING] = "hashing",
                                       [ROLE_REPEAT] = "repeat"};
const char *const cache_outcome_words[] = {
    [CACHE_UNRECORDED] = "unrecorded", [CACHE_HIT] = "hit", [CACHE_MISS] = "miss"};

static unsigned find_word(const char *const *words, size_t count, struct text word,
                          unsigned otherwise) {
    for (unsigned index = 0; index < count; index++) {
        if (text_is(word, words[index])) {
            return index;
        }
    }
    return otherwise;
}

struct label exchange_restate(struct label label, struct label_words words) {
    label.kind = find_word(span_kind_words, COUNT_OF(span_kind_words), words.kind, label.kind);
    label.role = find_word(span_role_words, COUNT_OF(span_role_words), words.role, label.role);
    label.cache =
        find_word(cache_outcome_words, COUNT_OF(cache_outcome_words), words.cache, label.cache);
    return label;
}

void exchange_name_counter(struct text device, enum allocation_quantity quantity,
                           struct buffer *name) {
    static const char *const words[] = {"allocated", "reserved", "allocated since the start"};
    buffer_printf(name, "%s %s", device.bytes, words[quantity]);
}
