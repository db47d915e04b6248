// Names that are shown side by side, as in a column of a table. Each is readable and fits its
// room, and no two different ones look the same. Those that would are marked with the words in
// which they differ, as in `gemm<float> ‹128›`, or with a number if there is no room for words.
#pragma once

#include "base/strings.h"

struct listed_name {
    struct text whole; // borrowed
    size_t room;       // in terminal columns
    struct text shown; // escaped; it lasts until the list is next shown or freed
};

// A zeroed list is empty. A name may be in it many times.
struct name_list {
    ARRAY(struct listed_name) names;
    bool keeps_spelling; // names are cut to fit, but not made readable
    struct strings looks;
};

// Sets what each name shows.
void name_list_show(struct name_list *list);
void name_list_free(struct name_list *list);
