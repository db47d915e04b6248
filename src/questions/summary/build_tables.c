#include "questions/summary/build_tables.h"

#include "base/units.h"

static const struct column unit_columns[] = {
    COLUMN(struct build_unit, total_ns, "total_ns", "  total", COLUMN_DURATION, 0),
    COLUMN(struct build_unit, front_end_ns, "front_end_ns", "  front", COLUMN_DURATION, 0),
    COLUMN(struct build_unit, back_end_ns, "back_end_ns", "   back", COLUMN_DURATION, 0),
    COLUMN(struct build_unit, name, "name", "units", COLUMN_TEXT, 0),
};

static const char *const part_names[BUILD_PART_COUNT] = {"headers", "templates", "functions",
                                                         "commands"};

enum {
    COST_COLUMNS = 4
};

static struct table table_of_units(const struct build *build, size_t limit) {
    struct table table = TABLE_OF(unit_columns, build->units);
    table_limit(&table, limit);
    return table;
}

static struct table table_of_costs(const struct build *build, enum build_part part, size_t limit,
                                   struct column columns[COST_COLUMNS]) {
    const struct column made[COST_COLUMNS] = {
        COLUMN(struct build_cost, total_ns, "total_ns", "  total", COLUMN_DURATION, 0),
        COLUMN(struct build_cost, count, "count", "  count", COLUMN_COUNT, 0),
        COLUMN(struct build_cost, mean_ns, "mean_ns", "   mean", COLUMN_DURATION, 1),
        COLUMN(struct build_cost, name, "name", part_names[part], COLUMN_TEXT, 0),
    };
    struct table table = TABLE_OF(made, build->costs[part]);
    table.columns = memcpy(columns, made, sizeof made);
    table_limit(&table, limit);
    return table;
}

void build_write_json(struct json_writer *json, const struct build *build, size_t limit) {
    if (!build_is_present(build)) {
        json_write_string(json, "build", NULL);
        return;
    }
    bool has_units = build->units.count > 0;
    json_open_object(json, "build");
    json_write_integer(json, "unit_count", (int64_t)build->units.count);
    json_write_integer(json, "total_ns", has_units ? build->total_ns : UNKNOWN);
    json_write_integer(json, "front_end_ns", has_units ? build->front_end_ns : UNKNOWN);
    json_write_integer(json, "back_end_ns", has_units ? build->back_end_ns : UNKNOWN);
    json_write_integer(json, "elapsed_ns", build->elapsed_ns);
    struct table table = table_of_units(build, limit);
    table_write_json(&table, json, "units");
    for (enum build_part part = 0; part < BUILD_PART_COUNT; part++) {
        struct column columns[COST_COLUMNS];
        table = table_of_costs(build, part, limit, columns);
        table_write_json(&table, json, part_names[part]);
    }
    json_close_object(json);
}

static void write_headline(const struct terminal *terminal, const struct build *build) {
    struct buffer words = {0};
    int64_t units = (int64_t)build->units.count;
    if (units > 0) {
        buffer_printf(
            &words, "Compiling %s unit%s took %s: %s in the front end and %s in the back end. ",
            units_count(units).text, units_plural(units), units_duration(build->total_ns).text,
            units_share(share_of(build->front_end_ns, build->total_ns)).text,
            units_share(share_of(build->back_end_ns, build->total_ns)).text);
    }
    if (build->elapsed_ns != UNKNOWN) {
        int64_t commands = (int64_t)build->costs[BUILD_COMMANDS].count;
        buffer_printf(&words, "Ninja ran %s command%s in %s.", units_count(commands).text,
                      units_plural(commands), units_duration(build->elapsed_ns).text);
    }
    terminal_write_paragraph(terminal, 0, &words);
}

void build_write_text(const struct terminal *terminal, const struct build *build, size_t limit) {
    write_headline(terminal, build);
    struct table table = table_of_units(build, build->units.count > 1 ? limit : 0);
    table_write_apart(&table, terminal);
    for (enum build_part part = 0; part < BUILD_PART_COUNT; part++) {
        struct column columns[COST_COLUMNS];
        table = table_of_costs(build, part, limit, columns);
        table_write_apart(&table, terminal);
    }
}
