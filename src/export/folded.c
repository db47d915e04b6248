// Folded stacks, as flame graph tools read them: "outer;inner SELF_NS", a line for each path.
#include "export/batches.h"
#include "io/append.h"
#include "questions/tree/tree.h"

// Stacks on a device start with this, so that no flame adds their time to the host's.
#define DEVICE_FRAME "[device];"

#define FLUSHED_BYTES (1 << 20)

// The format has no escapes. Returns whether the name had to change.
static bool append_frame(struct buffer *path, struct text name) {
    char *next = append_room(path, name.length + 1);
    bool is_changed = false;
    for (const char *byte = name.bytes; byte < text_end(name); byte++, next++) {
        *next = *byte == ';' ? ',' : (unsigned char)*byte < ' ' ? ' ' : *byte;
        is_changed |= *next != *byte;
    }
    *next++ = ';';
    append_done(path, next);
    return is_changed;
}

struct export_account export_folded(const struct trace *trace, struct export_target target) {
    struct selection selection = selection_of_everything(trace);
    struct tree tree =
        tree_compute(&selection, (struct tree_options){.order = TREE_BY_NAME, .limit = SIZE_MAX});
    int64_t omitted_spans = 0;
    struct strings changed = {0};
    ARRAY(size_t) lengths = {0}; // of the path, up to each depth
    struct buffer path = {0}, out = {0};
    ARRAY_EACH (const struct tree_node, node, tree.nodes) {
        lengths.count = (size_t)node->depth;
        path.length = node->depth > 0 ? array_last(lengths) : 0;
        if (node->depth == 0 && node->side == SIDE_DEVICE) {
            APPEND(&path, DEVICE_FRAME);
        }
        if (append_frame(&path, node->name)) {
            strings_intern(&changed, node->name);
        }
        array_push(lengths, path.length);
        // The format cannot mark a line, and every line would enter the shares.
        if (!tree.grouping.groups.items[node->group].is_work) {
            omitted_spans += node->count;
        } else if (node->self_ns > 0) {
            append_text(&out, (struct text){path.bytes, path.length - 1});
            APPEND(&out, " ");
            append_integer(&out, node->self_ns);
            APPEND(&out, "\n");
        }
        if (out.length >= FLUSHED_BYTES) {
            batches_finish(&target, &out);
        }
    }
    batches_finish(&target, &out);

    struct export_account account = export_account_create(trace, 0);
    account.omitted[OMITTED_NOT_WORK] = omitted_spans;
    account.changed_names = (int64_t)changed.texts.count;
    return account;
}
