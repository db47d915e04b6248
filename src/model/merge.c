// The place of every row in the merged trace is settled first. Each part then moves its own rows
// there, and rewrites their strings, references and times as the schema describes them. No two
// parts write the same memory, so they move in parallel.
#include "model/merge.h"

#include "base/parallel.h"
#include "base/platform.h"
#include "base/search.h"
#include "base/sort.h"
#include "model/schema.h"

// Freed memory goes back to the system after each batch of parts.
enum {
    FEWEST_PARTS_OF_BATCH = 16,
    MOST_BATCHES = 6,
};

// These tables are in the order in which processes are shown. The rest are in that of the parts.
static const bool follows_processes[TABLE_COUNT] = {
    [TABLE_PROCESSES] = true, [TABLE_TRACKS] = true,   [TABLE_SPANS] = true,
    [TABLE_INSTANTS] = true,  [TABLE_COUNTERS] = true, [TABLE_SAMPLES] = true,
};

// Rows of a part that stay together, and the row of the merged trace where they start.
struct row_range {
    uint32_t first, end, place;
};

// The processes of one source and all that is on them. The first block of a part also has the whole
// of the tables that do not follow processes.
struct source_block {
    struct row_range ranges[TABLE_COUNT];
    uint32_t source; // in the merged trace
    int64_t key;     // that orders it: the source's rank, or else the source
};

struct merged_part {
    struct trace *trace;
    ARRAY(struct source_block) blocks; // in the part's own order
    string_id *strings;                // the merged trace's, by the part's
    uint32_t *labels;                  // the merged trace's, by the part's
    uint32_t first_argument, lists_before;
    int64_t shift_ns;
};

struct merging {
    struct trace whole;
    struct merged_part *parts, *end;
};

bool trace_has_distinct_ranks(const struct trace *trace) {
    struct map seen = {0};
    ARRAY_EACH (const struct source, source, trace->sources) {
        if (source->rank != UNKNOWN) {
            map_at(&seen, (uint64_t)source->rank, 0);
        }
    }
    bool are_distinct = seen.count == trace->sources.count;
    map_free(&seen);
    return are_distinct;
}

uint32_t trace_intern_label(struct trace *trace, struct map *known, struct label label) {
    uint32_t index =
        map_intern(known, map_pack(label.name, label.category),
                   map_pack(label.kind, label.cache << 8 | label.role), trace->labels.count);
    array_extend(trace->labels, index + 1, label);
    return index;
}

void spans_allocate(struct spans *spans, bool has_arguments) {
    spans->start_ns = memory_allocate(spans->count, sizeof *spans->start_ns);
    spans->duration_ns = memory_allocate(spans->count, sizeof *spans->duration_ns);
    spans->label = memory_allocate(spans->count, sizeof *spans->label);
    spans->parent = memory_allocate(spans->count, sizeof *spans->parent);
    spans->launch = memory_allocate(spans->count, sizeof *spans->launch);
    spans->flags = memory_allocate(spans->count, sizeof *spans->flags);
    if (has_arguments) {
        spans->arguments = memory_allocate(spans->count, sizeof *spans->arguments);
    }
}

static void share_strings_and_labels(struct trace *whole, struct merged_part *part,
                                     struct map *known_labels) {
    const struct trace *own = part->trace;
    part->strings = memory_allocate(strings_count(&own->strings), sizeof *part->strings);
    for (string_id id = 0; id < strings_count(&own->strings); id++) {
        part->strings[id] = strings_intern(&whole->strings, trace_text(own, id));
    }
    for (size_t index = 0; index < own->sources.count; index++) {
        // A converted file's formats lie among its strings, which are about to be freed.
        struct source *source = &own->sources.items[index];
        string_id id = strings_find(&own->strings, text_of(source->format));
        if (id != NO_INDEX) {
            source->format = trace_text(whole, part->strings[id]).bytes;
        }
    }
    part->labels = memory_allocate(own->labels.count, sizeof *part->labels);
    for (size_t index = 0; index < own->labels.count; index++) {
        struct label label = own->labels.items[index];
        label.name = part->strings[label.name];
        label.category = part->strings[label.category];
        part->labels[index] = trace_intern_label(whole, known_labels, label);
    }
}

static void add_faults(struct gpu_faults *sum, struct gpu_faults added) {
    sum->unmatched_ends = add_saturating(sum->unmatched_ends, added.unmatched_ends);
    sum->unmatched_results = add_saturating(sum->unmatched_results, added.unmatched_results);
    sum->duplicate_queries = add_saturating(sum->duplicate_queries, added.duplicate_queries);
    sum->duplicate_results = add_saturating(sum->duplicate_results, added.duplicate_results);
}

