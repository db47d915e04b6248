// Ninja's .ninja_log: when each command of the latest build ran.
// A line is: start and end in milliseconds, the output's modification time, its path, and a hash of
// the command. Lines are appended as commands end, build after build, until Ninja
// rewrites the log in no order at all.
#include <stdio.h>
#include <stdlib.h>

#include "base/decimal.h"
#include "base/map.h"
#include "base/sort.h"
#include "read/reader.h"
#include "read/texts.h"

#define HEADER TEXT("# ninja log v")

// From this version, the time on a line is that of the command's start and not of its output.
#define FIRST_VERSION_WITH_START_TIMES 6

// Smaller times are in Windows's units of 100 ns, from an epoch of Ninja's own. Smaller ones still
// are whole seconds, which are too coarse to use.
#define LEAST_STAMP_NS INT64_C(100000000000000000)
#define LEAST_WINDOWS_STAMP INT64_C(100000000000000)
#define WINDOWS_EPOCH_NS (INT64_C(978296800) * SECOND)

// File systems stamp with a coarse clock. A line's place in the log is evidence too, so a line
// that is in its place is allowed more.
#define STAMP_ERROR_NS (SECOND / 100)
#define STAMP_ERROR_IN_PLACE_NS (SECOND / 10)

// So many lines are not in the order of their ends by chance.
#define LEAST_LINES_IN_ORDER 8

// Past this many at once, commands share the last job and overlap there.
#define MOST_JOBS 4096

struct command_run {
    int64_t start_ns, end_ns;
    int64_t stamp_ns; // since 1970, or 0
    struct text output, hash;
};

typedef ARRAY(struct command_run) run_array;

static bool recognises(struct text head) {
    return text_starts_with(head, HEADER);
}

static bool take_milliseconds(struct text *line, int64_t *time_ns) {
    return decimal_parse(take_until(line, '\t'), 6, time_ns) == DECIMAL_OK && *time_ns >= 0 &&
           *time_ns <= LONGEST_DURATION_NS;
}

static int64_t read_stamp(int64_t stamp) {
    if (stamp >= LEAST_STAMP_NS) {
        return stamp <= LATEST_TIME_NS ? stamp : 0;
    }
    bool is_of_windows = stamp >= LEAST_WINDOWS_STAMP && stamp < LEAST_STAMP_NS / 4;
    return is_of_windows ? stamp * 100 + WINDOWS_EPOCH_NS : 0;
}

static bool parse_line(struct text line, struct command_run *run) {
    bool has_times = take_milliseconds(&line, &run->start_ns) &&
                     take_milliseconds(&line, &run->end_ns) &&
                     decimal_parse_integer(take_until(&line, '\t'), &run->stamp_ns);
    run->stamp_ns = has_times ? read_stamp(run->stamp_ns) : 0;
    run->output = take_until(&line, '\t');
    run->hash = line;
    return has_times && run->start_ns <= run->end_ns && run->hash.length > 0;
}

static void read_lines(struct builder *builder, struct text file, struct text rest,
                       run_array *runs) {
    while (rest.length > 0) {
        int64_t offset = rest.bytes - file.bytes;
        struct text line = text_trim(take_until(&rest, '\n'));
        struct command_run run;
        if (parse_line(line, &run)) {
            array_push(*runs, run);
        } else {
            builder_report(builder, ISSUE_MALFORMED_EVENT, line.length > 0, offset);
        }
    }
}

// How many commands began or ended at their stamps, if the build began then.
static size_t count_agreeing(const run_array *runs, int64_t zero_ns) {
    size_t count = 0;
    for (const struct command_run *run = runs->items; run < runs->items + runs->count; run++) {
        count += llabs(run->stamp_ns - zero_ns - run->start_ns) <= STAMP_ERROR_IN_PLACE_NS ||
                 llabs(run->stamp_ns - zero_ns - run->end_ns) <= STAMP_ERROR_IN_PLACE_NS;
    }
    return count;
}

// When the latest of the builds began, or 0. Even where stamps are of starts, `restat` and rules
// that use it make them those of outputs.
static int64_t find_latest_zero(const run_array *runs, size_t first, int64_t version) {
    int64_t newest_ns = 0, by_start_ns = 0, by_end_ns = 0;
    for (const struct command_run *run = runs->items + first; run < runs->items + runs->count;
         run++) {
        by_end_ns = larger(by_end_ns, run->stamp_ns - run->end_ns);
        if (run->stamp_ns > newest_ns) {
            newest_ns = run->stamp_ns;
            by_start_ns = larger(run->stamp_ns - run->start_ns, 0);
        }
    }
    bool is_by_start = version >= FIRST_VERSION_WITH_START_TIMES &&
                       count_agreeing(runs, by_start_ns) >= count_agreeing(runs, by_end_ns);
    return is_by_start ? by_start_ns : by_end_ns;
}

static bool is_stamped_since(const struct command_run *run, int64_t zero_ns) {
    return run->stamp_ns > 0 && run->stamp_ns - run->start_ns >= zero_ns;
}

