#include <limits.h>
#include <stdlib.h>

#include "cli/browser.h"
#include "cli/command.h"
#include "cli/console.h"
#include "questions/ranks/aligned.h"
#include "report/report.h"

// "runs/step.trace.json.gz" gives "step.trace".
static struct text stem_of(const char *path) {
    static const char *const endings[] = {
        "/",       ".gz", ".zst",  ".xz",       ".bz2",        ".tgz",  ".tar",
        ".zip",    ".7z", ".json", ".jsonl",    ".ndjson",     ".weft", ".pftrace",
        ".sqlite", ".db", ".csv",  ".kuitrace", ".mm_profdata"};
    struct text stem = text_of(path);
    for (size_t index = 0; index < COUNT_OF(endings); index++) {
        while (text_ends_with(stem, text_of(endings[index]))) {
            stem.length -= strlen(endings[index]);
        }
    }
    const char *slash = text_find_last(stem, '/');
    stem = slash ? text_between(slash + 1, text_end(stem)) : stem;
    while (stem.length > NAME_MAX - strlen(".html") ||
           (stem.length > 0 && (*text_end(stem) & 0xC0) == 0x80)) {
        stem.length--; // to a whole character
    }
    return stem.length == 0 || stem.bytes[0] == '.' || text_is(stem, "-") ? TEXT("trace") : stem;
}

static bool prepare(struct request *request, struct error *error) {
    request->reading.arguments.keeps_all = true;
    if (!request->values[OPTION_OUTPUT]) {
        buffer_append(&request->default_output, stem_of(request->traces.items[0]));
        buffer_append(&request->default_output, TEXT(".html"));
        request->values[OPTION_OUTPUT] = request->default_output.bytes;
    }
    return !request->values[OPTION_OPEN] || strcmp(request->values[OPTION_OUTPUT], "-") != 0 ||
           error_set(error, "--open needs a file, and -o - writes to standard output.");
}

static void run(const struct job *job) {
    const struct request *request = job->request;
    struct aligned_ranks aligned;
    aligned_ranks_create(&aligned, job->selection->trace, request_gpu_filter(request));
    struct buffer arguments = {0}, note = {0};
    request_repeat_traces(request, &arguments);
    struct interval spared = {larger(job->selection->range.start_ns, 0),
                              smaller(job->selection->range.end_ns, aligned.trace->duration_ns)};
    struct report_options options = {request->framing,
                                     job->jobs,
                                     .ranks = aligned.ranks,
                                     .arguments = arguments.bytes,
                                     .gpu = request_gpu_filter(request),
                                     .max_bytes = request->max_report_bytes,
                                     .spared = job->selection->is_timed ? &spared : NULL,
                                     .note = &note};
    if (report_write(job->terminal.out, aligned.trace, options, job->error) && note.length > 0) {
        console_say(buffer_text(&note));
    }
    buffer_free(&note);
    buffer_free(&arguments);
    aligned_ranks_free(&aligned);
}

// A whole path cannot be taken for an option or a host's name.
static void finish(const struct request *request) {
    char *path =
        request->values[OPTION_OPEN] ? realpath(request->values[OPTION_OUTPUT], NULL) : NULL;
    if (path) {
        browser_open(path);
        free(path);
    }
}

const struct command view_command = {
    .name = "view",
    .purpose = "one offline HTML file",
    .description =
        "Writes a report that opens in any browser, with no server or network: an "
        "overview, a timeline, a flame graph, and each other view that the trace has "
        "evidence for. Without -o, it takes the trace's name, in the current folder, and "
        "replaces only an earlier report. If "
        "it would be too large, totals stay "
        "exact and the timeline gets coarser, except between --since and --until.",
    .options = OPTION_BIT(OPTION_SHORT_NAMES) | OPTION_BIT(OPTION_BUDGET) |
               OPTION_BIT(OPTION_FRAME_SPAN) | COMMON_OPTIONS | OPTION_BIT(OPTION_SOURCE_ROOT) |
               OPTION_BIT(OPTION_MAX_SIZE) | OPTION_BIT(OPTION_OPEN) | OPTION_BIT(OPTION_SINCE) |
               OPTION_BIT(OPTION_UNTIL) | GPU_OPTIONS,
    .compares_ranks = true,
    .prepare = prepare,
    .run = run,
    .finish = finish,
};