// Adds what is kept once for a whole trace.
static void add_totals(struct trace *whole, struct merged_part *part) {
    const struct trace *own = part->trace;
    part->shift_ns = own->origin_ns - whole->origin_ns;
    whole->duration_ns = larger(whole->duration_ns, part->shift_ns + own->duration_ns);
    health_import(&whole->health, &whole->strings, &own->health, &own->strings);
    add_faults(&whole->gpu.faults, own->gpu.faults);
    whole->waves.wave_count += own->waves.wave_count;
    whole->waves.line_count += own->waves.line_count;
}

// Ends the block after the source of its first process.
static void end_block(const struct trace *own, struct row_range *ranges) {
    const struct process *processes = own->processes.items;
    uint32_t process = ranges[TABLE_PROCESSES].first, track, counter;
    while (process < own->processes.count &&
           processes[process].source == processes[ranges[TABLE_PROCESSES].first].source) {
        process++;
    }
    SEARCH_FIRST(track, 0, own->tracks.count, own->tracks.items[track].process >= process);
    SEARCH_FIRST(counter, 0, own->counters.count, own->counters.items[counter].process >= process);
    ranges[TABLE_PROCESSES].end = process;
    ranges[TABLE_TRACKS].end = track;
    ranges[TABLE_COUNTERS].end = counter;
    if (track < own->tracks.count) {
        ranges[TABLE_SPANS].end = own->tracks.items[track].first_span;
        ranges[TABLE_INSTANTS].end = own->tracks.items[track].first_instant;
    }
    if (counter < own->counters.count) {
        ranges[TABLE_SAMPLES].end = own->counters.items[counter].first_sample;
    }
}

static void divide_into_blocks(struct merged_part *part, uint32_t first_source) {
    const struct trace *own = part->trace;
    struct source_block block = {0};
    do {
        for (enum table_id table = 0; table < TABLE_COUNT; table++) {
            block.ranges[table] = (struct row_range){
                .first = block.ranges[table].end, .end = (uint32_t)schema_count_rows(own, table)};
        }
        end_block(own, block.ranges);
        uint32_t process = block.ranges[TABLE_PROCESSES].first;
        block.source =
            first_source + (own->processes.count > 0 ? own->processes.items[process].source : 0);
        array_push(part->blocks, block);
    } while (block.ranges[TABLE_PROCESSES].end < own->processes.count);
}

typedef ARRAY(struct source_block *) block_order;

ORDER_IF(is_shown_before, struct source_block *, (*left)->key < (*right)->key)

// Returns how many rows the table has in all.
static uint32_t place_table(const block_order *order, enum table_id table) {
    uint32_t count = 0;
    for (size_t index = 0; index < order->count; index++) {
        struct row_range *range = &order->items[index]->ranges[table];
        if (range->end - range->first >= NO_INDEX - count) {
            scope_stop(STOP_ROW_LIMIT);
        }
        range->place = count;
        count += range->end - range->first;
    }
    return count;
}

// Labels are shared, and so are not moved as rows.
static bool is_moved_as_rows(enum table_id table) {
    return table != TABLE_LABELS && schema_storage(table).row_size > 0;
}

static void place_rows(struct merging *merging) {
    struct trace *whole = &merging->whole;
    struct trace ranked = {0}; // only its sources
    block_order by_part = {0}, as_shown = {0};
    for (struct merged_part *part = merging->parts; part < merging->end; part++) {
        divide_into_blocks(part, (uint32_t)ranked.sources.count);
        array_append(ranked.sources, part->trace->sources.items, part->trace->sources.count);
        for (size_t index = 0; index < part->blocks.count; index++) {
            array_push(by_part, &part->blocks.items[index]);
        }
    }
    bool uses_ranks = trace_has_distinct_ranks(&ranked);
    for (size_t index = 0; index < by_part.count; index++) {
        struct source_block *block = by_part.items[index];
        block->key = uses_ranks ? ranked.sources.items[block->source].rank : block->source;
        array_push(as_shown, block);
    }
    array_sort(as_shown, is_shown_before);
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        uint32_t count = place_table(follows_processes[table] ? &as_shown : &by_part, table);
        if (table == TABLE_TRACKS && count > MOST_TRACKS) {
            scope_stop(STOP_TRACK_LIMIT);
        } else if (table == TABLE_SPANS) {
            whole->spans.count = count;
        } else if (count > 0 && is_moved_as_rows(table)) {
            char *rows = memory_allocate(count, schema_storage(table).row_size);
            schema_set_array(whole, table,
                             (struct any_array){.items = rows, .count = count, .capacity = count});
        }
    }
}

