#include "questions/question.h"
#include "questions/tree/tree.h"

static const struct column node_columns[] = {
    COLUMN_OF(tree_node, name, "the last on its path", AS_TEXT, HEADED("name", 0)),
    COLUMN_OF(tree_node, side, "where it ran", AS_SIDE, HEADED("side", 1)),
    COLUMN_OF(tree_node, depth, "0 for a root; each row follows its parent", AS_NUMBER),
    COLUMN_OF(tree_node, count, "of spans", AS_COUNT, HEADED("count", 0)),
    COLUMN_OF(tree_node, total_ns, "with their children", AS_DURATION, HEADED("total", 0)),
    COLUMN_OF(tree_node, self_ns, "outside their children", AS_DURATION, HEADED("self", 0)),
    COLUMN_OF(tree_node, share, "of all work on its side", AS_SHARE, OR_NULL, HEADED("share", 0)),
    COLUMN_OF(tree_node, is_work, "only work has a share", AS_FLAG),
};

static const struct table_type node_type =
    TABLE_TYPE(tree_node, "tree_node", node_columns, "the spans with one path of names");

static const struct column result_columns[] = {LISTING_COLUMNS(node_type, "depth first")};

static const struct table_type result_type =
    TABLE_TYPE(listing, "tree", result_columns, "a call tree");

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

static bool answer_tree(struct answer *answer, struct error *error) {
    (void)error;
    const struct request *request = answer->request;
    struct tree_options options = {
        .key = request_group_key(request),
        .is_inverted = request_has(request, "inverted"),
        .order = request_choice(request, "sort"),
        .limit = request->limit,
        .max_depth = (size_t)request_number(request, "depth", 0),
    };
    struct tree tree = tree_compute(answer->selection, options);
    struct table nodes = table_of_array(node_type, tree.nodes);
    nodes.omitted_rows = tree.omitted_nodes;
    nodes.depth_of = depth_of;
    nodes.is_work = is_work;
    answer_with_listing(answer, nodes);
    return true;
}

static const struct option_type tree_options[] = {
    FORMAT_OPTION(TABLE_FORMATS),
    LIMIT_OPTIONS(20),
    SORT_OPTION([TREE_BY_SHARE] = "share", [TREE_BY_TOTAL] = "total", [TREE_BY_SELF] = "self",
                [TREE_BY_COUNT] = "count", [TREE_BY_NAME] = "name"),
    GROUP_OPTION(SPAN_GROUPS),
    FLAG_OPTION("inverted", "start from self time, and go up to the callers"),
    VALUED_OPTION("depth", TAKES_WHOLE, "N", "show N levels", .least = 1),
    FILTER_OPTIONS,
    SHORT_NAMES_OPTION,
    {0},
};

const struct question tree_question = {
    .usage =
        {
            .name = "tree",
            .purpose = "call tree",
            .description =
                "Merges spans whose paths of names are equal, across threads, and shows the "
                "paths with the largest shares. --match keeps the paths through a name; with "
                "--inverted, it shows who calls that name.",
            .options = tree_options,
        },
    .schema = "weft.tree/1",
    .type = &result_type,
    .prepare = prepare,
    .answer = answer_tree,
    .write_text = listing_write_rows_as_text,
};
