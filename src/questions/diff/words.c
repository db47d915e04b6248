// A comparison's conclusion, in words.
#include <stdio.h>

#include "base/readable.h"
#include "questions/diff/parts.h"

enum {
    MOST_SHOWN_LEVELS = 3,
    MOST_NAMED_OWNERS = 3,
    LONGEST_SHOWN_NAME = 60,
};

#define LEAST_OWNER_SHARE 0.2 // of the largest change, for an owner to be named beside it

struct figure diff_signed_share(double share) {
    struct figure figure = {"unbounded"};
    if (isfinite(share)) {
        double percent = fabs(share) < 0.0005 ? 0 : fmin(share * 100, 1e15);
        snprintf(figure.text, sizeof figure.text, "%s%.*f%%", percent > 0 ? "+" : "",
                 fabs(percent) < 99.95, percent);
    }
    return figure;
}

struct figure diff_spell_share(const struct diff_row *row, double amount) {
    return diff_signed_share(diff_row_share(row, amount));
}

struct figure diff_amount(const struct diff_row *row, double amount, bool is_signed) {
    struct figure figure = {"unbounded"};
    if (isfinite(amount)) {
        snprintf(figure.text, sizeof figure.text, "%s%.38s",
                 is_signed && diff_round(amount) > 0 ? "+" : "",
                 units_spell(diff_round(amount), row->unit).text);
    }
    return figure;
}

// Appends the names down to a call path, or the last few of them: "step > forward > matmul".
static void describe_path(const struct diff *diff, uint32_t path, struct buffer *out) {
    uint32_t levels[MOST_SHOWN_LEVELS];
    size_t count = 0;
    for (; path != NO_INDEX && count < MOST_SHOWN_LEVELS;
         path = diff->digests->paths.items[path].parent) {
        levels[count++] = path;
    }
    buffer_append(out, path == NO_INDEX ? TEXT("") : TEXT("… > "));
    while (count-- > 0) {
        readable_append(out, diff_path_name(diff, levels[count])->text, LONGEST_SHOWN_NAME);
        buffer_append(out, count > 0 ? TEXT(" > ") : TEXT(""));
    }
}

static void describe_change(const struct diff *diff, const struct diff_row *row,
                            struct buffer *out) {
    buffer_append(out, TEXT("The "));
    if (row->name_index != NO_INDEX) {
        buffer_printf(out, "%s%s ", diff->group == DIFF_BY_NAME ? "" : "GPU time of the ",
                      diff_group_noun(diff->group));
    }
    readable_append(out, diff_row_title(row), LONGEST_SHOWN_NAME);
    if (row->call_change == CALLS_NEW) {
        buffer_printf(out, " is new, and takes %s",
                      diff_amount(row, row->medians[AFTER], false).text);
    } else {
        buffer_printf(out, " went from %s to %s",
                      diff_amount(row, row->medians[BEFORE], false).text,
                      diff_amount(row, row->medians[AFTER], false).text);
    }
    if (row->scope != SCOPE_RUN && row->total != TOTAL_STEP && row->total != TOTAL_STEP_PERIOD) {
        buffer_printf(out, row->scope == SCOPE_STEP ? " a %s" : " outside the %ss",
                      step_noun(diff->steps));
    }
    if (row->medians[BEFORE] > 0) {
        buffer_printf(out, ", %s", diff_spell_share(row, diff_row_change(row)).text);
    }
    if (row->medians[BEFORE] > 0 && diff_row_is_tested(row)) {
        buffer_printf(out, " (%s to %s)", diff_spell_share(row, row->low).text,
                      diff_spell_share(row, row->high).text);
    }
    buffer_append_byte(out, '.');
}

static struct text write_headline(const struct diff *diff, const struct diff_row *lead) {
    struct buffer text = {0};
    if (diff->verdict == DIFF_SAME) {
        buffer_append(&text, TEXT("Nothing that is 1% of the whole changed beyond noise. "));
    }
    describe_change(diff, lead, &text);
    return buffer_text(&text);
}

