// The tables of a rocpd database that its events refer to.
#include "base/decimal.h"
#include "base/search.h"
#include "base/sort.h"
#include "io/json/record.h"
#include "read/database/rocpd.h"
#include "read/texts.h"

#define NOT_A_GPU (NO_INDEX - 1)

const char *rocpd_table(struct rocpd *reader, const char *stem) {
    return text_printf("rocpd_%s%s", stem, reader->suffix).bytes;
}

// Returns NO_INDEX if the id is absent or leads nowhere.
static uint32_t follow(struct rocpd *reader, const struct map *ids, struct cell id) {
    uint32_t index = map_get(ids, (uint64_t)cell_integer(id), 0);
    if (index == NO_INDEX && id.type != CELL_NULL) {
        gpu_report(reader->importer, ISSUE_DANGLING_REFERENCE);
    }
    return index;
}

struct rocpd_owner rocpd_process(struct rocpd *reader, struct cell id) {
    uint32_t index = follow(reader, &reader->process_ids, id);
    return index != NO_INDEX ? reader->owners.items[index]
                             : (struct rocpd_owner){
                                   .pid = cell_integer(id),
                                   .machine = 0,
                                   .process = gpu_process(reader->importer, 0, cell_integer(id))};
}

struct rocpd_owner rocpd_thread(struct rocpd *reader, struct cell process_id, struct cell id) {
    uint32_t index = follow(reader, &reader->thread_ids, id);
    if (index != NO_INDEX) {
        return reader->owners.items[index];
    }
    struct rocpd_owner owner = rocpd_process(reader, process_id);
    owner.track = gpu_thread(reader->importer, owner.process, cell_integer(id));
    return owner;
}

struct rocpd_kernel rocpd_kernel(struct rocpd *reader, struct cell id) {
    uint32_t index = follow(reader, &reader->kernel_ids, id);
    if (index == NO_INDEX) {
        return (struct rocpd_kernel){.name = gpu_kernel_name(reader->importer, TEXT("")),
                                     .signature = EMPTY_STRING,
                                     .scalar_registers = UNKNOWN,
                                     .vector_registers = UNKNOWN};
    }
    struct rocpd_kernel *kernel = &reader->kernels.items[index];
    if (kernel->name.label == NO_INDEX) {
        kernel->name =
            gpu_kernel_name(reader->importer, strings_text(&reader->texts, kernel->signature));
    }
    return *kernel;
}

// For items that start with their id.
ORDER_IF(has_lower_id, int64_t, *left < *right)

struct rocpd_event rocpd_event(struct rocpd *reader, struct cell id) {
    const struct rocpd_event *events = reader->events.items;
    size_t count = reader->events.count;
    if (id.type == CELL_INTEGER) {
        size_t index = (size_t)id.integer - 1; // ids nearly always count from 1
        if (index >= count || events[index].id != id.integer) {
            SEARCH_FIRST(index, 0, count, events[index].id >= id.integer);
        }
        if (index < count && events[index].id == id.integer) {
            return events[index];
        }
        gpu_report(reader->importer, ISSUE_DANGLING_REFERENCE);
    }
    return (struct rocpd_event){UNKNOWN, UNKNOWN};
}

void rocpd_add_arguments(struct rocpd *reader, struct rocpd_event event) {
    const struct rocpd_argument *arguments = reader->arguments.items;
    size_t count = reader->arguments.count;
    size_t index;
    SEARCH_FIRST(index, 0, count, arguments[index].event >= event.id);
    for (; index < count && arguments[index].event == event.id; index++) {
        const char *key = strings_text(&reader->texts, arguments[index].key).bytes;
        struct text value = strings_text(&reader->texts, arguments[index].value);
        int64_t number;
        if (decimal_parse_integer(value, &number) && number != UNKNOWN) {
            gpu_add_integer(reader->importer, key, number);
        } else {
            gpu_add_text(reader->importer, key, value);
        }
    }
    gpu_add_integer(reader->importer, "correlation", event.correlation);
}

// A command's arguments may hold secrets, so only its program is kept.
static struct text program_of(struct text command) {
    return after_last(take_until(&command, ' '), '/');
}

static void add_process(void *context, const struct cell *row) {
    struct rocpd *reader = context;
    struct rocpd_owner owner = {cell_integer(row[2]),
                                gpu_machine(reader->importer, cell_integer(row[1]))};
    owner.process = gpu_process(reader->importer, owner.machine, owner.pid);
    gpu_name_process(reader->importer, owner.process, program_of(cell_text(row[3])), owner.pid);
    *map_at(&reader->process_ids, (uint64_t)cell_integer(row[0]), 0) =
        (uint32_t)reader->owners.count;
    array_push(reader->owners, owner);
}

static void add_thread(void *context, const struct cell *row) {
    struct rocpd *reader = context;
    struct rocpd_owner owner = rocpd_process(reader, row[1]);
    owner.track = gpu_thread(reader->importer, owner.process, cell_integer(row[2]));
    builder_track_naming(reader->importer->builder, owner.track)->name =
        gpu_string(reader->importer, cell_text(row[3]));
    *map_at(&reader->thread_ids, (uint64_t)cell_integer(row[0]), 0) =
        (uint32_t)reader->owners.count;
    array_push(reader->owners, owner);
}

