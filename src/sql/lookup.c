#include "sql/lookup.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/sort.h"

// Numbers go by a whole number near them, so that it does not matter if SQLite reads a fraction's
// last digit otherwise than strtod does. The boundary is one that people do not write.
static uint64_t hash_number(const struct column_lookup *lookup, double number) {
    int64_t whole = (int64_t)(fabs(number) < 0x1p62 ? number + 0.4990234375
                              : isfinite(number)    ? fmod(number / 1024, 0x1p62)
                                                    : 0);
    // Ids are dense, and neighbours are looked up together, so they are best left in order.
    return lookup->is_of_ids ? (uint64_t)whole : (uint64_t)whole * 0x9E3779B97F4A7C15U >> 32;
}

static uint64_t hash_text(const struct column_lookup *lookup, struct text text) {
    if (text.length > 0 && (unsigned char)text.bytes[0] <= '9') {
        char *end;
        double number = strtod(text.bytes, &end);
        if (end > text.bytes && end + strspn(end, " \t\n\v\f\r") == text_end(text)) {
            return hash_number(lookup, number);
        }
    }
    return XXH3_64bits(text.bytes, text.length);
}

static uint32_t *find_head(const struct column_lookup *lookup, struct cell value) {
    uint64_t hash =
        value.type == CELL_TEXT
            ? hash_text(lookup, cell_text(value))
            : hash_number(lookup, value.type == CELL_REAL ? value.real : (double)value.integer);
    return &lookup->heads[hash & lookup->mask];
}

struct column_lookup lookup_create(struct sql_rows *rows, int column) {
    const struct column *declared = &rows->table.columns[column];
    bool is_of_ids = declared->type == COLUMN_ROW;
    // A column of labels has few values.
    size_t wanted = sql_is_of_label(rows, column) ? 4 * rows->model->trace->labels.count
                    : is_of_ids ? sql_model_rows(rows->model, declared->target)->count
                                : rows->count;
    size_t places = 1;
    while (places < wanted) {
        places *= 2;
    }
    struct column_lookup lookup = {.heads = memory_allocate(places, sizeof(uint32_t)),
                                   .links = memory_allocate(rows->count, sizeof(uint32_t)),
                                   .mask = places - 1,
                                   .is_of_ids = is_of_ids};
    for (uint32_t row = rows->count; row-- > 0;) {
        struct cell value = sql_rows_read(rows, row, column);
        if (value.type != CELL_NULL) {
            uint32_t *head = find_head(&lookup, value);
            lookup.links[row] = *head;
            *head = row + 1;
        }
    }
    return lookup;
}

uint32_t lookup_first(const struct column_lookup *lookup, struct cell value) {
    return value.type == CELL_NULL ? NO_INDEX : *find_head(lookup, value) - 1;
}

struct label_order {
    struct sql_rows *spans;
    const int *columns;
    size_t column_count;
};

struct used_label {
    const struct label_order *order;
    uint32_t span; // any that has it
};

// As SQL orders them: NULL first, and then texts by their bytes.
static bool label_precedes(const void *left_item, const void *right_item) {
    const struct used_label *left = left_item;
    const struct used_label *right = right_item;
    const struct label_order *order = left->order;
    int result = 0;
    for (size_t index = 0; index < order->column_count && result == 0; index++) {
        struct cell first = sql_rows_read(order->spans, left->span, order->columns[index]);
        struct cell second = sql_rows_read(order->spans, right->span, order->columns[index]);
        result = first.type == CELL_TEXT && second.type == CELL_TEXT
                     ? text_compare(cell_text(first), cell_text(second))
                     : COMPARE(first.type, second.type);
    }
    return result < 0;
}

uint32_t *lookup_order_spans(struct sql_rows *spans, const int *columns, size_t column_count) {
    const struct trace *trace = spans->model->trace;
    const uint32_t *labels = trace->spans.label;
    struct label_order order = {.spans = spans, .columns = columns, .column_count = column_count};
    ARRAY(struct used_label) used = {0};
    uint32_t *uses = memory_allocate(trace->labels.count, sizeof *uses);
    for (uint32_t span = 0; span < spans->count; span++) {
        if (uses[labels[span]]++ == 0) {
            array_push(used, (struct used_label){.order = &order, .span = span});
        }
    }
    array_sort(used, label_precedes);
    uint32_t *ranks = memory_allocate(trace->labels.count, sizeof *ranks);
    index_array next = {0}; // by rank, where its next span goes
    uint32_t placed = 0;
    for (size_t index = 0; index < used.count; index++) {
        if (index == 0 || label_precedes(&used.items[index - 1], &used.items[index])) {
            array_push(next, placed);
        }
        uint32_t label = labels[used.items[index].span];
        ranks[label] = (uint32_t)next.count - 1;
        placed += uses[label];
    }
    uint32_t *ordered = memory_allocate(spans->count, sizeof *ordered);
    for (uint32_t span = 0; span < spans->count; span++) {
        ordered[next.items[ranks[labels[span]]]++] = span;
    }
    array_free(next);
    array_free(used);
    memory_free(ranks);
    memory_free(uses);
    return ordered;
}
