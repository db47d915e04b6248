// Perfetto's protobuf: one sequence of TrackEvents. Every string is interned before the first
// event, under its id in the plan plus one, so that workers share no state.
#include <stdlib.h>

#include "export/plan.h"
#include "io/perfetto_fields.h"
#include "io/protobuf_writer.h"

enum {
    MAX_DEPTH = 250, // Perfetto drops what is nested more deeply
    INTERNED_PACKET_BYTES = 128 << 10,
};

// A link is one end of an arrow. Links are numbered from 1, in pairs, and 0 is none.
struct perfetto {
    struct export_plan plan;
    double *numbers;      // by string, for literals that are numbers
    uint32_t *first_link; // by span
    index_array links;    // for each, the next of the same span
    uint32_t launch_arrows;
};

// Lanes come first, because events name them most often and small numbers are short.
static int64_t lane_uuid(uint32_t lane) {
    return (int64_t)lane + 1;
}

static int64_t process_uuid(const struct export_plan *plan, uint32_t process) {
    return (int64_t)(plan->lanes.list.count + process + 1);
}

static int64_t counter_uuid(const struct export_plan *plan, uint32_t counter) {
    return process_uuid(plan, counter) + (int64_t)plan->trace->processes.count;
}

// A packet, and the one message in it.
struct open_packet {
    size_t start, payload;
};

static inline size_t start_packet(struct buffer *out, int64_t flags) {
    size_t start = protobuf_open(out, TRACE_PACKET);
    protobuf_write_integer(out, PACKET_SEQUENCE, 1);
    if (flags != 0) {
        protobuf_write_integer(out, PACKET_FLAGS, flags);
    }
    return start;
}

static struct open_packet open_packet(struct buffer *out, unsigned payload) {
    size_t start = start_packet(out, 0);
    return (struct open_packet){start, protobuf_open(out, payload)};
}

static inline void close_packet(struct buffer *out, struct open_packet packet) {
    protobuf_close(out, packet.payload);
    protobuf_close(out, packet.start);
}

static void write_start(const struct export_plan *plan, struct buffer *out) {
    size_t first = start_packet(out, STATE_CLEARED);
    protobuf_write_integer(out, PACKET_IS_FIRST, true);
    protobuf_close(out, first);
    if (plan_wall_start_ns(plan) == UNKNOWN) {
        return;
    }
    struct open_packet packet = open_packet(out, PACKET_CLOCKS);
    for (int is_wall = 0; is_wall <= 1; is_wall++) {
        size_t clock = protobuf_open(out, SNAPSHOT_CLOCK);
        protobuf_write_integer(out, CLOCK_ID, is_wall ? REAL_TIME : BOOT_TIME);
        protobuf_write_integer(out, CLOCK_TIMESTAMP, is_wall ? plan_wall_start_ns(plan) : 0);
        protobuf_close(out, clock);
    }
    close_packet(out, packet);
}

static void write_rank(const struct source *source, struct buffer *out) {
    if (source->rank != UNKNOWN) {
        protobuf_write_integer(out, NOTE_RANK, source->rank);
        protobuf_write_integer(out, NOTE_WORLD_SIZE, source->world_size);
    }
}

// Launches are the first arrows. weft's reader goes by their correlations instead.
static void write_trace_notes(const struct perfetto *perfetto, struct buffer *out) {
    const struct trace *trace = perfetto->plan.trace;
    struct open_packet packet = open_packet(out, WEFT_NOTES);
    protobuf_write_integer(out, NOTE_DURATION, trace->duration_ns);
    protobuf_write_integer(out, NOTE_COUNTS_INSTRUCTIONS, trace->counts_instructions);
    protobuf_write_integer(out, NOTE_IS_BUILD_UNIT, plan_is_build_unit(&perfetto->plan));
    protobuf_write_integer(out, NOTE_LAUNCH_ARROWS, perfetto->launch_arrows);
    if (trace->sources.count == 1) {
        write_rank(trace->sources.items, out);
    }
    for (size_t index = 0; index < trace->sources.count && trace->sources.count > 1; index++) {
        size_t source = protobuf_open(out, NOTE_SOURCE);
        write_rank(&trace->sources.items[index], out);
        protobuf_close(out, source);
    }
    close_packet(out, packet);
}

