// Describes one call from the arguments and names of its span, and of the spans around its launch.
#include <inttypes.h>
#include <stdio.h>

#include "questions/ranks/digest.h"
#include "read/vocabulary/vocabulary.h"

enum {
    LONGEST_MEMBER_LIST = 16,
    MOST_SPANS_ASKED = 4, // around a call, for what it does and with whom
};

struct call_describer call_describer_create(const struct trace *trace, struct strings *strings) {
    struct call_describer describer = {.trace = trace, .strings = strings};
    for (enum collective_key key = 0; key < COLLECTIVE_KEY_COUNT; key++) {
        describer.keys[key] = strings_find(&trace->strings, text_of(collective_key_name(key)));
    }
    return describer;
}

static string_id keep(const struct call_describer *describer, string_id id) {
    return strings_intern(describer->strings, trace_text(describer->trace, id));
}

static const struct argument *find(const struct call_describer *describer, uint32_t span,
                                   enum collective_key key) {
    const struct trace *trace = describer->trace;
    return span == NO_INDEX ? NULL
                            : trace_find_argument(trace, trace_span_argument_list(trace, span),
                                                  describer->keys[key]);
}

static int64_t find_count(const struct call_describer *describer, uint32_t span,
                          enum collective_key key) {
    const struct argument *found = find(describer, span, key);
    return found && found->type == ARGUMENT_INTEGER && found->value >= 0 ? found->value : UNKNOWN;
}

static string_id find_word(const struct call_describer *describer, uint32_t span,
                           enum collective_key key) {
    const struct argument *found = find(describer, span, key);
    if (!found || found->type != ARGUMENT_INTEGER) {
        return found ? keep(describer, (string_id)found->value) : EMPTY_STRING;
    }
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, found->value);
    return strings_intern(describer->strings, text_of(digits));
}

// The subgroups of one split can share a name, and then differ in their members. Those of a large
// group are cut after the first, which is enough to tell it from its siblings.
static string_id find_group(const struct call_describer *describer, uint32_t span) {
    struct strings *strings = describer->strings;
    struct text name = strings_text(strings, find_word(describer, span, COLLECTIVE_GROUP));
    struct text members = strings_text(strings, find_word(describer, span, COLLECTIVE_GROUP_RANKS));
    struct buffer group = {0};
    buffer_append(&group, name);
    if (members.length > strlen("[]")) {
        bool is_cut = members.length > LONGEST_MEMBER_LIST;
        members.length = is_cut ? strcspn(members.bytes, ",") : members.length;
        buffer_append(&group, name.length > 0 ? TEXT(" ") : TEXT(""));
        buffer_append(&group, members);
        buffer_append(&group, is_cut ? TEXT(", …]") : TEXT(""));
    }
    string_id id = strings_intern(strings, buffer_text(&group));
    buffer_free(&group);
    return id;
}

// The kernel itself, or the innermost span around its launch that names a collective or its group;
// or NO_INDEX.
static uint32_t find_description(const struct call_describer *describer, uint32_t kernel) {
    uint32_t span = kernel;
    while (span != NO_INDEX && !find(describer, span, COLLECTIVE_NAME) &&
           !find(describer, span, COLLECTIVE_GROUP) &&
           !find(describer, span, COLLECTIVE_GROUP_RANKS)) {
        span = span == kernel ? describer->trace->spans.launch[span]
                              : describer->trace->spans.parent[span];
    }
    return span;
}

static int64_t bytes_of_elements(int64_t elements, struct text type) {
    int64_t size = vocabulary_element_size(type);
    int64_t bytes;
    return size == 0 || elements == UNKNOWN || __builtin_mul_overflow(elements, size, &bytes)
               ? UNKNOWN
               : bytes;
}

static struct text name_of_span(const struct trace *trace, uint32_t span) {
    return trace_text(trace, trace_span_label(trace, span)->name);
}

// The span that asked for the work, or NO_INDEX. Gloo's may outlast the operator that starts it,
// and then has that operator before it rather than above it.
static uint32_t find_caller(const struct trace *trace, uint32_t span) {
    if (span_kind_side(trace_span_label(trace, span)->kind) == SIDE_DEVICE) {
        return trace->spans.launch[span];
    }
    bool is_started_within = span > trace->tracks.items[trace_span_track(trace, span)].first_span &&
                             trace_span_end_ns(trace, span - 1) > trace->spans.start_ns[span];
    return is_started_within ? span - 1 : trace->spans.parent[span];
}

