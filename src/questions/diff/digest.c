#include "questions/diff/digest.h"

#include "base/decimal.h"
#include "base/search.h"
#include "base/sort.h"
#include "io/folder.h"
#include "questions/common/steps.h"
#include "questions/common/sums.h"
#include "questions/common/walk.h"
#include "questions/gpu/devices.h"
#include "questions/memory/replay.h"

const char *const condition_keys[CONDITION_COUNT] = {
    "entrypoint",
    "phase",
    "device",
    "timing mode",
    "measured region device synchronized",
    "measurement scope",
    "warmup steps",
    "capture step",
    "workload id",
    "model id",
    "config id",
    "data id",
    "seed policy",
    "physical batch",
    "accumulation steps",
    "precision",
    "device state",
    "platform",
};

// A step with the gap after it.
struct step_window {
    struct interval time;
    uint32_t source;
    struct interval all_steps; // of its source, if there are several
};

struct run_digester {
    struct digests *digests;
    struct compared_run *run;
    const struct selection *selection;
    const struct trace *trace;
    ARRAY(struct step_window) windows;
    size_t latest_window;
    bool is_launched_only;
    int64_t *backlogs_ns;      // by track
    struct map measured_steps; // by source and number
    uint32_t *name_of_label;
    uint32_t *open_spans; // by name
    // These are for rows of owners.
    struct owner_index *owners;
    struct map name_of_owner; // by where its text lies, and its shapes
    index_array latest_calls; // by name
    string_id shapes_key;
    bool has_work, has_owner;
};

static struct text keep_text(struct digests *digests, struct text text) {
    return strings_text(&digests->strings, strings_intern(&digests->strings, text));
}

// The order in which times are added does not matter, since a conversion may change it.
static void likeness_add(struct run_likeness *likeness, struct interval time) {
    uint64_t duration = (uint64_t)(time.end_ns - time.start_ns) * 0x9E3779B97F4A7C15U;
    uint64_t mixed = (duration ^ (uint64_t)time.start_ns) * 0xD6E8FEB86659FD93U;
    likeness->hash += mixed ^ mixed >> 32;
    likeness->variety |= UINT64_C(1) << (duration >> 58);
}

static string_id stabilise(struct digests *digests, struct text name, struct buffer *scratch) {
    scratch->length = 0;
    diff_append_stable_name(scratch, name);
    return strings_intern(&digests->strings, buffer_text(scratch));
}

static uint32_t find_name(struct digests *digests, string_id id, string_id shapes, enum side side) {
    id = frame_matcher_name(&digests->functions, id);
    uint32_t index =
        map_intern(&digests->name_indices, map_pack(id, shapes), side, digests->names.count);
    array_extend(digests->names, (size_t)index + 1,
                 (struct stable_name){.text = strings_text(&digests->strings, id),
                                      .shapes = shapes == EMPTY_STRING
                                                    ? (struct text){0}
                                                    : strings_text(&digests->strings, shapes),
                                      .side = side});
    return index;
}

// The functions of a graph's capture are stated, and have no labels.
static void match_names(struct run_digester *digester) {
    struct digests *digests = digester->digests;
    const struct trace *trace = digester->trace;
    bool is_after = digester->run->version == AFTER;
    struct buffer scratch = {0};
    uint32_t *names = digester->name_of_label = memory_allocate(trace->labels.count, sizeof *names);
    for (size_t label = 0; label < trace->labels.count; label++) {
        names[label] =
            stabilise(digests, trace_text(trace, trace->labels.items[label].name), &scratch);
        frame_matcher_see(&digests->functions, &digests->strings, names[label], is_after);
    }
    for (size_t row = 0; row < trace->stated_owners.count && digests->group == DIFF_BY_FUNCTION;
         row++) {
        struct text function = trace_text(trace, trace->stated_owners.items[row].function);
        frame_matcher_see(&digests->functions, &digests->strings,
                          stabilise(digests, function, &scratch), is_after);
    }
    if (is_after) {
        frame_matcher_match(&digests->functions);
    }
    for (size_t label = 0; label < trace->labels.count && digests->group == DIFF_BY_NAME; label++) {
        names[label] = find_name(digests, names[label], EMPTY_STRING,
                                 span_kind_side(trace->labels.items[label].kind));
    }
    buffer_free(&scratch);
}

