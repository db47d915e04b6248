// A critical path in sentences, and for a terminal.
#include <inttypes.h>

#include "questions/path/path.h"

#define MOST_PROCESSES 8

void path_say_parts(const int64_t *part_ns, int64_t length_ns, struct buffer *words) {
    for (enum path_part part = 0; part < PATH_PART_COUNT; part++) {
        buffer_printf(words, "%s %s %s (%s)", part == PATH_HOST ? ":" : ",", path_part_names[part],
                      units_duration(part_ns[part]).text,
                      units_share(share_of(part_ns[part], length_ns)).text);
    }
}

struct text path_describe(const struct path_step *step, const path_segments *segments) {
    struct buffer words = {0};
    if (step->build != NOT_A_BUILD) {
        buffer_append(&words, TEXT("The build's critical path"));
    } else if (step->number == UNKNOWN) {
        buffer_append(&words, TEXT("The trace has no steps. Its whole critical path"));
    } else {
        buffer_printf(&words, "The critical path of step %" PRId64, step->number);
    }
    buffer_printf(&words, " is %s long", units_duration(step->length_ns).text);
    if (step->build != NOT_A_BUILD) {
        int64_t count = 0;
        for (size_t index = 0; index < segments->count; index++) {
            count += segments->items[index].span != NO_INDEX;
        }
        buffer_printf(&words, ", and is a chain of %s command%s", units_count(count).text,
                      units_plural(count));
    }
    if (step->build == NOT_A_BUILD && step->length_ns > 0) {
        path_say_parts(step->part_ns, step->length_ns, &words);
    }
    buffer_append_byte(&words, '.');
    if (step->host_length_ns == 0 && step->length_ns > 0) {
        buffer_append(&words, TEXT(" The host had left the step before the device began it."));
    } else if (step->host_length_ns != UNKNOWN && step->host_length_ns < step->length_ns) {
        buffer_printf(
            &words,
            " The host left the step after %s, and the work that it launched ended %s later.",
            units_duration(step->host_length_ns).text,
            units_duration(step->length_ns - step->host_length_ns).text);
    }
    return buffer_text(&words);
}

struct text path_describe_caveats(const struct path_step *step, const struct ranks *ranks) {
    if (step->build == BUILD_CHAIN_INFERRED) {
        return TEXT("The log has no dependencies, so each command is taken to have waited for the "
                    "last to end before it: for its output, or for a free job.");
    }
    if (ranks) {
        return ranks_describe_gaps(ranks);
    }
    return step->part_ns[PATH_COMMUNICATION] == 0
               ? TEXT("")
               : TEXT("Communication includes waiting for other ranks; give a trace of each to "
                      "follow the path through them.");
}

static void write_processes(const struct terminal *terminal, const struct trace *trace,
                            const struct followed_path *path) {
    path_rows rows = path_sum_by_process(trace, &path->segments, path->step.length_ns);
    if (rows.count > 1) {
        struct table table = table_limited(table_of_array(path_row_type, rows), MOST_PROCESSES);
        table_edit_column(&table, "name")->heading = "it runs through";
        table_drop_column(&table, "part");
        table_drop_column(&table, "segment_count");
        table_write_apart(&table, terminal);
    }
}

static void write_table(const struct terminal *terminal, struct table table) {
    buffer_append_byte(terminal->out, '\n');
    table_write_text(&table, terminal);
    table_write_omitted(terminal, table.omitted_rows);
}

void path_write_text(const struct answer *answer, const struct terminal *terminal) {
    const struct followed_path *path = answer->result;
    terminal_wrap(terminal, 0, path->overview);
    write_processes(terminal, answer->trace, path);
    write_table(terminal, path->rows);
    if (path->steps.row_count > 1) {
        write_table(terminal, table_limited(path->steps, answer->request->limit));
        terminal_wrap(terminal, 0,
                      TEXT("The step above is that of median length; --step chooses another."));
    }
    if (path->caveats.length > 0) {
        terminal_wrap(terminal, 0, path->caveats);
    }
    answer_write_health(answer, terminal);
}
