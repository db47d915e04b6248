// Tools that merge traces tag each process with its rank, in its id or its name. Without tags, the
// launches show which processes belong together.
#include "read/reader.h"

#include "base/decimal.h"
#include "base/map.h"
#include "base/words.h"
#include "read/texts.h"

// One of these is enough to tell a rank from the others.
struct tag {
    int64_t rank;
    struct text words;
};

static int64_t parse_rank(struct text digits) {
    int64_t rank = parse_count(digits);
    return rank <= INT32_MAX ? rank : UNKNOWN;
}

// As in "rank 3: python" or "trainer_rank3".
static int64_t find_rank(struct text name) {
    for (size_t offset = 0; offset < name.length; offset++) {
        if (words_match_at(name, offset, "rank")) {
            struct text rest = text_from(name, offset + strlen("rank"));
            bool has_separator = rest.length > 0 && strchr(" _-=:", rest.bytes[0]);
            return parse_rank(leading_digits(text_from(rest, has_separator)));
        }
    }
    return UNKNOWN;
}

// SGLang starts an id with "[TP03]" or "[TP03-DP01]". Only a sole number is the rank.
static struct tag read_bracket(struct text id) {
    struct tag tag = {.rank = UNKNOWN, .words = TEXT("")};
    const char *close = text_starts_with(id, TEXT("[")) ? text_find(id, TEXT("]")) : NULL;
    for (const char *next = id.bytes; close && next < close; next++) {
        if (is_digit(*next)) {
            tag.rank = parse_rank(text_between(next, close));
            tag.words = tag.rank == UNKNOWN ? text_between(id.bytes, close) : tag.words;
            break;
        }
    }
    return tag;
}

static struct tag find_tag(struct builder *builder, uint32_t process) {
    const struct naming *naming = builder_process_naming(builder, process);
    struct text names[] = {builder_process_id_text(builder, process),
                           builder_text(builder, naming->name),
                           builder_text(builder, naming->detail)};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        int64_t rank = find_rank(names[index]);
        if (rank != UNKNOWN) {
            return (struct tag){.rank = rank, .words = TEXT("")};
        }
    }
    return read_bracket(names[0]);
}

static void part_by_tags(struct builder *builder, source_part_array *parts) {
    struct map part_of_tag = {0};
    struct strings words = {0};
    for (uint32_t process = 0; process < builder_count_processes(builder); process++) {
        struct tag tag = find_tag(builder, process);
        if (tag.rank == UNKNOWN && tag.words.length == 0) {
            continue;
        }
        uint32_t *part =
            map_at(&part_of_tag, (uint64_t)tag.rank, strings_intern(&words, tag.words));
        if (*part == NO_INDEX) {
            array_push(*parts, (struct source_part){.rank = tag.rank});
            *part = (uint32_t)parts->count;
        }
        builder_process_naming(builder, process)->part = *part;
    }
}

// A merged file keeps the rank of the first that went into it, which says nothing of the others.
static void divide_ranks(struct builder *builder) {
    source_part_array parts = {0};
    part_by_tags(builder, &parts);
    builder_part_by_launches(builder, &parts);
    for (size_t index = 0; index < parts.count; index++) {
        parts.items[index].world_size = builder_source(builder)->world_size;
    }
    if (parts.count > 1) {
        builder_divide_source(builder, &parts);
    }
}

bool general_end_source(struct builder *builder, int64_t clock_base_ns,
                        source_part_array *exported) {
    if (!exported) {
        devices_recognise(builder);
    }
    builder_report(builder, ISSUE_MALFORMED_METADATA,
                   !builder_set_clock_base(builder, clock_base_ns), UNKNOWN);
    bool has_events = builder_end_source(builder);
    if (has_events && exported) {
        builder_divide_source(builder, exported);
    } else if (has_events) {
        divide_ranks(builder);
    }
    return has_events;
}
