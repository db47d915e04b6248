#include "read/reader.h"

void report_json_faults(struct builder *builder, const struct json_faults *faults) {
    static const enum issue issues[JSON_FAULT_COUNT] = {
        [JSON_INVALID_UTF8] = ISSUE_INVALID_UTF8,
        [JSON_INVALID_ESCAPE] = ISSUE_INVALID_ESCAPE,
        [JSON_UNESCAPED_QUOTE] = ISSUE_UNESCAPED_QUOTE,
        [JSON_CONTROL_CHARACTER] = ISSUE_CONTROL_CHARACTER,
        [JSON_NON_FINITE_NUMBER] = ISSUE_NON_FINITE_NUMBER,
        [JSON_UNQUOTED_VALUE] = ISSUE_UNQUOTED_VALUE,
        [JSON_MISPLACED_COMMA] = ISSUE_MISPLACED_COMMA,
        [JSON_MALFORMED_RECORD] = ISSUE_MALFORMED_EVENT,
        [JSON_MALFORMED_ENVELOPE] = ISSUE_MALFORMED_METADATA,
        [JSON_OVERSIZED_RECORD] = ISSUE_EVENT_LIMIT,
        [JSON_TRAILING_DATA] = ISSUE_TRAILING_DATA,
        [JSON_TRUNCATED] = ISSUE_TRUNCATED_FILE,
    };
    for (int fault = 0; fault < JSON_FAULT_COUNT; fault++) {
        builder_report(builder, issues[fault], (int64_t)faults->count[fault],
                       faults->first_offset[fault]);
    }
}

enum issue issue_of_stream_fault(enum stream_fault fault) {
    static const enum issue issues[] = {[STREAM_CUT] = ISSUE_TRUNCATED_FILE,
                                        [STREAM_CORRUPT] = ISSUE_CORRUPT_DATA,
                                        [STREAM_TRAILING_DATA] = ISSUE_TRAILING_DATA,
                                        [STREAM_READ_FAILED] = ISSUE_UNREADABLE_FILE,
                                        [STREAM_OVEREXPANDED] = ISSUE_EXPANSION_LIMIT};
    return issues[fault];
}

enum issue issue_of_bad_row(const struct csv_row *row) {
    static const enum issue issues[] = {[CSV_ROW_WHOLE] = ISSUE_MALFORMED_EVENT,
                                        [CSV_ROW_RAGGED] = ISSUE_MALFORMED_EVENT,
                                        [CSV_ROW_CUT] = ISSUE_TRUNCATED_FILE,
                                        [CSV_ROW_ENDLESS] = ISSUE_ROW_LIMIT};
    return issues[row->state];
}

const struct issue_type *first_new_loss(const struct health *now, const struct health *before) {
    struct health added = *now;
    for (enum issue issue = 0; issue < ISSUE_COUNT; issue++) {
        added.issues[issue].count -= before->issues[issue].count;
    }
    issue_array list = health_list(&added);
    bool has_loss = list.count > 0 && list.items[0].type->severity != SEVERITY_NOTE;
    const struct issue_type *loss = has_loss ? list.items[0].type : NULL;
    array_free(list);
    return loss;
}
