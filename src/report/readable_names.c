#include "report/readable_names.h"

#include <inttypes.h>

#include "base/name_list.h"
#include "base/readable.h"
#include "questions/diff/diff.h"

enum {
    MOST_NAMES = 4000, // about 250 kB; the page shows any others whole
    NAME_WIDTH = 120,
};

struct name_gathering {
    struct name_list list;
    struct strings seen;
    struct buffer room;
};

static void gather(struct name_gathering *gathering, struct text name) {
    if (gathering->list.names.count < MOST_NAMES &&
        readable_name(name, &gathering->room).bytes != name.bytes &&
        strings_intern(&gathering->seen, name) > gathering->list.names.count) {
        array_push(gathering->list.names, (struct listed_name){.whole = name, .room = NAME_WIDTH});
    }
}

// The length, and the 32-bit FNV-1a hash, which the page can compute in a line.
static const char *spell_key(struct text name) {
    uint32_t hash = 0x811C9DC5U;
    for (size_t index = 0; index < name.length; index++) {
        hash = (hash ^ (unsigned char)name.bytes[index]) * 0x01000193U;
    }
    return text_printf("%zx-%" PRIx32, name.length, hash).bytes;
}

readable_name_array report_list_readable_names(const struct report_figures *figures) {
    const struct trace *trace = figures->everything.trace;
    struct name_gathering gathering = {0};
    static const enum side sides[] = {SIDE_DEVICE, SIDE_HOST}; // kernels need it most
    for (size_t index = 0; index < COUNT_OF(sides); index++) {
        ARRAY_EACH (const struct label, label, trace->labels) {
            if (span_kind_side(label->kind) == sides[index]) {
                gather(&gathering, trace_text(trace, label->name));
            }
        }
    }
    if (figures->options.diff) {
        ARRAY_EACH (const struct stable_name, name, figures->options.diff->digests->names) {
            gather(&gathering, name->text);
        }
    }
    name_list_show(&gathering.list);
    readable_name_array names = {0};
    ARRAY_EACH (const struct listed_name, name, gathering.list.names) {
        array_push(names, (struct readable_name){spell_key(name->whole), name->shown});
    }
    strings_free(&gathering.seen);
    return names;
}
