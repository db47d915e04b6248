// What every command that reads traces does around its own work.
#include <sys/stat.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/record_files.h"
#include "io/output.h"

// Any page starts with a doctype, so it takes the policy and the title to tell one of weft's.
static bool is_earlier_report(const char *path) {
    char bytes[4096];
    struct text start = {bytes, output_read_start(path, bytes, sizeof bytes)};
    return text_starts_with(start, TEXT("<!doctype html>\n<html lang=\"en\">\n<head>\n"
                                        "<meta charset=\"utf-8\">\n"
                                        "<meta http-equiv=\"Content-Security-Policy\"")) &&
           text_find(start, TEXT(">\n<title>weft report</title>\n<link rel=\"icon\""));
}

// A name that the user did not give is no consent to lose what has it.
static bool check_default_output(const struct request *request, struct error *error) {
    const char *path = request->default_output.bytes;
    struct stat status;
    return request->default_output.length == 0 || lstat(path, &status) != 0 ||
           is_earlier_report(path) ||
           error_set(error, "%s exists and is not a weft report; choose a name with -o.", path);
}

// It is the one hidden file of a folder that is worth reading.
static void add_ninja_log(struct file_list *files, const char *folder) {
    struct buffer path = {0};
    buffer_printf(&path, "%s/.ninja_log", folder);
    if (path_is_folder(folder) && access(path.bytes, F_OK) == 0) {
        file_list_add(files, path.bytes);
        array_last(files->files).is_named = false;
    }
    buffer_free(&path);
}

bool request_check_traces(const struct request *request, struct error *error) {
    return request->traces.count > 0 ||
           error_set(error,
                     "%s needs a trace: a file, a folder, an archive, or - for standard input.",
                     request->command->name);
}

bool request_list_inputs(const struct request *request, word_array paths, struct file_list *files,
                         struct error *error) {
    const char *output = request->values[OPTION_OUTPUT];
    for (size_t index = 0; index < paths.count; index++) {
        size_t count_before = files->files.count;
        file_list_add(files, paths.items[index]);
        add_ninja_log(files, paths.items[index]);
        if (files->files.count == count_before) {
            return error_set(error, "%s holds no usable trace: it is empty.", paths.items[index]);
        }
    }
    for (size_t index = 0; index < paths.count; index++) {
        record_files_add_sequels(files, paths.items[index]);
    }
    for (size_t index = 0; index < files->files.count && output; index++) {
        const struct file_entry *file = &files->files.items[index];
        if (strcmp(output, "-") != 0 && path_is_same_file(file->path, output) &&
            (file->is_named || !is_earlier_report(file->path))) {
            return error_set(error, "%s is an input; choose another name with -o.", output);
        }
    }
    return check_default_output(request, error);
}

bool request_load(struct request *request, const struct file_list *files, struct trace *trace,
                  struct error *error) {
    request->reading.progress = progress_advance;
    progress_begin(files);
    bool is_loaded = request_load_aligned(request, files, trace, error);
    progress_end();
    if (is_loaded) {
        *error = (struct error){0}; // files that were passed over have left theirs
    }
    struct gpu_filter filter = request_gpu_filter(request);
    gpu_filter_mark_trace(&filter, trace);
    if (is_loaded && request->values[OPTION_SHORT_NAMES]) {
        trace_shorten_names(trace);
    }
    units_count_instructions(trace->counts_instructions);
    return is_loaded;
}

static bool answer(const struct request *request, const struct trace *trace,
                   const struct output *output, struct error *error) {
    FILE *file = output->file;
    struct selection selection;
    if (selection_create(&selection, trace, request->filter, error)) {
        struct buffer result = {0};
        struct job job = {request,
                          &selection,
                          console_terminal(file, &result),
                          (enum output_format)request->choices[OPTION_FORMAT],
                          file,
                          isatty(fileno(file)),
                          request->reading.scanning.jobs,
                          error,
                          output->unfinished.bytes};
        request->command->run(&job);
        fwrite(buffer_text(&result).bytes, 1, result.length, file);
        buffer_free(&result);
    }
    selection_free(&selection);
    return !error->message[0];
}

// Text and JSON carry the health with them. Beside anything else, it goes to standard error.
static enum exit_status judge_health(const struct request *request, const struct health *health) {
    bool has_failed = request_rejects_health(request, health);
    bool is_carried =
        request->command->choices[OPTION_FORMAT] && request->choices[OPTION_FORMAT] <= FORMAT_JSON;
    if (has_failed || (!is_carried && health_has_issues(health))) {
        console_say_health(has_failed ? "--strict: " : "", health);
    }
    return has_failed ? EXIT_CHECK_FAILED : EXIT_DONE;
}

static void announce(const struct request *request) {
    if (request->default_output.length > 0) {
        struct buffer message = {0};
        buffer_printf(&message, "wrote %s", request->default_output.bytes);
        console_say(buffer_text(&message));
        buffer_free(&message);
    }
}

// The output is opened first, so that a bad path is found before a long read and not after it.
static enum exit_status run_on(struct request *request, const struct file_list *files,
                               struct error *error) {
    struct output output;
    if (!output_open(&output, request->values[OPTION_OUTPUT], error)) {
        return EXIT_UNUSABLE;
    }
    struct trace trace = {0};
    enum exit_status status = EXIT_UNUSABLE;
    if (!request_load(request, files, &trace, error) || !answer(request, &trace, &output, error)) {
        output_discard(&output);
    } else if (output_close(&output, error)) {
        announce(request);
        if (request->command->finish) {
            request->command->finish(request);
        }
        status = judge_health(request, &trace.health);
    }
    trace_free(&trace);
    return status;
}

enum exit_status request_run(struct request *request, struct error *error) {
    const struct command *command = request->command;
    struct file_list files = {0};
    bool is_ready = request_check_traces(request, error) &&
                    (!command->prepare || command->prepare(request, error)) &&
                    request_list_inputs(request, request->traces, &files, error);
    enum exit_status status = is_ready ? run_on(request, &files, error) : EXIT_UNUSABLE;
    file_list_free(&files);
    return status;
}
