// A finished trace: what every reader builds and every analysis reads. It never changes once
// built, so any thread may read it.
//
// Every time is in nanoseconds from the trace's start, and every string is valid UTF-8.
// Processes and tracks are stored in the order in which they are shown.
#pragma once

#include "base/numbers.h"
#include "base/strings.h"
#include "base/units.h"
#include "model/capture.h"
#include "model/frames.h"
#include "model/gpu.h"
#include "model/health.h"
#include "model/measurements.h"
#include "model/traits.h"
#include "model/waves.h"

// Within these limits, no difference of two times can overflow.
#define EARLIEST_TIME_NS (-(INT64_C(1) << 61))
#define LATEST_TIME_NS (INT64_C(1) << 62)
#define MOST_TRACKS 10000000
#define LONGEST_DURATION_NS (INT64_C(3653) * 24 * 3600 * SECOND)

// In the year 2001. No machine has been up for that long, so a later origin is a date.
#define EARLIEST_WALL_TIME_NS (1000000000 * SECOND)

enum side {
    SIDE_HOST,
    SIDE_DEVICE,
    SIDE_COUNT,
};

enum span_kind {
    SPAN_PLAIN,
    SPAN_OPERATOR,     // a framework's operator, such as aten::mm
    SPAN_ANNOTATION,   // a range that the user's code marked
    SPAN_RUNTIME_CALL, // a call into a GPU's runtime or driver
    SPAN_KERNEL,
    SPAN_COPY,
    SPAN_MEMSET,
    SPAN_DEVICE_ZONE,   // work on a device that nests
    SPAN_DEVICE_MARKER, // an annotation or a wait drawn on a stream: not work
    SPAN_KIND_COUNT,
};

// Whether a span's result came from a cache.
enum cache_outcome {
    CACHE_UNRECORDED,
    CACHE_HIT,
    CACHE_MISS,
    CACHE_OUTCOME_COUNT,
};

// Which sums a span enters. All count as self time, and all but hashing as total time. Repeats
// enter no share.
enum span_role {
    ROLE_ORDINARY, // only these are counted, and have their durations in the spread
    ROLE_BLOCKED,  // waiting for another thread to compute the same thing
    ROLE_CACHE_LOAD,
    ROLE_HASHING,
    ROLE_REPEAT, // it shows again what other spans did, as a summary row does
    ROLE_COUNT,
};

// What an event is called. Events share labels, so questions about names are asked once a label.
struct label {
    string_id name, category;
    enum span_kind kind;
    enum cache_outcome cache;
    enum span_role role;
    // The vocabulary sets the rest.
    uint32_t traits;      // a set of enum trait
    string_id owner_name; // of a module or a Python function, as its work is labelled
    uint8_t work_kind;    // enum work_kind, of an operator or of device work
    uint8_t phase;        // enum phase, of what runs inside it; PHASE_OTHER if it does not say
    uint8_t purpose;      // enum purpose, from model/purposes.h
};

// One file that was read.
struct source {
    string_id path;
    const char *format;       // its name; format_of in read/formats.h has the rest
    int64_t bytes;            // after decompression
    int64_t rank, world_size; // or UNKNOWN
    int64_t origin_ns;        // the trace's start on this file's own clock
    // How far its times were moved back to align it with other ranks. Files do not store this.
    int64_t clock_offset_ns;
    bool has_tensor_shapes;
    bool is_build_unit;      // one run of a compiler, or the log of a build
    bool has_toolkit_phases; // a UI toolkit marked its phases, and recorded every input
    enum promise promises[EVIDENCE_COUNT];
    struct capture capture;
};

// A process on the host, or one device.
struct process {
    uint32_t source;
    enum side side;
    string_id id;     // as the file gives it
    string_id name;   // never empty; includes the rank or file where there are several
    string_id detail; // a process's labels or a device's model; may be empty
    uint32_t first_track, track_count;
    // Nothing ties the times of its spans to the host's. They count from its own first span, and
    // may be compared only with one another.
    bool has_own_clock;
    int64_t number;    // in its id, or UNKNOWN. Like traits, it is set on loading and not stored.
    bool names_source; // its file gave a name that has the rank or file in it; not stored
};

enum track_kind {
    TRACK_THREAD,
    TRACK_STREAM,
    TRACK_ASYNC, // a lane for one category and id; a trace can have very many
    TRACK_MARKS, // instants that belong to the whole process or the whole trace
};

struct track {
    uint32_t process;
    enum track_kind kind;
    string_id id;   // the thread, stream or async id as the file gives it
    string_id name; // never empty; for an async lane, its category
    uint32_t first_span, span_count;
    uint32_t first_instant, instant_count;
    int64_t number; // in its id, or UNKNOWN; not stored
};

enum span_flag {
    SPAN_UNFINISHED = 1,    // no end was recorded, so the duration is a lower bound
    SPAN_FROM_GPU_ZONE = 2, // gpu.h has the rest of it
};

