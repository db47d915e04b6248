// Gradients against the expectations of their families.
#include "base/map.h"
#include "questions/values/values.h"

struct family_tally {
    struct family_row row;
    int64_t counts[GRADIENT_STATE_COUNT], recorded; // in the current round
    bool is_matched;
};

struct gradient_judge {
    const struct measurement_tables *tables;
    struct family_tally *tallies; // by family
    struct map members;           // by source and parameter
    int64_t *latest_round;        // by member; 0 until it is recorded
};

static void end_round(const struct gradient_family *family, struct family_tally *tally) {
    static const char *const verdicts[] = {[FAMILY_AS_EXPECTED] = "as_expected",
                                           [FAMILY_BELOW_MINIMUM] = "below_minimum",
                                           [FAMILY_LEAKS] = "leaks",
                                           [FAMILY_NON_FINITE] = "non_finite"};
    struct family_row *row = &tally->row;
    int64_t unrecorded = row->members - tally->recorded;
    // Too few is certain only if those that went unrecorded could not make up for it.
    bool is_certain = tally->counts[GRADIENT_PRESENT] + unrecorded < family->min_present;
    enum family_verdict verdict = family_judge(family, tally->counts, is_certain);
    row->rounds += tally->recorded > 0;
    if (row->failed_rounds == 0) {
        row->round = row->rounds;
        row->unrecorded = unrecorded;
        row->verdict = verdict == FAMILY_AS_EXPECTED && unrecorded > 0 ? "not_all_recorded"
                                                                       : verdicts[verdict];
        memcpy(row->counts, tally->counts, sizeof row->counts);
    }
    row->failed_rounds += verdict != FAMILY_AS_EXPECTED && tally->recorded > 0;
    memset(tally->counts, 0, sizeof tally->counts);
    tally->recorded = 0;
}

static struct gradient_judge create_judge(const struct selection *selection) {
    const struct measurement_tables *tables = &selection->trace->measurements;
    struct gradient_judge judge = {
        .tables = tables,
        .tallies = memory_allocate(tables->families.count, sizeof(struct family_tally)),
        .latest_round = memory_allocate(tables->family_members.count, sizeof(int64_t))};
    for (size_t index = 0; index < tables->families.count; index++) {
        const struct gradient_family *family = &tables->families.items[index];
        struct text name = trace_text(selection->trace, family->name);
        judge.tallies[index] =
            (struct family_tally){.row = {.family = name,
                                          .expectation = family->expectation,
                                          .min_present = family->min_present},
                                  .is_matched = selection_matches(selection, name)};
    }
    for (uint32_t index = 0; index < tables->family_members.count; index++) {
        const struct family_member *member = &tables->family_members.items[index];
        uint32_t *known = map_at(&judge.members, tables->families.items[member->family].source,
                                 map_pack(member->root, member->key));
        if (*known == NO_INDEX) {
            *known = index;
            judge.tallies[member->family].row.members++;
        }
    }
    return judge;
}

// Returns its family's tally, or NULL.
static struct family_tally *count_gradient(struct gradient_judge *judge,
                                           const struct gradient *gradient, struct value_row *row) {
    uint32_t member =
        map_get(&judge->members, gradient->place.source, map_pack(gradient->root, gradient->key));
    if (member == NO_INDEX) {
        return NULL;
    }
    uint32_t index = judge->tables->family_members.items[member].family;
    const struct gradient_family *family = &judge->tables->families.items[index];
    struct family_tally *tally = &judge->tallies[index];
    if (judge->latest_round[member] == tally->row.rounds + 1) {
        end_round(family, tally);
    }
    judge->latest_round[member] = tally->row.rounds + 1;
    tally->counts[gradient->state]++;
    tally->recorded++;
    row->family = tally->row.family;
    row->expectation = gradient_expectation_names[tally->row.expectation];
    row->needs_attention |=
        family->expectation == EXPECT_INACTIVE
            ? gradient->state != GRADIENT_MISSING
            : family->expectation == EXPECT_ACTIVE && gradient->state != GRADIENT_PRESENT;
    return tally;
}

static struct value_row describe(const struct trace *trace, string_id root, string_id key) {
    return (struct value_row){.label = trace_text(trace, key),
                              .occurrence = UNKNOWN,
                              .time_ns = UNKNOWN,
                              .span = NO_INDEX,
                              .is_gradient = true,
                              .root = root ? trace_text(trace, root) : (struct text){0},
                              .norm = NAN};
}

static void add_unrecorded(struct values *values, const struct selection *selection,
                           const struct gradient_judge *judge) {
    for (uint32_t index = 0; index < judge->tables->family_members.count; index++) {
        const struct family_member *member = &judge->tables->family_members.items[index];
        const struct family_tally *tally = &judge->tallies[member->family];
        uint32_t source = judge->tables->families.items[member->family].source;
        struct value_row row = describe(selection->trace, member->root, member->key);
        if (judge->latest_round[index] == 0 &&
            map_get(&judge->members, source, map_pack(member->root, member->key)) == index &&
            (tally->is_matched || selection_matches(selection, row.label))) {
            row.family = tally->row.family;
            row.expectation = gradient_expectation_names[tally->row.expectation];
            row.state = GRADIENT_NOT_RECORDED;
            row.needs_attention = true;
            array_push(values->gradients, row);
        }
    }
}

void values_add_gradients(struct values *values, const struct selection *selection) {
    struct gradient_judge judge = create_judge(selection);
    struct map occurrences = {0};
    ARRAY_EACH (const struct gradient, gradient, judge.tables->gradients) {
        struct value_row row = describe(selection->trace, gradient->root, gradient->key);
        row.occurrence = count_occurrence(map_at(&occurrences, gradient->root, gradient->key));
        row.state = gradient->state;
        row.norm = gradient->norm;
        row.non_finite = row.needs_attention = gradient->state == GRADIENT_NON_FINITE;
        if (value_row_place(&row, selection, &gradient->place)) {
            const struct family_tally *tally = count_gradient(&judge, gradient, &row);
            if (selection_matches(selection, row.label) || (tally && tally->is_matched)) {
                array_push(values->gradients, row);
            }
        }
    }
    add_unrecorded(values, selection, &judge);
    for (size_t index = 0; index < judge.tables->families.count; index++) {
        end_round(&judge.tables->families.items[index], &judge.tallies[index]);
        if (judge.tallies[index].is_matched) {
            array_push(values->families, judge.tallies[index].row);
        }
    }
}
