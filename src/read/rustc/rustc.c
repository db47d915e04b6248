// rustc's self-profiles: the .mm_profdata files of measureme, versions 8 and 9.
#include <inttypes.h>
#include <stdio.h>

#include "build/builder_measurements.h"
#include "read/rustc/profile.h"
#include "read/texts.h"

// What an event has in place of its end.
#define INSTANT_MARK UINT64_C(0xFFFFFFFFFFFF)
#define INTEGER_MARK UINT64_C(0xFFFFFFFFFFFE)

static const struct event_kind {
    const char *name;
    enum span_kind kind;
    enum span_role role;
    enum cache_outcome cache;
} event_kinds[] = {
    {"Query", SPAN_PLAIN, ROLE_ORDINARY, CACHE_MISS},
    // measureme counts an activity as a miss too.
    {"GenericActivity", SPAN_ANNOTATION, ROLE_ORDINARY, CACHE_MISS},
    {"LLVM Pass", SPAN_ANNOTATION},
    {"QueryBlocked", SPAN_PLAIN, ROLE_BLOCKED},
    {"IncrementalLoadResult", SPAN_PLAIN, ROLE_CACHE_LOAD},
    {"IncrementalResultHashing", SPAN_PLAIN, ROLE_HASHING},
    {"QueryCacheHit", .cache = CACHE_HIT},
    {"QueryCacheHitCount", .cache = CACHE_HIT},
};

// What a pair of a kind and an event id stands for.
struct meaning {
    uint32_t label, arguments;
    enum cache_outcome cache;
    bool is_artifact;
};

// A profile may have an event for each hit, totals of the hits, or both.
struct hit_tally {
    struct meaning meaning;
    int64_t single, total;
};

struct profile {
    const struct reading *reading;
    struct builder *builder;
    struct string_table strings;
    struct buffer text;
    bool wants_arguments;
    uint32_t process, track;
    uint64_t thread; // of that track
    ARRAY(struct meaning) meanings;
    ARRAY(struct hit_tally) tallies;
    struct map meaning_of_ids, kind_of_id, tally_of_hit, has_total;
};

static bool recognises(struct text head) {
    return text_starts_with(head, TEXT("MMPD")) && head.length >= PROFILE_HEADER_SIZE;
}

static struct text decode(struct profile *profile, uint64_t address, bool wants_arguments) {
    if (!string_table_decode(&profile->strings, address, wants_arguments, &profile->text)) {
        builder_report(profile->builder, ISSUE_DANGLING_REFERENCE, 1, UNKNOWN);
        return TEXT("<invalid>");
    }
    return buffer_text(&profile->text);
}

// Arguments have no names in the file. The first is a query's key.
static uint32_t add_arguments(struct profile *profile, struct text fields) {
    for (unsigned position = 0; fields.length > 0; position++) {
        struct text value = take_until(&fields, ARGUMENT_SEPARATOR);
        char key[16];
        snprintf(key, sizeof key, "arg%u", position);
        const struct argument_choice *wanted = &profile->reading->options->arguments;
        bool is_key = position == 0 && wanted->key && strcmp(wanted->key, "key") == 0;
        if (is_key || argument_is_wanted(wanted, text_of(key))) {
            struct argument argument = {
                builder_string(profile->builder, text_of(is_key ? "key" : key)), ARGUMENT_STRING,
                intern_repaired(profile->builder, value, UNKNOWN)};
            builder_add_argument(profile->builder, argument);
        }
    }
    return builder_end_arguments(profile->builder);
}

static struct label label_of_kind(struct profile *profile, uint64_t kind_id) {
    uint32_t *category = map_at(&profile->kind_of_id, kind_id, 0);
    if (*category == NO_INDEX) {
        struct text name = decode(profile, string_table_address(&profile->strings, kind_id), false);
        *category = intern_repaired(profile->builder, name, UNKNOWN);
    }
    for (const struct event_kind *kind = event_kinds; kind < event_kinds + COUNT_OF(event_kinds);
         kind++) {
        if (text_is(builder_text(profile->builder, *category), kind->name)) {
            return (struct label){EMPTY_STRING, *category, kind->kind, kind->cache, kind->role};
        }
    }
    return (struct label){.category = *category};
}

