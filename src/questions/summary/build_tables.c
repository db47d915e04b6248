// The keys and the text of a build's summary.
#include "questions/summary/build.h"

static const struct column unit_columns[] = {
    COLUMN_OF(build_unit, total_ns, "elapsed", AS_DURATION, HEADED("  total", 0)),
    COLUMN_OF(build_unit, front_end_ns, "outside the back end", AS_DURATION, HEADED("  front", 0)),
    COLUMN_OF(build_unit, back_end_ns, "making code or linking", AS_DURATION, HEADED("   back", 0)),
    COLUMN_OF(build_unit, name, "of the object file or the crate", AS_TEXT, HEADED("units", 0)),
};

const struct table_type build_unit_type =
    TABLE_TYPE(build_unit, "build_unit", unit_columns, "a translation unit or a crate");

static const struct column cost_columns[] = {
    COLUMN_OF(build_cost, total_ns, "with all that it brings in", AS_DURATION,
              HEADED("  total", 0)),
    COLUMN_OF(build_cost, count, "over all units", AS_COUNT, HEADED("  count", 0)),
    COLUMN_OF(build_cost, mean_ns, "rounded down", AS_DURATION, HEADED("   mean", 1)),
    COLUMN_OF(build_cost, name, "without any arguments or parameters", AS_TEXT),
};

const struct table_type build_cost_type =
    TABLE_TYPE(build_cost, "build_cost", cost_columns, "a header, template, function or command");

#define COSTS(key, part, meaning)                                                                  \
    NAMED_COLUMN(key, build, costs[part], meaning, AS_TABLE(build_cost_type))

static const struct column build_columns[] = {
    COLUMN_OF(build, unit_count, "translation units and crates", AS_COUNT),
    COLUMN_OF(build, total_ns, "summed over the units", AS_DURATION, OR_NULL),
    COLUMN_OF(build, front_end_ns, "of that, in the front end", AS_DURATION, OR_NULL),
    COLUMN_OF(build, back_end_ns, "of that, in the back end", AS_DURATION, OR_NULL),
    COLUMN_OF(build, elapsed_ns, "summed over the Ninja logs", AS_DURATION, OR_NULL),
    COLUMN_OF(build, units, "the slowest first, as in the next four", AS_TABLE(build_unit_type)),
    COSTS("headers", BUILD_HEADERS, "that were parsed"),
    COSTS("templates", BUILD_TEMPLATES, "that were instantiated"),
    COSTS("functions", BUILD_FUNCTIONS, "that were generated and optimised"),
    COSTS("commands", BUILD_COMMANDS, "that Ninja ran"),
};

const struct table_type build_type =
    TABLE_TYPE(build, "build", build_columns, "why a build is slow");

static void set_limit(struct table *table, size_t limit) {
    table->row_count = table_whole_count(table);
    table->omitted_rows = 0;
    *table = table_limited(*table, limit);
}

const struct build *build_limited(const struct build *build, size_t limit) {
    if (!build) {
        return NULL;
    }
    struct build *copy = memory_copy(build, 1, sizeof *build);
    set_limit(&copy->units, limit);
    for (enum build_part part = 0; part < BUILD_PART_COUNT; part++) {
        set_limit(&copy->costs[part], limit);
    }
    return copy;
}

bool build_explains_host(const struct build *build) {
    return build->unit_count != 1 && table_whole_count(&build->costs[BUILD_HEADERS]) +
                                             table_whole_count(&build->costs[BUILD_COMMANDS]) >
                                         0;
}

struct text build_describe(const struct build *build, const struct trace *trace) {
    struct buffer words = {0};
    int64_t units = build->unit_count;
    if (units > 0) {
        buffer_printf(&words,
                      "Compiling %s unit%s took %s: %s in the front end and %s in the back end. ",
                      units_count(units).text, units_plural(units),
                      trace_spell_duration(trace, build->total_ns).text,
                      units_share(share_of(build->front_end_ns, build->total_ns)).text,
                      units_share(share_of(build->back_end_ns, build->total_ns)).text);
    }
    if (build->elapsed_ns != UNKNOWN) {
        int64_t commands = (int64_t)table_whole_count(&build->costs[BUILD_COMMANDS]);
        buffer_printf(&words, "Ninja ran %s command%s in %s.", units_count(commands).text,
                      units_plural(commands), units_duration(build->elapsed_ns).text);
    }
    return words.bytes ? text_trim(buffer_text(&words)) : (struct text){0};
}

void build_write_text(const struct build *build, const struct terminal *terminal) {
    if (build->unit_count > 1) {
        table_write_apart(&build->units, terminal);
    }
    struct table whole = table_create(&build_type, build, 1);
    for (size_t index = 0; index < COUNT_OF(build_columns); index++) {
        const struct column *column = &build_columns[index];
        if (column->row_type == &build_cost_type) {
            struct table costs = table_inside(&whole, 0, column);
            table_edit_column(&costs, "name")->heading = column->name;
            table_write_apart(&costs, terminal);
        }
    }
}
