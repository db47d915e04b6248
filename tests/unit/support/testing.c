#include "support/testing.h"

#include <inttypes.h>

struct test_run {
    const char *name;
    const struct CMUnitTest *tests;
    size_t count;
    int failures;
};

static void run_group(void *context) {
    struct test_run *run = context;
    run->failures = _cmocka_run_group_tests(run->name, run->tests, run->count, NULL, NULL);
}

int run_tests_in_scope(const char *name, const struct CMUnitTest *tests, size_t count) {
    struct test_run run = {.name = name, .tests = tests, .count = count};
    struct budget budget = {0};
    struct scope *scope = scope_create(&budget);
    bool has_finished = scope_run(scope, run_group, &run);
    scope_destroy(scope);
    return has_finished ? run.failures : 1;
}

uint64_t random_bits(struct random *random) {
    uint64_t bits = random->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 31) * 0xD6E8FEB86659FD93U;
    bits = (bits ^ bits >> 29) * 0xD6E8FEB86659FD93U;
    return bits ^ bits >> 32;
}

uint32_t random_below(struct random *random, size_t limit) {
    return (uint32_t)(random_bits(random) % limit);
}

static bool load(struct text text, struct json_series_options scanning, struct trace *trace,
                 struct error *error) {
    struct read_options options = {.scanning = scanning, .arguments.keeps_all = true};
    return load_stream(stream_from_memory(text), "memory", &options, trace, error);
}

struct trace load_text(struct text text) {
    struct trace trace;
    struct error error;
    if (!load(text, (struct json_series_options){.jobs = 2}, &trace, &error)) {
        fail_msg("%s", error.message);
    }
    return trace;
}

static void describe_numbers(struct buffer *out, const char *what, const int64_t *numbers,
                             size_t count) {
    buffer_printf(out, "\n%s", what);
    for (size_t index = 0; index < count; index++) {
        buffer_printf(out, " %" PRId64, numbers[index]);
    }
}

#define DESCRIBE(out, what, ...)                                                                   \
    describe_numbers(out, what, (int64_t[]){__VA_ARGS__}, COUNT_OF(((int64_t[]){__VA_ARGS__})))

// Strings are listed by id, since ids too must not depend on how the file was scanned.
static void describe_names(const struct trace *trace, struct buffer *out) {
    for (string_id id = 0; id < strings_count(&trace->strings); id++) {
        DESCRIBE(out, "string", id);
        buffer_append(out, trace_text(trace, id));
    }
    for (size_t index = 0; index < trace->labels.count; index++) {
        struct label label = trace->labels.items[index];
        DESCRIBE(out, "label", label.name, label.category, label.kind);
    }
    for (size_t index = 0; index < trace->processes.count; index++) {
        struct process process = trace->processes.items[index];
        DESCRIBE(out, "process", process.source, process.side, process.name, process.detail);
    }
    for (size_t index = 0; index < trace->tracks.count; index++) {
        struct track track = trace->tracks.items[index];
        DESCRIBE(out, "track", track.process, track.kind, track.id, track.name, track.span_count);
    }
    for (size_t index = 0; index < trace->arguments.count; index++) {
        struct argument argument = trace->arguments.items[index];
        DESCRIBE(out, "argument", argument.key, argument.type, argument.value);
    }
}

static void describe_events(const struct trace *trace, struct buffer *out) {
    const struct spans *spans = &trace->spans;
    for (uint32_t span = 0; span < spans->count; span++) {
        DESCRIBE(out, "span", spans->start_ns[span], spans->duration_ns[span], spans->label[span],
                 spans->parent[span], spans->launch[span], spans->flags[span],
                 spans->arguments[span]);
    }
    for (size_t index = 0; index < trace->instants.count; index++) {
        struct instant instant = trace->instants.items[index];
        DESCRIBE(out, "instant", instant.time_ns, instant.track, instant.label, instant.arguments);
    }
    for (size_t index = 0; index < trace->flows.count; index++) {
        struct flow flow = trace->flows.items[index];
        DESCRIBE(out, "flow", flow.from.time_ns, flow.from.span, flow.to.time_ns, flow.to.span);
    }
    for (size_t index = 0; index < trace->samples.count; index++) {
        DESCRIBE(out, "sample", trace->samples.items[index].time_ns);
        buffer_printf(out, " %a", trace->samples.items[index].value);
    }
}

void describe_load(struct text text, struct json_series_options scanning, struct buffer *out) {
    struct trace trace;
    struct error error;
    if (!load(text, scanning, &trace, &error)) {
        buffer_append(out, text_of(error.message));
        return;
    }
    DESCRIBE(out, "extent", trace.origin_ns, trace.duration_ns);
    for (size_t index = 0; index < health_count_all(&trace.health); index++) {
        struct found_issue found = health_issue_at(&trace.health, index);
        DESCRIBE(out, found.type->code, found.tally.count, found.tally.first_offset);
    }
    describe_names(&trace, out);
    describe_events(&trace, out);
    trace_free(&trace);
}
