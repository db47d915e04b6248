#include "model/withholding.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/map.h"
#include "base/secret_names.h"
#include "model/schema.h"

enum {
    ROWS_AT_ONCE = 4096,
    FARTHEST_NAME = 8, // from the value of its entry, in arguments
};

enum verdict {
    KEY_UNSEEN,
    KEY_PLAIN,
    KEY_SECRET,
    KEY_ENTRY_VALUE,
};

struct withholding {
    struct trace *trace;
    uint8_t *verdicts; // by a key's id
    struct map names;  // a secret key's place in `secrets`
    ARRAY(struct secret_name) secrets;
    index_array removed; // texts that may have lost their last use
    int64_t *uses;       // by id
};

static enum verdict judge_key(struct withholding *state, string_id key) {
    if (state->verdicts[key] == KEY_UNSEEN) {
        struct secret_name name = secret_name_of(trace_text(state->trace, key));
        struct text parent;
        bool is_value = secret_entry_part(trace_text(state->trace, key), &parent) == ENTRY_VALUE;
        state->verdicts[key] = name.length > 0 ? KEY_SECRET
                               : is_value      ? KEY_ENTRY_VALUE
                                               : KEY_PLAIN;
        if (name.length > 0) {
            *map_at(&state->names, key, 0) = (uint32_t)state->secrets.count;
            array_push(state->secrets, name);
        }
    }
    return state->verdicts[key];
}

// Returns NULL unless the key names a secret.
static const struct secret_name *look_up(struct withholding *state, string_id key) {
    return judge_key(state, key) != KEY_SECRET
               ? NULL
               : &state->secrets.items[map_get(&state->names, key, 0)];
}

// The key is cut after the part that names the secret, so env.HOME and env.USER both become env.
static bool withhold(struct withholding *state, struct argument *argument,
                     const struct secret_name *name) {
    if (!name) {
        return false;
    }
    struct strings *strings = &state->trace->strings;
    bool is_integer = argument->type == ARGUMENT_INTEGER;
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, argument->value);
    struct text key = strings_text(strings, argument->key);
    bool is_member = name->length < key.length && !name->is_ambiguous;
    if (!is_member && !secret_name_covers(
                          *name, is_integer ? text_of(digits)
                                            : strings_text(strings, (string_id)argument->value))) {
        return false;
    }
    array_push(state->removed, argument->key);
    array_push(state->removed, is_integer ? EMPTY_STRING : (string_id)argument->value);
    *argument =
        (struct argument){.key = strings_intern(strings, (struct text){key.bytes, name->length}),
                          .type = ARGUMENT_STRING,
                          .value = strings_intern(strings, TEXT(WITHHELD))};
    return true;
}

// The argument at `index` is the value of an entry, whose name is a neighbour within the list.
static void withhold_entry(struct withholding *state, size_t index, size_t first, size_t end) {
    struct trace *trace = state->trace;
    struct argument *items = trace->arguments.items;
    struct text key = trace_text(trace, items[index].key), parent, other_parent;
    secret_entry_part(key, &parent);
    first = index > first + FARTHEST_NAME ? index - FARTHEST_NAME : first;
    for (size_t other = first; other < end && other <= index + FARTHEST_NAME; other++) {
        if (items[other].type != ARGUMENT_STRING ||
            secret_entry_part(trace_text(trace, items[other].key), &other_parent) != ENTRY_NAME ||
            !text_equal(parent, other_parent)) {
            continue;
        }
        struct secret_name name = secret_name_of(trace_text(trace, (string_id)items[other].value));
        if (name.length > 0) {
            name.length = key.length;
            withhold(state, &items[index], &name);
            return;
        }
    }
}

