// What the diagnoses of a build share: the step from the compilers' time to the build's own.
#pragma once

#include "questions/builds/build.h"
#include "questions/common/findings.h"

// NULL unless the question is about the whole of a build.
const struct build *build_to_diagnose(const struct finding_writer *writer);

// A header or a template, and what a change to it would take from the compilers.
struct compile_cost {
    const struct build_cost *cost;
    int64_t unit_count;              // that use it
    const struct build_use *longest; // of its uses
    int64_t *saved_ns;               // by process; zeroed at first
    int64_t added_ns;                // of new work, which the units would have to wait for
    bool has_estimate;
};

struct compile_cost compile_cost_begin(const struct finding_writer *writer, enum build_part part,
                                       const struct build_cost *cost);

// Appends " takes 4.00 s in 8 units, 40.0% of the compilers' time." to the message.
void compile_cost_say(const struct compile_cost *found, struct finding_writer *writer);

// Adds what the compilers would save to the advice, and the figures and command that both have.
void compile_cost_add_finding(struct compile_cost *found, struct finding_writer *writer,
                              const char *code);
