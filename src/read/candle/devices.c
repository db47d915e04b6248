// What happened on devices: storages and their aliases, samples of memory, and timed intervals.
#include "base/sort.h"
#include "read/candle/run.h"

#define MOST_NAMED_ALIASES 8

struct storage {
    size_t allocation; // its place in the replay's
    size_t alias_count;
};

struct storage_replay {
    struct candle_run *run;
    ARRAY(struct allocation) allocations;
    ARRAY(struct storage) storages;
    struct map live;    // a storage, by device and id
    struct map aliases; // the storages and tensors that were paired
    struct map labels;  // of tensors
    int64_t live_count;
};

static void add_alias(struct storage_replay *replay, uint32_t index,
                      const struct candle_line *line) {
    struct candle_run *run = replay->run;
    struct storage *storage = &replay->storages.items[index];
    struct allocation *allocation = &replay->allocations.items[storage->allocation];
    uint32_t *is_alias = map_at(&replay->aliases, index, line->tensor);
    if (*is_alias != NO_INDEX) {
        run_report(run, ISSUE_DUPLICATE_ALLOCATION, line);
        return;
    }
    *is_alias = 0;
    if (++storage->alias_count <= MOST_NAMED_ALIASES + 1) {
        string_id label = map_get(&replay->labels, line->tensor, 0);
        run->scratch.length = 0;
        buffer_append(&run->scratch, builder_text(run->builder, allocation->name));
        buffer_append(&run->scratch, storage->alias_count > 1 ? TEXT(", ") : TEXT(""));
        buffer_append(&run->scratch,
                      storage->alias_count > MOST_NAMED_ALIASES
                          ? TEXT("...")
                          : builder_text(run->builder, label == NO_INDEX ? line->tensor : label));
        allocation->name = builder_string(run->builder, buffer_text(&run->scratch));
    }
}

static struct allocation allocation_of(struct candle_run *run, const struct candle_line *line) {
    const struct node *span = run_find_span(run, line);
    if (span && !span->is_open && !node_contains(span, line->time_ns, line->time_ns)) {
        run_report(run, ISSUE_MEMORY_OUTSIDE_SPAN, line);
    }
    return (struct allocation){line->time_ns,
                               line->bytes,
                               UNKNOWN,
                               UNKNOWN,
                               .track = span ? span->track : run->main_track,
                               .device = line->device,
                               .category = line->category,
                               .span = span ? span->handle : NO_HANDLE};
}

static void replay_event(struct storage_replay *replay, const struct candle_line *line) {
    struct candle_run *run = replay->run;
    struct allocation event = allocation_of(run, line);
    uint32_t *live = map_at(&replay->live, line->device, line->other);
    if (*live == NO_INDEX && line->is_free) {
        run_report_unknown(run, ISSUE_UNPAIRED_FREE, line);
        return;
    }
    if (*live == NO_INDEX) {
        *live = (uint32_t)replay->storages.count;
        array_push(replay->storages, (struct storage){replay->allocations.count});
        event.address = replay->storages.count;
        array_push(replay->allocations, event);
        replay->live_count++;
    }
    struct allocation first = replay->allocations.items[replay->storages.items[*live].allocation];
    if (first.bytes != line->bytes) {
        run_report(run, ISSUE_ALLOCATION_SIZE_MISMATCH, line);
    }
    if (line->is_free) {
        event.bytes = -first.bytes;
        event.address = first.address;
        array_push(replay->allocations, event);
        replay->live_count--;
        *live = NO_INDEX;
    } else {
        add_alias(replay, *live, line);
    }
}

ORDER_BY(is_earlier, candle_line, RISING(time_ns))

static void add_storages(struct candle_run *run) {
    struct storage_replay replay = {.run = run};
    ARRAY_EACH (const struct candle_line, tensor, run->lines[LINE_TENSOR]) {
        if (tensor->name != EMPTY_STRING) {
            *map_at(&replay.labels, tensor->tensor, 0) = tensor->name;
        }
    }
    array_sort(run->lines[LINE_MEMORY], is_earlier);
    for (size_t index = 0; index < run->lines[LINE_MEMORY].count; index++) {
        replay_event(&replay, &run->lines[LINE_MEMORY].items[index]);
    }
    for (size_t index = 0; index < replay.allocations.count; index++) {
        builder_add_row(run->builder, TABLE_ALLOCATIONS, &replay.allocations.items[index]);
    }
    run_count(run, ISSUE_RETAINED_ALLOCATIONS, replay.live_count, UNKNOWN);
    array_free(replay.allocations);
    array_free(replay.storages);
    map_free(&replay.live);
    map_free(&replay.aliases);
    map_free(&replay.labels);
}

void run_add_memory(struct candle_run *run) {
    add_storages(run);
    ARRAY_EACH (const struct candle_line, line, run->lines[LINE_MEMORY_SAMPLE]) {
        const int64_t *bytes = line->sampled_bytes;
        builder_add_memory_sample(run->builder, run->process,
                                  (struct memory_sample){.time_ns = line->time_ns,
                                                         .source = 0,
                                                         .device = line->device,
                                                         .used_bytes = bytes[0],
                                                         .free_bytes = bytes[1],
                                                         .reserved_bytes = bytes[2],
                                                         .capacity_bytes = bytes[3]});
    }
}

// Each clock of a device is a device of the model, so that no two are ever added or aligned.
static uint32_t find_device(struct candle_run *run, struct map *clocks,
                            const struct candle_line *line) {
    struct builder *builder = run->builder;
    uint32_t device = map_get(clocks, line->device, line->clock);
    if (device != NO_INDEX) {
        return device;
    }
    bool is_first = map_get(clocks, line->device, NO_ID) == NO_INDEX;
    run->scratch.length = 0;
    buffer_append(&run->scratch, builder_text(builder, line->device));
    if (!is_first) {
        buffer_printf(&run->scratch, " (clock %s)", builder_text(builder, line->clock).bytes);
    }
    struct text name = buffer_text(&run->scratch);
    device =
        builder_process(builder, ID_TEXT_BIT | strings_intern(builder_id_texts(builder), name));
    *builder_process_naming(builder, device) =
        (struct naming){.device_name = builder_string(builder, name),
                        .device_model = line->name,
                        .has_own_clock = true};
    *map_at(clocks, line->device, NO_ID) = device;
    return *map_at(clocks, line->device, line->clock) = device;
}

void run_add_intervals(struct candle_run *run) {
    struct builder *builder = run->builder;
    struct map clocks = {0};
    ARRAY_EACH (const struct candle_line, line, run->lines[LINE_INTERVAL]) {
        const struct node *span = run_find_span(run, line);
        string_id name = span ? span->line->name : EMPTY_STRING;
        struct label label = {name ? name : builder_string(builder, TEXT(NO_NAME)), line->name,
                              SPAN_DEVICE_ZONE};
        event_id stream = id_of_text(builder_id_texts(builder), builder_text(builder, line->other));
        uint32_t track = builder_thread(builder, find_device(run, &clocks, line), stream);
        uint32_t handle = builder_span_handle(builder);
        builder_add_span(builder, track,
                         (struct span_draft){line->time_ns, line->duration_ns,
                                             handle_as_correlation(handle),
                                             builder_label(builder, label)});
        if (span) {
            builder_add_row(builder, TABLE_CALLS, &(struct call){span->handle, handle});
        }
    }
}
