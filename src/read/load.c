#include "read/load.h"

#include "base/unicode.h"
#include "io/archive.h"
#include "io/decompress.h"
#include "model/builder_waves.h"
#include "model/missing_work.h"
#include "read/build/repeats.h"
#include "read/identity.h"
#include "read/refusal.h"
#include "read/vocabulary.h"
#include "read/waves/waves.h"
#include "read/weft/run.h"
#include "read/weft/weft_file.h"

enum {
    MAX_ARCHIVE_DEPTH = 4,
    MOST_HELD_PIPE_BYTES = 16 << 20,
};

// Which files make one run is known only once they are read. If some do not belong, the others are
// read a second time, and this is what lasts from the first.
struct plan {
    bool is_settled;
    index_array verdicts;  // by the order in which files and members are met; enum run_verdict
    struct strings pipes;  // the bytes of those that are short enough to hold
    index_array pipe_of;   // by the place in the list: its id in `pipes`, or NO_INDEX
    const char *lost_pipe; // one that was not held, or NULL
};

struct loader {
    struct builder *builder;
    const struct read_options *options;
    struct plan *plan;
    ARRAY(struct origin_file) met; // every file or member that is no archive
    struct arena names;
    size_t loaded_count;
    size_t build_unit_count;    // of those that were loaded
    size_t unreadable_count;    // of files that were meant as traces
    struct error first_failure; // of a file that the user did not name
};

struct input {
    struct loader *loader;
    const char *name;
    bool is_named;
    int archive_depth;
    const char *path; // NULL unless it is a file of its own
};

struct archive_loader {
    const struct input *archive;
    struct capture_files held;
};

enum outcome {
    LOADED,
    NOT_A_TRACE,
    UNREADABLE, // probably meant to be one
};

static string_id intern_name(const struct input *input) {
    struct buffer name = {0};
    unicode_append_repaired(&name, text_of(input->name));
    string_id id = builder_string(input->loader->builder, buffer_text(&name));
    buffer_free(&name);
    return id;
}

static void report(const struct input *input, enum issue issue) {
    health_add(builder_health(input->loader->builder), issue,
               (struct issue_tally){1, intern_name(input), UNKNOWN});
}

// `before` is the health before the stream was read. One cut is counted once, whoever sees it.
static void report_stream_fault(const struct input *input, enum stream_fault fault,
                                const struct health *before) {
    if (fault == STREAM_SOUND) {
        return;
    }
    enum issue issue = issue_of_stream_fault(fault);
    if (builder_health(input->loader->builder)->issues[issue].count ==
        before->issues[issue].count) {
        report(input, issue);
    }
}

// The first issue that lost something since `before`, or NULL.
static const struct issue_type *find_new_loss(const struct health *now,
                                              const struct health *before) {
    for (enum issue issue = 0; issue < ISSUE_COUNT; issue++) {
        if (issue_types[issue].severity != SEVERITY_NOTE &&
            now->issues[issue].count > before->issues[issue].count) {
            return &issue_types[issue];
        }
    }
    return NULL;
}

static enum outcome explain_loss(const struct input *input, const struct issue_type *loss,
                                 struct error *error) {
    error_set(error, "%s has no usable event (%s). %s %s", input->name, loss->code, loss->message,
              loss->remedy);
    return UNREADABLE;
}

