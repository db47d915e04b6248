#include "questions/waves/rows.h"

#include <inttypes.h>

#include "base/map.h"
#include "base/sort.h"
#include "io/folder.h"

#define MOST_LINES_NAMED 4

struct wave_row_maker {
    const struct wave_profile *profile;
    enum wave_group group;
    wave_rows rows;
    struct map row_of_key; // for groups that span dispatches
};

static const struct wave_row blank_row = {
    .dispatch = UNKNOWN,
    .line = UNKNOWN,
    .address = UNKNOWN,
    .file_line = UNKNOWN,
    .cost = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN},
};

static const struct wave_source_file *file_of(const struct wave_row_maker *maker,
                                              const struct dispatch_profile *dispatch,
                                              const struct wave_line *line) {
    const struct wave_tables *tables = &maker->profile->trace->waves;
    return line->file == NO_INDEX
               ? NULL
               : &tables->files.items[dispatch->dispatch->files.first + line->file];
}

static void set_source(struct wave_row_maker *maker, const struct dispatch_profile *dispatch,
                       const struct wave_line *line, struct wave_row *row) {
    const struct wave_source_file *file = file_of(maker, dispatch, line);
    if (file) {
        row->file = trace_text(maker->profile->trace, file->path);
        row->file_line = line->file_line;
        row->short_source = text_printf("%s:%u", path_base_name(row->file.bytes), line->file_line);
    }
}

static struct wave_row row_of_line(struct wave_row_maker *maker,
                                   const struct dispatch_profile *dispatch, uint32_t place) {
    const struct wave_line *line = &dispatch->lines[place];
    struct wave_row row = blank_row;
    row.dispatch = dispatch->number;
    row.line = line->id;
    row.address = line->address;
    row.text = trace_text(maker->profile->trace, line->text);
    row.type = line->type;
    row.cost = dispatch->line_costs[place];
    set_source(maker, dispatch, line, &row);
    return row;
}

// "the loads at lines 5, 9 and 12", or else what kind of wait it is.
static struct text describe_wait(const struct dispatch_profile *dispatch, uint32_t place,
                                 struct wave_run run) {
    const struct wave_dependency *pairs = WAVE_ITEMS(dispatch->dependencies, run);
    if (run.count == 0) {
        return dispatch->lines[place].role == LINE_BARRIER ? TEXT("the other waves of its group")
                                                           : (struct text){0};
    }
    enum line_role role = dispatch->lines[pairs[0].memory_line].role;
    for (uint32_t index = 1; index < run.count; index++) {
        role = dispatch->lines[pairs[index].memory_line].role == role ? role : LINE_PLAIN;
    }
    const char *noun = role == LINE_LOAD ? "load" : role == LINE_STORE ? "store" : "instruction";
    const char *plural = run.count > 1 ? "s" : "";
    struct buffer words = {0};
    buffer_printf(&words, "the %s%s at line%s ", noun, plural, plural);
    uint32_t named = run.count > MOST_LINES_NAMED ? MOST_LINES_NAMED - 1 : run.count;
    for (uint32_t index = 0; index < named; index++) {
        const char *joint = text_list_joint(index, run.count);
        buffer_printf(&words, "%s%" PRId64, joint, dispatch->lines[pairs[index].memory_line].id);
    }
    if (named < run.count) {
        buffer_printf(&words, " and %u more", run.count - named);
    }
    return buffer_text(&words);
}

static void add_lines(struct wave_row_maker *maker, const struct dispatch_profile *dispatch) {
    bool wants_waits = maker->group == WAVES_BY_WAIT;
    for (uint32_t place = 0; place < dispatch->dispatch->lines.count; place++) {
        enum line_role role = dispatch->lines[place].role;
        struct wave_run run = dispatch_dependencies_of(dispatch, place);
        bool is_wait = role == LINE_WAIT || role == LINE_BARRIER || run.count > 0;
        if (dispatch->line_costs[place].hits <= 0 || (wants_waits && !is_wait)) {
            continue;
        }
        struct wave_row row = row_of_line(maker, dispatch, place);
        row.waited_for = describe_wait(dispatch, place, run);
        for (uint32_t index = run.first; index < run.first + run.count; index++) {
            const struct wave_line *memory =
                &dispatch->lines[dispatch->dependencies.items[index].memory_line];
            array_push(row.memory_instructions,
                       (struct memory_instruction){
                           memory->id, trace_text(maker->profile->trace, memory->text)});
        }
        array_push(maker->rows, row);
    }
}

// The pointer is good until the next row is added.
static struct wave_row *shared_row(struct wave_row_maker *maker, uint64_t key) {
    uint32_t *index = map_at(&maker->row_of_key, key, 0);
    if (*index == NO_INDEX) {
        *index = (uint32_t)maker->rows.count;
        array_push(maker->rows, blank_row);
    }
    return &maker->rows.items[*index];
}

static struct text line_of_text(struct text text, uint32_t number) {
    for (const char *newline; number > 1 && (newline = memchr(text.bytes, '\n', text.length));
         number--) {
        text = text_between(newline + 1, text_end(text));
    }
    const char *end = memchr(text.bytes, '\n', text.length);
    return number == 1 ? text_trim(end ? text_between(text.bytes, end) : text) : (struct text){0};
}

