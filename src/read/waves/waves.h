// AMD GPU thread traces, as ROCm's decoder leaves them: a folder of JSON files in one of three
// layouts, and a CSV file of totals. Each becomes a source, and a dispatch of the wave tables.
#pragma once

#include "read/reader.h"
#include "read/waves/files.h"

// Reads the capture whose index this is, and marks the files that it is made of as used.
// If it fails with nothing marked, the file was no index after all.
bool wave_capture_read(struct builder *builder, const struct read_options *options,
                       struct capture_files *files, struct capture_file *index,
                       struct error *error);

// The totals alone.
extern const struct format wave_stats_format;

// Whether `stats`, which must have a dispatch, is only the totals of one in the other trace.
bool wave_stats_repeat(const struct trace *stats, const struct trace *trace);
