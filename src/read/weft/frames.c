// Frames, what happens between them, and the counters that are totalled for each.
#include <weft/calls.h>

#include "build/builder.h"
#include "read/weft/recording.h"

static bool is_in_frame(struct recording *recording) {
    return recording->frame != NO_INDEX &&
           builder_frame(recording->builder, recording->frame)->end_ns == UNKNOWN;
}

static int64_t take_duration(struct entry *entry) {
    int64_t duration_ns = take_signed(&entry->fields);
    return duration_ns >= 0 && duration_ns <= LONGEST_DURATION_NS ? duration_ns : UNKNOWN;
}

static void finish_frame_counts(struct recording *recording) {
    ARRAY_EACH (struct frame_note, note, recording->frame_counts) {
        note->frame = recording->frame;
        builder_add_row(recording->builder, TABLE_FRAME_NOTES, note);
    }
    recording->frame_counts.count = 0;
}

void finish_frames(struct recording *recording) {
    if (is_in_frame(recording)) {
        finish_frame_counts(recording);
    }
}

static void add_cause(struct recording *recording, string_id cause) {
    builder_add_row(recording->builder, TABLE_FRAME_NOTES,
                    &(struct frame_note){recording->frame, FRAME_CAUSE, cause});
}

void read_frame_begin(struct recording *recording, struct entry *entry) {
    finish_frames(recording);
    recording->frame = builder_begin_frame(recording->builder, entry->track, EMPTY_STRING,
                                           take_signed(&entry->fields), entry->time_ns);
    builder_frame(recording->builder, recording->frame)->budget_ns = take_duration(entry);
    for (size_t index = 0; index < recording->causes.count; index++) {
        add_cause(recording, recording->causes.items[index]);
    }
    recording->causes.count = 0;
}

// What waits for a frame belongs to this one if its begin was lost, and so is lost with it.
void read_frame_end(struct recording *recording, struct entry *entry) {
    struct builder *builder = recording->builder;
    int64_t number = take_signed(&entry->fields);
    if (is_in_frame(recording) && builder_frame(builder, recording->frame)->number == number) {
        builder_frame(builder, recording->frame)->end_ns = entry->time_ns;
        finish_frame_counts(recording);
    } else {
        report_entry(recording, entry, ISSUE_UNMATCHED_END);
        recording->causes.count = recording->frame_counts.count = 0;
    }
}

void read_frame_cause(struct recording *recording, struct entry *entry) {
    string_id cause = take_string(recording, entry);
    if (is_in_frame(recording)) {
        add_cause(recording, cause);
    } else {
        array_push(recording->causes, cause);
    }
}

void read_frame_change(struct recording *recording, struct entry *entry) {
    if (recording->frame == NO_INDEX) {
        report_entry(recording, entry, ISSUE_DANGLING_REFERENCE);
        return;
    }
    builder_frame(recording->builder, recording->frame)->change =
        take_unsigned(&entry->fields) ? FRAME_CHANGED : FRAME_UNCHANGED;
}

void read_present(struct recording *recording, struct entry *entry) {
    uint32_t index =
        builder_find_frame(recording->builder, EMPTY_STRING, take_signed(&entry->fields));
    if (index == NO_INDEX) {
        report_entry(recording, entry, ISSUE_DANGLING_REFERENCE);
        return;
    }
    struct frame *frame = builder_frame(recording->builder, index);
    frame->present_ns = entry->time_ns;
    frame->render_ns = take_duration(entry);
    frame->wait_ns = take_duration(entry);
}

void read_loop(struct recording *recording, struct entry *entry) {
    static const struct {
        enum loop_event_kind kind;
        const char *word, *category;
    } meanings[] = {[WEFT_LOOP_INPUT] = {LOOP_INPUT, "input", "input"},
                    [WEFT_LOOP_SLEEP] = {LOOP_SLEEP, "sleep", "loop"},
                    [WEFT_LOOP_WAKE] = {LOOP_WAKE, "wake", "loop"}};
    struct builder *builder = recording->builder;
    uint64_t kind = take_unsigned(&entry->fields);
    if (kind >= COUNT_OF(meanings)) {
        report_entry(recording, entry, ISSUE_UNUSED_EVENT_KIND);
        return;
    }
    string_id name = take_string(recording, entry);
    builder_add_row(
        builder, TABLE_LOOP_EVENTS,
        &(struct loop_event){entry->time_ns, .kind = meanings[kind].kind, .name = name});
    struct buffer title = {0};
    buffer_printf(&title, "%s%s", meanings[kind].word, name ? " " : "");
    buffer_append(&title, builder_text(builder, name));
    add_instant(recording, entry, builder_string(builder, buffer_text(&title)),
                text_of(meanings[kind].category));
    buffer_free(&title);
}

// What is counted between frames belongs to the next.
void read_count(struct recording *recording, struct entry *entry) {
    string_id name = take_string(recording, entry);
    double amount = (double)take_signed(&entry->fields);
    array_extend(recording->count_totals, (size_t)name + 1, 0);
    add_sample(recording, entry, name, recording->count_totals.items[name] += amount);

    uint32_t *index = map_at(&recording->counter_ids, name, 0);
    if (*index >= recording->frame_counts.count ||
        recording->frame_counts.items[*index].name != name) {
        *index = (uint32_t)recording->frame_counts.count;
        array_push(recording->frame_counts,
                   (struct frame_note){.kind = FRAME_COUNTER, .name = name});
    }
    recording->frame_counts.items[*index].value += amount;
}
