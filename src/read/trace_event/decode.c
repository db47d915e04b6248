// Turns one record into the batch's events. This runs on any thread, and sees nothing but the
// record.
#include "io/json/number.h"
#include "model/allocators.h"
#include "model/exchange.h"
#include "read/trace_event/batch.h"

const struct json_field trace_event_fields[FIELD_COUNT] = {
    [FIELD_PHASE] = {.key = "ph"},
    [FIELD_NAME] = {.key = "name"},
    [FIELD_CATEGORY] = {.key = "cat"},
    [FIELD_PROCESS] = {.key = "pid"},
    [FIELD_THREAD] = {.key = "tid"},
    [FIELD_TIME] = {.key = "ts"},
    [FIELD_DURATION] = {.key = "dur"},
    [FIELD_THREAD_DURATION] = {.key = "tdur"},
    [FIELD_ID] = {.key = "id"},
    [FIELD_SCOPED_ID] = {.key = "id2"},
    [FIELD_LOCAL_ID] = {"local", FIELD_SCOPED_ID},
    [FIELD_GLOBAL_ID] = {"global", FIELD_SCOPED_ID},
    [FIELD_BINDING_POINT] = {.key = "bp"},
    [FIELD_SCOPE] = {.key = "s"},
    [FIELD_BIND_ID] = {.key = "bind_id"},
    [FIELD_FLOW_IN] = {.key = "flow_in"},
    [FIELD_FLOW_OUT] = {.key = "flow_out"},
    [FIELD_ARGUMENTS] = {.key = "args"},
    [FIELD_CORRELATION] = {"correlation", FIELD_ARGUMENTS},
    [FIELD_STREAM] = {"stream", FIELD_ARGUMENTS},
    [FIELD_DEVICE] = {"device", FIELD_ARGUMENTS},
    [FIELD_INPUT_SHAPES] = {"Input Dims", FIELD_ARGUMENTS},
    [FIELD_CLANG_AVERAGE] = {"avg ms", FIELD_ARGUMENTS},
    [FIELD_BYTES] = {"Bytes", FIELD_ARGUMENTS},
    [FIELD_ADDRESS] = {"Addr", FIELD_ARGUMENTS},
    [FIELD_TOTAL_ALLOCATED] = {"Total Allocated", FIELD_ARGUMENTS},
    [FIELD_TOTAL_RESERVED] = {"Total Reserved", FIELD_ARGUMENTS},
    [FIELD_DEVICE_TYPE] = {"Device Type", FIELD_ARGUMENTS},
    [FIELD_DEVICE_ID] = {"Device Id", FIELD_ARGUMENTS},
    [FIELD_KIND] = {KIND_ARGUMENT, FIELD_ARGUMENTS},
    [FIELD_ROLE] = {ROLE_ARGUMENT, FIELD_ARGUMENTS},
    [FIELD_CACHE] = {CACHE_ARGUMENT, FIELD_ARGUMENTS},
    [FIELD_UNFINISHED] = {UNFINISHED_ARGUMENT, FIELD_ARGUMENTS},
    [FIELD_HITS] = {HITS_ARGUMENT, FIELD_ARGUMENTS},
    [FIELD_DEVICE_NAME] = {DEVICE_ARGUMENT, FIELD_ARGUMENTS},
    [FIELD_INPUT_TYPES] = {"Input type", FIELD_ARGUMENTS},
    [FIELD_INPUT_VALUES] = {"Concrete Inputs", FIELD_ARGUMENTS},
    [FIELD_SEQUENCE] = {"Sequence number", FIELD_ARGUMENTS},
    [FIELD_FORWARD_THREAD] = {"Fwd thread id", FIELD_ARGUMENTS},
    [FIELD_CALL_STACK] = {"Call stack", FIELD_ARGUMENTS},
    [FIELD_LAUNCHED_KERNEL] = {"kernel", FIELD_ARGUMENTS},
    [FIELD_COPIED_BYTES] = {"bytes", FIELD_ARGUMENTS},
    [FIELD_AWAITED_STREAM] = {"wait_on_stream", FIELD_ARGUMENTS},
    [FIELD_RECORDING_CALL] = {"wait_on_cuda_event_record_corr_id", FIELD_ARGUMENTS},
    [FIELD_COLLECTIVE] = {COLLECTIVE_NAME_ARGUMENT, FIELD_ARGUMENTS},
    [FIELD_GROUP] = {"Process Group Name", FIELD_ARGUMENTS},
    [FIELD_GROUP_RANKS] = {"Process Group Ranks", FIELD_ARGUMENTS},
};

