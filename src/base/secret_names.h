// Tells from a key or a command-line flag whether its value is a secret.
#pragma once

#include "base/text.h"

// Stands for a secret, because reports and exports are made to be sent to others.
#define WITHHELD "(withheld)"

struct secret_name {
    size_t length; // of the part of the key that names a secret; 0 if none does
    bool is_environment;
    bool is_ambiguous; // the name is also used for counts and times, as "token" is
};

// Rules out most texts in one quick pass, by the stem of each word that can name a secret.
bool secret_name_may_be_in(struct text text);

// A dotted key names a secret if any of its parents does.
struct secret_name secret_name_of(struct text key);

// An entry, such as {"name": "HF_TOKEN", "value": ...}, spells a key and its value as two members.
enum entry_part {
    ENTRY_NONE,
    ENTRY_NAME,
    ENTRY_VALUE,
};

// The members of one entry have the same `parent`.
enum entry_part secret_entry_part(struct text key, struct text *parent);

// Nothing, true, false and null are no secrets, and nor is a figure under an ambiguous name.
bool secret_name_covers(struct secret_name name, struct text value);
