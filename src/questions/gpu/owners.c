// Gives GPU work to its owners. A row counts calls: of operators, or of annotations if they are a
// group and operators are not. Each call's work in the row is one sample. Where the work's own name
// is a group, each piece of work is a sample instead.
#include "model/owners.h"
#include "questions/gpu/tally.h"

// The work that one call gave to one row.
struct call_share {
    uint64_t gpu_ns;
    uint32_t row;
    uint32_t host_span; // whose time it counts, or NO_INDEX
    bool is_completed;
};

// Owners of the first few groups. Those of all the groups make a row.
struct combination {
    uint32_t row; // or NO_INDEX
    bool is_match;
};

struct ownership {
    struct row_tally *tally;
    const struct trace *trace;
    struct owner_index *index;
    bool has_group[GPU_GROUP_COUNT];
    string_id shapes_key; // or NO_INDEX
    struct map combination_of_key;
    ARRAY(struct combination) combinations;
    uint32_t *first_share_of_call; // by span; one more than its index
    struct map later_shares;       // by call and row
    ARRAY(struct call_share) shares;
};

// An item's owners, as rows go by them.
struct claim {
    uint32_t keys[GPU_GROUP_COUNT]; // NO_INDEX for no owner
    string_id shapes;
    uint32_t call, owner_span;
};

// An annotation stands in for a missing operator. Where operators are themselves ranges, few are
// known for what they are, so the innermost range counts. A zone's launch is whatever span was
// running, which is its owner if there is no better.
static void stand_in_for_operator(const struct trace *trace, const struct gpu_item *item,
                                  struct owners *owners) {
    bool is_range = owners->operator_span != NO_INDEX &&
                    trace_span_label(trace, owners->operator_span)->kind == SPAN_ANNOTATION;
    uint32_t span = owners->annotation_span == NO_INDEX && item->zone
                        ? trace->spans.launch[item->span]
                        : owners->annotation_span;
    if (span != NO_INDEX && (owners->operator_label == NO_INDEX || is_range)) {
        owners->operator_label = trace->spans.label[span];
        owners->operator_span = owners->call = span;
        owners->operator_arguments = trace_span_argument_list(trace, span);
    }
}

static uint32_t key_of_text(string_id text) {
    return text == EMPTY_STRING ? NO_INDEX : text;
}

static struct claim find_claim(const struct ownership *ownership, const struct gpu_item *item,
                               struct owners owners) {
    const struct trace *trace = ownership->trace;
    bool is_by_annotation =
        ownership->has_group[GPU_BY_ANNOTATION] && !ownership->has_group[GPU_BY_OPERATOR];
    if (ownership->has_group[GPU_BY_OPERATOR]) {
        stand_in_for_operator(trace, item, &owners);
    }
    uint32_t annotation = owners.annotation_span, launch = trace->spans.launch[item->span];
    uint32_t call = !is_by_annotation ? owners.call : annotation != NO_INDEX ? annotation : launch;
    return (struct claim){
        .keys = {[GPU_BY_NAME] = item->name,
                 [GPU_BY_ANNOTATION] =
                     annotation == NO_INDEX ? NO_INDEX : trace_span_label(trace, annotation)->name,
                 [GPU_BY_OPERATOR] = owners.operator_label == NO_INDEX
                                         ? NO_INDEX
                                         : trace->labels.items[owners.operator_label].name,
                 [GPU_BY_MODULE] = key_of_text(owners.module),
                 [GPU_BY_INSTANCE] = key_of_text(owners.instance),
                 [GPU_BY_FUNCTION] = key_of_text(owners.function),
                 [GPU_BY_PHASE] = owners.phase,
                 [GPU_BY_KIND] = owners.kind},
        .shapes = trace_find_argument_text(trace, owners.operator_arguments, ownership->shapes_key),
        .call = call == NO_INDEX || ownership->has_group[GPU_BY_NAME] ? item->span : call,
        .owner_span = is_by_annotation ? annotation : owners.operator_span};
}

static struct text spell_key(const struct ownership *ownership, enum gpu_group group,
                             uint32_t key) {
    switch (key == NO_INDEX ? GPU_BY_NOTHING : group) {
    case GPU_BY_NOTHING:
        return (struct text){0};
    case GPU_BY_PHASE:
        return text_of(phase_names[key]);
    case GPU_BY_KIND:
        return text_of(work_kind_names[key]);
    case GPU_BY_MODULE:
    case GPU_BY_INSTANCE:
    case GPU_BY_FUNCTION:
        return owners_text(ownership->index, key);
    default:
        return trace_text(ownership->trace, key);
    }
}

static struct combination *find_combination(struct ownership *ownership,
                                            const struct claim *claim) {
    const struct gpu_options *options = &ownership->tally->options;
    const struct selection *selection = ownership->tally->scope->selection;
    uint32_t found = NO_INDEX;
    bool is_match = false;
    for (size_t index = 0; index <= options->more_group_count; index++) {
        enum gpu_group group = gpu_nth_group(options, index);
        found =
            map_intern(&ownership->combination_of_key, found,
                       map_pack(claim->keys[group], claim->shapes), ownership->combinations.count);
        if (found == ownership->combinations.count) {
            struct text key = spell_key(ownership, group, claim->keys[group]);
            is_match = is_match || (key.bytes && selection_matches(selection, key));
            array_push(ownership->combinations,
                       (struct combination){.row = NO_INDEX, .is_match = is_match});
        }
        is_match = ownership->combinations.items[found].is_match;
    }
    return &ownership->combinations.items[found];
}

