#include "read/load_file.h"

#include "base/scope.h"
#include "io/archive.h"
#include "io/decompress.h"
#include "io/folder.h"
#include "read/refusal.h"
#include "read/texts.h"
#include "read/weft/run.h"

void outcomes_add(outcome_array *outcomes, const char *name, enum issue issue,
                  const struct error *reason) {
    array_push(*outcomes, (struct file_outcome){
                              .name = text_printf("%s", name).bytes,
                              .issue = issue,
                              .reason = reason ? text_printf("%s", reason->message).bytes : NULL});
}

const char *outcomes_find_cause(const outcome_array *outcomes, size_t first) {
    for (size_t index = first; index < outcomes->count; index++) {
        const struct file_outcome *outcome = &outcomes->items[index];
        if (outcome->reason) {
            return outcome->cause ? outcome->cause : outcome->reason;
        }
    }
    return "";
}

bool outcomes_have_unreadable(const outcome_array *outcomes, size_t first) {
    while (first < outcomes->count && outcomes->items[first].issue != ISSUE_UNREADABLE_FILE) {
        first++;
    }
    return first < outcomes->count;
}

void outcome_drop_trace(struct file_outcome *outcome, enum issue issue) {
    if (outcome->trace) {
        trace_free(outcome->trace);
        memory_free(outcome->trace);
    }
    outcome->trace = NULL;
    outcome->issue = issue;
}

void outcomes_cut(outcome_array *outcomes, size_t first) {
    while (outcomes->count > first) {
        outcome_drop_trace(&outcomes->items[--outcomes->count], ISSUE_COUNT);
    }
}

void explain_loss(const char *name, const struct issue_type *loss, struct error *error) {
    error_set(error, "%s has no usable event (%s). %s %s", name, loss->code, loss->message,
              loss->remedy);
}

// SQL lists every event's arguments as rows of their own, so lists are shared only where it cannot.
static struct builder *create_builder(const struct argument_choice *wanted) {
    struct builder *builder = builder_create(general_arguments_are_wanted(wanted));
    if (wanted->keeps_operators && !wanted->keeps_all && !wanted->keeps_secrets) {
        builder_share_arguments(builder);
    }
    return builder;
}

// Returns whether the file was probably meant as a trace.
static bool explain_failure(const char *name, struct text head, const struct issue_type *loss,
                            struct error *error) {
    const char *identity = refusal_identify(name, head);
    head = text_trim(head);
    bool is_json = starts_as_json(head);
    bool was_trace = refusal_shows_events(head);
    if (is_compressed(head)) {
        error_set(error, "%s is compressed over %d times; unpack it first.", name,
                  MAX_COMPRESSION_LAYERS);
        return true;
    }
    if (identity) {
        return error_set(error, "%s %s", name, identity);
    }
    for (size_t index = 0; index < format_count; index++) {
        const struct capture_format *capture = formats[index]->capture;
        if (capture && capture->recognises_part(head)) {
            return error_set(error, "%s %s", name, capture->lone_part);
        }
    }
    if (loss && (was_trace || loss != &issue_types[ISSUE_MALFORMED_EVENT])) {
        explain_loss(name, loss, error);
    } else if (head.length == 0 || (is_json && (was_trace || text_is(head, "[]")))) {
        error_set(error, "%s %s; check that the profiler ran and finished writing.", name,
                  head.length == 0 ? "is empty" : "holds no timed events");
    } else {
        error_set(error,
                  is_json ? "%s is JSON but not a trace: it has no events with \"ph\" and \"ts\"."
                          : "%s is not a trace in any format that weft reads; see `weft --help`.",
                  name);
    }
    return refusal_is_meant_as_trace(name, head, loss);
}

// The reading of one file or capture. It runs in a scope of its own, which only the trace outlives.
struct attempt {
    const struct read_options *options;
    const struct input_file *input; // these three are for a file
    struct stream *stream;
    struct text head;
    struct capture_files *files; // and these two for a capture
    struct capture_file *index;

    bool has_trace;
    struct trace trace;
    const struct issue_type *loss; // the gravest, or NULL
    struct error refusal;
};

// Adds an outcome if there is a trace, and returns whether there is.
static bool try_reading(scope_task *read, struct attempt *attempt, const char *name,
                        outcome_array *outcomes) {
    struct handle *scope = scope_run_inner(read, attempt);
    if (attempt->has_trace) {
        trace_adopt(&attempt->trace);
        outcomes_add(outcomes, name, ISSUE_COUNT, NULL);
        array_last(*outcomes).trace = memory_copy(&attempt->trace, 1, sizeof attempt->trace);
    }
    handle_close(scope);
    return attempt->has_trace;
}

static const struct capture_format *find_format_of_index(const struct capture_file *file) {
    for (size_t index = 0; index < format_count; index++) {
        const struct capture_format *capture = formats[index]->capture;
        if (capture && capture_file_is_named(file, capture->index_name)) {
            return capture;
        }
    }
    return NULL;
}

