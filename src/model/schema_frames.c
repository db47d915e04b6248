// The schema of frames.h. The view of frames needs an analysis, and is in sql/.
#include "base/sort.h"
#include "model/schema.h"

static const char *const changes[] = {
    [FRAME_CHANGE_UNKNOWN] = "unknown",
    [FRAME_CHANGED] = "changed",
    [FRAME_UNCHANGED] = "unchanged",
};

static const struct column frames_columns[] = {
    COLUMN_OF(frame, track, "the thread that ran it", AS_ROW(TABLE_TRACKS)),
    NAMED_COLUMN("name", frame, set, "of its set; empty for the main one", AS_STRING),
    COLUMN_OF(frame, number, "as the program counts them", AS_NUMBER),
    COLUMN_OF(frame, start_ns, "when it began", AS_TIME),
    COLUMN_OF(frame, end_ns, "when its work ended", AS_TIME, OR_NULL),
    COLUMN_OF(frame, present_ns, "when it had been rendered and shown", AS_TIME, OR_NULL),
    COLUMN_OF(frame, render_ns, "time spent rendering", AS_DURATION, NOT_NEGATIVE, OR_NULL),
    COLUMN_OF(frame, wait_ns, "its wait for the display", AS_DURATION, NOT_NEGATIVE, OR_NULL),
    COLUMN_OF(frame, budget_ns, "the time that it may take", AS_DURATION, NOT_NEGATIVE, OR_NULL),
    COLUMN_OF(frame, change, "whether it drew anything new", AS_CHOICE(changes)),
};

static bool is_sound_frame(const void *row) {
    const struct frame *frame = row;
    return frame->end_ns == UNKNOWN || frame->end_ns >= frame->start_ns;
}

MODEL_TABLE(frames, frame, "the frames that a program recorded", STORED_IN(framing.frames),
            .is_sound = is_sound_frame);

static const char *const note_kinds[] = {
    [FRAME_CAUSE] = "cause",
    [FRAME_HOLDER] = "holder",
    [FRAME_COUNTER] = "counter",
};

static const struct column frame_notes_columns[] = {
    COLUMN_OF(frame_note, frame, "the frame that it is about", AS_ROW(TABLE_FRAMES)),
    COLUMN_OF(frame_note, kind, "cause, holder or counter", AS_CHOICE(note_kinds)),
    COLUMN_OF(frame_note, name, "of the cause, holder or counter", AS_STRING),
    COLUMN_OF(frame_note, value, "a counter's total for the frame", AS_REAL),
};

ORDER_BY(note_precedes, frame_note, RISING(frame))

static struct cell give_value(const struct table *table, size_t row) {
    const struct frame_note *note = table_row(table, row);
    return note->kind == FRAME_COUNTER ? cell_of_real(note->value) : NULL_CELL;
}

MODEL_TABLE(frame_notes, frame_note, "why each frame ran, and what it counted",
            STORED_IN(framing.notes), .precedes = note_precedes,
            VIEW(SHOWN("kind"), SHOWN("name"),
                 COMPUTED_COLUMN("value", give_value, "a counter's total", AS_REAL),
                 SHOWN("frame")));

static const char *const loop_kinds[] = {
    [LOOP_INPUT] = "input",
    [LOOP_SLEEP] = "sleep",
    [LOOP_WAKE] = "wake",
    [LOOP_OTHER] = "other",
};

static const struct column loop_events_columns[] = {
    SOURCE_COLUMN(loop_event),
    COLUMN_OF(loop_event, time_ns, "when it happened", AS_TIME),
    COLUMN_OF(loop_event, kind, "input, sleep, wake or other", AS_CHOICE(loop_kinds)),
    COLUMN_OF(loop_event, name, "as the file gives it", AS_STRING),
};

ORDER_BY(loop_event_precedes, loop_event, RISING(source) RISING(time_ns))

MODEL_TABLE(loop_events, loop_event, "an event loop's inputs, sleeps and wakes",
            STORED_IN(framing.loop_events), .precedes = loop_event_precedes,
            VIEW(SHOWN("kind"), SHOWN("name"), SHOWN("time_ns"), SHOWN("source")));
