#include "base/readable.h"

#include "base/decimal.h"
#include "base/demangle.h"
#include "base/display.h"
#include "base/signature.h"
#include "base/unicode.h"

#define ELLIPSIS TEXT("…")

enum {
    LONGEST_WHOLE_IDENTIFIER = 80,
    LONGEST_TYPED_NAME = 48,
    LONGEST_TYPED_SIGNATURE = 96,
};

// Generated matrix kernels are named by their layout, their types and a tile such as 128x64x32,
// and then by dozens of tuning options. Returns where the tile ends, or 0.
static size_t find_tile_end(struct text name) {
    if (name.length <= LONGEST_WHOLE_IDENTIFIER || text_find_last(name, ' ') ||
        text_find_last(name, '/')) {
        return 0;
    }
    size_t crosses = 0;
    for (size_t index = 1; index + 1 < name.length; index++) {
        const char *at = &name.bytes[index];
        if (*at == '_' && crosses >= 2 && is_digit(at[-1])) {
            return index;
        }
        crosses = *at == '_' ? 0 : crosses + (*at == 'x' && is_digit(at[-1]) && is_digit(at[1]));
    }
    return 0;
}

static bool append_demangled(struct buffer *out, struct text name) {
    struct buffer signature = {0};
    bool is_mangled = demangle_for_display(&signature, name);
    if (is_mangled && !signature_append_brief(out, buffer_text(&signature))) {
        buffer_append(out, buffer_text(&signature));
    }
    buffer_free(&signature);
    return is_mangled;
}

struct text readable_name(struct text name, struct buffer *room) {
    room->length = 0;
    if (name.length == 0) {
        return name;
    }
    bool may_be_signature = text_find_last(name, '(') || text_starts_with(name, TEXT("void "));
    if (append_demangled(room, name) || (may_be_signature && signature_append_brief(room, name))) {
        return buffer_text(room);
    }
    size_t tile_end = find_tile_end(name);
    if (tile_end == 0) {
        return name;
    }
    buffer_append(room, (struct text){name.bytes, tile_end});
    buffer_append(room, ELLIPSIS);
    return buffer_text(room);
}

// The folders of the first path in the text, without the slash after the last of them.
static struct text find_folders(struct text text) {
    const char *start = text_find(text, TEXT("/"));
    if (!start) {
        return (struct text){text.bytes, 0};
    }
    const char *space = text_find(text_between(start, text_end(text)), TEXT(" "));
    struct text path = text_between(start, space ? space : text_end(text));
    while (start > text.bytes && start[-1] != ' ') {
        start--;
    }
    path.length -= path.length > 1; // a slash at the very end is part of the last name
    return text_between(start, text_find_last(path, '/'));
}

// Leaves out as few of the first folders as saves that many columns, or else all of them.
static void drop_folders(struct buffer *out, struct text text, struct text folders, size_t excess) {
    struct text kept = folders;
    for (size_t saved = 0; kept.length > 0 && saved <= excess;) {
        const char *slash = text_find(text_from(kept, 1), TEXT("/"));
        struct text folder = text_between(kept.bytes, slash ? slash : text_end(kept));
        saved += display_width(folder);
        kept = text_from(kept, folder.length);
    }
    buffer_append(out, text_between(text.bytes, folders.bytes));
    buffer_append(out, ELLIPSIS);
    buffer_append(out, text_between(kept.bytes, text_end(text)));
}

// Where the part begins that should outlast the rest: a template's arguments, a tile, or what
// follows a colon, as a Python function does its file. NULL if there is none.
static const char *find_telling_end(struct text text) {
    if (text_ends_with(text, TEXT(">"))) {
        return text_find(text, TEXT("<"));
    }
    return text_ends_with(text, ELLIPSIS) ? text_find_last(text, '_') : text_find(text, TEXT(": "));
}

static size_t append_start(struct buffer *out, struct text text, size_t max_width) {
    if (display_width(text) <= max_width) {
        return display_append(out, text, max_width);
    }
    struct text rest = text;
    size_t length = 0;
    for (size_t width = 0; rest.length > 0 && width < max_width;) {
        length = text.length - rest.length;
        unicode_next(&rest);
        width += display_width(text_between(text.bytes + length, rest.bytes));
    }
    size_t used = display_append(out, (struct text){text.bytes, length}, max_width);
    buffer_append(out, ELLIPSIS);
    return used + 1;
}

