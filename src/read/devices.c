// Finds the devices in a trace of a general format, by the names of its processes and rows.
#include "read/reader.h"

#include "base/decimal.h"
#include "base/words.h"
#include "read/texts.h"

enum layout {
    HOST_PROCESS,
    NUMBERED_GPU,   // "GPU2", of rpd and rocprof 1
    ROCPROF_CALLS,  // "CPU HIP API"
    ROCPROF_COPIES, // "COPY"
    STREAM_PROCESS, // "/device:GPU:0/stream:7 Compute", of TensorFlow 1
    STREAM_SUMMARY, // its "stream:all" and "memcpy"
    XLA_DEVICE,     // "/device:GPU:0", of JAX and TensorFlow 2
    ASCEND_DEVICE,  // "Ascend Hardware"
    ASCEND_SUMMARY, // "Overlap Analysis"
    ASCEND_NETWORK, // "HCCL" or "Communication"
    MTIA_DEVICE,    // "MTIA 0"
    OTHER_GPU,      // "GPU 0"
    STRANGE_DEVICE, // "NPU 0"
    LAYOUT_COUNT,
};

// What the spans of a row are, where their categories do not say.
enum meaning {
    AS_LABELLED,
    WORK,
    COPIES,
    REPEATS,
    QUEUED_CALLS, // the host's calls, drawn again on the device
    NOT_UNDERSTOOD,
};

struct process_view {
    enum layout layout;
    struct text name;
    size_t row_count, stream_count; // of its rows with spans
    bool is_host;                   // by its spans, whatever it is called
    bool is_reported;
};

struct recognition {
    struct builder *builder;
    struct process_view *views;
    size_t counts[LAYOUT_COUNT];   // how many processes with spans have each layout
    uint32_t latest[LAYOUT_COUNT]; // the last such process
    // Of the row that is being restated:
    enum meaning meaning;
    bool has_changed, has_host_kind;
};

// Only its name suggests a device, so its spans may overrule that.
static bool is_guess(enum layout layout) {
    return layout == OTHER_GPU || layout == STRANGE_DEVICE;
}

static bool is_numbered(struct text name, const char *noun) {
    uint64_t number;
    return text_starts_with(name, text_of(noun)) &&
           decimal_parse_unsigned(text_from(name, strlen(noun)), &number);
}

static bool has_exact_word(struct text name, struct text word) {
    const char *found = text_find(name, word);
    return found && words_break_at(name, (size_t)(found - name.bytes)) &&
           words_break_at(name, (size_t)(found - name.bytes) + word.length);
}

static bool has_phrase(struct text name, struct text phrase) {
    return words_contain(name, phrase.bytes);
}

// Capitals tell a device from a host that is called "gpu01", and from Chrome's "Gpu".
static bool sounds_like_device(struct text name) {
    const char *const *nouns =
        STRING_LIST("GPU", "NPU", "TPU", "XPU", "HPU", "IPU", "MLU", "DCU", "GCU", "FPGA", "DSP",
                    "Gaudi", "NeuronCore", "Hardware", "Accelerator");
    const char *const *host_words =
        STRING_LIST("process", "host", "cpu", "runtime", "driver", "api", "worker", "service",
                    "python*", "thread", "rank", "server", "train*", "on", "job");
    return (is_numbered(name, "Device ") || matches_any(name, has_exact_word, nouns)) &&
           !matches_any(name, has_phrase, host_words);
}

static enum layout layout_of_name(struct text name) {
    static const struct {
        const char *name;
        enum layout layout;
    } names[] = {{"COPY", ROCPROF_COPIES},
                 {"CPU HIP API", ROCPROF_CALLS},
                 {"CPU HSA API", ROCPROF_CALLS},
                 {"Ascend Hardware", ASCEND_DEVICE},
                 {"Overlap Analysis", ASCEND_SUMMARY},
                 {"HCCL", ASCEND_NETWORK},
                 {"Communication", ASCEND_NETWORK},
                 {"GPU", OTHER_GPU}};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        if (text_is(name, names[index].name)) {
            return names[index].layout;
        }
    }
    if (text_starts_with(name, TEXT("/device:")) || text_starts_with(name, TEXT("/gpu:"))) {
        return text_find(name, TEXT("CPU")) ? HOST_PROCESS
               : text_find(name, TEXT("/stream:all")) || text_find(name, TEXT("/memcpy"))
                   ? STREAM_SUMMARY
               : text_find(name, TEXT("/stream:")) ? STREAM_PROCESS
                                                   : XLA_DEVICE;
    }
    if (is_numbered(name, "GPU")) {
        return NUMBERED_GPU;
    }
    if (is_numbered(name, "MTIA ")) {
        return MTIA_DEVICE;
    }
    const char *model = text_find(name, TEXT(" ("));
    struct text bare = model ? text_between(name.bytes, model) : name;
    if (is_numbered(bare, "GPU ") || is_numbered(bare, "GPU:")) {
        return OTHER_GPU;
    }
    return sounds_like_device(name) ? STRANGE_DEVICE : HOST_PROCESS;
}

