// Whether the runs can be compared at all, and what stands in the way.
#include <inttypes.h>

#include "questions/diff/parts.h"
#include "questions/diff/statistics.h"

#define REPEAT_REMEDY TEXT("Give each run once.")

static bool are_at_odds(struct text one, struct text other) {
    return one.length > 0 && other.length > 0 && !text_equal(one, other);
}

static struct text describe_devices(const struct compared_run *one,
                                    const struct compared_run *other) {
    return are_at_odds(one->device_model, other->device_model)
               ? text_printf("%s ran on %s, and %s on %s.", one->path.bytes,
                             one->device_model.bytes, other->path.bytes, other->device_model.bytes)
               : TEXT("");
}

// How the two differ; empty if they do not.
static struct text describe_mismatch(const struct compared_run *one,
                                     const struct compared_run *other) {
    const char *path = one->path.bytes;
    const char *other_path = other->path.bytes;
    if (one->counts_instructions != other->counts_instructions) {
        return text_printf("Only one of %s and %s counts instructions in place of time.", path,
                           other_path);
    }
    if (!text_equal(one->format, other->format)) {
        return text_printf("The format of %s is %s, and that of %s is %s.", path, one->format.bytes,
                           other_path, other->format.bytes);
    }
    if ((one->steps == NO_STEPS) != (other->steps == NO_STEPS)) {
        const struct compared_run *with = one->steps == NO_STEPS ? other : one;
        return text_printf("%s has %ss and %s has none.", with->path.bytes, step_noun(with->steps),
                           with == one ? other_path : path);
    }
    if (one->version == other->version && are_at_odds(one->device_model, other->device_model)) {
        return describe_devices(one, other);
    }
    if (one->world_size != UNKNOWN && other->world_size != UNKNOWN &&
        one->world_size != other->world_size) {
        return text_printf("%s is from a job of %" PRId64 " ranks, and %s from one of %" PRId64 ".",
                           path, one->world_size, other_path, other->world_size);
    }
    for (size_t index = 0; index < CONDITION_COUNT; index++) {
        if (are_at_odds(one->conditions[index], other->conditions[index])) {
            return text_printf("The %s is %s in %s, and %s in %s.", condition_keys[index],
                               one->conditions[index].bytes, path, other->conditions[index].bytes,
                               other_path);
        }
    }
    return TEXT("");
}

static struct text describe_repeat(struct text path) {
    return text_printf("The run in %s is given twice on one side, and is still only one run.",
                       path.bytes);
}

static struct text describe_same_id(const struct compared_run *one,
                                    const struct compared_run *other) {
    return one->version == other->version && one->id.length > 0 && text_equal(one->id, other->id)
               ? describe_repeat(other->path)
               : TEXT("");
}

// Ranks wait for one another, so they share their job's noise and cannot show it.
static struct text describe_ranks(const struct compared_run *one,
                                  const struct compared_run *other) {
    if (one->version != other->version || one->lone_rank == UNKNOWN ||
        other->lone_rank == UNKNOWN || one->lone_rank == other->lone_rank) {
        return TEXT("");
    }
    return text_printf("%s is rank %" PRId64 " and %s is rank %" PRId64
                       ". The ranks of one job are not runs.",
                       one->path.bytes, one->lone_rank, other->path.bytes, other->lone_rank);
}

// Gives a reason for the first pair of runs in which `describe` finds a fault, and returns whether
// there is none. Every pair is tried, since the first run may not state what two others differ in.
static bool check_pairs(struct diff *diff, const char *code, struct text remedy,
                        struct text (*describe)(const struct compared_run *earlier,
                                                const struct compared_run *later)) {
    const struct compared_run *runs = diff->digests->runs.items;
    for (size_t later = 1; later < diff->digests->runs.count; later++) {
        for (size_t earlier = 0; earlier < later; earlier++) {
            struct text fault = describe(&runs[earlier], &runs[later]);
            if (fault.length > 0) {
                diff_add_reason(diff, code, fault, remedy);
                return false;
            }
        }
    }
    return true;
}

