// The schema of what is drawn on a timeline.
#include "model/cut.h"
#include "model/exchange.h"
#include "model/schema.h"

static const struct column processes_columns[] = {
    SOURCE_COLUMN(process),
    COLUMN_OF(process, side, "host or device", AS_SIDE),
    NAMED_COLUMN("pid", process, id, "as the file gives it", AS_STRING),
    COLUMN_OF(process, name, "with its rank or file, if there are several", AS_STRING),
    COLUMN_OF(process, detail, "a process's labels, or a device's model", AS_STRING),
    COLUMN_OF(process, has_own_clock, "its times compare only with one another", AS_FLAG),
};

MODEL_TABLE(processes, process, "host processes and devices", STORED_IN(processes),
            .is_derived = true, .cut_rule = CUT_IF_USED,
            VIEW(SHOWN("name"), SHOWN("side"), SHOWN("pid"), SHOWN("detail"),
                 SHOWN("has_own_clock"), SHOWN("source.rank"), SHOWN("source")));

static const char *const track_kinds[] = {
    [TRACK_THREAD] = "thread",
    [TRACK_STREAM] = "stream",
    [TRACK_ASYNC] = "async",
    [TRACK_MARKS] = "marks",
};

static const struct column tracks_columns[] = {
    COLUMN_OF(track, process, "the process or device that it is in", AS_ROW(TABLE_PROCESSES)),
    COLUMN_OF(track, kind, "thread, stream, async or marks", AS_CHOICE(track_kinds)),
    COLUMN_OF(track, name, "for an async lane, its category", AS_STRING),
    NAMED_COLUMN("tid", track, id, "as the file gives it", AS_STRING),
};

MODEL_TABLE(tracks, track, "threads, GPU streams and async lanes", STORED_IN(tracks),
            .is_derived = true, .cut_rule = CUT_IF_USED,
            VIEW(SHOWN("name"), SHOWN("kind"), SHOWN("process.side"), SHOWN("tid"),
                 SHOWN_AS("process_name", "process.name"), SHOWN("process"),
                 SHOWN("process.source")));

static const struct column labels_columns[] = {
    COLUMN_OF(label, name, "as the file gives it", AS_STRING),
    COLUMN_OF(label, category, "as the file gives it", AS_STRING),
    COLUMN_OF(label, kind, "what sort of work it is", AS_CHOICE(span_kind_words)),
    COLUMN_OF(label, role, "which sums it enters", AS_CHOICE(span_role_words)),
    COLUMN_OF(label, cache, "whether its result came from a cache", AS_CHOICE(cache_outcome_words)),
};

MODEL_TABLE(labels, label, "what events are called", STORED_IN(labels), .is_derived = true,
            .cut_rule = CUT_IF_USED, .is_internal = true);

static const struct column spans_columns[] = {
    COLUMN_OF(span_row, track, "where it ran", AS_ROW(TABLE_TRACKS)),
    COLUMN_OF(span_row, label, "what it is called", AS_ROW(TABLE_LABELS)),
    COLUMN_OF(span_row, start_ns, "when it began", AS_TIME),
    COLUMN_OF(span_row, duration_ns, "how long it took", AS_DURATION, NOT_NEGATIVE),
    NAMED_COLUMN("is_unfinished", span_row, flags, "its end was not recorded",
                 AS_BIT(SPAN_UNFINISHED)),
    COLUMN_OF(span_row, launch, "the host's span that queued it", AS_ROW(TABLE_SPANS), OR_NULL),
    COLUMN_OF(span_row, arguments, "what it carries", AS_ARGUMENTS),
};

static size_t count_spans(const struct trace *trace) {
    return trace->spans.count;
}

