#include "cli/result.h"
#include "write/evidence/sections.h"
#include "write/evidence/values.h"
#include "write/health.h"

struct fact_row {
    int64_t source;
    struct text key, value;
};

typedef ARRAY(struct fact_row) fact_rows;

static const struct column fact_columns[] = {
    COLUMN(struct fact_row, source, "source", NULL, COLUMN_NUMBER, 0),
    COLUMN(struct fact_row, key, "key", "key", COLUMN_TEXT, 0),
    COLUMN(struct fact_row, value, "value", "value", COLUMN_TEXT, 0),
};

static fact_rows list_facts(const struct trace *trace) {
    fact_rows rows = {0};
    for (size_t index = 0; index < trace->evidence.facts.count; index++) {
        const struct fact *fact = &trace->evidence.facts.items[index];
        array_push(rows, (struct fact_row){fact->source, trace_text(trace, fact->key),
                                           trace_text(trace, fact->value)});
    }
    return rows;
}

// It says how many secrets a report would withhold.
static bool prepare(struct request *request, struct error *error) {
    (void)error;
    request->reading.arguments.keeps_secrets = true;
    return true;
}

static void run(const struct job *job) {
    const struct trace *trace = job->selection->trace;
    struct coverage coverage = coverage_compute(trace);
    fact_rows facts = list_facts(trace);
    struct range_matches matches = nsight_match_ranges(trace);
    struct table ranges = nsight_table_of_matches(&matches);
    if (job->format == FORMAT_TEXT) {
        health_write_text(&job->terminal, trace, &coverage);
        section_write_table(&job->terminal, "NVTX ranges, matched to spans by name", ranges, 0);
        section_write_table(&job->terminal, "Identity", TABLE_OF(fact_columns, facts), 0);
    } else if (job->format == FORMAT_CSV) {
        health_write_csv(job->terminal.out, trace, &coverage, job->is_shown);
    } else {
        struct json_writer json = result_json(job);
        health_open_json(&json, "weft.check/1", trace);
        health_write_coverage_json(&json, &coverage);
        table_write_json(&ranges, &json, "nvtx_ranges");
        table_write_json(&TABLE_OF(fact_columns, facts), &json, "identity");
        json_close_object(&json);
    }
    array_free(matches.rows);
    array_free(facts);
}

const struct command check_command = {
    .name = "check",
    .purpose = "health and coverage",
    .description = "Lists what was lost, repaired or passed over in the trace, and which kinds of "
                   "evidence it holds, each with what to do about it.",
    .options = COMMON_OPTIONS | OPTION_BIT(OPTION_FORMAT),
    .choices = {[OPTION_FORMAT] = CHOICES(TABLE_FORMATS)},
    .prepare = prepare,
    .run = run,
};
