// Gives events to the builder: at once, unless their track or clock is described only later.
#include "read/perfetto/state.h"

static void add_span(struct perfetto_reader *reader, const struct packet_event *event,
                     int64_t time_ns) {
    struct span_draft span = {time_ns, event->duration_ns, event->correlation, event->label,
                              event->arguments};
    (event->action == BEGIN_SPAN ? builder_begin_span : builder_add_span)(
        reader->builder, track_place(reader, event), span);
}

// Chrome gives every task a flow id, whether or not its other end is recorded.
static void add_flow_point(struct perfetto_reader *reader, const struct packet_event *event,
                           int64_t time_ns) {
    bool has_handle = event->correlation >= ID_HANDLE_BITS && event->correlation != NO_ID;
    builder_add_flow_point(
        reader->builder,
        (struct flow_point){time_ns, event->flow.id, event->label, track_place(reader, event),
                            event->flow.phase, event->flow.binds_to_next, .may_stay_alone = true,
                            event->flow.frees_id, event->flow.is_local,
                            has_handle ? (uint32_t)event->correlation : NO_HANDLE});
}

// A total is on the global track, and has no time.
static void add_hits(struct perfetto_reader *reader, const struct packet_event *event,
                     int64_t time_ns) {
    bool is_total = reader->tracks.items[event->track].uuid == GLOBAL_TRACK;
    builder_add_hits(reader->builder,
                     (struct cache_hits){.time_ns = is_total ? UNKNOWN : time_ns,
                                         .count = event->hit_count,
                                         .track = is_total ? NO_INDEX : track_place(reader, event),
                                         .label = event->label,
                                         .arguments = event->arguments});
}

// An incremental counter's values are steps, from 0 at each clearing of their sequence.
static void add_sample(struct perfetto_reader *reader, const struct packet_event *event,
                       int64_t time_ns) {
    struct counter_state *counter = &reader->tracks.items[event->track].counter;
    double value = event->value * counter->multiplier;
    bool continues = counter->is_incremental && counter->generation == event->id;
    value += continues ? counter->sum : 0;
    if (!isfinite(value)) {
        report(reader, ISSUE_UNUSED_VALUE);
        return;
    }
    counter->generation = event->id;
    counter->sum = value;
    array_push(counter->samples, (struct sample){time_ns, value});
}

static void commit(struct perfetto_reader *reader, const struct packet_event *event,
                   int64_t time_ns) {
    if (time_ns < EARLIEST_TIME_NS || time_ns >= LATEST_TIME_NS - LONGEST_DURATION_NS) {
        report(reader, time_ns == UNKNOWN ? ISSUE_UNRELATED_CLOCK : ISSUE_TIME_OUT_OF_RANGE);
        return;
    }
    reader->has_placed_event = true;
    switch (event->action) {
    case ADD_SPAN:
    case BEGIN_SPAN:
        add_span(reader, event, time_ns);
        break;
    case END_SPAN:
        builder_end_span(reader->builder, track_place(reader, event), time_ns, event->name,
                         event->arguments);
        break;
    case ADD_INSTANT:
        builder_add_instant(reader->builder, (struct instant){time_ns, track_place(reader, event),
                                                              event->label, event->arguments});
        break;
    case ADD_HITS:
        add_hits(reader, event, time_ns);
        break;
    case ADD_FLOW_POINT:
        add_flow_point(reader, event, time_ns);
        break;
    case ADD_SAMPLE:
        add_sample(reader, event, time_ns);
    }
}

static int64_t convert(const struct perfetto_reader *reader, const struct packet_event *event) {
    return event->clock == NO_INDEX ? event->time_ns
                                    : clocks_convert(&reader->clocks, event->clock, event->time_ns);
}

void event_submit(struct perfetto_reader *reader, const struct packet_event *event) {
    struct described_track *track = &reader->tracks.items[event->track];
    int64_t time_ns = convert(reader, event);
    track->is_waiting |= time_ns == UNKNOWN || !track_is_known(reader, event->track);
    if (track->is_waiting) {
        array_push(reader->waiting, *event);
        return;
    }
    // Times that were converted cannot be taken back, so no later snapshot may declare another.
    if (event->clock != NO_INDEX && reader->clocks.trace_clock_id == 0) {
        reader->clocks.trace_clock_id = BOOT_TIME;
    }
    commit(reader, event, time_ns);
}

// A file that uses one clock throughout needs no snapshot to be understood.
static void settle_clocks(struct perfetto_reader *reader) {
    clocks_settle(&reader->clocks);
    for (size_t index = 0; index < reader->waiting.count; index++) {
        if (convert(reader, &reader->waiting.items[index]) != UNKNOWN) {
            return;
        }
    }
    uint32_t clock = reader->waiting.items[0].clock;
    const struct clock *state = &reader->clocks.list.items[clock];
    if (!reader->has_placed_event && !state->is_private) {
        clocks_adopt(&reader->clocks, clock);
    }
}

void events_commit_waiting(struct perfetto_reader *reader) {
    reader->offset = UNKNOWN;
    if (reader->waiting.count > 0) {
        settle_clocks(reader);
    }
    ARRAY_EACH (const struct packet_event, event, reader->waiting) {
        commit(reader, event, convert(reader, event));
    }
    array_free(reader->waiting);
}
