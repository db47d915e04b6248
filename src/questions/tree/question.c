#include "questions/question.h"
#include "questions/tree/folding.h"

enum {
    FORMAT_FOLDED = FIRST_OWN_FORMAT,
};

// Stacks take many rows to reach their first kernel.
#define DEFAULT_GPU_ROWS 40

static const struct column node_columns[] = {
    COLUMN_OF(tree_node, name, "the last on its path", AS_TEXT, HEADED("name", 0)),
    COLUMN_OF(tree_node, side, "whose time it has", AS_SIDE, HEADED("side", 1)),
    COLUMN_OF(tree_node, depth, "0 for a root; each row follows its parent", AS_NUMBER),
    COLUMN_OF(tree_node, count, "of spans", AS_COUNT, HEADED("count", 0)),
    COLUMN_OF(tree_node, total_ns, "with their children", AS_DURATION, HEADED("total", 0)),
    COLUMN_OF(tree_node, self_ns, "outside their children", AS_DURATION, HEADED("self", 0)),
    COLUMN_OF(tree_node, share, "of all work on its side", AS_SHARE, OR_NULL, HEADED("share", 0)),
    COLUMN_OF(tree_node, is_work, "only work has a share", AS_FLAG),
    COLUMN_OF(tree_node, is_launcher, "with `--gpu`: it is a frame of the host's stack", AS_FLAG,
              OR_ABSENT),
};

static const struct table_type node_type =
    TABLE_TYPE(tree_node, "tree_node", node_columns, "the spans with one path of names");

static const struct column result_columns[] = {LISTING_COLUMNS(node_type, "depth first")};

static const struct table_type result_type =
    TABLE_TYPE(listing, "tree", result_columns, "a call tree");

static bool prepare(struct request *request, struct error *error) {
    bool is_of_gpu = request_has(request, "gpu");
    bool is_folded = request->format == FORMAT_FOLDED;
    if (request_has(request, "whole-stacks") && !is_of_gpu) {
        return error_set(error, "--whole-stacks needs --gpu.");
    }
    if (is_folded && (request_has(request, "inverted") || request_has(request, "depth") ||
                      request_has(request, "top"))) {
        return error_set(error, "folded stacks hold every path from its root; leave out "
                                "--inverted, --depth and --top.");
    }
    if (is_folded) {
        request->limit = SIZE_MAX;
    } else if (is_of_gpu && !request_has(request, "top") && !request_has(request, "all")) {
        request->limit = DEFAULT_GPU_ROWS;
    }
    request->reading.arguments.key = request_group_key(request).argument;
    request->reading.arguments.keeps_operators = is_of_gpu;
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
        .is_of_launches = request_has(request, "gpu"),
        .keeps_every_frame = request_has(request, "whole-stacks"),
    };
    struct tree *tree = memory_allocate(1, sizeof *tree);
    *tree = tree_compute(answer->selection, options);
    struct table nodes = table_of_array(node_type, tree->nodes);
    nodes.omitted_rows = tree->omitted_nodes;
    nodes.context = tree;
    nodes.depth_of = depth_of;
    nodes.is_work = is_work;
    if (options.is_of_launches) {
        table_edit_column(&nodes, "side")->heading = NULL;
        table_edit_column(&nodes, "self_ns")->heading = NULL;
        table_edit_column(&nodes, "total_ns")->heading = "gpu time";
    } else {
        table_drop_column(&nodes, "is_launcher");
    }
    answer_with_listing(answer, nodes);
    return true;
}

static void write_text(const struct answer *answer, const struct terminal *terminal) {
    if (request_has(answer->request, "gpu") && table_whole_count(&answer->main_table) == 0) {
        buffer_append(terminal->out, TEXT("There is no GPU work to show.\n"));
        answer_write_health(answer, terminal);
    } else {
        listing_write_rows_as_text(answer, terminal);
    }
}

static bool write_folded(const struct answer *answer, const struct destination *destination,
                         struct error *error) {
    (void)error;
    struct folding folding = {.tree = answer->main_table.context};
    struct buffer line = {0};
    ARRAY_EACH (const struct tree_node, node, folding.tree->nodes) {
        line.length = 0;
        folding_add(&folding, node, &line);
        if (line.length > 0) {
            fwrite(line.bytes, 1, line.length, destination->file);
        }
    }
    return true;
}

static const struct option_type tree_options[] = {
    FORMAT_OPTION(TABLE_FORMATS, [FORMAT_FOLDED] = "folded"),
    LIMIT_OPTIONS(20),
    SORT_OPTION([TREE_BY_SHARE] = "share", [TREE_BY_TOTAL] = "total", [TREE_BY_SELF] = "self",
                [TREE_BY_COUNT] = "count", [TREE_BY_NAME] = "name"),
    GROUP_OPTION(SPAN_GROUPS),
    FLAG_OPTION("inverted", "start from self time, and go up to the callers"),
    FLAG_OPTION("gpu", "show GPU time, under the host's stacks that launched it"),
    FLAG_OPTION("whole-stacks", "with --gpu, keep every frame as it was recorded"),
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
                "--inverted, it shows who calls that name. With --gpu, every time is the "
                "GPU's, and is given to the stack that launched the work.",
            .options = tree_options,
        },
    .schema = "weft.tree/1",
    .type = &result_type,
    .prepare = prepare,
    .answer = answer_tree,
    .write_text = write_text,
    .write = write_folded,
};
