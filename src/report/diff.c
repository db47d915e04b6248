// The section "diff": the JSON of `weft diff`, and the call tree of both sides.
#include "questions/diff/diff.h"

#include "base/sort.h"
#include "report/payload.h"

enum {
    MOST_ROWS = 5000,
    MOST_PATHS = 20000,
};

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
    int64_t cutoff = sizes[count - MOST_PATHS - 1];
    memory_free(sizes);
    return cutoff;
}

// A path that is left out, such as one around all the steps, hands its children to its parent.
static void write_paths(struct json_writer *json, const struct diff *diff) {
    size_t count = diff->path_ns ? diff->digests->paths.count : 0;
    int64_t cutoff = find_cutoff(diff, count);
    int64_t *numbers = memory_allocate(count, sizeof *numbers);
    int64_t written = 0;
    int64_t omitted = 0;
    json_open_array(json, "paths");
    for (uint32_t path = 0; path < count; path++) {
        uint32_t parent = diff->digests->paths.items[path].parent;
        numbers[path] = parent == NO_INDEX ? -1 : numbers[parent];
        if (size_of_path(diff, path) <= cutoff) {
            omitted += size_of_path(diff, path) > 0;
            continue;
        }
        json_open_object(json, NULL);
        json_write_text(json, "name", diff_path_name(diff, path)->text);
        json_write_string(json, "side", side_name(diff_path_name(diff, path)->side));
        json_write_integer(json, "parent", numbers[path]);
        json_write_integer(json, "before_ns", diff_round(diff->path_ns[path][BEFORE]));
        json_write_integer(json, "after_ns", diff_round(diff->path_ns[path][AFTER]));
        json_close_object(json);
        numbers[path] = written++;
    }
    json_close_array(json);
    json_write_integer(json, "omitted_paths", omitted);
    memory_free(numbers);
}

void payload_write_diff(struct payload *payload) {
    if (!payload->diff) {
        return;
    }
    struct buffer text = {0};
    struct json_writer json = section_begin(&text);
    struct diff diff = *payload->diff;
    diff_tabulate(&diff, MOST_ROWS);
    struct table result = table_create(&diff_type, &diff, 1);
    table_write_json_members(&result, &json, 0);
    write_paths(&json, payload->diff);
    section_finish(payload, "diff", &json);
}
