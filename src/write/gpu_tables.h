// The tables of `weft gpu`, and its JSON.
#pragma once

#include "analyse/gpu/gpu.h"
#include "write/table.h"

// The members `devices`, `steps`, `gaps` and `host_activities` of an object that is open.
void gpu_write_devices_json(struct json_writer *json, const struct devices *devices);

struct table gpu_table_of_devices(const struct devices *devices);
struct table gpu_table_of_steps(const struct devices *devices);
struct table gpu_table_of_gaps(const struct devices *devices);
struct table gpu_table_of_activities(const struct devices *devices);
struct table gpu_table_of_rows(const struct gpu_rows *rows);

// The members that follow `health`.
void gpu_write_json(struct json_writer *json, const struct gpu_analysis *analysis);
