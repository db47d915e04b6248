#include "questions/top/top.h"

#include <inttypes.h>

#include "base/display.h"
#include "questions/legacy.h"
#include "questions/top/worst.h"

#define ROW(...) COLUMN(struct top_row, __VA_ARGS__)

static const struct column row_columns[] = {
    ROW(name, "name", "name", COLUMN_TEXT, 0),
    ROW(side, "side", "side", COLUMN_SIDE, 0),
    ROW(count, "count", "count", COLUMN_COUNT, 0),
    ROW(self_ns, "self_ns", "self", COLUMN_DURATION, 0),
    ROW(self_share, "self_share", "self%", COLUMN_SHARE, 2),
    ROW(total_ns, "total_ns", "total", COLUMN_DURATION, 0),
    ROW(outer_ns, "outer_ns", NULL, COLUMN_DURATION, 0),
    ROW(share, "share", "share", COLUMN_SHARE, 5),
    ROW(spread.mean_ns, "mean_ns", "mean", COLUMN_DURATION, 6),
    ROW(spread.min_ns, "min_ns", NULL, COLUMN_DURATION, 0),
    ROW(spread.p50_ns, "p50_ns", "p50", COLUMN_DURATION, 3),
    ROW(spread.p90_ns, "p90_ns", NULL, COLUMN_DURATION, 0),
    ROW(spread.p99_ns, "p99_ns", "p99", COLUMN_DURATION, 4),
    ROW(spread.max_ns, "max_ns", "max", COLUMN_DURATION, 1),
    ROW(unfinished, "unfinished", NULL, COLUMN_COUNT, 0),
    ROW(is_work, "is_work", NULL, COLUMN_FLAG, 0),
    // Two for a trace with a cache, and three more for one with roles.
    ROW(hits, "hits", "hits", COLUMN_COUNT, 1),
    ROW(misses, "misses", "misses", COLUMN_COUNT, 7),
    ROW(blocked_ns, "blocked_ns", "blocked", COLUMN_DURATION, 10),
    ROW(load_ns, "load_ns", "load", COLUMN_DURATION, 8),
    ROW(hashing_ns, "hashing_ns", "hashing", COLUMN_DURATION, 9),
};

enum {
    FORMAT_COUNTS = FIRST_OWN_FORMAT,
    CACHE_COLUMNS = 2,
    ROLE_COLUMNS = 3,
};

static const struct column occurrence_columns[] = {
    COLUMN(struct occurrence, name, "name", "name", COLUMN_TEXT, 0),
    COLUMN(struct occurrence, side, "side", NULL, COLUMN_SIDE, 0),
    COLUMN(struct occurrence, duration_ns, "duration_ns", "duration", COLUMN_DURATION, 0),
    COLUMN(struct occurrence, self_ns, "self_ns", "self", COLUMN_DURATION, 0),
    COLUMN(struct occurrence, start_ns, "start_ns", "start", COLUMN_TIME, 0),
    COLUMN(struct occurrence, track, "track", "track", COLUMN_TEXT, 0),
    COLUMN(struct occurrence, is_unfinished, "unfinished", NULL, COLUMN_FLAG, 0),
    COLUMN(struct occurrence, is_work, "is_work", "work", COLUMN_FLAG, 1),
};

static void result_write_table(const struct job *job, const char *schema, struct table *table,
                               size_t omitted_rows) {
    static const struct table_type unused = {0};
    static const struct column columns[] = {LISTING_COLUMNS(unused, "")};
    static const struct table_type type = TABLE_TYPE(listing, "", columns, "");
    struct answer answer = {job->request, job->selection->trace, .schema = schema, .type = &type};
    table->omitted_rows = omitted_rows;
    answer_with_listing(&answer, *table);
    question_write(&(struct question){.write_text = listing_write_rows_as_text}, &answer,
                   (struct destination){job->terminal}, job->error);
}

