// The formats that weft reads. Each is described once, in its own folder, and the rest of weft asks
// the description instead of comparing the format's name.
#pragma once

#include "model/trace.h"

struct builder;
struct capture_file;
struct capture_files;
struct error;
struct read_options;
struct reading;
struct stream;

// For a format whose trace is many files, of which one is the index of the others.
struct capture_format {
    const char *index_name;
    // Marks the files that it is made of as used. If it fails with none marked, the file was no
    // index after all.
    bool (*read)(struct builder *builder, const struct read_options *options,
                 struct capture_files *files, struct capture_file *index, struct error *error);
    // Whether a member of an archive must be held, because `read` may ask for it.
    bool (*may_want)(const char *path, struct stream *member);
    bool (*recognises_part)(struct text head);
    const char *lone_part; // what follows the name of a part that came without its index
};

struct format {
    // As reports show it. .weft files store it, so it never changes. NULL for a container, such as
    // SQLite, whose reader finds out which format is inside.
    const char *name;
    // Both are NULL for a format that another's reader finds. `read` begins and ends one source or
    // more, and returns whether any held an event.
    bool (*recognises)(struct text head);
    bool (*read)(const struct reading *reading);
    bool is_long_shot; // not tried on files that were merely found in a folder or archive
    const struct capture_format *capture; // in place of those, or NULL
    // Whether a file's trace adds nothing to an earlier one of another format. May be NULL.
    bool (*repeats)(const struct trace *trace, const struct trace *earlier);

    const char *endings[4];    // of names that only traces have, up to a NULL
    const char *common_ending; // one that other files have too, or NULL
    // How the part starts that its profiler adds to the name that the user chose, as in
    // RUN_results.
    const char *output_names[4];
    // Its profiler also writes Trace Event JSON of the same run beside it. That file's stem is its
    // own with this suffix, or is this other stem. Both may be NULL.
    const char *copy_suffix, *copy_stem;
    bool appends_pid; // its files are named UNIT-PID

    // How to record each kind of evidence with the profiler that writes it, or NULL.
    const char *remedies[EVIDENCE_COUNT];
    const char *how_to_promise; // that all was recorded; NULL if the format has no promises

    const struct issue_type *issue_types; // that only its reader raises
    size_t issue_type_count;

    bool is_build_unit, has_toolkit_phases; // see struct source
    bool is_build_log;                      // it lists the commands of a whole build
    bool is_session;                        // the files of one run overlap in time
    bool is_database;       // it holds all of a run, and reports may be derived from it
    bool is_report;         // it may repeat part of such a database
    bool has_own_clock;     // beside any other source
    bool has_plain_name;    // its profiler adds nothing to the name that the user chose
    bool numbers_children;  // the children of the process that writes RUN.x write RUN.PID.x
    bool describes_devices; // beside its events, as its exports then do too
};

// In the order in which they are tried. FORMAT(x) stands for `const struct format x_format`.
#define EACH_FORMAT(FORMAT)                                                                        \
    FORMAT(thread_trace)                                                                           \
    FORMAT(wave_stats)                                                                             \
    FORMAT(database)                                                                               \
    FORMAT(nsight_export)                                                                          \
    FORMAT(rocpd)                                                                                  \
    FORMAT(recording)                                                                              \
    FORMAT(csv)                                                                                    \
    FORMAT(nsight_report)                                                                          \
    FORMAT(rocprof_kernels)                                                                        \
    FORMAT(tracy)                                                                                  \
    FORMAT(candle)                                                                                 \
    FORMAT(rustc)                                                                                  \
    FORMAT(kui)                                                                                    \
    FORMAT(clang)                                                                                  \
    FORMAT(ninja_log)                                                                              \
    FORMAT(xplane)                                                                                 \
    FORMAT(perfetto)                                                                               \
    FORMAT(pytorch)                                                                                \
    FORMAT(trace_event)                                                                            \
    FORMAT(trace_event_remains)

#define DECLARE_FORMAT(name) extern const struct format name##_format;
EACH_FORMAT(DECLARE_FORMAT)

extern const struct format *const formats[];
extern const size_t format_count;

// The first format that recognises the start of a file, or NULL.
const struct format *format_find(struct text head, bool is_named);

// By the name that the source has, which may come from a .weft file of another release. A name that
// this release does not know gives a format with no abilities.
const struct format *format_of(const struct source *source);

// The format of the profiler that the trace's user works with, for its remedies.
const struct format *format_of_recorder(const struct trace *trace);

// How to record the evidence with that profiler, or else with libweft.
const char *format_remedy(const struct format *format, enum evidence kind);

// Whether an ending that only traces have is anywhere in the name.
bool formats_claim_name(struct text name);

// The same, for the formats that append a process id to their names.
bool formats_name_holds_pid(struct text name);

// Whether the text starts with one of the `output_names` of any format.
bool formats_start_output_name(struct text text);

// "run.weft.json" gives "run".
struct text formats_strip_endings(struct text name);

// "runs/run.json.gz" gives "run".
struct text formats_stem(const char *path);

// Among the common types and those of every format; NULL if there is none.
const struct issue_type *formats_find_issue_type(struct text code);
