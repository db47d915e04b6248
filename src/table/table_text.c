// Tables for people: aligned, in readable units, and no wider than the terminal.
#include <inttypes.h>

#include "base/display.h"
#include "base/name_list.h"
#include "io/append.h"
#include "table/spelling.h"
#include "table/table.h"

enum {
    GAP = 2,
    COMFORTABLE_TEXT_WIDTH = 40, // columns are dropped before a text gets less than this
    LEAST_TEXT_WIDTH = 12,
    LEAST_RAW_TEXT_WIDTH = 24, // a line that needs more than the terminal has is left to wrap
};

struct column_layout {
    size_t fixed_width, cuttable_width; // of its widest cells; both are 0 if it is not shown
    bool is_on_right;
    struct name_list names; // one for each row, while the rows that were measured are written
};

struct text_layout {
    struct terminal terminal;
    size_t text_limit; // the width to which texts are cut
    size_t indented_column;
    struct buffer spelt;
    struct column_layout columns[];
};

struct shown_cell {
    struct text text; // not yet escaped
    bool is_cuttable;
};

static size_t wider(size_t left, size_t right) {
    return left > right ? left : right;
}

static size_t column_width(const struct column_layout *column, size_t text_limit) {
    return wider(column->fixed_width,
                 column->cuttable_width < text_limit ? column->cuttable_width : text_limit);
}

static bool is_shortened(const struct column *column) {
    return column->type == COLUMN_TEXT || column->type == COLUMN_STRING;
}

static void append_real(struct buffer *out, double value, enum unit unit) {
    if (unit == UNIT_SHARE) {
        buffer_printf(out, "%s", units_share(value).text);
    } else if (fabs(value) >= 1e5 && fabs(value) < 1e15) {
        buffer_printf(out, "%s", units_count(llround(value)).text);
    } else {
        buffer_printf(out, "%.6g", value);
    }
}

static void append_figure(struct buffer *out, struct cell cell, enum unit unit) {
    if (cell.type == CELL_NULL) {
        APPEND(out, "-");
    } else if (cell.type == CELL_FLAG) {
        append_text(out, cell.integer ? TEXT("yes") : TEXT("no"));
    } else if (cell.type == CELL_REAL) {
        append_real(out, cell.real, unit);
    } else if (cell.type == CELL_UNSIGNED && cell.integer < 0) {
        buffer_printf(out, unit == UNIT_DURATION ? "centuries" : "%" PRIu64,
                      (uint64_t)cell.integer);
    } else {
        append_text(out, text_of(units_spell(cell.integer, unit).text));
    }
}

// A query may put any value in a column, whatever its unit.
static void append_raw_figure(struct buffer *out, struct cell cell, enum unit unit) {
    if (unit != UNIT_NUMBER && cell.type == CELL_REAL && fabs(cell.real) < 0x1p62) {
        cell = cell_of_integer(llround(cell.real));
    }
    if (unit != UNIT_NUMBER && cell_integer(cell) != UNKNOWN) {
        append_figure(out, cell, unit == UNIT_TIME && cell.integer < 0 ? UNIT_DURATION : unit);
    } else if (cell.type == CELL_REAL && fabs(cell.real) < 1e5) {
        append_real(out, cell.real, unit);
    } else {
        cell_append_shown(out, cell);
    }
}

// The result is good until the next call.
static struct shown_cell show_cell(const struct table *table, size_t row, size_t index,
                                   struct text_layout *layout) {
    const struct column *column = &table->columns[index];
    struct cell cell =
        row == TABLE_HEADINGS ? cell_of_word(column->heading) : table_cell(table, row, column);
    if (row != TABLE_HEADINGS && column->type == COLUMN_CHOICE && table->is_work &&
        !table->is_work(table_row(table, row))) {
        cell = cell_of_word("not work");
    }
    if (cell.type == CELL_TEXT || column_holds_text(column)) {
        const struct name_list *list = &layout->columns[index].names;
        return (struct shown_cell){.text = row < list->names.count ? list->names.items[row].shown
                                                                   : cell_text(cell),
                                   .is_cuttable = table->is_raw || is_shortened(column)};
    }
    struct buffer *out = &layout->spelt;
    out->length = 0;
    if (column->type == COLUMN_INTEGER && column->unit == UNIT_DURATION && table->is_lower_bound &&
        table->is_lower_bound(table_row(table, row))) {
        APPEND(out, "≥");
    }
    if (table->is_raw) {
        append_raw_figure(out, cell, column->unit);
    } else {
        append_figure(out, cell, units_resolve(column->unit, layout->terminal.duration_unit));
    }
    return (struct shown_cell){.text = buffer_text(out)};
}

