// Loads the members of an archive one after another, since an archive is read as one stream.
#include "io/archive.h"
#include "io/folder.h"
#include "read/load_file.h"

#define MAX_ARCHIVE_DEPTH 4

struct archive_loader {
    const struct input_file *archive;
    struct capture_files held; // members that a capture may ask for
};

static void load_member(const struct input_file *archive, const char *name, struct stream *member) {
    struct input_file input = {.name = name,
                               .archive_depth = archive->archive_depth + 1,
                               .options = archive->options,
                               .outcomes = archive->outcomes};
    load_input(&input, member);
}

static void load_held_members(struct archive_loader *loader) {
    load_captures(loader->archive->options, &loader->held, loader->archive->outcomes);
    ARRAY_EACH (const struct capture_file, file, loader->held.files) {
        if (!file->is_used) {
            load_member(loader->archive, file->path, capture_file_open(file));
        }
    }
    capture_files_free(&loader->held);
}

static bool is_wanted_by_capture(const char *name, struct stream *member) {
    for (size_t index = 0; index < format_count; index++) {
        if (formats[index]->capture && formats[index]->capture->may_want(name, member)) {
            return true;
        }
    }
    return false;
}

static void visit_member(void *context, const char *name, struct stream *member) {
    struct archive_loader *loader = context;
    if (name && (path_is_hidden(name) || path_is_set_aside(name))) {
        stream_close(member);
        return;
    }
    struct buffer path = {0};
    buffer_printf(&path, "%s%s%s", loader->archive->name, name ? "/" : "", name ? name : "");
    if (name && is_wanted_by_capture(name, member)) {
        capture_files_add(&loader->held, path.bytes, member);
        stream_close(member);
    } else {
        load_member(loader->archive, path.bytes, member);
    }
    buffer_free(&path);
}

// Whether any outcome from `first` on has a trace, with the issue unless that is ISSUE_COUNT.
static bool has_trace(const outcome_array *outcomes, size_t first, enum issue issue) {
    for (size_t index = first; index < outcomes->count; index++) {
        const struct trace *trace = outcomes->items[index].trace;
        if (trace && (issue == ISSUE_COUNT || trace->health.issues[issue].count > 0)) {
            return true;
        }
    }
    return false;
}

// Replaces the outcomes of the members, of which none has a trace, with one for the archive.
static void refuse_archive(const struct input_file *input, size_t first, bool is_overexpanded,
                           enum archive_end end, const struct error *damage) {
    outcome_array *outcomes = input->outcomes;
    const char *found = outcomes_find_cause(outcomes, first);
    struct error error;
    if (is_overexpanded || end == ARCHIVE_HAD_TOO_MANY_MEMBERS) {
        enum issue limit = is_overexpanded ? ISSUE_EXPANSION_LIMIT : ISSUE_MEMBER_LIMIT;
        explain_loss(input->name, &issue_types[limit], &error);
    } else {
        const char *why = end == ARCHIVE_WAS_WHOLE ? found : damage->message;
        error_set(&error, "%s holds no usable trace%s%s", input->name, why[0] ? ": " : ".", why);
    }
    bool is_unreadable =
        is_overexpanded || end != ARCHIVE_WAS_WHOLE || outcomes_have_unreadable(outcomes, first);
    outcomes_cut(outcomes, first);
    outcomes_add(outcomes, input->name, is_unreadable ? ISSUE_UNREADABLE_FILE : ISSUE_SKIPPED_FILE,
                 &error);
    array_last(*outcomes).cause = found[0] ? found : NULL;
}

void load_archive(const struct input_file *input, struct stream *stream) {
    outcome_array *outcomes = input->outcomes;
    struct error damage;
    if (input->archive_depth == MAX_ARCHIVE_DEPTH) {
        error_set(&damage, "%s is nested in over %d archives; unpack it first.", input->name,
                  MAX_ARCHIVE_DEPTH);
        outcomes_add(outcomes, input->name, ISSUE_UNREADABLE_FILE, &damage);
        return;
    }
    size_t first = outcomes->count;
    struct archive_loader loader = {.archive = input};
    enum archive_end end = archive_visit(stream, visit_member, &loader, &damage);
    load_held_members(&loader);
    enum stream_fault fault = stream_fault(stream);
    if (!has_trace(outcomes, first, ISSUE_COUNT)) {
        refuse_archive(input, first, fault == STREAM_OVEREXPANDED, end, &damage);
        return;
    }
    if (end == ARCHIVE_HAD_TOO_MANY_MEMBERS) {
        outcomes_add(outcomes, input->name, ISSUE_MEMBER_LIMIT, NULL);
    }
    // One cut is counted once, whether or not a member saw it.
    fault = fault == STREAM_SOUND && end == ARCHIVE_WAS_DAMAGED ? STREAM_CUT : fault;
    if (fault != STREAM_SOUND && !has_trace(outcomes, first, issue_of_stream_fault(fault))) {
        outcomes_add(outcomes, input->name, issue_of_stream_fault(fault), NULL);
    }
}
