#include "questions/common/findings.h"

#include <inttypes.h>

#include "base/display.h"
#include "base/unicode.h"

#define NAME_WIDTH 48

static const struct column finding_columns[] = {
    COLUMN_OF(finding, code, "its kind, which never changes", AS_WORD),
    COLUMN_OF(finding, level, "of the weakest evidence that it rests on", AS_CHOICE(level_names)),
    COLUMN_OF(finding, message, "a sentence with its figures", AS_TEXT),
    COLUMN_OF(finding, command, "shows more, when run in a shell", AS_TEXT),
    COLUMN_OF(finding, name, "of the spans that it is about", AS_TEXT, OR_NULL),
    COLUMN_OF(finding, side, "where those ran", AS_SIDE, OR_NULL),
    NAMED_COLUMN("start_ns", finding, when.start_ns, "of the time to look at", AS_TIME, OR_NULL),
    NAMED_COLUMN("end_ns", finding, when.end_ns, "of the time to look at", AS_TIME, OR_NULL),
};

const struct table_type finding_type =
    TABLE_TYPE(finding, "finding", finding_columns, "something that is worth acting on");

void finding_begin_command(struct finding_writer *writer, const char *question) {
    buffer_printf(&writer->command, "weft %s %s", question, writer->arguments);
}

void finding_say_name(struct finding_writer *writer, struct text name) {
    display_append(&writer->message, name, NAME_WIDTH);
}

void finding_repeat_times(struct finding_writer *writer) {
    const struct filter *filter = &writer->selection->filter;
    struct buffer *command = &writer->command;
    if (filter->since_ns != UNKNOWN) {
        buffer_printf(command, " --since %s",
                      trace_spell_time(writer->trace, filter->since_ns).text);
    }
    if (filter->until_ns != UNKNOWN) {
        buffer_printf(command, " --until %s",
                      trace_spell_time(writer->trace, filter->until_ns).text);
    }
    if (filter->step != UNKNOWN) {
        buffer_printf(command, " --step %" PRId64, filter->step);
    }
}

void finding_repeat_filter(struct finding_writer *writer) {
    const struct filter *filter = &writer->selection->filter;
    struct buffer *command = &writer->command;
    finding_repeat_times(writer);
    if (filter->thread) {
        buffer_append(command, filter->ignore_case ? TEXT(" -i --thread ") : TEXT(" --thread "));
        display_append_shell_word(command, text_of(filter->thread));
    }
}

// The start of a long name selects it as well as the whole does, and can be typed.
void finding_match_name(struct finding_writer *writer, struct text name) {
    struct text rest = name;
    while (rest.length > 0 && name.length - rest.length < NAME_WIDTH &&
           (unsigned char)rest.bytes[0] >= ' ') {
        unicode_next(&rest);
    }
    finding_repeat_filter(writer);
    buffer_append(&writer->command, TEXT(" --match "));
    display_append_shell_word(&writer->command, text_between(name.bytes, rest.bytes));
}

struct finding *finding_add(struct finding_writer *writer, const char *code, unsigned evidence) {
    enum level level = health_level(&writer->trace->health);
    for (enum evidence kind = 0; kind < EVIDENCE_COUNT; kind++) {
        if (evidence & RESTS_ON(kind)) {
            level = level_weaker(level, writer->coverage->kinds[kind].level);
        }
    }
    array_push(writer->findings, (struct finding){.code = code,
                                                  .level = level,
                                                  .message = buffer_text(&writer->message),
                                                  .command = buffer_text(&writer->command),
                                                  .side = SIDE_COUNT,
                                                  .when = {UNKNOWN, UNKNOWN}});
    writer->message = writer->command = (struct buffer){0};
    return &array_last(writer->findings);
}
