// How the schema's tables are declared. Private to the files that declare them.
#pragma once

#include "build/builder.h"
#include "model/schema.h"

#define AT(tag, member) offsetof(struct tag, member), sizeof(((struct tag *)0)->member)

#define OR_NONE .is_optional = true
#define INTEGER HOLDS_INTEGER
#define FIGURE HOLDS_INTEGER, OR_NONE
#define BETWEEN(low, high) HOLDS_INTEGER, .least = (low), .most = (high)
#define COUNT BETWEEN(0, INT64_MAX)
#define DURATION COUNT
#define UNSIGNED HOLDS_UNSIGNED
#define TIME HOLDS_TIME
#define REAL HOLDS_REAL
#define BIT(bit) HOLDS_FLAG, .mask = (bit)
#define BOOLEAN BIT(1)
#define STRING HOLDS_TEXT
#define ONE_OF(names) HOLDS_CHOICE, .choices = (names), .choice_count = COUNT_OF(names)
#define ROW_OF(table) HOLDS_ROW, .target = TABLE_##table

#define MADE(name, columns, tag)                                                                   \
    { name, columns, COUNT_OF(columns), sizeof(struct tag) }
#define KEPT(name, columns, array)                                                                 \
    {                                                                                              \
        name, columns, COUNT_OF(columns), sizeof *((struct trace *)0)->array.items,                \
            offsetof(struct trace, array)                                                          \
    }

// Each has its own part of the tables, by their ids.
extern const struct schema_table timeline_schema[TABLE_COUNT], measurement_schema[TABLE_COUNT],
    gpu_schema[TABLE_COUNT], wave_schema[TABLE_COUNT];
