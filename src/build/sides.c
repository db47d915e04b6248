// Decides which tracks are streams and which processes are devices. Ids cannot: PyTorch gives
// process 0 both to GPU 0 and to Python threads that it could not identify.
#include "build/draft.h"

// Moves the track's device spans to a new track.
static void split_track(struct builder *builder, size_t index) {
    struct track_draft *host = &builder->tracks.items[index];
    struct track_draft device = {.naming = host->naming,
                                 .id = host->id,
                                 .process = host->process,
                                 .kind = host->kind,
                                 .has_side[SIDE_DEVICE] = true,
                                 .is_used = true};
    size_t kept = 0;
    ARRAY_EACH (const struct span_draft, draft, host->spans) {
        if (span_kind_side(builder->trace.labels.items[draft->label].kind) == SIDE_HOST) {
            host->spans.items[kept++] = *draft;
        } else {
            array_push(device.spans, *draft);
        }
    }
    host->spans.count = kept;
    host->has_side[SIDE_DEVICE] = false;
    array_push(builder->tracks, device);
}

// The process itself if it has no host spans, and otherwise a copy.
static uint32_t device_of(struct builder *builder, uint32_t process) {
    struct process_draft *host = &builder->processes.items[process];
    if (!host->has_host_spans) {
        host->side = SIDE_DEVICE;
        return process;
    }
    if (host->device_half == NO_INDEX) {
        host->device_half = (uint32_t)builder->processes.count;
        struct process_draft device = *host;
        device.side = SIDE_DEVICE;
        host->naming.detail = EMPTY_STRING;
        array_push(builder->processes, device);
    }
    return builder->processes.items[process].device_half;
}

void decide_sides(struct builder *builder) {
    for (size_t index = 0; index < builder->tracks.count; index++) {
        struct track_draft *track = &builder->tracks.items[index];
        builder->processes.items[track->process].has_host_spans |= track->has_side[SIDE_HOST];
        if (track->has_side[SIDE_HOST] && track->has_side[SIDE_DEVICE]) {
            split_track(builder, index);
        }
    }
    ARRAY_EACH (struct track_draft, track, builder->tracks) {
        if (track->has_side[SIDE_DEVICE]) {
            track->process = device_of(builder, track->process);
            track->kind = TRACK_STREAM;
        }
        builder->processes.items[track->process].is_used |= track->is_used;
    }
}
