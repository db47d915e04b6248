// Decodes one thread's events, and pairs the begins and ends of its zones.
#include "read/weft/recording.h"

static void open_zone(struct recording *recording, uint64_t site_number, uint64_t ticks,
                      int64_t time_ns) {
    struct thread_state *thread = &recording->thread;
    uint32_t index = map_get(&recording->site_numbers, site_number, 0);
    if (index == NO_INDEX || !recording->sites.items[index].is_defined) {
        index = find_site(recording, site_number);
    }
    const struct zone_site *site = &recording->sites.items[index];
    struct span_draft span = {time_ns, DURATION_OPEN, NO_ID, site->label_index, site->arguments};
    array_push(thread->zones, (struct zone){.span = span,
                                            .label = site->label,
                                            .ticks = ticks,
                                            .first_cpu_ns = UNKNOWN,
                                            .cpu_ns = UNKNOWN,
                                            .site = index,
                                            .place = (uint32_t)thread->waiting.count,
                                            .first_argument = (uint32_t)thread->arguments.count});
    array_push(thread->waiting, span);
}

static bool is_innermost_hidden(const struct thread_state *thread) {
    return thread->hidden_count > 0 && thread->zones.count == thread->hidden_floor;
}

struct zone *innermost_zone(struct recording *recording, const struct entry *entry) {
    struct thread_state *thread = &recording->thread;
    if (thread->zones.count == 0 || is_innermost_hidden(thread)) {
        report_entry(recording, entry, ISSUE_DANGLING_REFERENCE);
        return NULL;
    }
    return &array_last(thread->zones);
}

static inline void close_zone(struct recording *recording, int64_t duration_ns) {
    struct thread_state *thread = &recording->thread;
    struct zone *zone = &thread->zones.items[--thread->zones.count];
    zone->span.duration_ns = duration_ns;
    if (thread->arguments.count > zone->first_argument || zone->cpu_ns != UNKNOWN) {
        zone->span.arguments = finish_arguments(recording, zone);
    }
    if (zone->place != NO_INDEX && duration_ns != DURATION_OPEN) {
        thread->waiting.items[zone->place] = zone->span;
    } else {
        builder_add_span(recording->builder, thread->track, zone->span);
    }
}

static void end_zone(struct recording *recording, int64_t time_ns) {
    struct thread_state *thread = &recording->thread;
    if (thread->zones.count == 0 || is_innermost_hidden(thread)) {
        thread->hidden_count -= thread->hidden_count > 0;
        builder_report(recording->builder, ISSUE_UNMATCHED_END, 1, UNKNOWN);
    } else {
        close_zone(recording, time_ns - array_last(thread->zones).span.start_ns);
    }
}

// Hands over the spans that are closed. Those still open will go straight to the builder.
static void flush_spans(struct recording *recording) {
    struct thread_state *thread = &recording->thread;
    ARRAY_EACH (const struct span_draft, span, thread->waiting) {
        if (span->duration_ns != DURATION_OPEN) {
            builder_add_span(recording->builder, thread->track, *span);
        }
    }
    thread->waiting.count = 0;
    for (size_t depth = thread->zones.count;
         depth > 0 && thread->zones.items[depth - 1].place != NO_INDEX; depth--) {
        thread->zones.items[depth - 1].place = NO_INDEX;
    }
}

// These zones' ends were lost, so they are known to have lasted only to the thread's latest event.
// The sign bit marks a duration as a lower bound.
static void abandon_zones(struct recording *recording, size_t kept) {
    struct thread_state *thread = &recording->thread;
    while (thread->zones.count > kept) {
        int64_t known_ns = larger(thread->latest_ns - array_last(thread->zones).span.start_ns, 0);
        close_zone(recording, DURATION_AT_LEAST(known_ns));
        builder_report(recording->builder, ISSUE_UNCLOSED_SPAN, 1, UNKNOWN);
        builder_cover_time(recording->builder, thread->latest_ns);
    }
}

