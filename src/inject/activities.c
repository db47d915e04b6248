// CUPTI adds fields only at the end of a record, so CUDA 12's structs also read later records.
#include "inject/activities.h"

#include <stdio.h>
#include <stdlib.h>

#include "record/writer.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): the C++ ABI gives it this name, and C no header.
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

enum {
    MOST_ARGUMENTS = 8,
    LEADING_FIELDS = 8,
};

struct activity {
    enum activity_kind kind;
    uint32_t device, thread_or_stream;
    const char *name;
    uint64_t start_ns, end_ns;
    uint32_t correlation;
    struct {
        const char *key; // NULL after the last
        int64_t value;
    } arguments[MOST_ARGUMENTS];
};

// Work that had not run when its record was flushed has 0 for a time.
static void emit_activity(const struct activity *activity) {
    if (activity->start_ns == 0 || activity->end_ns == 0) {
        weft_dropped(1);
        return;
    }
    size_t count = 0;
    while (count < MOST_ARGUMENTS && activity->arguments[count].key) {
        count++;
    }
    struct field fields[LEADING_FIELDS + 2 * MOST_ARGUMENTS] = {
        UNSIGNED_FIELD(activity->kind),
        UNSIGNED_FIELD(activity->device),
        UNSIGNED_FIELD(activity->thread_or_stream),
        TEXT_FIELD(activity->name),
        SIGNED_FIELD((int64_t)activity->start_ns),
        SIGNED_FIELD((int64_t)activity->end_ns),
        UNSIGNED_FIELD(activity->correlation),
        UNSIGNED_FIELD(count)};
    struct record record = {.kind = RECORD_ACTIVITY, .fields = fields, .count = LEADING_FIELDS};
    for (size_t index = 0; index < count; index++) {
        fields[record.count++] = TEXT_FIELD(activity->arguments[index].key);
        fields[record.count++] = SIGNED_FIELD(activity->arguments[index].value);
    }
    weft_emit(&record);
}

// A plain name such as "f" would be demangled as a type.
static void record_kernel(const CUpti_ActivityKernel9 *kernel) {
    bool is_mangled = kernel->name && strncmp(kernel->name, "_Z", 2) == 0;
    char *demangled = is_mangled ? __cxa_demangle(kernel->name, NULL, NULL, NULL) : NULL;
    int64_t shared_bytes = (int64_t)kernel->staticSharedMemory + kernel->dynamicSharedMemory;
    emit_activity(&(struct activity){
        ACTIVITY_KERNEL, kernel->deviceId, kernel->streamId, demangled ? demangled : kernel->name,
        kernel->start, kernel->end, kernel->correlationId,
        .arguments = {{"grid.x", kernel->gridX},
                      {"grid.y", kernel->gridY},
                      {"grid.z", kernel->gridZ},
                      {"block.x", kernel->blockX},
                      {"block.y", kernel->blockY},
                      {"block.z", kernel->blockZ},
                      {"registers per thread", kernel->registersPerThread},
                      {"shared memory", shared_bytes}}});
    free(demangled);
}

static const char *name_copy(uint8_t kind) {
    static const char *const names[] = {[CUPTI_ACTIVITY_MEMCPY_KIND_UNKNOWN] = "Memcpy",
                                        [CUPTI_ACTIVITY_MEMCPY_KIND_HTOD] = "Memcpy HtoD",
                                        [CUPTI_ACTIVITY_MEMCPY_KIND_DTOH] = "Memcpy DtoH",
                                        [CUPTI_ACTIVITY_MEMCPY_KIND_HTOA] = "Memcpy HtoA",
                                        [CUPTI_ACTIVITY_MEMCPY_KIND_ATOH] = "Memcpy AtoH",
                                        [CUPTI_ACTIVITY_MEMCPY_KIND_ATOA] = "Memcpy AtoA",
                                        [CUPTI_ACTIVITY_MEMCPY_KIND_ATOD] = "Memcpy AtoD",
                                        [CUPTI_ACTIVITY_MEMCPY_KIND_DTOA] = "Memcpy DtoA",
                                        [CUPTI_ACTIVITY_MEMCPY_KIND_DTOD] = "Memcpy DtoD",
                                        [CUPTI_ACTIVITY_MEMCPY_KIND_HTOH] = "Memcpy HtoH",
                                        [CUPTI_ACTIVITY_MEMCPY_KIND_PTOP] = "Memcpy PtoP"};
    return names[kind < sizeof names / sizeof *names ? kind : 0];
}

