// Names as people should see them. A readable name keeps what tells it from others:
// `elementwise_kernel<MulFunctor<bf16>>` for a signature of 700 characters. Most names are readable
// as they are. To show several side by side, see name_list.h.
#pragma once

#include "base/text.h"

// The name itself, or a shorter one in `room`, which this empties first. It is not yet escaped.
struct text readable_name(struct text name, struct buffer *room);

// As display_append, but a text that is too wide gives way where it says least: a path loses its
// first folders, and a function its own name before its arguments.
size_t readable_fit(struct buffer *out, struct text text, size_t max_width);

// Both together. This is how a sentence quotes a name.
size_t readable_append(struct buffer *out, struct text name, size_t max_width);

// Whether the part is in the name, or in any form in which the name is shown.
bool readable_contains(struct text name, struct text part, bool ignores_case);

// Appends a part of the name that is short enough to type, as one word of a shell command.
void readable_append_shell_word(struct buffer *out, struct text name);
