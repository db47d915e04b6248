#include "questions/path/what_if.h"

#include <inttypes.h>
#include <stdlib.h>

#include "questions/path/graph.h"

static const struct column change_columns[] = {
    COLUMN_OF(change, target, "as it was given", AS_TEXT, HEADED("change", 0)),
    COLUMN_OF(change, factor, "for the length of all that it names", AS_REAL, HEADED("factor", 0)),
    COLUMN_OF(change, host_ns, "that it names, as recorded in a step of one rank", AS_DURATION,
              HEADED("host", 0)),
    COLUMN_OF(change, work_ns, "the same, of a device's work and of transfers", AS_DURATION,
              HEADED("work", 0)),
    COLUMN_OF(change, wait_ns, "the same, of the host's waits; only a factor of 0 changes them",
              AS_DURATION, HEADED("waits", 1)),
};

static const struct table_type change_type =
    TABLE_TYPE(change, "path_change", change_columns, "one --what-if");

#define PART_COLUMN(key, part, meaning)                                                            \
    NAMED_COLUMN(key, what_if, outcome.part_ns[part], meaning, AS_DURATION)

static const struct column what_if_columns[] = {
    COLUMN_OF(what_if, first_step, "of those in the means; null for a whole trace", AS_NUMBER,
              OR_NULL),
    COLUMN_OF(what_if, step_count, "in the means", AS_COUNT),
    NAMED_COLUMN("recorded_ns", what_if, outcome.recorded_ns, "the mean step as it was",
                 AS_DURATION),
    NAMED_COLUMN("length_ns", what_if, outcome.step_ns, "the mean step with the changes",
                 AS_DURATION),
    COLUMN_OF(what_if, saving_ns, "their difference; negative for a loss", AS_DURATION),
    COLUMN_OF(what_if, bound, "the largest part of the new path", AS_CHOICE(path_part_names)),
    PART_COLUMN("host_ns", PATH_HOST, "of the new path, on a thread"),
    PART_COLUMN("kernel_ns", PATH_KERNEL, "in a device's work other than communication"),
    PART_COLUMN("comm_ns", PATH_COMMUNICATION, "in collectives and messages"),
    PART_COLUMN("wait_ns", PATH_WAITING, "in latencies, and in what was not recorded"),
    COLUMN_OF(what_if, caveats, "what the replay may have missed; may be empty", AS_TEXT),
    COLUMN_OF(what_if, changes, "in the order given", AS_TABLE(change_type)),
    COLUMN_OF(what_if, rows, "of the new path in a mean step, longest first",
              AS_TABLE(path_row_type)),
    OMITTED_ROWS_COLUMN(what_if, rows),
};

const struct table_type what_if_type = TABLE_TYPE(
    what_if, "what_if", what_if_columns, "with --what-if, the steps replayed with changes");

static void say_length(const struct what_if *result, struct buffer *words) {
    const struct replay_outcome *outcome = &result->outcome;
    if (result->first_step == UNKNOWN) {
        buffer_append(words, TEXT("The whole run"));
    } else if (result->step_count == 1) {
        buffer_printf(words, "Step %" PRId64, result->first_step);
    } else {
        buffer_append(words, TEXT("A step"));
    }
    double share = share_of(llabs(result->saving_ns), outcome->recorded_ns);
    struct figure now = units_duration(outcome->step_ns),
                  before = units_duration(outcome->recorded_ns);
    if (strcmp(now.text, before.text) == 0) {
        buffer_printf(words, " would still take %s", now.text);
    } else {
        buffer_printf(words, " would take %s instead of %s", now.text, before.text);
    }
    if (result->saving_ns != 0) {
        buffer_printf(words, ", a %s of %s (%s)", result->saving_ns > 0 ? "gain" : "loss",
                      units_duration(llabs(result->saving_ns)).text, units_share(share).text);
    }
    buffer_append_byte(words, '.');
}

