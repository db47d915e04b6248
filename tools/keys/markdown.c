// docs/keys.md: the keys of each question's JSON and CSV.
#include <ctype.h>

#include "keys.h"
#include "questions/common/health_report.h"

static const char introduction[] =
    "# Keys of JSON and CSV\n\n"
    "<!-- Generated from the descriptions in src/ by `make format`. Do not edit. -->\n\n"
    "With `--format json`, a question prints one object: the keys of [heading](#heading), and "
    "then\n"
    "its own. `--format csv` prints its main table, under the same keys. Durations and times are "
    "in\n"
    "nanoseconds, times count from the start of the trace, and a share of 1 is the whole. Null is\n"
    "what was not recorded or does not apply. If a profile counts instructions, keys end in\n"
    "`_instructions` instead of `_ns`.\n\n## Every question";

static const char *word_for(const struct column *column) {
    static const char *const units[UNIT_INSTRUCTIONS_FROM_START + 1] = {
        [UNIT_NUMBER] = "number", [UNIT_BYTES] = "bytes",       [UNIT_ITEMS] = "count",
        [UNIT_SHARE] = "share",   [UNIT_DURATION] = "duration", [UNIT_TIME] = "time",
        [UNIT_CYCLES] = "cycles"};
    return column_holds_text(column)     ? "text"
           : column->type == COLUMN_FLAG ? "true or false"
           : column->type == COLUMN_CELL ? "any value"
                                         : units[column->unit];
}

static void write_type(const struct column *column) {
    if (column_holds_rows(column)) {
        printf("%s", column_holds_list(column) ? "list of " : "");
        if (column_of_bare_rows(column)) {
            write_type(column_of_bare_rows(column));
        } else {
            printf("[%s](#%s)", column->row_type->name, column->row_type->name);
        }
    } else if (column->choices) {
        keys_write_choices(column, '`', ", ");
    } else {
        printf("%s", word_for(column));
    }
    printf("%s", column->is_optional ? ", or null" : "");
}

static void write_keys(const struct table_type *type, bool may_be_absent) {
    for (size_t index = 0; index < type->column_count; index++) {
        const struct column *column = &type->columns[index];
        bool may_lack_it = may_be_absent || column->may_be_absent;
        if (column_is_part(column)) {
            write_keys(column->row_type, may_lack_it || column->is_optional);
        } else if (column->name) {
            printf("| `%s` | ", column->name);
            write_type(column);
            printf("%s | %s |\n", may_lack_it ? ", or absent" : "",
                   column->meaning ? column->meaning : "");
        }
    }
}

// Writes the type, and those inside it that have not been written yet.
static void write_tables(type_array *types, const struct table_type *type) {
    size_t index = types->count;
    for (keys_list_types(types, type, false); index < types->count; index++) {
        const struct table_type *listed = types->items[index];
        printf("\n### %s\n\n%c%s.\n\n| Key | Type | Meaning |\n|---|---|---|\n", listed->name,
               toupper(*listed->meaning), listed->meaning + 1);
        write_keys(listed, false);
    }
}

void keys_write_markdown(void *unused) {
    (void)unused;
    puts(introduction);
    type_array types = {0};
    write_tables(&types, &heading_type);
    for (const struct question *const *question = questions; *question; question++) {
        if ((*question)->type) {
            printf("\n## weft %s\n\nIts schema is `%s`.\n", (*question)->usage.name,
                   (*question)->schema);
            write_tables(&types, (*question)->type);
        }
        for (const struct table_type *const *type = (*question)->other_types; type && *type;
             type++) {
            write_tables(&types, *type);
        }
    }
}
