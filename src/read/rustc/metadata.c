#include "read/rustc/profile.h"

#include "build/builder_measurements.h"
#include "io/folder.h"
#include "io/json/number.h"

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

// The word after --crate-name, or else the file's name up to its process id.
static struct text find_crate(struct text command, struct text path) {
    const char *flag = text_find(command, TEXT("--crate-name"));
    struct text rest =
        flag ? text_trim(text_between(flag + strlen("--crate-name"), text_end(command)))
             : text_of(path_base_name(path.bytes));
    rest = text_from(rest, text_starts_with(rest, TEXT("=")));
    const char *end = flag ? text_find(rest, TEXT(" ")) : text_find_last(rest, '-');
    return end ? text_between(rest.bytes, end) : rest;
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
