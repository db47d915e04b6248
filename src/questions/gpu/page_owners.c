#include "questions/gpu/page_owners.h"

#include "base/sort.h"
#include "table/table.h"

#define MOST_INSTANCES 20000

static const struct column times_columns[] = {
    COLUMN_OF(owner_times, label, "a kind, or a module's place; empty outside any module", AS_TEXT),
    COLUMN_OF(owner_times, count, "of pieces of work", AS_COUNT),
    COLUMN_OF(owner_times, phase_ns, "in the order of `phases`", AS_ARRAY(bare_integer_type)),
    NAMED_COLUMN("event", owner_times, longest_span, "its longest work", AS_EVENT),
    COLUMN_OF(owner_times, longest_ns, "of that work", AS_DURATION),
};

static const struct table_type times_type =
    TABLE_TYPE(owner_times, "owner_times", times_columns, "the GPU time of one owner");

static const struct column pictures_columns[] = {
    COLUMN_OF(owner_pictures, phases, "their names", AS_ARRAY(bare_text_type)),
    COLUMN_OF(owner_pictures, kinds, "the most time first", AS_ARRAY(times_type)),
    COLUMN_OF(owner_pictures, instances, "without the modules inside each", AS_ARRAY(times_type)),
    COLUMN_OF(owner_pictures, omitted_instances, "beyond those that a page holds", AS_COUNT),
};

const struct table_type owner_pictures_type =
    TABLE_TYPE(owner_pictures, "owner_pictures", pictures_columns, "GPU time by kind and module");

static struct owner_times *add_work(owner_times_array *rows, size_t row, enum phase phase,
                                    const struct gpu_item *item) {
    array_extend(*rows, row + 1, (struct owner_times){.longest_ns = -1});
    struct owner_times *times = &rows->items[row];
    int64_t duration_ns = (int64_t)(gpu_item_duration(item, ON_GPU) & INT64_MAX);
    array_extend(times->phase_ns, PHASE_COUNT, 0);
    times->phase_ns.items[phase] = add_saturating(times->phase_ns.items[phase], duration_ns);
    times->gpu_ns = add_saturating(times->gpu_ns, duration_ns);
    times->count++;
    if (duration_ns > times->longest_ns) {
        times->longest_ns = duration_ns;
        times->longest_span = item->span;
    }
    return times;
}

ORDER_BY(has_more_time, owner_times, FALLING(gpu_ns))

static void rank(owner_times_array *rows) {
    ARRAY_KEEP(struct owner_times, row, *rows, row->count > 0);
    array_sort(*rows, has_more_time);
}

struct owner_pictures owner_pictures_compute(const struct gpu_scope *scope,
                                             struct owner_index *index) {
    struct owner_pictures pictures = {0};
    struct item_cursor cursor = gpu_items_begin(scope);
    for (struct gpu_item item; gpu_next_item(&cursor, &item);) {
        if (item.span == NO_INDEX || item.is_nested) {
            continue;
        }
        struct owners owners = owners_of(index, item.span);
        add_work(&pictures.kinds, owners.kind, owners.phase, &item)->label =
            text_of(work_kind_names[owners.kind]);
        add_work(&pictures.instances, owners.instance, owners.phase, &item)->label =
            owners_text(index, owners.instance);
        pictures.has_module |= owners.module != EMPTY_STRING;
        pictures.has_function |= owners.function != EMPTY_STRING;
        pictures.has_phase |= owners.phase != PHASE_OTHER;
        pictures.has_kind |= owners.kind != KIND_OTHER;
    }
    rank(&pictures.kinds);
    rank(&pictures.instances);
    if (pictures.instances.count > MOST_INSTANCES) {
        pictures.omitted_instances = pictures.instances.count - MOST_INSTANCES;
        pictures.instances.count = MOST_INSTANCES;
    }
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        array_push(pictures.phases, text_of(phase_names[phase]));
    }
    return pictures;
}
