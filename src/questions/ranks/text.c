// A comparison of ranks for a terminal.
#include <inttypes.h>

#include "base/sort.h"
#include "questions/ranks/result.h"

enum {
    MOST_DIFFERENCES = 8,
    MOST_COLLECTIVES = 5,
};

static void write_table(const struct terminal *terminal, struct table table, size_t limit) {
    table = table_limited(table, limit);
    table.omits_unknown_columns = true;
    table_write_apart(&table, terminal);
    table_write_omitted(terminal, table.row_count > 0 ? table.omitted_rows : 0);
}

ORDER_BY(cost_more, rank_row, FALLING(caused_wait_ns))

void ranks_write_text(const struct answer *answer, const struct terminal *terminal) {
    const struct ranks_result *result = answer->result;
    const struct ranks *ranks = &result->ranks;
    size_t limit = answer->request->limit;
    bool shows_all = limit == SIZE_MAX;
    terminal_wrap(terminal, 0, result->sentence);
    if (result->caveats.length > 0) {
        terminal_wrap(terminal, 0, result->caveats);
    }
    if (result->differences.row_count > 0) {
        buffer_printf(terminal->out, "\n%s rank %" PRId64 ", it spent longer in:",
                      ranks->straggler.is_stage ? "Beside" : "Before those collectives, beside",
                      result->median_rank);
        write_table(terminal, result->differences, shows_all ? limit : MOST_DIFFERENCES);
    }
    struct rank_row *rows = memory_copy(ranks->rows.items, ranks->rows.count, sizeof *rows);
    if (ranks->rows.count > limit) { // then those that cost the others most are shown
        sort_stable(rows, ranks->rows.count, sizeof *rows, cost_more);
    }
    write_table(terminal, table_create(&rank_row_type, rows, ranks->rows.count), limit);
    write_table(terminal, table_of_array(collective_kind_type, ranks->kinds), limit);
    write_table(terminal, ranks_table_of_longest_waits(ranks, shows_all ? limit : MOST_COLLECTIVES),
                limit);
    answer_write_health(answer, terminal);
}
