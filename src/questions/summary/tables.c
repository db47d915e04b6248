#include "questions/summary/tables.h"

#include "questions/common/health_report.h"
#include "questions/gpu/tables.h"
#include "questions/summary/build_tables.h"

static const struct column row_columns[] = {
    COLUMN(struct top_row, name, "name", NULL, COLUMN_TEXT, 0),
    COLUMN(struct top_row, side, "side", NULL, COLUMN_SIDE, 0),
    COLUMN(struct top_row, count, "count", NULL, COLUMN_COUNT, 0),
    COLUMN(struct top_row, self_ns, "self_ns", NULL, COLUMN_DURATION, 0),
    COLUMN(struct top_row, total_ns, "total_ns", NULL, COLUMN_DURATION, 0),
    COLUMN(struct top_row, outer_ns, "outer_ns", NULL, COLUMN_DURATION, 0),
    COLUMN(struct top_row, self_share, "self_share", NULL, COLUMN_SHARE, 0),
};

static top_rows take_both_sides(const struct summary *summary, size_t rows_per_side) {
    top_rows rows = {0};
    summary_take_rows(summary, SIDE_HOST, rows_per_side, &rows);
    summary_take_rows(summary, SIDE_DEVICE, rows_per_side, &rows);
    return rows;
}

static void write_counts(struct json_writer *json, const struct summary *summary) {
    const struct trace *trace = summary->trace;
    json_write_integer(json, "bytes", summary->bytes);
    json_write_string(json, "unit", trace->counts_instructions ? "instructions" : "ns");
    json_write_integer(json, "duration_ns", trace->duration_ns);
    json_write_integer(json, "span_count", trace->spans.count);
    json_write_integer(json, "instant_count", (int64_t)trace->instants.count);
    json_write_integer(json, "counter_count", (int64_t)trace->counters.count);
    json_write_integer(json, "flow_count", (int64_t)trace->flows.count);
    json_write_integer(json, "gpu_context_count", (int64_t)trace->gpu.contexts.count);
    json_write_integer(json, "wave_count", (int64_t)trace->waves.wave_count);
    json_write_integer(json, "listing_line_count", (int64_t)trace->waves.line_count);
    json_write_integer(json, "frame_count", summary->frame_count);
    json_write_integer(json, "process_count", (int64_t)trace->processes.count);
    json_write_integer(json, "track_count", (int64_t)trace->tracks.count);
    json_write_integer(json, "step_count", summary->step_count);
    json_write_integer(json, "median_step_ns", summary->median_step_ns);
}

static void write_sources(struct json_writer *json, const struct trace *trace) {
    json_open_array(json, "sources");
    for (size_t index = 0; index < trace->sources.count; index++) {
        const struct source *source = &trace->sources.items[index];
        json_open_object(json, NULL);
        json_write_text(json, "path", trace_text(trace, source->path));
        json_write_string(json, "format", source->format);
        json_write_integer(json, "bytes", source->bytes);
        json_write_integer(json, "rank", source->rank);
        json_write_integer(json, "world_size", source->world_size);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_facts(struct json_writer *json, const struct trace *trace) {
    json_open_array(json, "identity");
    for (size_t index = 0; index < trace->measurements.facts.count; index++) {
        const struct fact *fact = &trace->measurements.facts.items[index];
        json_open_object(json, NULL);
        json_write_integer(json, "source", fact->source);
        json_write_text(json, "key", trace_text(trace, fact->key));
        json_write_text(json, "value", trace_text(trace, fact->value));
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_finding(struct json_writer *json, const struct finding *finding) {
    json_open_object(json, NULL);
    json_write_string(json, "code", finding->code);
    json_write_string(json, "level", level_name(finding->level));
    json_write_text(json, "message", finding->message);
    json_write_text(json, "command", finding->command);
    if (finding->row) {
        json_write_text(json, "name", finding->row->name);
    } else {
        json_write_string(json, "name", NULL);
    }
    json_write_string(json, "side", finding->row ? side_name(finding->row->side) : NULL);
    json_write_integer(json, "start_ns", finding->when.start_ns);
    json_write_integer(json, "end_ns", finding->when.end_ns);
    json_close_object(json);
}

void summary_open_json(struct json_writer *json, const struct summary *summary,
                       size_t rows_per_side) {
    health_open_json(json, "weft.summary/1", summary->trace);
    json_write_text(json, "title", summary->title);
    json_write_text(json, "format", summary->format);
    write_counts(json, summary);
    write_sources(json, summary->trace);
    write_facts(json, summary->trace);
    struct table devices = gpu_table_of_devices(&summary->gpu);
    table_write_json(&devices, json, "devices");
    top_rows rows = take_both_sides(summary, rows_per_side);
    table_write_json(&TABLE_OF(row_columns, rows), json, "rows");
    array_free(rows);
    build_write_json(json, &summary->build, rows_per_side);
    json_open_array(json, "findings");
    for (size_t index = 0; index < summary->findings.count; index++) {
        write_finding(json, &summary->findings.items[index]);
    }
    json_close_array(json);
    health_write_coverage_json(json, &summary->coverage);
}

void summary_write_csv(const struct terminal *terminal, const struct summary *summary,
                       size_t rows_per_side) {
    top_rows rows = take_both_sides(summary, rows_per_side);
    table_write_csv(&TABLE_OF(row_columns, rows), terminal);
    array_free(rows);
}
