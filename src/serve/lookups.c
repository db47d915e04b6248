#include "serve/lookups.h"

#include "base/decimal.h"
#include "base/search.h"
#include "report/slices.h"

// Far more than a screen has pixels, which bounds an answer's size.
#define MOST_CELLS 100000

struct lookup {
    const struct payload *payload;
    struct parameters parameters;
    struct buffer *block;
};

static const char *parameter(const struct lookup *lookup, const char *name) {
    return lookup->parameters.find(lookup->parameters.context, name);
}

static bool parse_number(const struct lookup *lookup, const char *name, int64_t least, int64_t most,
                         int64_t *number) {
    const char *value = parameter(lookup, name);
    return value && decimal_parse_integer(text_of(value), number) && *number >= least &&
           *number <= most;
}

// In the page's time.
static bool parse_range(const struct lookup *lookup, struct interval *range) {
    int64_t far_ns = INT64_MAX / 2;
    return parse_number(lookup, "start", -far_ns, far_ns, &range->start_ns) &&
           parse_number(lookup, "end", range->start_ns, far_ns, &range->end_ns);
}

// By label, whether it contains `text`, or has the name and side of the label `like`. NULL if
// neither was given.
static bool *parse_filter(const struct lookup *lookup) {
    const struct trace *trace = lookup->payload->trace;
    const char *text = parameter(lookup, "text");
    int64_t like = 0;
    if (!text && !parse_number(lookup, "like", 0, (int64_t)trace->labels.count - 1, &like)) {
        return NULL;
    }
    bool *passes = memory_allocate(trace->labels.count + 1, sizeof *passes);
    for (size_t index = 0; index < trace->labels.count; index++) {
        const struct label *label = &trace->labels.items[index],
                           *model = &trace->labels.items[like];
        passes[index] =
            text ? text_contains_ignoring_case(trace_text(trace, label->name), text_of(text))
                 : label->name == model->name &&
                       span_kind_side(label->kind) == span_kind_side(model->kind);
    }
    return passes;
}

static int64_t start_of(const struct payload *payload, uint32_t event) {
    return item_start_ns(payload->trace, payload->layout->item_of_event[event]) - payload->zero_ns;
}

static bool is_match(const struct payload *payload, const bool *passes, uint32_t event) {
    return passes[item_label(payload->trace, payload->layout->item_of_event[event])];
}

// The last that starts before the time, which may reach past it; or else the row's first.
static uint32_t find_event(const struct payload *payload, struct row row, int64_t time_ns) {
    uint32_t next;
    SEARCH_FIRST(next, row.first_event + 1, row.first_event + row.event_count,
                 start_of(payload, next) >= time_ns);
    return next - 1;
}

static bool answer_matches(const struct lookup *lookup) {
    const struct payload *payload = lookup->payload;
    struct interval range;
    int64_t index, shift;
    bool is_valid =
        parse_number(lookup, "row", 0, (int64_t)payload->layout->rows.count - 1, &index) &&
        parse_number(lookup, "shift", 0, COARSEST_SHIFT, &shift) && parse_range(lookup, &range) &&
        (range.end_ns - range.start_ns) >> shift <= MOST_CELLS;
    bool *passes = is_valid ? parse_filter(lookup) : NULL;
    if (!passes) {
        return false;
    }
    struct row row = payload->layout->rows.items[index];
    slice_array slices = {0};
    uint32_t end = (uint32_t)smaller(find_event(payload, row, range.end_ns + 1) + 1,
                                     row.first_event + row.event_count);
    for (uint32_t event = find_event(payload, row, range.start_ns); event < end; event++) {
        if (is_match(payload, passes, event)) {
            struct slice slice = slice_of_event(payload, event);
            if (slice.end_ns >= range.start_ns && slice.start_ns <= range.end_ns &&
                (slices.count == 0 || !slice_absorb(&array_last(slices), &slice, (int)shift))) {
                array_push(slices, slice);
            }
        }
    }
    payload_write_slices(payload, slices.items, slices.count, lookup->block);
    return true;
}

// Matches are ordered by start, and then by number.
struct match {
    int64_t start_ns, event;
};

struct match_search {
    int64_t direction;
    struct match from;
    int64_t count, beyond_count;
    struct match first, nearest; // in the direction: of all, and of those beyond `from`
};

static bool is_beyond(const struct match_search *search, struct match match, struct match other) {
    bool is_later = match.start_ns != other.start_ns ? match.start_ns > other.start_ns
                                                     : match.event > other.event;
    return match.event != other.event && is_later == (search->direction > 0);
}

