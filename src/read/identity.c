#include "read/identity.h"

#include <xxhash.h>

#include "base/decimal.h"
#include "io/folder.h"

enum {
    // Evenly spaced, so that the cost does not grow with the trace.
    MOST_SAMPLES_OF_TRACK = 2048,
    // No two runs agree to the nanosecond in this many events.
    UNMISTAKABLE_EVENT_COUNT = 1000,
};

// What is summed over a source's tracks does not depend on their order.
struct outline {
    uint64_t events; // their names and durations, and their times from their track's start
    uint64_t ids;    // of its processes and threads
    int64_t event_count;
    int64_t first_ns, last_ns;
    int64_t first_kernel_ns, last_kernel_ns;
};

#define HASH(...) XXH3_64bits((uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}))

static uint64_t hash_text(struct text text) {
    return XXH3_64bits(text.bytes, text.length);
}

static uint64_t hash_label(const struct trace *trace, uint32_t label) {
    return hash_text(trace_text(trace, trace->labels.items[label].name));
}

static uint32_t stride_of(uint32_t count) {
    return count / MOST_SAMPLES_OF_TRACK + 1;
}

static void outline_kernels(const struct trace *trace, const struct track *track,
                            struct outline *outline) {
    uint32_t first = track->first_span, end = first + track->span_count;
    while (first < end && trace_span_label(trace, first)->kind != SPAN_KERNEL) {
        first++;
    }
    while (first < end && trace_span_label(trace, end - 1)->kind != SPAN_KERNEL) {
        end--;
    }
    if (first < end) {
        outline->first_kernel_ns = smaller(outline->first_kernel_ns, trace->spans.start_ns[first]);
        outline->last_kernel_ns =
            larger(outline->last_kernel_ns, trace_span_end_ns(trace, end - 1));
    }
}

static void outline_track(const struct trace *trace, const struct track *track,
                          struct outline *outline) {
    const struct spans *spans = &trace->spans;
    const struct process *process = &trace->processes.items[track->process];
    outline->ids +=
        HASH(hash_text(trace_text(trace, process->id)), hash_text(trace_text(trace, track->id)));
    outline->event_count += (int64_t)track->span_count + track->instant_count;
    for (size_t at = 0; at < track->span_count; at += stride_of(track->span_count)) {
        size_t span = track->first_span + at;
        outline->events +=
            HASH(hash_label(trace, spans->label[span]), (uint64_t)spans->duration_ns[span],
                 (uint64_t)(spans->start_ns[span] - spans->start_ns[track->first_span]));
    }
    for (size_t at = 0; at < track->instant_count; at += stride_of(track->instant_count)) {
        const struct instant *first = &trace->instants.items[track->first_instant];
        outline->events += HASH(hash_label(trace, first[at].label),
                                (uint64_t)(first[at].time_ns - first->time_ns));
    }
    if (process->side == SIDE_DEVICE) {
        outline_kernels(trace, track, outline);
    }
    if (track->span_count == 0 || process->has_own_clock) {
        return;
    }
    outline->first_ns = smaller(outline->first_ns, spans->start_ns[track->first_span]);
    for (uint32_t span = track->first_span + track->span_count - 1; span != NO_INDEX;
         span = spans->parent[span]) {
        outline->last_ns = larger(outline->last_ns, trace_span_end_ns(trace, span));
    }
}

static struct outline *outline_sources(const struct trace *trace) {
    struct outline *outlines = memory_allocate(trace->sources.count + 1, sizeof *outlines);
    for (size_t source = 0; source < trace->sources.count; source++) {
        outlines[source].first_ns = outlines[source].first_kernel_ns = INT64_MAX;
    }
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        outline_track(trace, &trace->tracks.items[track],
                      &outlines[trace_track_process(trace, track)->source]);
    }
    for (size_t index = 0; index < trace->counters.count; index++) {
        const struct counter *counter = &trace->counters.items[index];
        const struct sample *first = &trace->samples.items[counter->first_sample];
        struct outline *outline = &outlines[trace->processes.items[counter->process].source];
        for (size_t at = 0; at < counter->sample_count; at += stride_of(counter->sample_count)) {
            outline->events += HASH(XXH3_64bits(&first[at].value, sizeof first->value),
                                    (uint64_t)(first[at].time_ns - first->time_ns));
        }
    }
    return outlines;
}

