// The waits that a trace records: marks on streams, which name a stream and perhaps an event.
#include "base/search.h"
#include "base/sort.h"
#include "model/waits.h"
#include "questions/waits/parts.h"

// A search through waits for streams that wait in their turn stops after this many.
#define MOST_FOLLOWED_WAITS 64

struct wait_indexer {
    struct waits *waits;
    const struct trace *trace;
    string_id keys[WAIT_KEY_COUNT];
    // Ids mean something only within a process. A stream is found by its device, or else by the
    // process that launched on it.
    struct map streams, calls;
};

static int64_t find_id(const struct wait_indexer *indexer, uint32_t span, enum wait_key key) {
    const struct trace *trace = indexer->trace;
    const struct argument *found =
        trace_find_argument(trace, trace_span_argument_list(trace, span), indexer->keys[key]);
    // CUPTI's mark for an id that does not apply is spelt as -1 or as the largest of 32 bits.
    return found && found->type == ARGUMENT_INTEGER && found->value >= 0 &&
                   found->value != UINT32_MAX
               ? found->value
               : UNKNOWN;
}

static void add_stream(struct wait_indexer *indexer, uint32_t process, uint32_t track) {
    int64_t number = indexer->trace->tracks.items[track].number;
    if (process != NO_INDEX && number != UNKNOWN) {
        *map_at(&indexer->streams, process, (uint64_t)number) = track;
    }
}

// Returns whether each track has work. Streams with work come last, so that they keep their ids.
static bool *index_streams(struct wait_indexer *indexer) {
    const struct trace *trace = indexer->trace;
    bool *has_work = memory_allocate(trace->tracks.count, sizeof *has_work);
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        if (trace->tracks.items[track].kind == TRACK_STREAM) {
            add_stream(indexer, trace->tracks.items[track].process, track);
        }
    }
    for (size_t source = 0; source < trace->sources.count; source++) {
        const ended_work_array *all = &indexer->waits->work_of_source[source];
        for (const struct ended_work *work = all->items; work != all->items + all->count; work++) {
            if (!has_work[work->track]) {
                add_stream(indexer, trace->tracks.items[work->track].process, work->track);
                add_stream(indexer, work->host_process, work->track);
            }
            has_work[work->track] = true;
        }
    }
    return has_work;
}

static void index_calls(struct wait_indexer *indexer, uint32_t track) {
    const struct track *thread = &indexer->trace->tracks.items[track];
    for (uint32_t span = thread->first_span; span < thread->first_span + thread->span_count;
         span++) {
        const struct label *label = trace_span_label(indexer->trace, span);
        int64_t id = label->kind == SPAN_RUNTIME_CALL && !(label->traits & TRAIT_LAUNCHES_KERNEL)
                         ? find_id(indexer, span, WAIT_CORRELATION)
                         : UNKNOWN;
        if (id != UNKNOWN) {
            *map_at(&indexer->calls, thread->process, (uint64_t)id) = span;
        }
    }
}

static uint32_t find_stream(const struct wait_indexer *indexer, uint32_t device, uint32_t host,
                            int64_t number) {
    uint32_t track = map_get(&indexer->streams, device, (uint64_t)number);
    return track != NO_INDEX ? track : map_get(&indexer->streams, host, (uint64_t)number);
}

