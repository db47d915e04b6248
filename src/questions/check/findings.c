
#include "questions/check/ranges.h"

#define MOST_FRAYED_SHARE 0.01

// Coarse clocks let a brief kernel seem to enclose the next, which changes no answer.
static bool has_long_enclosing_kernels(const struct trace *trace) {
    int64_t suspect_ns = 0;
    ARRAY_EACH (const struct track, track, trace->tracks) {
        for (uint32_t index = 1; index < track->span_count; index++) {
            uint32_t next = track->first_span + index, span = next - 1;
            if (trace_span_label(trace, span)->kind == SPAN_KERNEL &&
                trace_span_end_ns(trace, span) >= trace_span_end_ns(trace, next)) {
                suspect_ns = add_saturating(suspect_ns, trace->spans.duration_ns[span]);
            }
        }
    }
    return share_of(suspect_ns, trace->duration_ns) > MOST_FRAYED_SHARE;
}

// Any recording of a running program cuts a few spans at its two ends.
static bool is_only_frayed(const struct trace *trace, issue_array found) {
    for (size_t index = 0; index < found.count; index++) {
        const struct issue_type *type = found.items[index].type;
        bool is_edge =
            type == &issue_types[ISSUE_UNCLOSED_SPAN] || type == &issue_types[ISSUE_UNMATCHED_END];
        if (is_edge
                ? share_of(found.items[index].tally.count, trace->spans.count) > MOST_FRAYED_SHARE
                : type->severity != SEVERITY_NOTE ||
                      (type == &issue_types[ISSUE_KERNEL_ENCLOSES_KERNEL] &&
                       has_long_enclosing_kernels(trace))) {
            return false;
        }
    }
    return true;
}

void find_damage(struct finding_writer *writer) {
    issue_array found = health_list(&writer->trace->health);
    const struct issue_type *gravest = found.count > 0 ? found.items[0].type : NULL;
    if (gravest && (gravest->severity != SEVERITY_NOTE ||
                    gravest == &issue_types[ISSUE_KERNEL_ENCLOSES_KERNEL])) {
        buffer_append(&writer->message, TEXT("The trace has "));
        health_describe_issue(found.items[0], &writer->message);
        buffer_printf(&writer->message, ". %s", gravest->message);
        finding_begin_command(writer, "check");
        buffer_append(&writer->advice, text_of(gravest->remedy));
        finding_add_figure(writer, "issue", cell_of_word(gravest->code));
        finding_add_figure(writer, "count", cell_of_integer(found.items[0].tally.count));
        finding_add(writer, "damaged_trace", 0)->urgency =
            is_only_frayed(writer->trace, found) ? URGENCY_MINOR : URGENCY_FAULT;
    }
}

void find_unmatched_ranges(struct finding_writer *writer) {
    struct range_matches matches = ranges_match(writer->trace);
    if (matches.has_spans && matches.unmatched_count > 0) {
        buffer_printf(&writer->message, "NVTX ranges do not match the spans for %s name%s%s ",
                      units_count(matches.unmatched_count).text,
                      units_plural(matches.unmatched_count),
                      matches.unmatched_count > 1 ? ", such as" : ":");
        finding_say_name(writer, matches.rows.items[0].name);
        buffer_append_byte(&writer->message, '.');
        finding_begin_command(writer, "check");
        finding_add(writer, "unmatched_ranges", RESTS_ON(EVIDENCE_HOST_TIME));
    }
}
