// The state of a .kuitrace file while it is read. Private to this folder.
#pragma once

#include "base/map.h"
#include "io/bytes.h"
#include "read/reader.h"

enum kui_tag {
    KUI_SESSION = 1,
    KUI_NAME,
    KUI_TRACK,
    KUI_FRAME_BEGIN,
    KUI_HOLDER,
    KUI_FRAME_END,
    KUI_PRESENT,
    KUI_SPAN,
    KUI_INPUT,
    KUI_EVENT,
    KUI_WAKE,
    KUI_REQUEST,
    KUI_LOOP,
    KUI_COUNTER,
    KUI_GAUGE,
    KUI_MARK,
    KUI_NOTE,
    KUI_PLACEMENT,
    KUI_TAG_COUNT,
};

struct kui_recording {
    struct builder *builder;
    const struct reading *reading;
    uint32_t process, main_track, loop_track;
    int64_t budget_ns; // or UNKNOWN
    struct map names, span_labels;
    struct buffer scratch;

    // Of the record that is being read.
    struct byte_reader body;
    int64_t offset, time_ns;
};

// Empty if the id has no name.
string_id kui_name(const struct kui_recording *recording, uint64_t id);

// For a record that follows from the first pass, with its time already read. Returns why it could
// not be used, or ISSUE_COUNT. A body that was too short is for the caller to count.
enum issue kui_read_event(struct kui_recording *recording, enum kui_tag tag);
