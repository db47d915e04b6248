// Each round of a loop leaves more allocated than the one before.
//
// Every site that allocates has a balance for each lap: what it took, less what was freed of its
// blocks. A warm-up or an optimizer's state is one rise, and what a step hands to the next is one
// rise and then none. A leak rises again and again, to the end.
#include "base/display.h"
#include "base/map.h"
#include "base/search.h"
#include "questions/common/absent_owners.h"
#include "questions/diagnoses/diagnoses.h"
#include "questions/diagnoses/laps.h"
#include "questions/diagnoses/shortages.h"
#include "questions/diagnoses/workload.h"
#include "questions/memory/owners.h"

// docs/diagnoses.md states these. Growth counts if it is large, or if it is a share of the peak and
// more than a few scalars.
#define LARGE_BYTES 64000
#define FEWEST_BYTES 4000
#define LEAST_SHARE 0.01
// Growth that doubles the peak within a thousand laps goes before the causes of slowness.
#define LEAST_URGENT_SHARE 0.001

enum {
    FEWEST_RISES = 3,
    FEWEST_SPARSE_RISES = 5, // if most laps have none
    FEWEST_GRAPH_SITES = 3,
};

// The ends of one device's laps. Marks are taken both as the laps' ends and as their starts, since
// the last lap may be cut short, or may hold the freeing of everything.
struct course {
    const struct laps *laps;
    bool ends_at_marks;
    struct interval time;
};

// An operator in one module and function, or a span's name.
struct site {
    uint32_t span; // that allocated its latest block
    uint32_t lap;  // whose balance is open
    int64_t open_bytes, open_blocks;
    uint32_t first_rise, last_rise, rise_count;
    // Of the laps after its first rise.
    int64_t bytes, blocks, risen_bytes, least_rise_bytes, most_rise_bytes;
};

struct growth {
    const struct memory_device *device;
    struct course course;
    int64_t lap_bytes, first_bytes, last_bytes; // the last two are live after those laps
    struct places places;
    uint32_t span; // of the site that keeps most
    int64_t span_bytes, graph_site_count;
};

struct growth_survey {
    const struct memory_replay *memory;
    struct owner_index *index; // NULL until it is needed
    bool is_training;
    struct map site_of_key;
    ARRAY(struct site) sites;
};

static uint32_t lap_at(const struct course *course, int64_t time_ns) {
    const struct interval *marks = course->laps->marks.items;
    size_t lap;
    SEARCH_FIRST(lap, 0, course->laps->marks.count - 1,
                 course->ends_at_marks ? marks[lap].end_ns >= time_ns
                                       : marks[lap + 1].start_ns > time_ns);
    return (uint32_t)lap;
}

static void close_balance(struct site *site) {
    if (site->rise_count > 0) {
        site->bytes = add_saturating(site->bytes, site->open_bytes);
        site->blocks += site->open_blocks;
    }
    if (site->open_bytes > 0 && site->rise_count++ == 0) {
        site->first_rise = site->lap;
    } else if (site->open_bytes > 0) {
        site->last_rise = site->lap;
        site->risen_bytes = add_saturating(site->risen_bytes, site->open_bytes);
        site->least_rise_bytes = smaller(site->least_rise_bytes, site->open_bytes);
        site->most_rise_bytes = larger(site->most_rise_bytes, site->open_bytes);
    }
    site->open_bytes = site->open_blocks = 0;
}

static struct site *find_site(struct growth_survey *survey, const struct allocated_block *block) {
    const struct trace *trace = survey->memory->trace;
    uint64_t place = 0;
    uint32_t label = NO_INDEX;
    if (block->span != NO_INDEX) {
        struct owners owners = owners_of(survey->index, block->span);
        uint32_t called = memory_find_operator(trace, block->span);
        // A step's own span has a new name each time.
        bool is_step = owners.annotation_span == block->span && called == NO_INDEX;
        place = map_pack(owners.function, owners.instance);
        label = is_step ? NO_INDEX : trace->spans.label[called != NO_INDEX ? called : block->span];
    }
    uint32_t number = map_intern(&survey->site_of_key, place,
                                 map_pack(label, block_allocation(survey->memory, block)->category),
                                 survey->sites.count);
    array_extend(survey->sites, (size_t)number + 1, (struct site){.least_rise_bytes = INT64_MAX});
    return &survey->sites.items[number];
}

static void enter_event(struct growth_survey *survey, const struct course *course, uint32_t event) {
    const struct memory_replay *memory = survey->memory;
    const struct allocation *events = memory->trace->allocations.items;
    const struct allocated_block *block = &memory->blocks.items[memory->steps[event].block];
    const struct allocation *first = block_allocation(memory, block);
    bool is_freed =
        block->last_event != NO_INDEX && events[block->last_event].time_ns <= course->time.end_ns;
    if (first->time_ns < course->time.start_ns ||
        (is_freed &&
         lap_at(course, first->time_ns) == lap_at(course, events[block->last_event].time_ns))) {
        return;
    }
    struct site *site = find_site(survey, block);
    uint32_t lap = lap_at(course, events[event].time_ns);
    if (site->lap != lap) {
        close_balance(site);
        site->lap = lap;
    }
    bool is_taken = event == block->first_event;
    site->open_bytes = add_saturating(site->open_bytes, is_taken ? first->bytes : -first->bytes);
    site->open_blocks += is_taken ? 1 : -1;
    site->span = is_taken ? block->span : site->span;
}