// One record on its way to becoming an event.
struct event_decoding {
    struct batch *batch;
    const struct json_record *record;
    int64_t offset;
    struct json_event *event; // in its place after the batch's last, since a copy would stall
};

static inline struct json_event *next_event(struct batch *batch) {
    array_reserve(batch->events, batch->events.count + 1);
    return &batch->events.items[batch->events.count];
}

static bool drop(const struct event_decoding *decoding, enum issue issue) {
    batch_report(decoding->batch, issue, decoding->offset);
    return false;
}

static inline event_id read_id(const struct event_decoding *decoding, enum field field,
                               event_id absent) {
    const struct json_value *value = &decoding->record->values[field];
    if (!json_is_given(decoding->record, field)) {
        return absent;
    }
    if (json_is_measured_integer(value)) {
        return json_convert_whole_digits(value);
    }
    struct batch *batch = decoding->batch;
    return id_of_text(&batch->strings.strings, json_text(value, &batch->text_scratch));
}

static int64_t read_integer(const struct json_record *record, enum field field) {
    int64_t value;
    return json_integer(json_get(record, field), &value) ? value : UNKNOWN;
}

static inline char read_letter(const struct json_record *record, enum field field) {
    const struct json_value *value = json_get(record, field);
    return value->length == 1 ? value->bytes[0] : '\0';
}

static inline void read_owner(struct event_decoding *decoding) {
    decoding->event->process = read_id(decoding, FIELD_PROCESS, 0);
    decoding->event->thread = read_id(decoding, FIELD_THREAD, decoding->event->process);
}

static inline bool read_time(struct event_decoding *decoding) {
    int64_t *time_ns = &decoding->event->time_ns;
    if (json_thousandths(json_get(decoding->record, FIELD_TIME), time_ns) == DECIMAL_NOT_A_NUMBER) {
        return drop(decoding, ISSUE_MALFORMED_EVENT);
    }
    return (*time_ns >= EARLIEST_TIME_NS && *time_ns < LATEST_TIME_NS - LONGEST_DURATION_NS) ||
           drop(decoding, ISSUE_TIME_OUT_OF_RANGE);
}

static inline bool read_duration(struct event_decoding *decoding) {
    const struct json_record *record = decoding->record;
    int64_t *duration_ns = &decoding->event->duration_ns;
    if (!json_is_given(record, FIELD_DURATION)) {
        bool has_time =
            json_thousandths(json_get(record, FIELD_THREAD_DURATION), duration_ns) == DECIMAL_OK;
        if (!has_time || *duration_ns <= 0) {
            *duration_ns = DURATION_OPEN;
        }
    } else if (json_thousandths(&record->values[FIELD_DURATION], duration_ns) ==
               DECIMAL_NOT_A_NUMBER) {
        return drop(decoding, ISSUE_MALFORMED_EVENT);
    } else if (*duration_ns < 0) {
        return drop(decoding, ISSUE_NEGATIVE_DURATION);
    }
    return *duration_ns <= LONGEST_DURATION_NS || drop(decoding, ISSUE_DURATION_OUT_OF_RANGE);
}

