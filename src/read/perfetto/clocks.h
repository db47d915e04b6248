// Perfetto's clocks, and the snapshots that tie them to the trace's own.
#pragma once

#include "base/map.h"
#include "base/text.h"

// From this time on, adding the offset gives the time on a clock that is nearer the trace's.
struct anchor {
    int64_t from_ns, offset_ns;
    uint32_t nearer;
};

struct clock {
    uint32_t distance; // from the trace's clock, in snapshots; NO_INDEX if nothing ties them
    ARRAY(struct anchor) anchors;
    int64_t unit_ns, latest_ns;
    bool is_incremental, is_private;
    uint64_t damage_before; // how much the file had shown at the clock's latest snapshot
};

struct clock_reading {
    int64_t time_ns;
    uint32_t clock;
    bool is_last; // of its snapshot
};

// A zeroed one is ready to use.
struct clocks {
    ARRAY(struct clock) list;
    struct map indices; // by id, and the sequence of a private one
    ARRAY(struct clock_reading) readings;
    uint64_t trace_clock_id; // 0 until it is declared or used
    uint64_t damage;         // stretches so far; each may have held a step of an incremental clock
};

// As nanoseconds. Stops at the largest time, which is then refused as out of range.
int64_t clocks_scale(uint64_t timestamp, int64_t unit_ns);

// Finds or creates. The upper half of a sequence's id is its machine.
uint32_t clocks_find(struct clocks *clocks, uint64_t id, uint64_t sequence);

// Returns false, having used none of it, if it is malformed.
bool clocks_add_snapshot(struct clocks *clocks, struct text snapshot, uint64_t sequence);

// A packet's timestamp as nanoseconds on its clock, or UNKNOWN if steps before it may be lost.
int64_t clocks_advance(struct clocks *clocks, uint32_t clock, uint64_t timestamp);

// UNKNOWN if no snapshot so far ties the clock to the trace's.
int64_t clocks_convert(const struct clocks *clocks, uint32_t clock, int64_t time_ns);

// After the last snapshot: ties the clocks whose snapshots came in an awkward order.
void clocks_settle(struct clocks *clocks);

// Makes this the trace's clock, whatever was declared.
void clocks_adopt(struct clocks *clocks, uint32_t clock);

// The Unix time at the zero of the trace's clock, or 0 if it is not known.
int64_t clocks_wall_offset_ns(struct clocks *clocks);
