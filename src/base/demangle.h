// C++ symbols as their source spells them.
#pragma once

#include "base/text.h"

// Leaves out the parameters. Anything that is not a mangled name is appended as it is.
// A NUL must follow the symbol.
void demangle_without_parameters(struct buffer *out, struct text symbol);

// Appends the name of a function that is mangled as MSVC does it, with "<>" for each template's
// arguments. Returns false, and appends nothing, for anything else.
bool demangle_msvc_name(struct buffer *out, struct text symbol);

// Appends the signature of a mangled name, or an outline of it if that is too long or too new for
// the demangler. Returns false, and appends nothing, for anything else.
bool demangle_for_display(struct buffer *out, struct text symbol);