static inline enum convention read_label(struct event_decoding *decoding) {
    decoding->event->label = batch_label(decoding->batch, decoding->record);
    return decoding->batch->labels.items[decoding->event->label].convention;
}

// Reads the id of a flow or an async lane.
static void read_scoped_id(struct event_decoding *decoding) {
    const struct json_record *record = decoding->record;
    bool is_local = !json_is_given(record, FIELD_ID) && json_has(record, FIELD_LOCAL_ID);
    enum field field = json_is_given(record, FIELD_ID) ? FIELD_ID : FIELD_GLOBAL_ID;
    decoding->event->id = read_id(decoding, is_local ? FIELD_LOCAL_ID : field, NO_ID);
    decoding->event->scope = is_local ? SCOPE_LOCAL_ID : SCOPE_GLOBAL_ID;
}

static inline void emit(struct event_decoding *decoding, enum event_type type) {
    decoding->event->type = (uint8_t)type;
    decoding->batch->events.count++;
}

// For a record that gives several events: the next starts as a copy of the one just emitted.
static void continue_record(struct event_decoding *decoding) {
    decoding->event = next_event(decoding->batch);
    *decoding->event = array_last(decoding->batch->events);
    decoding->event->argument_count = 0;
}

static inline void emit_with_arguments(struct event_decoding *decoding, enum event_type type) {
    struct batch *batch = decoding->batch;
    if (any_argument_is_wanted(batch->wanted_arguments)) {
        decoding->event->argument_count =
            batch_decode_arguments(batch, decoding->record, decoding->event->label);
    }
    emit(decoding, type);
}

// A span may itself be a point of a flow. Such flows go by their id alone.
static void emit_bound_flow(struct event_decoding *decoding) {
    static const struct json_record nameless = {0};
    bool is_entered = json_get(decoding->record, FIELD_FLOW_IN)->type == JSON_TRUE;
    bool is_left = json_get(decoding->record, FIELD_FLOW_OUT)->type == JSON_TRUE;
    if (is_entered || is_left) {
        continue_record(decoding);
        decoding->event->id = read_id(decoding, FIELD_BIND_ID, NO_ID);
        decoding->event->label = batch_label(decoding->batch, &nameless);
        decoding->event->variety = !is_entered ? FLOW_START : is_left ? FLOW_STEP : FLOW_END;
        decoding->event->binds_to_next = true;
        emit(decoding, EVENT_FLOW);
    }
}

static inline void emit_span(struct event_decoding *decoding, enum event_type type) {
    const struct json_record *record = decoding->record;
    decoding->event->id = read_id(decoding, FIELD_CORRELATION, NO_ID);
    decoding->batch->has_correlation |= decoding->event->id != NO_ID;
    decoding->event->is_unfinished = json_has(record, FIELD_UNFINISHED);
    decoding->batch->has_tensor_shapes |= json_has(record, FIELD_INPUT_SHAPES);
    emit_with_arguments(decoding, type);
    if (json_has(record, FIELD_BIND_ID)) {
        emit_bound_flow(decoding);
    }
}

// clang ends a trace with a total for each name, drawn as a span on a thread of its own.
static bool is_clang_total(const struct event_decoding *decoding) {
    return decoding->event->time_ns == 0 && json_has(decoding->record, FIELD_CLANG_AVERAGE);
}

static string_id name_allocator(struct batch *batch, const struct json_record *record) {
    if (json_has(record, FIELD_DEVICE_NAME)) {
        return local_intern(&batch->strings,
                            json_text(&record->values[FIELD_DEVICE_NAME], &batch->name_scratch));
    }
    batch->name_scratch.length = 0;
    allocator_append_name(&batch->name_scratch, read_integer(record, FIELD_DEVICE_TYPE),
                          read_integer(record, FIELD_DEVICE_ID));
    return local_intern(&batch->strings, buffer_text(&batch->name_scratch));
}

