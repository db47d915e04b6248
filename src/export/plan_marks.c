// Everything that an export draws as a moment on a track.
#include <inttypes.h>

#include "base/decimal.h"
#include "base/sort.h"
#include "export/plan.h"
#include "model/exchange.h"

static void add_argument(struct export_plan *plan, const char *key, enum argument_type type,
                         int64_t value) {
    struct argument argument = {.key = plan_string(plan, key), .type = type, .value = value};
    array_push(plan->added, argument);
    array_last(plan->marks).added_count++;
}

// These add to the latest mark, unless the value is not known.
static void add_number(struct export_plan *plan, const char *key, int64_t value) {
    if (value != UNKNOWN) {
        add_argument(plan, key, ARGUMENT_INTEGER, value);
    }
}

static void add_string(struct export_plan *plan, const char *key, enum argument_type type,
                       string_id value) {
    if (value != EMPTY_STRING) {
        add_argument(plan, key, type, value);
    }
}

static void add_mark(struct export_plan *plan, int64_t time_ns, uint32_t track, struct label label,
                     uint32_t arguments) {
    array_push(plan->marks, (struct mark){.time_ns = time_ns,
                                          .end_ns = UNKNOWN,
                                          .track = track,
                                          .name = label.name,
                                          .category = label.category,
                                          .arguments = arguments,
                                          .first_added = (uint32_t)plan->added.count});
}

static void add_frame(struct export_plan *plan, const struct frame *frame) {
    struct label label = {.category = plan_string(plan, "frame")};
    label.name = frame->set != EMPTY_STRING ? frame->set : label.category;
    add_mark(plan, frame->start_ns, frame->track, label, NO_ARGUMENTS);
    bool has_end = frame->end_ns >= frame->start_ns;
    array_last(plan->marks).end_ns = has_end ? frame->end_ns : UNKNOWN;
    add_number(plan, "frame", frame->number);
    add_number(plan, "duration_ns", has_end ? frame->end_ns - frame->start_ns : UNKNOWN);
    add_number(plan, "render_ns", frame->render_ns);
    add_number(plan, "wait_ns", frame->wait_ns);
    add_number(plan, "budget_ns", frame->budget_ns);
    if (frame->change == FRAME_UNCHANGED) {
        add_string(plan, "unchanged", ARGUMENT_LITERAL, plan_string(plan, "true"));
    }
}

static void add_device(struct export_plan *plan, string_id device) {
    struct text name = plan_text(plan, device);
    int64_t number = -1;
    bool is_host = text_is(name, "CPU");
    bool is_numbered = text_starts_with(name, TEXT("GPU ")) &&
                       decimal_parse_integer(text_from(name, strlen("GPU ")), &number);
    if (is_host || is_numbered) {
        add_number(plan, "Device Type", is_numbered);
        add_number(plan, "Device Id", number);
    } else {
        add_string(plan, DEVICE_ARGUMENT, ARGUMENT_STRING, device);
    }
}

static void add_allocation(struct export_plan *plan, const struct allocation *allocation) {
    struct label label = {.name = plan_string(plan, "[memory]")};
    label.category = plan_string(plan, "cpu_instant_event");
    add_mark(plan, allocation->time_ns, allocation->track, label, NO_ARGUMENTS);
    add_device(plan, allocation->device);
    if (allocation->address <= INT64_MAX) {
        add_number(plan, "Addr", (int64_t)allocation->address);
    } else {
        char digits[24];
        snprintf(digits, sizeof digits, "%" PRIu64, allocation->address);
        add_string(plan, "Addr", ARGUMENT_LITERAL, plan_string(plan, digits));
    }
    add_number(plan, "Bytes", allocation->bytes);
    add_number(plan, "Total Allocated", allocation->allocated_bytes);
    add_number(plan, "Total Reserved", allocation->reserved_bytes);
    add_string(plan, "category", ARGUMENT_STRING, allocation->category);
    add_string(plan, "name", ARGUMENT_STRING, allocation->name);
}

ORDER_BY(mark_precedes, mark, RISING(track) RISING(time_ns))

void plan_marks(struct export_plan *plan, struct plan_options options) {
    const struct trace *trace = plan->trace;
    ARRAY_EACH (const struct instant, instant, trace->instants) {
        add_mark(plan, instant->time_ns, instant->track, trace->labels.items[instant->label],
                 instant->arguments);
    }
    ARRAY_EACH (const struct cache_hits, hits, trace->hits) {
        if (hits->track != NO_INDEX || options.has_hit_totals) {
            add_mark(plan, larger(hits->time_ns, 0), hits->track, trace->labels.items[hits->label],
                     hits->arguments);
            add_number(plan, HITS_ARGUMENT, hits->count);
        }
    }
    for (size_t index = 0; index < trace->framing.frames.count; index++) {
        add_frame(plan, &trace->framing.frames.items[index]);
    }
    for (size_t index = 0; index < trace->allocations.count && options.has_allocations; index++) {
        add_allocation(plan, &trace->allocations.items[index]);
    }
    array_sort(plan->marks, mark_precedes);
}
