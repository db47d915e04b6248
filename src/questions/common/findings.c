#include "questions/common/findings.h"

#include <inttypes.h>

#include "base/display.h"
#include "base/readable.h"

enum {
    NAME_WIDTH = 60,
};

static const struct column figure_columns[] = {
    COLUMN_OF(finding_figure, key, "it ends in the unit, if there is one", AS_WORD),
    COLUMN_OF(finding_figure, value, "a number, a flag or a name", AS_CELL, OR_NULL),
};

static const struct table_type figure_type = {
    .name = "finding_figure",
    .meaning = "a figure of a finding; JSON has them all as one object",
    .columns = figure_columns,
    .column_count = COUNT_OF(figure_columns),
    .row_size = sizeof(struct finding_figure),
    .is_mapping = true,
};

static const struct column finding_columns[] = {
    COLUMN_OF(finding, code, "its kind, which never changes", AS_WORD),
    COLUMN_OF(finding, level, "of the weakest evidence that it rests on", AS_CHOICE(level_names)),
    COLUMN_OF(finding, is_minor, "only --all lists it", AS_FLAG),
    COLUMN_OF(finding, message, "a sentence with its figures", AS_TEXT),
    COLUMN_OF(finding, where, "the function, module, operator, rank or header", AS_TEXT, OR_NULL),
    COLUMN_OF(finding, advice, "what to change", AS_TEXT, OR_NULL),
    COLUMN_OF(finding, saving_ns, "what that would gain; gains overlap, and do not add up",
              AS_DURATION, OR_NULL),
    COLUMN_OF(finding, whole_ns, "the time of which that is a part", AS_DURATION, OR_NULL),
    COLUMN_OF(finding, per, "`step`, `frame` or `run`: what the gain is of", AS_WORD, OR_NULL),
    COLUMN_OF(finding, figures, "those behind the message, by key", AS_ARRAY(figure_type)),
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

void finding_add_figure(struct finding_writer *writer, const char *key, struct cell value) {
    array_push(writer->figures, (struct finding_figure){key, value});
}

void finding_say_name(struct finding_writer *writer, struct text name) {
    readable_append(&writer->message, name, NAME_WIDTH);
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

void finding_match_name(struct finding_writer *writer, struct text name) {
    finding_repeat_filter(writer);
    buffer_append(&writer->command, TEXT(" --match "));
    readable_append_shell_word(&writer->command, name);
}

struct finding *finding_add(struct finding_writer *writer, const char *code, unsigned evidence) {
    enum level level = health_level(&writer->trace->health);
    for (enum evidence kind = 0; kind < EVIDENCE_COUNT; kind++) {
        if (evidence & RESTS_ON(kind)) {
            level = level_weaker(level, writer->coverage->kinds[kind].level);
        }
    }
    array_push(writer->findings,
               (struct finding){.code = code,
                                .level = level,
                                .urgency = URGENCY_SYMPTOM,
                                .where = {writer->where.bytes, writer->where.length},
                                .advice = {writer->advice.bytes, writer->advice.length},
                                .saving_ns = UNKNOWN,
                                .whole_ns = UNKNOWN,
                                .figures = writer->figures,
                                .span = NO_INDEX,
                                .message = buffer_text(&writer->message),
                                .command = buffer_text(&writer->command),
                                .side = SIDE_COUNT,
                                .when = {UNKNOWN, UNKNOWN}});
    writer->message = writer->where = writer->advice = writer->command = (struct buffer){0};
    writer->figures = (finding_figures){0};
    return &array_last(writer->findings);
}

void finding_set_gain(struct finding *finding, int64_t saving_ns, int64_t whole_ns,
                      const char *per) {
    if (saving_ns != UNKNOWN) {
        finding->saving_ns = saving_ns;
        finding->whole_ns = whole_ns;
        finding->per = per;
    }
}

double findings_best_gain_share(const struct finding_writer *writer) {
    double best = 0;
    ARRAY_EACH (const struct finding, finding, writer->findings) {
        if (finding->urgency == URGENCY_DIAGNOSIS && finding->saving_ns != UNKNOWN) {
            best = fmax(best, share_of(finding->saving_ns, finding->whole_ns));
        }
    }
    return best;
}

bool findings_explain(const struct finding_writer *writer, struct text name, struct interval time) {
    ARRAY_EACH (const struct finding, finding, writer->findings) {
        bool is_within = finding->when.start_ns != UNKNOWN &&
                         finding->when.start_ns < time.end_ns &&
                         finding->when.end_ns > time.start_ns;
        if (finding->urgency == URGENCY_DIAGNOSIS &&
            (is_within || (name.bytes && text_equal(finding->name, name)))) {
            return true;
        }
    }
    return false;
}
