#include "support/recordings.h"

#include <stdlib.h>
#include <unistd.h>

#include <weft/weft.h>

struct buffer read_whole_file(const char *path) {
    struct error error;
    struct stream *stream = stream_open(path, &error);
    if (!stream) {
        fail_msg("%s", error.message);
    }
    struct buffer bytes = {0};
    size_t size = (size_t)stream->size;
    bytes.length = stream_read(stream, buffer_reserve(&bytes, size), size);
    stream_close(stream);
    return bytes;
}

struct buffer record_in_memory(void (*run)(void)) {
    char path[] = "/tmp/weft-test-XXXXXX";
    close(mkstemp(path));
    assert_int_equal(weft_start(path), 0);
    run();
    assert_int_equal(weft_stop(), 0);
    struct buffer bytes = read_whole_file(path);
    unlink(path);
    return bytes;
}

uint32_t find_span(const struct trace *trace, const char *name) {
    for (uint32_t span = 0; span < trace->spans.count; span++) {
        if (text_is(trace_text(trace, trace_span_label(trace, span)->name), name)) {
            return span;
        }
    }
    fail_msg("there is no span called %s", name);
    return NO_INDEX;
}
