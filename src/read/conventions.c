#include "read/conventions.h"

#include "base/decimal.h"
#include "read/vocabulary.h"

uint32_t event_label(struct builder *builder, struct label label) {
    struct text name = builder_text(builder, label.name);
    label.name = name.length > 0 ? label.name : builder_string(builder, TEXT(NO_NAME));
    uint32_t index = builder_label(builder, label);
    int64_t step;
    if (span_kind_side(label.kind) == SIDE_HOST && text_starts_with(name, TEXT(STEP_PREFIX)) &&
        decimal_parse_integer(text_from(name, strlen(STEP_PREFIX)), &step)) {
        builder_mark_step(builder, index, step);
    }
    return index;
}