static struct meaning find_meaning(struct profile *profile, uint64_t kind_id, uint64_t address) {
    uint32_t *index = map_at(&profile->meaning_of_ids, kind_id, address);
    if (*index == NO_INDEX) {
        struct label label = label_of_kind(profile, kind_id);
        struct text fields = decode(profile, address, profile->wants_arguments);
        label.name =
            intern_repaired(profile->builder, take_until(&fields, ARGUMENT_SEPARATOR), UNKNOWN);
        struct meaning meaning = {
            builder_label(profile->builder, label), add_arguments(profile, fields), label.cache,
            text_is(builder_text(profile->builder, label.category), "ArtifactSize")};
        *index = (uint32_t)profile->meanings.count;
        array_push(profile->meanings, meaning);
    }
    return profile->meanings.items[*index];
}

static uint32_t find_track(struct profile *profile, uint64_t thread) {
    if (thread != profile->thread) {
        profile->thread = thread;
        profile->track = builder_thread(profile->builder, profile->process, thread);
        builder_nest_ties_outwards(profile->builder, profile->track);
    }
    return profile->track;
}

static struct hit_tally *find_tally(struct profile *profile, struct meaning meaning,
                                    uint64_t address) {
    string_id name = builder_label_name(profile->builder, meaning.label);
    uint32_t *index = map_at(&profile->tally_of_hit, name, profile->wants_arguments ? address : 0);
    if (*index == NO_INDEX) {
        *index = (uint32_t)profile->tallies.count;
        array_push(profile->tallies, (struct hit_tally){meaning});
    }
    return &profile->tallies.items[*index];
}

static void add_artifact(struct profile *profile, uint64_t address, uint64_t size) {
    struct text fields = decode(profile, address, true);
    struct buffer key = {0};
    buffer_append(&key, TEXT("size of "));
    buffer_append(&key,
                  builder_text(profile->builder,
                               intern_repaired(profile->builder,
                                               take_until(&fields, ARGUMENT_SEPARATOR), UNKNOWN)));
    builder_add_fact(profile->builder, buffer_text(&key), text_printf("%" PRIu64, size));
}

static void add_integer(struct profile *profile, struct meaning meaning, uint64_t address,
                        int64_t value) {
    if (meaning.cache == CACHE_HIT) {
        struct hit_tally *tally = find_tally(profile, meaning, address);
        tally->total = add_saturating(tally->total, value);
        *map_at(&profile->has_total, builder_label_name(profile->builder, meaning.label), 0) = true;
    } else if (meaning.is_artifact) {
        add_artifact(profile, address, (uint64_t)value);
    } else {
        builder_report(profile->builder, ISSUE_UNUSED_EVENT_KIND, 1, UNKNOWN);
    }
}

static void add_event(struct profile *profile, struct byte_reader *record) {
    struct builder *builder = profile->builder;
    size_t width = profile->strings.id_width;
    uint64_t kind_id = width == 8 ? bytes_fixed(record, 8) : bytes_fixed(record, 4);
    uint64_t name_id = width == 8 ? bytes_fixed(record, 8) : bytes_fixed(record, 4);
    uint64_t thread = bytes_fixed(record, 4);
    uint64_t first = bytes_fixed(record, 4);
    uint64_t second = bytes_fixed(record, 4);
    second |= bytes_fixed(record, 2) << 32;
    int64_t start = (int64_t)(first | bytes_fixed(record, 2) << 32);

    uint64_t address = string_table_address(&profile->strings, name_id);
    struct meaning meaning = find_meaning(profile, kind_id, address);
    if (second == INTEGER_MARK) {
        add_integer(profile, meaning, address, start);
    } else if (second == INSTANT_MARK && meaning.cache == CACHE_HIT) {
        find_tally(profile, meaning, address)->single++;
        builder_add_hits(builder, (struct cache_hits){.time_ns = start,
                                                      .count = 1,
                                                      .track = find_track(profile, thread),
                                                      .label = meaning.label,
                                                      .arguments = meaning.arguments});
    } else if (second == INSTANT_MARK) {
        builder_add_instant(builder, (struct instant){start, find_track(profile, thread),
                                                      meaning.label, meaning.arguments});
    } else if ((int64_t)second < start) {
        builder_report(builder, ISSUE_NEGATIVE_DURATION, 1, UNKNOWN);
    } else {
        builder_add_span(builder, find_track(profile, thread),
                         (struct span_draft){start, (int64_t)second - start, NO_ID, meaning.label,
                                             meaning.arguments});
    }
}

