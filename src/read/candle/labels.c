// The names that a run promises to have on one span each, and which of them should reach the GPU.
#include "read/candle/run.h"

struct label_list {
    index_array names; // without blanks and repeats
    struct map has;
};

// The figures of a run that did not finish are partial already, so there a fault is only noted.
static void report(struct candle_run *run, int issue) {
    run_count(run, run->is_complete ? issue : ISSUE_MALFORMED_METADATA, 1, 0);
}

static bool is_listed(const struct label_list *list, string_id name) {
    return map_get(&list->has, name, 0) != NO_INDEX;
}

static struct label_list read_list(struct candle_run *run, const char *key, int if_blank,
                                   int if_repeated) {
    struct label_list list = {0};
    struct json_value array = run_contract_member(run, key);
    for (struct json_items items = json_items_of(&array); json_items_next(&items);) {
        string_id name = builder_string(run->builder, json_text(&items.value, &run->scratch));
        if (run_is_blank(run, name)) {
            report(run, if_blank);
        } else if (is_listed(&list, name)) {
            report(run, if_repeated);
        } else {
            *map_at(&list.has, name, 0) = 0;
            array_push(list.names, name);
        }
    }
    return list;
}

static struct label_list read_classification(struct candle_run *run, const char *key,
                                             const struct label_list *required) {
    struct label_list list = read_list(run, key, ISSUE_EMPTY_SEMANTIC_LABEL_CLASSIFICATION,
                                       ISSUE_DUPLICATE_SEMANTIC_LABEL_CLASSIFICATION);
    for (size_t index = 0; index < list.names.count; index++) {
        if (!is_listed(required, list.names.items[index])) {
            report(run, ISSUE_UNREQUIRED_SEMANTIC_LABEL_CLASSIFICATION);
        }
    }
    return list;
}

static void check_cardinality(struct candle_run *run, struct label_list *required) {
    for (size_t span = 0; span < run->span_count; span++) {
        string_id name = run->nodes.items[span].line->name;
        if (is_listed(required, name)) {
            ++*map_at(&required->has, name, 0);
        }
    }
    for (size_t index = 0; index < required->names.count && run->is_complete; index++) {
        if (map_get(&required->has, required->names.items[index], 0) != 1) {
            report(run, ISSUE_REQUIRED_SEMANTIC_LABEL_CARDINALITY);
        }
    }
}

void run_check_labels(struct candle_run *run) {
    struct label_list required =
        read_list(run, "required_semantic_labels", ISSUE_EMPTY_REQUIRED_SEMANTIC_LABEL,
                  ISSUE_DUPLICATE_REQUIRED_SEMANTIC_LABEL);
    struct label_list gpu = read_classification(run, "gpu_expected_semantic_labels", &required);
    struct label_list cpu = read_classification(run, "cpu_only_semantic_labels", &required);
    check_cardinality(run, &required);
    bool is_classified = gpu.names.count + cpu.names.count > 0;
    ARRAY_EACH (const string_id, name, required.names) {
        if (is_classified && is_listed(&gpu, *name) == is_listed(&cpu, *name)) {
            report(run, is_listed(&gpu, *name) ? ISSUE_OVERLAPPING_SEMANTIC_LABEL_CLASSIFICATION
                                               : ISSUE_INCOMPLETE_SEMANTIC_LABEL_PARTITION);
        } else {
            builder_add_fact(run->builder,
                             is_listed(&cpu, *name) ? TEXT(FACT_CPU_ONLY) : TEXT(FACT_GPU_EXPECTED),
                             builder_text(run->builder, *name));
        }
    }
}
