// speedscope's own format: an evented profile for each lane that has spans.
#include "base/map.h"
#include "export/plan.h"

struct speedscope {
    struct export_plan plan;
    uint32_t *frame_of_label;
};

// speedscope adds up by frame, so labels that it would show alike must share one.
static void write_frames(struct speedscope *speedscope, struct buffer *out) {
    const struct export_plan *plan = &speedscope->plan;
    const struct trace *trace = plan->trace;
    bool *is_used = memory_allocate(trace->labels.count, sizeof *is_used);
    for (uint32_t span = 0; span < trace->spans.count; span++) {
        is_used[trace->spans.label[span]] = true;
    }
    speedscope->frame_of_label = memory_allocate(trace->labels.count, sizeof(uint32_t));
    struct map frames = {0};
    for (size_t index = 0; index < trace->labels.count; index++) {
        const struct label *label = &trace->labels.items[index];
        uint32_t *frame = is_used[index] ? map_at(&frames, label->name,
                                                  map_pack(label->category, label_is_work(label)))
                                         : NULL;
        if (frame && *frame == NO_INDEX) {
            *frame = (uint32_t)frames.count - 1;
            append_text(out, *frame == 0 ? TEXT("\n{\"name\":") : TEXT(",\n{\"name\":"));
            append_string(out, plan, label->name);
            if (!label_is_work(label)) {
                APPEND(out, ",\"file\":\"not work\"");
            } else if (label->category != EMPTY_STRING) {
                APPEND(out, ",\"file\":");
                append_string(out, plan, label->category);
            }
            APPEND(out, "}");
        }
        speedscope->frame_of_label[index] = frame ? *frame : NO_INDEX;
    }
}

// Every profile starts at 0 and lasts as long as the trace, so that their axes agree.
static void open_profile(const struct trace *trace, const struct lane *lane, struct buffer *out) {
    struct buffer name = {0};
    const struct track *track = &trace->tracks.items[lane->track];
    trace_describe_track(trace, lane->track, &name);
    if (track->kind == TRACK_ASYNC) {
        buffer_printf(&name, " %s", trace_text(trace, track->id).bytes);
    }
    lane_append_suffix(lane, &name);
    append_text(out, lane->first_position == 0 ? TEXT("\n") : TEXT(",\n"));
    APPEND(out, "{\"type\":\"evented\",\"name\":");
    append_quoted(out, buffer_text(&name));
    buffer_printf(out, ",\"unit\":\"%s\",\"startValue\":0,\"endValue\":",
                  trace->counts_instructions ? "none" : "nanoseconds");
    append_integer(out, trace->duration_ns);
    APPEND(out, ",\"events\":[\n");
    buffer_free(&name);
}

static void finish_event(const struct speedscope *speedscope, uint32_t span, int64_t time_ns,
                         struct buffer *out) {
    append_integer(out, speedscope->frame_of_label[speedscope->plan.trace->spans.label[span]]);
    APPEND(out, ",\"at\":");
    append_integer(out, time_ns);
    APPEND(out, "}");
}

static void write_span(const void *context, size_t position, struct export_batch *batch) {
    const struct speedscope *speedscope = context;
    const struct trace *trace = speedscope->plan.trace;
    const struct lanes *lanes = &speedscope->plan.lanes;
    struct buffer *out = &batch->out;
    uint32_t span = lanes->order[position];
    const struct lane *lane = &lanes->list.items[lanes->of_span[span]];
    if (position == lane->first_position) {
        open_profile(trace, lane, out);
    } else {
        APPEND(out, ",\n");
    }
    APPEND(out, "{\"type\":\"O\",\"frame\":");
    finish_event(speedscope, span, trace->spans.start_ns[span], out);
    for (uint32_t open = lanes_still_open(lanes, trace, position); span != open;
         span = lanes_enclosing(lanes, trace, span)) {
        APPEND(out, ",\n{\"type\":\"C\",\"frame\":");
        finish_event(speedscope, span, trace_span_end_ns(trace, span), out);
    }
    if (position + 1 == (size_t)lane->first_position + lane->count) {
        APPEND(out, "]}");
    }
}

static uint32_t find_fullest_profile(const struct lanes *lanes) {
    uint32_t fullest = 0, most = 0, profile = 0;
    for (size_t index = 0; index < lanes->list.count; index++) {
        uint32_t count = lanes->list.items[index].count;
        fullest = count > most ? profile : fullest;
        most = count > most ? count : most;
        profile += count > 0;
    }
    return fullest;
}

struct export_account export_speedscope(const struct trace *trace, struct export_target target) {
    struct speedscope speedscope = {
        .plan = plan_create(trace, target, (struct plan_options){.max_depth = UINT32_MAX})};
    struct buffer out = {0};
    APPEND(&out,
           "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\",\"exporter\":");
    append_quoted(&out, text_of(target.exporter));
    APPEND(&out, ",\"name\":");
    append_quoted(&out, plan_title(&speedscope.plan));
    APPEND(&out, ",\"activeProfileIndex\":");
    append_integer(&out, find_fullest_profile(&speedscope.plan.lanes));
    APPEND(&out, ",\"shared\":{\"frames\":[");
    write_frames(&speedscope, &out);
    APPEND(&out, "]},\n\"profiles\":[");
    batches_write(&target, &out, trace->spans.count, write_span, &speedscope);
    APPEND(&out, "]}\n");
    batches_finish(&target, &out);

    struct export_account account = export_account_create(trace, 0);
    account.moved_spans = speedscope.plan.lanes.moved;
    return account;
}
