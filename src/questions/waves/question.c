#include <inttypes.h>

#include "questions/waves/result.h"

static struct wave_filter filter_of(const struct request *request) {
    return (struct wave_filter){.dispatch = request_number(request, "dispatch", UNKNOWN),
                                .engine = request_number(request, "se", UNKNOWN),
                                .simd = request_number(request, "simd", UNKNOWN),
                                .slot = request_number(request, "slot", UNKNOWN),
                                .number = request_number(request, "wave", UNKNOWN),
                                .since_cycle = request_number(request, "since-cycle", UNKNOWN),
                                .until_cycle = request_number(request, "until-cycle", UNKNOWN)};
}

static bool prepare(struct request *request, struct error *error) {
    struct wave_filter filter = filter_of(request);
    return filter.until_cycle == UNKNOWN || larger(filter.since_cycle, 0) < filter.until_cycle ||
           error_set(error, "--since-cycle must be earlier than --until-cycle.");
}

static bool explain_unknown_dispatch(const struct wave_profile *profile, struct error *error) {
    struct wave_profile all = wave_profile_compute(profile->trace, NO_WAVE_FILTER);
    struct buffer numbers = {0};
    for (size_t index = 0; index < all.dispatches.count; index++) {
        buffer_printf(&numbers, "%s%" PRId64, index > 0 ? ", " : "",
                      all.dispatches.items[index].number);
    }
    return error_set(error, "there is no dispatch %" PRId64 "; choose from %s.",
                     profile->filter.dispatch, numbers.bytes);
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

static struct wave_overview overview_of(const struct wave_profile *profile) {
    struct wave_overview overview = {.engines = wave_engines_compute(profile)};
    ARRAY_EACH (const struct dispatch_profile, one, profile->dispatches) {
        array_push(overview.dispatches,
                   (struct dispatch_summary){
                       .number = one->number,
                       .kernel = one->dispatch->kernel,
                       .path = profile->trace->sources.items[one->dispatch->source].path,
                       .layout = wave_layout_names[one->dispatch->layout],
                       .totals_from = one->is_from_listing ? "listing" : "waves",
                       .clock_hz = one->dispatch->clock_hz,
                       .listing_lines = one->dispatch->lines.count,
                       .totals = one->totals,
                       .is_from_listing = one->is_from_listing});
    }
    return overview;
}

static bool answer_waves(struct answer *answer, struct error *error) {
    const struct request *request = answer->request;
    enum wave_group group = request_choice(request, "group");
    enum wave_order order = request_choice(request, "sort");
    struct wave_profile profile = wave_profile_compute(answer->trace, filter_of(request));
    if (!can_answer(&profile, order, error)) {
        return false;
    }
    answer->main_table = waves_table_of_rows(&profile, group, order, request->limit);
    answer_keep(answer, &(struct waves_result){.group = group,
                                               .totals = profile.totals,
                                               .overview = overview_of(&profile),
                                               .rows = answer->main_table,
                                               .waits = waves_table_of_rows(&profile, WAVES_BY_WAIT,
                                                                            WAVES_ORDER_LATENCY,
                                                                            request->limit)});
    return true;
}

static struct table make_section(const struct page *page) {
    struct wave_profile profile = wave_profile_compute(page->trace, NO_WAVE_FILTER);
    struct wave_overview overview = overview_of(&profile);
    return overview.dispatches.count > 0 ? page_keep(wave_overview_type, &overview)
                                         : (struct table){0};
}

static const struct option_type waves_options[] = {
    FORMAT_OPTION(TABLE_FORMATS),
    LIMIT_OPTIONS(20),
    SORT_OPTION([WAVES_ORDER_LATENCY] = "latency", [WAVES_ORDER_STALL] = "stall",
                [WAVES_ORDER_IDLE] = "idle", [WAVES_ORDER_HITS] = "hits",
                [WAVES_ORDER_PLACE] = "place"),
    GROUP_OPTION([WAVES_BY_INSTRUCTION] = "instruction", [WAVES_BY_SOURCE] = "source",
                 [WAVES_BY_TYPE] = "type", [WAVES_BY_LOOP] = "loop", [WAVES_BY_WAIT] = "wait",
                 [WAVES_BY_WAVE] = "wave"),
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
    .type = &waves_result_type,
    .prepare = prepare,
    .answer = answer_waves,
    .write_text = waves_write_text,
    .page_sections =
        PAGE_SECTIONS({.name = "waves", .type = &wave_overview_type, .make = make_section}),
};
