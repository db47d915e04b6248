// The question `dump`: every selected event, a line each.
#include "io/append.h"
#include "questions/question.h"
#include "sql/events.h"

enum {
    TIME_WIDTH = 14,
    DURATION_WIDTH = 14,
    TYPE_WIDTH = 12,
};

struct dump {
    const struct trace *trace;
    struct row_stream *output;
    struct buffer spelt;
};

// Exact, and with a fixed number of decimals, so that a column of them lines up.
static void append_time(struct buffer *out, int64_t value, size_t decimals, struct text unit,
                        size_t width) {
    char figure[40];
    char *end = figure + sizeof figure;
    char *at = memcpy(end - unit.length, unit.bytes, unit.length);
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    for (size_t digits = 0; rest > 0 || digits <= decimals; digits++, rest /= 10) {
        if (digits == decimals && decimals > 0) {
            *--at = '.';
        }
        *--at = (char)('0' + rest % 10);
    }
    if (value < 0) {
        *--at = '-';
    }
    if (value == UNKNOWN) {
        *(at = end - 1) = '-';
    }
    while (at > end - width) {
        *--at = ' ';
    }
    append_text(out, text_between(at, end));
}

static struct cell name_process(const struct trace *trace, uint32_t process) {
    return process == NO_INDEX
               ? NULL_CELL
               : cell_of_text(trace_text(trace, trace->processes.items[process].name));
}

static struct cell name_track(const struct trace *trace, uint32_t track) {
    return track == NO_INDEX ? NULL_CELL
                             : cell_of_text(trace_text(trace, trace->tracks.items[track].name));
}

static void append_known(struct buffer *out, struct text before, struct cell cell,
                         struct text after) {
    if (cell.type != CELL_NULL) {
        append_text(out, before);
        cell_append_shown(out, cell);
        append_text(out, after);
    }
}

static bool write_line(void *context, const struct dumped_event *event,
                       const event_arguments *arguments) {
    struct dump *dump = context;
    struct buffer *out = dump->output->terminal.out;
    bool is_counted = dump->trace->counts_instructions;
    append_time(out, event->time_ns, is_counted ? 0 : 9, is_counted ? TEXT("") : TEXT("s"),
                TIME_WIDTH);
    APPEND(out, " ");
    append_time(out, event->duration_ns, is_counted ? 0 : 3, is_counted ? TEXT("") : TEXT("us"),
                DURATION_WIDTH);
    append_text(out, event->is_unfinished ? TEXT("+ ") : TEXT("  "));
    append_text(out, text_of(event->type));
    append_text(out, text_from(TEXT("            "),
                               (size_t)smaller((int64_t)strlen(event->type), TYPE_WIDTH)));
    append_known(out, TEXT(" "), name_process(dump->trace, event->process), TEXT(""));
    append_known(out, TEXT(" / "), name_track(dump->trace, event->track), TEXT(""));
    append_known(out, event->process == NO_INDEX ? TEXT(" ") : TEXT(": "), event->name, TEXT(""));
    append_known(out, TEXT(" ["), event->category, TEXT("]"));
    ARRAY_EACH (const struct event_argument, argument, *arguments) {
        append_known(out, TEXT("  "), cell_of_text(argument->key), TEXT("="));
        cell_append_shown(out, argument->value);
    }
    APPEND(out, "\n");
    return row_stream_drain(dump->output);
}

static const char *const columns[] = {"time_ns",    "duration_ns", "type",    "id",
                                      "name",       "category",    "process", "track",
                                      "unfinished", "arguments"};

static bool write_row(void *context, const struct dumped_event *event,
                      const event_arguments *arguments) {
    struct dump *dump = context;
    struct buffer *object = &dump->spelt;
    object->length = 0;
    APPEND(object, "{");
    for (size_t index = 0; index < arguments->count; index++) {
        append_text(object, index > 0 ? TEXT(", ") : TEXT(""));
        cell_append_json(object, cell_of_text(arguments->items[index].key));
        APPEND(object, ": ");
        cell_append_json(object, arguments->items[index].value);
    }
    APPEND(object, "}");
    const struct cell cells[COUNT_OF(columns)] = {
        cell_of_figure(event->time_ns),
        cell_of_figure(event->duration_ns),
        cell_of_text(text_of(event->type)),
        cell_of_integer(event->id),
        event->name,
        event->category,
        name_process(dump->trace, event->process),
        name_track(dump->trace, event->track),
        cell_of_flag(event->is_unfinished),
        cell_of_text(buffer_text(object)),
    };
    return row_stream_add(dump->output, cells, buffer_text(object));
}

// Text has no headings, and is never cut to fit.
static bool stream_events(const struct answer *answer, struct row_stream *rows,
                          struct error *error) {
    (void)error;
    bool is_text = rows->format == FORMAT_TEXT;
    if (!is_text) {
        row_stream_begin(rows, columns, COUNT_OF(columns));
    }
    events_visit(sql_model_create(answer->trace, request_framing(answer->request)),
                 answer->selection, is_text ? write_line : write_row,
                 &(struct dump){.trace = answer->trace, .output = rows});
    return true;
}

// The text is for grep and its kin, so it holds nothing but events.
static bool answer_dump(struct answer *answer, struct error *error) {
    (void)error;
    answer->verdict = verdict_complete(answer->verdict, &answer->trace->health,
                                       answer->request->format == FORMAT_JSON);
    return true;
}

const struct question dump_question = {
    .usage =
        {
            .name = "dump",
            .purpose = "every event, a line each",
            .description =
                "Prints every event in order of time: its time, duration, type, track, name, "
                "category and arguments. A + marks a span that never ended. A span is printed "
                "whole if any of it passes the filters.",
            .options = OPTIONS(FORMAT_OPTION(TABLE_FORMATS), FILTER_OPTIONS, SHORT_NAMES_OPTION),
        },
    .schema = "weft.dump/1",
    .arguments.keeps_all = true,
    .answer = answer_dump,
    .stream = stream_events,
};
