// Makes a trace of one file's events. They may come in any order: the builder pairs, sorts, nests
// and links them. Times are on the file's own clock. One thread at a time may use a builder.
#pragma once

#include "base/units.h"
#include "build/id.h"
#include "model/schema.h"

// The duration of a span whose end was never recorded.
#define DURATION_OPEN (-1)

// The duration of a span whose end was lost, but which is known to have lasted that long.
#define DURATION_AT_LEAST(duration_ns) ((duration_ns) | INT64_MIN)

struct builder;

struct builder *builder_create(bool keeps_arguments);

// What is left of the builder lasts as long as its scope.
struct trace builder_finish(struct builder *builder, unsigned jobs);

string_id builder_string(struct builder *builder, struct text text);
__attribute__((format(printf, 2, 3))) string_id builder_printf(struct builder *builder,
                                                               const char *format, ...);
struct text builder_text(const struct builder *builder, string_id id);
uint32_t builder_label(struct builder *builder, struct label label);

string_id builder_label_name(const struct builder *builder, uint32_t label);

// Where the texts of ids that are given to the builder must be interned.
struct strings *builder_id_texts(struct builder *builder);

struct health *builder_health(struct builder *builder);

// A thread trace's reader fills these itself, since nothing in them needs pairing or nesting.
struct wave_tables *builder_waves(struct builder *builder);

// Counts an issue in the source. `offset` may be UNKNOWN.
void builder_report(struct builder *builder, enum issue issue, int64_t count, int64_t offset);

// A reader begins its source before it adds anything below, and ends it after its last event.
void builder_begin_source(struct builder *builder, string_id path, const char *format);
struct source *builder_source(struct builder *builder);

// Returns false if the source held no event. It is then removed.
bool builder_end_source(struct builder *builder);

// Makes the source count as holding an event.
void builder_keep_source(struct builder *builder);

// Makes the source last until at least this time, or start no later. Adding an event does so too.
void builder_cover_time(struct builder *builder, int64_t time_ns);

// The same, for an event that is in no table of this file. The source then counts as holding one.
void builder_cover_event(struct builder *builder, int64_t time_ns);

// The earliest time so far, or UNKNOWN.
int64_t builder_first_time(const struct builder *builder);

// Says whether the source counts instructions in place of time.
void builder_set_unit(struct builder *builder, bool counts_instructions);

// Sets what is added to all of the source's times. Call it after the last event. Fails if that
// would put one out of range.
bool builder_set_clock_base(struct builder *builder, int64_t base_ns);

// How a process or track is shown. Empty strings and 0 stand for defaults.
struct naming {
    string_id name, detail;
    string_id device_name, device_model; // for a process whose spans prove to be on a device
    int64_t sort_index;
    bool has_own_clock; // of a process; set it before its tracks are created
    bool names_source;  // of a process: an export has put its rank or file in its name already
    uint32_t part;      // of a process, from 1; see builder_rows.h
};

// These find or create. NO_ID is the process of events that belong to none. A process or track is
// a device or a stream if its spans' labels say so, and is split in two if they disagree.
uint32_t builder_process(struct builder *builder, event_id id);
uint32_t builder_thread(struct builder *builder, uint32_t process, event_id id);
uint32_t builder_marks(struct builder *builder, uint32_t process);

// A lane that is not local is shared by all processes, and shown in the first that uses it.
uint32_t builder_async_lane(struct builder *builder, uint32_t process, string_id category,
                            event_id id, bool is_local);

// The pointers are good until the next process or track is created.
struct naming *builder_process_naming(struct builder *builder, uint32_t process);
struct naming *builder_track_naming(struct builder *builder, uint32_t track);

// For a track whose spans are written as they end: of two with equal bounds, the later is the
// parent.
void builder_nest_ties_outwards(struct builder *builder, uint32_t track);

// Host spans with this label are steps. With UNKNOWN they are an engine's: they are
// counted from 1 in each process, and take the place of their source's other steps.
void builder_mark_step(struct builder *builder, uint32_t label, int64_t number);

// Adds to the list that builder_end_arguments will return, which is NO_ARGUMENTS if empty.
void builder_add_argument(struct builder *builder, struct argument argument);
uint32_t builder_end_arguments(struct builder *builder);

// From now on, a list that equals a recent one is given that one's number.
void builder_share_arguments(struct builder *builder);

struct span_draft {
    int64_t start_ns, duration_ns;
    event_id correlation; // shared by a launch and its device spans; or NO_ID
    uint32_t label, arguments;
};

// Spans get their indices only when the trace is finished. Until then, a table that refers to one
// holds a handle, which the span carries in place of a correlation.
#define NO_HANDLE ((uint32_t)0)
#define ID_HANDLE_BITS (ID_TEXT_BIT | ID_TEXT_BIT >> 1)

uint32_t builder_span_handle(struct builder *builder);

static inline event_id handle_as_correlation(uint32_t handle) {
    return ID_HANDLE_BITS | handle;
}

void builder_add_span_members(struct builder *builder, uint32_t track, int64_t start_ns,
                              int64_t duration_ns, event_id correlation, uint32_t label,
                              uint32_t arguments);

// Times must be within trace.h's limits. The members travel in registers, because copying a struct
// that was only just filled in stalls the processor.
static inline void builder_add_span(struct builder *builder, uint32_t track,
                                    struct span_draft span) {
    builder_add_span_members(builder, track, span.start_ns, span.duration_ns, span.correlation,
                             span.label, span.arguments);
}

// An end closes the latest open span of its name on the track, or if it has none, the latest.
// A begin's duration is ignored, unless DURATION_AT_LEAST(0) says that its end is a lower bound.
void builder_begin_span(struct builder *builder, uint32_t track, struct span_draft span);
void builder_end_span(struct builder *builder, uint32_t track, int64_t time_ns, string_id name,
                      uint32_t arguments);

// Adds a row to any table that has no function of its own. The row gives the builder's tracks, span
// handles, times on the file's clock, and 0 for its source. A track that it requires is then shown.
void builder_add_row(struct builder *builder, enum table_id table, const void *row);

void builder_add_instant(struct builder *builder, struct instant instant);
void builder_add_hits(struct builder *builder, struct cache_hits hits);

uint32_t builder_counter(struct builder *builder, uint32_t process, string_id name, enum unit unit);
void builder_add_sample(struct builder *builder, uint32_t counter, struct sample sample);

// Adds a frame of which only the start is known so far, and returns its index.
uint32_t builder_begin_frame(struct builder *builder, uint32_t track, string_id set, int64_t number,
                             int64_t start_ns);

// The latest frame with that number, or NO_INDEX.
uint32_t builder_find_frame(const struct builder *builder, string_id set, int64_t number);

// For the reader to fill in, with times that it has also given to builder_cover_time. The pointer
// is good until the next frame begins.
struct frame *builder_frame(struct builder *builder, uint32_t frame);

int64_t builder_count_unfinished_frames(const struct builder *builder);

enum flow_phase {
    FLOW_START,
    FLOW_STEP,
    FLOW_END,
};

// Points with the same label and id form a flow.
struct flow_point {
    int64_t time_ns;
    event_id id;
    uint32_t label, track;
    uint8_t phase;       // enum flow_phase
    bool binds_to_next;  // to the next span of the track, and not the one that is running
    bool may_stay_alone; // its producer often writes one end only
    bool frees_id;       // of an end: later points start afresh
    bool is_local;       // its id holds only within its process
    uint32_t span;       // a handle, if the file says which span it is on
};

void builder_add_flow_point(struct builder *builder, struct flow_point point);