// Where only some of the trace's steps are compared, the others are no part of the gaps between
// them.
static int64_t find_next_step(const struct trace *trace, const struct frame_row *row) {
    size_t next = row->paced_end_ns == UNKNOWN
                      ? trace->steps.count
                      : trace_first_step_after(trace, &trace->steps, row->source,
                                               trace_span_end_ns(trace, row->span));
    const struct step *step = next < trace->steps.count ? &trace->steps.items[next] : NULL;
    return step && step->source == row->source &&
                   trace->spans.start_ns[step->span] >= trace_span_end_ns(trace, row->span)
               ? trace->spans.start_ns[step->span]
               : INT64_MAX;
}

static struct interval time_on_host(const struct trace *trace, const struct frame_row *row) {
    return row->span == NO_INDEX ? (struct interval){row->start_ns, row->end_ns}
                                 : interval_of_span(trace, row->span);
}

static void add_windows(struct run_digester *digester, const struct frame_row *rows, size_t count) {
    const struct trace *trace = digester->trace;
    struct interval last = time_on_host(trace, &rows[count - 1]);
    int64_t end_ns = larger(last.start_ns, larger(last.end_ns, rows[count - 1].present_ns));
    struct interval all_steps = {time_on_host(trace, rows).start_ns,
                                 count > 1 ? larger(last.end_ns, last.start_ns + 1) : INT64_MAX};
    for (size_t index = 0; index < count; index++) {
        const struct frame_row *row = &rows[index];
        struct interval time = {time_on_host(trace, row).start_ns,
                                index + 1 < count ? time_on_host(trace, row + 1).start_ns : end_ns};
        time.end_ns = smaller(time.end_ns, find_next_step(trace, row));
        if (row->work_ns != UNKNOWN) {
            *map_at(&digester->measured_steps, row->source, (uint64_t)row->number) = 0;
            array_push(
                digester->windows,
                (struct step_window){.time = time, .source = row->source, .all_steps = all_steps});
        }
    }
}

// The steps are summed, so that a few long ones count for as long as they take.
static void time_steps(struct compared_run *run, const struct frames *frames) {
    int64_t *durations_ns = memory_allocate(frames->rows.count, sizeof *durations_ns);
    int64_t count = 0;
    double periods_ns = 0;
    double period_count = 0;
    const struct frame_row *previous = NULL;
    ARRAY_EACH (const struct frame_row, row, frames->rows) {
        if (row->work_ns == UNKNOWN) {
            continue;
        }
        durations_ns[count++] = row->work_ns;
        accumulate(&run->totals[TOTAL_STEP].of_steps, row->work_ns);
        if (run->steps == LOOP_STEPS && previous && previous->source == row->source) {
            periods_ns += (double)(row->paced_end_ns - previous->paced_end_ns);
            period_count++;
        }
        previous = row;
    }
    run->steps_of_all_sources = count;
    if (period_count > 0) {
        run->totals[TOTAL_STEP_PERIOD].of_steps =
            llround(fmin(fmax(periods_ns, 0) / period_count * (double)count, 9e18));
    }
    if (run->step_count >= 20) { // with fewer, the 95th percentile is only the largest
        sort_integers(durations_ns, (size_t)count);
        run->totals[TOTAL_SLOW_STEP].of_run = durations_ns[(count * 95 + 99) / 100 - 1];
    }
    memory_free(durations_ns);
}

