// The words for the numbers that blocks hold, by their values.
#include "keys.h"
#include "model/schema.h"
#include "report/payload.h"

static const char *const box_kinds[] = {[BOX_SPAN] = "span",
                                        [BOX_PASS] = "pass",
                                        [BOX_TASK] = "task",
                                        [BOX_MISS] = "miss",
                                        [BOX_HIT] = "hit"};

static const char *const encodings[] = {[ENCODING_INTEGERS] = "integers",
                                        [ENCODING_DIFFERENCES] = "differences",
                                        [ENCODING_DOUBLES] = "doubles",
                                        [ENCODING_STRINGS] = "strings"};

static const char *const argument_types[] = {
    [ARGUMENT_INTEGER] = "integer", [ARGUMENT_STRING] = "string", [ARGUMENT_LITERAL] = "literal"};

static void write_enum(const char *name, const struct column *column) {
    printf("export const %s = [", name);
    for (size_t index = 0; index < column->choice_count; index++) {
        printf("%s\"%s\"", index > 0 ? ", " : "",
               column->choices[index] ? column->choices[index] : "");
    }
    puts("] as const;");
}

void keys_write_enums(void) {
    puts("\n// The words for the numbers that blocks hold, by their values.");
    write_enum("ENCODINGS", &(struct column){AS_CHOICE(encodings)});
    write_enum("ARGUMENT_TYPES", &(struct column){AS_CHOICE(argument_types)});
    write_enum("BOX_KINDS", &(struct column){AS_CHOICE(box_kinds)});
    write_enum("SIDES", &(struct column){AS_SIDE});
    write_enum("TRACK_KINDS", schema_column(TABLE_TRACKS, TEXT("kind")));
    write_enum("SPAN_KINDS", schema_column(TABLE_LABELS, TEXT("kind")));
    write_enum("COUNTER_UNITS", schema_column(TABLE_COUNTERS, TEXT("unit")));
    write_enum("INSTRUCTION_TYPES", schema_column(TABLE_WAVE_LINES, TEXT("type")));
    write_enum("LINE_ROLES", schema_column(TABLE_WAVE_LINES, TEXT("role")));
    write_enum("WAVE_STATES", schema_column(TABLE_WAVE_SEGMENTS, TEXT("state")));
    printf("\n/** The height of a full bin of the minimap. */\nexport const MINIMAP_FULL = %d;\n",
           MINIMAP_FULL);
}
