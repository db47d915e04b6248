// What the parts of the thread trace reader share while one capture is read.
#pragma once

#include "base/map.h"
#include "io/json/cursor.h"
#include "read/capture_files.h"
#include "read/reader.h"

// A wave as the index lists it.
struct listed_wave {
    struct wave wave; // its place and times
    struct capture_file *file;
};

struct capture_reader {
    struct builder *builder;
    const struct read_options *options;
    struct wave_tables *tables;    // which hold this capture alone
    struct wave_dispatch dispatch; // joins the tables when the capture is finished
    struct capture_files *files;   // NULL for a table of totals
    struct buffer folder;          // with its last slash, unless it is empty
    ARRAY(struct listed_wave) listed;
    struct map line_of_id;
    struct map file_of_path;
    index_array engine_at_position; // where files are numbered by position and not by engine
    struct buffer scratch;
};

// A JSON file of the capture, with the issues found in it. Zeroed at first, and reusable.
struct part {
    const struct capture_file *file;
    struct buffer bytes;
    struct json_cursor cursor;
    struct health health;
    struct json_faults faults;
    size_t length;
};

// Begins a source and its dispatch. `path` is what the dispatch's id is taken from.
void capture_begin(struct capture_reader *reader, string_id path, enum wave_layout layout);

// Ends them. Unless it is kept, the capture must have added no wave.
void capture_end(struct capture_reader *reader, bool is_kept);

// A file of the capture's folder, which is marked as used; or NULL.
struct capture_file *capture_find(struct capture_reader *reader, struct text name);

// The same for a name that one of the capture's files gives. One that leads outside is counted.
struct capture_file *capture_find_named(struct capture_reader *reader, struct text name,
                                        bool *is_unsafe);

// Any thread may call it. A file that cannot be read is counted, and has no members.
void part_open(struct part *part, const struct capture_file *file,
               const struct read_options *options);

// As json_step, but it passes over the members that have another key.
bool part_step_to(struct part *part, struct json_level *object, const char *key);

// Counts an issue at the place that the cursor has reached.
void part_report(struct part *part, enum issue issue);

// Takes note of what the cursor found. The bytes are not needed after that.
void part_finish(struct part *part);

// Adds the size and issues of a finished part to the source.
void part_commit(struct capture_reader *reader, const struct part *part);

// Finishes, commits and frees.
void part_close(struct capture_reader *reader, struct part *part);

string_id capture_string(struct capture_reader *reader, const struct json_value *value);

// A small number in a key, such as an engine's. Fails if it is none.
bool capture_parse_place(struct text text, uint32_t *place);

static inline uint32_t capture_engine_at(const struct capture_reader *reader, uint32_t position) {
    const index_array *engines = &reader->engine_at_position;
    return position < engines->count ? engines->items[position] : position;
}

static inline bool is_cycle(int64_t value) {
    return value >= 0 && value <= LATEST_CYCLE;
}

// The stages, in order:

enum index_kind {
    INDEX_FOREIGN, // some other program's file of the same name
    INDEX_OF_SAMPLES,
    INDEX_OF_WAVES,
};

// index.c. Sets the layout, and lists the waves and counters.
enum index_kind index_read(struct capture_reader *capture, const struct capture_file *file);

// listing.c. The cursor is at the array of rows.
void listing_read_rows(struct capture_reader *reader, struct part *part);
void listing_read(struct capture_reader *reader);
void listing_add(struct capture_reader *reader, struct wave_line line);
void listing_check_totals(struct capture_reader *reader);

// legacy.c and wave_files.c.
void legacy_read_copies(struct capture_reader *capture);
void wave_files_read(struct capture_reader *reader);

// occupancy.c, counters.c and sources.c.
void occupancy_read(struct capture_reader *capture);
void counters_read(struct capture_reader *reader, const struct capture_file *file, uint32_t engine);
void counters_finish(struct capture_reader *reader);
void clock_read(struct capture_reader *reader);
void sources_read(struct capture_reader *reader);
