// Finds the identity of a source from its events and the name of its file.
#include "read/runs.h"

#include <xxhash.h>

#include "base/decimal.h"
#include "io/folder.h"
#include "read/formats.h"
#include "read/texts.h"

enum {
    // Only so many events of a track are hashed, evenly spaced, so that the cost does not grow with
    // the trace.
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
    ARRAY_EACH (const struct counter, counter, trace->counters) {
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
    return parse_count(leading_digits(text_between(start, text_end(name))));
}

// The rank in the file's name, or else in the name of its folder.
static int64_t rank_in_path(const char *path) {
    struct text folder = text_between(path, path_base_name(path));
    folder.length -= folder.length > 0;
    int64_t rank = rank_in_name(formats_stem(path));
    return rank != UNKNOWN ? rank : rank_in_name(after_last(folder, '/'));
}

// A source, with what its keys are made from.
struct source_facts {
    const struct source *source;
    const struct format *format;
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

static void share_key(struct source_facts *facts, uint64_t key) {
    add_key(&facts->identity.offers, key);
    add_key(&facts->identity.needs, key);
}

static void add_content_keys(struct source_facts *facts) {
    const struct source *source = facts->source;
    const struct outline *outline = &facts->outline;
    struct text first_stem = formats_stem(facts->path);
    uint64_t events = HASH(outline->events, (uint64_t)outline->event_count);
    // A unit of a build is known by its name, and so is a file that has nothing else to go by.
    // Its folder counts too if it has no date, or has the name that all logs have.
    struct text name = is_dated(&facts->identity) && facts->identity.part != RUN_PART_BUILD_LOG
                           ? first_stem
                           : text_between(facts->path, text_end(first_stem));
    bool is_known_by_name = source->is_build_unit || outline->events == 0;
    uint64_t copy =
        HASH(events, (uint64_t)source->rank, outline->ids, (uint64_t)source->bytes,
             (uint64_t)facts->identity.first_ns, is_known_by_name ? hash_text(name) : 0);
    // An export has other ids, another size and another zero.
    if (outline->event_count >= UNMISTAKABLE_EVENT_COUNT && !is_known_by_name) {
        copy = HASH(events, (uint64_t)source->rank);
    }
    // Files that are named for different ranks are believed, however alike they are.
    int64_t named_rank = source->rank == UNKNOWN ? rank_in_path(facts->path) : UNKNOWN;
    share_key(facts, HASH(copy, (uint64_t)named_rank));
    if (named_rank != UNKNOWN) {
        add_key(&facts->identity.offers, HASH(copy, (uint64_t)UNKNOWN));
    }
    share_key(facts, HASH(events, facts->folder, hash_text(facts->stem)));
    if (facts->file->node) {
        share_key(facts, HASH(events, facts->file->node));
    }
}

// A conversion may be a cut, and so have other events than its original.
static void add_conversion_keys(struct source_facts *facts) {
    struct run_identity *identity = &facts->identity;
    uint64_t original = HASH(facts->folder, hash_text(formats_stem(facts->path)), identity->format);
    uint64_t key = HASH(original, (uint64_t)facts->source->bytes);
    add_key(identity->is_converted ? &identity->needs : &identity->offers, key);
    *(identity->is_converted ? &identity->follows : &identity->name) = original;
}

// "run" for "run_cuda_api_sum" and "run_results", as the profilers name what they write.
static struct text session_stem(struct text stem) {
    for (size_t length = stem.length; length-- > 1;) {
        if (strchr("._", stem.bytes[length - 1]) &&
            formats_start_output_name(text_from(stem, length))) {
            return (struct text){stem.bytes, length - 1};
        }
    }
    return stem;
}

// A report is its database's if they have the same kernels, or if it lists none, the same name.
static void add_report_keys(struct source_facts *facts) {
    struct run_identity *identity = &facts->identity;
    const struct outline *outline = &facts->outline;
    bool has_kernels = outline->first_kernel_ns != INT64_MAX;
    // A report has a clock of its own, so only lengths can be compared.
    uint64_t kernels = HASH((uint64_t)outline->last_kernel_ns - (uint64_t)outline->first_kernel_ns);
    struct text stem = facts->format->has_plain_name ? facts->stem : session_stem(facts->stem);
    uint64_t session = HASH(facts->folder, hash_text(stem));
    if (facts->format->is_database) {
        add_key(&identity->offers, session);
        add_key(&identity->offers, has_kernels ? kernels : 0);
        identity->session = session;
    } else if (facts->format->is_report) {
        add_key(&identity->needs, has_kernels ? kernels : session);
        identity->session = has_kernels ? session : 0;
    }
}

static uint64_t name_copy(const struct source_facts *facts, struct text stem) {
    return HASH(facts->folder, hash_text(stem), hash_text(text_of(trace_event_format.name)), 0);
}

static void add_copy_keys(struct source_facts *facts) {
    const struct format *format = facts->format;
    if (format == &trace_event_format) {
        add_key(&facts->identity.needs, name_copy(facts, facts->stem));
    } else if (format->copy_suffix) {
        struct text stem =
            text_printf("%.*s%s", (int)facts->stem.length, facts->stem.bytes, format->copy_suffix);
        add_key(&facts->identity.offers, name_copy(facts, stem));
        add_key(&facts->identity.offers, name_copy(facts, text_of(format->copy_stem)));
    }
}

// The children of run.weft write run.PID.weft.
static void name_recording(struct source_facts *facts) {
    const char *dot = text_find_last(facts->stem, '.');
    uint64_t pid;
    if (dot && decimal_parse_unsigned(text_between(dot + 1, text_end(facts->stem)), &pid)) {
        facts->identity.follows = HASH(
            facts->folder, hash_text(text_between(facts->stem.bytes, dot)), facts->identity.format);
    }
}

// rustc names a profile CRATE-PID, so that it never replaces that of an earlier build.
static uint64_t name_unit(const struct source_facts *facts) {
    struct text stem = formats_stem(facts->path);
    const char *dash = text_find_last(stem, '-');
    uint64_t pid;
    bool is_crate = formats_name_holds_pid(text_of(facts->path)) && dash &&
                    decimal_parse_unsigned(text_between(dash + 1, text_end(stem)), &pid) &&
                    !text_starts_with(stem, TEXT("build_script_"));
    return is_crate ? hash_text(text_between(stem.bytes, dash)) : 0;
}

static enum run_part find_part(const struct source_facts *facts) {
    if (facts->source->is_build_unit) {
        return facts->format->is_build_log ? RUN_PART_BUILD_LOG : RUN_PART_BUILD_UNIT;
    }
    return facts->format->is_session ? RUN_PART_SESSION : RUN_PART_OTHER;
}

static struct run_identity identify(const struct trace *trace, const struct origin_file *file,
                                    const struct source *source, struct outline outline) {
    struct source_facts facts = {
        .source = source,
        .format = format_of(source),
        .file = file,
        .outline = outline,
        .path = trace_text(trace, source->path).bytes,
        .folder = hash_text(text_between(file->name, path_base_name(file->name))),
        .stem = formats_stem(file->name),
    };
    bool has_times = outline.first_ns != INT64_MAX;
    facts.identity = (struct run_identity){
        .part = find_part(&facts),
        .is_merged = trace->sources.count > 1,
        .is_converted = file->is_converted,
        .first_ns = has_times ? add_saturating(outline.first_ns, trace->origin_ns) : UNKNOWN,
        .last_ns = has_times ? add_saturating(outline.last_ns, trace->origin_ns) : UNKNOWN,
        .rank = source->rank,
        .world_size = source->world_size,
        .format = hash_text(text_of(source->format)),
        .recording = file->recording,
        .ring = file->started_ns ? HASH(file->process, (uint64_t)file->started_ns) : 0,
        .is_named_for_rank = rank_in_path(file->name) != UNKNOWN,
        .unit = name_unit(&facts),
    };
    facts.identity.started_ns = file->started_ns
                                    ? smaller(file->started_ns, facts.identity.first_ns)
                                    : facts.identity.first_ns;
    add_content_keys(&facts);
    add_conversion_keys(&facts);
    add_report_keys(&facts);
    add_copy_keys(&facts);
    if (facts.format->numbers_children && !file->is_converted) {
        name_recording(&facts);
    }
    return facts.identity;
}

identity_array identify_sources(const struct trace *trace, const struct origin_file *file) {
    struct outline *outlines = outline_sources(trace);
    identity_array identities = {0};
    for (size_t source = 0; source < trace->sources.count; source++) {
        array_push(identities,
                   identify(trace, file, &trace->sources.items[source], outlines[source]));
    }
    return identities;
}
