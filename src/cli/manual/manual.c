#include "cli/manual/manual.h"

enum value_kind manual_value_kind(const struct option_type *type) {
    if (type->kind == TAKES_NOTHING) {
        return OFFER_NOTHING;
    }
    if (type->choices || type->kind == TAKES_ITS_WORD) {
        return OFFER_WORDS;
    }
    if (strcmp(type->placeholder, "FILE") == 0) {
        return OFFER_FILES;
    }
    return strcmp(type->placeholder, "DIR") == 0 ? OFFER_FOLDERS : OFFER_NOTHING;
}

void manual_print_words(const struct option_type *type, const char *colon) {
    const char *const *choices =
        type->choices ? type->choices : (const char *const[]){type->placeholder, NULL};
    for (size_t index = 0; choices[index]; index++) {
        // Of a choice such as "arg:KEY", what follows the colon is the user's to type.
        int length = (int)strcspn(choices[index], ":");
        printf("%s%.*s%s", index > 0 ? " " : "", length, choices[index],
               choices[index][length] ? colon : "");
    }
}

void manual_print_escaped(const char *words, const char *special) {
    for (; *words; words++) {
        printf("%s%c", strchr(special, *words) ? "\\" : "", *words);
    }
}
