#include "sql/plan.h"

// A plan is packed into fields of five bits. Each holds a column plus 1, or 0 for none.
enum {
    FIELD_BITS = 5,
    FIELD_MASK = (1 << FIELD_BITS) - 1,
    HAS_LEAST = 1,
    HAS_MOST = 2,
    IS_ORDER = 4,
    FLAG_BITS = 3,
};

_Static_assert(SQL_MAX_COLUMNS < FIELD_MASK, "a field holds any column");

static int pack_columns(const int *columns, size_t count, int flags) {
    int number = 0;
    while (count-- > 0) {
        number = number << FIELD_BITS | (columns[count] + 1);
    }
    return number << FLAG_BITS | flags;
}

struct query_plan plan_unpack(int number) {
    struct query_plan plan = {.equal_column = -1,
                              .bounded_column = -1,
                              .has_least = number & HAS_LEAST,
                              .has_most = number & HAS_MOST};
    int fields = number >> FLAG_BITS;
    if (!(number & IS_ORDER)) {
        plan.equal_column = (fields & FIELD_MASK) - 1;
        plan.bounded_column = (fields >> FIELD_BITS) - 1;
        return plan;
    }
    for (; fields != 0; fields >>= FIELD_BITS) {
        plan.order[plan.order_count++] = (fields & FIELD_MASK) - 1;
    }
    return plan;
}

// A guess at the rows that share a value.
// Syntax: the unit that ends a column's name.
static double count_equal(struct sql_rows *rows, int index) {
    const struct column *column = &rows->table.columns[index];
    if (index == ID_COLUMN) {
        return 1;
    }
    if (column->type == COLUMN_ROW) {
        return 2 + rows->count / (sql_model_rows(rows->model, column->target)->count + 1.0);
    }
    bool is_time = text_ends_with(text_of(column->name), TEXT("_ns"));
    return 4 + (is_time ? 0 : rows->count / (column->type == COLUMN_CELL ? 100.0 : 20.0));
}

// Indices of SQLite's constraints, or -1.
struct constraints {
    int equal, owner, least, most;
};

// SQLite calls the row's id column -1.
static int column_of(const sqlite3_index_info *question, int constraint) {
    int column = question->aConstraint[constraint].iColumn;
    return column < 0 ? ID_COLUMN : column;
}

static struct constraints find_constraints(struct sql_rows *rows, sqlite3_index_info *question) {
    struct constraints choice = {.equal = -1, .owner = -1, .least = -1, .most = -1};
    for (int index = 0; index < question->nConstraint; index++) {
        const struct sqlite3_index_constraint *constraint = &question->aConstraint[index];
        int place = column_of(question, index);
        const struct column *column = &rows->table.columns[place];
        if (!constraint->usable) {
            continue;
        }
        unsigned char operation = constraint->op;
        if (operation == SQLITE_INDEX_CONSTRAINT_EQ && column->type != COLUMN_REAL &&
            sqlite3_stricmp(sqlite3_vtab_collation(question, index), "BINARY") == 0) {
            choice.owner = column->is_owner ? index : choice.owner;
            if (choice.equal < 0 ||
                count_equal(rows, place) < count_equal(rows, column_of(question, choice.equal))) {
                choice.equal = index;
            }
        } else if (column->is_ordered && (operation == SQLITE_INDEX_CONSTRAINT_GE ||
                                          operation == SQLITE_INDEX_CONSTRAINT_GT)) {
            choice.least = index;
        } else if (column->is_ordered && (operation == SQLITE_INDEX_CONSTRAINT_LE ||
                                          operation == SQLITE_INDEX_CONSTRAINT_LT)) {
            choice.most = index;
        }
    }
    return choice;
}

// Keeps either the best equality, or the bounds with their owner. Returns the rows to be read.
static double narrow(struct sql_rows *rows, const sqlite3_index_info *question,
                     struct constraints *choice) {
    double all = rows->count + 8.0;
    double equal = choice->equal < 0 ? all : count_equal(rows, column_of(question, choice->equal));
    double owned = choice->owner < 0 ? all : count_equal(rows, column_of(question, choice->owner));
    int bounds = (choice->least >= 0) + (choice->most >= 0);
    double bounded = bounds == 2 ? 3 + owned / 1000 : owned / 2;
    if (bounds > 0 && bounded < equal) {
        choice->equal = choice->owner;
        return bounded;
    }
    choice->least = choice->most = -1;
    return equal;
}

static void offer_order(const struct sql_rows *rows, sqlite3_index_info *question) {
    int columns[PLAN_MAX_ORDER];
    if (question->nOrderBy == 0 || question->nOrderBy > PLAN_MAX_ORDER) {
        return;
    }
    for (int index = 0; index < question->nOrderBy; index++) {
        columns[index] = question->aOrderBy[index].iColumn;
        if (columns[index] < 0 || question->aOrderBy[index].desc ||
            !sql_is_of_label(rows, columns[index])) {
            return;
        }
    }
    question->orderByConsumed = true;
    question->idxNum = pack_columns(columns, (size_t)question->nOrderBy, IS_ORDER);
}

void plan_choose(struct sql_rows *rows, sqlite3_index_info *question) {
    struct constraints choice = find_constraints(rows, question);
    double count = narrow(rows, question, &choice);
    question->estimatedCost = count;
    question->estimatedRows = (sqlite3_int64)count;
    const int used[] = {choice.equal, choice.least, choice.most};
    int value_count = 0;
    for (size_t index = 0; index < COUNT_OF(used); index++) {
        if (used[index] >= 0) {
            question->aConstraintUsage[used[index]].argvIndex = ++value_count;
        }
    }
    int bound = choice.least >= 0 ? choice.least : choice.most;
    const int columns[] = {choice.equal < 0 ? -1 : column_of(question, choice.equal),
                           bound < 0 ? -1 : column_of(question, bound)};
    question->idxNum =
        pack_columns(columns, COUNT_OF(columns),
                     (choice.least >= 0 ? HAS_LEAST : 0) | (choice.most >= 0 ? HAS_MOST : 0));
    if (value_count == 0) {
        offer_order(rows, question);
    }
}
