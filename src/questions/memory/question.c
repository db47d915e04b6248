#include "questions/memory/tables.h"

#include "questions/common/health_report.h"
#include "questions/legacy.h"

static void write_answer(const struct job *job, const struct memory_answer *answer) {
    if (job->format == FORMAT_TEXT) {
        memory_write_text(&job->terminal, answer);
        result_write_health(job);
    } else if (job->format == FORMAT_CSV) {
        struct memory_table rows = memory_table_of_rows(answer);
        table_write_csv(&rows.table, &job->terminal);
        memory_free(rows.rows);
    } else {
        struct json_writer json = result_json(job);
        health_open_json(&json, "weft.memory/1", job->selection->trace);
        memory_write_json(&json, answer);
        json_close_object(&json);
    }
}

static void run(const struct job *job) {
    const struct request *request = job->request;
    const char *device = request_text(request, "device");
    struct memory_replay logical = memory_replay_compute(job->selection, device);
    struct physical physical = physical_compute(job->selection, device);
    struct coverage coverage = coverage_compute(job->selection->trace);
    if (device && logical.devices.count + physical.devices.count == 0) {
        error_set(job->error,
                  "no device with memory has \"%s\" in its name; leave out --device to list them.",
                  device);
    } else {
        write_answer(job, &(struct memory_answer){
                              &logical, &physical, &coverage,
                              (enum memory_rows)request_choice(request, "group"),
                              (enum block_order)request_choice(request, "sort"), request->limit});
    }
    memory_replay_free(&logical);
    physical_free(&physical);
}

static const struct option_type memory_options[] = {
    FORMAT_OPTION(TABLE_FORMATS),
    LIMIT_OPTIONS(20),
    SORT_OPTION("bytes", "lifetime", "start"),
    GROUP_OPTION("allocation", "span", "category", "time"),
    RANGE_OPTIONS,
    STEP_OPTION,
    MATCH_OPTIONS,
    VALUED_OPTION("device", TAKES_TEXT, "TEXT", "only devices whose name contains the text"),
    {0},
};

LEGACY_WRITE(run)

const struct question memory_question = {
    .usage =
        {
            .name = "memory",
            .purpose = "peaks, and what was live",
            .description =
                "Replays the allocations of each device: its peak, what was live then and which "
                "span allocated it, what was never freed, and lifetimes. Samples of physical "
                "memory are shown apart, and a tensor's shape never counts as an allocation.",
            .options = memory_options,
        },
    .schema = "weft.memory/1",
    .answer = legacy_answer,
    .write = legacy_write,
};
