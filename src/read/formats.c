#include "read/formats.h"

#include "io/folder.h"
#include "read/texts.h"

#define LIST_FORMAT(name) &name##_format,
const struct format *const formats[] = {EACH_FORMAT(LIST_FORMAT)};
const size_t format_count = COUNT_OF(formats);

static const struct format unknown_format = {
    .remedies[EVIDENCE_DEVICE_TIME] =
        "Turn on GPU tracing in the profiler that wrote it, or use weft record --cuda.",
};

const struct format *format_find(struct text head, bool is_named) {
    for (size_t index = 0; index < format_count; index++) {
        const struct format *format = formats[index];
        if (format->recognises && (is_named || !format->is_long_shot) && format->recognises(head)) {
            return format;
        }
    }
    return NULL;
}

const struct format *format_of(const struct source *source) {
    for (size_t index = 0; index < format_count; index++) {
        if (formats[index]->name && strcmp(formats[index]->name, source->format) == 0) {
            return formats[index];
        }
    }
    return &unknown_format;
}

// A library that the program itself calls is preferred to a profiler that watched from outside.
const struct format *format_of_recorder(const struct trace *trace) {
    const struct format *recorder = NULL;
    for (size_t index = 0; index < trace->sources.count; index++) {
        const struct format *format = format_of(&trace->sources.items[index]);
        if (format->how_to_promise) {
            return format;
        }
        recorder = format->name && format->remedies[EVIDENCE_DEVICE_TIME] ? format : recorder;
    }
    // A file that was cut or converted may have lost PyTorch's members, but not its operators.
    for (size_t index = 0; index < trace->labels.count && !recorder; index++) {
        recorder = trace->labels.items[index].kind == SPAN_OPERATOR ? &pytorch_format : NULL;
    }
    return recorder ? recorder : &unknown_format;
}

const char *format_remedy(const struct format *format, enum evidence kind) {
    return (format->remedies[kind] ? format : &recording_format)->remedies[kind];
}

static bool has_ending(struct text name, bool needs_pid) {
    for (size_t index = 0; index < format_count; index++) {
        if ((formats[index]->appends_pid || !needs_pid) &&
            matches_any(name, text_holds, formats[index]->endings)) {
            return true;
        }
    }
    return false;
}

bool formats_claim_name(struct text name) {
    return has_ending(name, false);
}

bool formats_name_holds_pid(struct text name) {
    return has_ending(name, true);
}

bool formats_start_output_name(struct text text) {
    size_t index = 0;
    while (index < format_count &&
           !matches_any(text, text_starts_with, formats[index]->output_names)) {
        index++;
    }
    return index < format_count;
}

static struct text strip(struct text name, const char *ending) {
    while (ending && text_ends_with(name, text_of(ending))) {
        name.length -= strlen(ending);
    }
    return name;
}

static struct text strip_format(struct text name, const struct format *format) {
    for (size_t index = 0; format->endings[index]; index++) {
        name = strip(name, format->endings[index]);
    }
    return strip(name, format->common_ending);
}

// A conversion may add its ending to the original's, so those two go first.
struct text formats_strip_endings(struct text name) {
    name = strip_format(strip_format(name, &trace_event_format), &recording_format);
    for (size_t index = 0; index < format_count; index++) {
        if (formats[index] != &trace_event_format) {
            name = strip_format(name, formats[index]);
        }
    }
    return name;
}

struct text formats_stem(const char *path) {
    struct text name = text_of(path_base_name(path));
    return formats_strip_endings(strip(strip(strip(strip(name, ".gz"), ".zst"), ".xz"), ".bz2"));
}

static const struct issue_type *find_code(const struct issue_type *types, size_t count,
                                          struct text code) {
    for (size_t index = 0; index < count; index++) {
        if (text_is(code, types[index].code)) {
            return &types[index];
        }
    }
    return NULL;
}

const struct issue_type *formats_find_issue_type(struct text code) {
    const struct issue_type *type = find_code(issue_types, ISSUE_COUNT, code);
    for (size_t index = 0; index < format_count && !type; index++) {
        type = find_code(formats[index]->issue_types, formats[index]->issue_type_count, code);
    }
    return type;
}
