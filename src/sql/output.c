#include "sql/output.h"

#include "questions/common/health_report.h"

struct row_stream output_create(const struct answer *answer,
                                const struct destination *destination) {
    if (!destination) {
        return (struct row_stream){.terminal.duration_unit = trace_duration_unit(answer->trace)};
    }
    return (struct row_stream){.terminal = destination->terminal,
                               .file = destination->file,
                               .format = (enum row_format)answer->request->format,
                               .heading = health_table_of_heading(answer->schema, answer->trace)};
}

void output_tabulate(const struct row_stream *output, struct answer *answer) {
    static const struct table_type row = {.name = "streamed_row", .meaning = "one row of cells"};
    static const struct column columns[] = {COLUMN_OF(listing, rows, "every row", AS_TABLE(row))};
    static const struct table_type type =
        TABLE_TYPE(listing, "streamed_rows", columns, "the rows of a query or a dump");
    answer->type = &type;
    answer_with_listing(answer, row_stream_kept(output));
}