// Recent files draw these marks on a row of their own, so an argument names the mark's stream.
static void add_mark(struct wait_indexer *indexer, uint32_t track, uint32_t mark, bool has_work) {
    const struct trace *trace = indexer->trace;
    struct waits *waits = indexer->waits;
    uint32_t call = trace->spans.launch[mark];
    uint32_t device = trace->tracks.items[track].process;
    uint32_t host =
        call == NO_INDEX ? NO_INDEX : trace->tracks.items[trace_span_track(trace, call)].process;
    int64_t own_number = find_id(indexer, mark, WAIT_OWN_STREAM);
    uint32_t own = has_work                ? track
                   : own_number != UNKNOWN ? find_stream(indexer, device, host, own_number)
                                           : NO_INDEX;
    int64_t issued_ns = trace->spans.start_ns[call == NO_INDEX ? mark : call];
    struct recorded_wait wait = {.issued_ns = issued_ns, .awaited = {own, issued_ns}};
    uint32_t traits = trace_span_label(trace, mark)->traits;
    int64_t awaited_number = find_id(indexer, mark, WAIT_AWAITED_STREAM);
    if (awaited_number != UNKNOWN) {
        wait.awaited.track = find_stream(indexer, device, host, awaited_number);
        uint32_t record =
            map_get(&indexer->calls, host, (uint64_t)find_id(indexer, mark, WAIT_RECORDING_CALL));
        if (record != NO_INDEX) {
            wait.awaited.time_ns = smaller(issued_ns, trace->spans.start_ns[record]);
        }
    } else if (!(traits & TRAIT_HOST_SYNCS) || (own == NO_INDEX && own_number == UNKNOWN)) {
        return;
    }
    if (!(traits & TRAIT_STREAM_WAITS) && call != NO_INDEX) {
        uint32_t outermost = waits_find_call(trace, call);
        *map_at(&waits->sync_of_call, outermost, 0) = (uint32_t)waits->syncs.count;
        array_push(waits->syncs, wait);
    } else if (traits & TRAIT_STREAM_WAITS && own != NO_INDEX && wait.awaited.track != NO_INDEX) {
        array_push(waits->waits_of_stream[own], wait);
    }
}

ORDER_BY(is_issued_earlier, recorded_wait, RISING(issued_ns))

void waits_index_records(struct waits *waits) {
    const struct trace *trace = waits->trace;
    struct wait_indexer indexer = {.waits = waits, .trace = trace};
    for (enum wait_key key = 0; key < WAIT_KEY_COUNT; key++) {
        indexer.keys[key] = strings_find(&trace->strings, text_of(wait_key_name(key)));
    }
    bool *has_work = index_streams(&indexer);
    for (uint32_t track = 0;
         track < trace->tracks.count && indexer.keys[WAIT_RECORDING_CALL] != NO_INDEX; track++) {
        index_calls(&indexer, track);
    }
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        const struct track *row = &trace->tracks.items[track];
        uint32_t end = row->first_span + (row->kind == TRACK_STREAM ? row->span_count : 0);
        for (uint32_t span = row->first_span; span < end; span++) {
            if (trace_span_label(trace, span)->kind == SPAN_DEVICE_MARKER) {
                add_mark(&indexer, track, span, has_work[track]);
            }
        }
    }
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        array_sort(waits->waits_of_stream[track], is_issued_earlier);
    }
    map_free(&indexer.calls);
}

size_t waits_count_issued(const struct waits *waits, struct stream_point point) {
    const recorded_waits *all = &waits->waits_of_stream[point.track];
    size_t count;
    SEARCH_FIRST(count, 0, all->count, all->items[count].issued_ns > point.time_ns);
    return count;
}

bool waits_point_needs(const struct waits *waits, struct stream_point point,
                       const struct ended_work *work) {
    int64_t launch_ns = launch_time_of(waits->trace, work->span);
    struct stream_point points[MOST_FOLLOWED_WAITS];
    size_t count = 0;
    points[count++] = point;
    for (size_t index = 0; index < count; index++) {
        point = points[index];
        if (point.track == NO_INDEX || point.time_ns < launch_ns) {
            continue;
        }
        if (point.track == work->track) {
            return true;
        }
        const struct recorded_wait *issued = waits->waits_of_stream[point.track].items;
        for (size_t wait = waits_count_issued(waits, point);
             wait > 0 && issued[wait - 1].issued_ns >= launch_ns && count < COUNT_OF(points);
             wait--) {
            points[count++] = issued[wait - 1].awaited;
        }
    }
    return false;
}