static enum outcome explain_failure(const struct input *input, struct text head,
                                    const struct issue_type *loss, struct error *error) {
    const char *identity = refusal_identify(head);
    identity = identity ? identity : refusal_identify_name(input->name);
    head = text_trim(head);
    bool is_json = text_starts_with(head, TEXT("{")) || text_starts_with(head, TEXT("["));
    bool was_trace = refusal_shows_events(head);
    if (is_compressed(head)) {
        error_set(error, "%s is compressed over %d times; unpack it first.", input->name,
                  MAX_COMPRESSION_LAYERS);
        return UNREADABLE;
    }
    if (identity) {
        error_set(error, "%s %s", input->name, identity);
        return NOT_A_TRACE;
    }
    if (capture_recognises_part(head)) {
        error_set(error,
                  "%s is one part of an AMD thread trace; give weft the whole folder, with "
                  "a readable filenames.json.",
                  input->name);
        return NOT_A_TRACE;
    }
    if (loss && (was_trace || loss != &issue_types[ISSUE_MALFORMED_EVENT])) {
        explain_loss(input, loss, error);
    } else if (head.length == 0 || (is_json && (was_trace || text_is(head, "[]")))) {
        error_set(error, "%s %s; check that the profiler ran and finished writing.", input->name,
                  head.length == 0 ? "is empty" : "holds no timed events");
    } else {
        error_set(error,
                  is_json ? "%s is JSON but not a trace: it has no events with \"ph\" and \"ts\"."
                          : "%s is not a trace in any format that weft reads; see `weft --help`.",
                  input->name);
    }
    return refusal_is_meant_as_trace(input->name, head, loss) ? UNREADABLE : NOT_A_TRACE;
}

// Returns whether the file is to be read.
static bool meet_file(const struct input *input, struct text head) {
    struct loader *loader = input->loader;
    struct origin origin = weft_file_origin(head);
    array_push(loader->met, (struct origin_file){
                                .name = arena_copy(&loader->names, text_of(input->name)).bytes,
                                .first_source = builder_count_sources(loader->builder),
                                .is_converted = weft_file_recognises(head) && !origin.is_recording,
                                .node = input->path ? path_node(input->path) : 0,
                                .recording = origin.is_empty ? 0 : (uint64_t)origin.run,
                                .process = origin.process,
                                .started_ns = origin.started_ns,
                            });
    const index_array *verdicts = &loader->plan->verdicts;
    uint32_t verdict =
        loader->met.count <= verdicts->count ? verdicts->items[loader->met.count - 1] : RUN_KEPT;
    if (verdict != RUN_KEPT) {
        report(input, issue_of_verdict(verdict));
        loader->loaded_count++;
        loader->build_unit_count++;
    }
    return verdict == RUN_KEPT;
}

static enum outcome load_trace(const struct input *input, struct stream *stream,
                               struct error *error) {
    struct loader *loader = input->loader;
    struct health *health = builder_health(loader->builder);
    struct health before = *health;
    struct text head = stream_peek(stream, HEAD_SIZE);
    head.length = head.length < HEAD_SIZE ? head.length : HEAD_SIZE;
    if (!meet_file(input, head)) {
        return LOADED;
    }
    head = text_from(head, text_starts_with(head, TEXT("\xEF\xBB\xBF")) ? 3 : 0);
    const struct format *format = wave_stats_format.recognises(head)
                                      ? &wave_stats_format
                                      : format_find(head, input->is_named);
    struct error refusal = {0};
    bool is_plain_file = stream->fill_at != NULL;
    struct reading reading = {loader->builder,
                              loader->options,
                              stream,
                              head,
                              intern_name(input),
                              is_plain_file ? input->path : NULL,
                              &refusal};
    bool has_events = format && format->read(&reading);
    report_stream_fault(input, stream_fault(stream), &before);
    if (has_events) {
        struct origin_file *file = &array_last(loader->met);
        file->source_count = builder_count_sources(loader->builder) - file->first_source;
        loader->loaded_count++;
        loader->build_unit_count += builder_source(loader->builder)->is_build_unit;
        return LOADED;
    }
    enum outcome outcome = explain_failure(input, head, find_new_loss(health, &before), error);
    if (refusal.message[0] && stream_fault(stream) != STREAM_OVEREXPANDED) {
        error_set(error, "%s %s", input->name, refusal.message);
    }
    *health = before;
    enum stream_fault fault = stream_fault(stream);
    return fault == STREAM_SOUND || fault == STREAM_TRAILING_DATA ? outcome : UNREADABLE;
}

static enum outcome load_any(const struct input *input, struct stream *stream, struct error *error);

static void count_failure(const struct input *input, enum outcome outcome,
                          const struct error *error) {
    if (outcome != LOADED) {
        report(input, outcome == NOT_A_TRACE ? ISSUE_SKIPPED_FILE : ISSUE_UNREADABLE_FILE);
        input->loader->unreadable_count += outcome == UNREADABLE;
        if (!input->loader->first_failure.message[0]) {
            input->loader->first_failure = *error;
        }
    }
}