static void decode_allocation(struct event_decoding *decoding) {
    const struct json_record *record = decoding->record;
    struct allocation allocation = {
        .time_ns = decoding->event->time_ns,
        .bytes = read_integer(record, FIELD_BYTES),
        .allocated_bytes = read_integer(record, FIELD_TOTAL_ALLOCATED),
        .reserved_bytes = read_integer(record, FIELD_TOTAL_RESERVED),
        .device = name_allocator(decoding->batch, record),
    };
    if (!json_unsigned(json_get(record, FIELD_ADDRESS), &allocation.address)) {
        allocation.address = 0;
    }
    array_push(decoding->batch->allocations, allocation);
    emit(decoding, EVENT_ALLOCATION);
}

static inline bool is_allocation(const struct event_decoding *decoding,
                                 enum convention convention) {
    return convention == ALLOCATOR_EVENT && read_integer(decoding->record, FIELD_BYTES) != UNKNOWN;
}

static inline void decode_complete(struct event_decoding *decoding) {
    enum convention convention = read_label(decoding);
    if (is_allocation(decoding, convention)) {
        decode_allocation(decoding);
        return;
    }
    if (!read_duration(decoding) || (convention == CLANG_TOTAL && is_clang_total(decoding))) {
        return;
    }
    if (convention == WHOLE_RECORDING) {
        emit(decoding, EVENT_RECORDING);
    } else {
        emit_span(decoding, EVENT_SPAN);
    }
}

static void decode_instant(struct event_decoding *decoding) {
    if (is_allocation(decoding, read_label(decoding))) {
        decode_allocation(decoding);
    } else {
        char scope = read_letter(decoding->record, FIELD_SCOPE);
        decoding->event->scope = scope == 'g'   ? SCOPE_TRACE
                                 : scope == 'p' ? SCOPE_PROCESS
                                                : SCOPE_THREAD;
        decoding->event->hit_count = read_integer(decoding->record, FIELD_HITS);
        emit_with_arguments(decoding,
                            decoding->event->hit_count == UNKNOWN ? EVENT_INSTANT : EVENT_HITS);
    }
}

static void decode_async(struct event_decoding *decoding, enum event_type type) {
    if (read_label(decoding) != INCLUDE) {
        read_scoped_id(decoding);
    }
    decoding->event->is_unfinished = json_has(decoding->record, FIELD_UNFINISHED);
    emit_with_arguments(decoding, type);
}

static inline void decode_flow(struct event_decoding *decoding, enum flow_phase phase) {
    bool is_redundant =
        read_label(decoding) == LAUNCH_FLOW &&
        atomic_load_explicit(decoding->batch->ignores_launch_flows, memory_order_relaxed);
    if (!is_redundant) {
        read_scoped_id(decoding);
        decoding->event->has_local_id = decoding->event->scope == SCOPE_LOCAL_ID;
        decoding->event->scope = SCOPE_THREAD;
        decoding->event->variety = (uint8_t)phase;
        decoding->event->binds_to_next =
            phase == FLOW_END && read_letter(decoding->record, FIELD_BINDING_POINT) != 'e';
        emit(decoding, EVENT_FLOW);
    }
}

// Each argument is a series, named "name.key", or with an id "name[id].key". An empty key
// adds nothing.
static void decode_counter(struct event_decoding *decoding) {
    struct batch *batch = decoding->batch;
    if (text_is(json_source_text(json_get(decoding->record, FIELD_CATEGORY)), DERIVED_CATEGORY)) {
        return;
    }
    struct buffer *name = &batch->name_scratch;
    name->length = 0;
    json_append_text(json_get(decoding->record, FIELD_NAME), name);
    read_scoped_id(decoding);
    if (decoding->event->id != NO_ID) {
        buffer_append_byte(name, '[');
        id_append(&batch->strings.strings, decoding->event->id, name);
        buffer_append_byte(name, ']');
    }
    size_t prefix_length = name->length;
    struct json_items series = json_items_of(json_get(decoding->record, FIELD_ARGUMENTS));
    while (json_items_next(&series)) {
        if (json_double(&series.value, &decoding->event->value) &&
            isfinite(decoding->event->value)) {
            name->length = prefix_length;
            buffer_append(name, series.key.length > 0 ? TEXT(".") : TEXT(""));
            json_append_text(&series.key, name);
            decoding->event->label = local_intern(&batch->strings, buffer_text(name));
            emit(decoding, EVENT_SAMPLE);
            continue_record(decoding);
        } else if (series.value.type != JSON_NON_FINITE) { // which the scanner has counted
            drop(decoding, ISSUE_UNUSED_VALUE);
        }
    }
}

