#include "read/perfetto/clocks.h"

#include "base/numbers.h"
#include "base/search.h"
#include "io/perfetto_fields.h"
#include "io/protobuf_reader.h"

enum {
    LONGEST_CHAIN = 8
}; // real ones have two links

uint32_t clocks_find(struct clocks *clocks, uint64_t id, uint64_t sequence) {
    bool is_private = id >= FIRST_PRIVATE_CLOCK && id <= LAST_PRIVATE_CLOCK;
    bool is_shared = id == BOOT_TIME || id == REAL_TIME;
    uint64_t machine = sequence >> 32;
    uint32_t *index = map_at(&clocks->indices, id, is_private ? sequence : is_shared ? 0 : machine);
    if (*index == NO_INDEX) {
        *index = (uint32_t)clocks->list.count;
        bool is_trace_clock = id == (clocks->trace_clock_id ? clocks->trace_clock_id : BOOT_TIME);
        array_push(clocks->list, (struct clock){is_trace_clock ? 0 : NO_INDEX, .unit_ns = 1,
                                                .is_private = is_private});
    }
    return *index;
}

int64_t clocks_scale(uint64_t timestamp, int64_t unit_ns) {
    int64_t time_ns;
    bool overflows = __builtin_mul_overflow((int64_t)timestamp, unit_ns, &time_ns);
    return overflows || time_ns == UNKNOWN ? INT64_MAX : time_ns;
}

// Only the shortest way is kept, so no way can lead in a circle. A clock that was set back forgets
// the anchors that it would reach again.
static void add_anchor(struct clock *clock, uint32_t distance, struct anchor anchor) {
    clock->anchors.count = distance < clock->distance ? 0 : clock->anchors.count;
    clock->distance = distance;
    while (clock->anchors.count > 0 && array_last(clock->anchors).from_ns >= anchor.from_ns) {
        clock->anchors.count--;
    }
    array_push(clock->anchors, anchor);
}

static void tie(struct clocks *clocks, const struct clock_reading *first,
                const struct clock_reading *last) {
    struct clock *list = clocks->list.items;
    const struct clock_reading *nearest = first;
    for (const struct clock_reading *reading = first; reading <= last; reading++) {
        nearest = list[reading->clock].distance < list[nearest->clock].distance ? reading : nearest;
    }
    uint32_t distance = list[nearest->clock].distance;
    for (const struct clock_reading *reading = first; reading <= last; reading++) {
        if (distance < LONGEST_CHAIN && list[reading->clock].distance > distance) {
            int64_t offset_ns = add_saturating(nearest->time_ns, -reading->time_ns);
            add_anchor(&list[reading->clock], distance + 1,
                       (struct anchor){reading->time_ns, offset_ns, nearest->clock});
        }
    }
}

void clocks_settle(struct clocks *clocks) {
    const struct clock_reading *readings = clocks->readings.items;
    for (int pass = 0; pass < LONGEST_CHAIN; pass++) {
        for (size_t first = 0, last = 0; last < clocks->readings.count; last++) {
            if (readings[last].is_last) {
                tie(clocks, &readings[first], &readings[last]);
                first = last + 1;
            }
        }
    }
}

void clocks_adopt(struct clocks *clocks, uint32_t clock) {
    for (size_t index = 0; index < clocks->list.count; index++) {
        clocks->list.items[index].distance = index == clock ? 0 : NO_INDEX;
    }
    clocks_settle(clocks);
}

static void add_reading(struct clocks *clocks, struct text message, uint64_t sequence) {
    uint32_t index = clocks_find(clocks, protobuf_find(message, CLOCK_ID).value, sequence);
    struct clock *clock = &clocks->list.items[index];
    clock->unit_ns = larger((int64_t)protobuf_find(message, CLOCK_UNIT).value, 1);
    clock->is_incremental = protobuf_find(message, CLOCK_IS_INCREMENTAL).value != 0;
    clock->latest_ns = clocks_scale(protobuf_find(message, CLOCK_TIMESTAMP).value, clock->unit_ns);
    clock->damage_before = clocks->damage;
    array_push(clocks->readings, (struct clock_reading){clock->latest_ns, index});
}

static bool is_sound(struct text snapshot) {
    struct byte_reader bytes = bytes_of(snapshot);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        bytes.has_failed |= field.number == SNAPSHOT_CLOCK && !protobuf_is_sound(field.text);
    }
    return !bytes.has_failed;
}

bool clocks_add_snapshot(struct clocks *clocks, struct text snapshot, uint64_t sequence) {
    if (!is_sound(snapshot)) {
        return false;
    }
    uint64_t declared = protobuf_find(snapshot, SNAPSHOT_TRACE_CLOCK).value;
    if (declared != 0 && clocks->trace_clock_id == 0) {
        clocks->trace_clock_id = declared;
        clocks_adopt(clocks, clocks_find(clocks, declared, sequence));
    }
    size_t first = clocks->readings.count;
    struct byte_reader bytes = bytes_of(snapshot);
    for (struct protobuf_field field; protobuf_next(&bytes, &field);) {
        if (field.number == SNAPSHOT_CLOCK) {
            add_reading(clocks, field.text, sequence);
        }
    }
    if (clocks->readings.count > first) {
        array_last(clocks->readings).is_last = true;
        tie(clocks, &clocks->readings.items[first], &array_last(clocks->readings));
    }
    return true;
}

int64_t clocks_advance(struct clocks *clocks, uint32_t clock, uint64_t timestamp) {
    struct clock *state = &clocks->list.items[clock];
    int64_t time_ns = clocks_scale(timestamp, state->unit_ns);
    if (!state->is_incremental) {
        return time_ns;
    }
    state->latest_ns = larger(add_saturating(state->latest_ns, time_ns), -INT64_MAX);
    return state->damage_before == clocks->damage ? state->latest_ns : UNKNOWN;
}

// The latest at or before the time, or else the first.
static const struct anchor *find_anchor(const struct clock *clock, int64_t time_ns) {
    size_t later;
    SEARCH_FIRST(later, 1, clock->anchors.count, clock->anchors.items[later].from_ns > time_ns);
    return &clock->anchors.items[later - 1];
}

int64_t clocks_convert(const struct clocks *clocks, uint32_t clock, int64_t time_ns) {
    if (clocks->list.items[clock].distance == NO_INDEX) {
        return UNKNOWN;
    }
    while (clocks->list.items[clock].distance > 0) {
        const struct anchor *anchor = find_anchor(&clocks->list.items[clock], time_ns);
        time_ns = larger(add_saturating(time_ns, anchor->offset_ns), -INT64_MAX);
        clock = anchor->nearer;
    }
    return time_ns;
}

int64_t clocks_wall_offset_ns(struct clocks *clocks) {
    uint32_t wall = clocks_find(clocks, REAL_TIME, 0);
    int64_t epoch_ns = clocks_convert(clocks, wall, 0);
    return epoch_ns < 0 && epoch_ns != UNKNOWN ? -epoch_ns : 0;
}