// A thread trace is many files, which are read together and then marked as used.
static void load_captures(struct loader *loader, struct capture_files *files) {
    for (size_t index = 0; index < files->files.count; index++) {
        struct capture_file *file = &files->files.items[index];
        struct error error;
        if (!capture_file_is_index(file)) {
            continue;
        }
        if (wave_capture_read(loader->builder, loader->options, files, file, &error)) {
            loader->loaded_count++;
        } else if (file->is_used) {
            count_failure(&(struct input){loader, file->path}, UNREADABLE, &error);
        }
    }
}

static void load_found_member(const struct input *archive, const char *path,
                              struct stream *member) {
    struct input input = {archive->loader, path, false, archive->archive_depth + 1};
    struct error error;
    count_failure(&input, load_any(&input, member, &error), &error);
}

static void load_held_members(struct archive_loader *members) {
    load_captures(members->archive->loader, &members->held);
    for (size_t index = 0; index < members->held.files.count; index++) {
        const struct capture_file *file = &members->held.files.items[index];
        if (!file->is_used) {
            load_found_member(members->archive, file->path, capture_file_open(file, NULL));
        }
    }
    capture_files_free(&members->held);
}

static void load_member(void *context, const char *name, struct stream *member) {
    struct archive_loader *members = context;
    const struct input *archive = members->archive;
    if (name && (path_is_hidden(name) || path_is_set_aside(name))) {
        stream_close(member);
        return;
    }
    struct buffer path = {0};
    buffer_printf(&path, "%s%s%s", archive->name, name ? "/" : "", name ? name : "");
    if (name && capture_may_want(name, member)) {
        capture_files_add(&members->held, path.bytes, member);
        stream_close(member);
    } else {
        load_found_member(archive, path.bytes, member);
    }
    buffer_free(&path);
}

static enum outcome explain_archive(const struct input *input, const struct stream *stream,
                                    enum archive_end end, const struct error *damage,
                                    struct error *error) {
    bool is_overexpanded = stream_fault(stream) == STREAM_OVEREXPANDED;
    if (is_overexpanded || end == ARCHIVE_HAD_TOO_MANY_MEMBERS) {
        return explain_loss(
            input, &issue_types[is_overexpanded ? ISSUE_EXPANSION_LIMIT : ISSUE_MEMBER_LIMIT],
            error);
    }
    bool is_whole = end == ARCHIVE_WAS_WHOLE;
    const char *cause = is_whole ? input->loader->first_failure.message : damage->message;
    error_set(error, "%s holds no usable trace%s%s", input->name, cause[0] ? ": " : ".", cause);
    return is_whole ? NOT_A_TRACE : UNREADABLE;
}

static enum outcome load_archive(const struct input *input, struct stream *stream,
                                 struct error *error) {
    struct loader *loader = input->loader;
    if (input->archive_depth == MAX_ARCHIVE_DEPTH) {
        error_set(error, "%s is nested in over %d archives; unpack it first.", input->name,
                  MAX_ARCHIVE_DEPTH);
        return UNREADABLE;
    }
    struct health before = *builder_health(loader->builder);
    size_t loaded_before = loader->loaded_count, unreadable_before = loader->unreadable_count;
    struct error damage;
    struct archive_loader members = {input};
    enum archive_end end = archive_visit(stream, load_member, &members, &damage);
    load_held_members(&members);
    if (loader->loaded_count == loaded_before) {
        *builder_health(loader->builder) = before;
        enum outcome outcome = explain_archive(input, stream, end, &damage, error);
        return loader->unreadable_count > unreadable_before ? UNREADABLE : outcome;
    }
    if (end == ARCHIVE_HAD_TOO_MANY_MEMBERS) {
        report(input, ISSUE_MEMBER_LIMIT);
    }
    enum stream_fault fault = stream_fault(stream);
    bool is_cut = fault == STREAM_SOUND && end == ARCHIVE_WAS_DAMAGED;
    report_stream_fault(input, is_cut ? STREAM_CUT : fault, &before);
    return LOADED;
}

