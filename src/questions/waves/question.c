#include <inttypes.h>

#include "questions/common/health_report.h"
#include "questions/legacy.h"
#include "questions/waves/tables.h"

static bool parse_filter(const struct request *request, struct wave_filter *filter,
                         struct error *error) {
    *filter = (struct wave_filter){.dispatch = request_number(request, "dispatch", UNKNOWN),
                                   .engine = request_number(request, "se", UNKNOWN),
                                   .simd = request_number(request, "simd", UNKNOWN),
                                   .slot = request_number(request, "slot", UNKNOWN),
                                   .number = request_number(request, "wave", UNKNOWN),
                                   .since_cycle = request_number(request, "since-cycle", UNKNOWN),
                                   .until_cycle = request_number(request, "until-cycle", UNKNOWN)};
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
        table_write_csv(&table, &job->terminal);
    }
}

static void run(const struct job *job) {
    const struct request *request = job->request;
    struct wave_row_options options = {(enum wave_group)request_choice(request, "group"),
                                       (enum wave_order)request_choice(request, "sort"),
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

static const struct option_type waves_options[] = {
    FORMAT_OPTION(TABLE_FORMATS),
    LIMIT_OPTIONS(20),
    SORT_OPTION("latency", "stall", "idle", "hits", "place"),
    GROUP_OPTION("instruction", "source", "type", "loop", "wait", "wave"),
    VALUED_OPTION("dispatch", TAKES_WHOLE, "N", "only this dispatch, of several"),
    VALUED_OPTION("se", TAKES_WHOLE, "N", "only waves of this shader engine"),
    VALUED_OPTION("simd", TAKES_WHOLE, "N", "only waves of this SIMD"),
    VALUED_OPTION("slot", TAKES_WHOLE, "N", "only waves of this slot"),
    VALUED_OPTION("wave", TAKES_WHOLE, "N", "only waves with this number"),
    VALUED_OPTION("since-cycle", TAKES_WHOLE, "N", "from this cycle"),
    VALUED_OPTION("until-cycle", TAKES_WHOLE, "N", "up to this cycle"),
    SOURCE_ROOT_OPTION,
    {0},
};

LEGACY_WRITE(run)

const struct question waves_question = {
    .usage =
        {
            .name = "waves",
            .purpose = "an AMD GPU thread trace, instruction by instruction",
            .description =
                "Ranks the instructions of a kernel by the cycles that its traced waves spent "
                "in them, and says what the costliest waits waited for. Latency includes "
                "stall; idle is the gap before an instruction.",
            .options = waves_options,
        },
    .schema = "weft.waves/1",
    .prepare = prepare,
    .answer = legacy_answer,
    .write = legacy_write,
};