// As PyTorch's profiler and Nsight name them, since such a copy is slow and blocks its call.
static const char *name_host_copy(const CUpti_ActivityMemcpy5 *copy) {
    if (copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD &&
        copy->srcKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE) {
        return "Memcpy HtoD (Pageable -> Device)";
    }
    if (copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH &&
        copy->dstKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE) {
        return "Memcpy DtoH (Device -> Pageable)";
    }
    return name_copy(copy->copyKind);
}

// The three structs have these members in common, at different offsets.
#define RECORD_TRANSFER(kind, name, transfer)                                                      \
    emit_activity(&(struct activity){kind, (transfer)->deviceId, (transfer)->streamId, name,       \
                                     (transfer)->start, (transfer)->end,                           \
                                     (transfer)->correlationId,                                    \
                                     .arguments = {{"bytes", (int64_t)(transfer)->bytes}}})

// CUPTI calls cudaMalloc "cudaMalloc_v3020", after the version that introduced it.
static void record_call(const CUpti_ActivityAPI *call, enum activity_kind kind,
                        CUpti_CallbackDomain domain) {
    const char *full_name = NULL;
    char name[128];
    if (cuptiGetCallbackName(domain, call->cbid, &full_name) == CUPTI_SUCCESS && full_name) {
        snprintf(name, sizeof name, "%s", full_name);
    } else {
        snprintf(name, sizeof name, "CUDA call %u", call->cbid);
    }
    char *suffix = strrchr(name, '_');
    if (suffix && suffix[1] == 'v' && strspn(suffix + 2, "0123456789") == strlen(suffix + 2)) {
        *suffix = '\0';
    }
    emit_activity(&(struct activity){kind, 0, call->threadId, name, call->start, call->end,
                                     call->correlationId,
                                     .arguments = {{"result", call->returnValue}}});
}

static void record_marker(const CUpti_ActivityMarker2 *marker) {
    enum range_phase phase = marker->flags & CUPTI_ACTIVITY_FLAG_MARKER_START ? RANGE_BEGIN
                             : marker->flags & CUPTI_ACTIVITY_FLAG_MARKER_END ? RANGE_END
                                                                              : RANGE_MARK;
    EMIT(RECORD_RANGE, UNSIGNED_FIELD(phase), UNSIGNED_FIELD(marker->id),
         UNSIGNED_FIELD(marker->objectId.pt.threadId), SIGNED_FIELD((int64_t)marker->timestamp),
         TEXT_FIELD(marker->name), TEXT_FIELD(marker->domain ? marker->domain : "nvtx"));
}

void record_activity(const CUpti_Activity *activity) {
    const void *record = activity;
    const CUpti_ActivityMemcpy5 *copy = record;
    const CUpti_ActivityMemcpyPtoP4 *peer_copy = record;
    const CUpti_ActivityMemset4 *fill = record;
    const CUpti_ActivityDevice4 *device = record;
    switch (activity->kind) {
    case CUPTI_ACTIVITY_KIND_KERNEL:
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
        record_kernel(record);
        break;
    case CUPTI_ACTIVITY_KIND_MEMCPY:
        RECORD_TRANSFER(ACTIVITY_COPY, name_host_copy(copy), copy);
        break;
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
        RECORD_TRANSFER(ACTIVITY_COPY, name_copy(peer_copy->copyKind), peer_copy);
        break;
    case CUPTI_ACTIVITY_KIND_MEMSET:
        RECORD_TRANSFER(ACTIVITY_MEMSET, "Memset", fill);
        break;
    case CUPTI_ACTIVITY_KIND_RUNTIME:
        record_call(record, ACTIVITY_RUNTIME_CALL, CUPTI_CB_DOMAIN_RUNTIME_API);
        break;
    case CUPTI_ACTIVITY_KIND_DRIVER:
        record_call(record, ACTIVITY_DRIVER_CALL, CUPTI_CB_DOMAIN_DRIVER_API);
        break;
    case CUPTI_ACTIVITY_KIND_MARKER:
        record_marker(record);
        break;
    case CUPTI_ACTIVITY_KIND_DEVICE:
        EMIT(RECORD_DEVICE, UNSIGNED_FIELD(device->id), TEXT_FIELD(device->name));
        break;
    default:
        break; // none other is asked for
    }
}
