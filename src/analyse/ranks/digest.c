#include "analyse/ranks/digest.h"

#include "analyse/ranks/host_collectives.h"
#include "analyse/sums.h"
#include "base/sort.h"
#include "base/unicode.h"
#include "model/collectives.h"
#include "model/shift.h"

enum {
    LONGEST_MEMBER_LIST = 16
};

struct digester {
    const struct trace *trace;
    const struct gpu_scope *scope;
    struct digest *digest;
    struct devices devices;
    bool *is_host_collective; // by label, or NULL
    string_id keys[COLLECTIVE_KEY_COUNT];
};

static const struct breakdown NO_BREAKDOWN = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN,
                                              UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, NAN};

static string_id keep(const struct digester *digester, string_id id) {
    return strings_intern(&digester->digest->strings, trace_text(digester->trace, id));
}

static const struct argument *find(const struct digester *digester, uint32_t span,
                                   enum collective_key key) {
    const struct trace *trace = digester->trace;
    return span == NO_INDEX || !trace->spans.arguments
               ? NULL
               : trace_find_argument(trace, trace->spans.arguments[span], digester->keys[key]);
}

static int64_t find_count(const struct digester *digester, uint32_t span, enum collective_key key) {
    const struct argument *found = find(digester, span, key);
    return found && found->type == ARGUMENT_INTEGER && found->value >= 0 ? found->value : UNKNOWN;
}

static string_id find_word(const struct digester *digester, uint32_t span,
                           enum collective_key key) {
    const struct argument *found = find(digester, span, key);
    if (!found || found->type != ARGUMENT_INTEGER) {
        return found ? keep(digester, (string_id)found->value) : EMPTY_STRING;
    }
    struct buffer digits = {0};
    buffer_printf(&digits, "%lld", (long long)found->value);
    string_id word = strings_intern(&digester->digest->strings, buffer_text(&digits));
    buffer_free(&digits);
    return word;
}

// The subgroups of one split can share a name, and then differ in their members. Those of a large
// group are cut after the first, which is enough to tell it from its siblings.
static string_id find_group(const struct digester *digester, uint32_t span) {
    struct strings *strings = &digester->digest->strings;
    struct text name = strings_text(strings, find_word(digester, span, COLLECTIVE_GROUP));
    struct text members = strings_text(strings, find_word(digester, span, COLLECTIVE_GROUP_RANKS));
    struct buffer group = {0};
    buffer_append(&group, name);
    if (members.length > strlen("[]")) {
        bool is_cut = members.length > LONGEST_MEMBER_LIST;
        members.length = is_cut ? strcspn(members.bytes, ",") : members.length;
        buffer_append(&group, name.length > 0 ? TEXT(" ") : TEXT(""));
        buffer_append(&group, members);
        buffer_append(&group, is_cut ? TEXT(", …]") : TEXT(""));
    }
    string_id id = strings_intern(strings, buffer_text(&group));
    buffer_free(&group);
    return id;
}

// The kernel itself, or the innermost span around its launch that names a collective or its group;
// or NO_INDEX.
static uint32_t find_description(const struct digester *digester, uint32_t kernel) {
    uint32_t span = kernel;
    while (span != NO_INDEX && !find(digester, span, COLLECTIVE_NAME) &&
           !find(digester, span, COLLECTIVE_GROUP) &&
           !find(digester, span, COLLECTIVE_GROUP_RANKS)) {
        span = span == kernel ? digester->trace->spans.launch[span]
                              : digester->trace->spans.parent[span];
    }
    return span;
}

static int64_t bytes_of_elements(int64_t elements, struct text type) {
    static const struct {
        const char *name;
        int64_t size;
    } types[] = {{"Float", 4}, {"BFloat16", 2}, {"Half", 2},         {"Double", 8},
                 {"Long", 8},  {"Int", 4},      {"Short", 2},        {"Byte", 1},
                 {"Char", 1},  {"Bool", 1},     {"ComplexFloat", 8}, {"ComplexDouble", 16}};
    int64_t size = text_starts_with(type, TEXT("Float8")) ? 1 : 0;
    for (size_t index = 0; index < COUNT_OF(types); index++) {
        size = text_is(type, types[index].name) ? types[index].size : size;
    }
    int64_t bytes;
    return size == 0 || elements == UNKNOWN || __builtin_mul_overflow(elements, size, &bytes)
               ? UNKNOWN
               : bytes;
}

// "ncclKernel_AllReduce_RING_LL_Sum_float(...)" gives "AllReduce".
static struct text operation_of_kernel(struct text name) {
    const char *marker = text_find(name, TEXT("Kernel_"));
    const char *start = marker ? marker + strlen("Kernel_") : name.bytes;
    size_t length = strcspn(start, marker ? "_(<" : "(<");
    return length > 0 ? (struct text){start, length} : name;
}