// After a gap, the zones that a run says are open replace those that were.
static void restate_zones(struct recording *recording, struct byte_reader fields,
                          uint64_t base_ticks) {
    struct thread_state *thread = &recording->thread;
    uint64_t depth = take_unsigned(&fields);
    uint64_t count = take_unsigned(&fields);
    size_t kept = 0;
    for (; kept < count; kept++) {
        uint64_t site = take_unsigned(&fields);
        uint64_t ticks = base_ticks - (uint64_t)take_signed(&fields);
        if (fields.has_failed) {
            break;
        }
        if (kept >= thread->zones.count || thread->zones.items[kept].ticks != ticks) {
            abandon_zones(recording, kept);
            int64_t time_ns = timebase_convert(&recording->timebase, ticks);
            open_zone(recording, site, ticks, time_ns);
        }
    }
    abandon_zones(recording, kept);
    if (kept > 0) {
        thread->latest_ns = larger(thread->latest_ns, array_last(thread->zones).span.start_ns);
    }
    thread->hidden_floor = kept;
    thread->hidden_count = depth > kept ? depth - kept : 0;
}

// Reads the record that opens a run.
static bool introduce_thread(struct recording *recording, const struct slot_run *run,
                             struct byte_reader *cursor, bool is_continued) {
    struct thread_state *thread = &recording->thread;
    uint64_t time = take_unsigned(cursor);
    uint64_t site = take_unsigned(cursor);
    struct entry entry = take_entry(cursor, UNKNOWN, NO_INDEX);
    if (time != 1 || site != 0 || entry.kind != RECORD_THREAD || cursor->has_failed) {
        return false;
    }
    uint64_t id = take_unsigned(&entry.fields);
    if (thread->track == NO_INDEX) {
        thread->id = id;
        thread->track = builder_thread(recording->builder, recording->process,
                                       id_of_number(builder_id_texts(recording->builder), id));
    }
    read_thread_name(recording, &entry);
    if (!is_continued) {
        restate_zones(recording, entry.fields, run->header.start.ticks);
    }
    return true;
}

// Returns how many events there were. Time never goes back, even if the counter did.
static uint32_t read_events(struct recording *recording, struct byte_reader cursor,
                            uint64_t ticks) {
    const uint64_t sign = (uint64_t)1 << (ELAPSED_BITS - 1);
    struct thread_state *thread = &recording->thread;
    uint32_t count = 0;
    for (; cursor.at < cursor.end; count++) {
        uint64_t head = take_unsigned(&cursor);
        uint64_t site = head & 1 ? take_unsigned(&cursor) : 0;
        ticks += (head >> 1 ^ sign) - sign;
        int64_t time_ns = larger(timebase_convert(&recording->timebase, ticks), thread->latest_ns);
        if (cursor.has_failed) {
            break;
        }
        if (site) {
            open_zone(recording, site, ticks, time_ns);
        } else if (!(head & 1)) {
            end_zone(recording, time_ns);
        } else {
            struct byte_reader rest = cursor; // so that the cursor itself can stay in registers
            struct entry entry = take_entry(&rest, time_ns, thread->track);
            if (rest.has_failed) {
                break;
            }
            cursor = rest;
            dispatch_entry(recording, entry, false);
        }
        thread->latest_ns = time_ns;
    }
    return count;
}

// Returns whether it was read to its end.
static bool read_run(struct recording *recording, const struct slot_run *run, bool is_continued) {
    struct byte_reader cursor = bytes_of(run->events);
    bool is_introduced = introduce_thread(recording, run, &cursor, is_continued);
    uint32_t count = is_introduced ? read_events(recording, cursor, run->header.start.ticks) : 0;
    flush_spans(recording);
    recording->events_read += count;
    bool is_whole = is_introduced && count == commit_events(run->header.commit);
    bool is_cut =
        recording->container->is_cut && run->chunk == &array_last(recording->container->chunks);
    builder_report(recording->builder, ISSUE_DAMAGED_CHUNK, !is_whole && !is_cut,
                   run->chunk->offset);
    return is_whole;
}

void read_thread(struct recording *recording, const struct slot_run *runs, size_t count) {
    struct thread_state *thread = &recording->thread;
    thread->track = NO_INDEX;
    thread->latest_ns = EARLIEST_TIME_NS;
    uint64_t next_event = 0;
    bool is_whole = false;
    for (const struct slot_run *run = runs; run < runs + count; run++) {
        uint64_t first_event = run->header.first_event;
        recording->events_skipped = add_unsigned_saturating(
            recording->events_skipped, first_event > next_event ? first_event - next_event : 0);
        is_whole = read_run(recording, run, is_whole && first_event == next_event);
        next_event = first_event + commit_events(run->header.commit);
    }
    if (!is_whole || runs[count - 1].header.is_sealed) {
        abandon_zones(recording, 0);
    }
    recording->has_open_zones |= thread->zones.count > 0;
    while (thread->zones.count > 0) {
        close_zone(recording, DURATION_OPEN);
    }
}
