// Walks back through a step. The walk is always on one thread, or in one kernel or copy, and each
// move takes it either to an earlier time or to earlier work on the same stream.
#include "base/search.h"
#include "questions/common/steps.h"
#include "questions/path/graph.h"

const char BETWEEN_SPANS[] = "(between spans)";
const char NOT_RECORDED[] = "(not recorded)";
const char LAUNCH_LATENCY[] = "(from launch to start)";
const char QUEUE_GAP[] = "(between queued kernels)";
const char STREAM_GAP[] = "(from one stream to another)";
const char SYNC_LATENCY[] = "(returning from a sync)";
static const char POLL_LATENCY[] = "(until the next poll)";
static const char UNRECORDED_WORK[] = "(work that was not recorded)";
const char UNKNOWN_CAUSE[] = "(cause unknown)";

struct path_walker {
    const struct path_graph *graph;
    const struct trace *trace;
    struct path_step *step;
    path_segments *segments; // latest first
    int64_t time_ns;
    uint32_t track;
    uint32_t work; // or NO_INDEX on the host
    bool stays_on_host;
};

// A time in which a thread's innermost span does not change.
struct path_stretch {
    int64_t start_ns; // UNKNOWN before the thread's first span
    uint32_t span;    // or NO_INDEX
};

static void go_back(struct path_walker *walker, int64_t to_ns, enum path_part part, uint32_t span,
                    const char *cause) {
    to_ns = larger(to_ns, walker->step->start_ns);
    struct path_segment segment = {
        .part = part, .track = walker->track, .span = span, .cause = cause};
    path_add_segment(walker->step, walker->segments, segment,
                     (struct interval){to_ns, walker->time_ns});
    walker->time_ns = smaller(walker->time_ns, to_ns);
}

static void wait_back(struct path_walker *walker, int64_t to_ns, const char *cause) {
    go_back(walker, to_ns, PATH_WAITING, NO_INDEX, cause);
}

static void move_to(struct path_walker *walker, uint32_t track, uint32_t work) {
    walker->track = track;
    walker->work = work;
}

// Goes up from a span that ends before the time. It skips only ancestors that end before it too.
static uint32_t climb(const struct path_graph *graph, uint32_t span, int64_t time_ns) {
    uint32_t far = graph->far_ancestor ? graph->far_ancestor[span] : span;
    return far != span && trace_span_end_ns(graph->trace, far) < time_ns
               ? far
               : graph->trace->spans.parent[span];
}

// The track's stretch that reaches up to the time.
static struct path_stretch stretch_before(const struct path_graph *graph, uint32_t track,
                                          int64_t time_ns) {
    const struct trace *trace = graph->trace;
    uint32_t after = trace_first_span_from(trace, track, time_ns);
    struct path_stretch stretch = {
        UNKNOWN, after > trace->tracks.items[track].first_span ? after - 1 : NO_INDEX};
    for (; stretch.span != NO_INDEX; stretch.span = climb(graph, stretch.span, time_ns)) {
        struct interval time = interval_of_span(trace, stretch.span);
        stretch.start_ns =
            larger(stretch.start_ns, time.end_ns < time_ns ? time.end_ns : time.start_ns);
        if (time.end_ns >= time_ns) {
            break;
        }
    }
    return stretch;
}

static bool leave_for_device(struct path_walker *walker, struct path_stretch stretch) {
    const struct waits *waits = &walker->graph->waits;
    const struct poll_run *polling = waits_find_polling(waits, stretch.span);
    if (polling && walker->trace->spans.start_ns[polling->work->span] < walker->time_ns) {
        wait_back(walker, polling->work->end_ns, POLL_LATENCY);
        move_to(walker, polling->work->track, polling->work->span);
        return true;
    }
    uint32_t call = waits_find_call(walker->trace, stretch.span);
    if (call == NO_INDEX) {
        return false;
    }
    struct interval time = {walker->trace->spans.start_ns[call], walker->time_ns};
    const struct ended_work *work = waits_find_for_call(waits, walker->track, call, time);
    if (work) {
        wait_back(walker, work->end_ns, SYNC_LATENCY);
        move_to(walker, work->track, work->span);
    } else if (waits_is_for_unrecorded(waits, walker->track, call)) {
        wait_back(walker, time.start_ns, UNRECORDED_WORK);
        return true;
    }
    return work != NULL;
}

// When the walk's thread, in its stretch, may have stopped waiting for another; or UNKNOWN.
typedef int64_t handover(const struct path_walker *walker, struct path_stretch own,
                         uint32_t thread);

