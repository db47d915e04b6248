// Gradients, and the contract that says which are expected and in what state.
#include <sha2.h>

#include "io/json/number.h"
#include "read/candle/run.h"

struct family {
    struct gradient_family declared;
    int64_t members, recorded;
    int64_t counts[GRADIENT_STATE_COUNT];
};

struct contract_member {
    struct family_member declared; // its family is one of the contract's
    bool is_recorded;
};

struct contract {
    ARRAY(struct family) families;
    ARRAY(struct contract_member) members;
    struct map family_names, member_keys;
};

static bool read_family(struct candle_run *run, struct contract *contract,
                        const struct json_value *item) {
    struct json_value expectation = json_member(item, "expectation");
    struct json_value minimum = json_member(item, "min_present");
    size_t count = COUNT_OF(gradient_expectation_names);
    size_t word = candle_find_word(&expectation, gradient_expectation_names, count);
    struct gradient_family family = {.name = run_member_string(run, item, "family"),
                                     .expectation = (enum gradient_expectation)word};
    uint32_t *index = map_at(&contract->family_names, family.name, 0);
    if (word == count || !json_integer(&minimum, &family.min_present) ||
        run_is_blank(run, family.name) || *index != NO_INDEX) {
        return false;
    }
    *index = (uint32_t)contract->families.count;
    array_push(contract->families, (struct family){family});
    return true;
}

static void hash_string(SHA2_CTX *hash, struct text text) {
    uint8_t length[8];
    for (size_t place = 0; place < sizeof length; place++) {
        length[place] = (uint8_t)((uint64_t)text.length >> 8 * place);
    }
    SHA256Update(hash, length, sizeof length);
    SHA256Update(hash, (const uint8_t *)text.bytes, text.length);
}

static bool read_member(struct candle_run *run, struct contract *contract,
                        const struct json_value *item, SHA2_CTX *hash) {
    static const char *const keys[] = {"root", "key", "family"};
    string_id parts[COUNT_OF(keys)];
    for (size_t part = 0; part < COUNT_OF(keys); part++) {
        parts[part] = run_member_string(run, item, keys[part]);
        hash_string(hash, builder_text(run->builder, parts[part]));
    }
    struct family_member member = {
        .family = map_get(&contract->family_names, parts[2], 0), .root = parts[0], .key = parts[1]};
    uint32_t *index = map_at(&contract->member_keys, member.root, member.key);
    if (run_is_blank(run, member.root) || run_is_blank(run, member.key) ||
        member.family == NO_INDEX || *index != NO_INDEX) {
        return false;
    }
    *index = (uint32_t)contract->members.count;
    array_push(contract->members, (struct contract_member){member});
    contract->families.items[member.family].members++;
    return true;
}

// Keeps what it can of an invalid one, so that its families can still be shown.
static bool read_contract(struct candle_run *run, struct contract *contract,
                          const struct json_value *object) {
    static const char domain[] = "candle-graph/gradient-manifest/1"; // hashed with its NUL
    struct json_value families = json_member(object, "families");
    struct json_value expected = json_member(object, "expected");
    bool is_valid = true;
    for (struct json_items items = json_items_of(&families); json_items_next(&items);) {
        is_valid &= read_family(run, contract, &items.value);
    }
    SHA2_CTX hash;
    SHA256Init(&hash);
    SHA256Update(&hash, (const uint8_t *)domain, sizeof domain);
    for (struct json_items items = json_items_of(&expected); json_items_next(&items);) {
        is_valid &= read_member(run, contract, &items.value, &hash);
    }
    ARRAY_EACH (const struct family, family, contract->families) {
        int64_t least = family->declared.min_present;
        is_valid &= family->declared.expectation == EXPECT_INACTIVE
                        ? least == 0 && family->members > 0
                        : least >= 1 && least <= family->members;
    }
    char digest[sizeof "sha256:" + SHA256_DIGEST_STRING_LENGTH] = "sha256:";
    SHA256End(&hash, digest + strlen(digest));
    string_id stated = run_member_string(run, object, "manifest_sha256");
    return is_valid && contract->members.count > 0 &&
           text_is(builder_text(run->builder, stated), digest);
}

static bool is_consistent(enum gradient_state state, double norm) {
    if (state == GRADIENT_PRESENT) {
        return isfinite(norm) && norm > 0;
    }
    return state == GRADIENT_ZERO ? norm == 0 && !signbit(norm) : isnan(norm);
}

