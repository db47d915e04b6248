#include "read/rustc/profile.h"

#include "base/paths.h"
#include "build/builder_measurements.h"
#include "io/folder.h"
#include "io/json/number.h"
#include "read/texts.h"

enum {
    FIELD_START = 1,
    FIELD_PROCESS,
    FIELD_COMMAND,
    FIELD_COUNTER,
    FIELD_COUNTER_NAME,
    FIELD_COUNT,
};

static const struct json_field fields[FIELD_COUNT] = {
    [FIELD_START] = {"start_time"},
    [FIELD_PROCESS] = {"process_id"},
    [FIELD_COMMAND] = {"cmd"},
    [FIELD_COUNTER] = {"counter"},
    [FIELD_COUNTER_NAME] = {"name", FIELD_COUNTER},
};

// What follows the flag up to the next one, since a path may hold spaces. No bytes without it.
static struct text find_option(struct text command, struct text flag) {
    const char *start = text_find(command, flag);
    if (!start) {
        return (struct text){0};
    }
    struct text rest = text_trim(text_between(start + flag.length, text_end(command)));
    rest = text_from(rest, text_starts_with(rest, TEXT("=")));
    const char *end = text_find(rest, TEXT(" -"));
    return end ? text_between(rest.bytes, end) : rest;
}

static struct text cut_at_last_dash(struct text name) {
    const char *dash = text_find_last(name, '-');
    return dash ? text_between(name.bytes, dash) : name;
}

// The word after --crate-name, or else the file's name up to its process id.
static struct text find_crate(struct text command, struct text path) {
    struct text crate = find_option(command, TEXT("--crate-name"));
    if (!crate.bytes) {
        return cut_at_last_dash(text_of(path_base_name(path.bytes)));
    }
    crate = take_until(&crate, ' ');
    // Cargo gives all build scripts one name, and each a folder named after its package and a hash.
    struct text folder = find_option(command, TEXT("--out-dir"));
    if (text_starts_with(crate, TEXT("build_script_")) && folder.bytes) {
        struct text package = cut_at_last_dash(paths_last_parts(folder, 1));
        return text_printf("%.*s (build script)", (int)package.length, package.bytes);
    }
    return text_is(crate, "___") ? TEXT("(Cargo's query of rustc)") : crate;
}

struct profile_metadata profile_read_metadata(struct builder *builder, struct string_table *table) {
    struct profile_metadata metadata = {UNKNOWN};
    struct buffer json = {0}, scratch = {0};
    struct json_record record;
    // The command is escaped by Rust's rules, which the scanner's repairs let pass.
    if (!string_table_decode(table, string_table_address(table, METADATA_STRING), true, &json) ||
        !text_starts_with(buffer_text(&json), TEXT("{")) ||
        json_scan_record(&(struct json_schema){fields, FIELD_COUNT}, buffer_text(&json), true,
                         &record) != JSON_COMPLETE) {
        builder_report(builder, ISSUE_MALFORMED_METADATA, 1, UNKNOWN);
        record.present = 0;
    }
    if (!json_integer(json_get(&record, FIELD_START), &metadata.start_ns)) {
        metadata.start_ns = UNKNOWN;
    }
    json_unsigned(json_get(&record, FIELD_PROCESS), &metadata.process_id);
    struct text counter = json_text(json_get(&record, FIELD_COUNTER_NAME), &scratch);
    metadata.counts_instructions = counter.length > 0 && !text_is(counter, "wall-time");
    if (counter.length > 0) {
        builder_add_fact(builder, TEXT("counter"), counter);
    }
    struct text command = text_trim(json_text(json_get(&record, FIELD_COMMAND), &scratch));
    if (command.length > 0) {
        builder_add_fact(builder, TEXT("command"), command);
    }
    metadata.crate = builder_string(
        builder, find_crate(command, builder_text(builder, builder_source(builder)->path)));
    return metadata;
}