static void write_track_notes(struct buffer *out, enum noted_kind kind, uint32_t number,
                              const struct process *process) {
    size_t notes = protobuf_open(out, WEFT_NOTES);
    protobuf_write_integer(out, NOTE_KIND, kind);
    protobuf_write_integer(out, NOTE_NUMBER, number);
    if (process && process->has_own_clock) {
        protobuf_write_integer(out, NOTE_OWN_CLOCK, true);
    }
    if (process) {
        protobuf_write_integer(out, NOTE_PART, process->source + 1);
    }
    protobuf_close(out, notes);
}

static void write_interned(struct perfetto *perfetto, struct buffer *out) {
    static const struct {
        unsigned table, uses;
    } tables[] = {{INTERNED_CATEGORY, USED_AS_CATEGORY},
                  {INTERNED_NAME, USED_AS_NAME},
                  {INTERNED_KEY, USED_AS_KEY},
                  {INTERNED_TEXT, USED_AS_TEXT | USED_AS_LITERAL}};
    const struct export_plan *plan = &perfetto->plan;
    perfetto->numbers = memory_allocate(plan_string_count(plan), sizeof *perfetto->numbers);
    struct open_packet packet = open_packet(out, PACKET_INTERNED);
    for (string_id id = 0; id < plan_string_count(plan); id++) {
        unsigned uses = plan->traits[id];
        if (uses & IS_NUMBER) {
            perfetto->numbers[id] = strtod(plan_text(plan, id).bytes, NULL);
            uses &= ~(unsigned)USED_AS_LITERAL;
        }
        for (size_t index = 0; index < COUNT_OF(tables); index++) {
            if (uses & tables[index].uses) {
                size_t entry = protobuf_open(out, tables[index].table);
                protobuf_write_integer(out, ENTRY_ID, (int64_t)id + 1);
                protobuf_write_text(out, ENTRY_TEXT, plan_text(plan, id));
                protobuf_close(out, entry);
            }
        }
        if (out->length - packet.start >= INTERNED_PACKET_BYTES) {
            close_packet(out, packet);
            batches_finish(&plan->target, out);
            packet = open_packet(out, PACKET_INTERNED);
        }
    }
    close_packet(out, packet);
}

// A device is a plain track, because only that shows its children beneath it.
static void write_process(const void *context, size_t index, struct export_batch *batch) {
    const struct export_plan *plan = context;
    const struct process *process = &plan->trace->processes.items[index];
    struct buffer *out = &batch->out;
    bool is_host = process->side == SIDE_HOST;
    struct open_packet packet = open_packet(out, PACKET_TRACK);
    protobuf_write_integer(out, DESCRIPTOR_UUID, process_uuid(plan, (uint32_t)index));
    size_t inner = is_host ? protobuf_open(out, DESCRIPTOR_PROCESS) : 0;
    protobuf_write_text(out, is_host ? PROCESS_NAME : DESCRIPTOR_NAME,
                        plan_text(plan, process->name));
    if (process->detail != EMPTY_STRING) {
        protobuf_write_text(out, is_host ? PROCESS_LABELS : DESCRIPTOR_DESCRIPTION,
                            plan_text(plan, process->detail));
    }
    if (is_host) {
        protobuf_write_integer(out, PROCESS_ID, plan->process_numbers[index]);
        protobuf_close(out, inner);
    }
    write_track_notes(out, NOTED_PROCESS, plan->process_numbers[index], process);
    close_packet(out, packet);
}

static void write_lane(const void *context, size_t index, struct export_batch *batch) {
    const struct export_plan *plan = context;
    const struct lane *lane = &plan->lanes.list.items[index];
    const struct track *track = &plan->trace->tracks.items[lane->track];
    struct buffer *out = &batch->out;
    struct buffer name = {0};
    buffer_append(&name, plan_text(plan, track->name));
    lane_append_suffix(lane, &name);
    struct open_packet packet = open_packet(out, PACKET_TRACK);
    protobuf_write_integer(out, DESCRIPTOR_UUID, lane_uuid((uint32_t)index));
    protobuf_write_integer(out, DESCRIPTOR_PARENT, process_uuid(plan, track->process));
    if (track->kind == TRACK_THREAD &&
        plan->trace->processes.items[track->process].side == SIDE_HOST) {
        size_t thread = protobuf_open(out, DESCRIPTOR_THREAD);
        protobuf_write_integer(out, THREAD_PROCESS, plan->process_numbers[track->process]);
        protobuf_write_integer(out, THREAD_ID, plan->thread_numbers[index]);
        protobuf_write_text(out, THREAD_NAME, buffer_text(&name));
        protobuf_close(out, thread);
    } else {
        protobuf_write_text(out, DESCRIPTOR_NAME, buffer_text(&name));
    }
    if (track->kind != TRACK_ASYNC) {
        write_track_notes(out, track->kind == TRACK_MARKS ? NOTED_MARKS : NOTED_THREAD,
                          plan->thread_numbers[index], NULL);
    }
    close_packet(out, packet);
    buffer_free(&name);
}