static void add_gradient(struct candle_run *run, struct map *ids, const struct candle_line *line) {
    uint32_t *is_seen = map_at(ids, line->id, 0);
    if (run_is_blank(run, line->id)) {
        run_report(run, ISSUE_EMPTY_GRADIENT_EVENT_ID, line);
    } else if (*is_seen != NO_INDEX) {
        run_report(run, ISSUE_DUPLICATE_GRADIENT_EVENT_ID, line);
    }
    *is_seen = 0;
    if (run_is_blank(run, line->other) || run_is_blank(run, line->name)) {
        run_report(run, ISSUE_EMPTY_GRADIENT_PARAMETER_KEY, line);
    }
    if (!is_consistent(line->variety, line->norm)) {
        run_report(run, ISSUE_GRADIENT_STATE_NORM_INCONSISTENT, line);
    }
    builder_add_row(
        run->builder, TABLE_GRADIENTS,
        &(struct gradient){NOWHERE, line->other, line->name, line->variety, line->norm});
}

static void count_gradient(struct candle_run *run, struct contract *contract,
                           const struct candle_line *line) {
    uint32_t index = map_get(&contract->member_keys, line->other, line->name);
    if (index == NO_INDEX) {
        run_report(run, ISSUE_GRADIENT_MANIFEST_UNDECLARED_KEY, line);
    } else if (contract->members.items[index].is_recorded) {
        run_report(run, ISSUE_GRADIENT_MANIFEST_DUPLICATE_KEY, line);
    } else {
        struct contract_member *member = &contract->members.items[index];
        member->is_recorded = true;
        contract->families.items[member->declared.family].recorded++;
        contract->families.items[member->declared.family].counts[line->variety]++;
    }
}

static void check_family(struct candle_run *run, const struct family *family) {
    static const int faults[] = {[EXPECT_ACTIVE] = ISSUE_GRADIENT_ACTIVE_FAMILY_BELOW_MINIMUM,
                                 [EXPECT_INACTIVE] = ISSUE_GRADIENT_INACTIVE_FAMILY_LEAKAGE,
                                 [EXPECT_DATA_CONDITIONAL] =
                                     ISSUE_GRADIENT_CONDITIONAL_FAMILY_BELOW_MINIMUM};
    int64_t unrecorded = family->members - family->recorded;
    run_count(run, ISSUE_GRADIENT_MANIFEST_MISSING_KEY, run->is_complete ? unrecorded : 0, UNKNOWN);
    enum family_verdict verdict =
        family_judge(&family->declared, family->counts, run->is_complete || unrecorded == 0);
    if (verdict != FAMILY_AS_EXPECTED) {
        run_report(run,
                   verdict == FAMILY_NON_FINITE ? ISSUE_GRADIENT_FAMILY_NON_FINITE
                                                : faults[family->declared.expectation],
                   NULL);
    }
}

static void check_contract(struct candle_run *run, const struct json_value *object) {
    struct contract contract = {0};
    bool is_valid = read_contract(run, &contract, object);
    run_count(run, ISSUE_GRADIENT_CONTRACT_INVALID, !is_valid, 0);
    for (size_t index = 0; index < run->lines[LINE_GRADIENT].count && is_valid; index++) {
        count_gradient(run, &contract, &run->lines[LINE_GRADIENT].items[index]);
    }
    for (size_t index = 0; index < contract.families.count && is_valid; index++) {
        check_family(run, &contract.families.items[index]);
    }
    for (size_t index = 0; index < contract.members.count; index++) {
        struct family_member member = contract.members.items[index].declared;
        member.family =
            builder_gradient_family(run->builder, contract.families.items[member.family].declared);
        builder_add_row(run->builder, TABLE_FAMILY_MEMBERS, &member);
    }
}

void run_add_gradients(struct candle_run *run) {
    struct map ids = {0};
    for (size_t index = 0; index < run->lines[LINE_GRADIENT].count; index++) {
        add_gradient(run, &ids, &run->lines[LINE_GRADIENT].items[index]);
    }
    map_free(&ids);
    struct json_value contract = run_contract_member(run, "gradient_contract");
    bool has_contract = contract.type == JSON_OBJECT;
    if (has_contract !=
        (builder_source(run->builder)->promises[EVIDENCE_GRADIENTS] == PROMISE_COMPLETE)) {
        run_count(run,
                  has_contract ? ISSUE_GRADIENT_CONTRACT_WITHOUT_COMPLETE_COVERAGE
                               : ISSUE_GRADIENT_CONTRACT_MISSING,
                  1, 0);
    }
    if (has_contract) {
        check_contract(run, &contract);
    }
}
