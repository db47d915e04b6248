// docs/health.md prints the table of issues.
#include <stdio.h>

#include "read/formats.h"
#include "support/testing.h"

TEST(the_manual_lists_every_issue_as_the_program_has_it) {
    struct error error;
    struct stream *file = stream_open("docs/health.md", &error);
    assert_non_null(file);
    struct buffer rows = {0};
    struct health health = {0};
    for (enum issue issue = 0; issue < ISSUE_COUNT; issue++) {
        health_add(&health, issue, (struct issue_tally){.count = 1});
    }
    for (size_t index = 0; index < format_count; index++) {
        for (size_t own = 0; own < formats[index]->issue_type_count; own++) {
            health_add_found(&health,
                             (struct found_issue){&formats[index]->issue_types[own], {.count = 1}});
        }
    }
    issue_array list = health_list(&health);
    for (size_t index = 0; index < list.count; index++) {
        const struct issue_type *type = list.items[index].type;
        assert_true(index == 0 || list.items[index - 1].type->rank < type->rank);
        assert_ptr_equal(formats_find_issue_type(text_of(type->code)), type);
        buffer_printf(&rows, "| `%s` | %s | %s | %s | %s |\n", type->code,
                      severity_names[type->severity], type->plural, type->message, type->remedy);
    }
    if (!text_find(stream_peek(file, 1 << 20), buffer_text(&rows))) {
        fputs(rows.bytes, stderr);
        fail_msg("%s", "docs/health.md must have the rows above");
    }
    array_free(list);
    array_free(health.own_issues);
    buffer_free(&rows);
    stream_close(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manual_lists_every_issue_as_the_program_has_it)};
    return RUN_TESTS(tests);
}
