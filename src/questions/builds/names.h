// The names under which a build's templates and functions are ranked.
#pragma once

#include "base/text.h"

// "std::vector<int>::push_back" gives "std::vector<>::push_back".
void build_name_template(struct buffer *out, struct text name);

// The front end names a function as its source does, and the back end by its symbol. Both give the
// same name, which is like a template's. A NUL must follow the name.
void build_name_function(struct buffer *out, struct text name);
