// Trace Event JSON, an event a line. Times count from the trace's start, which is given beside them
// as PyTorch does, so that a reader with only doubles still has every nanosecond.
#include <inttypes.h>

#include "base/map.h"
#include "export/plan.h"
#include "model/exchange.h"
#include "read/formats.h"
#include "table/json_writer.h"

// Perfetto drops what is nested more deeply.
#define MAX_DEPTH 250

struct chrome {
    struct export_plan plan;
    struct arena arena;
    struct text *places;      // by lane: the members that put an event on it
    struct map derived_names; // of the counters that repeat allocations
};

static const struct track *track_of_lane(const struct export_plan *plan, uint32_t lane) {
    return &plan->trace->tracks.items[plan->lanes.list.items[lane].track];
}

// Readers tell async lanes apart by category and id alone, so a repeated id is made unique.
static void append_async_id(const struct export_plan *plan, const struct lane *lane,
                            bool is_repeated, struct buffer *out) {
    struct buffer id = {0};
    buffer_append(&id, plan_text(plan, plan->trace->tracks.items[lane->track].id));
    if (is_repeated || id.length == 0) {
        buffer_printf(&id, "#%" PRIu32, lane->track);
    }
    lane_append_suffix(lane, &id);
    APPEND(out, ",\"id2\":{\"local\":");
    append_quoted(out, buffer_text(&id));
    APPEND(out, "}");
    buffer_free(&id);
}

static void spell_places(struct chrome *chrome) {
    const struct export_plan *plan = &chrome->plan;
    chrome->places = memory_allocate(plan->lanes.list.count, sizeof *chrome->places);
    struct map async_ids = {0};
    struct buffer place = {0};
    for (uint32_t index = 0; index < plan->lanes.list.count; index++) {
        const struct lane *lane = &plan->lanes.list.items[index];
        const struct track *track = track_of_lane(plan, index);
        uint32_t process = plan->process_numbers[track->process];
        place.length = 0;
        buffer_printf(&place, ",\"pid\":%" PRIu32 ",\"tid\":%" PRIu32, process,
                      track_is_thread_or_stream(track) ? plan->thread_numbers[index] : process);
        if (track->kind == TRACK_ASYNC) {
            uint32_t first = map_intern(&async_ids, map_pack(track->process, track->name),
                                        track->id, lane->track);
            append_async_id(plan, lane, first != lane->track, &place);
        }
        chrome->places[index] = arena_copy(&chrome->arena, buffer_text(&place));
    }
}

static void find_derived_counters(struct chrome *chrome) {
    const struct trace *trace = chrome->plan.trace;
    struct map devices = {0};
    ARRAY_EACH (const struct allocation, allocation, trace->allocations) {
        bool is_new = map_get(&devices, allocation->device, 0) == NO_INDEX;
        *map_at(&devices, allocation->device, 0) = 0;
        for (unsigned quantity = 0; is_new && quantity < QUANTITY_COUNT; quantity++) {
            struct buffer name = {0};
            exchange_name_counter(trace_text(trace, allocation->device), quantity, &name);
            string_id id = strings_find(&trace->strings, buffer_text(&name));
            *map_at(&chrome->derived_names, id, 0) = 0;
        }
    }
}

// What PyTorch puts beside the events. Its rank is that of a file, so a merged trace has none.
static void write_pytorch_members(const struct export_plan *plan, struct json_writer *json) {
    const struct trace *trace = plan->trace;
    const struct source *source = &trace->sources.items[0];
    if (trace->sources.count == 1 && source->rank != UNKNOWN) {
        json_open_object(json, "distributedInfo");
        json_write_integer(json, "rank", source->rank);
        json_write_integer(json, "world_size", source->world_size);
        json_close_object(json);
    }
    if (!format_of(source)->describes_devices) {
        return;
    }
    json_write_integer(json, "schemaVersion", 1);
    json_open_array(json, "deviceProperties");
    for (size_t index = 0; index < trace->processes.count; index++) {
        const struct process *process = &trace->processes.items[index];
        if (process->side == SIDE_DEVICE && process->detail != EMPTY_STRING) {
            json_open_object(json, NULL);
            json_write_integer(json, "id", plan->process_numbers[index]);
            json_write_text(json, "name", trace_text(trace, process->detail));
            json_close_object(json);
        }
    }
    json_close_array(json);
}