static void search_band(struct match_search *search, const struct payload *payload,
                        const bool *passes, const struct band *band) {
    const struct row *rows = &payload->layout->rows.items[band->first_row];
    uint32_t end = rows[band->row_count - 1].first_event + rows[band->row_count - 1].event_count;
    for (uint32_t event = rows->first_event; event < end; event++) {
        if (!is_match(payload, passes, event)) {
            continue;
        }
        struct match match = {start_of(payload, event), event};
        if (search->count++ == 0 || is_beyond(search, search->first, match)) {
            search->first = match;
        }
        if (search->from.event >= 0 && is_beyond(search, match, search->from) &&
            (search->beyond_count++ == 0 || is_beyond(search, search->nearest, match))) {
            search->nearest = match;
        }
    }
}

static bool answer_search(const struct lookup *lookup) {
    const struct payload *payload = lookup->payload;
    const struct layout *layout = payload->layout;
    struct match_search search = {.first.event = -1};
    bool is_valid =
        parse_number(lookup, "direction", -1, 1, &search.direction) &&
        parse_number(lookup, "from", -1, (int64_t)layout->event_count - 1, &search.from.event);
    bool *passes = is_valid ? parse_filter(lookup) : NULL;
    if (!passes) {
        return false;
    }
    search.from.start_ns =
        search.from.event < 0 ? 0 : start_of(payload, (uint32_t)search.from.event);
    for (size_t index = 0; index < layout->bands.count; index++) {
        if (!trace_track_process(payload->trace, layout->bands.items[index].track)->has_own_clock) {
            search_band(&search, payload, passes, &layout->bands.items[index]);
        }
    }
    // Past the last match, it wraps around.
    int64_t ahead = search.beyond_count > 0 ? search.beyond_count : search.count;
    struct records answer = {.fields = "count position event"};
    RECORDS_ADD(&answer, search.count,
                search.direction > 0 && ahead > 0 ? search.count - ahead + 1 : ahead,
                (search.beyond_count > 0 ? search.nearest : search.first).event);
    records_finish(&answer, lookup->block);
    return true;
}

static void write_names(const struct lookup *lookup, const struct selection *selection) {
    struct top top = top_compute(
        selection, (struct top_options){.limit = SIZE_MAX, .jobs = lookup->payload->jobs});
    double *shares = memory_allocate(top.rows.count, sizeof *shares);
    size_t share_count = 0;
    struct records rows = {.fields = "label count total self is_work"};
    ARRAY_EACH (const struct top_row, row, top.rows) {
        if (row->longest_span != NO_INDEX) {
            RECORDS_ADD(&rows, selection->trace->spans.label[row->longest_span], row->count,
                        row->total_ns, row->self_ns, row->is_work);
            shares[share_count++] = row->self_share;
        }
    }
    records_finish(&rows, lookup->block);
    columns_write_doubles(lookup->block, "share", shares, share_count);
}

static void write_devices(const struct lookup *lookup, const struct selection *selection) {
    struct gpu_scope scope = gpu_scope_create(selection, NO_GPU_FILTER);
    struct devices devices = devices_compute(&scope, 0);
    RECORDS_WRITE(lookup->block, "device.", "process busy", row, devices.devices.count,
                  devices.devices.items[row].process, devices.devices.items[row].time.busy_ns);
}

static bool answer_statistics(const struct lookup *lookup) {
    const struct payload *payload = lookup->payload;
    struct interval range;
    if (!parse_range(lookup, &range)) {
        return false;
    }
    // A drag may begin and end in the margins.
    struct filter filter = NO_FILTER;
    filter.since_ns = smaller(larger(add_saturating(range.start_ns, payload->zero_ns), 0),
                              payload->trace->duration_ns);
    filter.until_ns = larger(add_saturating(range.end_ns, payload->zero_ns), filter.since_ns);
    struct selection selection;
    bool is_selected = selection_create(&selection, payload->trace, filter, &(struct error){0});
    if (is_selected) {
        write_names(lookup, &selection);
        write_devices(lookup, &selection);
    }
    return is_selected;
}

bool lookup_answer(const struct payload *payload, const char *name, struct parameters parameters,
                   struct buffer *block) {
    struct lookup lookup = {.payload = payload, .parameters = parameters, .block = block};
    return strcmp(name, "matches") == 0 ? answer_matches(&lookup)
           : strcmp(name, "search") == 0
               ? answer_search(&lookup)
               : strcmp(name, "statistics") == 0 && answer_statistics(&lookup);
}
