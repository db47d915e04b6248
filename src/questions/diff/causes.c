// The deepest span that explains a change.
#include "base/sort.h"
#include "questions/diff/parts.h"

// More than half, so that two spans side by side cannot both explain one change.
#define LEAST_CAUSE_SHARE 0.6
// An untested change that is far smaller than some span's is only what is left when others have
// cancelled, and any span that matches it does so by chance.
#define MOST_UNTESTED_CAUSE_SHARE 2
#define LEAST_PART_SHARE 0.2

enum {
    MOST_PARTS = 3,
    MOST_EXPLAINED_ROWS = 100, // each costs a pass over the call tree
};

// All the paths that end in one name, under the row in question.
struct name_change {
    double change, largest_change;
    uint32_t path; // with the largest change
};

// Whether each call path lies under the row. A total has every span of its side under it.
static bool *find_under(const struct diff *diff, const struct diff_row *row) {
    const struct digests *digests = diff->digests;
    bool *is_under = memory_allocate(digests->paths.count, sizeof *is_under);
    for (uint32_t index = 0; index < digests->paths.count; index++) {
        uint32_t parent = digests->paths.items[index].parent;
        is_under[index] =
            parent == NO_INDEX
                ? row->name_index == NO_INDEX && diff_path_name(diff, index)->side == row->side
                : is_under[parent] || digests->paths.items[parent].name == row->name_index;
    }
    return is_under;
}

// Changes are counted in the row's direction.
static struct name_change *list_suspects(const struct diff *diff, const struct diff_row *row) {
    const struct digests *digests = diff->digests;
    struct name_change *suspects = memory_allocate(digests->names.count, sizeof *suspects);
    bool *is_under = find_under(diff, row);
    double direction = diff_row_change(row) > 0 ? 1 : -1;
    for (uint32_t index = 0; index < digests->paths.count; index++) {
        const struct diff_path *path = &digests->paths.items[index];
        if (is_under[index] && !path->is_recursive) {
            struct name_change *suspect = &suspects[path->name];
            double change =
                direction * (diff->path_ns[index][AFTER] - diff->path_ns[index][BEFORE]);
            suspect->change += change;
            if (change > suspect->largest_change) {
                suspect->largest_change = change;
                suspect->path = index;
            }
        }
    }
    memory_free(is_under);
    return suspects;
}

static void find_cause(const struct diff *diff, struct diff_row *row, const bool *is_noise) {
    const struct digests *digests = diff->digests;
    struct name_change *suspects = list_suspects(diff, row);
    for (size_t name = 0; name < digests->names.count; name++) {
        double share = suspects[name].change / fabs(diff_row_change(row));
        if (!diff_row_is_tested(row) && share > MOST_UNTESTED_CAUSE_SHARE) {
            row->cause = NO_INDEX;
            row->cause_share = (double)NAN;
            break;
        }
        if (share < LEAST_CAUSE_SHARE || is_noise[name]) {
            continue;
        }
        int order = row->cause == NO_INDEX
                        ? 1
                        : COMPARE(digests->paths.items[suspects[name].path].depth,
                                  digests->paths.items[row->cause].depth);
        if (order > 0 || (order == 0 && share > row->cause_share)) {
            row->cause = suspects[name].path;
            row->cause_share = share;
        }
    }
    memory_free(suspects);
}

bool diff_row_is_in_tree(const struct diff *diff, const struct diff_row *row) {
    return row->scope == diff->totals.items->scope && row->total != TOTAL_PEAK_MEMORY &&
           row->total != TOTAL_EXPOSED_COMM;
}

static void find_causes(const struct diff *diff, diff_rows *rows, const bool *is_noise) {
    for (size_t index = 0; index < rows->count && index < MOST_EXPLAINED_ROWS; index++) {
        struct diff_row *row = &rows->items[index];
        if (diff_row_is_in_tree(diff, row) && !diff_row_is_noise(row) &&
            diff_row_change(row) != 0) {
            find_cause(diff, row, is_noise);
        }
    }
}

void diff_find_causes(struct diff *diff) {
    bool *is_noise = memory_allocate(diff->digests->names.count, sizeof *is_noise);
    ARRAY_EACH (const struct diff_row, row, diff->rows) {
        is_noise[row->name_index] |= row->scope != SCOPE_OUTSIDE_STEPS && diff_row_is_noise(row);
    }
    find_causes(diff, &diff->totals, is_noise);
    find_causes(diff, &diff->rows, is_noise);
}

ORDER_BY(is_larger_part, diff_part, FALLING(share))

diff_parts diff_split_change(const struct diff *diff, const struct diff_row *row) {
    const struct digests *digests = diff->digests;
    bool *is_under = find_under(diff, row);
    double *self_change = memory_allocate(digests->names.count, sizeof *self_change);
    for (uint32_t index = 0; index < digests->paths.count; index++) {
        const struct diff_path *path = &digests->paths.items[index];
        double change = diff->path_ns[index][AFTER] - diff->path_ns[index][BEFORE];
        if (is_under[index] || path->name == row->name_index) {
            self_change[path->name] += change;
        }
        if (is_under[index] && path->parent != NO_INDEX) {
            self_change[digests->paths.items[path->parent].name] -= change;
        }
    }
    diff_parts parts = {0};
    for (uint32_t name = 0; name < digests->names.count; name++) {
        double share = self_change[name] / diff_row_change(row);
        if (share >= LEAST_PART_SHARE) {
            array_push(parts, (struct diff_part){digests->names.items[name].text, share});
        }
    }
    array_keep_first(parts, MOST_PARTS, is_larger_part);
    return parts;
}
