// The readable names that the page shows in place of whole ones. It needs them before any block
// has been read, so they travel with the summary, under a hash instead of the long whole name.
#pragma once

#include "report/figures.h"

struct readable_name {
    const char *key; // as nameKey in viewer/src/ui/format.ts spells it
    struct text shown;
};

typedef ARRAY(struct readable_name) readable_name_array;

// No two of them look the same. They last as long as the scope.
readable_name_array report_list_readable_names(const struct report_figures *figures);
