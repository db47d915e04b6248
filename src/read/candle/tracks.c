// The format names each span's parent and has no threads, while the model nests spans by time. So a
// span that would nest under the wrong one, as concurrent work can, heads a track of its own. That
// track is free for another once the span has ended.
#include "base/sort.h"
#include "read/candle/run.h"

struct timed_node {
    int64_t start_ns, end_ns;
    uint32_t parent, node;
};

typedef ARRAY(struct timed_node) entry_array;

struct track_chooser {
    struct candle_run *run;
    entry_array by_parent;    // and then in the model's order
    uint32_t *first_child;    // in that array, by node; its length if there is none
    int64_t *latest_start_ns; // of each node's descendants, or UNKNOWN
    bool *is_head;
};

ORDER_BY(starts_before, timed_node, RISING(start_ns) FALLING(end_ns))
ORDER_BY(is_earlier_child, timed_node, RISING(parent) RISING(start_ns) FALLING(end_ns))
ORDER_BY(ends_before, timed_node, RISING(end_ns))

static struct timed_node entry_of(const struct candle_run *run, uint32_t index) {
    const struct node *node = &run->nodes.items[index];
    return (struct timed_node){node->start_ns, node->end_ns, node->parent, index};
}

static void index_children(struct track_chooser *chooser) {
    uint32_t count = (uint32_t)chooser->run->nodes.count;
    for (uint32_t node = 0; node < count; node++) {
        array_push(chooser->by_parent, entry_of(chooser->run, node));
        chooser->first_child[node] = count;
        chooser->latest_start_ns[node] = UNKNOWN;
    }
    array_sort(chooser->by_parent, is_earlier_child);
    for (uint32_t place = count; place-- > 0;) {
        if (chooser->by_parent.items[place].parent != NO_INDEX) {
            chooser->first_child[chooser->by_parent.items[place].parent] = place;
        }
    }
}

static bool is_child_at(const struct track_chooser *chooser, uint32_t place, uint32_t parent) {
    return place < chooser->by_parent.count && chooser->by_parent.items[place].parent == parent;
}

// What no root leads to is in a cycle or below one, and loses its parent.
static index_array order_from_roots(struct track_chooser *chooser) {
    struct candle_run *run = chooser->run;
    index_array order = {0};
    bool *is_reached = memory_allocate(run->nodes.count, sizeof *is_reached);
    for (uint32_t node = 0; node < run->nodes.count; node++) {
        if (run->nodes.items[node].parent == NO_INDEX) {
            array_push(order, node);
        }
    }
    for (size_t next = 0; next < order.count; next++) {
        uint32_t node = order.items[next];
        is_reached[node] = true;
        for (uint32_t at = chooser->first_child[node]; is_child_at(chooser, at, node); at++) {
            array_push(order, chooser->by_parent.items[at].node);
        }
    }
    for (uint32_t node = 0; node < run->nodes.count; node++) {
        if (!is_reached[node]) {
            run_count(run, ISSUE_SPAN_CYCLE, node < run->span_count,
                      run->nodes.items[node].line->offset);
            run->nodes.items[node].parent = NO_INDEX;
            chooser->first_child[node] = (uint32_t)run->nodes.count;
            array_push(order, node);
        }
    }
    memory_free(is_reached);
    return order;
}

// A child stays with its parent unless an earlier sibling would take it in, or it would take in
// something of that sibling's.
static void judge_children(struct track_chooser *chooser, uint32_t parent) {
    const struct node *outer = &chooser->run->nodes.items[parent];
    int64_t reach_ns = UNKNOWN, latest_inner_ns = UNKNOWN;
    for (uint32_t at = chooser->first_child[parent]; is_child_at(chooser, at, parent); at++) {
        struct timed_node child = chooser->by_parent.items[at];
        bool stays = child.start_ns >= outer->start_ns && child.end_ns <= outer->end_ns &&
                     child.end_ns > reach_ns && child.start_ns > latest_inner_ns;
        chooser->is_head[child.node] = !stays;
        if (stays) {
            reach_ns = child.end_ns;
            latest_inner_ns = larger(latest_inner_ns, chooser->latest_start_ns[child.node]);
            chooser->latest_start_ns[parent] = larger(latest_inner_ns, child.start_ns);
        }
    }
}

static uint32_t create_track(struct candle_run *run, uint32_t number) {
    uint32_t track = builder_thread(run->builder, run->process, number);
    if (number > 0) {
        builder_track_naming(run->builder, track)->name =
            builder_string(run->builder, text_printf("concurrent %u", number));
    }
    return track;
}

static void place_heads(struct track_chooser *chooser) {
    struct candle_run *run = chooser->run;
    entry_array starts = {0}, ends = {0};
    for (uint32_t node = 0; node < run->nodes.count; node++) {
        if (chooser->is_head[node]) {
            array_push(starts, entry_of(run, node));
            array_push(ends, entry_of(run, node));
        }
    }
    array_sort(starts, starts_before);
    array_sort(ends, ends_before);
    uint32_t track_count = 0;
    size_t next_free = 0;
    for (size_t index = 0; index < starts.count; index++) {
        bool is_free = ends.items[next_free].end_ns < starts.items[index].start_ns;
        run->nodes.items[starts.items[index].node].track =
            is_free ? run->nodes.items[ends.items[next_free++].node].track
                    : create_track(run, track_count++);
    }
    array_free(starts);
    array_free(ends);
}

index_array run_choose_tracks(struct candle_run *run) {
    size_t count = run->nodes.count;
    struct track_chooser chooser = {run, .first_child = memory_allocate(count, sizeof(uint32_t)),
                                    .latest_start_ns = memory_allocate(count, sizeof(int64_t)),
                                    .is_head = memory_allocate(count, sizeof(bool))};
    index_children(&chooser);
    index_array order = order_from_roots(&chooser);
    for (size_t place = count; place-- > 0;) {
        uint32_t node = order.items[place];
        judge_children(&chooser, node);
        chooser.is_head[node] = run->nodes.items[node].parent == NO_INDEX;
    }
    place_heads(&chooser);
    for (size_t place = 0; place < count; place++) {
        struct node *node = &run->nodes.items[order.items[place]];
        if (!chooser.is_head[order.items[place]]) {
            node->track = run->nodes.items[node->parent].track;
        }
    }
    array_free(chooser.by_parent);
    memory_free(chooser.first_child);
    memory_free(chooser.latest_start_ns);
    memory_free(chooser.is_head);
    return order;
}
