#include "io/json/series.h"

#include "base/memory.h"
#include "io/chunks.h"
#include "io/json/parser.h"

enum {
    DEFAULT_CHUNK_SIZE = 256 << 10, // stays in a core's own cache beside its batch
    MAX_GUESSES = 64,
    SHORT_SEAM = 4 << 10,
    LONG_SEARCH = 8 << 20,
};

struct series {
    struct stream *stream;
    struct json_parser blank; // what every parser starts as; workers read it, nobody changes it
    struct json_series_options options;
    struct json_parser serial;
    struct buffer seam; // bytes that the serial parser has not finished with
    int64_t seam_offset;
    int64_t find_offset;   // the seam's, when records were last found
    size_t stalled_length; // of the seam when the parser last asked for more
};

// What a worker made of a chunk: its records from `start` up to `end`.
struct guess {
    struct json_parser parser;
    size_t start, end;
};

static struct json_parser create_parser(const struct series *series) {
    struct json_parser parser = series->blank;
    parser.batch = memory_allocate(1, parser.format->batch_size);
    if (parser.format->begin_batch) {
        parser.format->begin_batch(parser.context, parser.batch);
    }
    parser.shapes = series->options.is_plain ? NULL : json_shapes_create(&parser.format->schema);
    return parser;
}

static bool follows_separator(struct text chunk, const char *brace, enum json_layout layout) {
    struct text before = text_trim(text_between(chunk.bytes, brace));
    return text_ends_with(before, layout == JSON_LINES ? TEXT("}") : TEXT(","));
}

// Returns the chunk's length if it has no likely record.
static size_t guess_start(struct json_parser *parser, struct text chunk) {
    const char *end = text_end(chunk);
    const char *brace = memchr(chunk.bytes, '{', chunk.length);
    for (int tried = 0; brace && tried < MAX_GUESSES; tried++) {
        if (follows_separator(chunk, brace, parser->layout) &&
            json_parser_sees_record(parser, text_between(brace, end))) {
            return (size_t)(brace - chunk.bytes);
        }
        brace = memchr(brace + 1, '{', (size_t)(end - brace - 1));
    }
    return chunk.length;
}

static void prepare_chunk(void *context, struct chunk *chunk) {
    const struct series *series = context;
    struct guess *guess = chunk->workspace;
    if (!guess) {
        guess = chunk->workspace = memory_allocate(1, sizeof *guess);
        guess->parser = create_parser(series);
        guess->parser.is_guessing = true;
        guess->parser.place = JSON_IN_RECORDS;
    }
    struct json_parser *parser = &guess->parser;
    parser->needs_comma = parser->has_records = false;
    parser->faults = (struct json_faults){0};
    guess->start = series->options.is_plain ? chunk->text.length : guess_start(parser, chunk->text);
    guess->end = guess->start + json_parser_run(parser, text_from(chunk->text, guess->start),
                                                chunk->offset + (int64_t)guess->start, false);
}

static void commit_batch(struct series *series, struct json_parser *parser) {
    if (parser->has_records) {
        stream_note_find(series->stream);
        series->find_offset = series->seam_offset;
    }
    parser->has_records = false;
    parser->format->commit(parser->context, parser->batch);
    parser->format->clear(parser->batch);
}

static void parse_seam(struct series *series, bool is_final) {
    struct buffer *seam = &series->seam;
    memset(buffer_reserve(seam, CHUNK_PADDING), 0, CHUNK_PADDING);
    size_t parsed = json_parser_run(&series->serial, (struct text){seam->bytes, seam->length},
                                    series->seam_offset, is_final);
    commit_batch(series, &series->serial);
    memmove(seam->bytes, seam->bytes + parsed, seam->length - parsed);
    seam->length -= parsed;
    series->seam_offset += (int64_t)parsed;
    series->stalled_length = seam->length;
}

// Parsing costs far more than unpacking, so it waits while the stream may be about to give up.
// Workers read ahead, and the stream's word alone could be about chunks that are still to come.
static bool is_barren(const struct series *series) {
    return series->seam_offset + (int64_t)series->seam.length - series->find_offset > LONG_SEARCH &&
           stream_is_barren(series->stream);
}

static void extend_seam(struct series *series, struct text bytes) {
    buffer_append(&series->seam, bytes);
    // A value that spans many chunks is tried again only once it has doubled, to stay linear.
    size_t stalled = series->stalled_length;
    bool is_long = stalled > SHORT_SEAM && stalled > 2 * series->options.chunk_size;
    if (bytes.length > 0 && (!is_long || series->seam.length >= 2 * stalled) &&
        !is_barren(series)) {
        parse_seam(series, false);
    }
}

static void accept_guess(struct series *series, struct guess *guess) {
    const struct json_faults *faults = &guess->parser.faults;
    for (int fault = 0; fault < JSON_FAULT_COUNT; fault++) {
        json_faults_add(&series->serial.faults, (enum json_fault)fault, faults->count[fault],
                        faults->first_offset[fault]);
    }
    commit_batch(series, &guess->parser);
    series->serial.needs_comma = guess->parser.needs_comma;
    series->seam_offset += (int64_t)(guess->end - guess->start);
}

static void commit_chunk(void *context, struct chunk *chunk) {
    struct series *series = context;
    struct guess *guess = chunk->workspace;
    extend_seam(series, (struct text){chunk->text.bytes, guess->start});
    bool is_proven = guess->end > guess->start && series->seam.length == 0 &&
                     series->serial.place == JSON_IN_RECORDS && !series->serial.needs_comma;
    if (is_proven) {
        accept_guess(series, guess);
    } else {
        guess->parser.format->clear(guess->parser.batch);
    }
    extend_seam(series, text_from(chunk->text, is_proven ? guess->end : guess->start));
}

int64_t json_series_read(struct stream *stream, enum json_layout layout,
                         const struct json_series_format *format, void *context,
                         struct json_series_options options, struct json_faults *faults) {
    options.chunk_size = options.chunk_size ? options.chunk_size : DEFAULT_CHUNK_SIZE;
    struct series series = {
        .stream = stream,
        .blank = {.format = format, .context = context, .layout = layout, .cut_offset = -1},
        .options = options,
    };
    series.serial = create_parser(&series);
    struct chunk_handler handler = {
        .context = &series, .prepare = prepare_chunk, .commit = commit_chunk};
    int64_t bytes = chunks_process(stream, options.chunk_size, options.jobs, &handler);
    if (!is_barren(&series) || stream_fault(stream) != STREAM_OVEREXPANDED) {
        parse_seam(&series, true);
    }
    *faults = series.serial.faults;
    buffer_free(&series.seam);
    return bytes;
}