static struct text name_of_row(struct builder *builder, uint32_t track) {
    return builder_text(builder, builder_track_naming(builder, track)->name);
}

// PyTorch gives a GPU's id also to Python threads that it could not identify.
static bool is_unexplained(const struct builder *builder, struct label label) {
    struct text category = builder_text(builder, label.category);
    return label.kind == SPAN_PLAIN && !text_is(category, "python_function") &&
           !text_is(category, "overhead");
}

static struct label note_host_kind(void *context, struct label label) {
    struct recognition *recognition = context;
    recognition->has_host_kind |= label.kind == SPAN_OPERATOR || label.kind == SPAN_RUNTIME_CALL;
    return label;
}

static void survey_row(struct recognition *recognition, uint32_t track) {
    struct track_survey row = builder_survey_track(recognition->builder, track);
    struct process_view *view = &recognition->views[row.process];
    if (!row.has_side[SIDE_HOST] && !row.has_side[SIDE_DEVICE]) {
        return;
    }
    if (view->row_count++ == 0) {
        recognition->counts[view->layout]++;
        recognition->latest[view->layout] = row.process;
    }
    struct text name = name_of_row(recognition->builder, track);
    bool is_stream = view->layout == HOST_PROCESS
                         ? is_numbered(name, "Stream ") || is_numbered(name, "Stream #")
                         : words_contain(name, "stream");
    view->stream_count += is_stream;
    view->is_host |= text_is(name, "CrGpuMain");
    if ((is_guess(view->layout) || is_stream) && row.has_side[SIDE_HOST]) {
        recognition->has_host_kind = false;
        builder_restate_track(recognition->builder, track, note_host_kind, recognition);
        view->is_host |= recognition->has_host_kind;
    }
}

// Beside a device's streams or operations, XLA draws rows that repeat them by module and scope.
static enum meaning meaning_on_xla_device(const struct process_view *view, struct text row) {
    const char *const *derived =
        STRING_LIST("steps", "xla modules", "xla trace me", "name scope", "framework ops",
                    "tensor flow ops", "source", "async xla ops", "launch stats");
    if (view->stream_count > 0) {
        return words_contain(row, "stream") ? WORK : REPEATS;
    }
    if (matches_any(row, has_phrase, derived)) {
        return view->row_count > 1 ? REPEATS : NOT_UNDERSTOOD;
    }
    return words_contain(row, "xla ops") || !text_find(view->name, TEXT("GPU")) ? WORK
                                                                                : NOT_UNDERSTOOD;
}

static enum meaning find_meaning(const struct recognition *recognition, struct track_survey row,
                                 struct text name) {
    const struct process_view *view = &recognition->views[row.process];
    const size_t *counts = recognition->counts;
    if (view->is_host && (view->layout == HOST_PROCESS || is_guess(view->layout))) {
        return AS_LABELLED;
    }
    switch (view->layout) {
    case HOST_PROCESS: // unless it has nothing but streams
        return view->stream_count == view->row_count ? NOT_UNDERSTOOD : AS_LABELLED;
    case NUMBERED_GPU:
    case STREAM_PROCESS:
    case ASCEND_DEVICE:
        return WORK;
    case ROCPROF_COPIES:
        return counts[NUMBERED_GPU] + counts[ROCPROF_CALLS] > 0 ? COPIES : AS_LABELLED;
    case STREAM_SUMMARY:
        return counts[STREAM_PROCESS] > 0 ? REPEATS : WORK;
    case XLA_DEVICE:
        return meaning_on_xla_device(view, name);
    case ASCEND_SUMMARY:
        return counts[ASCEND_DEVICE] > 0 ? REPEATS : AS_LABELLED;
    case ASCEND_NETWORK:
        return counts[ASCEND_DEVICE] > 0 ? NOT_UNDERSTOOD : AS_LABELLED;
    case MTIA_DEVICE:
        return QUEUED_CALLS;
    case OTHER_GPU:
        return words_contain(name, "stream") && !row.has_side[SIDE_DEVICE] ? WORK : NOT_UNDERSTOOD;
    case STRANGE_DEVICE:
        return NOT_UNDERSTOOD;
    default:
        return AS_LABELLED;
    }
}

static enum span_kind kind_of_work(struct text name) {
    static const struct {
        const char *start;
        enum span_kind kind;
    } starts[] = {{"memcpy*", SPAN_COPY},
                  {"copy host to", SPAN_COPY},
                  {"copy device to", SPAN_COPY},
                  {"event wait", SPAN_DEVICE_MARKER},
                  {"event record", SPAN_DEVICE_MARKER},
                  {"notify wait", SPAN_DEVICE_MARKER},
                  {"notify record", SPAN_DEVICE_MARKER}};
    for (size_t index = 0; index < COUNT_OF(starts); index++) {
        if (words_match_at(name, 0, starts[index].start)) {
            return starts[index].kind;
        }
    }
    return SPAN_DEVICE_ZONE;
}

