#include "exercise.h"

#include <stdlib.h>

#include "export/export.h"
#include "read/load.h"
#include "report/report.h"
#include "session/session.h"

static void list_gpu_events(const struct trace *trace, struct buffer *out) {
    static const char *const words[] = {"input", "--format=logfmt", "--group=context",
                                        "--occurrences=5", NULL};
    const struct question *question = questions_find("gpu");
    struct request request = {.usage = &question->usage, .jobs = 1};
    struct answer answer;
    struct error error;
    if (!request_parse(&request, words, &error) || !question_prepare(question, &request, &error) ||
        !question_answer(question, &request, trace, &answer, &error) ||
        !question_write(question, &answer, (struct destination){.terminal.out = out}, &error)) {
        abort();
    }
}

static void export_every_way(const struct trace *trace) {
    static exporter *const exporters[] = {export_chrome, export_perfetto, export_speedscope,
                                          export_firefox, export_folded};
    FILE *nowhere = fopen("/dev/null", "w");
    for (size_t index = 0; index < COUNT_OF(exporters) && trace->spans.count > 0; index++) {
        exporters[index](trace,
                         (struct export_target){.file = nowhere, .jobs = 1, .exporter = "weft"});
    }
    fclose(nowhere);
}

static struct text seekable;

static size_t fill_at(struct stream *stream, char *bytes, size_t capacity, int64_t offset) {
    (void)stream;
    if ((size_t)offset >= seekable.length) {
        return 0;
    }
    struct text rest = text_from(seekable, (size_t)offset);
    size_t length = rest.length < capacity ? rest.length : capacity;
    memcpy(bytes, rest.bytes, length);
    return length;
}

// As if from a pipe, except for the archives that are read from their ends when they are files.
static struct stream *open_bytes(struct text bytes) {
    struct stream *stream = stream_from_memory(bytes);
    if (text_starts_with(bytes, TEXT("7z")) || text_starts_with(bytes, TEXT("PK"))) {
        seekable = bytes;
        stream->fill_at = fill_at;
        stream->size = (int64_t)bytes.length;
    }
    return stream;
}

bool load_bytes(struct text bytes, struct trace *trace, struct error *error) {
    struct read_options options = {
        .scanning.jobs = 1, .arguments.keeps_all = true, .keeps_gpu_events = true};
    return load_stream(open_bytes(bytes), "input", &options, trace, error);
}

static void exercise_in_scope(void *bytes) {
    struct trace trace;
    if (!load_bytes(*(struct text *)bytes, &trace, &(struct error){0})) {
        return;
    }
    struct buffer out = {0};
    report_write(&out, &trace,
                 (struct report_options){.request = &(struct request){.jobs = 1},
                                         .framing = {.budget_ns = UNKNOWN},
                                         .jobs = 1,
                                         .max_bytes = INT64_MAX},
                 &(struct error){0});
    list_gpu_events(&trace, &out);
    export_every_way(&trace);
}

static void read_in_scope(void *bytes) {
    load_bytes(*(struct text *)bytes, &(struct trace){0}, &(struct error){0});
}

static void run_in_scope(scope_task *task, struct text bytes) {
    struct budget budget = {0};
    struct scope *scope = scope_create(&budget);
    if (!scope || !scope_run(scope, task, &bytes)) {
        abort();
    }
    scope_destroy(scope);
}

void exercise(struct text bytes) {
    run_in_scope(exercise_in_scope, bytes);
}

void exercise_reader(struct text bytes) {
    run_in_scope(read_in_scope, bytes);
}
