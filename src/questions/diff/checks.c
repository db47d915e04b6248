// Whether the runs can be compared at all, and what stands in the way.
#include <inttypes.h>

#include "questions/diff/parts.h"
#include "questions/diff/statistics.h"

void diff_add_reason(struct diff *diff, const char *code, struct buffer *message,
                     struct buffer *remedy) {
    struct diff_reason reason = {code, diff_keep(diff, message), diff_keep(diff, remedy)};
    array_push(diff->reasons, reason);
}

static void add_reason(struct diff *diff, const char *code, struct buffer *message,
                       const char *remedy) {
    struct buffer copy = {0};
    buffer_append(&copy, text_of(remedy));
    diff_add_reason(diff, code, message, &copy);
}

static size_t count_runs(const struct digests *digests) {
    return digests->runs[BEFORE].count + digests->runs[AFTER].count;
}

static const struct compared_run *run_at(const struct digests *digests, size_t index) {
    size_t before = digests->runs[BEFORE].count;
    return index < before ? &digests->runs[BEFORE].items[index]
                          : &digests->runs[AFTER].items[index - before];
}

static bool are_at_odds(struct text one, struct text other) {
    return one.length > 0 && other.length > 0 && !text_equal(one, other);
}

// Appends how the two differ, if they do.
static void describe_mismatch(const struct compared_run *one, const struct compared_run *other,
                              struct buffer *out) {
    const char *path = one->path.bytes;
    const char *other_path = other->path.bytes;
    if (one->counts_instructions != other->counts_instructions) {
        buffer_printf(out, "Only one of %s and %s counts instructions in place of time.", path,
                      other_path);
    } else if (!text_equal(one->format, other->format)) {
        buffer_printf(out, "The format of %s is %s, and that of %s is %s.", path, one->format.bytes,
                      other_path, other->format.bytes);
    } else if (!one->step_noun != !other->step_noun) {
        buffer_printf(out, "%s has %ss and %s has none.", one->step_noun ? path : other_path,
                      one->step_noun ? one->step_noun : other->step_noun,
                      one->step_noun ? other_path : path);
    } else if (are_at_odds(one->device_model, other->device_model)) {
        buffer_printf(out, "%s ran on %s, and %s on %s.", path, one->device_model.bytes, other_path,
                      other->device_model.bytes);
    } else if (one->world_size != UNKNOWN && other->world_size != UNKNOWN &&
               one->world_size != other->world_size) {
        buffer_printf(out, "%s is from a job of %" PRId64 " ranks, and %s from one of %" PRId64 ".",
                      path, one->world_size, other_path, other->world_size);
    }
    for (size_t index = 0; index < CONDITION_COUNT && out->length == 0; index++) {
        if (are_at_odds(one->conditions[index], other->conditions[index])) {
            buffer_printf(out, "The %s is %s in %s, and %s in %s.", condition_keys[index],
                          one->conditions[index].bytes, path, other->conditions[index].bytes,
                          other_path);
        }
    }
}

// A copy of an earlier run on its side, by the id that it states; or NULL.
static const char *find_copy(const struct digests *digests) {
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        const struct compared_run *runs = digests->runs[phase].items;
        for (const struct compared_run *run = runs; run < runs + digests->runs[phase].count;
             run++) {
            for (const struct compared_run *other = runs; other < run && run->id.length > 0;
                 other++) {
                if (text_equal(run->id, other->id)) {
                    return run->path.bytes;
                }
            }
        }
    }
    return NULL;
}

static void check_loss(struct diff *diff) {
    const struct digests *digests = diff->digests;
    const struct compared_run *first = NULL;
    int64_t others = -1;
    for (size_t index = 0; index < count_runs(digests); index++) {
        if (run_at(digests, index)->level != LEVEL_COMPLETE) {
            first = first ? first : run_at(digests, index);
            others++;
        }
    }
    if (first) {
        struct buffer message = {0};
        buffer_append(&message, first->path);
        if (others > 0) {
            buffer_printf(&message, " and %" PRId64 " other run%s", others, units_plural(others));
        }
        buffer_printf(&message, " %s not whole. ", others > 0 ? "are" : "is");
        health_describe(&digests->health, &message);
        add_reason(
            diff, "data_lost", &message,
            "Record again, or leave such runs out. The command weft check says what each lacks.");
    }
}

static void report_repeat(struct diff *diff, const char *path) {
    struct buffer message = {0};
    buffer_printf(&message, "The run in %s is given twice on one side, and is still only one run.",
                  path);
    add_reason(diff, "repeated_run", &message, "Give each run once.");
}

