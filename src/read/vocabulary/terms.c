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

// A byte's low five bits are the same in either case. For each value of them, `followers` has a bit
// for those of every byte that comes next in the name. That rules most phrases out without a
// search.
#define LOW_BITS 31

static bool has_pairs(const uint32_t *followers, const char *phrase) {
    for (; phrase[0] && phrase[1]; phrase++) {
        bool is_pair = phrase[0] != ' ' && phrase[1] != ' ' && phrase[1] != '*';
        if (is_pair && !(followers[phrase[0] & LOW_BITS] >> (phrase[1] & LOW_BITS) & 1)) {
            return false;
        }
    }
    return true;
}

uint32_t terms_look_up(const struct term *terms, size_t count, struct text name) {
    uint32_t followers[LOW_BITS + 1] = {0};
    for (size_t offset = 1; offset < name.length; offset++) {
        followers[name.bytes[offset - 1] & LOW_BITS] |= UINT32_C(1)
                                                        << (name.bytes[offset] & LOW_BITS);
    }
    for (size_t index = 0; index < count; index++) {
        if (has_pairs(followers, terms[index].phrase) && term_fits(&terms[index], name)) {
            return terms[index].meaning;
        }
    }
    return 0;
}
