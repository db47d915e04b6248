// What is known of a zone beside its times: its site, its name and its arguments.
#include <inttypes.h>

#include <weft/calls.h>

#include "base/unicode.h"
#include "read/texts.h"
#include "read/weft/recording.h"

bool wants_argument(const struct recording *recording, string_id key) {
    return argument_is_wanted(&recording->reading->options->arguments,
                              builder_text(recording->builder, key));
}

static void add_argument(struct recording *recording, struct text key, enum argument_type type,
                         int64_t value) {
    string_id id = builder_string(recording->builder, key);
    if (wants_argument(recording, id)) {
        builder_add_argument(recording->builder, (struct argument){id, type, value});
    }
}

static void add_location(struct recording *recording, const struct zone_site *site) {
    if (site->is_defined) {
        add_argument(recording, TEXT("source.function"), ARGUMENT_STRING, site->function);
        add_argument(recording, TEXT("source.file"), ARGUMENT_STRING, site->file);
        add_argument(recording, TEXT("source.line"), ARGUMENT_INTEGER, site->line);
    }
}

static uint32_t add_site(struct recording *recording, uint64_t number, struct zone_site site) {
    site.label_index = builder_label(recording->builder, site.label);
    add_location(recording, &site);
    site.arguments = builder_end_arguments(recording->builder);
    uint32_t index = (uint32_t)recording->sites.count;
    *map_at(&recording->site_numbers, number, 0) = index;
    array_push(recording->sites, site);
    return index;
}

void read_site(struct recording *recording, struct entry *entry) {
    uint64_t number = take_unsigned(&entry->fields);
    struct zone_site site = {.is_defined = true};
    bool is_operation = take_unsigned(&entry->fields) == WEFT_SITE_OPERATION;
    site.label.kind = is_operation ? SPAN_OPERATOR : SPAN_PLAIN;
    site.label.name = take_string(recording, entry);
    site.label.category = take_string(recording, entry);
    site.function = take_string(recording, entry);
    site.file = take_string(recording, entry);
    site.line = (uint32_t)take_unsigned(&entry->fields);
    add_site(recording, number, site);
}

uint32_t find_site(struct recording *recording, uint64_t number) {
    uint32_t index = map_get(&recording->site_numbers, number, 0);
    if (index == NO_INDEX) {
        string_id name = builder_string(recording->builder, text_printf("site %" PRIu64, number));
        index = add_site(recording, number, (struct zone_site){.label.name = name});
    }
    builder_report(recording->builder, ISSUE_DANGLING_REFERENCE,
                   !recording->sites.items[index].is_defined, UNKNOWN);
    return index;
}

void read_thread_name(struct recording *recording, struct entry *entry) {
    string_id name = take_string(recording, entry);
    builder_track_naming(recording->builder, recording->thread.track)->name = name;
}

void read_zone_name(struct recording *recording, struct entry *entry) {
    struct zone *zone = innermost_zone(recording, entry);
    string_id name = take_string(recording, entry);
    if (zone && name != EMPTY_STRING) {
        zone->label.name = name;
        zone->span.label = builder_label(recording->builder, zone->label);
    }
}

void read_cache(struct recording *recording, struct entry *entry) {
    struct zone *zone = innermost_zone(recording, entry);
    if (zone) {
        zone->label.cache = take_unsigned(&entry->fields) ? CACHE_HIT : CACHE_MISS;
        zone->span.label = builder_label(recording->builder, zone->label);
    }
}

void read_cpu_time(struct recording *recording, struct entry *entry) {
    struct zone *zone = innermost_zone(recording, entry);
    int64_t used_ns = larger(take_signed(&entry->fields), 0);
    if (zone && zone->first_cpu_ns == UNKNOWN) {
        zone->first_cpu_ns = used_ns;
    } else if (zone) {
        zone->cpu_ns = used_ns - zone->first_cpu_ns;
    }
}

static string_id intern_real(struct builder *builder, double value) {
    struct buffer literal = {0};
    spell_real(&literal, value);
    string_id id = builder_string(builder, buffer_text(&literal));
    buffer_free(&literal);
    return id;
}

static void take_value(struct recording *recording, struct entry *entry, uint64_t type,
                       struct argument *argument) {
    struct builder *builder = recording->builder;
    if (type == VALUE_INTEGER) {
        argument->value = take_signed(&entry->fields);
        argument->type = ARGUMENT_INTEGER;
        if (argument->value == UNKNOWN) {
            argument->value = builder_string(builder, TEXT("-9223372036854775808"));
            argument->type = ARGUMENT_LITERAL;
        }
    } else if (type == VALUE_REAL) {
        argument->value = intern_real(builder, bytes_double(&entry->fields));
    } else if (type == VALUE_BOOLEAN) {
        argument->value =
            builder_string(builder, take_unsigned(&entry->fields) ? TEXT("true") : TEXT("false"));
    } else {
        argument->value = take_string(recording, entry);
        argument->type = ARGUMENT_STRING;
    }
}

// A value that is not kept has its faults counted too, so that every command gives the same health.
static void pass_over_value(struct recording *recording, struct entry *entry, uint64_t type) {
    struct entry start = *entry;
    if (type == VALUE_REAL) {
        bytes_double(&entry->fields);
    } else if (type != VALUE_TEXT) {
        take_unsigned(&entry->fields);
    } else if (!unicode_is_valid(take_text(&entry->fields))) {
        take_string(recording, &start); // which counts each text once
    }
}

void read_argument(struct recording *recording, struct entry *entry) {
    struct argument argument = {take_string(recording, entry), ARGUMENT_LITERAL};
    if (!innermost_zone(recording, entry)) {
        return;
    }
    uint64_t type = take_unsigned(&entry->fields);
    bool is_wanted = wants_argument(recording, argument.key);
    if (type > VALUE_TEXT) {
        report_entry(recording, entry, ISSUE_UNUSED_EVENT_KIND);
        return;
    }
    if (is_wanted) {
        take_value(recording, entry, type, &argument);
    } else {
        pass_over_value(recording, entry, type);
    }
    if (entry->fields.has_failed) {
        report_entry(recording, entry, ISSUE_MALFORMED_EVENT);
    } else if (is_wanted) {
        array_push(recording->thread.arguments, argument);
    }
}

uint32_t finish_arguments(struct recording *recording, const struct zone *zone) {
    struct thread_state *thread = &recording->thread;
    for (size_t index = zone->first_argument; index < thread->arguments.count; index++) {
        builder_add_argument(recording->builder, thread->arguments.items[index]);
    }
    thread->arguments.count = zone->first_argument;
    if (zone->cpu_ns != UNKNOWN) {
        add_argument(recording, TEXT("cpu_time_ns"), ARGUMENT_INTEGER, zone->cpu_ns);
    }
    add_location(recording, &recording->sites.items[zone->site]);
    return builder_end_arguments(recording->builder);
}
