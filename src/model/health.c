#include "model/health.h"

#include "base/numbers.h"
#include "base/units.h"

void health_add(struct health *health, enum issue issue, struct issue_tally tally) {
    struct issue_tally *total = &health->issues[issue];
    if (tally.count == 0) {
        return;
    }
    bool is_earlier = tally.file == total->file && tally.first_offset != UNKNOWN &&
                      (total->first_offset == UNKNOWN || tally.first_offset < total->first_offset);
    if (total->count == 0 || is_earlier) {
        total->file = tally.file;
        total->first_offset = tally.first_offset;
    }
    total->count = add_saturating(total->count, tally.count);
}

void health_merge(struct health *health, const struct health *other, string_id file) {
    for (enum issue issue = 0; issue < ISSUE_COUNT; issue++) {
        struct issue_tally tally = other->issues[issue];
        tally.file = file;
        health_add(health, issue, tally);
    }
}

void health_import(struct health *health, struct strings *strings, const struct health *other,
                   const struct strings *other_strings) {
    for (enum issue issue = 0; issue < ISSUE_COUNT; issue++) {
        struct issue_tally tally = other->issues[issue];
        tally.file = strings_intern(strings, strings_text(other_strings, tally.file));
        health_add(health, issue, tally);
    }
}

static size_t count_kinds(const struct health *health, enum severity severity) {
    size_t kinds = 0;
    for (enum issue issue = 0; issue < ISSUE_COUNT; issue++) {
        kinds += health->issues[issue].count > 0 && issue_types[issue].severity == severity;
    }
    return kinds;
}

enum level health_level(const struct health *health) {
    if (count_kinds(health, SEVERITY_ERROR) > 0) {
        return LEVEL_INVALID;
    }
    return count_kinds(health, SEVERITY_LOSS) > 0 ? LEVEL_PARTIAL : LEVEL_COMPLETE;
}

bool health_has_issues(const struct health *health) {
    return health_level(health) != LEVEL_COMPLETE || count_kinds(health, SEVERITY_NOTE) > 0;
}

void health_describe_issue(const struct health *health, enum issue issue, struct buffer *phrase) {
    int64_t count = health->issues[issue].count;
    buffer_printf(phrase, "%s %s", units_count(count).text,
                  count == 1 ? issue_types[issue].singular : issue_types[issue].plural);
}

// Lists the first few issues of one severity.
static void list_issues(const struct health *health, enum severity severity, struct buffer *list) {
    enum {
        MOST_LISTED = 3
    };
    size_t kinds = count_kinds(health, severity);
    size_t listed = 0;
    for (enum issue issue = 0; issue < ISSUE_COUNT && listed < MOST_LISTED; issue++) {
        if (health->issues[issue].count > 0 && issue_types[issue].severity == severity) {
            listed++;
            buffer_printf(list, "%s", listed == 1 ? "" : listed == kinds ? " and " : ", ");
            health_describe_issue(health, issue, list);
        }
    }
    if (listed < kinds) {
        buffer_append(list, TEXT(" and more"));
    }
}

void health_describe(const struct health *health, struct buffer *sentence) {
    enum level level = health_level(health);
    if (level == LEVEL_INVALID) {
        buffer_append(sentence, TEXT("The figures cannot be trusted: "));
        list_issues(health, SEVERITY_ERROR, sentence);
    } else if (level == LEVEL_PARTIAL) {
        buffer_append(sentence, TEXT("Data was lost, so figures are lower bounds: "));
        list_issues(health, SEVERITY_LOSS, sentence);
    } else if (health_has_issues(health)) {
        buffer_append(sentence, TEXT("Nothing was lost; noted: "));
        list_issues(health, SEVERITY_NOTE, sentence);
    } else {
        buffer_append(sentence, TEXT("Nothing was lost or repaired"));
    }
    buffer_append_byte(sentence, '.');
}

const char *const level_names[] = {"complete", "partial", "invalid", "unavailable"};

const char *severity_name(enum severity severity) {
    static const char *const names[] = {"note", "loss", "error"};
    return names[severity];
}

const char *level_name(enum level level) {
    return level_names[level];
}
