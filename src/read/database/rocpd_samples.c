// The events of a rocpd database that have one time: marks, and the readings of sensors.
#include "read/database/rocpd.h"

struct track_row {
    struct cell process, thread, name;
};

struct sensor {
    uint32_t process;
    string_id name;
};

struct sample_reader {
    struct rocpd *rocpd;
    struct map track_ids, sensor_ids, sampled_events; // each leads into one of the arrays
    struct map read_events;                           // the set of those that had a value
    ARRAY(struct track_row) tracks;
    ARRAY(struct sensor) sensors;
    ARRAY(int64_t) times_ns;
};

// Text does not outlast its row.
static struct cell kept_id(struct cell cell) {
    return cell.type == CELL_INTEGER ? cell : (struct cell){0};
}

static void add_track(void *context, const struct cell *row) {
    struct sample_reader *reader = context;
    *map_at(&reader->track_ids, (uint64_t)cell_integer(row[0]), 0) = (uint32_t)reader->tracks.count;
    array_push(reader->tracks, (struct track_row){.process = kept_id(row[1]),
                                                  .thread = kept_id(row[2]),
                                                  .name = kept_id(row[3])});
}

static void add_sensor(void *context, const struct cell *row) {
    struct sample_reader *reader = context;
    struct gpu_importer *importer = reader->rocpd->importer;
    struct rocpd_owner owner = rocpd_process(reader->rocpd, row[1]);
    int64_t device = rocpd_gpu(reader->rocpd, row[2]);
    *map_at(&reader->sensor_ids, (uint64_t)cell_integer(row[0]), 0) =
        (uint32_t)reader->sensors.count;
    array_push(reader->sensors,
               (struct sensor){device == UNKNOWN ? owner.process
                                                 : gpu_device(importer, owner.machine, device),
                               gpu_string(importer, cell_text(row[3]))});
}

static void add_mark(struct sample_reader *reader, struct cell track_id, struct rocpd_event event,
                     int64_t time_ns) {
    struct rocpd *rocpd = reader->rocpd;
    uint32_t index = map_get(&reader->track_ids, (uint64_t)cell_integer(track_id), 0);
    if (index == NO_INDEX) {
        gpu_report(rocpd->importer, ISSUE_DANGLING_REFERENCE);
        return;
    }
    struct track_row track = reader->tracks.items[index];
    struct text name = event.message != EMPTY_STRING ? strings_text(&rocpd->texts, event.message)
                                                     : tables_string(rocpd->tables, track.name);
    gpu_add_instant(rocpd->importer, rocpd_thread(rocpd, track.process, track.thread).track,
                    gpu_range_label(rocpd->importer, name), time_ns);
}

static void read_sample(void *context, const struct cell *row) {
    struct sample_reader *reader = context;
    struct rocpd *rocpd = reader->rocpd;
    int64_t time_ns = cell_integer(row[1]);
    if (!gpu_check_time(rocpd->importer, time_ns)) {
        return;
    }
    struct rocpd_event event = rocpd_event(rocpd, row[2]);
    if (rocpd->categories.items[event.category].kind == SPAN_ANNOTATION) {
        add_mark(reader, row[0], event, time_ns);
    } else {
        *map_at(&reader->sampled_events, (uint64_t)event.id, 0) = (uint32_t)reader->times_ns.count;
        array_push(reader->times_ns, time_ns);
    }
}

// A value without a sample is a hardware counter of one dispatch.
static void read_value(void *context, const struct cell *row) {
    struct sample_reader *reader = context;
    struct gpu_importer *importer = reader->rocpd->importer;
    uint32_t sample = map_get(&reader->sampled_events, (uint64_t)cell_integer(row[0]), 0);
    uint32_t index = map_get(&reader->sensor_ids, (uint64_t)cell_integer(row[1]), 0);
    if (sample == NO_INDEX || index == NO_INDEX) {
        gpu_report(importer,
                   sample == NO_INDEX ? ISSUE_UNUSED_EVENT_KIND : ISSUE_DANGLING_REFERENCE);
        return;
    }
    *map_at(&reader->read_events, sample, 0) = 0;
    double value = row[2].type == CELL_REAL      ? row[2].real
                   : row[2].type == CELL_INTEGER ? (double)row[2].integer
                                                 : (double)NAN;
    if (!isfinite(value)) {
        gpu_report(importer, ISSUE_UNUSED_VALUE);
        return;
    }
    struct sensor sensor = reader->sensors.items[index];
    builder_add_sample(importer->builder,
                       builder_counter(importer->builder, sensor.process, sensor.name, UNIT_NUMBER),
                       (struct sample){reader->times_ns.items[sample], value});
}

void rocpd_read_samples(struct rocpd *reader) {
    static const char *const tracks[] = {"id", "pid", "tid", "name_id"};
    static const char *const sensors[] = {"id", "pid", "agent_id", "name"};
    static const char *const samples[] = {"track_id", "timestamp", "event_id"};
    static const char *const values[] = {"event_id", "pmc_id", "value"};
    struct sample_reader state = {reader};
    ROCPD_SCAN(reader, "track", tracks, add_track, &state);
    ROCPD_SCAN(reader, "info_pmc", sensors, add_sensor, &state);
    ROCPD_SCAN(reader, "sample", samples, read_sample, &state);
    ROCPD_SCAN(reader, "pmc_event", values, read_value, &state);
    // Samples that have no value are of call stacks and the like.
    builder_report(reader->importer->builder, ISSUE_UNUSED_EVENT_KIND,
                   (int64_t)(state.sampled_events.count - state.read_events.count), UNKNOWN);
    map_free(&state.sampled_events);
    map_free(&state.read_events);
    array_free(state.times_ns);
}
