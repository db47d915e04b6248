#include "questions/summary/examples.h"

#include "questions/summary/summary.h"

struct finding_example {
    uint32_t event;
    struct interval when;
};

struct finding_examples {
    ARRAY(struct finding_example) examples;
};

static const struct column example_columns[] = {
    COLUMN_OF(finding_example, event, "unless it has none, or the report leaves that out",
              AS_EVENT),
    NAMED_COLUMN("start_ns", finding_example, when.start_ns, "of that span, or else of the finding",
                 AS_TIME, OR_NULL),
    NAMED_COLUMN("end_ns", finding_example, when.end_ns, "of the same", AS_TIME, OR_NULL),
};

static const struct table_type example_type =
    TABLE_TYPE(finding_example, "finding_example", example_columns, "where to see a finding");

static const struct column section_columns[] = {
    COLUMN_OF(finding_examples, examples, "in the order of the findings", AS_ARRAY(example_type)),
};

const struct table_type finding_examples_type =
    TABLE_TYPE(finding_examples, "finding_examples", section_columns, "where the findings lead");

// The span of the finding's name that has the most of its time, or NO_INDEX.
static uint32_t find_longest(const struct trace *trace, const struct finding *finding) {
    string_id name = strings_find(&trace->strings, finding->name);
    struct interval when =
        finding->when.start_ns == UNKNOWN ? (struct interval){0, LATEST_TIME_NS} : finding->when;
    uint32_t longest = NO_INDEX;
    int64_t longest_ns = -1;
    for (uint32_t span = 0; name != NO_INDEX && span < trace->spans.count; span++) {
        const struct label *label = trace_span_label(trace, span);
        if (label->name != name ||
            (finding->side != SIDE_COUNT && span_kind_side(label->kind) != finding->side)) {
            continue;
        }
        int64_t part_ns = smaller(trace_span_end_ns(trace, span), when.end_ns) -
                          larger(trace->spans.start_ns[span], when.start_ns);
        if (part_ns > longest_ns) {
            longest = span;
            longest_ns = part_ns;
        }
    }
    return longest;
}

struct table finding_examples_make(const struct page *page) {
    const struct trace *trace = page->trace;
    struct finding_examples section = {0};
    ARRAY_EACH (const struct finding, finding, page->summary->findings) {
        uint32_t span = finding->span == NO_INDEX && finding->name.bytes
                            ? find_longest(trace, finding)
                            : finding->span;
        bool is_placed = span != NO_INDEX && !trace_span_has_own_clock(trace, span);
        array_push(section.examples,
                   (struct finding_example){.event = span,
                                            .when = is_placed ? interval_of_span(trace, span)
                                                              : finding->when});
    }
    return page_keep(finding_examples_type, &section);
}
