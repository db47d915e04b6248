// The tables of a critical path.
#include "questions/path/path.h"

const char *const path_part_names[PATH_PART_COUNT] = {[PATH_HOST] = "host",
                                                      [PATH_KERNEL] = "kernel",
                                                      [PATH_COMMUNICATION] = "communication",
                                                      [PATH_WAITING] = "waiting"};

#define AS_PART AS_CHOICE(path_part_names)
#define PART_COLUMN(key, part, heading, meaning)                                                   \
    NAMED_COLUMN(key, path_step, part_ns[part], meaning, AS_DURATION, HEADED(heading, 0))

static const struct column step_columns[] = {
    NAMED_COLUMN("step", path_step, number, "null for a whole trace or a build", AS_NUMBER, OR_NULL,
                 HEADED("step", 0)),
    COLUMN_OF(path_step, start_ns, "on the first rank to begin it", AS_TIME, HEADED("at", 1)),
    COLUMN_OF(path_step, length_ns, "the sum of its four parts", AS_DURATION, HEADED("length", 0)),
    COLUMN_OF(path_step, host_length_ns, "until the last host left it", AS_DURATION, OR_NULL),
    PART_COLUMN("host_ns", PATH_HOST, "host", "of the path, on a thread"),
    PART_COLUMN("kernel_ns", PATH_KERNEL, "kernel", "in a device's work other than communication"),
    PART_COLUMN("comm_ns", PATH_COMMUNICATION, "communication", "in collectives and messages"),
    PART_COLUMN("wait_ns", PATH_WAITING, "waiting", "in latencies, and in what was not recorded"),
};

const struct table_type path_step_type =
    TABLE_TYPE(path_step, "path_step", step_columns, "a step on all its ranks");

static const struct column row_columns[] = {
    COLUMN_OF(path_row, name, "of spans, or a cause in brackets", AS_TEXT,
              HEADED("on the path", 0)),
    COLUMN_OF(path_row, part, "what kind of time it is", AS_PART, HEADED("part", 0)),
    COLUMN_OF(path_row, time_ns, "on the path", AS_DURATION, HEADED("time", 0)),
    COLUMN_OF(path_row, share, "of the path", AS_SHARE, HEADED("share", 0)),
    COLUMN_OF(path_row, segment_count, "that make it up", AS_COUNT, HEADED("segments", 1)),
};

const struct table_type path_row_type =
    TABLE_TYPE(path_row, "path_row", row_columns, "the path's time in one name and part");

// A path can have millions of segments, so these three columns are not stored with each.
struct segment_context {
    const struct trace *trace;
    struct buffer *track_names; // by track, for those on the path
};

static struct cell name_of_segment(const struct table *segments, size_t row) {
    const struct segment_context *context = segments->context;
    return cell_of_text(path_segment_name(context->trace, table_row(segments, row)));
}

static struct cell rank_of_segment(const struct table *segments, size_t row) {
    const struct trace *trace = ((const struct segment_context *)segments->context)->trace;
    const struct path_segment *segment = table_row(segments, row);
    return cell_of_figure(
        trace->sources.items[trace_track_process(trace, segment->track)->source].rank);
}

static struct cell track_of_segment(const struct table *segments, size_t row) {
    const struct segment_context *context = segments->context;
    const struct path_segment *segment = table_row(segments, row);
    return cell_of_text(buffer_text(&context->track_names[segment->track]));
}

static const struct column segment_columns[] = {
    COLUMN_OF(path_segment, start_ns, "where the one before ends", AS_TIME),
    COLUMN_OF(path_segment, duration_ns, "on the path", AS_DURATION),
    COLUMN_OF(path_segment, part, "what kind of time it is", AS_PART),
    COMPUTED_COLUMN("name", name_of_segment, "of the innermost span, or a cause", AS_TEXT),
    COMPUTED_COLUMN("rank", rank_of_segment, "if its trace records one", AS_NUMBER, OR_NULL),
    COMPUTED_COLUMN("track", track_of_segment, "the thread or stream", AS_TEXT),
};

static const struct table_type segment_type =
    TABLE_TYPE(path_segment, "path_segment", segment_columns, "a stretch of the path in one span");

static const struct column path_columns[] = {
    COLUMNS_OF(followed_path, step, AS_RECORD(path_step_type)),
    COLUMN_OF(followed_path, caveats, "what the path may have missed; may be empty", AS_TEXT),
    COLUMN_OF(followed_path, rows, "longest first", AS_TABLE(path_row_type)),
    OMITTED_ROWS_COLUMN(followed_path, rows),
    COLUMN_OF(followed_path, steps, "all of them, unless one was chosen", AS_TABLE(path_step_type)),
    NAMED_COLUMN("segments", followed_path, described_segments, "in order of time",
                 AS_TABLE(segment_type)),
};

const struct table_type path_type =
    TABLE_TYPE(followed_path, "path", path_columns, "the critical path of one step");

struct table path_table_of_segments(const struct trace *trace, const path_segments *segments) {
    struct segment_context context = {
        .trace = trace, .track_names = memory_allocate(trace->tracks.count, sizeof(struct buffer))};
    for (size_t index = 0; index < segments->count; index++) {
        uint32_t track = segments->items[index].track;
        if (context.track_names[track].length == 0) {
            trace_describe_track(trace, track, &context.track_names[track]);
        }
    }
    struct table table = table_of_array(segment_type, *segments);
    table.context = memory_copy(&context, 1, sizeof context);
    return table;
}
