// The JSON at the start of a report, from which the page draws the Overview and its tabs before any
// block has been read: the answer to `summary`, and what this report has and lacks.
#include "questions/common/health_report.h"
#include "report/payload.h"
#include "report/readable_names.h"

struct omissions {
    int64_t events, samples, arrows;
    int64_t cell_ns, spared_start_ns, spared_end_ns;
};

static const struct column omissions_columns[] = {
    COLUMN_OF(omissions, events, "spans and instants", AS_COUNT),
    COLUMN_OF(omissions, samples, "of counters", AS_COUNT),
    COLUMN_OF(omissions, arrows, "launches and flows", AS_COUNT),
    COLUMN_OF(omissions, cell_ns, "below which the timeline is coarse", AS_DURATION),
    COLUMN_OF(omissions, spared_start_ns, "of the range that keeps its detail", AS_TIME, OR_NULL),
    COLUMN_OF(omissions, spared_end_ns, "of that range", AS_TIME, OR_NULL),
};

static const struct table_type omissions_type =
    TABLE_TYPE(omissions, "omissions", omissions_columns, "what the timeline leaves out");

static const struct column serving_columns[] = {
    COLUMN_OF(serving, edition, "which reading of the trace it is, from 1", AS_NUMBER),
    COLUMN_OF(serving, is_following, "later editions will come", AS_FLAG),
};

static const struct table_type serving_type =
    TABLE_TYPE(serving, "serving", serving_columns, "the state of weft serve");

static const struct column readable_name_columns[] = {
    COLUMN_OF(readable_name, key, "a hash of the whole name", AS_WORD),
    COLUMN_OF(readable_name, shown, "what stands for it", AS_TEXT),
};

static const struct table_type readable_name_type = {
    .name = "readable_name",
    .meaning = "a name that is shown shorter than it is",
    .columns = readable_name_columns,
    .column_count = COUNT_OF(readable_name_columns),
    .row_size = sizeof(struct readable_name),
    .is_mapping = true,
};

struct report_contents {
    readable_name_array readable_names;
    bool has_graph, has_launch_tree;
    const struct omissions *omitted;
    int64_t unlisted_dispatches;
    const struct serving *server;
};

static const struct column contents_columns[] = {
    COLUMN_OF(report_contents, has_graph, "there is an execution graph", AS_FLAG),
    COLUMN_OF(report_contents, readable_names, "by their keys", AS_ARRAY(readable_name_type)),
    COLUMN_OF(report_contents, has_launch_tree, "GPU work has stacks that launched it", AS_FLAG),
    COLUMN_OF(report_contents, omitted, "to make the file fit", AS_POINTER(omissions_type),
              OR_NULL),
    COLUMN_OF(report_contents, unlisted_dispatches, "of a thread trace with no listing at all",
              AS_COUNT, OR_ABSENT),
    COLUMN_OF(report_contents, server, "unless it is a file", AS_POINTER(serving_type), OR_ABSENT),
};

const struct table_type report_contents_type =
    TABLE_TYPE(report_contents, "report_contents", contents_columns, "what a report has and lacks");

static void write_contents(struct json_writer *json, const struct payload *payload,
                           const struct serving *server) {
    struct detail detail = payload->detail;
    bool has_spared = detail.spared.start_ns <= detail.spared.end_ns;
    struct omissions omitted = {.events =
                                    trace_item_count(payload->trace) - payload->layout->event_count,
                                .samples = payload->omitted_samples,
                                .arrows = payload->omitted_links,
                                .cell_ns = (int64_t)1 << larger(detail.shift, 0),
                                .spared_start_ns = has_spared ? detail.spared.start_ns : UNKNOWN,
                                .spared_end_ns = has_spared ? detail.spared.end_ns : UNKNOWN};
    const struct wave_tables *waves = &payload->trace->waves;
    struct report_contents contents = {
        .has_graph = payload_has_graph(payload),
        .readable_names = report_list_readable_names(payload->figures),
        .has_launch_tree = payload->figures->launch_tree.nodes.count > 0,
        .omitted = detail.shift == FULL_DETAIL ? NULL : &omitted,
        .unlisted_dispatches = (int64_t)waves->dispatches.count,
        .server = server};
    struct table table = table_create(&report_contents_type, &contents, 1);
    if (waves->dispatches.count == 0 || waves->lines.count > 0) {
        table_drop_column(&table, "unlisted_dispatches");
    }
    table_write_json_members(&table, json, 0);
}

void payload_write_overview(const struct payload *payload, const struct serving *server,
                            struct buffer *out) {
    struct json_writer json = {.out = out};
    struct table summary = table_create(&summary_type, &payload->figures->summary, 1);
    summary.strings = &payload->trace->strings;
    health_open_json(&json, SUMMARY_SCHEMA, payload->trace);
    table_write_json_members(&summary, &json, 0);
    ARRAY_EACH (const struct offer, offer, payload->offers) {
        if (offer->section->may_be_absent) {
            json_write_boolean(&json, text_printf("has_%s", offer->section->name).bytes,
                               offer->is_written);
        }
    }
    write_contents(&json, payload, server);
    json_close_object(&json);
}
