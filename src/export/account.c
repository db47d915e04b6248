#include "base/units.h"
#include "export/export.h"
#include "model/schema.h"

static const struct {
    const char *one, *many;
    enum table_id table; // whose rows are the count, unless it is 0
} omissions[OMISSION_COUNT] = {
    [OMITTED_ARGUMENTS] = {"argument", "arguments"},
    [OMITTED_INSTANTS] = {"instant", "instants", TABLE_INSTANTS},
    [OMITTED_SAMPLES] = {"counter sample", "counter samples", TABLE_SAMPLES},
    [OMITTED_FLOWS] = {"flow", "flows", TABLE_FLOWS},
    [OMITTED_LAUNCHES] = {"arrow from a launch", "arrows from launches"},
    [OMITTED_HITS] = {"record of cache hits", "records of cache hits", TABLE_CACHE_HITS},
    [OMITTED_ALLOCATIONS] = {"allocation", "allocations", TABLE_ALLOCATIONS},
    [OMITTED_FRAMES] = {"frame", "frames", TABLE_FRAMES},
    [OMITTED_FRAME_LENGTHS] = {"frame as more than an instant", "frames as more than instants"},
    [OMITTED_FRAME_NOTES] = {"note on a frame", "notes on frames", TABLE_FRAME_NOTES},
    [OMITTED_LOOP_EVENTS] = {"event of the main loop", "events of the main loop",
                             TABLE_LOOP_EVENTS},
    [OMITTED_UNFINISHED] = {"mark on an unfinished span", "marks on unfinished spans"},
    [OMITTED_OWN_CLOCKS] = {"clock that is not the host's", "clocks that are not the host's"},
    [OMITTED_RANKS] = {"rank as more than a name", "ranks as more than names"},
    [OMITTED_ZONE_QUERIES] = {"GPU zone's queries and host time",
                              "GPU zones' queries and host times", TABLE_GPU_ZONES},
    [OMITTED_TENSORS] = {"tensor", "tensors", TABLE_TENSORS},
    [OMITTED_MEASUREMENTS] = {"measurement", "measurements"},
    [OMITTED_FACTS] = {"fact about the run", "facts about the run", TABLE_FACTS},
    [OMITTED_WAVES] = {"wave", "waves"},
    [OMITTED_NOT_WORK] = {"span that is not work", "spans that are not work"},
};

struct export_account export_account_create(const struct trace *trace, unsigned held) {
    const struct measurement_tables *measurements = &trace->measurements;
    struct export_account account = {
        .omitted = {
            [OMITTED_ARGUMENTS] = UNKNOWN, // they are not even read for a format without them
            [OMITTED_FRAME_LENGTHS] =
                held & OMISSION_BIT(OMITTED_FRAMES) ? (int64_t)trace->framing.frames.count : 0,
            [OMITTED_MEASUREMENTS] =
                (int64_t)(measurements->observations.count + measurements->gradients.count),
            [OMITTED_WAVES] = (int64_t)trace->waves.wave_count,
        }};
    for (uint32_t span = 0; span < trace->spans.count; span++) {
        account.omitted[OMITTED_LAUNCHES] += trace->spans.launch[span] != NO_INDEX;
        account.omitted[OMITTED_UNFINISHED] += (trace->spans.flags[span] & SPAN_UNFINISHED) != 0;
    }
    for (size_t index = 0; index < trace->processes.count; index++) {
        account.omitted[OMITTED_OWN_CLOCKS] += trace->processes.items[index].has_own_clock;
    }
    for (size_t index = 0; index < trace->sources.count; index++) {
        account.omitted[OMITTED_RANKS] += trace->sources.items[index].rank != UNKNOWN;
    }
    for (enum omission omission = 0; omission < OMISSION_COUNT; omission++) {
        enum table_id table = omissions[omission].table;
        int64_t count =
            table ? (int64_t)schema_count_rows(trace, table) : account.omitted[omission];
        account.omitted[omission] = held & OMISSION_BIT(omission) ? 0 : count;
    }
    return account;
}

static void describe_omissions(const struct export_account *account, const char *format,
                               struct buffer *lines) {
    size_t start = lines->length;
    for (enum omission omission = 0; omission < OMISSION_COUNT; omission++) {
        int64_t count = account->omitted[omission];
        if (count == 0) {
            continue;
        }
        buffer_printf(lines, lines->length == start ? "%s cannot hold: " : ", ", format);
        if (count != UNKNOWN) {
            buffer_printf(lines, "%s ", units_count(count).text);
        }
        buffer_append(lines,
                      text_of(count == 1 ? omissions[omission].one : omissions[omission].many));
    }
    if (lines->length > start) {
        buffer_append(lines, TEXT(". A .weft file holds everything.\n"));
    }
}

void export_account_describe(const struct export_account *account, const char *format,
                             struct buffer *lines) {
    describe_omissions(account, format, lines);
    if (account->moved_spans > 0) {
        buffer_printf(lines, "%s span%s that could not nest moved to lanes named \"overlap\".\n",
                      units_count(account->moved_spans).text, units_plural(account->moved_spans));
    }
    if (account->changed_names > 0) {
        buffer_printf(lines, "in %s name%s, semicolons became commas and line breaks spaces.\n",
                      units_count(account->changed_names).text,
                      units_plural(account->changed_names));
    }
    if (account->calls_instructions_time) {
        buffer_append(lines, TEXT("the trace counts instructions, and viewers will show each as a "
                                  "nanosecond.\n"));
    }
}