// The latest handover within the stretch; its track is NO_INDEX if there is none. `moments` is
// NULL, or an index that holds every time that a handover can give.
static struct thread_moment find_handover(const struct path_walker *walker, struct path_stretch own,
                                          handover *time_of, const thread_moments *moments) {
    struct thread_moment latest = {own.start_ns, NO_INDEX};
    if (moments) {
        size_t end;
        SEARCH_FIRST(end, 0, moments->count, moments->items[end].time_ns > walker->time_ns);
        for (; end > 0 && moments->items[end - 1].time_ns > own.start_ns; end--) {
            struct thread_moment moment = moments->items[end - 1];
            if (time_of(walker, own, moment.track) == moment.time_ns) {
                return moment;
            }
        }
        return latest;
    }
    const index_array *threads =
        &walker->graph->launchers_of_process[walker->trace->tracks.items[walker->track].process];
    for (size_t index = 0; index < threads->count; index++) {
        int64_t time_ns = time_of(walker, own, threads->items[index]);
        if (time_ns > latest.time_ns) {
            latest = (struct thread_moment){time_ns, threads->items[index]};
        }
    }
    return latest;
}

static const struct crowd *crowd_of(const struct path_walker *walker) {
    return walker->graph->crowd_of_process[walker->trace->tracks.items[walker->track].process];
}

static int64_t end_of_collective(const struct path_walker *walker, struct path_stretch own,
                                 uint32_t thread) {
    (void)own;
    struct path_stretch other = stretch_before(walker->graph, thread, walker->time_ns);
    int64_t end_ns = other.span == NO_INDEX ? other.start_ns : walker->time_ns;
    uint32_t span = stretch_before(walker->graph, thread, end_ns).span;
    bool is_collective = map_get(&walker->graph->last_arrival, span, 0) != NO_INDEX &&
                         trace_span_end_ns(walker->trace, span) == end_ns;
    return is_collective ? end_ns : UNKNOWN;
}

// Gloo makes its collectives on threads of its own. A thread that is in no operator is taken to
// wait for the last of them to end meanwhile.
static bool leave_for_collective(struct path_walker *walker, struct path_stretch own) {
    const struct crowd *crowd = crowd_of(walker);
    struct thread_moment end =
        find_handover(walker, own, end_of_collective, crowd ? &crowd->collective_ends : NULL);
    if (end.track != NO_INDEX) {
        go_back(walker, end.time_ns, PATH_HOST, own.span, BETWEEN_SPANS);
        move_to(walker, end.track, NO_INDEX);
    }
    return end.track != NO_INDEX;
}

static int64_t last_at_work(const struct path_walker *walker, struct path_stretch own,
                            uint32_t thread) {
    if (walker->stays_on_host && walker->graph->only_communicates[thread]) {
        return UNKNOWN;
    }
    struct path_stretch other = stretch_before(walker->graph, thread, walker->time_ns);
    bool may_be_awaited = own.span == NO_INDEX ||
                          (other.span == NO_INDEX && other.start_ns > own.start_ns &&
                           stretch_before(walker->graph, thread, own.start_ns).span == NO_INDEX);
    return may_be_awaited ? other.start_ns : UNKNOWN;
}

// No trace says that one thread waits for another, as PyTorch's main thread does for the backward
// pass. A thread that is in no operator is taken to wait for one that begins and ends its work
// meanwhile, and a thread that is in no span at all to have been woken by the one last at work.
static bool leave_for_thread(struct path_walker *walker, struct path_stretch own) {
    const struct crowd *crowd = crowd_of(walker);
    struct thread_moment latest =
        find_handover(walker, own, last_at_work, crowd ? &crowd->edges : NULL);
    if (latest.track == NO_INDEX) {
        return false;
    }
    if (stretch_before(walker->graph, latest.track, walker->time_ns).span == NO_INDEX) {
        go_back(walker, latest.time_ns, PATH_HOST, own.span, BETWEEN_SPANS);
    }
    move_to(walker, latest.track, NO_INDEX);
    return true;
}

// A thread's collective transfers only once its last rank has come, as a kernel's does.
static bool leave_for_rank(struct path_walker *walker, struct path_stretch stretch) {
    const struct trace *trace = walker->trace;
    uint32_t last = map_get(&walker->graph->last_arrival, stretch.span, 0);
    if (last == NO_INDEX) {
        return false;
    }
    last = trace->spans.start_ns[last] < walker->time_ns ? last : stretch.span;
    go_back(walker, trace->spans.start_ns[last], PATH_COMMUNICATION, stretch.span, NULL);
    move_to(walker, trace_span_track(trace, last), NO_INDEX);
    return true;
}

static void step_on_host(struct path_walker *walker) {
    struct path_stretch stretch = stretch_before(walker->graph, walker->track, walker->time_ns);
    bool may_be_idle = path_may_be_idle(walker->trace, stretch.span);
    if (!walker->stays_on_host &&
        (leave_for_rank(walker, stretch) || leave_for_device(walker, stretch) ||
         (may_be_idle && leave_for_collective(walker, stretch)))) {
        return;
    }
    if (may_be_idle && leave_for_thread(walker, stretch)) {
        return;
    }
    if (stretch.start_ns != UNKNOWN) {
        go_back(walker, stretch.start_ns, PATH_HOST, stretch.span, BETWEEN_SPANS);
    } else {
        wait_back(walker, UNKNOWN, NOT_RECORDED);
    }
}

