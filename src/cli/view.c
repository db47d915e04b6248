#include <limits.h>
#include <stdlib.h>

#include "cli/browser.h"
#include "cli/command.h"
#include "cli/console.h"
#include "questions/inputs.h"
#include "questions/ranks/ranks.h"
#include "read/formats.h"
#include "report/report.h"

// "runs/step.trace.json.gz" gives "step.trace".
static struct text stem_of(const char *path) {
    static const char *const endings[] = {"/",    ".gz",  ".zst", ".xz", ".bz2",
                                          ".tgz", ".tar", ".zip", ".7z"};
    struct text stem = text_of(path);
    for (size_t index = 0; index < COUNT_OF(endings); index++) {
        while (text_ends_with(stem, text_of(endings[index]))) {
            stem.length -= strlen(endings[index]);
        }
    }
    stem = formats_strip_endings(stem);
    const char *slash = text_find_last(stem, '/');
    stem = slash ? text_between(slash + 1, text_end(stem)) : stem;
    while (stem.length > NAME_MAX - strlen(".html") ||
           (stem.length > 0 && (*text_end(stem) & 0xC0) == 0x80)) {
        stem.length--; // to a whole character
    }
    return stem.length == 0 || stem.bytes[0] == '.' || text_is(stem, "-") ? TEXT("trace") : stem;
}

static bool write_page(const struct request *request, const struct selection *selection, FILE *file,
                       struct error *error) {
    struct report_options options = report_options_of(request);
    struct buffer page = {0}, note = {0};
    struct interval spared = {.start_ns = larger(selection->range.start_ns, 0),
                              .end_ns =
                                  smaller(selection->range.end_ns, selection->trace->duration_ns)};
    options.ranks = ranks_of_trace(selection->trace, options.gpu);
    options.spared = selection->is_timed ? &spared : NULL;
    options.note = &note;
    if (!report_write(&page, selection->trace, options, error)) {
        return false;
    }
    if (note.length > 0) {
        console_say(buffer_text(&note));
    }
    fwrite(page.bytes, 1, page.length, file);
    return true;
}

static int run(struct request *request, struct error *error) {
    if (!inputs_check(request, error)) {
        return EXIT_UNUSABLE;
    }
    struct text stem = stem_of(request->traces.items[0]);
    struct text chosen = text_printf("%.*s.html", (int)stem.length, stem.bytes);
    const char *path =
        request_has(request, "output") ? request_text(request, "output") : chosen.bytes;
    if (request_has(request, "open") && strcmp(path, "-") == 0) {
        error_set(error, "--open needs a file, and -o - writes to standard output.");
        return EXIT_UNUSABLE;
    }
    request->reading.arguments.keeps_all = request->compares_ranks = true;
    enum exit_status status = command_write_trace(request, chosen.bytes, write_page, error);
    // A whole path cannot be taken for an option or a host's name.
    char whole_path[PATH_MAX];
    if (status != EXIT_UNUSABLE && request_has(request, "open") && realpath(path, whole_path)) {
        browser_open(whole_path);
    }
    return (int)status;
}

const struct command view_command = {
    .usage =
        {
            .name = "view",
            .purpose = "one offline HTML file",
            .description =
                "Writes a report that opens in any browser, with no server or network: an "
                "overview, a timeline, a flame graph, and each other view that the trace has "
                "evidence for. Without -o, it takes the trace's name, in the current folder, and "
                "replaces only an earlier report. If it would be too large, totals stay "
                "exact and the timeline gets coarser, except between --since and --until.",
            .options = OPTIONS(RANGE_OPTIONS, GPU_OPTIONS, SOURCE_ROOT_OPTION, SHORT_NAMES_OPTION,
                               BUDGET_OPTION, FRAME_SPAN_OPTION, MAX_SIZE_OPTION, OPEN_OPTION,
                               PROGRAM_OPTIONS),
        },
    .run = run,
};