static uint32_t add_row(struct ownership *ownership, const struct claim *claim) {
    struct row_tally *tally = ownership->tally;
    uint32_t number = (uint32_t)tally->result.rows.count;
    struct gpu_row *row = tally_row(tally, NO_INDEX, number);
    struct text *keys = memory_allocate(GPU_GROUP_COUNT, sizeof *keys);
    struct buffer label = {0};
    for (size_t index = 0; index <= tally->options.more_group_count; index++) {
        enum gpu_group group = gpu_nth_group(&tally->options, index);
        keys[group] = spell_key(ownership, group, claim->keys[group]);
        buffer_append(&label, index > 0 ? TEXT(" / ") : TEXT(""));
        buffer_append(&label, keys[group].bytes ? keys[group] : gpu_group_nobody(group));
    }
    row->keys = keys;
    row->label = buffer_text(&label);
    row->shapes = claim->shapes == EMPTY_STRING ? (struct text){0}
                                                : trace_text(ownership->trace, claim->shapes);
    return number;
}

// The host's time in a call goes to the first row that has its work.
static struct call_share *find_share(struct ownership *ownership, const struct gpu_item *item,
                                     uint32_t call, uint32_t row) {
    const struct trace *trace = ownership->trace;
    uint32_t fresh = (uint32_t)ownership->shares.count, host_span = NO_INDEX;
    uint32_t *first = &ownership->first_share_of_call[call];
    if (*first == 0) {
        *first = fresh + 1;
        bool is_on_host = span_kind_side(trace_span_label(trace, call)->kind) == SIDE_HOST;
        host_span = is_on_host                              ? call
                    : item->samples[ON_CPU] == SAMPLE_VALID ? trace->spans.launch[item->span]
                                                            : NO_INDEX;
    }
    uint32_t share = *first - 1;
    if (share != fresh && ownership->shares.items[share].row != row) {
        share = map_intern(&ownership->later_shares, call, row, fresh);
    }
    array_extend(ownership->shares, (size_t)share + 1,
                 (struct call_share){.row = row, .host_span = host_span, .is_completed = true});
    return &ownership->shares.items[share];
}

static void give(struct ownership *ownership, const struct gpu_item *item) {
    struct row_tally *tally = ownership->tally;
    struct owners owners = owners_of(ownership->index, item->span);
    struct claim claim = find_claim(ownership, item, owners);
    struct combination *combination = find_combination(ownership, &claim);
    if (!combination->is_match && !gpu_item_matches(tally->scope, item)) {
        return;
    }
    if (combination->row == NO_INDEX) {
        combination->row = add_row(ownership, &claim);
    }
    struct call_share *share = find_share(ownership, item, claim.call, combination->row);
    share->gpu_ns = add_unsigned_saturating(share->gpu_ns, gpu_item_duration(item, ON_GPU));
    share->is_completed &= item->is_completed;
    struct gpu_row *row = &tally->result.rows.items[share->row];
    if (tally_note_item(tally, row, item)) {
        row->owner_span = claim.owner_span;
    }
}

static void count_share(struct ownership *ownership, const struct call_share *share) {
    struct gpu_row *row = &ownership->tally->result.rows.items[share->row];
    row->count++;
    row->completed += share->is_completed;
    if (share->is_completed) {
        tally_add_sample(ownership->tally, row, ON_GPU, share->gpu_ns);
    }
    if (share->is_completed && share->host_span != NO_INDEX) {
        tally_add_sample(ownership->tally, row, ON_CPU,
                         (uint64_t)ownership->trace->spans.duration_ns[share->host_span]);
    }
}

void tally_owners(struct row_tally *tally) {
    const struct trace *trace = tally->scope->trace;
    const struct gpu_options *options = &tally->options;
    struct ownership ownership = {
        .tally = tally,
        .trace = trace,
        .index = options->owners ? options->owners : owners_create(trace),
        .shapes_key = options->splits_by_shapes
                          ? strings_find(&trace->strings, TEXT(SHAPES_ARGUMENT))
                          : NO_INDEX,
        .first_share_of_call = memory_allocate(trace->spans.count, sizeof(uint32_t)),
    };
    for (size_t index = 0; index <= options->more_group_count; index++) {
        ownership.has_group[gpu_nth_group(options, index)] = true;
    }
    // Among zones, "annotation" alone means their recorded values instead.
    bool takes_zones = options->group != GPU_BY_ANNOTATION || options->more_group_count > 0;
    struct item_cursor cursor = gpu_items_begin(tally->scope);
    for (struct gpu_item item; gpu_next_item(&cursor, &item);) {
        if ((takes_zones || !item.zone) && item.span != NO_INDEX && !item.is_nested &&
            gpu_item_duration(&item, ON_GPU) >= options->least_gpu_ns) {
            give(&ownership, &item);
        }
    }
    if (!options->owners) {
        owners_release(ownership.index);
    }
    memory_free(ownership.first_share_of_call);
    map_free(&ownership.later_shares);
    ARRAY_EACH (const struct call_share, share, ownership.shares) {
        count_share(&ownership, share);
    }
    array_free(ownership.shares);
}
