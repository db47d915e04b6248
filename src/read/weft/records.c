// The table of records: the fields that each must have, and who reads it.
#include "base/sort.h"
#include "read/weft/recording.h"

enum timing {
    WITH_DEFINITIONS,
    WITH_ITS_THREAD,
    IN_TIME_ORDER, // once all threads are read
    AT_THE_START,  // a definition that needs to know when the events start
};

// A field is u (an integer, signed or not), r (real) or t (text). More may follow those listed.
static const struct record_type {
    const char *fields;
    record_reader *read;
    enum timing timing;
} record_types[] = {
    [RECORD_PROCESS] = {"utuuuu", read_process, WITH_DEFINITIONS},
    [RECORD_MOMENT] = {"uu", read_moment, WITH_DEFINITIONS},
    [RECORD_SITE] = {"uuttttu", read_site, WITH_DEFINITIONS},
    [RECORD_FACT] = {"tt", read_fact, WITH_DEFINITIONS},
    [RECORD_PROMISE] = {"u", read_promise, WITH_DEFINITIONS},
    [RECORD_GRADIENT_FAMILY] = {"tuu", read_gradient_family, WITH_DEFINITIONS},
    [RECORD_FAMILY_MEMBER] = {"tt", read_family_member, AT_THE_START},
    [RECORD_GPU_CONTEXT] = {"uttruuu", read_gpu_context, AT_THE_START},

    [RECORD_THREAD_NAME] = {"t", read_thread_name, WITH_ITS_THREAD},
    [RECORD_ZONE_NAME] = {"t", read_zone_name, WITH_ITS_THREAD},
    [RECORD_ARGUMENT] = {"tu", read_argument, WITH_ITS_THREAD},
    [RECORD_CACHE] = {"u", read_cache, WITH_ITS_THREAD},
    [RECORD_CPU_TIME] = {"u", read_cpu_time, WITH_ITS_THREAD},
    [RECORD_SPAN] = {"ttuu", read_span, WITH_ITS_THREAD},
    [RECORD_MARK] = {"t", read_mark, WITH_ITS_THREAD},
    [RECORD_MESSAGE] = {"t", read_message, WITH_ITS_THREAD},
    [RECORD_COUNT] = {"tu", read_count, IN_TIME_ORDER},
    [RECORD_GAUGE] = {"tr", read_gauge, WITH_ITS_THREAD},
    [RECORD_FLOW] = {"utu", read_flow, WITH_ITS_THREAD},
    [RECORD_FRAME_BEGIN] = {"uu", read_frame_begin, IN_TIME_ORDER},
    [RECORD_FRAME_END] = {"u", read_frame_end, IN_TIME_ORDER},
    [RECORD_FRAME_CAUSE] = {"t", read_frame_cause, IN_TIME_ORDER},
    [RECORD_FRAME_CHANGE] = {"u", read_frame_change, IN_TIME_ORDER},
    [RECORD_PRESENT] = {"uuu", read_present, IN_TIME_ORDER},
    [RECORD_LOOP] = {"ut", read_loop, WITH_ITS_THREAD},
    [RECORD_ALLOCATION] = {"tutu", read_allocation, IN_TIME_ORDER},
    [RECORD_FREE] = {"tu", read_free, IN_TIME_ORDER},
    [RECORD_PHYSICAL_MEMORY] = {"tuuuu", read_physical_memory, WITH_ITS_THREAD},
    [RECORD_TENSOR] = {"uuttttu", read_tensor, WITH_ITS_THREAD},
    [RECORD_SCALAR] = {"tr", read_scalar, IN_TIME_ORDER},
    [RECORD_STATISTICS] = {"urrruttttu", read_statistics, IN_TIME_ORDER},
    [RECORD_GRADIENT] = {"tur", read_gradient, IN_TIME_ORDER},
    [RECORD_GPU_BEGIN] = {"uuu", read_gpu_begin, WITH_ITS_THREAD},
    [RECORD_GPU_END] = {"uu", read_gpu_end, WITH_ITS_THREAD},
    [RECORD_GPU_RESULT] = {"uuu", read_gpu_result, WITH_ITS_THREAD},
    [RECORD_GPU_CALIBRATION] = {"uuu", read_gpu_calibration, WITH_ITS_THREAD},
    [RECORD_GPU_ANNOTATION] = {"uutr", read_gpu_annotation, IN_TIME_ORDER},
    [RECORD_ACTIVITY] = {"uuutuuuu", read_activity, WITH_ITS_THREAD},
    [RECORD_RANGE] = {"uuuutt", read_range, WITH_ITS_THREAD},
    [RECORD_DEVICE] = {"ut", read_device, WITH_ITS_THREAD},
};

struct entry take_entry(struct byte_reader *cursor, int64_t time_ns, uint32_t track) {
    uint64_t kind = take_unsigned(cursor);
    return (struct entry){bytes_of(take_text(cursor)), time_ns, track,
                          kind < COUNT_OF(record_types) ? (uint32_t)kind : 0};
}

static bool has_fields(struct byte_reader cursor, const char *fields) {
    for (; *fields; fields++) {
        if (*fields == 'r') {
            bytes_double(&cursor);
        } else if (*fields == 't') {
            take_text(&cursor);
        } else {
            take_unsigned(&cursor);
        }
    }
    return !cursor.has_failed;
}

void dispatch_entry(struct recording *recording, struct entry entry, bool is_definition) {
    const struct record_type *type = &record_types[entry.kind];
    if (!type->read ||
        is_definition != (type->timing == WITH_DEFINITIONS || type->timing == AT_THE_START)) {
        report_entry(recording, &entry, ISSUE_UNUSED_EVENT_KIND);
    } else if (!has_fields(entry.fields, type->fields)) {
        report_entry(recording, &entry, ISSUE_MALFORMED_EVENT);
    } else if (type->timing == IN_TIME_ORDER || type->timing == AT_THE_START) {
        array_push(recording->deferred, entry);
        if (!is_definition) {
            builder_cover_time(recording->builder, entry.time_ns);
        }
    } else {
        type->read(recording, &entry);
    }
}

ORDER_BY(is_earlier, entry, RISING(time_ns))

// Definitions have no time, and so come first.
void read_deferred(struct recording *recording) {
    array_sort(recording->deferred, is_earlier);
    ARRAY_EACH (struct entry, entry, recording->deferred) {
        record_types[entry->kind].read(recording, entry);
    }
}
