// How the schema's tables are declared. Private to the files that declare them.
#pragma once

#include "model/schema.h"

#define AT(tag, member) offsetof(struct tag, member), sizeof(((struct tag *)0)->member)

#define OR_NONE .is_optional = true
#define INTEGER COLUMN_INTEGER
#define FIGURE COLUMN_INTEGER, OR_NONE
#define BETWEEN(low, high) COLUMN_INTEGER, .least = (low), .most = (high)
#define COUNT BETWEEN(0, INT64_MAX)
#define DURATION COUNT
#define UNSIGNED COLUMN_UNSIGNED
#define TIME AS_TIME
#define REAL COLUMN_REAL
#define BIT(bit) COLUMN_FLAG, .mask = (bit)
#define BOOLEAN BIT(1)
#define STRING COLUMN_STRING
#define ONE_OF(names) COLUMN_CHOICE, .choices = (names), .choice_count = COUNT_OF(names)
#define ROW_OF(table) COLUMN_ROW, .target = TABLE_##table

#define MADE(name, columns, tag)                                                                   \
    {                                                                                              \
        { name, NULL, columns, COUNT_OF(columns), sizeof(struct tag) }                             \
    }
#define KEPT(name, columns, array)                                                                 \
    {                                                                                              \
        {name, NULL, columns, COUNT_OF(columns), sizeof *((struct trace *)0)->array.items},        \
            offsetof(struct trace, array)                                                          \
    }

// Each has its own part of the tables, by their ids.
extern const struct model_table timeline_schema[TABLE_COUNT], measurement_schema[TABLE_COUNT],
    gpu_schema[TABLE_COUNT], wave_schema[TABLE_COUNT];
