// The file format: its numbers, and what a reader makes of cuts, damage and things it does not
// know.
#include <weft/weft.h>

#include "record/checksum.h"
#include "record/chunks.h"
#include "record/writer.h"
#include "support/recordings.h"

enum {
    LEAVES = 40000,
};

struct outcome {
    bool is_loaded;
    struct error error;
    struct health health;
    size_t spans, unfinished;
};

static struct outcome try_load(const char *bytes, size_t length) {
    struct read_options options = {.scanning.jobs = 1, .arguments.keeps_all = true};
    struct outcome outcome = {0};
    struct trace trace;
    outcome.is_loaded = load_stream(stream_from_memory((struct text){bytes, length}), "file",
                                    &options, &trace, &outcome.error);
    if (outcome.is_loaded) {
        outcome.health = trace.health;
        outcome.spans = trace.spans.count;
        for (uint32_t span = 0; span < trace.spans.count; span++) {
            outcome.unfinished += trace.spans.flags[span] & SPAN_UNFINISHED;
        }
        trace_free(&trace);
    }
    return outcome;
}

#define COUNT(outcome, issue) ((outcome).health.issues[issue].count)

// The offset of the chunk of that kind with `skipped` such chunks before it.
static size_t find_chunk(const struct buffer *file, enum chunk_kind kind, size_t skipped,
                         struct chunk_header *header) {
    for (size_t offset = sizeof(struct file_header);; offset += sizeof *header + header->size) {
        assert_true(offset < file->length);
        memcpy(header, file->bytes + offset, sizeof *header);
        if (header->kind == kind && skipped-- == 0) {
            return offset;
        }
    }
}

// Seven bits a byte, after as many zeros as there are further bytes, and a one.
static size_t put_varint_plainly(uint8_t *place, uint64_t value) {
    size_t size = 1;
    while (size < 9 && value >> 7 * size) {
        size++;
    }
    uint64_t word = size == 9 ? value : (value << 1 | 1) << (size - 1);
    place[0] = 0;
    for (size_t index = 0; index < 8; index++) {
        place[index + (size == 9)] = (uint8_t)(word >> 8 * index);
    }
    return size;
}

TEST(varints_equal_their_plain_twin) {
    struct random random = {1};
    for (int turn = 0; turn < 100000; turn++) {
        uint64_t value =
            (turn % 2 ? random_bits(&random) : UINT64_MAX) >> random_below(&random, 64);
        value += turn % 4 == 0;
        uint8_t fast[VARINT_MOST_BYTES] = {0};
        uint8_t plain[VARINT_MOST_BYTES];
        size_t size = put_varint_plainly(plain, value);
        assert_true(varint_put(fast, value) == size && varint_size(value) == size);
        assert_memory_equal(fast, plain, size);
        memset(fast + size, 0xFF, sizeof fast - size);
        uint64_t back;
        assert_true(varint_get(fast, &back) == size && back == value);
        assert_int_equal(zigzag_decode(zigzag_encode((int64_t)value)), value);
    }
}

TEST(checksums_equal_their_plain_twin) {
    assert_int_equal(weft_checksum_plain(0, "123456789", 9), 0xE3069283); // CRC-32C's check value
    struct random random = {2};
    uint8_t bytes[300];
    for (size_t size = 0; size < sizeof bytes; size++) {
        bytes[size] = (uint8_t)random_bits(&random);
        size_t start = random_below(&random, size + 1);
        assert_int_equal(weft_checksum(weft_checksum(0, bytes, start), bytes + start, size - start),
                         weft_checksum_plain(0, bytes, size));
    }
}

TEST(a_file_cut_at_any_byte_keeps_what_came_before_and_says_so) {
    struct buffer file = read_whole_file(VERSION_1_FIXTURE);
    struct chunk_header header;
    size_t events_end = find_chunk(&file, CHUNK_EVENTS, 0, &header) + sizeof header + header.size;
    size_t spans_before = 0;
    for (size_t length = 0; length < file.length; length++) {
        struct outcome cut = try_load(file.bytes, length);
        assert_true(cut.is_loaded ? COUNT(cut, ISSUE_TRUNCATED_FILE) == 1 : spans_before == 0);
        assert_int_equal(COUNT(cut, ISSUE_DAMAGED_CHUNK), 0);
        assert_true(cut.spans >= spans_before && (length < events_end || cut.spans == 10));
        spans_before = cut.spans;
    }
    buffer_free(&file);
}

TEST(a_changed_byte_costs_at_most_its_chunk_and_is_reported) {
    struct buffer file = read_whole_file(VERSION_1_FIXTURE);
    struct chunk_header header;
    size_t events = find_chunk(&file, CHUNK_EVENTS, 0, &header);
    for (size_t offset = 0; offset < file.length; offset++) {
        file.bytes[offset] ^= 0x10;
        struct outcome damaged = try_load(file.bytes, file.length);
        file.bytes[offset] ^= 0x10;
        // The end chunk has the final status, so the first one no longer matters.
        bool is_unused =
            offset >= offsetof(struct file_opening, status) && offset < sizeof(struct file_opening);
        bool is_in_events = offset >= events && offset < events + sizeof header + header.size;
        assert_int_equal(COUNT(damaged, ISSUE_DAMAGED_CHUNK), !is_unused);
        assert_int_equal(damaged.spans, is_in_events ? 0 : 10);
        assert_true(is_in_events || COUNT(damaged, ISSUE_DANGLING_REFERENCE) == 0);
    }
    buffer_free(&file);
}

