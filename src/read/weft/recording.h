// The state of reading one recording. Private to this folder.
#pragma once

#include "base/map.h"
#include "build/gpu_matcher.h"
#include "read/weft/container.h"
#include "read/weft/cursor.h"
#include "read/weft/timebase.h"

// A record, with when and where it occurred. A definition has neither.
struct entry {
    struct byte_reader fields;
    int64_t time_ns;
    uint32_t track;
    uint32_t kind;
};

// What one thread wrote into one slot.
struct slot_run {
    struct events_header header;
    struct text events;
    const struct file_chunk *chunk;
};

struct zone_site {
    struct label label;
    uint32_t label_index;
    string_id function, file;
    int64_t line;
    uint32_t arguments; // its place in the program, as a list
    bool is_defined;
};

struct zone {
    struct span_draft span;
    struct label label;
    uint64_t ticks;
    int64_t first_cpu_ns, cpu_ns; // or UNKNOWN
    uint32_t site;                // an index
    uint32_t place;               // among the thread's waiting spans, or NO_INDEX
    uint32_t first_argument;      // among the thread's
};

// The thread being read.
struct thread_state {
    uint64_t id;
    uint32_t track;
    int64_t latest_ns;
    ARRAY(struct zone) zones;         // that are open
    ARRAY(struct argument) arguments; // of those zones
    ARRAY(struct span_draft) waiting; // in the order of their begins, which saves sorting them
    // Zones that are open but whose begins are lost. They lie above the first `hidden_floor`.
    uint64_t hidden_count;
    size_t hidden_floor;
};

// A range of which only one end has been seen.
struct half_range {
    int64_t time_ns;
    uint32_t track, label;
    bool is_waiting, is_begin;
};

struct recording {
    struct builder *builder;
    const struct reading *reading;
    const struct container *container;
    struct timebase timebase;
    struct status status;
    bool has_end, has_process, has_open_zones;
    enum recording_mode mode;
    uint64_t ring_bytes;
    int64_t epoch_ns;
    uint32_t process;
    uint64_t events_read, events_skipped; // skipped: the gaps in the threads' own numbering

    struct strings texts;       // as the file has them
    index_array string_of_text; // in the trace
    struct strings definitions; // already seen
    ARRAY(struct zone_site) sites;
    struct map site_numbers;
    struct thread_state thread;

    // Threads are read one after another, so records that depend on other threads' wait here.
    ARRAY(struct entry) deferred;
    uint32_t frame;     // the latest, or NO_INDEX
    index_array causes; // of the next frame
    ARRAY(double) count_totals;
    ARRAY(struct allocation) live_blocks;
    ARRAY(int64_t) live_bytes; // by the device's name
    ARRAY(struct half_range) ranges;
    ARRAY(struct frame_note) frame_counts; // of the frame in progress
    struct map counter_ids, block_ids, range_ids, annotation_ids, family_ids;

    struct gpu_matcher *matcher; // NULL until needed
};

typedef void record_reader(struct recording *recording, struct entry *entry);

// recording.c

// Reads the chunks of a container into the current source.
void recording_read(const struct reading *reading, const struct container *container);

// The trace's string for a text field, repaired if need be.
string_id take_string(struct recording *recording, struct entry *entry);

void report_entry(struct recording *recording, const struct entry *entry, enum issue issue);

// Whether a time that the program gave is within limits. If not, that is counted.
bool check_time(struct recording *recording, const struct entry *entry, int64_t time_ns);

// records.c

// Takes a record's kind, size and body from the cursor.
struct entry take_entry(struct byte_reader *cursor, int64_t time_ns, uint32_t track);

// Reads the record now, or defers it.
void dispatch_entry(struct recording *recording, struct entry entry, bool is_definition);

void read_deferred(struct recording *recording);

// threads.c

// All runs of one thread, in order.
void read_thread(struct recording *recording, const struct slot_run *runs, size_t count);

// The thread's innermost zone. If it has none that is known, that is counted and this is NULL.
struct zone *innermost_zone(struct recording *recording, const struct entry *entry);

// zone_details.c

// Finds a site by its number. One that was never defined is counted, and gets a name.
uint32_t find_site(struct recording *recording, uint64_t number);

bool wants_argument(const struct recording *recording, string_id key);

// The list of the innermost zone, which is ending.
uint32_t finish_arguments(struct recording *recording, const struct zone *zone);

record_reader read_site, read_zone_name, read_argument, read_cache, read_cpu_time, read_thread_name;

// events.c

record_reader read_process, read_moment, read_fact, read_span, read_mark, read_message, read_gauge,
    read_flow, read_activity, read_range, read_device;

void add_instant(struct recording *recording, const struct entry *entry, string_id name,
                 struct text category);
void add_sample(struct recording *recording, const struct entry *entry, string_id name,
                double value);
void finish_ranges(struct recording *recording);

// frames.c

record_reader read_frame_begin, read_frame_end, read_frame_cause, read_frame_change, read_present,
    read_loop, read_count;

void finish_frames(struct recording *recording);

// measurements.c

record_reader read_promise, read_gradient_family, read_family_member, read_allocation, read_free,
    read_physical_memory, read_tensor, read_scalar, read_statistics, read_gradient;

// gpu.c

record_reader read_gpu_context, read_gpu_begin, read_gpu_end, read_gpu_result, read_gpu_calibration,
    read_gpu_annotation;