static uint32_t previous_on_stream(const struct path_graph *graph, uint32_t track, uint32_t work) {
    const struct trace *trace = graph->trace;
    for (uint32_t span = work; span-- > trace->tracks.items[track].first_span;) {
        uint32_t parent = trace->spans.parent[span];
        if (path_takes_work(graph, span) &&
            (parent == NO_INDEX ||
             !span_kind_is_device_work(trace_span_label(trace, parent)->kind))) {
            return span;
        }
    }
    return NO_INDEX;
}

// A device that is free to start work does so at once, so a long gap is not the usual latency.
// Where work is missing from the trace, any gap may hold some.
static void wait_for_start(struct path_walker *walker, int64_t since_ns, const char *usual_cause) {
    bool lacks_work = walker->trace->health.issues[ISSUE_MISSING_GPU_WORK].count > 0;
    int64_t gap_ns = walker->time_ns - larger(since_ns, walker->step->start_ns);
    bool is_long = usual_cause != NOT_RECORDED &&
                   gap_ns > (lacks_work ? USUAL_GAP_NS : LONGEST_LAUNCH_LATENCY_NS);
    wait_back(walker, since_ns, is_long ? UNKNOWN_CAUSE : usual_cause);
}

// Work can start once it is launched, its stream is free, and any stream that it waits for has got
// far enough. The last of these held it up.
static void leave_work(struct path_walker *walker) {
    const struct trace *trace = walker->trace;
    uint32_t launch = trace->spans.launch[walker->work];
    uint32_t previous = previous_on_stream(walker->graph, walker->track, walker->work);
    int64_t free_ns = previous == NO_INDEX ? UNKNOWN : trace_span_end_ns(trace, previous);
    struct interval call =
        launch == NO_INDEX ? (struct interval){UNKNOWN, UNKNOWN} : interval_of_span(trace, launch);
    // A graph's first kernels, and a copy that blocks, start before their call returns.
    int64_t launched_ns = call.end_ns <= walker->time_ns ? call.end_ns : call.start_ns;
    int64_t ready_ns = larger(free_ns, launched_ns);
    struct interval delay = {larger(ready_ns, walker->step->start_ns), walker->time_ns};
    const struct ended_work *other = waits_find_for_work(
        &walker->graph->waits,
        (struct held_work){
            .span = walker->work, .track = walker->track, .previous = previous, .delay = delay});
    if (other) {
        wait_for_start(walker, other->end_ns, STREAM_GAP);
        move_to(walker, other->track, other->span);
    } else if (launched_ns > free_ns) {
        wait_for_start(walker, call.end_ns, LAUNCH_LATENCY);
        move_to(walker, trace_span_track(trace, launch), NO_INDEX);
    } else {
        bool is_unexplained = launch == NO_INDEX && delay.end_ns - delay.start_ns > USUAL_GAP_NS;
        wait_for_start(walker, free_ns, is_unexplained ? NOT_RECORDED : QUEUE_GAP);
        walker->work = previous;
    }
}

// A collective transfers only once its last rank has come, and before that the path is that rank's.
static void step_on_device(struct path_walker *walker) {
    const struct trace *trace = walker->trace;
    uint32_t work = walker->work;
    bool communicates =
        walker->graph->scope.class_of_label[trace->spans.label[work]] == WORK_COMMUNICATION;
    uint32_t last = communicates ? map_get(&walker->graph->last_arrival, work, 0) : NO_INDEX;
    last = last != NO_INDEX && trace->spans.start_ns[last] < walker->time_ns ? last : work;
    go_back(walker, trace->spans.start_ns[last], communicates ? PATH_COMMUNICATION : PATH_KERNEL,
            work, NULL);
    if (last != work) {
        move_to(walker, trace_span_track(trace, last), last);
    }
    leave_work(walker);
}

static void walk(struct path_walker walker) {
    path_segments *segments = walker.segments;
    segments->count = 0;
    while (walker.time_ns > walker.step->start_ns) {
        if (walker.work == NO_INDEX) {
            step_on_host(&walker);
        } else {
            step_on_device(&walker);
        }
    }
    for (size_t low = 0, high = segments->count; low + 1 < high; low++, high--) {
        struct path_segment swapped = segments->items[low];
        segments->items[low] = segments->items[high - 1];
        segments->items[high - 1] = swapped;
    }
}

void path_follow(const struct path_graph *graph, struct path_step *step, path_segments *segments) {
    memset(step->part_ns, 0, sizeof step->part_ns);
    if (step->build != NOT_A_BUILD) {
        segments->count = 0;
        path_follow_chain(graph, step, segments);
        return;
    }
    walk((struct path_walker){.graph = graph,
                              .trace = graph->trace,
                              .step = step,
                              .segments = segments,
                              .time_ns = step->start_ns + step->length_ns,
                              .track = step->last_track,
                              .work = step->last_work});
}

void path_follow_host(const struct path_graph *graph, uint32_t track, struct interval time,
                      path_segments *segments) {
    walk((struct path_walker){.graph = graph,
                              .trace = graph->trace,
                              .step = &(struct path_step){.start_ns = time.start_ns},
                              .segments = segments,
                              .time_ns = time.end_ns,
                              .track = track,
                              .work = NO_INDEX,
                              .stays_on_host = true});
}
