#include "read/vocabulary/terms.h"

#include "base/words.h"

static bool function_has_phrase(struct text name, const char *phrase) {
    int depth = 0;
    for (size_t offset = 0; offset < name.length; offset++) {
        char byte = name.bytes[offset];
        depth += (byte == '<' || byte == '(') - (byte == '>' || byte == ')');
        if (depth <= 0 && (byte | 0x20) == phrase[0] && words_match_at(name, offset, phrase)) {
            return true;
        }
    }
    return false;
}

static bool term_fits(const struct term *term, struct text name) {
    bool has_phrase = term->place == AT_START   ? words_match_at(name, 0, term->phrase)
                      : term->place == ANYWHERE ? words_contain(name, term->phrase)
                                                : function_has_phrase(name, term->phrase);
    return has_phrase && (!term->also || words_contain(name, term->also));
}

uint32_t terms_look_up(const struct term *terms, size_t count, struct text name) {
    for (size_t index = 0; index < count; index++) {
        if (term_fits(&terms[index], name)) {
            return terms[index].meaning;
        }
    }
    return 0;
}