static void measure_steps(struct run_digester *digester, const struct frames *frames) {
    struct compared_run *run = digester->run;
    const struct frame_row *rows = frames->rows.items;
    for (size_t first = 0, end = 0; first < frames->rows.count; first = end) {
        SEARCH_FIRST(end, first, frames->rows.count, rows[end].source != rows[first].source);
        // Only a source's last frame can lack its end, and it is then outside the steps.
        size_t count = end - first - (rows[end - 1].work_ns == UNKNOWN);
        run->step_count = larger(run->step_count, (int64_t)count);
        if (count > 0) {
            add_windows(digester, rows + first, count);
        }
    }
    if (run->step_count > 0) {
        run->steps = frames->origin == FROM_STEPS ? LOOP_STEPS : FRAME_STEPS;
        time_steps(run, frames);
    }
}

static bool window_holds(const struct step_window *window, uint32_t source, int64_t time_ns) {
    return window->source == source && time_ns >= window->time.start_ns &&
           time_ns < window->time.end_ns;
}

static const struct step_window *find_window(struct run_digester *digester, uint32_t source,
                                             int64_t time_ns) {
    const struct step_window *windows = digester->windows.items;
    if (!window_holds(&windows[digester->latest_window], source, time_ns)) {
        size_t found;
        SEARCH_FIRST(found, 0, digester->windows.count - 1,
                     windows[found].source != source ? windows[found].source > source
                                                     : windows[found].time.end_ns > time_ns);
        digester->latest_window = found;
    }
    const struct step_window *window = &windows[digester->latest_window];
    return window_holds(window, source, time_ns) ? window : NULL;
}

// A span belongs to the step in which it starts or was launched, unless it encloses them all.
static enum step_slot find_slot(struct run_digester *digester, uint32_t track, uint32_t span) {
    const struct trace *trace = digester->trace;
    const struct process *process = trace_track_process(trace, track);
    if (digester->windows.count == 0 || process->has_own_clock) {
        return OUTSIDE_STEPS;
    }
    uint32_t launch = process->side == SIDE_DEVICE ? trace->spans.launch[span] : NO_INDEX;
    struct interval time = interval_of_span(trace, launch == NO_INDEX ? span : launch);
    if (process->side == SIDE_DEVICE &&
        steps_launch_time(trace, span, digester->backlogs_ns[track]) == UNKNOWN) {
        return OUTSIDE_STEPS;
    }
    const struct step_window *window = find_window(digester, process->source, time.start_ns);
    bool is_outside = !window || (time.start_ns <= window->all_steps.start_ns &&
                                  time.end_ns >= window->all_steps.end_ns);
    return is_outside ? OUTSIDE_STEPS : INSIDE_STEPS;
}

static uint32_t find_path(struct run_digester *digester, uint32_t parent, uint32_t name) {
    struct digests *digests = digester->digests;
    uint32_t *path = map_at(&digests->path_indices, parent, name);
    if (*path == NO_INDEX) {
        *path = (uint32_t)digests->paths.count;
        uint32_t depth = parent == NO_INDEX ? 0 : digests->paths.items[parent].depth + 1;
        array_push(digests->paths,
                   (struct diff_path){.parent = parent,
                                      .name = name,
                                      .depth = depth,
                                      .is_recursive = depth > 0 && digester->open_spans[name] > 0});
    }
    array_extend(digester->run->path_ns, (size_t)*path + 1, (struct span_tally){0});
    return *path;
}

static bool is_compared(const struct run_digester *digester, uint32_t span) {
    const struct label *label = trace_span_label(digester->trace, span);
    return label_is_work(label) && !(digester->is_launched_only && span_kind_is_leaf(label->kind) &&
                                     digester->trace->spans.launch[span] == NO_INDEX);
}