// Where a name has totals they are the truth, so only what they add to the single hits is kept.
static void add_remaining_hits(struct profile *profile) {
    ARRAY_EACH (const struct hit_tally, tally, profile->tallies) {
        string_id name = builder_label_name(profile->builder, tally->meaning.label);
        if (tally->total != tally->single && map_get(&profile->has_total, name, 0) != NO_INDEX) {
            builder_add_hits(profile->builder,
                             (struct cache_hits){.time_ns = UNKNOWN,
                                                 .count = tally->total - tally->single,
                                                 .track = NO_INDEX,
                                                 .label = tally->meaning.label,
                                                 .arguments = tally->meaning.arguments});
        }
    }
}

static void read_events(struct profile *profile, const struct profile_file *file) {
    struct pages pages = {
        .file = file, .wanted = STREAM_EVENTS, .record_size = 2 * profile->strings.id_width + 16};
    for (struct text records; pages_next(&pages, &records);) {
        for (struct byte_reader events = bytes_of(records); bytes_left(&events) > 0;) {
            add_event(profile, &events);
        }
    }
    if (pages.fault != ISSUE_COUNT) {
        builder_report(profile->builder, pages.fault, 1, pages.offset);
    } else if (profile->strings.data.length == PROFILE_HEADER_SIZE) {
        builder_report(profile->builder, ISSUE_UNFINISHED_RECORDING, 1, UNKNOWN);
    }
    add_remaining_hits(profile);
}

static void read_profile(struct profile *profile, const struct profile_file *file) {
    struct builder *builder = profile->builder;
    struct profile_metadata metadata = profile_read_metadata(builder, &profile->strings);
    builder_set_unit(builder, metadata.counts_instructions);
    profile->process = builder_process(builder, metadata.process_id & UINT32_MAX);
    builder_process_naming(builder, profile->process)->name = metadata.crate;
    builder_cover_time(builder, 0);
    read_events(profile, file);
    if (!metadata.counts_instructions && metadata.start_ns != UNKNOWN &&
        !builder_set_clock_base(builder, metadata.start_ns)) {
        builder_report(builder, ISSUE_MALFORMED_METADATA, 1, UNKNOWN);
    }
}

static bool read_file(const struct reading *reading) {
    struct byte_reader header = bytes_of(text_from(reading->head, strlen("MMPD")));
    uint64_t version = bytes_fixed(&header, 4);
    if (version != 8 && version != 9) {
        return error_set(reading->refusal,
                         "is a rustc profile of version %" PRIu64 "; weft reads versions 8 and 9.",
                         version);
    }
    struct profile_file file = profile_file_open(reading);
    struct profile profile = {
        reading, reading->builder, string_table_read(&file, version == 8 ? 4 : 8),
        .wants_arguments = general_arguments_are_wanted(&reading->options->arguments),
        .thread = UINT64_MAX};
    reading_begin_source(reading, &rustc_format);
    builder_source(reading->builder)->bytes = file.size;
    read_profile(&profile, &file);
    buffer_free(&file.whole);
    buffer_free(&profile.strings.data);
    array_free(profile.strings.addresses);
    array_free(profile.meanings);
    map_free(&profile.meaning_of_ids);
    return builder_end_source(reading->builder);
}

const struct format rustc_format = {
    .name = "rustc profile",
    .recognises = recognises,
    .read = read_file,
    .endings = {".mm_profdata"},
    .appends_pid = true,
    .is_build_unit = true,
};