static void add_sources(struct wave_row_maker *maker, const struct dispatch_profile *dispatch) {
    for (uint32_t place = 0; place < dispatch->dispatch->lines.count; place++) {
        if (dispatch->line_costs[place].hits <= 0) {
            continue;
        }
        const struct wave_line *line = &dispatch->lines[place];
        const struct wave_source_file *file = file_of(maker, dispatch, line);
        struct wave_row *row = shared_row(maker, file ? map_pack(file->path, line->file_line) : 0);
        if (!row->short_source.bytes) {
            row->short_source = TEXT("(no source line)");
            set_source(maker, dispatch, line, row);
        }
        if (file && file->text != NO_INDEX && !row->text.bytes) {
            row->text =
                line_of_text(trace_text(maker->profile->trace, file->text), line->file_line);
        }
        wave_cost_add_known(&row->cost, dispatch->line_costs[place]);
    }
}

static void add_types(struct wave_row_maker *maker, const struct dispatch_profile *dispatch) {
    for (enum instruction_type type = 0; type < INSTRUCTION_TYPE_COUNT; type++) {
        if (dispatch->type_costs[type].hits > 0) {
            struct wave_row *row = shared_row(maker, type);
            row->type = type;
            row->text = text_of(instruction_type_names[type]);
            wave_cost_add_known(&row->cost, dispatch->type_costs[type]);
        }
    }
}

// A loop costs what the lines from its head to its branch do.
static void add_loops(struct wave_row_maker *maker, const struct dispatch_profile *dispatch) {
    ARRAY_EACH (const struct wave_loop, loop, dispatch->loops) {
        struct wave_row row = row_of_line(maker, dispatch, loop->head);
        row.last_line = dispatch->lines[loop->branch].id;
        row.iterations = row.cost.hits;
        row.taken = loop->taken;
        for (uint32_t place = loop->head + 1; place <= loop->branch; place++) {
            wave_cost_add_known(&row.cost, dispatch->line_costs[place]);
        }
        array_push(maker->rows, row);
    }
}

static void add_waves(struct wave_row_maker *maker, const struct dispatch_profile *dispatch) {
    const struct wave_profile *profile = maker->profile;
    const struct wave *waves = WAVE_ITEMS(profile->trace->waves.waves, dispatch->dispatch->waves);
    for (uint32_t index = 0; index < dispatch->dispatch->waves.count; index++) {
        const struct wave *wave = &waves[index];
        if (!wave_filter_passes(&profile->filter, wave)) {
            continue;
        }
        struct wave_totals totals = wave_measure(profile->trace, dispatch, wave, &profile->filter);
        struct wave_row row = {
            .dispatch = dispatch->number,
            .cost = totals.cost,
            .engine = wave->engine,
            .unit = wave->unit == NO_INDEX ? UNKNOWN : wave->unit,
            .simd = wave->simd,
            .slot = wave->slot,
            .number = wave->number,
            .begin_cycle = wave->begin_cycle,
            .end_cycle = wave->end_cycle,
        };
        memcpy(row.state_cycles, totals.state_cycles, sizeof row.state_cycles);
        array_push(maker->rows, row);
    }
}

static bool source_precedes(const void *left_item, const void *right_item) {
    const struct wave_row *left = left_item, *right = right_item;
    if (!left->file.bytes || !right->file.bytes) {
        return left->file.bytes != NULL;
    }
    int order = text_compare(left->file, right->file);
    return order ? order < 0 : left->file_line < right->file_line;
}

ORDER_BY(rank_precedes, wave_row, FALLING(rank))

wave_rows wave_rows_compute(const struct wave_profile *profile, enum wave_group group,
                            enum wave_order order) {
    static void (*const adders[])(struct wave_row_maker *, const struct dispatch_profile *) = {
        [WAVES_BY_INSTRUCTION] = add_lines, [WAVES_BY_SOURCE] = add_sources,
        [WAVES_BY_TYPE] = add_types,        [WAVES_BY_LOOP] = add_loops,
        [WAVES_BY_WAIT] = add_lines,        [WAVES_BY_WAVE] = add_waves};
    _Static_assert(sizeof(struct wave_row) <= SORT_MAX_ITEM_SIZE, "rows are sorted in place");
    struct wave_row_maker maker = {.profile = profile, .group = group};
    for (size_t index = 0; index < profile->dispatches.count; index++) {
        adders[group](&maker, &profile->dispatches.items[index]);
    }
    ARRAY_EACH (struct wave_row, row, maker.rows) {
        struct wave_cost cost = row->cost;
        const int64_t ranks[] = {[WAVES_ORDER_LATENCY] = cost.latency_cycles,
                                 [WAVES_ORDER_STALL] = cost.stall_cycles,
                                 [WAVES_ORDER_IDLE] = cost.idle_cycles,
                                 [WAVES_ORDER_HITS] = cost.hits,
                                 [WAVES_ORDER_PLACE] = 0};
        row->rank = ranks[order];
        row->share = cost.latency_cycles == UNKNOWN
                         ? (double)NAN
                         : share_of(cost.latency_cycles, profile->totals.cost.latency_cycles);
    }
    if (group == WAVES_BY_SOURCE) {
        array_sort(maker.rows, source_precedes);
    }
    array_sort(maker.rows, rank_precedes);
    return maker.rows;
}
