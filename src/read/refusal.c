#include "read/refusal.h"

#include "base/array.h"
#include "base/decimal.h"
#include "io/folder.h"
#include "read/formats.h"
#include "read/texts.h"

#define SAMPLED(format, viewer)                                                                    \
    "is a sampled profile (" format "), not a trace of timed events; open it " viewer "."
#define PICTURE(format) "is a " format " picture, not a trace."
#define RAW_TRACY "is a Tracy capture, which weft cannot read; `tracy-csvexport` prints its zones."
#define FIREFOX SAMPLED("Firefox Profiler's Gecko format", "at profiler.firefox.com")
#define SPEEDSCOPE SAMPLED("speedscope's format", "in speedscope")
#define UTF_16 "is UTF-16 text; convert it with `iconv -f UTF-16 -t UTF-8`."

struct signature {
    const char *start;    // of the file
    const char *marks[2]; // that the head must also hold
    const char *predicate;
};

static const struct signature signatures[] = {
    {"\x89PNG", .predicate = PICTURE("PNG")},
    {"\xFF\xD8\xFF", .predicate = PICTURE("JPEG")},
    {"GIF8", .predicate = PICTURE("GIF")},
    {"<", {"<svg"}, "is a picture or a web page, not a trace."},
    {"<", .predicate = "is HTML or XML, not a trace; if it is a report, open it in a browser."},
    {"%PDF", .predicate = "is a PDF document, not a trace."},
    {"\177ELF", .predicate = "is a program or library, not a trace."},
    {"\xFF\xFE", .predicate = UTF_16},
    {"\xFE\xFF", .predicate = UTF_16},
    {"version https://git-lfs", .predicate = "is a Git LFS pointer; fetch it with `git lfs pull`."},
    {"PERFILE2", .predicate = SAMPLED("perf.data", "with `perf report`")},
    {"tlZ\4", .predicate = RAW_TRACY},
    {"tZst", .predicate = RAW_TRACY},
    {"tr\375P", .predicate = RAW_TRACY},
    {"{", {"speedscope.app/file-format-schema"}, SPEEDSCOPE},
    {"{", {"\"profiles\"", "\"startValue\""}, SPEEDSCOPE},
    {"{",
     {"\"candle-graph/", "\"schema\""},
     "is one of candle-graph's derived files, not its trace; give weft trace.jsonl."},
    {"{",
     {"\"rocprofiler-sdk-tool\""},
     "is rocprofv3's own JSON, which weft does not read; record with `--output-format rocpd`."},
    {"{", {"\"meta\"", "\"interval\""}, FIREFOX},
    {"{", {"\"libs\"", "\"breakpadId\""}, FIREFOX},
    {"", {"\"callFrame\""}, SAMPLED("V8's CPU profile", "in Chrome's developer tools")},
    {"{",
     {"\"nodes\"", "\"rf_id\""},
     "is a PyTorch execution trace, which has no times; use the file from `export_chrome_trace`."},
};

static bool has_signature(struct text head, const struct signature *signature) {
    for (size_t index = 0; index < COUNT_OF(signature->marks) && signature->marks[index]; index++) {
        if (!text_find(head, text_of(signature->marks[index]))) {
            return false;
        }
    }
    return text_starts_with(head, text_of(signature->start));
}

// Lines such as "main;work;sort 47".
static bool is_folded_stacks(struct text head) {
    struct text rest = head, line = text_trim(take_until(&rest, '\n'));
    const char *space = text_find_last(line, ' ');
    int64_t weight;
    return space && text_find(head, TEXT(";")) &&
           decimal_parse_integer(text_between(space + 1, text_end(line)), &weight);
}

const char *refusal_identify(const char *name, struct text head) {
    // The same words start a .nsys-rep and the older .qdrep.
    if (text_starts_with(head, TEXT("NVIDIA Tegra Profiler Report"))) {
        return "is an Nsight Systems report, whose format is private; run `nsys export --type "
               "sqlite` on it, and give weft the .sqlite file.";
    }
    if (text_starts_with(head, TEXT("NVR\0"))) {
        return "is an Nsight Compute report, not a trace of timed events; open it with `ncu "
               "--import`.";
    }
    head = text_trim(head);
    if (is_folded_stacks(head)) { // first, because a stack may start with "<module>"
        return SAMPLED("folded stacks", "in speedscope");
    }
    for (size_t index = 0; index < COUNT_OF(signatures); index++) {
        if (has_signature(head, &signatures[index])) {
            return signatures[index].predicate;
        }
    }
    return text_ends_with(text_of(name), TEXT(".att"))
               ? "is a raw AMD thread trace, which only ROCm's decoder can read; install "
                 "rocprof-trace-decoder, and record again with `rocprofv3 --att`."
               : NULL;
}

bool refusal_shows_events(struct text head) {
    const char *phase = text_find(head, TEXT("\"ph\""));
    struct text rest = phase ? text_trim(text_between(phase + 4, text_end(head))) : TEXT("");
    // A phase is a letter in quotes, which the acidity in someone's settings is not.
    bool is_number = rest.length > 1 && text_trim(text_from(rest, 1)).length > 0 &&
                     is_digit(text_trim(text_from(rest, 1)).bytes[0]);
    return HOLDS_ANY(head, "\"traceEvents\"", "\"deviceProperties\"") ||
           (phase && (!is_number || text_find(head, TEXT("\"ts\""))));
}

bool refusal_is_meant_as_trace(const char *name, struct text head, const struct issue_type *loss) {
    struct text base = text_of(path_base_name(name));
    bool is_named_as_trace =
        formats_claim_name(base) && !HOLDS_ANY(base, "config", "settings", "compile_commands");
    if (head.length == 0) {
        return is_named_as_trace;
    }
    if (!starts_as_json(head)) {
        return loss && (loss != &issue_types[ISSUE_MALFORMED_EVENT] || refusal_shows_events(head));
    }
    // Much else starts with a bracket, such as a log. Only a name can vouch for what shows nothing.
    bool is_damaged = loss && loss != &issue_types[ISSUE_MALFORMED_EVENT];
    return refusal_shows_events(head) || (is_damaged && is_named_as_trace) ||
           (text_is(head, "[]") && HOLDS_ANY(base, "trace", "rank", "profil"));
}
