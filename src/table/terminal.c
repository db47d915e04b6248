#include "table/terminal.h"

#include <ctype.h>
#include <stdint.h>

#include "base/display.h"

// In bytes, with a full stop or a comma after it.
#define LONGEST_UNIT 4

void terminal_style(const struct terminal *terminal, enum style style) {
    static const char *const codes[] = {
        [STYLE_PLAIN] = "0",    [STYLE_BOLD] = "1", [STYLE_FAINT] = "2",    [STYLE_GOOD] = "32",
        [STYLE_WARNING] = "33", [STYLE_BAD] = "31", [STYLE_COMMAND] = "36",
    };
    if (terminal->has_colour) {
        buffer_printf(terminal->out, "\033[%sm", codes[style]);
    }
}

size_t terminal_write(const struct terminal *terminal, enum style style, struct text text) {
    terminal_style(terminal, style);
    size_t width = display_append(terminal->out, text, SIZE_MAX);
    terminal_style(terminal, STYLE_PLAIN);
    return width;
}

// The first space at which a line may break, or NULL. A number stays with a unit such as "ms".
static const char *find_break(struct text words) {
    const char *space = text_find(words, TEXT(" "));
    if (!space || space == words.bytes || !isdigit((unsigned char)space[-1])) {
        return space;
    }
    const char *next = text_find(text_between(space + 1, text_end(words)), TEXT(" "));
    return (next ? next : text_end(words)) - (space + 1) <= LONGEST_UNIT ? next : space;
}

void terminal_wrap(const struct terminal *terminal, size_t column, struct text words) {
    size_t reached = column;
    while (words.length > 0) {
        const char *space = find_break(words);
        struct text word = space ? text_between(words.bytes, space) : words;
        words = text_from(words, word.length + (space != NULL));
        if (reached > column && reached + 1 + display_width(word) > terminal->width) {
            buffer_printf(terminal->out, "\n%*s", (int)column, "");
            reached = column;
        } else if (reached > column) {
            buffer_append_byte(terminal->out, ' ');
            reached++;
        }
        reached += display_append(terminal->out, word, SIZE_MAX);
    }
    buffer_append_byte(terminal->out, '\n');
}

void terminal_write_paragraph(const struct terminal *terminal, size_t column,
                              struct buffer *words) {
    if (words->length > 0) {
        terminal_wrap(terminal, column, text_trim(buffer_text(words)));
    }
    buffer_free(words);
}
