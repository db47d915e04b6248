// The frames of an interactive program, and what happened between them.
#pragma once

#include "base/strings.h"

enum frame_change {
    FRAME_CHANGE_UNKNOWN,
    FRAME_CHANGED,
    FRAME_UNCHANGED, // it drew what the frame before had drawn
};

// In the order of their files. A figure that was not recorded is UNKNOWN.
struct frame {
    int64_t number;
    int64_t start_ns, end_ns;
    int64_t present_ns;         // when rendering and the wait for the display were both over
    int64_t render_ns, wait_ns; // durations
    int64_t budget_ns;
    uint32_t track; // the thread that ran it
    string_id set;  // for a program with several kinds of frame; empty for its main one
    enum frame_change change;
};

enum frame_note_kind {
    FRAME_CAUSE,   // why the frame ran
    FRAME_HOLDER,  // who made the frame before owe this one
    FRAME_COUNTER, // a total for the frame
};

struct frame_note {
    uint32_t frame; // an index
    enum frame_note_kind kind;
    string_id name;
    bool is_input; // a cause that came from the user; set on loading and not stored
    double value;  // of a counter
};

enum loop_event_kind {
    LOOP_INPUT,
    LOOP_SLEEP,
    LOOP_WAKE,
    LOOP_OTHER, // shows only that the loop was recorded
};

// Sorted by source, then time.
struct loop_event {
    int64_t time_ns;
    uint32_t source;
    enum loop_event_kind kind;
    string_id name;
};

struct frame_tables {
    ARRAY(struct frame) frames;
    ARRAY(struct frame_note) notes; // sorted by frame
    ARRAY(struct loop_event) loop_events;
};