static size_t fit_without_folders(struct buffer *out, struct text text, size_t max_width) {
    const char *split = find_telling_end(text);
    size_t least_start = max_width / 3;
    if (!split || split == text.bytes || least_start < 4 || display_width(text) <= max_width) {
        return display_append(out, text, max_width);
    }
    struct text end = text_between(split, text_end(text));
    size_t end_width = display_width(end);
    struct text start = text_between(text.bytes, split);
    size_t start_width = end_width + least_start < max_width ? max_width - end_width : least_start;
    // A part of a line's number would be taken for another line.
    const char *line = text_ends_with(start, TEXT(")")) ? text_find_last(start, '(') : NULL;
    if (line && display_width(start) > start_width) {
        size_t file_width = display_width(text_between(start.bytes, line)) + 1;
        start_width = file_width < start_width ? file_width : start_width;
    }
    size_t used = append_start(out, start, start_width);
    return used + display_append(out, end, max_width - used);
}

size_t readable_fit(struct buffer *out, struct text text, size_t max_width) {
    size_t width = display_width(text);
    if (width <= max_width) {
        return display_append(out, text, max_width);
    }
    struct text folders = find_folders(text);
    struct buffer shorter = {0};
    if (folders.length > 1) {
        drop_folders(&shorter, text, folders, width - max_width);
        text = buffer_text(&shorter);
    }
    width = fit_without_folders(out, text, max_width);
    buffer_free(&shorter);
    return width;
}

size_t readable_append(struct buffer *out, struct text name, size_t max_width) {
    struct buffer room = {0};
    size_t width = readable_fit(out, readable_name(name, &room), max_width);
    buffer_free(&room);
    return width;
}

// Whether the text has each of the pieces that the separator divides the part into.
static bool has_pieces(struct text text, struct text part, struct text separator,
                       bool ignores_case) {
    for (;;) {
        const char *end = text_find(part, separator);
        struct text piece = text_between(part.bytes, end ? end : text_end(part));
        bool has_piece =
            piece.length == 0 || (ignores_case ? text_contains_ignoring_case(text, piece)
                                               : text_find(text, piece) != NULL);
        if (!has_piece || !end) {
            return has_piece;
        }
        part = text_from(part, piece.length + separator.length);
    }
}

// Takes off what name_list.c adds to a name, and returns the words of that.
static struct text take_mark(struct text *part) {
    const char *opening = text_find(*part, TEXT(" ‹"));
    if (!opening || opening == part->bytes || !text_ends_with(*part, TEXT("›"))) {
        return TEXT("");
    }
    struct text words = text_between(opening + strlen(" ‹"), text_end(*part) - strlen("›"));
    *part = text_between(part->bytes, opening);
    return text_starts_with(words, TEXT("#")) ? TEXT("") : words;
}

bool readable_contains(struct text name, struct text part, bool ignores_case) {
    if (ignores_case ? text_contains_ignoring_case(name, part) : text_find(name, part) != NULL) {
        return true;
    }
    struct buffer room = {0};
    struct text readable = readable_name(name, &room);
    bool may_match = room.length > 0 || text_find(part, ELLIPSIS) || text_find(part, TEXT(" ‹"));
    struct text words = take_mark(&part);
    bool has_part = may_match && !text_equal(part, ELLIPSIS) &&
                    has_pieces(readable, part, ELLIPSIS, ignores_case) &&
                    (has_pieces(name, words, TEXT(" "), ignores_case) ||
                     has_pieces(readable, words, TEXT(" "), ignores_case));
    buffer_free(&room);
    return has_part;
}

void readable_append_shell_word(struct buffer *out, struct text name) {
    struct buffer room = {0};
    struct text part = readable_name(name, &room);
    size_t longest = room.length > 0 ? LONGEST_TYPED_SIGNATURE : LONGEST_TYPED_NAME;
    struct text folders = find_folders(part);
    if (room.length > 0 && text_ends_with(part, ELLIPSIS)) {
        part.length -= ELLIPSIS.length;
    } else if (part.length > longest && folders.length > 0) {
        part = text_between(text_end(folders) + 1, text_end(part));
    }
    struct text rest = part;
    while (rest.length > 0 && part.length - rest.length < longest &&
           (unsigned char)rest.bytes[0] >= ' ') {
        unicode_next(&rest);
    }
    display_append_shell_word(out, text_between(part.bytes, rest.bytes));
    buffer_free(&room);
}