// Sorted by track, then start, then longer first, then as in the file. A parent therefore comes
// before its children. Siblings may overlap.
struct spans {
    uint32_t count;
    int64_t *start_ns;
    int64_t *duration_ns;
    uint32_t *label;
    uint32_t *parent;    // or NO_INDEX
    uint32_t *launch;    // the host call that queued a device span, or NO_INDEX
    uint32_t *arguments; // see trace_arguments; the column is NULL when none were kept
    uint8_t *flags;
};

// Sorted by track, then time.
struct instant {
    int64_t time_ns;
    uint32_t track, label, arguments;
};

// Results that came from a cache, and took no time. In the order of their files.
struct cache_hits {
    int64_t time_ns; // UNKNOWN for a total
    int64_t count;   // a total is less the single hits that it includes
    uint32_t track;  // NO_INDEX for a total
    uint32_t label, arguments;
};

struct flow_end {
    int64_t time_ns;
    uint32_t track;
    uint32_t span; // NO_INDEX if no span was running there
};

// An arrow that the file draws. A kernel's launch is not a flow: see spans.launch.
struct flow {
    struct flow_end from, to;
    uint32_t label;
};

struct sample {
    int64_t time_ns;
    double value; // finite
};

// Sorted by process, then name. Each has at least one sample, and its samples are in time order.
struct counter {
    uint32_t process;
    string_id name;
    enum unit unit; // a number, or bytes
    uint32_t first_sample, sample_count;
};

// A block taken from or returned to a framework's allocator. Sorted by time.
struct allocation {
    int64_t time_ns;
    int64_t bytes;                           // negative for a free
    int64_t allocated_bytes, reserved_bytes; // the allocator's totals afterwards, or UNKNOWN
    uint64_t address;
    uint32_t track;
    string_id device;         // "CPU", "GPU 0", ...
    string_id category, name; // such as "activation", and the tensor or pool; either may be empty
    // Only where the file names it, and otherwise NO_INDEX. A reader gives a handle.
    uint32_t span;
};

// Who owns a piece of device work, where its file or the capture of its graph says so and no span
// on the host does. See model/owners.h. An empty string or NO_INDEX stands for no owner.
struct stated_owner {
    uint32_t span;
    uint32_t label, arguments; // of the operator
    bool continues_call;       // it is work of the same call of that operator as the row before
    string_id module, instance, function;
    enum phase phase;
};

// One step of a training or inference loop. Sorted by source, then time.
struct step {
    int64_t number;
    uint32_t span, source;
};

typedef ARRAY(struct step) step_array;

enum argument_type {
    ARGUMENT_INTEGER,
    ARGUMENT_STRING,
    ARGUMENT_LITERAL, // any other value (a fraction, true, an array) as the file spells it
};

// Nested objects are flattened: their keys are joined with dots.
struct argument {
    string_id key;
    enum argument_type type;
    int64_t value; // the integer, or else a string_id
};

struct argument_list {
    const struct argument *items;
    size_t count;
};

// Names that readers and analyses agree on.
#define CPU_TIME_ARGUMENT "cpu_time_ns"
#define SHAPES_ARGUMENT "Input Dims" // of an operator's inputs
#define BUILD_DETAIL_ARGUMENT "detail"
#define BUILD_COMMAND_CATEGORY "build command"

#define NO_ARGUMENTS ((uint32_t)0)

struct trace {
    struct strings strings;
    struct health health;
    int64_t origin_ns; // the trace's start on the clock that the files share
    int64_t duration_ns;
    bool counts_instructions;   // in place of every nanosecond
    bool omits_unlaunched_work; // from GPU figures, as the user asked; it is not stored in files

    ARRAY(struct source) sources;
    ARRAY(struct process) processes;
    ARRAY(struct track) tracks;
    ARRAY(struct label) labels;
    struct spans spans;
    ARRAY(struct instant) instants;
    ARRAY(struct cache_hits) hits;
    ARRAY(struct flow) flows;
    ARRAY(struct counter) counters;
    ARRAY(struct sample) samples;
    ARRAY(struct allocation) allocations;
    step_array steps;
    ARRAY(struct stated_owner) stated_owners;
    struct gpu_tables gpu;
    struct frame_tables framing;
    struct measurement_tables measurements;
    struct wave_tables waves;

    ARRAY(struct argument) arguments;
    index_array argument_list_ends; // list n is arguments[ends[n - 1], ends[n]); list 0 is empty
    // By the id of a call stack that is an argument: its innermost frame of the user's code. The
    // vocabulary sets it, as far as the last such id, and it is not stored.
    ARRAY(string_id) function_of_stack;
};

// Work on a device that has no children.
static inline bool span_kind_is_leaf(enum span_kind kind) {
    return kind == SPAN_KERNEL || kind == SPAN_COPY || kind == SPAN_MEMSET;
}

