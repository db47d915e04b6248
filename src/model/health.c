#include "model/health.h"

#include "base/numbers.h"
#include "base/sort.h"
#include "base/units.h"

const struct issue_type issue_types[ISSUE_COUNT] = {
#define ISSUE(constant, ...) [constant] = {__VA_ARGS__},
#include "model/issue_types.h"
};

static void add_tally(struct issue_tally *total, struct issue_tally tally) {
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

void health_add(struct health *health, enum issue issue, struct issue_tally tally) {
    add_tally(&health->issues[issue], tally);
}

static struct issue_tally *find_tally(struct health *health, const struct issue_type *type) {
    ARRAY_EACH (struct found_issue, own, health->own_issues) {
        if (own->type == type) {
            return &own->tally;
        }
    }
    for (enum issue issue = 0; issue < ISSUE_COUNT; issue++) {
        if (&issue_types[issue] == type) {
            return &health->issues[issue];
        }
    }
    array_push(health->own_issues, (struct found_issue){.type = type});
    return &array_last(health->own_issues).tally;
}

void health_add_found(struct health *health, struct found_issue found) {
    if (found.tally.count > 0) {
        add_tally(find_tally(health, found.type), found.tally);
    }
}

ORDER_BY(is_graver, found_issue, RISING(type->rank))

issue_array health_list(const struct health *health) {
    issue_array list = {0};
    for (enum issue issue = 0; issue < ISSUE_COUNT; issue++) {
        if (health->issues[issue].count > 0) {
            array_push(list, (struct found_issue){&issue_types[issue], health->issues[issue]});
        }
    }
    array_append(list, health->own_issues.items, health->own_issues.count);
    array_sort(list, is_graver);
    return list;
}

size_t health_count_all(const struct health *health) {
    size_t count = health->own_issues.count;
    for (enum issue issue = 0; issue < ISSUE_COUNT; issue++) {
        count += health->issues[issue].count > 0;
    }
    return count;
}

struct found_issue health_issue_at(const struct health *health, size_t index) {
    issue_array list = health_list(health);
    struct found_issue found = list.items[index];
    array_free(list);
    return found;
}

void health_merge(struct health *health, const struct health *other, string_id file) {
    issue_array list = health_list(other);
    ARRAY_EACH (struct found_issue, found, list) {
        found->tally.file = file;
        health_add_found(health, *found);
    }
    array_free(list);
}

void health_import(struct health *health, struct strings *strings, const struct health *other,
                   const struct strings *other_strings) {
    issue_array list = health_list(other);
    ARRAY_EACH (struct found_issue, found, list) {
        string_id *file = &found->tally.file;
        *file = strings_intern(strings, strings_text(other_strings, *file));
        health_add_found(health, *found);
    }
    array_free(list);
}

size_t health_count_types(const struct health *health, enum severity severity) {
    issue_array list = health_list(health);
    size_t count = 0;
    for (size_t index = 0; index < list.count; index++) {
        count += list.items[index].type->severity == severity;
    }
    array_free(list);
    return count;
}

enum level health_level(const struct health *health) {
    if (health_count_types(health, SEVERITY_ERROR) > 0) {
        return LEVEL_INVALID;
    }
    return health_count_types(health, SEVERITY_LOSS) > 0 ? LEVEL_PARTIAL : LEVEL_COMPLETE;
}

bool health_has_issues(const struct health *health) {
    return health_count_all(health) > 0;
}

void health_describe_issue(struct found_issue found, struct buffer *phrase) {
    buffer_printf(phrase, "%s %s", units_count(found.tally.count).text,
                  found.tally.count == 1 ? found.type->singular : found.type->plural);
}

// Lists the first few issues of one severity.
static void list_issues(const struct health *health, enum severity severity, struct buffer *list) {
    enum {
        MOST_LISTED = 3
    };
    size_t kinds = health_count_types(health, severity);
    size_t listed = 0;
    issue_array found = health_list(health);
    for (size_t index = 0; index < found.count && listed < MOST_LISTED; index++) {
        if (found.items[index].type->severity == severity) {
            buffer_append(list, text_of(text_list_joint(listed++, kinds)));
            health_describe_issue(found.items[index], list);
        }
    }
    array_free(found);
    if (listed < kinds) {
        buffer_append(list, TEXT(" and more"));
    }
}

void health_describe(const struct health *health, struct buffer *sentence) {
    static const char *const openings[] = {[SEVERITY_NOTE] = "Nothing was lost; noted: ",
                                           [SEVERITY_LOSS] =
                                               "Data was lost, so figures are lower bounds: ",
                                           [SEVERITY_ERROR] = "The figures cannot be trusted: "};
    if (!health_has_issues(health)) {
        buffer_append(sentence, TEXT("Nothing was lost or repaired."));
        return;
    }
    enum severity gravest = health_issue_at(health, 0).type->severity;
    buffer_append(sentence, text_of(openings[gravest]));
    list_issues(health, gravest, sentence);
    buffer_append_byte(sentence, '.');
}

const char *const level_names[] = {[LEVEL_COMPLETE] = "complete",
                                   [LEVEL_PARTIAL] = "partial",
                                   [LEVEL_INVALID] = "invalid",
                                   [LEVEL_UNAVAILABLE] = "unavailable"};

const char *const severity_names[] = {
    [SEVERITY_NOTE] = "note", [SEVERITY_LOSS] = "loss", [SEVERITY_ERROR] = "error"};
