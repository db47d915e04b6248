// An allocation failed. What was asked for, who asked, and whose bytes were live?
#include "base/display.h"
#include "base/search.h"
#include "questions/common/absent_owners.h"
#include "questions/diagnoses/diagnoses.h"
#include "questions/diagnoses/shortages.h"
#include "questions/memory/owners.h"

// Of the live bytes. A smaller holder is not named.
#define LEAST_SHARE 0.05
// Of the live bytes too. docs/diagnoses.md states it.
#define LEAST_KEPT_SHARE 0.15

enum {
    MOST_HOLDERS = 3,
};

// What was live on the device that ran out.
struct live_bytes {
    struct text device; // as `weft memory` names it; empty if none of its allocations was recorded
    struct peak moment;
    memory_owner_rows rows;
    struct memory_uses uses;
};

// Where the failure names no device, it is taken for that of the fullest in its process.
static uint32_t find_device(const struct memory_replay *memory, const struct shortage *shortage,
                            struct peak *moment) {
    const struct trace *trace = memory->trace;
    const struct allocation *events = trace->allocations.items;
    size_t event_count;
    SEARCH_FIRST(event_count, 0, trace->allocations.count,
                 events[event_count].time_ns > shortage->time_ns);
    uint32_t found = NO_INDEX;
    for (uint32_t device = 0; device < memory->devices.count; device++) {
        const struct allocation *first = &events[memory->devices.items[device].first_event];
        if (trace_track_process(trace, first->track)->source ==
                trace_track_process(trace, shortage->track)->source &&
            (shortage->device.length == 0 ||
             text_equal(trace_text(trace, first->device), shortage->device))) {
            struct peak own = memory_moment(memory, device, (uint32_t)event_count);
            if (found == NO_INDEX || own.bytes > moment->bytes) {
                found = device;
                *moment = own;
            }
        }
    }
    return found;
}

static struct live_bytes find_holdings(const struct trace *trace, const struct shortage *shortage) {
    struct selection everything = selection_of_everything(trace);
    struct memory_replay memory = memory_replay_compute(&everything, NULL);
    struct live_bytes holdings = {.device = TEXT("")};
    uint32_t device = find_device(&memory, shortage, &holdings.moment);
    if (device != NO_INDEX) {
        struct peak *moments = memory_allocate(memory.devices.count, sizeof *moments);
        struct owner_index *index = owners_create(trace);
        moments[device] = holdings.moment;
        holdings.device = memory.devices.items[device].device;
        holdings.rows = memory_group_by_owner(&memory, index, MEMORY_BY_PLACE, moments);
        holdings.uses = memory_sum_uses(&holdings.rows);
        owners_release(index);
    }
    memory_replay_free(&memory);
    return holdings;
}

static void say_request(struct finding_writer *writer, const struct shortage *shortage,
                        struct text device) {
    const struct trace *trace = writer->trace;
    finding_say_name(writer, device.length > 0 ? device : TEXT("The program"));
    buffer_append(&writer->message, TEXT(" ran out of memory"));
    uint32_t called = memory_find_operator(trace, shortage->span);
    struct text asker = called == NO_INDEX
                            ? TEXT("the program")
                            : trace_text(trace, trace_span_label(trace, called)->name);
    if (shortage->requested_bytes != UNKNOWN) {
        buffer_append(&writer->message, TEXT(" when "));
        finding_say_name(writer, asker);
        buffer_printf(&writer->message, " asked for %s",
                      units_bytes(shortage->requested_bytes).text);
    }
    if (writer->where.length > 0 && !text_equal(buffer_text(&writer->where), asker)) {
        buffer_append(&writer->message, TEXT(" in "));
        buffer_append(&writer->message, buffer_text(&writer->where));
    }
    if (shortage->allocated_bytes != UNKNOWN) {
        buffer_printf(&writer->message, ", with %s allocated",
                      units_bytes(shortage->allocated_bytes).text);
        if (shortage->reserved_bytes != UNKNOWN) {
            buffer_printf(&writer->message, " and %s reserved",
                          units_bytes(shortage->reserved_bytes).text);
        }
    }
    buffer_append_byte(&writer->message, '.');
}

static void say_holders(struct finding_writer *writer, const struct live_bytes *holdings) {
    const struct memory_owner_row *rows = holdings->rows.items;
    size_t count = 0;
    while (count < holdings->rows.count && count < MOST_HOLDERS &&
           share_of(rows[count].group.at_peak_bytes, holdings->moment.bytes) >= LEAST_SHARE) {
        count++;
    }
    for (size_t index = 0; index < count; index++) {
        const struct memory_owner_row *row = &rows[index];
        buffer_printf(&writer->message, "%s%s from ",
                      index == 0 ? " Live then: " : text_list_joint(index, count),
                      units_bytes(row->group.at_peak_bytes).text);
        finding_say_name(writer, row->group.name.bytes ? row->group.name
                                 : row->is_itemised    ? TEXT("outside any span")
                                                       : TEXT("before or outside the recording"));
        buffer_append(&writer->message, index + 1 == count ? TEXT(".") : TEXT(""));
    }
    struct buffer uses = {0};
    if (memory_say_uses(&holdings->uses, &uses)) {
        buffer_printf(&writer->message, " The live bytes include %.*s.", (int)uses.length,
                      uses.bytes);
    }
}

