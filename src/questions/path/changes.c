// Reads the changes that --what-if asks for, and finds the parts that each names.
#include <fnmatch.h>

#include "base/decimal.h"
#include "model/owners.h"
#include "questions/path/what_if.h"

#define FACTOR_DIGITS 9
#define FACTOR_OF_ONE 1e9
#define LARGEST_FACTOR 1000

static const char *const prefixes[] = {
    [REACH_HOST] = "host:", [REACH_DEVICE] = "device:", [REACH_KIND] = "kind:"};

// WORK_KIND_COUNT if it is none.
static enum work_kind find_kind(struct text name) {
    enum work_kind kind = 0;
    while (kind < WORK_KIND_COUNT && !text_is(name, work_kind_names[kind])) {
        kind++;
    }
    return kind;
}

static bool refuse_kind(struct text name, struct error *error) {
    struct buffer kinds = {0};
    for (enum work_kind kind = 0; kind < WORK_KIND_COUNT; kind++) {
        buffer_printf(&kinds, "%s%s", kind > 0 ? ", " : "", work_kind_names[kind]);
    }
    return error_set(error, "--what-if knows no kind \"%s\"; the kinds are %s.", name.bytes,
                     kinds.bytes);
}

static bool parse_change(const char *word, struct change *change, struct error *error) {
    const char *sign = strrchr(word, '=');
    int64_t scaled;
    if (!sign || sign == word ||
        decimal_parse(text_of(sign + 1), FACTOR_DIGITS, &scaled) != DECIMAL_OK || scaled < 0 ||
        (double)scaled > LARGEST_FACTOR * FACTOR_OF_ONE) {
        return error_set(error,
                         "--what-if takes a name and a factor from 0 to %d, such as "
                         "'aten::mm=0.5', not \"%s\".",
                         LARGEST_FACTOR, word);
    }
    struct text target = text_printf("%.*s", (int)(sign - word), word);
    *change =
        (struct change){.target = target, .name = target, .factor = (double)scaled / FACTOR_OF_ONE};
    for (enum change_reach reach = REACH_HOST; reach <= REACH_KIND; reach++) {
        struct text prefix = text_of(prefixes[reach]);
        // A name of C++'s may begin with "device::".
        if (text_starts_with(target, prefix) && target.bytes[prefix.length] != ':') {
            change->reach = reach;
            change->name = text_from(target, prefix.length);
        }
    }
    return change->reach != REACH_KIND || find_kind(change->name) < WORK_KIND_COUNT ||
           refuse_kind(change->name, error);
}

bool changes_parse(const struct request *request, changes *all, struct error *error) {
    word_array words = request_all_texts(request, "what-if");
    for (size_t index = 0; index < words.count; index++) {
        array_push(*all, (struct change){0});
        if (!parse_change(words.items[index], &array_last(*all), error)) {
            return false;
        }
    }
    return true;
}

enum verdict {
    NOT_ASKED,
    OUTSIDE,
    INSIDE,
};

struct part_finder {
    const struct trace *trace;
    struct owner_index *owners;
    const struct change *change;
    bool takes_all;         // of a side
    bool *is_named;         // by label
    uint8_t *verdicts;      // by span: whether it is, or lies in, one that is named
    struct strings modules; // the named ones, as the texts of instances have them
    index_array unasked;
};

static bool fits(const struct change *change, struct text name) {
    return name.length > 0 &&
           (text_equal(change->name, name) || fnmatch(change->name.bytes, name.bytes, 0) == 0);
}

// Returns whether it names any.
static bool name_labels(struct part_finder *finder) {
    const struct trace *trace = finder->trace;
    const struct change *change = finder->change;
    bool names_any = false;
    for (size_t index = 0; index < trace->labels.count; index++) {
        const struct label *label = &trace->labels.items[index];
        struct text name = trace_text(trace, label->name);
        bool is_reached = change->reach != REACH_HOST || span_kind_side(label->kind) == SIDE_HOST;
        finder->is_named[index] =
            is_reached && label_is_work(label) &&
            (fits(change, name) || fits(change, trace_text(trace, label->owner_name)));
        names_any |= finder->is_named[index];
        if (finder->is_named[index] && label->traits & TRAIT_MODULE) {
            strings_intern(&finder->modules, owners_instance_word(name));
        }
    }
    ARRAY_EACH (const struct stated_owner, stated, trace->stated_owners) {
        names_any |= change->reach != REACH_HOST && fits(change, trace_text(trace, stated->module));
    }
    return names_any;
}

static bool lies_in_named(struct part_finder *finder, uint32_t span) {
    const struct spans *spans = &finder->trace->spans;
    for (; span != NO_INDEX && finder->verdicts[span] == NOT_ASKED; span = spans->parent[span]) {
        array_push(finder->unasked, span);
    }
    bool is_inside = span != NO_INDEX && finder->verdicts[span] == INSIDE;
    while (finder->unasked.count > 0) {
        span = finder->unasked.items[--finder->unasked.count];
        is_inside |= finder->is_named[spans->label[span]];
        finder->verdicts[span] = is_inside ? INSIDE : OUTSIDE;
    }
    return is_inside;
}

static bool has_named_module(const struct part_finder *finder, struct text instance) {
    while (instance.length > 0 && finder->modules.texts.count > 0) {
        const char *separator = text_find_last(instance, INSTANCE_SEPARATOR);
        struct text last = separator ? text_between(separator + 1, text_end(instance)) : instance;
        if (strings_find(&finder->modules, last) != NO_INDEX) {
            return true;
        }
        instance.length -= last.length + (separator != NULL);
    }
    return false;
}

