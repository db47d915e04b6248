// The page's section "examples": for each finding, the span that shows it best.
#pragma once

#include "questions/page.h"

extern const struct table_type finding_examples_type;

struct table finding_examples_make(const struct page *page);
