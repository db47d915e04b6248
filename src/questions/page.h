// How a question gives the report's page what its view shows.
//
// A question lists its sections in `page_sections`. The report writes each as one JSON object, by
// its description, and a view gets it from `useSection(name)`. Its type is generated into
// viewer/src/data/described.ts by the build's target `described`, which `make format` runs.
// The shortest declaration gives the question's own answer, with default options:
//
//     .page_sections = PAGE_SECTIONS({.name = "tree"}),
//
// A view that needs more has a type and a function of its own, in the question's page.c:
//
//     .page_sections = PAGE_SECTIONS({.name = "gpu", .type = &section_type, .make = make_section}),
//
// To add columns to a row that is already described, wrap it in a struct and use COLUMNS_OF. A
// member that holds a span's index is AS_EVENT, and the page gets its own number for that span.
#pragma once

#include "questions/request.h"
#include "table/table.h"

// What a report has already worked out, for any section to use.
struct page {
    const struct request *request; // of the command that makes the report
    const struct trace *trace;
    const struct selection *everything;
    const struct summary *summary;
    const struct frames *frames; // measured
    const struct memory_replay *memory;
    const struct diff *diff;            // of which the trace is a run after the change; or NULL
    const struct ranks *ranks;          // on whose aligned clock the trace is; or NULL
    const uint32_t *first_row_of_track; // in the timeline
};

struct page_section {
    const char *name;
    const struct table_type *type; // NULL for the question's own
    // Gives one row of that type, or no row if the trace has nothing for the section. It runs in a
    // scope of its own, so it frees nothing. Unless it sets them, the table has the trace's strings
    // and the trace for its context, as an answer does. NULL gives the question's own answer.
    struct table (*make)(const struct page *page);
    // The summary in the page then says, as "has_NAME", whether the section is there.
    bool may_be_absent;
    // `make` then gives any number of rows, of integers, flags, texts and events, and the page gets
    // them as typed arrays. Texts are indices into the column "strings", and no event is -1.
    bool is_columnar;
};

#define PAGE_SECTIONS(...) ((const struct page_section[]){__VA_ARGS__, {0}})

// A table of one row, which is a copy of the struct.
#define page_keep(type, ...)                                                                       \
    table_create(&(type), memory_copy(__VA_ARGS__, 1, sizeof *(__VA_ARGS__)), 1)
