#include "questions/values/nsight.h"

#include "base/sort.h"
#include "questions/common/sums.h"

static bool takes_longer(const void *left, const void *right) {
    return ((const struct total_row *)left)->total_ns > ((const struct total_row *)right)->total_ns;
}

total_rows nsight_list_totals(const struct selection *selection) {
    static const char *const kinds[] = {"kernel", "call", "transfer"};
    const struct trace *trace = selection->trace;
    total_rows rows = {0};
    for (enum total_kind kind = 0; kind < COUNT_OF(kinds); kind++) {
        size_t first = rows.count;
        for (size_t index = 0; index < trace->measurements.totals.count; index++) {
            const struct reported_total *total = &trace->measurements.totals.items[index];
            struct text name = trace_text(trace, total->name);
            if (total->kind == kind && selection_matches(selection, name)) {
                int64_t mean_ns = total->count > 0 ? total->total_ns / total->count : UNKNOWN;
                array_push(rows, (struct total_row){name, kinds[kind], total->count,
                                                    total->total_ns, mean_ns, total->median_ns,
                                                    total->min_ns, total->max_ns});
            }
        }
        if (rows.count > first) {
            sort_stable(rows.items + first, rows.count - first, sizeof *rows.items, takes_longer);
        }
    }
    return rows;
}

enum expectation {
    UNSTATED,
    ON_THE_GPU,
    ON_THE_CPU_ONLY,
};

struct name_use {
    uint32_t span_count, first_span;
    uint32_t row; // from 1
    enum expectation expectation;
};

struct matcher {
    const struct trace *trace;
    struct name_use *uses; // by string
    index_array names;     // by row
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
                   (struct match_row){trace_text(matcher->trace, name),
                                      .span_count = use->span_count, .gpu_operations = UNKNOWN,
                                      .projected_ns = UNKNOWN, .host_ns = UNKNOWN,
                                      .span = use->span_count > 0 ? use->first_span : NO_INDEX});
        array_push(matcher->names, name);
        use->row = (uint32_t)matcher->names.count;
    }
    return &matcher->matches.rows.items[use->row - 1];
}

static void read_expectations(struct matcher *matcher) {
    const struct trace *trace = matcher->trace;
    for (size_t index = 0; index < trace->measurements.facts.count; index++) {
        const struct fact *fact = &trace->measurements.facts.items[index];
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

static const char *judge(const struct matcher *matcher, const struct match_row *row,
                         enum expectation expectation) {
    if (row->range_count == 0) {
        return "no_range";
    }
    if (row->span_count == 0) {
        return "no_span";
    }
    if (expectation == ON_THE_CPU_ONLY) {
        return "cpu_only";
    }
    if (expectation == UNSTATED && matcher->has_expectations) {
        return "unexpected";
    }
    if (row->range_count != row->span_count) {
        return "counts_differ";
    }
    return expectation == ON_THE_GPU && row->gpu_operations == 0 ? "no_gpu_work" : "matched";
}

static bool is_worse(const void *left, const void *right) {
    return ((const struct match_row *)left)->is_matched <
           ((const struct match_row *)right)->is_matched;
}

static bool has_ranges(const struct trace *trace) {
    for (size_t index = 0; index < trace->measurements.totals.count; index++) {
        if (trace->measurements.totals.items[index].kind == TOTAL_OF_RANGE) {
            return true;
        }
    }
    return false;
}

struct range_matches nsight_match_ranges(const struct trace *trace) {
    if (!has_ranges(trace)) {
        return (struct range_matches){0};
    }
    struct matcher matcher = {
        trace, memory_allocate(strings_count(&trace->strings), sizeof(struct name_use))};
    count_spans(&matcher);
    read_expectations(&matcher);
    for (size_t index = 0; index < trace->measurements.totals.count; index++) {
        const struct reported_total *range = &trace->measurements.totals.items[index];
        if (range->kind == TOTAL_OF_RANGE) {
            struct match_row *row = find_row(&matcher, span_name_of(&matcher, range->name));
            row->range_count++;
            accumulate(&row->gpu_operations, range->count);
            accumulate(&row->projected_ns, range->total_ns);
            accumulate(&row->host_ns, range->host_ns);
        }
    }
    for (size_t index = 0; index < matcher.names.count; index++) {
        struct match_row *row = &matcher.matches.rows.items[index];
        row->verdict = judge(&matcher, row, matcher.uses[matcher.names.items[index]].expectation);
        row->is_matched = strcmp(row->verdict, "matched") == 0;
        matcher.matches.unmatched_count += !row->is_matched;
    }
    array_sort(matcher.matches.rows, is_worse);
    memory_free(matcher.uses);
    array_free(matcher.names);
    return matcher.matches;
}