// One kernel serves sends, receives and all-to-alls alike, so its callers must say which it was.
static void ask_callers(const struct call_describer *describer, struct collective_call *call) {
    const struct trace *trace = describer->trace;
    uint32_t span = find_caller(trace, call->span);
    for (int asked = 0; asked < MOST_SPANS_ASKED && span != NO_INDEX && call->peer == UNKNOWN;
         asked++, span = trace->spans.parent[span]) {
        struct text name = name_of_span(trace, span);
        enum operation operation = vocabulary_operation(name);
        if (call->operation == OPERATION_EXCHANGE && operation != OPERATION_UNKNOWN) {
            call->operation = operation;
        }
        const struct argument *inputs = find(describer, span, COLLECTIVE_INPUTS);
        if (operation == call->operation && inputs && inputs->type != ARGUMENT_INTEGER) {
            call->peer = vocabulary_peer(name, trace_text(trace, (string_id)inputs->value));
        }
    }
}

static void find_operation(const struct call_describer *describer, uint32_t described,
                           struct collective_call *call) {
    bool may_be_message =
        trace_span_label(describer->trace, call->span)->traits & (TRAIT_SENDS | TRAIT_RECEIVES);
    call->operation = vocabulary_operation(strings_text(describer->strings, call->name));
    if (call->operation == OPERATION_UNKNOWN && may_be_message) {
        call->operation = OPERATION_EXCHANGE;
    }
    if (call_has_direction(call)) {
        call->peer =
            find_count(describer, described,
                       call->operation == OPERATION_SEND ? COLLECTIVE_RECEIVER : COLLECTIVE_SENDER);
    }
    if (may_be_message) {
        ask_callers(describer, call);
    }
}

// The number of the latest step to have begun by then, or UNKNOWN.
static int64_t find_step(const struct trace *trace, uint32_t source, int64_t time_ns) {
    size_t next = trace_first_step_after(trace, &trace->steps, source, time_ns);
    const struct step *steps = trace->steps.items;
    next += next < trace->steps.count && steps[next].source == source &&
            trace->spans.start_ns[steps[next].span] <= time_ns;
    return next > 0 && steps[next - 1].source == source ? steps[next - 1].number : UNKNOWN;
}

struct collective_call call_describe(const struct call_describer *describer, uint32_t source,
                                     const struct gpu_work *work) {
    const struct trace *trace = describer->trace;
    struct strings *strings = describer->strings;
    uint32_t described = find_description(describer, work->span);
    bool is_launched = work->host.start_ns != UNKNOWN;
    int64_t origin_ns = digest_origin_ns(trace, source);
    struct collective_call call = {
        .start_ns = work->device.start_ns + origin_ns,
        .end_ns = add_saturating(work->device.end_ns, origin_ns),
        .launch_ns = is_launched ? work->host.start_ns + origin_ns : UNKNOWN,
        .step = find_step(trace, source, is_launched ? work->host.start_ns : work->device.start_ns),
        .group_size = find_count(describer, described, COLLECTIVE_GROUP_SIZE),
        .peer = UNKNOWN,
        .stream = keep(describer, trace->tracks.items[work->track].id),
        .span = work->span,
    };
    call.group = find_group(describer, described);
    call.name = find_word(describer, described, COLLECTIVE_NAME);
    if (call.name == EMPTY_STRING) {
        call.name = strings_intern(
            strings, vocabulary_collective_of_kernel(name_of_span(trace, work->span)));
    }
    find_operation(describer, described, &call);
    call.bytes = bytes_of_elements(
        larger(find_count(describer, described, COLLECTIVE_ELEMENTS_IN),
               find_count(describer, described, COLLECTIVE_ELEMENTS_OUT)),
        strings_text(strings, find_word(describer, described, COLLECTIVE_ELEMENT_TYPE)));
    return call;
}

double call_bus_factor(enum operation operation, int64_t group_size) {
    if (group_size <= 0 || operation == OPERATION_UNKNOWN || operation == OPERATION_EXCHANGE) {
        return NAN;
    }
    double others = share_of(group_size - 1, group_size);
    return operation == OPERATION_ALL_REDUCE ? 2 * others
           : operation == OPERATION_SHARES   ? others
                                             : 1;
}
