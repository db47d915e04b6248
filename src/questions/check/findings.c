#include "questions/check/findings.h"

#include "questions/check/ranges.h"

void find_damage(struct finding_writer *writer) {
    const struct health *health = &writer->trace->health;
    for (enum issue issue = 0; issue <= ISSUE_KERNEL_ENCLOSES_KERNEL; issue++) {
        if (health->issues[issue].count > 0) {
            buffer_append(&writer->message, TEXT("The trace has "));
            health_describe_issue(health, issue, &writer->message);
            buffer_printf(&writer->message, ". %s", issue_types[issue].message);
            finding_begin_command(writer, "check");
            finding_add(writer, "damaged_trace", 0);
            return;
        }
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
