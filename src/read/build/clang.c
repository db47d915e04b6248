// clang's -ftime-trace files: Trace Event JSON, of which each is one unit of a build.
#include "read/reader.h"

static bool recognises(struct text head) {
    static const char *const names[] = {
        "\"Source\"",           "\"ExecuteCompiler\"",     "\"ParseClass\"",
        "\"InstantiateClass\"", "\"InstantiateFunction\"", "\"OptFunction\""};
    if (!text_starts_with(text_trim(head), TEXT("{")) ||
        !text_find(head, TEXT("\"traceEvents\""))) {
        return false;
    }
    // Only a file with nothing to say about its headers or functions has no details.
    bool is_plausible = text_find(head, TEXT("\"detail\"")) || text_find(head, TEXT("\"Total "));
    for (size_t index = 0; index < COUNT_OF(names) && is_plausible; index++) {
        if (text_find(head, text_of(names[index]))) {
            return true;
        }
    }
    return false;
}

static bool read_file(const struct reading *reading) {
    struct read_options options = *reading->options;
    if (options.arguments.keeps_build_details && !options.arguments.key) {
        options.arguments.key = BUILD_DETAIL_ARGUMENT;
    }
    struct reading detailed = *reading;
    detailed.options = &options;
    if (!trace_event_format.read(&detailed)) {
        return false;
    }
    builder_source(reading->builder)->format = clang_format.name;
    builder_source(reading->builder)->is_build_unit = true;
    return true;
}

const struct format clang_format = {
    .name = "clang time trace",
    .recognises = recognises,
    .read = read_file,
    .is_build_unit = true,
};
