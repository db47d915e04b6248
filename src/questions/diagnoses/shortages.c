#include "questions/diagnoses/shortages.h"

#include "base/display.h"
#include "base/sort.h"
#include "model/allocators.h"
#include "model/operators.h"
#include "model/purposes.h"
#include "questions/common/absent_owners.h"
#include "questions/memory/owners.h"

// UNKNOWN if it is absent or negative.
static int64_t read_figure(const struct trace *trace, const struct instant *instant,
                           enum operator_key key) {
    return trace_find_argument_count(
        trace, instant->arguments, strings_find(&trace->strings, text_of(operator_key_name(key))));
}

// A convolution tries its algorithms in turn, and catches the error of each that needs too much.
static bool goes_on(const struct trace *trace, const struct instant *instant, uint32_t span) {
    if (span != NO_INDEX && trace_span_label(trace, span)->work_kind != KIND_CONVOLUTION) {
        span = trace->spans.parent[span]; // the workspace may be a tensor, made by an operator
    }
    if (span == NO_INDEX || trace_span_label(trace, span)->work_kind != KIND_CONVOLUTION) {
        return false;
    }
    const struct track *track = &trace->tracks.items[instant->track];
    uint32_t next = trace_first_span_from(trace, instant->track, instant->time_ns);
    return next < track->first_span + track->span_count && trace->spans.parent[next] == span;
}

static struct shortage describe(const struct trace *trace, const struct instant *instant) {
    uint32_t span = trace_span_at(trace, instant->track, instant->time_ns);
    int64_t type = read_figure(trace, instant, FAILURE_DEVICE_TYPE);
    int64_t reserved_bytes = read_figure(trace, instant, FAILURE_RESERVED_BYTES);
    struct buffer device = {0};
    if (type != UNKNOWN) {
        allocator_append_name(&device, type, read_figure(trace, instant, FAILURE_DEVICE_ID));
    }
    return (struct shortage){
        .time_ns = instant->time_ns,
        .track = instant->track,
        .span = span,
        .requested_bytes = read_figure(trace, instant, FAILURE_BYTES),
        .allocated_bytes = read_figure(trace, instant, FAILURE_ALLOCATED_BYTES),
        .reserved_bytes = reserved_bytes > 0 ? reserved_bytes : UNKNOWN, // 0 without a cache
        .device = type != UNKNOWN ? buffer_text(&device) : TEXT(""),
        .is_survived = goes_on(trace, instant, span)};
}

ORDER_BY(matters_more, shortage, RISING(is_survived) RISING(time_ns))

shortage_array shortages_find(const struct selection *selection) {
    const struct trace *trace = selection->trace;
    shortage_array shortages = {0};
    ARRAY_EACH (const struct instant, instant, trace->instants) {
        if (trace->labels.items[instant->label].purpose == PURPOSE_OUT_OF_MEMORY &&
            selection_has_time(selection, trace_track_process(trace, instant->track)->source,
                               instant->time_ns)) {
            array_push(shortages, describe(trace, instant));
        }
    }
    array_sort(shortages, matters_more);
    return shortages;
}

void shortage_say_where(struct finding_writer *writer, const struct shortage *shortage) {
    if (shortage->span == NO_INDEX) {
        return;
    }
    struct owner_index *index = owners_create(writer->trace);
    struct owners owners = owners_of(index, shortage->span);
    display_append(&writer->where, memory_name_place(writer->trace, index, shortage->span),
                   MEMORY_PLACE_WIDTH);
    if (owners.function != EMPTY_STRING && owners.module != EMPTY_STRING) {
        buffer_append(&writer->where, TEXT(", in "));
        display_append(&writer->where, owners_text(index, owners.module), MEMORY_PLACE_WIDTH);
    }
    owners_release(index);
}

struct finding *shortage_add_finding(struct finding_writer *writer, const char *code,
                                     const struct shortage *shortage) {
    finding_add_figure(writer, "requested_bytes", cell_of_figure(shortage->requested_bytes));
    finding_add_figure(writer, "allocated_bytes", cell_of_figure(shortage->allocated_bytes));
    finding_add_figure(writer, "reserved_bytes", cell_of_figure(shortage->reserved_bytes));
    struct finding *finding = finding_add(writer, code, 0);
    finding->urgency = shortage->is_survived ? URGENCY_MINOR : URGENCY_FAULT;
    finding->span = shortage->span;
    finding->when = shortage->span != NO_INDEX
                        ? interval_of_span(writer->trace, shortage->span)
                        : (struct interval){shortage->time_ns, shortage->time_ns};
    return finding;
}

void shortage_begin_command(struct finding_writer *writer, struct text device) {
    bool has_functions = !owners_explain_absence(writer->trace, false, true);
    finding_begin_command(writer, "memory");
    buffer_printf(&writer->command, " --group %s", has_functions ? "function" : "span");
    if (device.length > 0) {
        buffer_append(&writer->command, TEXT(" --device "));
        display_append_shell_word(&writer->command, device);
    }
}

void shortage_write_command(struct finding_writer *writer, const struct shortage *shortage,
                            struct text device) {
    shortage_begin_command(writer, device);
    int64_t since_ns = larger(smaller(shortage->time_ns, writer->trace->duration_ns - 1), 0);
    buffer_printf(&writer->command, " --since %s --until %s",
                  trace_spell_time(writer->trace, since_ns).text,
                  trace_spell_time(writer->trace, since_ns + 1).text);
}
