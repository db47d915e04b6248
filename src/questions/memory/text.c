#include "base/units.h"
#include "questions/memory/tables.h"
#include "table/sections.h"

enum {
    MOST_SKETCH_CELLS = 72,
};

static void write_level(const struct terminal *terminal, const struct evidence_coverage *evidence) {
    if (evidence->level != LEVEL_COMPLETE) {
        struct buffer words = {0};
        buffer_printf(&words, "The evidence is %s. %s %s", level_name(evidence->level),
                      evidence->reason, evidence->remedy ? evidence->remedy : "");
        terminal_write_paragraph(terminal, 0, &words);
    }
}

static void describe_device(const struct terminal *terminal, const struct memory_device *device) {
    struct buffer words = {0};
    buffer_append(&words, device->device);
    buffer_printf(&words, " peaks at %s bytes.", units_count(device->peak.bytes).text);
    if (device->before_bytes > 0) {
        buffer_printf(&words,
                      " %s bytes were allocated before the recording began, and are not itemised.",
                      units_count(device->before_bytes).text);
    } else if (device->unmatched_free_count > 0) {
        buffer_printf(&words,
                      " That leaves out what was allocated before the recording began, of "
                      "which it saw %s free%s.",
                      units_count(device->unmatched_free_count).text,
                      units_plural(device->unmatched_free_count));
    }
    if (device->peak.unitemised_bytes > larger(device->before_bytes, 0)) {
        buffer_printf(&words,
                      " At the peak, %s bytes%s appear only in the allocator's totals, and are not "
                      "itemised.",
                      units_count(device->peak.unitemised_bytes).text,
                      device->before_bytes > 0 ? " in all" : "");
    }
    if (device->is_paired_by_size) {
        buffer_append(&words, TEXT(" The file has no addresses, so each free was paired with the "
                                   "latest allocation of its size."));
    }
    terminal_write_paragraph(terminal, 0, &words);
}

// Each cell is the highest that the device reached in its part of the time.
static void sketch_device(const struct terminal *terminal, const struct memory_replay *memory,
                          uint32_t device) {
    static const char *const bars[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    int64_t cells = smaller(MOST_SKETCH_CELLS, (int64_t)terminal->width - 2);
    int64_t start_ns = memory->window.start_ns;
    double length_ns =
        (double)(smaller(memory->window.end_ns, memory->trace->duration_ns) - start_ns);
    struct curve curve = memory_curve(memory, device, (size_t)32 * MOST_SKETCH_CELLS);
    buffer_append(terminal->out, TEXT("▕"));
    int64_t live_bytes = 0;
    size_t next = 0;
    for (int64_t cell = 1; cell <= cells; cell++) {
        int64_t highest = live_bytes;
        for (; next < curve.points.count && (double)(curve.points.items[next].time_ns - start_ns) <=
                                                length_ns * (double)cell / (double)cells;
             next++) {
            live_bytes = curve.points.items[next].live_bytes;
            highest = larger(highest, live_bytes);
        }
        double share = share_of(highest, memory->devices.items[device].peak.bytes);
        buffer_append(terminal->out, text_of(bars[share > 0 ? (int)ceil(fmin(share, 1) * 8) : 0]));
    }
    buffer_append(terminal->out, TEXT("▏\n"));
    array_free(curve.points);
}

static void write_blocks(const struct terminal *terminal, const struct memory_answer *answer,
                         const char *subject, enum block_choice choice) {
    struct block_rows blocks =
        memory_list_blocks(answer->logical, choice, answer->order, answer->limit);
    struct buffer title = {0};
    buffer_printf(&title, "%s: %s in %s allocation%s", subject, units_bytes(blocks.bytes).text,
                  units_count(blocks.count).text, units_plural(blocks.count));
    section_write_table(terminal, title.bytes, memory_table_of_blocks(&blocks),
                        (size_t)blocks.count - blocks.rows.count);
    buffer_free(&title);
    array_free(blocks.rows);
}

static void write_categories(const struct terminal *terminal, const struct memory_answer *answer) {
    memory_groups groups = memory_group_blocks(answer->logical, false);
    bool has_any = false;
    for (size_t index = 0; index < groups.count; index++) {
        has_any |= groups.items[index].name.bytes != NULL;
    }
    struct table table = memory_table_of_groups(&groups, false);
    size_t omitted_rows = table_limit(&table, answer->limit);
    if (has_any) {
        section_write_table(terminal, "By category", table, omitted_rows);
    }
    array_free(groups);
}

static void write_logical(const struct terminal *terminal, const struct memory_answer *answer) {
    static const char *const titles[] = {"Lifetimes", "By span", "By category", "Over time"};
    const struct memory_replay *memory = answer->logical;
    section_write_table(terminal, "Logical memory", memory_table_of_devices(memory), 0);
    write_level(terminal, &answer->coverage->kinds[EVIDENCE_LOGICAL_MEMORY]);
    for (uint32_t device = 0; device < memory->devices.count && device < answer->limit; device++) {
        buffer_append_byte(terminal->out, '\n');
        describe_device(terminal, &memory->devices.items[device]);
        sketch_device(terminal, memory, device);
    }
    if (answer->rows == ROW_PER_ALLOCATION) {
        write_categories(terminal, answer);
        write_blocks(terminal, answer,
                     memory->devices.count > 1 ? "Live at the peak of all devices together"
                                               : "Live at the peak",
                     BLOCKS_AT_PEAK);
        write_blocks(terminal, answer, "Never freed", BLOCKS_NEVER_FREED);
    }
    struct memory_table rows = memory_table_of_rows(answer);
    section_write_table(terminal, titles[answer->rows], rows.table, rows.omitted_rows);
    memory_free(rows.rows);
}

static void write_absence(const struct terminal *terminal, const char *title,
                          const struct evidence_coverage *evidence, size_t count) {
    section_write_title(terminal, title);
    if (count > 0) {
        buffer_append(terminal->out, TEXT("None is selected.\n"));
    } else {
        write_level(terminal, evidence);
    }
}

void memory_write_text(const struct terminal *terminal, const struct memory_answer *answer) {
    const struct coverage *coverage = answer->coverage;
    const struct evidence_coverage *samples = &coverage->kinds[EVIDENCE_PHYSICAL_MEMORY];
    if (answer->logical->devices.count > 0) {
        write_logical(terminal, answer);
    } else {
        write_absence(terminal, "Logical memory", &coverage->kinds[EVIDENCE_LOGICAL_MEMORY],
                      coverage->counts.allocation_events);
    }
    if (answer->physical->devices.count > 0) {
        section_write_table(terminal, "Physical memory", memory_table_of_samples(answer->physical),
                            0);
        write_level(terminal, samples);
    } else {
        write_absence(terminal, "Physical memory", samples, coverage->counts.memory_samples);
    }
}
