#include "base/name_list.h"

#include "base/decimal.h"
#include "base/display.h"
#include "base/readable.h"

enum {
    MOST_MARK_WORDS = 3,
    LONGEST_MARK_WORD = 16,
};

struct name_draft {
    struct text readable;
    struct buffer words; // of its mark
    string_id look;
};

// The names that look one way.
struct lookalikes {
    uint32_t first; // or NO_INDEX
    // How many bytes all of them start with, in each form; SIZE_MAX if they do not differ in it.
    size_t shared_readable, shared_whole;
};

struct showing {
    struct name_list *list;
    struct name_draft *entries;
    struct buffer spelt;
};

static void show(struct showing *showing, size_t index, struct text mark) {
    struct listed_name *name = &showing->list->names.items[index];
    struct name_draft *entry = &showing->entries[index];
    struct buffer *out = &showing->spelt;
    size_t taken = mark.length > 0 ? display_width(mark) + display_width(TEXT(" ‹›")) : 0;
    out->length = 0;
    readable_fit(out, entry->readable, name->room > taken ? name->room - taken : 1);
    if (mark.length > 0) {
        buffer_append(out, TEXT(" ‹"));
        display_append(out, mark, SIZE_MAX);
        buffer_append(out, TEXT("›"));
    }
    // Spaces at the end cannot be seen.
    while (out->length > 0 && out->bytes[out->length - 1] == ' ') {
        out->length--;
    }
    entry->look = strings_intern(&showing->list->looks, buffer_text(out));
    name->shown = strings_text(&showing->list->looks, entry->look);
}

static void note_difference(size_t *least, struct text left, struct text right) {
    size_t shared = 0;
    while (shared < left.length && shared < right.length &&
           left.bytes[shared] == right.bytes[shared]) {
        shared++;
    }
    if ((shared < left.length || shared < right.length) && shared < *least) {
        *least = shared;
    }
}

// One group for each look so far.
static struct lookalikes *group_by_look(const struct showing *showing) {
    const struct name_list *list = showing->list;
    struct lookalikes *groups = memory_allocate(strings_count(&list->looks), sizeof *groups);
    memset(groups, 0xFF, strings_count(&list->looks) * sizeof *groups); // NO_INDEX and SIZE_MAX
    for (uint32_t index = 0; index < list->names.count; index++) {
        struct lookalikes *group = &groups[showing->entries[index].look];
        group->first = group->first == NO_INDEX ? index : group->first;
        note_difference(&group->shared_readable, showing->entries[group->first].readable,
                        showing->entries[index].readable);
        note_difference(&group->shared_whole, list->names.items[group->first].whole,
                        list->names.items[index].whole);
    }
    return groups;
}

static bool is_capital(char byte) {
    return byte >= 'A' && byte <= 'Z';
}

static bool is_in_word(char byte) {
    return is_digit(byte) || is_capital(byte) || (byte >= 'a' && byte <= 'z');
}

static size_t back_up(struct text text, size_t offset, bool (*is_passed)(char byte)) {
    size_t start = offset;
    while (start > 0 && offset - start < LONGEST_MARK_WORD / 2 &&
           is_passed(text.bytes[start - 1])) {
        start--;
    }
    return start;
}

// The word that has the byte at the offset or ends there, or else the next one. A number is a word
// of its own, together with any capitals that name it, as in LPA16.
static struct text word_at(struct text text, size_t offset) {
    char byte = offset < text.length ? text.bytes[offset] : (char)0;
    size_t start = is_digit(byte) ? back_up(text, back_up(text, offset, is_digit), is_capital)
                   : byte == '_'  ? offset
                                  : back_up(text, offset, is_in_word);
    while (start < text.length && !is_in_word(text.bytes[start])) {
        start++;
    }
    size_t end = is_digit(byte) ? offset : start;
    while (end < text.length && end - start < LONGEST_MARK_WORD &&
           (is_digit(byte) ? is_digit : is_in_word)(text.bytes[end])) {
        end++;
    }
    return (struct text){text.bytes + start, end - start};
}

