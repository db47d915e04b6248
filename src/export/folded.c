// The whole call tree as folded stacks.
#include "export/batches.h"
#include "questions/tree/folding.h"

#define FLUSHED_BYTES (1 << 20)

struct export_account export_folded(const struct trace *trace, struct export_target target) {
    struct selection selection = selection_of_everything(trace);
    struct tree tree =
        tree_compute(&selection, (struct tree_options){.order = TREE_BY_NAME, .limit = SIZE_MAX});
    struct folding folding = {.tree = &tree};
    struct buffer out = {0};
    ARRAY_EACH (const struct tree_node, node, tree.nodes) {
        folding_add(&folding, node, &out);
        if (out.length >= FLUSHED_BYTES) {
            batches_finish(&target, &out);
        }
    }
    batches_finish(&target, &out);

    struct export_account account = export_account_create(trace, 0);
    account.omitted[OMITTED_NOT_WORK] = folding.omitted_spans;
    account.changed_names = (int64_t)folding.changed.texts.count;
    return account;
}
