#include "questions/check/ranges.h"

#include "base/sort.h"
#include "questions/common/sums.h"

static const char *const verdict_names[] = {
    [RANGE_MATCHED] = "matched",         [RANGE_NO_RANGE] = "no_range",
    [RANGE_NO_SPAN] = "no_span",         [RANGE_CPU_ONLY] = "cpu_only",
    [RANGE_UNEXPECTED] = "unexpected",   [RANGE_COUNTS_DIFFER] = "counts_differ",
    [RANGE_NO_GPU_WORK] = "no_gpu_work",
};

static const struct column match_columns[] = {
    COLUMN_OF(match_row, name, "of the ranges and the spans", AS_TEXT, HEADED("name", 0)),
    COLUMN_OF(match_row, verdict, "whether they match, or why not", AS_CHOICE(verdict_names),
              HEADED("verdict", 0)),
    COLUMN_OF(match_row, range_count, "in the report", AS_COUNT, HEADED("ranges", 0)),
    COLUMN_OF(match_row, span_count, "on the host", AS_COUNT, HEADED("spans", 0)),
    COLUMN_OF(match_row, gpu_operations, "that the ranges launched", AS_COUNT, OR_NULL,
              HEADED("GPU operations", 2)),
    COLUMN_OF(match_row, projected_ns, "the ranges' time on the GPU", AS_DURATION, OR_NULL,
              HEADED("on the GPU", 1)),
    COLUMN_OF(match_row, host_ns, "their time on the host", AS_DURATION, OR_NULL,
              HEADED("on the host", 3)),
};

const struct table_type range_match_type =
    TABLE_TYPE(match_row, "range_match", match_columns, "a name that has ranges, or should have");

enum range_expectation {
    UNSTATED,
    ON_THE_GPU,
    ON_THE_CPU_ONLY,
};

struct name_use {
    uint32_t span_count, first_span;
    uint32_t row; // one more than its index, or 0
    enum range_expectation expectation;
};

struct matcher {
    const struct trace *trace;
    struct name_use *uses; // by string
    bool has_expectations;
    struct range_matches matches;
};

static void count_spans(struct matcher *matcher) {
    const struct trace *trace = matcher->trace;
    for (uint32_t span = trace->spans.count; span-- > 0;) {
        const struct label *label = trace_span_label(trace, span);
        if (span_kind_side(label->kind) == SIDE_HOST) {
            matcher->uses[label->name].span_count++;
            matcher->uses[label->name].first_span = span;
            matcher->matches.has_spans = true;
        }
    }
}

static struct match_row *find_row(struct matcher *matcher, string_id name) {
    struct name_use *use = &matcher->uses[name];
    if (use->row == 0) {
        array_push(matcher->matches.rows,
                   (struct match_row){.name_id = name,
                                      .name = trace_text(matcher->trace, name),
                                      .span_count = use->span_count,
                                      .gpu_operations = UNKNOWN,
                                      .projected_ns = UNKNOWN,
                                      .host_ns = UNKNOWN,
                                      .span = use->span_count > 0 ? use->first_span : NO_INDEX});
        use->row = (uint32_t)matcher->matches.rows.count;
    }
    return &matcher->matches.rows.items[use->row - 1];
}

static void read_expectations(struct matcher *matcher) {
    const struct trace *trace = matcher->trace;
    ARRAY_EACH (const struct fact, fact, trace->measurements.facts) {
        if (text_is(trace_text(trace, fact->key), FACT_GPU_EXPECTED)) {
            matcher->uses[fact->value].expectation = ON_THE_GPU;
            matcher->has_expectations = true;
            find_row(matcher, fact->value);
        } else if (text_is(trace_text(trace, fact->key), FACT_CPU_ONLY)) {
            matcher->uses[fact->value].expectation = ON_THE_CPU_ONLY;
        }
    }
}

// nsys writes a range of a named domain as "domain:name".
static string_id span_name_of(const struct matcher *matcher, string_id name) {
    struct text text = trace_text(matcher->trace, name);
    const char *colon = memchr(text.bytes, ':', text.length);
    if (matcher->uses[name].span_count > 0 || !colon) {
        return name;
    }
    string_id rest =
        strings_find(&matcher->trace->strings, text_between(colon + 1, text_end(text)));
    return rest != NO_INDEX && matcher->uses[rest].span_count > 0 ? rest : name;
}

static enum range_verdict judge(const struct matcher *matcher, const struct match_row *row) {
    enum range_expectation expectation = matcher->uses[row->name_id].expectation;
    if (row->range_count == 0) {
        return RANGE_NO_RANGE;
    }
    if (row->span_count == 0) {
        return RANGE_NO_SPAN;
    }
    if (expectation == ON_THE_CPU_ONLY) {
        return RANGE_CPU_ONLY;
    }
    if (expectation == UNSTATED && matcher->has_expectations) {
        return RANGE_UNEXPECTED;
    }
    if (row->range_count != row->span_count) {
        return RANGE_COUNTS_DIFFER;
    }
    return expectation == ON_THE_GPU && row->gpu_operations == 0 ? RANGE_NO_GPU_WORK
                                                                 : RANGE_MATCHED;
}

ORDER_IF(is_worse, struct match_row,
         left->verdict != RANGE_MATCHED && right->verdict == RANGE_MATCHED)

static bool has_ranges(const struct trace *trace) {
    for (size_t index = 0; index < trace->measurements.totals.count; index++) {
        if (trace->measurements.totals.items[index].kind == TOTAL_OF_RANGE) {
            return true;
        }
    }
    return false;
}

struct range_matches ranges_match(const struct trace *trace) {
    if (!has_ranges(trace)) {
        return (struct range_matches){0};
    }
    struct matcher matcher = {
        .trace = trace,
        .uses = memory_allocate(strings_count(&trace->strings), sizeof(struct name_use))};
    count_spans(&matcher);
    read_expectations(&matcher);
    ARRAY_EACH (const struct reported_total, range, trace->measurements.totals) {
        if (range->kind == TOTAL_OF_RANGE) {
            struct match_row *row = find_row(&matcher, span_name_of(&matcher, range->name));
            row->range_count++;
            accumulate(&row->gpu_operations, range->count);
            accumulate(&row->projected_ns, range->total_ns);
            accumulate(&row->host_ns, range->host_ns);
        }
    }
    ARRAY_EACH (struct match_row, row, matcher.matches.rows) {
        row->verdict = judge(&matcher, row);
        matcher.matches.unmatched_count += row->verdict != RANGE_MATCHED;
    }
    array_sort(matcher.matches.rows, is_worse);
    memory_free(matcher.uses);
    return matcher.matches;
}
