// Findings: what is worth acting on, each a sentence and a command that shows more. A question's
// folder holds the diagnoses that make its findings, and summary/findings.c ranks them.
#pragma once

#include "questions/common/coverage.h"
#include "questions/common/steps.h"

#define MOST_FINDINGS 5

struct finding {
    const char *code;
    enum level level;
    struct text message, command;
    struct text name;     // of the spans that it is about; with no bytes if there are none
    enum side side;       // of those spans, or SIDE_COUNT
    struct interval when; // or UNKNOWN
};

typedef ARRAY(struct finding) finding_array;

extern const struct table_type finding_type;

// A diagnosis writes its sentence into `message` and its command into `command`, and then calls
// finding_add.
struct finding_writer {
    const struct trace *trace;
    const struct selection *selection;
    const char *arguments; // the traces, as a shell would take them
    // What the summary has measured already, so that no diagnosis need do it again.
    const struct coverage *coverage;
    const struct step_figures *steps;
    const struct top *top;
    const struct devices *devices;
    const struct gpu_filter *gpu_filter;

    struct buffer message, command;
    finding_array findings;
};

typedef void diagnosis(struct finding_writer *writer);

void finding_say_name(struct finding_writer *writer, struct text name);

// Starts the command with the question and the traces.
void finding_begin_command(struct finding_writer *writer, const char *question);

// Adds --since, --until and --step as they were given, so that the command looks at the same time.
void finding_repeat_times(struct finding_writer *writer);

// The same, and --thread.
void finding_repeat_filter(struct finding_writer *writer);

// Repeats the filter, and narrows the command to that name.
void finding_match_name(struct finding_writer *writer, struct text name);

#define RESTS_ON(kind) (1U << (kind))

// The finding's level is the weakest among the trace's and those of the `evidence` that it
// RESTS_ON. The caller may give the result a name and a time, until it adds another.
struct finding *finding_add(struct finding_writer *writer, const char *code, unsigned evidence);

static inline bool findings_are_full(const struct finding_writer *writer) {
    return writer->findings.count >= MOST_FINDINGS;
}