// The N of "rank-N", or UNKNOWN.
static int64_t rank_in_name(struct text name) {
    const char *word = text_find(name, TEXT("rank"));
    const char *start = word ? word + strlen("rank") : text_end(name);
    start += start < text_end(name) && (*start == '-' || *start == '_');
    const char *end = start;
    while (end < text_end(name) && is_digit(*end)) {
        end++;
    }
    int64_t rank;
    return decimal_parse_integer(text_between(start, end), &rank) ? rank : UNKNOWN;
}

// That of the file's name, or else of its folder's.
static int64_t rank_in_path(const char *path) {
    struct text folder = text_between(path, path_base_name(path));
    folder.length -= folder.length > 0;
    const char *slash = text_find_last(folder, '/');
    int64_t rank = rank_in_name(path_stem(path));
    return rank != UNKNOWN ? rank
                           : rank_in_name(slash ? text_between(slash, text_end(folder)) : folder);
}

// A source, with what its keys are made from.
struct subject {
    const struct source *source;
    const struct origin_file *file;
    struct outline outline;
    const char *path; // that it was first read from, which a conversion remembers
    uint64_t folder;  // of the file
    struct text stem; // of the file's name
    struct run_identity identity;
};

static void add_key(struct run_keys *keys, uint64_t key) {
    size_t index = 0;
    while (keys->items[index]) {
        index++;
    }
    keys->items[index] = key;
}

static void share_key(struct subject *subject, uint64_t key) {
    add_key(&subject->identity.offers, key);
    add_key(&subject->identity.needs, key);
}

static bool is_format(const struct subject *subject, const char *format) {
    return strcmp(subject->source->format, format) == 0;
}

static void add_content_keys(struct subject *subject) {
    const struct source *source = subject->source;
    const struct outline *outline = &subject->outline;
    struct text first_stem = path_stem(subject->path);
    uint64_t events = HASH(outline->events, (uint64_t)outline->event_count);
    // A unit of a build is known by its name, and so is a file that has nothing else to go by.
    // Its folder counts too if it has no date, or has the name that all logs have.
    struct text name = is_dated(&subject->identity) && subject->identity.part != RUN_PART_BUILD_LOG
                           ? first_stem
                           : text_between(subject->path, text_end(first_stem));
    bool is_known_by_name = source->is_build_unit || outline->events == 0;
    uint64_t copy =
        HASH(events, (uint64_t)source->rank, outline->ids, (uint64_t)source->bytes,
             (uint64_t)subject->identity.first_ns, is_known_by_name ? hash_text(name) : 0);
    // An export has other ids, another size and another zero.
    if (outline->event_count >= UNMISTAKABLE_EVENT_COUNT && !is_known_by_name) {
        copy = HASH(events, (uint64_t)source->rank);
    }
    // Files that are named for different ranks are believed, however alike they are.
    int64_t named_rank = source->rank == UNKNOWN ? rank_in_path(subject->path) : UNKNOWN;
    share_key(subject, HASH(copy, (uint64_t)named_rank));
    if (named_rank != UNKNOWN) {
        add_key(&subject->identity.offers, HASH(copy, (uint64_t)UNKNOWN));
    }
    share_key(subject, HASH(events, subject->folder, hash_text(subject->stem)));
    if (subject->file->node) {
        share_key(subject, HASH(events, subject->file->node));
    }
}

// A conversion may be a cut, and so have other events than its original.
static void add_conversion_keys(struct subject *subject) {
    struct run_identity *identity = &subject->identity;
    uint64_t original =
        HASH(subject->folder, hash_text(path_stem(subject->path)), identity->format);
    uint64_t key = HASH(original, (uint64_t)subject->source->bytes);
    add_key(identity->is_converted ? &identity->needs : &identity->offers, key);
    *(identity->is_converted ? &identity->follows : &identity->name) = original;
}

// "run" for "run_cuda_api_sum" and "run_results", as the profilers name what they write.
static struct text session_stem(struct text stem) {
    static const char *const endings[] = {"cuda_", "nvtx_", "osrt_", "kernel_trace", "results"};
    for (size_t length = stem.length; length-- > 1;) {
        for (size_t index = 0; index < COUNT_OF(endings); index++) {
            if (strchr("._", stem.bytes[length - 1]) &&
                text_starts_with(text_from(stem, length), text_of(endings[index]))) {
                return (struct text){stem.bytes, length - 1};
            }
        }
    }
    return stem;
}

