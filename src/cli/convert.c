#include <strings.h>
#include <unistd.h>

#include "base/units.h"
#include "cli/command.h"
#include "cli/console.h"
#include "export/export.h"
#include "io/compress.h"
#include "questions/common/selection.h"
#include "questions/inputs.h"

// In the order of the choices of --to. If a name has two of these endings, the later one wins.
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

static struct text output_name(const struct request *request) {
    return text_of(request_has(request, "output") ? request_text(request, "output") : "-");
}

// By --to, or else by the output's name. NULL if neither says.
static const struct target *choose_target(const struct request *request) {
    if (request_has(request, "to")) {
        return &targets[request_choice(request, "to")];
    }
    struct text path = output_name(request);
    const struct target *chosen = NULL;
    take_compression(&path);
    for (const struct target *target = targets; target < targets + COUNT_OF(targets); target++) {
        struct text rest = path;
        if (take_ending(&rest, target->endings[0]) || take_ending(&rest, target->endings[1])) {
            chosen = target;
        }
    }
    return chosen;
}

static bool prepare(struct request *request, struct error *error) {
    const struct target *target = choose_target(request);
    if (!target) {
        return error_set(error,
                         "convert needs a format: give --to, or -o with a name that ends in .json, "
                         ".pftrace, .speedscope.json, .firefox.json, .folded or .weft.");
    }
    if (text_is(output_name(request), "-") && target->is_binary && isatty(STDOUT_FILENO)) {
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

static bool convert(const struct request *request, const struct selection *selection, FILE *file,
                    struct error *error) {
    const struct target *target = choose_target(request);
    const struct trace *whole = selection->trace;
    bool is_cut = selection->is_timed || selection->filter.thread || selection->filter.match;
    if (is_cut && whole->waves.dispatches.count > 0) {
        return error_set(error,
                         "a thread trace counts cycles, and cannot be cut by these filters.");
    }
    struct trace excerpt = {0};
    struct buffer notes = {0};
    if (is_cut) {
        excerpt = excerpt_create(selection);
        buffer_printf(&notes, "kept %s of %s spans; the cut starts %s into the trace.\n",
                      units_count(excerpt.spans.count).text, units_count(whole->spans.count).text,
                      trace_spell_time(whole, excerpt.origin_ns - whole->origin_ns).text);
    }
    const struct trace *kept = is_cut ? &excerpt : whole;
    if (!check_contents(target, kept, is_cut, error) || !check_depth(target, kept, error)) {
        return false;
    }
    struct text path = output_name(request);
    struct compressed_file compressed = compress_begin(file, take_compression(&path));
    struct export_account account =
        target->write(kept, (struct export_target){.file = compressed.file,
                                                   .jobs = request->jobs,
                                                   .exporter = "weft@" WEFT_VERSION});
    compress_end(compressed);
    export_account_describe(&account, target->title, &notes);
    if (fflush(file) == 0 && !ferror(file)) {
        say_lines(buffer_text(&notes));
    }
    return true;
}

static int run(struct request *request, struct error *error) {
    bool is_ready = inputs_check(request, error) && prepare(request, error);
    return is_ready ? (int)command_write_trace(request, NULL, convert, error) : EXIT_UNUSABLE;
}

const struct command convert_command = {
    .usage =
        {
            .name = "convert",
            .purpose = "export, cut and merge",
            .description =
                "Writes the traces as one, for another viewer or as a .weft file, and says what "
                "the format could not hold. The format follows the name given to -o: .json, "
                ".pftrace, .speedscope.json, .firefox.json, .folded or .weft, and then .gz or "
                ".zst to compress it. Filters keep whole spans, and kernels with their launches.",
            .options = OPTIONS(
                FILTER_OPTIONS,
                CHOICE_OPTION("to", "FORMAT", "what to write, if not what the file's name says",
                              "chrome", "perfetto", "speedscope", "firefox", "folded", "weft"),
                PROGRAM_OPTIONS),
        },
    .run = run,
};
