#include "analyse/finder.h"

#include <inttypes.h>

#include "base/display.h"
#include "base/unicode.h"
#include "base/units.h"

enum {
    NAME_WIDTH = 48,
};

void finder_begin_command(struct finder *finder, const char *command) {
    buffer_printf(&finder->command, "weft %s ", command);
    buffer_append(&finder->command, finder->arguments);
}

void finder_say_name(struct finder *finder, struct text name) {
    display_append(&finder->message, name, NAME_WIDTH);
}

void finder_repeat_times(struct finder *finder) {
    const struct filter *filter = &finder->selection->filter;
    struct buffer *command = &finder->command;
    if (filter->since_ns != UNKNOWN) {
        buffer_printf(command, " --since %s", units_exact_time(filter->since_ns).text);
    }
    if (filter->until_ns != UNKNOWN) {
        buffer_printf(command, " --until %s", units_exact_time(filter->until_ns).text);
    }
    if (filter->step != UNKNOWN) {
        buffer_printf(command, " --step %" PRId64, filter->step);
    }
}

void finder_repeat_filter(struct finder *finder) {
    const struct filter *filter = &finder->selection->filter;
    struct buffer *command = &finder->command;
    finder_repeat_times(finder);
    if (filter->thread) {
        buffer_append(command, filter->ignore_case ? TEXT(" -i --thread ") : TEXT(" --thread "));
        display_append_shell_word(command, text_of(filter->thread));
    }
}

// The start of a long name selects it as well as the whole does, and can be typed.
void finder_match_name(struct finder *finder, struct text name) {
    struct text rest = name;
    while (rest.length > 0 && name.length - rest.length < NAME_WIDTH &&
           (unsigned char)rest.bytes[0] >= ' ') {
        unicode_next(&rest);
    }
    finder_repeat_filter(finder);
    buffer_append(&finder->command, TEXT(" --match "));
    display_append_shell_word(&finder->command, text_between(name.bytes, rest.bytes));
}

void finder_add(struct finder *finder, const char *code, unsigned evidence,
                const struct top_row *row, struct interval when) {
    struct summary *summary = finder->summary;
    enum level level = health_level(&summary->trace->health);
    for (enum evidence kind = 0; kind < EVIDENCE_COUNT; kind++) {
        if (evidence & RESTS_ON(kind)) {
            level = level_weaker(level, summary->coverage.kinds[kind].level);
        }
    }
    if (!finder_is_full(finder)) {
        array_push(summary->findings,
                   (struct finding){code,
                                    arena_copy(&summary->texts, buffer_text(&finder->message)),
                                    arena_copy(&summary->texts, buffer_text(&finder->command)), row,
                                    when, level});
    }
    finder->message.length = finder->command.length = 0;
}