// Most of a build folder is compiled code, and trying each text format on it would take longer than
// reading the traces. The first is still tried, so that a folder without a trace can say why.
static bool is_compiled_code(const struct input *input, struct stream *stream) {
    static const char *const magics[] = {"\177ELF", "!<arch>\n", "\xCF\xFA\xED\xFE", "BC\xC0\xDE",
                                         "CPCH"};
    if (input->is_named || !input->loader->first_failure.message[0]) {
        return false;
    }
    struct text head = stream_peek(stream, sizeof "!<arch>");
    for (size_t index = 0; index < COUNT_OF(magics); index++) {
        if (text_starts_with(head, text_of(magics[index]))) {
            return true;
        }
    }
    return false;
}

// Takes the stream over.
static enum outcome load_any(const struct input *input, struct stream *stream,
                             struct error *error) {
    stream = stream_decompress(stream);
    enum outcome outcome = is_compiled_code(input, stream) ? NOT_A_TRACE
                           : archive_is_recognised(stream) ? load_archive(input, stream, error)
                                                           : load_trace(input, stream, error);
    stream_close(stream);
    return outcome;
}

static struct loader create_loader(const struct read_options *options, struct plan *plan) {
    bool keeps_arguments = any_argument_is_wanted(&options->arguments);
    return (struct loader){
        .builder = builder_create(keeps_arguments), .options = options, .plan = plan};
}

static void free_loader(struct loader *loader) {
    array_free(loader->met);
    arena_free(&loader->names);
}

static bool finish(struct loader *loader, bool is_usable, struct trace *trace) {
    // A build folder is mostly objects and the like, which nobody takes for traces.
    if (loader->build_unit_count == loader->loaded_count) {
        builder_health(loader->builder)->issues[ISSUE_SKIPPED_FILE] = (struct issue_tally){0};
    }
    builder_place_wave_sources(loader->builder);
    *trace = builder_finish(loader->builder, loader->options->scanning.jobs);
    vocabulary_mark_labels(trace);
    build_mark_repeats(trace);
    missing_work_report(trace);
    if (!is_usable) {
        trace_free(trace);
    }
    return is_usable;
}

// A pipe cannot be opened again, so a short one is held in case it must be read twice.
static struct stream *open_file(struct loader *loader, const struct file_entry *file, size_t place,
                                struct error *error) {
    struct plan *plan = loader->plan;
    array_extend(plan->pipe_of, place + 1, NO_INDEX);
    if (plan->pipe_of.items[place] != NO_INDEX) {
        return stream_from_memory(strings_text(&plan->pipes, plan->pipe_of.items[place]));
    }
    struct stream *stream =
        stream_open(file->path, plan->is_settled ? NULL : loader->options->progress, error);
    if (stream && (!stream->fill_at || strcmp(file->path, "-") == 0)) {
        struct text bytes = stream_peek(stream, MOST_HELD_PIPE_BYTES);
        if (bytes.length < MOST_HELD_PIPE_BYTES) {
            plan->pipe_of.items[place] = strings_intern(&plan->pipes, bytes);
        } else {
            plan->lost_pipe = file->path;
        }
    }
    return stream;
}

// Fails only for a file that the user named.
static bool load_file(struct loader *loader, const struct file_entry *file, size_t place,
                      struct error *error) {
    const char *path = strcmp(file->path, "-") == 0 ? NULL : file->path;
    struct input input = {loader, path ? path : "standard input", file->is_named, .path = path};
    struct stream *stream = open_file(loader, file, place, error);
    enum outcome outcome = stream ? load_any(&input, stream, error) : UNREADABLE;
    count_failure(&input, outcome, error);
    return outcome == LOADED || !file->is_named;
}

