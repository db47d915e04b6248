#include "base/words.h"

static bool is_upper(char byte) {
    return byte >= 'A' && byte <= 'Z';
}

static bool is_lower(char byte) {
    return byte >= 'a' && byte <= 'z';
}

static bool is_letter(char byte) {
    return is_upper(byte) || is_lower(byte);
}

bool words_break_at(struct text name, size_t offset) {
    if (offset == 0 || offset == name.length) {
        return true;
    }
    char before = name.bytes[offset - 1];
    char after = name.bytes[offset];
    if (!is_letter(before) || !is_letter(after)) {
        return true;
    }
    // In "NCCLKernel" the last capital of a run belongs to the next word.
    return is_upper(after) &&
           (is_lower(before) || (offset + 1 < name.length && is_lower(name.bytes[offset + 1])));
}

bool words_match_at(struct text name, size_t offset, const char *phrase) {
    size_t next = offset;
    for (; *phrase && *phrase != '*'; phrase++) {
        if (*phrase == ' ') {
            while (next < name.length && !is_letter(name.bytes[next])) {
                next++;
            }
        } else if (next < name.length &&
                   name.bytes[next] + (is_upper(name.bytes[next]) ? 'a' - 'A' : 0) == *phrase) {
            next++;
        } else {
            return false;
        }
    }
    return words_break_at(name, offset) && (*phrase == '*' || words_break_at(name, next));
}

bool words_contain(struct text name, const char *phrase) {
    for (size_t offset = 0; offset < name.length; offset++) {
        if ((name.bytes[offset] | 0x20) == phrase[0] && words_match_at(name, offset, phrase)) {
            return true;
        }
    }
    return false;
}
