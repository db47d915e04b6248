#include "read/tracy/host.h"

#include <inttypes.h>

#include "build/builder.h"
#include "build/builder_measurements.h"

static uint32_t find_track(struct tracy_host *host, uint64_t thread) {
    return builder_thread(host->builder, host->process,
                          id_of_number(builder_id_texts(host->builder), thread));
}

static string_id name_or(struct tracy_host *host, string_id name, const char *otherwise) {
    return name != EMPTY_STRING ? name : builder_string(host->builder, text_of(otherwise));
}

// A zone that was still open under this key stays open for good.
static struct host_zone *open_zone(struct tracy_host *host, const struct tracy_line *line,
                                   uint32_t *index) {
    *index = (uint32_t)host->zones.count;
    array_push(host->zones,
               (struct host_zone){line->time_ns, UNKNOWN, .track = find_track(host, line->thread),
                                  .source_line = line->source_line, .colour = (uint32_t)line->count,
                                  .name = line->name, .function = line->function,
                                  .file = line->file, .notes = NO_INDEX});
    return &array_last(host->zones);
}

static struct host_zone *find_open(struct tracy_host *host, uint32_t index) {
    bool is_open = index != NO_INDEX && host->zones.items[index].end_ns == UNKNOWN;
    return is_open ? &host->zones.items[index] : NULL;
}

static void add_note(struct tracy_host *host, struct host_zone *zone, string_id text) {
    if (zone->notes == NO_INDEX) {
        zone->notes = (uint32_t)host->notes.count;
        array_push(host->notes, (struct buffer){0});
    } else {
        buffer_append_byte(&host->notes.items[zone->notes], '\n');
    }
    buffer_append(&host->notes.items[zone->notes], builder_text(host->builder, text));
}

static void change_zone(struct tracy_host *host, const struct tracy_line *line) {
    struct host_zone *zone = find_open(host, map_get(&host->zone_ids, line->id, 0));
    if (!zone) {
        builder_report(host->builder,
                       line->kind == LINE_ZONE_END ? ISSUE_UNMATCHED_END : ISSUE_DANGLING_REFERENCE,
                       1, line->offset);
    } else if (line->kind == LINE_ZONE_END) {
        zone->end_ns = line->time_ns;
    } else if (line->kind == LINE_ZONE_NAME) {
        zone->name = line->name;
    } else if (line->kind == LINE_ZONE_COLOR) {
        zone->colour = (uint32_t)line->count;
    } else if (line->kind == LINE_ZONE_VALUE) {
        zone->value = line->count;
        zone->has_value = true;
    } else {
        add_note(host, zone, line->text);
    }
}

static void track_lock(struct tracy_host *host, const struct tracy_line *line) {
    uint32_t *index = map_at(&host->lock_waits, line->id, line->thread);
    if (line->kind == LINE_LOCK_WAIT) {
        struct host_zone *wait = open_zone(host, line, index);
        wait->is_wait = true;
        wait->lock = line->id;
    } else if (find_open(host, *index)) { // a lock may also be had without waiting
        host->zones.items[*index].end_ns = line->time_ns;
    }
}

static void add_instant(struct tracy_host *host, const struct tracy_line *line, string_id name,
                        const char *category) {
    struct label label = {name, builder_string(host->builder, text_of(category))};
    builder_add_instant(host->builder,
                        (struct instant){line->time_ns, find_track(host, line->thread),
                                         builder_label(host->builder, label)});
}

// A frame runs from one boundary of its set to the next.
static void mark_frame(struct tracy_host *host, const struct tracy_line *line) {
    add_instant(host, line, name_or(host, line->name, "frame"), "frame");
    uint32_t *index = map_at(&host->frame_set_names, line->name, 0);
    if (*index == NO_INDEX) {
        *index = (uint32_t)host->frame_sets.count;
        array_push(host->frame_sets, (struct frame_set){0, line->time_ns});
        return;
    }
    struct frame_set *set = &host->frame_sets.items[*index];
    if (line->time_ns < set->boundary_ns) {
        builder_report(host->builder, ISSUE_NEGATIVE_DURATION, 1, line->offset);
    } else {
        uint32_t frame = builder_begin_frame(host->builder, find_track(host, line->thread),
                                             line->name, ++set->frames, set->boundary_ns);
        builder_frame(host->builder, frame)->end_ns = line->time_ns;
    }
    set->boundary_ns = line->time_ns;
}

