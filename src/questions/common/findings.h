// Findings: what is worth acting on, each a sentence and a command that shows more. A question's
// folder holds the diagnoses that make its findings, and summary/findings.c ranks them.
#pragma once

#include "questions/common/coverage.h"
#include "questions/common/steps.h"

// A figure of a finding, for programs. Its key ends in its unit, as those of other tables do.
struct finding_figure {
    const char *key;
    struct cell value;
};

typedef ARRAY(struct finding_figure) finding_figures;

// Findings are ranked by this first, and then by their gain.
enum urgency {
    URGENCY_FAULT,     // the run failed or went wrong, or the trace did
    URGENCY_DIAGNOSIS, // a cause of slowness, with what to change
    URGENCY_SYMPTOM,   // where the time went, without a cause
    URGENCY_MINOR,     // real, but with little to gain now; shown only on request
};

struct finding {
    const char *code;
    enum level level;
    enum urgency urgency;
    bool is_minor; // by its urgency, or for want of room
    struct text message, command;
    struct text where, advice; // with no bytes if unknown
    bool has_place_in_message; // in other words than `where`
    int64_t saving_ns;         // or UNKNOWN
    int64_t whole_ns;          // of which that is a part, or UNKNOWN
    const char *per;           // "step", "frame" or "run"; NULL without a saving
    // The summary's first sentence if this finding leads, and else a clause to end that sentence
    // with. Most findings have neither.
    struct text headline, headline_clause;
    finding_figures figures;
    uint32_t span;        // its best example, or NO_INDEX
    struct text name;     // of the spans that it is about; with no bytes if there are none
    enum side side;       // of those spans, or SIDE_COUNT
    struct interval when; // or UNKNOWN
};

typedef ARRAY(struct finding) finding_array;

extern const struct table_type finding_type;

// A diagnosis writes its cause into `message`, the place into `where`, what to change into `advice`
// and a command that shows more into `command`. It adds its figures, and then calls finding_add.
struct finding_writer {
    const struct trace *trace;
    const struct selection *selection;
    const char *arguments; // the traces, as a shell would take them
    // What the summary has measured already, so that no diagnosis need do it again.
    const struct coverage *coverage;
    const struct step_figures *steps;
    const struct top *top;
    const struct devices *devices;
    const struct frames *frames;
    const struct build *build; // with all its rows; NULL for a trace that is not of one
    const struct gpu_filter *gpu_filter;
    const struct workload *workload; // see diagnoses/workload.h; NULL if nothing can be replayed

    struct buffer message, where, advice, command;
    finding_figures figures;
    finding_array findings;
};

typedef void diagnosis(struct finding_writer *writer);

void finding_say_name(struct finding_writer *writer, struct text name);

// The key must last, as a literal does.
void finding_add_figure(struct finding_writer *writer, const char *key, struct cell value);

// Starts the command with the question and the traces.
void finding_begin_command(struct finding_writer *writer, const char *question);

// Adds --since, --until and --step as they were given, so that the command looks at the same time.
void finding_repeat_times(struct finding_writer *writer);

// The same, and --thread.
void finding_repeat_filter(struct finding_writer *writer);

// Repeats the filter, and narrows the command to that name.
void finding_match_name(struct finding_writer *writer, struct text name);

// Of the causes found so far that are worth acting on: the largest gain as a share of its whole, or
// 0; and whether one is about spans of that name, or has its example within that time.
double findings_best_gain_share(const struct finding_writer *writer);
bool findings_explain(const struct finding_writer *writer, struct text name, struct interval time);

// Does nothing if the saving is UNKNOWN.
void finding_set_gain(struct finding *finding, int64_t saving_ns, int64_t whole_ns,
                      const char *per);

#define RESTS_ON(kind) (1U << (kind))

// The finding's level is the weakest among the trace's and those of the `evidence` that it
// RESTS_ON. It starts as a symptom. The caller may set the result's other members, until it adds
// another.
struct finding *finding_add(struct finding_writer *writer, const char *code, unsigned evidence);
