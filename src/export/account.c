#include "base/units.h"
#include "export/export.h"

static const struct {
    const char *one, *many;
} nouns[OMISSION_COUNT] = {
    [OMITTED_ARGUMENTS] = {"argument", "arguments"},
    [OMITTED_INSTANTS] = {"instant", "instants"},
    [OMITTED_SAMPLES] = {"counter sample", "counter samples"},
    [OMITTED_FLOWS] = {"flow", "flows"},
    [OMITTED_LAUNCHES] = {"arrow from a launch", "arrows from launches"},
    [OMITTED_HITS] = {"record of cache hits", "records of cache hits"},
    [OMITTED_ALLOCATIONS] = {"allocation", "allocations"},
    [OMITTED_FRAMES] = {"frame", "frames"},
    [OMITTED_FRAME_LENGTHS] = {"frame as more than an instant", "frames as more than instants"},
    [OMITTED_FRAME_NOTES] = {"note on a frame", "notes on frames"},
    [OMITTED_LOOP_EVENTS] = {"event of the main loop", "events of the main loop"},
    [OMITTED_UNFINISHED] = {"mark on an unfinished span", "marks on unfinished spans"},
    [OMITTED_OWN_CLOCKS] = {"clock that is not the host's", "clocks that are not the host's"},
    [OMITTED_RANKS] = {"rank as more than a name", "ranks as more than names"},
    [OMITTED_ZONE_QUERIES] = {"GPU zone's queries and host time",
                              "GPU zones' queries and host times"},
    [OMITTED_TENSORS] = {"tensor", "tensors"},
    [OMITTED_MEASUREMENTS] = {"measurement", "measurements"},
    [OMITTED_FACTS] = {"fact about the run", "facts about the run"},
    [OMITTED_WAVES] = {"wave", "waves"},
    [OMITTED_NOT_WORK] = {"span that is not work", "spans that are not work"},
};

static void count_in_spans(const struct trace *trace, int64_t *counts) {
    for (uint32_t span = 0; span < trace->spans.count; span++) {
        counts[OMITTED_LAUNCHES] += trace->spans.launch[span] != NO_INDEX;
        counts[OMITTED_UNFINISHED] += (trace->spans.flags[span] & SPAN_UNFINISHED) != 0;
    }
}

struct export_account export_account_create(const struct trace *trace, unsigned held) {
    const struct measurement_tables *measurements = &trace->measurements;
    struct export_account account = {
        .omitted = {
            [OMITTED_ARGUMENTS] = UNKNOWN, // they are not even read for a format without them
            [OMITTED_INSTANTS] = (int64_t)trace->instants.count,
            [OMITTED_SAMPLES] = (int64_t)trace->samples.count,
            [OMITTED_FLOWS] = (int64_t)trace->flows.count,
            [OMITTED_HITS] = (int64_t)trace->hits.count,
            [OMITTED_ALLOCATIONS] = (int64_t)trace->allocations.count,
            [OMITTED_FRAMES] = (int64_t)trace->framing.frames.count,
            [OMITTED_FRAME_LENGTHS] =
                held & OMISSION_BIT(OMITTED_FRAMES) ? (int64_t)trace->framing.frames.count : 0,
            [OMITTED_FRAME_NOTES] = (int64_t)trace->framing.notes.count,
            [OMITTED_LOOP_EVENTS] = (int64_t)trace->framing.loop_events.count,
            [OMITTED_ZONE_QUERIES] = (int64_t)trace->gpu.zones.count,
            [OMITTED_TENSORS] = (int64_t)measurements->tensors.count,
            [OMITTED_MEASUREMENTS] =
                (int64_t)(measurements->observations.count + measurements->gradients.count),
            [OMITTED_FACTS] = (int64_t)measurements->facts.count,
            [OMITTED_WAVES] = (int64_t)trace->waves.wave_count,
        }};
    count_in_spans(trace, account.omitted);
    for (size_t index = 0; index < trace->processes.count; index++) {
        account.omitted[OMITTED_OWN_CLOCKS] += trace->processes.items[index].has_own_clock;
    }
    for (size_t index = 0; index < trace->sources.count; index++) {
        account.omitted[OMITTED_RANKS] += trace->sources.items[index].rank != UNKNOWN;
    }
    for (enum omission omission = 0; omission < OMISSION_COUNT; omission++) {
        account.omitted[omission] = held & OMISSION_BIT(omission) ? 0 : account.omitted[omission];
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
        buffer_append(lines, text_of(count == 1 ? nouns[omission].one : nouns[omission].many));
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
