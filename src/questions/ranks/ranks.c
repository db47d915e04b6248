// Decides which rank each digest is, and which are missing.
#include "questions/ranks/parts.h"

#include <inttypes.h>

#include "base/decimal.h"
#include "base/sort.h"
#include "io/folder.h"

#define MOST_MISSING_LISTED 4096

static void leave_out(struct ranks *ranks, const struct rank_row *row, struct text reason) {
    array_push(ranks->left_out, reason);
    health_add(&ranks->health, ISSUE_SKIPPED_FILE,
               (struct issue_tally){.count = 1,
                                    .file = strings_intern(&ranks->strings, row->path),
                                    .first_offset = UNKNOWN});
}

static void add_digest(struct ranks *ranks, const struct digest *digest, size_t file) {
    health_import(&ranks->health, &ranks->strings, &digest->health, &digest->strings);
    if (digest->failure != EMPTY_STRING) {
        array_push(ranks->left_out, strings_text(&digest->strings, digest->failure));
    }
    ARRAY_EACH (const struct rank_digest, own, digest->ranks) {
        array_push(ranks->rows, (struct rank_row){.rank = own->rank,
                                                  .path = strings_text(&digest->strings, own->path),
                                                  .file = file,
                                                  .digest = digest,
                                                  .own = own,
                                                  .gpu = own->gpu});
    }
}

// "trace_rank-12.json" gives 12, and so does "reranker_rank12.json".
static int64_t rank_in_name(const struct rank_row *row) {
    const char *rest = path_base_name(row->path.bytes);
    while (row->own->device == NO_INDEX && (rest = strcasestr(rest, "rank"))) {
        rest += strlen("rank");
        rest += strspn(rest, "-_=");
        int64_t rank;
        if (decimal_parse_integer((struct text){rest, strspn(rest, "0123456789")}, &rank)) {
            return rank;
        }
    }
    return UNKNOWN;
}

ORDER_BY(has_lower_rank, rank_row, RISING(rank))

static void number_rows(struct ranks *ranks) {
    bool is_any_known = false;
    ranks->are_ranks_guessed = true;
    ARRAY_EACH (struct rank_row, row, ranks->rows) {
        ranks->are_ranks_guessed &= row->rank == UNKNOWN;
        row->rank = row->rank == UNKNOWN ? rank_in_name(row) : row->rank;
        is_any_known |= row->rank != UNKNOWN;
    }
    for (size_t index = 0; index < ranks->rows.count && !is_any_known; index++) {
        ranks->rows.items[index].rank = (int64_t)index;
    }
    array_sort(ranks->rows, has_lower_rank);
    size_t kept = 0;
    for (size_t index = 0; index < ranks->rows.count; index++) {
        struct rank_row row = ranks->rows.items[index];
        if (row.rank == UNKNOWN) {
            leave_out(
                ranks, &row,
                text_printf("%s does not say which rank it is, as the others do.", row.path.bytes));
        } else if (kept > 0 && ranks->rows.items[kept - 1].rank == row.rank) {
            leave_out(ranks, &row,
                      text_printf("%s is a second trace of rank %" PRId64
                                  ", after %s; give one recording of each rank.",
                                  row.path.bytes, row.rank,
                                  ranks->rows.items[kept - 1].path.bytes));
        } else {
            ranks->rows.items[kept++] = row;
        }
    }
    ranks->rows.count = kept;
}

static void find_missing(struct ranks *ranks) {
    ranks->world_size = UNKNOWN;
    for (size_t index = 0; index < ranks->rows.count; index++) {
        ranks->world_size = larger(ranks->world_size, ranks->rows.items[index].own->world_size);
    }
    int64_t size = larger(ranks->world_size, add_saturating(array_last(ranks->rows).rank, 1));
    ranks->missing_count = size - (int64_t)ranks->rows.count;
    size_t next = 0;
    for (int64_t rank = 0; rank < size && ranks->missing.count < MOST_MISSING_LISTED; rank++) {
        if (next < ranks->rows.count && ranks->rows.items[next].rank == rank) {
            next++;
        } else {
            array_push(ranks->missing, rank);
        }
    }
}

static void find_extent(struct ranks *ranks) {
    int64_t first_ns = INT64_MAX, last_ns = -INT64_MAX;
    ARRAY_EACH (const struct rank_row, row, ranks->rows) {
        first_ns = smaller(first_ns, ranks_align(ranks, row, row->own->first_ns));
        last_ns = larger(last_ns, ranks_align(ranks, row, row->own->last_ns));
    }
    ranks->origin_ns = first_ns;
    ranks->duration_ns = time_between(first_ns, last_ns);
}

struct ranks ranks_compare(const struct digest *digests, size_t count) {
    struct ranks ranks = {0};
    for (size_t file = 0; file < count; file++) {
        add_digest(&ranks, &digests[file], file);
    }
    number_rows(&ranks);
    if (ranks.rows.count > 0) {
        find_missing(&ranks);
        ranks_match(&ranks);
        find_extent(&ranks);
        ranks_measure_waits(&ranks);
        ranks_find_late_starts(&ranks);
        ranks_find_straggler(&ranks);
    }
    return ranks;
}
