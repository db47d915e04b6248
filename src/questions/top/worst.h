// The single spans that took longest: `weft top --worst`.
#pragma once

#include "questions/question.h"

extern const struct table_type worst_type; // a listing of the rows below

struct table worst_list(const struct selection *selection, bool is_by_self, size_t limit);