static bool load_list(struct loader *loader, const struct file_list *files, struct trace *trace,
                      struct error *error) {
    struct capture_files parts = {0};
    for (size_t index = 0; index < files->files.count; index++) {
        capture_files_add(&parts, files->files.items[index].path, NULL);
    }
    load_captures(loader, &parts);
    bool is_usable = true;
    for (size_t index = 0; index < files->files.count && is_usable; index++) {
        const struct file_entry *file = &files->files.items[index];
        const struct capture_file *part = capture_files_find(&parts, text_of(file->path));
        is_usable = (part && part->is_used) || load_file(loader, file, index, error);
    }
    capture_files_free(&parts);
    if (is_usable && loader->loaded_count == 0) {
        is_usable = error_set(error, "%s%s",
                              files->files.count > 0 && files->files.items[0].is_named
                                  ? ""
                                  : "the folder holds no usable trace: ",
                              loader->first_failure.message);
    }
    return finish(loader, is_usable, trace);
}

// Leaves the plan without verdicts if every file belongs.
static bool settle_plan(const struct loader *loader, const struct trace *trace,
                        struct error *error) {
    struct plan *plan = loader->plan;
    size_t count = loader->met.count;
    struct run_file *files = memory_allocate(count, sizeof *files);
    for (size_t index = 0; index < count; index++) {
        files[index].name = loader->met.items[index].name;
    }
    identity_array identities = identify_sources(trace, loader->met.items, count);
    bool is_clear = runs_choose(identities, files, error);
    for (size_t index = 0; index < count && is_clear; index++) {
        if (files[index].verdict != RUN_KEPT) {
            array_extend(plan->verdicts, index, RUN_KEPT);
            array_push(plan->verdicts, files[index].verdict);
            is_clear = !plan->lost_pipe ||
                       error_set(error,
                                 "%s %s, and a long pipe cannot be read again without it; save "
                                 "the pipe to a file.",
                                 files[index].name, describe_verdict(files[index].verdict));
        }
    }
    plan->is_settled = true;
    array_free(identities);
    memory_free(files);
    return is_clear;
}

// `account` may be NULL.
static bool load_run(const struct file_list *files, const struct read_options *options,
                     struct trace *trace, struct file_account *account, struct error *error) {
    struct plan plan = {0};
    struct loader loader = create_loader(options, &plan);
    bool is_usable = load_list(&loader, files, trace, error);
    if (is_usable && loader.met.count > 1 && !settle_plan(&loader, trace, error)) {
        trace_free(trace);
        is_usable = false;
        loader.unreadable_count++;
        loader.first_failure = *error;
    }
    if (is_usable && plan.verdicts.count > 0) {
        trace_free(trace);
        free_loader(&loader);
        loader = create_loader(options, &plan);
        is_usable = load_list(&loader, files, trace, error);
    }
    if (account && is_usable) {
        account->identities = identify_sources(trace, loader.met.items, loader.met.count);
    } else if (account) {
        bool is_named = files->files.items[0].is_named;
        account->failure =
            is_named || loader.unreadable_count > 0 ? ISSUE_UNREADABLE_FILE : ISSUE_SKIPPED_FILE;
        *error = is_named ? *error : loader.first_failure;
    }
    free_loader(&loader);
    array_free(plan.verdicts);
    array_free(plan.pipe_of);
    strings_free(&plan.pipes);
    return is_usable;
}

bool load_files(const struct file_list *files, const struct read_options *options,
                struct trace *trace, struct error *error) {
    if (options->source_root && !path_is_folder(options->source_root)) {
        return error_set(error, "--source-root takes a folder, which %s is not.",
                         options->source_root);
    }
    return load_run(files, options, trace, NULL, error);
}

bool load_alone(struct file_entry file, const struct read_options *options, struct trace *trace,
                struct file_account *account, struct error *error) {
    return load_run(&(struct file_list){.files = {&file, 1}}, options, trace, account, error);
}

bool load_stream(struct stream *stream, const char *name, const struct read_options *options,
                 struct trace *trace, struct error *error) {
    struct loader loader = create_loader(options, &(struct plan){0});
    struct input input = {&loader, name, .is_named = true};
    bool is_usable = finish(&loader, load_any(&input, stream, error) == LOADED, trace);
    free_loader(&loader);
    return is_usable;
}
