#include "questions/common/finding_writer.h"

#include <inttypes.h>

#include "base/display.h"
#include "base/unicode.h"
#include "base/units.h"

enum {
    NAME_WIDTH = 48,
};

void finding_begin_command(struct finding_writer *writer, const char *command) {
    buffer_printf(&writer->command, "weft %s ", command);
    buffer_append(&writer->command, writer->arguments);
}

void finding_say_name(struct finding_writer *writer, struct text name) {
    display_append(&writer->message, name, NAME_WIDTH);
}

void finding_repeat_times(struct finding_writer *writer) {
    const struct filter *filter = &writer->selection->filter;
    struct buffer *command = &writer->command;
    if (filter->since_ns != UNKNOWN) {
        buffer_printf(command, " --since %s",
                      trace_spell_time(writer->selection->trace, filter->since_ns).text);
    }
    if (filter->until_ns != UNKNOWN) {
        buffer_printf(command, " --until %s",
                      trace_spell_time(writer->selection->trace, filter->until_ns).text);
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

void finding_add(struct finding_writer *writer, const char *code, unsigned evidence,
                 const struct top_row *row, struct interval when) {
    struct summary *summary = writer->summary;
    enum level level = health_level(&summary->trace->health);
    for (enum evidence kind = 0; kind < EVIDENCE_COUNT; kind++) {
        if (evidence & RESTS_ON(kind)) {
            level = level_weaker(level, summary->coverage.kinds[kind].level);
        }
    }
    if (!findings_are_full(writer)) {
        array_push(summary->findings,
                   (struct finding){code,
                                    arena_copy(&summary->texts, buffer_text(&writer->message)),
                                    arena_copy(&summary->texts, buffer_text(&writer->command)), row,
                                    when, level});
    }
    writer->message.length = writer->command.length = 0;
}
