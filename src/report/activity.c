// The stretch of time that the timeline opens on, and the minimap's picture of it.
//
// A few events on a wrong clock can make a trace thousands of times longer than its work. So the
// stretch is what lies near the bulk of the events, if that is a small part of the whole.
#include <math.h>

#include "base/sort.h"
#include "base/units.h"
#include "questions/common/selection.h"
#include "report/payload.h"

#define PROBE_COUNT 4096
#define STRAY_DIVISOR 50 // one event in this many, at each end, may be a stray
#define NARROWING 10     // how much shorter the stretch must be to be worth opening on
#define MINIMAP_BINS 1024

struct activity_stretch {
    int64_t start_ns, end_ns;
    int64_t stray_count;
};

static bool stretch_holds(struct activity_stretch stretch, int64_t time_ns) {
    return time_ns >= stretch.start_ns && time_ns <= stretch.end_ns;
}

// Where nearly all events start, widened by its own length on each side.
static struct activity_stretch find_bulk(const struct trace *trace, uint32_t event_count) {
    int64_t starts_ns[PROBE_COUNT];
    size_t count = (size_t)smaller(event_count, PROBE_COUNT);
    for (size_t probe = 0; probe < count; probe++) {
        starts_ns[probe] = item_start_ns(trace, (uint32_t)(probe * event_count / count));
    }
    sort_integers(starts_ns, count);
    int64_t first_ns = starts_ns[count / STRAY_DIVISOR];
    int64_t last_ns = starts_ns[count - 1 - count / STRAY_DIVISOR];
    int64_t length_ns = last_ns - first_ns;
    return (struct activity_stretch){.start_ns = first_ns - length_ns,
                                     .end_ns = add_saturating(last_ns, length_ns)};
}

static struct activity_stretch find_activity(const struct trace *trace, uint32_t event_count) {
    struct activity_stretch whole = {.end_ns = trace->duration_ns};
    if (event_count == 0) {
        return whole;
    }
    struct activity_stretch bulk = find_bulk(trace, event_count);
    struct activity_stretch near = {.start_ns = INT64_MAX};
    for (uint32_t item = 0; item < event_count; item++) {
        int64_t start_ns = item_start_ns(trace, item);
        if (!stretch_holds(bulk, start_ns)) {
            near.stray_count++;
            continue;
        }
        // An unfinished span reaches to the last stray, so only its start counts.
        int64_t known_ns = item_is_unfinished(trace, item) ? 0 : item_duration_ns(trace, item);
        near.start_ns = smaller(near.start_ns, start_ns);
        near.end_ns = larger(near.end_ns, start_ns + known_ns);
    }
    int64_t length_ns = near.end_ns - near.start_ns;
    return length_ns > 0 && near.end_ns <= trace->duration_ns &&
                   length_ns < trace->duration_ns / NARROWING
               ? near
               : whole;
}

struct minimap {
    struct activity_stretch stretch;
    double bins_per_ns;
    double loads[SIDE_COUNT][MINIMAP_BINS];
};

static double minimap_position(const struct minimap *minimap, int64_t time_ns) {
    int64_t kept_ns = smaller(larger(time_ns, minimap->stretch.start_ns), minimap->stretch.end_ns);
    return fmin((double)(kept_ns - minimap->stretch.start_ns) * minimap->bins_per_ns,
                MINIMAP_BINS - 1e-9);
}

static void add_work(struct minimap *minimap, double *loads, struct interval work) {
    double position = minimap_position(minimap, work.start_ns);
    double end = minimap_position(minimap, work.end_ns);
    for (size_t bin = (size_t)position; position < end; position = (double)++bin) {
        loads[bin] += fmin(end, (double)bin + 1) - position;
    }
}

