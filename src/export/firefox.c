// A Gecko profile at version 31, which the Firefox Profiler upgrades as it imports it. It holds
// markers and no samples. Markers may overlap, so a track is a thread, and the async lanes of one
// category share one. Each process's counters are one more.
#include <inttypes.h>

#include "export/plan.h"

// A thread's markers are its spans, then its marks, then its samples.
struct gecko_thread {
    uint32_t process;
    uint32_t number;
    struct text name;
    size_t first_span, first_mark, first_sample;
    size_t span_count, mark_count, sample_count;
};

struct firefox {
    struct export_plan plan;
    struct gecko_thread thread;
    index_array names;        // the thread's string table
    uint32_t *index_of_name;  // by string: its place in that, plus one
    uint32_t *category_index; // by string; 0 is "Other"
    bool *is_reserved;        // by string
};

// The importer and the views give these members of a marker's data a meaning of their own.
static const char *const reserved_keys[] = {"type",          "stack",    "cause",   "startTime",
                                            "innerWindowID", "interval", "endTime", "__proto__"};

static void append_key(const struct firefox *firefox, string_id key, struct buffer *out) {
    if (firefox->is_reserved[key]) {
        buffer_printf(out, "\"args.%s\"", plan_text(&firefox->plan, key).bytes);
    } else {
        append_string(out, &firefox->plan, key);
    }
}

static const char *format_of(struct text key, unsigned traits) {
    static const struct {
        const char *ending, *format;
    } units[] = {{"_ns", "nanoseconds"},
                 {"_us", "microseconds"},
                 {"_ms", "milliseconds"},
                 {"bytes", "bytes"},
                 {"Bytes", "bytes"}};
    if (traits & HAS_WORDS) {
        return "string";
    }
    for (size_t index = 0; index < COUNT_OF(units); index++) {
        if (text_ends_with(key, text_of(units[index].ending))) {
            return units[index].format;
        }
    }
    return traits & HAS_FRACTIONS ? "decimal" : "integer";
}

static void write_schema(struct firefox *firefox, struct buffer *out) {
    const struct export_plan *plan = &firefox->plan;
    APPEND(out, "\"markerSchema\":[{\"name\":\"weft\",\"chartLabel\":\"{marker.name}\",\"display\":"
                "[\"marker-chart\",\"marker-table\",\"timeline-overview\"],\"data\":[\n"
                "{\"key\":\"weft.value\",\"label\":\"value\",\"format\":\"decimal\"}");
    for (string_id key = 0; key < plan_string_count(plan); key++) {
        if (!(plan->traits[key] & USED_AS_KEY)) {
            continue;
        }
        for (size_t index = 0; index < COUNT_OF(reserved_keys); index++) {
            firefox->is_reserved[key] |= text_is(plan_text(plan, key), reserved_keys[index]);
        }
        APPEND(out, ",\n{\"key\":");
        append_key(firefox, key, out);
        APPEND(out, ",\"label\":");
        append_string(out, plan, key);
        buffer_printf(out, ",\"format\":\"%s\"%s}",
                      format_of(plan_text(plan, key), plan->traits[key]),
                      plan->traits[key] & HAS_WORDS ? ",\"searchable\":true" : "");
    }
    APPEND(out, "]}]");
}

static void write_categories(struct firefox *firefox, struct buffer *out) {
    static const char *const colours[] = {"blue",    "green",     "orange", "purple", "yellow",
                                          "magenta", "lightblue", "brown",  "red"};
    const struct export_plan *plan = &firefox->plan;
    APPEND(out,
           "\"categories\":[{\"name\":\"Other\",\"color\":\"grey\",\"subcategories\":[\"Other\"]}");
    uint32_t count = 0;
    for (string_id id = EMPTY_STRING + 1; id < plan_string_count(plan); id++) {
        if (plan->traits[id] & USED_AS_CATEGORY) {
            APPEND(out, ",\n{\"name\":");
            append_string(out, plan, id);
            buffer_printf(out, ",\"color\":\"%s\",\"subcategories\":[\"Other\"]}",
                          colours[count % COUNT_OF(colours)]);
            firefox->category_index[id] = ++count;
        }
    }
    APPEND(out, "]");
}