// CPUs are agents too.
static void add_agent(void *context, const struct cell *row) {
    struct rocpd *reader = context;
    uint32_t *number = map_at(&reader->gpus, (uint64_t)cell_integer(row[0]), 0);
    *number = NOT_A_GPU;
    if (text_is(cell_text(row[2]), "GPU")) {
        *number = (uint16_t)cell_integer(row[3].type == CELL_INTEGER ? row[3] : row[0]);
        uint32_t device = gpu_device(reader->importer,
                                     gpu_machine(reader->importer, cell_integer(row[1])), *number);
        struct text model = cell_text(cell_text(row[4]).length > 0 ? row[4] : row[5]);
        builder_process_naming(reader->importer->builder, device)->device_model =
            gpu_string(reader->importer, model);
    }
}

static void add_kernel(void *context, const struct cell *row) {
    struct rocpd *reader = context;
    struct text signature = cell_text(cell_text(row[1]).length > 0 ? row[1] : row[2]);
    *map_at(&reader->kernel_ids, (uint64_t)cell_integer(row[0]), 0) =
        (uint32_t)reader->kernels.count;
    array_push(reader->kernels,
               (struct rocpd_kernel){.name = {NO_INDEX},
                                     .signature = strings_intern(&reader->texts, signature),
                                     .scalar_registers = cell_integer(row[3]),
                                     .vector_registers = cell_integer(row[4])});
}

// rocprofv3 says "HIP_RUNTIME_API_EXT" and "MARKER_CORE_RANGE_API" where rocprof-sys says
// "rocm_hip_api" and "rocm_marker_api".
static enum span_kind kind_of(struct text category) {
    if (text_contains_ignoring_case(category, TEXT("marker_"))) {
        return SPAN_ANNOTATION;
    }
    bool is_runtime = text_contains_ignoring_case(category, TEXT("hip_")) ||
                      text_contains_ignoring_case(category, TEXT("hsa_"));
    return is_runtime ? SPAN_RUNTIME_CALL : SPAN_PLAIN;
}

static string_id find_message(struct rocpd *reader, struct text extra) {
    static const struct json_field fields[] = {{""}, {"message"}};
    static const struct json_schema schema = {fields, COUNT_OF(fields)};
    struct json_record record;
    extra = text_trim(extra);
    if (!text_starts_with(extra, TEXT("{"))) {
        return EMPTY_STRING;
    }
    if (json_scan_record(&schema, extra, true, &record) != JSON_COMPLETE) {
        gpu_report(reader->importer, ISSUE_MALFORMED_METADATA);
        return EMPTY_STRING;
    }
    return strings_intern(&reader->texts, json_text(json_get(&record, 1), &reader->scratch));
}

// A launch and its work share a stack_id. correlation_id is the user's own, and is mostly 0.
static void add_event(void *context, const struct cell *row) {
    struct rocpd *reader = context;
    uint32_t *category = map_at(&reader->category_ids, (uint64_t)cell_integer(row[1]), 0);
    if (*category == NO_INDEX) {
        struct text name = tables_string(reader->tables, row[1]);
        *category = (uint32_t)reader->categories.count;
        array_push(reader->categories,
                   (struct rocpd_category){strings_intern(&reader->texts, name), kind_of(name)});
    }
    struct rocpd_event event = {cell_integer(row[0]),
                                cell_integer(row[2]) > 0 ? row[2].integer : UNKNOWN, *category};
    if (reader->categories.items[*category].kind == SPAN_ANNOTATION) {
        event.message = find_message(reader, cell_text(row[3]));
    }
    array_push(reader->events, event);
}

static void add_argument(void *context, const struct cell *row) {
    struct rocpd *reader = context;
    struct text name = cell_text(row[1]);
    string_id key = strings_intern(&reader->texts, name);
    if (row[0].type == CELL_INTEGER &&
        gpu_wants(reader->importer, strings_text(&reader->texts, key).bytes)) {
        array_push(reader->arguments,
                   (struct rocpd_argument){row[0].integer, key,
                                           strings_intern(&reader->texts, cell_text(row[2]))});
    }
}

void rocpd_load_definitions(struct rocpd *reader) {
    static const char *const processes[] = {"id", "nid", "pid", "command"};
    static const char *const threads[] = {"id", "pid", "tid", "name"};
    static const char *const agents[] = {"id", "nid", "type", "type_index", "product_name", "name"};
    static const char *const kernels[] = {"id", "display_name", "kernel_name", "sgpr_count",
                                          "arch_vgpr_count"};
    static const char *const events[] = {"id", "category_id", "stack_id", "extdata"};
    static const char *const arguments[] = {"event_id", "name", "value"};
    tables_load_strings(reader->tables, rocpd_table(reader, "string"), "string");
    ROCPD_SCAN(reader, "info_process", processes, add_process, reader);
    ROCPD_SCAN(reader, "info_thread", threads, add_thread, reader);
    ROCPD_SCAN(reader, "info_agent", agents, add_agent, reader);
    ROCPD_SCAN(reader, "info_kernel_symbol", kernels, add_kernel, reader);
    array_push(reader->categories, (struct rocpd_category){0}); // of rows without an event
    ROCPD_SCAN(reader, "event", events, add_event, reader);
    array_sort(reader->events, has_lower_id);
    if (reader->importer->wants_arguments) {
        ROCPD_SCAN(reader, "arg", arguments, add_argument, reader);
        array_sort(reader->arguments, has_lower_id);
    }
}

int64_t rocpd_gpu(struct rocpd *reader, struct cell agent_id) {
    uint32_t number = follow(reader, &reader->gpus, agent_id);
    return number >= NOT_A_GPU ? UNKNOWN : number;
}
