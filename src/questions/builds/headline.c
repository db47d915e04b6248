// The one sentence on what bounds a build.
#include "questions/builds/build.h"

#define LEAST_DECIDING_SHARE 0.5

// Less of a build is not worth a clause.
#define LEAST_MENTIONED_SHARE 0.2

static void say_compiler(struct buffer *words, const struct build *build,
                         const struct trace *trace) {
    bool is_front = build->front_end_ns >= build->back_end_ns;
    int64_t headers_ns = 0;
    ARRAY_EACH (const struct build_use, use, build->uses[BUILD_HEADERS]) {
        accumulate(&headers_ns, use->outer == NO_INDEX ? use->added_ns : 0);
    }
    buffer_printf(
        words, "The compiler's %s end sets the pace: it takes %s of the %s spent on %s unit%s",
        is_front ? "front" : "back",
        units_share(share_of(larger(build->front_end_ns, build->back_end_ns), build->total_ns))
            .text,
        trace_spell_duration(trace, build->total_ns).text, units_count(build->unit_count).text,
        units_plural(build->unit_count));
    if (is_front && share_of(headers_ns, build->total_ns) >= LEAST_MENTIONED_SHARE) {
        buffer_printf(words, ", and headers alone take %s",
                      units_share(share_of(headers_ns, build->total_ns)).text);
    }
}

static void say_schedule(struct buffer *words, const struct build *build) {
    const struct schedule *schedule = build->schedule;
    const char *noun = build_job_noun(build);
    int64_t count = build->command_count > 0 ? build->command_count : build->unit_count;
    struct figure whole = units_duration(schedule->elapsed_ns);
    double idle = share_of(schedule->idle_ns, schedule->elapsed_ns);
    double narrow = share_of(schedule->narrow_ns, schedule->elapsed_ns);
    if (idle >= LEAST_DECIDING_SHARE) {
        buffer_printf(
            words, "Something other than its %ss sets the pace: none runs for %s of the %s build",
            noun, units_share(idle).text, whole.text);
        return;
    }
    if (count == 1) {
        buffer_printf(words, "One %s is all of the %s build", noun, whole.text);
    } else if (schedule->width == 1) {
        buffer_printf(words, "One %s at a time sets the pace: the %s build runs %s in a row", noun,
                      whole.text, units_count(count).text);
    } else if (narrow >= LEAST_DECIDING_SHARE) {
        buffer_printf(words, "A few %ss set the pace: %s of the %s build goes to those that run %s",
                      noun, units_share(narrow).text, whole.text,
                      schedule_narrows_to_one(schedule) ? "alone" : "nearly alone");
    } else {
        buffer_printf(words, "%s: in %s it runs %s %ss, %.1f at a time on average and %s at most",
                      narrow < LEAST_MENTIONED_SHARE ? "The amount of work sets the build's pace"
                                                     : "The build is only partly parallel",
                      whole.text, units_count(count).text, noun,
                      share_of(schedule->work_ns, schedule->elapsed_ns),
                      units_count(schedule->width).text);
    }
    double before = share_of(schedule->jobs.items[0].time.start_ns - schedule->time.start_ns,
                             schedule->elapsed_ns);
    if (before >= LEAST_MENTIONED_SHARE) {
        buffer_printf(words, ", and %s passes before the first begins", units_share(before).text);
    } else if (idle >= LEAST_MENTIONED_SHARE) {
        buffer_printf(words, ", and for %s of it none runs", units_share(idle).text);
    }
}

struct text build_judge(const struct build *build, const struct trace *trace) {
    struct buffer words = {0};
    if (build->schedule && build->schedule->elapsed_ns > 0) {
        say_schedule(&words, build);
    } else if (build->total_ns > 0) {
        say_compiler(&words, build, trace);
    } else if (build->command_count > 0) {
        buffer_printf(&words, "The logs hold %s command%s, and last %s in all",
                      units_count(build->command_count).text, units_plural(build->command_count),
                      units_duration(build->elapsed_ns).text);
    } else {
        return (struct text){0};
    }
    buffer_append_byte(&words, '.');
    return buffer_text(&words);
}