static struct collective_call describe_call(const struct digester *digester, uint32_t source,
                                            const struct gpu_work *work) {
    const struct trace *trace = digester->trace;
    struct strings *strings = &digester->digest->strings;
    uint32_t described = find_description(digester, work->span);
    bool is_launched = work->host.start_ns != UNKNOWN;
    struct collective_call call = {
        .start_ns = work->device.start_ns + trace->origin_ns,
        .end_ns = add_saturating(work->device.end_ns, trace->origin_ns),
        .launch_ns = is_launched ? work->host.start_ns + trace->origin_ns : UNKNOWN,
        .step = UNKNOWN,
        .group_size = find_count(digester, described, COLLECTIVE_GROUP_SIZE),
        .stream = keep(digester, trace->tracks.items[work->track].id),
        .span = work->span,
    };
    call.group = find_group(digester, described);
    call.name = find_word(digester, described, COLLECTIVE_NAME);
    if (call.name == EMPTY_STRING) {
        call.name = strings_intern(strings, operation_of_kernel(trace_text(
                                                trace, trace_span_label(trace, work->span)->name)));
    }
    call.bytes = bytes_of_elements(
        larger(find_count(digester, described, COLLECTIVE_ELEMENTS_IN),
               find_count(digester, described, COLLECTIVE_ELEMENTS_OUT)),
        strings_text(strings, find_word(digester, described, COLLECTIVE_ELEMENT_TYPE)));
    int64_t time_ns = is_launched ? work->host.start_ns : work->device.start_ns;
    size_t next = trace_first_step_after(trace, &trace->steps, source, time_ns);
    const struct step *steps = trace->steps.items;
    next += next < trace->steps.count && steps[next].source == source &&
            trace->spans.start_ns[steps[next].span] <= time_ns;
    if (next > 0 && steps[next - 1].source == source) {
        call.step = steps[next - 1].number;
    }
    return call;
}

static void add_calls(const struct digester *digester, struct rank_digest *rank, uint32_t device) {
    struct digest *digest = digester->digest;
    struct work_cursor cursor = {digester->scope, device};
    uint32_t counted_track = NO_INDEX;
    for (struct gpu_work work; gpu_next_work(&cursor, &work);) {
        if (work.class != WORK_COMMUNICATION || work.is_nested ||
            (digester->trace->spans.flags[work.span] & SPAN_UNFINISHED)) {
            continue;
        }
        struct collective_call call = describe_call(digester, rank->source, &work);
        struct text name = strings_text(&digest->strings, call.name);
        if (text_is(name, "send") || text_is(name, "recv")) {
            rank->point_to_point_count++;
        } else if (call.group_size != 1) {
            if (call.group == EMPTY_STRING && work.track != counted_track) {
                counted_track = work.track;
                rank->stream_count++;
            }
            call.stream_order = rank->stream_count;
            array_push(digest->calls, call);
            rank->call_count++;
        }
    }
}

// A library hands them to any of its threads, so all the threads' calls form one sequence.
static void add_calls_of_thread(const struct digester *digester, struct rank_digest *rank,
                                uint32_t track) {
    const struct trace *trace = digester->trace;
    const struct track *thread = &trace->tracks.items[track];
    int64_t free_ns = INT64_MIN; // what lies within one is part of it
    for (uint32_t span = thread->first_span; span < thread->first_span + thread->span_count;
         span++) {
        struct interval time = interval_of_span(trace, span);
        if (!digester->is_host_collective[trace->spans.label[span]] || time.start_ns < free_ns ||
            (trace->spans.flags[span] & SPAN_UNFINISHED)) {
            continue;
        }
        free_ns = time.end_ns;
        struct gpu_work work = {time, time, span, track};
        array_push(digester->digest->calls, describe_call(digester, rank->source, &work));
        rank->call_count++;
    }
}

static void add_host_calls(const struct digester *digester, struct rank_digest *rank) {
    const struct trace *trace = digester->trace;
    rank->has_host_calls = true;
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        if (trace->tracks.items[track].kind == TRACK_THREAD &&
            trace_track_process(trace, track)->source == rank->source) {
            add_calls_of_thread(digester, rank, track);
        }
    }
}

static void add_time(struct breakdown *sum, const struct breakdown *time) {
    if (sum->span_ns == UNKNOWN) {
        *sum = *time;
        return;
    }
    accumulate(&sum->span_ns, time->span_ns);
    accumulate(&sum->busy_ns, time->busy_ns);
    accumulate(&sum->idle_ns, time->idle_ns);
    accumulate(&sum->compute_ns, time->compute_ns);
    accumulate(&sum->comm_ns, time->comm_ns);
    accumulate(&sum->copy_ns, time->copy_ns);
    accumulate(&sum->exposed_comm_ns, time->exposed_comm_ns);
    accumulate(&sum->exposed_copy_ns, time->exposed_copy_ns);
    sum->busy_share = share_of(sum->busy_ns, sum->span_ns);
}

