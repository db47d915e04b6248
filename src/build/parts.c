// Divides a file that holds several ranks into a source for each, since ids, steps and clocks are
// each rank's own.
#include "base/sort.h"
#include "build/builder_rows.h"
#include "build/draft.h"

static uint32_t source_of_point(const struct builder *builder, const struct flow_point *point) {
    return builder->processes.items[builder->tracks.items[point->track].process].source;
}

// An id that starts a flow in several parts is each one's own. Any other flow may cross them.
static void divide_flows(struct builder *builder) {
    struct flow_point_draft *points = builder->flow_points.items;
    struct map starters = {0}, repeated = {0};
    for (size_t index = 0; index < builder->flow_points.count; index++) {
        const struct flow_point *point = &points[index].point;
        if (point->phase == FLOW_START) {
            uint32_t *starter = map_at(&starters, point->id, point->label);
            if (*starter != NO_INDEX && *starter != source_of_point(builder, point)) {
                *map_at(&repeated, point->id, point->label) = 0;
            }
            *starter = source_of_point(builder, point);
        }
    }
    for (size_t index = 0; index < builder->flow_points.count; index++) {
        const struct flow_point *point = &points[index].point;
        if (map_get(&repeated, point->id, point->label) != NO_INDEX) {
            points[index].source = source_of_point(builder, point);
        }
    }
    map_free(&starters);
    map_free(&repeated);
}

void builder_divide_source(struct builder *builder, const source_part_array *parts) {
    struct map sources = {0}; // by part
    for (size_t index = 0; index < builder->processes.count; index++) {
        if (builder->processes.items[index].is_used) {
            *map_at(&sources, builder->processes.items[index].naming.part, 0) = 0;
        }
    }
    struct source source = *builder_source(builder);
    uint32_t count = 0;
    for (uint32_t part = 1; part <= parts->count; part++) {
        if (map_get(&sources, part, 0) != NO_INDEX) {
            source.rank = parts->items[part - 1].rank;
            source.world_size = parts->items[part - 1].world_size;
            builder->trace.sources.count = count; // the first part replaces the whole
            array_push(builder->trace.sources, source);
            source.bytes = 0;
            *map_at(&sources, part, 0) = count++;
        }
    }
    ARRAY_EACH (struct process_draft, process, builder->processes) {
        process->source = process->is_used ? map_get(&sources, process->naming.part, 0) : 0;
    }
    if (count > 1) {
        divide_flows(builder);
    }
}

// A launch that has the id of earlier ones hides them.
struct call_record {
    int64_t start_ns;
    uint32_t launcher, hidden;
};

// How well one launcher explains one device's work.
struct launcher_fit {
    uint32_t process;
    size_t matched, preceded; // spans that have one of its ids; those that start before its call
    bool has_device;
};

struct launcher_search {
    struct builder *builder;
    ARRAY(struct launcher_fit) launchers;
    index_array devices;
    struct map places;       // by process: its index in `launchers` or `devices`
    struct map latest_calls; // by correlation
    ARRAY(struct call_record) calls;
};

static bool is_correlated(const struct builder *builder, const struct span_draft *span,
                          enum side side) {
    enum span_kind kind = builder->trace.labels.items[span->label].kind;
    return span->correlation < ID_HANDLE_BITS &&
           (side == SIDE_HOST ? kind == SPAN_RUNTIME_CALL : span_kind_is_device_work(kind));
}

static void survey_track(struct launcher_search *search, const struct track_draft *track) {
    enum side side = search->builder->processes.items[track->process].side;
    ARRAY_EACH (const struct span_draft, span, track->spans) {
        if (!is_correlated(search->builder, span, side)) {
            continue;
        }
        if (side == SIDE_DEVICE) {
            uint32_t device = map_intern(&search->places, track->process, 0, search->devices.count);
            array_extend(search->devices, device + 1, track->process);
            return;
        }
        uint32_t place = map_intern(&search->places, track->process, 0, search->launchers.count);
        array_extend(search->launchers, place + 1,
                     (struct launcher_fit){.process = track->process});
        uint32_t *latest = map_at(&search->latest_calls, span->correlation, 0);
        if (*latest == NO_INDEX || search->calls.items[*latest].launcher != place) {
            array_push(search->calls, (struct call_record){.start_ns = span->start_ns,
                                                           .launcher = place,
                                                           .hidden = *latest});
            *latest = (uint32_t)search->calls.count - 1;
        }
    }
}

