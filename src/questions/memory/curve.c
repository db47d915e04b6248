#include "base/map.h"
#include "base/sort.h"
#include "questions/memory/rows.h"

struct band_category {
    string_id name;
    int64_t at_peak_bytes;
};

ORDER_BY(is_larger, band_category, FALLING(at_peak_bytes))

// Returns the band of each category. Bands keep the order in which their categories first appear,
// which puts long-lived ones such as parameters at the bottom.
static struct map choose_bands(const struct memory_replay *memory,
                               const struct memory_device *device, struct curve *curve) {
    ARRAY(struct band_category) categories = {0};
    struct map bands = {0};
    for (uint32_t event = device->first_event; event != NO_INDEX;
         event = memory->steps[event].next) {
        if (memory->steps[event].block == NO_INDEX) {
            continue;
        }
        const struct allocated_block *block = &memory->blocks.items[memory->steps[event].block];
        const struct allocation *first = block_allocation(memory, block);
        uint32_t *index = map_at(&bands, first->category, 0);
        if (*index == NO_INDEX) {
            *index = (uint32_t)categories.count;
            array_push(categories, (struct band_category){.name = first->category});
        }
        int64_t *bytes = &categories.items[*index].at_peak_bytes;
        bool is_live = block->first_event == event && block_is_live_at(block, &device->peak);
        *bytes = add_saturating(*bytes, is_live ? first->bytes : 0);
    }
    bool has_rest = categories.count > CURVE_BANDS;
    if (has_rest) {
        array_sort(categories, is_larger);
    }
    for (size_t index = 0; index < categories.count; index++) {
        string_id name = categories.items[index].name;
        size_t band = index < CURVE_BANDS ? index : CURVE_BANDS - 1;
        *map_at(&bands, name, 0) = (uint32_t)band;
        array_extend(curve->bands, band + 1, TEXT(""));
        curve->bands.items[band] = has_rest && band == CURVE_BANDS - 1 ? TEXT("(other categories)")
                                   : name == EMPTY_STRING              ? TEXT("(no category)")
                                                          : trace_text(memory->trace, name);
    }
    return bands;
}

static bool is_point(const struct memory_replay *memory, uint32_t event) {
    int64_t time_ns = memory->trace->allocations.items[event].time_ns;
    return memory->steps[event].is_settled && time_ns >= memory->window.start_ns &&
           time_ns <= memory->window.end_ns;
}

// The length of a stretch that keeps two points, or 0 if all of them fit.
static int64_t choose_stretch(const struct memory_replay *memory,
                              const struct memory_device *device, size_t most_points) {
    struct interval times = {INT64_MAX, 0};
    size_t count = 0;
    for (uint32_t event = device->first_event; event != NO_INDEX;
         event = memory->steps[event].next) {
        if (is_point(memory, event)) {
            times.end_ns = memory->trace->allocations.items[event].time_ns;
            times.start_ns = smaller(times.start_ns, times.end_ns);
            count++;
        }
    }
    return count <= most_points ? 0
                                : (times.end_ns - times.start_ns) / (int64_t)(most_points / 2) + 1;
}

// Divides time into equal stretches, and keeps the highest and the last point of each.
struct curve_thinner {
    int64_t stretch_ns;
    int64_t stretch;    // the number of the current one
    size_t first_point; // the current stretch's highest, which its latest may follow
};

static void add_point(struct curve *curve, struct curve_thinner *thinner,
                      struct curve_point point) {
    int64_t stretch = thinner->stretch_ns > 0 ? point.time_ns / thinner->stretch_ns : 0;
    if (thinner->stretch_ns == 0 || stretch != thinner->stretch) {
        thinner->stretch = stretch;
        thinner->first_point = curve->points.count;
    } else {
        bool is_highest = point.live_bytes > curve->points.items[thinner->first_point].live_bytes;
        curve->points.count = thinner->first_point + !is_highest;
    }
    array_push(curve->points, point);
}

struct curve memory_curve(const struct memory_replay *memory, const struct memory_device *device,
                          size_t most_points) {
    struct curve curve = {0};
    struct map bands = choose_bands(memory, device, &curve);
    struct curve_thinner thinner = {.stretch_ns = choose_stretch(memory, device, most_points),
                                    .stretch = UNKNOWN};
    struct curve_point point = {.time_ns = memory->window.start_ns,
                                .live_bytes = larger(device->before_bytes, 0)};
    for (uint32_t event = device->first_event; event != NO_INDEX;
         event = memory->steps[event].next) {
        const struct memory_step *step = &memory->steps[event];
        int64_t time_ns = memory->trace->allocations.items[event].time_ns;
        if (time_ns > memory->window.end_ns) {
            continue;
        }
        if (time_ns >= memory->window.start_ns && curve.points.count == 0) {
            array_push(curve.points, point);
        }
        if (step->block != NO_INDEX) {
            const struct allocated_block *block = &memory->blocks.items[step->block];
            const struct allocation *first = block_allocation(memory, block);
            int64_t *bytes = &point.band_bytes[map_get(&bands, first->category, 0)];
            *bytes =
                add_saturating(*bytes, block->first_event == event ? first->bytes : -first->bytes);
        }
        point.live_bytes = step->live_bytes;
        point.time_ns = larger(time_ns, memory->window.start_ns);
        if (is_point(memory, event)) {
            add_point(&curve, &thinner, point);
        }
    }
    if (curve.points.count == 0) {
        array_push(curve.points, point);
    }
    curve.is_thinned = thinner.stretch_ns > 0;
    ARRAY_EACH (struct curve_point, kept, curve.points) {
        kept->category_bytes.items = kept->band_bytes;
        kept->category_bytes.count = curve.bands.count;
    }
    return curve;
}