static uint32_t find_owner(struct run_digester *digester, const struct owners *owners) {
    struct digests *digests = digester->digests;
    const struct trace *trace = digester->trace;
    struct text owner = diff_owner_name(trace, digester->owners, owners, digests->group);
    string_id shapes =
        trace_find_argument_text(trace, owners->operator_arguments, digester->shapes_key);
    digester->has_work = true;
    digester->has_owner |= owner.length > 0;
    uint32_t *name = map_at(&digester->name_of_owner, (uintptr_t)owner.bytes, shapes);
    if (*name == NO_INDEX) {
        struct buffer scratch = {0};
        owner = owner.length > 0 ? owner : text_printf("(no %s)", diff_group_noun(digests->group));
        string_id id = stabilise(digests, owner, &scratch);
        *name = find_name(digests, id, strings_intern(&digests->strings, trace_text(trace, shapes)),
                          SIDE_DEVICE);
        buffer_free(&scratch);
    }
    return *name;
}

// Calls are those of operators, which do not depend on how many kernels a library takes for one.
static void add_to_owner(struct run_digester *digester, struct visit *visit, enum step_slot slot) {
    struct compared_run *run = digester->run;
    struct owners owners = owners_of(digester->owners, visit->span);
    uint32_t name = find_owner(digester, &owners);
    array_extend(run->name_ns, (size_t)name + 1, (struct span_tally){0});
    array_extend(run->name_counts, (size_t)name + 1, (struct span_tally){0});
    array_extend(digester->latest_calls, (size_t)name + 1, NO_INDEX);
    visit->note = find_path(digester, NO_INDEX, name);
    accumulate(&run->path_ns.items[visit->note].in[slot], visit->duration_ns);
    accumulate(&run->name_ns.items[name].in[slot], visit->duration_ns);
    run->name_counts.items[name].in[slot] += digester->latest_calls.items[name] != owners.call;
    digester->latest_calls.items[name] = owners.call;
}

static void add_to_name(struct run_digester *digester, struct visit *visit, enum step_slot slot) {
    struct compared_run *run = digester->run;
    const struct label *label = trace_span_label(digester->trace, visit->span);
    uint32_t name = digester->name_of_label[digester->trace->spans.label[visit->span]];
    int64_t duration_ns = label->role == ROLE_HASHING ? 0 : visit->duration_ns;
    visit->note = find_path(digester, visit->note, name);
    accumulate(&run->path_ns.items[visit->note].in[slot], duration_ns);
    run->name_counts.items[name].in[slot] += label->role == ROLE_ORDINARY;
    if (digester->open_spans[name]++ == 0) {
        accumulate(&run->name_ns.items[name].in[slot], duration_ns);
    }
}

static void enter_span(void *context, uint32_t track, struct visit *visit) {
    struct run_digester *digester = context;
    if (!is_compared(digester, visit->span)) {
        return;
    }
    const struct label *label = trace_span_label(digester->trace, visit->span);
    enum step_slot slot = find_slot(digester, track, visit->span);
    likeness_add(&digester->run->likeness, interval_of_span(digester->trace, visit->span));
    if (!digester->owners) {
        add_to_name(digester, visit, slot);
    } else if (span_kind_is_device_work(label->kind) &&
               visit->note == NO_INDEX) { // or it is nested
        add_to_owner(digester, visit, slot);
    }
    if (label->kind == SPAN_KERNEL) {
        struct run_total *kernels = &digester->run->totals[TOTAL_KERNELS];
        accumulate(&kernels->of_run, visit->duration_ns);
        accumulate(&kernels->of_steps, slot == INSIDE_STEPS ? visit->duration_ns : 0);
    }
}

static void leave_span(void *context, uint32_t track, struct visit *visit) {
    (void)track;
    struct run_digester *digester = context;
    if (!digester->owners && is_compared(digester, visit->span)) {
        digester->open_spans[digester->name_of_label[digester->trace->spans.label[visit->span]]]--;
    }
}