// Returns how many of the track's spans some launcher explains.
static size_t match_track(struct launcher_search *search, const struct track_draft *track) {
    size_t explained = 0;
    ARRAY_EACH (const struct span_draft, span, track->spans) {
        uint32_t call = map_get(&search->latest_calls, span->correlation, 0);
        explained += call != NO_INDEX;
        for (; call != NO_INDEX; call = search->calls.items[call].hidden) {
            const struct call_record *record = &search->calls.items[call];
            search->launchers.items[record->launcher].matched++;
            search->launchers.items[record->launcher].preceded += span->start_ns < record->start_ns;
        }
    }
    return explained;
}

// A launcher must have nine in ten of the device's ids, and mostly call before the work starts.
// Ranks that run in step have the same ids, and then the order of the file decides.
static struct launcher_fit *choose_launcher(struct launcher_search *search, uint32_t device) {
    const struct builder *builder = search->builder;
    size_t explained = 0;
    for (uint32_t track = 0; track < builder->tracks.count; track++) {
        if (builder->tracks.items[track].process == device) {
            explained += match_track(search, &builder->tracks.items[track]);
        }
    }
    struct launcher_fit *chosen = NULL;
    ARRAY_EACH (struct launcher_fit, launcher, search->launchers) {
        bool fits =
            launcher->matched * 10 >= explained * 9 && launcher->preceded * 2 < launcher->matched;
        chosen =
            fits && (!chosen || (chosen->has_device && !launcher->has_device)) ? launcher : chosen;
        launcher->matched = launcher->preceded = 0;
    }
    return chosen;
}

struct device_owner {
    event_id device_id;
    uint32_t device, owner;
};

ORDER_BY(has_lower_id, device_owner, RISING(device_id))

// Parts go by their devices' numbers, since a merged file's events may be in any order.
static void assign_parts(struct launcher_search *search, source_part_array *parts) {
    ARRAY(struct device_owner) owners = {0};
    size_t owner_count = 0;
    for (size_t index = 0; index < search->devices.count && index == owners.count; index++) {
        struct launcher_fit *launcher = choose_launcher(search, search->devices.items[index]);
        if (launcher) {
            owner_count += !launcher->has_device;
            launcher->has_device = true;
            uint32_t device = search->devices.items[index];
            array_push(owners, (struct device_owner){
                                   .device_id = search->builder->processes.items[device].id,
                                   .device = device,
                                   .owner = launcher->process});
        }
    }
    array_sort(owners, has_lower_id);
    bool is_clear = owners.count == search->devices.count && owner_count > 1;
    for (size_t index = 0; index < owners.count && is_clear; index++) {
        struct naming *owner = builder_process_naming(search->builder, owners.items[index].owner);
        struct naming *device = builder_process_naming(search->builder, owners.items[index].device);
        if (owner->part == 0 && device->part == 0) {
            array_push(*parts, (struct source_part){.rank = UNKNOWN, .world_size = UNKNOWN});
            owner->part = (uint32_t)parts->count;
        }
        owner->part = owner->part ? owner->part : device->part;
        device->part = device->part ? device->part : owner->part;
    }
}

// Pairing costs a step for each launcher and span, so it is not tried on very many processes.
static bool may_need_pairing(const struct builder *builder) {
    enum {
        MOST_DEVICES = 256
    };
    size_t hosts = 0, devices = 0;
    bool are_all_parted = true;
    ARRAY_EACH (const struct process_draft, process, builder->processes) {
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
    struct launcher_search search = {.builder = builder};
    for (uint32_t track = 0; track < builder->tracks.count; track++) {
        survey_track(&search, &builder->tracks.items[track]);
    }
    if (search.launchers.count > 1) {
        assign_parts(&search, parts);
    }
    array_free(search.calls);
    map_free(&search.latest_calls);
}
