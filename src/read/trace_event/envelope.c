// The members beside the events, any of which may come after them, and the devices that they and
// the processes' names describe.
#include "io/json/number.h"
#include "read/trace_event/document.h"

static int64_t integer_member(const struct json_value *object, const char *key) {
    struct json_value member = json_member(object, key);
    int64_t value;
    return json_integer(&member, &value) && value >= 0 ? value : UNKNOWN;
}

static void read_device_models(struct trace_event_reader *reader, const struct json_value *array) {
    struct buffer scratch = {0};
    for (struct json_items devices = json_items_of(array); json_items_next(&devices);) {
        struct json_value name = json_member(&devices.value, "name");
        array_push(
            reader->document.device_models,
            (struct device_model){(event_id)integer_member(&devices.value, "id"),
                                  builder_string(reader->builder, json_text(&name, &scratch))});
    }
    buffer_free(&scratch);
}

static void read_clock_base(struct trace_event_reader *reader, const struct json_value *value,
                            int scale, int64_t offset) {
    if (decimal_parse(json_source_text(value), scale, &reader->document.clock_base_ns) !=
        DECIMAL_OK) {
        reader->document.clock_base_ns = 0;
        builder_report(reader->builder, ISSUE_MALFORMED_METADATA, 1, offset);
    }
}

static void read_export_sources(struct trace_event_reader *reader, const struct json_value *array) {
    source_part_array *parts = &reader->document.parts;
    for (struct json_items sources = json_items_of(array); json_items_next(&sources);) {
        array_push(*parts, (struct source_part){.rank = integer_member(&sources.value, "rank"),
                                                .world_size =
                                                    integer_member(&sources.value, "world_size")});
        struct json_value processes = json_member(&sources.value, "pids");
        for (struct json_items items = json_items_of(&processes); json_items_next(&items);) {
            int64_t id;
            if (json_integer(&items.value, &id) && id >= 0) {
                uint32_t process = document_process(reader, (event_id)id);
                builder_process_naming(reader->builder, process)->part = (uint32_t)parts->count;
            }
        }
    }
}

// weft writes this before the events, since a process's clock is chosen before it has tracks.
static void read_export_notes(struct trace_event_reader *reader, const struct json_value *notes,
                              int64_t offset) {
    struct builder *builder = reader->builder;
    reader->document.is_export = true;
    builder_source(builder)->is_build_unit = json_member(notes, "is_build_unit").type == JSON_TRUE;
    int64_t duration_ns = integer_member(notes, "duration_ns");
    if (duration_ns != UNKNOWN && duration_ns < LATEST_TIME_NS) {
        builder_cover_time(builder, 0);
        builder_cover_time(builder, duration_ns);
    }
    if (!builder_set_unit(builder, json_member(notes, "counts_instructions").type == JSON_TRUE)) {
        builder_report(builder, ISSUE_MALFORMED_METADATA, 1, offset);
    }
    struct json_value sources = json_member(notes, "sources");
    read_export_sources(reader, &sources);
    struct json_value own_clocks = json_member(notes, "own_clocks");
    for (struct json_items items = json_items_of(&own_clocks); json_items_next(&items);) {
        int64_t id;
        if (json_integer(&items.value, &id) && id >= 0) {
            uint32_t process = document_process(reader, (event_id)id);
            builder_process_naming(builder, process)->has_own_clock = true;
        }
    }
}

void document_read_member(void *context, struct text key, const struct json_value *value,
                          int64_t offset) {
    struct trace_event_reader *reader = context;
    struct source *source = builder_source(reader->builder);
    if (text_is(key, "schemaVersion") || text_is(key, "deviceProperties")) {
        source->format = "PyTorch trace";
        read_device_models(reader, value);
    } else if (text_is(key, "distributedInfo")) {
        source->rank = integer_member(value, "rank");
        source->world_size = integer_member(value, "world_size");
    } else if (text_is(key, "baseTimeNanoseconds")) {
        read_clock_base(reader, value, 0, offset);
    } else if (text_is(key, "viztracer_metadata") || text_is(key, "otherData") ||
               text_is(key, "metadata")) {
        struct json_value base = json_member(value, "baseTimeNanoseconds");
        if (base.length > 0 && reader->document.clock_base_ns == 0) {
            read_clock_base(reader, &base, 0, offset);
        }
        // VizTracer says that its ring was full, but not how much it lost.
        if (text_is(key, "viztracer_metadata") &&
            json_member(value, "overflow").type == JSON_TRUE) {
            builder_report(reader->builder, ISSUE_OVERWRITTEN_EVENT, 1, offset);
        }
    } else if (text_is(key, "beginningOfTime")) {
        source->format = "clang time trace";
        read_clock_base(reader, value, 3, offset);
    } else if (text_is(key, "weft")) {
        read_export_notes(reader, value, offset);
    } else if (text_is(key, "systemTraceEvents") || text_is(key, "samples")) {
        builder_report(reader->builder, ISSUE_UNUSED_SECTION, value->length > strlen("[]"), offset);
    } else if (text_is(key, "ph")) {
        // What was taken for the envelope was the first of a file's events, a line each.
        builder_report(reader->builder, ISSUE_MALFORMED_EVENT, 1, offset);
    }
}

// ROCm numbers its GPUs after the CPUs in events, but not here. Then only a sole model is certain.
static string_id find_model(const struct document *document, event_id device) {
    string_id sole_model = EMPTY_STRING;
    for (size_t index = 0; index < document->device_models.count; index++) {
        const struct device_model *model = &document->device_models.items[index];
        if (model->id == device) {
            return model->name;
        }
        sole_model = index == 0 || model->name == sole_model ? model->name : EMPTY_STRING;
    }
    return sole_model;
}

void document_name_devices(struct trace_event_reader *reader) {
    struct builder *builder = reader->builder;
    const struct document *document = &reader->document;
    for (size_t index = 0; index < document->processes.count; index++) {
        event_id id = document->processes.items[index];
        struct naming *naming = builder_process_naming(builder, document_process(reader, id));
        naming->device_model = find_model(document, id);
        if (document->is_export) {
            naming->device_name = naming->name;
            naming->device_model = naming->detail;
            naming->names_source = document->parts.count > 0;
        } else if (!text_is(builder_text(builder, naming->detail), "CPU")) {
            naming->device_name = naming->detail;
        }
    }
}