static inline bool span_kind_is_device_work(enum span_kind kind) {
    return span_kind_is_leaf(kind) || kind == SPAN_DEVICE_ZONE;
}

static inline enum side span_kind_side(enum span_kind kind) {
    return span_kind_is_device_work(kind) || kind == SPAN_DEVICE_MARKER ? SIDE_DEVICE : SIDE_HOST;
}

static inline bool track_is_thread_or_stream(const struct track *track) {
    return track->kind == TRACK_THREAD || track->kind == TRACK_STREAM;
}

// Only work enters a share. The rest is shown, and counted apart.
static inline bool label_is_work(const struct label *label) {
    return label->kind != SPAN_DEVICE_MARKER && label->role != ROLE_REPEAT;
}

static inline struct text trace_text(const struct trace *trace, string_id id) {
    return strings_text(&trace->strings, id);
}

static inline const struct label *trace_span_label(const struct trace *trace, uint32_t span) {
    return &trace->labels.items[trace->spans.label[span]];
}

// For trace_arguments.
static inline uint32_t trace_span_argument_list(const struct trace *trace, size_t span) {
    return trace->spans.arguments ? trace->spans.arguments[span] : NO_ARGUMENTS;
}

static inline int64_t trace_span_end_ns(const struct trace *trace, uint32_t span) {
    return trace->spans.start_ns[span] + trace->spans.duration_ns[span];
}

static inline const struct process *trace_track_process(const struct trace *trace, uint32_t track) {
    return &trace->processes.items[trace->tracks.items[track].process];
}

// Of its spans' durations: time, or instructions.
static inline enum unit trace_duration_unit(const struct trace *trace) {
    return trace->counts_instructions ? UNIT_INSTRUCTIONS : UNIT_DURATION;
}

// A duration, and a time from the trace's start, in that unit.
static inline struct figure trace_spell_duration(const struct trace *trace, int64_t duration) {
    return units_spell(duration, trace_duration_unit(trace));
}

static inline struct figure trace_spell_time(const struct trace *trace, int64_t time) {
    return units_spell(time, units_resolve(UNIT_TIME, trace_duration_unit(trace)));
}

extern const char *const side_names[SIDE_COUNT];

#define AS_SIDE AS_CHOICE(side_names)

// "host" or "device".
const char *side_name(enum side side);

// A binary search: loops should go track by track instead.
uint32_t trace_span_track(const struct trace *trace, uint32_t span);

static inline bool trace_span_has_own_clock(const struct trace *trace, uint32_t span) {
    return trace_track_process(trace, trace_span_track(trace, span))->has_own_clock;
}

// The first span of the track that starts at or after the time, or the index past its last.
uint32_t trace_first_span_from(const struct trace *trace, uint32_t track, int64_t time_ns);

// The counter that a sample belongs to.
uint32_t trace_sample_counter(const struct trace *trace, size_t sample);

// How many levels the deepest nest of spans has.
size_t trace_count_levels(const struct trace *trace);

// The innermost span running on the track at the time, or NO_INDEX.
uint32_t trace_span_at(const struct trace *trace, uint32_t track, int64_t time_ns);

// The first step of the source that ends after the time, or else the first of a later source.
size_t trace_first_step_after(const struct trace *trace, const step_array *steps, uint32_t source,
                              int64_t time_ns);

// `list` is an instant's `arguments` or a value of the spans' column.
struct argument_list trace_arguments(const struct trace *trace, uint32_t list);

// The argument with that key, or NULL.
const struct argument *trace_find_argument(const struct trace *trace, uint32_t list, string_id key);

// The text of that argument. It is empty if there is none, or if it is an integer.
static inline string_id trace_find_argument_text(const struct trace *trace, uint32_t list,
                                                 string_id key) {
    const struct argument *found = key == NO_INDEX ? NULL : trace_find_argument(trace, list, key);
    return found && found->type != ARGUMENT_INTEGER ? (string_id)found->value : EMPTY_STRING;
}

// Its value as a count or a size. UNKNOWN if there is none, or if it is negative or no integer.
static inline int64_t trace_find_argument_count(const struct trace *trace, uint32_t list,
                                                string_id key) {
    const struct argument *found = key == NO_INDEX ? NULL : trace_find_argument(trace, list, key);
    return found && found->type == ARGUMENT_INTEGER && found->value >= 0 ? found->value : UNKNOWN;
}

// Appends "process / track".
void trace_describe_track(const struct trace *trace, uint32_t track, struct buffer *description);

// Cuts every label's name at its first ( or {, unless that would leave nothing.
void trace_shorten_names(struct trace *trace);

// Counts an issue of a source that has no one place in its file.
void trace_report(struct trace *trace, uint32_t source, enum issue issue, int64_t count);

// Sets where the rows of each process, track and counter start, from their counts.
void trace_find_first_rows(struct trace *trace);

void trace_free(struct trace *trace);

// Moves all of the trace's memory to the current scope, from the inner one in which it was built.
void trace_adopt(const struct trace *trace);