// A report is its database's if they have the same kernels, or if it lists none, the same name.
static void add_report_keys(struct subject *subject) {
    struct run_identity *identity = &subject->identity;
    const struct outline *outline = &subject->outline;
    bool has_kernels = outline->first_kernel_ns != INT64_MAX;
    // A report has a clock of its own, so only lengths can be compared.
    uint64_t kernels = HASH((uint64_t)outline->last_kernel_ns - (uint64_t)outline->first_kernel_ns);
    bool is_nsight = is_format(subject, NSIGHT_EXPORT_FORMAT);
    struct text stem = is_nsight ? subject->stem : session_stem(subject->stem);
    uint64_t session = HASH(subject->folder, hash_text(stem));
    if (is_nsight || is_format(subject, ROCPD_FORMAT)) {
        add_key(&identity->offers, session);
        add_key(&identity->offers, has_kernels ? kernels : 0);
        identity->session = session;
    } else if (is_format(subject, NSIGHT_REPORT_FORMAT) || is_format(subject, ROCPROF_CSV_FORMAT)) {
        add_key(&identity->needs, has_kernels ? kernels : session);
        identity->session = has_kernels ? session : 0;
    }
}

// The children of run.weft write run.PID.weft.
static void name_recording(struct subject *subject) {
    const char *dot = text_find_last(subject->stem, '.');
    uint64_t pid;
    if (dot && decimal_parse_unsigned(text_between(dot + 1, text_end(subject->stem)), &pid)) {
        subject->identity.follows =
            HASH(subject->folder, hash_text(text_between(subject->stem.bytes, dot)),
                 subject->identity.format);
    }
}

// rustc names a profile CRATE-PID, so that it never replaces that of an earlier build.
static uint64_t name_unit(const struct subject *subject) {
    struct text stem = path_stem(subject->path);
    const char *dash = text_find_last(stem, '-');
    uint64_t pid;
    bool is_crate = text_find(text_of(subject->path), TEXT(".mm_profdata")) && dash &&
                    decimal_parse_unsigned(text_between(dash + 1, text_end(stem)), &pid) &&
                    !text_starts_with(stem, TEXT("build_script_"));
    return is_crate ? hash_text(text_between(stem.bytes, dash)) : 0;
}

static enum run_part find_part(const struct subject *subject) {
    if (subject->source->is_build_unit) {
        return is_format(subject, "Ninja log") ? RUN_PART_BUILD_LOG : RUN_PART_BUILD_UNIT;
    }
    bool is_session = is_format(subject, "PyTorch trace") || is_format(subject, RECORDING_FORMAT) ||
                      is_format(subject, NSIGHT_EXPORT_FORMAT) || is_format(subject, ROCPD_FORMAT);
    return is_session ? RUN_PART_SESSION : RUN_PART_OTHER;
}

static struct run_identity identify(const struct trace *trace, const struct origin_file *file,
                                    const struct source *source, struct outline outline) {
    struct subject subject = {
        .source = source,
        .file = file,
        .outline = outline,
        .path = trace_text(trace, source->path).bytes,
        .folder = hash_text(text_between(file->name, path_base_name(file->name))),
        .stem = path_stem(file->name),
    };
    bool has_times = outline.first_ns != INT64_MAX;
    subject.identity = (struct run_identity){
        .part = find_part(&subject),
        .is_merged = file->source_count > 1,
        .is_converted = file->is_converted,
        .first_ns = has_times ? add_saturating(outline.first_ns, trace->origin_ns) : UNKNOWN,
        .last_ns = has_times ? add_saturating(outline.last_ns, trace->origin_ns) : UNKNOWN,
        .rank = source->rank,
        .world_size = source->world_size,
        .format = hash_text(text_of(source->format)),
        .recording = file->recording,
        .ring = file->started_ns ? HASH(file->process, (uint64_t)file->started_ns) : 0,
        .is_named_for_rank = rank_in_path(file->name) != UNKNOWN,
        .unit = name_unit(&subject),
    };
    subject.identity.started_ns = file->started_ns
                                      ? smaller(file->started_ns, subject.identity.first_ns)
                                      : subject.identity.first_ns;
    add_content_keys(&subject);
    add_conversion_keys(&subject);
    add_report_keys(&subject);
    if (is_format(&subject, RECORDING_FORMAT) && !file->is_converted) {
        name_recording(&subject);
    }
    return subject.identity;
}

identity_array identify_sources(const struct trace *trace, const struct origin_file *files,
                                size_t count) {
    struct outline *outlines = outline_sources(trace);
    identity_array identities = {0};
    for (uint32_t file = 0; file < count; file++) {
        for (uint32_t at = 0; at < files[file].source_count; at++) {
            uint32_t source = files[file].first_source + at;
            array_push(identities, identify(trace, &files[file], &trace->sources.items[source],
                                            outlines[source]));
            array_last(identities).file = file;
        }
    }
    memory_free(outlines);
    return identities;
}
