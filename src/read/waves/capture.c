// AMD GPU thread traces, as ROCm's decoder leaves them: a folder of JSON files in one of three
// layouts. Each is read stage by stage, and becomes a source and a dispatch of the wave tables.
#include "read/waves/capture.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>

#include "base/sort.h"
#include "io/folder.h"
#include "read/texts.h"

static const char *const format_names[] = {
    [WAVE_LAYOUT_ROCPROFV3] = "AMD thread trace (rocprofv3)",
    [WAVE_LAYOUT_ROCPROFV2] = "AMD thread trace (rocprofv2)",
    [WAVE_LAYOUT_LEGACY] = "AMD thread trace (legacy)",
    [WAVE_LAYOUT_STATS] = "AMD thread trace (totals)",
};

// Enough to pass the keys that come before a wave's instructions.
#define SNIFFED_BYTES ((size_t)2 << 10)

static bool name_is_part(const char *path) {
    static const char *const patterns[] = {
        "filenames.json*",      "code.json*",         "occupancy.json*",    "realtime.json*",
        "snapshots.json*",      "se[0-9]*_*.json*",   "wstates[0-9].json*", "source_[0-9]*",
        "other_simd_se*.json*", "shaderdata_*.json*", "counters.json*",     "graph_options.json*",
        "live.json*",           "timeline.png",       "occupancy.png",      "dispatches.png",
        "index.html",           "styles.css",         "logo.svg",           "httpserver.py",
    };
    for (size_t index = 0; index < COUNT_OF(patterns); index++) {
        if (fnmatch(patterns[index], path_base_name(path), 0) == 0) {
            return true;
        }
    }
    return false;
}

static bool recognises_part(struct text head) {
    head.length = head.length < SNIFFED_BYTES ? head.length : SNIFFED_BYTES;
    bool is_wave = text_find(head, TEXT("\"wave\"")) && text_find(head, TEXT("\"instructions\""));
    bool is_index = text_find(head, TEXT("\"wave_filenames\""));
    bool is_listing = text_starts_with(head, TEXT("{\"code\":")) && text_find(head, TEXT("[[\""));
    return (is_wave || is_index || is_listing) && !text_find(head, TEXT("\"ph\""));
}

// The table of totals is held so that it comes after its folder, which it only repeats.
static bool may_want(const char *path, struct stream *member) {
    return name_is_part(path) || fnmatch("stats_*.csv*", path_base_name(path), 0) == 0 ||
           recognises_part(stream_peek(member, SNIFFED_BYTES));
}

// The number that follows a mark, or UNKNOWN.
static int64_t number_after(const char *name, const char *mark) {
    const char *found = strstr(name, mark);
    return found ? parse_count(leading_digits(text_of(found + strlen(mark)))) : UNKNOWN;
}

void capture_begin(struct capture_reader *reader, string_id path, enum wave_layout layout) {
    reader->tables = builder_waves(reader->builder);
    builder_begin_source(reader->builder, path, format_names[layout]);
    reader->dispatch = (struct wave_dispatch){
        .layout = layout,
        .id = number_after(path_base_name(builder_text(reader->builder, path).bytes), "dispatch_"),
        .clock_hz = UNKNOWN,
    };
}

void capture_end(struct capture_reader *reader, bool is_kept) {
    struct wave_tables *tables = reader->tables;
    const struct wave_dispatch *dispatch = &reader->dispatch;
    if (is_kept) {
        builder_source(reader->builder)->format = format_names[dispatch->layout];
        builder_keep_source(reader->builder);
        array_push(tables->dispatches, *dispatch);
    }
    tables->wave_count = tables->waves.count;
    tables->line_count = tables->lines.count;
    builder_end_source(reader->builder);
}

ORDER_BY(wave_precedes, wave, RISING(engine) RISING(simd) RISING(slot) RISING(begin_cycle))

// The legacy layout does not number the waves of a slot.
static void order_waves(struct capture_reader *reader) {
    struct wave *waves = reader->tables->waves.items;
    size_t count = reader->dispatch.waves.count;
    sort_stable(waves, count, sizeof *waves, wave_precedes);
    for (size_t index = 1; index < count && reader->dispatch.layout == WAVE_LAYOUT_LEGACY;
         index++) {
        const struct wave *before = &waves[index - 1];
        struct wave *wave = &waves[index];
        if (wave->engine == before->engine && wave->simd == before->simd &&
            wave->slot == before->slot) {
            wave->number = before->number + 1;
        }
    }
}

