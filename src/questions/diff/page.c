// The section "diff" of the page: what `weft diff` answers, and the call tree of both sides.
#include "base/sort.h"
#include "questions/diff/diff.h"

enum {
    MOST_ROWS = 5000,
    MOST_PATHS = 20000,
};

struct drawn_call_path {
    struct stable_name name;
    int64_t parent, before_ns, after_ns;
};

struct diff_section {
    struct diff diff;
    ARRAY(struct drawn_call_path) paths;
    int64_t omitted_paths;
};

static const struct column path_columns[] = {
    NAMED_COLUMN("name", drawn_call_path, name.text, "the last on the path", AS_TEXT),
    NAMED_COLUMN("side", drawn_call_path, name.side, "where it ran", AS_SIDE),
    COLUMN_OF(drawn_call_path, parent, "an earlier row, or -1 for a root", AS_NUMBER),
    COLUMN_OF(drawn_call_path, before_ns, "the median before, for each step if any", AS_DURATION),
    COLUMN_OF(drawn_call_path, after_ns, "the same after", AS_DURATION),
};

static const struct table_type path_type =
    TABLE_TYPE(drawn_call_path, "diff_call_path", path_columns, "the spans with one path of names");

static const struct column section_columns[] = {
    COLUMNS_OF(diff_section, diff, AS_RECORD(diff_type)),
    COLUMN_OF(diff_section, paths, "the call tree of both sides", AS_ARRAY(path_type)),
    COLUMN_OF(diff_section, omitted_paths, "the smallest, which did not fit", AS_COUNT),
};

const struct table_type diff_section_type =
    TABLE_TYPE(diff_section, "diff_section", section_columns, "a comparison, for its view");

static int64_t size_of_path(const struct diff *diff, size_t path) {
    return diff_round(fmax(diff->path_ns[path][BEFORE], diff->path_ns[path][AFTER]));
}

// Paths of this size or less are left out.
static int64_t find_cutoff(const struct diff *diff, size_t count) {
    if (count <= MOST_PATHS) {
        return 0;
    }
    int64_t *sizes = memory_allocate(count, sizeof *sizes);
    for (size_t path = 0; path < count; path++) {
        sizes[path] = size_of_path(diff, path);
    }
    sort_integers(sizes, count);
    return sizes[count - MOST_PATHS - 1];
}

// A path that is left out, such as one around all the steps, hands its children to its parent.
struct table diff_make_section(const struct page *page) {
    const struct diff *diff = page->diff;
    if (!diff) {
        return (struct table){0};
    }
    struct diff_section section = {.diff = *diff};
    // The page tells rows apart by their names.
    section.diff.rows = (diff_rows){0};
    ARRAY_EACH (const struct diff_row, row, diff->rows) {
        array_push(section.diff.rows, *row);
        array_last(section.diff.rows).name = diff_row_title(row);
    }
    diff_tabulate(&section.diff, MOST_ROWS);
    size_t count = diff->path_ns ? diff->digests->paths.count : 0;
    int64_t cutoff = find_cutoff(diff, count);
    int64_t *row_of_path = memory_allocate(count, sizeof *row_of_path);
    for (uint32_t path = 0; path < count; path++) {
        uint32_t parent = diff->digests->paths.items[path].parent;
        row_of_path[path] = parent == NO_INDEX ? -1 : row_of_path[parent];
        if (size_of_path(diff, path) <= cutoff) {
            section.omitted_paths += size_of_path(diff, path) > 0;
            continue;
        }
        array_push(section.paths,
                   (struct drawn_call_path){.name = {.text = diff_path_title(diff, path),
                                                     .side = diff_path_name(diff, path)->side},
                                            .parent = row_of_path[path],
                                            .before_ns = diff_round(diff->path_ns[path][BEFORE]),
                                            .after_ns = diff_round(diff->path_ns[path][AFTER])});
        row_of_path[path] = (int64_t)section.paths.count - 1;
    }
    return page_keep(diff_section_type, &section);
}
