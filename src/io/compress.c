#include "io/compress.h"

#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/platform.h"
#include "base/text.h"

enum {
    BLOCK_SIZE = 256 << 10,
    ZSTD_LEVEL = 1, // on traces, higher levels take longer and gain nothing
};

struct compressor {
    FILE *input, *file;
    ZSTD_CCtx *zstd; // or NULL for gzip
    struct isal_zstream gzip;
    uint8_t gzip_tables[ISAL_DEF_LVL1_DEFAULT];
    uint8_t block[BLOCK_SIZE];
};

static void compress_gzip(struct compressor *compressor, struct text input, bool is_last) {
    struct isal_zstream *stream = &compressor->gzip;
    stream->next_in = (uint8_t *)input.bytes;
    stream->avail_in = (uint32_t)input.length;
    stream->end_of_stream = is_last;
    do {
        stream->next_out = compressor->block;
        stream->avail_out = BLOCK_SIZE;
        isal_deflate(stream);
        fwrite(compressor->block, 1, BLOCK_SIZE - stream->avail_out, compressor->file);
    } while (is_last ? stream->internal_state.state != ZSTATE_END : stream->avail_in > 0);
}

static void compress_zstd(struct compressor *compressor, struct text input, bool is_last) {
    ZSTD_inBuffer source = {.src = input.bytes, .size = input.length};
    size_t unflushed;
    do {
        ZSTD_outBuffer block = {.dst = compressor->block, .size = BLOCK_SIZE};
        unflushed = ZSTD_compressStream2(compressor->zstd, &block, &source,
                                         is_last ? ZSTD_e_end : ZSTD_e_continue);
        if (ZSTD_isError(unflushed)) {
            // Nothing else can go wrong with these settings. stdio's frames lie above this one.
            scope_mark_stopped(STOP_OUT_OF_MEMORY);
            return;
        }
        fwrite(compressor->block, 1, block.pos, compressor->file);
    } while (is_last ? unflushed > 0 : source.pos < source.size);
}

static void compress(struct compressor *compressor, struct text input, bool is_last) {
    (compressor->zstd ? compress_zstd : compress_gzip)(compressor, input, is_last);
}

static ssize_t write_bytes(void *cookie, const char *bytes, size_t length) {
    struct compressor *compressor = cookie;
    // ISA-L counts its input in 32 bits.
    for (size_t done = 0; done < length; done += INT32_MAX) {
        size_t part = (size_t)smaller((int64_t)(length - done), INT32_MAX);
        compress(compressor, (struct text){bytes + done, part}, false);
    }
    return ferror(compressor->file) ? 0 : (ssize_t)length;
}

// It writes no ending, so that output that was stopped does not look whole.
static void close_compressor(void *object) {
    struct compressor *compressor = object;
    if (compressor->input) {
        fclose(compressor->input);
    }
    ZSTD_freeCCtx(compressor->zstd);
}

struct compressed_file compress_begin(FILE *destination, enum compression compression) {
    if (compression == COMPRESSION_NONE) {
        return (struct compressed_file){.file = destination};
    }
    struct compressor *compressor = memory_allocate(1, sizeof *compressor);
    struct handle *handle = handle_create(close_compressor);
    handle->object = compressor;
    compressor->file = destination;
    compressor->input = platform_open_writer(compressor, write_bytes);
    compressor->zstd = compression == COMPRESSION_ZSTD ? ZSTD_createCCtx() : NULL;
    if (!compressor->input || (compression == COMPRESSION_ZSTD && !compressor->zstd)) {
        memory_exhausted();
    }
    if (compressor->zstd) {
        ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_compressionLevel, ZSTD_LEVEL);
        ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_checksumFlag, 1);
    } else {
        isal_deflate_init(&compressor->gzip);
        compressor->gzip.gzip_flag = IGZIP_GZIP;
        compressor->gzip.level = 1;
        compressor->gzip.level_buf = compressor->gzip_tables;
        compressor->gzip.level_buf_size = sizeof compressor->gzip_tables;
    }
    setvbuf(compressor->input, NULL, _IONBF, 0); // writers hand over large blocks
    return (struct compressed_file){.file = compressor->input, .compressor = handle};
}

void compress_end(struct compressed_file compressed) {
    if (compressed.compressor) {
        compress(compressed.compressor->object, TEXT(""), true);
        handle_close(compressed.compressor);
    }
    scope_check();
}
