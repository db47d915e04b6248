// docs/health.md prints the table of issues.
#include <stdio.h>

#include "support/testing.h"

TEST(the_manual_lists_every_issue_as_the_program_has_it) {
    struct error error;
    struct stream *file = stream_open("docs/health.md", &error);
    assert_non_null(file);
    struct buffer rows = {0};
    for (enum issue issue = 0; issue < ISSUE_COUNT; issue++) {
        const struct issue_type *type = &issue_types[issue];
        buffer_printf(&rows, "| `%s` | %s | %s | %s | %s |\n", type->code,
                      severity_name(type->severity), type->plural, type->message, type->remedy);
    }
    if (!text_find(stream_peek(file, 1 << 20), buffer_text(&rows))) {
        fputs(rows.bytes, stderr);
        fail_msg("%s", "docs/health.md must have the rows above");
    }
    buffer_free(&rows);
    stream_close(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manual_lists_every_issue_as_the_program_has_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
