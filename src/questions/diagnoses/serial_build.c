// A build that leaves most of its jobs unused for long, and what it waits for then.
#include "base/readable.h"
#include "base/sort.h"
#include "questions/diagnoses/compile_cost.h"
#include "questions/diagnoses/diagnoses.h"

// Of the build's time. Every build narrows at its end.
#define LEAST_SPREAD_GAIN 0.2

// With fewer, a build that runs one at a time may just be compiling a file and linking it.
#define FEWEST_SERIAL_JOBS 4

// One job with this much of the narrow time is the thing to mend.
#define LEAST_DOMINANT_SHARE 0.5

#define MOST_NAMED 3
#define LEAST_NAMED_SHARE 0.05 // of the narrow time
#define NAME_WIDTH 100

ORDER_BY(holds_up_longer, build_job, FALLING(narrow_ns))

static void say_jobs(struct finding_writer *writer, const build_jobs *jobs, int64_t narrow_ns) {
    size_t count = 1;
    while (count < jobs->count && count < MOST_NAMED &&
           share_of(jobs->items[count].narrow_ns, narrow_ns) >= LEAST_NAMED_SHARE) {
        count++;
    }
    buffer_append(&writer->message, TEXT(" It waits longest for "));
    for (size_t index = 0; index < count; index++) {
        const struct build_job *job = &jobs->items[index];
        buffer_append(&writer->message, text_of(text_list_joint(index, count)));
        readable_append(&writer->message, job->name, NAME_WIDTH);
        buffer_printf(&writer->message, " (%s)", units_duration(job->narrow_ns).text);
    }
    buffer_append(&writer->where, jobs->items[0].name);
    buffer_append_byte(&writer->message, '.');
}

// The machine's cores are not recorded, so nothing says what more jobs would gain.
static void say_one_at_a_time(struct finding_writer *writer) {
    buffer_printf(&writer->message, "In the whole build, no two of its %s %ss run together.",
                  units_count((int64_t)writer->build->schedule->jobs.count).text,
                  build_job_noun(writer->build));
    buffer_append(&writer->where, TEXT("the whole build"));
    buffer_append(&writer->advice,
                  TEXT("If the machine has cores to spare, give the build more jobs (-j). If it "
                       "had them, look for a pool or for dependencies that chain its steps."));
}

// Returns the gain. Compiling can be spread over more jobs; a link or a script may not be.
static int64_t say_narrow(struct finding_writer *writer, const build_jobs *jobs) {
    const struct schedule *schedule = writer->build->schedule;
    const char *noun = build_job_noun(writer->build);
    buffer_printf(&writer->message, "For %s the build runs ",
                  units_duration(schedule->narrow_ns).text);
    if (schedule_narrows_to_one(schedule)) {
        buffer_printf(&writer->message, "one %s at a time", noun);
    } else {
        buffer_printf(&writer->message, "only %.1f %ss at a time on average",
                      share_of(schedule->narrow_work_ns, schedule->narrow_ns), noun);
    }
    buffer_printf(&writer->message, ", though it has run %s at once.",
                  units_count(schedule->width).text);
    say_jobs(writer, jobs, schedule->narrow_ns);
    if (schedule->compile_gain_ns < schedule->spread_gain_ns / 2) {
        buffer_append(&writer->advice,
                      TEXT("Shorten those steps, as with a faster linker or less debug information "
                           "for a link, or let other work run beside them."));
        return UNKNOWN;
    }
    bool is_one = share_of(jobs->items[0].narrow_ns, schedule->narrow_ns) >= LEAST_DOMINANT_SHARE;
    buffer_append(
        &writer->advice,
        is_one ? TEXT("Split the one that it waits longest for into parts that compile side by "
                      "side, or have it start earlier.")
               : TEXT("Remove the dependencies that keep them apart, or split them into parts that "
                      "compile side by side."));
    return schedule->compile_gain_ns;
}

static bool is_serial(const struct schedule *schedule, const struct build_job *longest) {
    if (schedule->width > 1) {
        return share_of(schedule->spread_gain_ns, schedule->elapsed_ns) >= LEAST_SPREAD_GAIN;
    }
    // Units that lie far apart were compiled by hand, or in different builds.
    return schedule->jobs.count >= FEWEST_SERIAL_JOBS && schedule->idle_ns < schedule->narrow_ns &&
           share_of(longest->narrow_ns, schedule->narrow_ns) < 1 - LEAST_SPREAD_GAIN;
}

void diagnose_serial_build(struct finding_writer *writer) {
    const struct build *build = build_to_diagnose(writer);
    const struct schedule *schedule = build ? build->schedule : NULL;
    if (!schedule) {
        return;
    }
    build_jobs jobs = {0};
    ARRAY_EACH (const struct build_job, job, schedule->jobs) {
        array_push(jobs, *job);
    }
    array_sort(jobs, holds_up_longer);
    if (jobs.count == 0 || !is_serial(schedule, jobs.items)) {
        return;
    }
    int64_t gain_ns = UNKNOWN;
    if (schedule->width == 1) {
        say_one_at_a_time(writer);
    } else {
        gain_ns = say_narrow(writer, &jobs);
    }
    finding_add_figure(writer, "narrow_ns", cell_of_integer(schedule->narrow_ns));
    finding_add_figure(writer, "idle_ns", cell_of_integer(schedule->idle_ns));
    finding_add_figure(writer, "most_jobs", cell_of_integer(schedule->width));
    finding_add_figure(writer, "mean_jobs",
                       cell_of_real(share_of(schedule->work_ns, schedule->elapsed_ns)));
    finding_add_figure(writer, "longest_wait_ns", cell_of_integer(jobs.items[0].narrow_ns));
    bool has_log = jobs.items[0].span != NO_INDEX;
    finding_begin_command(writer, has_log ? "path" : "summary");
    buffer_append(&writer->command, has_log ? TEXT("") : TEXT(" --top 20"));
    struct finding *finding = finding_add(writer, "serial_build", RESTS_ON(EVIDENCE_HOST_TIME));
    finding->urgency = URGENCY_DIAGNOSIS;
    finding->span = jobs.items[0].span;
    finding->when = jobs.items[0].time;
    finding_set_gain(finding, gain_ns, schedule->elapsed_ns, "run");
}
