// An event's stats: those that weft understands, and those that it keeps as arguments.
#include <inttypes.h>

#include "read/texts.h"
#include "read/vocabulary/xla.h"
#include "read/xplane/state.h"

enum {
    // A type's stats are copied to each of its events, so this bounds what a small file can cost.
    MOST_ARGUMENTS = 64,
    LONGEST_NUMBER = 20,
};

static const struct {
    const char *name;
    enum known_stat stat;
} known_stats[] = {
    {"correlation_id", KNOWN_CORRELATION},
    {"_pt", KNOWN_PRODUCER_TYPE},
    {"_p", KNOWN_PRODUCER},
    {"_ct", KNOWN_CONSUMER_TYPE},
    {"_c", KNOWN_CONSUMER},
    {"_r", KNOWN_ROOT},
    {"step_num", KNOWN_STEP},
    {"profile_start_time", KNOWN_START_TIME},
    {"index_on_host", KNOWN_DEVICE_INDEX},
    {"addr", KNOWN_ADDRESS},
    {"allocation_bytes", KNOWN_BLOCK_BYTES},
    {"bytes_allocated", KNOWN_TOTAL_BYTES},
    {"allocator_name", KNOWN_ALLOCATOR},
    {"hlo_op", KNOWN_OPERATION},
    {"hlo_module", KNOWN_PROGRAM},
    {"hlo_category", KNOWN_CATEGORY},
    {"name", KNOWN_SCOPE},
    {"tf_op", KNOWN_FRAMEWORK_OPERATION},
    {"source", KNOWN_SOURCE},
    {"memcpy_details", KNOWN_COPY},
    {"memset_details", KNOWN_MEMSET},
    {"memalloc_details", KNOWN_MEMORY_CALL},
    {"MemFree_details", KNOWN_MEMORY_CALL},
    {"memfree_details", KNOWN_MEMORY_CALL},
    {"memory_residency_details", KNOWN_MEMORY_CALL},
    {"device_type_string", KNOWN_MODEL},
    {"gpu_device_name", KNOWN_MODEL},
};

void stats_add_type(struct xplane_reader *reader, uint64_t id, struct text name) {
    struct stat_type type = {.name = name, .interned = NO_INDEX, .known = KNOWN_STAT_COUNT};
    for (size_t index = 0; index < COUNT_OF(known_stats); index++) {
        type.known = text_is(name, known_stats[index].name) ? known_stats[index].stat : type.known;
    }
    bool is_internal = type.known != KNOWN_STAT_COUNT && text_starts_with(name, TEXT("_"));
    const struct argument_choice *wanted = &reader->reading->options->arguments;
    type.is_kept =
        (name.length > 0 && !is_internal && argument_is_wanted(wanted, name)) ||
        (wanted->keeps_operators && EQUALS_ANY(name, XLA_FLOPS_ARGUMENT, XLA_BYTES_ARGUMENT));
    *map_at(&reader->plane.stat_type_of_id, id, 0) = (uint32_t)reader->plane.stat_types.count;
    array_push(reader->plane.stat_types, type);
}

static struct stat_type *find_type(struct xplane_reader *reader, uint64_t id) {
    uint32_t index = map_get(&reader->plane.stat_type_of_id, id, 0);
    if (index == NO_INDEX) {
        xplane_report(reader, ISSUE_DANGLING_REFERENCE);
        return NULL;
    }
    return &reader->plane.stat_types.items[index];
}

static string_id intern_name(const struct xplane_reader *reader, struct stat_type *type) {
    if (type->interned == NO_INDEX) {
        type->interned = intern_repaired(reader->builder, type->name, reader->offset);
    }
    return type->interned;
}

static string_id intern_value(struct xplane_reader *reader, const struct protobuf_field *value) {
    if (value->number == STAT_TEXT) {
        return intern_repaired(reader->builder, value->text, reader->offset);
    }
    if (value->number == STAT_REFERENCE) {
        struct stat_type *named = find_type(reader, value->value);
        return named ? intern_name(reader, named) : EMPTY_STRING;
    }
    reader->scratch.length = 0;
    if (value->number == STAT_DOUBLE) {
        spell_real(&reader->scratch, protobuf_double(value->value));
    } else {
        buffer_printf(&reader->scratch, "%" PRIu64, value->value);
    }
    return builder_string(reader->builder, buffer_text(&reader->scratch));
}

static struct argument decode_value(struct xplane_reader *reader,
                                    const struct protobuf_field *value) {
    if (value->number == STAT_SIGNED ||
        (value->number == STAT_UNSIGNED && value->value <= INT64_MAX)) {
        return (struct argument){.type = ARGUMENT_INTEGER, .value = (int64_t)value->value};
    }
    bool is_text = value->number == STAT_TEXT || value->number == STAT_REFERENCE;
    return (struct argument){.type = is_text ? ARGUMENT_STRING : ARGUMENT_LITERAL,
                             .value = intern_value(reader, value)};
}

// An id fills 64 bits, and is signed in one place and unsigned in another.
static void note_known(struct xplane_reader *reader, enum known_stat known,
                       const struct protobuf_field *value, struct stats *stats) {
    int64_t number = (int64_t)value->value;
    bool is_text = value->number == STAT_TEXT || value->number == STAT_REFERENCE;
    if (is_text) {
        string_id id = intern_value(reader, value);
        struct text text = builder_text(reader->builder, id);
        number = id;
        if (known < FIRST_KNOWN_TEXT &&
            (text.length > LONGEST_NUMBER || !decimal_parse_integer(text, &number))) {
            return;
        }
    } else if (known >= FIRST_KNOWN_TEXT || value->number == STAT_DOUBLE) {
        return;
    }
    stats->present |= 1U << known;
    stats->values[known] = number;
}

void stats_read(struct xplane_reader *reader, struct text stat, struct stats *stats) {
    uint64_t id = 0;
    struct protobuf_field value = {0};
    struct byte_reader bytes = bytes_of(stat);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        if (field.number == STAT_TYPE) {
            id = field.value;
        } else if (field.number <= STAT_TEXT || field.number == STAT_REFERENCE) {
            value = field; // opaque bytes are passed over
        }
    }
    if (bytes.has_failed) {
        xplane_report(reader, ISSUE_MALFORMED_EVENT);
        return;
    }
    struct stat_type *type = find_type(reader, id);
    if (!type || value.number == 0) {
        return;
    }
    if (type->known != KNOWN_STAT_COUNT) {
        note_known(reader, type->known, &value, stats);
    }
    if (type->is_kept && reader->arguments.count >= MOST_ARGUMENTS) {
        xplane_report(reader, ISSUE_UNUSED_FIELD);
    } else if (type->is_kept) {
        struct argument argument = decode_value(reader, &value);
        argument.key = intern_name(reader, type);
        array_push(reader->arguments, argument);
    }
}
