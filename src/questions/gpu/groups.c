// The ways to group GPU work, alone and together.
#include "questions/gpu/rows.h"

const char *const gpu_group_names[] = {
    [GPU_BY_NAME] = "name",         [GPU_BY_CONTEXT] = "context",
    [GPU_BY_THREAD] = "thread",     [GPU_BY_ANNOTATION] = "annotation",
    [GPU_BY_OPERATOR] = "op",       [GPU_BY_MODULE] = "module",
    [GPU_BY_INSTANCE] = "instance", [GPU_BY_FUNCTION] = "function",
    [GPU_BY_PHASE] = "phase",       [GPU_BY_KIND] = "kind",
    [GPU_BY_NOTHING] = "none",      [GPU_GROUP_COUNT] = NULL};

bool gpu_options_have_group(const struct gpu_options *options, enum gpu_group group) {
    for (size_t index = 0; index <= options->more_group_count; index++) {
        if (gpu_nth_group(options, index) == group) {
            return true;
        }
    }
    return false;
}

bool gpu_options_have_owners(const struct gpu_options *options) {
    return options->more_group_count > 0 ||
           (gpu_group_combines(options->group) && options->group != GPU_BY_NAME);
}

struct text gpu_group_nobody(enum gpu_group group) {
    return group == GPU_BY_OPERATOR     ? TEXT("(no operator)")
           : group == GPU_BY_ANNOTATION ? TEXT("(no annotation)")
           : group == GPU_BY_FUNCTION   ? TEXT("(no function)")
                                        : TEXT("(no module)");
}

struct table gpu_rows_table(const struct gpu_rows *rows, const struct gpu_options *options) {
    struct table table = table_of_array(gpu_row_type, rows->rows);
    for (enum gpu_group group = 0; group < GPU_GROUP_COUNT; group++) {
        bool is_key = gpu_options_have_owners(options) && gpu_options_have_group(options, group);
        if (gpu_group_combines(group) && !is_key) {
            table_drop_column(&table, gpu_group_names[group]);
        }
    }
    return table;
}
