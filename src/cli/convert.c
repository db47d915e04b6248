#include <strings.h>
#include <unistd.h>

#include "base/units.h"
#include "cli/command.h"
#include "cli/console.h"
#include "export/columns_file.h"
#include "export/export.h"
#include "io/compress.h"
#include "questions/common/excerpt.h"

static struct export_account export_columns(const struct trace *trace,
                                            struct export_target target) {
    columns_file_write(target.file, trace, target.jobs);
    return (struct export_account){0};
}

// In the order of the choices of --to. Of two endings that fit, the later is the longer.
static const struct target {
    const char *title, *endings[2];
    exporter *write;
    bool has_only_spans, is_binary;
} targets[] = {
    {"Chrome JSON", {".json"}, export_chrome},
    {"Perfetto's format", {".pftrace", ".perfetto-trace"}, export_perfetto, .is_binary = true},
    {"speedscope", {".speedscope.json"}, export_speedscope, .has_only_spans = true},
    {"a Firefox profile", {".firefox.json"}, export_firefox},
    {"the folded format", {".folded"}, export_folded, .has_only_spans = true},
    {"a .weft file", {".weft"}, export_columns, .is_binary = true},
};

static bool take_ending(struct text *path, const char *ending) {
    size_t length = ending ? strlen(ending) : SIZE_MAX;
    bool has_ending =
        length <= path->length && strncasecmp(text_end(*path) - length, ending, length) == 0;
    path->length -= has_ending ? length : 0;
    return has_ending;
}

static enum compression take_compression(struct text *path) {
    return take_ending(path, ".gz")    ? COMPRESSION_GZIP
           : take_ending(path, ".zst") ? COMPRESSION_ZSTD
                                       : COMPRESSION_NONE;
}

static bool choose_by_ending(struct request *request, struct text path) {
    bool is_found = false;
    take_compression(&path);
    for (unsigned index = 0; index < COUNT_OF(targets); index++) {
        struct text rest = path;
        if (take_ending(&rest, targets[index].endings[0]) ||
            take_ending(&rest, targets[index].endings[1])) {
            request->choices[OPTION_TO] = index;
            is_found = true;
        }
    }
    return is_found;
}

static bool prepare(struct request *request, struct error *error) {
    const char *output = request->values[OPTION_OUTPUT];
    bool is_piped = !output || strcmp(output, "-") == 0;
    if (!request->values[OPTION_TO] && (is_piped || !choose_by_ending(request, text_of(output)))) {
        return error_set(error,
                         "convert needs a format: give --to, or -o with a name that ends in .json, "
                         ".pftrace, .speedscope.json, .firefox.json, .folded or .weft.");
    }
    const struct target *target = &targets[request->choices[OPTION_TO]];
    if (is_piped && target->is_binary && isatty(STDOUT_FILENO)) {
        return error_set(error, "%s is binary; name a file with -o.", target->title);
    }
    request->reading.arguments.keeps_all = !target->has_only_spans;
    request->reading.keeps_gpu_events = target->write == export_columns;
    return true;
}

static bool check_contents(const struct target *target, const struct trace *trace, bool is_cut,
                           struct error *error) {
    bool has_events = trace->tracks.count > 0 || trace->counters.count > 0;
    if (target->has_only_spans ? trace->spans.count > 0 : has_events) {
        return true;
    }
    if (is_cut) {
        return error_set(error, "no %s passes the filters, so nothing was written.",
                         has_events ? "span" : "event");
    }
    return target->write == export_columns ||
           error_set(error,
                     "%s can hold nothing of this trace, which has no %s; convert it to .weft.",
                     target->title, has_events ? "spans" : "timeline");
}

static bool check_depth(const struct target *target, const struct trace *trace,
                        struct error *error) {
    return target->write != export_folded || trace_count_levels(trace) <= FOLDED_MAX_LEVELS ||
           error_set(error,
                     "spans nest over the limit of %s levels for the folded format, which repeats "
                     "the whole stack on each line; convert to speedscope instead.",
                     units_count(FOLDED_MAX_LEVELS).text);
}

static void say_lines(struct text lines) {
    for (const char *end; (end = memchr(lines.bytes, '\n', lines.length));) {
        console_say(text_between(lines.bytes, end));
        lines = text_between(end + 1, text_end(lines));
    }
}

static void write_trace(const struct job *job, const struct target *target,
                        const struct trace *trace, struct buffer *notes) {
    const char *output = job->request->values[OPTION_OUTPUT];
    struct text path = text_of(output ? output : "");
    FILE *file = compress_begin(job->file, take_compression(&path));
    struct export_account account =
        target->write(trace, (struct export_target){file, job->jobs, "weft@" WEFT_VERSION});
    compress_end(file, job->file);
    export_account_describe(&account, target->title, notes);
    if (fflush(job->file) == 0 && !ferror(job->file)) {
        say_lines(buffer_text(notes));
    }
}

static void run(const struct job *job) {
    const struct target *target = &targets[job->request->choices[OPTION_TO]];
    const struct selection *selection = job->selection;
    const struct trace *whole = selection->trace;
    bool is_cut = selection->is_timed || selection->filter.thread || selection->filter.match;
    if (is_cut && whole->waves.dispatches.count > 0) {
        error_set(job->error, "a thread trace counts cycles, and cannot be cut by these filters.");
        return;
    }
    struct trace excerpt = {0};
    struct buffer notes = {0};
    if (is_cut) {
        excerpt = excerpt_create(selection);
        buffer_printf(&notes, "kept %s of %s spans; the cut starts %s into the trace.\n",
                      units_count(excerpt.spans.count).text, units_count(whole->spans.count).text,
                      units_exact_time(excerpt.origin_ns - whole->origin_ns).text);
    }
    const struct trace *kept = is_cut ? &excerpt : whole;
    if (check_contents(target, kept, is_cut, job->error) && check_depth(target, kept, job->error)) {
        write_trace(job, target, kept, &notes);
    }
    buffer_free(&notes);
    trace_free(&excerpt);
}

const struct command convert_command = {
    .name = "convert",
    .purpose = "export, cut and merge",
    .description =
        "Writes the traces as one, for another viewer or as a .weft file, and says what "
        "the format could not hold. The format follows the name given to -o: .json, "
        ".pftrace, .speedscope.json, .firefox.json, .folded or .weft, and then .gz or "
        ".zst to compress it. Filters keep whole spans, and kernels with their launches.",
    .options = OPTION_BIT(OPTION_TO) | FILTER_OPTIONS | COMMON_OPTIONS,
    .choices = {[OPTION_TO] =
                    CHOICES("chrome", "perfetto", "speedscope", "firefox", "folded", "weft")},
    .prepare = prepare,
    .run = run,
};
