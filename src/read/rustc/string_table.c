#include "read/rustc/profile.h"

enum {
    FIRST_ADDRESS_ID = 100000003,
    REFERENCE_MARK = 0xFE,
    END_MARK = 0xFF,
    DEEPEST_REFERENCE = 32,
    LONGEST_STRING = 1 << 20,
    // A few bytes of references can stand for megabytes, so the sum is bounded too.
    BUDGET_A_FILE_BYTE = 64,
    NEAR_IDS = 1 << 16,
};

static void add_address(struct string_table *table, uint64_t id, uint64_t address, size_t entries) {
    uint32_t kept = address < NO_INDEX ? (uint32_t)address : NO_INDEX - 1;
    if (id < NEAR_IDS + 4 * entries) {
        array_extend(table->addresses, id + 1, 0);
        table->addresses.items[id] = kept;
    } else {
        *map_at(&table->far_addresses, id, 0) = kept;
    }
}

struct string_table string_table_read(const struct profile_file *file, size_t id_width) {
    struct string_table table = {id_width, .budget = 16 * LONGEST_STRING +
                                                     BUDGET_A_FILE_BYTE * (uint64_t)file->size};
    struct text records;
    buffer_printf(&table.data, "%*s", PROFILE_HEADER_SIZE, ""); // addresses count the header
    for (struct pages pages = {.file = file, .wanted = STREAM_STRINGS, .record_size = 1};
         pages_next(&pages, &records);) {
        buffer_append(&table.data, records);
    }
    size_t most_entries = (size_t)file->size / (2 * id_width);
    for (struct pages pages = {.file = file, .wanted = STREAM_INDEX, .record_size = 2 * id_width};
         pages_next(&pages, &records);) {
        for (struct byte_reader entries = bytes_of(records); bytes_left(&entries) > 0;) {
            uint64_t id = bytes_fixed(&entries, id_width);
            add_address(&table, id, bytes_fixed(&entries, id_width), most_entries);
        }
    }
    return table;
}

uint64_t string_table_address(const struct string_table *table, uint64_t id) {
    if (id >= FIRST_ADDRESS_ID) {
        return id - FIRST_ADDRESS_ID;
    }
    uint32_t address = id < table->addresses.count ? table->addresses.items[id]
                                                   : map_get(&table->far_addresses, id, 0);
    return address == NO_INDEX ? 0 : address;
}

struct string_decoding {
    struct string_table *table;
    struct buffer *text;
    bool wants_arguments, is_done;
    size_t steps_left;
};

static bool append_string(struct string_decoding *decoding, uint64_t address, int depth) {
    const struct string_table *table = decoding->table;
    if (address == 0) {
        buffer_append(decoding->text, TEXT("<unknown>"));
        return true;
    }
    if (address >= table->data.length || depth > DEEPEST_REFERENCE) {
        return false;
    }
    struct byte_reader bytes = bytes_of(text_from(buffer_text(&table->data), address));
    while (bytes_left(&bytes) > 0 && decoding->steps_left > 0) {
        decoding->steps_left--;
        unsigned char byte = *bytes.at++;
        decoding->is_done |= byte == ARGUMENT_SEPARATOR && !decoding->wants_arguments;
        if (byte == END_MARK || decoding->is_done) {
            return true;
        }
        if (byte != REFERENCE_MARK) {
            buffer_append_byte(decoding->text, (char)byte);
            continue;
        }
        uint64_t included = string_table_address(table, bytes_fixed(&bytes, table->id_width));
        if (bytes.has_failed || !append_string(decoding, included, depth + 1)) {
            return false;
        }
    }
    return false;
}

bool string_table_decode(struct string_table *table, uint64_t address, bool wants_arguments,
                         struct buffer *text) {
    size_t steps = table->budget < LONGEST_STRING ? table->budget : LONGEST_STRING;
    struct string_decoding decoding = {table, text, wants_arguments, .steps_left = steps};
    text->length = 0;
    bool is_whole = append_string(&decoding, address, 0);
    table->budget -= steps - decoding.steps_left;
    return is_whole;
}