static void withhold_arguments(struct withholding *state) {
    struct trace *trace = state->trace;
    uint32_t *ends = trace->argument_list_ends.items;
    uint32_t kept = 0, next = 0;
    for (size_t list = 1; list < trace->argument_list_ends.count; list++) {
        for (uint32_t index = next; index < ends[list]; index++) {
            if (judge_key(state, trace->arguments.items[index].key) == KEY_ENTRY_VALUE) {
                withhold_entry(state, index, next, ends[list]);
            }
        }
        for (string_id withheld_key = NO_INDEX; next < ends[list]; next++) {
            struct argument argument = trace->arguments.items[next];
            bool is_withheld = withhold(state, &argument, look_up(state, argument.key));
            if (!is_withheld || argument.key != withheld_key) {
                trace->arguments.items[kept++] = argument;
            }
            withheld_key = is_withheld ? argument.key : withheld_key;
        }
        ends[list] = kept;
    }
    trace->arguments.count = kept;
}

static void withhold_facts(struct withholding *state) {
    for (size_t index = 0; index < state->trace->evidence.facts.count; index++) {
        struct fact *fact = &state->trace->evidence.facts.items[index];
        struct argument pair = {.key = fact->key, .type = ARGUMENT_STRING, .value = fact->value};
        withhold(state, &pair, look_up(state, pair.key));
        fact->value = (string_id)pair.value;
    }
}

static void count_cell(struct withholding *state, const struct schema_column *column,
                       int64_t value) {
    if (column->holds == HOLDS_TEXT) {
        state->uses[schema_is_none(column, value) ? EMPTY_STRING : value]++;
        return;
    }
    struct argument_list list = trace_arguments(state->trace, (uint32_t)value);
    for (const struct argument *item = list.items; list.count-- > 0; item++) {
        state->uses[item->key]++;
        state->uses[item->type == ARGUMENT_INTEGER ? EMPTY_STRING : item->value]++;
    }
}

static void count_uses(struct withholding *state, enum table_id id) {
    const struct schema_table *table = schema_table(id);
    size_t total = schema_count_rows(state->trace, id);
    struct buffer scratch = {0};
    for (size_t index = 0; index < table->column_count; index++) {
        const struct schema_column *column = &table->columns[index];
        bool has_texts = column->holds == HOLDS_TEXT ||
                         (column->holds == HOLDS_ARGUMENTS && state->trace->arguments.count > 0);
        for (size_t first = 0; has_texts && first < total; first += ROWS_AT_ONCE) {
            size_t count = total - first < ROWS_AT_ONCE ? total - first : ROWS_AT_ONCE;
            const char *rows = schema_rows(state->trace, id, first, count, &scratch);
            for (size_t row = 0; row < count; row++) {
                count_cell(state, column, schema_get(column, rows + row * table->row_size));
            }
        }
    }
    buffer_free(&scratch);
}

// The marks are counted where they stand, so a converted file gives the count of its original.
static void forget_and_count(struct withholding *state) {
    struct trace *trace = state->trace;
    state->uses = memory_allocate(strings_count(&trace->strings), sizeof *state->uses);
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        count_uses(state, table);
    }
    for (size_t index = 0; index < state->removed.count; index++) {
        if (state->uses[state->removed.items[index]] == 0) {
            strings_forget(&trace->strings, state->removed.items[index]);
        }
    }
    struct issue_tally tally = {.first_offset = UNKNOWN};
    for (string_id id = 0; id < strings_count(&trace->strings); id++) {
        struct text rest = trace_text(trace, id);
        for (const char *mark; (mark = text_find(rest, TEXT(WITHHELD)));) {
            tally.count += state->uses[id];
            rest = text_between(mark + 1, text_end(rest));
        }
    }
    tally.file = trace->sources.count == 1 ? trace->sources.items[0].path : EMPTY_STRING;
    health_add(&trace->health, ISSUE_WITHHELD_SECRET, tally);
    memory_free(state->uses);
}

void trace_withhold_secrets(struct trace *trace, bool has_withheld_texts) {
    struct withholding state = {.trace = trace,
                                .verdicts = memory_allocate(strings_count(&trace->strings), 1)};
    withhold_arguments(&state);
    withhold_facts(&state);
    trace->health.issues[ISSUE_WITHHELD_SECRET] = (struct issue_tally){0};
    if (has_withheld_texts || state.removed.count > 0) {
        forget_and_count(&state);
    }
    memory_free(state.verdicts);
    map_free(&state.names);
    array_free(state.secrets);
    array_free(state.removed);
}
