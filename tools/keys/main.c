// Prints one of the generated files, given its name.
#include <stdlib.h>

#include "keys.h"

static void list_types_inside(type_array *types, const struct column *column, bool lists_parts) {
    if (!column_holds_rows(column)) {
        return;
    }
    const struct table_type *type = column->row_type;
    if (!column_of_bare_rows(column) &&
        (lists_parts || column->name || column_holds_list(column))) {
        keys_list_types(types, type, lists_parts);
        return;
    }
    for (size_t index = 0; index < type->column_count; index++) {
        list_types_inside(types, &type->columns[index], lists_parts);
    }
}

void keys_list_types(type_array *types, const struct table_type *type, bool lists_parts) {
    for (size_t index = 0; index < types->count; index++) {
        if (types->items[index] == type) {
            return;
        }
        if (strcmp(types->items[index]->name, type->name) == 0) {
            fprintf(stderr, "Two table types are called %s.\n", type->name);
            exit(EXIT_FAILURE);
        }
    }
    array_push(*types, type);
    for (size_t index = 0; index < type->column_count; index++) {
        list_types_inside(types, &type->columns[index], lists_parts);
    }
}

void keys_write_choices(const struct column *column, char quote, const char *separator) {
    for (size_t index = 0, written = 0; index < column->choice_count; index++) {
        if (column->choices[index]) {
            printf("%s%c%s%c", written++ > 0 ? separator : "", quote, column->choices[index],
                   quote);
        }
    }
}

int main(int count, char **arguments) {
    const char *name = count == 2 ? arguments[1] : "";
    scope_task *write = strcmp(name, "described.ts") == 0 ? keys_write_typescript
                        : strcmp(name, "keys.md") == 0    ? keys_write_markdown
                                                          : NULL;
    if (!write) {
        fputs("Usage: weft-keys described.ts|keys.md\n", stderr);
        return EXIT_FAILURE;
    }
    struct scope *scope = scope_create(&(struct budget){0});
    bool is_written = scope && scope_run(scope, write, NULL);
    scope_destroy(scope);
    return is_written && fclose(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
