// What a Perfetto trace can hold beside track events. weft counts it, and reads none.
#include "read/perfetto/state.h"

// The last stands for all others.
static const struct {
    unsigned field;
    const char *noun;
} kinds[PAYLOAD_KINDS] = {
    {PACKET_FTRACE, "ftrace events"},
    {PACKET_PROCESS_TREE, "process lists"},
    {PACKET_CHROME_BUNDLE, "Chrome's oldest events"},
    {7, "system statistics"},
    {9, "process statistics"},
    {37, "heap profiles"},
    {38, "battery counters"},
    {39, "Android logs"},
    {40, "power rails"},
    {52, "GPU counters"},
    {53, "GPU render stages"},
    {54, "stack samples"},
    {56, "heap graphs"},
    {66, "perf samples"},
    {76, "frame timelines"},
    {0, "other data"},
};

// These are about the recording itself: its configuration, statistics, markers, triggers, machine,
// identity and schemas.
static bool is_housekeeping(const struct protobuf_field *field) {
    static const unsigned numbers[] = {33, 34, 35, 36, 45, 46, 51, 69, 72, 89, 124};
    for (size_t index = 0; index < COUNT_OF(numbers); index++) {
        if (field->number == numbers[index]) {
            return true;
        }
    }
    struct byte_reader bundle = bytes_of(field->text);
    struct protobuf_field first;
    return field->number == PACKET_CHROME_BUNDLE &&
           (!protobuf_next(&bundle, &first) || first.number == BUNDLE_METADATA);
}

void payload_count(struct perfetto_reader *reader, const struct protobuf_field *field) {
    if (field->type != WIRE_TEXT || is_housekeeping(field)) {
        return;
    }
    size_t kind = 0;
    while (kind < PAYLOAD_KINDS - 1 && kinds[kind].field != field->number) {
        kind++;
    }
    reader->payloads[kind]++;
    report(reader, ISSUE_UNUSED_EVENT_KIND);
}

void payloads_explain(const struct perfetto_reader *reader, bool has_losses,
                      struct error *refusal) {
    struct buffer list = {0};
    for (size_t kind = 0; kind < PAYLOAD_KINDS; kind++) {
        int64_t count = reader->payloads[kind];
        if (count > 0) {
            buffer_printf(&list, "%s%s (%s packet%s)", list.length > 0 ? ", " : "",
                          kinds[kind].noun, units_count(count).text, units_plural(count));
        }
    }
    if (list.length > 0) {
        error_set(refusal,
                  "is a Perfetto trace with no track events. It holds %s; open it at "
                  "ui.perfetto.dev, or record with the data source track_event.",
                  list.bytes);
    } else if (!has_losses) {
        error_set(refusal, "is a Perfetto trace with no events; record with the data source "
                           "track_event, and enable some of its categories.");
    }
}