// One block that is replaced by a larger may only follow the batch's size, or be a decoder's cache.
// So it counts only in training, and if it grows evenly.
static bool keeps_growing(const struct site *site, int64_t lap_count, bool is_training) {
    int64_t rises = site->rise_count;
    if (rises < FEWEST_RISES || (rises < FEWEST_SPARSE_RISES && 2 * rises <= lap_count)) {
        return false;
    }
    int64_t period = (site->last_rise - site->first_rise + rises - 2) / (rises - 1);
    bool lasts = site->first_rise <= lap_count / 2 &&
                 lap_count - 1 - site->last_rise < period + (rises >= FEWEST_SPARSE_RISES);
    bool piles_up = site->blocks >= (rises - 1) * 3 / 4 && site->blocks > 1;
    bool swells = is_training && share_of(site->least_rise_bytes, site->most_rise_bytes) >= 0.9;
    return lasts && share_of(site->bytes, site->risen_bytes) >= 0.75 && (piles_up || swells);
}

static void add_site(struct growth_survey *survey, const struct site *site, struct growth *growth) {
    int64_t bytes = site->bytes / (site->last_rise - site->first_rise);
    growth->lap_bytes = add_saturating(growth->lap_bytes, bytes);
    places_add(&growth->places, memory_name_place(survey->memory->trace, survey->index, site->span),
               bytes);
    if (bytes > growth->span_bytes) {
        growth->span = site->span;
        growth->span_bytes = bytes;
    }
    if (site->span != NO_INDEX) {
        growth->graph_site_count += owners_of(survey->index, site->span).phase == PHASE_FORWARD;
    }
}

// What the device gained after the first lap. This counts the frees of blocks from before the
// recording, so a queue that has reached its length gains nothing.
static int64_t measure_gain(const struct memory_replay *memory, struct growth *growth) {
    const struct allocation *events = memory->trace->allocations.items;
    int64_t gain_bytes = 0, latest_bytes = 0;
    for (uint32_t event = growth->device->first_event;
         event != NO_INDEX && events[event].time_ns <= growth->course.time.end_ns;
         event = memory->steps[event].next) {
        const struct memory_step *step = &memory->steps[event];
        int64_t bytes = events[event].bytes;
        if (step->block != NO_INDEX) {
            const struct allocated_block *block = &memory->blocks.items[step->block];
            latest_bytes = block_allocation(memory, block)->bytes;
            bytes = block->first_event == event ? latest_bytes : -latest_bytes;
        } else if (bytes == 0) { // a free of unknown size is taken to be like its neighbour
            bytes = -latest_bytes;
        }
        growth->last_bytes = step->live_bytes;
        if (lap_at(&growth->course, events[event].time_ns) == 0) {
            growth->first_bytes = step->live_bytes;
        } else {
            gain_bytes = add_saturating(gain_bytes, bytes);
        }
    }
    return gain_bytes;
}

static bool is_much(const struct memory_device *device, int64_t bytes) {
    return bytes >= LARGE_BYTES ||
           (bytes >= FEWEST_BYTES && share_of(bytes, device->peak.bytes) >= LEAST_SHARE);
}

// Its `lap_bytes` are 0 if there is none to speak of.
static struct growth measure_growth(struct growth_survey *survey,
                                    const struct memory_device *device, struct course course) {
    const struct memory_replay *memory = survey->memory;
    struct growth growth = {.device = device, .course = course, .span = NO_INDEX};
    int64_t lap_count = (int64_t)course.laps->marks.count;
    int64_t gain_bytes = measure_gain(memory, &growth) / (lap_count - 1);
    if (!is_much(device, gain_bytes)) {
        return growth;
    }
    survey->index = survey->index ? survey->index : owners_create(memory->trace);
    for (uint32_t event = device->first_event;
         event != NO_INDEX && memory->trace->allocations.items[event].time_ns <= course.time.end_ns;
         event = memory->steps[event].next) {
        if (memory->steps[event].block != NO_INDEX) {
            enter_event(survey, &course, event);
        }
    }
    ARRAY_EACH (struct site, site, survey->sites) {
        close_balance(site);
        if (keeps_growing(site, lap_count, survey->is_training)) {
            add_site(survey, site, &growth);
        }
    }
    survey->sites.count = 0;
    map_free(&survey->site_of_key);
    bool is_real = is_much(device, growth.lap_bytes) && gain_bytes >= growth.lap_bytes / 3;
    growth.lap_bytes = is_real ? growth.lap_bytes : 0;
    return growth;
}

