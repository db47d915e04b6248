// Tables for people: aligned, in readable units, and no wider than the terminal.
#include <inttypes.h>
#include <stdio.h>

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
    size_t widths[TABLE_MAX_COLUMNS]; // 0 for a column that is not shown
    size_t indented_column;
    struct buffer cell;
};

static struct figure format_number(int64_t value, enum column_type type) {
    struct figure figure = {"-"};
    if (value == UNKNOWN) {
        return figure;
    }
    switch (type) {
    case COLUMN_COUNT:
        return units_count(value);
    case COLUMN_DURATION:
        return units_duration(value);
    case COLUMN_WIDE_DURATION:
        return value < 0 ? (struct figure){"centuries"} : units_duration(value);
    case COLUMN_TIME:
        return units_exact_time(value);
    case COLUMN_BYTES:
        return units_bytes(value);
    default:
        snprintf(figure.text, sizeof figure.text, "%" PRId64, value);
        return figure;
    }
}

static struct text format_cell(struct layout *layout, const void *row, size_t index) {
    const struct table *table = layout->table;
    const struct column *column = &table->columns[index];
    const void *cell = table_cell(row, column);
    layout->cell.length = 0;
    if (column->type >= COLUMN_NUMBER) {
        bool is_bound =
            column->type == COLUMN_DURATION && table->is_lower_bound && table->is_lower_bound(row);
        buffer_printf(&layout->cell, "%s%s", is_bound ? "≥" : "",
                      format_number(*(const int64_t *)cell, column->type).text);
    } else if (column->type == COLUMN_SHARE) {
        double share = *(const double *)cell;
        buffer_printf(&layout->cell, "%s", isnan(share) ? "-" : units_share(share).text);
    } else if (column->type == COLUMN_REAL) {
        double value = *(const double *)cell;
        if (fabs(value) >= 1e5 && fabs(value) < 1e15) {
            buffer_printf(&layout->cell, "%s", units_count(llround(value)).text);
        } else {
            buffer_printf(&layout->cell, isnan(value) ? "-" : "%.6g", value);
        }
    } else if (column->type == COLUMN_FLAG) {
        buffer_printf(&layout->cell, "%s", *(const bool *)cell ? "yes" : "no");
    } else if (column->type == COLUMN_SIDE && table->is_work && !table->is_work(row)) {
        return TEXT("not work");
    } else {
        return table_cell_text(row, column);
    }
    return buffer_text(&layout->cell);
}

static size_t indent_of(const struct layout *layout, const void *row, size_t index) {
    const struct table *table = layout->table;
    return table->depth_of && index == layout->indented_column ? table->depth_of(row) : 0;
}

static bool is_known_anywhere(struct layout *layout, size_t index) {
    const struct table *table = layout->table;
    bool is_figure = table->columns[index].type >= COLUMN_SHARE;
    for (size_t line = 0; line < table->row_count; line++) {
        struct text cell = format_cell(layout, table_row(table, line), index);
        if (is_figure ? !text_is(cell, "-") : cell.bytes != NULL) {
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
            (table->omits_unknown_columns && !is_known_anywhere(layout, index))) {
            continue;
        }
        layout->indented_column = column->type == COLUMN_TEXT ? index : layout->indented_column;
        layout->widths[index] = display_width(text_of(column->heading));
        for (size_t line = 0; line < table->row_count; line++) {
            const void *row = table_row(table, line);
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
        bool is_cut = layout->table->columns[index].type == COLUMN_TEXT && width > text_width;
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
        if (layout->table->columns[index].type == COLUMN_TEXT &&
            layout->widths[index] > text_width) {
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

// Writes the headings if there is no row. Padding is held back, so that no line ends in spaces.
static void write_line(struct layout *layout, const void *row) {
    struct buffer *out = layout->terminal->out;
    size_t padding = 0;
    for (size_t index = 0; index < layout->table->column_count; index++) {
        const struct column *column = &layout->table->columns[index];
        size_t width = layout->widths[index];
        if (width == 0) {
            continue;
        }
        struct text text = row ? format_cell(layout, row, index) : text_of(column->heading);
        if (text.length == 0) {
            padding += width + GAP;
            continue;
        }
        size_t used = column->type >= COLUMN_SHARE ? width - display_width(text) : 0;
        buffer_printf(out, "%*s", (int)(padding + used), "");
        used += row ? write_indent(out, indent_of(layout, row, index), width) : 0;
        used += display_append(out, text, width - used);
        padding = width - used + GAP;
    }
}

void table_write_text(const struct table *table, const struct terminal *terminal) {
    struct layout layout = {table, .terminal = terminal};
    measure_columns(&layout);
    fit_columns(&layout);
    terminal_style(terminal, STYLE_BOLD);
    write_line(&layout, NULL);
    terminal_style(terminal, STYLE_PLAIN);
    for (size_t row = 0; row < table->row_count; row++) {
        buffer_append_byte(terminal->out, '\n');
        write_line(&layout, table_row(table, row));
    }
    buffer_append_byte(terminal->out, '\n');
    buffer_free(&layout.cell);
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
