#include "questions/common/frame_span.h"

static size_t skip_character(struct text name, size_t at) {
    do {
        at++;
    } while (at < name.length && (name.bytes[at] & 0xC0) == 0x80);
    return at;
}

// On a mismatch, only the latest star need take more, so the time is at most the lengths' product.
bool frame_span_fits(struct text pattern, struct text name) {
    size_t next = 0, after_star = 0, star_end = 0;
    for (size_t at = 0; at < name.length;) {
        bool has_more = next < pattern.length;
        if (has_more && pattern.bytes[next] == '*') {
            after_star = ++next;
            star_end = at;
        } else if (has_more && pattern.bytes[next] == '?') {
            next++;
            at = skip_character(name, at);
        } else if (has_more && pattern.bytes[next] == name.bytes[at]) {
            next++;
            at++;
        } else if (after_star > 0) {
            next = after_star;
            at = star_end = skip_character(name, star_end);
        } else {
            return false;
        }
    }
    while (next < pattern.length && pattern.bytes[next] == '*') {
        next++;
    }
    return next == pattern.length;
}

bool *frame_span_choose_labels(const struct trace *trace, const char *pattern) {
    bool *has_label = memory_allocate(trace->labels.count, sizeof *has_label);
    struct text wanted = text_of(pattern);
    string_id name = strings_find(&trace->strings, wanted);
    bool is_a_name = false;
    for (size_t label = 0; label < trace->labels.count; label++) {
        has_label[label] = trace->labels.items[label].name == name;
        is_a_name |= has_label[label];
    }
    for (size_t label = 0; label < trace->labels.count && !is_a_name; label++) {
        has_label[label] =
            frame_span_fits(wanted, trace_text(trace, trace->labels.items[label].name));
    }
    return has_label;
}

index_array frame_span_list(const struct trace *trace, const bool *has_label, enum side side,
                            bool keeps_recursion) {
    index_array spans = {0};
    ARRAY_EACH (const struct track, track, trace->tracks) {
        const struct process *process = &trace->processes.items[track->process];
        bool is_wanted = process->side == side && !process->has_own_clock;
        uint32_t outer = NO_INDEX;
        for (uint32_t span = track->first_span;
             is_wanted && span < track->first_span + track->span_count; span++) {
            if (!has_label[trace->spans.label[span]]) {
                continue;
            }
            if (outer == NO_INDEX ||
                trace_span_end_ns(trace, span) > trace_span_end_ns(trace, outer)) {
                outer = span;
            }
            if (outer == span || (keeps_recursion && trace_span_label(trace, span)->name ==
                                                         trace_span_label(trace, outer)->name)) {
                array_push(spans, span);
            }
        }
    }
    return spans;
}

bool frame_span_chooses_steps(const struct trace *trace, const bool *has_label) {
    size_t step_count = 0;
    ARRAY_EACH (const struct step, step, trace->steps) {
        step_count += has_label[trace->spans.label[step->span]];
    }
    if (step_count == 0) {
        return false;
    }
    index_array spans = frame_span_list(trace, has_label, SIDE_HOST, false);
    bool are_all_steps = spans.count == step_count;
    array_free(spans);
    return are_all_steps;
}
