// For a reader that learns what its processes and tracks are only once it has seen them all.
#pragma once

#include "build/builder.h"

uint32_t builder_count_processes(const struct builder *builder);
uint32_t builder_count_tracks(const struct builder *builder);

// Empty for an id that is a number.
struct text builder_process_id_text(const struct builder *builder, uint32_t process);

struct track_survey {
    uint32_t process;
    bool has_side[SIDE_COUNT]; // whether it has spans there
};

struct track_survey builder_survey_track(const struct builder *builder, uint32_t track);

typedef struct label label_restater(void *context, struct label label);

// Replaces the labels of the track's spans so far. The restater is called once for each label.
void builder_restate_track(struct builder *builder, uint32_t track, label_restater *restate,
                           void *context);

// The track's id becomes its old one after `prefix`, to keep it apart from its new neighbours.
void builder_move_track(struct builder *builder, uint32_t track, uint32_t process,
                        struct text prefix);

// One rank of those in a file, or one of the files that an export was made of.
struct source_part {
    int64_t rank, world_size; // or UNKNOWN
};

typedef ARRAY(struct source_part) source_part_array;

// Call this after builder_end_source has kept the source. Each part that a process names becomes a
// source, and the processes that name none go with the first.
void builder_divide_source(struct builder *builder, const source_part_array *parts);

// For the same moment. If several processes launch work, and each has devices of its own, it gives
// every device the part of its launcher. A launcher without a part gets a new one.
void builder_part_by_launches(struct builder *builder, source_part_array *parts);