// Streams overlap, so a device counts as being as busy as the sum of them, up to fully.
static void add_device(struct minimap *minimap, const struct trace *trace,
                       const struct process *device) {
    double loads[MINIMAP_BINS] = {0};
    for (uint32_t offset = 0; offset < device->track_count; offset++) {
        const struct track *track = &trace->tracks.items[device->first_track + offset];
        int64_t covered_until_ns = 0;
        for (uint32_t index = 0; index < track->span_count; index++) {
            uint32_t span = track->first_span + index;
            if (span_kind_is_device_work(trace_span_label(trace, span)->kind)) {
                int64_t start_ns = larger(trace->spans.start_ns[span], covered_until_ns);
                covered_until_ns = larger(trace_span_end_ns(trace, span), covered_until_ns);
                add_work(minimap, loads, (struct interval){start_ns, covered_until_ns});
            }
        }
    }
    for (size_t bin = 0; bin < MINIMAP_BINS; bin++) {
        minimap->loads[SIDE_DEVICE][bin] += fmin(loads[bin], 1);
    }
}

// Returns the load of a bin in which every device that ever works is busy.
static double measure_devices(struct minimap *minimap, const struct trace *trace) {
    size_t device_count = 0;
    ARRAY_EACH (const struct process, process, trace->processes) {
        if (process->side == SIDE_DEVICE && process->track_count > 0 && !process->has_own_clock) {
            add_device(minimap, trace, process);
            device_count++;
        }
    }
    return (double)device_count;
}

// One outer span would keep the host always busy, so its picture is of how many events start.
// The square root keeps quiet times visible beside bursts. Returns the highest load.
static double measure_host(struct minimap *minimap, const struct payload *payload) {
    const struct trace *trace = payload->trace;
    double *loads = minimap->loads[SIDE_HOST];
    for (uint32_t item = 0; item < trace_item_count(trace); item++) {
        int64_t start_ns = item_start_ns(trace, item);
        enum side side = span_kind_side(trace->labels.items[item_label(trace, item)].kind);
        if (side == SIDE_HOST && stretch_holds(minimap->stretch, start_ns)) {
            loads[(size_t)minimap_position(minimap, start_ns)]++;
        }
    }
    double highest = 0;
    for (size_t bin = 0; bin < MINIMAP_BINS; bin++) {
        loads[bin] = sqrt(loads[bin]);
        highest = fmax(highest, loads[bin]);
    }
    return highest;
}

static void write_heights(struct buffer *index, const char *name, const double *loads,
                          double full_load) {
    int64_t heights[MINIMAP_BINS];
    for (size_t bin = 0; bin < MINIMAP_BINS; bin++) {
        heights[bin] = full_load > 0 ? (int64_t)ceil(loads[bin] / full_load * MINIMAP_FULL) : 0;
    }
    columns_write_integers(index, name, heights, MINIMAP_BINS);
}

static void write_minimap(struct payload *payload, struct activity_stretch stretch) {
    double length_ns = (double)larger(stretch.end_ns - stretch.start_ns, 1);
    struct minimap minimap = {.stretch = stretch, .bins_per_ns = MINIMAP_BINS / length_ns};
    write_heights(&payload->index, "minimap.host", minimap.loads[SIDE_HOST],
                  measure_host(&minimap, payload));
    write_heights(&payload->index, "minimap.device", minimap.loads[SIDE_DEVICE],
                  measure_devices(&minimap, payload->trace));
}

void payload_write_activity(struct payload *payload) {
    const struct trace *trace = payload->trace;
    struct activity_stretch stretch = find_activity(trace, trace_item_count(trace));
    int64_t zero_seconds = trace->duration_ns > COLUMNS_EXACT_LIMIT ? stretch.start_ns / SECOND : 0;
    int64_t zero_ns = payload->zero_ns = zero_seconds * SECOND;
    struct records time = {.prefix = "time.",
                           .fields =
                               "zero_seconds start end activity_start activity_end stray_count"};
    RECORDS_ADD(&time, zero_seconds, -zero_ns, trace->duration_ns - zero_ns,
                stretch.start_ns - zero_ns, stretch.end_ns - zero_ns, stretch.stray_count);
    records_finish(&time, &payload->index);
    write_minimap(payload, stretch);
}
