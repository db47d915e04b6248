#include "sql/output.h"

#include "questions/common/health_report.h"

struct row_output output_create(const struct answer *answer,
                                const struct destination *destination) {
    struct row_output output = {.answer = answer};
    if (destination) {
        output.stream = (struct row_stream){.terminal = destination->terminal,
                                            .file = destination->file,
                                            .format = (enum row_format)answer->request->format};
    }
    return output;
}

void output_begin(struct row_output *output, const char *const *names, size_t count) {
    for (size_t index = 0; index < count; index++) {
        row_stream_add_column(&output->stream, names[index]);
        array_push(output->columns,
                   (struct column){.name = output->stream.names.texts.items[index].bytes,
                                   .offset = index * sizeof(struct cell),
                                   AS_CELL});
    }
    if (output->stream.file) {
        struct table heading =
            health_table_of_heading(output->answer->schema, output->answer->trace);
        row_stream_begin(&output->stream, &heading);
    }
}

bool output_add(struct row_output *output, const struct cell *cells, struct text last_json) {
    if (output->stream.file) {
        return row_stream_add(&output->stream, cells, last_json);
    }
    for (size_t index = 0; index < output->columns.count; index++) {
        struct cell cell = cells[index];
        array_push(output->cells, cell.type == CELL_TEXT
                                      ? cell_of_text(arena_copy(&output->texts, cell_text(cell)))
                                      : cell);
    }
    output->stream.row_count++;
    return true;
}

void output_tabulate(const struct row_output *output, struct answer *answer) {
    static const struct table_type row = {.name = "streamed_row", .meaning = "one row of cells"};
    static const struct column columns[] = {COLUMN_OF(listing, rows, "every row", AS_TABLE(row))};
    static const struct table_type type =
        TABLE_TYPE(listing, "streamed_rows", columns, "the rows of a query or a dump");
    answer->type = &type;
    answer_with_listing(answer,
                        (struct table){.columns = output->columns.items,
                                       .column_count = output->columns.count,
                                       .rows = output->cells.items,
                                       .row_count = output->stream.row_count,
                                       .row_size = output->columns.count * sizeof(struct cell)});
}