#define ALLOCATE_ROWS(array, wanted)                                                               \
    (array_reserve(array, wanted), (void)((array).count = (wanted)))

// Makes room for what the schema has no array of.
static void allocate_columns(struct merging *merging) {
    struct trace *whole = &merging->whole;
    size_t arguments = 0, lists = 0;
    bool has_arguments = false;
    for (struct merged_part *part = merging->parts; part < merging->end; part++) {
        part->first_argument = (uint32_t)arguments;
        part->lists_before = (uint32_t)lists;
        arguments += part->trace->arguments.count;
        lists += part->trace->argument_list_ends.count - 1;
        has_arguments |= part->trace->spans.arguments != NULL;
    }
    if (arguments >= NO_INDEX || lists >= NO_INDEX) {
        scope_stop(STOP_ROW_LIMIT);
    }
    ALLOCATE_ROWS(whole->arguments, arguments);
    ALLOCATE_ROWS(whole->argument_list_ends, lists + 1);
    whole->argument_list_ends.items[NO_ARGUMENTS] = 0;
    ALLOCATE_ROWS(whole->waves.types, whole->waves.instructions.count);
    spans_allocate(&whole->spans, has_arguments);
}

// The row may also be the end of its table.
static uint32_t place_of_row(const struct merged_part *part, enum table_id table, uint32_t row) {
    if (row == NO_INDEX) {
        return NO_INDEX;
    }
    const struct source_block *blocks = part->blocks.items;
    size_t block = 0;
    if (follows_processes[table]) {
        SEARCH_FIRST(block, 0, part->blocks.count - 1, blocks[block].ranges[table].end > row);
    }
    return row - blocks[block].ranges[table].first + blocks[block].ranges[table].place;
}

static uint32_t place_of_list(const struct merged_part *part, uint32_t list) {
    return list == NO_ARGUMENTS ? NO_ARGUMENTS : list + part->lists_before;
}

static int64_t rewrite_value(const void *context, const struct column *column, int64_t value) {
    const struct merged_part *part = context;
    switch (column->type) {
    case COLUMN_STRING:
        return part->strings[value];
    case COLUMN_ROW:
    case COLUMN_RUN:
        return column->target == TABLE_LABELS ? part->labels[value]
                                              : place_of_row(part, column->target, (uint32_t)value);
    case COLUMN_ARGUMENTS:
        return place_of_list(part, (uint32_t)value);
    default:
        return value + part->shift_ns;
    }
}

// Copies a part's array, or one of its span columns, into the merged one. The part's is freed at
// once, so that the trace is never in memory twice.
static void move_items(const struct merged_part *part, enum table_id table, void *to, void *from,
                       size_t item_size) {
    for (size_t block = 0; block < part->blocks.count && from; block++) {
        struct row_range range = part->blocks.items[block].ranges[table];
        if (range.first < range.end) {
            memcpy((char *)to + range.place * item_size, (char *)from + range.first * item_size,
                   (range.end - range.first) * item_size);
        }
    }
    memory_free(from);
}

static void move_rows(struct trace *whole, const struct merged_part *part, enum table_id table) {
    schema_rewrite(part->trace, table, rewrite_value, part);
    void *rows = schema_array(part->trace, table).items;
    schema_set_array(part->trace, table, (struct any_array){0});
    move_items(part, table, schema_array(whole, table).items, rows, schema_storage(table).row_size);
}

static void move_arguments(struct trace *whole, const struct merged_part *part) {
    struct trace *own = part->trace;
    for (size_t index = 0; index < own->arguments.count; index++) {
        struct argument argument = own->arguments.items[index];
        argument.key = part->strings[argument.key];
        if (argument.type != ARGUMENT_INTEGER) {
            argument.value = part->strings[argument.value];
        }
        whole->arguments.items[part->first_argument + index] = argument;
    }
    for (uint32_t list = 1; list < own->argument_list_ends.count; list++) {
        whole->argument_list_ends.items[place_of_list(part, list)] =
            part->first_argument + own->argument_list_ends.items[list];
    }
    array_free(own->arguments);
}