// Adds a word to the mark of each name that looks like another. Returns whether any did.
static bool mark_with_words(struct showing *showing) {
    struct lookalikes *groups = group_by_look(showing);
    bool has_any = false;
    for (size_t index = 0; index < showing->list->names.count; index++) {
        const struct listed_name *name = &showing->list->names.items[index];
        struct name_draft *entry = &showing->entries[index];
        const struct lookalikes *group = &groups[entry->look];
        if (group->shared_whole == SIZE_MAX) {
            continue;
        }
        has_any = true;
        struct text word = group->shared_readable == SIZE_MAX
                               ? word_at(name->whole, group->shared_whole)
                               : word_at(entry->readable, group->shared_readable);
        size_t taken = entry->words.length + (entry->words.length > 0) + word.length +
                       display_width(TEXT(" ‹›"));
        bool fits = taken <= name->room / 2 || display_width(entry->readable) + taken <= name->room;
        if (word.length > 0 && fits && !text_ends_with(buffer_text(&entry->words), word)) {
            buffer_append(&entry->words, entry->words.length > 0 ? TEXT(" ") : TEXT(""));
            buffer_append(&entry->words, word);
            show(showing, index, buffer_text(&entry->words));
        }
    }
    memory_free(groups);
    return has_any;
}

// The first name that has a look keeps it, and each other one gets a number of its own.
static void mark_with_numbers(struct showing *showing) {
    struct name_list *list = showing->list;
    struct lookalikes *groups = group_by_look(showing);
    size_t old_looks = strings_count(&list->looks), last_number = 1;
    struct strings numbered = {0};
    ARRAY(size_t) numbers = {0};
    struct buffer mark = {0};
    for (size_t index = 0; index < list->names.count; index++) {
        struct text whole = list->names.items[index].whole;
        const struct name_draft *entry = &showing->entries[index];
        if (text_equal(whole, list->names.items[groups[entry->look].first].whole)) {
            continue;
        }
        string_id id = strings_intern(&numbered, whole);
        array_extend(numbers, id + 1, 0);
        // A name may happen to end as a mark does, so a number can be taken already.
        while (entry->look < old_looks) {
            numbers.items[id] = numbers.items[id] ? numbers.items[id] : ++last_number;
            mark.length = 0;
            buffer_printf(&mark, "#%zu", numbers.items[id]);
            show(showing, index, buffer_text(&mark));
            numbers.items[id] = entry->look < old_looks ? 0 : numbers.items[id];
        }
    }
    buffer_free(&mark);
    array_free(numbers);
    strings_free(&numbered);
    memory_free(groups);
}

// Most lists need nothing done, and some have a million names.
static bool show_as_they_are(struct name_list *list, struct buffer *room) {
    ARRAY_EACH (struct listed_name, name, list->names) {
        name->shown = name->whole;
        if (name->whole.length > name->room || !display_is_plain(name->whole, false) ||
            text_ends_with(name->whole, TEXT(" ")) ||
            (!list->keeps_spelling &&
             readable_name(name->whole, room).bytes != name->whole.bytes)) {
            return false;
        }
    }
    return true;
}

static void show_apart(struct showing *showing) {
    struct name_list *list = showing->list;
    struct arena readable_names = {0};
    for (size_t index = 0; index < list->names.count; index++) {
        struct text whole = list->names.items[index].whole;
        struct text readable = list->keeps_spelling ? whole : readable_name(whole, &showing->spelt);
        showing->entries[index].readable =
            readable.bytes == whole.bytes ? whole : arena_copy(&readable_names, readable);
        show(showing, index, TEXT(""));
    }
    bool may_clash = true;
    for (size_t round = 0; round < MOST_MARK_WORDS && may_clash; round++) {
        may_clash = mark_with_words(showing);
    }
    if (may_clash) {
        mark_with_numbers(showing);
    }
    for (size_t index = 0; index < list->names.count; index++) {
        buffer_free(&showing->entries[index].words);
    }
    arena_free(&readable_names);
}

void name_list_show(struct name_list *list) {
    struct showing showing = {.list = list};
    strings_free(&list->looks);
    if (!show_as_they_are(list, &showing.spelt)) {
        showing.entries = memory_allocate(list->names.count, sizeof *showing.entries);
        show_apart(&showing);
    }
    memory_free(showing.entries);
    buffer_free(&showing.spelt);
}

void name_list_free(struct name_list *list) {
    array_free(list->names);
    strings_free(&list->looks);
}
