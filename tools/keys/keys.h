// Prints what follows from the descriptions of the answers: the page's types, and the manual's
// lists of keys. Both are committed, so that the page, which is compiled into the program, can be
// bundled first. `make format` rewrites them, and a test fails while they are stale.
#pragma once

#include "session/session.h"

typedef ARRAY(const struct table_type *) type_array;

// Appends the type and those inside it, unless they are listed. Types whose members are written
// among their parent's are listed only if `lists_parts`.
void keys_list_types(type_array *types, const struct table_type *type, bool lists_parts);

// Whether JSON has this column's members among those of its row.
static inline bool column_is_part(const struct column *column) {
    return !column->name && column_holds_rows(column);
}

static inline bool column_holds_list(const struct column *column) {
    return column->type == COLUMN_ARRAY || column->type == COLUMN_TABLE;
}

// The column whose bare values stand for this list's rows in JSON, or NULL if they are objects.
static inline const struct column *column_of_bare_rows(const struct column *column) {
    const struct table_type *rows = column->row_type;
    return column_holds_list(column) && rows->column_count == 1 && !rows->columns->name
               ? rows->columns
               : NULL;
}

void keys_write_choices(const struct column *column, char quote, const char *separator);
void keys_write_enums(void);
void keys_write_typescript(void *unused);
void keys_write_markdown(void *unused);
