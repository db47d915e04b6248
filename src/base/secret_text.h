// Finds the secrets inside a text: in a command line, a URL, a header, or JSON at any depth of
// escaping. It goes by the punctuation around keys and parses nothing, because such texts are often
// shortened, or only look like JSON.
#pragma once

#include "base/secret_names.h"

// Rules out most texts quickly.
bool secret_may_be_in(struct text text);

// Returns whether the text has a secret, or had one withheld before. If so, `clean` is overwritten
// with the text that has WITHHELD in the place of each. JSON stays valid.
bool secret_text_withhold(struct text text, struct buffer *clean);