static void write_meta(struct firefox *firefox, struct buffer *out) {
    const struct export_plan *plan = &firefox->plan;
    APPEND(out, "{\"meta\":{\"version\":31,\"startTime\":");
    append_millionths(out, larger(plan_wall_start_ns(plan), 0));
    APPEND(out, ",\"shutdownTime\":null,\"profilingStartTime\":0,\"profilingEndTime\":");
    append_millionths(out, plan->trace->duration_ns);
    APPEND(out, ",\"interval\":1,\"stackwalk\":0,\"debug\":0,\"gcpoison\":0,\"asyncstack\":0,"
                "\"processType\":0,\"presymbolicated\":true,\"product\":");
    append_quoted(out, plan_title(plan));
    APPEND(out, ",\"misc\":");
    append_quoted(out, text_of(plan->target.exporter));
    APPEND(out, ",\n");
    write_categories(firefox, out);
    APPEND(out, ",\n");
    write_schema(firefox, out);
    APPEND(out, "},\n\"libs\":[],\"pages\":[],\"pausedRanges\":[],\"processes\":[],\"threads\":[");
}

// A key has one format, so where any of its values is text, all are written as text.
static inline void write_value(const struct export_plan *plan, const struct argument *argument,
                               struct buffer *out) {
    bool is_text = plan->traits[argument->key] & HAS_WORDS;
    if (argument->type == ARGUMENT_INTEGER) {
        append_text(out, (struct text){"\"", is_text});
        append_integer(out, argument->value);
        append_text(out, (struct text){"\"", is_text});
        return;
    }
    struct text text = plan_text(plan, (string_id)argument->value);
    if (!is_text) {
        append_text(out, text);
    } else if (argument->type == ARGUMENT_LITERAL &&
               (text_is(text, "true") || text_is(text, "false"))) {
        append_text(out, text_is(text, "true") ? TEXT("\"yes\"") : TEXT("\"no\""));
    } else {
        append_string(out, plan, (string_id)argument->value);
    }
}

// What a marker says, whichever table it comes from.
struct marker {
    struct label label;
    int64_t start_ns, end_ns; // the end of an instant is UNKNOWN
    struct argument_list arguments;
    const struct sample *sample; // or NULL
};

// Without a batch, its arguments are left out.
static inline struct marker find_marker(const struct firefox *firefox, size_t index,
                                        struct export_batch *batch) {
    const struct export_plan *plan = &firefox->plan;
    const struct trace *trace = plan->trace;
    const struct gecko_thread *thread = &firefox->thread;
    struct argument_list none = {0};
    if (index < thread->span_count) {
        uint32_t span = (uint32_t)(thread->first_span + index);
        return (struct marker){.label = *trace_span_label(trace, span),
                               .start_ns = trace->spans.start_ns[span],
                               .end_ns = trace_span_end_ns(trace, span),
                               .arguments = batch ? plan_span_arguments(plan, span, batch) : none};
    }
    index -= thread->span_count;
    if (index < thread->mark_count) {
        const struct mark *mark = &plan->marks.items[thread->first_mark + index];
        return (struct marker){.label = mark_label(mark),
                               .start_ns = mark->time_ns,
                               .end_ns = mark->end_ns,
                               .arguments = batch ? plan_mark_arguments(plan, mark, batch) : none};
    }
    index += thread->first_sample - thread->mark_count;
    const struct sample *sample = &trace->samples.items[index];
    string_id name = trace->counters.items[trace_sample_counter(plan->trace, index)].name;
    return (struct marker){
        .label.name = name, .start_ns = sample->time_ns, .end_ns = UNKNOWN, .sample = sample};
}

static void write_marker(const void *context, size_t index, struct export_batch *batch) {
    const struct firefox *firefox = context;
    struct marker marker = find_marker(firefox, index, batch);
    struct buffer *out = &batch->out;
    append_text(out, index == 0 ? TEXT("\n[") : TEXT(",\n["));
    append_integer(out, firefox->index_of_name[marker.label.name] - 1);
    APPEND(out, ",");
    append_millionths(out, marker.start_ns);
    if (marker.end_ns == UNKNOWN) {
        APPEND(out, ",null,0,");
    } else {
        APPEND(out, ",");
        append_millionths(out, marker.end_ns);
        APPEND(out, ",1,");
    }
    append_integer(out, firefox->category_index[marker.label.category]);
    APPEND(out, ",{\"type\":\"weft\"");
    ARRAY_EACH (const struct argument, argument, marker.arguments) {
        APPEND(out, ",");
        append_key(firefox, argument->key, out);
        APPEND(out, ":");
        write_value(&firefox->plan, argument, out);
    }
    if (marker.sample) {
        APPEND(out, ",\"weft.value\":");
        append_double(out, marker.sample->value);
    }
    APPEND(out, "}]");
}

static void write_string_table(struct firefox *firefox, size_t markers, struct buffer *out) {
    for (size_t index = 0; index < firefox->names.count; index++) {
        firefox->index_of_name[firefox->names.items[index]] = 0;
    }
    firefox->names.count = 0;
    APPEND(out, "\"stringTable\":[");
    for (size_t index = 0; index < markers; index++) {
        string_id name = find_marker(firefox, index, NULL).label.name;
        if (firefox->index_of_name[name] == 0) {
            append_text(out, (struct text){",", firefox->names.count > 0});
            append_string(out, &firefox->plan, name);
            array_push(firefox->names, name);
            firefox->index_of_name[name] = (uint32_t)firefox->names.count;
        }
    }
    APPEND(out, "]");
}