static struct text describe(const struct what_if *result) {
    static const char *const bounds[] = {[PATH_HOST] = "the host",
                                         [PATH_KERNEL] = "the device",
                                         [PATH_COMMUNICATION] = "communication",
                                         [PATH_WAITING] = "latencies and what was not recorded"};
    const struct replay_outcome *outcome = &result->outcome;
    struct buffer words = {0};
    say_length(result, &words);
    if (outcome->step_ns > 0) {
        buffer_printf(&words, " It would then be bound by %s", bounds[result->bound]);
        path_say_parts(outcome->part_ns, outcome->step_ns, &words);
        buffer_append_byte(&words, '.');
    }
    if (result->step_count > 1) {
        buffer_printf(&words, " These are means of %s steps, from step %" PRId64 ".",
                      units_count(result->step_count).text, result->first_step);
    }
    return buffer_text(&words);
}

static struct text describe_caveats(const struct what_if *result, const changes *all,
                                    const struct ranks *ranks) {
    struct buffer words = {0};
    ARRAY_EACH (const struct change, change, *all) {
        if (change->host_ns == 0 && change->work_ns == 0 &&
            (change->wait_ns == 0 || change->factor != 0)) {
            buffer_printf(&words,
                          change->wait_ns > 0
                              ? "\"%s\" only waits, and a wait lasts until its work is done; a "
                                "factor of 0 removes it. "
                              : "\"%s\" takes no time in these steps, on the threads and streams "
                                "that they wait for. ",
                          change->target.bytes);
        }
    }
    struct path_step step = {.part_ns[PATH_COMMUNICATION] =
                                 result->outcome.part_ns[PATH_COMMUNICATION]};
    buffer_append(&words, path_describe_caveats(&step, ranks));
    return text_trim(buffer_text(&words));
}

static path_rows list_rows(const struct trace *trace, const path_segments *segments,
                           const struct what_if *result) {
    path_rows rows = path_sum_by_name(trace, segments, 0);
    int64_t count = larger(result->step_count, 1);
    ARRAY_EACH (struct path_row, row, rows) {
        row->time_ns /= count;
        row->segment_count = (row->segment_count + count - 1) / count;
        row->share = share_of(row->time_ns, result->outcome.step_ns);
    }
    return rows;
}

bool what_if_answer(struct answer *answer, const struct path_graph *graph, path_steps steps,
                    struct error *error) {
    if (steps.items->build != NOT_A_BUILD) {
        return error_set(error, "--what-if cannot replay a build, because its log does not say "
                                "which commands wait for which.");
    }
    changes all = {0};
    const struct replay *replay = replay_create(graph, steps);
    float *factors = replay_unchanged(replay);
    if (!changes_parse(answer->request, &all, error) ||
        !changes_apply(&all, replay, factors, error)) {
        return false;
    }
    path_segments segments = {0};
    struct what_if *result =
        answer_keep(answer, &(struct what_if){.outcome = replay_run(replay, factors, &segments)});
    const struct replay_outcome *outcome = &result->outcome;
    result->first_step = steps.items[outcome->first_step].number;
    result->step_count = (int64_t)outcome->step_count;
    result->saving_ns = outcome->recorded_ns - outcome->step_ns;
    for (enum path_part part = 0; part < PATH_PART_COUNT; part++) {
        result->bound =
            outcome->part_ns[part] > outcome->part_ns[result->bound] ? part : result->bound;
    }
    path_rows rows = list_rows(answer->trace, &segments, result);
    result->rows = table_limited(table_of_array(path_row_type, rows), answer->request->limit);
    result->changes = table_of_array(change_type, all);
    result->overview = describe(result);
    result->caveats = describe_caveats(result, &all, graph->ranks);
    answer->schema = "weft.what_if/1";
    answer->type = &what_if_type;
    answer->main_table = result->rows;
    answer->verdict.conclusion = result->overview.bytes;
    return true;
}

void what_if_write_text(const struct answer *answer, const struct terminal *terminal) {
    const struct what_if *result = answer->result;
    terminal_wrap(terminal, 0, result->overview);
    table_write_apart(&result->changes, terminal);
    struct table rows = result->rows;
    table_edit_column(&rows, "name")->heading = "on the new path";
    table_write_apart(&rows, terminal);
    table_write_omitted(terminal, rows.omitted_rows);
    if (result->caveats.length > 0) {
        terminal_wrap(terminal, 0, result->caveats);
    }
    answer_write_health(answer, terminal);
}