static size_t depth_at(const struct table *table, size_t row, size_t index,
                       const struct text_layout *layout) {
    return table->depth_of && row != TABLE_HEADINGS && index == layout->indented_column
               ? table->depth_of(table_row(table, row))
               : 0;
}

static bool is_known_anywhere(const struct table *table, const struct column *column) {
    for (size_t row = 0; row < table->row_count; row++) {
        if (table_cell(table, row, column).type != CELL_NULL) {
            return true;
        }
    }
    return false;
}

static void measure_cell(const struct table *table, size_t row, size_t index,
                         struct text_layout *layout) {
    struct shown_cell cell = show_cell(table, row, index, layout);
    struct column_layout *column = &layout->columns[index];
    size_t *width = cell.is_cuttable ? &column->cuttable_width : &column->fixed_width;
    *width = wider(*width, display_width(cell.text) + depth_at(table, row, index, layout));
}

static void list_names(const struct table *table, size_t index, struct name_list *list) {
    list->keeps_spelling = table->is_raw;
    for (size_t row = 0; row < table->row_count; row++) {
        struct cell cell = table_cell(table, row, &table->columns[index]);
        array_push(list->names, (struct listed_name){
                                    .whole = cell.type == CELL_TEXT ? cell_text(cell) : TEXT(""),
                                    .room = SIZE_MAX});
    }
    name_list_show(list);
}

static void measure_columns(const struct table *table, struct text_layout *layout) {
    layout->indented_column = SIZE_MAX;
    for (size_t index = 0; index < table->column_count; index++) {
        const struct column *column = &table->columns[index];
        if (!column->heading ||
            (table->omits_unknown_columns && !is_known_anywhere(table, column))) {
            continue;
        }
        if (layout->indented_column == SIZE_MAX && is_shortened(column)) {
            layout->indented_column = index;
        }
        if (table->is_raw || is_shortened(column)) {
            list_names(table, index, &layout->columns[index].names);
        }
        for (size_t row = 0; row < table->row_count; row++) {
            measure_cell(table, row, index, layout);
        }
        layout->columns[index].is_on_right =
            table->is_raw ? layout->columns[index].cuttable_width == 0
                          : !column_holds_text(column) && column->type != COLUMN_FLAG;
        measure_cell(table, TABLE_HEADINGS, index, layout);
    }
}

static bool is_too_wide(const struct table *table, const struct text_layout *layout,
                        size_t text_limit) {
    size_t total = 0;
    for (size_t index = 0; index < table->column_count; index++) {
        size_t width = column_width(&layout->columns[index], text_limit);
        total += width > 0 ? width + GAP : 0;
    }
    return total > layout->terminal.width + GAP;
}

static bool drop_column(const struct table *table, struct text_layout *layout) {
    size_t dropped = 0;
    unsigned highest = 0;
    for (size_t index = 0; index < table->column_count; index++) {
        if (column_width(&layout->columns[index], SIZE_MAX) > 0 &&
            table->columns[index].dispensability > highest) {
            highest = table->columns[index].dispensability;
            dropped = index;
        }
    }
    if (highest > 0) {
        name_list_free(&layout->columns[dropped].names);
        layout->columns[dropped] = (struct column_layout){0};
    }
    return highest > 0;
}

static void fit_columns(const struct table *table, struct text_layout *layout) {
    while (is_too_wide(table, layout, COMFORTABLE_TEXT_WIDTH) && drop_column(table, layout)) {
    }
    size_t least = table->is_raw ? LEAST_RAW_TEXT_WIDTH : LEAST_TEXT_WIDTH;
    layout->text_limit = layout->terminal.width;
    while (layout->text_limit > least && is_too_wide(table, layout, layout->text_limit)) {
        layout->text_limit--;
    }
}

// An indent that would leave no room for the text stops, and shows the depth as a number.
static size_t write_indent(struct buffer *out, size_t depth, size_t width) {
    size_t before = out->length;
    if (depth <= width / 2) {
        buffer_printf(out, "%*s", (int)depth, "");
    } else {
        buffer_printf(out, "%*zu ", (int)(width / 2), depth);
    }
    return (size_t)smaller((int64_t)(out->length - before), (int64_t)width);
}

