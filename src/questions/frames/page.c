// The page's section "frames": the figures of `weft frames`, and every frame as columns.
#include "questions/frames/result.h"

#define MOST_REASONS 20000

struct frame_columns {
    struct table frame, start_ns, core_ns, work_ns, gap_ns, verdict;
};

struct frames_section {
    struct frames frames;
    struct frame_columns columns;
    ARRAY(struct table) reasons;
};

static const struct table_type work_type =
    VALUE_TYPE(int64_t, "frame_work", "null if it never finished", AS_DURATION, OR_NULL);
static const struct table_type verdict_type =
    VALUE_TYPE(enum verdict, "frame_verdict", "of a frame", AS_CHOICE(verdict_names), OR_NULL);
static const struct table_type part_type =
    VALUE_TYPE(struct cell, "reason_part", "a position or words", AS_CELL);
static const struct table_type reason_type = VALUE_TYPE(
    struct table, "frame_reason", "a frame's position, and then its reason", AS_TABLE(part_type));

static const struct column frame_columns[] = {
    COLUMN_OF(frame_columns, frame, "its number", AS_TABLE(bare_integer_type)),
    COLUMN_OF(frame_columns, start_ns, "from the trace's start", AS_TABLE(bare_integer_type)),
    COLUMN_OF(frame_columns, core_ns, "the frame itself", AS_TABLE(work_type)),
    COLUMN_OF(frame_columns, work_ns, "core and render", AS_TABLE(work_type)),
    COLUMN_OF(frame_columns, gap_ns, "since the frame before ended", AS_TABLE(bare_integer_type)),
    COLUMN_OF(frame_columns, verdict, "the first that holds", AS_TABLE(verdict_type)),
};

static const struct table_type columns_type =
    TABLE_TYPE(frame_columns, "frame_columns", frame_columns, "every frame");

static const struct column section_columns[] = {
    COLUMNS_OF(frames_section, frames, AS_RECORD(frames_type)),
    COLUMN_OF(frames_section, columns, "a frame is known by its position in these",
              AS_RECORD(columns_type)),
    COLUMN_OF(frames_section, reasons, "of the bad verdicts; the page can say the others' itself",
              AS_ARRAY(reason_type)),
};

static const struct table_type section_type =
    TABLE_TYPE(frames_section, "frames_section", section_columns, "what the Frames view shows");

// One member of every frame, where it lies.
static struct table table_of_member(const struct table_type *type, frame_rows rows, size_t offset) {
    struct table table =
        table_create(type, rows.count > 0 ? (const char *)rows.items + offset : NULL, rows.count);
    table.row_size = sizeof *rows.items;
    return table;
}

static struct table make_section(const struct page *page) {
    frame_rows rows = page->frames->rows;
#define EVERY(member, type) table_of_member(&(type), rows, offsetof(struct frame_row, member))
    struct frames_section section = {
        .frames = *page->frames,
        .columns = {.frame = EVERY(number, bare_integer_type),
                    .start_ns = EVERY(start_ns, bare_integer_type),
                    .core_ns = EVERY(core_ns, work_type),
                    .work_ns = EVERY(work_ns, work_type),
                    .gap_ns = EVERY(gap_ns, bare_integer_type),
                    .verdict = EVERY(verdict, verdict_type)},
    };
    for (size_t index = 0; index < rows.count && section.reasons.count < MOST_REASONS; index++) {
        if (verdict_is_bad(rows.items[index].verdict)) {
            struct cell parts[] = {cell_of_integer((int64_t)index),
                                   cell_of_text(frame_reason(page->trace, &rows.items[index]))};
            array_push(section.reasons,
                       table_create(&part_type, memory_copy(parts, 2, sizeof *parts), 2));
        }
    }
    return page_keep(section_type, &section);
}

const struct page_section frames_page_sections[] = {
    {.name = "frames", .type = &section_type, .make = make_section}, {0}};
