#include "analyse/path/finder.h"

// Up to these, the plain search costs less than an index would.
enum {
    MOST_PLAIN_LEVELS = 256,
    MOST_PLAIN_LAUNCHERS = 32,
};

static void add_launcher(struct path_finder *finder, uint32_t track) {
    if (!finder->is_launcher[track]) {
        finder->is_launcher[track] = true;
        array_push(finder->launchers_of_process[finder->trace->tracks.items[track].process], track);
    }
}

static void index_arrivals(struct path_finder *finder, const struct ranks *ranks) {
    for (size_t index = 0; index < ranks->rows.count; index++) {
        const struct rank_row *row = &ranks->rows.items[index];
        for (uint32_t call = 0; call < row->own->call_count; call++) {
            uint32_t collective = row->collective_of_call[call];
            if (collective != NO_INDEX) {
                *map_at(&finder->last_arrival, rank_call(row, call)->span, 0) =
                    ranks->collectives.items[collective].last_span;
                if (row->own->has_host_calls) {
                    add_launcher(finder,
                                 trace_span_track(finder->trace, rank_call(row, call)->span));
                }
            }
        }
    }
}

static void add_shortcuts(struct path_finder *finder) {
    const struct trace *trace = finder->trace;
    if (trace_count_levels(trace) > MOST_PLAIN_LEVELS) {
        path_finder_index_ancestors(finder);
    }
    finder->crowd_of_process = memory_allocate(trace->processes.count, sizeof(struct crowd *));
    for (uint32_t process = 0; process < trace->processes.count; process++) {
        if (finder->launchers_of_process[process].count > MOST_PLAIN_LAUNCHERS) {
            path_finder_index_crowd(finder, process);
        }
    }
}

struct path_finder *path_finder_create(const struct trace *trace, const struct ranks *ranks,
                                       struct gpu_filter filter) {
    struct path_finder *finder = memory_allocate(1, sizeof *finder);
    finder->trace = trace;
    finder->everything = selection_of_everything(trace);
    finder->scope = gpu_scope_create(&finder->everything, filter);
    finder->waits = waits_create(&finder->scope);
    finder->launchers_of_process = memory_allocate(trace->processes.count, sizeof(index_array));
    finder->is_launcher = memory_allocate(trace->tracks.count, sizeof(bool));
    for (uint32_t track = 0; track < trace->tracks.count; track++) {
        if (finder->waits.is_launcher[track]) {
            add_launcher(finder, track);
        }
    }
    for (size_t index = 0; index < trace->steps.count; index++) {
        add_launcher(finder, trace_span_track(trace, trace->steps.items[index].span));
    }
    if (ranks) {
        index_arrivals(finder, ranks);
    }
    path_finder_index_build(finder);
    add_shortcuts(finder);
    return finder;
}

void path_finder_free(struct path_finder *finder) {
    for (size_t process = 0; process < finder->trace->processes.count; process++) {
        array_free(finder->launchers_of_process[process]);
    }
    path_finder_free_shortcuts(finder);
    waits_free(&finder->waits);
    array_free(finder->chain);
    memory_free(finder->launchers_of_process);
    memory_free(finder->is_launcher);
    map_free(&finder->last_arrival);
    gpu_scope_free(&finder->scope);
    selection_free(&finder->everything);
    memory_free(finder);
}