static void write_thread(struct firefox *firefox, struct gecko_thread thread, struct buffer *out) {
    const struct export_plan *plan = &firefox->plan;
    size_t markers = thread.span_count + thread.mark_count + thread.sample_count;
    append_text(out, firefox->thread.name.bytes ? TEXT(",\n{\"name\":") : TEXT("\n{\"name\":"));
    firefox->thread = thread;
    append_quoted(out, thread.name);
    APPEND(out, ",\"processName\":");
    append_string(out, plan, plan->trace->processes.items[thread.process].name);
    buffer_printf(out, ",\"pid\":%" PRIu32 ",\"tid\":%" PRIu32,
                  plan->process_numbers[thread.process], thread.number);
    APPEND(out,
           ",\"processType\":\"default\",\"registerTime\":0,\"unregisterTime\":null,\n"
           "\"samples\":{\"schema\":{\"stack\":0,\"time\":1,\"eventDelay\":2},\"data\":[]},"
           "\"stackTable\":{\"schema\":{\"prefix\":0,\"frame\":1},\"data\":[]},"
           "\"frameTable\":{\"schema\":{\"location\":0,\"relevantForJS\":1,\"innerWindowID\":2,"
           "\"implementation\":3,\"line\":4,\"column\":5,\"category\":6,\"subcategory\":7},"
           "\"data\":[]},\n");
    write_string_table(firefox, markers, out);
    APPEND(out, ",\n\"markers\":{\"schema\":{\"name\":0,\"startTime\":1,\"endTime\":2,\"phase\":3,"
                "\"category\":4,\"data\":5},\"data\":[");
    batches_write(&plan->target, out, markers, write_marker, firefox);
    APPEND(out, "]}}");
}

static bool shares_thread(const struct track *first, const struct track *next) {
    return first->kind == TRACK_ASYNC && next->kind == TRACK_ASYNC &&
           first->process == next->process && first->name == next->name;
}

static void write_tracks(struct firefox *firefox, struct buffer *out) {
    const struct export_plan *plan = &firefox->plan;
    const struct track *tracks = plan->trace->tracks.items;
    size_t mark = 0;
    for (size_t first = 0, end = 1; first < plan->trace->tracks.count; first = end++) {
        struct gecko_thread thread = {.process = tracks[first].process,
                                      .number = plan->thread_numbers[first],
                                      .name = plan_text(plan, tracks[first].name),
                                      .first_span = tracks[first].first_span,
                                      .first_mark = mark,
                                      .span_count = tracks[first].span_count};
        for (; end < plan->trace->tracks.count && shares_thread(&tracks[first], &tracks[end]);
             end++) {
            thread.span_count += tracks[end].span_count;
        }
        while (mark < plan->marks.count && plan->marks.items[mark].track < end) {
            mark++;
        }
        thread.mark_count = mark - thread.first_mark;
        write_thread(firefox, thread, out);
    }
}

static void write_counters(struct firefox *firefox, struct buffer *out) {
    const struct trace *trace = firefox->plan.trace;
    const struct counter *counters = trace->counters.items;
    for (size_t index = 0; index < trace->counters.count;) {
        uint32_t process = counters[index].process;
        // No other thread has a number that high.
        struct gecko_thread thread = {.process = process,
                                      .number = (uint32_t)INT32_MAX + 1 + process,
                                      .name = TEXT("counters"),
                                      .first_sample = counters[index].first_sample};
        for (; index < trace->counters.count && counters[index].process == process; index++) {
            thread.sample_count += counters[index].sample_count;
        }
        write_thread(firefox, thread, out);
    }
}

struct export_account export_firefox(const struct trace *trace, struct export_target target) {
    struct plan_options options = {.has_arguments = true, .has_unique_threads = true};
    struct firefox firefox = {.plan = plan_create(trace, target, options)};
    size_t strings = plan_string_count(&firefox.plan);
    firefox.index_of_name = memory_allocate(strings, sizeof *firefox.index_of_name);
    firefox.category_index = memory_allocate(strings, sizeof *firefox.category_index);
    firefox.is_reserved = memory_allocate(strings, sizeof *firefox.is_reserved);
    struct buffer out = {0};
    write_meta(&firefox, &out);
    write_tracks(&firefox, &out);
    write_counters(&firefox, &out);
    APPEND(&out, "]}\n");
    batches_finish(&target, &out);
    return plan_account(&firefox.plan, OMISSION_BIT(OMITTED_FRAME_LENGTHS));
}
