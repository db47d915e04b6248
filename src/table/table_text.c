// Tables for people: aligned, in readable units, and no wider than the terminal.
#include <inttypes.h>

#include "base/display.h"
#include "base/numbers.h"
#include "base/units.h"
#include "table/table.h"

enum {
    GAP = 2,
    COMFORTABLE_TEXT_WIDTH = 40, // columns are dropped before a text gets less than this
    LEAST_TEXT_WIDTH = 12,
};

struct layout {
    const struct table *table;
    const struct terminal *terminal;
    size_t *widths; // 0 for a column that is not shown
    size_t indented_column;
    struct buffer cell;
};

// A row of headings, among the rows of a table.
#define HEADINGS SIZE_MAX

static bool is_figure(const struct column *column) {
    return !column_holds_text(column) && column->type != COLUMN_FLAG;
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

// The result is good until the next call.
static struct text format_cell(struct layout *layout, size_t row, size_t index) {
    const struct table *table = layout->table;
    const struct column *column = &table->columns[index];
    struct cell cell = table_cell(table, row, column);
    if (column->type == COLUMN_CHOICE && table->is_work && !table->is_work(table_row(table, row))) {
        return TEXT("not work");
    }
    if (column_holds_text(column) || cell.type == CELL_TEXT) {
        return cell_text(cell);
    }
    struct buffer *out = &layout->cell;
    out->length = 0;
    if (column->type == COLUMN_INTEGER && column->unit == UNIT_DURATION && table->is_lower_bound &&
        table->is_lower_bound(table_row(table, row))) {
        buffer_append(out, TEXT("≥"));
    }
    enum unit unit = units_resolve(column->unit, layout->terminal->duration_unit);
    if (cell.type == CELL_NULL) {
        buffer_append(out, TEXT("-"));
    } else if (cell.type == CELL_FLAG) {
        buffer_append(out, cell.integer ? TEXT("yes") : TEXT("no"));
    } else if (cell.type == CELL_REAL) {
        append_real(out, cell.real, unit);
    } else if (cell.type == CELL_UNSIGNED && cell.integer < 0) {
        buffer_printf(out, unit == UNIT_DURATION ? "centuries" : "%" PRIu64,
                      (uint64_t)cell.integer);
    } else {
        buffer_append(out, text_of(units_spell(cell.integer, unit).text));
    }
    return buffer_text(out);
}

static size_t indent_of(const struct layout *layout, size_t row, size_t index) {
    const struct table *table = layout->table;
    return table->depth_of && index == layout->indented_column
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

static void measure_columns(struct layout *layout) {
    const struct table *table = layout->table;
    for (size_t index = table->column_count; index-- > 0;) {
        const struct column *column = &table->columns[index];
        if (!column->heading ||
            (table->omits_unknown_columns && !is_known_anywhere(table, column))) {
            continue;
        }
        layout->indented_column = is_shortened(column) ? index : layout->indented_column;
        layout->widths[index] = display_width(text_of(column->heading));
        for (size_t row = 0; row < table->row_count; row++) {
            size_t width =
                display_width(format_cell(layout, row, index)) + indent_of(layout, row, index);
            layout->widths[index] = width > layout->widths[index] ? width : layout->widths[index];
        }
    }
}

static size_t width_with_texts_up_to(const struct layout *layout, size_t text_width) {
    size_t total = 0;
    for (size_t index = 0; index < layout->table->column_count; index++) {
        size_t width = layout->widths[index];
        bool is_cut = is_shortened(&layout->table->columns[index]) && width > text_width;
        total += width > 0 ? (is_cut ? text_width : width) + GAP : 0;
    }
    return total - GAP;
}

static bool drop_column(struct layout *layout) {
    size_t *dropped = NULL;
    unsigned highest = 0;
    for (size_t index = 0; index < layout->table->column_count; index++) {
        if (layout->widths[index] > 0 && layout->table->columns[index].dispensability > highest) {
            highest = layout->table->columns[index].dispensability;
            dropped = &layout->widths[index];
        }
    }
    if (dropped) {
        *dropped = 0;
    }
    return dropped != NULL;
}

static void fit_columns(struct layout *layout) {
    size_t room = layout->terminal->width;
    while (width_with_texts_up_to(layout, COMFORTABLE_TEXT_WIDTH) > room && drop_column(layout)) {
    }
    size_t text_width = room;
    while (text_width > LEAST_TEXT_WIDTH && width_with_texts_up_to(layout, text_width) > room) {
        text_width--;
    }
    for (size_t index = 0; index < layout->table->column_count; index++) {
        if (is_shortened(&layout->table->columns[index]) && layout->widths[index] > text_width) {
            layout->widths[index] = text_width;
        }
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

// Padding is held back, so that no line ends in spaces.
static void write_line(struct layout *layout, size_t row) {
    struct buffer *out = layout->terminal->out;
    size_t padding = 0;
    for (size_t index = 0; index < layout->table->column_count; index++) {
        const struct column *column = &layout->table->columns[index];
        size_t width = layout->widths[index];
        if (width == 0) {
            continue;
        }
        struct text text =
            row != HEADINGS ? format_cell(layout, row, index) : text_of(column->heading);
        if (text.length == 0) {
            padding += width + GAP;
            continue;
        }
        size_t used = is_figure(column) ? width - display_width(text) : 0;
        buffer_printf(out, "%*s", (int)(padding + used), "");
        used += row != HEADINGS ? write_indent(out, indent_of(layout, row, index), width) : 0;
        used += display_append(out, text, width - used);
        padding = width - used + GAP;
    }
}

void table_write_text(const struct table *table, const struct terminal *terminal) {
    struct layout layout = {.table = table,
                            .terminal = terminal,
                            .widths = memory_allocate(table->column_count, sizeof(size_t))};
    measure_columns(&layout);
    fit_columns(&layout);
    terminal_style(terminal, STYLE_BOLD);
    write_line(&layout, HEADINGS);
    terminal_style(terminal, STYLE_PLAIN);
    for (size_t row = 0; row < table->row_count; row++) {
        buffer_append_byte(terminal->out, '\n');
        write_line(&layout, row);
    }
    buffer_append_byte(terminal->out, '\n');
    buffer_free(&layout.cell);
    memory_free(layout.widths);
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
