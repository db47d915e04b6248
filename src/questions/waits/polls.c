// A thread that asks again and again whether work has ended, and stops once it has.
#include "base/search.h"
#include "questions/waits/parts.h"

// An allocator asks about a few events in one go, and waits for none of them.
#define SHORTEST_POLLING_NS (50 * MICROSECOND)

// A thread that does any of these is getting on with its work.
#define TRAITS_THAT_END_POLLING                                                                    \
    (TRAIT_COMMUNICATES | TRAIT_COPIES | TRAIT_SENDS | TRAIT_RECEIVES | TRAIT_HOST_COLLECTIVE |    \
     TRAIT_LAUNCHES_KERNEL | TRAIT_LAUNCHES_GRAPH | TRAIT_BEGINS_CAPTURE | TRAIT_ENDS_CAPTURE |    \
     TRAIT_REQUESTS_COPY | TRAIT_WAITS_FOR_DEVICE)

enum {
    FEWEST_POLLS = 3,
    // The end of work may be seen a poll late.
    TRAILING_POLLS = 3,
};

struct poller {
    struct poll_run run;
    uint32_t latest[TRAILING_POLLS]; // a ring
};

static void close_run(struct waits *waits, uint32_t track, struct poller *poller) {
    const struct trace *trace = waits->trace;
    struct poll_run run = poller->run;
    poller->run.count = 0;
    if (run.count < FEWEST_POLLS) {
        return;
    }
    struct interval ending = {trace->spans.start_ns[poller->latest[run.count % TRAILING_POLLS]],
                              trace_span_end_ns(trace, run.last)};
    run.work = waits_find_earlier_work(waits, track, run.first, ending);
    if (run.work && run.work->end_ns - trace->spans.start_ns[run.first] >= SHORTEST_POLLING_NS) {
        array_push(waits->poll_runs, run);
    }
}

static void index_thread(struct waits *waits, uint32_t track) {
    const struct trace *trace = waits->trace;
    const struct track *thread = &trace->tracks.items[track];
    struct poller poller = {0};
    for (uint32_t span = thread->first_span; span < thread->first_span + thread->span_count;
         span++) {
        const struct label *label = trace_span_label(trace, span);
        if (poller.run.count > 0 && trace->spans.parent[span] == poller.run.last) {
            continue;
        }
        if (label->traits & TRAIT_POLLS_DEVICE) {
            poller.run.first = poller.run.count == 0 ? span : poller.run.first;
            poller.latest[poller.run.count++ % TRAILING_POLLS] = poller.run.last = span;
        } else if (label->kind == SPAN_OPERATOR || label->traits & TRAITS_THAT_END_POLLING) {
            close_run(waits, track, &poller);
        }
    }
    close_run(waits, track, &poller);
}

// A watchdog polls too, on a thread that launches nothing, and holds nothing up.
void waits_index_polls(struct waits *waits) {
    const struct trace *trace = waits->trace;
    bool has_polls = false;
    for (size_t label = 0; label < trace->labels.count; label++) {
        has_polls |= (trace->labels.items[label].traits & TRAIT_POLLS_DEVICE) != 0;
    }
    for (uint32_t track = 0; track < trace->tracks.count && has_polls; track++) {
        if (waits->is_launcher[track]) {
            index_thread(waits, track);
        }
    }
}

const struct poll_run *waits_find_polling(const struct waits *waits, uint32_t span) {
    const struct poll_run *runs = waits->poll_runs.items;
    size_t index;
    SEARCH_FIRST(index, 0, waits->poll_runs.count, runs[index].last >= span);
    return index < waits->poll_runs.count && runs[index].last == span ? &runs[index] : NULL;
}