// The latest build is in the last lines whose ends rise, from the first that is not stamped too
// early: later ones may be of outputs that kept an older time. In a rewritten log it is scattered,
// and only the stamps tell.
static void keep_latest_build(struct builder *builder, run_array *runs, int64_t version) {
    if (runs->count == 0) {
        return;
    }
    size_t first = runs->count - 1;
    while (first > 0 && runs->items[first - 1].end_ns <= runs->items[first].end_ns) {
        first--;
    }
    bool is_in_order = runs->count - first >= LEAST_LINES_IN_ORDER;
    int64_t zero_ns = find_latest_zero(runs, is_in_order ? first : 0, version);
    bool is_scattered = false;
    for (size_t index = 0; index < first && !is_in_order; index++) {
        is_scattered |= is_stamped_since(&runs->items[index], zero_ns - STAMP_ERROR_NS);
    }
    for (size_t index = first;
         index < runs->count &&
         !is_stamped_since(&runs->items[index], zero_ns - STAMP_ERROR_IN_PLACE_NS);
         index++) {
        first = runs->items[index].stamp_ns > 0 ? index + 1 : first;
    }
    size_t kept = 0;
    for (size_t index = 0; index < runs->count; index++) {
        if (is_scattered ? is_stamped_since(&runs->items[index], zero_ns - STAMP_ERROR_NS)
                         : index >= first) {
            runs->items[kept++] = runs->items[index];
        }
    }
    builder_report(builder, ISSUE_UNUSED_SECTION, kept < runs->count, UNKNOWN);
    runs->count = kept;
}

// A command with several outputs has a line for each.
static void merge_outputs(run_array *runs) {
    struct strings hashes = {0};
    struct map seen = {0};
    size_t kept = 0;
    for (size_t index = 0; index < runs->count; index++) {
        struct command_run run = runs->items[index];
        uint32_t *place = map_at(&seen, (uint64_t)run.start_ns, strings_intern(&hashes, run.hash));
        if (*place == NO_INDEX) {
            *place = (uint32_t)kept;
            runs->items[kept++] = run;
        }
    }
    runs->count = kept;
}

// When the build began, since 1970. The median passes over outputs that kept an older time.
static int64_t find_zero(const run_array *runs, int64_t version) {
    int64_t *zeros_ns = memory_allocate(runs->count + 1, sizeof *zeros_ns);
    size_t count = 0;
    ARRAY_EACH (const struct command_run, run, *runs) {
        int64_t since_zero_ns =
            version >= FIRST_VERSION_WITH_START_TIMES ? run->start_ns : run->end_ns;
        if (run->stamp_ns > since_zero_ns) {
            zeros_ns[count++] = run->stamp_ns - since_zero_ns;
        }
    }
    sort_integers(zeros_ns, count);
    return zeros_ns[count / 2];
}

ORDER_BY(starts_earlier, command_run, RISING(start_ns))

// The log does not say which job ran a command, so each takes the next that is free.
static void add_spans(struct builder *builder, run_array *runs) {
    uint32_t process = builder_process(builder, 0);
    builder_process_naming(builder, process)->name = builder_string(builder, TEXT("ninja"));
    string_id category = builder_string(builder, TEXT(BUILD_COMMAND_CATEGORY));
    ARRAY(int64_t) job_ends_ns = {0};
    array_sort(*runs, starts_earlier);
    ARRAY_EACH (const struct command_run, run, *runs) {
        size_t job = 0;
        while (job < job_ends_ns.count && job_ends_ns.items[job] > run->start_ns &&
               job < MOST_JOBS - 1) {
            job++;
        }
        array_extend(job_ends_ns, job + 1, 0);
        job_ends_ns.items[job] = run->end_ns;
        char name[32];
        snprintf(name, sizeof name, "job %zu", job + 1);
        uint32_t track =
            builder_thread(builder, process, id_of_text(builder_id_texts(builder), text_of(name)));
        builder_track_naming(builder, track)->sort_index = (int64_t)job;
        struct label label = {intern_repaired(builder, run->output, UNKNOWN), category};
        builder_add_span(builder, track,
                         (struct span_draft){run->start_ns, run->end_ns - run->start_ns, NO_ID,
                                             builder_label(builder, label)});
    }
}

static bool read_file(const struct reading *reading) {
    struct builder *builder = reading->builder;
    struct buffer file = reading_take_all(reading);
    struct text rest = buffer_text(&file);
    struct text header = take_until(&rest, '\n');
    int64_t version = 0;
    decimal_parse_integer(
        text_trim(text_between(text_find(header, HEADER) + HEADER.length, text_end(header))),
        &version);
    reading_begin_source(reading, &ninja_log_format);
    builder_source(builder)->bytes = (int64_t)file.length;
    // Lines that do not end in a newline run on from the version, and spoil it.
    bool has_lines = text_trim(rest).length > 0 || version == 0;
    run_array runs = {0};
    read_lines(builder, buffer_text(&file), rest, &runs);
    keep_latest_build(builder, &runs, version);
    merge_outputs(&runs);
    add_spans(builder, &runs);
    builder_cover_time(builder, 0);
    builder_set_clock_base(builder, find_zero(&runs, version));
    array_free(runs);
    buffer_free(&file);
    return builder_end_source(builder) ||
           error_set(reading->refusal, "is a Ninja log %s",
                     has_lines ? "in which no line is three numbers, a path and a hash, with tabs "
                                 "between them; use the file as Ninja wrote it."
                               : "without a command; build something first.");
}

const struct format ninja_log_format = {
    .name = "Ninja log",
    .recognises = recognises,
    .read = read_file,
    .is_build_unit = true,
    .is_build_log = true,
};