static void describe_cause(const struct diff *diff, const struct diff_row *row, const char *opening,
                           struct buffer *out) {
    if (row->cause != NO_INDEX) {
        buffer_printf(out, "%s%s ", out->length > 0 ? " " : "", opening);
        readable_append(out, diff_cause_name(diff, row), LONGEST_SHOWN_NAME);
        buffer_printf(out, " (%s)",
                      diff_amount(row, row->cause_share * diff_row_change(row), true).text);
        uint32_t parent = diff->digests->paths.items[row->cause].parent;
        if (parent != NO_INDEX) {
            buffer_append(out, TEXT(", under "));
            describe_path(diff, parent, out);
        }
        buffer_append_byte(out, '.');
    }
}

// Several changes side by side have no one cause but the span around them all.
static void describe_parts(const struct diff *diff, const struct diff_row *row,
                           struct buffer *out) {
    diff_parts parts = diff_split_change(diff, row);
    for (size_t index = 0; index < parts.count && parts.count > 1; index++) {
        if (index == 0) {
            buffer_printf(out, "%sThe self time changed most in ", out->length > 0 ? " " : "");
        }
        buffer_append(out, text_of(text_list_joint(index, parts.count)));
        readable_append(out, parts.items[index].name, LONGEST_SHOWN_NAME);
        buffer_printf(out, " (%s)%s",
                      diff_amount(row, parts.items[index].share * diff_row_change(row), true).text,
                      index + 1 == parts.count ? "." : "");
    }
}

// A pass must not hide a row that looks much slower, and is only too noisy to be called so.
static void describe_doubt(const struct diff *diff, struct buffer *out) {
    ARRAY_EACH (const struct diff_row, row, diff->rows) {
        if (diff_row_is_noise(row) && diff_row_counts(diff, row) &&
            diff_row_change(row) >
                fmax(diff->threshold, DEFAULT_TOLERANCE) * row->medians[BEFORE]) {
            buffer_append(out, out->length > 0 ? TEXT(" ") : TEXT(""));
            describe_change(diff, row, out);
            buffer_append(out, TEXT(" That is within its noise; more runs would tell."));
            return;
        }
    }
}

// Owners lie side by side, so those that changed most say all that there is to say.
static void describe_owners(const struct diff *diff, struct buffer *out) {
    size_t count = 0;
    for (; count < MOST_NAMED_OWNERS && count < diff->rows.count; count++) {
        const struct diff_row *row = &diff->rows.items[count];
        if (diff_row_is_noise(row) || row->scope == SCOPE_OUTSIDE_STEPS ||
            fabs(diff_row_change(row)) <=
                LEAST_OWNER_SHARE * fabs(diff_row_change(diff->rows.items))) {
            break;
        }
    }
    for (size_t index = 0; index < count; index++) {
        const struct diff_row *row = &diff->rows.items[index];
        if (index == 0) {
            buffer_printf(out, "By %s, GPU time changed most in ", diff_group_noun(diff->group));
        }
        buffer_append(out, text_of(text_list_joint(index, count)));
        readable_append(out, diff_row_title(row), LONGEST_SHOWN_NAME);
        buffer_printf(out, " (%s)%s", diff_amount(row, diff_row_change(row), true).text,
                      index + 1 == count ? "." : "");
    }
}

// The host often only waits for the device, so the device's part is told too.
static void describe_spans(const struct diff *diff, const struct diff_row *lead,
                           struct buffer *out) {
    describe_cause(diff, lead, "The deepest span that explains it is", out);
    if (diff_row_has_changed(lead) && diff_row_change(lead) != 0 &&
        diff_row_is_in_tree(diff, lead)) {
        describe_parts(diff, lead, out);
    }
    ARRAY_EACH (const struct diff_row, row, diff->totals) {
        if (row->total == TOTAL_GPU_BUSY && lead == diff->totals.items &&
            fabs(diff_row_change(row)) >= LEAST_WEIGHT * lead->medians[BEFORE]) {
            describe_cause(diff, row, "Most of the change on the GPU is in", out);
        }
    }
}