static void decode_metadata(struct event_decoding *decoding) {
    static const struct {
        const char *name, *argument;
    } kinds[] = {
        [PROCESS_NAME] = {"process_name", "name"},
        [PROCESS_LABELS] = {"process_labels", "labels"},
        [PROCESS_SORT_INDEX] = {"process_sort_index", "sort_index"},
        [THREAD_NAME] = {"thread_name", "name"},
        [THREAD_SORT_INDEX] = {"thread_sort_index", "sort_index"},
    };
    struct batch *batch = decoding->batch;
    struct text name = json_text(json_get(decoding->record, FIELD_NAME), &batch->name_scratch);
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        if (text_is(name, kinds[kind].name)) {
            struct json_value value =
                json_member(json_get(decoding->record, FIELD_ARGUMENTS), kinds[kind].argument);
            struct text text = text_trim(json_text(&value, &batch->text_scratch));
            if (!decimal_parse_integer(text, &decoding->event->sort_index)) {
                decoding->event->sort_index = 0;
            }
            decoding->event->label = local_intern(&batch->strings, text);
            decoding->event->variety = (uint8_t)kind;
            emit(decoding, EVENT_METADATA);
        }
    }
}

static inline void decode_timed(struct event_decoding *decoding, char phase) {
    switch (phase) {
    case 'X':
        decode_complete(decoding);
        break;
    case 'B':
        read_label(decoding);
        emit_span(decoding, EVENT_BEGIN);
        break;
    case 'E':
        read_label(decoding);
        emit_with_arguments(decoding, EVENT_END);
        break;
    case 's':
    case 't':
    case 'f':
        decode_flow(decoding, phase == 's' ? FLOW_START : phase == 't' ? FLOW_STEP : FLOW_END);
        break;
    case 'b':
    case 'S':
        decode_async(decoding, EVENT_BEGIN);
        break;
    case 'e':
    case 'F':
        decode_async(decoding, EVENT_END);
        break;
    case 'n':
    case 'T':
    case 'p':
        decode_async(decoding, EVENT_INSTANT);
        break;
    case 'C':
        decode_counter(decoding);
        break;
    default:
        decode_instant(decoding);
    }
}

static inline bool is_late_marker(struct event_decoding *decoding, char phase) {
    return phase == 'i' && read_label(decoding) == LATE_MARKER;
}

void batch_decode(void *batch, const struct json_record *record, int64_t offset) {
    struct event_decoding decoding = {batch, record, offset, next_event(batch)};
    *decoding.event = (struct json_event){.id = NO_ID};
    char phase = read_letter(record, FIELD_PHASE);
    read_owner(&decoding);
    if (phase == 'M') {
        decode_metadata(&decoding);
    } else if (phase == '\0') {
        drop(&decoding, ISSUE_MALFORMED_EVENT);
    } else if (phase != 'X' && phase != 'f' && !strchr("sBEtbSeFnTpCiIR", phase)) {
        drop(&decoding, ISSUE_UNUSED_EVENT_KIND);
    } else if (!is_late_marker(&decoding, phase) && read_time(&decoding)) {
        decode_timed(&decoding, phase);
    }
}