static void rewrite_track_spans(struct spans spans, const struct merged_part *part,
                                uint32_t own_track) {
    const struct track *track = &part->trace->tracks.items[own_track];
    int64_t shift_ns =
        trace_track_process(part->trace, own_track)->has_own_clock ? 0 : part->shift_ns;
    uint32_t first = place_of_row(part, TABLE_SPANS, track->first_span);
    uint32_t moved_by = first - track->first_span; // may wrap around
    const uint32_t *labels = part->labels;
    for (size_t span = first, end = span + track->span_count; span < end; span++) {
        spans.start_ns[span] += shift_ns;
        spans.label[span] = labels[spans.label[span]];
        spans.parent[span] += spans.parent[span] == NO_INDEX ? 0 : moved_by;
        spans.launch[span] = place_of_row(part, TABLE_SPANS, spans.launch[span]);
        if (spans.arguments) {
            spans.arguments[span] = place_of_list(part, spans.arguments[span]);
        }
    }
}

static void move_spans(struct spans to, const struct merged_part *part) {
    struct spans from = part->trace->spans;
    part->trace->spans = (struct spans){0};
    move_items(part, TABLE_SPANS, to.start_ns, from.start_ns, sizeof *to.start_ns);
    move_items(part, TABLE_SPANS, to.duration_ns, from.duration_ns, sizeof *to.duration_ns);
    move_items(part, TABLE_SPANS, to.label, from.label, sizeof *to.label);
    move_items(part, TABLE_SPANS, to.parent, from.parent, sizeof *to.parent);
    move_items(part, TABLE_SPANS, to.launch, from.launch, sizeof *to.launch);
    move_items(part, TABLE_SPANS, to.arguments, from.arguments, sizeof *to.arguments);
    move_items(part, TABLE_SPANS, to.flags, from.flags, sizeof *to.flags);
    for (uint32_t track = 0; track < part->trace->tracks.count; track++) {
        rewrite_track_spans(to, part, track);
    }
}

static void move_part(void *context, size_t index, unsigned worker) {
    (void)worker;
    struct merging *merging = context;
    struct merged_part *part = &merging->parts[index];
    struct trace *whole = &merging->whole, *own = part->trace;
    for (size_t source = 0; source < own->sources.count; source++) {
        int64_t *origin_ns = &own->sources.items[source].origin_ns;
        *origin_ns = add_saturating(*origin_ns, -part->shift_ns);
    }
    move_spans(whole->spans, part);
    move_arguments(whole, part);
    move_items(part, TABLE_WAVE_INSTRUCTIONS, whole->waves.types.items, own->waves.types.items, 1);
    own->waves.types.items = NULL;
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        if (is_moved_as_rows(table)) {
            move_rows(whole, part, table);
        }
    }
    trace_free(own);
    array_free(part->blocks);
    memory_free(part->strings);
    memory_free(part->labels);
    // The merged columns are mapped, so they cannot reuse what small parts leave with malloc.
    size_t count = (size_t)(merging->end - merging->parts);
    if ((index + 1) % (FEWEST_PARTS_OF_BATCH + count / MOST_BATCHES) == 0) {
        platform_return_free_memory();
    }
}

struct trace trace_merge(struct trace *const *parts, size_t count, unsigned jobs) {
    if (count == 1) {
        struct trace only = *parts[0];
        *parts[0] = (struct trace){0};
        return only;
    }
    struct merging merging = {
        .whole = {.origin_ns = INT64_MAX, .counts_instructions = parts[0]->counts_instructions},
        .parts = memory_allocate(count, sizeof *merging.parts),
    };
    merging.end = merging.parts + count;
    struct trace *whole = &merging.whole;
    for (size_t index = 0; index < count; index++) {
        merging.parts[index].trace = parts[index];
        whole->origin_ns = smaller(whole->origin_ns, parts[index]->origin_ns);
    }
    struct map known_labels = {0};
    for (struct merged_part *part = merging.parts; part < merging.end; part++) {
        share_strings_and_labels(whole, part, &known_labels);
        add_totals(whole, part);
        strings_free(&part->trace->strings);
    }
    map_free(&known_labels);
    // Secrets are counted over a whole trace, and have a file only if there is just one.
    whole->health.issues[ISSUE_WITHHELD_SECRET].file = EMPTY_STRING;
    place_rows(&merging);
    allocate_columns(&merging);
    parallel_for(jobs, count, move_part, &merging);
    trace_find_first_rows(whole);
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        schema_sort(whole, table);
    }
    return *whole;
}
