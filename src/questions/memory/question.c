#include "questions/memory/tables.h"

#include "cli/result.h"
#include "questions/common/health_report.h"

static void write_answer(const struct job *job, const struct memory_answer *answer) {
    if (job->format == FORMAT_TEXT) {
        memory_write_text(&job->terminal, answer);
        result_write_health(job);
    } else if (job->format == FORMAT_CSV) {
        struct memory_table rows = memory_table_of_rows(answer);
        table_write_csv(&rows.table, job->terminal.out, job->is_shown);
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
    const char *device = request->values[OPTION_DEVICE];
    struct memory_replay logical = memory_replay_compute(job->selection, device);
    struct physical physical = physical_compute(job->selection, device);
    struct coverage coverage = coverage_compute(job->selection->trace);
    if (device && logical.devices.count + physical.devices.count == 0) {
        error_set(job->error,
                  "no device with memory has \"%s\" in its name; leave out --device to list them.",
                  device);
    } else {
        write_answer(job, &(struct memory_answer){&logical, &physical, &coverage,
                                                  (enum memory_rows)request->choices[OPTION_GROUP],
                                                  (enum block_order)request->choices[OPTION_SORT],
                                                  request->limit});
    }
    memory_replay_free(&logical);
    physical_free(&physical);
}

const struct command memory_command = {
    .name = "memory",
    .purpose = "peaks, and what was live",
    .description = "Replays the allocations of each device: its peak, what was live then and which "
                   "span allocated it, what was never freed, and lifetimes. Samples of physical "
                   "memory are shown apart, and a tensor's shape never counts as an allocation.",
    .options = COMMON_OPTIONS | ROW_OPTIONS | (FILTER_OPTIONS & ~OPTION_BIT(OPTION_THREAD)) |
               OPTION_BIT(OPTION_SORT) | OPTION_BIT(OPTION_GROUP) | OPTION_BIT(OPTION_DEVICE),
    .choices =
        {
            [OPTION_FORMAT] = CHOICES(TABLE_FORMATS),
            // In the order of enum memory_rows, and of enum block_order.
            [OPTION_GROUP] = CHOICES("allocation", "span", "category", "time"),
            [OPTION_SORT] = CHOICES("bytes", "lifetime", "start"),
        },
    .default_limit = 20,
    .run = run,
};
