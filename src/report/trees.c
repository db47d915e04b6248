// The blocks "tree", "launch-tree" and their inverted ones: the nodes of `weft tree`, for the flame
// graph and the boxes.
#include "report/payload.h"

static enum box_kind kind_of(const struct label *label) {
    if (label->role != ROLE_ORDINARY || label->kind == SPAN_ANNOTATION) {
        return label->role != ROLE_ORDINARY ? BOX_TASK : BOX_PASS;
    }
    return label->cache == CACHE_MISS ? BOX_MISS : label->cache == CACHE_HIT ? BOX_HIT : BOX_SPAN;
}

// Hits that are known only as totals, which have no caller.
static void write_hit_totals(struct payload *payload, struct buffer *block) {
    const struct trace *trace = payload->trace;
    struct records totals = {.prefix = "total_hits.", .fields = "name count"};
    ARRAY_EACH (const struct cache_hits, hits, trace->hits) {
        if (hits->track == NO_INDEX) {
            RECORDS_ADD(&totals, payload_string(payload, trace->labels.items[hits->label].name),
                        hits->count);
        }
    }
    records_finish(&totals, block);
}

static void write_tree(struct payload *payload, const char *name, const struct tree *tree) {
    struct records nodes = {
        .fields = "name side parent count total self kind hits misses is_work work is_span"};
    ARRAY_EACH (const struct tree_node, node, tree->nodes) {
        bool is_span = node->label != NO_INDEX;
        RECORDS_ADD(&nodes, strings_intern(&payload->strings, node->name),
                    node->is_launcher ? SIDE_HOST : node->side, index_or_none(node->parent),
                    node->count, node->total_ns, node->self_ns,
                    is_span ? kind_of(&payload->trace->labels.items[node->label]) : BOX_SPAN,
                    node->hits, node->misses, node->is_work, node->work_ns, is_span);
    }
    struct buffer block = {0};
    records_finish(&nodes, &block);
    columns_write_integers(&block, "omitted", &(int64_t){(int64_t)tree->omitted_nodes}, 1);
    write_hit_totals(payload, &block);
    block_write(&payload->blocks, name, &block);
}

void payload_write_trees(struct payload *payload) {
    write_tree(payload, "tree", &payload->figures->tree);
    write_tree(payload, "inverted-tree", &payload->figures->inverted_tree);
    write_tree(payload, "launch-tree", &payload->figures->launch_tree);
    write_tree(payload, "inverted-launch-tree", &payload->figures->inverted_launch_tree);
}
