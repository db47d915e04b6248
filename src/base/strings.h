// Interned strings: equal bytes get equal ids, numbered in order of first appearance.
// A zeroed table is ready to use. Reading is safe from any thread while nobody interns.
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/text.h"

typedef uint32_t string_id;

#define EMPTY_STRING ((string_id)0)

struct strings {
    struct arena arena;
    ARRAY(struct text) texts; // the string with id n is at n - 1
    struct string_slot *slots;
    size_t slot_count;
};

string_id strings_intern(struct strings *strings, struct text text);

// NO_INDEX if the text was never interned.
string_id strings_find(const struct strings *strings, struct text text);

// The bytes last as long as the table, and a NUL follows them.
static inline struct text strings_text(const struct strings *strings, string_id id) {
    return id == EMPTY_STRING ? TEXT("") : strings->texts.items[id - 1];
}

// Every id is below this.
static inline size_t strings_count(const struct strings *strings) {
    return strings->texts.count + 1;
}

// The id then has an empty text, and is never given again.
void strings_forget(struct strings *strings, string_id id);

void strings_free(struct strings *strings);
