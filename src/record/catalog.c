#include "record/catalog.h"

#include "record/session.h"

enum {
    MOST_SITES = (1 << 21) - 1, // so that a number takes at most three bytes
};

static struct bytes catalog;
static uint32_t site_count, gpu_context_count;

const struct bytes *weft_catalog(void) {
    return &catalog;
}

static void publish(void) {
    struct session *session = weft_open_session();
    if (session) {
        weft_recording_write_definitions(session);
    }
}

uint32_t weft_catalog_add_site(struct weft_site *site) {
    if (!weft_enter()) {
        return 0;
    }
    uint32_t code = __atomic_load_n(&site->code, __ATOMIC_RELAXED);
    if (!code) {
        // A zone at a site beyond the limit still counts, under a number that has no name.
        uint32_t number = site_count < MOST_SITES ? ++site_count : MOST_SITES;
        if (number < MOST_SITES) {
            weft_record_append(RECORD(RECORD_SITE, UNSIGNED_FIELD(number),
                                      UNSIGNED_FIELD(site->kind), TEXT_FIELD(site->name),
                                      TEXT_FIELD(site->category), TEXT_FIELD(site->function),
                                      TEXT_FIELD(site->file), UNSIGNED_FIELD(site->line)),
                               &catalog);
            publish();
        }
        uint8_t varint[VARINT_MOST_BYTES];
        unsigned size = varint_put(varint, number);
        memcpy(&code, varint, sizeof code);
        code |= size << SITE_SIZE_SHIFT;
        __atomic_store_n(&site->code, code, __ATOMIC_RELEASE);
    }
    weft_leave();
    return code;
}

static bool repeats_earlier(size_t start) {
    size_t size = catalog.size - start;
    for (size_t at = 0; at < start;) {
        if (memcmp(catalog.start + at, catalog.start + start, size) == 0) {
            return true;
        }
        uint64_t kind;
        uint64_t body_size;
        at += varint_get(catalog.start + at, &kind);
        at += varint_get(catalog.start + at, &body_size);
        at += body_size;
    }
    return false;
}

// Declaring one thing at every step of a loop must not make the catalog grow.
static void declare(struct record *record) {
    if (!weft_enter()) {
        return;
    }
    size_t before = catalog.size;
    weft_record_append(record, &catalog);
    if (repeats_earlier(before)) {
        catalog.size = before;
    }
    publish();
    weft_leave();
}

void weft_describe(const char *key, const char *value) {
    declare(RECORD(RECORD_FACT, TEXT_FIELD(key), TEXT_FIELD(value)));
}

void weft_promise(unsigned evidence) {
    declare(RECORD(RECORD_PROMISE, UNSIGNED_FIELD(evidence)));
}

void weft_gradient_family(const char *family, enum weft_expectation expectation, unsigned least) {
    declare(RECORD(RECORD_GRADIENT_FAMILY, TEXT_FIELD(family), UNSIGNED_FIELD(expectation),
                   UNSIGNED_FIELD(least)));
}

void weft_expect_gradient(const char *family, const char *parameter) {
    declare(RECORD(RECORD_FAMILY_MEMBER, TEXT_FIELD(family), TEXT_FIELD(parameter)));
}

uint32_t weft_gpu_context(const char *name, const char *api, double period_ns, unsigned valid_bits,
                          uint64_t ticks, int64_t time_ns) {
    uint32_t context = __atomic_add_fetch(&gpu_context_count, 1, __ATOMIC_RELAXED);
    declare(RECORD(RECORD_GPU_CONTEXT, UNSIGNED_FIELD(context), TEXT_FIELD(name), TEXT_FIELD(api),
                   REAL_FIELD(period_ns), UNSIGNED_FIELD(valid_bits), UNSIGNED_FIELD(ticks),
                   SIGNED_FIELD(time_ns)));
    return context;
}
