// Divides a file that holds several ranks into a source for each, since ids, steps and clocks are
// each rank's own.
#include "base/sort.h"
#include "model/builder_rows.h"
#include "model/draft.h"

static uint32_t source_of_point(const struct builder *builder, const struct flow_point *point) {
    return builder->processes.items[builder->tracks.items[point->track].process].source;
}

// An id that starts a flow in several parts is each one's own. Any other flow may cross them.
static void divide_flows(struct builder *builder, uint32_t whole) {
    struct flow_point_draft *points = builder->flow_points.items;
    size_t first = builder->flow_points.count;
    struct map starters = {0}, repeated = {0};
    while (first > 0 && points[first - 1].source == whole) {
        const struct flow_point *point = &points[--first].point;
        if (point->phase == FLOW_START) {
            uint32_t *starter = map_at(&starters, point->id, point->label);
            if (*starter != NO_INDEX && *starter != source_of_point(builder, point)) {
                *map_at(&repeated, point->id, point->label) = 0;
            }
            *starter = source_of_point(builder, point);
        }
    }
    for (size_t index = first; index < builder->flow_points.count; index++) {
        const struct flow_point *point = &points[index].point;
        if (map_get(&repeated, point->id, point->label) != NO_INDEX) {
            points[index].source = source_of_point(builder, point);
        }
    }
    map_free(&starters);
    map_free(&repeated);
}

static uint32_t repeat_source(struct builder *builder) {
    struct source source = *builder_source(builder);
    struct source_draft draft = array_last(builder->sources);
    source.bytes = 0;
    array_push(builder->trace.sources, source);
    array_push(builder->sources, draft);
    return draft_current_source(builder);
}

void builder_divide_source(struct builder *builder, const source_part_array *parts) {
    uint32_t whole = draft_current_source(builder);
    struct draft_range processes = builder_processes(builder);
    struct map sources = {0}; // by part
    for (uint32_t index = processes.first; index < processes.end; index++) {
        if (builder->processes.items[index].is_used) {
            *map_at(&sources, builder->processes.items[index].naming.part, 0) = whole;
        }
    }
    bool is_first = true;
    for (uint32_t part = 1; part <= parts->count; part++) {
        if (map_get(&sources, part, 0) != NO_INDEX) {
            *map_at(&sources, part, 0) = is_first ? whole : repeat_source(builder);
            builder_source(builder)->rank = parts->items[part - 1].rank;
            builder_source(builder)->world_size = parts->items[part - 1].world_size;
            is_first = false;
        }
    }
    for (uint32_t index = processes.first; index < processes.end; index++) {
        struct process_draft *process = &builder->processes.items[index];
        process->source = process->is_used ? map_get(&sources, process->naming.part, 0) : whole;
    }
    map_free(&sources);
    if (draft_current_source(builder) != whole) {
        divide_flows(builder, whole);
    }
}

// A launch that has the id of earlier ones hides them.
struct call_record {
    int64_t start_ns;
    uint32_t launcher, hidden;
};

// How well one launcher explains one device's work.
struct launcher {
    uint32_t process;
    size_t matched, preceded; // pieces of work with an id of its; those that began before the call
    bool has_device;
};

struct pairing {
    struct builder *builder;
    ARRAY(struct launcher) launchers;
    index_array devices;
    struct map places;       // in those two, by process
    struct map latest_calls; // by correlation
    ARRAY(struct call_record) calls;
};

static bool is_correlated(const struct builder *builder, const struct span_draft *span,
                          enum side side) {
    enum span_kind kind = builder->trace.labels.items[span->label].kind;
    return span->correlation < ID_HANDLE_BITS &&
           (side == SIDE_HOST ? kind == SPAN_RUNTIME_CALL : span_kind_is_device_work(kind));
}

static void survey_track(struct pairing *pairing, const struct track_draft *track) {
    enum side side = pairing->builder->processes.items[track->process].side;
    for (size_t index = 0; index < track->spans.count; index++) {
        const struct span_draft *span = &track->spans.items[index];
        if (!is_correlated(pairing->builder, span, side)) {
            continue;
        }
        uint32_t *place = map_at(&pairing->places, track->process, 0);
        if (*place == NO_INDEX && side == SIDE_HOST) {
            *place = (uint32_t)pairing->launchers.count;
            array_push(pairing->launchers, (struct launcher){.process = track->process});
        } else if (*place == NO_INDEX) {
            *place = (uint32_t)pairing->devices.count;
            array_push(pairing->devices, track->process);
        }
        if (side == SIDE_DEVICE) {
            return;
        }
        uint32_t *latest = map_at(&pairing->latest_calls, span->correlation, 0);
        if (*latest == NO_INDEX || pairing->calls.items[*latest].launcher != *place) {
            array_push(pairing->calls, (struct call_record){.start_ns = span->start_ns,
                                                            .launcher = *place,
                                                            .hidden = *latest});
            *latest = (uint32_t)pairing->calls.count - 1;
        }
    }
}

