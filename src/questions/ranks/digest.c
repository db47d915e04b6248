#include "questions/ranks/digest.h"

#include "base/sort.h"
#include "base/unicode.h"
#include "model/shift.h"
#include "questions/common/sums.h"

struct trace_digester {
    const struct trace *trace;
    const struct gpu_scope *scope;
    struct digest *digest;
    struct devices devices;
    bool *is_host_call; // by label
    bool has_host_calls;
    struct call_describer describer;
};

static const struct breakdown NO_BREAKDOWN = {.start_ns = UNKNOWN,
                                              .span_ns = UNKNOWN,
                                              .busy_ns = UNKNOWN,
                                              .idle_ns = UNKNOWN,
                                              .compute_ns = UNKNOWN,
                                              .comm_ns = UNKNOWN,
                                              .copy_ns = UNKNOWN,
                                              .exposed_comm_ns = UNKNOWN,
                                              .exposed_copy_ns = UNKNOWN,
                                              .busy_share = NAN};

bool label_is_host_call(const struct trace *trace, const struct label *label,
                        const struct gpu_filter *filter) {
    return span_kind_side(label->kind) == SIDE_HOST &&
           (label->traits & (TRAIT_HOST_COLLECTIVE | TRAIT_SENDS | TRAIT_RECEIVES) ||
            gpu_filter_names_communication(filter, trace_text(trace, label->name)));
}

static void add_calls(const struct trace_digester *digester, struct rank_digest *rank,
                      uint32_t device) {
    struct work_cursor cursor = {.scope = digester->scope, .process = device};
    uint32_t counted_track = NO_INDEX;
    for (struct gpu_work work; gpu_next_work(&cursor, &work);) {
        if (work.class != WORK_COMMUNICATION || work.is_nested ||
            (digester->trace->spans.flags[work.span] & SPAN_UNFINISHED)) {
            continue;
        }
        struct collective_call call = call_describe(&digester->describer, rank->source, &work);
        if (call.group_size != 1) {
            if (call.group == EMPTY_STRING && !call_has_direction(&call) &&
                work.track != counted_track) {
                counted_track = work.track;
                rank->stream_count++;
            }
            call.stream_order = rank->stream_count;
            array_push(digester->digest->calls, call);
            rank->call_count++;
        }
    }
}

// A library hands collectives to any of its threads, so all the threads' calls form one sequence.
static void add_calls_of_thread(const struct trace_digester *digester, struct rank_digest *rank,
                                uint32_t track) {
    const struct trace *trace = digester->trace;
    const struct track *thread = &trace->tracks.items[track];
    int64_t free_ns = INT64_MIN; // a call inside another is part of that one
    for (uint32_t span = thread->first_span; span < thread->first_span + thread->span_count;
         span++) {
        struct interval time = interval_of_span(trace, span);
        if (!digester->is_host_call[trace->spans.label[span]] || time.end_ns <= free_ns ||
            (trace->spans.flags[span] & SPAN_UNFINISHED)) {
            continue;
        }
        bool is_message = trace_span_label(trace, span)->traits & (TRAIT_SENDS | TRAIT_RECEIVES);
        free_ns = is_message ? free_ns : time.end_ns; // several may be under way at once
        struct gpu_work work = {.device = time, .host = time, .span = span, .track = track};
        array_push(digester->digest->calls,
                   call_describe(&digester->describer, rank->source, &work));
        rank->call_count++;
    }
}

static void add_time(struct breakdown *sum, const struct breakdown *time) {
    accumulate(&sum->span_ns, time->span_ns);
    accumulate(&sum->busy_ns, time->busy_ns);
    accumulate(&sum->idle_ns, time->idle_ns);
    accumulate(&sum->compute_ns, time->compute_ns);
    accumulate(&sum->comm_ns, time->comm_ns);
    accumulate(&sum->copy_ns, time->copy_ns);
    accumulate(&sum->exposed_comm_ns, time->exposed_comm_ns);
    accumulate(&sum->exposed_copy_ns, time->exposed_copy_ns);
}

ORDER_BY(starts_earlier, collective_call, RISING(start_ns))