// Ranks wait for one another, so they share their job's noise and cannot show it.
static bool check_ranks(struct diff *diff) {
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        const struct compared_run *first = NULL;
        for (size_t index = 0; index < diff->digests->runs[phase].count; index++) {
            const struct compared_run *run = &diff->digests->runs[phase].items[index];
            if (run->lone_rank == UNKNOWN) {
                continue;
            }
            first = first ? first : run;
            if (run->lone_rank != first->lone_rank) {
                struct buffer message = {0};
                buffer_printf(&message,
                              "%s is rank %" PRId64 " and %s is rank %" PRId64
                              ". The ranks of one job are not runs.",
                              first->path.bytes, first->lone_rank, run->path.bytes, run->lone_rank);
                add_reason(diff, "ranks_as_runs", &message,
                           "Repeat the job, and give the folder of each as one run.");
                return false;
            }
        }
    }
    return true;
}

// The steps of a run share whatever made that run slow or fast, so they are no stand-in for runs.
static bool check_count(struct diff *diff) {
    size_t before = diff->digests->runs[BEFORE].count;
    size_t after = diff->digests->runs[AFTER].count;
    if (before >= LEAST_SAMPLES && after >= LEAST_SAMPLES) {
        return true;
    }
    if (diff->digests->repeated_path.length > 0) {
        report_repeat(diff, diff->digests->repeated_path.bytes);
    }
    struct buffer message = {0};
    struct buffer remedy = {0};
    buffer_printf(
        &message,
        "%zu run%s before and %zu after cannot tell a change from the noise between runs.", before,
        units_plural((int64_t)before), after);
    buffer_printf(&remedy,
                  "Give %d or more runs a side with --before and --after; a folder is one run.",
                  LEAST_SAMPLES);
    diff_add_reason(diff, "too_few_runs", &message, &remedy);
    return false;
}

bool diff_check_runs(struct diff *diff) {
    const struct compared_run *first = run_at(diff->digests, 0);
    struct buffer message = {0};
    bool has_one_unit = true;
    diff->step_noun = first->step_noun;
    diff->has_equal_steps = true;
    for (size_t index = 1; index < count_runs(diff->digests); index++) {
        const struct compared_run *run = run_at(diff->digests, index);
        diff->step_noun = run->step_noun ? diff->step_noun : NULL;
        diff->has_equal_steps &= run->step_count == first->step_count;
        has_one_unit &= run->counts_instructions == first->counts_instructions;
        // The first run alone will not do, since it may not state what two others differ in.
        for (size_t earlier = 0; earlier < index && message.length == 0; earlier++) {
            describe_mismatch(run_at(diff->digests, earlier), run, &message);
        }
    }
    diff->has_equal_steps |= !diff->step_noun;
    if (message.length > 0) {
        add_reason(diff, "not_comparable", &message,
                   "Record both sides in the same way, on the same hardware.");
    }
    check_loss(diff);
    bool are_runs = check_ranks(diff);
    const char *copy = are_runs ? find_copy(diff->digests) : NULL;
    if (copy) {
        report_repeat(diff, copy);
    }
    diff->has_enough_runs = are_runs && !copy && check_count(diff);
    return has_one_unit;
}

// Code that was added or removed leaves one side's time nearly all in names that the other has.
void diff_check_names(struct diff *diff) {
    const struct digests *digests = diff->digests;
    double(*name_ns)[PHASE_COUNT] = memory_allocate(digests->names.count, sizeof *name_ns);
    for (size_t index = 0; index < count_runs(digests); index++) {
        const struct compared_run *run = run_at(digests, index);
        for (size_t name = 0; name < run->names.count; name++) {
            const int64_t *total_ns = run->names.items[name].total_ns;
            name_ns[name][index >= digests->runs[BEFORE].count] +=
                (double)total_ns[OUTSIDE_STEPS] + (double)total_ns[INSIDE_STEPS];
        }
    }
    bool is_foreign = true;
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        double all_ns = 0;
        double shared_ns = 0;
        for (size_t name = 0; name < digests->names.count; name++) {
            all_ns += name_ns[name][phase];
            shared_ns += name_ns[name][!phase] > 0 ? name_ns[name][phase] : 0;
        }
        is_foreign &= shared_ns < all_ns / 4;
    }
    memory_free(name_ns);
    if (is_foreign) {
        struct buffer message = {0};
        buffer_append(&message, TEXT("Less than a quarter of each side's time is in spans that the "
                                     "other has, so these look like different programs."));
        add_reason(diff, "not_comparable", &message,
                   "Check the paths; if the names hold arguments, try --short-names.");
    }
}