static void make_spans(const struct trace *trace, size_t first, size_t count, void *rows) {
    const struct spans *columns = &trace->spans;
    const struct track *track = &trace->tracks.items[trace_span_track(trace, (uint32_t)first)];
    for (size_t span = first; span < first + count; span++) {
        while (span >= track->first_span + track->span_count) {
            track++;
        }
        ((struct span_row *)rows)[span - first] =
            (struct span_row){.start_ns = columns->start_ns[span],
                              .duration_ns = columns->duration_ns[span],
                              .track = (uint32_t)(track - trace->tracks.items),
                              .label = columns->label[span],
                              .launch = columns->launch[span],
                              .arguments = trace_span_argument_list(trace, span),
                              .flags = columns->flags[span]};
    }
}

MODEL_TABLE(spans, span_row, "everything that took time, on the host or a device",
            .count_rows = count_spans, .make_rows = make_spans);

static const struct column steps_columns[] = {
    SOURCE_COLUMN(step),
    COLUMN_OF(step, number, "as the program counts them", AS_NUMBER),
    COLUMN_OF(step, span, "the span that marks it", AS_ROW(TABLE_SPANS)),
};

MODEL_TABLE(steps, step, "steps of a training or inference loop", STORED_IN(steps),
            .is_derived = true);

static const struct column stated_owners_columns[] = {
    COLUMN_OF(stated_owner, span, "the work on a device", AS_ROW(TABLE_SPANS)),
    COLUMN_OF(stated_owner, label, "of its operator", AS_ROW(TABLE_LABELS), OR_NULL),
    COLUMN_OF(stated_owner, arguments, "of that operator", AS_ARGUMENTS),
    COLUMN_OF(stated_owner, continues_call, "the row before is work of the same call", AS_FLAG),
    COLUMN_OF(stated_owner, module, "the innermost module's class", AS_STRING),
    COLUMN_OF(stated_owner, instance, "that module's place in the model", AS_STRING),
    COLUMN_OF(stated_owner, function, "the innermost of the user's functions", AS_STRING),
    COLUMN_OF(stated_owner, phase, "the part of a step", AS_CHOICE(phase_names)),
};

MODEL_TABLE(stated_owners, stated_owner, "owners of device work that no span on the host shows",
            STORED_IN(stated_owners), .is_internal = true);

static const struct column instants_columns[] = {
    COLUMN_OF(instant, track, "where it happened", AS_ROW(TABLE_TRACKS)),
    COLUMN_OF(instant, label, "what it is called", AS_ROW(TABLE_LABELS)),
    COLUMN_OF(instant, time_ns, "when it happened", AS_TIME),
    COLUMN_OF(instant, arguments, "what it carries", AS_ARGUMENTS),
};

MODEL_TABLE(instants, instant, "events that took no time", STORED_IN(instants),
            .matched_column = "label",
            VIEW(SHOWN("label.name"), SHOWN("label.category"), SHOWN_IN_ORDER("time_ns"),
                 OWNER_COLUMN("track_id", TABLE_TRACKS, track, first_instant)));

static const struct column cache_hits_columns[] = {
    COLUMN_OF(cache_hits, track, "where it happened; null for a total", AS_ROW(TABLE_TRACKS),
              OR_NULL),
    COLUMN_OF(cache_hits, label, "what was looked up", AS_ROW(TABLE_LABELS)),
    COLUMN_OF(cache_hits, time_ns, "when it happened; null for a total", AS_TIME, OR_NULL),
    COLUMN_OF(cache_hits, count, "how many results", AS_COUNT, NOT_NEGATIVE),
    COLUMN_OF(cache_hits, arguments, "what it carries", AS_ARGUMENTS),
};

static bool are_sound_hits(const void *row) {
    const struct cache_hits *hits = row;
    return (hits->track == NO_INDEX) == (hits->time_ns == UNKNOWN);
}

MODEL_TABLE(cache_hits, cache_hits, "results that came from a cache, and took no time",
            STORED_IN(hits), .is_sound = are_sound_hits, .matched_column = "label",
            .has_totals = true);