static void plot(struct tracy_host *host, const struct tracy_line *line) {
    if (!isfinite(line->value)) {
        builder_report(host->builder, ISSUE_NON_FINITE_NUMBER, 1, line->offset);
        return;
    }
    string_id unit = map_get(&host->plot_units, line->name, 0);
    bool is_bytes = unit != NO_INDEX && text_is(builder_text(host->builder, unit), "bytes");
    uint32_t counter =
        builder_counter(host->builder, host->process, name_or(host, line->name, "plot"),
                        is_bytes ? UNIT_BYTES : UNIT_NUMBER);
    builder_add_sample(host->builder, counter, (struct sample){line->time_ns, line->value});
}

// A free need not repeat its block's size or name.
static void add_allocation(struct tracy_host *host, const struct tracy_line *line) {
    struct allocation allocation = {line->time_ns,
                                    (int64_t)line->count,
                                    UNKNOWN,
                                    UNKNOWN,
                                    .address = line->id,
                                    .track = find_track(host, line->thread),
                                    .device = builder_string(host->builder, TEXT("CPU")),
                                    .category = line->name};
    uint32_t *block = map_at(&host->addresses, line->id, 0);
    if (line->kind == LINE_ALLOC) {
        *block = (uint32_t)host->blocks.count;
        array_push(host->blocks, allocation);
    } else if (*block != NO_INDEX) {
        allocation.bytes = -host->blocks.items[*block].bytes;
        allocation.category = host->blocks.items[*block].category;
        *block = NO_INDEX;
    } else {
        allocation.bytes = -allocation.bytes;
    }
    builder_add_row(host->builder, TABLE_ALLOCATIONS, &allocation);
}

// Fibers and threads share one space of numbers, and a thread's name wins.
static void name_track(struct tracy_host *host, const struct tracy_line *line) {
    bool is_fiber = line->kind == LINE_FIBER_NAME;
    uint32_t track = find_track(host, is_fiber ? line->id : line->thread);
    struct naming *naming = builder_track_naming(host->builder, track);
    if (line->name != EMPTY_STRING && (!is_fiber || naming->name == EMPTY_STRING)) {
        naming->name = line->name;
    }
}

static void describe_program(struct tracy_host *host, const struct tracy_line *line) {
    if (line->kind == LINE_START) {
        builder_process_naming(host->builder, host->process)->name = line->name;
    }
    if (line->text != EMPTY_STRING) {
        builder_add_fact(host->builder, TEXT("information"),
                         builder_text(host->builder, line->text));
    }
}

void tracy_host_add(struct tracy_host *host, const struct tracy_line *line) {
    switch (line->kind) {
    case LINE_ZONE_BEGIN:
        open_zone(host, line, map_at(&host->zone_ids, line->id, 0));
        break;
    case LINE_START:
    case LINE_STOP:
    case LINE_APP_INFO:
        describe_program(host, line);
        break;
    case LINE_FRAME:
        mark_frame(host, line);
        break;
    case LINE_MESSAGE:
        add_instant(host, line, name_or(host, line->text, "message"), "message");
        break;
    case LINE_PLOT_CONFIG:
        *map_at(&host->plot_units, line->name, 0) = line->text;
        break;
    case LINE_PLOT:
        plot(host, line);
        break;
    case LINE_ALLOC:
    case LINE_FREE:
        add_allocation(host, line);
        break;
    case LINE_THREAD_NAME:
    case LINE_FIBER_NAME:
        name_track(host, line);
        break;
    case LINE_LOCK_NAME:
        *map_at(&host->lock_names, line->id, 0) = line->name;
        break;
    case LINE_LOCK_WAIT:
    case LINE_LOCK_OBTAIN:
        track_lock(host, line);
        break;
    case LINE_UNUSED:
        builder_report(host->builder, ISSUE_UNUSED_EVENT_KIND, 1, line->offset);
        break;
    case LINE_INCOMPLETE:
        builder_report(host->builder, ISSUE_MALFORMED_EVENT, 1, line->offset);
        break;
    default:
        change_zone(host, line);
    }
}