static void record_nest(void) {
    WEFT_ZONE("outer");
    for (int leaf = 0; leaf < LEAVES; leaf++) {
        WEFT_ZONE("leaf");
    }
}

// Each leaf is two events, and one at either edge of the chunk may have lost only one of them.
static void assert_only_chunk_is_lost(const struct buffer *file, uint32_t events) {
    struct outcome outcome = try_load(file->bytes, file->length);
    assert_int_equal(COUNT(outcome, ISSUE_SEQUENCE_GAP), events);
    assert_in_range(1 + LEAVES - outcome.spans, events / 2 - 1, events / 2);
    assert_in_range(outcome.unfinished, 0, 1);
    assert_int_equal(COUNT(outcome, ISSUE_UNCLOSED_SPAN), outcome.unfinished);
    assert_int_equal(COUNT(outcome, ISSUE_UNMATCHED_END), 0);
}

TEST(zones_pair_correctly_after_a_lost_chunk) {
    struct buffer file = record_in_memory(record_nest);
    struct chunk_header header;
    size_t offset = find_chunk(&file, CHUNK_EVENTS, 1, &header);
    char *chunk = file.bytes + offset;
    size_t size = sizeof header + header.size;
    struct events_header run;
    memcpy(&run, chunk + sizeof header, sizeof run);

    memmove(chunk + 100, chunk + 200, file.length - offset - 200);
    file.length -= 100;
    assert_only_chunk_is_lost(&file, commit_events(run.commit));
    memset(chunk, 0, size - 100);
    assert_only_chunk_is_lost(&file, commit_events(run.commit));
    memmove(chunk, chunk + size - 100, file.length - offset - (size - 100));
    file.length -= size - 100;
    assert_only_chunk_is_lost(&file, commit_events(run.commit));
    buffer_free(&file);
}

static void record_from_the_future(void) {
    WEFT_ZONE("known");
    EMIT((enum record_kind)900, TEXT_FIELD("a kind that is not yet invented"));
    EMIT(RECORD_ZONE_NAME, TEXT_FIELD("renamed"), REAL_FIELD(1.5));
}

TEST(unknown_records_fields_and_chunks_are_passed_over) {
    struct buffer file = record_in_memory(record_from_the_future);
    struct chunk_header header = weft_chunk_header((enum chunk_kind)901, "new", 3);
    buffer_append(&file, (struct text){(const char *)&header, sizeof header});
    buffer_append(&file, TEXT("new"));
    struct trace trace = load_text(buffer_text(&file));
    assert_int_equal(health_level(&trace.health), LEVEL_COMPLETE);
    assert_true(COUNT(trace, ISSUE_UNUSED_EVENT_KIND) == 1 &&
                COUNT(trace, ISSUE_UNUSED_SECTION) == 1);
    assert_int_equal(find_span(&trace, "renamed"), 0);
    trace_free(&trace);

    struct file_header later = {FILE_MAGIC, 2};
    later.checksum = weft_checksum(0, &later, offsetof(struct file_header, checksum));
    memcpy(file.bytes, &later, sizeof later);
    assert_string_equal(try_load(file.bytes, file.length).error.message,
                        "file is in version 2 of the .weft format; use a newer weft.");
    buffer_free(&file);
}

// A slot has no checksum, so any bytes at all may reach the decoder. The sanitizers watch this.
TEST(garbage_behind_a_sound_checksum_is_survived) {
    struct buffer original = read_whole_file(VERSION_1_FIXTURE);
    struct buffer file = {0};
    struct random random = {3};
    size_t noticed = 0;
    for (int turn = 0; turn < 1500; turn++) {
        file.length = 0;
        buffer_append(&file, buffer_text(&original));
        struct chunk_header header;
        size_t offset =
            turn % 3 ? find_chunk(&file, CHUNK_EVENTS, 0, &header)
                     : find_chunk(&file, CHUNK_DEFINITIONS, random_below(&random, 15), &header);
        char *payload = file.bytes + offset + sizeof header;
        for (uint32_t changes = 1 + random_below(&random, 4); changes > 0; changes--) {
            payload[random_below(&random, header.size)] =
                (char)(turn % 5 ? random_bits(&random) : 0);
        }
        header = weft_chunk_header(header.kind, payload, header.size);
        memcpy(file.bytes + offset, &header, sizeof header);
        struct outcome outcome = try_load(file.bytes, file.length);
        noticed += health_has_issues(&outcome.health);
    }
    assert_true(noticed > 750);
    buffer_free(&file);
    buffer_free(&original);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(varints_equal_their_plain_twin),
        cmocka_unit_test(checksums_equal_their_plain_twin),
        cmocka_unit_test(a_file_cut_at_any_byte_keeps_what_came_before_and_says_so),
        cmocka_unit_test(a_changed_byte_costs_at_most_its_chunk_and_is_reported),
        cmocka_unit_test(zones_pair_correctly_after_a_lost_chunk),
        cmocka_unit_test(unknown_records_fields_and_chunks_are_passed_over),
        cmocka_unit_test(garbage_behind_a_sound_checksum_is_survived),
    };
    return RUN_TESTS(tests);
}