static void add_rank(const struct trace_digester *digester, uint32_t source, uint32_t device,
                     struct time_extent extent) {
    const struct trace *trace = digester->trace;
    const struct source *file = &trace->sources.items[source];
    struct digest *digest = digester->digest;
    int64_t origin_ns = digest_origin_ns(trace, source);
    struct rank_digest rank = {
        .rank = device == NO_INDEX && file->rank >= 0 ? file->rank : UNKNOWN,
        .world_size = device == NO_INDEX ? file->world_size : UNKNOWN,
        .first_ns = extent.first_ns + origin_ns,
        .last_ns = add_saturating(extent.last_ns, origin_ns),
        .gpu = NO_BREAKDOWN,
        .path = strings_intern(&digest->strings, trace_text(trace, file->path)),
        .source = source,
        .device = device,
        .first_call = (uint32_t)digest->calls.count,
        .first_step = (uint32_t)digest->steps.count,
    };
    ARRAY_EACH (const struct device_time, time, digester->devices.devices) {
        if (trace->processes.items[time->process].source == source && !time->has_own_clock &&
            (device == NO_INDEX || device == time->process)) {
            add_time(&rank.gpu, &time->time);
            add_calls(digester, &rank, time->process);
        }
    }
    rank.has_host_calls = rank.call_count == 0 && device == NO_INDEX && digester->has_host_calls;
    for (uint32_t track = 0; track < trace->tracks.count && rank.has_host_calls; track++) {
        if (trace->tracks.items[track].kind == TRACK_THREAD &&
            trace_track_process(trace, track)->source == source) {
            add_calls_of_thread(digester, &rank, track);
        }
    }
    if (rank.call_count > 0) {
        sort_stable(&digest->calls.items[rank.first_call], rank.call_count,
                    sizeof(struct collective_call), starts_earlier);
    }
    for (size_t index = trace_first_step_after(trace, &trace->steps, source, INT64_MIN);
         index < trace->steps.count && trace->steps.items[index].source == source; index++) {
        struct interval time = interval_of_span(trace, trace->steps.items[index].span);
        array_push(digest->steps,
                   (struct rank_step){.number = trace->steps.items[index].number,
                                      .start_ns = time.start_ns + origin_ns,
                                      .end_ns = add_saturating(time.end_ns, origin_ns)});
        rank.step_count++;
    }
    array_push(digest->ranks, rank);
}

// Nsight Systems records all the processes of a machine in one file.
static void add_source(const struct trace_digester *digester, uint32_t source,
                       struct time_extent extent) {
    index_array communicating = {0};
    ARRAY_EACH (const struct device_time, time, digester->devices.devices) {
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
    struct digest digest = {0};
    struct trace_digester digester = {.trace = trace,
                                      .scope = &scope,
                                      .digest = &digest,
                                      .devices = devices_compute(&scope, 0),
                                      .is_host_call =
                                          memory_allocate(trace->labels.count, sizeof(bool)),
                                      .describer = call_describer_create(trace, &digest.strings)};
    for (size_t index = 0; index < trace->labels.count; index++) {
        digester.is_host_call[index] =
            label_is_host_call(trace, &trace->labels.items[index], &filter);
        digester.has_host_calls |= digester.is_host_call[index];
    }
    health_import(&digest.health, &digest.strings, &trace->health, &trace->strings);
    struct time_extent *extents = trace_source_extents(trace);
    for (uint32_t source = 0; source < trace->sources.count; source++) {
        if (extents[source].first_ns <= extents[source].last_ns) {
            add_source(&digester, source, extents[source]);
        }
    }
    memory_free(extents);
    memory_free(digester.is_host_call);
    devices_free(&digester.devices);
    gpu_scope_free(&scope);
    selection_free(&everything);
    return digest;
}

static string_id intern_repaired(struct strings *strings, const char *bytes) {
    struct buffer text = {0};
    unicode_append_repaired(&text, text_of(bytes));
    return strings_intern(strings, buffer_text(&text));
}

struct digest digest_of_failure(const char *path, enum issue issue, const char *reason) {
    struct digest digest = {0};
    digest.failure = intern_repaired(&digest.strings, reason);
    health_add(&digest.health, issue,
               (struct issue_tally){.count = 1,
                                    .file = intern_repaired(&digest.strings, path),
                                    .first_offset = UNKNOWN});
    return digest;
}
