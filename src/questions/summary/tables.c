// The keys of the summary, which the page's Overview reads too.
#include "questions/common/health_report.h"
#include "questions/summary/summary.h"

static const struct column source_columns[] = {
    COLUMN_OF(source, path, "as it was given or found", AS_STRING),
    COLUMN_OF(source, format, "found from its content", AS_WORD),
    COLUMN_OF(source, bytes, "after decompression", AS_BYTES),
    COLUMN_OF(source, rank, "in a distributed job", AS_NUMBER, OR_NULL),
    COLUMN_OF(source, world_size, "how many ranks that job has", AS_COUNT, OR_NULL),
};

static const struct table_type source_type =
    TABLE_TYPE(source, "summary_source", source_columns, "a file that was read");

static const struct column row_columns[] = {
    COLUMN_OF(top_row, name, "of the spans", AS_TEXT),
    COLUMN_OF(top_row, side, "where they ran", AS_SIDE),
    COLUMN_OF(top_row, count, "of spans", AS_COUNT),
    COLUMN_OF(top_row, self_ns, "outside their children", AS_DURATION),
    COLUMN_OF(top_row, total_ns, "the plain sum", AS_DURATION),
    COLUMN_OF(top_row, outer_ns, "the sum with recursion counted once", AS_DURATION),
    COLUMN_OF(top_row, self_share, "self time over all work on its side", AS_SHARE, OR_NULL),
};

const struct table_type summary_row_type =
    TABLE_TYPE(top_row, "summary_row", row_columns, "the spans of one name on one side");

static const char *const unit_names[] = {[false] = "ns", [true] = "instructions"};

#define COUNT(key, member, meaning)                                                                \
    NAMED_COLUMN(key, summary, member, meaning, AS_UNSIGNED, .unit = UNIT_ITEMS)

static const struct column summary_columns[] = {
    COLUMN_OF(summary, title, "the file's name, or that of the files' folder", AS_TEXT),
    NAMED_COLUMN("headline", summary, headline.sentence, "a sentence on what bounds the run",
                 AS_TEXT, OR_NULL),
    NAMED_COLUMN("bound", summary, headline.bound, "what sets its pace", AS_CHOICE(bound_names),
                 OR_NULL),
    COLUMN_OF(summary, format, "of the sources, or `several formats`", AS_WORD),
    COLUMN_OF(summary, bytes, "of all sources, after decompression", AS_BYTES),
    NAMED_COLUMN("unit", summary, trace.counts_instructions, "of times and durations",
                 AS_CHOICE(unit_names)),
    NAMED_COLUMN("duration_ns", summary, trace.duration_ns, "of the whole trace", AS_DURATION),
    COUNT("span_count", trace.spans.count, "in the whole trace, as are the next counts"),
    COUNT("instant_count", trace.instants.count, "events without a duration"),
    COUNT("counter_count", trace.counters.count, "counters and gauges"),
    COUNT("flow_count", trace.flows.count, "arrows between events"),
    COUNT("gpu_context_count", trace.gpu.contexts.count, "contexts that record GPU zones"),
    COUNT("wave_count", trace.waves.wave_count, "in a thread trace"),
    COUNT("listing_line_count", trace.waves.line_count, "lines of its disassembly"),
    COUNT("frame_count", frame_count, "of an interactive program"),
    COUNT("process_count", trace.processes.count, "processes and devices"),
    COUNT("track_count", trace.tracks.count, "threads, streams and lanes"),
    COUNT("step_count", steps.count, "of the source with the most"),
    NAMED_COLUMN("median_step_ns", summary, steps.median_ns, "over all sources", AS_DURATION,
                 OR_NULL),
    STAGE_ROWS_COLUMN(summary),
    NAMED_COLUMN("sources", summary, trace.sources, "in the order read", AS_ARRAY(source_type)),
    NAMED_COLUMN("identity", summary, trace.measurements.facts, "what the run says of itself",
                 AS_ARRAY(identity_type)),
    NAMED_COLUMN("devices", summary, gpu.devices, "as `weft gpu` gives them",
                 AS_ARRAY(device_time_type)),
    COLUMN_OF(summary, rows, "the most self time: the host's, then the device's",
              AS_TABLE(summary_row_type)),
    COLUMN_OF(summary, build, "for the traces of a build", AS_POINTER(build_type), OR_NULL),
    COLUMN_OF(summary, findings, "the most pressing first", AS_ARRAY(finding_type)),
    COLUMN_OF(summary, omitted_findings, "minor ones, which --all lists", AS_COUNT),
    COLUMNS_OF(summary, coverage, AS_RECORD(coverage_type)),
};

const struct table_type summary_type =
    TABLE_TYPE(summary, "summary", summary_columns, "what a trace is, and where its time went");