static struct label restate(void *context, struct label label) {
    struct recognition *recognition = context;
    enum meaning meaning = recognition->meaning;
    if (meaning == QUEUED_CALLS ? label.kind != SPAN_RUNTIME_CALL
                                : !is_unexplained(recognition->builder, label)) {
        return label;
    }
    recognition->has_changed = true;
    label.kind = meaning == WORK     ? kind_of_work(builder_text(recognition->builder, label.name))
                 : meaning == COPIES ? SPAN_COPY
                                     : SPAN_DEVICE_MARKER;
    label.role = meaning == REPEATS ? ROLE_REPEAT : label.role;
    return label;
}

// A device that the file draws as several processes, or as none.
static uint32_t find_device(struct builder *builder, struct text name) {
    string_id shown = builder_string(builder, name);
    struct text id = text_printf("device %s", builder_text(builder, shown).bytes);
    uint32_t device = builder_process(builder, id_of_text(builder_id_texts(builder), id));
    builder_process_naming(builder, device)->device_name = shown;
    return device;
}

static void move_row(struct builder *builder, uint32_t track, uint32_t device, struct text name) {
    struct naming *naming = builder_track_naming(builder, track);
    naming->name = naming->name != EMPTY_STRING ? naming->name : builder_string(builder, name);
    struct buffer prefix = {0};
    buffer_append(&prefix, name);
    buffer_append_byte(&prefix, '/');
    builder_move_track(builder, track, device, buffer_text(&prefix));
}

// A row joins the device that it tells of, if there is no doubt which that is.
static void gather_row(const struct recognition *recognition, uint32_t track,
                       const struct process_view *view) {
    struct builder *builder = recognition->builder;
    enum layout home = view->layout == ROCPROF_COPIES ? NUMBERED_GPU : ASCEND_DEVICE;
    if (view->layout == STREAM_PROCESS || view->layout == STREAM_SUMMARY) {
        const char *slash = text_find_last(view->name, '/');
        struct text row = without_suffix(after_last(view->name, '/'), TEXT(" Compute"));
        move_row(builder, track, find_device(builder, text_between(view->name.bytes, slash)), row);
    } else if ((view->layout == ROCPROF_COPIES || view->layout == ASCEND_SUMMARY) &&
               recognition->counts[home] == 1) {
        move_row(builder, track, recognition->latest[home], view->name);
    }
}

// rocprofv3 names a row "COMPUTE AGENT [2] QUEUE [0] (GPU)", and puts all GPUs in one process.
static void gather_agent_row(struct builder *builder, uint32_t track) {
    struct text row = name_of_row(builder, track);
    const char *agent = text_find(row, TEXT("AGENT ["));
    const char *close = agent ? text_find(text_between(agent, text_end(row)), TEXT("]")) : NULL;
    if (close) {
        struct buffer name = {0};
        buffer_append(&name, text_find(row, TEXT("(CPU)")) ? TEXT("copies to agent ")
                                                           : TEXT("GPU agent "));
        buffer_append(&name, text_between(agent + strlen("AGENT ["), close));
        builder_move_track(builder, track, find_device(builder, buffer_text(&name)), TEXT(""));
    }
}

static void recognise_row(struct recognition *recognition, uint32_t track) {
    struct builder *builder = recognition->builder;
    struct track_survey row = builder_survey_track(builder, track);
    struct process_view *view = &recognition->views[row.process];
    if (!row.has_side[SIDE_HOST]) {
        if (row.has_side[SIDE_DEVICE]) {
            gather_agent_row(builder, track);
        }
        return;
    }
    recognition->meaning = find_meaning(recognition, row, name_of_row(builder, track));
    recognition->has_changed = false;
    if (recognition->meaning != AS_LABELLED) {
        builder_restate_track(builder, track, restate, recognition);
    }
    if (!recognition->has_changed) {
        return;
    }
    builder_process_naming(builder, row.process)->device_name = builder_string(builder, view->name);
    if (recognition->meaning == NOT_UNDERSTOOD && !view->is_reported) {
        builder_report(builder, ISSUE_UNKNOWN_DEVICE, 1, UNKNOWN);
        view->is_reported = true;
    }
    gather_row(recognition, track, view);
}

// PyTorch says what a process is in its labels, and some producers in its id.
static struct process_view view_process(struct builder *builder, uint32_t process) {
    const struct naming *naming = builder_process_naming(builder, process);
    struct text names[] = {builder_text(builder, naming->name),
                           builder_text(builder, naming->detail),
                           builder_process_id_text(builder, process)};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        enum layout layout = layout_of_name(names[index]);
        if (layout != HOST_PROCESS) {
            return (struct process_view){.layout = layout, .name = names[index]};
        }
    }
    return (struct process_view){.layout = HOST_PROCESS, .name = names[0]};
}

void devices_recognise(struct builder *builder) {
    uint32_t processes = builder_count_processes(builder), tracks = builder_count_tracks(builder);
    struct recognition recognition = {
        .builder = builder, .views = memory_allocate(processes, sizeof(struct process_view))};
    for (uint32_t process = 0; process < processes; process++) {
        recognition.views[process] = view_process(builder, process);
    }
    for (uint32_t track = 0; track < tracks; track++) {
        survey_row(&recognition, track);
    }
    for (uint32_t track = 0; track < tracks; track++) {
        recognise_row(&recognition, track);
    }
}