// Reads the counters, and marks what only repeats the waves or serves AMD's own viewers.
static void take_other_parts(struct capture_reader *reader) {
    for (size_t index = 0; index < reader->files->files.count; index++) {
        struct capture_file *file = &reader->files->files.items[index];
        const char *name = path_base_name(file->path);
        if (file->is_used ||
            !text_equal(text_between(file->path, name), buffer_text(&reader->folder)) ||
            !name_is_part(name)) {
            continue;
        }
        file->is_used = true;
        int64_t engine = number_after(name, "se");
        if (strstr(name, "_perfcounter.json") && engine >= 0 && engine <= UINT16_MAX) {
            counters_read(reader, file, capture_engine_at(reader, (uint32_t)engine));
        } else if (strstr(name, "other_simd_") == name || strstr(name, "shaderdata_") == name) {
            builder_report(reader->builder, ISSUE_UNUSED_SECTION, 1, UNKNOWN);
        } else if (strstr(name, "_wv") && engine >= 0) { // a wave that the index does not list
            builder_report(reader->builder, ISSUE_SKIPPED_FILE, 1, UNKNOWN);
        }
    }
}

static void read_parts(struct capture_reader *reader) {
    if (reader->dispatch.layout == WAVE_LAYOUT_LEGACY) {
        legacy_read_copies(reader);
    } else {
        listing_read(reader);
    }
    wave_files_read(reader);
    order_waves(reader);
    listing_check_totals(reader);
    occupancy_read(reader);
    clock_read(reader);
    sources_read(reader);
    take_other_parts(reader);
    counters_finish(reader);
}

// A folder that was given as "." has a real name too, which may hold the dispatch's id.
static string_id name_folder(struct capture_reader *reader, const struct capture_file *index) {
    struct text folder = reader->folder.length > 0 ? buffer_text(&reader->folder) : TEXT("./");
    char real_path[PATH_MAX];
    if (!index->is_member && text_ends_with(folder, TEXT("./")) &&
        realpath(folder.bytes, real_path)) {
        folder = text_of(real_path);
    } else {
        folder.length -= text_ends_with(folder, TEXT("/./")) ? 3 : folder.length > 1;
    }
    return intern_repaired_quietly(reader->builder, folder);
}

static bool read_capture(struct builder *builder, const struct read_options *options,
                         struct capture_files *files, struct capture_file *index,
                         struct error *error) {
    struct capture_reader reader = {builder, options, .files = files};
    buffer_append(&reader.folder, text_between(index->path, path_base_name(index->path)));
    capture_begin(&reader, name_folder(&reader, index), WAVE_LAYOUT_ROCPROFV3);
    enum index_kind kind = index_read(&reader, index);
    index->is_used = kind != INDEX_FOREIGN;
    if (kind != INDEX_FOREIGN) {
        read_parts(&reader);
    }
    const struct wave_dispatch *dispatch = &reader.dispatch;
    bool is_usable =
        dispatch->waves.count > 0 ||
        (kind == INDEX_OF_WAVES && dispatch->lines.count + dispatch->residencies.count > 0);
    if (!is_usable) {
        error_set(error, "%s %s", index->path,
                  kind == INDEX_OF_SAMPLES
                      ? "is the index of a PC-sampling profile, not of a thread trace; record "
                        "with `rocprofv3 --att`."
                      : "is the index of an AMD thread trace, but no wave, listing or occupancy "
                        "is with it; give weft the whole folder.");
    }
    capture_end(&reader, is_usable);
    return is_usable;
}

const struct format thread_trace_format = {
    .capture =
        &(const struct capture_format){
            .index_name = "filenames.json",
            .read = read_capture,
            .may_want = may_want,
            .recognises_part = recognises_part,
            .lone_part = "is one part of an AMD thread trace; give weft the whole folder, with a "
                         "readable filenames.json.",
        },
};