static void read_capture(void *context) {
    struct attempt *attempt = context;
    const struct read_options *options = attempt->options;
    struct builder *builder = create_builder(&options->arguments);
    attempt->has_trace =
        find_format_of_index(attempt->index)
            ->read(builder, options, attempt->files, attempt->index, &attempt->refusal);
    if (attempt->has_trace) {
        attempt->trace = builder_finish(builder, options->scanning.jobs);
    }
}

void load_captures(const struct read_options *options, struct capture_files *files,
                   outcome_array *outcomes) {
    ARRAY_EACH (struct capture_file, file, files->files) {
        if (find_format_of_index(file)) {
            struct attempt attempt = {.options = options, .files = files, .index = file};
            if (!try_reading(read_capture, &attempt, file->path, outcomes) && file->is_used) {
                outcomes_add(outcomes, file->path, ISSUE_UNREADABLE_FILE, &attempt.refusal);
            }
        }
    }
}

// Most of a build folder is compiled code, and trying each text format on it would take longer than
// reading the traces.
static bool is_compiled_code(struct text start) {
    return STARTS_WITH_ANY(start, "\177ELF", "!<arch>\n", "\xCF\xFA\xED\xFE", "BC\xC0\xDE", "CPCH");
}

static struct text peek_at_most(struct stream *stream, size_t most) {
    struct text head = stream_peek(stream, most);
    head.length = head.length < most ? head.length : most;
    return head;
}

static struct origin_file describe_origin(const struct input_file *input, struct text head) {
    struct origin origin = origin_parse((const uint8_t *)head.bytes, head.length);
    return (struct origin_file){
        .is_converted = recording_format.recognises(head) && !origin.is_recording,
        .node = input->path ? path_node(input->path) : 0,
        .recording = origin.is_empty ? 0 : (uint64_t)origin.run,
        .process = origin.process,
        .started_ns = origin.started_ns,
    };
}

static void read_file(void *context) {
    struct attempt *attempt = context;
    const struct input_file *input = attempt->input;
    const struct format *format = format_find(attempt->head, input->is_named);
    struct builder *builder = create_builder(&input->options->arguments);
    struct reading reading = {
        .builder = builder,
        .options = input->options,
        .stream = attempt->stream,
        .head = attempt->head,
        .path = intern_repaired_quietly(builder, text_of(input->name)),
        .file = attempt->stream->fill_at ? input->path : NULL,
        .refusal = &attempt->refusal,
    };
    attempt->has_trace = format && format->read(&reading);
    struct health *health = builder_health(builder);
    enum stream_fault fault = stream_fault(attempt->stream);
    // One cut is counted once, whether or not the reader saw it.
    if (fault != STREAM_SOUND && health->issues[issue_of_stream_fault(fault)].count == 0) {
        reading_report(&reading, issue_of_stream_fault(fault), 1, UNKNOWN);
    }
    attempt->loss = gravest_loss(health);
    if (attempt->has_trace) {
        attempt->trace = builder_finish(builder, input->options->scanning.jobs);
    }
}

static void load_trace(const struct input_file *input, struct stream *stream) {
    struct text head = peek_at_most(stream, HEAD_SIZE);
    struct origin_file origin = describe_origin(input, head);
    head = text_from(head, text_starts_with(head, TEXT("\xEF\xBB\xBF")) ? 3 : 0);
    struct attempt attempt = {.input = input, .stream = stream, .head = head};
    if (try_reading(read_file, &attempt, input->name, input->outcomes)) {
        origin.name = array_last(*input->outcomes).name;
        array_last(*input->outcomes).origin = origin;
        return;
    }
    struct error error;
    enum stream_fault fault = stream_fault(stream);
    bool is_unreadable = explain_failure(input->name, head, attempt.loss, &error) ||
                         (fault != STREAM_SOUND && fault != STREAM_TRAILING_DATA);
    if (attempt.refusal.message[0] && fault != STREAM_OVEREXPANDED) {
        error_set(&error, "%s %s", input->name, attempt.refusal.message);
    }
    outcomes_add(input->outcomes, input->name,
                 is_unreadable ? ISSUE_UNREADABLE_FILE : ISSUE_SKIPPED_FILE, &error);
}

void load_input(const struct input_file *input, struct stream *stream) {
    stream = stream_decompress(stream);
    struct text start = peek_at_most(stream, sizeof "!<arch>");
    if (!input->is_named && is_compiled_code(start)) {
        struct error error;
        explain_failure(input->name, start, NULL, &error);
        outcomes_add(input->outcomes, input->name, ISSUE_SKIPPED_FILE, &error);
    } else if (archive_is_recognised(stream)) {
        load_archive(input, stream);
    } else {
        load_trace(input, stream);
    }
    stream_close(stream);
}
