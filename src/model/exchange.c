#include "model/exchange.h"

const char *const span_kind_words[] = {"plain", "operator", "annotation",  "runtime_call", "kernel",
                                       "copy",  "memset",   "device_zone", "device_marker"};
const char *const span_role_words[] = {"ordinary", "blocked", "cache_load", "hashing", "repeat"};
const char *const cache_outcome_words[] = {"unrecorded", "hit", "miss"};

static const struct {
    const char *category;
    enum span_kind kind;
} categories[] = {
    {"cpu_op", SPAN_OPERATOR},
    {"Operator", SPAN_OPERATOR},
    {"user_annotation", SPAN_ANNOTATION},
    {"cuda_runtime", SPAN_RUNTIME_CALL},
    {"cuda_driver", SPAN_RUNTIME_CALL},
    {"Runtime", SPAN_RUNTIME_CALL},
    {"mtia_runtime", SPAN_RUNTIME_CALL},
    {"xpu_runtime", SPAN_RUNTIME_CALL},
    {"privateuse1_runtime", SPAN_RUNTIME_CALL},
    {"privateuse1_driver", SPAN_RUNTIME_CALL},
    {"kernel", SPAN_KERNEL},
    {"Kernel", SPAN_KERNEL},
    {"kernel_dispatch", SPAN_KERNEL},
    {"mtia_ccp_events", SPAN_KERNEL},
    {"memory_copy", SPAN_COPY},
    {"gpu_memcpy", SPAN_COPY},
    {"Memcpy", SPAN_COPY},
    {"gpu_memset", SPAN_MEMSET},
    {"Memset", SPAN_MEMSET},
    {"gpu_user_annotation", SPAN_DEVICE_MARKER},
    {"cuda_sync", SPAN_DEVICE_MARKER},
    {"cuda_event", SPAN_DEVICE_MARKER},
    {"cuda_profiler_range", SPAN_DEVICE_MARKER},
    {"graph_host_node", SPAN_DEVICE_MARKER},
    {"graph_event_node", SPAN_DEVICE_MARKER},
};

enum span_kind exchange_implied_kind(struct text name, struct text category) {
    if (text_is(category, "Operator") && text_starts_with(name, TEXT(STEP_PREFIX))) {
        return SPAN_ANNOTATION;
    }
    if (text_is(category, "mtia_ccp_events") && text_starts_with(name, TEXT("event_"))) {
        return SPAN_DEVICE_MARKER;
    }
    if (text_is(category, "mtia_ccp_events") && text_is(name, "dma_request")) {
        return SPAN_COPY;
    }
    for (size_t index = 0; index < COUNT_OF(categories); index++) {
        if (text_is(category, categories[index].category)) {
            return categories[index].kind;
        }
    }
    return SPAN_PLAIN;
}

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
