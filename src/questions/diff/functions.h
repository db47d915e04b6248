// A Python frame's name has the line on which its function starts, and any edit above moves that.
// So a function after the change takes the name that it had before.
#pragma once

#include "base/map.h"
#include "base/strings.h"

// A function that some run had.
struct diff_function {
    string_id place; // its file and its name
    string_id name;  // whole
    int64_t line;
    bool is_taken; // one after the change has been matched with it
};

typedef ARRAY(struct diff_function) diff_functions;

// A zeroed one is empty. Its ids are all of one table of strings.
struct frame_matcher {
    diff_functions before, fresh;
    struct map seen;  // by name and side of the change
    struct map names; // from those after to those before
};

// Does nothing unless the name is a frame's. Show it all the runs before first.
void frame_matcher_see(struct frame_matcher *matcher, struct strings *strings, string_id name,
                       bool is_after);

// Call it once all the names of a run after have been seen.
void frame_matcher_match(struct frame_matcher *matcher);

static inline string_id frame_matcher_name(const struct frame_matcher *matcher, string_id name) {
    string_id earlier = map_get(&matcher->names, name, 0);
    return earlier == NO_INDEX ? name : earlier;
}