static struct text write_explanation(const struct diff *diff, const struct diff_row *lead) {
    struct buffer text = {0};
    if (diff->group == DIFF_BY_NAME) {
        describe_spans(diff, lead, &text);
    } else if (lead->name_index == NO_INDEX) {
        describe_owners(diff, &text);
    }
    if (diff->verdict != DIFF_INCONCLUSIVE && diff->gate != WEFT_GATE_FAILED) {
        describe_doubt(diff, &text);
    }
    return buffer_text(&text);
}

static struct text write_method(const struct diff *diff) {
    const size_t *counts = diff->digests->run_counts;
    const char *noun = step_noun(diff->steps);
    struct buffer text = {0};
    if (counts[BEFORE] + counts[AFTER] > 2) {
        buffer_printf(&text, "Medians of %zu run%s before and %zu after.", counts[BEFORE],
                      units_plural((int64_t)counts[BEFORE]), counts[AFTER]);
    } else {
        buffer_append(&text, TEXT("One run a side."));
    }
    struct text before = diff->digests->runs.items->device_model;
    struct text after = array_last(diff->digests->runs).device_model;
    if (diff->group != DIFF_BY_NAME && before.length > 0 && after.length > 0 &&
        !text_equal(before, after)) {
        buffer_printf(&text, " The GPU was %s before, and %s after.", before.bytes, after.bytes);
    }
    if (diff->steps != NO_STEPS) {
        buffer_printf(&text, " A figure for each %s is the mean over a run's %ss.", noun, noun);
    }
    buffer_append(&text, !diff->has_enough_runs
                             ? TEXT(" The differences are shown, and none is called significant.")
                             : TEXT(" The intervals hold all together, with 95% confidence."));
    if (!diff->has_equal_steps && diff->has_enough_runs) {
        buffer_printf(&text,
                      " The runs differ in their numbers of %ss, so sums over a run are not "
                      "tested.",
                      noun);
    }
    return buffer_text(&text);
}

static struct text write_title(const struct diff *diff) {
    static const char *const titles[] = {[DIFF_INCONCLUSIVE] = "Inconclusive",
                                         [DIFF_SAME] = "No change",
                                         [DIFF_SLOWER] = "Slower",
                                         [DIFF_FASTER] = "Faster"};
    static const char *const gates[] = {[WEFT_GATE_PASSED] = "passes",
                                        [WEFT_GATE_FAILED] = "fails",
                                        [WEFT_GATE_UNDECIDED] = "cannot decide"};
    return diff->gate == WEFT_GATE_NONE ? text_of(titles[diff->verdict])
                                        : text_printf("%s: the %g%% gate %s", titles[diff->verdict],
                                                      diff->threshold * 100, gates[diff->gate]);
}

static void add_paragraph(struct diff *diff, struct text one, struct text other) {
    const char *space = one.length > 0 && other.length > 0 ? " " : "";
    array_push(diff->paragraphs, text_printf("%s%s%s", one.bytes, space, other.bytes));
}

void diff_write_sentences(struct diff *diff, const struct diff_row *lead) {
    diff->headline = lead ? write_headline(diff, lead) : TEXT("");
    diff->explanation = lead ? write_explanation(diff, lead) : TEXT("");
    diff->method = write_method(diff);
    diff->title = write_title(diff);
    add_paragraph(diff, diff->headline, diff->explanation);
    for (size_t index = 0; index < diff->reasons.count; index++) {
        add_paragraph(diff, diff->reasons.items[index].message, diff->reasons.items[index].remedy);
    }
}