static void measure_spans(struct run_digester *digester) {
    size_t name_count = digester->digests->names.count;
    array_extend(digester->run->name_ns, name_count, (struct span_tally){0});
    array_extend(digester->run->name_counts, name_count, (struct span_tally){0});
    digester->backlogs_ns = steps_find_backlogs(digester->trace);
    digester->open_spans = memory_allocate(name_count, sizeof *digester->open_spans);
    walk_stack stack = {0};
    for (uint32_t track = 0; track < digester->trace->tracks.count; track++) {
        walk_track(digester->selection, track, &stack, enter_span, leave_span, digester);
    }
    array_free(stack);
    memory_free(digester->open_spans);
    memory_free(digester->backlogs_ns);
}

static void measure_devices(struct run_digester *digester, struct gpu_filter filter) {
    struct gpu_scope scope = gpu_scope_create(digester->selection, filter);
    struct devices devices = devices_compute(&scope, 0);
    struct run_total *busy = &digester->run->totals[TOTAL_GPU_BUSY];
    struct run_total *exposed = &digester->run->totals[TOTAL_EXPOSED_COMM];
    ARRAY_EACH (const struct device_time, device, devices.devices) {
        accumulate(&busy->of_run, device->time.busy_ns);
        accumulate(&exposed->of_run, device->time.exposed_comm_ns);
        digester->run->device_model = keep_text(digester->digests, device->model);
    }
    for (size_t index = 0; index < devices.steps.count && digester->run->steps == LOOP_STEPS;
         index++) {
        const struct device_step *step = &devices.steps.items[index];
        uint32_t source = digester->trace->processes.items[step->process].source;
        if (map_get(&digester->measured_steps, source, (uint64_t)step->number) != NO_INDEX) {
            accumulate(&busy->of_steps, step->time.busy_ns);
            accumulate(&exposed->of_steps, step->time.exposed_comm_ns);
        }
    }
    devices_free(&devices);
    gpu_scope_free(&scope);
}

static int64_t measure_memory(const struct selection *selection) {
    struct memory_replay memory = memory_replay_compute(selection, NULL);
    int64_t peak_bytes = memory.devices.count > 0 ? memory.peak.bytes : UNKNOWN;
    memory_replay_free(&memory);
    return peak_bytes;
}

static struct text find_fact(struct digests *digests, const struct trace *trace, const char *key) {
    ARRAY_EACH (const struct fact, fact, trace->measurements.facts) {
        if (text_is(trace_text(trace, fact->key), key)) {
            return keep_text(digests, trace_text(trace, fact->value));
        }
    }
    return TEXT("");
}

// A trace that does not record its rank may still be named for it, as rank3.json or rank_3.db is.
static int64_t find_lone_rank(const struct trace *trace) {
    const struct source *source = trace->sources.items;
    if (trace->sources.count > 1 || source->rank != UNKNOWN) {
        return trace->sources.count > 1 ? UNKNOWN : source->rank;
    }
    struct text name = text_of(path_base_name(trace_text(trace, source->path).bytes));
    for (const char *word = name.bytes; (word = strstr(word, "rank")); word++) {
        const char *digits = word + strlen("rank") + (strspn(word + strlen("rank"), "-_") > 0);
        int64_t rank;
        if ((word == name.bytes || strchr("-_.", word[-1])) &&
            decimal_parse_integer((struct text){digits, strspn(digits, "0123456789")}, &rank)) {
            return rank;
        }
    }
    return UNKNOWN;
}

static struct compared_run describe_run(struct digests *digests, const char *path,
                                        const struct selection *selection) {
    const struct trace *trace = selection->trace;
    struct compared_run run = {.path = keep_text(digests, text_of(path)),
                               .format =
                                   keep_text(digests, text_of(trace->sources.items[0].format)),
                               .device_model = TEXT(""),
                               .world_size = trace->sources.items[0].world_size,
                               .lone_rank = find_lone_rank(trace),
                               .level = health_level(&trace->health),
                               .counts_instructions = trace->counts_instructions};
    for (enum total total = 0; total < TOTAL_COUNT; total++) {
        run.totals[total] = (struct run_total){.of_run = UNKNOWN, .of_steps = UNKNOWN};
    }
    run.id = find_fact(digests, trace, "run id");
    for (size_t index = 0; index < CONDITION_COUNT; index++) {
        run.conditions[index] = find_fact(digests, trace, condition_keys[index]);
    }
    run.totals[TOTAL_PEAK_MEMORY].of_run = measure_memory(selection);
    run.totals[TOTAL_WALL].of_run = selection_duration_ns(selection);
    return run;
}

