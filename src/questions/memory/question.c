#include "questions/common/absent_owners.h"
#include "questions/diagnoses/diagnoses.h"
#include "questions/memory/answer.h"

#define DEFAULT_TIMELINE_POINTS 200

// The limit is on each device's times, which are thinned to fit and not cut off.
static struct table list_moments(const struct memory_replay *memory, size_t limit) {
    ARRAY(struct moment_row) rows = {0};
    ARRAY_EACH (const struct memory_device, device, memory->devices) {
        struct curve curve = memory_curve(memory, device, limit < 2 ? 2 : limit);
        array_extend(curve.bands, 1, (struct text){0});
        for (struct curve_point *point = curve.points.items; point <= &array_last(curve.points);
             point++) {
            for (size_t band = 0; band < curve.bands.count; band++) {
                array_push(rows, (struct moment_row){.time_ns = point->time_ns,
                                                     .live_bytes = point->live_bytes,
                                                     .category_bytes = point->band_bytes[band],
                                                     .device = device->device,
                                                     .category = curve.bands.items[band]});
            }
        }
        array_free(curve.points);
    }
    return table_of_array(memory_moment_type, rows);
}

static struct table list_rows(const struct memory_replay *memory, const struct request *request) {
    enum memory_rows rows = request_choice(request, "group");
    if (rows == ROW_PER_MOMENT) {
        return list_moments(memory, request->limit);
    }
    if (rows == ROW_PER_ALLOCATION) {
        return memory_list_blocks(memory, BLOCKS_ALL, request_choice(request, "sort"),
                                  request->limit)
            .rows;
    }
    return table_limited(memory_group_blocks(memory, rows == ROW_PER_SPAN), request->limit);
}

static struct table list_owners(const struct memory_replay *memory, const struct request *request,
                                struct memory_uses *uses) {
    enum memory_owner owner =
        (enum memory_owner)(request_choice(request, "group") - ROW_PER_MODULE);
    struct owner_index *index = owners_create(memory->trace);
    memory_owner_rows rows = memory_group_by_owner(memory, index, owner, NULL);
    owners_release(index);
    *uses = memory_sum_uses(&rows);
    return table_limited(table_of_array(memory_owner_types[owner], rows), request->limit);
}

static void describe_replay(struct logical_memory *logical, const struct request *request) {
    const struct memory_replay *memory = &logical->replay;
    size_t most_points = request->limit == SIZE_MAX ? SIZE_MAX : DEFAULT_TIMELINE_POINTS;
    ARRAY_EACH (const struct memory_device, device, memory->devices) {
        array_push(logical->devices,
                   (struct device_curve){.device = device,
                                         .curve = memory_curve(memory, device, most_points)});
    }
    enum block_order order = request_choice(request, "sort");
    logical->categories = memory_group_blocks(memory, false);
    logical->live_at_peak = memory_list_blocks(memory, BLOCKS_AT_PEAK, order, request->limit);
    logical->never_freed = memory_list_blocks(memory, BLOCKS_NEVER_FREED, order, request->limit);
}

static finding_array diagnose(const struct answer *answer, const struct coverage *coverage) {
    struct finding_writer writer = {.trace = answer->trace,
                                    .selection = answer->selection,
                                    .arguments = request_repeat_traces(answer->request),
                                    .coverage = coverage};
    for (diagnosis *const *cause = memory_causes; *cause; cause++) {
        (*cause)(&writer);
    }
    ARRAY_EACH (struct finding, finding, writer.findings) {
        finding->is_minor = finding->urgency == URGENCY_MINOR;
    }
    return writer.findings;
}

static bool answer_memory(struct answer *answer, struct error *error) {
    const struct request *request = answer->request;
    const char *device = request_text(request, "device");
    struct memory_answer result = {.coverage = coverage_compute(answer->trace)};
    result.findings = diagnose(answer, &result.coverage);
    struct logical_memory logical = {.level = result.coverage.kinds[EVIDENCE_LOGICAL_MEMORY].level,
                                     .replay = memory_replay_compute(answer->selection, device)};
    struct physical_memory physical = physical_compute(answer->selection, device);
    physical.level = result.coverage.kinds[EVIDENCE_PHYSICAL_MEMORY].level;
    if (logical.replay.devices.count > 0) {
        describe_replay(&logical, request);
        result.logical = memory_copy(&logical, 1, sizeof logical);
    }
    if (physical.devices.count > 0) {
        result.physical = memory_copy(&physical, 1, sizeof physical);
    }
    enum memory_rows rows = request_choice(request, "group");
    result.owners_note =
        owners_explain_absence(answer->trace, rows == ROW_PER_MODULE || rows == ROW_PER_INSTANCE,
                               rows == ROW_PER_FUNCTION);
    answer->type = &memory_answer_types[rows];
    answer->main_table = result.rows = rows >= ROW_PER_MODULE
                                           ? list_owners(&logical.replay, request, &result.uses)
                                           : list_rows(&logical.replay, request);
    answer_keep(answer, &result);
    return !device || result.logical || result.physical ||
           error_set(
               error,
               "no device with memory has \"%s\" in its name; leave out --device to list them.",
               device);
}

static const struct option_type memory_options[] = {
    FORMAT_OPTION(TABLE_FORMATS),
    LIMIT_OPTIONS(20),
    SORT_OPTION([BLOCKS_BY_BYTES] = "bytes", [BLOCKS_BY_LIFETIME] = "lifetime",
                [BLOCKS_BY_START] = "start"),
    GROUP_OPTION([ROW_PER_ALLOCATION] = "allocation", [ROW_PER_SPAN] = "span",
                 [ROW_PER_CATEGORY] = "category", [ROW_PER_MOMENT] = "time",
                 [ROW_PER_MODULE] = "module", [ROW_PER_INSTANCE] = "instance",
                 [ROW_PER_FUNCTION] = "function"),
    RANGE_OPTIONS,
    STEP_OPTION,
    MATCH_OPTIONS,
    VALUED_OPTION("device", TAKES_TEXT, "TEXT", "only devices whose name contains the text"),
    {0},
};

const struct question memory_question = {
    .usage =
        {
            .name = "memory",
            .purpose = "peaks, and what was live",
            .description =
                "Replays the allocations of each device: its peak, what was live then and which "
                "span, module or function allocated it, what was never freed, and lifetimes. "
                "It says if memory ran out, is fragmented or grows with each step. Samples of "
                "physical memory are shown apart, and a tensor's shape never counts as an "
                "allocation.",
            .options = memory_options,
        },
    .schema = "weft.memory/1",
    .type = &memory_answer_types[ROW_PER_ALLOCATION],
    .other_types =
        (const struct table_type *const[]){
            &memory_answer_types[ROW_PER_SPAN], &memory_answer_types[ROW_PER_CATEGORY],
            &memory_answer_types[ROW_PER_MOMENT], &memory_answer_types[ROW_PER_MODULE],
            &memory_answer_types[ROW_PER_INSTANCE], &memory_answer_types[ROW_PER_FUNCTION], NULL},
    .arguments = {.keeps_operators = true},
    .answer = answer_memory,
    .write_text = memory_write_text,
    .page_sections = memory_page_sections,
};
