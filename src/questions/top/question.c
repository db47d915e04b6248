#include <inttypes.h>

#include "base/display.h"
#include "questions/question.h"
#include "questions/top/top.h"

#define FORMAT_COUNTS FIRST_OWN_FORMAT

#define SPREAD(member, meaning, ...)                                                               \
    NAMED_COLUMN(#member, top_row, spread.member, meaning, __VA_ARGS__)

static const struct column row_columns[] = {
    COLUMN_OF(top_row, name, "of the spans, or whatever else --group chose", AS_TEXT,
              HEADED("name", 0)),
    COLUMN_OF(top_row, side, "where they ran", AS_SIDE, HEADED("side", 0)),
    COLUMN_OF(top_row, count, "of spans", AS_COUNT, HEADED("count", 0)),
    COLUMN_OF(top_row, self_ns, "outside their children", AS_DURATION, HEADED("self", 0)),
    COLUMN_OF(top_row, self_share, "self time over all work on its side", AS_SHARE, OR_NULL,
              HEADED("self%", 2)),
    COLUMN_OF(top_row, total_ns, "the plain sum", AS_DURATION, HEADED("total", 0)),
    COLUMN_OF(top_row, outer_ns, "the sum with recursion counted once", AS_DURATION),
    COLUMN_OF(top_row, share, "outer time over all work on its side", AS_SHARE, OR_NULL,
              HEADED("share", 5)),
    SPREAD(mean_ns, "rounded down", AS_DURATION, OR_NULL, HEADED("mean", 6)),
    SPREAD(min_ns, "the shortest", AS_DURATION, OR_NULL),
    SPREAD(p50_ns, "the median, by nearest rank", AS_DURATION, OR_NULL, HEADED("p50", 3)),
    SPREAD(p90_ns, "the 90th percentile", AS_DURATION, OR_NULL),
    SPREAD(p99_ns, "the 99th percentile", AS_DURATION, OR_NULL, HEADED("p99", 4)),
    SPREAD(max_ns, "the longest", AS_DURATION, OR_NULL, HEADED("max", 1)),
    COLUMN_OF(top_row, unfinished, "spans whose duration is a lower bound", AS_COUNT),
    COLUMN_OF(top_row, is_work, "only work has shares", AS_FLAG),
    COLUMN_OF(top_row, hits, "in a compiler's cache", AS_COUNT, OR_NULL, OR_ABSENT,
              HEADED("hits", 1)),
    COLUMN_OF(top_row, misses, "in that cache", AS_COUNT, OR_NULL, OR_ABSENT, HEADED("misses", 7)),
    COLUMN_OF(top_row, blocked_ns, "waiting for another thread's result", AS_DURATION, OR_ABSENT,
              HEADED("blocked", 10)),
    COLUMN_OF(top_row, load_ns, "loading results from the cache", AS_DURATION, OR_ABSENT,
              HEADED("load", 8)),
    COLUMN_OF(top_row, hashing_ns, "hashing results for the cache", AS_DURATION, OR_ABSENT,
              HEADED("hashing", 9)),
};

static const struct table_type row_type =
    TABLE_TYPE(top_row, "top_row", row_columns, "a group of spans on one side");

static const struct column result_columns[] = {LISTING_COLUMNS(row_type, "in the order of --sort")};

static const struct table_type result_type =
    TABLE_TYPE(listing, "top", result_columns, "spans ranked");

static bool prepare(struct request *request, struct error *error) {
    request->reading.arguments.key = request_group_key(request).argument;
    if (request->format == FORMAT_COUNTS) {
        request->shortens_names = true;
        request->limit = request_has(request, "top") ? request->limit : SIZE_MAX;
        return !request_has(request, "worst") ||
               error_set(error, "--format counts has no --worst.");
    }
    enum top_order order = request_choice(request, "sort");
    return !request_has(request, "worst") ||
           (!request_has(request, "group") && (order == TOP_BY_SELF || order == TOP_BY_TOTAL)) ||
           error_set(error, "--worst lists single spans, so it takes no --group, and sorts only by "
                            "total or self.");
}

static bool is_work(const void *row) {
    return ((const struct top_row *)row)->is_work;
}

// If a duration orders the rows, its column is always shown.
static void show_sort_column(struct table *rows, const char *order) {
    struct text key = text_printf("%s_ns", order);
    if (table_find_column(rows, key.bytes)) {
        struct column *column = table_edit_column(rows, key.bytes);
        column->heading = order;
        column->dispensability = 0;
    }
}

static struct table rank_groups(const struct selection *selection, const struct request *request) {
    struct top top =
        top_compute(selection, (struct top_options){.key = request_group_key(request),
                                                    .order = request_choice(request, "sort"),
                                                    .limit = request->limit,
                                                    .jobs = request->jobs});
    struct table rows = table_of_array(row_type, top.rows);
    rows.omitted_rows = top.omitted_rows;
    rows.is_lower_bound = top_row_is_lower_bound;
    rows.is_work = is_work;
    show_sort_column(&rows, request_chosen_word(request, "sort"));
    if (!top.has_roles) {
        table_drop_column(&rows, "blocked_ns");
        table_drop_column(&rows, "load_ns");
        table_drop_column(&rows, "hashing_ns");
    }
    if (!top.has_roles && !top.has_caches) {
        table_drop_column(&rows, "hits");
        table_drop_column(&rows, "misses");
    }
    return rows;
}

static bool answer_top(struct answer *answer, struct error *error) {
    const struct request *request = answer->request;
    if (request->format == FORMAT_COUNTS && answer->trace->counts_instructions) {
        return error_set(error,
                         "--format counts is in seconds, but the profile counts instructions.");
    }
    if (request_has(request, "worst")) {
        bool is_by_self = request_number(request, "sort", TOP_BY_TOTAL) == TOP_BY_SELF;
        answer->schema = "weft.worst/1";
        answer->type = &worst_type;
        answer_with_listing(answer, worst_list(answer->selection, is_by_self, request->limit));
    } else {
        answer_with_listing(answer, rank_groups(answer->selection, request));
    }
    return true;
}

// The counts file of rustc's -Z profile-queries.
static bool write_counts(const struct answer *answer, const struct destination *destination,
                         struct error *error) {
    (void)error;
    struct buffer *out = destination->terminal.out;
    for (size_t index = 0; index < answer->main_table.row_count; index++) {
        const struct top_row *row = table_row(&answer->main_table, index);
        display_append(out, row->name, SIZE_MAX);
        buffer_printf(out, ", %" PRId64 ", %.3f, %.3f\n", row->count,
                      (double)row->total_ns / SECOND, (double)row->self_ns / SECOND);
    }
    return true;
}

static const struct option_type top_options[] = {
    FORMAT_OPTION(TABLE_FORMATS, [FORMAT_COUNTS] = "counts"),
    LIMIT_OPTIONS(20),
    SORT_OPTION([TOP_BY_SELF] = "self", [TOP_BY_TOTAL] = "total", [TOP_BY_OUTER] = "outer",
                [TOP_BY_COUNT] = "count", [TOP_BY_MEAN] = "mean", [TOP_BY_MIN] = "min",
                [TOP_BY_P50] = "p50", [TOP_BY_P90] = "p90", [TOP_BY_P99] = "p99",
                [TOP_BY_MAX] = "max", [TOP_BY_NAME] = "name", [TOP_BY_HITS] = "hits"),
    GROUP_OPTION(SPAN_GROUPS),
    FLAG_OPTION("worst", "list single spans, longest first, or by --sort self"),
    FILTER_OPTIONS,
    SHORT_NAMES_OPTION,
    {0},
};

const struct question top_question = {
    .usage =
        {
            .name = "top",
            .purpose = "spans ranked",
            .description =
                "Ranks spans, a row for each name and side. Self is the time outside a span's "
                "children. Total is the plain sum, outer counts recursion once, and share is "
                "outer over all work on that side. What is not work has no share.",
            .options = top_options,
        },
    .schema = "weft.top/1",
    .type = &result_type,
    .other_types = (const struct table_type *const[]){&worst_type, NULL},
    .prepare = prepare,
    .answer = answer_top,
    .write_text = listing_write_rows_as_text,
    .write = write_counts,
};