// Returns how many of the track's spans some launcher explains.
static size_t match_track(struct pairing *pairing, const struct track_draft *track) {
    size_t explained = 0;
    for (size_t index = 0; index < track->spans.count; index++) {
        const struct span_draft *span = &track->spans.items[index];
        uint32_t call = map_get(&pairing->latest_calls, span->correlation, 0);
        explained += call != NO_INDEX;
        for (; call != NO_INDEX; call = pairing->calls.items[call].hidden) {
            const struct call_record *record = &pairing->calls.items[call];
            pairing->launchers.items[record->launcher].matched++;
            pairing->launchers.items[record->launcher].preceded +=
                span->start_ns < record->start_ns;
        }
    }
    return explained;
}

// A launcher must have nine in ten of the device's ids, and mostly call before the work starts.
// Ranks that run in step have the same ids, and then the order of the file decides.
static struct launcher *choose_launcher(struct pairing *pairing, uint32_t device) {
    const struct builder *builder = pairing->builder;
    struct draft_range tracks = builder_tracks(builder);
    size_t explained = 0;
    for (uint32_t track = tracks.first; track < tracks.end; track++) {
        if (builder->tracks.items[track].process == device) {
            explained += match_track(pairing, &builder->tracks.items[track]);
        }
    }
    struct launcher *chosen = NULL;
    for (size_t index = 0; index < pairing->launchers.count; index++) {
        struct launcher *launcher = &pairing->launchers.items[index];
        bool fits =
            launcher->matched * 10 >= explained * 9 && launcher->preceded * 2 < launcher->matched;
        chosen =
            fits && (!chosen || (chosen->has_device && !launcher->has_device)) ? launcher : chosen;
        launcher->matched = launcher->preceded = 0;
    }
    return chosen;
}

struct ownership {
    event_id device_id;
    uint32_t device, owner;
};

static bool has_lower_id(const void *left, const void *right) {
    return ((const struct ownership *)left)->device_id <
           ((const struct ownership *)right)->device_id;
}

// Parts go by their devices' numbers, since a merged file's events may be in any order.
static void assign_parts(struct pairing *pairing, source_part_array *parts) {
    ARRAY(struct ownership) owners = {0};
    size_t owner_count = 0;
    for (size_t index = 0; index < pairing->devices.count && index == owners.count; index++) {
        struct launcher *launcher = choose_launcher(pairing, pairing->devices.items[index]);
        if (launcher) {
            owner_count += !launcher->has_device;
            launcher->has_device = true;
            uint32_t device = pairing->devices.items[index];
            array_push(owners,
                       (struct ownership){.device_id = pairing->builder->processes.items[device].id,
                                          .device = device,
                                          .owner = launcher->process});
        }
    }
    array_sort(owners, has_lower_id);
    bool is_clear = owners.count == pairing->devices.count && owner_count > 1;
    for (size_t index = 0; index < owners.count && is_clear; index++) {
        struct naming *owner = builder_process_naming(pairing->builder, owners.items[index].owner);
        struct naming *device =
            builder_process_naming(pairing->builder, owners.items[index].device);
        if (owner->part == 0 && device->part == 0) {
            array_push(*parts, (struct source_part){.rank = UNKNOWN, .world_size = UNKNOWN});
            owner->part = (uint32_t)parts->count;
        }
        owner->part = owner->part ? owner->part : device->part;
        device->part = device->part ? device->part : owner->part;
    }
    array_free(owners);
}

// Pairing costs a step for each launcher and span, so it is not tried on very many processes.
static bool may_need_pairing(const struct builder *builder) {
    enum {
        MOST_DEVICES = 256
    };
    struct draft_range processes = builder_processes(builder);
    size_t hosts = 0, devices = 0;
    bool are_all_parted = true;
    for (uint32_t index = processes.first; index < processes.end; index++) {
        const struct process_draft *process = &builder->processes.items[index];
        bool is_device = process->side == SIDE_DEVICE;
        hosts += !is_device && process->has_host_spans;
        devices += is_device;
        are_all_parted &= process->naming.part != 0 || !(is_device || process->has_host_spans);
    }
    return hosts > 1 && devices > 1 && devices <= MOST_DEVICES && hosts <= 4 * MOST_DEVICES &&
           !are_all_parted;
}

void builder_part_by_launches(struct builder *builder, source_part_array *parts) {
    if (!may_need_pairing(builder)) {
        return;
    }
    struct pairing pairing = {.builder = builder};
    struct draft_range tracks = builder_tracks(builder);
    for (uint32_t track = tracks.first; track < tracks.end; track++) {
        survey_track(&pairing, &builder->tracks.items[track]);
    }
    if (pairing.launchers.count > 1) {
        assign_parts(&pairing, parts);
    }
    array_free(pairing.launchers);
    array_free(pairing.devices);
    array_free(pairing.calls);
    map_free(&pairing.places);
    map_free(&pairing.latest_calls);
}