static const struct column flows_columns[] = {
    COLUMN_OF(flow, label, "what it is called", AS_ROW(TABLE_LABELS)),
    NAMED_COLUMN("from_track", flow, from.track, "where it starts", AS_ROW(TABLE_TRACKS)),
    NAMED_COLUMN("from_span", flow, from.span, "the span there", AS_ROW(TABLE_SPANS), OR_NULL),
    NAMED_COLUMN("from_ns", flow, from.time_ns, "when it starts", AS_TIME),
    NAMED_COLUMN("to_track", flow, to.track, "where it ends", AS_ROW(TABLE_TRACKS)),
    NAMED_COLUMN("to_span", flow, to.span, "the span there", AS_ROW(TABLE_SPANS), OR_NULL),
    NAMED_COLUMN("to_ns", flow, to.time_ns, "when it ends", AS_TIME),
};

static bool is_end_in_cut(const struct trace *trace, const struct cut_choice *choice,
                          struct flow_end end) {
    if (end.span != NO_INDEX) {
        return choice->has_span[end.span];
    }
    return choice->has_track[end.track] &&
           choice->has_time(choice->context, trace_track_process(trace, end.track)->source,
                            end.time_ns);
}

static bool is_flow_in_cut(const struct trace *trace, const struct cut_choice *choice,
                           const void *row) {
    const struct flow *flow = row;
    return is_end_in_cut(trace, choice, flow->from) && is_end_in_cut(trace, choice, flow->to);
}

MODEL_TABLE(flows, flow, "arrows from one place to another", STORED_IN(flows),
            .is_in_cut = is_flow_in_cut,
            VIEW(SHOWN("label.name"), SHOWN("label.category"), SHOWN("from_ns"), SHOWN("to_ns"),
                 SHOWN("from_span"), SHOWN("to_span"), SHOWN("from_track"), SHOWN("to_track")));

static const char *const units[] = {
    [UNIT_NUMBER] = "number",
    [UNIT_BYTES] = "bytes",
};

static const struct column counters_columns[] = {
    COLUMN_OF(counter, process, "the process or device that it is of", AS_ROW(TABLE_PROCESSES)),
    COLUMN_OF(counter, name, "what it counts", AS_STRING),
    COLUMN_OF(counter, unit, "number or bytes", AS_CHOICE(units)),
};

MODEL_TABLE(counters, counter, "the counters themselves", STORED_IN(counters), .is_derived = true,
            .cut_rule = CUT_IF_USED, .view.name = "counter_series");

static const struct column samples_columns[] = {
    COLUMN_OF(sample_row, counter, "the counter that it is of", AS_ROW(TABLE_COUNTERS)),
    NAMED_COLUMN("time_ns", sample_row, sample.time_ns, "when it was taken", AS_TIME),
    NAMED_COLUMN("value", sample_row, sample.value, "in the counter's unit", AS_REAL),
};

static void make_samples(const struct trace *trace, size_t first, size_t count, void *rows) {
    const struct counter *all = trace->counters.items;
    uint32_t counter = trace_sample_counter(trace, first);
    for (size_t sample = first; sample < first + count; sample++) {
        counter += sample == all[counter].first_sample + all[counter].sample_count;
        ((struct sample_row *)rows)[sample - first] =
            (struct sample_row){.sample = trace->samples.items[sample], .counter = counter};
    }
}

// A counter's samples must come together.
static void append_sample(struct trace *trace, const void *row) {
    const struct sample_row *added = row;
    struct counter *counter = &trace->counters.items[added->counter];
    counter->first_sample = (uint32_t)trace->samples.count - counter->sample_count++;
    array_push(trace->samples, added->sample);
}

static bool is_sound_sample(const void *row) {
    return isfinite(((const struct sample_row *)row)->sample.value);
}

MODEL_TABLE(samples, sample_row, "every sample of every counter", STORED_IN(samples),
            .make_rows = make_samples, .append_row = append_sample, .is_sound = is_sound_sample,
            .view.name = "counters",
            VIEW(SHOWN("counter.name"), SHOWN_IN_ORDER("time_ns"), SHOWN("value"),
                 OWNER_COLUMN("series_id", TABLE_COUNTERS, counter, first_sample),
                 SHOWN("counter.process")));
