#include "questions/tree/folding.h"

#include "io/append.h"

// Stacks of a device's time start with this, so that no flame adds their time to the host's.
#define DEVICE_FRAME "[device];"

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

void folding_add(struct folding *folding, const struct tree_node *node, struct buffer *out) {
    struct buffer *path = &folding->path;
    folding->lengths.count = (size_t)node->depth;
    path->length = node->depth > 0 ? array_last(folding->lengths) : 0;
    if (node->depth == 0 && node->side == SIDE_DEVICE) {
        APPEND(path, DEVICE_FRAME);
    }
    if (append_frame(path, node->name)) {
        strings_intern(&folding->changed, node->name);
    }
    array_push(folding->lengths, path->length);
    // The format cannot mark a line, and every line would enter the shares.
    if (!folding->tree->grouping.groups.items[node->group].is_work) {
        folding->omitted_spans += node->count;
    } else if (node->self_ns > 0) {
        append_text(out, (struct text){path->bytes, path->length - 1});
        APPEND(out, " ");
        append_integer(out, node->self_ns);
        APPEND(out, "\n");
    }
}