// A source's processes follow one another.
static void write_sources(const struct export_plan *plan, struct json_writer *json) {
    const struct trace *trace = plan->trace;
    json_open_array(json, "sources");
    for (size_t index = 0; index < trace->processes.count;) {
        uint32_t source = trace->processes.items[index].source;
        json_open_object(json, NULL);
        json_write_integer(json, "rank", trace->sources.items[source].rank);
        json_write_integer(json, "world_size", trace->sources.items[source].world_size);
        json_open_array(json, "pids");
        for (; index < trace->processes.count && trace->processes.items[index].source == source;
             index++) {
            json_write_integer(json, NULL, plan->process_numbers[index]);
        }
        json_close_array(json);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_head(const struct export_plan *plan, struct buffer *out) {
    const struct trace *trace = plan->trace;
    struct json_writer json = {.out = out};
    json_open_object(&json, NULL);
    json_write_string(&json, "displayTimeUnit", "ms");
    json_write_integer(&json, "baseTimeNanoseconds", larger(trace->origin_ns, 0));
    write_pytorch_members(plan, &json);
    json_open_object(&json, "weft");
    json_write_string(&json, "exporter", plan->target.exporter);
    json_write_integer(&json, "duration_ns", trace->duration_ns);
    json_write_boolean(&json, "counts_instructions", trace->counts_instructions);
    json_write_boolean(&json, "is_build_unit", plan_is_build_unit(plan));
    if (trace->sources.count > 1) {
        write_sources(plan, &json);
    }
    json_open_array(&json, "own_clocks");
    for (size_t index = 0; index < trace->processes.count; index++) {
        if (trace->processes.items[index].has_own_clock) {
            json_write_integer(&json, NULL, plan->process_numbers[index]);
        }
    }
    json_close_array(&json);
    json_close_object(&json);
    json_open_array(&json, "traceEvents");
}

// Every event is written after a comma, except the file's first, which is one of these.
static void write_metadata(struct buffer *out, struct text place, const char *name, const char *key,
                           struct text value, bool is_text) {
    buffer_printf(out, "%s\n{\"ph\":\"M\",\"name\":\"%s\"%s,\"args\":{\"%s\":",
                  out->bytes[out->length - 1] == '[' ? "" : ",", name, place.bytes, key);
    (is_text ? append_quoted : append_text)(out, value);
    APPEND(out, "}}");
}

static void write_names(const struct chrome *chrome, struct buffer *out) {
    const struct export_plan *plan = &chrome->plan;
    struct buffer place = {0}, value = {0};
    for (uint32_t index = 0; index < plan->trace->processes.count; index++) {
        const struct process *process = &plan->trace->processes.items[index];
        place.length = value.length = 0;
        buffer_printf(&place, ",\"pid\":%" PRIu32, plan->process_numbers[index]);
        struct text where = buffer_text(&place);
        append_integer(&value, index);
        write_metadata(out, where, "process_name", "name", plan_text(plan, process->name), true);
        write_metadata(out, where, "process_sort_index", "sort_index", buffer_text(&value), false);
        if (process->detail != EMPTY_STRING) {
            write_metadata(out, where, "process_labels", "labels", plan_text(plan, process->detail),
                           true);
        }
    }
    for (uint32_t lane = 0; lane < plan->lanes.list.count; lane++) {
        if (track_is_thread_or_stream(track_of_lane(plan, lane))) {
            struct text where = chrome->places[lane];
            value.length = 0;
            buffer_append(&value, plan_text(plan, track_of_lane(plan, lane)->name));
            lane_append_suffix(&plan->lanes.list.items[lane], &value);
            write_metadata(out, where, "thread_name", "name", buffer_text(&value), true);
            value.length = 0;
            append_integer(&value, lane);
            write_metadata(out, where, "thread_sort_index", "sort_index", buffer_text(&value),
                           false);
        }
    }
}

// A literal that is not JSON, such as NaN, becomes a string.
static void write_arguments(const struct export_plan *plan, struct argument_list list,
                            struct buffer *out) {
    for (size_t index = 0; index < list.count; index++) {
        const struct argument *argument = &list.items[index];
        append_text(out, index == 0 ? TEXT(",\"args\":{") : TEXT(","));
        append_string(out, plan, argument->key);
        APPEND(out, ":");
        if (argument->type == ARGUMENT_INTEGER) {
            append_integer(out, argument->value);
        } else if (argument->type == ARGUMENT_LITERAL &&
                   plan->traits[argument->value] & (IS_NUMBER | IS_OTHER_JSON)) {
            append_text(out, plan_text(plan, (string_id)argument->value));
        } else {
            append_string(out, plan, (string_id)argument->value);
        }
    }
    append_text(out, (struct text){"}}", list.count > 0 ? 2 : 1});
}

// Leaves the event open for more members.
static void open_event(const struct export_plan *plan, char phase, struct label label,
                       struct text place, int64_t time_ns, struct buffer *out) {
    APPEND(out, ",\n{\"ph\":\"?\",\"cat\":");
    out->bytes[out->length - strlen("?\",\"cat\":")] = phase;
    append_string(out, plan, label.category);
    APPEND(out, ",\"name\":");
    append_string(out, plan, label.name);
    append_text(out, place);
    APPEND(out, ",\"ts\":");
    append_thousandths(out, time_ns);
}

static void write_span(const void *context, size_t position, struct export_batch *batch) {
    const struct chrome *chrome = context;
    const struct export_plan *plan = &chrome->plan;
    const struct trace *trace = plan->trace;
    struct buffer *out = &batch->out;
    uint32_t span = plan->lanes.order[position];
    uint32_t lane = plan->lanes.of_span[span];
    bool is_async = track_of_lane(plan, lane)->kind == TRACK_ASYNC;
    open_event(plan, is_async ? 'b' : 'X', *trace_span_label(trace, span), chrome->places[lane],
               trace->spans.start_ns[span], out);
    if (!is_async) {
        APPEND(out, ",\"dur\":");
        append_thousandths(out, trace->spans.duration_ns[span]);
    }
    write_arguments(plan, plan_span_arguments(plan, span, batch), out);
    for (uint32_t open = is_async ? lanes_still_open(&plan->lanes, trace, position) : span;
         span != open; span = lanes_enclosing(&plan->lanes, trace, span)) {
        open_event(plan, 'e', *trace_span_label(trace, span), chrome->places[lane],
                   trace_span_end_ns(trace, span), out);
        APPEND(out, "}");
    }
}

static void write_mark(const void *context, size_t index, struct export_batch *batch) {
    const struct chrome *chrome = context;
    const struct export_plan *plan = &chrome->plan;
    const struct mark *mark = &plan->marks.items[index];
    const struct track *track =
        mark->track == NO_INDEX ? NULL : &plan->trace->tracks.items[mark->track];
    bool is_async = track && track->kind == TRACK_ASYNC;
    open_event(plan, is_async ? 'n' : 'i', mark_label(mark),
               track ? chrome->places[plan->lanes.home[mark->track]] : TEXT(",\"pid\":0,\"tid\":0"),
               mark->time_ns, &batch->out);
    // Among several sources, the marks of one are not those of the whole trace.
    if (!track || (track->kind == TRACK_MARKS && plan->trace->sources.count == 1 &&
                   plan->trace->processes.items[track->process].id == EMPTY_STRING)) {
        APPEND(&batch->out, ",\"s\":\"g\"");
    } else if (!is_async) {
        append_text(&batch->out,
                    track->kind == TRACK_MARKS ? TEXT(",\"s\":\"p\"") : TEXT(",\"s\":\"t\""));
    }
    write_arguments(plan, plan_mark_arguments(plan, mark, batch), &batch->out);
}

// A series is an argument of an event, and readers call it "event.argument".
static void write_sample(const void *context, size_t index, struct export_batch *batch) {
    const struct chrome *chrome = context;
    const struct export_plan *plan = &chrome->plan;
    struct buffer *out = &batch->out;
    uint32_t counter = trace_sample_counter(plan->trace, index);
    string_id name_id = plan->trace->counters.items[counter].name;
    struct text name = plan_text(plan, name_id);
    const char *dot = text_find_last(name, '.');
    APPEND(out, ",\n{\"ph\":\"C\",");
    if (map_get(&chrome->derived_names, name_id, 0) != NO_INDEX) {
        APPEND(out, "\"cat\":\"" DERIVED_CATEGORY "\",");
    }
    APPEND(out, "\"name\":");
    append_quoted(out, dot ? text_between(name.bytes, dot) : name);
    APPEND(out, ",\"pid\":");
    append_integer(out, plan->process_numbers[plan->trace->counters.items[counter].process]);
    APPEND(out, ",\"ts\":");
    append_thousandths(out, plan->trace->samples.items[index].time_ns);
    APPEND(out, ",\"args\":{");
    append_quoted(out, dot ? text_between(dot + 1, text_end(name)) : TEXT("value"));
    APPEND(out, ":");
    append_double(out, plan->trace->samples.items[index].value);
    APPEND(out, "}}");
}

// A flow's ends name threads, and cannot lie on an async lane.
static bool can_hold(const struct trace *trace, const struct flow *flow) {
    return track_is_thread_or_stream(&trace->tracks.items[flow->from.track]) &&
           track_is_thread_or_stream(&trace->tracks.items[flow->to.track]);
}

static void write_flow(const void *context, size_t index, struct export_batch *batch) {
    const struct chrome *chrome = context;
    const struct export_plan *plan = &chrome->plan;
    const struct flow *flow = &plan->trace->flows.items[index];
    for (int is_end = 0; is_end <= 1 && can_hold(plan->trace, flow); is_end++) {
        const struct flow_end *end = is_end ? &flow->to : &flow->from;
        uint32_t lane =
            end->span == NO_INDEX ? plan->lanes.home[end->track] : plan->lanes.of_span[end->span];
        open_event(plan, is_end ? 'f' : 's', plan->trace->labels.items[flow->label],
                   chrome->places[lane], end->time_ns, &batch->out);
        append_text(&batch->out, is_end ? TEXT(",\"bp\":\"e\",\"id\":") : TEXT(",\"id\":"));
        append_integer(&batch->out, (int64_t)(plan->trace->spans.count + index + 1));
        APPEND(&batch->out, "}");
    }
}

// Viewers draw these. weft's reader goes by the correlations instead.
static void write_launch(const void *context, size_t work, struct export_batch *batch) {
    const struct chrome *chrome = context;
    const struct spans *spans = &chrome->plan.trace->spans;
    struct buffer *out = &batch->out;
    for (int is_end = 0; is_end <= 1 && spans->launch[work] != NO_INDEX; is_end++) {
        size_t span = is_end ? work : spans->launch[work];
        append_text(out, is_end ? TEXT(",\n{\"ph\":\"f\",\"bp\":\"e\"") : TEXT(",\n{\"ph\":\"s\""));
        APPEND(out, ",\"cat\":\"ac2g\",\"name\":\"ac2g\",\"id\":");
        append_integer(out, (int64_t)work + 1);
        append_text(out, chrome->places[chrome->plan.lanes.of_span[span]]);
        APPEND(out, ",\"ts\":");
        append_thousandths(out, spans->start_ns[span]);
        APPEND(out, "}");
    }
}

struct export_account export_chrome(const struct trace *trace, struct export_target target) {
    struct plan_options options = {.max_depth = MAX_DEPTH,
                                   .has_arguments = true,
                                   .has_allocations = true,
                                   .has_hit_totals = true};
    struct chrome chrome = {.plan = plan_create(trace, target, options)};
    spell_places(&chrome);
    find_derived_counters(&chrome);
    struct buffer out = {0};
    write_head(&chrome.plan, &out);
    write_names(&chrome, &out);
    batches_write(&target, &out, trace->spans.count, write_span, &chrome);
    batches_write(&target, &out, chrome.plan.marks.count, write_mark, &chrome);
    batches_write(&target, &out, trace->samples.count, write_sample, &chrome);
    batches_write(&target, &out, trace->flows.count, write_flow, &chrome);
    batches_write(&target, &out, trace->spans.count, write_launch, &chrome);
    APPEND(&out, "\n]}\n");
    batches_finish(&target, &out);

    unsigned held = OMISSION_BIT(OMITTED_FLOWS) | OMISSION_BIT(OMITTED_LAUNCHES) |
                    OMISSION_BIT(OMITTED_HITS) | OMISSION_BIT(OMITTED_ALLOCATIONS) |
                    OMISSION_BIT(OMITTED_OWN_CLOCKS) | OMISSION_BIT(OMITTED_RANKS);
    struct export_account account = plan_account(&chrome.plan, held);
    for (size_t index = 0; index < trace->flows.count; index++) {
        account.omitted[OMITTED_FLOWS] += !can_hold(trace, &trace->flows.items[index]);
    }
    return account;
}
