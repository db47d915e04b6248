#include "questions/tree/tree.h"

#include "cli/result.h"

static const struct column columns[] = {
    COLUMN(struct tree_node, name, "name", "name", COLUMN_TEXT, 0),
    COLUMN(struct tree_node, side, "side", "side", COLUMN_SIDE, 1),
    COLUMN(struct tree_node, depth, "depth", NULL, COLUMN_NUMBER, 0),
    COLUMN(struct tree_node, count, "count", "count", COLUMN_COUNT, 0),
    COLUMN(struct tree_node, total_ns, "total_ns", "total", COLUMN_DURATION, 0),
    COLUMN(struct tree_node, self_ns, "self_ns", "self", COLUMN_DURATION, 0),
    COLUMN(struct tree_node, share, "share", "share", COLUMN_SHARE, 0),
    COLUMN(struct tree_node, is_work, "is_work", NULL, COLUMN_FLAG, 0),
};

static bool prepare(struct request *request, struct error *error) {
    (void)error;
    request->reading.arguments.key = request_group_key(request).argument;
    return true;
}

static size_t depth_of(const void *node) {
    return (size_t)((const struct tree_node *)node)->depth;
}

static bool is_work(const void *node) {
    return ((const struct tree_node *)node)->is_work;
}

static void run(const struct job *job) {
    const struct request *request = job->request;
    struct tree_options options = {
        .key = request_group_key(request),
        .is_inverted = request->values[OPTION_INVERTED],
        .order = (enum tree_order)request->choices[OPTION_SORT],
        .limit = request->limit,
        .max_depth = request->depth,
    };
    struct tree tree = tree_compute(job->selection, options);
    struct table table = TABLE_OF(columns, tree.nodes);
    table.depth_of = depth_of;
    table.is_work = is_work;
    result_write_table(job, "weft.tree/1", &table, tree.omitted_nodes);
    tree_free(&tree);
}

const struct command tree_command = {
    .name = "tree",
    .purpose = "call tree",
    .description = "Merges spans whose paths of names are equal, across threads, and shows the "
                   "paths with the largest shares. --match keeps the paths through a name; with "
                   "--inverted, it shows who calls that name.",
    .options = OPTION_BIT(OPTION_SHORT_NAMES) | COMMON_OPTIONS | ROW_OPTIONS | FILTER_OPTIONS |
               OPTION_BIT(OPTION_SORT) | OPTION_BIT(OPTION_GROUP) | OPTION_BIT(OPTION_INVERTED) |
               OPTION_BIT(OPTION_DEPTH),
    .choices =
        {
            [OPTION_FORMAT] = CHOICES(TABLE_FORMATS),
            [OPTION_GROUP] = CHOICES(SPAN_GROUPS),
            // In the order of enum tree_order.
            [OPTION_SORT] = CHOICES("share", "total", "self", "count", "name"),
        },
    .default_limit = 20,
    .prepare = prepare,
    .run = run,
};