// The backward pass and a graph's kernels run outside the spans that own them.
static bool has_named_owner(struct part_finder *finder, uint32_t span) {
    struct owners owners = owners_of(finder->owners, span);
    return (owners.operator_label != NO_INDEX && finder->is_named[owners.operator_label]) ||
           lies_in_named(finder, owners.annotation_span) ||
           fits(finder->change, owners_text(finder->owners, owners.module)) ||
           has_named_module(finder, owners_text(finder->owners, owners.instance));
}

// A faster launch does not make a faster kernel, so the calls into the runtime are passed over.
static uint32_t find_launcher(const struct trace *trace, uint32_t work) {
    uint32_t span = trace->spans.launch[work];
    for (int layer = 0;
         layer < 4 && span != NO_INDEX && trace_span_label(trace, span)->kind == SPAN_RUNTIME_CALL;
         layer++) {
        span = trace->spans.parent[span];
    }
    return span;
}

// Without a device, a kind is that of the operator that the host runs.
static bool is_of_kind(struct part_finder *finder, const struct replay_part *part, bool has_work) {
    enum work_kind kind = find_kind(finder->change->name);
    if (part->kind == PART_HOST && !has_work && part->span != NO_INDEX) {
        uint32_t label = owners_of(finder->owners, part->span).operator_label;
        return label != NO_INDEX && finder->trace->labels.items[label].work_kind == kind;
    }
    if (part->kind != PART_WORK) {
        return part->kind == PART_TRANSFER && kind == KIND_COMMUNICATION;
    }
    return kind == (trace_span_label(finder->trace, part->span)->traits & TRAIT_COMMUNICATES
                        ? KIND_COMMUNICATION
                        : owners_of(finder->owners, part->span).kind);
}

static bool is_named(struct part_finder *finder, const struct replay_part *part) {
    if (finder->change->reach == (part->kind == PART_WORK ? REACH_HOST : REACH_DEVICE)) {
        return false;
    }
    // However fast a host is, it needs the results that it waits for.
    if (finder->takes_all) {
        return part->kind == PART_HOST || part->kind == PART_WORK ||
               (part->kind == PART_TRANSFER && finder->change->reach == REACH_ANY);
    }
    // A wait for a transfer shrinks with the transfer.
    if (part->span == NO_INDEX || (part->kind == PART_WAIT && part->is_for_transfer)) {
        return false;
    }
    return lies_in_named(finder, part->span) ||
           (part->kind == PART_WORK &&
            lies_in_named(finder, find_launcher(finder->trace, part->span))) ||
           has_named_owner(finder, part->span);
}

// A bare word that names no span may be a side or a kind. Returns false if it names nothing.
static bool understand(struct part_finder *finder, struct change *change) {
    if (change->reach != REACH_KIND && !name_labels(finder)) {
        bool is_host = text_is(change->target, side_name(SIDE_HOST));
        if (is_host || text_is(change->target, side_name(SIDE_DEVICE))) {
            change->reach = is_host ? REACH_HOST : REACH_DEVICE;
            change->name = TEXT("*");
        } else if (change->reach == REACH_ANY && find_kind(change->name) < WORK_KIND_COUNT) {
            change->reach = REACH_KIND;
        } else {
            return false;
        }
    }
    finder->takes_all = text_is(change->name, "*");
    return true;
}

// Returns whether it met any part.
static bool scale_parts(struct part_finder *finder, struct change *change,
                        const struct replay *replay, float *factors) {
    bool has_work = false, meets_any = false;
    ARRAY_EACH (const struct replay_part, part, replay->parts) {
        has_work |= part->kind == PART_WORK;
    }
    for (size_t index = 0; index < replay->parts.count; index++) {
        const struct replay_part *part = &replay->parts.items[index];
        if (change->reach == REACH_KIND ? is_of_kind(finder, part, has_work)
                                        : is_named(finder, part)) {
            int64_t *sum_ns = part->kind == PART_HOST   ? &change->host_ns
                              : part->kind == PART_WAIT ? &change->wait_ns
                                                        : &change->work_ns;
            *sum_ns = add_saturating(
                *sum_ns, part->step == NO_INDEX ? 0 : part->duration_ns - part->waiting_ns);
            factors[index] = (float)fmin((double)factors[index] * change->factor, FACTOR_OF_ONE);
            meets_any = true;
        }
    }
    int64_t count = (int64_t)(replay->steps.count * replay_count_hosts(replay));
    change->host_ns /= count;
    change->work_ns /= count;
    change->wait_ns /= count;
    return meets_any;
}

bool changes_apply(changes *all, const struct replay *replay, float *factors, struct error *error) {
    const struct trace *trace = replay->trace;
    struct owner_index *owners = owners_create(trace);
    ARRAY_EACH (struct change, change, *all) {
        struct part_finder finder = {.trace = trace,
                                     .owners = owners,
                                     .change = change,
                                     .is_named = memory_allocate(trace->labels.count, sizeof(bool)),
                                     .verdicts = memory_allocate(trace->spans.count, 1)};
        if (!understand(&finder, change)) {
            return error_set(error,
                             "--what-if finds nothing called \"%s\"; `weft top --all` lists the "
                             "names, and * stands for any part of one.",
                             change->target.bytes);
        }
        if (!scale_parts(&finder, change, replay, factors) &&
            (change->reach == REACH_KIND || change->reach == REACH_DEVICE)) {
            return error_set(error, "--what-if finds no work that is \"%s\" in the steps.",
                             change->target.bytes);
        }
        memory_free(finder.is_named);
        memory_free(finder.verdicts);
    }
    owners_release(owners);
    return true;
}