// Cuts the names of a column that is narrower than they are, and keeps them apart.
static void fit_names(const struct table *table, size_t index, struct text_layout *layout) {
    struct column_layout *column = &layout->columns[index];
    size_t width = column_width(column, layout->text_limit);
    if (column->cuttable_width <= layout->text_limit && !table->depth_of) {
        return;
    }
    for (size_t row = 0; row < column->names.names.count; row++) {
        size_t depth = depth_at(table, row, index, layout);
        layout->spelt.length = 0;
        column->names.names.items[row].room =
            width - (depth > 0 ? write_indent(&layout->spelt, depth, width) : 0);
    }
    name_list_show(&column->names);
}

static void append_spaces(struct buffer *out, size_t count) {
    memset(append_room(out, count), ' ', count);
    out->length += count;
}

// Padding is held back, so that no line ends in spaces. A row that was not measured may overflow.
void table_write_text_line(const struct table *table, size_t row, struct text_layout *layout) {
    struct buffer *out = layout->terminal.out;
    size_t padding = 0;
    if (row == TABLE_HEADINGS) {
        terminal_style(&layout->terminal, STYLE_BOLD);
    }
    for (size_t index = 0; index < table->column_count; index++) {
        size_t width = column_width(&layout->columns[index], layout->text_limit);
        struct shown_cell cell =
            width > 0 ? show_cell(table, row, index, layout) : (struct shown_cell){0};
        if (cell.text.length == 0) {
            padding += width > 0 ? width + GAP : 0;
            continue;
        }
        append_spaces(out, padding);
        size_t depth = depth_at(table, row, index, layout);
        size_t indent = depth > 0 ? write_indent(out, depth, width) : 0;
        size_t room = depth > 0 ? width - indent : layout->text_limit;
        size_t used = display_width(cell.text);
        if (cell.is_cuttable && used > room && row >= layout->columns[index].names.names.count) {
            layout->spelt.length = 0;
            used = display_append(&layout->spelt, cell.text, room);
            cell.text = buffer_text(&layout->spelt);
        }
        size_t spare = wider(width, indent + used) - indent - used;
        append_spaces(out, layout->columns[index].is_on_right ? spare : 0);
        display_append(out, cell.text, SIZE_MAX);
        padding = GAP + (layout->columns[index].is_on_right ? 0 : spare);
    }
    if (row == TABLE_HEADINGS) {
        terminal_style(&layout->terminal, STYLE_PLAIN);
    }
    buffer_append_byte(out, '\n');
}

struct text_layout *table_write_text(const struct table *table, const struct terminal *terminal) {
    struct text_layout *layout =
        memory_allocate(1, sizeof *layout + table->column_count * sizeof *layout->columns);
    layout->terminal = *terminal;
    measure_columns(table, layout);
    fit_columns(table, layout);
    for (size_t index = 0; index < table->column_count; index++) {
        fit_names(table, index, layout);
    }
    table_write_text_line(table, TABLE_HEADINGS, layout);
    for (size_t row = 0; row < table->row_count; row++) {
        table_write_text_line(table, row, layout);
    }
    for (size_t index = 0; index < table->column_count; index++) {
        name_list_free(&layout->columns[index].names);
    }
    return layout;
}

void table_write_apart(const struct table *table, const struct terminal *terminal) {
    if (table->row_count > 0) {
        buffer_append_byte(terminal->out, '\n');
        table_write_text(table, terminal);
    }
}

void table_write_omitted(const struct terminal *terminal, size_t omitted_rows) {
    if (omitted_rows > 0) {
        terminal_style(terminal, STYLE_FAINT);
        buffer_printf(terminal->out, "%s more row%s; see --top N and --all.",
                      units_count((int64_t)omitted_rows).text, units_plural((int64_t)omitted_rows));
        terminal_style(terminal, STYLE_PLAIN);
        buffer_append_byte(terminal->out, '\n');
    }
}

void section_write_title(const struct terminal *terminal, const char *title) {
    buffer_append(terminal->out, terminal->out->length > 0 ? TEXT("\n") : TEXT(""));
    terminal_write(terminal, STYLE_BOLD, text_of(title));
    buffer_append_byte(terminal->out, '\n');
}

void section_write_table(const struct terminal *terminal, const char *title, struct table table) {
    if (table_whole_count(&table) == 0) {
        return;
    }
    section_write_title(terminal, title);
    table.omits_unknown_columns = true;
    if (table.row_count > 0) {
        table_write_text(&table, terminal);
    }
    table_write_omitted(terminal, table.omitted_rows);
}