static void write_counter(const void *context, size_t index, struct export_batch *batch) {
    const struct export_plan *plan = context;
    const struct counter *counter = &plan->trace->counters.items[index];
    struct buffer *out = &batch->out;
    struct open_packet packet = open_packet(out, PACKET_TRACK);
    protobuf_write_integer(out, DESCRIPTOR_UUID, counter_uuid(plan, (uint32_t)index));
    protobuf_write_integer(out, DESCRIPTOR_PARENT, process_uuid(plan, counter->process));
    protobuf_write_text(out, DESCRIPTOR_NAME, plan_text(plan, counter->name));
    size_t inner = protobuf_open(out, DESCRIPTOR_COUNTER);
    if (counter->unit == UNIT_BYTES) {
        protobuf_write_integer(out, COUNTER_UNIT, COUNTS_BYTES);
    }
    protobuf_close(out, inner);
    close_packet(out, packet);
}

static inline struct open_packet open_event(struct buffer *out, enum track_event_type type,
                                            int64_t track, int64_t time_ns) {
    struct open_packet packet = {.start = start_packet(out, type == SLICE_END ? 0 : STATE_NEEDED)};
    protobuf_write_integer(out, PACKET_TIMESTAMP, time_ns);
    packet.payload = protobuf_open(out, PACKET_EVENT);
    protobuf_write_integer(out, EVENT_TYPE, type);
    protobuf_write_integer(out, EVENT_TRACK, track);
    return packet;
}

static inline void write_value(const struct perfetto *perfetto, const struct argument *argument,
                               struct buffer *out) {
    if (argument->type == ARGUMENT_INTEGER) {
        protobuf_write_integer(out, ANNOTATION_INTEGER, argument->value);
        return;
    }
    bool is_literal = argument->type == ARGUMENT_LITERAL;
    struct text text = plan_text(&perfetto->plan, (string_id)argument->value);
    if (is_literal && perfetto->plan.traits[argument->value] & IS_NUMBER) {
        protobuf_write_double(out, ANNOTATION_DOUBLE, perfetto->numbers[argument->value]);
    } else if (is_literal && (text_is(text, "true") || text_is(text, "false"))) {
        protobuf_write_integer(out, ANNOTATION_BOOLEAN, text_is(text, "true"));
    } else {
        protobuf_write_integer(out, ANNOTATION_TEXT_ID, argument->value + 1);
    }
}

static void write_description(const struct perfetto *perfetto, struct label label,
                              struct argument_list arguments, struct buffer *out) {
    protobuf_write_integer(out, EVENT_NAME_ID, (int64_t)label.name + 1);
    if (label.category != EMPTY_STRING) {
        protobuf_write_integer(out, EVENT_CATEGORY_ID, (int64_t)label.category + 1);
    }
    ARRAY_EACH (const struct argument, argument, arguments) {
        size_t annotation = protobuf_open(out, EVENT_ANNOTATION);
        protobuf_write_integer(out, ANNOTATION_KEY_ID, (int64_t)argument->key + 1);
        write_value(perfetto, argument, out);
        protobuf_close(out, annotation);
    }
}

static void write_span(const void *context, size_t position, struct export_batch *batch) {
    const struct perfetto *perfetto = context;
    const struct export_plan *plan = &perfetto->plan;
    const struct trace *trace = plan->trace;
    struct buffer *out = &batch->out;
    uint32_t span = plan->lanes.order[position];
    int64_t track = lane_uuid(plan->lanes.of_span[span]);
    struct open_packet packet = open_event(out, SLICE_BEGIN, track, trace->spans.start_ns[span]);
    write_description(perfetto, *trace_span_label(trace, span),
                      plan_span_arguments(plan, span, batch), out);
    for (uint32_t link = perfetto->first_link[span]; link > 0;
         link = perfetto->links.items[link - 1]) {
        protobuf_write_fixed64(out, link % 2 ? EVENT_FLOW : EVENT_ENDED_FLOW, (link + 1) / 2);
    }
    close_packet(out, packet);
    for (uint32_t open = lanes_still_open(&plan->lanes, trace, position); span != open;
         span = lanes_enclosing(&plan->lanes, trace, span)) {
        close_packet(out, open_event(out, SLICE_END, track, trace_span_end_ns(trace, span)));
    }
}

