// Where a command's result goes, and the exit status that follows it.
#include <sys/stat.h>

#include "cli/command.h"
#include "cli/console.h"
#include "questions/inputs.h"

// Any page starts with a doctype, so it takes the policy and the title to tell one of weft's.
static bool is_earlier_report(const char *path) {
    char bytes[4096];
    struct text start = {bytes, path_read_start(path, bytes, sizeof bytes)};
    return text_starts_with(start, TEXT("<!doctype html>\n<html lang=\"en\">\n<head>\n"
                                        "<meta charset=\"utf-8\">\n"
                                        "<meta http-equiv=\"Content-Security-Policy\"")) &&
           text_find(start, TEXT(">\n<title>weft report</title>\n<link rel=\"icon\""));
}

// An earlier report in a folder of traces is not an input.
static bool is_input(const struct request *request, const char *path) {
    struct file_list files = {0};
    inputs_list(request->traces, &files, &(struct error){0});
    bool is_found = false;
    for (size_t index = 0; index < files.files.count && !is_found; index++) {
        const struct file_entry *file = &files.files.items[index];
        is_found = path_is_same_file(file->path, path) &&
                   (file->is_named || !is_earlier_report(file->path));
    }
    file_list_free(&files);
    return is_found;
}

bool command_open_output(const struct request *request, const char *chosen_path,
                         struct output *output, struct error *error) {
    const char *given_path = request_text(request, "output");
    const char *path = given_path ? given_path : chosen_path;
    struct stat status;
    bool exists = path && strcmp(path, "-") != 0 && lstat(path, &status) == 0;
    if (exists && is_input(request, path)) {
        return error_set(error, "%s is an input; choose another name with -o.", path);
    }
    // The user did not choose this name, so only an earlier report may be overwritten.
    if (exists && !given_path && !is_earlier_report(path)) {
        return error_set(error, "%s exists and is not a weft report; choose a name with -o.", path);
    }
    return output_open(output, path, error);
}

enum exit_status command_write_trace(const struct request *request, const char *chosen_path,
                                     trace_writer *write, struct error *error) {
    struct output output;
    if (!command_open_output(request, chosen_path, &output, error)) {
        return EXIT_UNUSABLE;
    }
    struct trace trace = {0};
    struct selection selection;
    bool is_read = inputs_read(request, &trace, error);
    progress_end();
    if (!is_read || !selection_create(&selection, &trace, request->filter, error) ||
        !write(request, &selection, output.file, error)) {
        output_discard(&output);
        return EXIT_UNUSABLE;
    }
    if (!output_close(&output, error)) {
        return EXIT_UNUSABLE;
    }
    if (chosen_path && !request_has(request, "output")) {
        console_say(text_printf("wrote %s", chosen_path));
    }
    return command_judge(request, verdict_complete((struct weft_verdict){0}, &trace.health, false));
}

enum exit_status command_judge(const struct request *request, struct weft_verdict verdict) {
    const char *strictness = request_text(request, "strict");
    bool is_too_damaged = strictness && (strictness[0] ? verdict.has_issues : verdict.has_loss);
    bool is_stopping = verdict.gate == WEFT_GATE_FAILED || verdict.gate == WEFT_GATE_UNDECIDED;
    // A log must show why a job failed, even if the result went to a file.
    const char *note =
        is_stopping && request_has(request, "output") ? verdict.conclusion : verdict.note;
    if (note[0] && !(is_too_damaged && strcmp(note, verdict.health) == 0)) {
        console_say(text_of(note));
    }
    if (is_too_damaged) {
        console_say(text_printf("--strict: %s", verdict.health));
    }
    if (is_too_damaged || verdict.gate == WEFT_GATE_FAILED) {
        return EXIT_CHECK_FAILED;
    }
    return verdict.gate == WEFT_GATE_UNDECIDED ? EXIT_UNDECIDED : EXIT_DONE;
}

enum exit_status command_fail(struct weft_error failure, struct error *error) {
    error_set(error, "%s",
              failure.status == WEFT_MEMORY_LIMIT ? "this needs more memory than --max-memory "
                                                    "allows; raise it, or read fewer files at once."
                                                  : failure.message);
    return EXIT_UNUSABLE;
}
