// Sections: small whole-trace answers, as JSON in a block of their own.
#include "report/payload.h"

#include "session/session.h"

// One object, which a view gets whole from `useSection`.
static void write_as_json(struct buffer *block, const struct table *table) {
    struct buffer text = {0};
    struct json_writer json = {.out = &text, .keeps_markup = true};
    json_open_object(&json, NULL);
    table_write_json_members(table, &json, 0);
    json_close_object(&json);
    struct strings strings = {0};
    strings_intern(&strings, buffer_text(&text));
    columns_write_strings(block, "json", &strings);
    strings_free(&strings);
    buffer_free(&text);
}

struct making {
    const struct page *page;
    const struct question *question;
    const struct page_section *section;
    struct table table;
};

// No row if the question has no answer for this trace.
static struct table answer_by_default(const struct question *question, const struct page *page) {
    struct request *request = memory_allocate(1, sizeof *request);
    *request = (struct request){
        .usage = &question->usage, .traces = page->request->traces, .jobs = page->request->jobs};
    struct answer answer;
    struct error error;
    bool is_answered = request_parse(request, (const char *const[]){NULL}, &error) &&
                       (!question->prepare || question->prepare(request, &error)) &&
                       question_answer(question, request, page->trace, &answer, &error);
    return is_answered ? answer_as_table(&answer) : (struct table){0};
}

static void make_section(void *context) {
    struct making *making = context;
    const struct page *page = making->page;
    struct table table = making->section->make ? making->section->make(page)
                                               : answer_by_default(making->question, page);
    table.strings = table.strings ? table.strings : &page->trace->strings;
    table.context = table.context ? table.context : page->trace;
    making->table = table;
}

static void write_section(struct payload *payload, const struct question *question,
                          const struct page_section *section) {
    struct making making = {.page = &payload->page, .question = question, .section = section};
    struct handle *made = scope_run_inner(make_section, &making);
    struct table *table = &making.table;
    struct buffer bytes = {0};
    table->event_of_span = payload->event_of_span;
    if (section->is_columnar || table->row_count > 0) {
        (section->is_columnar ? columns_write_table : write_as_json)(&bytes, table);
        block_write(&payload->blocks, section->name, &bytes);
    }
    array_push(payload->offers,
               (struct offer){.section = section, .is_written = table->row_count > 0});
    handle_close(made);
}

static bool was_tried(const struct payload *payload, const struct page_section *section) {
    for (size_t index = 0; index < payload->offers.count; index++) {
        if (payload->offers.items[index].section == section) {
            return true;
        }
    }
    return false;
}

void payload_write_sections(struct payload *payload, const char *name) {
    for (const struct question *const *question = questions; *question; question++) {
        const struct page_section *section = (*question)->page_sections;
        for (; section && section->name; section++) {
            if (name ? strcmp(name, section->name) == 0 : !was_tried(payload, section)) {
                write_section(payload, *question, section);
            }
        }
    }
}
