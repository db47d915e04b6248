#include "base/map.h"
#include "base/sort.h"
#include "questions/path/path.h"

struct text path_segment_name(const struct trace *trace, const struct path_segment *segment) {
    return segment->span == NO_INDEX
               ? text_of(segment->cause)
               : trace_text(trace, trace_span_label(trace, segment->span)->name);
}

ORDER_BY(takes_longer, path_row, FALLING(time_ns))

path_rows path_sum_by_name(const struct trace *trace, const path_segments *segments,
                           int64_t length_ns) {
    path_rows rows = {0};
    struct map indices = {0};
    for (uint32_t at = 0; at < segments->count; at++) {
        const struct path_segment *segment = &segments->items[at];
        struct text name = path_segment_name(trace, segment);
        // Names are interned and causes are constants, so equal texts lie at one address.
        uint32_t *index = map_at(&indices, (uintptr_t)name.bytes, segment->part);
        if (*index == NO_INDEX) {
            *index = (uint32_t)rows.count;
            array_push(rows, (struct path_row){
                                 .name = name, .part = segment->part, .longest_segment = at});
        }
        struct path_row *row = &rows.items[*index];
        row->segment_count++;
        row->time_ns = add_saturating(row->time_ns, segment->duration_ns);
        row->share = share_of(row->time_ns, length_ns);
        if (segment->duration_ns > segments->items[row->longest_segment].duration_ns) {
            row->longest_segment = at;
        }
    }
    map_free(&indices);
    array_sort(rows, takes_longer);
    return rows;
}

path_rows path_sum_by_process(const struct trace *trace, const path_segments *segments,
                              int64_t length_ns) {
    path_rows rows = {0};
    array_extend(rows, trace->processes.count, (struct path_row){0});
    for (size_t index = 0; index < segments->count; index++) {
        uint32_t process = trace->tracks.items[segments->items[index].track].process;
        struct path_row *row = &rows.items[process];
        row->name = trace_text(trace, trace->processes.items[process].name);
        row->time_ns += segments->items[index].duration_ns;
        row->share = share_of(row->time_ns, length_ns);
    }
    array_sort(rows, takes_longer);
    while (rows.count > 0 && array_last(rows).time_ns == 0) {
        rows.count--;
    }
    return rows;
}
