// viewer/src/data/described.ts: an interface for each described table.
#include <ctype.h>

#include "keys.h"
#include "questions/common/health_report.h"
#include "report/payload.h"

static void write_name(const struct table_type *type) {
    for (const char *letter = type->name; *letter; letter++) {
        if (*letter != '_') {
            putchar(letter == type->name || letter[-1] == '_' ? toupper(*letter) : *letter);
        }
    }
}

static void write_type(const struct column *column) {
    if (column_of_bare_rows(column)) {
        printf("Array<");
        write_type(column_of_bare_rows(column));
        printf(">");
    } else if (column_holds_rows(column) && column->row_type->is_mapping) {
        printf("Record<string, ");
        write_type(&column->row_type->columns[1]);
        printf(">");
    } else if (column_holds_rows(column)) {
        write_name(column->row_type);
        printf("%s", column_holds_list(column) ? "[]" : "");
    } else if (column->choices) {
        keys_write_choices(column, '"', " | ");
    } else {
        printf("%s", column_holds_text(column)     ? "string"
                     : column->type == COLUMN_FLAG ? "boolean"
                     : column->type == COLUMN_CELL ? "string | number | boolean"
                                                   : "number");
    }
    printf("%s", column->is_optional ? " | null" : "");
}

static void write_interface(const struct table_type *type) {
    const struct column *end = type->columns + type->column_count;
    printf("\n/** %s */\nexport interface ", type->meaning);
    write_name(type);
    const char *before = " extends ";
    for (const struct column *column = type->columns; column < end; column++) {
        if (column_is_part(column)) {
            bool is_partial = column->may_be_absent || column->is_optional;
            printf("%s%s", before, is_partial ? "Partial<" : "");
            write_name(column->row_type);
            printf("%s", is_partial ? ">" : "");
            before = ", ";
        }
    }
    puts(" {");
    for (const struct column *column = type->columns; column < end; column++) {
        if (column->name) {
            printf("  /** %s */\n  %s%s: ", column->meaning ? column->meaning : "", column->name,
                   column->may_be_absent ? "?" : "");
            write_type(column);
            puts(";");
        }
    }
    puts("}");
}

static void write_member(type_array *types, const char *key, const struct table_type *type) {
    keys_list_types(types, type, true);
    printf("  \"%s\": ", key);
    write_name(type);
}

static void write_answers(type_array *types) {
    puts(
        "\n/** What follows the `Heading` in each question's JSON. */\nexport interface Answers {");
    for (const struct question *const *question = questions; *question; question++) {
        if ((*question)->type) {
            write_member(types, (*question)->usage.name, (*question)->type);
            for (const struct table_type *const *type = (*question)->other_types; type && *type;
                 type++) {
                keys_list_types(types, *type, true);
                printf(" | ");
                write_name(*type);
            }
            puts(";");
        }
    }
    puts("}");
}

static void write_sections(type_array *types) {
    struct buffer offers = {0};
    puts("\n/** What `useSection` gives for each name. */\nexport interface Sections {");
    for (const struct question *const *question = questions; *question; question++) {
        const struct page_section *section = (*question)->page_sections;
        for (; section && section->name; section++) {
            const struct table_type *type = section->type ? section->type : (*question)->type;
            if (section->is_columnar) {
                keys_list_types(types, type, true);
            } else {
                write_member(types, section->name, type);
                puts(";");
            }
            if (section->may_be_absent) {
                buffer_printf(&offers, "  has_%s: boolean;\n", section->name);
            }
        }
    }
    printf("}\n\n/** Which sections a report has, of those that it may lack. */\n"
           "export interface Offers {\n%s}\n",
           buffer_text(&offers).bytes);
}

void keys_write_typescript(void *unused) {
    (void)unused;
    puts("// Generated from the descriptions in src/ by `make format`. Do not edit.");
    keys_write_enums();
    type_array types = {0};
    keys_list_types(&types, &report_contents_type, true);
    keys_list_types(&types, &heading_type, true);
    write_answers(&types);
    write_sections(&types);
    for (size_t index = 0; index < types.count; index++) {
        write_interface(types.items[index]);
    }
}
