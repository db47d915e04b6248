// `weft path --what-if`: the user's changes, and what a replay makes of them.
#pragma once

#include "questions/path/replay.h"

enum change_reach {
    REACH_ANY, // spans of the name on either side, or else work of the kind
    REACH_HOST,
    REACH_DEVICE,
    REACH_KIND,
};

// One [host:|device:|kind:]NAME=FACTOR.
struct change {
    struct text target; // as it was given, without the factor
    double factor;
    enum change_reach reach;
    struct text name; // or pattern; a NUL follows it
    // What it met, as recorded in a step of one rank.
    int64_t host_ns, work_ns, wait_ns;
};

typedef ARRAY(struct change) changes;

bool changes_parse(const struct request *request, changes *all, struct error *error);

// Multiplies the factors of the parts that each change names, and sets its times. Fails if one of
// them names nothing in the trace.
bool changes_apply(changes *all, const struct replay *replay, float *factors, struct error *error);

struct what_if {
    struct replay_outcome outcome;
    int64_t first_step, step_count; // a number or UNKNOWN, and how many are in the means
    int64_t saving_ns;
    enum path_part bound;
    struct text overview, caveats; // sentences
    struct table changes, rows;
};

extern const struct table_type what_if_type;

bool what_if_answer(struct answer *answer, const struct path_graph *graph, path_steps steps,
                    struct error *error);

void what_if_write_text(const struct answer *answer, const struct terminal *terminal);