static bool starts_earlier(const void *left, const void *right) {
    return ((const struct collective_call *)left)->start_ns <
           ((const struct collective_call *)right)->start_ns;
}

static void add_rank(const struct digester *digester, uint32_t source, uint32_t device,
                     struct extent extent) {
    const struct trace *trace = digester->trace;
    const struct source *file = &trace->sources.items[source];
    struct digest *digest = digester->digest;
    struct rank_digest rank = {
        .rank = device == NO_INDEX && file->rank >= 0 ? file->rank : UNKNOWN,
        .world_size = device == NO_INDEX ? file->world_size : UNKNOWN,
        .first_ns = extent.first_ns + trace->origin_ns,
        .last_ns = add_saturating(extent.last_ns, trace->origin_ns),
        .gpu = NO_BREAKDOWN,
        .path = keep(digester, file->path),
        .source = source,
        .device = device,
        .first_call = (uint32_t)digest->calls.count,
        .first_step = (uint32_t)digest->steps.count,
    };
    for (size_t index = 0; index < digester->devices.devices.count; index++) {
        const struct device_time *time = &digester->devices.devices.items[index];
        if (trace->processes.items[time->process].source == source && !time->has_own_clock &&
            (device == NO_INDEX || device == time->process)) {
            add_time(&rank.gpu, &time->time);
            add_calls(digester, &rank, time->process);
        }
    }
    if (rank.call_count == 0 && device == NO_INDEX && digester->is_host_collective) {
        add_host_calls(digester, &rank);
    }
    if (rank.call_count > 0) {
        sort_stable(&digest->calls.items[rank.first_call], rank.call_count,
                    sizeof(struct collective_call), starts_earlier);
    }
    for (size_t index = trace_first_step_after(trace, &trace->steps, source, INT64_MIN);
         index < trace->steps.count && trace->steps.items[index].source == source; index++) {
        struct interval time = interval_of_span(trace, trace->steps.items[index].span);
        array_push(digest->steps,
                   (struct rank_step){trace->steps.items[index].number,
                                      time.start_ns + trace->origin_ns,
                                      add_saturating(time.end_ns, trace->origin_ns)});
        rank.step_count++;
    }
    array_push(digest->ranks, rank);
}

// Nsight Systems records all the processes of a machine in one file.
static void add_source(const struct digester *digester, uint32_t source, struct extent extent) {
    index_array communicating = {0};
    for (size_t index = 0; index < digester->devices.devices.count; index++) {
        const struct device_time *time = &digester->devices.devices.items[index];
        if (digester->trace->processes.items[time->process].source == source &&
            time->time.comm_ns > 0) {
            array_push(communicating, time->process);
        }
    }
    if (communicating.count < 2 || digester->trace->sources.items[source].rank != UNKNOWN) {
        communicating.count = 0;
        array_push(communicating, NO_INDEX);
    }
    for (size_t index = 0; index < communicating.count; index++) {
        add_rank(digester, source, communicating.items[index], extent);
    }
    array_free(communicating);
}

struct digest digest_of_trace(const struct trace *trace, struct gpu_filter filter) {
    struct selection everything = selection_of_everything(trace);
    struct gpu_scope scope = gpu_scope_create(&everything, filter);
    struct digest digest = {.health = trace->health};
    struct digester digester = {trace, &scope, &digest, devices_compute(&scope, 0),
                                host_collectives_find(trace, &filter)};
    for (enum collective_key key = 0; key < COLLECTIVE_KEY_COUNT; key++) {
        digester.keys[key] = strings_find(&trace->strings, text_of(collective_key_name(key)));
    }
    for (enum issue issue = 0; issue < ISSUE_COUNT; issue++) {
        digest.health.issues[issue].file = keep(&digester, trace->health.issues[issue].file);
    }
    struct extent *extents = trace_source_extents(trace);
    for (uint32_t source = 0; source < trace->sources.count; source++) {
        if (extents[source].first_ns <= extents[source].last_ns) {
            add_source(&digester, source, extents[source]);
        }
    }
    memory_free(extents);
    memory_free(digester.is_host_collective);
    devices_free(&digester.devices);
    gpu_scope_free(&scope);
    selection_free(&everything);
    return digest;
}

static string_id intern_repaired(struct strings *strings, const char *bytes) {
    struct buffer text = {0};
    unicode_append_repaired(&text, text_of(bytes));
    string_id id = strings_intern(strings, buffer_text(&text));
    buffer_free(&text);
    return id;
}

struct digest digest_of_failure(const char *path, enum issue issue, const char *reason) {
    struct digest digest = {0};
    digest.failure = intern_repaired(&digest.strings, reason);
    health_add(&digest.health, issue,
               (struct issue_tally){1, intern_repaired(&digest.strings, path), UNKNOWN});
    return digest;
}

void digest_free(struct digest *digest) {
    array_free(digest->ranks);
    array_free(digest->calls);
    array_free(digest->steps);
    strings_free(&digest->strings);
}
