// A header whose parsing takes much of a build, and the chains of includes that bring it in.
#include "base/display.h"
#include "base/map.h"
#include "base/paths.h"
#include "base/sort.h"
#include "questions/diagnoses/compile_cost.h"
#include "questions/diagnoses/diagnoses.h"
#include "read/vocabulary/vocabulary.h"

// Of all compile time.
#define LEAST_HEADER_SHARE 0.15

// A header that spends this much of its time in one other only passes that one on.
#define LEAST_PASSED_SHARE 0.8

#define MOST_CHAINS 3
#define MOST_LINKS 16
#define CHAIN_WIDTH 70
#define PATH_WIDTH 120

struct include_chain {
    struct text headers; // from the outermost; empty for an include in the source file
    int64_t total_ns, count;
};

typedef ARRAY(struct include_chain) include_chains;

ORDER_BY(chain_costs_more, include_chain, FALLING(total_ns))

// The header that takes nearly all of this one's time, or NULL.
static const struct build_cost *find_passed_on(const struct build *build,
                                               const struct build_cost *header) {
    const build_uses *uses = &build->uses[BUILD_HEADERS];
    int64_t *inner_ns = memory_allocate(strings_count(&build->names), sizeof *inner_ns);
    ARRAY_EACH (const struct build_use, use, *uses) {
        if (use->outer != NO_INDEX && uses->items[use->outer].name == header->name_id) {
            accumulate(&inner_ns[use->name], use->added_ns);
        }
    }
    const struct build_cost *inner;
    for (size_t row = 0; (inner = build_cost_at(build, BUILD_HEADERS, row)); row++) {
        if (share_of(inner_ns[inner->name_id], header->total_ns) >= LEAST_PASSED_SHARE) {
            break;
        }
    }
    memory_free(inner_ns);
    return inner;
}

static bool is_costly(const struct build *build, const struct build_cost *header) {
    return header && share_of(header->total_ns, build->total_ns) >= LEAST_HEADER_SHARE;
}

// What a system's header includes is not the user's to change.
static const struct build_cost *find_culprit(const struct build *build) {
    const struct build_cost *header = build_cost_at(build, BUILD_HEADERS, 0);
    if (!is_costly(build, header)) {
        return NULL;
    }
    for (int link = 0; link < MOST_LINKS && !vocabulary_is_system_header(header->name); link++) {
        const struct build_cost *inner = find_passed_on(build, header);
        if (!is_costly(build, inner)) {
            break;
        }
        header = inner;
    }
    return header;
}

static void spell_chain(struct buffer *out, const struct build *build,
                        const struct build_use *use) {
    const struct build_use *uses = build->uses[BUILD_HEADERS].items;
    string_id links[MOST_LINKS];
    size_t count = 0;
    for (; use->outer != NO_INDEX && count < MOST_LINKS; use = &uses[use->outer]) {
        links[count++] = uses[use->outer].name;
    }
    out->length = 0;
    buffer_append(out, use->outer != NO_INDEX ? TEXT("… → ") : TEXT(""));
    while (count-- > 0) {
        buffer_append(out, paths_last_parts(strings_text(&build->names, links[count]), 1));
        buffer_append(out, count > 0 ? TEXT(" → ") : TEXT(""));
    }
}

static include_chains list_chains(const struct build *build, struct compile_cost *found) {
    include_chains chains = {0};
    struct strings spellings = {0};
    struct map chain_of_spelling = {0};
    struct buffer spelling = {0};
    ARRAY_EACH (const struct build_use, use, build->uses[BUILD_HEADERS]) {
        if (use->name != found->cost->name_id || use->added_ns == 0) {
            continue;
        }
        found->saved_ns[use->process] += use->added_ns;
        spell_chain(&spelling, build, use);
        string_id id = strings_intern(&spellings, buffer_text(&spelling));
        uint32_t chain = map_intern(&chain_of_spelling, id, 0, chains.count);
        array_extend(chains, (size_t)chain + 1,
                     (struct include_chain){.headers = strings_text(&spellings, id)});
        chains.items[chain].count++;
        accumulate(&chains.items[chain].total_ns, use->added_ns);
    }
    array_sort(chains, chain_costs_more);
    return chains;
}

static void say_chains(struct finding_writer *writer, const include_chains *chains) {
    struct buffer *words = &writer->message;
    buffer_append(words, TEXT(" It is included"));
    for (size_t index = 0; index < chains->count && index < MOST_CHAINS; index++) {
        const struct include_chain *chain = &chains->items[index];
        buffer_printf(words, "%s %s",
                      index == 0                   ? ""
                      : index + 1 == chains->count ? " and"
                                                   : ",",
                      chain->headers.length > 0 ? "through " : "directly");
        display_append(words, chain->headers, CHAIN_WIDTH);
        if (chains->count > 1 && chain->count == 1) {
            buffer_append(words, TEXT(" (once)"));
        } else if (chains->count > 1) {
            buffer_printf(words, " (%s times)", units_count(chain->count).text);
        }
    }
    if (chains->count > MOST_CHAINS) {
        int64_t others = (int64_t)chains->count - MOST_CHAINS;
        buffer_printf(words, " and in %s other way%s", units_count(others).text,
                      units_plural(others));
    }
    buffer_append_byte(words, '.');
    struct text first = chains->items[0].headers;
    finding_add_figure(writer, "chain", first.length > 0 ? cell_of_text(first) : NULL_CELL);
    finding_add_figure(writer, "chain_ns", cell_of_integer(chains->items[0].total_ns));
    finding_add_figure(writer, "chain_count", cell_of_integer((int64_t)chains->count));
}

static void advise(struct finding_writer *writer, const struct compile_cost *found,
                   bool is_direct) {
    struct buffer *advice = &writer->advice;
    if (found->unit_count == 1) {
        buffer_append(advice, TEXT("Include a smaller header if one will do. Precompiling it pays "
                                   "only when this unit is compiled again."));
        return;
    }
    buffer_append(advice,
                  is_direct
                      ? TEXT("Drop the include where a declaration will do")
                      : TEXT("Move the include from the headers to the source files that need it"));
    buffer_append(advice, TEXT(", or precompile it."));
}

void diagnose_costly_header(struct finding_writer *writer) {
    const struct build *build = build_to_diagnose(writer);
    const struct build_cost *header = build ? find_culprit(build) : NULL;
    if (!header) {
        return;
    }
    struct compile_cost found = compile_cost_begin(writer, BUILD_HEADERS, header);
    // Among many units, the only one that parses it may well be its precompiled form.
    if (found.unit_count == 1 && build->unit_count > 1) {
        memory_free(found.saved_ns);
        return;
    }
    include_chains chains = list_chains(build, &found);
    // A precompiled header is still parsed once, before the units that use it can begin.
    found.has_estimate = found.unit_count > 1;
    found.added_ns = header->total_ns / found.unit_count;
    buffer_append(&writer->message, TEXT("Parsing "));
    display_append(&writer->message, header->name, PATH_WIDTH);
    compile_cost_say(&found, writer);
    say_chains(writer, &chains);
    advise(writer, &found, chains.items[0].headers.length == 0);
    compile_cost_add_finding(&found, writer, "costly_header");
}