// Two measurements do not agree by chance in this many different durations.
#define LEAST_TELLING_VARIETY 24

// Whether they differ only in their endings, as run.json, run.weft and run.json.gz do.
static bool is_named_alike(struct text path, struct text other) {
    const char *dot = strrchr(path_base_name(path.bytes), '.');
    return dot && text_starts_with(other, text_between(path.bytes, dot + 1));
}

// Counted twice, a run would make its side look free of noise. Counts of instructions may well
// agree between real runs, so for those the names must agree too.
static bool runs_are_copies(const struct compared_run *one, const struct compared_run *other) {
    if (one->likeness.hash != other->likeness.hash || one->lone_rank != other->lone_rank) {
        return false;
    }
    bool is_telling = !one->counts_instructions &&
                      __builtin_popcountll(one->likeness.variety) >= LEAST_TELLING_VARIETY;
    return is_telling || path_is_same_file(one->path.bytes, other->path.bytes) ||
           is_named_alike(one->path, other->path) || is_named_alike(other->path, one->path);
}

static void keep_run(struct digests *digests, struct compared_run run, const struct trace *trace) {
    ARRAY_EACH (const struct compared_run, earlier, digests->runs) {
        if (earlier->version == run.version && runs_are_copies(earlier, &run)) {
            string_id file = strings_intern(&digests->strings, run.path);
            health_add(&digests->health, ISSUE_REPEATED_RUN,
                       (struct issue_tally){.count = 1, .file = file, .first_offset = UNKNOWN});
            digests->repeated_path = run.path;
            return;
        }
    }
    health_import(&digests->health, &digests->strings, &trace->health, &trace->strings);
    array_push(digests->runs, run);
    digests->run_counts[run.version]++;
}

bool digests_add(struct digests *digests, enum version version, const char *path,
                 const struct selection *selection, const struct request *request,
                 struct error *error) {
    struct compared_run run = describe_run(digests, path, selection);
    run.version = version;
    struct gpu_filter filter = request_gpu_filter(request);
    struct run_digester digester = {
        .digests = digests,
        .run = &run,
        .selection = selection,
        .trace = selection->trace,
        .is_launched_only = filter.is_launched_only,
        .owners = digests->group == DIFF_BY_NAME ? NULL : owners_create(selection->trace),
        .shapes_key = digests->splits_by_shapes
                          ? strings_find(&selection->trace->strings, TEXT(SHAPES_ARGUMENT))
                          : NO_INDEX};
    struct frames frames = frames_judge(selection, request_framing(request));
    measure_steps(&digester, &frames);
    match_names(&digester);
    measure_spans(&digester);
    measure_devices(&digester, filter);
    for (size_t index = 0; index < digester.windows.count; index++) {
        likeness_add(&run.likeness, digester.windows.items[index].time);
    }
    keep_run(digests, run, selection->trace);
    array_free(frames.rows);
    array_free(digester.windows);
    map_free(&digester.measured_steps);
    memory_free(digester.name_of_label);
    if (!digester.owners) {
        return true;
    }
    owners_release(digester.owners);
    map_free(&digester.name_of_owner);
    array_free(digester.latest_calls);
    if (digests->splits_by_shapes && digester.has_owner && digester.shapes_key == NO_INDEX) {
        return error_set(error, "it has no shapes; record with record_shapes=True.");
    }
    return digester.has_owner ||
           diff_explain_missing_owners(digests->group, digester.has_work, error);
}
