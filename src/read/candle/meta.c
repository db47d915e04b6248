// The first line: the run's identity, and what it promises to have recorded.
#include "read/candle/run.h"

string_id run_member_string(struct candle_run *run, const struct json_value *object,
                            const char *key) {
    struct json_value member = json_member(object, key);
    return member.type == JSON_STRING
               ? builder_string(run->builder, json_text(&member, &run->scratch))
               : EMPTY_STRING;
}

struct json_value run_contract_member(const struct candle_run *run, const char *key) {
    struct json_value contract = json_member(&run->meta, "capture_contract");
    return json_member(&contract, key);
}

// The format's own keys are written as words, and the user's tags as they are.
static void add_fact(struct candle_run *run, struct text key, const struct json_value *value,
                     bool is_tag) {
    if (value->type == JSON_ABSENT || value->type >= JSON_NULL) {
        return;
    }
    struct buffer words = {0};
    for (size_t index = 0; index < key.length; index++) {
        buffer_append_byte(&words, key.bytes[index] == '_' && !is_tag ? ' ' : key.bytes[index]);
    }
    builder_add_fact(run->builder, buffer_text(&words), json_text(value, &run->scratch));
}

static void add_facts(struct candle_run *run, const struct json_value *object, bool are_tags) {
    struct buffer key = {0};
    for (struct json_items items = json_items_of(object); json_items_next(&items);) {
        if (are_tags || !text_is(json_source_text(&items.key), "kind")) {
            add_fact(run, json_text(&items.key, &key), &items.value, are_tags);
        }
    }
}

static bool has_words(struct candle_run *run, const struct json_value *object,
                      const char *const *keys) {
    for (; *keys; keys++) {
        if (run_is_blank(run, run_member_string(run, object, *keys))) {
            return false;
        }
    }
    return true;
}

static bool is_valid_identity(struct candle_run *run, const struct json_value *identity) {
    static const char *const keys[] = {"workload_id", "model_id",  "config_id",    "data_id",
                                       "seed_policy", "precision", "device_state", NULL};
    for (struct json_items items = json_items_of(identity); json_items_next(&items);) {
        if (text_trim(json_text(&items.value, &run->scratch)).length == 0) {
            return false;
        }
    }
    return has_words(run, identity, keys) &&
           json_count(json_member(identity, "physical_batch")) > 0 &&
           json_count(json_member(identity, "accumulation_steps")) > 0;
}

static void read_identity(struct candle_run *run) {
    static const char *const keys[] = {"run_id",    "correlation_id", "entrypoint",
                                       "timestamp", "device",         NULL};
    struct json_value identity = json_member(&run->meta, "comparison_identity");
    struct json_value tags = json_member(&run->meta, "tags");
    struct json_value scope = run_contract_member(run, "measurement_scope");
    add_facts(run, &run->meta, false);
    add_fact(run, TEXT("measurement_scope"), &scope, false);
    add_facts(run, &identity, false);
    add_facts(run, &tags, true);

    run->capture_step = json_count(json_member(&run->meta, "capture_step"));
    int64_t warm_up = json_count(json_member(&run->meta, "warmup_steps"));
    if (!has_words(run, &run->meta, keys) || warm_up < 0 || warm_up >= run->capture_step ||
        (identity.type == JSON_OBJECT && !is_valid_identity(run, &identity))) {
        run_count(run, ISSUE_RUN_PROVENANCE_INVALID, 1, 0);
    }
}

static void read_promises(struct candle_run *run) {
    static const char *const words[] = {"none", "partial", "complete"};
    static const struct {
        const char *key;
        bool is_required;
    } kinds[EVIDENCE_COUNT] = {[EVIDENCE_DEVICE_TIME] = {"device_timing", true},
                               [EVIDENCE_OPERATIONS] = {"operations", true},
                               [EVIDENCE_TENSORS] = {"tensors"},
                               [EVIDENCE_LOGICAL_MEMORY] = {"logical_memory", true},
                               [EVIDENCE_PHYSICAL_MEMORY] = {"physical_memory", true},
                               [EVIDENCE_GRADIENTS] = {"gradients"}};
    for (enum evidence kind = 0; kind < EVIDENCE_COUNT; kind++) {
        if (!kinds[kind].key) {
            continue;
        }
        struct json_value promise = run_contract_member(run, kinds[kind].key);
        bool is_known = candle_find_word(&promise, words, COUNT_OF(words)) < COUNT_OF(words);
        bool is_left_out = promise.type == JSON_ABSENT && !kinds[kind].is_required;
        run_count(run, ISSUE_MALFORMED_METADATA,
                  !is_known && !is_left_out && run->meta.type != JSON_ABSENT, 0);
        builder_source(run->builder)->promises[kind] =
            text_is(json_source_text(&promise), "complete") ? PROMISE_COMPLETE : PROMISE_PARTIAL;
    }
}

void run_read_meta(struct candle_run *run) {
    read_promises(run);
    if (run->meta.type == JSON_ABSENT) {
        run_report(run, ISSUE_MISSING_START, NULL);
        run->is_cut = true;
        run->is_complete = false;
        return;
    }
    read_identity(run);
    struct json_value phase = json_member(&run->meta, "phase");
    run->is_training = text_is(json_source_text(&phase), "train");
    string_id entry_point = run_member_string(run, &run->meta, "entrypoint");
    builder_process_naming(run->builder, run->process)->name = entry_point;
}
