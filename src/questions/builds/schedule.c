#include "questions/builds/schedule.h"

#include <math.h>

#include "base/sort.h"
#include "questions/common/sums.h"

#define NARROW_DIVISOR 4

// Of the width. Some jobs are always between one compiler and the next.
#define LEAST_FULL_SHARE 0.75

struct job_edge {
    int64_t time_ns;
    uint32_t job;
    int change; // in the number of jobs that run
};

typedef ARRAY(struct job_edge) job_edges;

ORDER_BY(job_starts_earlier, build_job, RISING(time.start_ns))

ORDER_BY(edge_precedes, job_edge, RISING(time_ns) RISING(change))

static job_edges list_edges(const build_jobs *jobs) {
    job_edges edges = {0};
    for (uint32_t job = 0; job < jobs->count; job++) {
        struct interval time = jobs->items[job].time;
        if (time.end_ns > time.start_ns) {
            array_push(edges, (struct job_edge){time.start_ns, job, 1});
            array_push(edges, (struct job_edge){time.end_ns, job, -1});
        }
    }
    array_sort(edges, edge_precedes);
    return edges;
}

static void measure_width(struct schedule *schedule, const job_edges *edges) {
    int64_t running = 0;
    ARRAY_EACH (const struct job_edge, edge, *edges) {
        running += edge->change;
        schedule->width = larger(schedule->width, running);
        if (edge->change > 0) {
            schedule->jobs.items[edge->job].running = running;
        }
    }
    schedule->narrow_width = larger(schedule->width / NARROW_DIVISOR, 1);
}

static void measure_narrow_time(struct schedule *schedule, const job_edges *edges) {
    int64_t running = 0, compiling = 0, before_ns = schedule->time.start_ns;
    int64_t share_ns = 0; // of a job that had run from the start
    schedule->idle_ns = schedule->elapsed_ns;
    ARRAY_EACH (const struct job_edge, edge, *edges) {
        int64_t length_ns = edge->time_ns - before_ns;
        schedule->idle_ns -= running > 0 ? length_ns : 0;
        if (length_ns > 0 && running > 0 && running <= schedule->narrow_width) {
            int64_t gain_ns = length_ns - length_ns / schedule->width * running;
            schedule->narrow_ns += length_ns;
            schedule->narrow_work_ns =
                add_saturating(schedule->narrow_work_ns,
                               (int64_t)fmin((double)length_ns * (double)running, LATEST_TIME_NS));
            schedule->spread_gain_ns += gain_ns;
            schedule->compile_gain_ns += compiling == running ? gain_ns : 0;
            share_ns += length_ns / running;
        }
        struct build_job *job = &schedule->jobs.items[edge->job];
        job->narrow_ns -= edge->change * share_ns;
        running += edge->change;
        compiling += job->compiles ? edge->change : 0;
        before_ns = edge->time_ns;
    }
}

const struct schedule *schedule_create(build_jobs jobs, struct interval time) {
    struct schedule schedule = {.jobs = jobs, .width = 1};
    array_sort(schedule.jobs, job_starts_earlier);
    ARRAY_EACH (const struct build_job, job, jobs) {
        time = (struct interval){smaller(time.start_ns, job->time.start_ns),
                                 larger(time.end_ns, job->time.end_ns)};
        accumulate(&schedule.work_ns, job->time.end_ns - job->time.start_ns);
    }
    schedule.time = time;
    schedule.elapsed_ns = time.end_ns - time.start_ns;
    job_edges edges = list_edges(&jobs);
    measure_width(&schedule, &edges);
    measure_narrow_time(&schedule, &edges);
    array_free(edges);
    return memory_copy(&schedule, 1, sizeof schedule);
}

// A job that filled the build's width had waited for a free place, and takes the first again. Any
// other had waited for its inputs, which may be all that ended before it. Both keep the pause that
// came before them, and their order.
static int64_t find_end(const struct schedule *units, const int64_t *saved_ns) {
    job_edges edges = list_edges(&units->jobs);
    int64_t *ends_ns = memory_allocate(units->jobs.count, sizeof *ends_ns);
    int64_t *free_ns = memory_allocate((size_t)units->width, sizeof *free_ns);
    int64_t last_end_ns = 0, inputs_ns = 0, start_ns = 0;
    ARRAY_EACH (const struct job_edge, edge, edges) {
        const struct build_job *job = &units->jobs.items[edge->job];
        if (edge->change < 0) {
            last_end_ns = edge->time_ns;
            inputs_ns = larger(inputs_ns, ends_ns[edge->job]);
            continue;
        }
        int64_t *place_ns = free_ns;
        for (int64_t *other_ns = free_ns; other_ns < free_ns + units->width; other_ns++) {
            place_ns = *other_ns < *place_ns ? other_ns : place_ns;
        }
        bool was_queued = share_of(job->running, units->width) >= LEAST_FULL_SHARE;
        int64_t ready_ns = was_queued ? *place_ns : larger(*place_ns, inputs_ns);
        start_ns = larger(start_ns, add_saturating(ready_ns, edge->time_ns - last_end_ns));
        int64_t length_ns =
            job->time.end_ns - job->time.start_ns - (saved_ns ? saved_ns[job->process] : 0);
        *place_ns = ends_ns[edge->job] = add_saturating(start_ns, larger(length_ns, 0));
    }
    array_free(edges);
    memory_free(ends_ns);
    memory_free(free_ns);
    return inputs_ns;
}

int64_t schedule_replay(const struct schedule *units, const int64_t *saved_ns) {
    return larger(find_end(units, NULL) - find_end(units, saved_ns), 0);
}