static struct growth find_growth(struct growth_survey *survey, const struct memory_device *device,
                                 const struct laps *laps, struct interval time) {
    struct growth growth = {0};
    if (laps->marks.count < FEWEST_RISES) {
        return growth;
    }
    if (!laps->may_be_parts) {
        growth = measure_growth(
            survey, device,
            (struct course){.laps = laps,
                            .ends_at_marks = true,
                            .time = {time.start_ns, array_last(laps->marks).end_ns}});
    }
    return growth.lap_bytes > 0
               ? growth
               : measure_growth(survey, device, (struct course){.laps = laps, .time = time});
}

static void advise(struct finding_writer *writer, const struct growth *growth) {
    if (memory_find_operator(writer->trace, growth->span) == NO_INDEX) {
        buffer_append(&writer->advice,
                      TEXT("Free or reuse these blocks, or bound what holds them."));
        return;
    }
    buffer_append(
        &writer->advice,
        growth->graph_site_count >= FEWEST_GRAPH_SITES
            ? TEXT("A result seems to be kept with its autograd graph, as by total += loss. "
                   "Keep its .item() or .detach(), or compute it under torch.no_grad().")
            : TEXT("Find the list or cache that keeps these tensors. Keep only the numbers "
                   "that you need, or bound its length."));
    if (owners_explain_absence(writer->trace, false, true)) {
        buffer_append(&writer->advice, TEXT(" To name the function, record with with_stack=True."));
    }
}

static void say_source(struct finding_writer *writer, struct growth *growth) {
    if (!places_say(&growth->places, &writer->where)) {
        return;
    }
    buffer_append(&writer->message, TEXT(" What is kept was allocated in "));
    buffer_append(&writer->message, buffer_text(&writer->where));
    uint32_t called = memory_find_operator(writer->trace, growth->span);
    if (called != NO_INDEX && growth->span_bytes > growth->lap_bytes / 2) {
        struct text name = trace_text(writer->trace, trace_span_label(writer->trace, called)->name);
        if (!text_equal(buffer_text(&writer->where), name)) {
            buffer_printf(&writer->message, ", %sby ",
                          growth->span_bytes < growth->lap_bytes ? "mostly " : "");
            finding_say_name(writer, name);
        }
    }
    buffer_append_byte(&writer->message, '.');
}

static void report(struct finding_writer *writer, struct growth *growth, int64_t device_count) {
    const struct trace *trace = writer->trace;
    const struct laps *laps = growth->course.laps;
    buffer_append(&writer->message, TEXT("Memory on "));
    finding_say_name(writer, growth->device->device);
    buffer_printf(
        &writer->message,
        " grows by %s with each %s, from %s after the first of %s to %s after the last.",
        units_bytes(growth->lap_bytes).text, laps->word, units_bytes(growth->first_bytes).text,
        units_count((int64_t)laps->marks.count).text, units_bytes(growth->last_bytes).text);
    say_source(writer, growth);
    if (device_count > 1) {
        buffer_printf(&writer->message, " It grows on %s devices in all.",
                      units_count(device_count).text);
    }
    advise(writer, growth);
    shortage_begin_command(writer, growth->device->device);
    finding_repeat_times(writer);
    finding_add_figure(writer, "device", cell_of_text(growth->device->device));
    finding_add_figure(writer, "growth_bytes", cell_of_integer(growth->lap_bytes));
    finding_add_figure(writer, "step_count", cell_of_integer((int64_t)laps->marks.count));
    finding_add_figure(writer, "first_bytes", cell_of_integer(growth->first_bytes));
    finding_add_figure(writer, "last_bytes", cell_of_integer(growth->last_bytes));
    struct finding *finding =
        finding_add(writer, "memory_growth", RESTS_ON(EVIDENCE_LOGICAL_MEMORY));
    finding->urgency = share_of(growth->lap_bytes, growth->device->peak.bytes) >= LEAST_URGENT_SHARE
                           ? URGENCY_FAULT
                           : URGENCY_DIAGNOSIS;
    finding->span = growth->span;
    if (growth->span != NO_INDEX) {
        finding->when = interval_of_span(trace, growth->span);
    }
}

void diagnose_memory_growth(struct finding_writer *writer) {
    const struct trace *trace = writer->trace;
    if (trace->allocations.count < FEWEST_RISES) {
        return;
    }
    const struct laps *laps = laps_find(writer->selection);
    struct memory_replay memory = memory_replay_compute(writer->selection, NULL);
    struct growth_survey survey = {.memory = &memory};
    ARRAY_EACH (const struct label, label, trace->labels) {
        survey.is_training |= label->phase == PHASE_BACKWARD;
    }
    struct growth fastest = {0};
    int64_t device_count = 0;
    ARRAY_EACH (const struct memory_device, device, memory.devices) {
        uint32_t track = trace->allocations.items[device->first_event].track;
        struct growth growth = find_growth(
            &survey, device, &laps[trace_track_process(trace, track)->source], memory.window);
        device_count += growth.lap_bytes > 0;
        fastest = growth.lap_bytes > fastest.lap_bytes ? growth : fastest;
    }
    if (fastest.lap_bytes > 0) {
        report(writer, &fastest, device_count);
    }
    if (survey.index) {
        owners_release(survey.index);
    }
    memory_replay_free(&memory);
}