static bool prepare(struct request *request, struct error *error) {
    request->reading.arguments.key = request_group_key(request).argument;
    if (request->format == FORMAT_COUNTS) {
        request->shortens_names = true;
        request->limit = request_has(request, "top") ? request->limit : SIZE_MAX;
        return !request_has(request, "worst") ||
               error_set(error, "--format counts has no --worst.");
    }
    return !request_has(request, "worst") ||
           (!request_has(request, "group") && request_choice(request, "sort") <= TOP_BY_TOTAL) ||
           error_set(error, "--worst lists single spans, so it takes no --group, and sorts only by "
                            "total or self.");
}

static bool is_unfinished(const void *occurrence) {
    return ((const struct occurrence *)occurrence)->is_unfinished;
}

static void list_worst(const struct job *job) {
    const struct request *request = job->request;
    bool is_by_self =
        request_has(request, "sort") && request_choice(request, "sort") == TOP_BY_SELF;
    struct worst worst = worst_compute(job->selection, is_by_self, request->limit);
    struct table table = TABLE_OF(occurrence_columns, worst.rows);
    table.is_lower_bound = is_unfinished;
    result_write_table(job, "weft.worst/1", &table, worst.omitted_rows);
    worst_free(&worst);
}

// The column that orders the rows is always shown.
static void show_sort_column(struct column *columns, const char *sort_key) {
    for (struct column *column = columns; column < columns + COUNT_OF(row_columns); column++) {
        struct text key = text_of(column->name);
        if (text_ends_with(key, TEXT("_ns")) &&
            text_is((struct text){key.bytes, key.length - strlen("_ns")}, sort_key)) {
            column->heading = sort_key;
            column->dispensability = 0;
        }
    }
}

// The counts file of rustc's -Z profile-queries.
static void write_counts(const struct job *job, const struct top *top) {
    if (job->selection->trace->counts_instructions) {
        error_set(job->error,
                  "--format counts is in seconds, but the profile counts instructions.");
        return;
    }
    for (size_t index = 0; index < top->rows.count; index++) {
        const struct top_row *row = &top->rows.items[index];
        display_append(job->terminal.out, row->name, SIZE_MAX);
        buffer_printf(job->terminal.out, ", %" PRId64 ", %.3f, %.3f\n", row->count,
                      (double)row->total_ns / SECOND, (double)row->self_ns / SECOND);
    }
}

static bool is_work(const void *row) {
    return ((const struct top_row *)row)->is_work;
}

static void write_groups(const struct job *job, const struct top *top) {
    struct column columns[COUNT_OF(row_columns)];
    memcpy(columns, row_columns, sizeof columns);
    show_sort_column(columns, request_chosen_word(job->request, "sort"));
    struct table table = TABLE_OF(columns, top->rows);
    table.column_count -= top->has_roles    ? 0
                          : top->has_caches ? ROLE_COLUMNS
                                            : CACHE_COLUMNS + ROLE_COLUMNS;
    table.is_lower_bound = top_row_is_lower_bound;
    table.is_work = is_work;
    result_write_table(job, "weft.top/1", &table, top->omitted_rows);
}

static void list_groups(const struct job *job) {
    const struct request *request = job->request;
    enum top_order order = (enum top_order)request_choice(request, "sort");
    struct top top =
        top_compute(job->selection, (struct top_options){request_group_key(request), order,
                                                         request->limit, job->jobs});
    if (request->format == FORMAT_COUNTS) {
        write_counts(job, &top);
    } else {
        write_groups(job, &top);
    }
    top_free(&top);
}

static void run(const struct job *job) {
    if (request_has(job->request, "worst")) {
        list_worst(job);
    } else {
        list_groups(job);
    }
}

static const struct option_type top_options[] = {
    FORMAT_OPTION(TABLE_FORMATS, "counts"),
    LIMIT_OPTIONS(20),
    SORT_OPTION("self", "total", "outer", "count", "mean", "min", "p50", "p90", "p99", "max",
                "name", "hits"),
    GROUP_OPTION(SPAN_GROUPS),
    FLAG_OPTION("worst", "list single spans, longest first, or by --sort self"),
    FILTER_OPTIONS,
    SHORT_NAMES_OPTION,
    {0},
};

LEGACY_WRITE(run)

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
    .prepare = prepare,
    .answer = legacy_answer,
    .write = legacy_write,
};
