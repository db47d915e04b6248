// The rows of every table that holds events, merged in order of time.
//
// Ties go by table and then by id, so a span comes before its children. Events without a time come
// last, table by table.
#pragma once

#include "questions/common/selection.h"
#include "sql/model.h"

// What is not known is UNKNOWN, NO_INDEX or NULL_CELL.
struct dumped_event {
    const char *type;
    uint32_t id; // in its table
    int64_t time_ns, duration_ns;
    bool is_unfinished;
    struct cell name, category;
    uint32_t process, track;
};

struct event_argument {
    struct text key;
    struct cell value;
};

typedef ARRAY(struct event_argument) event_arguments;

// Returns whether to go on.
typedef bool event_visitor(void *context, const struct dumped_event *event,
                           const event_arguments *arguments);

// A span is given whole if any of it is selected.
void events_visit(struct sql_model *model, const struct selection *selection, event_visitor *visit,
                  void *context);