// Activations may be the largest use, and yet would have fitted but for what the program keeps.
static bool blame_keeper(struct finding_writer *writer, const struct shortage *shortage,
                         const struct live_bytes *holdings) {
    if (shortage->is_survived || shortage->requested_bytes == UNKNOWN) {
        return false;
    }
    ARRAY_EACH (const struct memory_owner_row, row, holdings->rows) {
        int64_t kept_bytes = smaller(row->use_bytes[USE_OTHER], row->group.never_freed_bytes);
        if (row->group.name.bytes && kept_bytes >= shortage->requested_bytes &&
            kept_bytes > row->group.at_peak_bytes / 2 &&
            share_of(kept_bytes, holdings->moment.bytes) >= LEAST_KEPT_SHARE) {
            buffer_printf(&writer->advice, "%s from ", units_bytes(kept_bytes).text);
            display_append(&writer->advice, row->group.name, MEMORY_PLACE_WIDTH);
            buffer_append(&writer->advice,
                          TEXT(" is never freed, and would have made room. Find what keeps it, and "
                               "free it or store it elsewhere."));
            return true;
        }
    }
    return false;
}

static const char *choose_advice(const struct shortage *shortage,
                                 const struct live_bytes *holdings) {
    const int64_t *bytes = holdings->uses.bytes;
    int64_t state_bytes = add_saturating(add_saturating(bytes[USE_PARAMETER], bytes[USE_GRADIENT]),
                                         bytes[USE_OPTIMIZER]);
    int64_t most_bytes = larger(larger(state_bytes, holdings->uses.unknown_bytes),
                                larger(bytes[USE_ACTIVATION], bytes[USE_OTHER]));
    if (shortage->is_survived) {
        return "The convolution went on with an algorithm that needs less, and may be slower. "
               "Leave "
               "it more room.";
    }
    if (shortage->allocated_bytes != UNKNOWN &&
        shortage->requested_bytes > shortage->allocated_bytes) {
        return "This one request is larger than all that was allocated. Check its size, or do that "
               "work in pieces.";
    }
    if (most_bytes == 0) {
        return "Free what is no longer needed, or work in smaller pieces.";
    }
    if (most_bytes == bytes[USE_ACTIVATION]) {
        return "Use a smaller batch, or checkpoint activations. Where no backward pass follows, "
               "turn gradients off.";
    }
    if (most_bytes == bytes[USE_OTHER]) {
        return "Free what the largest holder no longer needs, or work in smaller pieces.";
    }
    return most_bytes == state_bytes
               ? "Shard or offload the model and its optimizer, or keep them in fewer bits."
               : "The largest part was allocated before the recording. If it is the model and its "
                 "optimizer, shard them or keep them in fewer bits. To see, start recording "
                 "earlier.";
}

static void add_holdings(struct finding_writer *writer, const struct live_bytes *holdings) {
    static const char *const keys[] = {[USE_OTHER] = "other_bytes",
                                       [USE_PARAMETER] = "parameter_bytes",
                                       [USE_GRADIENT] = "gradient_bytes",
                                       [USE_OPTIMIZER] = "optimizer_bytes",
                                       [USE_ACTIVATION] = "activation_bytes"};
    for (enum memory_use use = 0; use < USE_COUNT; use++) {
        finding_add_figure(writer, keys[use], cell_of_integer(holdings->uses.bytes[use]));
    }
    finding_add_figure(writer, "unknown_bytes",
                       cell_of_figure(holdings->moment.unitemised_bytes == UNKNOWN
                                          ? UNKNOWN
                                          : holdings->uses.unknown_bytes));
    ARRAY_EACH (const struct memory_owner_row, row, holdings->rows) {
        if (row->group.name.bytes && row->group.at_peak_bytes > 0) {
            finding_add_figure(writer, "holder", cell_of_text(row->group.name));
            finding_add_figure(writer, "holder_bytes", cell_of_integer(row->group.at_peak_bytes));
            break;
        }
    }
}

void diagnose_out_of_memory(struct finding_writer *writer) {
    shortage_array shortages = shortages_find(writer->selection);
    if (shortages.count == 0) {
        return;
    }
    struct shortage first = shortages.items[0];
    struct live_bytes holdings = find_holdings(writer->trace, &first);
    bool is_recorded = holdings.device.length > 0;
    if (is_recorded && first.allocated_bytes == UNKNOWN) {
        first.allocated_bytes = holdings.moment.bytes;
    }
    shortage_say_where(writer, &first);
    // The fullest device is only a guess, so the sentence does not blame it.
    say_request(writer, &first,
                is_recorded && first.device.length > 0 ? holdings.device : first.device);
    say_holders(writer, &holdings);
    if (shortages.count > 1) {
        buffer_printf(&writer->message, " In all, %s allocations failed.",
                      units_count((int64_t)shortages.count).text);
    }
    if (!blame_keeper(writer, &first, &holdings)) {
        buffer_append(&writer->advice, text_of(choose_advice(&first, &holdings)));
    }
    if (memory_find_operator(writer->trace, first.span) != NO_INDEX &&
        owners_explain_absence(writer->trace, false, true)) {
        buffer_append(&writer->advice,
                      TEXT(" To name the functions, record with with_stack=True."));
    }
    shortage_write_command(writer, &first, holdings.device);
    finding_add_figure(writer, "failure_count", cell_of_integer((int64_t)shortages.count));
    if (is_recorded) {
        finding_add_figure(writer, "device", cell_of_text(holdings.device));
        add_holdings(writer, &holdings);
    }
    struct finding *finding = shortage_add_finding(writer, "out_of_memory", &first);
    if (!first.is_survived) {
        finding->headline = TEXT("The run ran out of memory.");
    }
}