static void add_argument(struct tracy_host *host, const char *key, enum argument_type type,
                         struct text value) {
    if (value.length > 0 && argument_is_wanted(host->wanted_arguments, text_of(key))) {
        struct argument argument = {builder_string(host->builder, text_of(key)), type,
                                    builder_string(host->builder, value)};
        builder_add_argument(host->builder, argument);
    }
}

static void add_number(struct tracy_host *host, const char *key, uint64_t number,
                       struct buffer *scratch) {
    scratch->length = 0;
    buffer_printf(scratch, "%" PRIu64, number);
    add_argument(host, key, ARGUMENT_LITERAL, buffer_text(scratch));
}

static uint32_t add_arguments(struct tracy_host *host, const struct host_zone *zone,
                              struct buffer *scratch) {
    if (!general_arguments_are_wanted(host->wanted_arguments)) {
        return NO_ARGUMENTS;
    }
    add_argument(host, "function", ARGUMENT_STRING, builder_text(host->builder, zone->function));
    add_argument(host, "file", ARGUMENT_STRING, builder_text(host->builder, zone->file));
    if (zone->source_line != 0) {
        add_number(host, "line", zone->source_line, scratch);
    }
    if (zone->colour != 0) {
        add_number(host, "color", zone->colour, scratch);
    }
    if (zone->has_value) {
        add_number(host, "value", zone->value, scratch);
    }
    if (zone->notes != NO_INDEX) {
        add_argument(host, "text", ARGUMENT_STRING, buffer_text(&host->notes.items[zone->notes]));
    }
    return builder_end_arguments(host->builder);
}

static struct label label_of(struct tracy_host *host, const struct host_zone *zone,
                             struct buffer *scratch) {
    if (!zone->is_wait) {
        return (struct label){name_or(host, zone->name, "<zone>"), .kind = SPAN_ANNOTATION};
    }
    string_id lock = map_get(&host->lock_names, zone->lock, 0);
    scratch->length = 0;
    if (lock == NO_INDEX || lock == EMPTY_STRING) {
        buffer_printf(scratch, "wait for lock %" PRIu64, zone->lock);
    } else {
        buffer_append(scratch, TEXT("wait for "));
        buffer_append(scratch, builder_text(host->builder, lock));
    }
    return (struct label){builder_string(host->builder, buffer_text(scratch)),
                          builder_string(host->builder, TEXT("lock"))};
}

static void add_span(struct tracy_host *host, const struct host_zone *zone,
                     struct buffer *scratch) {
    bool is_open = zone->end_ns == UNKNOWN;
    int64_t duration_ns = is_open ? DURATION_OPEN : zone->end_ns - zone->start_ns;
    if (!is_open && (duration_ns < 0 || duration_ns > LONGEST_DURATION_NS)) {
        builder_report(host->builder,
                       duration_ns < 0 ? ISSUE_NEGATIVE_DURATION : ISSUE_DURATION_OUT_OF_RANGE, 1,
                       UNKNOWN);
        return;
    }
    uint32_t label = builder_label(host->builder, label_of(host, zone, scratch));
    builder_add_span(host->builder, zone->track,
                     (struct span_draft){zone->start_ns, duration_ns, NO_ID, label,
                                         add_arguments(host, zone, scratch)});
}

void tracy_host_finish(struct tracy_host *host) {
    struct buffer scratch = {0};
    for (size_t index = 0; index < host->zones.count; index++) {
        add_span(host, &host->zones.items[index], &scratch);
    }
    for (size_t index = 0; index < host->notes.count; index++) {
        buffer_free(&host->notes.items[index]);
    }
    array_free(host->zones);
    array_free(host->notes);
    array_free(host->blocks);
    map_free(&host->zone_ids);
    map_free(&host->addresses);
}
