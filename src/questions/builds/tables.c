// The keys and the text of a build's summary.
#include "questions/builds/build.h"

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
    COLUMN_OF(build_cost, count, "over all units; for a function, the units that compile it",
              AS_COUNT, HEADED("  count", 0)),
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
    COLUMN_OF(build, elapsed_ns, "summed over Ninja's logs and Bazel's profiles", AS_DURATION,
              OR_NULL),
    COLUMN_OF(build, units, "the slowest first, as in the next four", AS_TABLE(build_unit_type)),
    COSTS("headers", BUILD_HEADERS, "that were parsed"),
    COSTS("templates", BUILD_TEMPLATES, "that were instantiated"),
    COSTS("functions", BUILD_FUNCTIONS, "that were generated and optimised"),
    COSTS("commands", BUILD_COMMANDS, "that Ninja or Bazel ran"),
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

const struct build *build_matching(const struct build *build, const struct selection *selection) {
    if (!build || !selection->filter.match) {
        return build;
    }
    struct build *copy = memory_copy(build, 1, sizeof *build);
    ARRAY(struct build_unit) units = {0};
    for (size_t row = 0; row < build->units.row_count; row++) {
        const struct build_unit *unit = (const struct build_unit *)build->units.rows + row;
        if (selection_matches(selection, unit->name)) {
            array_push(units, *unit);
        }
    }
    copy->units = table_of_array(build_unit_type, units);
    for (enum build_part part = 0; part < BUILD_PART_COUNT; part++) {
        ARRAY(struct build_cost) costs = {0};
        for (size_t row = 0; row < build->costs[part].row_count; row++) {
            const struct build_cost *cost = build_cost_at(build, part, row);
            if (selection_matches(selection, cost->name)) {
                array_push(costs, *cost);
            }
        }
        copy->costs[part] = table_of_array(build_cost_type, costs);
    }
    return copy;
}

bool build_explains_host(const struct build *build) {
    return build->unit_count != 1 && build->names_costs && !build->has_own_profile;
}

void build_write_text(const struct build *build, const struct terminal *terminal) {
    // Without a schedule, the headline has said this.
    if (build->schedule && build->unit_count > 0) {
        struct buffer words = {0};
        buffer_printf(
            &words,
            "Compiling %s unit%s took %s in all: %s in the front end and %s in the back end.",
            units_count(build->unit_count).text, units_plural(build->unit_count),
            units_duration(build->total_ns).text,
            units_share(share_of(build->front_end_ns, build->total_ns)).text,
            units_share(share_of(build->back_end_ns, build->total_ns)).text);
        buffer_append_byte(terminal->out, '\n');
        terminal_write_paragraph(terminal, 0, &words);
    }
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
