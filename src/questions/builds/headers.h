// Tells which spellings in a build's traces are one header. A compiler names a header by the way
// in which it reached it, and does not record the folder that it ran in.
#pragma once

#include "base/map.h"
#include "base/strings.h"

// A zeroed one is empty.
struct headers {
    struct strings paths;
    struct map absolute_of_ending; // by each run of last parts that an absolute path has
    struct map name_of_place;
    struct map spelling_of_path; // one that differs at most in its slashes
    struct buffer scratch;
};

// Every spelling must be added before any is named.
void headers_add(struct headers *headers, struct text spelling);

// `unit` is the path of a trace that has the spelling. The name lasts as long as `headers` does.
struct text headers_name(struct headers *headers, struct text unit, struct text spelling);
