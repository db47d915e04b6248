// A .weft file is a recording, or the columns of a converted trace.
#include "read/weft/container.h"
#include "read/weft/recording.h"

static bool read_file(const struct reading *reading) {
    struct builder *builder = reading->builder;
    reading_begin_source(reading, &recording_format);
    struct container container = container_read(reading);
    if (container_has_columns(&container)) {
        builder_end_source(builder); // which is dropped, since the columns bring their own
        bool is_read = columns_read(reading, &container);
        buffer_free(&container.bytes);
        return is_read;
    }
    builder_source(builder)->bytes = (int64_t)container.bytes.length;
    if (container.version == FORMAT_VERSION) {
        recording_read(reading, &container);
    } else {
        error_set(reading->refusal, "is in version %u of the .weft format; use a newer weft.",
                  container.version);
    }
    buffer_free(&container.bytes);
    return builder_end_source(builder);
}

const struct format recording_format = {
    .name = "weft recording",
    .recognises = container_is_recognised,
    .read = read_file,
    .endings = {".weft"},
    .remedies =
        {
            [EVIDENCE_HOST_TIME] = "With libweft, use WEFT_ZONE.",
            [EVIDENCE_DEVICE_TIME] = "With libweft, record GPU zones, or use weft record --cuda.",
            [EVIDENCE_OPERATIONS] = "With libweft, use WEFT_OPERATION.",
            [EVIDENCE_TENSORS] = "With libweft, use WEFT_READS and WEFT_WRITES.",
            [EVIDENCE_LOGICAL_MEMORY] = "With libweft, use WEFT_ALLOCATE and WEFT_FREE.",
            [EVIDENCE_PHYSICAL_MEMORY] = "With libweft, use WEFT_PHYSICAL_MEMORY.",
            [EVIDENCE_GRADIENTS] = "With libweft, use WEFT_GRADIENT.",
            [EVIDENCE_FRAMES] = "With libweft, use WEFT_FRAME_BEGIN.",
        },
    .how_to_promise = "If it is all there, say so with weft_promise.",
    .is_session = true,
    .numbers_children = true,
};
