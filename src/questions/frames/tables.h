// What `weft frames` says, as tables and JSON.
#pragma once

#include "questions/frames/explain.h"
#include "table/table.h"

// A frame with its words.
struct frame_line {
    struct frame_row row;
    const char *verdict;
    struct text reason, causes, holders, process; // with no bytes if there are none
};

struct frame_lines {
    ARRAY(struct frame_line) lines;
    size_t omitted;
    struct arena texts;
};

void frame_lines_add(struct frame_lines *lines, const struct frames *frames,
                     const struct frame_row *row);

// The worst frames: those with a bad verdict, and then those with the most work.
struct frame_lines frame_lines_of_worst(const struct frames *frames, size_t limit, bool is_by_work);

void frame_lines_free(struct frame_lines *lines);

struct table frames_table_of_lines(const struct frame_lines *lines);
struct table frames_table_of_phases(const named_spreads *spreads);
struct table frames_table_of_burns(const struct frames *frames);
struct table frames_table_of_counters(const struct frames *frames);
struct table frames_table_of_changes(const struct frame_explanation *explanation);
struct table frames_table_of_counter_changes(const struct frame_explanation *explanation);

// The figures over all frames, as members of an object that is open.
void frames_write_figures_json(struct json_writer *json, const struct frames *frames);
