#include "table/grid.h"

#include <ctype.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/display.h"
#include "base/units.h"
#include "io/append.h"

enum {
    MEASURED_ROWS = 1000,
    GAP = 2,
    LEAST_TEXT_WIDTH = 24, // a line that needs more than the terminal has is left to wrap
};

struct grid_column {
    struct text name;
    enum unit unit;
    size_t name_width, number_width, text_width;
    size_t width;
};

struct grid {
    struct terminal terminal;
    ARRAY(struct grid_column) columns;
    ARRAY(struct cell) held; // the rows that are being measured
    struct arena held_texts;
    size_t text_limit; // 0 until the widths are decided
    struct buffer spelt;
};

// An expression such as `count(*) / duration_ns` is in no unit that its last word would tell.
static enum unit find_unit(struct text name) {
    static const char *const times[] = {"start_ns", "end_ns", "time_ns",   "at_ns",
                                        "from_ns",  "to_ns",  "present_ns"};
    for (size_t index = 0; index < name.length; index++) {
        if (!isalnum((unsigned char)name.bytes[index]) && name.bytes[index] != '_') {
            return UNIT_NUMBER;
        }
    }
    for (size_t index = 0; index < COUNT_OF(times); index++) {
        if (text_is(name, times[index])) {
            return UNIT_TIME;
        }
    }
    if (text_ends_with(name, TEXT("_ns"))) {
        return text_is(name, "origin_ns") ? UNIT_NUMBER : UNIT_DURATION;
    }
    return text_is(name, "bytes") || text_ends_with(name, TEXT("_bytes")) ? UNIT_BYTES
                                                                          : UNIT_NUMBER;
}

struct grid *grid_create(struct terminal terminal, const struct text *names, size_t count) {
    struct grid *grid = memory_allocate(1, sizeof *grid);
    grid->terminal = terminal;
    for (size_t index = 0; index < count; index++) {
        array_push(grid->columns, (struct grid_column){names[index], find_unit(names[index]),
                                                       display_width(names[index])});
    }
    return grid;
}

// The result is escaped, and good until the next call.
static struct text spell(struct grid *grid, const struct grid_column *column, struct cell cell) {
    grid->spelt.length = 0;
    if (column->unit != UNIT_NUMBER && cell.type == CELL_REAL && fabs(cell.real) < 0x1p62) {
        cell = cell_of_integer(llround(cell.real));
    }
    if (column->unit != UNIT_NUMBER && cell.type == CELL_INTEGER && cell.integer != UNKNOWN) {
        enum unit unit =
            column->unit == UNIT_TIME && cell.integer < 0 ? UNIT_DURATION : column->unit;
        append_text(&grid->spelt, text_of(units_spell(cell.integer, unit).text));
    } else if (cell.type == CELL_REAL && fabs(cell.real) < 1e5) {
        buffer_printf(&grid->spelt, "%.6g", cell.real);
    } else {
        cell_append_shown(&grid->spelt, cell);
    }
    return buffer_text(&grid->spelt);
}

static size_t width_of_escaped(struct text text) {
    for (size_t index = 0; index < text.length; index++) {
        if ((unsigned char)text.bytes[index] > '~') {
            return display_width(text);
        }
    }
    return text.length;
}

static size_t wider(size_t left, size_t right) {
    return left > right ? left : right;
}

// Returns the width of a line.
static size_t limit_texts(struct grid *grid, size_t limit) {
    size_t total = 0;
    grid->text_limit = limit;
    for (size_t index = 0; index < grid->columns.count; index++) {
        struct grid_column *column = &grid->columns.items[index];
        size_t cuttable = wider(column->text_width, column->name_width);
        column->width = wider(cuttable < limit ? cuttable : limit, column->number_width);
        total += column->width + GAP;
    }
    return total - GAP;
}

static void append_spaces(struct buffer *out, size_t count) {
    memset(append_room(out, count), ' ', count);
    out->length += count;
}

// Writes the names if there are no cells. Padding is held back, so that no line ends in spaces.
static void write_line(struct grid *grid, const struct cell *cells) {
    struct buffer *out = grid->terminal.out;
    size_t padding = 0;
    for (size_t index = 0; index < grid->columns.count; index++) {
        const struct grid_column *column = &grid->columns.items[index];
        struct cell cell = cells ? cells[index] : cell_of_text(column->name);
        struct text text = spell(grid, column, cell);
        if (text.length == 0) {
            padding += column->width + GAP;
            continue;
        }
        size_t width = width_of_escaped(text);
        if (cell.type == CELL_TEXT && width > grid->text_limit) {
            grid->spelt.length = 0;
            width = display_append(&grid->spelt, cell_text(cell), grid->text_limit);
            text = buffer_text(&grid->spelt);
        }
        size_t spare = wider(column->width, width) - width;
        bool is_on_right = column->text_width == 0;
        append_spaces(out, padding + (is_on_right ? spare : 0));
        append_text(out, text);
        padding = GAP + (is_on_right ? 0 : spare);
    }
}

static void write_held(struct grid *grid) {
    size_t room = grid->terminal.width;
    for (size_t limit = room; limit_texts(grid, limit) > room && limit > LEAST_TEXT_WIDTH;) {
        limit--;
    }
    terminal_style(&grid->terminal, STYLE_BOLD);
    write_line(grid, NULL);
    terminal_style(&grid->terminal, STYLE_PLAIN);
    APPEND(grid->terminal.out, "\n");
    for (size_t first = 0; first < grid->held.count; first += grid->columns.count) {
        write_line(grid, &grid->held.items[first]);
        APPEND(grid->terminal.out, "\n");
    }
}

void grid_add(struct grid *grid, const struct cell *cells) {
    if (grid->text_limit > 0) {
        write_line(grid, cells);
        APPEND(grid->terminal.out, "\n");
        return;
    }
    for (size_t index = 0; index < grid->columns.count; index++) {
        struct grid_column *column = &grid->columns.items[index];
        struct cell cell = cells[index];
        size_t *width = cell.type == CELL_TEXT ? &column->text_width : &column->number_width;
        *width = wider(*width, width_of_escaped(spell(grid, column, cell)));
        if (cell.type == CELL_TEXT) {
            cell = cell_of_text(arena_copy(&grid->held_texts, cell_text(cell)));
        }
        array_push(grid->held, cell);
    }
    if (grid->held.count == MEASURED_ROWS * grid->columns.count) {
        write_held(grid);
    }
}

void grid_finish(struct grid *grid) {
    if (grid->text_limit == 0) {
        write_held(grid);
    }
}

void grid_free(struct grid *grid) {
    if (grid) {
        array_free(grid->columns);
        array_free(grid->held);
        arena_free(&grid->held_texts);
        buffer_free(&grid->spelt);
        memory_free(grid);
    }
}
