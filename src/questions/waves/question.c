#include <inttypes.h>

#include "cli/result.h"
#include "questions/common/health_report.h"
#include "questions/waves/tables.h"

static bool parse_filter(const struct request *request, struct wave_filter *filter,
                         struct error *error) {
    *filter = NO_WAVE_FILTER;
    int64_t *fields[] = {&filter->dispatch,   &filter->engine, &filter->simd,
                         &filter->slot,       &filter->number, &filter->since_cycle,
                         &filter->until_cycle};
    for (enum option_id id = OPTION_DISPATCH; id <= OPTION_UNTIL_CYCLE; id++) {
        if (!request_parse_whole(request, id, 0, fields[id - OPTION_DISPATCH], error)) {
            return false;
        }
    }
    return filter->until_cycle == UNKNOWN || larger(filter->since_cycle, 0) < filter->until_cycle ||
           error_set(error, "--since-cycle must be earlier than --until-cycle.");
}

static bool prepare(struct request *request, struct error *error) {
    struct wave_filter filter;
    return parse_filter(request, &filter, error);
}

static bool explain_unknown_dispatch(const struct wave_profile *profile, struct error *error) {
    struct wave_profile all = wave_profile_compute(profile->trace, NO_WAVE_FILTER);
    struct buffer numbers = {0};
    for (size_t index = 0; index < all.dispatches.count; index++) {
        buffer_printf(&numbers, "%s%" PRId64, index > 0 ? ", " : "",
                      all.dispatches.items[index].number);
    }
    error_set(error, "there is no dispatch %" PRId64 "; choose from %s.", profile->filter.dispatch,
              numbers.bytes);
    buffer_free(&numbers);
    wave_profile_free(&all);
    return false;
}

static bool can_answer(const struct wave_profile *profile, enum wave_order order,
                       struct error *error) {
    if (profile->trace->waves.dispatches.count == 0) {
        return error_set(error, "this is not a thread trace; record one with `rocprofv3 --att`, "
                                "and give weft its ui_output folder.");
    }
    if (profile->dispatches.count == 0) {
        return explain_unknown_dispatch(profile, error);
    }
    if (wave_filter_needs_waves(&profile->filter) && profile->totals.waves == 0) {
        return error_set(error, profile->trace->waves.wave_count == 0
                                    ? "the trace has no waves to choose from, only totals."
                                    : "no wave passes the filters; `--group wave` lists them all.");
    }
    return order != WAVES_ORDER_STALL || profile->totals.cost.stall_cycles != UNKNOWN ||
           error_set(error, "this capture records no stall for each instruction; sort by latency.");
}

static void write_result(const struct job *job, const struct wave_result *result) {
    if (job->format == FORMAT_TEXT) {
        waves_write_text(&job->terminal, result);
        if (health_has_issues(&result->profile->trace->health)) {
            buffer_append_byte(job->terminal.out, '\n');
        }
        result_write_health(job);
    } else if (job->format == FORMAT_JSON) {
        struct json_writer json = result_json(job);
        health_open_json(&json, "weft.waves/1", result->profile->trace);
        waves_write_json(&json, result);
        json_close_object(&json);
    } else {
        struct column columns[TABLE_MAX_COLUMNS];
        struct table table = waves_table_of_rows(result, result->rows, columns);
        table_write_csv(&table, job->terminal.out, job->is_shown);
    }
}

static void run(const struct job *job) {
    const struct request *request = job->request;
    struct wave_row_options options = {(enum wave_group)request->choices[OPTION_GROUP],
                                       (enum wave_order)request->choices[OPTION_SORT],
                                       request->limit};
    struct wave_filter filter;
    parse_filter(request, &filter, job->error);
    struct wave_profile profile = wave_profile_compute(job->selection->trace, filter);
    if (can_answer(&profile, options.order, job->error)) {
        struct wave_rows rows = wave_rows_compute(&profile, options);
        struct wave_rows waits = wave_rows_compute(
            &profile, (struct wave_row_options){WAVES_BY_WAIT, WAVES_ORDER_LATENCY, options.limit});
        struct wave_engines engines = wave_engines_compute(&profile);
        write_result(job, &(struct wave_result){&profile, &rows, &waits, &engines});
        wave_engines_free(&engines);
        wave_rows_free(&waits);
        wave_rows_free(&rows);
    }
    wave_profile_free(&profile);
}

const struct command waves_command = {
    .name = "waves",
    .purpose = "an AMD GPU thread trace, instruction by instruction",
    .description = "Ranks the instructions of a kernel by the cycles that its traced waves spent "
                   "in them, and says what the costliest waits waited for. Latency includes "
                   "stall; idle is the gap before an instruction.",
    .options = COMMON_OPTIONS | ROW_OPTIONS | OPTION_BIT(OPTION_SORT) | OPTION_BIT(OPTION_GROUP) |
               OPTION_RANGE(OPTION_DISPATCH, OPTION_SOURCE_ROOT),
    .choices =
        {
            [OPTION_FORMAT] = CHOICES(TABLE_FORMATS),
            // In the order of enum wave_group, and of enum wave_order.
            [OPTION_GROUP] = CHOICES("instruction", "source", "type", "loop", "wait", "wave"),
            [OPTION_SORT] = CHOICES("latency", "stall", "idle", "hits", "place"),
        },
    .default_limit = 20,
    .prepare = prepare,
    .run = run,
};
