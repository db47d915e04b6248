#include "read/build/units.h"

#include "base/map.h"
#include "base/paths.h"
#include "io/folder.h"
#include "read/formats.h"
#include "read/texts.h"

#define BAZEL_PATH_CATEGORY "critical path component"

// A compiler writes its trace beside its output, unless it was told to put all in one folder. So
// traces are matched by their whole paths, and those that are left by their names alone.
enum likeness {
    BY_PATH,
    BY_NAME,
};

struct unit_matcher {
    struct trace *trace;
    string_id command_category;
    struct strings stems;
    struct map is_taken; // by stem and likeness, for each compiler's trace
    struct buffer scratch;
};

static struct text cut_at_last(struct text path, char byte) {
    const char *last = text_find_last(paths_last_parts(path, 1), byte);
    return last ? text_between(path.bytes, last) : path;
}

static string_id intern_stem(struct unit_matcher *matcher, struct text beside, struct text path,
                             enum likeness likeness) {
    path = paths_resolve(&matcher->scratch, beside, path);
    return strings_intern(&matcher->stems, likeness == BY_NAME ? paths_last_parts(path, 1) : path);
}

// "a.cc.json.gz" is of "a.cc.o", and "crate-123.mm_profdata" is of "libcrate.rlib".
static string_id stem_of_unit(struct unit_matcher *matcher, const struct source *source,
                              enum likeness likeness) {
    struct text path = trace_text(matcher->trace, source->path);
    if (formats_name_holds_pid(paths_last_parts(path, 1))) {
        path = cut_at_last(path, '-');
    } else {
        path =
            cut_at_last(text_ends_with(path, TEXT(".json")) ? path : cut_at_last(path, '.'), '.');
    }
    return intern_stem(matcher, TEXT(""), path, likeness);
}

// The program "app" may be linked from "app.o", and is not what "app.json" traced.
static bool is_compiled(struct text output) {
    return ENDS_WITH_ANY(output, ".o", ".obj", ".pch", ".gch", ".pcm", ".bc");
}

bool build_command_compiles(struct text name) {
    return is_compiled(name) || text_starts_with(name, TEXT("Compiling "));
}

static void match_command(struct unit_matcher *matcher, const struct source *log,
                          struct label *label, enum likeness likeness) {
    struct text output = trace_text(matcher->trace, label->name);
    struct text name = paths_last_parts(output, 1);
    if (likeness == BY_NAME && text_starts_with(name, TEXT("lib")) &&
        text_ends_with(name, TEXT(".rlib"))) {
        output = text_from(name, strlen("lib"));
    } else if (!is_compiled(name)) {
        return;
    }
    string_id stem = intern_stem(matcher, trace_text(matcher->trace, log->path),
                                 cut_at_last(output, '.'), likeness);
    if (map_get(&matcher->is_taken, stem, likeness) != NO_INDEX) {
        *map_at(&matcher->is_taken, stem, likeness) = true;
        label->role = ROLE_REPEAT;
    }
}

// A log has nothing but commands, so a track's first span tells whether it is a log's.
static void match_commands(struct unit_matcher *matcher, enum likeness likeness) {
    struct trace *trace = matcher->trace;
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        const struct track *range = &trace->tracks.items[track];
        const struct source *log = &trace->sources.items[trace_track_process(trace, track)->source];
        for (uint32_t span = range->first_span; span < range->first_span + range->span_count;
             span++) {
            struct label *label = &trace->labels.items[trace->spans.label[span]];
            if (label->category != matcher->command_category) {
                break;
            }
            match_command(matcher, log, label, likeness);
        }
    }
}

static void offer_units(struct unit_matcher *matcher, enum likeness likeness) {
    ARRAY_EACH (const struct source, source, matcher->trace->sources) {
        if (source->is_build_unit &&
            map_get(&matcher->is_taken, stem_of_unit(matcher, source, BY_PATH), BY_PATH) != true) {
            *map_at(&matcher->is_taken, stem_of_unit(matcher, source, likeness), likeness) = false;
        }
    }
}

void build_mark_repeats(struct trace *trace) {
    string_id path_category = strings_find(&trace->strings, TEXT(BAZEL_PATH_CATEGORY));
    for (size_t index = 0; index < trace->labels.count && path_category != NO_INDEX; index++) {
        if (trace->labels.items[index].category == path_category) {
            trace->labels.items[index].role = ROLE_REPEAT;
        }
    }
    struct unit_matcher matcher = {
        .trace = trace,
        .command_category = strings_find(&trace->strings, TEXT(BUILD_COMMAND_CATEGORY)),
    };
    for (enum likeness likeness = BY_PATH;
         likeness <= BY_NAME && matcher.command_category != NO_INDEX; likeness++) {
        offer_units(&matcher, likeness);
        match_commands(&matcher, likeness);
    }
}

// clang names its trace after the object file. A crate's process is named after the crate.
struct text build_name_unit(const struct trace *trace, const struct process *process) {
    struct text name = trace_text(trace, trace->sources.items[process->source].path);
    const char *ending = NULL;
    for (const char *at = path_base_name(name.bytes); (at = strstr(at, ".json")); at++) {
        ending = at;
    }
    if (ending) {
        return text_between(name.bytes, ending);
    }
    name = trace_text(trace, process->name);
    const char *prefix_end = text_find(name, TEXT(": "));
    return prefix_end ? text_between(prefix_end + strlen(": "), text_end(name)) : name;
}
