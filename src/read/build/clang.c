// clang's -ftime-trace files: Trace Event JSON, of which each is one unit of a build.
#include "read/reader.h"
#include "read/texts.h"

static bool recognises(struct text head) {
    // Only a file with nothing to say about its headers or functions has no details.
    return text_starts_with(text_trim(head), TEXT("{")) && HOLDS_ANY(head, "\"traceEvents\"") &&
           HOLDS_ANY(head, "\"detail\"", "\"Total ") &&
           HOLDS_ANY(head, "\"Source\"", "\"ExecuteCompiler\"", "\"ParseClass\"",
                     "\"InstantiateClass\"", "\"InstantiateFunction\"", "\"OptFunction\"");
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