static void write_mark(const void *context, size_t index, struct export_batch *batch) {
    const struct perfetto *perfetto = context;
    const struct export_plan *plan = &perfetto->plan;
    const struct mark *mark = &plan->marks.items[index];
    int64_t track =
        mark->track == NO_INDEX ? GLOBAL_TRACK : lane_uuid(plan->lanes.home[mark->track]);
    struct open_packet packet = open_event(&batch->out, SLICE_INSTANT, track, mark->time_ns);
    write_description(perfetto, mark_label(mark), plan_mark_arguments(plan, mark, batch),
                      &batch->out);
    close_packet(&batch->out, packet);
}

static void write_sample(const void *context, size_t index, struct export_batch *batch) {
    const struct export_plan *plan = context;
    struct sample sample = plan->trace->samples.items[index];
    struct open_packet packet =
        open_event(&batch->out, COUNTER_SAMPLE,
                   counter_uuid(plan, trace_sample_counter(plan->trace, index)), sample.time_ns);
    protobuf_write_double(&batch->out, EVENT_DOUBLE_VALUE, sample.value);
    close_packet(&batch->out, packet);
}

// An arrow joins two slices, and must leave the one that Perfetto meets first. Returns whether this
// one can be drawn.
static bool link_spans(struct perfetto *perfetto, uint32_t from, uint32_t to) {
    const int64_t *start_ns = perfetto->plan.trace->spans.start_ns;
    if (from == NO_INDEX || to == NO_INDEX || start_ns[from] > start_ns[to] ||
        (start_ns[from] == start_ns[to] && from >= to)) {
        return false;
    }
    uint32_t ends[] = {from, to};
    for (size_t end = 0; end < COUNT_OF(ends); end++) {
        array_push(perfetto->links, perfetto->first_link[ends[end]]);
        perfetto->first_link[ends[end]] = (uint32_t)perfetto->links.count;
    }
    return true;
}

static void link_arrows(struct perfetto *perfetto, struct export_account *account) {
    const struct trace *trace = perfetto->plan.trace;
    perfetto->first_link = memory_allocate(trace->spans.count, sizeof *perfetto->first_link);
    for (uint32_t span = 0; span < trace->spans.count; span++) {
        account->omitted[OMITTED_LAUNCHES] -= link_spans(perfetto, trace->spans.launch[span], span);
    }
    perfetto->launch_arrows = (uint32_t)(perfetto->links.count / 2);
    ARRAY_EACH (const struct flow, flow, trace->flows) {
        account->omitted[OMITTED_FLOWS] -= link_spans(perfetto, flow->from.span, flow->to.span);
    }
}

struct export_account export_perfetto(const struct trace *trace, struct export_target target) {
    struct plan_options options = {.max_depth = MAX_DEPTH,
                                   .has_arguments = true,
                                   .has_hit_totals = true,
                                   .has_unique_threads = true};
    struct perfetto perfetto = {.plan = plan_create(trace, target, options)};
    const struct export_plan *plan = &perfetto.plan;
    unsigned held =
        OMISSION_BIT(OMITTED_HITS) | OMISSION_BIT(OMITTED_OWN_CLOCKS) | OMISSION_BIT(OMITTED_RANKS);
    struct export_account account = plan_account(plan, held);
    link_arrows(&perfetto, &account);
    struct buffer out = {0};
    write_start(plan, &out);
    write_trace_notes(&perfetto, &out);
    write_interned(&perfetto, &out);
    batches_write(&target, &out, trace->processes.count, write_process, plan);
    batches_write(&target, &out, plan->lanes.list.count, write_lane, plan);
    batches_write(&target, &out, trace->counters.count, write_counter, plan);
    batches_write(&target, &out, trace->spans.count, write_span, &perfetto);
    batches_write(&target, &out, plan->marks.count, write_mark, &perfetto);
    batches_write(&target, &out, trace->samples.count, write_sample, plan);
    batches_finish(&target, &out);
    return account;
}