static void check_loss(struct diff *diff) {
    const struct digests *digests = diff->digests;
    struct buffer message = {0};
    int64_t others = -1;
    for (size_t index = 0; index < digests->runs.count; index++) {
        if (digests->runs.items[index].level != LEVEL_COMPLETE && ++others == 0) {
            buffer_append(&message, digests->runs.items[index].path);
        }
    }
    if (others < 0) {
        return;
    }
    if (others > 0) {
        buffer_printf(&message, " and %" PRId64 " other run%s", others, units_plural(others));
    }
    buffer_printf(&message, " %s not whole. ", others > 0 ? "are" : "is");
    health_describe(&digests->health, &message);
    diff_add_reason(
        diff, "data_lost", buffer_text(&message),
        TEXT("Record again, or leave such runs out. The command weft check says what each lacks."));
}

// The steps of a run share whatever made that run slow or fast, so they are no stand-in for runs.
static bool check_count(struct diff *diff) {
    const size_t *counts = diff->digests->run_counts;
    if (counts[BEFORE] >= LEAST_SAMPLES && counts[AFTER] >= LEAST_SAMPLES) {
        return true;
    }
    if (diff->digests->repeated_path.length > 0) {
        diff_add_reason(diff, "repeated_run", describe_repeat(diff->digests->repeated_path),
                        REPEAT_REMEDY);
    }
    diff_add_reason(
        diff, "too_few_runs",
        text_printf(
            "%zu run%s before and %zu after cannot tell a change from the noise between runs.",
            counts[BEFORE], units_plural((int64_t)counts[BEFORE]), counts[AFTER]),
        text_printf("Give %d or more runs a side with --before and --after; a folder is one run.",
                    LEAST_SAMPLES));
    return false;
}

bool diff_check_runs(struct diff *diff) {
    const struct compared_run *runs = diff->digests->runs.items;
    bool has_one_unit = true;
    diff->steps = runs[0].steps;
    diff->has_equal_steps = true;
    for (size_t index = 1; index < diff->digests->runs.count; index++) {
        diff->steps = runs[index].steps == NO_STEPS ? NO_STEPS : diff->steps;
        diff->has_equal_steps &= runs[index].step_count == runs[0].step_count;
        has_one_unit &= runs[index].counts_instructions == runs[0].counts_instructions;
    }
    diff->has_equal_steps |= diff->steps == NO_STEPS;
    // Owners are there to compare GPUs by, but a gate is about a change to the program.
    struct text remedy = TEXT("Record both sides in the same way, on the same hardware.");
    if (check_pairs(diff, "not_comparable", remedy, describe_mismatch) &&
        (diff->group == DIFF_BY_NAME || !isnan(diff->threshold))) {
        check_pairs(diff, "not_comparable", remedy, describe_devices);
    }
    check_loss(diff);
    diff->has_enough_runs =
        check_pairs(diff, "ranks_as_runs",
                    TEXT("Repeat the job, and give the folder of each as one run."),
                    describe_ranks) &&
        check_pairs(diff, "repeated_run", REPEAT_REMEDY, describe_same_id) && check_count(diff);
    return has_one_unit;
}

// Code that was added or removed leaves one side's time nearly all in names that the other has.
void diff_check_names(struct diff *diff) {
    const struct digests *digests = diff->digests;
    double(*name_ns)[VERSION_COUNT] = memory_allocate(digests->names.count, sizeof *name_ns);
    ARRAY_EACH (const struct compared_run, run, digests->runs) {
        for (size_t name = 0; name < run->name_ns.count; name++) {
            const int64_t *total_ns = run->name_ns.items[name].in;
            name_ns[name][run->version] +=
                (double)total_ns[OUTSIDE_STEPS] + (double)total_ns[INSIDE_STEPS];
        }
    }
    bool is_foreign = true;
    for (enum version version = 0; version < VERSION_COUNT; version++) {
        double all_ns = 0;
        double shared_ns = 0;
        for (size_t name = 0; name < digests->names.count; name++) {
            all_ns += name_ns[name][version];
            shared_ns += name_ns[name][!version] > 0 ? name_ns[name][version] : 0;
        }
        is_foreign &= shared_ns < all_ns / 4;
    }
    if (is_foreign) {
        diff_add_reason(diff, "not_comparable",
                        TEXT("Less than a quarter of each side's time is in spans that the other "
                             "has, so these look like different programs."),
                        TEXT("Check the paths; if the names hold arguments, try --short-names."));
    }
}
