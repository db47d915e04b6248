#include "questions/inputs.h"

#include <unistd.h>

#include "questions/ranks/ranks.h"
#include "read/load.h"
#include "read/weft/run.h"

bool inputs_check(const struct request *request, struct error *error) {
    return request->traces.count > 0 ||
           error_set(error,
                     "%s needs a trace: a file, a folder, an archive, or - for standard input.",
                     request->usage->name);
}

// Ninja's log is the one hidden file of a folder that is worth reading.
static void add_ninja_log(struct file_list *files, const char *folder) {
    const char *path = text_printf("%s/.ninja_log", folder).bytes;
    if (path_is_folder(folder) && access(path, F_OK) == 0) {
        file_list_add(files, path);
        array_last(files->files).is_named = false;
    }
}

bool inputs_list(word_array paths, struct file_list *files, struct error *error) {
    for (size_t index = 0; index < paths.count; index++) {
        size_t count_before = files->files.count;
        file_list_add(files, paths.items[index]);
        add_ninja_log(files, paths.items[index]);
        if (files->files.count == count_before) {
            return error_set(error, "%s holds no usable trace: it is empty.", paths.items[index]);
        }
    }
    for (size_t index = 0; index < paths.count; index++) {
        recording_add_sequels(files, paths.items[index]);
    }
    return true;
}

void inputs_expect(const struct file_list *files) {
    int64_t total_bytes = 0;
    for (size_t index = 0; index < files->files.count; index++) {
        total_bytes += files->files.items[index].size;
    }
    scope_expect_input(total_bytes);
}

// Matching ranks takes the arguments that describe their collectives. Looking for those would slow
// the reading of one large trace, so a lone file is read again if it turns out to hold ranks.
bool inputs_load(const struct request *request, const struct file_list *files, struct trace *trace,
                 struct error *error) {
    struct gpu_filter filter = request_gpu_filter(request);
    struct read_options reading = request->reading;
    bool can_read_again = files->files.count == 1 && files->files.items[0].size > 0 &&
                          strcmp(files->files.items[0].path, "-") != 0;
    reading.arguments.keeps_collectives |= !can_read_again;
    inputs_expect(files);
    if (!load_files(files, &reading, trace, error)) {
        return false;
    }
    if (!reading.arguments.keeps_collectives && !reading.arguments.keeps_all &&
        trace->sources.count > 1 && ranks_may_be_in(trace, &filter)) {
        trace_free(trace);
        reading.arguments.keeps_collectives = true;
        inputs_expect(files);
        if (!load_files(files, &reading, trace, error)) {
            return false;
        }
    }
    ranks_align_clocks(trace, filter, request->compares_ranks);
    gpu_filter_mark_trace(&filter, trace);
    *error = (struct error){0}; // a file that was passed over may have left a message
    if (request->shortens_names) {
        trace_shorten_names(trace);
    }
    return true;
}

bool inputs_read(const struct request *request, struct trace *trace, struct error *error) {
    struct file_list files = {0};
    bool is_read =
        inputs_list(request->traces, &files, error) && inputs_load(request, &files, trace, error);
    file_list_free(&files);
    return is_read;
}

// Holds everything of a request that reading depends on.
static struct buffer describe_reading(const struct request *request) {
    const struct read_options *reading = &request->reading;
    const struct argument_choice *arguments = &reading->arguments;
    struct buffer words = {0};
    buffer_printf(&words, "%d%d%d%d%d%d%d%d%d%d", arguments->keeps_all,
                  arguments->keeps_build_details, arguments->keeps_collectives,
                  arguments->keeps_waits, arguments->keeps_operators, arguments->keeps_secrets,
                  reading->keeps_gpu_events, request->shortens_names, request->compares_ranks,
                  request_has(request, "launched-only"));
    const char *texts[] = {arguments->key, reading->source_root};
    const word_array lists[] = {{.items = texts, .count = COUNT_OF(texts)},
                                request->traces,
                                request_all_texts(request, "comm")};
    for (const word_array *list = lists; list < lists + COUNT_OF(lists); list++) {
        buffer_printf(&words, " %zu ", list->count);
        for (size_t index = 0; index < list->count; index++) {
            buffer_append(&words, text_of(list->items[index] ? list->items[index] : ""));
            buffer_append_byte(&words, '\0');
        }
    }
    return words;
}

bool inputs_are_read_alike(const struct request *left, const struct request *right) {
    struct buffer one = describe_reading(left), other = describe_reading(right);
    return text_equal(buffer_text(&one), buffer_text(&other));
}
