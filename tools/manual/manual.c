#include "manual.h"

void manual_print_offer(const struct option_type *type, struct offers offers) {
    if (!type->choices && type->kind != TAKES_ITS_WORD) {
        printf("%s", strcmp(type->placeholder, "FILE") == 0  ? offers.files
                     : strcmp(type->placeholder, "DIR") == 0 ? offers.folders
                                                             : offers.nothing);
        return;
    }
    const char *const *choices =
        type->choices ? type->choices : (const char *const[]){type->placeholder, NULL};
    for (size_t index = 0; choices[index]; index++) {
        // Of a choice such as "arg:KEY", what follows the colon is the user's to type.
        int length = (int)strcspn(choices[index], ":");
        printf("%s%.*s%s", index > 0 ? " " : offers.before_words, length, choices[index],
               choices[index][length] ? offers.colon : "");
    }
    printf("%s", offers.after_words);
}

void manual_print_escaped(const char *words, const char *special) {
    for (; *words; words++) {
        printf("%s%c", strchr(special, *words) ? "\\" : "", *words);
    }
}
